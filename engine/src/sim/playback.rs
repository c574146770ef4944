//! Starting a move, and playing through its frames.

use super::{At, Body, Tick, events, reactions};
use crate::data::Event;
use crate::input::Input;
use crate::rules::{Ending, Fighter, Move, MoveId};
use crate::units::{Fix, Vec2};

/// The most ticks of animation that one tick plays, however short a stun or fast a walk.
pub(super) const FASTEST: Fix = Fix::const_from_int(16);

impl Body {
    pub(super) fn begin(&mut self, fighter: &Fighter, id: MoveId, late: bool) {
        let begun = fighter.get(id);
        if !begun.keep_velocity {
            self.velocity = Vec2::ZERO;
        }
        self.acceleration = Vec2::ZERO;
        self.friction = Fix::ZERO;
        self.gravity = if begun.spawned.is_some() { Fix::ZERO } else { fighter.gravity };
        self.previous = std::mem::replace(&mut self.move_id, id);
        self.time = u16::from(!late);
        self.due |= Event::Enter.bit();
        self.seek(0);
        self.rearm();
        self.contact = None;
        self.fresh_contact = false;
        self.armor_used = 0;
        self.yields_to_chord = false;
        self.is_paid = begun.cost > 0;
        self.follow_with = None;
    }

    pub(super) fn seek(&mut self, frame: u16) {
        self.frame = frame;
        self.progress = Fix::ZERO;
        self.due |= Event::Frame.bit();
    }

    pub(super) fn rearm(&mut self) {
        (self.landed, self.landed_on_spawned, self.clashed) = (0, 0, 0);
    }
}

/// Leaves the current move, and any reaction, for another.
pub(super) fn start(tick: &mut Tick, at: At, id: MoveId) {
    if at.is_fighter() && tick.state.sides[at.slot].stun.is_some() {
        reactions::recover(tick, at.slot);
    }
    events::fire(tick, at, Event::Exit);
    begin_successor(tick, at, id);
}

/// Begins a move that follows from the current one, whose exit rules have run.
pub(super) fn begin_successor(tick: &mut Tick, at: At, id: MoveId) {
    let (fighter, late, was_paid) = (tick.fighter(at.slot), tick.late, tick.state[at].is_paid);
    tick.state[at].begin(fighter, id, late);
    tick.state[at].is_paid |= was_paid && !fighter.get(id).free;
}

/// Changes the move and nothing else.
pub(super) fn replace(tick: &mut Tick, at: At, id: MoveId) {
    events::fire(tick, at, Event::Exit);
    let (fighter, late) = (tick.fighter(at.slot), tick.late);
    tick.state[at].begin(fighter, id, late);
}

/// Goes on from a move that is over: to its `next`, or else to doing nothing.
pub(super) fn finish(tick: &mut Tick, at: At) {
    let (roles, side) = (&tick.fighter(at.slot).roles, &tick.state.sides[at.slot]);
    let next = match tick.move_of(at).next {
        Some(next) => next,
        None if !at.is_fighter() => return tick.state.sides[at.slot].leaving |= 1 << at.index,
        None if side.fighter().airborne() => roles.fall,
        None if side.input.held.has(Input::DOWN) => roles.crouch,
        None => roles.stand,
    };
    start(tick, at, next);
}

/// Plays one more tick of a move at its own pace, and says whether it has run out.
#[inline(always)]
pub(super) fn advance(tick: &mut Tick, at: At, playing: &Move) -> bool {
    let rate = match playing.pace {
        Some(pace) => tick.state[at].travel.saturating_div(pace).min(FASTEST),
        None => Fix::ONE,
    };
    advance_by(tick, at, playing, rate)
}

#[inline(always)]
pub(super) fn advance_by(tick: &mut Tick, at: At, playing: &Move, rate: Fix) -> bool {
    let body = &mut tick.state[at];
    body.time = body.time.saturating_add(1);
    if body.time == 1 {
        return false;
    }
    body.progress += rate;
    body.progress >= playing.frames[usize::from(body.frame)].ticks && next_frame(tick, at, playing)
}

#[inline(never)]
fn next_frame(tick: &mut Tick, at: At, playing: &Move) -> bool {
    loop {
        let index = tick.state[at].frame;
        let frame = &playing.frames[usize::from(index)];
        let spare = tick.state[at].progress - frame.ticks;
        if spare < Fix::ZERO {
            return false;
        }
        let waiting = frame.until.as_ref().is_some_and(|until| !tick.holds(at, until));
        let next = match playing.ending {
            _ if waiting => None,
            _ if usize::from(index) + 1 < playing.frames.len() => Some(index + 1),
            Ending::LoopFrom(first) => Some(first),
            Ending::Hold | Ending::Finish => None,
        };
        let body = &mut tick.state[at];
        let Some(next) = next else {
            body.progress = frame.ticks - Fix::ONE;
            return !waiting && playing.ending == Ending::Finish;
        };
        body.seek(next);
        body.progress = spare;
    }
}

/// The ticks of the move, or of the stun, that are left, this one included.
pub(super) fn ticks_left(tick: &Tick, at: At) -> u32 {
    if let Some(stun) = tick.state.sides[at.slot].stun.filter(|_| at.is_fighter()) {
        return stun.left.map_or(u32::MAX, |left| u32::from(left) + 1);
    }
    let played = tick.frame_of(at).start + tick.state[at].progress.to_num::<u32>();
    tick.move_of(at).ticks.saturating_sub(played)
}
