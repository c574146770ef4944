//! From held keys to commands: the history, numpad notation, and matching one against the other.

mod command;
mod history;
mod notation;
mod opposites;
mod route;
mod script;
mod sequence;

pub use command::{Command, Motion, Trigger};
pub use history::{History, Press, PressKind};
pub use notation::{Notation, NotationError, plain_width};
pub use opposites::Opposites;
pub use route::{Join, RouteError, RouteStep};
pub use script::{ScriptError, parse_script, write_script};
pub use sequence::{Sequence, Span};

use crate::units::Facing;
use std::ops::{BitOr, BitOrAssign};

/// A set of the game's buttons, a bit each in the order that `game.toml` names them.
pub type Buttons = u8;

/// What one player holds on one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Input(pub u16);

impl Input {
    pub const NONE: Self = Self(0);
    pub const UP: Self = Self(1);
    pub const DOWN: Self = Self(2);
    pub const LEFT: Self = Self(4);
    pub const RIGHT: Self = Self(8);
    /// Blocks whatever can be blocked, without stepping back. Only a dummy holds it; no key does.
    pub const GUARD: Self = Self(16);

    pub const fn of_buttons(buttons: Buttons) -> Self {
        Self((buttons as u16) << 8)
    }

    /// What a player can hold of these bits, which come from outside.
    pub const fn of_player(bits: u16) -> Self {
        Self(bits & 0xff0f)
    }

    /// A numpad direction, for a player who faces this way.
    pub fn of_direction(numpad: u8, facing: Facing) -> Self {
        let vertical = [Self::DOWN, Self::NONE, Self::UP][usize::from((numpad - 1) / 3)];
        let sideways = [Self::LEFT, Self::NONE, Self::RIGHT][usize::from((numpad - 1) % 3)];
        (vertical | sideways).facing(facing)
    }

    #[inline]
    pub fn buttons(self) -> Buttons {
        (self.0 >> 8) as u8
    }

    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(crate) fn stick(self) -> Self {
        Self(self.0 & 15)
    }

    /// The direction in numpad notation, for a player who faces this way.
    #[inline]
    pub fn direction(self, facing: Facing) -> u8 {
        const RIGHT: [u8; 16] = [5, 8, 2, 5, 4, 7, 1, 4, 6, 9, 3, 6, 5, 8, 2, 5];
        const LEFT: [u8; 16] = [5, 8, 2, 5, 6, 9, 3, 6, 4, 7, 1, 4, 5, 8, 2, 5];
        let numpad = if facing == Facing::Right { &RIGHT } else { &LEFT };
        numpad[usize::from(self.stick().0)]
    }

    /// Swaps left and right for a player who faces left.
    pub fn facing(self, facing: Facing) -> Self {
        match facing {
            Facing::Right => self,
            Facing::Left => Self(self.0 & !12 | (self.0 & 4) << 1 | (self.0 & 8) >> 1),
        }
    }
}

impl BitOr for Input {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Input {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// A set of numpad directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Directions(u16);

impl Directions {
    pub const ANY: Self = Self::of(&[1, 2, 3, 4, 5, 6, 7, 8, 9]);

    pub const fn of(numpad: &[u8]) -> Self {
        match numpad {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first | Self::of(rest).0),
        }
    }

    /// A straight direction with its two diagonals; any other direction alone.
    pub const fn around(numpad: u8) -> Self {
        match numpad {
            2 => Self::of(&[1, 2, 3]),
            4 => Self::of(&[1, 4, 7]),
            6 => Self::of(&[3, 6, 9]),
            8 => Self::of(&[7, 8, 9]),
            _ => Self(1 << numpad),
        }
    }

    #[inline]
    pub fn contains(self, numpad: u8) -> bool {
        self.0 >> numpad & 1 != 0
    }

    /// Its direction, if it has just one.
    pub fn only(self) -> Option<u8> {
        (self.count() == 1).then(|| self.0.trailing_zeros() as u8)
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }
}

/// The members of a set held as bits, lowest first.
#[inline]
pub(crate) fn members(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
