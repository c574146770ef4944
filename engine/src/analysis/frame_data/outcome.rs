//! What a move does to a victim, from its first contact until its last projectile is gone.

use super::scenario::{Playback, Scenario, Subject};
use crate::analysis::freedom::FreeSince;
use crate::data::{Guard, Occasion, ReactionKind};
use crate::input::Input;
use crate::sim::{CueKind, Note};
use crate::units::Slot;

#[derive(Default)]
pub(super) struct Outcome {
    pub damage: i32,
    pub hits: u16,
    pub knockdown: bool,
    /// After the last contact.
    pub advantage: Option<i32>,
    pub starts_with_block: bool,
    pub starts_with_throw: bool,
    /// The guards of the strikes that made contact, as bits. A throw counts as unblockable.
    pub guards: u32,
    /// Whether contacts were still being made when the timeout ended the measurement.
    pub is_truncated: bool,
}

/// Plays the move against a victim who holds `victim_input`. None if it makes no contact.
pub(super) fn play_outcome(subject: Subject, scenario: Scenario, victim_input: Input) -> Option<Outcome> {
    let (mut playback, timeout) = (Playback::new(subject, scenario), super::compute_timeout(subject));
    let (mut outcome, mut free_since) = (None::<Outcome>, FreeSince::default());
    for tick in 0..timeout {
        playback.advance(victim_input);
        let Playback { state, cues, .. } = &playback;
        for cue in cues.iter().filter(|cue| cue.by == Some(Slot::P1)) {
            let (damage, is_block, is_throw) = match cue.kind {
                CueKind::Hit { damage } => (Some(damage), false, false),
                CueKind::Block { .. } => (None, true, false),
                CueKind::Occasion(Occasion::Throw) => (None, false, true),
                _ => continue,
            };
            let first =
                Outcome { starts_with_block: is_block, starts_with_throw: is_throw, ..Outcome::default() };
            let outcome = outcome.get_or_insert(first);
            outcome.damage = outcome.damage.saturating_add(damage.unwrap_or(0));
            outcome.hits = outcome.hits.saturating_add(damage.is_some().into());
            outcome.guards |= if is_throw { Guard::Unblockable.bit() } else { 0 };
            outcome.is_truncated = tick > timeout - super::TIMEOUT_TICKS / 4;
            free_since.0[Slot::P2] = None;
        }
        free_since.watch(subject.rules, state);
        if let Some(outcome) = &mut outcome {
            outcome.guards |= Guard::bits(cues.notes().iter().filter_map(|note| match *note {
                Note::Struck { by, guard } if by.slot == Slot::P1 => Some(guard),
                _ => None,
            }));
            outcome.knockdown |= state.sides[1].stun_kind() == Some(ReactionKind::Floored);
            outcome.advantage = free_since.advantage(Slot::P1);
        }
        let has_recovered = outcome.as_ref().is_none_or(|outcome| outcome.advantage.is_some());
        if has_recovered && playback.is_move_over() && state.spawned().next().is_none() {
            return outcome.map(|outcome| Outcome { is_truncated: false, ..outcome });
        }
    }
    outcome
}
