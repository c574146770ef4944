//! Advantage: how much sooner one fighter can act than the other.

use crate::rules::Rules;
use crate::sim::Match;
use crate::units::Slot;

/// The tick since which each fighter has been able to act, if it can.
#[derive(Clone, Copy, Default)]
pub(super) struct FreeSince(pub [Option<u32>; 2]);

impl FreeSince {
    /// Call it on every tick.
    pub fn watch(&mut self, rules: &Rules, state: &Match) {
        for slot in Slot::BOTH {
            let is_free = state.is_free(rules, slot) && state.sides[slot].fighter().hitstop == 0;
            self.0[slot] = self.0[slot].or(Some(state.tick)).filter(|_| is_free);
        }
    }

    /// None until both are free.
    pub fn advantage(self, attacker: Slot) -> Option<i32> {
        self.0[attacker.other()]?.checked_signed_diff(self.0[attacker]?)
    }
}
