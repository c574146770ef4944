//! The values of meter, health and position at which a pair of fighters' data behaves differently.
//!
//! A search plays each technique once for each range of meter and health that its data tells apart. It
//! sets those values as the technique is pressed, so one graph serves every start.

use super::axis::{Axis, MAX_HITS, sweep_term};
use super::bounds::AttackBounds;
use super::repertoire::{Repertoire, Role, Technique, TechniqueId};
use super::terms::{Quantity, Term, Terms, get_addend};
use crate::analysis::family::{collect_family, iter_actions, iter_fighter_actions};
use crate::data::Event;
use crate::rules::{Action, Choice, Expr, Fighter, Move, MoveId, MoveRoles, Rules, Store};
use crate::sim::{KeyDetail, Match};
use crate::units::{Facing, Fix, Slot};
use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

/// The most ranges into which one quantity is divided. Of more, an even sample is searched.
const MAX_RANGES: usize = 8;
const MAX_CLASSES: usize = 32;

/// Meter and health within which a technique behaves the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct ResourceClass {
    pub meter: RangeInclusive<i32>,
    /// For each fighter; none if it does not matter.
    pub health: [Option<RangeInclusive<i32>>; 2],
}

impl ResourceClass {
    /// The health that stands for the class: the highest, which leaves a combo the most to take.
    pub fn get_health(&self) -> [Option<i32>; 2] {
        self.health.each_ref().map(|range| range.as_ref().map(|range| *range.end()))
    }

    /// Gives both fighters its lowest meter, and its health.
    pub fn apply(&self, state: &mut Match) {
        for (side, health) in state.sides.iter_mut().zip(self.get_health()) {
            (side.meter, side.health) = (*self.meter.start(), health.unwrap_or(side.health));
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Conditions {
    /// By technique index. The first class has full health and the least meter.
    classes: Vec<Vec<ResourceClass>>,
    /// The classes of all the data together.
    pub shared_classes: Vec<ResourceClass>,
    /// The game's own, which an endless match exceeds.
    pub max_meter: i32,
    pub key_detail: KeyDetail,
    pub attack_bounds: Option<AttackBounds>,
    /// The first fighter's terms that read its variables.
    pub variable_terms: Vec<Term>,
    /// Where to start, besides midscreen and the corners: a `Start::corner` and a `Start::wall_gap`.
    pub wall_starts: Vec<(i8, i32)>,
    pub reads_opponent_move: bool,
    /// What the data depends on that a search does not vary in full, a sentence each.
    pub omissions: BTreeSet<String>,
}

impl Conditions {
    pub fn new(rules: &Rules, moves: &Repertoire) -> Self {
        let fighter = &*rules.fighters[0];
        let shared_terms = [collect_shared_terms(fighter), collect_shared_terms(&rules.fighters[1])];
        let mut all_terms = shared_terms.clone();
        let poses = [fighter.roles.intro, fighter.roles.win, fighter.roles.lose];
        let is_in_fight = |&id: &MoveId| !poses.contains(&id) || id == fighter.roles.stand;
        for subject in fighter.move_ids().filter(is_in_fight).map(|id| fighter.get(id)) {
            all_terms[0].add_move(subject);
            let conditions = subject.cancels.iter().filter_map(|cancel| cancel.condition.as_ref());
            conditions.for_each(|condition| all_terms[0].add_condition(condition));
        }
        let mut finder = ThresholdFinder { rules, cache: HashMap::new(), omissions: BTreeSet::new() };
        let classes = moves.iter().map(|(_, technique)| {
            let (mut terms, mut costs) = (shared_terms.clone(), Vec::new());
            add_technique_terms(&mut terms[0], fighter, technique);
            for (_, rival) in moves.iter().filter(|(_, rival)| can_preempt(&rival.choice, &technique.choice))
            {
                fighter.get(rival.starts()).requires.iter().for_each(|it| terms[0].add_condition(it));
                costs.push(rival.cost);
            }
            let gain = i32::from(fighter.get(technique.starts()).gain);
            finder.list_classes(&terms, technique.cost, technique.cost - gain, &costs)
        });
        let classes = classes.collect();
        let shared_classes = finder.list_classes(&all_terms, 0, 0, &[]);
        let key_detail = finder.derive_key_detail(&all_terms, moves);
        let mut find_wall_gaps = |axis| finder.find_thresholds(&all_terms, axis);
        let gaps = [(1, find_wall_gaps(Axis::WallAhead)), (-1, find_wall_gaps(Axis::WallBehind))];
        let wall_starts = gaps.into_iter().flat_map(|(corner, gaps)| {
            sample_evenly(gaps, MAX_RANGES).into_iter().map(move |gap| (corner, gap))
        });
        let mut omissions = finder.omissions;
        omissions.extend(all_terms.iter().flat_map(describe_unsearched_reads));
        Self {
            classes,
            shared_classes,
            max_meter: rules.game.max_meter(),
            attack_bounds: Some(AttackBounds::new(rules, moves)),
            key_detail,
            variable_terms: all_terms[0].iter_reading(Quantity::Variable).cloned().collect(),
            wall_starts: wall_starts.collect(),
            reads_opponent_move: all_terms[0].iter_reading(Quantity::OpponentMove).next().is_some(),
            omissions,
        }
    }

    /// Every class of the technique `id`.
    pub fn list_classes(&self, id: TechniqueId) -> &[ResourceClass] {
        &self.classes[id.index()]
    }

    /// The class that `id` selects.
    pub fn get_class(&self, id: TechniqueId) -> &ResourceClass {
        &self.classes[id.index()][usize::from(id.class)]
    }

    /// Each of `ids`, once in each of its classes.
    pub fn expand_classes(&self, ids: &[TechniqueId]) -> Vec<TechniqueId> {
        let expand =
            |&id: &TechniqueId| (0..self.list_classes(id).len() as u8).map(move |class| id.with_class(class));
        ids.iter().flat_map(expand).collect()
    }
}

/// The terms that can be evaluated whatever the fighter last pressed.
fn collect_shared_terms(fighter: &Fighter) -> Terms {
    let mut terms = Terms::default();
    terms.add_rules(&fighter.rules);
    let started =
        fighter.rules.rules.iter().flat_map(|rule| &rule.actions).filter_map(Action::get_started_move);
    let spawned = fighter.move_ids().filter(|&id| fighter.get(id).spawned.is_some());
    let MoveRoles { stand, crouch, fall, land, turn, crouch_turn, held, .. } = fighter.roles;
    let roots = [stand, crouch, fall, land, turn, crouch_turn, held]
        .into_iter()
        .chain(fighter.reaction_moves.iter().copied());
    let ids: BTreeSet<MoveId> =
        roots.chain(started).chain(spawned).flat_map(|id| collect_family(fighter, id)).collect();
    ids.into_iter().for_each(|id| terms.add_move(fighter.get(id)));
    terms
}

/// Adds what decides whether `technique` starts, and what it then does.
fn add_technique_terms(terms: &mut Terms, fighter: &Fighter, technique: &Technique) {
    let reader = technique.rule_input.and_then(|input| input.reader);
    let counter = fighter.get(technique.starts()).parry.goto;
    for id in [technique.starts()].into_iter().chain(reader).chain(counter) {
        collect_family(fighter, id).into_iter().for_each(|id| terms.add_move(fighter.get(id)));
    }
    technique.iter_cancel_conditions(fighter).for_each(|condition| terms.add_condition(condition));
}

/// Whether the input of `choice` might start the move of `rival` instead.
fn can_preempt(rival: &Choice, choice: &Choice) -> bool {
    let (theirs, own) = (&rival.command, &choice.command);
    rival.rank > choice.rank
        && rival.from & choice.from != 0
        && theirs.buttons & !own.buttons == 0
        && (theirs.buttons == 0) == (own.buttons == 0)
        && (theirs.motion.is_none() || theirs.motion == own.motion || rival.priority > choice.priority)
        && own
            .perform(Facing::Right)
            .last()
            .is_some_and(|it| theirs.direction.contains(it.direction(Facing::Right)))
}

fn describe_unsearched_reads(terms: &Terms) -> Vec<String> {
    let mut omissions = Vec::new();
    for (quantity, name) in
        [(Quantity::Clock, "clock"), (Quantity::Round, "round"), (Quantity::Random, "random")]
    {
        let omission = || format!("The data reads `{name}`, whose other values were not tried.");
        omissions.extend(terms.iter_reading(quantity).next().map(|_| omission()));
    }
    let is_read = |quantity| terms.iter_reading(quantity).next().is_some();
    if is_read(Quantity::OpponentMeter) {
        omissions
            .push("The data reads `opponent.meter`, and both fighters were given the same meter.".into());
    }
    let is_mixed = |term: &Term| term.list_quantities().len() > 1;
    for (quantity, name) in [(Quantity::Meter, "meter"), (Quantity::Health, "health")] {
        if terms.iter_reading(quantity).any(is_mixed) {
            omissions.push(format!(
                "An expression combines {name} with another value, so {name} was only sampled."
            ));
        }
    }
    omissions
}

/// `values`, or `max_count` of them with the first and the last.
pub(super) fn sample_evenly<T: Clone>(values: Vec<T>, max_count: usize) -> Vec<T> {
    let count = values.len().min(max_count);
    (0..count).map(|index| values[index * (values.len() - 1) / (count - 1).max(1)].clone()).collect()
}

/// Finds where terms change their values, by evaluating them in the simulation.
struct ThresholdFinder<'a> {
    rules: &'a Rules,
    cache: HashMap<(Term, Slot, Axis), Vec<i32>>,
    omissions: BTreeSet<String>,
}

impl ThresholdFinder<'_> {
    /// The sorted values along `axis` at which a term of either fighter differs from one value lower.
    fn find_thresholds(&mut self, terms: &[Terms; 2], axis: Axis) -> Vec<i32> {
        let (rules, mut thresholds) = (self.rules, BTreeSet::new());
        for slot in Slot::BOTH {
            for term in terms[slot].0.iter().filter(|term| axis.is_read_by(term)) {
                let cached = self.cache.entry((term.clone(), slot, axis));
                thresholds.extend(&*cached.or_insert_with(|| sweep_term(rules, term, slot, axis)));
            }
        }
        thresholds.into_iter().collect()
    }

    /// Divides `range` so that each of `thresholds` starts a part.
    fn split_range(
        &mut self,
        range: RangeInclusive<i32>,
        thresholds: Vec<i32>,
        name: &str,
    ) -> Vec<RangeInclusive<i32>> {
        let inner = thresholds.into_iter().filter(|threshold| range.contains(threshold));
        let starts = Vec::from_iter(BTreeSet::from_iter(inner.chain([*range.start()])));
        let ends = starts[1..].iter().map(|start| start - 1).chain([*range.end().max(range.start())]);
        let parts: Vec<_> = starts.iter().zip(ends).map(|(&start, end)| start..=end).collect();
        if parts.len() > MAX_RANGES {
            self.omissions.insert(format!(
                "The data tells more than {MAX_RANGES} amounts of {name} apart, so {name} was only sampled."
            ));
        }
        sample_evenly(parts, MAX_RANGES)
    }

    /// The classes of a technique that has this `cost` and lowers the meter by `payment`, and whose
    /// input also starts moves with `rival_costs`.
    fn list_classes(
        &mut self,
        terms: &[Terms; 2],
        cost: i32,
        payment: i32,
        rival_costs: &[i32],
    ) -> Vec<ResourceClass> {
        let mut thresholds = self.find_thresholds(terms, Axis::Meter);
        // Its `requires` reads the meter before the payment, and the rest of it after.
        thresholds.extend(thresholds.clone().into_iter().filter(|_| cost > 0).map(|it| it + payment));
        thresholds.extend(rival_costs);
        let meters = self.split_range(cost..=self.rules.game.max_meter(), thresholds, "meter");
        let [own, victims] = Slot::BOTH.map(|slot| {
            let axis = Axis::Health(slot);
            let thresholds = self.find_thresholds(terms, axis);
            let is_read = terms.iter().any(|terms| terms.0.iter().any(|term| axis.is_read_by(term)));
            let ranges = self.split_range(axis.get_range(self.rules), thresholds, "health");
            Vec::from_iter(ranges.into_iter().rev().map(|range| is_read.then_some(range)))
        });
        let mut classes = Vec::new();
        for health in own.iter().flat_map(|own| victims.iter().map(|victim| [own.clone(), victim.clone()])) {
            classes.extend(
                meters.iter().map(|meter| ResourceClass { meter: meter.clone(), health: health.clone() }),
            );
        }
        if classes.len() > MAX_CLASSES {
            self.omissions.insert(format!(
                "Only {MAX_CLASSES} combinations of meter and health were tried for a move."
            ));
        }
        sample_evenly(classes, MAX_CLASSES)
    }

    /// The last threshold along `axis`. None if a term compares it with something else that changes.
    fn find_last_threshold(&mut self, terms: &[Terms; 2], axis: Axis) -> Option<u16> {
        let mut readers = terms.iter().flat_map(|terms| &terms.0).filter(|term| axis.is_read_by(term));
        let is_bounded = readers.all(|term| term.list_quantities().len() == 1);
        is_bounded.then(|| self.find_thresholds(terms, axis).last().map_or(0, |&last| last as u16))
    }

    fn derive_key_detail(&mut self, terms: &[Terms; 2], moves: &Repertoire) -> KeyDetail {
        let fighter = &*self.rules.fighters[0];
        let mut find_lengths = |axis| {
            let thresholds = Some(self.find_thresholds(terms, axis)).filter(|it| it.len() < MAX_RANGES);
            // A value that changes with every unit is left to the grain.
            Vec::from_iter(thresholds.into_iter().flatten().map(Fix::from_num))
        };
        let [distances, walls_ahead, mut walls_behind] =
            [Axis::Distance, Axis::WallAhead, Axis::WallBehind].map(&mut find_lengths);
        // The wall behind also stops the attacks, and the cancels of attacks, that move backward.
        let attacks = Vec::from_iter(moves.iter().map(|(_, it)| it).filter(|it| it.role == Role::Attack));
        let is_part_of_attack = |technique: &&Technique| {
            let is_listed = |attack: &&Technique| {
                fighter.get(attack.starts()).cancels.iter().any(|cancel| cancel.lists(&technique.choice))
            };
            technique.retreat > 0 && (technique.role == Role::Attack || attacks.iter().any(is_listed))
        };
        let retreat = moves.iter().map(|(_, it)| it).filter(is_part_of_attack).map(|it| it.retreat).max();
        let mut rule_sets = fighter.moves.iter().map(|subject| &subject.rules).chain([&fighter.rules]);
        if let Some(retreat) = retreat.or(rule_sets.any(|set| set.hears(Event::Wall)).then_some(Fix::ZERO)) {
            walls_behind.extend([Fix::ONE, Fix::ONE + retreat / 2, Fix::ONE + retreat]);
            walls_behind.sort_unstable();
        }
        let is_inert = |id| collect_family(fighter, id).into_iter().all(|id| is_decoration(fighter.get(id)));
        let own_terms = [terms[0].clone(), Terms::default()];
        let find_max_value = |index: usize| {
            let axis = Axis::Variable(index);
            let mut readers = own_terms[0].0.iter().filter(|term| axis.is_read_by(term));
            let is_alone =
                |term: &Term| term.list_quantities().len() == 1 && term.list_variables().len() == 1;
            let last = self.find_thresholds(&own_terms, axis).last().copied();
            let max = Fix::saturating_from_num(last.unwrap_or(*axis.get_range(self.rules).start()));
            (only_counts_up(fighter, index) && readers.all(is_alone)).then_some((index, max))
        };
        let max_variables = (0..fighter.variables.len()).filter_map(find_max_value).collect();
        let has_counts = terms[0].0.iter().any(Term::reads_count);
        KeyDetail {
            distances,
            walls_ahead,
            walls_behind,
            max_variables,
            max_time: self.find_last_threshold(terms, Axis::Time),
            max_hits: self.find_last_threshold(terms, Axis::HitsTaken).unwrap_or(MAX_HITS as u16),
            is_inert: fighter.move_ids().map(|id| !has_counts && is_inert(id)).collect(),
        }
    }
}

/// Whether every action on the fighter's variable `index` sets it to a constant or adds a positive one.
fn only_counts_up(fighter: &Fighter, index: usize) -> bool {
    iter_fighter_actions(fighter).all(|action| match action {
        Action::Set(store, value) if *store == Store::Variable(index as u8) => {
            match get_addend(*store, value) {
                Some(addend) => matches!(addend, Expr::Constant(amount) if *amount > 0),
                None => matches!(value, Expr::Constant(_)),
            }
        }
        _ => true,
    })
}

/// Whether `subject` is spawned only to be seen, as an aura is.
fn is_decoration(subject: &Move) -> bool {
    subject.spawned.is_some_and(|spawned| spawned.limit.is_none())
        && subject.frames.iter().all(|frame| frame.kinds == 0 && !frame.reaches_out)
        && iter_actions(subject).all(|action| matches!(action, Action::Cue(_) | Action::Despawn(None)))
}
