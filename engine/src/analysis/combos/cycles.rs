//! The cycles of a graph, each a candidate for a loop.

use super::graph::{Edge, Graph};
use super::repertoire::TechniqueId;
use std::collections::{HashMap, HashSet, VecDeque};

/// The edges that one way of listing cycles may look at.
const MAX_EDGE_VISITS: usize = 2_000_000;
pub(super) const MAX_SHORT_CYCLE: usize = 24;
const MAX_METER_CYCLE: usize = 240;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Candidate {
    pub node: usize,
    /// Empty if the hits go on with nothing pressed.
    pub cycle: Vec<TechniqueId>,
    /// The meter at `node` from which the cycle returns to the same meter, if that matters.
    pub meter: Option<i32>,
}

/// The part of a graph that some techniques can go round.
pub(super) struct CycleFinder<'a> {
    graph: &'a Graph,
    /// By node; empty for one that is on no cycle.
    edges: Vec<Vec<&'a Edge>>,
    /// Whether a limit left cycles unlisted.
    pub is_truncated: bool,
}

impl<'a> CycleFinder<'a> {
    pub fn new(graph: &'a Graph, is_allowed: impl Fn(TechniqueId) -> bool) -> Self {
        let allowed =
            graph.nodes.iter().map(|node| node.edges.iter().filter(|edge| is_allowed(edge.technique)));
        let mut edges: Vec<Vec<&Edge>> = allowed.map(Iterator::collect).collect();
        let core = find_cyclic_core(&edges);
        for (node, outgoing) in edges.iter_mut().enumerate() {
            outgoing.retain(|edge| core[node] && core[edge.to]);
        }
        Self { graph, edges, is_truncated: false }
    }

    /// The nodes that may be on a cycle, the easiest to reach first.
    fn list_roots(&self) -> Vec<usize> {
        let mut roots = Vec::from_iter((0..self.edges.len()).filter(|&node| !self.edges[node].is_empty()));
        roots.sort_by_key(|&node| self.graph.nodes[node].effort);
        roots
    }

    /// A shortest cycle through each node that loses no meter.
    pub fn list_short_cycles(&mut self) -> Vec<Candidate> {
        let mut visits = 0;
        let cycles =
            self.list_roots().into_iter().filter_map(|root| self.find_short_cycle(root, &mut visits));
        let cycles = cycles.collect();
        self.is_truncated |= visits >= MAX_EDGE_VISITS;
        cycles
    }

    fn find_short_cycle(&self, root: usize, visits: &mut usize) -> Option<Candidate> {
        let mut parents = HashMap::new();
        let mut queue = VecDeque::from([(root, 0, 0)]);
        while let Some((node, length, gains)) = queue.pop_front().filter(|_| *visits < MAX_EDGE_VISITS) {
            for edge in &self.edges[node] {
                *visits += 1;
                if edge.to == root && gains + edge.gains >= 0 {
                    let back = std::iter::successors(Some((node, edge.technique)), |(at, _)| {
                        parents.get(at).copied()
                    });
                    let mut cycle: Vec<TechniqueId> = back.map(|(_, technique)| technique).collect();
                    cycle.reverse();
                    return Some(Candidate { node: root, cycle, meter: None });
                }
                if edge.to != root && length + 1 < MAX_SHORT_CYCLE && !parents.contains_key(&edge.to) {
                    parents.insert(edge.to, (node, edge.technique));
                    queue.push_back((edge.to, length + 1, gains + edge.gains));
                }
            }
        }
        None
    }

    /// Cycles that return to the same node with the same meter, from each of `meters`. These include
    /// those that earn meter for some rounds and then spend it.
    pub fn list_meter_cycles(&mut self, meters: &[i32], max_meter: i32) -> Vec<Candidate> {
        let (mut cycles, mut visited, mut visits) = (Vec::new(), HashSet::new(), 0);
        let roots =
            self.list_roots().into_iter().flat_map(|node| meters.iter().map(move |&meter| (node, meter)));
        for root in roots {
            // A depth-first path: each state with the index of its next edge, and each state's depth.
            let mut path = Vec::from_iter(visited.insert(root).then_some((root, 0)));
            let mut depths = HashMap::from([(root, 0)]);
            while let Some(((node, meter), index)) = path.last_mut() {
                let Some(edge) = self.edges[*node].get(*index) else {
                    depths.remove(&(*node, *meter));
                    path.pop();
                    continue;
                };
                (*index, visits) = (*index + 1, visits + 1);
                if visits >= MAX_EDGE_VISITS {
                    self.is_truncated = true;
                    return cycles;
                }
                let next = (edge.to, (*meter + edge.gains).clamp(0, max_meter));
                if !(edge.needs..=edge.max_meter).contains(meter) {
                    continue;
                }
                match depths.get(&next) {
                    Some(&depth) if path.len() - depth > MAX_METER_CYCLE => self.is_truncated = true,
                    Some(&depth) => {
                        let cycle = path[depth..]
                            .iter()
                            .map(|&((node, _), index)| self.edges[node][index - 1].technique);
                        cycles.push(Candidate { node: next.0, cycle: cycle.collect(), meter: Some(next.1) });
                        visits += path.len() - depth;
                    }
                    None if visited.insert(next) => {
                        depths.insert(next, path.len());
                        path.push((next, 0));
                    }
                    None => {}
                }
            }
        }
        cycles.sort_by_key(|candidate| candidate.cycle.len());
        cycles
    }
}

/// Which nodes are left once those that lead nowhere, and those that nothing leads to, are peeled away.
fn find_cyclic_core(edges: &[Vec<&Edge>]) -> Vec<bool> {
    let successors =
        Vec::from_iter(edges.iter().map(|outgoing| Vec::from_iter(outgoing.iter().map(|edge| edge.to))));
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (node, all) in successors.iter().enumerate() {
        all.iter().for_each(|&to| predecessors[to].push(node));
    }
    let mut core = vec![true; successors.len()];
    for (ahead, behind) in [(&successors, &predecessors), (&predecessors, &successors)] {
        let mut left: Vec<usize> = ahead.iter().map(Vec::len).collect();
        let mut dead: Vec<usize> = (0..left.len()).filter(|&node| left[node] == 0).collect();
        while let Some(node) = dead.pop() {
            core[node] = false;
            for &other in &behind[node] {
                left[other] -= 1;
                dead.extend((left[other] == 0).then_some(other));
            }
        }
    }
    core
}

/// Routes after which the hits went on with nothing pressed, for as long as they were played.
pub(super) fn list_self_repeating(graph: &Graph) -> impl Iterator<Item = Candidate> {
    let nodes = (0..graph.nodes.len()).filter(|&node| graph.nodes[node].is_self_repeating);
    nodes.map(|node| Candidate { node, cycle: Vec::new(), meter: None })
}

/// Routes that were repeating themselves when the search stopped. A variable that counts up, or a
/// slow drift, keeps these from ever closing a cycle.
pub(super) fn list_repetitions(graph: &Graph) -> impl Iterator<Item = Candidate> {
    graph.nodes.iter().enumerate().filter(|(_, it)| !it.explored).filter_map(|(node, it)| {
        let last = |count: usize| it.plan.presses.iter().rev().take(count).map(|press| press.technique);
        let repeats = |&length: &usize| last(3 * length).skip(length).eq(last(2 * length));
        let length = (1..=it.plan.presses.len() / 3).find(repeats)?;
        Some(Candidate { node, cycle: last(length).rev().collect(), meter: None })
    })
}
