//! A match whose last few ticks are guesses, and what of it is safe to show.

use super::MOST_ROLLBACK;
use kumite_engine::sim::RoundPhase;
use kumite_engine::{Cue, Cues, Input, Match, Rules, step};

/// Holds the confirmed tick and every one that can be rolled back.
const RING: usize = (MOST_ROLLBACK as usize + 2).next_power_of_two();

#[derive(Clone, Copy)]
struct Played {
    state: Match,
    inputs: [Input; 2],
    checksum: u64,
}

pub struct Prediction {
    rules: Rules,
    /// The state after each tick, by that tick.
    ring: Vec<Played>,
    confirmed: u32,
    latest: u32,
    /// Of the last second, in order. A rollback takes away those of the ticks that it undoes.
    cues: Vec<Cue>,
    fresh: Cues,
}

impl Prediction {
    pub fn new(rules: Rules, start: Match) -> Self {
        Self {
            ring: vec![Played { state: start, inputs: [Input::NONE; 2], checksum: start.checksum() }; RING],
            rules,
            confirmed: start.tick,
            latest: start.tick,
            cues: Vec::new(),
            fresh: Cues::default(),
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    fn at(&self, tick: u32) -> &Played {
        &self.ring[tick as usize % RING]
    }

    /// The state after the last tick played, guesses and all.
    pub fn latest(&self) -> &Match {
        &self.at(self.latest).state
    }

    /// The state after the last tick that is certain.
    pub fn confirmed(&self) -> &Match {
        &self.at(self.confirmed).state
    }

    /// The checksum of [`Self::latest`].
    pub fn checksum(&self) -> u64 {
        self.at(self.latest).checksum
    }

    /// Plays one more tick, and saves it with its checksum.
    pub fn play(&mut self, inputs: [Input; 2]) {
        assert!(((self.latest - self.confirmed) as usize) < RING - 1, "the confirmed tick would be lost");
        let (from, to) = (self.latest as usize % RING, (self.latest as usize + 1) % RING);
        self.ring.copy_within(from..=from, to);
        let played = &mut self.ring[to];
        step(&self.rules, &mut played.state, inputs, &mut self.fresh);
        (played.inputs, played.checksum) = (inputs, played.state.checksum());
        self.cues.extend_from_slice(&self.fresh);
        self.latest += 1;
    }

    /// Undoes every tick after this one.
    pub fn rewind(&mut self, tick: u32) {
        assert!((self.confirmed..=self.latest).contains(&tick), "only guesses can be undone");
        self.latest = tick;
        self.cues.truncate(self.cues.partition_point(|cue| cue.tick <= tick));
    }

    /// Makes the oldest guessed tick certain, if it is not after `through`, and gives its inputs and checksum.
    pub fn confirm(&mut self, through: u32) -> Option<([Input; 2], u64)> {
        (self.confirmed < through.min(self.latest)).then(|| {
            self.confirmed += 1;
            self.cues.retain(|cue| !crate::cue_lifetime::has_expired(&self.rules, cue, self.confirmed));
            let played = self.at(self.confirmed);
            (played.inputs, played.checksum)
        })
    }

    /// The latest state, unless a guess has decided the round. Then the picture waits just before
    /// that tick until it is certain, so that no KO is ever taken back.
    pub fn shown(&self) -> &Match {
        let fighting = |tick: u32| self.at(tick).state.phase == RoundPhase::Fight;
        let last_safe = (self.confirmed..self.latest).find(|&tick| fighting(tick) && !fighting(tick + 1));
        &self.at(last_safe.unwrap_or(self.latest)).state
    }

    /// The cues that may still show something, up to [`Self::shown`].
    pub fn shown_cues(&self) -> &[Cue] {
        let now = self.shown().tick;
        &self.cues[..self.cues.partition_point(|cue| cue.tick <= now)]
    }
}
