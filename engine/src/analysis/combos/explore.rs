//! Building the graphs of one aim: first from the starts of best routes, and then from every other.

use super::Workers;
use super::best::First;
use super::graph::Graph;
use super::line::Line;
use super::openings::{Opening, SAMPLED_OPENINGS, best_placed};
use super::repertoire::TechniqueId;
use super::starts::{Density, OpeningFinder, list_start_families, list_starters};
use super::take::{Aim, Bout, Plan, Start};
use crate::rules::{MoveId, Rules};
use crate::units::Fix;
use std::collections::BTreeMap;
use std::ops::Range;

/// Positions are first told apart to the view's width over this. A cheap search is done
/// again, [`FINER`] times finer.
const GRAINS_IN_VIEW: i32 = 100;
const FINER: i32 = 8;
/// A graph that took fewer ticks than this is worth exploring in more detail.
const CHEAP_TICKS: u64 = 1_000_000;
/// However small the budget, finding the ways to land one starter in one place gets this many ticks.
const MIN_OPENING_TICKS: u64 = 50_000;

/// The first hits of each starter and place.
pub(super) type Firsts = BTreeMap<(MoveId, i8), Vec<First>>;

pub(super) struct Exploration {
    /// Has every start.
    pub graph: Graph,
    /// Has the starts of best routes, and every other if there were ticks to spare.
    pub finer: Option<Graph>,
    /// Nodes of `finer` if there is one, and otherwise of `graph`.
    pub firsts: Firsts,
    pub spent: u64,
    /// Whether every way to land each starter was tried, and those of best routes were followed to the end.
    pub has_every_opening: bool,
}

pub(super) fn compute_grain(rules: &Rules) -> Fix {
    (rules.game.half_view() * 2 / GRAINS_IN_VIEW).round().max(Fix::ONE)
}

pub(super) struct Explorer<'a, W> {
    /// An endless match.
    pub bout: &'a Bout,
    pub workers: &'a W,
    pub stage: &'a str,
    pub span: Range<f32>,
}

/// The openings of a starter and a `Start::corner`.
type RouteOpenings = ((TechniqueId, i8), Vec<Opening>);

impl<W: Workers> Explorer<'_, W> {
    /// None if the workers were told to stop.
    pub fn explore(&self, budget: u64) -> Option<Exploration> {
        let grain = compute_grain(&self.bout.rules);
        let (openings, mut spent, has_route_openings) = self.find_route_openings(budget / 4)?;
        let (mut graph, mut firsts) = self.explore_routes(&openings, grain, budget / 2, 0.0..0.3)?;
        let is_cheap = |graph: &Graph| graph.unexplored() == 0 && graph.spent < CHEAP_TICKS.min(budget / 8);
        let refines = self.bout.aim == Aim::Combo && is_cheap(&graph);
        let has_every_route = has_route_openings && graph.unexplored() == 0;
        let density = if graph.spent < CHEAP_TICKS / 8 { Density::All } else { Density::Sampled };
        let has_other_openings = self.explore_other_starts(&mut graph, density, budget, 0.3..0.9)?;
        spent += graph.spent;
        let mut finer = None;
        if refines {
            let (mut fine, fine_firsts) =
                self.explore_routes(&openings, grain / FINER, budget / 4, 0.9..1.0)?;
            let has_every_route = fine.unexplored() == 0;
            if has_every_route && is_cheap(&graph) {
                self.explore_other_starts(&mut fine, density, budget / 2, 1.0..1.0)?;
            }
            spent += fine.spent;
            if has_every_route {
                (finer, firsts) = (Some(fine), fine_firsts);
            }
        }
        Some(Exploration {
            graph,
            finer,
            firsts,
            spent,
            has_every_opening: has_every_route && has_other_openings,
        })
    }

    /// The part of the whole work that is `fractions` of this one.
    fn compute_span(&self, fractions: Range<f32>) -> Range<f32> {
        let scale = |fraction: f32| self.span.start + (self.span.end - self.span.start) * fraction;
        scale(fractions.start)..scale(fractions.end)
    }

    /// The best-placed ways to land each starter on a standing victim, midscreen and in its corner; the
    /// ticks that were played; and whether `budget` was enough for each.
    fn find_route_openings(&self, budget: u64) -> Option<(Vec<RouteOpenings>, u64, bool)> {
        let jobs = Vec::from_iter(list_starters(self.bout).into_iter().flat_map(|id| [(id, 0), (id, 1)]));
        let distances = self.bout.distances();
        let found =
            self.workers.map(self.stage, self.compute_span(0.0..0.0), &jobs, |&(technique, corner)| {
                let mut line = Line::new(self.bout, &Plan::default());
                let class_count = self.bout.conditions.list_classes(technique).len() as u64;
                line.limit = budget.max(MIN_OPENING_TICKS) / class_count;
                let starts = distances.iter().map(|&distance| Start { corner, distance, ..Start::default() });
                let openings = starts.flat_map(|start| line.openings(start, technique)).collect();
                (best_placed(openings, SAMPLED_OPENINGS), line.spent, line.is_exhausted())
            })?;
        let spent = found.iter().map(|(_, spent, _)| spent).sum();
        let is_whole = found.iter().all(|(.., is_exhausted)| !is_exhausted);
        Some((
            jobs.into_iter().zip(found.into_iter().map(|(openings, ..)| openings)).collect(),
            spent,
            is_whole,
        ))
    }

    fn explore_routes(
        &self,
        openings: &[RouteOpenings],
        grain: Fix,
        budget: u64,
        fractions: Range<f32>,
    ) -> Option<(Graph, Firsts)> {
        let (mut graph, mut firsts) = (Graph::new(grain.max(Fix::DELTA)), Firsts::new());
        let mut line = Line::new(self.bout, &Plan::default());
        for &((technique, corner), ref openings) in openings {
            let create_first = |(index, opening): (usize, &Opening)| {
                let node = graph.open(&mut line, opening, index.min(2) as u32);
                First { opening: opening.clone(), node, hits: line.at(opening.from - 1).hits }
            };
            let lane = firsts.entry((self.bout.moves[technique].starts(), corner)).or_default();
            lane.extend(openings.iter().enumerate().map(create_first));
        }
        graph.explore(self.bout, budget, self.workers, (self.stage, self.compute_span(fractions)))?;
        Some((graph, firsts))
    }

    /// Adds every other start to `graph`, and explores until it has cost `budget` in all. Returns whether
    /// there were ticks to find every first hit.
    fn explore_other_starts(
        &self,
        graph: &mut Graph,
        density: Density,
        budget: u64,
        fractions: Range<f32>,
    ) -> Option<bool> {
        let (families, span) = (list_start_families(self.bout), self.compute_span(fractions));
        let allowance = budget.saturating_sub(graph.spent).max(budget / 2) / families.len() as u64;
        let found = self.workers.map(self.stage, span.start..span.start, &families, |&family| {
            let mut finder = OpeningFinder::new(self.bout, graph.grain, allowance);
            (finder.find_openings(family, density), finder.line.spent, finder.line.is_exhausted())
        })?;
        let (mut has_every_opening, mut spent) = (true, 0);
        for (openings, ticks, is_exhausted) in found {
            (has_every_opening, spent) = (has_every_opening && !is_exhausted, spent + ticks);
            for (key, opening) in openings {
                graph.add_loop_opening(key, &opening);
            }
        }
        // Whatever finding the first hits cost, a quarter of the budget is left to follow them up.
        graph.spent += spent;
        graph.explore(self.bout, budget.max(graph.spent + budget / 4), self.workers, (self.stage, span))?;
        Some(has_every_opening)
    }
}
