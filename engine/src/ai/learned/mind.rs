//! Playing with a network: when to choose, among what, and the choice.

use super::{Action, Brain, Design, senses};
use crate::ai::{Hands, Intent, Progress, Sight, Skill, View};
use crate::data::{Guard, ReactionKind};
use crate::rules::{MoveId, Rules};
use crate::sim::{At, Match, RoundPhase};
use fastrand::Rng;
use std::sync::Arc;

/// With nothing new to see, the rich network chooses this often: on the floor, and in the air.
const GROUND_TICKS: u8 = 6;
const AIR_TICKS: u8 = 3;
/// A network that has learned to wait for a mistake would wait all round against someone who makes none.
const PATIENCE_TICKS: u16 = 180;

/// A moment of choice.
#[derive(Clone, Debug)]
pub(super) struct Question {
    pub inputs: Vec<(u8, f32)>,
    /// The outputs that could be acted on, in order. Never empty.
    pub open: Vec<u16>,
}

/// A choice that a network made.
#[derive(Clone, Debug)]
pub(in crate::ai) struct Decision {
    pub(super) question: Question,
    /// The chance that it gave each open output, and the place among them of the one that it took.
    pub(super) chances: Vec<f32>,
    pub(super) taken: usize,
}

/// What is worth a new choice when it changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Notice {
    doing: Option<MoveId>,
    touching: bool,
    /// Only while the fighter can act on them: the danger, an opening, and a jump.
    sees: Option<(Option<Guard>, bool, bool)>,
}

/// Says when a choice is due. Lessons are cut by it too, so a ghost is asked what it was taught.
#[derive(Clone, Debug, Default)]
pub(super) struct Pace {
    waited: u8,
    noticed: Notice,
}

/// One tick, as one player has it.
pub(super) struct Situation<'a> {
    pub rules: &'a Rules,
    pub state: &'a Match,
    pub sight: &'a Sight,
    pub hands: &'a Hands,
    pub view: View,
    ready: bool,
}

impl<'a> Situation<'a> {
    #[inline]
    pub fn new(rules: &'a Rules, state: &'a Match, sight: &'a Sight, hands: &'a Hands) -> Self {
        Self { rules, state, sight, hands, view: sight.view(state), ready: hands.is_ready(rules, state) }
    }

    /// None if nothing could be done.
    pub fn question(&self, brain: &Brain) -> Option<Question> {
        let Self { rules, state, sight, hands, view, ready } = self;
        let airborne = state.sides[sight.slot()].fighter().airborne();
        let suits = |action: Action| match action {
            _ if brain.design != Design::Rich => true,
            Action::Hold => !ready,
            Action::Approach | Action::Retreat | Action::Duck | Action::Jump { .. } => *ready && !airborne,
            _ => true,
        };
        let open = view.ask(rules, state, |outlook| {
            let mut is_open =
                |action: Action| suits(action) && hands.can_begin(rules, state, outlook, action.intent(view));
            Vec::from_iter(
                (0..).zip(&brain.actions).filter(|&(_, &it)| is_open(it)).map(|(output, _)| output),
            )
        });
        let inputs = senses::sense(rules, state, sight, view, brain.design.inputs().len());
        (!open.is_empty()).then_some(Question { inputs, open })
    }

    /// While it is safe to, leaves the rich network only walking in, or from close by a strike.
    fn press_on(&self, brain: &Brain, question: &mut Question) {
        let fighter = &self.rules.fighters[self.sight.slot()];
        let is_close = self.view.distance <= self.rules.game.file.input.close.0;
        let presses = |output: &u16| match brain.actions[usize::from(*output)] {
            Action::Approach => !is_close,
            action => is_close && action.starts().is_some_and(|id| fighter.get(id).strikes),
        };
        let is_safe = self.ready && self.view.danger.is_none();
        if brain.design == Design::Rich && is_safe && question.open.iter().any(presses) {
            question.open.retain(presses);
        }
    }
}

impl Pace {
    /// Call it on every tick on which a choice could be made.
    pub fn is_due(&mut self, design: Design, now: &Situation) -> bool {
        self.waited = self.waited.saturating_add(1);
        let due = match design {
            Design::Baseline { every } => self.waited >= every.get(),
            Design::Rich => self.has_news(now),
        };
        if due {
            self.waited = 0;
        }
        due
    }

    fn has_news(&mut self, Situation { rules, state, sight, view, ready, .. }: &Situation) -> bool {
        let at = At::fighter(sight.slot());
        let (body, doing, stun) = (&state[at], state.move_of(rules, at), state.sides[at.slot].stun_kind());
        let can_cancel = state.frame_of(rules, at).cancels != 0;
        let notice = Notice {
            doing: (!doing.free).then_some(body.move_id),
            touching: body.hitstop > 0,
            sees: ready.then_some((view.danger, view.opening > 0, view.opponent.airborne())),
        };
        let before = std::mem::replace(&mut self.noticed, notice);
        let helpless = !ready && !can_cancel && stun.is_some_and(|kind| kind != ReactionKind::Block);
        let changed = notice.sees != before.sees
            || notice.doing.is_some() && notice.doing != before.doing
            || notice.touching && !before.touching;
        let usual = if body.airborne() { AIR_TICKS } else { GROUND_TICKS };
        !helpless && (changed || self.waited >= usual && (*ready || can_cancel) && state.freeze == 0)
    }
}

/// What a [`Cpu`](crate::ai::Cpu) has in place of its table.
#[derive(Clone, Debug)]
pub(in crate::ai) struct Mind {
    pub brain: Arc<Brain>,
    pace: Pace,
    action: Action,
    stunned: bool,
    /// The ticks for which it still hesitates.
    idle: u8,
    /// The ticks of the round since a blow was last landed or blocked.
    lull: u16,
    /// The latest choice, until someone takes it.
    pub decision: Option<Decision>,
}

impl Mind {
    pub fn new(brain: Arc<Brain>) -> Self {
        Self {
            brain,
            pace: Pace::default(),
            action: Action::Wait,
            stunned: false,
            idle: 0,
            lull: 0,
            decision: None,
        }
    }

    /// Sets the hands to work for this tick.
    pub fn play(
        &mut self,
        rules: &Rules,
        state: &Match,
        (sight, hands): (&Sight, &mut Hands),
        skill: Skill,
        chance: &mut Rng,
    ) {
        let stunned = state.sides[sight.slot()].stun.is_some() || state.is_held(sight.slot());
        let struck = !std::mem::replace(&mut self.stunned, stunned) && stunned;
        let is_calm = state.phase == RoundPhase::Fight && state.sides.iter().all(|side| side.stun.is_none());
        self.lull = if is_calm { self.lull.saturating_add(1) } else { 0 };
        if hands.progress(rules, state) == Progress::Working {
            if !struck {
                return;
            }
            hands.begin(Intent::Wait);
        }
        let now = Situation::new(rules, state, sight, hands);
        self.idle -= u8::from(now.ready && self.idle > 0);
        let due = self.pace.is_due(self.brain.design, &now);
        let mut question = if due { now.question(&self.brain) } else { None };
        if let Some(question) = question.as_mut().filter(|_| self.lull >= PATIENCE_TICKS) {
            now.press_on(&self.brain, question);
        }
        let view = now.view;
        let Some(question) = question else {
            if self.action == Action::Block {
                hands.begin(self.action.intent(&view));
            }
            return;
        };
        let chances = self.brain.chances(&question.inputs, &question.open);
        let mut left = chance.f32();
        let falls_here = |share: &f32| {
            left -= share;
            left < 0.0
        };
        let taken = chances.iter().position(falls_here).unwrap_or(chances.len() - 1);
        self.action =
            self.carried_out(self.brain.actions[usize::from(question.open[taken])], now.ready, skill, chance);
        hands.begin(self.action.intent(&view));
        self.decision = Some(Decision { question, chances, taken });
    }

    /// What comes of a choice at this level. As with a table, it hesitates after each move, with its
    /// guard up only if it is alert, and it drops some cancels.
    fn carried_out(&mut self, action: Action, ready: bool, skill: Skill, chance: &mut Rng) -> Action {
        let mut percent = |percent: u8| chance.u8(..100) < percent;
        match action {
            Action::Block if self.idle > 0 && (self.action == action || percent(skill.alertness)) => action,
            _ if self.idle > 0 && ready => Action::Wait,
            _ if action.starts().is_none() => action,
            _ if !ready && !percent(skill.accuracy) => Action::Wait,
            _ => {
                self.idle = chance.u8(..=skill.hesitation);
                action
            }
        }
    }
}
