//! Playing a candidate loop: first without limits, to see that it repeats, and then under the game's
//! own rules from a start that `kumite sim` can be given.

use super::cycles::{Candidate, MAX_SHORT_CYCLE};
use super::finding::Finding;
use super::follow::{Followed, Follower, Wanted};
use super::graph::{Graph, Node};
use super::line::{Line, PATIENCE_TICKS};
use super::loops::Loop;
use super::meter_levels;
use super::repertoire::{Role, TechniqueId};
use super::take::{Aim, Bout, Plan, Start, Take};
use crate::data::Stance;
use crate::input::Join;
use crate::rules::MoveId;
use crate::sim::{At, Cues, RoundPhase};
use crate::units::{Fix, Slot};
use std::collections::BTreeSet;

/// How many times a loop must be played round. A very long one is played fewer times.
pub(super) const ROUNDS: usize = 60;
/// The contacts that a move must make with nothing pressed: more than any durability allows.
const SELF_REPEATING_CONTACTS: u16 = 300;
/// The most ticks of a move that repeats itself that go into a proof.
const MAX_EXTRA_TICKS: u32 = 6_000;
/// A loop that its own meter, health or power-up ends is reported if it first makes this many contacts.
const MIN_BOUNDED_CONTACTS: u16 = 20;
/// The ticks that are given to playing one candidate, and those that are added for each press.
const CANDIDATE_TICKS: u64 = 60_000;
const TICKS_FOR_A_PRESS: u64 = 1_000;

pub(super) enum Proof {
    Confirmed(Box<Loop>),
    Refuted,
    /// Its ticks ran out.
    Undecided,
}

/// The attacks that repeat in `candidate`.
pub(super) fn list_loop_moves(bout: &Bout, graph: &Graph, candidate: &Candidate) -> BTreeSet<MoveId> {
    let is_attack = |&id: &TechniqueId| bout.moves[id].role == Role::Attack || bout.moves[id].is_interrupted;
    let mut attacks: Vec<TechniqueId> = candidate.cycle.iter().copied().filter(is_attack).collect();
    if attacks.is_empty() {
        let way_in = graph.nodes[candidate.node].plan.presses.iter().map(|press| press.technique);
        attacks.extend(way_in.clone().rfind(is_attack).or(way_in.clone().next_back()));
    }
    attacks.into_iter().map(|id| bout.moves[id].starts()).collect()
}

/// The verdict on `candidate`, and the ticks that were played for it.
pub(super) fn prove_loop(real: &Bout, endless: &Bout, graph: &Graph, candidate: &Candidate) -> (Proof, u64) {
    let cycle = &candidate.cycle[..];
    let rounds = (ROUNDS * MAX_SHORT_CYCLE / cycle.len().max(1)).min(ROUNDS);
    let create_step = |&id: &TechniqueId| Wanted { techniques: vec![id], join: Join::Any, optional: false };
    let steps: Vec<Wanted> = cycle.iter().cycle().take(rounds * cycle.len()).map(create_step).collect();
    let mut prover =
        Prover { real, endless, node: &graph.nodes[candidate.node], cycle, rounds, steps, spent: 0 };
    let unlimited = if cycle.is_empty() { prover.play_without_presses() } else { prover.play_rounds() };
    let proof = match unlimited {
        Err(Followed::OutOfTicks) => Proof::Undecided,
        Err(_) => Proof::Refuted,
        Ok(whole) => prover.find_real_run(&whole, candidate.meter).map_or(Proof::Refuted, |run| {
            let moves = list_loop_moves(real, graph, candidate);
            Proof::Confirmed(Box::new(prover.describe(&whole, &run, moves)))
        }),
    };
    (proof, prover.spent)
}

struct Prover<'a> {
    real: &'a Bout,
    endless: &'a Bout,
    node: &'a Node,
    cycle: &'a [TechniqueId],
    rounds: usize,
    /// The presses of every round.
    steps: Vec<Wanted>,
    spent: u64,
}

/// As much of a loop as the game's own rules allow from one start.
struct Run {
    plan: Plan,
    contacts: u16,
    stopped_by: &'static str,
    /// False if it ended only because the next press failed.
    is_stopped_by_rules: bool,
}

fn count_contacts(take: &Take) -> u16 {
    take.hits.max(take.blocked)
}

impl Prover<'_> {
    fn compute_budget(&self) -> u64 {
        CANDIDATE_TICKS + TICKS_FOR_A_PRESS * self.steps.len() as u64
    }

    /// The plan of every round, in the endless match.
    fn play_rounds(&mut self) -> Result<Plan, Followed> {
        let mut line = Line::new(self.endless, &self.node.plan);
        let meter = line.at(self.node.from - 1).net_meter();
        let is_sustained = |line: &mut Line| {
            let end = line.end();
            let is_of_its_kind = self.real.aim != Aim::WakeUp || usize::from(end.resets) >= self.rounds / 2;
            is_of_its_kind && end.net_meter() >= meter && usize::from(count_contacts(end)) >= self.rounds
        };
        let mut follower = Follower::new(&self.steps, Fix::ONE);
        let followed = follower.follow(&mut line, self.node.from, self.compute_budget(), is_sustained);
        self.spent += line.spent;
        if followed == Followed::Accepted { Ok(line.plan().clone()) } else { Err(followed) }
    }

    /// The node's plan, made long enough to show its hits going on by themselves in the endless match.
    fn play_without_presses(&mut self) -> Result<Plan, Followed> {
        let (mut plan, mut cues) = (self.node.plan.clone(), Cues::default());
        let mut take = *Line::new(self.endless, &plan).at(self.node.from - 1);
        let before = count_contacts(&take);
        while count_contacts(&take) - before < SELF_REPEATING_CONTACTS && count_contacts(&take) < u16::MAX {
            self.endless.advance(&plan, &mut take, &mut cues);
            self.spent += 1;
            if take.is_last() || take.tick() > take.touched_at + PATIENCE_TICKS {
                return Err(Followed::Impossible);
            }
            if usize::from(count_contacts(&take) - before) < ROUNDS {
                plan.extra_ticks = take.tick().min(MAX_EXTRA_TICKS);
            }
        }
        Ok(plan)
    }

    fn iter_techniques(&self) -> impl Iterator<Item = TechniqueId> {
        self.node.plan.presses.iter().map(|press| press.technique).chain(self.cycle.iter().copied())
    }

    /// The starts that could give the loop the meter and health that it needs, the plainest first.
    /// `node_meter` is what it must have at its node.
    fn list_starts(&mut self, node_meter: Option<i32>) -> Vec<Start> {
        let (real, start) = (self.real, self.node.plan.start);
        let classes = Vec::from_iter(self.iter_techniques().flat_map(|id| real.conditions.list_classes(id)));
        let gained =
            Line::new(self.endless, &self.node.plan).at(self.node.from - 1).net_meter() - start.meter;
        let mut meters = BTreeSet::from_iter(meter_levels(real));
        meters.extend(classes.iter().map(|class| *class.meter.start()).chain([start.meter]));
        meters.extend(node_meter.map(|meter| meter - gained));
        meters.retain(|meter| (0..=real.rules.game.max_meter()).contains(meter));
        let [own, victims] = Slot::BOTH.map(|slot| {
            // The attacker's health may have to stay below the victim's, which falls.
            let ranges = classes.iter().filter_map(|class| class.health[slot].as_ref());
            let healths = ranges.flat_map(|range| {
                [*range.end(), *if slot == Slot::P1 { range.start() } else { range.end() }]
            });
            BTreeSet::from_iter(healths.chain([real.get_start_health(start)[slot]]))
        });
        let healths =
            own.iter().rev().flat_map(|&own| victims.iter().rev().map(move |&victim| [own, victim]));
        let create_starts = |health: [i32; 2]| {
            let health =
                Slot::BOTH.map(|slot| Some(health[slot]).filter(|&it| it < real.rules.fighters[slot].health));
            meters.iter().map(move |&meter| Start { meter, health, ..start })
        };
        healths.flat_map(create_starts).collect()
    }

    /// The longest run under the game's own rules, if it shows a loop. `whole` has every round.
    fn find_real_run(&mut self, whole: &Plan, node_meter: Option<i32>) -> Option<Run> {
        let (real, way_in) = (self.real, self.node.plan.presses.len());
        let depends_on_start = self.node.plan.start.power_up.is_some()
            || self.iter_techniques().any(|id| real.conditions.list_classes(id).len() > 1);
        let min_presses =
            way_in + if depends_on_start { 2 * self.cycle.len() } else { self.cycle.len().min(1) };
        let mut longest: Option<Run> = None;
        for start in self.list_starts(node_meter) {
            let Some(run) = self.play_real_run(whole, start) else { continue };
            // A cycle that earns and spends meter can be longer than a whole health bar.
            let is_long_enough =
                run.plan.presses.len() >= min_presses || run.contacts >= MIN_BOUNDED_CONTACTS;
            if is_long_enough && run.is_stopped_by_rules {
                return Some(run);
            }
            if is_long_enough && longest.as_ref().is_none_or(|longest| longest.contacts < run.contacts) {
                longest = Some(run);
            }
        }
        longest.filter(|run| !depends_on_start || run.contacts >= MIN_BOUNDED_CONTACTS)
    }

    /// None if the way into the loop fails from `start`.
    fn play_real_run(&mut self, whole: &Plan, start: Start) -> Option<Run> {
        let mut plan = Plan { start, extra_ticks: whole.extra_ticks, ..self.node.plan.clone() };
        let mut line = Line::new(self.real, &plan);
        let take = line.at(self.node.from - 1);
        let is_entered = take.pressed == plan.presses.len() && take.touched_at > 0 && !take.over;
        if is_entered && !self.steps.is_empty() {
            let mut follower = Follower::new(&self.steps, Fix::ONE);
            follower.follow(&mut line, self.node.from, self.compute_budget() / 4, |_| true);
            if let (1.., furthest) = follower.furthest {
                plan = furthest;
            }
            line.set(&plan);
        }
        let end = *line.end();
        let by_rules = self.find_stopping_rule(&mut line, whole);
        self.spent += line.spent;
        let stopped_by = by_rules.unwrap_or_else(|| self.find_missing_resource(&plan, &end));
        is_entered.then(|| Run {
            plan,
            contacts: count_contacts(&end),
            stopped_by,
            is_stopped_by_rules: by_rules.is_some(),
        })
    }

    /// The rule of the game that ends the plan of `line`, or `nothing` if it plays all of `whole`.
    fn find_stopping_rule(&self, line: &mut Line, whole: &Plan) -> Option<&'static str> {
        let (end, game) = (*line.end(), &self.real.rules.game);
        let after = *line.at(end.tick() + 1);
        let is_whole = if self.cycle.is_empty() {
            !after.is_last()
        } else {
            line.plan().presses.len() == whole.presses.len()
        };
        let is_dizzy =
            |take: &Take| game.dizzy.size.0 > 0 && take.state.sides[1].dizzy_gauge >= game.dizzy.size.0;
        // The block that crushes the guard is not part of the string, so the gauge is within a block or two of full.
        let (gauge, size) = (end.state.sides[1].guard_gauge, game.guard.gauge.size.0);
        let is_crushed = size > 0 && end.blocked > 0 && gauge + gauge / i32::from(end.blocked) * 3 >= size;
        let causes = [
            (after.state.sides[1].health == 0, "knockout"),
            (after.state.phase != RoundPhase::Fight, "time"),
            (is_whole, "nothing"),
            (is_crushed, "guard crush"),
            (line.played().iter().any(is_dizzy), "dizzy"),
        ];
        causes.into_iter().find_map(|(holds, cause)| holds.then_some(cause))
    }

    /// What the press after those of `plan` lacks at `end`.
    fn find_missing_resource(&self, plan: &Plan, end: &Take) -> &'static str {
        let next = self.steps.get(plan.presses.len() - self.node.plan.presses.len());
        let class = next.map(|step| self.real.conditions.get_class(step.techniques[0]));
        let sides = &end.state.sides;
        let lacks_health = |slot: Slot| {
            class
                .and_then(|class| class.health[slot].as_ref())
                .is_some_and(|range| !range.contains(&sides[slot].health))
        };
        let causes = [
            (class.is_some_and(|class| !class.meter.contains(&sides[0].meter)), "meter"),
            (Slot::BOTH.into_iter().any(lacks_health), "health"),
            (plan.start.power_up.is_some(), "power-up"),
        ];
        causes.into_iter().find_map(|(holds, cause)| holds.then_some(cause)).unwrap_or("the budget")
    }

    /// The loop in notation, and the part of it that repeats.
    fn write_notation(&self, two_rounds: &Plan) -> (String, String) {
        let (endless, way_in, length) = (self.endless, self.node.plan.presses.len(), self.cycle.len());
        let get_technique = |index: usize| two_rounds.presses[index].technique;
        if length == 0 {
            let last = endless.moves[get_technique(way_in - 1)].notation.clone();
            return (format!("{}, which repeats itself", endless.notation(two_rounds, 0..way_in)), last);
        }
        // Presses of the way in that are the loop's own are written as part of it.
        let is_repeated =
            |&index: &usize| get_technique(index).index() == get_technique(index + length).index();
        let first = (0..way_in).rev().take_while(is_repeated).last().unwrap_or(way_in);
        let round = endless.notation(two_rounds, first..first + length);
        let notation = match first {
            0 => format!("({round}) x N"),
            1 if endless.moves[get_technique(0)].leaves_ground => format!("({round}) x N"),
            _ => {
                let join = if endless.cancels(two_rounds)[first] { " >" } else { "," };
                format!("{}{join} ({round}) x N", endless.notation(two_rounds, 0..first))
            }
        };
        (notation, round)
    }

    fn describe(&self, whole: &Plan, run: &Run, moves: BTreeSet<MoveId>) -> Loop {
        let (real, way_in, start) = (self.real, self.node.plan.presses.len(), run.plan.start);
        let two_rounds =
            Plan { presses: whole.presses[..way_in + 2 * self.cycle.len()].to_vec(), ..whole.clone() };
        let (notation, cycle) = self.write_notation(&two_rounds);
        let tightest = self.endless.tightest(&two_rounds, way_in..way_in + self.cycle.len());
        let mut line = Line::new(real, &run.plan);
        let first_contact = (1..self.node.from).find(|&tick| line.at(tick).touched_at > 0).unwrap_or(1);
        let at = At::fighter(Slot::P2);
        let is_off_floor = line.at(first_contact).state[at].position.y > 0;
        let state = &line.at(first_contact - 1).state;
        let victim = match state[at].stance(state.move_of(&real.rules, at)) {
            _ if start.is_under_attack => "attacking",
            _ if is_off_floor => "airborne",
            Stance::Air => "airborne",
            Stance::Crouch => "crouching",
            Stance::Stand | Stance::Lying => "standing",
        };
        let attacks =
            run.plan.rival.iter().any(|press| real.rival_moves[press.technique].role == Role::Attack);
        Loop {
            finding: Finding { notation, tightest, ..real.finding(&run.plan) },
            cycle,
            moves: moves.into_iter().map(|id| real.rules.fighters[0].get(id).id.clone()).collect(),
            stopped_by: run.stopped_by,
            victim,
            counter_hit: attacks && !start.is_under_attack,
            own_corner: start.corner < 0,
            power_up: start.power_up.map(|index| real.power_ups[index].notation.clone()),
        }
    }
}
