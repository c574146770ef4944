//! `ai.toml`, compiled.

use super::{Expr, MoveId, Number};
use crate::compile::Weights;
use crate::data::{AiFile, Level, When, words};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

/// How the CPU plays one fighter.
#[derive(Debug, Default)]
pub struct CpuRules {
    /// Its `ai.toml` after inheritance.
    pub file: Arc<AiFile>,
    /// In the order that they are read. Empty if the fighter has no usable row of its own.
    pub rows: Vec<Row>,
    /// See [`super::Fighter::learned`].
    pub(crate) weights: Option<Weights>,
    /// The rows made from frame data. Measuring waits until a CPU needs them, so an edit never pays for it.
    pub(crate) measured: OnceLock<Vec<Row>>,
}

impl CpuRules {
    pub fn skill(&self, level: Level) -> Skill {
        let usual = Skill::usual(level);
        self.file.levels.get(&level).map_or(usual, |own| Skill {
            reaction: own.reaction.unwrap_or(usual.reaction),
            alertness: own.alertness.unwrap_or(usual.alertness),
            accuracy: own.accuracy.unwrap_or(usual.accuracy),
            hesitation: own.hesitation.unwrap_or(usual.hesitation),
        })
    }
}

/// See [`crate::data::SkillDef`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skill {
    pub reaction: u8,
    pub alertness: u8,
    pub accuracy: u8,
    pub hesitation: u8,
}

impl Skill {
    pub fn usual(level: Level) -> Self {
        let (reaction, alertness, accuracy, hesitation) = match level {
            Level::Easy => (30, 25, 50, 60),
            Level::Normal => (23, 50, 75, 28),
            Level::Hard => (17, 75, 90, 12),
            Level::Master => (12, 95, 100, 0),
        };
        Self { reaction, alertness, accuracy, hesitation }
    }
}

/// See [`crate::data::RowDef`].
#[derive(Debug)]
pub struct Row {
    pub name: String,
    pub when: When,
    /// The condition as written.
    pub text: Option<String>,
    pub condition: Option<Expr>,
    pub from_level: Level,
    pub responses: Vec<Response>,
}

/// See [`crate::data::ResponseDef`].
#[derive(Debug)]
pub struct Response {
    /// The steps as written.
    pub text: String,
    /// None leaves the choice to the rows below.
    pub steps: Vec<Step>,
    pub weight: u16,
    pub condition: Option<Expr>,
    pub levels: RangeInclusive<Level>,
}

/// One step of a response.
#[derive(Debug, PartialEq)]
pub enum Step {
    /// Does this until it is done. One that `cancels` the move before it is not done without the cancel.
    Do { intent: Intent, cancels: bool },
    /// Does this for some ticks.
    For(Intent, u16),
    /// Blocks for some ticks, at the height that suits what it sees.
    Block(u16),
    /// Keeps holding the same keys until this is true.
    Until(Expr),
    /// Goes on only once it has seen the opponent hit.
    Confirm,
}

/// Something that a player means to do, which takes inputs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Intent {
    /// Holds nothing.
    #[default]
    Wait,
    /// Keeps holding what it holds.
    Keep,
    Approach,
    Retreat,
    Duck,
    Block {
        low: bool,
    },
    /// `forward` is -1, 0 or 1. A hop lets go of up at once.
    Jump {
        forward: i8,
        hop: bool,
    },
    /// One of a move's inputs, by its place in the move's list.
    Move {
        id: MoveId,
        command: u8,
    },
    BreakThrow,
}

words! {
    /// What a CPU makes of what it has seen, allowing for its reaction time. Only `ai.toml` can read these.
    pub enum Sense {
        /// An attack or projectile is about to reach it.
        Danger = "seen.danger",
        /// That attack must be blocked crouching.
        Low = "seen.low",
        /// That attack must be blocked standing.
        Overhead = "seen.overhead",
        /// That attack cannot be blocked.
        Unblockable = "seen.unblockable",
        /// The distance to the nearest projectile or assist that is coming; 4096 if none is.
        Projectile = "seen.projectile",
        /// The ticks for which the opponent will still be unable to block or strike, after the CPU's own stun.
        Opening = "seen.opening",
    }
}

/// The value of each [`Sense`].
pub type Senses = [Number; Sense::ALL.len()];
