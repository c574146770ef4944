//! What each fighter is doing, tick by tick, and who is free first after a contact.

use super::Moment;
use super::freedom::FreeSince;
use crate::data::{BoxKind, Phase, ReactionKind};
use crate::input::{History, Input};
use crate::rules::Move;
use crate::sim::{At, CueKind, Cues, step};
use crate::units::Slot;
use std::ops::RangeInclusive;

/// The most ticks that a contact is played on for.
const BUDGET: u32 = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Free,
    Startup,
    Active,
    Recovery,
    /// In a move, outside any phase: landing, say, or between two active stretches.
    Busy,
    /// Hit, held or dizzy.
    Stun,
    BlockStun,
    /// Lying or getting up.
    Down,
}

impl Activity {
    pub fn word(self) -> &'static str {
        match self {
            Self::Free => "free",
            Self::Startup => "startup",
            Self::Active => "active",
            Self::Recovery => "recovery",
            Self::Busy => "busy",
            Self::Stun => "stun",
            Self::BlockStun => "block stun",
            Self::Down => "down",
        }
    }

    /// A move with boxes that reach out is timed by them, as its frame data is; any other by its marks.
    fn of_frame(doing: &Move, frame: usize) -> Self {
        let reaching = || doing.frames.iter().map(|frame| doing.counts_as_active(frame));
        match (reaching().position(|it| it).zip(reaching().rposition(|it| it)), doing.frames[frame].phase) {
            _ if doing.counts_as_active(&doing.frames[frame]) => Self::Active,
            (Some((first, _)), _) if frame < first => Self::Startup,
            (Some((_, last)), _) if frame > last => Self::Recovery,
            (Some(_), _) | (None, None) => Self::Busy,
            (None, Some(Phase::Startup)) => Self::Startup,
            (None, Some(Phase::Active)) => Self::Active,
            (None, Some(Phase::Recovery)) => Self::Recovery,
        }
    }
}

/// One fighter on one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MeterCell {
    pub activity: Activity,
    /// It has no hurt box.
    pub invulnerable: bool,
}

impl MeterCell {
    /// A hit's stun begins on the tick after it, so its victim's cell is still that of the tick `before`.
    fn of(moment: &Moment, before: Option<&Moment>, slot: Slot) -> Self {
        let struck = moment.caused(slot.other()).any(is_contact);
        Self::after(before.filter(|_| struck).unwrap_or(moment), slot)
    }

    pub(super) fn after(moment: &Moment, slot: Slot) -> Self {
        let (state, at) = (&moment.state, At::fighter(slot));
        let activity = match state.sides[slot].stun_kind() {
            Some(ReactionKind::Hit | ReactionKind::Open) => Activity::Stun,
            Some(ReactionKind::Block) => Activity::BlockStun,
            Some(ReactionKind::Floored | ReactionKind::Getup) => Activity::Down,
            None if state.is_held(slot) => Activity::Stun,
            None if moment.is_free(slot) => Activity::Free,
            None => Activity::of_frame(moment.move_of(at), state[at].frame.into()),
        };
        let mut kinds = state.boxes(&moment.rules, at).map(|(kind, _)| kind);
        let exposed = kinds.any(|kind| matches!(kind, BoxKind::Hurt | BoxKind::Parry));
        Self { activity, invulnerable: !exposed && !state.is_held(slot) }
    }
}

/// A tick that counts, and the frozen ones after it that do not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MeterColumn {
    pub ticks: RangeInclusive<u32>,
    pub cells: [MeterCell; 2],
}

fn is_contact(kind: CueKind) -> bool {
    matches!(kind, CueKind::Hit { .. } | CueKind::Block { .. })
}

/// Like frame data, it leaves out the ticks on which both fighters are frozen.
pub fn frame_meter(moments: &[Moment]) -> Vec<MeterColumn> {
    let mut columns: Vec<MeterColumn> = Vec::new();
    for (index, moment) in moments.iter().enumerate() {
        let before = moments[..index].last();
        let frozen = before.is_some_and(|before| before.state.freeze > 0)
            || Slot::BOTH.iter().all(|&slot| moment.fighter(slot).frozen);
        match columns.last_mut().filter(|_| frozen) {
            Some(last) => last.ticks = *last.ticks.start()..=moment.tick(),
            None => columns.push(MeterColumn {
                ticks: moment.tick()..=moment.tick(),
                cells: Slot::BOTH.map(|slot| MeterCell::of(moment, before, slot)),
            }),
        }
    }
    columns
}

/// How much sooner than its victim an attacker is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Advantage {
    pub attacker: Slot,
    pub blocked: bool,
    pub ticks: i32,
}

/// After the last hit or block up to `tick`, or else the first one after it. The contact is played
/// on with nothing pressed, so that what the players did next cannot hide it.
pub fn advantage(moments: &[Moment], tick: u32) -> Option<Advantage> {
    let (past, future) = moments.split_at(moments.partition_point(|moment| moment.tick() <= tick));
    let (moment, cue) = (past.iter().rev().chain(future))
        .find_map(|moment| Some((moment, moment.cues.iter().find(|cue| is_contact(cue.kind))?)))?;
    let (attacker, blocked) = (cue.by?, matches!(cue.kind, CueKind::Block { .. }));
    let (rules, mut state, mut cues) = (&moment.rules, moment.state, Cues::default());
    state.sides.iter_mut().for_each(|side| side.input = History::default());
    let mut held = [Input::NONE; 2];
    held[attacker.other()] = if blocked { Input::GUARD } else { Input::NONE };
    let mut free_since = FreeSince::default();
    for _ in 0..BUDGET {
        free_since.watch(rules, &state);
        if let Some(ticks) = free_since.advantage(attacker) {
            return Some(Advantage { attacker, blocked, ticks });
        }
        step(rules, &mut state, held, &mut cues);
    }
    None
}
