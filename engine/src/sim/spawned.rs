//! The pools of projectiles and assists.

use super::{At, Body, Limit, Tick, motion, playback};
use crate::data::BoxKind;
use crate::input::members;
use crate::limits;
use crate::rules::MoveId;
use crate::units::{Fix, Slot, Vec2};

/// How many of a player's projectiles or assists were spawned as this move and are not yet spent.
pub(super) fn count(tick: &Tick, slot: Slot, id: MoveId) -> usize {
    let side = &tick.state.sides[slot];
    let present = members(((side.spawned | side.arriving) & !side.leaving).into());
    present.filter(|&index| side.bodies[index].spawned_as == id && !side.bodies[index].spent).count()
}

pub(super) fn at_limit(tick: &Tick, slot: Slot, id: MoveId) -> bool {
    let limit = tick.fighter(slot).get(id).spawned.and_then(|spawned| spawned.limit);
    limit.is_some_and(|limit| count(tick, slot, id) >= usize::from(limit))
}

pub(super) fn spawn(tick: &mut Tick, by: At, id: MoveId, offset: Vec2, velocity: Vec2) {
    if at_limit(tick, by.slot, id) {
        return;
    }
    let (fighter, parent) = (tick.fighter(by.slot), tick.state[by]);
    let life = fighter.get(id).spawned.unwrap_or_default();
    let side = &mut tick.state.sides[by.slot];
    let index = (side.spawned | side.arriving | 1).trailing_ones() as usize;
    if index > limits::SPAWNED {
        return tick.report(Limit::Spawned, by);
    }
    let mut body = Body {
        position: parent.position,
        facing: parent.facing,
        began_with: parent.began_with,
        reflected: parent.reflected,
        move_id: parent.move_id,
        spawned_as: id,
        spawned_during: side.fighter().move_id,
        durability: life.durability,
        beside: life.follow.then_some(offset.facing(parent.facing)),
        ..Body::default()
    };
    motion::displace(&mut body, offset);
    body.begin(fighter, id, true);
    body.is_paid |= parent.is_paid;
    body.velocity = velocity;
    side.bodies[index] = body;
    side.arriving |= 1 << index;
    if tick.is_revocable(by) {
        tick.state.sides[by.slot].chord_origin.record_spawn(index);
    }
}

/// Removes those spawned as one move, or else the body itself.
pub(super) fn despawn(tick: &mut Tick, at: At, which: Option<MoveId>) {
    let side = &mut tick.state.sides[at.slot];
    for index in members((side.spawned | side.arriving).into()) {
        if which.map_or(index == usize::from(at.index), |id| side.bodies[index].spawned_as == id) {
            side.leaving |= 1 << index;
        }
    }
}

/// The end of phase 9: what is spent or out of time leaves, and what was spawned arrives.
#[inline]
pub(super) fn commit(tick: &mut Tick) {
    if tick.state.sides.iter().all(|side| side.spawned | side.arriving == 0) {
        return;
    }
    // Half as far again as the view's edge, so that nothing vanishes in sight.
    let range = tick.rules.game.half_view() * 3 / 2;
    for at in tick.state.spawned() {
        age(tick, at, range);
    }
    for side in &mut tick.state.sides {
        for index in members(side.leaving.into()) {
            side.bodies[index] = Body::default();
        }
        side.spawned = (side.spawned | side.arriving) & !side.leaving;
        (side.arriving, side.leaving, side.projectile_near) = (0, 0, false);
    }
    if tick.rules.game.guard.proximity > Fix::ZERO {
        note_nearness(tick);
    }
}

fn note_nearness(tick: &mut Tick) {
    let reach = tick.rules.game.guard.proximity;
    for at in tick.state.spawned() {
        let (strikes, x) = (tick.frame_of(at).kinds & BoxKind::STRIKES != 0, tick.state[at].position.x);
        let target = tick.state.team(at).other();
        let target = &mut tick.state.sides[target];
        target.projectile_near |= strikes && target.fighter().position.x.dist(x) < reach;
    }
}

/// Beyond `range` from the camera, a body leaves.
fn age(tick: &mut Tick, at: At, range: Fix) {
    let life = tick.fighter(at.slot).get(tick.state[at].spawned_as).spawned.unwrap_or_default();
    let camera = tick.state.camera;
    let body = &mut tick.state[at];
    body.age = body.age.saturating_add(u16::from(!body.frozen));
    let expired = !body.spent && life.lifetime.is_some_and(|lifetime| body.age >= lifetime);
    let used_up = expired || body.durability == Some(0);
    match life.spent.filter(|_| used_up && !body.spent) {
        Some(next) => {
            (body.spent, body.durability, body.hitstop) = (true, None, 0);
            playback::start(tick, at, next);
        }
        None if used_up || body.position.x.dist(camera) > range => {
            tick.state.sides[at.slot].leaving |= 1 << at.index;
        }
        None => {}
    }
}
