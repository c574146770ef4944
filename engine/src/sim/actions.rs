//! What rules and frames do.

use super::{At, CueKind, Tick, motion, playback, spawned};
use crate::data::{Face, Occasion, VariableDef};
use crate::limits;
use crate::rules::{Action, Expr, MoveId, Number, Store};
use crate::units::{Facing, Fix, Vec2};

/// Runs actions that belong to the move `source`, and says whether one changed the move or frame.
#[inline]
pub(super) fn run(tick: &mut Tick, at: At, source: MoveId, actions: &[Action]) -> bool {
    actions.iter().any(|action| perform(tick, at, source, action))
}

fn perform(tick: &mut Tick, at: At, source: MoveId, action: &Action) -> bool {
    tick.action_counts[at.slot] += 1;
    match action {
        Action::Goto(_) | Action::Seek(_) | Action::End => return jump(tick, at, source, action),
        Action::Set(store, value) => set(tick, at, source, *store, value),
        Action::Velocity(values) => tick.state[at].velocity = vector(tick, at, values, limits::SPEED),
        Action::Acceleration(values) => {
            tick.state[at].acceleration = vector(tick, at, values, limits::SPEED);
        }
        Action::Friction(value) => tick.state[at].friction = amount(tick, at, value, limits::SPEED).abs(),
        Action::Gravity(value) => tick.state[at].gravity = amount(tick, at, value, limits::SPEED),
        Action::Step(values) | Action::Teleport(values) => {
            let by = vector(tick, at, values, limits::DISTANCE);
            motion::displace(&mut tick.state[at], by);
            tick.teleported |= at.is_fighter() && matches!(action, Action::Teleport(_));
        }
        Action::Face(way) => {
            let opponent = tick.seen[tick.state.team(at).other()].position.x;
            let body = &mut tick.state[at];
            body.facing = match way {
                Face::Opponent => Facing::toward(body.position.x, opponent).unwrap_or(body.facing),
                Face::Around => -body.facing,
            };
        }
        Action::Spawn { starts, at: offset, velocity } => {
            let offset = vector(tick, at, offset, limits::DISTANCE);
            let velocity = vector(tick, at, velocity, limits::SPEED);
            spawned::spawn(tick, at, *starts, offset, velocity);
        }
        Action::Despawn(which) => spawned::despawn(tick, at, *which),
        Action::Hold(placement) => {
            if let Some(hold) = tick.state.sides[at.slot].hold.as_mut().filter(|hold| hold.by == at.index) {
                hold.placement = *placement;
            }
        }
        Action::Deal { hit, release } => {
            if let Some(hold) = tick.state.sides[at.slot].hold.as_mut().filter(|hold| hold.by == at.index) {
                hold.dealing = Some((source, *hit, *release));
            }
        }
        Action::Rearm => tick.state[at].rearm(),
        Action::Freeze(ticks) => {
            // The longer of two, so that two supers on one tick share a freeze.
            tick.state.freeze = tick.state.freeze.max(*ticks);
            let freeze_end = &mut tick.state.sides[at.slot].freeze_end;
            *freeze_end = (tick.state.tick + u32::from(*ticks)).max(*freeze_end);
            tick.occasion(Occasion::Freeze, at, tick.state[at].position);
        }
        Action::Cue(staged) => tick.stage(CueKind::Show, at, tick.state[at].position, **staged),
    }
    false
}

fn jump(tick: &mut Tick, at: At, source: MoveId, action: &Action) -> bool {
    // No rule gets a fighter out of a throw or up from a knockout.
    let helpless = tick.state.is_held(at.slot) || tick.state.sides[at.slot].health <= 0;
    if at.is_fighter() && helpless && !matches!(action, Action::Seek(_)) {
        return false;
    }
    match *action {
        Action::Goto(id) => playback::start(tick, at, id),
        _ if tick.state[at].move_id != source => return false,
        Action::Seek(frame) => tick.state[at].seek(frame),
        _ => playback::finish(tick, at),
    }
    true
}

fn set(tick: &mut Tick, at: At, source: MoveId, store: Store, value: &Expr) {
    let (value, fighter) = (tick.evaluate(at, value), tick.fighter(at.slot));
    let before = tick.is_revocable(at).then(|| tick.stored(at, store));
    let side = &mut tick.state.sides[at.slot];
    match store {
        Store::Variable(index) => {
            side.variables[usize::from(index)] = bounded(value, &fighter.variables[usize::from(index)]);
        }
        Store::MoveVariable(index) => {
            let variable = &fighter.get(source).variables[usize::from(index)];
            tick.state[at].variables[usize::from(index)] = bounded(value, variable);
        }
        Store::Health if side.health > 0 => {
            side.health = round_with_remainder(value, &mut side.health_remainder, 1, fighter.health);
        }
        Store::Health => {}
        Store::Meter => {
            side.meter =
                round_with_remainder(value, &mut side.meter_remainder, 0, tick.rules.game.max_meter());
        }
    }
    if let Some(before) = before {
        let change = tick.stored(at, store) - before;
        tick.state.sides[at.slot].chord_origin.record_change(store, change);
    }
}

/// The whole number from `min` to `max` that is nearest to `value + remainder`. What is left over becomes `remainder`.
///
/// Truncating would lose a point, since 0.2 is stored as slightly less. A half rounds down, so a whole `value` is
/// always stored exactly.
fn round_with_remainder(value: Number, remainder: &mut Fix, min: i32, max: i32) -> i32 {
    let exact = (value + Number::from(*remainder)).clamp(min.into(), max.into());
    let whole = (exact - Number::ONE / 2).ceil();
    *remainder = (exact - whole).to_num();
    whole.to_num()
}

pub(super) fn bounded(value: Number, variable: &VariableDef) -> Fix {
    let value = if variable.decimal { value } else { value.round_to_zero() };
    value.clamp(variable.min.into(), variable.max.into()).to_num()
}

fn amount(tick: &mut Tick, at: At, value: &Expr, limit: i32) -> Fix {
    tick.evaluate(at, value).clamp((-limit).into(), limit.into()).to_num()
}

/// `[forward, up]`, turned into the world's directions.
fn vector(tick: &mut Tick, at: At, [x, y]: &[Expr; 2], limit: i32) -> Vec2 {
    Vec2 { x: amount(tick, at, x, limit), y: amount(tick, at, y, limit) }.facing(tick.state[at].facing)
}
