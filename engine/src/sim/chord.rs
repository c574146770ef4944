//! A chord whose last button comes late replaces the move that its first button began.
//!
//! The chord is judged against the state at the first press, and what the replaced move did is undone.

use super::choose::{self, Opening, Selection};
use super::{At, Body, RoundPhase, Side, Tick, actions, events};
use crate::data::{CancelOn, Event, Stance};
use crate::input::Buttons;
use crate::limits;
use crate::rules::{Fighter, MoveId, Number, Rules, Store};
use crate::units::{Fix, Slot};

/// The state at the press that began the fighter's move. It is valid while [`Body::yields_to_chord`] is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct ChordOrigin {
    move_id: MoveId,
    previous: MoveId,
    frame: u16,
    time: u16,
    contact: Option<CancelOn>,
    is_paid: bool,
    stance: Option<Stance>,
    free: bool,
    movement: Option<u8>,
    cancels: u32,
    motion_used: u32,
    press_tick: u32,
    /// After a cancel or a cost, the [`Selection::precedence`] that a chord must exceed, as it would have had to
    /// if pressed at once. Any chord replaces a move that was started from neutral at no cost.
    precedence: Option<(i8, u32, u16)>,
    changes: MoveChanges,
}

/// What a move has done since it began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct MoveChanges {
    health: i32,
    meter: i32,
    variables: [Fix; limits::VARIABLES],
    /// Pool indexes, as bits.
    spawned: u16,
}

impl ChordOrigin {
    /// Called just before `selection` starts.
    pub(super) fn capture(side: &Side, opening: Opening, selection: Selection, cost: u16) -> Self {
        let Body { move_id, previous, frame, time, contact, is_paid, .. } = *side.fighter();
        Self {
            move_id,
            previous,
            frame,
            time,
            contact,
            is_paid,
            stance: Some(opening.stance),
            free: opening.free,
            movement: opening.movement,
            cancels: opening.cancels,
            motion_used: side.input.motion_used,
            press_tick: selection.press.map_or(0, |press| press.tick),
            precedence: (!opening.free || cost > 0).then(|| selection.precedence()),
            changes: MoveChanges::default(),
        }
    }

    pub(super) fn record_change(&mut self, store: Store, change: Number) {
        let changes = &mut self.changes;
        match store {
            Store::Health => changes.health += change.to_num::<i32>(),
            Store::Meter => changes.meter += change.to_num::<i32>(),
            Store::Variable(index) => {
                let total = &mut changes.variables[usize::from(index)];
                *total = total.saturating_add(change.saturating_to_num());
            }
            Store::MoveVariable(_) => {}
        }
    }

    pub(super) fn record_spawn(&mut self, index: usize) {
        self.changes.spawned |= 1 << index;
    }

    /// Renumbers its moves. Returns none if the edit has changed what its indexes mean.
    pub(super) fn migrate(&mut self, old: &Fighter, new: &Fighter) -> Option<()> {
        let [move_id, previous] = [self.move_id, self.previous].map(|id| new.find(&old.get(id).id));
        let (before, after) = (old.get(self.move_id), new.get(move_id?));
        (self.move_id, self.previous) = (move_id?, previous?);
        let has_same_layout = before.cancels.len() == after.cancels.len()
            && before.frames.len() == after.frames.len()
            && old.file.variables.keys().eq(new.file.variables.keys());
        has_same_layout.then_some(())
    }
}

impl Side {
    /// Puts back the state at the first press, as far as the conditions of a move can read it.
    fn restore_chord_origin(&mut self, rules: &Rules, slot: Slot) {
        let (origin, fighter) = (self.chord_origin, &rules.fighters[slot]);
        self.health = (self.health - origin.changes.health).clamp(1, fighter.health);
        self.meter = (self.meter - origin.changes.meter).clamp(0, rules.game.max_meter());
        let changes = origin.changes.variables.into_iter().zip(&fighter.variables);
        for (value, (change, variable)) in self.variables.iter_mut().zip(changes) {
            *value = actions::bounded(Number::from(*value) - Number::from(change), variable);
        }
        self.leaving |= origin.changes.spawned & (self.spawned | self.arriving);
        self.input.motion_used = origin.motion_used;
        let body = self.fighter_mut();
        (body.move_id, body.previous, body.frame) = (origin.move_id, origin.previous, origin.frame);
        (body.time, body.contact, body.is_paid) = (origin.time, origin.contact, origin.is_paid);
        if origin.stance != Some(Stance::Air) {
            (body.position.y, body.velocity.y) = (Fix::ZERO, Fix::ZERO);
        }
    }
}

impl Tick<'_> {
    /// Whether what `at` does now would have to be undone for a chord.
    #[inline]
    pub(super) fn is_revocable(&self, at: At) -> bool {
        self.state[at].yields_to_chord && !self.in_fighter_tick_rule
    }
}

/// The buttons that a chord must include to replace the fighter's move, or none.
#[inline(always)]
pub(super) fn get_replaceable_buttons(tick: &Tick, slot: Slot) -> Buttons {
    let body = tick.state.sides[slot].fighter();
    let is_early = || body.time <= u16::from(tick.rules.game.timing.chord) + 1 && body.contact.is_none();
    if body.yields_to_chord && is_early() { body.began_with } else { 0 }
}

/// The chord that replaces the fighter's move, with the opening that allows it. The state is left unchanged.
fn select_chord<'a>(tick: &mut Tick<'a>, slot: Slot, explain: bool) -> Option<(Opening<'a>, Selection<'a>)> {
    let (chord, side) = (get_replaceable_buttons(tick, slot), &tick.state.sides[slot]);
    let buffered = side.input.places().map(|index| side.input.press_at(index).buttons);
    let buttons = buffered.fold(side.input.held.buttons(), |all, buttons| all | buttons);
    if chord == 0 || buttons & !chord == 0 || tick.state.phase != RoundPhase::Fight {
        return None;
    }
    let (saved, ChordOrigin { free, movement, cancels, stance, press_tick, precedence, .. }) =
        (*side, side.chord_origin);
    let stance = stance?;
    tick.state.sides[slot].restore_chord_origin(tick.rules, slot);
    let opening =
        Opening { slot, doing: tick.move_of(At::fighter(slot)), stance, free, movement, cancels, chord };
    if explain {
        choose::note_refusals(tick, opening, chord);
    }
    let selection = choose::select_command(tick, opening);
    tick.state.sides[slot] = saved;
    let last_tick = press_tick + u32::from(tick.rules.game.timing.chord);
    let would_have_won = |selection: &Selection| {
        precedence.is_none_or(|first| {
            selection.press.is_some_and(|press| press.tick <= last_tick) && selection.precedence() > first
        })
    };
    Some((opening, selection.filter(would_have_won)?))
}

/// Starts a chord in place of the fighter's move, and says whether there was one.
#[inline(never)]
pub(super) fn replace_move(tick: &mut Tick, slot: Slot) -> bool {
    let Some((opening, selection)) = select_chord(tick, slot, tick.cues.explains()) else { return false };
    // The replaced move's exit rules run first, so that they are undone with the rest.
    events::fire(tick, At::fighter(slot), Event::Exit);
    tick.state.sides[slot].restore_chord_origin(tick.rules, slot);
    choose::begin(tick, opening, selection);
    true
}

/// Ends the freeze of a move that a chord is about to replace. Says whether the match is then not frozen.
#[inline(never)]
pub(super) fn cancel_replaced_freezes(tick: &mut Tick) -> bool {
    let now = tick.state.tick;
    let is_replaced = Slot::BOTH
        .map(|slot| tick.state.sides[slot].freeze_end >= now && select_chord(tick, slot, false).is_some());
    if is_replaced.contains(&true) {
        for slot in Slot::BOTH.into_iter().filter(|&slot| is_replaced[slot]) {
            tick.state.sides[slot].freeze_end = 0;
        }
        let end = tick.state.sides[0].freeze_end.max(tick.state.sides[1].freeze_end);
        tick.state.freeze = tick.state.freeze.min((end + 1).saturating_sub(now) as u16);
    }
    tick.state.freeze == 0
}
