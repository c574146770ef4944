//! A practice opponent.

use kumite_engine::ai::RandomPlayer;
use kumite_engine::data::ReactionKind;
use kumite_engine::rules::MoveId;
use kumite_engine::sim::At;
use kumite_engine::{Cues, Input, Match, Rules, Slot, step};
use std::collections::VecDeque;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum DummyStance {
    #[default]
    Stand,
    Crouch,
    Jump,
    /// It presses things by chance.
    Random,
    /// It plays its tape, over and over.
    Playback,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum DummyGuard {
    #[default]
    Never,
    Always,
    /// It takes the first hit and blocks as soon as it can, which shows whether a combo is true.
    AfterHit,
    /// It blocks about half of all exchanges, for practice at confirming a hit.
    Random,
}

/// What a dummy does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Habits {
    pub stance: DummyStance,
    pub guard: DummyGuard,
    /// Whether it takes any way out of a fall that costs no meter.
    pub recovers: bool,
    pub breaks_throws: bool,
    /// The id of a move that it starts on the first tick that it can after a stun.
    pub reversal: Option<String>,
}

/// How long the guard stays up after the last stun.
const WARY_TICKS: u32 = 40;

#[derive(Clone, Debug)]
pub struct Dummy {
    pub habits: Habits,
    /// As a player who faces right would hold it, so that forward is forward on either side.
    tape: Vec<Input>,
    played: usize,
    slot: Slot,
    random: RandomPlayer,
    coin: fastrand::Rng,
    lucky: bool,
    wary: u32,
    /// The rest of a recovery or reversal.
    plan: VecDeque<Input>,
}

impl Dummy {
    pub fn new(slot: Slot, habits: Habits) -> Self {
        Self {
            habits,
            tape: Vec::new(),
            played: 0,
            slot,
            random: RandomPlayer::new(slot, 1),
            coin: fastrand::Rng::with_seed(1),
            lucky: false,
            wary: 0,
            plan: VecDeque::new(),
        }
    }

    pub fn has_tape(&self) -> bool {
        !self.tape.is_empty()
    }

    pub fn erase_tape(&mut self) {
        self.tape.clear();
    }

    /// Adds to its tape what a player holds for it on the tick after `state`.
    pub fn record(&mut self, state: &Match, held: Input) {
        self.tape.push(held.facing(state.toward_opponent(self.slot)));
    }

    /// For when the match has been put back: its tape starts again, and it forgets what it was doing.
    pub fn rewind(&mut self) {
        (self.played, self.wary) = (0, 0);
        self.plan.clear();
    }

    /// Decides a recorded tick again. What it pressed by chance stays, so that an edit changes one thing.
    pub fn revise(&mut self, rules: &Rules, state: &Match, held: &mut Input) {
        let fresh = self.input(rules, state);
        let decided = if self.habits.stance == DummyStance::Random { Input::GUARD.0 } else { u16::MAX };
        *held = Input(held.0 & !decided | fresh.0 & decided);
    }

    /// What it holds on the next tick.
    pub fn input(&mut self, rules: &Rules, state: &Match) -> Input {
        let guard = self.guard(state);
        let usual = match self.habits.stance {
            DummyStance::Stand => Input::NONE,
            DummyStance::Crouch => Input::DOWN,
            DummyStance::Jump => Input::UP,
            DummyStance::Random => self.random.input(rules, state),
            DummyStance::Playback => {
                self.played = self.played % self.tape.len().max(1) + 1;
                let held = self.tape.get(self.played - 1).copied().unwrap_or_default();
                held.facing(state.toward_opponent(self.slot))
            }
        };
        if self.plan.is_empty() {
            self.plan = self.way_out(rules, state, guard).unwrap_or_default().into();
        }
        self.plan.pop_front().unwrap_or(usual) | guard
    }

    fn guard(&mut self, state: &Match) -> Input {
        let stunned =
            matches!(state.sides[self.slot].stun_kind(), Some(ReactionKind::Hit | ReactionKind::Block));
        if self.wary == 1 && !stunned {
            self.lucky = self.coin.bool();
        }
        self.wary = if stunned { WARY_TICKS } else { self.wary.saturating_sub(1) };
        let guards = match self.habits.guard {
            DummyGuard::Never => false,
            DummyGuard::Always => true,
            DummyGuard::AfterHit => self.wary > 0,
            DummyGuard::Random => self.lucky,
        };
        if guards { Input::GUARD } else { Input::NONE }
    }

    /// Inputs that break the throw, recover or reverse if they begin now. Each is tried on a copy of
    /// the match, so the timing is right under any game's rules.
    fn way_out(&self, rules: &Rules, state: &Match, guard: Input) -> Option<Vec<Input>> {
        let (own, fighter) = (At::fighter(self.slot), &rules.fighters[self.slot]);
        let after = |inputs: &[Input]| {
            let (mut copy, mut cues) = (*state, Cues::default());
            let mut held = state.sides.each_ref().map(|side| side.input.held);
            for &input in inputs {
                held[self.slot] = input | guard;
                step(rules, &mut copy, held, &mut cues);
            }
            copy
        };
        if state.is_held(self.slot) {
            let press = vec![Input::of_buttons(rules.game.throws.break_buttons)];
            let breaks = || !after(&press).is_held(self.slot) && after(&[Input::NONE]).is_held(self.slot);
            return (self.habits.breaks_throws && breaks()).then_some(press);
        }
        let stun = state.sides[self.slot].stun_kind()?;
        let recoveries = (state.move_of(rules, own).cancels.iter().flat_map(|cancel| &cancel.moves).copied())
            .filter(|&id| self.habits.recovers && stun != ReactionKind::Block && fighter.get(id).cost == 0);
        let reversal = self.habits.reversal.as_deref().and_then(|id| fighter.find(id));
        let performed = |id: MoveId| {
            let facing = state.toward_opponent(self.slot);
            let mut ways = fighter.get(id).commands.iter().map(|command| command.perform(facing));
            ways.find(|inputs| after(inputs)[own].move_id == id)
        };
        recoveries.chain(reversal).find_map(performed)
    }
}
