//! The whole search of one fighter against another.

use super::best::{Descent, MOST_HITS, Outlook};
use super::explore::{Exploration, Explorer, compute_grain};
use super::finding::Finding;
use super::graph::{Graph, QUIET_PRESSES};
use super::loops::{Loop, LoopFinder};
use super::power_ups::find_power_ups;
use super::proof::ROUNDS;
use super::repertoire::Role;
use super::starts::find_narrow_ranges;
use super::take::{Aim, Bout, Plan};
use super::{Workers, meter_levels};
use crate::data::Decimal;
use crate::rules::Rules;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// The ticks that exploring may play, unless another budget is given.
pub const SEARCH_TICKS: u64 = 48_000_000;
/// However many starters share the ticks for choosing routes, each choice gets this many.
const LEAST_ROUTE_TICKS: u64 = 2_000;
/// However small the budget, proving each kind of loop gets this many.
const MIN_PROOF_TICKS: u64 = 1_000_000;

/// What a search found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Search {
    pub fighter: String,
    pub against: String,
    /// For each starter, place and amount of meter. The most damaging starters come first.
    pub best: Vec<Best>,
    pub infinites: Vec<Loop>,
    /// Strings that never let a blocking opponent out of block stun.
    pub block_strings: Vec<Loop>,
    /// Knockdowns that lead to themselves, whatever the victim does on getting up.
    pub wake_up_loops: Vec<Loop>,
    pub searched: Searched,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Best {
    /// The id of the move that lands first.
    pub starter: String,
    #[serde(flatten)]
    pub finding: Finding,
}

/// What was searched, and where the search stopped.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Searched {
    /// Whether every situation that was reached was also explored, every route was settled, and there
    /// are no `omissions`.
    pub complete: bool,
    /// The ways to do moves that were tried: a move has one for each of its inputs and holds.
    pub inputs: usize,
    pub starters: usize,
    /// Attacks that have an input but could not be made to land first.
    pub not_starters: Vec<String>,
    pub meters: Vec<i32>,
    /// What was played before a first hit to change the fighter's variables, in notation.
    pub power_ups: Vec<String>,
    /// What could hide a loop and was not searched, a sentence each.
    pub omissions: Vec<String>,
    pub combos: Coverage,
    pub block_strings: Coverage,
    pub wake_up_loops: Coverage,
    /// Starters whose best routes were chosen with others still untried.
    pub cut_short: Vec<String>,
    pub most_hits: u16,
    /// The most presses in a row that hit nothing.
    pub most_quiet_presses: u8,
    /// How many times a loop was played round before it was believed.
    pub loop_rounds: usize,
    pub budget: u64,
    /// The ticks of exploring, of choosing routes and of proving loops.
    pub ticks: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Coverage {
    pub explored: usize,
    /// Situations that were reached, but not explored before the budget ran out.
    pub unexplored: usize,
    /// Every route of up to this many presses has been explored, if any is left that has not.
    pub whole_to: Option<usize>,
    /// Situations whose positions are this close may have counted as one.
    pub grain: Decimal,
}

/// Searches the first fighter's routes against the second. None if the workers were told to stop.
pub fn search(rules: &Rules, budget: u64, workers: &impl Workers) -> Option<Search> {
    let (bout, mut omissions, mut ticks) = prepare_bout(rules, budget);
    let (fighter, mut left) = (&rules.fighters[0], budget);
    let mut study = |aim, allowed: fn(u64) -> u64, stage: &str, span: Range<f32>| {
        let (real, share) = (bout.aiming(aim), span.end);
        let endless = real.endless();
        let explored = Explorer { bout: &endless, workers, stage, span }.explore(allowed(left))?;
        let mut finder = LoopFinder::new(&real, &endless, (budget / 8).max(MIN_PROOF_TICKS));
        for graph in [&explored.graph].into_iter().chain(&explored.finer) {
            finder.add_graph(graph, workers, share)?;
        }
        if !explored.has_every_opening {
            omissions.push(format!("{stage}: the budget ran out before every start was searched."));
        }
        if !finder.is_complete {
            omissions.push(format!("{stage}: some possible loops were neither confirmed nor ruled out."));
        }
        let allowed = allowed(left);
        (left, ticks) = (left - explored.graph.spent.min(allowed), ticks + explored.spent + finder.spent);
        Some((finder.loops, coverage(&explored.graph), explored))
    };
    let (block_strings, blocked, _) = study(Aim::BlockString, |left| left / 5, "Block strings", 0.0..0.1)?;
    let (wake_up_loops, woken, _) = study(Aim::WakeUp, |left| left / 5, "Wake-up loops", 0.1..0.2)?;
    let (infinites, combos, explored) = study(Aim::Combo, |left| left, "Combos", 0.2..0.85)?;
    omissions.extend(describe_unperformed(&bout, &explored.graph));
    let (best, cut_short, choosing) = best_routes(&bout, &explored, budget / 4, workers)?;
    let mut attacks: Vec<&str> = (bout.moves.iter())
        .filter(|(_, it)| it.role == Role::Attack)
        .map(|(_, it)| fighter.get(it.starts()).id.as_str())
        .collect();
    attacks.sort_unstable();
    attacks.dedup();
    let (starters, others): (Vec<&str>, _) =
        attacks.iter().partition(|id| best.iter().any(|it| it.starter == **id));
    let searched = Searched {
        complete: omissions.is_empty()
            && cut_short.is_empty()
            && [&combos, &blocked, &woken].iter().all(|it| it.unexplored == 0),
        inputs: bout.moves.those(|it| it.role != Role::Idle).len(),
        starters: starters.len(),
        not_starters: others.into_iter().map(String::from).collect(),
        meters: meter_levels(&bout),
        power_ups: BTreeSet::from_iter(bout.power_ups.iter().map(|it| it.notation.clone()))
            .into_iter()
            .collect(),
        omissions,
        combos,
        block_strings: blocked,
        wake_up_loops: woken,
        cut_short,
        most_hits: MOST_HITS,
        most_quiet_presses: QUIET_PRESSES,
        loop_rounds: ROUNDS,
        budget,
        ticks: ticks + choosing,
    };
    let [fighter, against] = rules.fighters.each_ref().map(|it| it.id.0.clone());
    Some(Search { fighter, against, best, infinites, block_strings, wake_up_loops, searched })
}

fn coverage(graph: &Graph) -> Coverage {
    let waiting = graph.nodes.iter().filter(|node| !node.explored);
    Coverage {
        explored: graph.nodes.len() - graph.unexplored(),
        unexplored: graph.unexplored(),
        whole_to: waiting.map(|node| node.plan.presses.len()).min(),
        grain: Decimal(graph.grain),
    }
}

/// The match with all that its data depends on; what a search of it will leave out; and the ticks played.
fn prepare_bout(rules: &Rules, budget: u64) -> (Bout, Vec<String>, u64) {
    let mut bout = Bout::for_search(rules);
    let found = find_power_ups(&bout, budget / 8);
    bout.power_ups = found.power_ups.into();
    let (bounds, ticks) = find_narrow_ranges(&bout.endless(), compute_grain(rules), budget / 8);
    let distances = &mut Arc::make_mut(&mut bout.conditions).key_detail.distances;
    distances.extend(bounds);
    distances.sort_unstable();
    let omissions = bout.conditions.omissions.iter().cloned().chain(found.omissions).collect();
    (bout, omissions, found.ticks + ticks)
}

/// Names the attacks with a condition or a preceding move that no route of `graph` has.
fn describe_unperformed(bout: &Bout, graph: &Graph) -> Option<String> {
    let fighter = &bout.rules.fighters[0];
    let presses = graph.nodes.iter().flat_map(|node| node.plan.presses.last()).map(|press| press.technique);
    let edges = graph.nodes.iter().flat_map(|node| &node.edges).map(|edge| edge.technique);
    let performed = BTreeSet::from_iter(presses.chain(edges).map(|id| bout.moves[id].starts()));
    let unperformed =
        bout.moves.iter().filter(|(_, it)| it.role == Role::Attack && !performed.contains(&it.starts()));
    let conditional =
        unperformed.filter(|(_, it)| it.choice.follow_up || fighter.get(it.starts()).requires.is_some());
    let ids = BTreeSet::from_iter(conditional.map(|(_, it)| fighter.get(it.starts()).id.as_str()));
    (!ids.is_empty()).then(|| format!("No route met the conditions of: {}.", Vec::from_iter(ids).join(", ")))
}

/// The best routes, the starters for which the choice was cut short, and the ticks that it took.
fn best_routes(
    bout: &Bout,
    explored: &Exploration,
    budget: u64,
    workers: &impl Workers,
) -> Option<(Vec<Best>, Vec<String>, u64)> {
    let firsts = explored.firsts.values().flatten().map(|first| (first.node, first.hits));
    let graph = explored.finer.as_ref().unwrap_or(&explored.graph);
    let (outlook, meters) = (Outlook::new(bout, graph, firsts), meter_levels(bout));
    let lanes: Vec<_> = explored.firsts.iter().collect();
    let allowance =
        (budget / (lanes.len() * meters.len()).max(1) as u64).min(budget / 100).max(LEAST_ROUTE_TICKS);
    let routes = workers.map("Best routes", 0.85..1.0, &lanes, |((starter, _), firsts)| {
        let (mut descent, mut found) = (Descent::new(bout, &outlook, allowance), Vec::<(Plan, Best)>::new());
        let starter = &bout.rules.fighters[0].get(*starter).id;
        for &meter in &meters {
            let Some(plan) = descent.best(firsts, meter) else { continue };
            let tightest = match found.last().filter(|(last, _)| last.presses == plan.presses) {
                Some((_, last)) => last.finding.tightest.clone(),
                None => bout.tightest(&plan, 0..plan.presses.len()),
            };
            let finding = Finding { tightest, ..bout.finding(&plan) };
            found.push((plan, Best { starter: starter.clone(), finding }));
        }
        let best: Vec<Best> = found.into_iter().map(|(_, best)| best).collect();
        (best, descent.cut_short.then(|| starter.clone()), descent.line.spent)
    })?;
    let spent = routes.iter().map(|(.., spent)| spent).sum();
    let mut cut_short: Vec<String> = routes.iter().filter_map(|(_, cut, _)| cut.clone()).collect();
    cut_short.dedup();
    let mut best: Vec<Best> = routes.into_iter().flat_map(|(best, ..)| best).collect();
    let mut most = BTreeMap::new();
    for route in &best {
        let damage = most.entry(route.starter.clone()).or_insert(0);
        *damage = route.finding.damage.max(*damage);
    }
    best.sort_by_key(|route| std::cmp::Reverse(most[&route.starter]));
    Some((best, cut_short, spent))
}
