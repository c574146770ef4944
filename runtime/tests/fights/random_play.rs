//! A seeded match between two random players.

use kumite_engine::ai::random_match;
use kumite_engine::{Cues, Fix, Input, Match, Rules, Setup, Slot, step};

pub struct RandomPlay<'a> {
    pub rules: &'a Rules,
    pub setup: Setup,
    pub inputs: Vec<[Input; 2]>,
}

impl<'a> RandomPlay<'a> {
    /// It runs until the match is over, or for `budget` ticks. The seed also varies how it starts.
    pub fn new(rules: &'a Rules, seed: u64, budget: u32) -> Self {
        let mut chance = fastrand::Rng::with_seed(seed);
        let setup = Setup {
            intro: chance.bool(),
            left: Slot::BOTH[chance.usize(..2)],
            distance: Some(Fix::from_num(chance.u8(..))),
            centre: Fix::from_num(chance.i32(-500..500)),
            meter: [(); 2].map(|()| Some(chance.i32(0..400))),
            seed: chance.u32(..),
            ..Setup::default()
        };
        Self { rules, setup, inputs: random_match(rules, Match::new(rules, setup), seed, budget) }
    }

    pub fn start(&self) -> Match {
        Match::new(self.rules, self.setup)
    }

    /// Plays it, showing each tick's inputs and outcome.
    pub fn each_tick(&self, mut look: impl FnMut([Input; 2], &Match, &Cues)) {
        let (mut state, mut cues) = (self.start(), Cues::default());
        for &inputs in &self.inputs {
            step(self.rules, &mut state, inputs, &mut cues);
            look(inputs, &state, &cues);
        }
    }

    /// Plays on from a saved state until this tick.
    pub fn resume(&self, mut state: Match, until: u32, cues: &mut Cues) -> Match {
        for &inputs in &self.inputs[state.tick as usize..until as usize] {
            step(self.rules, &mut state, inputs, cues);
        }
        state
    }
}
