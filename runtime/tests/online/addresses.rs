//! Addresses, room codes and `[online]`, as people write them.

use crate::games::{STARTER, appended, edition};
use kumite_engine::Compiler;
use kumite_runtime::net::transport::{Address, PORT, RoomCode, Transport, Udp};
use kumite_runtime::net::{Call, Place, Settings};
use std::time::Duration;

/// Where a guest would call. Nothing is sent.
fn called(written: &str) -> Result<String, String> {
    let mut udp = Udp::join(written);
    loop {
        udp.receive(&mut |_, _| {})?;
        if let Some(Address::Udp(address)) = udp.candidates().first() {
            assert!(udp.addresses().iter().all(|own| own.ip().is_loopback()));
            return Ok(address.to_string());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn an_address_may_leave_out_its_port_or_be_typed_full_width() {
    for written in
        ["127.0.0.1", " 127.0.0.1:7460\n", "１２７。０。０。１：７４６０", "::ffff:127.0.0.1", "0.0.0.0"]
    {
        assert_eq!(called(written), Ok(format!("127.0.0.1:{PORT}")));
    }
    for written in ["", "127.0.0", "7460", "127.0.0.1:99999", "127.0.0.1:"] {
        assert!(called(written).unwrap_err().contains("is not an address"), "{written}");
    }
}

#[test]
#[ignore = "needs an IPv6 loopback address"]
fn ipv6_address_may_omit_brackets_and_port() {
    for written in ["::1", "[::1]", "[::1]:7460"] {
        assert_eq!(called(written), Ok(format!("[::1]:{PORT}")));
    }
}

#[test]
fn a_port_in_use_is_named() {
    let first = Udp::host("127.0.0.1:0").unwrap().addresses()[0];
    let _holder = Udp::host(&first.to_string()).unwrap();
    let error = Udp::host(&first.to_string()).err().unwrap().to_string();
    assert!(error.starts_with(&format!("port {} is in use", first.port())), "{error}");
}

#[test]
fn a_room_code_forgives_case_gaps_and_lookalikes() {
    for written in ["K01 1XZ", "ko-il-xz", "Ｋ０１１ＸＺ\n"] {
        assert_eq!(RoomCode::parse(written).unwrap().as_str(), "K011XZ");
    }
    for written in ["", "K011X", "K011XZ9", "../../", "K011X?"] {
        assert!(RoomCode::parse(written).is_err(), "{written}");
    }
    let code = RoomCode::random();
    assert!(RoomCode::parse(code.as_str()).unwrap() == code && RoomCode::random() != code);
}

#[test]
fn the_starter_game_names_no_server_and_so_has_no_rooms() {
    let edition = edition(&STARTER);
    assert_eq!(edition.game.rules.as_ref().unwrap().file.online, Default::default());
    let call = Call { place: Place::Room(RoomCode::random()), role: None };
    assert!(call.open(edition, Settings::default()).err().unwrap().to_string().contains("[online]"));
}

#[test]
fn a_slip_in_a_servers_address_is_an_error_on_its_line() {
    let mut rules_alone = kumite_engine::Sources::default();
    for (path, source) in STARTER.iter().filter(|(path, _)| !path.ends_with(".toml") || *path == "game.toml")
    {
        rules_alone.insert(path, source.clone());
    }
    let errors = |keys: &str| {
        let game =
            Compiler::default().compile(&appended(&rules_alone, "game.toml", &format!("[online]\n{keys}")));
        Vec::from_iter(game.errors().map(ToString::to_string).filter(|error| error.contains("server")))
    };
    let all = "server = 'wss://a.example/rooms/'\nstun = ['stun:a.example', 'stun:[::1]:3478']\n\
               turn = ['turn:a.example:3478?transport=tcp']\nturn_username = 'u'\nturn_password = 'p'";
    assert_eq!(errors(all), [""; 0]);
    for slip in [
        "server = 'https://a.example'",
        "stun = ['a.example']",
        "stun = ['stun://a']",
        "stun = ['stun:a:x']",
        "turn = ['turn:a']",
    ] {
        assert!(matches!(&errors(slip)[..], [error] if error.contains(slip)), "{slip}: {:?}", errors(slip));
    }
    let list_problems = |keys: &str| {
        let text = format!("[online]\nturn_username = 'u'\nturn_password = 'p'\n{keys}");
        let game = Compiler::default().compile(&appended(&rules_alone, "game.toml", &text));
        Vec::from_iter(game.diagnostics.iter().map(ToString::to_string).filter(|it| it.contains(keys)))
    };
    assert_eq!(list_problems("turn = ['turns:a.example:443']"), [""; 0]);
    for (keys, fix) in [
        ("stun = ['stuns:a.example']", "write `stun:`"),
        ("turn = ['turns:a.example?transport=udp']", "remove `?transport=udp`"),
    ] {
        let problems = list_problems(keys);
        assert!(
            matches!(&problems[..], [it] if it.starts_with("warning") && it.contains(fix)),
            "{problems:?}"
        );
    }
}
