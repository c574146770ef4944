//! What leaves the simulation: things to show, and on request the reasons for them.

use super::{At, Tick};
use crate::data::{BoxKind, Guard, Occasion, Outcome, Stance};
use crate::limits;
use crate::rules::{MoveId, Show, Staged};
use crate::units::{Facing, Fix, Rect, Slot, Vec2};
use arrayvec::ArrayVec;

/// Something that happened. Its tick and its place in that tick's list identify it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cue {
    pub tick: u32,
    pub kind: CueKind,
    /// The player who did it, if one did.
    pub by: Option<Slot>,
    /// Whose sounds and effects `show` names.
    pub art: Slot,
    /// The move of that fighter's that it came of: for a projectile, the one that spawned it.
    pub during: Option<MoveId>,
    pub show: Show,
    pub at: Vec2,
    pub facing: Facing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CueKind {
    Hit {
        damage: i32,
    },
    Block {
        damage: i32,
    },
    Occasion(Occasion),
    RoundEnd,
    MatchEnd,
    /// Only a sound, spark or shake.
    Show,
    /// The data ran into a limit, and got a bounded result.
    Limit(Limit),
}

impl CueKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Hit { .. } => "hit",
            Self::Block { .. } => "block",
            Self::Occasion(occasion) => occasion.word(),
            Self::RoundEnd => "round_end",
            Self::MatchEnd => "match_end",
            Self::Show => "show",
            Self::Limit(_) => "limit",
        }
    }
}

/// A limit that a move ran into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("rules changed the move or frame {} times in one tick, and were stopped", limits::GOTOS)]
    Gotos,
    #[error("a spawn was skipped: a player has at most {} projectiles and assists", limits::SPAWNED)]
    Spawned,
    #[error("a freeze was cut short after {} ticks", limits::FROZEN_TICKS)]
    Frozen,
    #[error("an expression divided by zero, and took 0")]
    DivisionByZero,
    #[error("an expression overflowed, and took the nearest value")]
    Overflow,
}

/// A reason for what did or did not happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// Two boxes met, and the table gave this.
    Overlap { by: At, on: At, boxes: [(BoxKind, Rect); 2], outcome: Outcome },
    /// A strike reached a fighter, and had to be blocked as `guard`.
    Struck { by: At, guard: Guard },
    /// A contact did less than the table says.
    Missed { by: At, why: Miss },
    /// A press matched the buttons of a move that did not start.
    Refused { slot: Slot, wanted: MoveId, pressed: u32, why: Refusal },
    /// A press, or a held direction, started a move.
    Started { slot: Slot, started: MoveId, pressed: u32 },
}

/// Why a contact did less than the table says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// The striker was thrown, parried or spent on the same tick.
    Preempted,
    JuggleLimit,
    ThrowImmune,
    /// A ground throw on an airborne victim, or the reverse.
    WrongHeight,
    VictimStunned,
    VictimAttacking,
    NotCaught(Guard),
    /// The victim was guarding, but not in a way that stops this.
    WrongGuard(Guard),
}

/// Why a command did not start its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The motion was made, but a window was missed by this many ticks.
    MotionLate(u32),
    Stance(Stance),
    /// The fighter was busy, and no cancel list has the move.
    Busy,
    /// The cancel list has it, but not on this frame.
    OutsideWindow,
    /// The cancel list has it, but not after this hit, block or whiff, or its condition failed.
    CancelCondition,
    FollowUpOnly,
    Meter {
        needs: u16,
        has: i32,
    },
    TooFar {
        within: Fix,
        distance: Fix,
    },
    Requires,
    SpawnLimit,
}

/// The cues of one tick.
#[derive(Clone, Debug, Default)]
pub struct Cues {
    list: ArrayVec<Cue, { limits::CUES }>,
    tick: u32,
    notes: Option<Vec<Note>>,
}

impl Cues {
    /// Cues that also keep [`Note`]s. A tick with these allocates.
    pub fn explained() -> Self {
        Self { notes: Some(Vec::new()), ..Self::default() }
    }

    pub fn notes(&self) -> &[Note] {
        self.notes.as_deref().unwrap_or_default()
    }

    #[inline]
    pub(super) fn begin(&mut self, tick: u32) {
        self.list.clear();
        self.tick = tick;
        if let Some(notes) = &mut self.notes {
            notes.clear();
        }
    }

    #[inline]
    pub(super) fn explains(&self) -> bool {
        self.notes.is_some()
    }

    #[inline]
    pub(super) fn note(&mut self, note: Note) {
        if let Some(notes) = &mut self.notes {
            notes.push(note);
        }
    }

    fn push(&mut self, cue: Cue) {
        if matches!(cue.kind, CueKind::Limit(_)) && self.list.contains(&cue) {
            return;
        }
        // A flood of sounds must not hide a hit.
        if self.list.try_push(cue).is_err()
            && let Some(show) = self.list.iter_mut().rfind(|cue| cue.kind == CueKind::Show)
        {
            *show = cue;
        }
    }
}

impl std::ops::Deref for Cues {
    type Target = [Cue];

    fn deref(&self) -> &[Cue] {
        &self.list
    }
}

impl Tick<'_> {
    /// Says that a body did something at a point.
    pub(super) fn cue(&mut self, kind: CueKind, by: At, at: Vec2, show: Show) {
        let (tick, body) = (self.cues.tick, &self.state[by]);
        let (facing, during) =
            (body.facing, Some(if by.is_fighter() { body.move_id } else { body.spawned_during }));
        self.cues.push(Cue {
            tick,
            kind,
            by: Some(self.state.team(by)),
            art: by.slot,
            during,
            show,
            at,
            facing,
        });
    }

    pub(super) fn stage(&mut self, kind: CueKind, by: At, from: Vec2, staged: Staged) {
        self.cue(kind, by, from + staged.at.facing(self.state[by].facing), staged.show);
    }

    pub(super) fn occasion(&mut self, occasion: Occasion, by: At, at: Vec2) {
        self.stage(CueKind::Occasion(occasion), by, at, self.rules.game.cues[occasion as usize]);
    }

    /// Says that something happened to the match as a whole.
    pub(super) fn announce(&mut self, kind: CueKind, by: Option<Slot>) {
        let Staged { show, at } = match kind {
            CueKind::Occasion(occasion) => self.rules.game.cues[occasion as usize],
            _ => Staged::default(),
        };
        let at = at + Vec2 { x: self.state.camera, y: Fix::ZERO };
        let (tick, art) = (self.cues.tick, by.unwrap_or_default());
        self.cues.push(Cue { tick, kind, by, art, during: None, show, at, facing: Facing::Right });
    }

    #[cold]
    pub(super) fn report(&mut self, limit: Limit, by: At) {
        self.cue(CueKind::Limit(limit), by, Vec2::ZERO, Show::default());
    }

    pub(super) fn miss(&mut self, by: At, why: Miss) {
        self.cues.note(Note::Missed { by, why });
    }
}
