//! A player that presses things by chance: walks, jumps, blocks, and its own fighter's commands.

use super::{Player, record_match};
use crate::input::{Command, Input};
use crate::rules::Rules;
use crate::sim::Match;
use crate::units::Slot;
use fastrand::Rng;
use std::collections::VecDeque;

/// The same seed, shown the same match, presses the same things.
#[derive(Clone, Debug)]
pub struct RandomPlayer {
    slot: Slot,
    chance: Rng,
    plan: VecDeque<Input>,
}

impl RandomPlayer {
    pub fn new(slot: Slot, seed: u64) -> Self {
        Self { slot, chance: Rng::with_seed(seed), plan: VecDeque::new() }
    }

    /// What it holds on the next tick.
    pub fn input(&mut self, rules: &Rules, state: &Match) -> Input {
        if self.plan.is_empty() {
            self.think(rules, state);
        }
        self.plan.pop_front().unwrap_or_default()
    }

    fn think(&mut self, rules: &Rules, state: &Match) {
        let toward = state.toward_opponent(self.slot);
        let commands = rules.fighters[self.slot].moves.iter().flat_map(|it| &it.commands);
        let commands: Vec<&Command> = commands.collect();
        let (direction, ticks) = match self.chance.u8(..20) {
            0..=8 if !commands.is_empty() => {
                let command = commands[self.chance.usize(..commands.len())];
                self.plan.extend(command.perform(toward));
                (5, self.chance.usize(1..12))
            }
            9..=10 => {
                let mashed = self.chance.u8(..) & self.chance.u8(..);
                self.plan.push_back(Input(self.chance.u16(..16)) | Input::of_buttons(mashed));
                (self.chance.u8(1..=9), self.chance.usize(..4))
            }
            11..=14 => (6, self.chance.usize(6..30)),
            15..=17 => ([1, 4][self.chance.usize(..2)], self.chance.usize(6..30)),
            _ => (self.chance.u8(1..=9), self.chance.usize(1..10)),
        };
        self.plan.extend(std::iter::repeat_n(Input::of_direction(direction, toward), ticks));
    }
}

impl Player for RandomPlayer {
    fn input(&mut self, rules: &Rules, state: &Match) -> Input {
        self.input(rules, state)
    }
}

/// The inputs of two random players from `start` until the match is over, or for `budget` ticks.
pub fn random_match(rules: &Rules, start: Match, seed: u64, budget: u32) -> Vec<[Input; 2]> {
    let [mut first, mut second] =
        Slot::BOTH.map(|slot| RandomPlayer::new(slot, seed.wrapping_mul(2) + slot as u64));
    record_match(rules, start, [&mut first, &mut second], budget)
}
