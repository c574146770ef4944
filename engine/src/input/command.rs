//! A compiled input, and whether a press completes it.

use super::history::Run;
use super::{Buttons, Directions, History, Input, Press, PressKind};
use crate::units::Facing;

/// One way to start a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Command {
    pub trigger: Trigger,
    pub buttons: Buttons,
    /// How many quick presses of the button it takes.
    pub presses: u8,
    /// What must be held at the time.
    pub direction: Directions,
    pub motion: Option<Motion>,
    pub in_air: bool,
    pub close: bool,
}

/// What sets a command off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    On(PressKind),
    /// It applies for as long as its direction and buttons are held.
    Held,
}

/// The directions that come before a command's button.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Motion {
    pub steps: Box<[Directions]>,
    /// Full circles, in place of steps.
    pub circles: u8,
    /// How long the first step is held; 0 for no charge.
    pub charge: u16,
    /// Whether the first step must be as brief as the rest, as in a double tap.
    pub tapped: bool,
    /// Whether other directions may come between the steps.
    pub forgiving: bool,
    pub step_window: u16,
    pub button_window: u16,
}

impl Command {
    /// Whether a press is this command's, leaving its motion aside.
    #[inline]
    pub fn is_triggered_by(&self, press: &Press) -> bool {
        self.trigger == Trigger::On(press.kind)
            && self.direction.contains(press.direction)
            && self.buttons & !press.chord == 0
            && (self.buttons == 0 || self.buttons & press.buttons != 0)
            && (self.presses <= 1 || press.streak >= self.presses)
    }

    /// Whether its last direction or its buttons are still held.
    #[inline]
    pub fn is_held(&self, held: Input, facing: Facing) -> bool {
        self.buttons & !held.buttons() == 0 && self.direction.contains(held.direction(facing))
    }

    /// The quickest inputs that make it, tick by tick, for a player who faces this way.
    pub fn perform(&self, facing: Facing) -> Vec<Input> {
        let input = |directions: Directions| {
            let plainest = [5, 2, 4, 6, 8, 1, 3, 7, 9].into_iter().find(|&it| directions.contains(it));
            Input::of_direction(plainest.unwrap_or(5), facing)
        };
        let mut inputs = Vec::new();
        if let Some(motion) = &self.motion {
            let circle = [6, 2, 4, 8].map(|direction| Input::of_direction(direction, facing));
            inputs.extend(circle.repeat(motion.circles.into()));
            for (index, &step) in motion.steps.iter().enumerate() {
                let ticks = if index == 0 { motion.charge.max(1) } else { 1 };
                inputs.extend(std::iter::repeat_n(input(step), ticks.into()));
            }
        }
        let last = inputs.pop().unwrap_or(input(self.direction));
        for press in 0..self.presses {
            inputs.extend((press > 0).then_some(last));
            inputs.push(last | Input::of_buttons(self.buttons));
        }
        inputs.extend((self.trigger == Trigger::On(PressKind::Release)).then_some(last));
        inputs
    }

    /// Of two commands completed together, the greater wins.
    pub fn complexity(&self) -> impl Ord + use<> {
        let steps = self.motion.as_ref().map_or(0, |motion| {
            motion.steps.len() + 8 * usize::from(motion.circles) + usize::from(motion.charge > 0)
        });
        (steps, self.presses, self.buttons.count_ones(), std::cmp::Reverse(self.direction.count()))
    }
}

impl Motion {
    /// The tick on which this motion was completed, if it leads up to the press. Every window is
    /// widened by `slack`, which is 0 except to find by how much a motion was missed.
    pub fn completed(&self, history: &History, press: &Press, slack: u32) -> Option<u32> {
        let mut runs = history.runs_before(press);
        let in_time = |run: &Run| press.tick - run.start <= u32::from(self.button_window) + slack;
        let window = u32::from(self.step_window) + slack;
        let Some((last, earlier)) = self.steps.split_last() else {
            let mut runs = runs.skip_while(|run| quarter(run.direction) == 0).peekable();
            let completed = runs.peek().filter(|run| in_time(run))?.start;
            return self.circled(runs, completed, window).then_some(completed);
        };
        let completed = runs.by_ref().take_while(in_time).find(|run| last.contains(run.direction))?.start;
        let mut next = completed;
        for (index, step) in earlier.iter().enumerate().rev() {
            let mut candidates = runs.by_ref().take_while(|run| next - run.end < window);
            let run = if self.forgiving {
                candidates.find(|run| step.contains(run.direction))?
            } else {
                candidates.next().filter(|run| step.contains(run.direction))?
            };
            // The first direction may be held for any time, so that a crouch can begin a 236.
            if (index > 0 || self.tapped) && next - run.start > window {
                return None;
            }
            if index == 0 && self.charge > 0 {
                let charging = runs.by_ref().take_while(|run| step.contains(run.direction));
                let since = charging.last().map_or(run.start, |run| run.start);
                if run.end - since + slack < u32::from(self.charge) {
                    return None;
                }
            }
            next = run.start;
        }
        Some(completed)
    }

    fn circled(&self, runs: impl Iterator<Item = Run>, completed: u32, window: u32) -> bool {
        let allowed = window * (4 * u32::from(self.circles) - 1);
        let (mut quarters, mut circles) = (0, 0);
        for run in runs.take_while(|run| completed.saturating_sub(run.end) < allowed) {
            quarters |= quarter(run.direction);
            if quarters == 0b1111 {
                (quarters, circles) = (0, circles + 1);
            }
        }
        circles >= self.circles
    }
}

/// Which quarter of a circle a direction counts as. Any upward one will do, as hands cut it short.
fn quarter(direction: u8) -> u8 {
    match direction {
        2 => 1,
        4 => 2,
        6 => 4,
        7..=9 => 8,
        _ => 0,
    }
}
