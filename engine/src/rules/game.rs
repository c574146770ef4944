//! The rules that every fighter shares.

use super::{Cosmetic, Media, ReactionId, Show};
use crate::data::{
    AirGuard, BoxKind, CameraRules, GameFile, Gauge, HitRules, MeterRules, Occasion, Outcome, ReactionKind,
    RoundRules, Socd,
};
use crate::input::{Buttons, Input, Notation};
use crate::units::{Facing, Fix, Vec2};
use std::sync::Arc;

/// `game.toml`, compiled.
#[derive(Clone, Debug, Hash)]
pub struct GameRules {
    /// The file as written, for its names and keys.
    pub file: Cosmetic<Arc<GameFile>>,
    pub(crate) text: Cosmetic<Arc<str>>,
    pub timing: InputTiming,
    pub camera: CameraRules,
    pub rounds: RoundRules,
    pub hits: HitRules,
    pub guard: Guarding,
    pub throws: Throwing,
    pub meter: MeterRules,
    pub dizzy: Gauge,
    pub contacts: ContactTable,
    pub reactions: Vec<Reaction>,
    pub roles: ReactionRoles,
    pub media: Cosmetic<Media>,
    pub cues: Cosmetic<[Staged; Occasion::ALL.len()]>,
}

impl GameRules {
    #[inline]
    pub fn reaction(&self, id: ReactionId) -> &Reaction {
        &self.reactions[id.index()]
    }

    pub fn reaction_name(&self, id: ReactionId) -> &str {
        self.file.reactions.get_index(id.index()).map_or("", |(name, _)| name)
    }

    pub fn notation(&self) -> Notation<'_> {
        Notation { buttons: &self.file.buttons, rules: &self.file.input }
    }

    pub fn max_meter(&self) -> i32 {
        self.meter.get_capacity()
    }

    /// The farthest apart that two fighters can be.
    pub fn widest_distance(&self) -> Fix {
        (self.half_view() - self.camera.margin.0) * 2
    }

    #[inline]
    pub fn half_view(&self) -> Fix {
        Fix::from_num(self.camera.view.0[0]) / 2
    }
}

/// A [`Show`] and where it is put.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Staged {
    pub show: Show,
    pub at: Vec2,
}

/// The part of `[input]` that is read during a tick; the rest is compiled into commands.
#[derive(Clone, Copy, Debug, Hash)]
pub struct InputTiming {
    pub buffer: u8,
    pub chord: u8,
    pub mash: u8,
    pub left_right: Socd,
    pub up_down: Socd,
}

/// `[guard]`.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Guarding {
    /// None set means that holding back blocks.
    pub button: Buttons,
    pub air: AirGuard,
    pub proximity: Fix,
    pub chip_knocks_out: bool,
    pub gauge: Gauge,
}

impl Guarding {
    /// What a player holds to block an opponent who is this way.
    #[inline]
    pub fn input(&self, toward: Facing) -> Input {
        if self.button == 0 { Input::LEFT.facing(toward) } else { Input::of_buttons(self.button) }
    }

    /// Whether a player who holds this is trying to block.
    pub fn is_held(&self, held: Input, toward: Facing) -> bool {
        held.has(Input::GUARD | self.input(toward))
    }
}

/// `[throws]`.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Throwing {
    pub break_buttons: Buttons,
    pub lose_to_attacks: bool,
    pub during_hitstun: bool,
    pub immunity: u8,
}

impl Throwing {
    /// One button that breaks a throw.
    pub fn break_button(&self) -> Buttons {
        self.break_buttons & self.break_buttons.wrapping_neg()
    }
}

/// What each overlap means.
#[derive(Clone, Debug, Default, Hash)]
pub struct ContactTable {
    outcomes: [[Option<Outcome>; BoxKind::COUNT]; BoxKind::COUNT],
    reaches: [u32; BoxKind::COUNT],
    /// Every outcome that the table can give, as bits.
    gives: u32,
}

impl ContactTable {
    pub fn set(&mut self, this: BoxKind, other: BoxKind, outcome: Outcome) {
        self.outcomes[this as usize][other as usize] = Some(outcome);
        self.reaches[this as usize] |= other.bit();
        self.gives |= outcome.bit();
    }

    #[inline]
    pub fn outcome(&self, this: BoxKind, other: BoxKind) -> Option<Outcome> {
        self.outcomes[this as usize][other as usize]
    }

    /// The kinds that this kind means something against, as bits.
    #[inline]
    pub fn reaches(&self, this: BoxKind) -> u32 {
        self.reaches[this as usize]
    }

    #[inline]
    pub fn gives(&self, outcome: Outcome) -> bool {
        self.gives & outcome.bit() != 0
    }
}

/// The reactions that the engine starts by itself.
#[derive(Clone, Copy, Debug, Hash)]
pub struct ReactionRoles {
    pub hit: ReactionId,
    pub knockout: ReactionId,
    pub guard_crush: ReactionId,
    pub dizzy: ReactionId,
    pub throw_break: ReactionId,
    pub dropped: ReactionId,
}

/// What a hit does to its victim. See [`crate::data::ReactionDef`].
#[derive(Clone, Debug, Hash)]
pub struct Reaction {
    pub kind: ReactionKind,
    pub stun: Option<u16>,
    pub hitstop: u16,
    pub pushback: Fix,
    pub still: u16,
    pub launch: Option<Vec2>,
    pub gravity: Option<Fix>,
    pub crouch: Option<ReactionId>,
    pub air: Option<ReactionId>,
    pub floored: Option<ReactionId>,
    pub block: Option<ReactionId>,
    pub counter: Option<ReactionId>,
    pub land: Option<ReactionId>,
    pub wall: Option<ReactionId>,
    pub then: Option<ReactionId>,
    /// Kinds of box, as bits.
    pub without: u32,
    pub steady: bool,
    /// Whether what follows from it includes lying down.
    pub knocks_down: bool,
    pub show: Cosmetic<Show>,
}
