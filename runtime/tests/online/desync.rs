//! A desync is noticed, ends the match, and leaves enough to find its first tick.

use crate::games::{STARTER, appended, edition};
use crate::party::{GUEST, HOST, Party, rough};
use kumite_engine::{Cues, Match, step};
use kumite_runtime::net::{Cause, Edition, Progress, Report, Role};
use kumite_runtime::store::Store;
use std::process::Command;

/// Claims the starter game's rules, but its second fighter gains meter from nowhere once it is hurt.
fn faulty() -> Edition {
    let mut faulty = edition(&STARTER);
    let rule = "[[rules]]\non = 'hurt'\ndo = [{ add = { meter = 1 } }]";
    let path = format!("characters/{}/fighter.toml", faulty.fighters()[2]);
    faulty.game = edition(&appended(&STARTER, &path, rule)).game;
    faulty
}

#[test]
fn both_players_stop_and_their_reports_give_the_first_tick() {
    let (sound, faulty) = (edition(&STARTER), faulty());
    let mut party = Party::hosted(&sound, rough(200), 1);
    party.join(&faulty, Role::Player);
    party.peers[HOST].ready(1);
    party.peers[GUEST].ready(2);
    party.until(|party| party.peers.iter().all(|peer| !peer.endings.is_empty()));

    let bout = party.peers[HOST].bout();
    let rules = [&sound, &faulty].map(|edition| bout.terms().rules(edition).unwrap());
    let mut states = rules.each_ref().map(|rules| Match::new(rules, bout.terms().setup()));
    let parted = bout.inputs().iter().position(|&held| {
        (0..2).for_each(|side| step(&rules[side], &mut states[side], held, &mut Cues::default()));
        states[0] != states[1]
    });
    let first_tick = parted.unwrap() as u32 + 1;
    assert!(first_tick > 100 && bout.inputs().len() as u32 - first_tick < 60);

    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path());
    let paths = [HOST, GUEST].map(|peer| {
        let peer = &mut party.peers[peer];
        assert_eq!(peer.endings, [Cause::Desync.into()]);
        assert_eq!(peer.progress(), Some(Progress::Stopped(Cause::Desync)));
        store.path(&peer.online.save(&store).unwrap().unwrap().desync.unwrap()).unwrap()
    });
    let [host, guest] = paths.each_ref().map(|path| Report::read(path).unwrap());
    assert_eq!(host.first_tick_against(&guest).unwrap(), first_tick);
    assert!(host.first_tick_against(&host).is_err());
    assert_eq!(host.first_tick_here(&sound.game).unwrap(), None);
    // As it would be from a machine with the same rules that computes otherwise.
    let mut from_elsewhere = host.clone();
    (from_elsewhere.from_tick, from_elsewhere.checksums) = (guest.from_tick, guest.checksums.clone());
    assert_eq!(from_elsewhere.first_tick_here(&sound.game).unwrap(), Some(first_tick));
    let refusal = guest.first_tick_here(&sound.game).unwrap_err().to_string();
    assert_eq!(refusal, format!("characters/{} changed after this report was written", faulty.fighters()[2]));

    let mut command = Command::new(env!("CARGO_BIN_EXE_kumite-play"));
    let output = command.arg(crate::games::repository()).arg("--desync").args(&paths).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(said.starts_with(&format!("the two games first differed on tick {first_tick}\n")), "{said}");
}

#[test]
fn a_spectator_who_goes_out_of_step_stops_alone() {
    let mut party = Party::of_two(&edition(&STARTER), rough(50), 1);
    let spectator = party.join(&faulty(), Role::Spectator);
    party.until(|party| !party.peers[spectator].endings.is_empty());
    assert_eq!(party.peers.remove(spectator).endings, [Cause::Desync.into()]);
    party.finish();
}
