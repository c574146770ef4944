//! Phases 1 and 2: record input, and count down freezes and timers.

use super::{CueKind, Limit, Mode, RoundPhase, Tick, chord};
use crate::input::Input;
use crate::limits;
use crate::units::{Fix, Slot, TICKS_PER_SECOND};

pub(super) fn record_input(tick: &mut Tick, inputs: [Input; 2]) {
    tick.each_player(|tick, slot| {
        if tick.state.sides[slot].input.is_change(inputs[slot]) {
            record_change(tick, slot, inputs[slot]);
        }
    });
}

#[inline(never)]
fn record_change(tick: &mut Tick, slot: Slot, input: Input) {
    let (now, toward) = (tick.state.tick, tick.state.toward_opponent(slot));
    let side = &mut tick.state.sides[slot];
    // A stunned fighter will have turned by the time that it can use the press.
    let facing = if side.stun.is_some() { toward } else { side.fighter().facing };
    side.input.record(input, now, facing, &tick.rules.game.timing);
}

/// Whether the match moves on this tick, as it does unless it is frozen as a whole.
pub(super) fn count_down(tick: &mut Tick) -> bool {
    if tick.state.phase == RoundPhase::Fight {
        run_clock(tick);
    }
    if tick.state.freeze > 0 && !chord::cancel_replaced_freezes(tick) {
        tick.state.freeze -= 1;
        return false;
    }
    let (state, game) = (&mut *tick.state, &*tick.rules.game);
    if let RoundPhase::Finish { knockout: true, .. } = state.phase
        && state.phase_ticks < game.rounds.freeze.saturating_add(game.rounds.slow_motion)
        && !state.phase_ticks.is_multiple_of(game.rounds.slowdown.into())
    {
        return false;
    }
    tick.each_body(|tick, at| {
        let body = &mut tick.state[at];
        body.frozen = body.hitstop > 0;
        body.hitstop -= u16::from(body.frozen);
    });
    for side in &mut tick.state.sides {
        if side.stun.is_none() && !side.fighter().frozen {
            side.throw_immunity = side.throw_immunity.saturating_sub(1);
            side.guard_gauge = (side.guard_gauge - game.guard.gauge.drain.0).max(Fix::ZERO);
            side.dizzy_gauge = (side.dizzy_gauge - game.dizzy.drain.0).max(Fix::ZERO);
        }
    }
    if let Mode::Practice { meter } = tick.state.mode {
        refill(tick, meter);
    }
    true
}

fn run_clock(tick: &mut Tick) {
    let state = &mut *tick.state;
    if state.freeze > 0 || state.sides.iter().any(|side| side.fighter().hitstop > 0) {
        state.thawing = true;
        if state.frozen_ticks < limits::FROZEN_TICKS {
            state.frozen_ticks += 1;
            return;
        }
        state.freeze = 0;
        for at in state.bodies() {
            state[at].hitstop = 0;
        }
        tick.announce(CueKind::Limit(Limit::Frozen), None);
    } else if !std::mem::take(&mut state.thawing) {
        state.frozen_ticks = 0;
    }
    tick.state.clock = tick.state.clock.saturating_sub(1);
}

fn refill(tick: &mut Tick, meter: i32) {
    for slot in Slot::BOTH {
        let free = tick.state.is_free(tick.rules, slot);
        let side = &mut tick.state.sides[slot];
        side.calm = if free { side.calm.saturating_add(1) } else { 0 };
        if u32::from(side.calm) == TICKS_PER_SECOND {
            side.health = tick.rules.fighters[slot].health;
            side.meter = side.meter.max(meter.min(tick.rules.game.max_meter()));
        }
    }
}
