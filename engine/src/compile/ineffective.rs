//! Warnings about values that compile, but cannot do what they say.

use super::reporter::{Key, Reporter};
use crate::data::{BoxKind, Event, Phase, Point};
use crate::limits;
use crate::rules::{Action, Ending, Expr, Fighter, GameRules, Move, MoveId, Number};
use std::collections::BTreeMap;

/// Longer than any lifetime that a file can state.
const MAX_TICKS: u32 = 1 << 20;

/// Warns if the simulation would clamp `speed`.
pub(super) fn check_speed(key: Key, speed: Number, reporter: &mut Reporter) {
    if speed.abs() > limits::SPEED {
        let message =
            format!("{speed} is past the limit of {} units a tick, and is cut to it", limits::SPEED);
        reporter.warn(key, message, "write a smaller number, or use `teleport`");
    }
}

pub(super) fn check_launch(key: Key, launch: Option<Point>, reporter: &mut Reporter) {
    for speed in launch.into_iter().flat_map(|launch| [launch.vec2().x, launch.vec2().y]) {
        check_speed(key, speed.into(), reporter);
    }
}

/// Warns about each constant of `action` that the simulation would clamp.
pub(super) fn check_action(key: Key, action: &Action, reporter: &mut Reporter) {
    let (speeds, distances): (&[Expr], &[Expr]) = match action {
        Action::Velocity(values) | Action::Acceleration(values) => (values, &[]),
        Action::Friction(value) | Action::Gravity(value) => (std::slice::from_ref(value), &[]),
        Action::Step(values) | Action::Teleport(values) => (&[], values),
        Action::Spawn { at, velocity, .. } => (velocity, at),
        _ => return,
    };
    speeds.iter().filter_map(get_constant).for_each(|speed| check_speed(key, speed, reporter));
    for distance in
        distances.iter().filter_map(get_constant).filter(|distance| distance.abs() > limits::DISTANCE)
    {
        let message = format!("{distance} is past the limit of {} units, and is cut to it", limits::DISTANCE);
        reporter.warn(key, message, "write a smaller number");
    }
}

fn get_constant(expr: &Expr) -> Option<Number> {
    if let Expr::Constant(value) = *expr { Some(value) } else { None }
}

/// The checks that need no other move.
pub(super) fn check_move(subject: &Move, max_meter: i32, reporter: &mut Reporter) {
    if i32::from(subject.cost) > max_meter {
        reporter.warn(
            Key::top("cost"),
            format!(
                "this move can never start: it costs {}, and a full meter holds {max_meter}",
                subject.cost
            ),
            "lower `cost`, or raise `meter.stocks` in game.toml",
        );
    }
    let Some(spawned) = subject.spawned else { return };
    let table = Key::top("spawned");
    match spawned.limit.map(usize::from) {
        Some(0) => reporter.warn(
            table.field("limit"),
            "with a `limit` of 0 this is never spawned",
            "write 1 or more",
        ),
        Some(limit) if limit > limits::SPAWNED => reporter.warn(
            table.field("limit"),
            format!("{limit} never fit: a player has at most {} projectiles and assists", limits::SPAWNED),
            format!("write {} or less", limits::SPAWNED),
        ),
        _ => {}
    }
    check_projectile_frames(subject, reporter);
}

/// A box that hits lasts one frame, which is easy to miss in a projectile, whose every frame usually needs one.
fn check_projectile_frames(subject: &Move, reporter: &mut Reporter) {
    let deals_hits = subject.hits.iter().any(|hit| hit.grab.is_some())
        || list_actions(subject).any(|action| matches!(action, Action::Deal { .. }));
    if subject.hits.iter().all(|hit| hit.harmless) || deals_hits {
        return;
    }
    let first_hitting = subject.frames.iter().position(|frame| frame.reaches_out);
    let is_projectile = subject.frames.iter().any(|frame| frame.kinds & BoxKind::Projectile.bit() != 0);
    let list = Key::top("frames");
    for (index, (frame, def)) in subject.frames.iter().zip(&subject.file.frames).enumerate() {
        let is_repeated = matches!(subject.ending, Ending::LoopFrom(first) if index >= usize::from(first));
        let expects_box = match (frame.phase, first_hitting) {
            (Some(phase), _) => phase == Phase::Active,
            (None, Some(first)) => is_projectile && (index > first || is_repeated),
            (None, None) => true,
        };
        if expects_box && !frame.reaches_out && def.projectile.is_none() && def.attack.is_none() {
            return reporter.warn(
                list.item(index),
                "this frame has no `projectile` box, so nothing is hit during it: a box that hits lasts one frame",
                "draw the box on this frame too, or write `projectile = []` if it is meant to be harmless",
            );
        }
    }
}

fn list_actions(subject: &Move) -> impl Iterator<Item = &Action> {
    let in_frames = subject.frames.iter().flat_map(|frame| &frame.actions);
    in_frames.chain(subject.rules.rules.iter().flat_map(|rule| &rule.actions))
}

/// A spawn that is certain to be attempted when its move plays through.
struct ScheduledSpawn {
    tick: u32,
    end_tick: u32,
    id: MoveId,
    /// The list and the index of the frame or rule that has it.
    origin: (&'static str, usize),
    /// Whether it is attempted on every tick, and so may rely on its `limit`.
    is_repeated: bool,
}

/// Warns if more spawns of `subject` would be alive at once than fit, when none of them touches anything.
pub(super) fn check_spawn_count(
    game: &GameRules,
    fighter: &Fighter,
    subject: &Move,
    reporter: &mut Reporter,
) {
    let mut live: Vec<ScheduledSpawn> = Vec::new();
    for spawn in schedule_spawns(game, fighter, subject) {
        live.retain(|earlier| earlier.end_tick > spawn.tick);
        let (target, (list, index)) = (fighter.get(spawn.id), spawn.origin);
        let count = live.iter().filter(|earlier| earlier.id == spawn.id).count();
        let limit =
            target.spawned.and_then(|spawned| spawned.limit).filter(|&limit| count >= usize::from(limit));
        let (message, fix) = match limit {
            Some(limit) if spawn.is_repeated || limit == 0 => continue,
            Some(limit) => (
                format!(
                    "this spawn is skipped while {limit} of `{}` are out, which is its `limit`",
                    target.id
                ),
                "raise that `limit`, or spawn fewer at once",
            ),
            None if live.len() >= limits::SPAWNED => (
                format!(
                    "this spawn does not fit: a player has at most {} projectiles and assists",
                    limits::SPAWNED
                ),
                "spawn fewer at once, or give them a shorter `lifetime`",
            ),
            None => {
                live.push(spawn);
                continue;
            }
        };
        return reporter.warn(Key::top(list).item(index), message, fix);
    }
}

/// In order of their ticks.
fn schedule_spawns(
    game: &GameRules,
    fighter: &Fighter,
    subject: &Move,
) -> impl Iterator<Item = ScheduledSpawn> {
    /// Enough attempts of a `tick` rule on one frame to fill the pool.
    const MAX_REPEATS: u32 = limits::SPAWNED as u32 + 1;

    let mut spawns: BTreeMap<u32, Vec<ScheduledSpawn>> = BTreeMap::new();
    let mut schedule = |tick: u32, origin, is_repeated, actions: &[Action]| {
        for action in actions {
            if let Action::Spawn { starts, velocity, .. } = action {
                let end_tick =
                    tick.saturating_add(estimate_lifetime(game, fighter.get(*starts), &velocity[0]));
                spawns.entry(tick).or_default().push(ScheduledSpawn {
                    tick,
                    end_tick,
                    id: *starts,
                    origin,
                    is_repeated,
                });
            }
        }
    };
    if !list_actions(subject).any(|action| matches!(action, Action::Despawn(_))) {
        for (index, frame) in subject.frames.iter().enumerate() {
            schedule(frame.start, ("frames", index), false, &frame.actions);
        }
        for (index, rule) in subject.rules.rules.iter().enumerate() {
            let frames = subject.frames.iter().enumerate();
            let frames = frames.filter(|&(frame, _)| rule.frames.as_ref().is_none_or(|window| window[frame]));
            let is_certain = rule.condition.is_none() && rule.last_ticks.is_none();
            if is_certain && rule.events & (Event::Frame.bit() | Event::Tick.bit()) != 0 {
                for (_, frame) in frames.take(MAX_REPEATS as usize) {
                    let count = if rule.events & Event::Tick.bit() != 0 { frame.ticks.to_num() } else { 1 };
                    for offset in 0..MAX_REPEATS.min(count) {
                        schedule(frame.start + offset, ("rules", index), true, &rule.actions);
                    }
                }
            } else if is_certain && rule.events & Event::Enter.bit() != 0 {
                schedule(0, ("rules", index), false, &rule.actions);
            } else {
                // When it runs is unknown, so it is checked by itself, after all the rest have ended.
                schedule((index as u32 + 1) * 2 * MAX_TICKS, ("rules", index), false, &rule.actions);
            }
        }
    }
    spawns.into_values().flatten()
}

/// The ticks until it ends or leaves the view, from the view's centre.
fn estimate_lifetime(game: &GameRules, spawned: &Move, spawn_speed: &Expr) -> u32 {
    let own_speed =
        spawned.on_enter.iter().chain(&spawned.frames[0].actions).rev().find_map(|action| match action {
            Action::Velocity([speed, _]) => Some(speed),
            _ => None,
        });
    let speed = get_constant(own_speed.unwrap_or(spawn_speed)).unwrap_or(limits::SPEED.into());
    let flight =
        Number::from(game.half_view() * 3 / 2).checked_div(speed.abs()).map(Number::saturating_to_num);
    let own_ticks = (spawned.ending == Ending::Finish).then_some(spawned.ticks);
    let lifetime = spawned.spawned.and_then(|life| life.lifetime).map(u32::from);
    [flight, own_ticks, lifetime].into_iter().flatten().fold(MAX_TICKS, u32::min).max(1)
}
