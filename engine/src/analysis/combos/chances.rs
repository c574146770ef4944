//! Which presses are worth trying next.
//!
//! This only saves time: it leaves out presses that cannot start their move or cannot reach the
//! victim, and the simulation judges the rest.

use super::hands::Press;
use super::line::{Line, PATIENCE_TICKS};
use super::repertoire::{Role, Technique, TechniqueId, is_listed};
use super::take::{Aim, Take};
use crate::data::{BoxKind, CancelOn, ReactionKind, Stance};
use crate::rules::Rules;
use crate::sim::At;
use crate::units::{Facing, Fix, Rect, Slot, Vec2};

/// The longest walk or run before a first hit.
const APPROACH_TICKS: u32 = 60;
/// More than a fighter walks or runs on a tick of a motion.
const STRIDE: Fix = Fix::const_from_int(12);

const OWN: At = At::fighter(Slot::P1);
const VICTIM: At = At::fighter(Slot::P2);

#[derive(Clone, Copy, Debug)]
pub(super) struct Chance {
    pub press: Press,
    /// It cuts the move before it short.
    pub cancels: bool,
}

/// The victim on one tick, if nothing more is pressed.
struct Target {
    /// Its kinds of box, as bits.
    kinds: u32,
    bounds: Rect,
}

impl Target {
    fn of(rules: &Rules, take: &Take) -> Self {
        let (mut kinds, mut bounds) = (0, None);
        for (kind, rect) in take.state.boxes(rules, VICTIM) {
            kinds |= kind.bit();
            if kind != BoxKind::Push {
                bounds = Some(bounds.map_or(rect, |all: Rect| all.union(rect)));
            }
        }
        // A range throw needs no box.
        Self { kinds: kinds | 1 << 31, bounds: bounds.unwrap_or_default() }
    }
}

impl Line<'_> {
    /// Plays on from `from` with nothing more pressed, and gives the last tick worth a press.
    fn horizon(&mut self, from: u32) -> u32 {
        let (rules, moves) = (&self.bout.rules, &self.bout.moves);
        let walks = self.plan().presses.last().is_some_and(|last| moves[last.technique].hold == u32::MAX);
        for tick in from..from + PATIENCE_TICKS {
            let take = self.at(tick);
            if take.is_last() {
                return take.tick() - 1;
            }
            // Before any contact nothing is running out, so waiting longer changes nothing.
            let is_idle = take.state.is_free(rules, Slot::P1)
                && !take.state[OWN].airborne()
                && (!walks || tick >= from + APPROACH_TICKS)
                && take.state.spawned().all(|at| take.state[at].beside.is_some());
            if take.touched_at == 0 && take.struck_at == 0 && is_idle {
                return tick;
            }
        }
        from + PATIENCE_TICKS - 1
    }

    /// By technique, and then from the earliest.
    pub fn chances(&mut self, from: u32, techniques: &[TechniqueId]) -> Vec<Chance> {
        let (last, bout) = (self.horizon(from), self.bout);
        if last < from {
            return Vec::new();
        }
        let (rules, takes) = (&bout.rules, &self.played()[from as usize - 1..=last as usize]);
        let targets: Vec<Target> = takes.iter().map(|take| Target::of(rules, take)).collect();
        let end = &takes[takes.len() - 1];
        let is_running_out = end.touched_at > 0 || end.struck_at > 0;
        let can_act = |&index: &usize| takes[index - 1].state.freeze == 0 && !takes[index].state[OWN].frozen;
        let is_interrupted =
            self.plan().presses.last().is_some_and(|it| bout.moves[it.technique].is_interrupted);
        let is_in_time = |&index: &usize| {
            !is_interrupted || !takes[index - 1].landed && !takes[index - 1].state.is_free(rules, Slot::P1)
        };
        let acting: Vec<usize> = (1..takes.len()).take_while(is_in_time).filter(can_act).collect();
        // Where a victim in stun is last open to any attack, in a search.
        let is_in_stun = end.touched_at > 0 && matches!(bout.aim, Aim::Combo | Aim::BlockString);
        let deadline = bout.conditions.attack_bounds.filter(|_| is_in_stun).map(|bounds| {
            let is_exposed =
                |&index: &usize| bounds.is_exposed(rules, &takes[index].state, targets[index].kinds);
            (0..takes.len()).rfind(is_exposed).unwrap_or(0).saturating_sub(bounds.min_startup as usize)
        });
        let mut chances = Vec::new();
        for &id in techniques {
            let technique = &bout.moves[id];
            let exposed = targets.iter().rposition(|it| it.kinds & technique.reaches != 0);
            let charged = technique.charge.map_or(0, |it| bout.moves.charged_by(&self.plan().presses, it));
            for &index in acting.iter().filter(|&&index| takes[index].tick() >= charged) {
                let (before, after) = (&takes[index - 1], &takes[index]);
                let is_quiet = technique.role != Role::Attack && !technique.is_interrupted;
                let is_late = deadline.is_some_and(|last| index + technique.min_duration as usize > last);
                if is_quiet && is_late && before.tick() >= end.touched_at && !before.state.is_held(Slot::P2) {
                    break;
                }
                let Some(cancels) = opening(rules, technique, before, after) else { continue };
                // A hit that is still to come would change where the victim goes.
                let is_foreseen = is_running_out
                    && before.tick() >= end.touched_at
                    && !bout.has_relevant_spawn(&before.state)
                    && !before.state.is_held(Slot::P2);
                if is_foreseen && technique.role == Role::Attack && !technique.cancels_on_whiff {
                    let [first, last] = technique.active.map(|ticks| index.saturating_add(ticks as usize));
                    let Some(exposed) = exposed.filter(|&exposed| first <= exposed) else { break };
                    let during = &targets[first..=last.min(exposed)];
                    if !can_reach(technique, before, &targets[index - 1], during)
                        || bout.aim == Aim::WakeUp
                            && technique.plain
                            && !technique.beats_guard
                            && is_down(before)
                    {
                        continue;
                    }
                }
                chances.push(Chance { press: Press { tick: after.tick(), technique: id }, cancels });
            }
        }
        chances
    }
}

/// If the move might start on the tick between these, whether that would be a cancel.
fn opening(rules: &Rules, technique: &Technique, before: &Take, after: &Take) -> Option<bool> {
    let both = [&before.state, &after.state];
    if let Some(input) = technique.rule_input {
        let is_read = both.iter().any(|state| input.is_read_in(state));
        return is_read.then(|| !before.state.is_free(rules, Slot::P1));
    }
    let fits = |airborne| {
        if airborne { technique.is_from(Stance::Air) } else { technique.choice.from != Stance::Air.bit() }
    };
    if !both.iter().any(|state| fits(state[OWN].airborne())) {
        return None;
    }
    // A move that a hit lets go of, or that lands, is left only after the choice of that tick.
    let free = both.iter().any(|state| state.is_free(rules, Slot::P1));
    let listed = both.iter().any(|state| {
        let contact = state[OWN].contact.unwrap_or(CancelOn::Whiff).bit();
        is_listed(state.move_of(rules, OWN), state.frame_of(rules, OWN).cancels, contact, &technique.choice)
    });
    (listed || free && !technique.choice.follow_up).then_some(!free)
}

fn can_reach(technique: &Technique, before: &Take, now: &Target, during: &[Target]) -> bool {
    let (body, forward) = (&before.state[OWN], before.state.toward_opponent(Slot::P1));
    let Some(mut sweep) = technique.sweep.filter(|_| !body.airborne() && body.facing == forward) else {
        return true;
    };
    let stride = STRIDE * technique.inputs.len() as i32;
    sweep.max.x += stride;
    let sweep = sweep.placed(Vec2 { x: body.position.x, y: Fix::ZERO }, forward);
    // Running on would have pushed the victim away, so it may stay as near as it is now.
    let is_near = |bounds: Rect| match forward {
        Facing::Right => bounds.min.x < sweep.max.x,
        Facing::Left => bounds.max.x > sweep.min.x,
    };
    during.iter().any(|target| {
        target.kinds & technique.reaches != 0
            && target.bounds.level_with(sweep)
            && (is_near(target.bounds) || is_near(now.bounds))
    })
}

fn is_down(take: &Take) -> bool {
    take.woke_at.is_some()
        || matches!(take.state.sides[1].stun_kind(), Some(ReactionKind::Floored | ReactionKind::Getup))
}
