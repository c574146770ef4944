//! An online peer under a real clock, with a person or the CPU at its controls.

use super::Online;
use crate::clock::Clock;
use kumite_engine::Input;
use kumite_engine::ai::{Cpu, Level};
use std::time::Duration;

/// After a gap this long the clock counts no time, but the link must still be tended.
const LONGEST_GAP: f64 = 0.25;

pub struct Seated {
    pub online: Online,
    /// With the number of the match that it plays.
    cpu: Option<(u32, Cpu)>,
    clock: Clock,
    now: f64,
}

impl Seated {
    pub fn new(online: Online) -> Self {
        Self { online, cpu: None, clock: Clock::default(), now: 0.0 }
    }

    /// Plays the ticks that are due at `now` seconds. `held` is asked unless the CPU has the controls.
    pub fn keep_up(&mut self, now: f64, mut held: impl FnMut() -> Input) {
        let gap = now - self.now;
        self.now = self.now.max(now);
        for _ in 0..self.clock.ticks_due(self.now, 1.0).max((gap > LONGEST_GAP).into()) {
            let slot = self.online.slot().filter(|_| self.online.settings().cpu);
            if let Some((slot, bout)) = slot.zip(self.online.bout())
                && self.cpu.as_ref().is_none_or(|(number, _)| *number != bout.terms().number)
            {
                let cpu = Cpu::new(bout.prediction().rules(), slot, Level::Hard, bout.terms().seed.into());
                self.cpu = Some((bout.terms().number, cpu));
            }
            self.online.tick(Duration::from_secs_f64(self.now), |rules, state| match &mut self.cpu {
                Some((_, cpu)) if state.tick > 0 => cpu.input(rules, state),
                _ => held(),
            });
        }
    }
}
