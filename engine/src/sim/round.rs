//! Phase 10: the intro, the decision, the pose, and the next round.

use super::{At, CueKind, RoundPhase, Tick, playback, throws};
use crate::data::{Occasion, ReactionKind};
use crate::units::Slot;
use std::cmp::Ordering;

#[inline]
pub(super) fn advance(tick: &mut Tick) {
    let state = &mut *tick.state;
    state.phase_ticks = state.phase_ticks.saturating_add(1);
    if state.phase != RoundPhase::Fight {
        between_fights(tick);
    } else if state.sides.iter().any(|side| side.health == 0) {
        decide(tick, true);
    } else if state.clock == 0 && state.seconds_left(tick.rules).is_some() {
        decide(tick, false);
    }
}

fn enter(tick: &mut Tick, phase: RoundPhase) {
    tick.state.phase = phase;
    tick.state.phase_ticks = 0;
}

fn leader(first_against_second: Ordering) -> Option<Slot> {
    match first_against_second {
        Ordering::Greater => Some(Slot::P1),
        Ordering::Less => Some(Slot::P2),
        Ordering::Equal => None,
    }
}

fn decide(tick: &mut Tick, knockout: bool) {
    // By share of health, since fighters may start with different amounts.
    let share =
        |slot: Slot| i64::from(tick.state.sides[slot].health) * i64::from(tick.fighter(slot.other()).health);
    let winner = leader(share(Slot::P1).cmp(&share(Slot::P2)));
    for slot in Slot::BOTH {
        if tick.state.sides[slot.other()].health == 0 {
            tick.announce(CueKind::Occasion(Occasion::Ko), Some(slot));
        }
    }
    if !knockout {
        tick.announce(CueKind::Occasion(Occasion::TimeOut), None);
    }
    enter(tick, RoundPhase::Finish { winner, knockout });
    tick.state.freeze = tick.rules.game.rounds.freeze;
    tick.late = true;
    throws::drop_abandoned(tick);
}

fn between_fights(tick: &mut Tick) {
    let (rules, elapsed) = (&tick.rules.game.rounds, tick.state.phase_ticks);
    tick.late = true;
    match tick.state.phase {
        RoundPhase::Intro if elapsed >= rules.intro => {
            for slot in Slot::BOTH {
                playback::start(tick, At::fighter(slot), tick.fighter(slot).roles.stand);
            }
            enter(tick, RoundPhase::Fight);
            tick.announce(CueKind::Occasion(Occasion::Fight), None);
        }
        RoundPhase::Intro if elapsed == 1 => tick.announce(CueKind::Occasion(Occasion::Round), None),
        RoundPhase::Finish { winner, knockout } => {
            let slowed = rules.freeze.saturating_add(if knockout { rules.slow_motion } else { 0 });
            let at_rest = Slot::BOTH.into_iter().all(|slot| is_at_rest(tick, slot));
            if elapsed >= slowed && at_rest || elapsed >= slowed.saturating_add(rules.settle) {
                pose(tick, winner);
            }
        }
        RoundPhase::Pose { .. } if elapsed >= rules.pose => {
            let [first, second] = Slot::BOTH.map(|slot| tick.state.sides[slot].wins);
            if first.max(second) >= rules.wins {
                let winner = leader(first.cmp(&second));
                enter(tick, RoundPhase::Over { winner });
                tick.announce(CueKind::MatchEnd, winner);
            } else {
                tick.state.begin_round(tick.rules, true);
            }
        }
        _ => {}
    }
}

fn is_at_rest(tick: &Tick, slot: Slot) -> bool {
    let side = &tick.state.sides[slot];
    match side.health {
        0 => side.stun_kind() == Some(ReactionKind::Floored),
        _ => tick.state.is_free(tick.rules, slot) && !side.fighter().airborne(),
    }
}

fn pose(tick: &mut Tick, winner: Option<Slot>) {
    for slot in Slot::BOTH {
        let (roles, side) = (&tick.fighter(slot).roles, &mut tick.state.sides[slot]);
        side.wins = side.wins.saturating_add(u8::from(winner != Some(slot.other())));
        if side.health > 0 {
            playback::start(
                tick,
                At::fighter(slot),
                if winner == Some(slot) { roles.win } else { roles.lose },
            );
        }
    }
    enter(tick, RoundPhase::Pose { winner });
    tick.announce(CueKind::RoundEnd, winner);
}
