//! Training a CPU and examining it, for `kumite train` and its tab.

mod replays;
mod report;

pub use report::{Group, Report, percent};

use crate::document::Subject;
use crate::progress::{Cancelled, Progress};
use anyhow::{Context, Result, bail, ensure};
use kumite_engine::ai::learned::{
    self, Action, Brain, Course, Design, Lesson, News, Stopped, TrainingError, Workshop,
};
use kumite_engine::compile::{KeyStep, fold};
use kumite_engine::rules::Fighter;
use kumite_engine::{Diagnostic, Game, Rules, Sources};
use rayon::prelude::*;
use std::path::PathBuf;
use std::sync::Arc;

pub const USUAL_MATCHES: usize = 1_000;
pub const MOST_MATCHES: usize = 1_000_000;
pub const USUAL_EXAM: usize = 400;
/// Above what it should manage against the hardest tables, which it never meets in training.
pub const USUAL_BLOCK_GOAL: u8 = 90;
const WEIGHTS_FILE: &str = "learned.toml";

/// What to train, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub fighter: String,
    pub design: Design,
    /// Go on from the fighter's weights, which then decide the design.
    pub resume: bool,
    /// Files and folders to make a ghost from.
    pub replays: Vec<PathBuf>,
    /// Imitate the CPU's sides of them too.
    pub any_player: bool,
    pub matches: usize,
    /// The fighter to keep for the exam. Default: the next on the roster that it has never met.
    pub hold_out: Option<String>,
    /// Each player's matches in the exam, shared among the roster.
    pub exam: usize,
    /// These two default to the design's own.
    pub rate: Option<f32>,
    pub block_goal: Option<u8>,
    pub seed: u64,
}

impl Plan {
    pub fn new(fighter: &str) -> Self {
        Self {
            fighter: fighter.into(),
            design: Design::Rich,
            resume: false,
            replays: Vec::new(),
            any_player: false,
            matches: USUAL_MATCHES,
            hold_out: None,
            exam: USUAL_EXAM,
            rate: None,
            block_goal: None,
            seed: 1,
        }
    }

    /// Whether it only examines the weights that there are.
    pub fn changes_nothing(&self) -> bool {
        self.resume && self.matches == 0 && self.replays.is_empty()
    }
}

/// Where a fighter's own weights are, or would be.
pub fn weights_path(sources: &Sources, fighter: &str) -> String {
    let header = Subject::Fighter(fighter.into()).path(sources);
    let path = format!("{}/{WEIGHTS_FILE}", header.rsplit_once('/').unwrap_or_default().0);
    sources.spelling(&path).map_or(path, String::from)
}

/// `listen` hears of each snapshot and restart as it happens.
pub fn run(game: &Game, plan: &Plan, progress: &Progress, listen: &(dyn Fn(&News) + Sync)) -> Result<Report> {
    check_files(game, plan)?;
    let fighter = game.fighter(&plan.fighter)?;
    ensure!(
        !fighter.is_abstract(),
        "`{}` is abstract, and never fights: train one that extends it",
        *fighter.id
    );
    let start = plan.resume.then(|| weights_of(game, fighter)).transpose()?;
    let design = start.as_ref().map_or(plan.design, |brain| brain.design);
    ensure!(
        design == Design::Rich || design.actions(fighter).iter().any(|it| matches!(it, Action::Light(_))),
        "the baseline needs a standing attack on one button, and `{}` has none: add one, or use the rich network",
        *fighter.id
    );
    let mut notes = start.as_ref().map(|brain| brain.changes.clone()).unwrap_or_default();
    let lessons = replays::lessons(game, fighter, plan, progress, &mut notes)?;
    let everyone = game.roster().map(|opponent| game.versus([&fighter.id, &opponent.id], None));
    let everyone: Vec<Rules> = everyone.collect::<Result<_, _>>()?;
    let held_out = hold_out(game, fighter, plan, start.as_deref(), &lessons)?;
    if held_out.is_none() {
        notes.push("no fighter is held out, since there is none that it has not met".into());
    }
    let is_met = |rules: &&Rules| Some(&*rules.fighters[1].id) != held_out.as_ref();
    // The baseline cannot see an attack coming, so a goal would only teach it to hide.
    let usual_goal = if design == Design::Rich { USUAL_BLOCK_GOAL } else { 0 };
    let course = Course {
        opponents: everyone.iter().filter(is_met).cloned().collect(),
        design,
        start,
        lessons,
        matches: plan.matches,
        rate: plan.rate.unwrap_or(design.usual_rate()),
        block_goal: f32::from(plan.block_goal.unwrap_or(usual_goal)) / 100.0,
        seed: plan.seed,
    };
    let workshop = &Cores { progress, listen };
    let trained = learned::train(&course, workshop).map_err(|error| match error {
        TrainingError::Stopped(_) => Cancelled.into(),
        error => anyhow::Error::from(error),
    })?;
    let sitting = (plan.exam.div_ceil(everyone.len()), plan.seed);
    let exam = learned::examine(&everyone, trained.brain(), sitting, workshop);
    let exam = exam.map_err(|Stopped| Cancelled)?;
    let unfinished: u64 = exam.players().iter().flat_map(|it| it.1).map(|it| it.tally.unfinished).sum();
    if unfinished > 0 {
        let budget = learned::MATCH_TICKS;
        notes.push(format!("{unfinished} exam matches had not ended after {budget} ticks, and are not wins"));
    }
    let mirror = game.versus([&fighter.id, &fighter.id], None)?;
    let map = learned::decision_map(&mirror, trained.brain());
    Ok(Report { plan: plan.clone(), mirror, held_out, trained, exam, map, notes })
}

/// Figures from half-read files would be wrong. But weights that are broken or missing are what
/// training mends, so they do not stand in its way.
fn check_files(game: &Game, plan: &Plan) -> Result<()> {
    let rules = game.versus([&plan.fighter; 2].map(String::as_str), None);
    let matters = |error: &&Diagnostic| match Subject::of_file(&error.file) {
        None | Some(Subject::Screens | Subject::Combos(_)) => false,
        Some(Subject::Stage(id)) => !rules.as_ref().is_ok_and(|it| fold(&it.stage.id) != fold(&id)),
        Some(Subject::Cpu(_)) => error.key != [KeyStep::Field("player".into())],
        Some(_) => true,
    };
    let mut errors = game.errors().filter(matters);
    let Some(first) = errors.next() else { return Ok(()) };
    let count = crate::plural::counted(1 + errors.count(), "error");
    bail!("the game has {count}, first {}", first.brief())
}

pub(crate) fn weights_of(game: &Game, fighter: &Fighter) -> Result<Arc<Brain>> {
    let missing = || format!("`{}` has no {WEIGHTS_FILE} to go on from: train it afresh first", *fighter.id);
    let read = game.rules.as_ref().and_then(|rules| fighter.learned(rules)).with_context(missing)?;
    read.cloned().map_err(|problems| anyhow::anyhow!(problems[0].brief()))
}

fn hold_out(
    game: &Game,
    fighter: &Fighter,
    plan: &Plan,
    start: Option<&Brain>,
    lessons: &[Lesson],
) -> Result<Option<String>> {
    let is_met = |id: &String| {
        *id == *fighter.id
            || start.is_some_and(|brain| brain.opponents.contains(id))
            || lessons.iter().flat_map(|it| &it.rules.fighters).any(|it| *it.id == *id)
    };
    let Some(named) = &plan.hold_out else {
        let mut roster = Vec::from_iter(game.roster().map(|it| &it.id.0));
        let own = roster.iter().position(|id| **id == *fighter.id).unwrap_or(0);
        roster.rotate_left(own);
        return Ok(roster.into_iter().find(|id| !is_met(id)).cloned());
    };
    let named = game.fighter(named)?;
    ensure!(
        !named.is_abstract() && !is_met(&named.id),
        "`{}` cannot be held out: choose another fighter on the roster, which this CPU has never met",
        *named.id
    );
    Ok(Some(named.id.0.clone()))
}

/// The engine's training, on all cores.
struct Cores<'a> {
    progress: &'a Progress,
    listen: &'a (dyn Fn(&News) + Sync),
}

impl Workshop for Cores<'_> {
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) -> Result<(), Stopped> {
        let task = |number| self.progress.check().map(|()| work(number));
        (0..count).into_par_iter().try_for_each(task).map_err(|_| Stopped)
    }

    fn tell(&self, news: News) {
        if let News::Progress { stage, done, total } = news {
            self.progress.report(stage, done, total);
        }
        (self.listen)(&news);
    }
}
