//! Recognises the later clicks of a double click, which would land on whatever the first one brought up.

use egui::{Id, InputState, Pos2};
use std::cell::Cell;

/// The default double-click time of Windows and macOS.
const DOUBLE_CLICK_SECONDS: f32 = 0.5;
/// In points.
const DOUBLE_CLICK_DISTANCE: f32 = 8.0;
/// A frame counts for no more than this, since a click that is made while a screen loads arrives after it.
const MAX_FRAME_SECONDS: f32 = 0.1;

#[derive(Clone, Copy)]
struct Click {
    position: Pos2,
    age_seconds: f32,
    repeat_id: Option<Id>,
}

#[derive(Default)]
pub struct ClickFilter {
    last_accepted: Cell<Option<Click>>,
}

impl ClickFilter {
    /// Call it once for each drawn frame.
    pub fn advance_time(&self, input: &InputState) {
        let elapsed = input.unstable_dt.min(MAX_FRAME_SECONDS);
        let click = self.last_accepted.get().map(|it| Click { age_seconds: it.age_seconds + elapsed, ..it });
        self.last_accepted.set(click.filter(|click| click.age_seconds < DOUBLE_CLICK_SECONDS));
    }

    /// Whether a click at `position` counts. A control that takes clicks in quick succession gives a `repeat_id`.
    pub fn accept_click(&self, position: Pos2, repeat_id: Option<Id>) -> bool {
        let previous =
            self.last_accepted.get().filter(|it| it.position.distance(position) < DOUBLE_CLICK_DISTANCE);
        let is_accepted =
            previous.is_none_or(|previous| repeat_id.is_some() && previous.repeat_id == repeat_id);
        if is_accepted {
            self.last_accepted.set(Some(Click { position, age_seconds: 0.0, repeat_id }));
        }
        is_accepted
    }
}
