//! A whole course of training: imitation, matches, snapshots, and the choice of the best.
//!
//! No table plays at the hardest level anywhere in this file, and only [`Course::opponents`] are met.
//! That is what leaves the exam its meaning.

use super::imitate::Examples;
use super::improve::Pupil;
use super::{Bout, Brain, Design, Entrant, Lesson, Likeness, News, Stopped, Tally, Workshop};
use crate::ai::Level;
use crate::hash::hash_of;
use crate::rules::Rules;
use crate::units::Slot;
use fastrand::Rng;
use serde::Serialize;
use std::sync::Arc;

pub const SNAPSHOT_MATCHES: usize = 100;
/// The matches played between one change of the weights and the next.
const ROUND_MATCHES: usize = 10;
/// The matches that judge each snapshot.
const TRIAL_MATCHES: usize = 48;
/// The matches of its own table that it watches, when it has neither weights nor replays to start from.
const WATCHED_MATCHES: usize = 60;
/// The best table that training may meet.
const SPARRING: Level = Level::Hard;
/// The share of each imitated choice that is left for the other actions: enough to try them, or for
/// a ghost that will not go on to play, hardly any.
const DOUBT: f32 = 0.05;
const GHOST_DOUBT: f32 = 0.005;
/// Trying things out helps it to learn, but in a snapshot it only opens the guard.
const DECISIVENESS: f32 = 2.0;
/// A restart divides the rate by this, at most so many times.
const CAUTION: f32 = 4.0;
const RESTARTS: usize = 80;

/// What to train, and how.
#[derive(Clone, Debug)]
pub struct Course {
    /// The matches that it may play: the pupil's fighter first, against each opponent. Never empty.
    pub opponents: Vec<Rules>,
    pub design: Design,
    /// Weights to go on from.
    pub start: Option<Arc<Brain>>,
    /// Replays to make a ghost of first.
    pub lessons: Vec<Lesson>,
    pub matches: usize,
    pub rate: f32,
    /// The share of blows that it should block, besides winning.
    pub block_goal: f32,
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    /// How many matches it had played.
    pub matches: usize,
    pub brain: Arc<Brain>,
    /// Its matches against the pool since the last snapshot.
    pub practice: Tally,
    /// Its matches against the tables at `hard`, on the same seeds as every other snapshot's.
    pub trial: Tally,
    /// The first of those.
    pub example: Bout,
}

/// A weight stopped being finite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Restart {
    /// The matches played when it happened, and at the snapshot that training went back to.
    pub at: usize,
    pub from: usize,
    /// The rate from then on.
    pub rate: f32,
}

#[derive(Clone, Debug)]
pub struct Trained {
    /// How well it foresaw the replays, if there were any, before it went on to play.
    pub ghost: Option<Likeness>,
    /// Never empty.
    pub snapshots: Vec<Snapshot>,
    /// The place of the best among them.
    pub best: usize,
    pub restarts: Vec<Restart>,
}

impl Trained {
    pub fn brain(&self) -> &Arc<Brain> {
        &self.snapshots[self.best].brain
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrainingError {
    #[error(transparent)]
    Stopped(#[from] Stopped),
    #[error("the replays hold too little play to learn from: record at least one whole round")]
    TooLittlePlay,
    #[error("the weights did not stay finite, even after {RESTARTS} restarts at lower rates")]
    Diverged,
}

struct Training<'a> {
    course: &'a Course,
    workshop: &'a dyn Workshop,
    rate: f32,
    chance: Rng,
    snapshots: Vec<Snapshot>,
    restarts: Vec<Restart>,
}

pub fn train(course: &Course, workshop: &dyn Workshop) -> Result<Trained, TrainingError> {
    let chance = Rng::with_seed(hash_of(&("training", course.seed)));
    let mut training =
        Training { course, workshop, rate: course.rate, chance, snapshots: Vec::new(), restarts: Vec::new() };
    let (brain, ghost) = training.first_brain()?;
    training.improve(brain)?;
    let Training { snapshots, restarts, .. } = training;
    // Most snapshots soon win nearly every trial, so damage tells them apart.
    let merit = |trial: &Tally| {
        trial.win_rate() + trial.damage_share() - 2.0 * (course.block_goal - trial.block_rate()).max(0.0)
    };
    let best = (0..snapshots.len())
        .max_by(|&a, &b| merit(&snapshots[a].trial).total_cmp(&merit(&snapshots[b].trial)));
    Ok(Trained { ghost, best: best.unwrap_or(0), snapshots, restarts })
}

impl Training<'_> {
    /// The `number`th match for some purpose. No two purposes share a seed.
    fn bout(&self, purpose: &str, number: usize, players: [Entrant; 2]) -> Bout {
        let rules = &self.course.opponents[number % self.course.opponents.len()];
        Bout::new(rules, players, hash_of(&(purpose, self.course.seed, number)))
    }

    fn first_brain(&mut self) -> Result<(Brain, Option<Likeness>), TrainingError> {
        let Course { opponents, design, start, lessons, matches, .. } = self.course;
        let fighter = &opponents[0].fighters[0];
        let mut brain = match start {
            Some(start) if *matches == 0 && lessons.is_empty() => return Ok((Brain::clone(start), None)),
            Some(start) => start.reopened(fighter),
            None => Brain::untrained(*design, fighter, self.chance.u64(..)),
        };
        let faced =
            lessons.iter().flat_map(|it| it.slots.iter().map(|slot| &it.rules.fighters[slot.other()]));
        let sparred =
            opponents.iter().map(|it| &it.fighters[1]).filter(|_| *matches > 0 || lessons.is_empty());
        brain.opponents.extend(faced.chain(sparred).map(|it| it.id.0.clone()));
        brain.opponents.sort();
        brain.opponents.dedup();
        if !lessons.is_empty() {
            let examples = Examples::of(lessons, &brain, self.workshop)?;
            if !examples.are_enough() {
                return Err(TrainingError::TooLittlePlay);
            }
            let ghost = self.imitate(&brain, &examples, if *matches == 0 { GHOST_DOUBT } else { DOUBT })?;
            let likeness = examples.likeness(&ghost);
            return Ok((ghost, Some(likeness)));
        }
        if start.is_none() {
            let tables = || [Entrant::Table(SPARRING), Entrant::Table(SPARRING)];
            let bouts =
                Vec::from_iter((0..WATCHED_MATCHES).map(|number| self.bout("watch", number, tables())));
            let lessons = self.workshop.map(&bouts, |bout| Lesson {
                rules: bout.rules.clone(),
                setup: bout.setup,
                inputs: bout.record(),
                slots: vec![Slot::P1],
            })?;
            brain = self.imitate(&brain, &Examples::of(&lessons, &brain, self.workshop)?, DOUBT)?;
        }
        Ok((brain, None))
    }

    fn imitate(&mut self, start: &Brain, examples: &Examples, doubt: f32) -> Result<Brain, TrainingError> {
        loop {
            let mut brain = start.clone();
            examples.teach(&mut brain, (self.rate, doubt), &mut self.chance, self.workshop)?;
            if brain.network.is_sound() {
                return Ok(brain.rounded());
            }
            self.restart(0, 0)?;
        }
    }

    fn restart(&mut self, at: usize, from: usize) -> Result<(), TrainingError> {
        if self.restarts.len() == RESTARTS {
            return Err(TrainingError::Diverged);
        }
        self.rate /= CAUTION;
        let restart = Restart { at, from, rate: self.rate };
        self.restarts.push(restart);
        self.workshop.tell(News::Restart(restart));
        Ok(())
    }

    fn improve(&mut self, brain: Brain) -> Result<(), TrainingError> {
        let total = self.course.matches;
        let mut pupil = Pupil::new(brain, self.course.block_goal, &mut self.chance);
        self.take_snapshot(&pupil.brain, 0, Tally::default())?;
        let (mut saved, mut done, mut practice) = ((pupil.clone(), 0), 0, Vec::new());
        while done < total {
            self.workshop.tell(News::Progress { stage: "Training", done, total });
            let (brain, next) = (Arc::new(pupil.brain.clone()), total.min(done + ROUND_MATCHES));
            let bouts = Vec::from_iter((done..next).map(|number| self.practice_bout(number, &brain)));
            let left = 1.0 - done as f32 / total as f32;
            practice.push(pupil.practise(&bouts, (self.rate, left), &mut self.chance, self.workshop)?);
            done = next;
            if !pupil.is_sound() {
                self.restart(done, saved.1)?;
                (pupil, done) = saved.clone();
                practice.clear();
            } else if done.is_multiple_of(SNAPSHOT_MATCHES) || done == total {
                self.take_snapshot(&pupil.brain, done, std::mem::take(&mut practice).iter().sum())?;
                saved = (pupil.clone(), done);
            }
        }
        Ok(())
    }

    /// The pool: mostly the best tables that it may meet, and then brawlers, weaker tables, random presses and
    /// its own earlier selves.
    fn practice_bout(&mut self, number: usize, brain: &Arc<Brain>) -> Bout {
        let mirror = self.course.opponents.iter().find(|rules| rules.fighters[0].id == rules.fighters[1].id);
        let opponent = match self.chance.u8(..20) {
            0 => Entrant::Random,
            1 => Entrant::Table(Level::Easy),
            2 | 3 => Entrant::Table(Level::Normal),
            4 | 5 if mirror.is_some() => {
                Entrant::Learned(self.snapshots[self.chance.usize(..self.snapshots.len())].brain.clone())
            }
            15.. => Entrant::Brawler,
            _ => Entrant::Table(SPARRING),
        };
        let mirror = mirror.filter(|_| matches!(opponent, Entrant::Learned(_)));
        let bout = self.bout("practice", number, [Entrant::Learned(brain.clone()), opponent]);
        Bout { rules: mirror.unwrap_or(&bout.rules).clone(), ..bout }
    }

    fn take_snapshot(&mut self, brain: &Brain, matches: usize, practice: Tally) -> Result<(), Stopped> {
        let decisiveness = if matches > 0 { DECISIVENESS } else { brain.decisiveness };
        let brain = Arc::new(Brain { decisiveness, ..brain.rounded() });
        let players = || [Entrant::Learned(brain.clone()), Entrant::Table(SPARRING)];
        let mut bouts =
            Vec::from_iter((0..TRIAL_MATCHES).map(|number| self.bout("trial", number, players())));
        let trial = self.workshop.map(&bouts, Bout::tally)?.iter().sum();
        let snapshot = Snapshot { matches, brain, practice, trial, example: bouts.swap_remove(0) };
        self.workshop.tell(News::Snapshot(&snapshot));
        self.snapshots.push(snapshot);
        Ok(())
    }
}
