//! What no attack of a fighter can do, by which a search leaves out situations that lead nowhere.

use super::repertoire::{Repertoire, Role, Technique};
use crate::analysis::family::{collect_family, is_harmful, iter_actions, iter_fighter_actions};
use crate::data::{BoxKind, GrabKind, ReactionKind};
use crate::rules::{Action, Fighter, Grab, Hit, Move, MoveId, ReactionId, Rules, Store};
use crate::sim::Match;
use std::collections::BTreeSet;

/// More presses than a route can have between two hits, each of which may gain meter.
const MAX_PRESSES_BETWEEN_HITS: i32 = 8;

/// Bounds on the attacks that can land on a victim who is in hit or block stun.
#[derive(Clone, Copy, Debug)]
pub(super) struct AttackBounds {
    /// The kinds of box that any of them reaches, as bits.
    reaches: u32,
    /// The fewest ticks from a press to a contact.
    pub min_startup: u32,
    /// The fewest juggle points that a strike costs.
    min_juggle: u8,
    /// Whether strikes on a launched or floored victim always run out of juggle points or meter.
    pub are_juggles_finite: bool,
    /// Whether a grab can take a launched victim without adding juggle points, as one with no damage does.
    has_free_grab: bool,
}

impl AttackBounds {
    pub fn new(rules: &Rules, moves: &Repertoire) -> Self {
        let fighter = &*rules.fighters[0];
        let throw_kinds = if rules.game.throws.during_hitstun { 0 } else { BoxKind::Throw.bit() };
        let list_kinds = |subject: &Move| {
            let harmful = subject.frames.iter().filter(|frame| is_harmful(subject, frame));
            harmful.fold(0, |all, frame| all | frame.kinds) & BoxKind::HITTING & !throw_kinds
        };
        let kinds = fighter.moves.iter().fold(0, |all, subject| all | list_kinds(subject));
        let used_kinds = BoxKind::ALL.iter().filter(|kind| kind.bit() & kinds != 0);
        let can_combo = |technique: &Technique| {
            let mut family = collect_family(fighter, technique.starts()).into_iter();
            technique.role == Role::Attack && family.any(|id| list_kinds(fighter.get(id)) != 0)
        };
        let startups = moves.iter().filter(|(_, it)| can_combo(it)).map(|(_, it)| it.active[0]);
        let min_juggle = iter_hits(fighter).map(|hit| hit.juggle).min().unwrap_or(0);
        Self {
            reaches: used_kinds.fold(0, |all, &kind| all | rules.game.contacts.reaches(kind)),
            min_startup: if has_unbidden_moves(fighter) { 0 } else { startups.min().unwrap_or(0) },
            min_juggle: if kinds & BoxKind::Throw.bit() == 0 { min_juggle } else { 0 },
            are_juggles_finite: !has_free_juggle(fighter, moves) && !can_regain_footing(rules, fighter),
            has_free_grab: iter_hits(fighter)
                .any(|hit| hit.grab.is_some_and(|it| can_grab_launched(it) && hit.damage == 0)),
        }
    }

    /// Whether an attack could land on the second fighter of `state`, whose boxes are of these `kinds`.
    pub fn is_exposed(&self, rules: &Rules, state: &Match, kinds: u32) -> bool {
        let juggles = state.get_juggle_points().saturating_add(self.min_juggle);
        let is_out_of_juggles =
            self.min_juggle > 0 && juggles > rules.game.hits.juggle_limit && is_launched(state);
        kinds & self.reaches != 0 && !is_out_of_juggles
    }

    /// Whether a route that reaches `state` can be left out of a search for infinites. `is_after_grab` says
    /// that it came of a grab, which may have added no juggle points and so may repeat.
    pub fn is_finite(&self, state: &Match, is_after_grab: bool) -> bool {
        self.are_juggles_finite && is_launched(state) && !(self.has_free_grab && is_after_grab)
    }
}

/// Whether the second fighter is stunned until it lands, or is on the floor.
fn is_launched(state: &Match) -> bool {
    state.sides[1].stun.is_some_and(|stun| match stun.kind {
        ReactionKind::Hit => stun.left.is_none() && state.sides[1].fighter().airborne(),
        kind => kind == ReactionKind::Floored,
    })
}

/// Whether a rule of `fighter` itself can start, spawn or end a move.
pub(super) fn has_unbidden_moves(fighter: &Fighter) -> bool {
    let mut actions = fighter.rules.rules.iter().flat_map(|rule| &rule.actions);
    actions.any(|action| action.get_started_move().is_some() || matches!(action, Action::End))
}

/// Whether `fighter` has a hit that costs neither juggle points nor more meter than a juggle can earn.
fn has_free_juggle(fighter: &Fighter, moves: &Repertoire) -> bool {
    let sets_meter =
        iter_fighter_actions(fighter).any(|action| matches!(action, Action::Set(Store::Meter, _)));
    let max_gain = fighter.moves.iter().map(|subject| i32::from(subject.gain)).max().unwrap_or(0);
    let is_free = |id: MoveId, cost: i32| {
        let family = collect_family(fighter, id);
        let mut hits = family.iter().flat_map(|&id| &fighter.get(id).hits).filter(|hit| !hit.harmless);
        let earns = sets_meter || hits.clone().any(|hit| hit.meter_when_paid > 0);
        hits.any(|hit| hit.juggle == 0) && (earns || cost <= max_gain * MAX_PRESSES_BETWEEN_HITS)
    };
    let of_rules =
        fighter.rules.rules.iter().flat_map(|rule| &rule.actions).filter_map(Action::get_started_move);
    let mut starts = moves.iter().map(|(_, it)| (it.starts(), it.cost)).chain(of_rules.map(|id| (id, 0)));
    starts.any(|(id, cost)| is_free(id, cost))
}

fn can_grab_launched(grab: Grab) -> bool {
    grab.air || matches!(grab.kind, GrabKind::Hit | GrabKind::Blockable)
}

fn iter_hits(fighter: &Fighter) -> impl Iterator<Item = &Hit> {
    fighter.moves.iter().flat_map(|subject| &subject.hits).filter(|hit| !hit.harmless)
}

/// Whether `fighter` can bring a launched or floored victim into a timed hit stun, in which hits may cost
/// no juggle points.
fn can_regain_footing(rules: &Rules, fighter: &Fighter) -> bool {
    let game = &rules.game;
    let mut pending: Vec<ReactionId> = Vec::new();
    let list_named = |hit: &Hit| {
        let stronger = hit.stronger.as_ref().map(|&(_, id)| id);
        let named = [Some(hit.reaction), stronger, hit.counter_reaction].into_iter().flatten();
        Vec::from_iter(named.flat_map(|id| [Some(id), game.reaction(id).counter]).flatten())
    };
    for hit in iter_hits(fighter) {
        for id in list_named(hit) {
            let reaction = game.reaction(id);
            pending.extend(hit.air_reaction.or(reaction.air).or(Some(id)));
            pending.extend(
                reaction.floored.into_iter().chain(reaction.crouch.filter(|_| reaction.stun.is_none())),
            );
            pending.extend(reaction.stun.is_none().then_some(id));
        }
        let takes_from_air = hit.grab.filter(|&grab| can_grab_launched(grab));
        if let Some(grab) = takes_from_air {
            pending.push(game.roles.dropped);
            let family = grab.goto.into_iter().flat_map(|id| collect_family(fighter, id));
            for finish in family.map(|id| fighter.get(id)) {
                let released = iter_actions(finish).filter_map(|action| match *action {
                    Action::Deal { hit, release: true } => Some(finish.hit(hit)),
                    _ => None,
                });
                pending.extend(released.flat_map(list_named));
            }
            if grab.goto.is_none() {
                return true;
            }
        }
    }
    let mut visited = BTreeSet::new();
    while let Some(id) = pending.pop() {
        let reaction = game.reaction(id);
        if reaction.kind == ReactionKind::Hit && reaction.stun.is_some() {
            return true;
        }
        if visited.insert(id) {
            pending.extend([reaction.then, reaction.land, reaction.wall].into_iter().flatten());
        }
    }
    false
}
