//! Every situation that a fighter can bring about, and the presses that lead from one to another.
//!
//! Many routes come to the same situation, so each is explored once, for all starters and any
//! amount of meter.

use super::Workers;
use super::hands::Press;
use super::line::{Landing, Line, PATIENCE_TICKS};
use super::openings::Opening;
use super::repertoire::{Role, Technique, TechniqueId};
use super::take::{Aim, Bout, Plan, Take};
use crate::hash::hash_of;
use crate::units::Fix;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;

/// The most presses in a row that hit nothing, such as a run and then a jump.
pub(super) const QUIET_PRESSES: u8 = 2;
/// The same, where the later ones are follow-ups that are not attacks, as in a chain of stances.
const QUIET_FOLLOW_UPS: u8 = 4;
/// Charges that lack about as many ticks, to within this, count as the same.
const CHARGE_GRAIN: u32 = 4;
const JOB_NODES: usize = 16;
const ROUND_JOBS: usize = 64;
/// How far past its share of the budget a job may go to finish the node that it is on.
const LAST_NODE_TICKS: u64 = 200_000;
/// A round of the dive takes one in this many of the waiting nodes, and follows a route this far.
const DIVE_SHARE: usize = 256;
const DIVE_PRESSES: usize = 20;
const LEAST_DIVERS: usize = 8;

/// What one more press adds to a route's effort, by which situations take their turn and ties are settled.
mod effort {
    /// An attack, as early or as late as it connects.
    pub const ATTACK: u32 = 2;
    /// Some timing between those.
    pub const BETWEEN: u32 = 5;
    pub const APPROACH: u32 = 3;
    pub const RETREAT: u32 = 8;
    /// Added when the press before hit nothing either.
    pub const SECOND_QUIET: u32 = 5;
}

pub(super) struct Node {
    /// The first route that was found to it.
    pub plan: Plan,
    /// The first tick on which that route's next press may come.
    pub from: u32,
    /// The tick up to which its hits and meter are counted.
    counted: u32,
    quiet: u8,
    /// The unscaled damage of that route after its first contact.
    dealt: i32,
    pub effort: u32,
    pub explored: bool,
    /// No best route starts as its route does, so only what can be part of a loop is followed from it.
    is_for_loops: bool,
    pub edges: Vec<Edge>,
    /// The unscaled damage of each hit that is still to come if nothing more is pressed.
    pub tail: Box<[i32]>,
    /// Whether contacts then went on for as long as it was played.
    pub is_self_repeating: bool,
}

pub(super) struct Edge {
    pub to: usize,
    pub technique: TechniqueId,
    /// The ticks after the node's `from`.
    pub delay: u32,
    pub effort: u32,
    /// The unscaled damage of each hit on the way.
    pub damages: Box<[i32]>,
    /// The least and the most meter that it can start with, and by how much that changes.
    pub needs: i32,
    pub max_meter: i32,
    pub gains: i32,
}

/// An edge, before it is known whether it leads anywhere new.
struct Lead {
    edge: Edge,
    key: u64,
    from: u32,
    counted: u32,
    quiet: u8,
}

struct Explored {
    node: usize,
    tail: Box<[i32]>,
    is_self_repeating: bool,
    leads: Vec<Lead>,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub grain: Fix,
    /// The ticks that exploring has played.
    pub spent: u64,
    by_key: HashMap<u64, usize>,
    waiting: BinaryHeap<Reverse<(u32, usize)>>,
}

/// Routes with the same key share a node. `quiet` is how many of the last `presses` have hit nothing.
pub(super) fn compute_key(bout: &Bout, grain: Fix, take: &Take, presses: &[Press], quiet: u8) -> u64 {
    // Past input is not in a likeness, but what is still held and what is charged both matter.
    let is_held = |press: &&Press| quiet > 0 || bout.moves[press.technique].hold == u32::MAX;
    let held = presses.last().filter(is_held).map(|press| press.technique.index());
    let uncharged: Vec<u32> =
        bout.moves.uncharged(presses, take.tick()).map(|it| it.div_ceil(CHARGE_GRAIN)).collect();
    hash_of(&(take.state.likeness(&bout.rules, grain, &bout.conditions.key_detail), quiet, held, uncharged))
}

/// Whether no infinite can follow `take`, which `press` led to after `presses`.
pub(super) fn is_dead_end(bout: &Bout, take: &Take, presses: &[Press], press: Press) -> bool {
    let is_after_grab = || {
        let mut starts = presses.iter().chain([&press]).map(|press| bout.moves[press.technique].starts());
        starts.any(|id| bout.rules.fighters[0].get(id).hits.iter().any(|hit| hit.grab.is_some()))
    };
    bout.aim == Aim::Combo
        && bout.conditions.attack_bounds.is_some_and(|it| it.is_finite(&take.state, is_after_grab()))
}

/// How many presses in a row may hit nothing, if the last is of `technique`.
fn get_quiet_limit(technique: &Technique) -> u8 {
    if technique.choice.follow_up && technique.role != Role::Attack {
        QUIET_FOLLOW_UPS
    } else {
        QUIET_PRESSES
    }
}

impl Graph {
    pub fn new(grain: Fix) -> Self {
        Self { nodes: Vec::new(), grain, spent: 0, by_key: HashMap::new(), waiting: BinaryHeap::new() }
    }

    pub fn unexplored(&self) -> usize {
        self.nodes.iter().filter(|node| !node.explored).count()
    }

    /// Adds a first hit, and gives its node.
    pub fn open(&mut self, line: &mut Line, opening: &Opening, effort: u32) -> usize {
        line.set(&opening.plan);
        let key = compute_key(line.bout, self.grain, line.at(opening.from - 1), &opening.plan.presses, 0);
        self.reach(key, effort, || Node::from_opening(opening))
    }

    /// Adds a first hit, with this `key`, from which only loops are searched.
    pub fn add_loop_opening(&mut self, key: u64, opening: &Opening) {
        let effort = opening.plan.presses.len() as u32;
        self.reach(key, effort, || Node { is_for_loops: true, ..Node::from_opening(opening) });
    }

    fn reach(&mut self, key: u64, effort: u32, new: impl FnOnce() -> Node) -> usize {
        let place = *self.by_key.entry(key).or_insert_with(|| {
            self.nodes.push(new());
            self.nodes.len() - 1
        });
        let node = &mut self.nodes[place];
        if effort < node.effort && !node.explored {
            node.effort = effort;
            self.waiting.push(Reverse((effort, place)));
        }
        place
    }

    /// Explores, the easiest routes first, until nothing is left or `budget` ticks are played.
    pub fn explore(
        &mut self,
        bout: &Bout,
        budget: u64,
        workers: &impl Workers,
        (stage, span): (&str, Range<f32>),
    ) -> Option<()> {
        let list_techniques = |quiet: u8| {
            let is_allowed = |it: &Technique| {
                it.role == Role::Attack || it.role != Role::Idle && quiet < get_quiet_limit(it)
            };
            bout.conditions.expand_classes(&bout.moves.those(is_allowed))
        };
        let techniques_by_quiet = Vec::from_iter((0..=QUIET_FOLLOW_UPS + 1).map(list_techniques));
        let already_spent = self.spent;
        while self.spent < budget {
            // A budget that will not reach everything ends on the most damaging routes, to see some go deep.
            let dive_from = budget - (budget - already_spent) / 4;
            let dives = self.spent >= dive_from;
            let round = if dives { self.most_damaging() } else { self.next_round() };
            if round.is_empty() {
                break;
            }
            let jobs: Vec<&[usize]> = round.chunks(if dives { 1 } else { JOB_NODES }).collect();
            let allowance = (if dives { budget } else { dive_from } - self.spent).div_ceil(jobs.len() as u64);
            let share = span.start + (span.end - span.start) * self.spent as f32 / budget as f32;
            let done = workers.map(stage, share..share, &jobs, |places| {
                let mut line = Line::new(bout, &self.nodes[places[0]].plan);
                line.limit = allowance + LAST_NODE_TICKS;
                let within = places.iter().map_while(|&place| {
                    let next = &techniques_by_quiet[usize::from(self.nodes[place].quiet)];
                    (line.spent < allowance)
                        .then(|| self.expand(&mut line, place, next))
                        .filter(|_| !line.is_exhausted())
                });
                (within.collect::<Vec<_>>(), line.spent)
            })?;
            for (explored, spent) in done {
                self.spent += spent;
                explored.into_iter().for_each(|it| self.take_in(it));
            }
            let left = round.into_iter().filter(|&place| !self.nodes[place].explored);
            self.waiting.extend(left.map(|place| Reverse((self.nodes[place].effort, place))));
        }
        Some(())
    }

    fn most_damaging(&self) -> Vec<usize> {
        let mut waiting: Vec<usize> =
            (0..self.nodes.len()).filter(|&place| !self.nodes[place].explored).collect();
        let count = (waiting.len() / DIVE_SHARE).max(LEAST_DIVERS).min(waiting.len());
        let rank = |&place: &usize| {
            (self.nodes[place].plan.presses.len() >= DIVE_PRESSES, Reverse(self.nodes[place].dealt), place)
        };
        if count < waiting.len() {
            waiting.select_nth_unstable_by_key(count, rank);
        }
        waiting.truncate(count);
        waiting.sort_unstable();
        waiting
    }

    /// Nodes of the least effort, those with alike plans together.
    fn next_round(&mut self) -> Vec<usize> {
        let (mut round, mut least) = (Vec::new(), None);
        while let Some(&Reverse((effort, place))) = self.waiting.peek() {
            if least.is_some_and(|least| effort > least) || round.len() == JOB_NODES * ROUND_JOBS {
                break;
            }
            self.waiting.pop();
            if !self.nodes[place].explored && self.nodes[place].effort == effort {
                least = Some(effort);
                round.push(place);
            }
        }
        round.sort_by_key(|&place| (&self.nodes[place].plan, place));
        round.dedup();
        round
    }

    fn take_in(&mut self, Explored { node, tail, is_self_repeating, leads }: Explored) {
        let (from, effort, plan) =
            (self.nodes[node].from, self.nodes[node].effort, self.nodes[node].plan.clone());
        self.nodes[node].explored = true;
        let Node { dealt, is_for_loops, .. } = self.nodes[node];
        let edges = leads.into_iter().map(|lead| {
            let to = self.reach(lead.key, effort + lead.edge.effort, || {
                let mut plan = plan.clone();
                plan.presses.push(Press { tick: from + lead.edge.delay, technique: lead.edge.technique });
                let dealt = lead.edge.damages.iter().fold(dealt, |sum, &hit| sum.saturating_add(hit));
                Node { dealt, is_for_loops, ..Node::new(plan, lead.from, lead.counted, lead.quiet) }
            });
            Edge { to, ..lead.edge }
        });
        self.nodes[node].edges = edges.collect();
        self.nodes[node].tail = tail;
        self.nodes[node].is_self_repeating = is_self_repeating;
    }

    fn expand(&self, line: &mut Line, place: usize, techniques: &[TechniqueId]) -> Explored {
        let (node, moves) = (&self.nodes[place], &line.bout.moves);
        line.set(&node.plan);
        let counted = line.at(node.counted);
        let (hits, meter) = (counted.hits, counted.net_meter());
        let (is_wake_up, end) = (line.bout.aim == Aim::WakeUp, line.end());
        let tail = end.damages_after(hits);
        let last_press = node.plan.presses.last().map_or(0, |press| press.tick);
        let is_self_repeating =
            end.tick() >= last_press + PATIENCE_TICKS && end.touched_at > node.from && !is_wake_up;
        let chances = line.chances(node.from, techniques);
        let mut leads: Vec<Lead> = Vec::new();
        for timings in chances.chunk_by(|a, b| a.press.technique == b.press.technique) {
            let (first, mut quietly_begun) = (leads.len(), [false; 2]);
            let technique = &moves[timings[0].press.technique];
            let (is_attack, quiet_limit) = (technique.role == Role::Attack, get_quiet_limit(technique));
            for chance in timings {
                // A command that hits nothing is begun as early as it can be, as a cancel and as a link.
                let begun = &mut quietly_begun[usize::from(chance.cancels)];
                if *begun && !is_attack {
                    continue;
                }
                let Some(landing) = line.attempt(chance.press) else { continue };
                let is_whiff = !landing.hit && landing.from == chance.press.tick + 1;
                if is_whiff
                    && (std::mem::replace(begun, technique.rule_input.is_none()) || node.quiet >= quiet_limit)
                {
                    continue;
                }
                if node.is_for_loops
                    && is_dead_end(line.bout, &line.attempted, &node.plan.presses, chance.press)
                {
                    continue;
                }
                let lead = self.lead(line, node, chance.press, landing, (hits, meter));
                if lead.quiet <= quiet_limit + 1 && leads[first..].iter().all(|it| it.key != lead.key) {
                    leads.push(lead);
                }
            }
            if let [_, between @ .., _] = &mut leads[first..] {
                between.iter_mut().for_each(|it| it.edge.effort = it.edge.effort.max(effort::BETWEEN));
            }
        }
        Explored { node: place, tail, is_self_repeating, leads }
    }

    fn lead(
        &self,
        line: &Line,
        node: &Node,
        press: Press,
        landing: Landing,
        (hits, meter): (u16, i32),
    ) -> Lead {
        let (take, technique) = (&line.attempted, &line.bout.moves[press.technique]);
        let damages = take.damages_after(hits);
        let is_fresh = take.touched_at > node.counted && (!damages.is_empty() || take.blocked > 0);
        let quiet = if is_fresh { u8::from(!landing.hit) } else { node.quiet + 1 };
        let effort = match technique.role {
            _ if landing.hit => effort::ATTACK,
            Role::Retreat => effort::RETREAT,
            _ => effort::APPROACH,
        };
        let meter_range = &line.bout.conditions.get_class(press.technique).meter;
        let is_unbounded = *meter_range.end() >= line.bout.conditions.max_meter;
        let gained_before = take.purse - meter;
        Lead {
            key: compute_key(
                line.bout,
                self.grain,
                take,
                &[&node.plan.presses[..], &[press]].concat(),
                quiet,
            ),
            from: landing.from,
            counted: take.tick(),
            quiet,
            edge: Edge {
                to: 0,
                technique: press.technique,
                delay: press.tick - node.from,
                effort: effort + if !landing.hit && quiet > 1 { effort::SECOND_QUIET } else { 0 },
                damages,
                needs: meter_range.start() - gained_before,
                max_meter: if is_unbounded { i32::MAX } else { meter_range.end() - gained_before },
                gains: take.net_meter() - meter,
            },
        }
    }
}

impl Node {
    fn from_opening(opening: &Opening) -> Self {
        Self::new(opening.plan.clone(), opening.from, opening.from - 1, 0)
    }
    fn new(plan: Plan, from: u32, counted: u32, quiet: u8) -> Self {
        let (edges, tail, is_self_repeating, is_for_loops) = Default::default();
        Self {
            plan,
            from,
            counted,
            quiet,
            dealt: 0,
            effort: u32::MAX,
            explored: false,
            edges,
            tail,
            is_self_repeating,
            is_for_loops,
        }
    }
}
