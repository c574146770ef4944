//! A plan with every tick of it kept, so that trying one more press replays only what it changes.

use super::hands::Press;
use super::repertoire::Role;
use super::take::{Aim, Bout, Plan, Take};
use crate::sim::{At, Cues};
use crate::units::Slot;

/// The longest that one move, or the fall that follows it, is waited for.
pub(super) const PATIENCE_TICKS: u32 = 900;

/// How a press turned out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    /// It made contact. Otherwise it moved the fighter, set something up or has a projectile on its way.
    pub hit: bool,
    /// The first tick on which the next press may come.
    pub from: u32,
}

pub(super) struct Line<'a> {
    pub bout: &'a Bout,
    plan: Plan,
    /// By tick, as far as they have been needed.
    takes: Vec<Take>,
    /// Where the latest [`Self::attempt`] got to.
    pub attempted: Take,
    cues: Cues,
    /// The ticks that have been played, for budgets.
    pub spent: u64,
    /// Once that reaches this, every attempt fails. A move that never ends makes each one long.
    pub limit: u64,
}

impl<'a> Line<'a> {
    pub fn new(bout: &'a Bout, plan: &Plan) -> Self {
        let first = bout.begin(plan.start);
        Self {
            bout,
            plan: plan.clone(),
            takes: vec![first],
            attempted: first,
            cues: Cues::default(),
            spent: 0,
            limit: u64::MAX,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent >= self.limit
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Turns to another plan, keeping the ticks that the two share.
    pub fn set(&mut self, plan: &Plan) {
        if plan.start != self.plan.start || plan.rival != self.plan.rival {
            self.takes.clear();
            self.takes.push(self.bout.begin(plan.start));
            self.spent += self.bout.get_power_up_inputs(plan.start).len() as u64;
        }
        let shared = plan.presses.iter().zip(&self.plan.presses).take_while(|(a, b)| a == b).count();
        let differing = plan.presses[shared..].iter().chain(&self.plan.presses[shared..]);
        let changed = differing.map(|&press| self.bout.moves.first_tick(press)).min();
        self.takes.truncate(changed.unwrap_or(u32::MAX) as usize);
        self.plan.clone_from(plan);
    }

    pub fn push(&mut self, press: Press) {
        self.takes.truncate(self.bout.moves.first_tick(press) as usize);
        self.plan.presses.push(press);
    }

    pub fn pop(&mut self) {
        if let Some(press) = self.plan.presses.pop() {
            self.takes.truncate(self.bout.moves.first_tick(press) as usize);
        }
    }

    /// The match after a tick, or after the last that counts if that is earlier.
    pub fn at(&mut self, tick: u32) -> &Take {
        while self.takes.len() <= tick as usize && !self.takes[self.takes.len() - 1].is_last() {
            let next = self.takes.len();
            self.takes.extend_from_within(next - 1..);
            self.bout.advance(&self.plan, &mut self.takes[next], &mut self.cues);
            self.spent += 1;
        }
        &self.takes[(tick as usize).min(self.takes.len() - 1)]
    }

    /// Every tick from the start, as far as it has been played.
    pub fn played(&self) -> &[Take] {
        &self.takes
    }

    /// The last tick that counts, if nothing more is pressed.
    pub fn end(&mut self) -> &Take {
        let last = self.plan.presses.iter().chain(&self.plan.rival).map(|press| press.tick).max();
        let take = self.at(last.unwrap_or(0) + PATIENCE_TICKS + self.plan.extra_ticks);
        let tick = take.tick() - u32::from(take.over);
        self.at(tick)
    }

    /// Tries one more press, whose move must start on its very tick.
    pub fn attempt(&mut self, press: Press) -> Option<Landing> {
        self.attempt_within(press, 0)
    }

    /// The same for a press that may wait this long in the input buffer.
    pub fn attempt_within(&mut self, press: Press, grace: u32) -> Option<Landing> {
        if self.is_exhausted() || !self.bout.moves.fits(press, &self.plan.presses) {
            return None;
        }
        if self.bout.moves[press.technique].rule_input.is_some() {
            self.at(press.tick);
        }
        self.attempted = *self.at(self.bout.moves.first_tick(press) - 1);
        let resets = self.attempted.resets;
        self.plan.presses.push(press);
        let landing = self.play_out(press, grace).filter(|_| {
            self.bout.aim != Aim::WakeUp || self.attempted.resets == resets || self.beats_reversals(press)
        });
        self.plan.presses.pop();
        landing
    }

    /// Plays a tick of the attempt, and says whether that counts.
    fn step(&mut self) -> bool {
        if self.attempted.is_last() {
            return false;
        }
        self.bout.advance(&self.plan, &mut self.attempted, &mut self.cues);
        self.spent += 1;
        !self.attempted.over
    }

    fn play_out(&mut self, press: Press, grace: u32) -> Option<Landing> {
        let (rules, technique) = (&self.bout.rules, &self.bout.moves[press.technique]);
        while self.attempted.pressed < self.plan.presses.len() {
            if self.attempted.tick() >= press.tick + grace || !self.step() {
                return None;
            }
        }
        if technique.rule_input.is_some() && !self.has_changed_match() {
            return None;
        }
        let begun = Landing { hit: false, from: self.attempted.tick() + 1 };
        if technique.role != Role::Attack {
            return Some(begun);
        }
        let whiffed = technique.cancels_on_whiff.then(|| Box::new(self.attempted));
        loop {
            let (state, tick) = (&self.attempted.state, self.attempted.tick());
            if self.attempted.landed {
                return Some(Landing { hit: true, from: tick + 1 });
            }
            let at = At::fighter(Slot::P1);
            let is_done = state.is_free(rules, Slot::P1) && state[at].move_id != technique.starts();
            let is_flying = |it: At| it.slot == Slot::P1 && u32::from(state[it].age) <= tick - press.tick;
            if is_done && !technique.plain && state.spawned().any(is_flying) {
                return Some(Landing { hit: false, from: tick });
            }
            let is_spent = technique.plain && !state.frame_of(rules, at).attacking;
            if is_done || is_spent || tick > press.tick + PATIENCE_TICKS || !self.step() {
                break;
            }
        }
        self.attempted = *whiffed?;
        Some(begun)
    }

    /// Whether the attempt differs from the plan without its press, apart from input and resources.
    fn has_changed_match(&self) -> bool {
        self.takes.get(self.attempted.tick() as usize).is_none_or(|unpressed| {
            let mut state = self.attempted.state;
            for (side, other) in state.sides.iter_mut().zip(&unpressed.state.sides) {
                (side.input, side.meter, side.health) = (other.input, other.meter, other.health);
            }
            state != unpressed.state
        })
    }

    /// Whether the hit that has just caught a rising victim also hurts one that does any move
    /// instead, on any tick that it has.
    fn beats_reversals(&mut self, press: Press) -> bool {
        let (bout, caught) = (self.bout, Box::new(self.attempted));
        let pushed = self.plan.presses.pop();
        let woke = self.at(caught.tick()).woke_at.unwrap_or(caught.tick());
        self.plan.presses.extend(pushed);
        let defences = bout.rival_moves.those(|it| it.cost == 0 && it.is_direct());
        let reversals = (woke..=caught.tick())
            .flat_map(|tick| defences.iter().map(move |&technique| Press { tick, technique }));
        let hits = self.takes[(woke as usize - 1).min(self.takes.len() - 1)].hits;
        let beats_all = reversals.into_iter().all(|reversal| {
            let first = bout.rival_moves.first_tick(reversal).min(bout.moves.first_tick(press));
            self.attempted = self.takes[(first as usize).min(self.takes.len()) - 1];
            self.plan.rival.push(reversal);
            while self.attempted.hits <= hits && self.attempted.tick() < woke + PATIENCE_TICKS && self.step()
            {
            }
            self.plan.rival.pop();
            self.attempted.hits > hits && self.attempted.resets == caught.resets
        });
        self.attempted = *caught;
        beats_all
    }
}
