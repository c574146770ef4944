//! A move, compiled. [`crate::data::MoveFile`] says what each part means.

use super::{Action, Choice, Cosmetic, Expr, HitId, MoveId, Picture, ReactionId, RuleSet, Show, Staged};
use crate::data::{BoxKind, GrabKind, Guard, MoveFile, Phase, Stance, VariableDef};
use crate::input::Command;
use crate::units::{Fix, Rect, Vec2};
use std::sync::Arc;

/// Anything that a fighter, projectile or assist can be doing.
#[derive(Debug, Hash)]
pub struct Move {
    /// Never empty.
    pub frames: Box<[Frame]>,
    pub id: String,
    /// Its file after inheritance.
    pub file: Cosmetic<Arc<MoveFile>>,
    /// The paths of the files that make it, strongest first.
    pub sources: Cosmetic<Vec<String>>,
    /// The texts of those files.
    pub(crate) texts: Cosmetic<Vec<Arc<str>>>,
    /// Its file could not be read, so it does nothing.
    pub broken: bool,
    pub commands: Vec<Command>,
    /// Its class as a bit, or 0.
    pub class: u32,
    pub stance: Stance,
    pub requires: Option<Expr>,
    pub cost: u16,
    pub gain: u16,
    pub movement: Option<u8>,
    pub free: bool,
    pub while_held: bool,
    pub keep_velocity: bool,
    pub throw_immune: bool,
    pub pace: Option<Fix>,
    pub ending: Ending,
    pub next: Option<MoveId>,
    pub land: Option<MoveId>,
    /// The sum of its frames' ticks.
    pub ticks: u32,
    pub on_enter: Box<[Action]>,
    /// What its frames spawn.
    pub spawns: Vec<MoveId>,
    pub hits: Vec<Hit>,
    /// Whether any frame has an attack, projectile or pursuit box.
    pub strikes: bool,
    pub cancels: Vec<Cancel>,
    pub armor_hits: u8,
    pub parry: Parry,
    pub spawned: Option<Spawned>,
    pub variables: Vec<VariableDef>,
    pub rules: RuleSet,
}

impl Move {
    pub fn name(&self) -> &str {
        self.file.name.as_deref().unwrap_or(&self.id)
    }

    #[inline]
    pub fn hit(&self, id: HitId) -> &Hit {
        &self.hits[id.index()]
    }

    /// The class by which a cancel list reaches it, as a bit. A follow-up must be named, so it has none.
    pub fn listed_class(&self) -> u32 {
        if self.file.follow_up { 0 } else { self.class }
    }

    /// Whether a frame reaches out. A guard point or reflector counts only in a move that has nothing else.
    pub fn counts_as_active(&self, frame: &Frame) -> bool {
        let guards = frame.hit.is_some_and(|hit| self.hit(hit).harmless);
        frame.reaches_out && (!guards || self.hits.iter().all(|hit| hit.harmless))
    }

    /// The frame that is shown `ticks` after the move begins, if nothing holds it up.
    pub fn frame_at(&self, ticks: u32) -> usize {
        self.frames.partition_point(|frame| frame.start <= ticks) - 1
    }
}

/// What happens after the last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    Finish,
    Hold,
    LoopFrom(u16),
}

/// A picture and its boxes, with everything that it inherits from earlier frames filled in.
#[derive(Debug, Hash)]
pub struct Frame {
    pub ticks: Fix,
    /// The ticks of the frames before it.
    pub start: u32,
    pub phase: Option<Phase>,
    /// In or before the last frame of a move's strikes or throws.
    pub attacking: bool,
    pub armored: bool,
    /// The kinds of box that it has, as bits.
    pub kinds: u32,
    /// The entries of the cancel list whose window it is in, as bits.
    pub cancels: u32,
    /// Whether it has a box that reaches out, or a range throw.
    pub reaches_out: bool,
    pub hit: Option<HitId>,
    /// One rectangle around its push boxes.
    pub push: Option<Rect>,
    /// One around all that reaches out, and one around the rest, to rule a contact out quickly.
    pub extents: Cosmetic<[Rect; 2]>,
    pub boxes: Box<[(BoxKind, Rect)]>,
    pub until: Option<Box<Expr>>,
    pub actions: Box<[Action]>,
    pub picture: Cosmetic<Option<Picture>>,
    pub cues: Cosmetic<Box<[Staged]>>,
}

impl Frame {
    pub fn boxes_of(&self, kind: BoxKind) -> impl Iterator<Item = Rect> {
        self.boxes.iter().filter(move |(found, _)| *found == kind).map(|(_, rect)| *rect)
    }
}

/// What a strike or throw does.
#[derive(Debug, Hash)]
pub struct Hit {
    pub damage: i32,
    pub chip: i32,
    pub guard: Guard,
    pub reaction: ReactionId,
    pub air_reaction: Option<ReactionId>,
    pub counter_reaction: Option<ReactionId>,
    pub stronger: Option<(Expr, ReactionId)>,
    pub instead: Box<[(Expr, Hit)]>,
    pub hitstop: Option<u16>,
    pub hitstun: Option<u16>,
    pub blockstun: Option<u16>,
    pub pushback: Option<Fix>,
    pub block_pushback: Option<Fix>,
    pub launch: Option<Vec2>,
    pub juggle: u8,
    pub meter_on_hit: i32,
    pub meter_on_block: i32,
    /// What it gives on hit in a move that was paid for. On block it then gives nothing.
    pub meter_when_paid: i32,
    pub meter_on_receive: i32,
    pub guard_damage: Fix,
    pub dizzy: Fix,
    pub grab: Option<Grab>,
    pub guard_point: bool,
    pub reflect: bool,
    pub harmless: bool,
    pub show: Cosmetic<Show>,
}

/// How a hit takes hold.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Grab {
    pub kind: GrabKind,
    pub goto: Option<MoveId>,
    pub range: Fix,
    pub breakable: bool,
    pub air: bool,
}

/// An entry in a cancel list. Each frame knows whether it is in the entry's window.
#[derive(Debug, Hash)]
pub struct Cancel {
    /// Classes, as bits.
    pub classes: u32,
    pub moves: Box<[MoveId]>,
    /// Whiff, hit and block, as bits.
    pub on: u32,
    pub last_ticks: Option<u16>,
    pub condition: Option<Expr>,
}

impl Cancel {
    #[inline]
    pub fn lists(&self, choice: &Choice) -> bool {
        self.names(choice.starts, choice.class)
    }

    /// Whether it has this move, whose [`Move::listed_class`] is given.
    #[inline]
    pub fn names(&self, id: MoveId, class: u32) -> bool {
        self.classes & class != 0 || self.moves.contains(&id)
    }
}

/// What parry boxes do.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Parry {
    pub goto: Option<MoveId>,
    /// Guards, as bits.
    pub catches: u32,
    pub hitstop: Option<u16>,
    pub advantage: u16,
}

/// The life of a projectile or assist.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Spawned {
    pub durability: Option<u8>,
    pub lifetime: Option<u16>,
    pub limit: Option<u8>,
    pub spent: Option<MoveId>,
    pub follow: bool,
    pub behind: Cosmetic<bool>,
}
