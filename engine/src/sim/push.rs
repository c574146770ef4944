//! Phase 6: walls, push boxes, sides, facing and the camera.

use super::{At, Match, Tick, playback, reactions};
use crate::data::{BoxKind, Event, Outcome};
use crate::units::{Facing, Fix, Rect, Slot, within};

pub(super) fn separate(tick: &mut Tick) {
    let walls = tick.state.walls(tick.rules);
    let holding = tick.state.sides.iter().any(|side| side.hold.is_some());
    if holding {
        shift_throws_inside(tick.state, walls);
    }
    if tick.state.sides.iter().any(|side| !(walls[0]..=walls[1]).contains(&side.fighter().position.x)) {
        stop_at_walls(tick, walls);
    }
    let boxes = push_boxes(tick).filter(|_| !holding);
    // Boxes that stayed level cannot have passed each other, however fast they went.
    if !(boxes.is_some() && tick.state.level && !tick.teleported) {
        take_sides(tick, holding);
    }
    tick.state.level = boxes.is_some();
    if let Some(boxes) = boxes {
        push_apart(tick.state, boxes, walls);
    }
    tick.each_player(|tick, slot| {
        let body = tick.state.sides[slot].fighter_mut();
        if !body.frozen {
            body.travel = body.position.x.dist(tick.seen[slot].position.x);
            if tick.state.toward_opponent(slot) != tick.state.sides[slot].fighter().facing {
                turn(tick, slot);
            }
        }
    });
    follow_with_camera(tick);
}

#[inline]
fn x_of(state: &mut Match, slot: Slot) -> &mut Fix {
    &mut state.sides[slot].fighter_mut().position.x
}

/// How far `x` must move to be between the walls.
#[inline]
fn way_inside(x: Fix, [left, right]: [Fix; 2]) -> Fix {
    x.max(left).min(right) - x
}

/// Holder and victim move together, so that the authored offset stays.
fn shift_throws_inside(state: &mut Match, walls: [Fix; 2]) {
    for slot in Slot::BOTH {
        let Some(hold) = state.sides[slot].hold else { continue };
        let pair = [At { slot, index: hold.by }, At::fighter(slot.other())];
        for at in pair {
            let shift = way_inside(state[at].position.x, walls);
            for at in pair {
                state[at].position.x += shift;
            }
        }
    }
}

#[inline(never)]
fn stop_at_walls(tick: &mut Tick, walls: [Fix; 2]) {
    let shifts = Slot::BOTH.map(|slot| way_inside(*x_of(tick.state, slot), walls));
    let mut recoils = [Fix::ZERO; 2];
    for slot in Slot::BOTH.into_iter().filter(|&slot| shifts[slot] != 0) {
        *x_of(tick.state, slot) += shifts[slot];
        tick.raise(At::fighter(slot), Event::Wall);
        let into_wall = tick.slides[slot].signum() == -shifts[slot].signum();
        if into_wall && tick.state.sides[slot].stun.is_some_and(|stun| stun.recoils) {
            recoils[slot.other()] = within(shifts[slot], tick.slides[slot].abs());
        }
        reactions::meet_wall(tick, slot);
    }
    for slot in Slot::BOTH {
        let x = x_of(tick.state, slot);
        *x += recoils[slot];
        *x += way_inside(*x, walls);
    }
}

/// Each fighter's push box as its frame has it, if both have one and the two are level.
#[inline]
fn push_boxes<'a>(tick: &Tick<'a>) -> Option<[&'a Rect; 2]> {
    let push_box = |slot| {
        let at = At::fighter(slot);
        let push = tick
            .frame_of(at)
            .push
            .as_ref()
            .filter(|_| tick.state.lacks(tick.rules, at) & BoxKind::Push.bit() == 0)?;
        Some((push, push.placed(tick.state[at].position, Facing::Right)))
    };
    let [(first, a), (second, b)] = [push_box(Slot::P1)?, push_box(Slot::P2)?];
    (a.level_with(b) && tick.rules.game.contacts.gives(Outcome::Push)).then_some([first, second])
}

fn take_sides(tick: &mut Tick, holding: bool) {
    let (left, right) = (tick.state.left, tick.state.left.other());
    let (left_x, right_x) = (*x_of(tick.state, left), *x_of(tick.state, right));
    if left_x <= right_x {
        return;
    }
    let camera = &tick.rules.game.camera;
    // However wide they are, the corners do not overlap, or one side would be favoured.
    let corner = (tick.rules.stage.half_width - camera.margin.0 - camera.corner.0).max(Fix::ZERO);
    if !holding && left_x <= -corner {
        *x_of(tick.state, right) = left_x;
    } else if !holding && right_x >= corner {
        *x_of(tick.state, left) = right_x;
    } else {
        tick.state.left = right;
    }
}

#[inline]
fn push_apart(state: &mut Match, boxes: [&Rect; 2], walls: [Fix; 2]) {
    let (left, right) = (state.left, state.left.other());
    let [first, second] = Slot::BOTH.map(|slot| state.sides[slot].fighter());
    let (first, second) =
        (boxes[0].placed(first.position, first.facing), boxes[1].placed(second.position, second.facing));
    let overlap = if left == Slot::P1 { first.max.x - second.min.x } else { second.max.x - first.min.x };
    if overlap <= Fix::ZERO {
        return;
    }
    let half = (overlap + Fix::DELTA) / 2;
    let (left_x, right_x) = (*x_of(state, left) - half, *x_of(state, right) + half);
    // What a wall does not let one take, the other takes.
    let shift = (walls[0] - left_x).max(Fix::ZERO) + (walls[1] - right_x).min(Fix::ZERO);
    for (slot, x) in [(left, left_x + shift), (right, right_x + shift)] {
        *x_of(state, slot) = x + way_inside(x, walls);
    }
}

#[inline(never)]
fn turn(tick: &mut Tick, slot: Slot) {
    let (at, roles) = (At::fighter(slot), &tick.fighter(slot).roles);
    if !tick.state.is_free(tick.rules, slot) || tick.state[at].airborne() {
        return;
    }
    tick.state[at].facing = tick.state.toward_opponent(slot);
    match tick.state[at].move_id {
        id if id == roles.stand => playback::start(tick, at, roles.turn),
        id if id == roles.crouch => playback::start(tick, at, roles.crouch_turn),
        _ => {}
    }
}

#[inline]
fn follow_with_camera(tick: &mut Tick) {
    let (game, state) = (&tick.rules.game, &mut *tick.state);
    let middle = (*x_of(state, Slot::P1) + *x_of(state, Slot::P2)) / 2;
    let target = within(middle, tick.rules.stage.half_width - game.half_view());
    state.camera += within(target - state.camera, game.camera.speed.0);
}
