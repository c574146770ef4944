//! Phases 4 and 9: run the rules that are due.

use super::{At, CueKind, Limit, Tick, actions, playback};
use crate::data::Event;
use crate::input::members;
use crate::limits;
use crate::rules::{MoveId, RuleSet};
use crate::units::Slot;

const ENTERING: u32 = Event::Enter.bit() | Event::Frame.bit();

pub(super) fn run_frame_rules(tick: &mut Tick) {
    run_frame_rules_of(tick, At::fighter(Slot::P1));
    run_frame_rules_of(tick, At::fighter(Slot::P2));
    for at in tick.state.spawned() {
        run_frame_rules_of(tick, at);
    }
}

#[inline(always)]
fn run_frame_rules_of(tick: &mut Tick, at: At) {
    if !tick.state[at].frozen {
        let mut jumps = 0;
        if tick.state[at].due & ENTERING != 0 {
            enter(tick, at, &mut jumps);
        }
        if fire(tick, at, Event::Tick) {
            enter(tick, at, &mut jumps);
        }
    }
}

/// Runs what belongs to a new move and a new frame, until the rules stop jumping to others.
pub(super) fn enter(tick: &mut Tick, at: At, jumps: &mut usize) {
    while tick.state[at].due & ENTERING != 0 {
        if *jumps > limits::GOTOS {
            return tick.report(Limit::Gotos, at);
        }
        let (entered, frame) = (tick.move_of(at), tick.frame_of(at));
        let body = &mut tick.state[at];
        let (move_id, position) = (body.move_id, body.position);
        let event = if body.due & Event::Enter.bit() != 0 { Event::Enter } else { Event::Frame };
        body.due &= !event.bit();
        if event == Event::Enter {
            for (value, variable) in body.variables.iter_mut().zip(&entered.variables) {
                *value = variable.start.into();
            }
            actions::run(tick, at, move_id, &entered.on_enter);
        } else {
            actions::run(tick, at, move_id, &frame.actions);
            for &staged in frame.cues.iter() {
                tick.stage(CueKind::Show, at, position, staged);
            }
        }
        *jumps += usize::from(fire(tick, at, event));
    }
}

pub(super) fn run_contact_rules(tick: &mut Tick) {
    tick.each_body(|tick, at| {
        if tick.state[at].due & !ENTERING != 0 {
            run_contact_rules_of(tick, at);
        }
    });
}

#[inline(never)]
fn run_contact_rules_of(tick: &mut Tick, at: At) {
    let body = &mut tick.state[at];
    let (due, (move_id, frame)) = (body.due & !ENTERING, body.touched_in);
    body.due &= ENTERING;
    for event in members(due) {
        fire_in(tick, at, Event::ALL[event], move_id, frame);
    }
    if let Some(next) = tick.state[at].follow_with.take() {
        playback::start(tick, at, next);
    }
}

impl Tick<'_> {
    /// Has an event's rules run once contacts are settled, as rules of the move that it is in now.
    pub(super) fn raise(&mut self, at: At, event: Event) {
        let body = &mut self.state[at];
        if body.due & !ENTERING == 0 {
            body.touched_in = (body.move_id, body.frame);
        }
        body.due |= event.bit();
    }
}

/// Runs the current move's rules for an event, and says whether they changed the move or frame.
#[inline(always)]
pub(super) fn fire(tick: &mut Tick, at: At, event: Event) -> bool {
    fire_in(tick, at, event, tick.state[at].move_id, tick.state[at].frame)
}

#[inline(always)]
fn fire_in(tick: &mut Tick, at: At, event: Event, move_id: MoveId, frame: u16) -> bool {
    let fighter = tick.fighter(at.slot);
    let mut fire = |set: &RuleSet| set.hears(event) && run(tick, at, event, set, move_id, frame);
    let jumped = fire(&fighter.get(move_id).rules);
    // The fighter's timers must not miss a tick, but a move that was left has no entry or end.
    let stale = jumped && matches!(event, Event::Enter | Event::Frame | Event::End);
    at.is_fighter() && !stale && fire(&fighter.rules) || jumped
}

/// Runs rules in order until one changes the move or frame, and says whether one did.
#[inline(never)]
fn run(tick: &mut Tick, at: At, event: Event, set: &RuleSet, move_id: MoveId, frame: u16) -> bool {
    tick.in_fighter_tick_rule = event == Event::Tick && std::ptr::eq(set, &tick.fighter(at.slot).rules);
    let jumped = set.rules.iter().any(|rule| {
        rule.events & event.bit() != 0
            && rule.frames.as_ref().is_none_or(|frames| frames[usize::from(frame)])
            && rule.last_ticks.is_none_or(|last| playback::ticks_left(tick, at) <= u32::from(last))
            && rule.condition.as_ref().is_none_or(|condition| tick.holds(at, condition))
            && actions::run(tick, at, move_id, &rule.actions)
    });
    tick.in_fighter_tick_rule = false;
    jumped
}
