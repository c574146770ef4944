//! Whole matches between any two players.

use super::{Cpu, Level};
use crate::input::Input;
use crate::rules::Rules;
use crate::sim::{Cues, Match, step};
use crate::units::Slot;

/// Anything that plays one side of a match.
pub trait Player {
    /// What it holds on the next tick. It is asked once for every tick, in order.
    fn input(&mut self, rules: &Rules, state: &Match) -> Input;
}

/// Plays from `start` until the match is over, or for `budget` ticks, and gives the last state.
/// `watch` is shown each tick's inputs, and the state and cues that came of them.
pub fn play_match(
    rules: &Rules,
    start: Match,
    players: [&mut dyn Player; 2],
    budget: u32,
    mut watch: impl FnMut([Input; 2], &Match, &Cues),
) -> Match {
    let (mut state, mut cues) = (start, Cues::default());
    for _ in 0..budget {
        if state.is_over() {
            break;
        }
        let inputs = [players[0].input(rules, &state), players[1].input(rules, &state)];
        step(rules, &mut state, inputs, &mut cues);
        watch(inputs, &state, &cues);
    }
    state
}

/// The inputs of such a match.
pub fn record_match(
    rules: &Rules,
    start: Match,
    players: [&mut dyn Player; 2],
    budget: u32,
) -> Vec<[Input; 2]> {
    let mut log = Vec::new();
    play_match(rules, start, players, budget, |inputs, _, _| log.push(inputs));
    log
}

/// The inputs of a match between two CPUs of one level.
pub fn cpu_match(rules: &Rules, start: Match, level: Level, seed: u64, budget: u32) -> Vec<[Input; 2]> {
    let [mut first, mut second] = Slot::BOTH.map(|slot| Cpu::new(rules, slot, level, seed));
    record_match(rules, start, [&mut first, &mut second], budget)
}
