//! The match as one player believes it to be, for a CPU to ask questions of.

use super::{At, Cues, Match, Seen, Tick, choose};
use crate::data::{CancelOn, ReactionKind};
use crate::rules::{Choice, Expr, Rules, Sense, Senses};
use crate::units::Slot;

/// A player's own fighter as it is, and the opponent as the player has seen it.
pub(crate) struct Outlook<'a> {
    tick: Tick<'a>,
    slot: Slot,
}

impl Outlook<'_> {
    pub fn holds(&mut self, condition: &Expr) -> bool {
        self.tick.holds(At::fighter(self.slot), condition)
    }

    /// Whether the move's own conditions are met: range, meter, projectiles in play and `requires`.
    pub fn allows(&mut self, choice: &Choice) -> bool {
        choose::unmet(&mut self.tick, self.slot, choice).is_none()
    }
}

impl Match {
    /// Asks questions on behalf of the player who has seen this `opponent`.
    pub(crate) fn ask<T>(
        &self,
        rules: &Rules,
        opponent: Seen,
        senses: &Senses,
        questions: impl FnOnce(&mut Outlook) -> T,
    ) -> T {
        let (slot, mut believed, mut cues) = (opponent.slot.other(), *self, Cues::default());
        // These two would give away what the player has not seen yet.
        let side = &mut believed.sides[slot];
        side.projectile_near &= !senses[Sense::Danger as usize].is_zero();
        side.fighter_mut().contact = side.fighter().contact.and(match opponent.stun {
            Some(ReactionKind::Block) => Some(CancelOn::Block),
            stun => stun.map(|_| CancelOn::Hit),
        });
        let mut tick = Tick { senses: Some(senses), ..Tick::new(rules, &mut believed, &mut cues) };
        tick.seen[opponent.slot] = opponent;
        questions(&mut Outlook { tick, slot })
    }
}
