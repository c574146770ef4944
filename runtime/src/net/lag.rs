//! How a recorded match would have looked over a slow link, for the editor's preview.

use super::fight::automatic_delay;
use super::{MOST_ROLLBACK, Prediction};
use crate::Session;
use kumite_engine::hash::hash_of;
use kumite_engine::units::TICKS_PER_SECOND;
use kumite_engine::{Cue, Cues, Match, Slot};
use std::time::Duration;

/// A link to imagine. The same tick always looks the same over it, so it can be stepped through and looped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lag {
    /// The round trip, in milliseconds.
    pub ping: u16,
    /// The percentage of packets that are lost.
    pub loss: u8,
    /// Ticks of input delay. Default: as an online match would choose.
    pub delay: Option<u8>,
    /// The player at the far end, whose inputs are guessed until they come.
    pub far: Slot,
}

/// What the near player has on screen.
pub struct Lagged {
    pub state: Match,
    pub recent_cues: Vec<Cue>,
    /// How many of the last ticks were played on a guess.
    pub guessed: u32,
}

impl Lag {
    pub fn delay(&self) -> u8 {
        self.delay.unwrap_or(automatic_delay(Duration::from_millis(self.ping.into())))
    }

    /// The last tick whose far input has come when tick `now` is played. A packet carries all the
    /// inputs before its own, so a loss is made good by the next to arrive.
    fn known(&self, now: u32) -> u32 {
        let journey = (u32::from(self.ping) * TICKS_PER_SECOND).div_ceil(2_000);
        let newest = (now + u32::from(self.delay())).saturating_sub(journey);
        // Past this, a real match would wait.
        let oldest = now.saturating_sub(MOST_ROLLBACK);
        let arrived = (oldest..=newest).rfind(|tick| hash_of(tick) % 100 >= u64::from(self.loss));
        arrived.unwrap_or(oldest).min(now)
    }

    /// The session's present tick, as it is first drawn at the near end.
    pub fn view(&self, session: &Session) -> Lagged {
        let (rules, now) = (session.rules(), session.state().tick);
        let known = self.known(now).max(*session.ticks().start());
        let mut certain =
            Some(session.beginning()).filter(|(then, _)| then.is_same(rules)).map(|(_, &state)| state);
        session.review(known..=known, &mut Cues::default(), |then, &state, _| {
            certain = then.is_same(rules).then_some(state);
        });
        // No guess reaches back across a reload.
        let certain = certain.filter(|state| state.tick == known).unwrap_or(*session.state());
        let guess = session.inputs_at(certain.tick).unwrap_or_default()[self.far];
        let mut prediction = Prediction::new(rules.clone(), certain);
        for mut inputs in (certain.tick + 1..=now).filter_map(|tick| session.inputs_at(tick)) {
            inputs[self.far] = guess;
            prediction.play(inputs);
        }
        let earlier = session.recent_cues().iter().filter(|cue| cue.tick <= certain.tick);
        Lagged {
            state: *prediction.shown(),
            recent_cues: earlier.chain(prediction.shown_cues()).copied().collect(),
            guessed: now - certain.tick,
        }
    }
}
