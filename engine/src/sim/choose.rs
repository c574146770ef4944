//! Phase 3: everyone who is not frozen advances in their move, or chooses another.

use super::chord::{self, ChordOrigin};
use super::{At, Note, Refusal, RoundPhase, Tick, events, playback, reactions, spawned};
use crate::data::{CancelOn, Event, Stance};
use crate::input::{Buttons, Press, PressKind, Sequence, members};
use crate::rules::{Cancel, Choice, Move, Store};
use crate::units::{Fix, Slot};

/// A motion that needs more than this added to its windows was not being attempted.
const NEAR_MISS_TICKS: u32 = 12;
/// With fewer commands on a button than these, reading each is quicker than first ruling some out.
const MANY_COMMANDS: usize = 24;

pub(super) fn moves(tick: &mut Tick) {
    take_turn(tick, Slot::P1);
    take_turn(tick, Slot::P2);
    for at in tick.state.spawned() {
        if !tick.state[at].frozen
            && playback::advance(tick, at, tick.move_of(at))
            && !events::fire(tick, at, Event::End)
        {
            playback::finish(tick, at);
        }
    }
}

#[inline(always)]
fn take_turn(tick: &mut Tick, slot: Slot) {
    if !tick.state.sides[slot].fighter().frozen {
        if !tick.state.is_held(slot) {
            act(tick, slot);
        }
        tick.state.sides[slot].input.age(tick.rules.game.timing.buffer);
    }
}

/// What a fighter may start on this tick.
#[derive(Clone, Copy)]
pub(super) struct Opening<'a> {
    pub slot: Slot,
    pub doing: &'a Move,
    pub stance: Stance,
    pub free: bool,
    /// The rank of the movement that is going on.
    pub movement: Option<u8>,
    /// The entries of the cancel list whose window is open, as bits.
    pub cancels: u32,
    /// If any, only a chord of these buttons and more may start. See [`chord`].
    pub chord: Buttons,
}

/// A command that may start now.
#[derive(Clone, Copy)]
pub(super) struct Selection<'a> {
    choice: &'a Choice,
    /// None for a command that is held.
    pub press: Option<Press>,
    /// The tick on which its motion was completed, or 0.
    completed: u32,
}

impl Selection<'_> {
    /// Of two commands that one press completes, the greater wins.
    pub fn precedence(self) -> (i8, u32, u16) {
        (self.choice.priority, self.completed, self.choice.rank)
    }
}

#[inline(always)]
fn act(tick: &mut Tick, slot: Slot) {
    let at = At::fighter(slot);
    let mut doing = tick.move_of(at);
    // A cancel that waited out the hitstop is judged against the tick of contact.
    let fresh = std::mem::take(&mut tick.state[at].fresh_contact);
    let at_contact = if fresh { open_cancels(tick, at, doing) } else { 0 };
    let mut over = if tick.state.sides[slot].stun.is_some() {
        let over = reactions::advance(tick, slot);
        doing = tick.move_of(at);
        over
    } else {
        playback::advance(tick, at, doing) || doing.while_held && !is_kept_up(tick, at, doing)
    };
    let mut cancels = at_contact;
    if over {
        if at_contact != 0 && choose(tick, slot, doing, false, at_contact) {
            return;
        }
        cancels = 0;
        if events::fire(tick, at, Event::End) {
            over = false;
        } else if doing.next.is_some() && !doing.free {
            playback::finish(tick, at);
            over = false;
        }
        doing = tick.move_of(at);
        if (over || doing.free && doing.stance != Stance::Air) && !tick.state[at].airborne() {
            tick.state[at].facing = tick.state.toward_opponent(slot);
        }
    }
    // A move is entered before anything can replace it, or a jump would never leave the floor.
    if !over && tick.state[at].due & Event::Enter.bit() != 0 {
        events::enter(tick, at, &mut 0);
        (doing, cancels) = (tick.move_of(at), 0);
    }
    if !over && !doing.cancels.is_empty() {
        cancels |= open_cancels(tick, at, doing);
    }
    if !choose(tick, slot, doing, over, cancels) && over {
        playback::finish(tick, at);
    }
}

fn is_kept_up(tick: &mut Tick, at: At, doing: &Move) -> bool {
    let (held, facing) = (tick.state.sides[at.slot].input.held, tick.state[at].facing);
    tick.state.phase == RoundPhase::Fight
        && doing.commands.iter().any(|command| command.is_held(held, facing))
        && doing.requires.as_ref().is_none_or(|requires| tick.holds(at, requires))
}

fn open_cancels(tick: &mut Tick, at: At, doing: &Move) -> u32 {
    let contact = tick.state[at].contact.unwrap_or(CancelOn::Whiff);
    let mut open = 0;
    for index in members(tick.frame_of(at).cancels) {
        let cancel = &doing.cancels[index];
        if cancel.on & contact.bit() != 0
            && cancel.last_ticks.is_none_or(|last| playback::ticks_left(tick, at) <= u32::from(last))
            && cancel.condition.as_ref().is_none_or(|condition| tick.holds(at, condition))
        {
            open |= 1 << index;
        }
    }
    open
}

/// Starts the best command that is allowed now, if there is one. `over` says that the move has run out.
#[inline(always)]
fn choose(tick: &mut Tick, slot: Slot, doing: &Move, over: bool, cancels: u32) -> bool {
    let replaceable = chord::get_replaceable_buttons(tick, slot);
    if replaceable != 0 && chord::replace_move(tick, slot) {
        return true;
    }
    let side = &tick.state.sides[slot];
    let free = over || doing.free && side.stun.is_none();
    if !free && cancels == 0 && !tick.cues.explains() || tick.state.phase != RoundPhase::Fight {
        return false;
    }
    let (movement, stance) = (doing.movement.filter(|_| !over), side.fighter().stance(doing));
    let opening = Opening { slot, doing, stance, free, movement, cancels, chord: 0 };
    if tick.cues.explains() {
        note_refusals(tick, opening, replaceable);
    }
    let Some(selection) = select_command(tick, opening) else { return false };
    begin(tick, opening, selection);
    true
}

#[inline(always)]
pub(super) fn select_command<'a>(tick: &mut Tick<'a>, opening: Opening) -> Option<Selection<'a>> {
    let buffered = tick.state.sides[opening.slot].input.has_buffered();
    let pressed = if buffered { best_pressed(tick, opening) } else { None };
    match best_held(tick, opening) {
        Some(held) if pressed.is_none_or(|pressed| outranks(held, pressed.choice)) => {
            Some(Selection { choice: held, press: None, completed: 0 })
        }
        _ => pressed,
    }
}

fn outranks(held: &Choice, pressed: &Choice) -> bool {
    held.priority > pressed.priority || pressed.movement.is_some() && held.movement > pressed.movement
}

/// The commands that a press might complete.
#[inline]
fn candidates<'a>(
    tick: &Tick<'a>,
    slot: Slot,
    press: &Press,
) -> impl Iterator<Item = &'a [Choice]> + use<'a> {
    let commands = &tick.fighter(slot).commands;
    let (buttons, other) = match press.kind {
        PressKind::Button => (press.buttons, None),
        PressKind::Release => (0, Some(&commands.releases)),
        PressKind::Direction => (0, Some(&commands.taps[usize::from(press.direction)])),
    };
    members(buttons.into()).map(|button| &commands.by_button[button]).chain(other).map(Vec::as_slice)
}

#[inline(never)]
fn best_pressed<'a>(tick: &mut Tick<'a>, opening: Opening) -> Option<Selection<'a>> {
    let slot = opening.slot;
    let mut best = None;
    for place in tick.state.sides[slot].input.places() {
        let press = tick.state.sides[slot].input.press_at(place);
        // A button always wins over a dash, or the press would be delayed.
        let has_button = press.kind != PressKind::Direction;
        let merit_of =
            |choice: &Choice, completed| (choice.priority, has_button, completed, press.tick, choice.rank);
        for choices in candidates(tick, slot, &press) {
            let held = match choices.len() {
                ..MANY_COMMANDS => Sequence::ANY,
                _ => {
                    Sequence::before(&tick.state.sides[slot].input, &press, *tick.fighter(slot).commands.span)
                }
            };
            for choice in choices.iter().filter(|choice| held.includes(*choice.needs)) {
                // They are filed best first, so the rest could do no better either.
                if best.is_some_and(|(_, _, best)| merit_of(choice, press.tick) <= best) {
                    break;
                }
                if !choice.command.is_triggered_by(&press) || barred(opening, choice).is_some() {
                    continue;
                }
                let Some(completed) = completed(tick, opening, choice, &press, 0) else { continue };
                let merit = merit_of(choice, completed);
                if best.is_none_or(|(_, _, best)| merit > best) && unmet(tick, slot, choice).is_none() {
                    best = Some((choice, press, merit));
                }
            }
        }
    }
    best.map(|(choice, press, (_, _, completed, ..))| Selection { choice, press: Some(press), completed })
}

#[inline(always)]
fn best_held<'a>(tick: &mut Tick<'a>, opening: Opening) -> Option<&'a Choice> {
    let side = &tick.state.sides[opening.slot];
    let (held, body) = (side.input.held, side.fighter());
    let current = body.move_id;
    let choices = &tick.fighter(opening.slot).commands.held[usize::from(held.direction(body.facing))];
    for choice in choices {
        // What is merely still held does not restart itself, nor displace its equal.
        let goes_on = opening.movement.is_some() && choice.movement <= opening.movement;
        if !goes_on
            && (choice.starts != current || !opening.doing.while_held)
            && choice.command.buttons & !held.buttons() == 0
            && barred(opening, choice).is_none()
            && unmet(tick, opening.slot, choice).is_none()
        {
            return Some(choice);
        }
    }
    None
}

/// When the command's motion was completed: 0 if it needs none.
#[inline]
fn completed(tick: &Tick, opening: Opening, choice: &Choice, press: &Press, slack: u32) -> Option<u32> {
    let Some(motion) = &choice.command.motion else { return Some(0) };
    let history = &tick.state.sides[opening.slot].input;
    let completed = motion.completed(history, press, slack)?;
    (completed > history.motion_used).then_some(completed)
}

/// Whether the command has all of `buttons`, which are not none, and more.
#[inline]
fn extends_chord(choice: &Choice, buttons: Buttons) -> bool {
    buttons != 0 && choice.command.buttons != buttons && choice.command.buttons & buttons == buttons
}

/// Why the fighter's state rules a command out, if it does.
#[inline(always)]
fn barred(opening: Opening, choice: &Choice) -> Option<Refusal> {
    if choice.from & opening.stance.bit() == 0 {
        return Some(Refusal::Stance(opening.stance));
    }
    if opening.chord != 0 && !extends_chord(choice, opening.chord) {
        return Some(Refusal::Busy);
    }
    if members(opening.cancels).any(|index| opening.doing.cancels[index].lists(choice)) {
        return None;
    }
    let outranked = choice.movement.is_some() && choice.movement < opening.movement;
    if !opening.free || outranked {
        return Some(Refusal::Busy);
    }
    choice.follow_up.then_some(Refusal::FollowUpOnly)
}

/// Which of its move's own conditions a command fails, if any.
pub(super) fn unmet(tick: &mut Tick, slot: Slot, choice: &Choice) -> Option<Refusal> {
    let (wanted, side) = (tick.fighter(slot).get(choice.starts), &tick.state.sides[slot]);
    let distance: Fix = side.fighter().position.x.dist(tick.seen[slot.other()].position.x);
    if let Some(within) = choice.within.filter(|&within| distance > within) {
        Some(Refusal::TooFar { within, distance })
    } else if side.meter < i32::from(wanted.cost) {
        Some(Refusal::Meter { needs: wanted.cost, has: side.meter })
    } else if wanted.spawns.iter().any(|&id| spawned::at_limit(tick, slot, id)) {
        Some(Refusal::SpawnLimit)
    } else {
        let fails = wanted.requires.as_ref().is_some_and(|test| !tick.holds(At::fighter(slot), test));
        fails.then_some(Refusal::Requires)
    }
}

#[inline(never)]
pub(super) fn begin(tick: &mut Tick, opening: Opening, selection: Selection) {
    let Selection { choice, press, .. } = selection;
    let (slot, begun) = (opening.slot, tick.fighter(opening.slot).get(choice.starts));
    let origin = ChordOrigin::capture(&tick.state.sides[slot], opening, selection, begun.cost);
    if opening.chord == 0 {
        playback::start(tick, At::fighter(slot), choice.starts);
    } else {
        playback::begin_successor(tick, At::fighter(slot), choice.starts);
    }
    let pressed = press.map_or(tick.state.tick, |press| press.tick);
    tick.cues.note(Note::Started { slot, started: choice.starts, pressed });
    let side = &mut tick.state.sides[slot];
    let meter =
        (side.meter - i32::from(begun.cost) + i32::from(begun.gain)).clamp(0, tick.rules.game.max_meter());
    side.chord_origin = origin;
    side.chord_origin.record_change(Store::Meter, (meter - side.meter).into());
    side.meter = meter;
    if press.is_some() {
        side.input.consume(pressed);
        if choice.command.motion.is_some() && choice.command.buttons != 0 {
            side.input.motion_used = pressed;
        }
    } else {
        side.input.consume_held(&choice.command);
    }
    if let Some(hold) = side.hold.as_mut().filter(|hold| hold.by == 0) {
        hold.outlived |= opening.free && opening.chord == 0;
    }
    let body = side.fighter_mut();
    // A cancel leaves what was paid for, unless it is into a follow-up.
    body.is_paid &= begun.cost > 0 || choice.follow_up;
    body.began_with = choice.command.buttons;
    body.yields_to_chord = press.is_some();
}

/// Chords that extend `replaceable` are explained by the opening at their first press, and the rest by the current one.
#[cold]
pub(super) fn note_refusals(tick: &mut Tick, opening: Opening, replaceable: Buttons) {
    let slot = opening.slot;
    for place in tick.state.sides[slot].input.places() {
        let press = tick.state.sides[slot].input.press_at(place);
        for choice in candidates(tick, slot, &press).flatten() {
            if !choice.command.is_triggered_by(&press)
                || extends_chord(choice, replaceable) != (opening.chord != 0)
            {
                continue;
            }
            let made = |&slack: &u32| completed(tick, opening, choice, &press, slack).is_some();
            let why = match ((0..=NEAR_MISS_TICKS).find(made), barred(opening, choice)) {
                (None, _) => None,
                (_, Some(Refusal::Busy)) => Some(why_busy(tick, opening, choice)),
                (_, Some(why)) => Some(why),
                (Some(0), None) => unmet(tick, slot, choice),
                (Some(late), None) => Some(Refusal::MotionLate(late)),
            };
            if let Some(why) = why {
                tick.cues.note(Note::Refused { slot, wanted: choice.starts, pressed: press.tick, why });
            }
        }
    }
}

fn why_busy(tick: &Tick, opening: Opening, choice: &Choice) -> Refusal {
    let at = At::fighter(opening.slot);
    let in_window = |index: usize, cancel: &Cancel| {
        tick.frame_of(at).cancels >> index & 1 != 0
            && cancel.last_ticks.is_none_or(|last| playback::ticks_left(tick, at) <= u32::from(last))
    };
    let listing = opening.doing.cancels.iter().enumerate().filter(|(_, cancel)| cancel.lists(choice));
    match listing.map(|(index, cancel)| in_window(index, cancel)).max() {
        None => Refusal::Busy,
        Some(false) => Refusal::OutsideWindow,
        Some(true) => Refusal::CancelCondition,
    }
}
