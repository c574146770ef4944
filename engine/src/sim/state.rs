//! Everything that changes during a match.

use super::Mode;
use super::chord::ChordOrigin;
use crate::data::{BoxKind, CancelOn, ReactionKind, Stance};
use crate::hash::hash_of_small;
use crate::input::{Buttons, History, members};
use crate::limits;
use crate::rules::{Frame, HitId, Move, MoveId, Placement, ReactionId, Rules};
use crate::units::{Facing, Fix, Rect, Slot, TICKS_PER_SECOND, Vec2};
use std::ops::{Index, IndexMut};

/// A match at one tick. Copy it to save it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Match {
    /// How many ticks have been played.
    pub tick: u32,
    pub sides: [Side; 2],
    pub mode: Mode,
    pub phase: RoundPhase,
    /// The ticks spent in this phase.
    pub phase_ticks: u16,
    /// From 1.
    pub round: u8,
    /// The ticks left in the round.
    pub clock: u32,
    /// The ticks for which everything stays frozen.
    pub freeze: u16,
    /// The x of the view's centre.
    pub camera: Fix,
    /// Who is on the left. A tie in position leaves it as it was.
    pub left: Slot,
    pub(super) starts_left: Slot,
    /// Whether the push boxes were level with each other, and so cannot pass.
    pub(super) level: bool,
    pub(super) frozen_ticks: u16,
    /// Whether a freeze has only just ended, so that another would carry on its count.
    pub(super) thawing: bool,
    pub(super) seed: u32,
}

const _: () = assert!(size_of::<Match>() <= 4096);

/// Where a round has got to. A `winner` of none is a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RoundPhase {
    Intro,
    Fight,
    /// Decided: the freeze, the slow motion and the fall.
    Finish {
        winner: Option<Slot>,
        knockout: bool,
    },
    Pose {
        winner: Option<Slot>,
    },
    /// The match has ended.
    Over {
        winner: Option<Slot>,
    },
}

/// One player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Side {
    /// The fighter, and then the pool of what it has spawned.
    pub(super) bodies: [Body; 1 + limits::SPAWNED],
    /// Which places of the pool are in play, as bits.
    pub(super) spawned: u16,
    /// Which come into play, and which leave it, when this tick ends.
    pub(super) arriving: u16,
    pub(super) leaving: u16,
    pub input: History,
    pub health: i32,
    pub meter: i32,
    /// What rules have added to health and to meter that does not yet make a whole point.
    pub(super) health_remainder: Fix,
    pub(super) meter_remainder: Fix,
    pub guard_gauge: Fix,
    pub dizzy_gauge: Fix,
    pub wins: u8,
    pub stun: Option<Stun>,
    /// The opponent, if this player holds it.
    pub hold: Option<Hold>,
    /// The hits and damage that this player has taken in the current combo.
    pub hits_taken: u16,
    pub damage_taken: i32,
    pub(super) juggles: u8,
    pub throw_immunity: u8,
    /// Whether an enemy projectile was within proximity guard when the last tick ended.
    pub(super) projectile_near: bool,
    /// The ticks for which the fighter has been free.
    pub(super) calm: u16,
    pub variables: [Fix; limits::VARIABLES],
    pub(super) chord_origin: ChordOrigin,
    /// The last tick of the freezes that this player began.
    pub(super) freeze_end: u32,
}

/// A reaction in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stun {
    pub reaction: ReactionId,
    pub kind: ReactionKind,
    /// The ticks still to come; none means until landing.
    pub left: Option<u16>,
    /// How fast the move's frames play, so that they fit the stun.
    pub(super) rate: Fix,
    /// The way that the blow sent it.
    pub(super) away: Facing,
    /// The pushback still to come, to the right.
    pub(super) slide: Fix,
    pub(super) slide_ticks: u16,
    /// Whether pushback that a wall absorbs goes to the opponent.
    pub(super) recoils: bool,
    pub(super) bounced_off_wall: bool,
}

/// A throw in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hold {
    /// The holder's place among the player's bodies.
    pub by: u8,
    pub placement: Placement,
    pub(super) breakable: bool,
    /// The holder's move ended, and it has gone straight on to another.
    pub(super) outlived: bool,
    /// A hit that is dealt when contacts are next settled, and whether it lets go.
    pub(super) dealing: Option<(MoveId, HitId, bool)>,
}

/// A fighter, projectile or assist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Body {
    pub position: Vec2,
    /// In the world: positive x is to the right.
    pub velocity: Vec2,
    pub(super) acceleration: Vec2,
    pub(crate) gravity: Fix,
    pub(super) friction: Fix,
    /// How far it moved sideways on its last tick.
    pub(super) travel: Fix,
    pub facing: Facing,
    pub move_id: MoveId,
    pub previous: MoveId,
    pub frame: u16,
    /// The ticks of this frame that have gone by.
    pub(super) progress: Fix,
    /// The ticks in this move: 1 on its first, and 0 if it began too late in a tick to count.
    pub time: u16,
    pub hitstop: u16,
    /// Whether this tick was one of hitstop.
    pub frozen: bool,
    /// The hits that are spent on the opponent, spent on what it spawned, and have clashed, as bits.
    pub(super) landed: u32,
    pub(super) landed_on_spawned: u32,
    pub(super) clashed: u32,
    /// Hit or block, once the move has touched the opponent.
    pub contact: Option<CancelOn>,
    /// Whether that was on its last unfrozen tick.
    pub(super) fresh_contact: bool,
    pub(super) armor_used: u8,
    /// The buttons that began the move.
    pub(crate) began_with: Buttons,
    /// Whether a chord can still replace the move.
    pub(super) yields_to_chord: bool,
    /// Whether the move cost meter, or follows from one that did.
    pub(super) is_paid: bool,
    /// Events whose rules have yet to run, as bits.
    pub(super) due: u32,
    /// The move and frame on which its contacts happened, which a reaction may since have replaced.
    pub(super) touched_in: (MoveId, u16),
    /// The counter or throw that it goes to once contacts are settled.
    pub(super) follow_with: Option<MoveId>,
    pub variables: [Fix; limits::MOVE_VARIABLES],
    /// The move that it was spawned as, and the move that its owner was in.
    pub spawned_as: MoveId,
    pub(super) spawned_during: MoveId,
    pub(crate) age: u16,
    pub durability: Option<u8>,
    pub(super) spent: bool,
    /// It now fights for the other player.
    pub reflected: bool,
    /// Its place beside its owner, if it follows.
    pub(crate) beside: Option<Vec2>,
}

/// A body's move, and its [`Body::time`] in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Playhead {
    pub move_id: MoveId,
    time: u16,
}

/// Which body: a player's fighter, or a place in that player's pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct At {
    pub slot: Slot,
    pub index: u8,
}

impl At {
    #[inline]
    pub const fn fighter(slot: Slot) -> Self {
        Self { slot, index: 0 }
    }

    #[inline]
    pub fn is_fighter(self) -> bool {
        self.index == 0
    }

    /// Its place in a set of bodies held as bits.
    #[inline]
    pub(super) fn bit(self) -> u32 {
        1 << (16 * self.slot as u32 + u32::from(self.index))
    }

    #[inline]
    pub(super) fn each(bits: u32) -> impl Iterator<Item = Self> {
        members(bits)
            .map(|bit| Self { slot: if bit < 16 { Slot::P1 } else { Slot::P2 }, index: (bit % 16) as u8 })
    }
}

impl Index<At> for Match {
    type Output = Body;

    #[inline]
    fn index(&self, at: At) -> &Body {
        &self.sides[at.slot].bodies[usize::from(at.index)]
    }
}

impl IndexMut<At> for Match {
    #[inline]
    fn index_mut(&mut self, at: At) -> &mut Body {
        &mut self.sides[at.slot].bodies[usize::from(at.index)]
    }
}

impl Body {
    #[inline]
    pub fn airborne(&self) -> bool {
        self.position.y > Fix::ZERO || self.velocity.y > Fix::ZERO
    }

    /// How it is placed, which in the air is not always its move's stance.
    #[inline]
    pub fn stance(&self, doing: &Move) -> Stance {
        match doing.stance {
            _ if self.airborne() => Stance::Air,
            Stance::Air => Stance::Stand,
            stance => stance,
        }
    }

    #[inline]
    pub fn playhead(&self) -> Playhead {
        Playhead { move_id: self.move_id, time: self.time }
    }

    /// Whether it has begun a move, or the same one again.
    #[inline]
    pub fn has_begun_since(&self, before: Playhead) -> bool {
        self.move_id != before.move_id || self.time < before.time
    }

    /// The whole ticks of its frame that have gone by.
    #[inline]
    pub(crate) fn ticks_into_frame(&self) -> u32 {
        self.progress.saturating_to_num()
    }

    /// Whether this hit of its move can still land on the opponent.
    #[inline]
    pub fn can_land(&self, hit: HitId) -> bool {
        self.landed >> hit.0 & 1 == 0
    }
}

impl Side {
    #[inline]
    pub fn fighter(&self) -> &Body {
        &self.bodies[0]
    }

    #[inline]
    pub fn fighter_mut(&mut self) -> &mut Body {
        &mut self.bodies[0]
    }

    pub fn stun_kind(&self) -> Option<ReactionKind> {
        self.stun.map(|stun| stun.kind)
    }
}

impl Match {
    /// Every body in play: each player's fighter, and then what it has spawned.
    #[inline]
    pub fn bodies(&self) -> impl Iterator<Item = At> + use<> {
        At::each(self.spawned_bits() | 1 | 1 << 16)
    }

    /// Every projectile and assist in play.
    #[inline]
    pub fn spawned(&self) -> impl Iterator<Item = At> + use<> {
        At::each(self.spawned_bits())
    }

    #[inline]
    fn spawned_bits(&self) -> u32 {
        u32::from(self.sides[0].spawned) | u32::from(self.sides[1].spawned) << 16
    }

    /// The player that a body fights for.
    #[inline]
    pub fn team(&self, at: At) -> Slot {
        if self[at].reflected { at.slot.other() } else { at.slot }
    }

    /// The bodies that fight for each player, as bits.
    #[inline]
    pub(super) fn teams(&self) -> [u32; 2] {
        let fighters = [At::fighter(Slot::P1).bit(), At::fighter(Slot::P2).bit()];
        self.spawned().fold(fighters, |[first, second], at| match self.team(at) {
            Slot::P1 => [first | at.bit(), second],
            Slot::P2 => [first, second | at.bit()],
        })
    }

    #[inline]
    pub fn move_of<'a>(&self, rules: &'a Rules, at: At) -> &'a Move {
        rules.fighters[at.slot].get(self[at].move_id)
    }

    #[inline]
    pub fn frame_of<'a>(&self, rules: &'a Rules, at: At) -> &'a Frame {
        &self.move_of(rules, at).frames[usize::from(self[at].frame)]
    }

    /// The kinds of box that a body's reaction takes away, as bits.
    #[inline]
    pub(super) fn lacks(&self, rules: &Rules, at: At) -> u32 {
        let stun = self.sides[at.slot].stun.filter(|_| at.is_fighter());
        stun.map_or(0, |stun| rules.game.reaction(stun.reaction).without)
    }

    /// A body's boxes, in the world.
    pub fn boxes<'a>(&self, rules: &'a Rules, at: At) -> impl Iterator<Item = (BoxKind, Rect)> + use<'a> {
        let (position, facing, lacks) = (self[at].position, self[at].facing, self.lacks(rules, at));
        (self.frame_of(rules, at).boxes.iter())
            .filter(move |(kind, _)| kind.bit() & lacks == 0)
            .map(move |&(kind, rect)| (kind, rect.placed(position, facing)))
    }

    #[inline]
    pub fn is_held(&self, slot: Slot) -> bool {
        self.sides[slot.other()].hold.is_some()
    }

    /// Whether the fighter can block and start any move.
    #[inline]
    pub fn is_free(&self, rules: &Rules, slot: Slot) -> bool {
        self.move_of(rules, At::fighter(slot)).free && self.sides[slot].stun.is_none() && !self.is_held(slot)
    }

    /// The hits that this player is landing.
    pub fn combo(&self, slot: Slot) -> u16 {
        self.sides[slot.other()].hits_taken
    }

    /// The way from this fighter to its opponent.
    #[inline]
    pub fn toward_opponent(&self, slot: Slot) -> Facing {
        if self.left == slot { Facing::Right } else { Facing::Left }
    }

    /// The least and greatest x that a fighter's origin can have now.
    #[inline]
    pub fn walls(&self, rules: &Rules) -> [Fix; 2] {
        let reach = rules.game.half_view() - rules.game.camera.margin.0;
        [self.camera - reach, self.camera + reach]
    }

    /// Whether the match has been decided and its last pose is done.
    #[inline]
    pub fn is_over(&self) -> bool {
        matches!(self.phase, RoundPhase::Over { .. })
    }

    /// What the clock shows, if the match has one.
    pub fn seconds_left(&self, rules: &Rules) -> Option<u32> {
        let timed = self.mode == Mode::Versus && rules.game.rounds.seconds > 0;
        timed.then(|| self.clock.div_ceil(TICKS_PER_SECOND))
    }

    /// A hash of every field, the same on every platform.
    pub fn checksum(&self) -> u64 {
        hash_of_small(self)
    }
}
