//! Meeting, choosing, watching, playing again and leaving.

use crate::games::{BRIEF, edition};
use crate::party::{GUEST, HOST, Party, rough, round_trip};
use kumite_runtime::net::{Cause, Ending, Intent, MOST_SPECTATORS, Pick, Progress, Role};
use kumite_runtime::replay::{Replay, Verification};
use kumite_runtime::store::Store;
use std::collections::BTreeSet;

#[test]
fn each_sees_the_other_choose_and_the_match_waits_for_both() {
    let edition = edition(&BRIEF);
    let mut party = Party::hosted(&edition, rough(120), 1);
    party.join(&edition, Role::Player);
    let picks =
        [Pick { fighter: 3, palette: 1, stage: None }, Pick { fighter: 0, palette: 0, stage: Some(1) }];
    party.peers[HOST].online.choose(picks[0], Intent::Ready);
    party.peers[GUEST].online.choose(picks[1], Intent::Choosing);
    party.pass(3.0);
    for peer in &party.peers {
        let seats = peer.online.seats().map(|seat| seat.map(|seat| (seat.pick, seat.intent)));
        assert_eq!(seats, [Some((picks[0], Intent::Ready)), Some((picks[1], Intent::Choosing))]);
        assert_eq!(peer.progress(), None);
    }
    party.peers[GUEST].online.choose(picks[1], Intent::Ready);
    party.finish();
    let terms = party.peers[GUEST].bout().terms();
    assert_eq!((terms.fighters, terms.palettes, terms.stage), ([3, 0], [1, 0], 1));
}

#[test]
fn either_vote_can_win_the_stage_and_twins_get_two_palettes() {
    let edition = edition(&BRIEF);
    let stages = BTreeSet::from_iter((0..4).map(|seed| {
        let mut party = Party::of_two(&edition, round_trip(10), seed);
        for peer in [HOST, GUEST] {
            let pick = Pick { fighter: 1, palette: 0, stage: Some(peer as u16) };
            party.peers[peer].online.choose(pick, Intent::Ready);
        }
        party.until_tick(10);
        let terms = party.peers[GUEST].bout().terms();
        assert_eq!(terms.palettes, [0, 1]);
        terms.stage
    }));
    assert_eq!(stages, [0, 1].into());
}

#[test]
fn a_rematch_needs_both_and_the_spectator_follows() {
    let edition = edition(&BRIEF);
    let mut party = Party::of_two(&edition, rough(200), 2);
    party.join(&edition, Role::Spectator);
    party.finish();
    for (number, first, second) in [(2, HOST, GUEST), (3, GUEST, HOST)] {
        party.peers[first].ready(0);
        party.pass(8.0);
        assert_eq!(party.peers[second].bout().terms().number, number - 1);
        party.peers[second].ready(3);
        party.until(|party| party.peers.iter().all(|peer| peer.bout().terms().number == number));
        party.finish();
    }
}

#[test]
fn a_late_spectator_catches_up_and_one_who_vanishes_costs_the_players_nothing() {
    let edition = edition(&BRIEF);
    let mut party = Party::of_two(&edition, round_trip(60), 3);
    let vanishing = party.join(&edition, Role::Spectator);
    party.until_tick(10);
    party.peers[vanishing].frozen = true;
    party.until_tick(200);
    let (late, waits) = (party.join(&edition, Role::Spectator), party.peers[HOST].bout().tally().waits);
    party.pass(1.0);
    assert!(party.peers[HOST].tick_reached() - party.peers[late].tick_reached() < 40);
    assert_eq!((party.peers[GUEST].online.spectators(), party.peers[HOST].bout().tally().waits), (2, waits));
    party.peers.remove(vanishing);
    party.finish();
}

#[test]
fn a_third_player_and_a_ninth_spectator_are_told_that_there_is_no_place() {
    let edition = edition(&BRIEF);
    let mut party = Party::of_two(&edition, round_trip(20), 4);
    (0..MOST_SPECTATORS).for_each(|_| _ = party.join(&edition, Role::Spectator));
    party.pass(0.5);
    for role in [Role::Player, Role::Spectator] {
        party.join(&edition, role);
        party.pass(0.5);
        assert_eq!(party.peers.pop().unwrap().endings, [Ending::Full]);
    }
    party.finish();
}

#[test]
fn when_a_player_leaves_everyone_is_told_and_the_host_can_play_another() {
    let edition = edition(&BRIEF);
    let mut party = Party::of_two(&edition, rough(100), 5);
    let spectator = party.join(&edition, Role::Spectator);
    party.until_tick(100);
    party.peers[GUEST].online.leave();
    party.pass(1.0);
    assert!(party.peers[GUEST].online.is_closed());
    assert_eq!(std::mem::take(&mut party.peers[HOST].endings), [Cause::Left.into()]);
    assert_eq!(party.peers[spectator].progress(), Some(Progress::Stopped(Cause::Left)));
    assert_eq!(party.peers[spectator].bout().digest(), party.peers[HOST].bout().digest());
    party.peers.remove(GUEST);
    let next = party.join(&edition, Role::Player);
    [HOST, next].into_iter().for_each(|peer| party.peers[peer].ready(0));
    party.until(|party| party.peers.iter().all(|peer| peer.progress() == Some(Progress::Live)));
    party.finish();
    party.peers.remove(HOST);
    party.pass(1.0);
    assert!(party.peers.iter().all(|peer| peer.endings == [Cause::Left.into()]));
}

#[test]
fn calling_nobody_ends_with_a_message() {
    let mut party = Party::empty(round_trip(0), 0);
    let _unanswered = party.web.port();
    party.join(&edition(&BRIEF), Role::Player);
    party.pass(10.5);
    assert_eq!(party.peers[0].endings, [Ending::NoAnswer]);
}

#[test]
fn everyone_saves_the_match_once_as_a_replay_that_plays() {
    let edition = edition(&BRIEF);
    let mut party = Party::of_two(&edition, rough(80), 6);
    party.join(&edition, Role::Spectator);
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path());
    party.until_tick(60);
    assert!(party.peers[HOST].online.save(&store).is_none());
    let end = party.finish();
    for peer in &mut party.peers {
        let saved = peer.online.save(&store).unwrap().unwrap();
        assert!(saved.desync.is_none() && peer.online.save(&store).is_none());
        let replay = Replay::read(&store.path(&saved.replay).unwrap()).unwrap();
        let rules = replay.rules(&edition.game).unwrap();
        assert_eq!((replay.verify_playback(&rules), replay.end(&rules)), (Verification::Verified, end));
        assert_eq!(replay.players.map(|side| side.human), [false, true]);
    }
    assert_eq!(store.names().len(), 3);
}
