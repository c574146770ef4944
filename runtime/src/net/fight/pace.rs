//! Keeps two players' clocks together: whoever is ahead lets a tick pass now and then.

/// Leads are counted in sixteenths of a tick.
const FINE: i32 = 16;
/// However far ahead it is told that it is, a peer plays this many ticks between two waits.
const LEAST_BETWEEN_WAITS: i32 = 6;

/// Each peer seems to itself to be ahead by the time that a packet takes. Half the difference
/// between the two seeming leads is the true one.
#[derive(Default)]
pub(super) struct Pace {
    /// Smoothed, and sixteen times finer again.
    own: i32,
    theirs: i32,
    they_made: u32,
    since_wait: i32,
}

impl Pace {
    pub fn lead(&self) -> i16 {
        (self.own / FINE) as i16
    }

    /// Notes how many inputs each has made, and the lead that the other claims.
    pub fn hear(&mut self, made: u32, they_made: u32, their_lead: i16) {
        let lead = (i64::from(made) - i64::from(they_made)).clamp(-60, 60) as i32;
        self.own += (lead * FINE * FINE - self.own) / if self.they_made == 0 { 1 } else { 12 };
        (self.theirs, self.they_made) = (their_lead.into(), they_made);
    }

    /// Whether to sit this tick out. The further ahead, the more often.
    pub fn waits(&mut self) -> bool {
        let ahead = (self.own / FINE - self.theirs) / 2;
        self.since_wait += 1;
        let waits = ahead > FINE * 3 / 4 && self.since_wait > (40 * FINE / ahead).max(LEAST_BETWEEN_WAITS);
        if waits {
            self.since_wait = 0;
        }
        waits
    }
}
