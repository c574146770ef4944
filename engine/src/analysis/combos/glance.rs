//! What one tick did for one player, told from the match before and after it.

use crate::data::{CancelOn, Occasion, ReactionKind};
use crate::rules::MoveId;
use crate::sim::{Cue, CueKind, Match};
use crate::units::Slot;

/// The little that must be kept from before a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glance {
    slot: Slot,
    move_id: MoveId,
    time: u16,
    frozen: bool,
    has_spawned: bool,
    combo: u16,
}

/// What a player's attacks did on one tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Blows {
    pub hits: u16,
    pub throws: u16,
    pub blocked: u16,
}

impl Blows {
    pub fn by(slot: Slot, cues: &[Cue]) -> Self {
        let mut blows = Self::default();
        for cue in cues.iter().filter(|cue| cue.by == Some(slot)) {
            match cue.kind {
                CueKind::Hit { .. } => blows.hits += 1,
                CueKind::Block { .. } => blows.blocked += 1,
                CueKind::Occasion(Occasion::Throw) => blows.throws += 1,
                _ => {}
            }
        }
        blows
    }

    pub fn struck(self) -> bool {
        self.hits + self.throws > 0
    }

    pub fn touched(self) -> bool {
        self.struck() || self.blocked > 0
    }
}

impl Glance {
    #[inline]
    pub fn of(state: &Match, slot: Slot) -> Self {
        let body = state.sides[slot].fighter();
        Self {
            slot,
            move_id: body.move_id,
            time: body.time,
            frozen: state.freeze > 0,
            has_spawned: state.spawned().any(|at| at.slot == slot),
            combo: state.combo(slot),
        }
    }

    /// The move that the tick began, and one before it that a rule or a grab left at once.
    #[inline]
    pub fn begun(self, after: &Match) -> impl Iterator<Item = MoveId> + use<> {
        let body = after.sides[self.slot].fighter();
        let goes_on = body.move_id == self.move_id && body.time == self.time + 1;
        let is_new = body.time <= 1 && !self.frozen && !body.frozen && !goes_on;
        let passed = (is_new && body.previous != self.move_id).then_some(body.previous);
        passed.into_iter().chain(is_new.then_some(body.move_id))
    }

    /// Whether a contact on the tick was the doing of the fighter's move, and not of an older projectile.
    pub fn is_own_contact(self, after: &Match) -> bool {
        let side = &after.sides[self.slot];
        !self.has_spawned
            || side.hold.is_some()
            || side.fighter().contact.is_some_and(|it| it != CancelOn::Whiff)
    }

    /// Whether the victim is still in the combo that it was in, after this many more hits.
    #[inline]
    pub fn combo_goes_on(self, after: &Match, hits: u16) -> bool {
        let victim = self.slot.other();
        let stunned =
            matches!(after.sides[victim].stun_kind(), Some(ReactionKind::Hit | ReactionKind::Floored));
        after.combo(self.slot) == self.combo.saturating_add(hits) && (stunned || after.is_held(victim))
    }
}
