//! A fighter after inheritance.

use super::{Art, Cosmetic, CpuRules, Expr, Move, MoveId, Picture, PoseId, RuleSet};
use crate::data::{FighterFile, VariableDef};
use crate::input::{Command, PressKind, Sequence, Span, Trigger};
use crate::limits;
use crate::units::Fix;
use std::sync::Arc;

/// A fighter, compiled.
#[derive(Debug, Hash)]
pub struct Fighter {
    pub id: Cosmetic<String>,
    pub name: Cosmetic<String>,
    /// The ids of those that it inherits from, weakest first, and then its own.
    pub lineage: Cosmetic<Vec<String>>,
    /// Its `fighter.toml` after inheritance.
    pub file: Cosmetic<Arc<FighterFile>>,
    /// The texts that make that file, weakest first.
    pub(crate) texts: Cosmetic<Vec<Arc<str>>>,
    pub art: Cosmetic<Arc<Art>>,
    pub health: i32,
    pub gravity: Fix,
    pub damage_dealt: Option<Expr>,
    pub damage_taken: Option<Expr>,
    pub variables: Vec<VariableDef>,
    pub rules: RuleSet,
    pub poses: Vec<Pose>,
    /// In the order of their ids.
    pub moves: Vec<Arc<Move>>,
    pub roles: MoveRoles,
    /// The move that it shows for each of the game's reactions.
    pub reaction_moves: Vec<MoveId>,
    pub commands: Commands,
    pub cpu: Cosmetic<CpuRules>,
}

impl Fighter {
    #[inline]
    pub fn get(&self, id: MoveId) -> &Move {
        &self.moves[id.index()]
    }

    pub fn find(&self, id: &str) -> Option<MoveId> {
        self.moves.binary_search_by(|found| found.id.as_str().cmp(id)).ok().map(MoveId::from)
    }

    pub fn move_ids(&self) -> impl Iterator<Item = MoveId> + use<> {
        (0..self.moves.len()).map(MoveId::from)
    }

    pub fn pose(&self, name: &str) -> Option<&Pose> {
        self.file.poses.get_index_of(name).map(|index| &self.poses[index])
    }

    pub fn pose_name(&self, id: PoseId) -> &str {
        self.file.poses.get_index(id.index()).map_or("", |(name, _)| name)
    }

    pub fn is_abstract(&self) -> bool {
        self.file.is_abstract
    }
}

/// How a held fighter looks.
#[derive(Clone, Debug, Hash)]
pub struct Pose {
    pub picture: Cosmetic<Option<Picture>>,
    pub breakable: bool,
}

/// The moves that the engine starts by itself. See [`crate::data::Roles`].
#[derive(Clone, Copy, Debug, Hash)]
pub struct MoveRoles {
    pub stand: MoveId,
    pub crouch: MoveId,
    pub fall: MoveId,
    pub land: MoveId,
    pub turn: MoveId,
    pub crouch_turn: MoveId,
    pub held: MoveId,
    pub intro: MoveId,
    pub win: MoveId,
    pub lose: MoveId,
}

impl MoveRoles {
    pub fn all(self) -> [MoveId; 10] {
        let Self { stand, crouch, fall, land, turn, crouch_turn, held, intro, win, lose } = self;
        [stand, crouch, fall, land, turn, crouch_turn, held, intro, win, lose]
    }
}

/// A fighter's commands, filed by what sets them off so that a tick looks at few. Best first.
#[derive(Debug, Default, Hash)]
pub struct Commands {
    pub by_button: [Vec<Choice>; limits::BUTTONS],
    pub releases: Vec<Choice>,
    /// By the numpad direction that ends them.
    pub taps: [Vec<Choice>; 10],
    /// By the numpad direction that is held.
    pub held: [Vec<Choice>; 10],
    /// Of all their motions together.
    pub span: Cosmetic<Span>,
}

impl Commands {
    /// A list that this command is filed in.
    pub fn beside(&self, command: &Command) -> &[Choice] {
        let direction = (1..=9).find(|&it| command.direction.contains(it)).map_or(0, usize::from);
        match command.trigger {
            Trigger::On(PressKind::Button) => &self.by_button[command.buttons.trailing_zeros() as usize],
            Trigger::On(PressKind::Release) => &self.releases,
            Trigger::On(PressKind::Direction) => &self.taps[direction],
            Trigger::Held => &self.held[direction],
        }
    }
}

/// A command, with what is needed to rule its move out without fetching the move.
#[derive(Clone, Debug, Hash)]
pub struct Choice {
    pub command: Command,
    pub needs: Cosmetic<Sequence>,
    pub starts: MoveId,
    /// Among all the fighter's commands: the higher wins when both are completed together.
    pub rank: u16,
    pub priority: i8,
    pub movement: Option<u8>,
    /// Stances, as bits.
    pub from: u32,
    /// Its move's [`Move::listed_class`].
    pub class: u32,
    pub follow_up: bool,
    pub within: Option<Fix>,
}
