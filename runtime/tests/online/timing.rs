//! Delay, clocks and silence.

use crate::games::{STARTER, edition};
use crate::memory::Conditions;
use crate::party::{GUEST, HOST, Party, TICK, rough, round_trip};
use kumite_runtime::net::{Cause, MOST_ROLLBACK, Progress, Role, SILENCE};
use std::time::Duration;

fn party(conditions: Conditions) -> Party {
    Party::of_two(&edition(&STARTER), conditions, 1)
}

fn gap(party: &Party) -> u32 {
    party.peers[HOST].tick_reached().abs_diff(party.peers[GUEST].tick_reached())
}

#[test]
fn the_delay_follows_the_ping_unless_it_is_set_by_hand() {
    for (millis, delay) in [(0, 1), (90, 2), (230, 4), (600, 6)] {
        let mut party = party(round_trip(millis));
        party.peers[GUEST].online.settings().delay = Some(0);
        party.until_tick(30);
        assert_eq!([HOST, GUEST].map(|peer| party.peers[peer].bout().delay()), [delay, 0]);
        // A packet waits for the next tick at each end.
        let ping = party.peers[HOST].online.ping().unwrap();
        assert!(ping.abs_diff(Duration::from_millis(millis) + TICK) <= TICK, "{ping:?} for {millis} ms");
    }
}

#[test]
fn a_hitch_just_before_the_match_does_not_raise_the_delay() {
    let edition = edition(&STARTER);
    let mut party = Party::hosted(&edition, round_trip(20), 1);
    party.join(&edition, Role::Player);
    party.pass(1.0);
    party.peers[GUEST].frozen = true;
    party.pass(2.0);
    party.peers[GUEST].frozen = false;
    party.peers.iter_mut().for_each(|peer| peer.ready(0));
    party.until_tick(30);
    assert_eq!([HOST, GUEST].map(|peer| party.peers[peer].bout().delay()), [1, 1]);
}

#[test]
fn a_match_gets_going_whatever_the_two_delays() {
    let edition = edition(&STARTER);
    for (millis, delays) in [250, 400]
        .into_iter()
        .flat_map(|it| [[0, 1], [1, 1], [2, 1], [10, 0], [10, 10]].map(|delays| (it, delays)))
    {
        let mut party = Party::of_two(&edition, round_trip(millis), 1);
        party
            .peers
            .iter_mut()
            .zip(delays)
            .for_each(|(peer, delay)| peer.online.settings().delay = Some(delay));
        party.until_tick(1);
        party.pass(2.0);
        assert!(party.peers[GUEST].tick_reached() > 60, "{millis} ms, delays of {delays:?}");
    }
}

#[test]
fn a_bad_link_plays_at_nearly_full_speed() {
    let mut party = party(rough(250));
    party.until_tick(200);
    party.pass(20.0);
    let played = party.peers[HOST].tick_reached() - 200;
    assert!(played > 1_170, "{played} ticks of 1,200");
}

#[test]
fn a_sped_up_peer_gains_nothing() {
    for fast in [HOST, GUEST] {
        let mut party = party(round_trip(60));
        party.peers[fast].period = TICK / 3;
        party.until_tick(100);
        let (began, first) = (party.now, party.peers[1 - fast].tick_reached());
        party.until(|party| {
            let bout = party.peers[fast].bout();
            assert!(party.peers[fast].tick_reached() <= bout.inputs().len() as u32 + MOST_ROLLBACK);
            party.now - began >= Duration::from_secs(10)
        });
        assert!((595..=601).contains(&(party.peers[1 - fast].tick_reached() - first)));
        assert!(gap(&party) <= MOST_ROLLBACK + 2);
    }
}

#[test]
fn drifting_clocks_are_kept_together_and_come_together_after_a_hitch() {
    let mut party = party(round_trip(100));
    party.peers[GUEST].period = TICK.mul_f32(1.01);
    party.until_tick(300);
    for hitch in [0.0, 0.6] {
        party.peers[GUEST].frozen = true;
        party.pass(hitch);
        party.peers[GUEST].frozen = false;
        party.pass(3.0);
        for _ in 0..100 {
            party.pass(0.1);
            assert!(gap(&party) <= 2, "{} ticks apart", gap(&party));
        }
    }
}

#[test]
fn five_seconds_of_silence_are_counted_down_and_end_the_match() {
    for killed in [HOST, GUEST] {
        let mut party = party(round_trip(40));
        let spectator = party.join(&edition(&STARTER), Role::Spectator);
        party.until_tick(200);
        party.peers[killed].frozen = true;
        let mut shown = Vec::new();
        let took = party.until(|party| {
            shown.extend(party.peers[1 - killed].online.countdown());
            !party.peers[1 - killed].endings.is_empty()
        });
        shown.dedup();
        assert_eq!(shown, [4, 3, 2, 1]);
        assert!(took.abs_diff(SILENCE) < 4 * TICK, "{took:?}");
        party.pass(0.5);
        assert_eq!(party.peers[1 - killed].endings, [Cause::Silence.into()]);
        for peer in [1 - killed, spectator] {
            assert_eq!(party.peers[peer].progress(), Some(Progress::Stopped(Cause::Silence)));
        }
    }
}

#[test]
fn a_match_survives_four_seconds_of_silence() {
    let mut party = party(round_trip(80));
    party.until_tick(300);
    party.web.set_conditions(Conditions { loss: 1.0, ..round_trip(80) });
    party.pass(4.5);
    assert!(party.peers.iter().all(|peer| peer.online.countdown().is_some()));
    party.web.set_conditions(round_trip(80));
    party.pass(0.3);
    assert!(party.peers.iter().all(|peer| peer.online.countdown().is_none()));
    party.finish();
}
