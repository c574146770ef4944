//! Keeps what is heard true to a past that rollbacks rewrite.

use crate::sound::{Mixer, sound_of};
use kira::backend::Backend;
use kumite_engine::{Cue, Match, Rules};

/// How far back a sound is still followed. One that is learnt of later than this is not worth starting.
const FOLLOWED_TICKS: u32 = 3 * super::MOST_ROLLBACK;

/// A sound that has been started.
struct Started {
    cue: Cue,
    /// The tick on which it now seems to have happened.
    tick: u32,
}

#[derive(Default)]
pub struct Soundtrack {
    started: Vec<Started>,
    /// Nothing at or before this tick is followed.
    floor: u32,
}

impl Soundtrack {
    /// For a match whose sounds up to this tick are not to be played.
    pub fn after(tick: u32) -> Self {
        Self { started: Vec::new(), floor: tick }
    }

    /// Gives the cues whose sounds should start now, and those, given earlier, that never happened.
    ///
    /// A sound that a rollback has only moved by a few ticks is in neither: it plays on.
    pub fn changes(&mut self, rules: &Rules, now: u32, recent: &[Cue]) -> (Vec<Cue>, Vec<Cue>) {
        let sound = |cue: &Cue| sound_of(rules, cue);
        let mut wanted = Vec::<Cue>::new();
        for cue in recent.iter().filter(|cue| cue.tick > self.floor && sound(cue).is_some()) {
            if !wanted.iter().any(|other| other.tick == cue.tick && sound(other) == sound(cue)) {
                wanted.push(*cue);
            }
        }
        let mut unmatched = std::mem::take(&mut self.started);
        for reach in [0, super::MOST_ROLLBACK] {
            unmatched.retain(|old| {
                let same = |cue: &Cue| cue.tick.abs_diff(old.tick) <= reach && sound(cue) == sound(&old.cue);
                let found = wanted.iter().position(same).map(|index| wanted.remove(index));
                self.started.extend(found.map(|cue| Started { cue: old.cue, tick: cue.tick }));
                found.is_none()
            });
        }
        self.floor = self.floor.max(now.saturating_sub(FOLLOWED_TICKS));
        wanted.retain(|cue| cue.tick > self.floor);
        unmatched.retain(|old| old.tick > self.floor);
        self.started.retain(|old| old.tick > self.floor);
        self.started.extend(wanted.iter().map(|&cue| Started { cue, tick: cue.tick }));
        (wanted, unmatched.into_iter().map(|old| old.cue).collect())
    }

    /// Starts and cuts off sounds, so that they fit the state on screen and the cues that led to it.
    pub fn follow(&mut self, mixer: &mut Mixer<impl Backend>, rules: &Rules, state: &Match, recent: &[Cue]) {
        let (start, stop) = self.changes(rules, state.tick, recent);
        mixer.take_back(&stop);
        for of_one_tick in start.chunk_by(|a, b| a.tick == b.tick) {
            mixer.play(rules, state.camera.to_num(), of_one_tick);
        }
    }
}
