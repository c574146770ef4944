//! Which directions came before which: a quick test that rules most motions out without reading them.

use super::{History, Motion, Press};

/// Ordered pairs of directions, as bits. Neutral is paired with nothing, and a direction is paired with
/// itself if it came soon enough before the press to end a motion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sequence(u64);

/// How long before a press some motions' last step can have begun, and their first have ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    last: u32,
    first: u32,
}

impl Span {
    pub fn of<'a>(motions: impl IntoIterator<Item = &'a Motion>) -> Self {
        motions.into_iter().fold(Self::default(), |all, motion| {
            let last = u32::from(motion.button_window);
            let first = last + u32::from(motion.step_window) * motion.steps.len().saturating_sub(1) as u32;
            Self { last: all.last.max(last), first: all.first.max(first) }
        })
    }
}

/// A numpad direction's place among the eight that are not neutral.
#[inline]
fn place(direction: u8) -> Option<u8> {
    (direction != 5).then(|| direction - 1 - u8::from(direction > 5))
}

impl Sequence {
    pub const ANY: Self = Self(u64::MAX);

    /// The pairs that a motion cannot do without. A step that several directions can make needs none.
    pub fn needed_by(motion: &Motion) -> Self {
        let places = Vec::from_iter(motion.steps.iter().map(|step| place(step.only()?)));
        let exact = Vec::from_iter(places.iter().copied().flatten());
        let turns = exact.array_windows().copied().filter(|[earlier, later]| earlier != later);
        let end = places.last().copied().flatten().map(|last| [last, last]);
        Self(turns.chain(end).fold(0, |needed, [earlier, later]| needed | 1 << (8 * earlier + later)))
    }

    /// The pairs that were held before a press.
    pub fn before(history: &History, press: &Press, span: Span) -> Self {
        let (mut held, mut later) = (0, 0);
        for run in history.runs_before(press).take_while(|run| run.end + span.first > press.tick) {
            let Some(step) = place(run.direction) else { continue };
            let can_end = run.start + span.last >= press.tick;
            held |= (later & !(1 << step) | u64::from(can_end) << step) << (8 * step);
            later |= 1 << step;
        }
        Self(held)
    }

    #[inline]
    pub fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Socd;
    use crate::input::{Directions, Input};
    use crate::rules::InputTiming;
    use crate::units::Facing;

    #[test]
    fn no_motion_that_was_made_is_ruled_out() {
        let timing =
            InputTiming { buffer: 5, chord: 3, mash: 12, left_right: Socd::Neutral, up_down: Socd::Neutral };
        let (mut chance, mut history) = (fastrand::Rng::with_seed(1), History::default());
        let (mut tick, mut made, mut ruled_out) = (0, 0, 0);
        for round in 0..50_000 {
            tick += chance.u32(1..7);
            let held =
                Input::of_direction(chance.u8(1..=9), Facing::Right) | Input::of_buttons(round as u8 % 2);
            history.is_change(held);
            history.record(held, tick, Facing::Right, &timing);
            let (count, step_window) = (chance.usize(1..4), chance.u16(1..12));
            let steps = (0..count).map(|_| match chance.u8(1..=9) {
                direction if chance.bool() => Directions::of(&[direction]),
                direction => Directions::around(direction),
            });
            let steps = steps.collect();
            let (forgiving, button_window) = (chance.bool(), chance.u16(..9));
            let motion =
                Motion { steps, circles: 0, charge: 0, tapped: false, forgiving, step_window, button_window };
            for press in history.places().map(|place| history.press_at(place)) {
                let possible = Sequence::before(&history, &press, Span::of([&motion]))
                    .includes(Sequence::needed_by(&motion));
                let completed = motion.completed(&history, &press, 0).is_some();
                assert!(possible || !completed, "{motion:?} on tick {tick}");
                (made, ruled_out) = (made + u32::from(completed), ruled_out + u32::from(!possible));
            }
            history.consume(tick);
        }
        assert!(made > 1_000 && ruled_out > 1_000, "{made} made, {ruled_out} ruled out");
    }
}
