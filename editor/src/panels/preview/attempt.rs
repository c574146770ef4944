//! Finding the presses that show a move, by trying them on a copy of the match.

use kumite_engine::compile::links;
use kumite_engine::data::{Occasion, Stance};
use kumite_engine::input::Trigger;
use kumite_engine::rules::{Fighter, Move, MoveId};
use kumite_engine::sim::At;
use kumite_engine::{CueKind, Cues, Facing, Input, Slot, step};
use kumite_runtime::Session;
use kumite_runtime::dummy::Dummy;
use std::collections::{HashSet, VecDeque};
use std::iter::repeat_n;

const LONGEST_WALK: usize = 160;
const WALK_STEP: usize = 8;
/// Long enough that the walk is no part of the motion that follows.
const BREATH_TICKS: usize = 12;
/// Long enough for a full jump, where a tap gives a hop.
const JUMP_TICKS: usize = 8;
/// How long after jumping an air move is tried, likeliest first.
const AIR_WAITS: [usize; 6] = [20, 24, 16, 28, 10, 4];
/// How long after one move its follow-up is tried.
const FOLLOW_UP_WAITS: [usize; 8] = [12, 18, 8, 24, 4, 30, 40, 50];
const HOLD_TICKS: usize = 30;
/// How long a button is held for a move that another goes on to, which may be its charged form.
const CHARGE_TICKS: usize = 90;
/// How long a try is watched after its last press.
const WATCHED_TICKS: usize = 150;

/// How far a try got.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Success {
    Nothing,
    /// The last press started its move, but that did not go on to the one wanted.
    Begun,
    Shown,
    Landed,
}

/// The first player's inputs for a move. With `closes_in` it walks until the move lands, and
/// otherwise only as far as the move needs to start.
pub(super) fn plan(
    session: &Session,
    dummy: Option<&Dummy>,
    wanted: MoveId,
    closes_in: bool,
) -> Result<Vec<Input>, &'static str> {
    let fighter = &session.rules().fighters[0];
    let route = route(fighter, wanted).ok_or("it has no input, and no move with one leads to it")?;
    let (subject, facing) = (fighter.get(wanted), session.state().toward_opponent(Slot::P1));
    let can_land = !subject.spawns.is_empty() || subject.hits.iter().any(|hit| !hit.harmless);
    let enough = if closes_in && can_land { Success::Landed } else { Success::Shown };
    let mut best = (Success::Nothing, Vec::new());
    let is_pressed = route.last() == Some(&wanted);
    let tapped_or_held = tries(fighter, &route, facing).flat_map(|tapped| {
        let buttons = Input::of_buttons(tapped[tapped.len() - 1].buttons());
        let held = (!is_pressed).then(|| [tapped.clone(), vec![buttons; CHARGE_TICKS]].concat());
        std::iter::once(tapped).chain(held)
    });
    for inputs in tapped_or_held {
        let success = success(session, dummy.cloned(), &inputs, route[route.len() - 1], wanted);
        if success > best.0 {
            best = (success, inputs);
        }
        if success >= enough {
            break;
        }
    }
    (best.0 > Success::Nothing).then_some(best.1).ok_or(
        "its input does not start it from here; check its `requires` and `cost`, and whether another move has that input",
    )
}

/// The moves to press in turn: the move itself, or the shortest way to it.
fn route(fighter: &Fighter, wanted: MoveId) -> Option<Vec<MoveId>> {
    let (mut open, mut seen) = (VecDeque::from([(wanted, Vec::new())]), HashSet::from([wanted]));
    while let Some((id, mut presses)) = open.pop_front() {
        let is_pressed = !fighter.get(id).commands.is_empty();
        if is_pressed {
            presses.insert(0, id);
            if !fighter.get(id).file.follow_up {
                return Some(presses);
            }
        }
        let leads_here = |from: &Move| match is_pressed {
            true => from.cancels.iter().any(|cancel| cancel.moves.contains(&id)),
            false => links(from).any(|(to, _)| to == id),
        };
        let before = fighter.move_ids().filter(|&from| leads_here(fighter.get(from)) && seen.insert(from));
        open.extend(before.map(|from| (from, presses.clone())));
    }
    None
}

/// Ways to press a route, those with the least walking first.
fn tries<'a>(
    fighter: &'a Fighter,
    route: &'a [MoveId],
    facing: Facing,
) -> impl Iterator<Item = Vec<Input>> + 'a {
    let hold = move |direction, ticks| repeat_n(Input::of_direction(direction, facing), ticks);
    let first = fighter.get(route[0]);
    let in_air = first.commands[0].in_air || first.file.from[..] == [Stance::Air];
    let jumps = if in_air { AIR_WAITS.map(Some).to_vec() } else { vec![None] };
    let waits = &FOLLOW_UP_WAITS[..if route.len() > 1 { FOLLOW_UP_WAITS.len() } else { 1 }];
    let timings: Vec<_> =
        jumps.iter().flat_map(|&jump| waits.iter().map(move |&wait| (jump, wait))).collect();
    let walks = (0..=LONGEST_WALK).step_by(WALK_STEP);
    walks.flat_map(move |walk| timings.clone().into_iter().map(move |timing| (walk, timing))).map(
        move |(walk, (jump, wait))| {
            let mut inputs: Vec<Input> = hold(6, walk).chain(hold(5, BREATH_TICKS)).collect();
            inputs.extend(jump.into_iter().flat_map(|wait| hold(9, JUMP_TICKS).chain(hold(5, wait))));
            for (index, &id) in route.iter().enumerate() {
                let pressed = fighter.get(id);
                inputs.extend(hold(5, if index > 0 { wait } else { 0 }));
                inputs.extend(pressed.commands[0].perform(facing));
                if pressed.while_held || pressed.commands[0].trigger == Trigger::Held {
                    inputs.extend(repeat_n(inputs[inputs.len() - 1], HOLD_TICKS));
                }
            }
            inputs
        },
    )
}

fn success(
    session: &Session,
    mut dummy: Option<Dummy>,
    inputs: &[Input],
    pressed: MoveId,
    wanted: MoveId,
) -> Success {
    let (rules, mut state, mut cues) = (session.rules(), *session.state(), Cues::default());
    let mut success = Success::Nothing;
    for (tick, held) in inputs.iter().copied().chain(repeat_n(Input::NONE, WATCHED_TICKS)).enumerate() {
        let answer = dummy.as_mut().map_or(Input::NONE, |dummy| dummy.input(rules, &state));
        step(rules, &mut state, [held, answer], &mut cues);
        if state.bodies().any(|at| at.slot == Slot::P1 && state[at].move_id == wanted) {
            success = Success::Shown;
        } else if state[At::fighter(Slot::P1)].move_id == pressed {
            success = success.max(Success::Begun);
        }
        let mut own = cues.iter().filter(|cue| cue.by == Some(Slot::P1)).map(|cue| cue.kind);
        let landed = own.any(|kind| {
            matches!(kind, CueKind::Hit { .. } | CueKind::Block { .. } | CueKind::Occasion(Occasion::Throw))
        });
        // A throw has already gone on to its next move when it lands.
        let started = state[At::fighter(Slot::P1)].previous == wanted && state.is_held(Slot::P2);
        if landed && (success == Success::Shown || started) {
            return Success::Landed;
        }
        if tick > inputs.len() + BREATH_TICKS
            && state.is_free(rules, Slot::P1)
            && state.spawned().next().is_none()
        {
            break;
        }
    }
    success
}
