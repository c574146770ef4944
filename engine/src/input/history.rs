//! What a player has held and pressed.

use super::{Buttons, Command, Directions, Input, Opposites, members};
use crate::limits;
use crate::rules::InputTiming;
use crate::units::Facing;

/// Changes of direction that are remembered: a double circle, and a super freeze of fidgeting.
const RUNS: usize = 64;
/// Button presses that can wait at once. Two more places hold a release and a direction.
const BUTTON_PRESSES: usize = 3;

/// What made a [`Press`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PressKind {
    #[default]
    Button,
    Release,
    Direction,
}

/// An edge of the input that may start a move, waiting in the buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Press {
    pub tick: u32,
    /// How many runs of direction there had been.
    pub(super) runs: u32,
    pub kind: PressKind,
    /// The buttons that went down, or up, on this tick.
    pub buttons: Buttons,
    /// Those, and the ones that went down just before.
    pub(super) chord: Buttons,
    /// How many times in quick succession.
    pub(super) streak: u8,
    /// The whole motion is read with this one facing.
    pub facing: Facing,
    /// The numpad direction held at the time.
    pub direction: u8,
    /// The unfrozen ticks since.
    pub age: u8,
}

/// One direction, held from `start` until the tick before `end`.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub direction: u8,
    pub start: u32,
    pub end: u32,
}

/// One player's recent input. Directions are stored as left and right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct History {
    /// What is held now, with opposite directions cleaned.
    pub held: Input,
    /// What was held on the tick before.
    pub before: Input,
    opposites: Opposites,
    /// Each change of direction as `tick << 4 | stick`, in a ring.
    runs: [u32; RUNS],
    run_count: u32,
    last_press: [u32; limits::BUTTONS],
    streaks: [u8; limits::BUTTONS],
    buffer: [Press; BUTTON_PRESSES + 2],
    waiting: u8,
    /// A motion that was complete by this tick has already started a move.
    pub(crate) motion_used: u32,
}

impl Default for History {
    fn default() -> Self {
        Self {
            held: Input::NONE,
            before: Input::NONE,
            opposites: Opposites::default(),
            runs: [0; RUNS],
            run_count: 1,
            last_press: [0; limits::BUTTONS],
            streaks: [0; limits::BUTTONS],
            buffer: Default::default(),
            waiting: 0,
            motion_used: 0,
        }
    }
}

impl History {
    /// Notes that `raw` is held on this tick, and says whether that is a change.
    #[inline]
    pub(crate) fn is_change(&mut self, raw: Input) -> bool {
        self.before = self.held;
        raw != self.opposites.raw
    }

    pub(crate) fn record(&mut self, raw: Input, tick: u32, facing: Facing, timing: &InputTiming) {
        self.held = self.opposites.clean(raw, timing.left_right, timing.up_down);
        let turned = self.held.stick() != self.before.stick();
        if turned {
            self.runs[self.run_count as usize % RUNS] = tick << 4 | u32::from(self.held.stick().0);
            self.run_count += 1;
        }
        let direction = self.held.direction(facing);
        let edge = Press { tick, runs: self.run_count, facing, direction, ..Press::default() };
        if turned && direction != 5 {
            self.wait(BUTTON_PRESSES + 1, Press { kind: PressKind::Direction, ..edge });
        }
        let released = self.before.buttons() & !self.held.buttons();
        if released != 0 {
            let kind = PressKind::Release;
            self.wait(BUTTON_PRESSES, Press { kind, buttons: released, chord: released, ..edge });
        }
        let pressed = self.held.buttons() & !self.before.buttons();
        if pressed != 0 {
            self.press(Press { buttons: pressed, chord: pressed, ..edge }, timing);
        }
    }

    fn press(&mut self, mut press: Press, timing: &InputTiming) {
        for button in members(self.held.buttons().into()) {
            let since = press.tick - self.last_press[button];
            if press.buttons >> button & 1 != 0 {
                let streak = if since <= u32::from(timing.mash) { self.streaks[button] } else { 0 };
                self.streaks[button] = streak.saturating_add(1);
                self.last_press[button] = press.tick;
                press.streak = press.streak.max(self.streaks[button]);
            } else if since <= u32::from(timing.chord) {
                press.chord |= 1 << button;
            }
        }
        // A full buffer gives up its newest press, so that mashing cannot push out a command.
        let place = (self.waiting.trailing_ones() as usize..BUTTON_PRESSES).next();
        let newest = || (0..BUTTON_PRESSES).max_by_key(|&place| self.buffer[place].tick);
        self.wait(place.or_else(newest).unwrap_or(0), press);
    }

    fn wait(&mut self, place: usize, press: Press) {
        self.buffer[place] = press;
        self.waiting |= 1 << place;
    }

    /// The places in the buffer whose presses can still start a move.
    #[inline]
    pub(crate) fn places(&self) -> impl Iterator<Item = usize> + use<> {
        members(self.waiting.into())
    }

    #[inline]
    pub(crate) fn press_at(&self, place: usize) -> Press {
        self.buffer[place]
    }

    #[inline]
    pub(crate) fn has_buffered(&self) -> bool {
        self.waiting != 0
    }

    #[inline]
    pub(crate) fn age(&mut self, lifetime: u8) {
        for place in self.places() {
            let press = &mut self.buffer[place];
            if press.age >= lifetime {
                self.waiting &= !(1 << place);
            } else {
                press.age += 1;
            }
        }
    }

    /// Drops every press up to and including those of `tick`.
    pub(crate) fn consume(&mut self, tick: u32) {
        for place in self.places() {
            if self.buffer[place].tick <= tick {
                self.waiting &= !(1 << place);
            }
        }
    }

    /// Drops the presses that began to hold this command, which has now started its move.
    pub(crate) fn consume_held(&mut self, command: &Command) {
        for place in self.places() {
            let press = &self.buffer[place];
            let is_part = match press.kind {
                PressKind::Button => press.buttons & command.buttons != 0,
                PressKind::Direction => command.direction != Directions::ANY,
                PressKind::Release => false,
            };
            self.waiting &= !(u8::from(is_part) << place);
        }
    }

    /// The directions that led up to a press, newest first.
    pub(super) fn runs_before(&self, press: &Press) -> impl Iterator<Item = Run> {
        let oldest = self.run_count.saturating_sub(RUNS as u32);
        let (mut end, facing) = (press.tick + 1, press.facing);
        (oldest..press.runs).rev().map(move |index| {
            let packed = self.runs[index as usize % RUNS];
            let direction = Input(packed as u16).direction(facing);
            let run = Run { direction, start: packed >> 4, end };
            end = run.start;
            run
        })
    }
}
