//! The ways to land a first hit.

use super::conditions::sample_evenly;
use super::hands::Press;
use super::line::{Line, PATIENCE_TICKS};
use super::repertoire::{Role, Technique, TechniqueId};
use super::take::{Bout, Plan, Start};
use crate::analysis::family::collect_family;
use crate::rules::Fighter;
use crate::units::{Fix, Slot};

/// The view's width is this many of the short steps between starting distances.
const STEPS_IN_VIEW: i32 = 48;
/// After this many short steps they grow to four times the length.
const SHORT_STEPS: i32 = 16;
/// Limits on the presses up to a first hit, and on the sequences of them that are tried for one attack.
pub(super) const MAX_PATH_PRESSES: usize = 4;
const MAX_PATHS: usize = 32;
/// The ways of landing one starter that are followed up, where not all are.
pub(super) const SAMPLED_OPENINGS: usize = 6;

/// A plan up to its first contact.
#[derive(Clone, Debug)]
pub(super) struct Opening {
    pub plan: Plan,
    /// The tick after that contact.
    pub from: u32,
    /// The ticks from the contact until the attacker is free, and how far apart the two then are.
    pub recovery: u32,
    pub gap: Fix,
}

impl Bout {
    /// The nearest and the farthest that the two can start apart.
    pub fn distance_range(&self) -> [i32; 2] {
        let front = |it: &Fighter| it.get(it.roles.stand).frames[0].push.map_or(Fix::ONE, |push| push.max.x);
        let [own, rival] = self.rules.fighters.each_ref().map(|fighter| front(fighter));
        let nearest = (own + rival).ceil().to_num::<i32>().max(1);
        [nearest, self.rules.game.widest_distance().to_num::<i32>().max(nearest)]
    }

    /// Starting distances, from point-blank outward, with those at which a close move gives way.
    pub fn distances(&self) -> Vec<i32> {
        let [nearest, farthest] = self.distance_range();
        let step = (2 * self.rules.game.half_view().to_num::<i32>() / STEPS_IN_VIEW).max(1);
        let steps = (0..SHORT_STEPS).chain((SHORT_STEPS..STEPS_IN_VIEW).step_by(4));
        let edges = self.moves.iter().filter_map(|(_, it)| it.choice.within).map(|it| it.to_num::<i32>() + 1);
        let mut all: Vec<i32> = steps.map(|steps| nearest + steps * step).chain(edges).collect();
        all.retain(|distance| (nearest..=farthest).contains(distance));
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The shortest sequences of presses, each of at most `max_presses`, that lead from doing nothing
    /// to `technique` and end in it.
    pub fn list_paths(&self, technique: TechniqueId, max_presses: usize) -> Vec<Vec<TechniqueId>> {
        let (fighter, target) = (&self.rules.fighters[0], &self.moves[technique]);
        if target.is_direct() {
            return vec![vec![technique]];
        }
        let leads_to_target = |way: &Technique| {
            if !target.choice.follow_up {
                return way.leaves_ground && way.role != Role::Retreat;
            }
            collect_family(fighter, way.starts()).into_iter().any(|id| match target.rule_input {
                Some(input) => input.reader == Some(id),
                None => fighter.get(id).cancels.iter().any(|cancel| cancel.lists(&target.choice)),
            })
        };
        let ways = if max_presses > 1 { self.moves.those(leads_to_target) } else { Vec::new() };
        let has_direct_way = ways.iter().any(|&way| self.moves[way].is_direct());
        let shortest = ways.into_iter().filter(|&way| !has_direct_way || self.moves[way].is_direct());
        let paths = shortest.flat_map(|way| self.list_paths(way, max_presses - 1)).take(MAX_PATHS);
        paths.map(|path| [&path[..], &[technique]].concat()).collect()
    }
}

impl Line<'_> {
    /// Every way to land this attack first from a start: at once, or after a jump, a stance or a whiff.
    pub fn openings(&mut self, start: Start, technique: TechniqueId) -> Vec<Opening> {
        self.set(&Plan { start, ..Plan::default() });
        let paths = self.bout.list_paths(technique, MAX_PATH_PRESSES);
        self.collect_openings(self.bout.opening_tick(), &paths)
    }

    /// The openings that add one of `paths` to the line's plan, with its first press on `tick`.
    pub fn collect_openings(&mut self, tick: u32, paths: &[Vec<TechniqueId>]) -> Vec<Opening> {
        let mut found = Vec::new();
        for path in paths {
            self.follow_path(Press { tick, technique: path[0] }, &path[1..], &mut found);
        }
        found
    }

    /// Tries `press`, and then `rest`: the last of them at every timing, and the others at the earliest.
    /// Returns whether `press` started.
    fn follow_path(&mut self, press: Press, rest: &[TechniqueId], found: &mut Vec<Opening>) -> bool {
        let [next, later @ ..] = rest else {
            found.extend(self.opening(press));
            return true;
        };
        let Some(landing) = self.attempt(press).filter(|landing| !landing.hit) else { return false };
        self.push(press);
        for chance in self.chances(landing.from, &[*next]) {
            if self.follow_path(chance.press, later, found) && !later.is_empty() {
                break;
            }
        }
        self.pop();
        true
    }

    fn opening(&mut self, press: Press) -> Option<Opening> {
        let landing = self.attempt(press)?;
        // A parry's counter, or a projectile, lands after the attempt has ended.
        let can_land_later =
            self.plan().start.is_under_attack || self.bout.has_relevant_spawn(&self.attempted.state);
        if !landing.hit && !can_land_later {
            return None;
        }
        self.push(press);
        let (bout, mut contact) = (self.bout, None);
        let rules = &bout.rules;
        let last_tick = press.tick + PATIENCE_TICKS - 1;
        let opening = (press.tick..=last_tick).find_map(|tick| {
            let take = self.at(tick);
            contact = contact.or((take.touched_at > 0).then_some(take.touched_at));
            let is_free = take.state.is_free(rules, Slot::P1) && !take.state.sides[0].fighter().airborne();
            let [own, rival] = take.state.sides.each_ref().map(|side| side.fighter().position.x);
            match contact {
                Some(contact) if is_free || take.is_last() || tick == last_tick => {
                    Some(Some((contact, tick, own.dist(rival))))
                }
                None if take.is_last() || is_free && !bout.has_relevant_spawn(&take.state) => Some(None),
                _ => None,
            }
        });
        let plan = self.plan().clone();
        self.pop();
        let (contact, free, gap) = opening??;
        Some(Opening { plan, from: contact + 1, recovery: free - contact, gap })
    }
}

/// The few that leave the attacker best placed: none is both slower to recover and farther away
/// than another. The nearest comes first.
pub(super) fn best_placed(mut openings: Vec<Opening>, most: usize) -> Vec<Opening> {
    openings.sort_by_key(|it| (it.gap, it.recovery));
    let mut quickest = u32::MAX;
    openings.retain(|it| {
        let is_quicker = it.recovery < quickest;
        quickest = quickest.min(it.recovery);
        is_quicker
    });
    sample_evenly(openings, most)
}
