//! Learning to choose as somebody else did.

use super::descent::Descent;
use super::lessons::Example;
use super::network::softmax;
use super::{Brain, Lesson, News, Stopped, Workshop};
use fastrand::Rng;

/// One part in this many is kept out of training, to test on.
const HELD_OUT: usize = 5;
const BATCH: usize = 128;
/// It goes through the examples until it has seen about this many, but within these numbers of times.
const SEEN: usize = 300_000;
const PASSES: [usize; 2] = [2, 40];
/// The most that a rare action's examples count for, against the commonest's.
const HEAVIEST: f32 = 8.0;

/// How well a network predicts choices that it was not taught.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likeness {
    pub taught: usize,
    pub held_out: usize,
    /// The share of held-out choices for which its likeliest action was the one taken.
    pub accuracy: f32,
    /// The same for always guessing the commonest of the taught choices.
    pub commonest: f32,
    /// The same two as a mean over the actions, so that a rare one counts as much as a common one.
    pub accuracy_by_action: f32,
    pub commonest_by_action: f32,
}

pub(super) struct Examples {
    taught: Vec<Example>,
    held_out: Vec<Example>,
    /// How often each output was chosen in those taught.
    counts: Vec<usize>,
}

impl Examples {
    /// Every fifth match is held out whole. Of fewer than five, the last fifth of each is.
    pub fn of(lessons: &[Lesson], brain: &Brain, workshop: &dyn Workshop) -> Result<Self, Stopped> {
        let each =
            |lesson: &Lesson| Vec::from_iter(lesson.slots.iter().map(|&slot| lesson.examples(brain, slot)));
        let (mut taught, mut held_out) = (Vec::new(), Vec::new());
        for (place, players) in workshop.map(lessons, each)?.into_iter().enumerate() {
            for mut examples in players {
                let kept = match lessons.len() {
                    ..HELD_OUT => examples.len() - examples.len() / HELD_OUT,
                    _ if place % HELD_OUT == HELD_OUT - 1 => 0,
                    _ => examples.len(),
                };
                held_out.extend(examples.drain(kept..));
                taught.extend(examples.into_iter().filter(|it| it.question.open.contains(&it.output)));
            }
        }
        let mut counts = vec![0; brain.actions.len()];
        taught.iter().for_each(|example| counts[usize::from(example.output)] += 1);
        Ok(Self { taught, held_out, counts })
    }

    pub fn are_enough(&self) -> bool {
        self.taught.len() >= BATCH / 2 && !self.held_out.is_empty()
    }

    /// `doubt` is the share of each answer that is spread over the other open actions, so that they
    /// are still tried afterwards.
    pub fn teach(
        &self,
        brain: &mut Brain,
        (rate, doubt): (f32, f32),
        chance: &mut Rng,
        workshop: &dyn Workshop,
    ) -> Result<(), Stopped> {
        let weights = self.weights();
        let (mut descent, mut order) = (Descent::of(brain.design), Vec::from_iter(&self.taught));
        let total = (SEEN / order.len().max(1)).clamp(PASSES[0], PASSES[1]);
        for done in 0..total {
            workshop.tell(News::Progress { stage: "Imitating", done, total });
            chance.shuffle(&mut order);
            for batch in order.chunks(BATCH) {
                descent.step(&mut brain.network, rate, batch, workshop, |network, example, gradient| {
                    let Example { question, output } = example;
                    network.back_propagate(&question.inputs, &question.open, gradient, |values| {
                        softmax(values);
                        let spread = doubt / values.len() as f32;
                        for (value, open) in values.iter_mut().zip(&question.open) {
                            let wanted = if open == output { 1.0 - doubt + spread } else { spread };
                            *value = (*value - wanted) * weights[usize::from(*output)];
                        }
                    });
                })?;
            }
        }
        Ok(())
    }

    /// Rare actions count for more, by the fourth root of their rarity. Evening them out altogether
    /// would make a ghost that throws out supers as often as it walks.
    fn weights(&self) -> Vec<f32> {
        let most = self.counts.iter().copied().max().unwrap_or(1) as f32;
        let weight = |count: usize| (most / count.max(1) as f32).sqrt().sqrt().min(HEAVIEST);
        let total: f32 = self.counts.iter().map(|&count| count as f32 * weight(count)).sum();
        self.counts.iter().map(|&count| weight(count) * self.taught.len() as f32 / total).collect()
    }

    pub fn likeness(&self, brain: &Brain) -> Likeness {
        // For each output: how often it was chosen, and how often that was foreseen.
        let mut scores = vec![[0_usize; 2]; self.counts.len()];
        for Example { question, output } in &self.held_out {
            let chances = brain.chances(&question.inputs, &question.open);
            let guess = chances.iter().zip(&question.open).max_by(|a, b| a.0.total_cmp(b.0));
            let [chosen, foreseen] = &mut scores[usize::from(*output)];
            *chosen += 1;
            *foreseen += usize::from(guess.is_some_and(|(_, guess)| guess == output));
        }
        let commonest =
            (0..self.counts.len()).max_by_key(|&it| self.counts[it]).map_or(0, |it| scores[it][0]);
        scores.retain(|&[chosen, _]| chosen > 0);
        let (all, kinds) = (self.held_out.len() as f32, scores.len() as f32);
        Likeness {
            taught: self.taught.len(),
            held_out: self.held_out.len(),
            accuracy: scores.iter().map(|[_, foreseen]| foreseen).sum::<usize>() as f32 / all,
            commonest: commonest as f32 / all,
            accuracy_by_action: scores
                .iter()
                .map(|&[chosen, foreseen]| foreseen as f32 / chosen as f32)
                .sum::<f32>()
                / kinds,
            commonest_by_action: f32::from(commonest > 0) / kinds,
        }
    }
}
