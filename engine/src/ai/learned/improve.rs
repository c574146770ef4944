//! Learning from one's own matches: a clipped policy gradient (PPO), rewarded blow by blow.

use super::bouts::Played;
use super::descent::Descent;
use super::mind::Decision;
use super::network::{Network, softmax};
use super::{Bout, Brain, Design, Entrant, Stopped, Tally, Workshop};
use crate::sim::{CueKind, RoundPhase};
use crate::units::Slot;
use fastrand::Rng;
use std::collections::BTreeMap;

/// The reward for taking a whole bar of health.
const HEALTH_REWARD: f32 = 10.0;
/// The cost of a tick spent far away, or it would learn to wait out the clock there.
const ALOOFNESS: f32 = 0.004;
/// The price of a blow, in the same units: where it starts, how fast it moves, and where it stops.
const FIRST_GUARDING: Guarding = Guarding { rate: 0.3, price: 1.1 };
const PRICE_STEP: f32 = 0.05;
const HIGHEST_PRICE: f32 = 6.0;
/// What a reward is worth for each tick that it lies ahead.
const PATIENCE: f32 = 0.992;
/// How far, tick by tick, what really happened is trusted over what the critic expected.
const TRACE: f32 = 0.95;
/// The weight of the bonus for entropy.
const CURIOSITY: f32 = 0.03;
/// Each choice is learned from this many times, in batches of this size.
const PASSES: usize = 3;
const BATCH: usize = 256;
/// A step may change the chance of a choice by this share at most.
const TRUST: f32 = 0.2;
const CRITIC_UNITS: usize = 32;
const CRITIC_RATE: f32 = 0.003;

/// A choice, and what came of it.
struct Outcome {
    decision: Decision,
    /// How much better it went than the critic expected.
    advantage: f32,
    /// What the critic should have expected.
    worth: f32,
}

/// What a match gave between one choice and the next.
struct Stretch {
    decision: Decision,
    ticks: i32,
    reward: f32,
    ends_round: bool,
}

/// A network in training, and all that goes back with it to a snapshot.
#[derive(Clone)]
pub(super) struct Pupil {
    pub brain: Brain,
    descent: Descent,
    /// Learns how well a moment usually turns out. It is not kept.
    critic: Network,
    critic_descent: Descent,
    /// The share of blows that it should block.
    block_goal: f32,
    /// By the opponent's id, so that easy blocks against one do not excuse it against another.
    guarding: BTreeMap<String, Guarding>,
}

/// How it is blocking against one fighter, and the price put on doing better.
#[derive(Clone, Copy)]
struct Guarding {
    /// A running average of the share of blows that it blocks.
    rate: f32,
    price: f32,
}

impl Pupil {
    pub fn new(brain: Brain, block_goal: f32, chance: &mut Rng) -> Self {
        let units = if brain.design == Design::Rich { CRITIC_UNITS } else { brain.shape()[1] };
        let mut critic = Network::glorot([brain.shape()[0], units, 0], chance);
        critic.add_output(&vec![0.0; units], 0.0);
        let (descent, critic_descent) = (Descent::of(brain.design), Descent::adam());
        Self { brain, descent, critic, critic_descent, block_goal, guarding: BTreeMap::new() }
    }

    fn guarding(&self, bout: &Bout) -> Guarding {
        let first = Guarding { price: FIRST_GUARDING.price * self.block_goal, ..FIRST_GUARDING };
        self.guarding.get(&*bout.rules.fighters[1].id).copied().unwrap_or(first)
    }

    /// The price of a blow rises while it blocks less than the goal, and falls while it blocks more.
    fn reprice(&mut self, bout: &Bout, tally: &Tally) {
        let Guarding { rate, price } = self.guarding(bout);
        let weight = ((tally.blocked + tally.struck) as f32 / 400.0).min(0.2);
        let rate = rate + weight * (tally.block_rate() - rate);
        let price = (price + PRICE_STEP * (self.block_goal - rate)).clamp(0.0, HIGHEST_PRICE);
        self.guarding.insert(bout.rules.fighters[1].id.0.clone(), Guarding { rate, price });
    }

    pub fn is_sound(&self) -> bool {
        self.brain.network.is_sound() && self.critic.is_sound()
    }

    /// Plays these matches and learns from them. `left` is the share of all training still to come.
    pub fn practise(
        &mut self,
        bouts: &[Bout],
        (rate, left): (f32, f32),
        chance: &mut Rng,
        workshop: &dyn Workshop,
    ) -> Result<Tally, Stopped> {
        let played = workshop.map(bouts, |bout| self.play(bout))?;
        let tally: Tally = played.iter().map(|(tally, _)| tally).sum();
        // Random presses are too easy to block, and its own past selves too few, to judge by.
        for ((tally, _), bout) in played.iter().zip(bouts) {
            if matches!(bout.players[1], Entrant::Table(_)) {
                self.reprice(bout, tally);
            }
        }

        let mut outcomes = Vec::from_iter(played.iter().flat_map(|(_, outcomes)| outcomes));
        let count = outcomes.len().max(1) as f32;
        let mean = outcomes.iter().map(|it| it.advantage).sum::<f32>() / count;
        let spread =
            (outcomes.iter().map(|it| (it.advantage - mean).powi(2)).sum::<f32>() / count).sqrt() + 1e-6;
        // The baseline keeps its rate. The rich network's steps shrink, so that it settles.
        let rate = if self.brain.design == Design::Rich { rate * (0.1 + 0.9 * left) } else { rate };
        let curiosity = CURIOSITY * (0.3 + 0.7 * left);
        for _ in 0..PASSES {
            chance.shuffle(&mut outcomes);
            for batch in outcomes.chunks(BATCH) {
                self.descent.step(
                    &mut self.brain.network,
                    rate,
                    batch,
                    workshop,
                    |network, it, gradient| {
                        let (question, advantage) = (&it.decision.question, (it.advantage - mean) / spread);
                        network.back_propagate(&question.inputs, &question.open, gradient, |values| {
                            policy_slope(values, &it.decision, advantage, curiosity);
                        });
                    },
                )?;
                self.critic_descent.step(
                    &mut self.critic,
                    CRITIC_RATE,
                    batch,
                    workshop,
                    |network, it, gradient| {
                        network.back_propagate(&it.decision.question.inputs, &[0], gradient, |value| {
                            value[0] -= it.worth
                        });
                    },
                )?;
            }
        }
        Ok(tally)
    }

    fn play(&self, bout: &Bout) -> (Tally, Vec<Outcome>) {
        let (mut stretches, mut guarding) = (Vec::<Stretch>::new(), self.guarding(bout));
        guarding.rate = guarding.rate.min(self.block_goal);
        let tally = bout.play(|mut played| {
            let begun = played.decision.take();
            stretches.extend(begun.map(|decision| Stretch {
                decision,
                ticks: 0,
                reward: 0.0,
                ends_round: false,
            }));
            if let Some(stretch) = stretches.last_mut().filter(|stretch| !stretch.ends_round) {
                // Nothing happens in hitstop, so it does not make a reward more remote.
                stretch.ticks += i32::from(!played.state.sides[Slot::P1].fighter().frozen);
                stretch.reward += Self::reward(bout, guarding, &played);
                stretch.ends_round = played.state.phase != RoundPhase::Fight;
            }
        });
        (tally, self.judge(stretches))
    }

    fn reward(bout: &Bout, guarding: Guarding, played: &Played) -> f32 {
        let blows = played.cues.iter().filter_map(|cue| match (cue.kind, cue.by?) {
            (CueKind::Hit { damage }, by) => Some((by, damage, 0.0)),
            (CueKind::Block { damage }, by) => Some((by, damage, 1.0)),
            _ => None,
        });
        let rewards = blows.map(|(by, damage, blocked)| {
            let harm =
                HEALTH_REWARD * (damage as f32 / bout.rules.fighters[by.other()].health as f32).min(1.0);
            // At its present rate blocks and hits cancel out, so only a better rate pays.
            if by == Slot::P1 { harm } else { guarding.price * (blocked - guarding.rate) - harm }
        });
        let [own, other] = played.state.sides.each_ref().map(|side| side.fighter().position.x);
        let is_aloof = own.dist(other) > bout.rules.game.file.input.close.0 * 3;
        rewards.sum::<f32>() - if is_aloof { ALOOFNESS } else { 0.0 }
    }

    /// Generalised advantage estimation, with steps of unequal length.
    fn judge(&self, stretches: Vec<Stretch>) -> Vec<Outcome> {
        let (mut next_worth, mut advantage) = (0.0, 0.0);
        let outcomes = stretches.into_iter().rev().map(|Stretch { decision, ticks, reward, ends_round }| {
            let expected = self.critic.run(&decision.question.inputs, &[0])[0];
            let carried = if ends_round { 0.0 } else { PATIENCE.powi(ticks) };
            advantage = reward + carried * (next_worth + TRACE.powi(ticks) * advantage) - expected;
            next_worth = expected;
            Outcome { decision, advantage, worth: expected + advantage }
        });
        outcomes.collect()
    }
}

/// Turns the values of the open outputs into the slope of the loss: the clipped gain of the choice
/// that was made, and a bonus for entropy that keeps the other choices alive.
fn policy_slope(values: &mut [f32], decision: &Decision, advantage: f32, curiosity: f32) {
    let scores = values.to_vec();
    softmax(values);
    let ratio = values[decision.taken] / decision.chances[decision.taken];
    let is_clipped = if advantage > 0.0 { ratio > 1.0 + TRUST } else { ratio < 1.0 - TRUST };
    let push = if is_clipped { 0.0 } else { advantage * ratio.min(2.0) };
    let mean: f32 = values.iter().zip(&scores).map(|(chance, value)| chance * value).sum();
    for (chance, value) in values.iter_mut().zip(scores) {
        *chance *= push + curiosity * (value - mean);
    }
    values[decision.taken] -= push;
}
