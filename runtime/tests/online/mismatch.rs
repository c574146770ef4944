//! Peers whose games differ are told where, and peers whose games only look different play.

use crate::games::{BRIEF, appended, edited, edition};
use crate::party::{GUEST, HOST, Party, rough};
use kumite_engine::Sources;
use kumite_runtime::net::{Difference, Edition, Ending, Role};

const FIREBALL: &str = "characters/kai/moves/fireball.toml";
const NEW_MOVE: &str = "characters/mira/moves/a_taunt.toml";

fn meet(host: &Edition, guest: &Edition) -> Party {
    let mut party = Party::hosted(host, rough(250), 1);
    party.join(guest, Role::Player);
    party.peers.iter_mut().for_each(|peer| peer.ready(1));
    party
}

/// Both are told of these files and no others, whichever of the two hosts.
#[track_caller]
fn assert_blames(changed: &Sources, files: &[&str]) {
    let editions = [edition(&BRIEF), edition(changed)];
    let expected = Ending::Rules(Difference { files: files.iter().map(|&it| it.into()).collect(), more: 0 });
    for (host, guest) in [(0, 1), (1, 0)] {
        let mut party = meet(&editions[host], &editions[guest]);
        party.pass(6.0);
        for peer in &party.peers {
            assert_eq!((&peer.endings[..], peer.progress()), (std::slice::from_ref(&expected), None));
        }
    }
    assert!(files.iter().all(|file| expected.to_string().contains(file)));
}

/// Other comments, line ends, keys, colours and servers.
fn restyled(sources: &Sources) -> Sources {
    let mut sources = edited(sources, "game.toml", "up = \"W\"", "up = \"Z\"");
    sources = appended(&sources, "game.toml", "[online]\nserver = 'ws://127.0.0.1:1'");
    sources = edited(&sources, "characters/kai/fighter.toml", "name = \"Kai\"", "name = \"カイ\"");
    let text = format!("\u{feff}# mine\n{}", sources.text(FIREBALL).unwrap()).replace('\n', "\r\n");
    sources.insert_text(FIREBALL, text);
    sources
}

#[test]
fn what_does_not_affect_the_fight_is_no_difference() {
    meet(&edition(&BRIEF), &edition(&restyled(&BRIEF))).finish();
}

#[test]
fn a_changed_move_is_named_among_harmless_changes() {
    let path = "characters/kai/moves/far_c.toml";
    assert_blames(&restyled(&edited(&BRIEF, path, "damage = ", "damage = 1")), &[path]);
}

#[test]
fn a_shared_move_is_named_and_not_its_heirs() {
    let path = "characters/common/moves/walk.toml";
    assert_blames(&edited(&BRIEF, path, "ticks = ", "ticks = 1"), &[path]);
}

#[test]
fn a_move_that_only_one_has_is_named_though_it_renumbers_the_rest() {
    let mut sources = BRIEF.clone();
    sources.insert_text(NEW_MOVE, "input = '22D'\nframes = [{ ticks = 9 }]");
    assert_blames(&sources, &[NEW_MOVE]);
}

#[test]
fn rules_fighters_and_stages_are_named() {
    // The second is compiled into every move, and into nothing of the file's own.
    for (path, old, new) in [
        ("game.toml", "buffer = 5", "buffer = 6"),
        ("game.toml", "charge = 45", "charge = 40"),
        ("characters/bruno/fighter.toml", "health = ", "health = 1"),
        ("stages/dojo/stage.toml", "width = ", "width = 1"),
    ] {
        assert_blames(&edited(&BRIEF, path, old, new), &[path]);
    }
}

#[test]
fn another_version_is_named_to_both_and_the_host_can_still_be_played() {
    let (own, mut other) = (edition(&BRIEF), edition(&BRIEF));
    other.version = "9.9\u{1b}[2J".into();
    let mut party = meet(&own, &other);
    party.pass(3.0);
    let versions = |own: &str, theirs: &str| [Ending::Version { own: own.into(), theirs: theirs.into() }];
    assert_eq!(std::mem::take(&mut party.peers[HOST].endings), versions(&own.version, "9.9[2J"));
    assert_eq!(party.peers.remove(GUEST).endings, versions(&other.version, &own.version));
    party.join(&own, Role::Player);
    party.peers[GUEST].ready(0);
    party.until_tick(30);
    // Once a match is on, such callers do not disturb it.
    party.join(&other, Role::Player);
    party.pass(2.0);
    assert_eq!(party.peers.pop().unwrap().endings.len(), 1);
    party.finish();
}
