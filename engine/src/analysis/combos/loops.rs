//! Routes that come round to where they began.
//!
//! A cycle in the graph is only a candidate, since situations that are merely alike share a node. It
//! is reported once it has been played round many times.

use super::cycles::{Candidate, CycleFinder, list_repetitions, list_self_repeating};
use super::finding::Finding;
use super::graph::Graph;
use super::proof::{Proof, list_loop_moves, prove_loop};
use super::repertoire::TechniqueId;
use super::take::{Bout, Start};
use super::{Workers, meter_levels};
use crate::rules::MoveId;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Candidates are played in batches of about this many presses a round, and the moves of each loop that
/// is found are left out of the next.
const BATCH_PRESSES: usize = 16;
/// How much later a candidate is tried for each earlier one with its presses and its kind of start.
const REPEAT_PENALTY: usize = 8;

/// Something that can be repeated for ever. Its proof goes round until the game's own rules stop it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Loop {
    #[serde(flatten)]
    pub finding: Finding,
    /// The part that repeats.
    pub cycle: String,
    /// The ids of the attacks in it.
    pub moves: Vec<String>,
    /// `knockout`, `dizzy`, `guard crush`, `time`, `the budget` or `nothing`; or `meter`, `health` or
    /// `power-up`, if that stopped being what the loop needs.
    pub stopped_by: &'static str,
    /// At the first contact: `standing`, `crouching`, `airborne` or `attacking`.
    pub victim: &'static str,
    /// Whether the first hit is a counter hit.
    pub counter_hit: bool,
    /// Whether the corner is the attacker's.
    pub own_corner: bool,
    /// What the proof plays before the first hit, in notation.
    pub power_up: Option<String>,
}

/// Collects the loops of one or more graphs of the same search.
pub(super) struct LoopFinder<'a> {
    real: &'a Bout,
    endless: &'a Bout,
    /// The ticks that proofs may play.
    budget: u64,
    pub loops: Vec<Loop>,
    pub spent: u64,
    /// Whether every candidate was played to a verdict, or shares a move with one of `loops`.
    pub is_complete: bool,
    looping_moves: BTreeSet<MoveId>,
}

impl<'a> LoopFinder<'a> {
    pub fn new(real: &'a Bout, endless: &'a Bout, budget: u64) -> Self {
        Self {
            real,
            endless,
            budget,
            loops: Vec::new(),
            spent: 0,
            is_complete: true,
            looping_moves: BTreeSet::new(),
        }
    }

    /// None if the workers were told to stop.
    pub fn add_graph(&mut self, graph: &Graph, workers: &impl Workers, share: f32) -> Option<()> {
        let (mut tried, mut undecided) = (HashSet::new(), Vec::new());
        let (mut candidates, mut is_truncated) = self.list_candidates(graph);
        while !candidates.is_empty() && self.spent < self.budget {
            let batch = take_batch(&mut candidates);
            let prove = |candidate: &Candidate| prove_loop(self.real, self.endless, graph, candidate);
            let proofs = workers.map("Proving loops", share..share, &batch, prove)?;
            let loop_count = self.loops.len();
            for (candidate, (proof, ticks)) in batch.into_iter().zip(proofs) {
                self.spent += ticks;
                let moves = list_loop_moves(self.real, graph, &candidate);
                match proof {
                    Proof::Confirmed(found) if moves.is_disjoint(&self.looping_moves) => {
                        self.loops.push(*found);
                        self.looping_moves.extend(moves);
                    }
                    Proof::Undecided => undecided.push(moves),
                    Proof::Confirmed(_) | Proof::Refuted => {}
                }
                tried.insert(candidate);
            }
            if self.loops.len() > loop_count {
                (candidates, is_truncated) = self.list_candidates(graph);
                candidates.retain(|candidate| !tried.contains(candidate));
            }
        }
        undecided.retain(|moves| moves.is_disjoint(&self.looping_moves));
        self.is_complete &= candidates.is_empty() && undecided.is_empty() && !is_truncated;
        Some(())
    }

    /// The candidates without a move that is known to loop, the likeliest first, and whether a limit
    /// left any out.
    fn list_candidates(&self, graph: &Graph) -> (Vec<Candidate>, bool) {
        let real = self.real;
        let is_allowed = |id: TechniqueId| !self.looping_moves.contains(&real.moves[id].starts());
        let mut free = CycleFinder::new(graph, |id| is_allowed(id) && real.moves[id].cost == 0);
        let mut all = CycleFinder::new(graph, is_allowed);
        let mut candidates = Vec::from_iter(list_self_repeating(graph));
        candidates.extend(free.list_short_cycles());
        candidates.extend(all.list_short_cycles());
        candidates.extend(all.list_meter_cycles(&meter_levels(real), real.rules.game.max_meter()));
        candidates.extend(list_repetitions(graph));
        let mut listed = HashSet::new();
        candidates.retain(|candidate| {
            list_loop_moves(real, graph, candidate).is_disjoint(&self.looping_moves)
                && listed.insert((candidate.node, candidate.cycle.clone()))
        });
        sort_candidates(graph, &mut candidates);
        (candidates, free.is_truncated || all.is_truncated)
    }
}

/// Puts short cycles and plain starts first, without letting many alike candidates crowd out the rest.
fn sort_candidates(graph: &Graph, candidates: &mut Vec<Candidate>) {
    candidates.sort_by_key(|candidate| {
        let plan = &graph.nodes[candidate.node].plan;
        let Start { corner, crouching, power_up, .. } = plan.start;
        (power_up, plan.rival.len(), crouching, corner < 0, plan.presses.len(), corner)
    });
    let mut counts: HashMap<Vec<TechniqueId>, HashMap<Start, usize>> = HashMap::new();
    let mut ranked = Vec::from_iter(candidates.drain(..).map(|candidate| {
        let plan = &graph.nodes[candidate.node].plan;
        let mut techniques = candidate.cycle.clone();
        techniques.extend(plan.presses.last().filter(|_| candidate.cycle.is_empty()).map(|it| it.technique));
        techniques.sort_unstable();
        let starts = counts.entry(techniques).or_default();
        let start_count = starts.len();
        let repeats = starts.entry(Start { distance: 0, ..plan.start }).or_insert(0);
        let rank = candidate.cycle.len() + start_count + REPEAT_PENALTY * *repeats;
        *repeats += 1;
        (rank, candidate)
    }));
    ranked.sort_by_key(|(rank, _)| *rank);
    candidates.extend(ranked.into_iter().map(|(_, candidate)| candidate));
}

/// Removes the first `candidates` and returns them, the shortest first.
fn take_batch(candidates: &mut Vec<Candidate>) -> Vec<Candidate> {
    let mut presses = 0;
    let is_full = |candidate: &Candidate| {
        presses += candidate.cycle.len().max(1);
        presses >= BATCH_PRESSES
    };
    let count = candidates.iter().position(is_full).map_or(candidates.len(), |last| last.max(1));
    let mut batch = Vec::from_iter(candidates.drain(..count));
    batch.sort_by_key(|candidate| candidate.cycle.len());
    batch
}
