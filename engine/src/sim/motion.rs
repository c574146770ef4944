//! Phase 5: move, land, and place held victims.

use super::{At, Body, Tick, events, playback, reactions};
use crate::data::{Event, Stance};
use crate::limits;
use crate::units::{Fix, Slot, Vec2, fraction, within};

const FARTHEST: Fix = Fix::const_from_int(limits::DISTANCE);
const FASTEST: Fix = Fix::const_from_int(limits::SPEED);

pub(super) fn advance(tick: &mut Tick) {
    move_fighter(tick, Slot::P1);
    move_fighter(tick, Slot::P2);
    for at in tick.state.spawned() {
        let owner = *tick.state.sides[at.slot].fighter();
        let body = &mut tick.state[at];
        if let Some(beside) = body.beside {
            (body.position, body.facing) = (owner.position, owner.facing);
            displace(body, beside.facing(owner.facing));
        } else if !body.frozen {
            let airborne = body.airborne();
            if fly(body) && airborne {
                land(tick, at);
            }
            let body = &mut tick.state[at];
            body.travel = body.velocity.x.abs();
        }
    }
    for slot in Slot::BOTH {
        if let Some(hold) = tick.state.sides[slot].hold {
            let holder = tick.state[At { slot, index: hold.by }];
            let victim = tick.state.sides[slot.other()].fighter_mut();
            victim.position = holder.position;
            displace(victim, hold.placement.at.facing(holder.facing));
            victim.facing = if hold.placement.turned { holder.facing } else { -holder.facing };
        }
    }
}

#[inline(always)]
fn move_fighter(tick: &mut Tick, slot: Slot) {
    if tick.state.sides[slot].fighter().frozen || tick.state.is_held(slot) {
        return;
    }
    let side = &mut tick.state.sides[slot];
    let mut awaits_landing = side.fighter().airborne() || tick.seen[slot].position.y > Fix::ZERO;
    if let Some(stun) = &mut side.stun {
        awaits_landing |= stun.left.is_none();
        if stun.slide_ticks > 0 {
            // Slows evenly to a stop, and covers the whole distance.
            let step = fraction(stun.slide, 2, i32::from(stun.slide_ticks) + 1);
            stun.slide -= step;
            stun.slide_ticks -= 1;
            side.bodies[0].position.x += step;
            tick.slides[slot] = step;
        }
    }
    let (at, stunned) = (At::fighter(slot), side.stun.is_some());
    if fly(side.fighter_mut()) && (awaits_landing || !stunned && tick.move_of(at).stance == Stance::Air) {
        land(tick, at);
    }
}

/// Moves a body by its speed, and says whether it ends on the floor.
#[inline(always)]
fn fly(body: &mut Body) -> bool {
    if body.velocity == Vec2::ZERO && body.acceleration == Vec2::ZERO && body.position.y == Fix::ZERO {
        return true;
    }
    displace(body, body.velocity);
    let on_floor = body.position.y == Fix::ZERO;
    let Vec2 { x, y } = body.velocity + body.acceleration;
    body.velocity.x = within(x - within(x, body.friction), FASTEST);
    let y = if on_floor { body.acceleration.y.max(Fix::ZERO) } else { y - body.gravity };
    body.velocity.y = within(y, FASTEST);
    on_floor
}

/// Nobody goes through the floor, or beyond where arithmetic is safe.
#[inline]
pub(super) fn displace(body: &mut Body, by: Vec2) {
    let Vec2 { x, y } = body.position + by;
    body.position = Vec2 { x: within(x, FARTHEST), y: y.max(Fix::ZERO).min(FARTHEST) };
}

#[inline(never)]
fn land(tick: &mut Tick, at: At) {
    if events::fire(tick, at, Event::Land) {
        return;
    }
    if at.is_fighter() && tick.state.sides[at.slot].stun.is_some() {
        return reactions::land(tick, at.slot);
    }
    let doing = tick.move_of(at);
    let usual = (at.is_fighter() && doing.stance == Stance::Air).then_some(tick.fighter(at.slot).roles.land);
    if let Some(next) = doing.land.or(usual) {
        playback::start(tick, at, next);
    }
}
