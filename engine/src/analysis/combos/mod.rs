//! Combos, found and checked by pressing buttons in the simulation.
//!
//! A [`take::Plan`] is a start and a list of timed presses. A [`line::Line`] plays one against a victim
//! who tries to get away, and tries further presses on it. Everything else here is a way of choosing
//! which presses to try.

mod axis;
mod best;
mod bounds;
mod chances;
mod check;
mod conditions;
mod cycles;
mod defence;
mod explore;
mod finding;
mod follow;
mod glance;
mod graph;
mod hands;
mod line;
mod loops;
mod openings;
mod power_ups;
mod proof;
mod punish;
mod record;
mod repertoire;
mod rule_inputs;
mod search;
mod starts;
mod take;
mod terms;
mod trial;

pub use check::{Checker, Verdict};
pub use finding::{Finding, Window};
pub use loops::Loop;
pub use punish::{Aftermath, Answer, Exchange, Spacing, exchanges};
pub use record::{NotRecorded, record};
pub use search::{Best, Coverage, SEARCH_TICKS, Search, Searched, search};
pub use trial::{Tracker, Trial, TrialStep, trials};

use std::ops::Range;

/// The most amounts of meter that a search tells apart.
const METER_LEVELS: usize = 8;

/// Whoever does independent jobs for the engine, which has no threads of its own.
pub trait Workers {
    /// The results in the jobs' order, or none if the work is no longer wanted. These jobs take the
    /// whole work from one end of `span` to the other, as shares from 0 to 1.
    fn map<Job: Sync, T: Send>(
        &self,
        stage: &str,
        span: Range<f32>,
        jobs: &[Job],
        work: impl Fn(&Job) -> T + Sync,
    ) -> Option<Vec<T>>;
}

/// Does the jobs in turn, on this thread.
pub struct OneByOne;

impl Workers for OneByOne {
    fn map<Job: Sync, T: Send>(
        &self,
        _: &str,
        _: Range<f32>,
        jobs: &[Job],
        work: impl Fn(&Job) -> T + Sync,
    ) -> Option<Vec<T>> {
        Some(jobs.iter().map(work).collect())
    }
}

/// None, each whole stock and each move's cost; of many, an even spread.
fn meter_levels(bout: &take::Bout) -> Vec<i32> {
    let (meter, most) = (&bout.rules.game.meter, bout.rules.game.max_meter());
    let stocks = (0..=meter.stocks).map(|stocks| i32::from(stocks) * i32::from(meter.stock));
    let mut levels: Vec<i32> =
        stocks.chain(bout.moves.iter().map(|(_, it)| it.cost)).filter(|&it| it <= most).collect();
    levels.sort_unstable();
    levels.dedup();
    conditions::sample_evenly(levels, METER_LEVELS)
}
