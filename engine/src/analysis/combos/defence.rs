//! How the one who is attacked tries to get away, with inputs that a player could make.

use super::repertoire::Repertoire;
use crate::data::Stance;
use crate::input::Input;
use crate::rules::Rules;
use crate::sim::{At, CueKind, Cues, Match, step};
use crate::units::{Facing, Slot};

fn guard(rules: &Rules, state: &Match, slot: Slot) -> Input {
    rules.game.guard.input(state.toward_opponent(slot))
}

pub(super) fn crouching_guard(rules: &Rules, state: &Match, slot: Slot) -> Input {
    guard(rules, state, slot) | Input::DOWN
}

/// Breaks a throw, takes any way out of a reaction that costs no meter, and otherwise blocks.
pub(super) fn struggle(rules: &Rules, own: &Repertoire, state: &Match, slot: Slot) -> Input {
    let side = &state.sides[slot];
    if state.is_held(slot) {
        return Input::of_buttons(rules.game.throws.break_button() & !side.input.held.buttons());
    }
    match own.escapes_from(side.fighter().move_id) {
        [] => crouching_guard(rules, state, slot),
        ways => {
            let way = ways[usize::from(side.fighter().time) % ways.len()];
            let way = way.facing(state.toward_opponent(slot));
            // It is still blocking when the stun ends.
            if way.direction(Facing::Right) != 5 { way } else { way | crouching_guard(rules, state, slot) }
        }
    }
}

/// The right guard, high or low, if something lands on the next tick; otherwise `inputs[slot]`.
pub(super) fn perfect_guard(rules: &Rules, state: &Match, slot: Slot, mut inputs: [Input; 2]) -> Input {
    let usual = inputs[slot];
    let calm = state.is_free(rules, slot.other()) && inputs[slot.other()].buttons() == 0;
    if state.freeze > 0
        || state.spawned().next().is_none() && (calm || state.sides[slot.other()].fighter().hitstop > 1)
    {
        return usual;
    }
    let (mut ahead, mut cues) = (*state, Cues::default());
    inputs[slot] = if usual.has(Input::DOWN) { Input::GUARD | Input::DOWN } else { Input::GUARD };
    step(rules, &mut ahead, inputs, &mut cues);
    if !cues.iter().any(|cue| matches!(cue.kind, CueKind::Block { .. }) && cue.by == Some(slot.other())) {
        usual
    } else if ahead.move_of(rules, At::fighter(slot)).stance == Stance::Crouch {
        crouching_guard(rules, state, slot)
    } else {
        guard(rules, state, slot)
    }
}
