//! The combo search, punishes and combo tests on all cores, and their results in words.

use super::{Playback, spread};
use crate::document::{Edit, KeyPath, Subject};
use crate::plural::counted;
use crate::progress::{Cancelled, Progress};
use anyhow::Result;
use kumite_engine::analysis::{
    self, Aftermath, Answer, Best, Checker, Coverage, Exchange, Finding, Loop, Search, Spacing, Verdict,
    Workers,
};
use kumite_engine::compile::Combo;
use kumite_engine::rules::MoveId;
use kumite_engine::{Game, Rules};
use std::collections::BTreeMap;
use std::ops::Range;

/// The steps of a bar on which finishing a job is not meant to show.
const FINE_STEPS: f32 = 1_000_000.0;

impl Workers for Progress {
    fn map<Job: Sync, T: Send>(
        &self,
        stage: &str,
        span: Range<f32>,
        jobs: &[Job],
        work: impl Fn(&Job) -> T + Sync,
    ) -> Option<Vec<T>> {
        let total = (jobs.len().max(1) as f32 / (span.end - span.start)).min(FINE_STEPS);
        self.report(stage, (span.start * total) as usize, total as usize);
        self.check().and_then(|()| spread(self, jobs, work)).ok()
    }
}

pub fn search(rules: &Rules, budget: u64, progress: &Progress) -> Result<Search, Cancelled> {
    analysis::search(rules, budget, progress).ok_or(Cancelled)
}

pub fn exchanges(
    rules: &Rules,
    only: Option<MoveId>,
    spacing: Spacing,
    corner: bool,
    progress: &Progress,
) -> Result<Vec<Exchange>, Cancelled> {
    analysis::exchanges(rules, only, spacing, corner, progress).ok_or(Cancelled)
}

/// One entry of a `combos.toml`, played.
#[derive(Clone)]
pub struct Tested {
    pub fighter: String,
    pub combo: Combo,
    pub rules: Rules,
    pub verdict: Verdict,
}

/// Plays the combos of these fighters, in order.
pub fn test(game: &Game, fighters: &[String], progress: &Progress) -> Result<Vec<Tested>> {
    let (mut checkers, mut tasks) = (BTreeMap::new(), Vec::new());
    for fighter in fighters {
        for combo in game.combos_of(fighter) {
            let rules = combo.rules(game, fighter)?;
            let pairing = rules.fighters.each_ref().map(|it| it.id.0.clone());
            checkers.entry(pairing.clone()).or_insert_with(|| Checker::new(&rules));
            tasks.push((pairing, combo));
        }
    }
    progress.begin("Combo tests", tasks.len());
    Ok(spread(progress, tasks, |(pairing, combo)| {
        let (checker, [fighter, _]) = (&checkers[&pairing], pairing.clone());
        Tested {
            fighter,
            combo: combo.clone(),
            rules: checker.rules().clone(),
            verdict: checker.check(combo),
        }
    })?)
}

/// `fighters` are the ids of the finding's two players.
pub fn playback(finding: &Finding, fighters: [&str; 2], stage: &str) -> Playback {
    Playback {
        title: finding.notation.clone(),
        fighters: fighters.map(String::from),
        stage: stage.into(),
        setup: finding.setup,
        inputs: finding.inputs.clone(),
        from: 0,
    }
}

/// The best routes, less those that more meter or the corner did not improve.
pub fn distinct(best: &[Best]) -> Vec<&Best> {
    let is_new = |route: &&Best, of_starter: &[Best]| {
        let this = &route.finding;
        !of_starter.iter().map(|other| &other.finding).any(|other| {
            (other.corner, other.meter) != (this.corner, this.meter)
                && (this.corner || !other.corner)
                && other.meter <= this.meter
                && other.damage == this.damage
        })
    };
    let starters = best.chunk_by(|a, b| a.starter == b.starter);
    starters.flat_map(|routes| routes.iter().filter(move |route| is_new(route, routes))).collect()
}

pub fn place(finding: &Finding) -> &'static str {
    if finding.corner { "corner" } else { "midscreen" }
}

pub fn window(finding: &Finding) -> String {
    finding.tightest.as_ref().map_or(String::new(), |it| format!("{} for {}", it.ticks, it.input))
}

/// Each kind of loop, by its name.
pub fn loops(search: &Search) -> [(&'static str, &[Loop]); 3] {
    [
        ("infinite", &search.infinites),
        ("endless block string", &search.block_strings),
        ("wake-up loop", &search.wake_up_loops),
    ]
}

/// What a loop's proof starts from, and how far it goes.
pub fn extent(found: &Loop) -> String {
    let Finding { damage, hits, meter, health, setup, .. } = &found.finding;
    let mut start = vec![if found.own_corner { "own corner" } else { place(&found.finding) }.to_owned()];
    start.extend((*meter > 0).then(|| format!("{meter} meter")));
    start.extend(setup.health.iter().any(Option::is_some).then(|| format!("health {health}")));
    start.extend(found.power_up.as_ref().map(|notation| format!("after {notation}")));
    start.extend((found.victim != "standing").then(|| format!("{} victim", found.victim)));
    start.extend(found.counter_hit.then(|| "counter hit".to_owned()));
    let end = match found.stopped_by {
        "nothing" => "and no end".into(),
        resource @ ("meter" | "health") => format!("until the {resource} changes"),
        "power-up" => "until the power-up ends".into(),
        cause => format!("until {cause}"),
    };
    format!("{}: {}, {damage} damage {end}", start.join(", "), counted((*hits).into(), "hit"))
}

/// What was searched and where the search stopped, a sentence each.
pub fn account(search: &Search) -> Vec<String> {
    let searched = &search.searched;
    let meters: Vec<String> = searched.meters.iter().map(i32::to_string).collect();
    let covered = |what: &str, it: &Coverage| {
        let (explored, grain) = (counted(it.explored, "situation"), it.grain.to_f64());
        match it.whole_to {
            None => format!("{what}: explored all {explored}, with positions to the nearest {grain}."),
            Some(presses) => format!(
                "{what}: explored {explored}, with positions to the nearest {grain}, and every route of up to {presses} \
                 presses. The budget ran out with {} more waiting.",
                it.unexplored
            ),
        }
    };
    let mut lines = vec![
        format!(
            "Searched {} and {} of {} against {}, midscreen and in the corner, with {} meter, in {:.1} million ticks.",
            counted(searched.starters, "starter"),
            counted(searched.inputs, "input"),
            search.fighter,
            search.against,
            meters.join(", "),
            searched.ticks as f64 / 1e6,
        ),
        format!(
            "Loops were also searched from other distances, in the attacker's own corner, at each amount of meter and \
             health that the data tells apart, and on a crouching, airborne, counter-hit or attacking victim{}.",
            searched.power_ups.iter().map(|notation| format!("; after {notation}")).collect::<String>(),
        ),
        covered("Combos", &searched.combos),
        covered("Block strings", &searched.block_strings),
        covered("Wake-up loops", &searched.wake_up_loops),
        format!(
            "A route has at most {} presses in a row that hit nothing, and none after {} hits. A loop is played round {} times.",
            searched.most_quiet_presses, searched.most_hits, searched.loop_rounds
        ),
    ];
    for (what, ids) in
        [("Never landed first", &searched.not_starters), ("Routes left untried for", &searched.cut_short)]
    {
        lines.extend((!ids.is_empty()).then(|| format!("{what}: {}.", ids.join(", "))));
    }
    lines.extend(searched.omissions.iter().cloned());
    lines
}

pub fn outcome(Tested { verdict, .. }: &Tested) -> String {
    match verdict.played.as_ref().filter(|_| verdict.connects) {
        Some(it) => format!("{} damage, {}", it.damage, counted(it.hits.into(), "hit")),
        None => "does not combo".into(),
    }
}

/// The edit that makes a test expect what its route now deals, if it connects and is meant to.
pub fn acceptance(Tested { fighter, combo, verdict, .. }: &Tested) -> Option<Edit> {
    let played = verdict.played.as_ref().filter(|_| verdict.connects && combo.def.must_work())?;
    let (subject, entry) = (Subject::Combos(fighter.clone()), KeyPath::of("combos").item(combo.place));
    let figures = [("damage", played.damage), ("hits", played.hits.into())];
    Some(Edit::Several(
        figures.map(|(key, value)| Edit::set(subject.clone(), entry.field(key), value)).into(),
    ))
}

/// Why an exchange lacks its outcome on block or on hit.
pub fn why_not(exchange: &Exchange) -> &'static str {
    if exchange.on_hit.is_some() { "it is not blocked" } else { "it does not land from here" }
}

/// As in `-5, 62 apart`.
pub fn standing(after: &Aftermath) -> String {
    let advantage = after.advantage.map_or("no end".into(), |it| format!("{it:+}"));
    let notes = [(after.knockdown, ", knocked down"), (after.cut_short, ", with answers left untried")];
    let notes: String = notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
    format!("{advantage}, {} apart{notes}", after.gap)
}

/// The lists of what lands after a move, by name.
pub fn answers(after: &Aftermath) -> [(&'static str, &[Answer]); 4] {
    [
        ("punished by", &after.punishes),
        ("guard-cancelled by", &after.guard_cancels),
        ("links into", &after.links),
        ("cancels into", &after.cancels),
    ]
}
