//! Rules, actions and expressions, compiled.

use super::{Cosmetic, HitId, MoveId, PoseId, Staged};
use crate::data::{Event, Face, words};
use crate::input::Input;
use crate::units::Vec2;
use std::hash::{Hash, Hasher};

/// A value in an expression: wide enough for health, with the same fraction as a distance.
pub type Number = fixed::types::I48F16;

/// The rules of one move or fighter.
#[derive(Debug, Default)]
pub struct RuleSet {
    /// Every event that any of them runs on, as bits.
    pub events: u32,
    pub rules: Box<[Rule]>,
}

impl From<Vec<Rule>> for RuleSet {
    fn from(rules: Vec<Rule>) -> Self {
        Self { events: rules.iter().fold(0, |events, rule| events | rule.events), rules: rules.into() }
    }
}

impl RuleSet {
    #[inline]
    pub fn hears(&self, event: Event) -> bool {
        self.events & event.bit() != 0
    }
}

/// Leaves out cues, and rules that have nothing else, as the fingerprint must.
impl Hash for RuleSet {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let rules =
            self.rules.iter().filter_map(|Rule { events, frames, last_ticks, condition, actions }| {
                let actions = Vec::from_iter(actions.iter().filter(|it| !matches!(it, Action::Cue(_))));
                (!actions.is_empty()).then_some((events, frames, last_ticks, condition, actions))
            });
        Vec::from_iter(rules).hash(hasher);
    }
}

/// See [`crate::data::RuleDef`].
#[derive(Debug, Hash)]
pub struct Rule {
    pub events: u32,
    /// For each frame, whether the rule applies on it.
    pub frames: Option<Box<[bool]>>,
    pub last_ticks: Option<u16>,
    pub condition: Option<Expr>,
    pub actions: Box<[Action]>,
}

/// See [`crate::data::ActionDef`].
#[derive(Debug, Hash)]
pub enum Action {
    Goto(MoveId),
    Seek(u16),
    End,
    Set(Store, Expr),
    Velocity([Expr; 2]),
    Acceleration([Expr; 2]),
    Friction(Expr),
    Gravity(Expr),
    Step([Expr; 2]),
    Teleport([Expr; 2]),
    Face(Face),
    Spawn { starts: MoveId, at: [Expr; 2], velocity: [Expr; 2] },
    Despawn(Option<MoveId>),
    Hold(Placement),
    Deal { hit: HitId, release: bool },
    Rearm,
    Freeze(u16),
    Cue(Cosmetic<Staged>),
}

impl Action {
    /// The move that it goes to or spawns.
    pub fn get_started_move(&self) -> Option<MoveId> {
        match *self {
            Self::Goto(id) | Self::Spawn { starts: id, .. } => Some(id),
            _ => None,
        }
    }
}

/// Where a held victim is, from its holder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    /// In the holder's poses; none until the holder's move gives one.
    pub pose: Option<PoseId>,
    pub at: Vec2,
    pub turned: bool,
    pub front: bool,
}

/// Something that a rule can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Variable(u8),
    MoveVariable(u8),
    Health,
    Meter,
}

/// An expression. True is 1, false is 0, and anything but 0 counts as true.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Constant(Number),
    Read(Reading),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// A condition, its value when true, and its value when false.
    If(Box<[Expr; 3]>),
    /// A whole number below the bound. The salt identifies where the call is written.
    Random {
        below: Box<Expr>,
        salt: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    Negate,
    Abs,
    Floor,
    Sign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
}

/// Arithmetic that has no true answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    DivisionByZero,
    /// With the nearest value that there is.
    Overflow(Number),
}

/// No value is larger either way, so that sums and negations of values never wrap.
pub const NUMBER_LIMIT: Number = Number::const_from_int(1 << 40);

pub(crate) fn truth(holds: bool) -> Number {
    Number::from_bits(i64::from(holds) << 16)
}

impl Unary {
    pub fn apply(self, value: Number) -> Number {
        match self {
            Self::Not => truth(value.is_zero()),
            Self::Negate => -value,
            Self::Abs => value.abs(),
            Self::Floor => value.floor(),
            Self::Sign => value.signum(),
        }
    }
}

impl Binary {
    /// Products and quotients round toward zero, so that left and right round alike.
    #[inline]
    pub fn apply(self, a: Number, b: Number) -> Result<Number, Undefined> {
        let (wide_a, wide_b) = (i128::from(a.to_bits()), i128::from(b.to_bits()));
        let bits = match self {
            Self::Or => return Ok(truth(!a.is_zero() || !b.is_zero())),
            Self::And => return Ok(truth(!a.is_zero() && !b.is_zero())),
            Self::Equal => return Ok(truth(a == b)),
            Self::Unequal => return Ok(truth(a != b)),
            Self::Less => return Ok(truth(a < b)),
            Self::AtMost => return Ok(truth(a <= b)),
            Self::Greater => return Ok(truth(a > b)),
            Self::AtLeast => return Ok(truth(a >= b)),
            Self::Min => return Ok(a.min(b)),
            Self::Max => return Ok(a.max(b)),
            Self::Divide | Self::Remainder if b.is_zero() => return Err(Undefined::DivisionByZero),
            Self::Remainder => return Ok(a % b),
            Self::Add => wide_a + wide_b,
            Self::Subtract => wide_a - wide_b,
            Self::Multiply => wide_a * wide_b / (1 << 16),
            Self::Divide => (wide_a << 16) / wide_b,
        };
        if bits.abs() > i128::from(NUMBER_LIMIT.to_bits()) {
            return Err(Undefined::Overflow(NUMBER_LIMIT * bits.signum() as i64));
        }
        Ok(Number::from_bits(bits as i64))
    }
}

/// Something that an expression reads from the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    Figure(Who, Figure),
    /// Whether its move's class is among these bits.
    Class(Who, u32),
    Situation(Situation),
    Stored(Store),
    /// An input, written as for a player who faces right.
    Key(KeyState, Input),
    Move(MoveId),
    Previous(MoveId),
    Count(MoveId),
    Sense(super::Sense),
}

/// Whose figure is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Who {
    Myself,
    Owner,
    Opponent,
}

words! {
    /// A question about a button or direction.
    pub enum KeyState {
        /// Whether it is down.
        Held = "held",
        /// Whether it went down on this tick.
        Pressed = "pressed",
        /// Whether it came up on this tick.
        Released = "released",
        /// Whether this button began the move.
        Began = "button",
    }
}

words! {
    /// A figure that can also be read as `owner.` or `opponent.`.
    pub enum Figure {
        /// Height above the floor.
        Y = "y",
        /// Forward speed.
        Vx = "vx",
        /// Upward speed.
        Vy = "vy",
        /// Health left.
        Health = "health",
        /// Health at the start of a round.
        MaxHealth = "max_health",
        /// Meter, in points.
        Meter = "meter",
        /// Ticks in this move; 1 on its first.
        Time = "time",
        /// On the floor.
        Grounded = "grounded",
        /// In the air.
        Airborne = "airborne",
        /// On the floor, in a standing move.
        Standing = "standing",
        /// On the floor, in a crouching move.
        Crouching = "crouching",
        /// Able to block and to start any move.
        Free = "free",
        /// In the startup or active frames of a strike or throw.
        Attacking = "attacking",
        /// On a recovery frame.
        Recovering = "recovering",
        /// In any reaction.
        Stunned = "stunned",
        /// In block stun.
        Blocking = "blocking",
        /// Lying down or getting up.
        Floored = "floored",
        /// Held by a throw.
        Caught = "caught",
        /// A box throw on the ground would take hold, were it to touch a throwable box.
        Throwable = "throwable",
        /// The hits that it has taken in this combo.
        HitsTaken = "hits_taken",
    }
}

words! {
    /// A figure of the body that runs the rule.
    pub enum Situation {
        /// From its origin to the opponent's, sideways.
        Distance = "distance",
        /// The same, but negative when the opponent is behind.
        Ahead = "ahead",
        /// The room between its push box and the opponent's.
        Gap = "gap",
        /// The distance to the wall in front.
        WallAhead = "wall_ahead",
        /// The distance to the wall behind.
        WallBehind = "wall_behind",
        /// This move has hit.
        Hit = "hit",
        /// This move was blocked.
        Blocked = "blocked",
        /// It holds a victim.
        Holding = "holding",
        /// An attack or projectile is within the game's `guard.proximity`.
        Threatened = "threatened",
        /// Its dizzy gauge is full, so it will be dizzy when it gets up.
        Dizzied = "dizzied",
        /// The ticks since it was spawned.
        Age = "age",
        /// The hits that a projectile has left.
        Durability = "durability",
        /// The seconds left in the round.
        Clock = "clock",
        /// The round, from 1.
        Round = "round",
    }
}
