//! A state's animation, tick by tick, so that triggers about time can be worked out in advance.

use super::expression::{Expr, Read};
use crate::import::mugen::formats::air::{Action, Element};
use crate::import::mugen::frames::durations;

pub struct Timeline<'a> {
    pub action: i32,
    /// From the one that it starts on.
    pub elements: &'a [Element],
    /// How many of the action's elements come before those.
    pub skipped: usize,
    pub loop_start: usize,
    /// The tick on which each element begins, and then the total.
    pub starts: Vec<usize>,
    /// The element that lasts for ever, if one does.
    pub endless: Option<usize>,
    /// The state's `Time` on the first tick.
    pub time: usize,
}

/// Whether a reading changes from tick to tick in a way that is known in advance.
pub fn is_timed(read: &Read) -> bool {
    matches!(read, Read::Time | Read::AnimTime | Read::ElementTime(_) | Read::Element)
}

impl<'a> Timeline<'a> {
    pub fn new(number: i32, action: &'a Action, element: usize, time: usize) -> Self {
        let skipped = element.min(action.elements.len() - 1);
        let elements = &action.elements[skipped..];
        let mut starts = vec![0];
        for ticks in durations(elements) {
            starts.push(starts[starts.len() - 1] + usize::from(ticks));
        }
        let endless = elements.iter().position(|element| element.ticks.is_none());
        let loop_start = action.loop_start.saturating_sub(skipped);
        Self { action: number, elements, skipped, loop_start, starts, endless, time }
    }

    pub fn total(&self) -> usize {
        self.starts[self.elements.len()]
    }

    /// How far into the animation a tick is, once it has looped.
    pub fn clock(&self, tick: usize) -> usize {
        let (again, total) = (self.starts[self.loop_start], self.total());
        if self.endless.is_some() || tick < total { tick } else { again + (tick - total) % (total - again) }
    }

    pub fn element(&self, tick: usize) -> usize {
        let clock = self.clock(tick);
        let last = self.endless.unwrap_or(self.elements.len() - 1);
        (self.starts.partition_point(|&start| start <= clock) - 1).min(last)
    }

    /// What remains of an expression on a tick. With `ending`, the animation has run out and not looped.
    pub fn at(&self, expr: &Expr, tick: usize, ending: bool) -> Expr {
        let (total, clock) = (self.total() as f64, if ending { tick } else { self.clock(tick) } as f64);
        expr.replaced(&|node| {
            let Expr::Read(read) = node else { return None };
            Some(Expr::from(match *read {
                Read::Time => (self.time + tick) as f64,
                Read::AnimTime if self.endless.is_some() => clock + 1.0,
                Read::AnimTime
                    if tick >= self.total() && self.clock(tick) == self.starts[self.loop_start] =>
                {
                    0.0
                }
                Read::AnimTime => clock - total,
                Read::Element => (self.skipped + self.element(tick - usize::from(ending)) + 1) as f64,
                Read::ElementTime(element) => match element.checked_sub(self.skipped + 1) {
                    None => clock + 1.0,
                    Some(index) if index > self.endless.unwrap_or(self.elements.len() - 1) => -1e6,
                    Some(index) => clock - self.starts[index] as f64,
                },
                _ => return None,
            }))
        })
    }
}
