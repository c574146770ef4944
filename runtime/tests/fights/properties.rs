//! What must hold whatever is pressed, for the test fighters and every pairing of the roster.

use crate::games::pairings;
use crate::random_play::RandomPlay;
use crate::viewpoint::{Twin, Viewpoint};
use kumite_engine::{CueKind, Cues, Input, Match, Setup};
use kumite_runtime::Session;

const TICKS: u32 = 2_000;

/// Each property has seeds of its own, so that together they cover more.
fn for_every_pairing(first_seed: u64, check: impl Fn(&RandomPlay)) {
    for (rules, seed) in pairings().iter().zip(first_seed..) {
        println!("{} against {}, seed {seed}", *rules.fighters[0].id, *rules.fighters[1].id);
        check(&RandomPlay::new(rules, seed, TICKS));
    }
}

#[test]
fn the_same_inputs_give_the_same_states_and_other_inputs_others() {
    for_every_pairing(100, |play| {
        let checksum =
            |play: &RandomPlay| play.resume(play.start(), TICKS / 2, &mut Cues::default()).checksum();
        let (mut again, mut cues_again) = (play.start(), Cues::default());
        play.each_tick(|_, state, cues| {
            again = play.resume(again, state.tick, &mut cues_again);
            assert!(again == *state && *cues_again == **cues, "on tick {}", state.tick);
        });
        let reversed = RandomPlay { inputs: play.inputs.iter().rev().copied().collect(), ..*play };
        assert_eq!(checksum(play), checksum(play));
        assert_ne!(checksum(play), checksum(&reversed));
    });
}

#[test]
fn saving_and_restoring_at_any_tick_changes_nothing() {
    for_every_pairing(200, |play| {
        let mut saved = [play.start(); 3];
        play.each_tick(|_, state, cues| {
            let (oldest, mut replayed_cues) = (&mut saved[state.tick as usize % 3], Cues::default());
            let replayed = play.resume(*oldest, state.tick, &mut replayed_cues);
            assert!(replayed == *state && *replayed_cues == **cues, "on tick {}", state.tick);
            *oldest = replayed;
        });
    });
}

#[test]
fn swapping_slots_or_mirroring_the_stage_gives_the_mirrored_fight() {
    for_every_pairing(300, |play| {
        let mut twins = Viewpoint::OTHERS.map(|viewpoint| Twin::new(viewpoint, play.rules, play.setup));
        play.each_tick(|inputs, state, cues| {
            twins.iter_mut().for_each(|twin| twin.follow(inputs, state, cues))
        });
    });
}

#[test]
fn asking_for_explanations_never_reaches_the_state() {
    for_every_pairing(400, |play| {
        let (mut explained, mut notes) = (play.start(), 0);
        let mut cues = Cues::explained();
        play.each_tick(|_, state, _| {
            explained = play.resume(explained, state.tick, &mut cues);
            notes += cues.notes().len();
            assert!(explained == *state, "on tick {}", state.tick);
        });
        assert!(notes > 0);
    });
}

#[test]
fn carrying_a_match_over_to_the_same_rules_changes_nothing() {
    for_every_pairing(500, |play| {
        play.each_tick(|_, state, _| assert!(state.carried(play.rules, play.rules) == *state, "{state:?}"));
    });
}

#[test]
fn a_tick_allocates_nothing() {
    for_every_pairing(600, |play| {
        let mut hits = 0;
        let count = |_, _: &Match, cues: &Cues| {
            hits += cues.iter().filter(|cue| matches!(cue.kind, CueKind::Hit { .. })).count()
        };
        assert_eq!(allocation_counter::measure(|| play.each_tick(count)).count_total, 0);
        assert!(hits > 0);
    });
}

/// A session keeps ten minutes of snapshots, so this bounds both their size and their count.
#[test]
fn snapshots_of_a_long_session_fit_in_6_mib() {
    let mut session = Session::new(pairings().remove(0), Setup::default());
    let memory = allocation_counter::measure(|| {
        for _ in 0..100_000 {
            session.advance([Input::NONE; 2]);
        }
    });
    assert!(session.ticks().count() > 36_000);
    assert!(memory.bytes_max < 6 << 20, "{} bytes", memory.bytes_max);
}
