//! Sixty ticks a second, whatever the display does.

use kumite_engine::units::TICKS_PER_SECOND;

/// The most time that a slow frame is caught up by.
const CATCH_UP_SECONDS: f64 = 0.25;
/// A gap this long was a minimised or suspended window, not a slow frame.
const SUSPENDED_SECONDS: f64 = 1.0;

pub struct Clock {
    last: Option<f64>,
    /// The part of a tick that is owed. It starts at a half, so that a 60 Hz display's jitter
    /// never makes one frame play two ticks and the next none.
    owed: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { last: None, owed: 0.5 }
    }
}

impl Clock {
    /// How many ticks to play before drawing at `now` seconds. A `speed` below 1 is slow motion.
    pub fn ticks_due(&mut self, now: f64, speed: f64) -> u32 {
        let passed = self
            .last
            .replace(now)
            .map(|last| now - last)
            .filter(|passed| (0.0..SUSPENDED_SECONDS).contains(passed));
        self.owed += passed.unwrap_or(0.0).min(CATCH_UP_SECONDS) * f64::from(TICKS_PER_SECOND) * speed;
        let due = self.owed.floor();
        self.owed -= due;
        due as u32
    }

    /// The time until the next call does not count.
    pub fn pause(&mut self) {
        *self = Self::default();
    }
}
