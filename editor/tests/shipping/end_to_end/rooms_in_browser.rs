//! A browser against a native player, through a signalling server.

#[path = "../../../../runtime/tests/online/room_server.rs"]
mod room_server;

use super::chromium::{Chromium, serve};
use super::process::{Running, eventually};
use super::script::Seat;
use super::{Shipped, checksum_in};
use crate::set;
use room_server::{Server, is_sealed_off};
use serde_json::json;
use std::net::UdpSocket;
use std::path::Path;
use std::process::Command;

const WINDOW: [u32; 2] = [426, 240];
/// With these, Chromium offers 127.0.0.1 to a peer. The last lets a page use an interface that has no route out.
const OVER_LOOPBACK: [&str; 3] = [
    "--allow-loopback-in-peer-connection",
    "--disable-features=WebRtcHideLocalIpsWithMdns",
    "--use-fake-ui-for-media-stream",
];

/// Chrome takes 40 s to give up on a STUN server that never answers, and a guest gives up after 30 s.
fn game_with_rooms() -> (Shipped, UdpSocket) {
    let silent_stun_server = UdpSocket::bind("192.0.2.1:0").unwrap();
    let game = Shipped::changed("web", |game| {
        set(game, "online.stun", &format!("['stun:{}']", silent_stun_server.local_addr().unwrap()));
        set(game, "online.server", &format!("'{}'", Server::URL));
        set(game, "rounds.seconds", "10");
    });
    (game, silent_stun_server)
}

/// A CPU with no window, which plays the browser's own pack.
fn native(game: &Shipped, arguments: &[&str]) -> Running {
    let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_kumite")).with_file_name("kumite-play"));
    command
        .arg(game.pack())
        .args(arguments)
        .args(["--cpu", "--headless"])
        .env("XDG_DATA_HOME", game.home.path());
    Running::start(&mut command, b'\n')
}

fn open_online_menu(game: &Shipped) -> Chromium {
    let mut browser = Chromium::start(WINDOW, &OVER_LOOPBACK);
    let note_calls = "const called = [];
        WebSocket = new Proxy(WebSocket, { construct: (it, [url]) => (called.push(url), new it(url)) });";
    browser.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": note_calls}));
    browser.open(&format!("{}?trace", serve(&game.folder)));
    browser.reach("title");
    browser.tap("ArrowUp ArrowUp ArrowUp Enter");
    browser.see("online");
    assert_eq!(browser.evaluate("called"), json!([]));
    browser
}

/// The browser picks, walks in and kicks. Both must save the same fight, with the browser's kicks in it.
fn play(game: &Shipped, browser: &mut Chromium, mut native: Running, slot: usize) {
    browser.reach("online_fighters");
    browser.tap("Enter Enter");
    browser.reach("online_stages");
    browser.tap("Enter");
    browser.reach("online_fight");
    // A hidden page gets no frames, and its timers are throttled. The match must depend on neither.
    if slot == 0 {
        browser.evaluate("void (requestAnimationFrame = setTimeout = () => 0)");
    }
    browser.key(["KeyD", "KeyA"][slot], true);
    let saved = "localStorage[Object.keys(localStorage).find(key => key.endsWith('.replay'))] ?? null";
    let replay = eventually("the match to end", || {
        browser.tap("KeyI");
        browser.evaluate(saved).as_str().map(String::from)
    });
    let checksum = checksum_in(native.next_line().expect("the native player failed").as_bytes());
    assert!(native.finish().success() && browser.faults.is_empty(), "{:?}", browser.faults);
    game.check_saved_replay(&replay, &json!({"checksum": checksum}));
    let replay = kumite_runtime::replay::Replay::parse("the browser's replay", &replay).unwrap();
    let inputs = replay.inputs(&replay.rules(game.loader.game()).unwrap());
    assert!(replay.players[slot].human && inputs.iter().any(|held| held[slot].buttons() != 0));
}

#[test]
#[ignore = "needs the web player and Chromium: ./dev test-web"]
fn a_browser_joins_a_native_players_room() {
    if is_sealed_off() {
        let (_server, (game, _stun_server)) = (Server::start(), game_with_rooms());
        let mut browser = open_online_menu(&game);
        let native = native(&game, &["--host", "room:K7Q2XZ"]);
        browser.tap("ArrowDown Enter");
        browser.reach("online_typing");
        browser.tap("KeyK Digit7 KeyQ Digit2 KeyX KeyZ Enter");
        play(&game, &mut browser, native, 1);
    }
}

#[test]
#[ignore = "needs the web player and Chromium: ./dev test-web"]
fn a_native_player_joins_a_browsers_room() {
    if is_sealed_off() {
        let (_server, (game, _stun_server)) = (Server::start(), game_with_rooms());
        let mut browser = open_online_menu(&game);
        browser.tap("Enter");
        browser.see("online_waiting");
        let code = browser.evaluate("called[0].split('/').pop()");
        let native = native(&game, &["--join", &format!("room:{}", code.as_str().unwrap())]);
        play(&game, &mut browser, native, 0);
    }
}
