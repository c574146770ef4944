//! Numbers and geometry of the simulation.
//!
//! Loading bounds every distance and each tick bounds every position and speed, so sums of a few
//! of them cannot overflow.

use std::ops::{Add, Index, IndexMut, Neg};

/// A distance or speed in world units, with 16 bits of fraction.
pub type Fix = fixed::types::I16F16;

/// Ticks in a second of play.
pub const TICKS_PER_SECOND: u32 = 60;

/// `value * numerator / denominator`, rounded toward zero so that left and right round alike.
pub fn fraction(value: Fix, numerator: i32, denominator: i32) -> Fix {
    let bits = i64::from(value.to_bits()) * i64::from(numerator) / i64::from(denominator);
    Fix::from_bits(bits.clamp(-i64::from(i32::MAX), i64::from(i32::MAX)) as i32)
}

/// Keeps `value` within `limit` of zero.
#[inline]
pub fn within(value: Fix, limit: Fix) -> Fix {
    value.min(limit).max(-limit)
}

/// A point or a speed: y is up, and x is to the right in the world or forward on a fighter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vec2 {
    pub x: Fix,
    pub y: Fix,
}

impl Vec2 {
    pub const ZERO: Self = Self { x: Fix::ZERO, y: Fix::ZERO };

    /// Turns a fighter's forward into the world's right, or back again.
    #[inline]
    pub fn facing(self, facing: Facing) -> Self {
        Self { x: facing.apply(self.x), y: self.y }
    }

    pub fn to_f32(self) -> [f32; 2] {
        [self.x.to_num(), self.y.to_num()]
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    /// Where this box of a fighter is in the world.
    #[inline]
    pub fn placed(self, origin: Vec2, facing: Facing) -> Self {
        let (left, right) = match facing {
            Facing::Right => (self.min.x, self.max.x),
            Facing::Left => (-self.max.x, -self.min.x),
        };
        Self { min: origin + Vec2 { x: left, y: self.min.y }, max: origin + Vec2 { x: right, y: self.max.y } }
    }

    /// Rectangles that only touch do not overlap.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.x < other.max.x && other.min.x < self.max.x && self.level_with(other)
    }

    #[inline]
    pub fn level_with(self, other: Self) -> bool {
        self.min.y < other.max.y && other.min.y < self.max.y
    }

    /// The centre of what two overlapping rectangles share.
    pub fn meeting_point(self, other: Self) -> Vec2 {
        Vec2 {
            x: (self.min.x.max(other.min.x) + self.max.x.min(other.max.x)) / 2,
            y: (self.min.y.max(other.min.y) + self.max.y.min(other.max.y)) / 2,
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec2 { x: self.min.x.min(other.min.x), y: self.min.y.min(other.min.y) },
            max: Vec2 { x: self.max.x.max(other.max.x), y: self.max.y.max(other.max.y) },
        }
    }
}

/// The way that a body faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Facing {
    #[default]
    Right = 1,
    Left = -1,
}

impl Facing {
    #[inline]
    pub fn apply(self, forward: Fix) -> Fix {
        forward * self as i32
    }

    /// The way from `from` to `to`, unless they are the same place.
    pub fn toward(from: Fix, to: Fix) -> Option<Self> {
        (from != to).then_some(if to > from { Self::Right } else { Self::Left })
    }
}

impl Neg for Facing {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Right => Self::Left,
            Self::Left => Self::Right,
        }
    }
}

/// One of the two players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Slot {
    #[default]
    P1,
    P2,
}

impl Slot {
    pub const BOTH: [Self; 2] = [Self::P1, Self::P2];

    #[inline]
    pub fn other(self) -> Self {
        match self {
            Self::P1 => Self::P2,
            Self::P2 => Self::P1,
        }
    }
}

impl<T> Index<Slot> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        &self[slot as usize]
    }
}

impl<T> IndexMut<Slot> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self[slot as usize]
    }
}
