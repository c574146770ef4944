//! Room codes, through a real `matchbox_server`.

use crate::games::brief_folder;
use crate::processes::{Process, assert_agree};
use crate::room_server::{Server, is_sealed_off};
use std::net::TcpListener;

#[test]
#[ignore = "needs matchbox_server and network namespaces"]
fn two_players_and_a_spectator_meet_by_code_and_outlast_matchbox_server() {
    if is_sealed_off() {
        let (server, game) =
            (Server::start(), brief_folder(&format!("[online]\nserver = '{}'", Server::URL)));
        let mut host = Process::start(game.path(), &["--host", "room", "--cpu"]);
        let room = format!("room:{}", host.hear("waiting in room:").to_lowercase());
        let mut spectator = Process::start(game.path(), &["--join", &room, "--spectate"]);
        let guest = Process::start(game.path(), &["--join", &room, "--cpu"]);
        spectator.hear(" against ");
        drop(server);
        assert_agree(game.path(), [host, guest, spectator]);
    }
}

#[test]
fn a_server_that_is_not_there_is_named() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let game = brief_folder(&format!("[online]\nserver = 'ws://{closed}'"));
    let outcome = Process::start(game.path(), &["--host", "room"]).end();
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome.said.contains(&format!("cannot reach the room server at ws://{closed}")),
        "{}",
        outcome.said
    );
}
