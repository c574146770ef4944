//! Finding a timing for a given list of moves.

use super::chances::Chance;
use super::line::Line;
use super::repertoire::{Role, TechniqueId};
use super::take::Plan;
use crate::hash::hash_of;
use crate::input::Join;
use crate::units::Fix;
use std::collections::HashSet;

/// One step of what is to be played.
#[derive(Clone, Debug)]
pub(super) struct Wanted {
    /// Any of these will do.
    pub techniques: Vec<TechniqueId>,
    pub join: Join,
    /// It may be left out: a jump that the route only implies.
    pub optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Followed {
    /// The line is left on the plan that was accepted.
    Accepted,
    /// Every timing was tried.
    Impossible,
    OutOfTicks,
}

/// Tries timings, the earliest first, going back when a later step does not connect.
pub(super) struct Follower<'a> {
    steps: &'a [Wanted],
    /// Situations this close are not tried twice.
    grain: Fix,
    tried: HashSet<u64>,
    /// How many steps the best try got through, and its plan.
    pub furthest: (usize, Plan),
}

/// The presses that are left to try after some steps, with the step that each is for; last first.
type Choices = Vec<(usize, Chance)>;

impl<'a> Follower<'a> {
    pub fn new(steps: &'a [Wanted], grain: Fix) -> Self {
        Self { steps, grain, tried: HashSet::new(), furthest: (0, Plan::default()) }
    }

    /// Goes on from the line's plan until `accept` takes one that has every step, or the line has
    /// played `until` ticks in all.
    pub fn follow(
        &mut self,
        line: &mut Line,
        from: u32,
        until: u64,
        mut accept: impl FnMut(&mut Line) -> bool,
    ) -> Followed {
        let moves = &line.bout.moves;
        let charges = |step: &Wanted| step.techniques.iter().any(|&id| moves[id].charge.is_some());
        let last_charge = self.steps.iter().rposition(charges);
        let mut stack = vec![self.choices(line, 0, from)];
        while let Some(choices) = stack.last_mut() {
            if line.spent >= until {
                return Followed::OutOfTicks;
            }
            let Some((step, chance)) = choices.pop() else {
                stack.pop();
                if !stack.is_empty() {
                    line.pop();
                }
                continue;
            };
            let Some(landing) = line.attempt(chance.press) else { continue };
            let take = &line.attempted;
            // A charge is in the past input, which a likeness leaves out.
            let charged = last_charge.is_some_and(|last| last > step).then(|| {
                Vec::from_iter(
                    moves.uncharged(&[&line.plan().presses[..], &[chance.press]].concat(), take.tick()),
                )
            });
            let tally = (take.hits, take.net_meter(), take.state.sides[1].health, landing.hit);
            let situation =
                take.state.likeness(&line.bout.rules, self.grain, &line.bout.conditions.key_detail);
            if !self.tried.insert(hash_of(&(step, situation, tally, charged, chance.press.technique))) {
                continue;
            }
            line.push(chance.press);
            if step >= self.furthest.0 && (landing.hit || moves[chance.press.technique].role != Role::Attack)
            {
                self.furthest = (step + 1, line.plan().clone());
            }
            if step + 1 < self.steps.len() {
                stack.push(self.choices(line, step + 1, landing.from));
            } else if accept(line) {
                return Followed::Accepted;
            } else {
                line.pop();
            }
        }
        Followed::Impossible
    }

    fn choices(&self, line: &mut Line, step: usize, from: u32) -> Choices {
        let wanted = &self.steps[step];
        let mut chances = line.chances(from, &wanted.techniques);
        chances.retain(|chance| wanted.join == Join::Any || chance.cancels == (wanted.join == Join::Cancel));
        chances.sort_by_key(|chance| std::cmp::Reverse(chance.press));
        let mut choices: Choices = chances.into_iter().map(|chance| (step, chance)).collect();
        if wanted.optional {
            choices.extend(self.choices(line, step + 1, from));
        }
        choices
    }
}
