//! Whole random matches over every pairing, watched for anything that should never happen.

use crate::games::pairings;
use crate::random_play::RandomPlay;
use crate::viewpoint::{Twin, Viewpoint};
use kumite_engine::sim::RoundPhase;
use kumite_engine::{CueKind, Cues, Match, Rules, Slot, step};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Three full rounds, with as long again for their freezes.
const LONGEST_MATCH: u32 = 40_000;
/// Longer than any throw, and than any knockdown with its dizzy.
const LONGEST_WAIT: u32 = 900;
/// How often a match is rolled back, and how often a copy of it is left alone.
const RESTORE_EVERY: u32 = 61;
const LEAVE_EVERY: u32 = 211;

/// How many ticks, matches and cues of each kind there were.
type Tally = BTreeMap<&'static str, u64>;

#[test]
fn a_match_of_every_pairing() {
    soak(1);
}

#[test]
#[ignore = "takes a minute in a release build: ./dev soak"]
fn ten_million_ticks() {
    soak(10_000_000);
}

/// Plays every pairing the same number of times, until there have been this many ticks.
fn soak(ticks: u64) {
    let (pairings, mut tally) = (pairings(), Tally::new());
    while tally.get("tick").is_none_or(|&played| played < ticks) {
        let first_seed = tally.get("match_end").copied().unwrap_or(0);
        let matches =
            pairings.par_iter().enumerate().map(|(index, rules)| watch(rules, first_seed + index as u64));
        for (kind, count) in matches.collect::<Vec<_>>().into_iter().flatten() {
            *tally.entry(kind).or_default() += count;
        }
    }
    println!("{} pairings: {tally:?}", pairings.len());
    for kind in ["hit", "block", "throw", "ko"] {
        assert!(tally.contains_key(kind), "random play never came to a {kind}");
    }
}

fn watch(rules: &Rules, seed: u64) -> Tally {
    let play = RandomPlay::new(rules, seed, LONGEST_MATCH);
    let name = format!("{} against {}, seed {seed}", *rules.fighters[0].id, *rules.fighters[1].id);
    let mut twin = Twin::new(Viewpoint::OTHERS[seed as usize % 3], rules, play.setup);
    let (mut saved, mut held_for) = (play.start(), 0);
    let mut tally = Tally::from([("tick", play.inputs.len() as u64)]);
    play.each_tick(|inputs, state, cues| {
        let check = |holds: bool, what: &str| assert!(holds, "{name}, tick {}: {what}", state.tick);
        twin.follow(inputs, state, cues);
        for slot in Slot::BOTH {
            let (side, fighter) = (&state.sides[slot], &rules.fighters[slot]);
            let position = side.fighter().position;
            check(
                position.x.abs() <= rules.stage.half_width - rules.game.camera.margin.0,
                "outside the stage",
            );
            check(position.y >= 0, "under the floor");
            check((0..=fighter.health).contains(&side.health), "impossible health");
            check((0..=rules.game.max_meter()).contains(&side.meter), "impossible meter");
            let looks_held = side.fighter().move_id == fighter.roles.held && side.stun.is_none();
            check(state.is_held(slot) == looks_held, "held by nobody, or not in the held move");
        }
        held_for = if Slot::BOTH.iter().any(|&slot| state.is_held(slot)) { held_for + 1 } else { 0 };
        check(held_for < LONGEST_WAIT && (held_for == 0 || state.phase == RoundPhase::Fight), "left held");
        if state.tick.is_multiple_of(RESTORE_EVERY) {
            check(
                play.resume(saved, state.tick, &mut Cues::default()) == *state,
                "restoring changed the fight",
            );
            saved = *state;
        }
        if state.tick.is_multiple_of(LEAVE_EVERY) {
            check(comes_to_rest(rules, *state), "stuck");
        }
        for cue in cues.iter() {
            check(!matches!(cue.kind, CueKind::Limit(_)), "a limit was reached");
            *tally.entry(cue.kind.word()).or_default() += 1;
        }
    });
    assert_eq!(tally.get("match_end"), Some(&1), "{name} did not end");
    tally
}

/// Whether, with nothing more pressed, both fighters become free on the floor or the round ends.
fn comes_to_rest(rules: &Rules, mut state: Match) -> bool {
    let mut cues = Cues::default();
    (0..LONGEST_WAIT).any(|_| {
        step(rules, &mut state, Default::default(), &mut cues);
        let rests = |slot: Slot| state.is_free(rules, slot) && !state.sides[slot].fighter().airborne();
        state.phase != RoundPhase::Fight || Slot::BOTH.into_iter().all(rests)
    })
}
