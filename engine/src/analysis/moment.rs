//! A played tick, kept to be asked about.

use crate::rules::{Move, Rules};
use crate::sim::{At, Body, Cue, CueKind, Cues, Match, Note};
use crate::units::Slot;

/// The state after a tick, and what happened on it. Questions are asked of consecutive moments.
#[derive(Clone, Debug)]
pub struct Moment {
    pub rules: Rules,
    pub state: Match,
    pub cues: Vec<Cue>,
    /// Empty unless the tick was played with [`Cues::explained`].
    pub notes: Vec<Note>,
}

impl Moment {
    pub fn new(rules: &Rules, state: &Match, cues: &Cues) -> Self {
        Self { rules: rules.clone(), state: *state, cues: cues.to_vec(), notes: cues.notes().to_vec() }
    }

    pub fn tick(&self) -> u32 {
        self.state.tick
    }

    pub(super) fn fighter(&self, slot: Slot) -> &Body {
        self.state.sides[slot].fighter()
    }

    pub(super) fn move_of(&self, at: At) -> &Move {
        self.state.move_of(&self.rules, at)
    }

    pub(super) fn is_free(&self, slot: Slot) -> bool {
        self.state.is_free(&self.rules, slot)
    }

    /// What this player caused.
    pub(super) fn caused(&self, slot: Slot) -> impl Iterator<Item = CueKind> {
        self.cues.iter().filter(move |cue| cue.by == Some(slot)).map(|cue| cue.kind)
    }
}
