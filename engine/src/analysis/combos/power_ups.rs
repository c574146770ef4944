//! Inputs that change the fighter's variables before a combo begins.
//!
//! A power-up is played in the match, not written into it, so `kumite sim` can replay it.

use super::conditions::ResourceClass;
use super::hands::Press;
use super::openings::MAX_PATH_PRESSES;
use super::repertoire::TechniqueId;
use super::take::{Bout, Start};
use super::terms::Term;
use crate::analysis::family::{collect_family, iter_actions};
use crate::input::Input;
use crate::limits;
use crate::rules::{Action, Number, Store};
use crate::sim::{Cues, Match, RoundPhase, step};
use crate::units::{Fix, Slot};
use std::collections::{HashSet, VecDeque};

const MAX_POWER_UPS: usize = 12;
/// No step is added to a power-up that has taken this long.
const MAX_INPUT_TICKS: usize = 4_000;
/// Timeout for holding an input, for waiting, and for the fighters to recover.
const TIMEOUT_TICKS: u32 = 1_200;
/// The longest wait between the presses that lead to a follow-up.
const MAX_DELAY_TICKS: u32 = 40;

/// Inputs from the start of a match, after which the fighter's conditions read differently.
#[derive(Clone, Debug)]
pub(super) struct PowerUp {
    pub notation: String,
    pub inputs: Vec<Input>,
    /// What the match must start with.
    pub meter: i32,
    pub health: [Option<i32>; 2],
    /// The variables that go on changing while the fighter does nothing, as bits.
    pub timers: u32,
}

#[derive(Default)]
pub(super) struct PowerUpSearch {
    pub power_ups: Vec<PowerUp>,
    pub omissions: Vec<String>,
    pub ticks: u64,
}

/// A match, and how it was reached.
#[derive(Clone)]
struct Candidate {
    start: Start,
    /// Whether the fighter walks up to its opponent before each step, so that attacks hit.
    makes_contact: bool,
    state: Match,
    inputs: Vec<Input>,
    steps: Vec<String>,
}

struct Finder<'a> {
    bout: &'a Bout,
    cues: Cues,
    ticks: u64,
    budget: u64,
}

/// The shortest power-up for each combination of values that the fighter's variable terms can take,
/// as far as `budget` ticks find them.
pub(super) fn find_power_ups(bout: &Bout, budget: u64) -> PowerUpSearch {
    let mut search = PowerUpSearch::default();
    if bout.conditions.variable_terms.is_empty() {
        return search;
    }
    let mut finder = Finder { bout, cues: Cues::default(), ticks: 0, budget };
    let (paths, roots) = (list_relevant_paths(bout), list_roots(bout));
    let mut signatures = vec![finder.compute_signature(&roots[0].state)];
    let mut queue = VecDeque::from_iter(roots.into_iter().enumerate());
    let mut visited = HashSet::new();
    let terms = &bout.conditions.variable_terms;
    let max_signatures = if terms.iter().all(Term::is_condition) {
        2_usize.saturating_pow(terms.len() as u32)
    } else {
        usize::MAX
    };
    while let Some((root, candidate)) = queue.pop_front() {
        if finder.ticks > budget || search.power_ups.len() >= MAX_POWER_UPS {
            search
                .omissions
                .push("The fighter's variables have more states than were tried as power-ups.".into());
            break;
        }
        for next in finder.list_successors(&candidate, &paths) {
            let (signature, timers) =
                (finder.compute_signature(&next.state), finder.find_timers(&next.state));
            let mut variables = next.state.sides[0].variables;
            crate::input::members(timers).for_each(|index| variables[index] = Fix::ZERO);
            if !signatures.contains(&signature) {
                signatures.push(signature.clone());
                search.power_ups.push(next.to_power_up(timers));
                if next.makes_contact {
                    let mut nearer = next.clone();
                    finder.approach(&mut nearer);
                    search.power_ups.push(nearer.to_power_up(timers));
                }
            }
            if next.inputs.len() < MAX_INPUT_TICKS && visited.insert((root, variables, signature)) {
                queue.push_back((root, next));
            }
        }
        if signatures.len() >= max_signatures {
            break;
        }
    }
    let is_constant = |index: usize| signatures.iter().all(|it| it[index] == signatures[0][index]);
    if (0..signatures[0].len()).any(is_constant) {
        search.omissions.push(
            "No power-up was found that changes one of the conditions on the fighter's variables.".into(),
        );
    }
    PowerUpSearch { ticks: finder.ticks, ..search }
}

/// Out of reach and then within it, for each class of meter and health.
fn list_roots(bout: &Bout) -> Vec<Candidate> {
    let [nearest, farthest] = bout.distance_range();
    let create_root = |(makes_contact, class): (bool, &ResourceClass)| {
        let distance = if makes_contact { nearest } else { farthest };
        let start =
            Start { distance, meter: *class.meter.end(), health: class.get_health(), ..Start::default() };
        Candidate {
            start,
            makes_contact,
            state: bout.begin(start).state,
            inputs: Vec::new(),
            steps: Vec::new(),
        }
    };
    let classes = &bout.conditions.shared_classes;
    [false, true]
        .into_iter()
        .flat_map(|it| classes.iter().map(move |class| (it, class)))
        .map(create_root)
        .collect()
}

/// Every direct technique, and the presses that lead to each other one that can change a variable.
fn list_relevant_paths(bout: &Bout) -> Vec<Vec<TechniqueId>> {
    let fighter = &bout.rules.fighters[0];
    let is_change =
        |action: &Action| matches!(action, Action::Set(Store::Variable(_), _) | Action::Spawn { .. });
    let ids = bout.moves.those(|technique| {
        let mut family = collect_family(fighter, technique.starts()).into_iter();
        technique.is_direct() && !technique.is_interrupted
            || technique.rule_input.is_some()
            || family.any(|id| iter_actions(fighter.get(id)).any(is_change))
    });
    ids.into_iter().flat_map(|id| bout.list_paths(id, MAX_PATH_PRESSES)).collect()
}

impl Candidate {
    fn to_power_up(&self, timers: u32) -> PowerUp {
        let describe_run = |run: &[String]| match run.len() {
            1 => run[0].clone(),
            count => format!("{} x{count}", run[0]),
        };
        let notation = Vec::from_iter(self.steps.chunk_by(|a, b| a == b).map(describe_run)).join(", ");
        let Start { meter, health, .. } = self.start;
        PowerUp { notation, inputs: self.inputs.clone(), meter, health, timers }
    }
}

impl Finder<'_> {
    fn compute_signature(&self, state: &Match) -> Vec<Number> {
        let (mut state, terms) = (*state, &self.bout.conditions.variable_terms);
        terms.iter().map(|term| state.evaluate(&self.bout.rules, Slot::P1, &term.0)).collect()
    }

    /// [`PowerUp::timers`] in `state`.
    fn find_timers(&mut self, state: &Match) -> u32 {
        let mut later = *state;
        step(&self.bout.rules, &mut later, [Input::NONE; 2], &mut self.cues);
        let is_changed = |&index: &usize| later.sides[0].variables[index] != state.sides[0].variables[index];
        (0..limits::VARIABLES).filter(is_changed).fold(0, |bits, index| bits | 1 << index)
    }

    fn advance(&mut self, candidate: &mut Candidate, input: Input) {
        step(&self.bout.rules, &mut candidate.state, [input, Input::NONE], &mut self.cues);
        candidate.inputs.push(input);
        self.ticks += 1;
    }

    /// Holds `input` until the signature changes, or for as long as the variables do.
    fn hold_until_change(&mut self, candidate: &mut Candidate, input: Input) {
        let signature = self.compute_signature(&candidate.state);
        let mut unchanged_ticks = 0;
        for _ in 0..TIMEOUT_TICKS {
            let variables = candidate.state.sides[0].variables;
            self.advance(candidate, input);
            unchanged_ticks =
                if candidate.state.sides[0].variables == variables { unchanged_ticks + 1 } else { 0 };
            if unchanged_ticks > MAX_DELAY_TICKS || self.compute_signature(&candidate.state) != signature {
                break;
            }
        }
    }

    /// Walks forward until the fighters touch, or the walk brings them no nearer.
    fn approach(&mut self, candidate: &mut Candidate) {
        let measure =
            |state: &Match| state.sides[0].fighter().position.x.dist(state.sides[1].fighter().position.x);
        let forward = Input::of_direction(6, candidate.state.toward_opponent(Slot::P1));
        let mut distance = Fix::MAX;
        while measure(&candidate.state) < distance && measure(&candidate.state) > candidate.start.distance {
            distance = measure(&candidate.state);
            self.advance(candidate, forward);
        }
        self.advance(candidate, Input::NONE);
    }

    /// Waits until both fighters stand free. False if they never do.
    fn recover(&mut self, candidate: &mut Candidate) -> bool {
        (0..TIMEOUT_TICKS).any(|_| {
            self.advance(candidate, Input::NONE);
            let state = &candidate.state;
            let is_ready =
                |slot| state.is_free(&self.bout.rules, slot) && !state.sides[slot].fighter().airborne();
            state.phase == RoundPhase::Fight && Slot::BOTH.into_iter().all(is_ready)
        })
    }

    /// Plays `path` with `delay` ticks between its presses.
    fn play_path(&mut self, from: &Candidate, path: &[TechniqueId], delay: u32) -> Option<Candidate> {
        let (moves, mut candidate, mut presses) = (&self.bout.moves, from.clone(), Vec::<Press>::new());
        for &technique in path {
            let previous = presses.last().map_or(0, |press| press.tick + delay);
            presses.push(Press { tick: previous + moves[technique].lead() + 1, technique });
        }
        let (last, facing) = (presses[presses.len() - 1], from.state.toward_opponent(Slot::P1));
        let (hold, get_input) = (moves[last.technique].hold, |tick| {
            moves.held(&presses, tick).unwrap_or_default().facing(facing)
        });
        for tick in 1..=last.tick + if hold == u32::MAX { 0 } else { hold } {
            self.advance(&mut candidate, get_input(tick));
        }
        if hold == u32::MAX {
            self.hold_until_change(&mut candidate, get_input(last.tick));
        }
        candidate.steps.push(Vec::from_iter(path.iter().map(|&id| &*moves[id].notation)).join(" > "));
        self.recover(&mut candidate).then_some(candidate)
    }

    /// What waiting, and each of `paths`, leads to from `candidate`.
    fn list_successors(&mut self, candidate: &Candidate, paths: &[Vec<TechniqueId>]) -> Vec<Candidate> {
        let (mut from, mut waited) = (candidate.clone(), candidate.clone());
        self.hold_until_change(&mut waited, Input::NONE);
        waited.steps.push("waiting".into());
        let mut successors = Vec::from_iter(self.recover(&mut waited).then_some(waited));
        if from.makes_contact {
            self.approach(&mut from);
        }
        let unchanged = (from.state.sides[0].variables, self.compute_signature(&from.state));
        for path in paths {
            for delay in 0..=if path.len() > 1 { MAX_DELAY_TICKS } else { 0 } {
                if self.ticks > self.budget {
                    return successors;
                }
                let Some(next) = self.play_path(&from, path, delay) else { break };
                if (next.state.sides[0].variables, self.compute_signature(&next.state)) != unchanged {
                    successors.push(next);
                    break;
                }
            }
        }
        successors
    }
}
