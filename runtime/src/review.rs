//! A session looked at again: the exchange on screen, measured, and what the players held.

use crate::session::{LULL_TICKS, Session};
use kumite_engine::analysis::{Advantage, MeterColumn, Moment, advantage, frame_meter};
use kumite_engine::{Cues, Input, Slot};
use std::ops::RangeInclusive;

/// How far back a press that started nothing is looked for.
const RECENT_TICKS: u32 = 120;
/// How much of a long exchange is reviewed on each side of the tick on screen.
const REACH_TICKS: u32 = 360;
/// A run of one input is not followed further back than this.
const TICKS_LOOKED_AT: u32 = 1_200;

/// The exchange on screen, played again aside.
#[derive(Default)]
pub struct Review {
    /// The recording's revision and the ticks that were reviewed, and the tick that was on screen.
    of: Option<(u64, RangeInclusive<u32>)>,
    now: Option<u32>,
    pub moments: Vec<Moment>,
    /// Of the exchange alone, without the calm around it.
    pub columns: Vec<MeterColumn>,
    pub advantage: Option<Advantage>,
}

impl Review {
    /// `revision` differs whenever the recording does. Says whether the moments are new.
    pub fn update(&mut self, session: &Session, revision: u64) -> bool {
        let (now, exchange) = (session.state().tick, session.exchange());
        let ticks = match &exchange {
            Some(busy) => {
                let last = (busy.end() + 1).max(now).min(now + REACH_TICKS);
                busy.start().saturating_sub(LULL_TICKS).max(now.min(*busy.end()).saturating_sub(REACH_TICKS))
                    ..=last
            }
            None => now.saturating_sub(RECENT_TICKS)..=now,
        };
        let of = Some((revision, ticks.clone()));
        let is_new = self.of != of;
        if is_new {
            (self.of, self.now) = (of, None);
            self.moments.clear();
            let (rules, first) = session.beginning();
            if first.tick >= *ticks.start() {
                self.moments.push(Moment::new(rules, first, &Cues::default()));
            }
            session.review(ticks, &mut Cues::explained(), |rules, state, cues| {
                self.moments.push(Moment::new(rules, state, cues));
            });
            self.columns = frame_meter(&self.moments);
            self.columns
                .retain(|column| exchange.as_ref().is_some_and(|busy| busy.contains(column.ticks.start())));
        }
        if self.now.replace(now) != Some(now) {
            self.advantage = advantage(&self.moments, now);
        }
        is_new
    }

    pub fn moment(&self, tick: u32) -> Option<&Moment> {
        self.moments.get(tick.checked_sub(self.moments.first()?.tick())? as usize)
    }
}

/// One input, and the first of the ticks for which it was held.
pub struct Run {
    pub input: Input,
    pub first: u32,
    pub ticks: u32,
}

impl Run {
    /// Its ticks as they are shown, in two digits.
    pub fn count(&self) -> u32 {
        self.ticks.min(99)
    }
}

/// What a player held, newest first, up to the tick on screen.
pub fn input_runs(session: &Session, slot: Slot, most: usize) -> Vec<Run> {
    let (mut runs, now): (Vec<Run>, _) = (Vec::new(), session.state().tick);
    for tick in (now.saturating_sub(TICKS_LOOKED_AT)..=now).rev() {
        let Some(inputs) = session.inputs_at(tick) else { break };
        let (is_full, input) = (runs.len() == most, Input::of_player(inputs[slot].0));
        match runs.last_mut().filter(|run| run.input == input) {
            Some(run) => (run.first, run.ticks) = (tick, run.ticks + 1),
            None if is_full => break,
            None => runs.push(Run { input, first: tick, ticks: 1 }),
        }
    }
    runs
}
