//! The first hits from which loops are searched: from every distance and position, with every power-up,
//! on a victim who stands, crouches, jumps or attacks.

use super::graph::{compute_key, is_dead_end};
use super::hands::Press;
use super::line::Line;
use super::openings::{MAX_PATH_PRESSES, Opening, SAMPLED_OPENINGS, best_placed};
use super::repertoire::{Role, Technique, TechniqueId};
use super::take::{Aim, Bout, Plan, Start};
use crate::sim::At;
use crate::units::{Fix, Slot};
use std::collections::{BTreeMap, HashSet};

/// The attacker presses on each tick from this many before the victim's press, to this many after it.
const TICKS_BEFORE_VICTIM: u32 = 16;
const TICKS_AFTER_VICTIM: u32 = 48;
/// Against a victim who jumps, a jump-in or follow-up is tried on every so many of those ticks, and from
/// every so many starting distances.
const INDIRECT_TICK_STRIDE: usize = 8;
const INDIRECT_DISTANCE_STRIDE: usize = 4;
/// Farther than this beyond where an attack last landed, it is tried only from [`Bout::distances`].
const MAX_MISS_DISTANCE: i32 = 16;
const MAX_VICTIM_ATTACKS: usize = 8;
/// How many of the victim's attacks are tried for one that makes a first hit a counter hit.
const MAX_COUNTER_TRIES: usize = 3;
/// More than a fighter walks on one tick of a motion.
const MOTION_STRIDE: i32 = 12;

/// A start without its distance, and what the victim presses there.
#[derive(Clone, Copy)]
pub(super) struct StartFamily {
    start: Start,
    victim_technique: Option<TechniqueId>,
}

/// How many first hits are kept. Each leads to many situations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Density {
    /// The best-placed jump-ins and follow-ups. Projectiles, block strings and wake-up loops start only from
    /// [`Bout::distances`] and from where the data behaves differently.
    Sampled,
    All,
}

/// The attacks that can begin what `bout` aims for, each in all its resource classes.
pub(super) fn list_starters(bout: &Bout) -> Vec<TechniqueId> {
    let attacks =
        bout.moves.those(|it| it.role == Role::Attack && (bout.aim != Aim::WakeUp || it.beats_guard));
    bout.conditions.expand_classes(&attacks)
}

pub(super) fn list_start_families(bout: &Bout) -> Vec<StartFamily> {
    // The victim's state matters only to a first hit that is not blocked and leads on without a knockdown.
    let mut victims = vec![(Start::default(), None)];
    if bout.aim == Aim::Combo {
        victims.push((Start { crouching: true, ..Start::default() }, None));
        let can_juggle_forever =
            bout.conditions.attack_bounds.is_none_or(|bounds| !bounds.are_juggles_finite);
        victims.extend(
            find_victim_jump(bout).filter(|_| can_juggle_forever).map(|jump| (Start::default(), Some(jump))),
        );
        let attacks = list_victim_attacks(bout).into_iter();
        victims.extend(
            attacks.map(|attack| (Start { is_under_attack: true, ..Start::default() }, Some(attack))),
        );
    }
    let positions = [(0, 0), (1, 0), (-1, 0)].iter().chain(&bout.conditions.wall_starts);
    let mut families = Vec::new();
    for power_up in [None].into_iter().chain((0..bout.power_ups.len()).map(Some)) {
        let resources = power_up.map(|index| &bout.power_ups[index]).map(|it| (it.meter, it.health));
        let (meter, health) = resources.unwrap_or_default();
        for &(corner, wall_gap) in positions.clone() {
            families.extend(victims.iter().map(|&(start, victim_technique)| StartFamily {
                start: Start { corner, wall_gap, meter, health, power_up, ..start },
                victim_technique,
            }));
        }
    }
    families
}

/// The victim's highest jump that moves it sideways least.
fn find_victim_jump(bout: &Bout) -> Option<TechniqueId> {
    let jumps = bout.rival_moves.iter().filter(|(_, it)| it.leaves_ground && is_plain_input(it));
    let rank =
        |jump: &Technique| (jump.role != Role::Attack, jump.command().direction.contains(8), jump.hold);
    jumps.max_by_key(|(_, jump)| rank(jump)).map(|(id, _)| id)
}

fn is_plain_input(technique: &Technique) -> bool {
    technique.is_direct()
        && technique.cost == 0
        && technique.rule_input.is_none()
        && !technique.is_interrupted
}

/// The victim's strikes and projectiles that it can always start, those with the shortest input first.
fn list_victim_strikes(bout: &Bout) -> Vec<TechniqueId> {
    let mut strikes = bout.rival_moves.those(|technique| {
        let attack = bout.rules.fighters[1].get(technique.starts());
        let can_strike = attack.strikes || !attack.spawns.is_empty();
        technique.role == Role::Attack && is_plain_input(technique) && can_strike && attack.requires.is_none()
    });
    strikes.sort_by_key(|&id| (bout.rival_moves[id].lead(), bout.rival_moves[id].choice.within.is_some()));
    strikes
}

/// One of the victim's strikes for each class and guard.
fn list_victim_attacks(bout: &Bout) -> Vec<TechniqueId> {
    let mut kinds = HashSet::new();
    let is_new_kind = |&id: &TechniqueId| {
        let attack = bout.rules.fighters[1].get(bout.rival_moves[id].starts());
        let class = if bout.conditions.reads_opponent_move { attack.class } else { 0 };
        kinds.insert((class, attack.hits.first().map(|hit| hit.guard)))
    };
    list_victim_strikes(bout).into_iter().filter(is_new_kind).take(MAX_VICTIM_ATTACKS).collect()
}

/// Finds the first hits of start families, each with its key in a graph.
pub(super) struct OpeningFinder<'a> {
    pub line: Line<'a>,
    grain: Fix,
    victim_strikes: Vec<TechniqueId>,
    /// How far forward of its origin the victim can be hit.
    victim_extent: Fix,
}

impl<'a> OpeningFinder<'a> {
    /// It stops once it has played `budget` ticks.
    pub fn new(bout: &'a Bout, grain: Fix, budget: u64) -> Self {
        let mut line = Line::new(bout, &Plan::default());
        line.limit = budget;
        let frames = bout.rules.fighters[1].moves.iter().flat_map(|subject| &subject.frames);
        let victim_extent = frames.map(|frame| frame.extents[1].max.x).max().unwrap_or_default();
        Self { line, grain, victim_strikes: list_victim_strikes(bout), victim_extent }
    }

    /// One first hit for each key, with that key.
    pub fn find_openings(&mut self, family: StartFamily, density: Density) -> Vec<(u64, Opening)> {
        let bout = self.line.bout;
        let starters = if family.start.is_under_attack { list_responses(bout) } else { list_starters(bout) };
        let paths = starters.into_iter().flat_map(|id| bout.list_paths(id, MAX_PATH_PRESSES));
        let (direct, indirect): (Vec<_>, Vec<_>) = paths.partition(|path| path.len() == 1);
        let ([nearest, farthest], coarse) = (bout.distance_range(), bout.distances());
        let (first_tick, mut found, mut keys) = (bout.opening_tick(), Vec::new(), HashSet::new());
        let mut indirect_openings: BTreeMap<_, Vec<Opening>> = BTreeMap::new();
        let mut farthest_hits: BTreeMap<TechniqueId, i32> = BTreeMap::new();
        // The attacker's own corner has the keys of midscreen, unless the wall behind can matter.
        let has_own_keys = family.start.corner >= 0 || !bout.conditions.key_detail.walls_behind.is_empty();
        let victim_tick = first_tick + TICKS_BEFORE_VICTIM;
        let rival =
            Vec::from_iter(family.victim_technique.map(|technique| Press { tick: victim_tick, technique }));
        let last_tick = if rival.is_empty() { first_tick } else { victim_tick + TICKS_AFTER_VICTIM };
        for distance in (nearest..=farthest).filter(|it| rival.is_empty() || coarse.contains(it)) {
            if self.line.is_exhausted() {
                break;
            }
            let is_threshold =
                rival.is_empty() && bout.conditions.key_detail.distances.iter().any(|&it| it == distance);
            let is_sampled = is_threshold || coarse.contains(&distance);
            let mut paths = direct.clone();
            paths.retain(|path| {
                let is_projectile =
                    !bout.rules.fighters[0].get(bout.moves[path[0]].starts()).spawns.is_empty();
                let is_dense =
                    density == Density::All || !is_projectile && has_own_keys && bout.aim == Aim::Combo;
                let is_near_hit =
                    farthest_hits.get(&path[0]).is_none_or(|hit| distance <= hit + MAX_MISS_DISTANCE);
                (is_sampled || is_dense && is_near_hit) && self.might_reach(family.start, path[0], distance)
            });
            if paths.is_empty() && !is_sampled {
                continue;
            }
            let stride = if rival.is_empty() { 1 } else { INDIRECT_DISTANCE_STRIDE };
            let tries_indirect = coarse.iter().step_by(stride).any(|&it| it == distance);
            self.line.set(&Plan {
                start: Start { distance, ..family.start },
                rival: rival.clone(),
                ..Plan::default()
            });
            let mut openings = Vec::new();
            for (index, tick) in (first_tick..=last_tick).enumerate() {
                openings.extend(self.line.collect_openings(tick, &paths));
                if tries_indirect && index % INDIRECT_TICK_STRIDE == 0 {
                    for opening in self.line.collect_openings(tick, &indirect) {
                        let starter = opening.plan.presses.last().map(|press| press.technique);
                        indirect_openings.entry(starter).or_default().push(opening);
                    }
                }
            }
            farthest_hits
                .extend(openings.iter().map(|opening| (opening.plan.presses[0].technique, distance)));
            found.extend(self.keep_new(openings, &mut keys));
        }
        for openings in indirect_openings.into_values() {
            let kept =
                if density == Density::All { openings } else { best_placed(openings, SAMPLED_OPENINGS) };
            found.extend(self.keep_new(kept, &mut keys));
        }
        if bout.aim == Aim::Combo && !family.start.is_under_attack {
            let counter_hits = found.iter().filter_map(|(_, opening)| self.convert_to_counter_hit(opening));
            let counter_hits = Vec::from_iter(counter_hits.filter(|(key, _)| keys.insert(*key)));
            found.extend(counter_hits);
        }
        // One of each attack stays, to show that its conditions were met.
        let mut starters = HashSet::new();
        found.retain(|(_, opening)| {
            starters.insert(opening.plan.presses.last().map(|press| press.technique))
                || !self.is_dead_end(opening)
        });
        found
    }

    /// Those of `openings` whose keys are not yet among `keys`, to which they are added.
    fn keep_new(&mut self, openings: Vec<Opening>, keys: &mut HashSet<u64>) -> Vec<(u64, Opening)> {
        let keyed = openings.into_iter().map(|opening| (self.compute_key(&opening), opening));
        keyed.filter(|(key, _)| keys.insert(*key)).collect()
    }

    /// False only if the technique `id` cannot reach a victim that starts `distance` away.
    fn might_reach(&self, start: Start, id: TechniqueId, distance: i32) -> bool {
        let technique = &self.line.bout.moves[id];
        let motion = MOTION_STRIDE * technique.inputs.len() as i32;
        let is_beyond = |reach: Fix| distance - motion > reach + self.victim_extent;
        start.power_up.is_some() || !technique.sweep.is_some_and(|sweep| is_beyond(sweep.max.x))
    }

    fn is_dead_end(&mut self, opening: &Opening) -> bool {
        let (bout, presses) = (self.line.bout, &opening.plan.presses);
        self.line.set(&opening.plan);
        presses.last().is_some_and(|&last| is_dead_end(bout, self.line.at(opening.from - 1), presses, last))
    }

    fn compute_key(&mut self, opening: &Opening) -> u64 {
        self.line.set(&opening.plan);
        let bout = self.line.bout;
        compute_key(bout, self.grain, self.line.at(opening.from - 1), &opening.plan.presses, 0)
    }

    /// `opening`, with the victim starting an attack on the tick of contact.
    fn convert_to_counter_hit(&mut self, opening: &Opening) -> Option<(u64, Opening)> {
        let (bout, contact, victim) = (self.line.bout, opening.from - 1, At::fighter(Slot::P2));
        if self.line.is_exhausted() {
            return None;
        }
        self.line.set(&opening.plan);
        let state = &self.line.at(contact - 1).state;
        let stance = state[victim].stance(state.move_of(&bout.rules, victim));
        let keeps_stance = |technique: &Technique| {
            let attack = bout.rules.fighters[1].get(technique.starts());
            technique.role == Role::Attack && technique.is_from(stance) && attack.stance == stance
        };
        let mut attacks = self.victim_strikes.clone();
        attacks.extend(
            bout.rival_moves.those(|it| !it.is_from_ground() && it.cost == 0 && !it.choice.follow_up),
        );
        attacks.retain(|&id| keeps_stance(&bout.rival_moves[id]));
        attacks.into_iter().take(MAX_COUNTER_TRIES).find_map(|technique| {
            let (mut countered, press) = (opening.clone(), Press { tick: contact, technique });
            if !bout.rival_moves.fits(press, &opening.plan.rival) {
                return None;
            }
            countered.plan.rival.push(press);
            let key = self.compute_key(&countered);
            let take = self.line.at(contact);
            let was_attacking = bout.rules.fighters[1].get(take.state[victim].previous).frames[0].attacking;
            (take.touched_at == contact && !take.over && was_attacking).then_some((key, countered))
        })
    }
}

/// The techniques that are tried against a victim who attacks first.
fn list_responses(bout: &Bout) -> Vec<TechniqueId> {
    let responses = bout.moves.those(|technique| {
        let subject = bout.rules.fighters[0].get(technique.starts());
        let depends_on_attack = subject.requires.is_some() || bout.conditions.reads_opponent_move;
        technique.is_direct()
            && (subject.parry.goto.is_some() || technique.role == Role::Attack && depends_on_attack)
    });
    bout.conditions.expand_classes(&responses)
}

/// The bounds of each range of starting distances, narrower than `grain`, from which an attack lands
/// differently, as one that is active later at its tip does. Also returns the ticks that were played.
pub(super) fn find_narrow_ranges(bout: &Bout, grain: Fix, budget: u64) -> (Vec<Fix>, u64) {
    let mut finder = OpeningFinder::new(bout, Fix::MAX, budget);
    let mut starters = list_starters(bout);
    // Each tick of a projectile's flight would be a range.
    starters.retain(|&id| {
        bout.moves[id].is_direct() && bout.rules.fighters[0].get(bout.moves[id].starts()).strikes
    });
    let ([nearest, farthest], mut bounds) = (bout.distance_range(), Vec::new());
    let mut runs: BTreeMap<TechniqueId, (i32, Option<u64>)> = BTreeMap::new();
    for distance in nearest..=farthest {
        let start = Start { distance, ..Start::default() };
        finder.line.set(&Plan { start, ..Plan::default() });
        for &technique in &starters {
            let press = Press { tick: bout.opening_tick(), technique };
            let landing = finder.might_reach(start, technique, distance).then(|| finder.line.attempt(press));
            let key = landing
                .flatten()
                .filter(|landing| landing.hit)
                .map(|_| finder.line.attempted.state.likeness(&bout.rules, Fix::MAX, &Default::default()));
            let (first, previous) = runs.entry(technique).or_insert((distance, key));
            if *previous != key {
                if previous.is_some() && distance - *first < grain && *first > nearest {
                    bounds.extend([*first, distance].map(Fix::from_num));
                }
                (*first, *previous) = (distance, key);
            }
        }
    }
    (bounds, finder.line.spent)
}
