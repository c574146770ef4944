//! The CPU opponent: it reads its fighter's table, and plays the responses through its hands.

use super::learned::{Brain, Decision, Mind};
use super::{Hands, Intent, Level, Player, Progress, Sight, Skill, rows_in_play};
use crate::data::{ReactionKind, When};
use crate::input::Input;
use crate::rules::{Expr, Response, Row, Rules, Step};
use crate::sim::{At, Match, Outlook, RoundPhase};
use crate::units::Slot;
use fastrand::Rng;
use std::sync::Arc;

/// Reflexes are checked this often, which is cheaper than every tick and no less human.
const GLANCE_TICKS: u32 = 2;
/// The most ticks that `until` and `confirm` wait.
const PATIENCE: u16 = 120;

/// Even a beginner who has jumped remembers to attack.
const JUMPING_ALERTNESS: u8 = 95;

/// A choice that the table made. The numbers are places in [`rows_in_play`] and in that row's responses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fired {
    pub tick: u32,
    pub row: usize,
    pub response: usize,
}

/// A response in progress.
#[derive(Clone, Copy, Debug)]
struct Plan {
    fired: Fired,
    step: usize,
    /// The ticks spent on the step.
    ticks: u16,
}

/// The same seed, shown the same match, presses the same keys.
#[derive(Clone, Debug)]
pub struct Cpu {
    slot: Slot,
    level: Level,
    skill: Skill,
    chance: Rng,
    sight: Sight,
    hands: Hands,
    /// A network that chooses in place of the table.
    mind: Option<Mind>,
    /// Whether the caller, and not `ai.toml`, said which of the two plays.
    told: bool,
    plan: Option<Plan>,
    fired: Option<Fired>,
    /// The rows that it let go by, as bits. Each is ignored until its condition stops holding.
    passed: u128,
    /// The ticks for which it still hesitates.
    idle: u8,
    /// Whether it keeps its guard up while it cannot act.
    covers: bool,
    stunned: bool,
    /// Whether the plan's latest strike has touched nothing.
    untouched: bool,
}

impl Cpu {
    /// It plays the table or the learned network, as its fighter's `ai.toml` says.
    pub fn new(rules: &Rules, slot: Slot, level: Level, seed: u64) -> Self {
        let fighter = Some(&rules.fighters[slot]).filter(|it| it.plays_learned());
        let brain = fighter.and_then(|it| it.learned(&rules.game)?.ok().cloned());
        Self { told: false, ..Self::playing(rules, slot, level, seed, brain) }
    }

    /// It plays this network of its fighter's, or with none the table, whatever `ai.toml` says.
    pub fn playing(rules: &Rules, slot: Slot, level: Level, seed: u64, brain: Option<Arc<Brain>>) -> Self {
        let skill = rules.fighters[slot].cpu.skill(level);
        Self {
            slot,
            level,
            skill,
            chance: Rng::with_seed(crate::random::derive_player_seed(seed, slot)),
            sight: Sight::new(rules, slot, skill.reaction),
            hands: Hands::new(slot),
            mind: brain.map(Mind::new),
            told: true,
            plan: None,
            fired: None,
            passed: 0,
            idle: 0,
            covers: false,
            stunned: false,
            untouched: false,
        }
    }

    pub fn level(&self) -> Level {
        self.level
    }

    /// Its latest choice under the rules that it was last shown.
    pub fn fired(&self) -> Option<Fired> {
        self.fired
    }

    /// The choice that its network has made since this was last called.
    pub(super) fn take_decision(&mut self) -> Option<Decision> {
        self.mind.as_mut()?.decision.take()
    }

    /// What it holds on the next tick. After a rewind or a reload it drops its plan and looks afresh.
    pub fn input(&mut self, rules: &Rules, state: &Match) -> Input {
        if !self.sight.look(rules, state) {
            let fresh = if self.told {
                Self::playing(rules, self.slot, self.level, 0, self.mind.take().map(|mind| mind.brain))
            } else {
                Self::new(rules, self.slot, self.level, 0)
            };
            *self = Self { chance: self.chance.clone(), ..fresh };
            self.sight.look(rules, state);
        }
        if state.phase == RoundPhase::Fight {
            match &mut self.mind {
                Some(mind) => {
                    mind.play(rules, state, (&self.sight, &mut self.hands), self.skill, &mut self.chance)
                }
                None => self.play(rules, state),
            }
        } else {
            (self.plan, self.passed) = (None, 0);
            self.hands.begin(Intent::Wait);
        }
        self.hands.input(rules, state, &self.sight)
    }

    fn play(&mut self, rules: &Rules, state: &Match) {
        let rows = rows_in_play(rules, self.slot);
        let stunned = state.sides[self.slot].stun.is_some() || state.is_held(self.slot);
        if !std::mem::replace(&mut self.stunned, stunned) && stunned {
            self.end_plan();
        }
        self.follow_plan(rules, state, rows);
        let step = self.plan.map(|plan| step_of(rows, plan));
        if step.is_some_and(|step| !matches!(step, Step::For(..) | Step::Block(_))) {
            return;
        }
        let ready = self.hands.is_ready(rules, state);
        let choosing = ready && self.plan.is_none() && self.idle == 0;
        if choosing || state.tick.is_multiple_of(GLANCE_TICKS) {
            let read = match (ready, choosing) {
                (_, true) => When::Ready.bit() | When::Reflex.bit(),
                (true, _) => When::Reflex.bit(),
                (false, _) => When::Busy.bit(),
            };
            // Only a row above the one in progress interrupts it.
            let above = &rows[..self.plan.map_or(rows.len(), |plan| plan.fired.row)];
            if let Some(fired) = self.choose(rules, state, above, read) {
                (self.fired, self.plan) = (Some(fired), Some(Plan { fired, step: 0, ticks: 0 }));
                self.follow_plan(rules, state, rows);
            }
        }
        if self.plan.is_none() {
            self.idle -= u8::from(ready && self.idle > 0);
            if self.covers && stunned {
                self.block(state);
            } else {
                self.hands.begin(Intent::Wait);
            }
        }
    }

    fn percent(&mut self, chance: u8) -> bool {
        self.chance.u8(..100) < chance
    }

    fn end_plan(&mut self) {
        self.plan = None;
        self.idle = self.chance.u8(..=self.skill.hesitation);
        self.covers = self.percent(self.skill.alertness);
    }

    fn block(&mut self, state: &Match) {
        self.hands.begin(Intent::Block { low: self.sight.view(state).blocks_low() });
    }

    /// The first row of these kinds that holds and gives a response.
    fn choose(&mut self, rules: &Rules, state: &Match, rows: &[Row], read: u32) -> Option<Fired> {
        let level = self.level;
        let is_read = move |row: &Row| row.when.bit() & read != 0 && row.from_level <= level;
        let first = rows.iter().position(is_read)?;
        let jumping = state[At::fighter(self.slot)].airborne() && !self.stunned;
        let alertness = self.skill.alertness.max(if jumping { JUMPING_ALERTNESS } else { 0 });
        self.sight.view(state).ask(rules, state, |outlook| {
            for (index, row) in rows.iter().enumerate().skip(first).filter(|(_, row)| is_read(row)) {
                let bit = 1 << index;
                if !holds(outlook, &row.condition) {
                    self.passed &= !bit;
                } else if self.passed & bit == 0
                    && let Some(response) = self.pick(rules, state, outlook, row)
                {
                    let noticed = row.when == When::Ready || self.percent(alertness);
                    if noticed && !row.responses[response].steps.is_empty() {
                        return Some(Fired { tick: state.tick, row: index, response });
                    }
                    // A row that is read again and again must not get a fresh chance each time.
                    self.passed |= if row.when == When::Ready { 0 } else { bit };
                }
            }
            None
        })
    }

    /// One response by weight, among those that can begin.
    fn pick(&mut self, rules: &Rules, state: &Match, outlook: &mut Outlook, row: &Row) -> Option<usize> {
        let (mut total, mut picked) = (0, None);
        for (index, Response { steps, weight, condition, levels, .. }) in row.responses.iter().enumerate() {
            let can_begin = |outlook: &mut Outlook| match steps.first() {
                Some(&Step::Do { intent, .. }) => self.hands.can_begin(rules, state, outlook, intent),
                _ => true,
            };
            if *weight > 0 && levels.contains(&self.level) && holds(outlook, condition) && can_begin(outlook)
            {
                total += u32::from(*weight);
                picked = if self.chance.u32(..total) < u32::from(*weight) { Some(index) } else { picked };
            }
        }
        picked
    }

    /// Goes through the plan's steps as far as this tick allows, and leaves the hands at work on the last.
    fn follow_plan(&mut self, rules: &Rules, state: &Match, rows: &[Row]) {
        while let Some(plan) = self.plan {
            let steps = &rows[plan.fired.row].responses[plan.fired.response].steps;
            match self.take_step(rules, state, &steps[plan.step], plan) {
                Progress::Done if plan.step + 1 < steps.len() => {
                    self.plan = Some(Plan { step: plan.step + 1, ticks: 0, ..plan });
                }
                Progress::Done | Progress::Failed => {
                    self.end_plan();
                    // A walk or a block leads straight on to the next thing, or no charge would ever last.
                    if matches!(steps[plan.step], Step::For(..) | Step::Block(_)) {
                        self.idle = 0;
                    }
                }
                Progress::Holding | Progress::Working => {
                    self.plan = Some(Plan { ticks: plan.ticks.saturating_add(1), ..plan });
                    return;
                }
            }
        }
    }

    fn take_step(&mut self, rules: &Rules, state: &Match, step: &Step, plan: Plan) -> Progress {
        let (at, fresh) = (At::fighter(self.slot), plan.ticks == 0);
        let (body, doing) = (&state[at], state.move_of(rules, at));
        // Remembered, since landing can end a jumping attack before it has had time to miss.
        if doing.strikes || plan.step == 0 || matches!(step, Step::For(..) | Step::Block(_)) {
            self.untouched = doing.strikes && body.contact.is_none();
        }
        let missed = self.untouched && !state.frame_of(rules, at).attacking;
        match *step {
            Step::For(_, ticks) | Step::Block(ticks) if plan.ticks >= ticks => return Progress::Done,
            Step::For(intent, _) => self.hands.begin(intent),
            Step::Block(_) => self.block(state),
            Step::Until(_) | Step::Confirm if plan.ticks >= PATIENCE => return Progress::Failed,
            Step::Until(ref condition) => {
                if self.sight.view(state).ask(rules, state, |outlook| outlook.holds(condition)) {
                    return Progress::Done;
                }
                self.hands.begin(Intent::Keep);
            }
            Step::Confirm => match self.sight.seen() {
                seen if seen.stun == Some(ReactionKind::Hit) => {
                    return Progress::Done;
                }
                seen if seen.stun == Some(ReactionKind::Block) || doing.free || missed => {
                    return Progress::Failed;
                }
                _ => self.hands.begin(Intent::Block { low: true }),
            },
            Step::Do { intent, cancels } => {
                if fresh {
                    let is_follow_up = plan.step > 0 && doing.class != 0;
                    if is_follow_up && !self.percent(self.skill.accuracy) {
                        return Progress::Failed;
                    }
                    self.hands.begin(intent);
                }
                let progress = self.hands.progress(rules, state);
                let lost = || if cancels { !self.hands.can_cancel(rules, state, intent) } else { missed };
                if plan.step > 0 && progress == Progress::Working && !self.hands.is_pressing() && lost() {
                    return Progress::Failed;
                }
                return progress;
            }
        }
        Progress::Holding
    }
}

impl Player for Cpu {
    fn input(&mut self, rules: &Rules, state: &Match) -> Input {
        self.input(rules, state)
    }
}

fn step_of(rows: &[Row], plan: Plan) -> &Step {
    &rows[plan.fired.row].responses[plan.fired.response].steps[plan.step]
}

fn holds(outlook: &mut Outlook, condition: &Option<Expr>) -> bool {
    condition.as_ref().is_none_or(|condition| outlook.holds(condition))
}
