//! Varying one value of a match, to find where a term changes its result.

use super::terms::{Quantity, Term};
use crate::rules::Rules;
use crate::sim::{Match, Setup};
use crate::units::{Fix, Slot};
use std::ops::RangeInclusive;

/// The most values of one quantity at which a term is evaluated.
const MAX_SAMPLES: usize = 4_096;
/// How far a move's ticks and a combo's hits are checked for a threshold.
const MAX_TIME: i32 = 2_000;
pub(super) const MAX_HITS: i32 = 100;

/// A value of the match that is varied while the others stay as a match starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Axis {
    Meter,
    Health(Slot),
    /// Of the first fighter, by index.
    Variable(usize),
    HitsTaken,
    Time,
    Distance,
    WallAhead,
    WallBehind,
}

impl Axis {
    pub fn is_read_by(self, term: &Term) -> bool {
        let quantities = term.list_quantities();
        quantities.contains(&match self {
            Self::Meter if quantities.contains(&Quantity::OpponentMeter) => Quantity::OpponentMeter,
            Self::Meter => Quantity::Meter,
            Self::Health(_) => Quantity::Health,
            Self::Variable(index) => return term.list_variables().contains(&index),
            Self::HitsTaken => Quantity::HitsTaken,
            Self::Time => Quantity::Time,
            Self::Distance => Quantity::Distance,
            Self::WallAhead => Quantity::WallAhead,
            Self::WallBehind => Quantity::WallBehind,
        })
    }

    pub fn get_range(self, rules: &Rules) -> RangeInclusive<i32> {
        match self {
            Self::Meter => 0..=rules.game.max_meter(),
            Self::Health(slot) => 1..=rules.fighters[slot].health,
            Self::Variable(index) => {
                let variable = &rules.fighters[0].variables[index];
                variable.min.into()..=variable.max.into()
            }
            Self::HitsTaken => 0..=MAX_HITS,
            Self::Time => 0..=MAX_TIME,
            Self::Distance | Self::WallAhead | Self::WallBehind => 0..=rules.game.widest_distance().to_num(),
        }
    }

    fn assign(self, rules: &Rules, state: &mut Match, value: i32) {
        let ([left, right], length) = (state.walls(rules), Fix::saturating_from_num(value));
        let target = state.sides[1].fighter().position.x;
        match self {
            Self::Meter => state.sides.iter_mut().for_each(|side| side.meter = value),
            Self::Health(slot) => state.sides[slot].health = value,
            Self::Variable(index) => state.sides[0].variables[index] = length,
            Self::HitsTaken => state.sides[1].hits_taken = value as u16,
            Self::Time => {
                for body in state.sides.iter_mut().map(|side| side.fighter_mut()) {
                    (body.time, body.age) = (value as u16, value as u16);
                }
            }
            Self::Distance => state.sides[0].fighter_mut().position.x = target - length,
            Self::WallAhead => state.sides[0].fighter_mut().position.x = right - length,
            Self::WallBehind => state.sides[0].fighter_mut().position.x = left + length,
        }
    }
}

/// The values along `axis` at which `term`, read by the fighter in `slot`, differs from one value lower.
pub(super) fn sweep_term(rules: &Rules, term: &Term, slot: Slot, axis: Axis) -> Vec<i32> {
    let (mut state, range) = (Match::new(rules, Setup::default()), axis.get_range(rules));
    let mut evaluate = |value: i32| {
        axis.assign(rules, &mut state, value);
        state.evaluate(rules, slot, &term.0)
    };
    let stride = (range.end().abs_diff(*range.start()) as usize / MAX_SAMPLES).max(1);
    let samples = Vec::from_iter(range.clone().step_by(stride).chain([*range.end()]));
    let mut thresholds = Vec::new();
    for &[mut low, mut high] in samples.array_windows() {
        let value = evaluate(low);
        if evaluate(high) != value {
            while high - low > 1 {
                let middle = low.midpoint(high);
                *(if evaluate(middle) == value { &mut low } else { &mut high }) = middle;
            }
            thresholds.push(high);
        }
    }
    thresholds
}
