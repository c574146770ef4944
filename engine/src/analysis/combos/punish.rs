//! What can really land after one move: punishes by the one who blocked it or was hit, and links
//! and cancels by the one who did it.

use super::Workers;
use super::chances::Chance;
use super::finding::Finding;
use super::line::{Line, PATIENCE_TICKS};
use super::openings::best_placed;
use super::repertoire::{Role, TechniqueId};
use super::take::{Aim, Bout, Plan, Start};
use crate::analysis::freedom::FreeSince;
use crate::data::ReactionKind;
use crate::rules::{MoveId, Rules};
use crate::sim::Cues;
use crate::units::Slot;
use serde::Serialize;
use std::collections::BTreeSet;

/// The ticks for finding the ways to land a move, and for each list of what follows it.
const ANSWER_TICKS: u64 = 2_000_000;

/// From where the move is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spacing {
    /// As near as it comes out.
    #[default]
    Nearest,
    /// As far as it reaches.
    Tip,
    Apart(u16),
}

/// One move, and what follows it. A move has one for each input that gives other results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Exchange {
    #[serde(rename = "move")]
    pub id: String,
    pub name: String,
    pub input: String,
    /// None if it cannot be blocked, or does not reach.
    pub on_block: Option<Aftermath>,
    pub on_hit: Option<Aftermath>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Aftermath {
    /// How far apart the two started.
    pub distance: i32,
    /// How many ticks sooner the attacker is free; none if one of them never is.
    pub advantage: Option<i32>,
    /// How far apart they are when the first of them is free.
    pub gap: i32,
    pub knockdown: bool,
    /// What the other fighter lands before the attacker can block. In these proofs it is player 1.
    pub punishes: Vec<Answer>,
    /// The same by cutting its stun short, which says little of whether the move is safe.
    pub guard_cancels: Vec<Answer>,
    /// What the attacker combos once the move has ended, and by cutting it short.
    pub links: Vec<Answer>,
    pub cancels: Vec<Answer>,
    /// Whether the budget ran out with answers untried.
    pub cut_short: bool,
}

/// A move that lands. The finding's `tightest` is the window of its own press.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Answer {
    #[serde(rename = "move")]
    pub id: String,
    /// The meter that it takes.
    pub cost: i32,
    /// The fighters of the proof.
    pub p1: String,
    pub p2: String,
    #[serde(flatten)]
    pub finding: Finding,
}

/// For attacks of the first fighter: one, or all that have an input. With `corner`, the second
/// fighter's back is to the wall. None if the workers were told to stop.
pub fn exchanges(
    rules: &Rules,
    only: Option<MoveId>,
    spacing: Spacing,
    corner: bool,
    workers: &impl Workers,
) -> Option<Vec<Exchange>> {
    let (bout, fighter) = (Bout::new(rules), &rules.fighters[0]);
    let shown = |id: TechniqueId| bout.moves[id].held_into.unwrap_or(bout.moves[id].starts());
    let mut attacks = bout.moves.those(|it| it.role == Role::Attack);
    attacks.retain(|&id| only.is_none_or(|only| shown(id) == only));
    attacks.sort_by_key(|&id| (fighter.get(bout.moves[id].starts()).class.trailing_zeros(), shown(id)));
    let start = Start { corner: corner.into(), meter: rules.game.max_meter(), ..Start::default() };
    let measured = workers.map("Punishes and links", 0.0..1.0, &attacks, |&attack| {
        // With full meter, unless the input then starts a move that costs more.
        let mut starts =
            [start.meter, bout.moves[attack].cost].map(|meter| Start { meter, ..start }).into_iter();
        let plans = starts
            .find_map(|start| Some(ways_to_land(&bout, attack, start, spacing)).filter(|it| !it.is_empty()));
        let plans = plans.unwrap_or_default();
        let [on_block, on_hit] = [true, false].map(|blocking| {
            let punishing = bout.swapped().aiming(Aim::Punish { blocking });
            plans.iter().find_map(|plan| aftermath(&bout, &punishing, plan))
        });
        let (doing, input) = (fighter.get(shown(attack)), bout.moves[attack].notation.clone());
        Exchange { id: doing.id.clone(), name: doing.name().into(), input, on_block, on_hit }
    })?;
    let mut distinct: Vec<Exchange> = Vec::new();
    for exchange in measured {
        if !distinct.iter().any(|other| other.is_equivalent_to(&exchange)) {
            distinct.push(exchange);
        }
    }
    Some(distinct)
}

impl Exchange {
    /// Whether `other` is the same move with the same results, whatever its input.
    fn is_equivalent_to(&self, other: &Self) -> bool {
        let summarize = |exchange: &Self| {
            [&exchange.on_block, &exchange.on_hit].map(|after| {
                after.as_ref().map(|after| {
                    let answers = [&after.punishes, &after.guard_cancels, &after.links, &after.cancels]
                        .map(|list| BTreeSet::from_iter(list.iter().map(|answer| answer.id.clone())));
                    (after.advantage, after.gap, after.knockdown, answers)
                })
            })
        };
        self.id == other.id && summarize(self) == summarize(other)
    }
}

/// Plans that land the attack, the one that fits the spacing best first.
fn ways_to_land(bout: &Bout, attack: TechniqueId, start: Start, spacing: Spacing) -> Vec<Plan> {
    let [nearest, farthest] = bout.distance_range();
    let distances = match spacing {
        Spacing::Apart(distance) => vec![distance.into()],
        Spacing::Tip if bout.moves[attack].is_direct() => (nearest..=farthest).rev().collect(),
        Spacing::Tip => bout.distances().into_iter().rev().collect(),
        Spacing::Nearest => bout.distances(),
    };
    let mut line = Line::new(bout, &Plan::default());
    line.limit = ANSWER_TICKS;
    let mut at = |distance| line.openings(Start { distance, ..start }, attack);
    let openings: Vec<_> = match spacing {
        // Of jump-ins, the deepest.
        Spacing::Nearest if !bout.moves[attack].is_direct() => {
            let mut all: Vec<_> = distances.into_iter().flat_map(at).collect();
            all.sort_by_key(|it| (it.recovery, it.gap));
            all
        }
        _ => distances
            .into_iter()
            .flat_map(|distance| best_placed(at(distance), usize::MAX).into_iter().rev())
            .collect(),
    };
    openings.into_iter().map(|opening| opening.plan).collect()
}

/// None unless the attack is blocked, or hits, as `punishing` wants.
fn aftermath(bout: &Bout, punishing: &Bout, attack: &Plan) -> Option<Aftermath> {
    let start = Start { corner: -attack.start.corner, ..attack.start };
    let suffered = Plan { start, rival: attack.presses.clone(), ..Plan::default() };
    let mut line = Line::new(punishing, &suffered);
    let pressed = attack.presses.last()?.tick;
    let contact = (pressed..pressed + PATIENCE_TICKS).find(|&tick| {
        let take = line.at(tick);
        take.struck_at > 0 || take.is_last()
    })?;
    let mut take = *line.at(contact);
    let is_blocked = take.state.sides[0].stun_kind() == Some(ReactionKind::Block);
    if take.struck_at == 0 || punishing.aim != (Aim::Punish { blocking: is_blocked }) {
        return None;
    }
    let (mut free_since, mut gap, mut knockdown, mut cues) =
        (FreeSince::default(), None, false, Cues::default());
    // The attacker can be free long before a projectile lands.
    line.played()[..contact as usize].iter().for_each(|take| free_since.watch(&punishing.rules, &take.state));
    for _ in 0..PATIENCE_TICKS {
        let state = &take.state;
        free_since.watch(&punishing.rules, state);
        let [own, rival] = state.sides.each_ref().map(|side| side.fighter().position.x);
        gap = gap.or((free_since.0 != [None; 2]).then(|| own.dist(rival).round().to_num()));
        knockdown |= state.sides[0].stun_kind() == Some(ReactionKind::Floored);
        // A projectile that is still in play can hit again.
        if free_since.0.iter().all(Option::is_some) && state.spawned().next().is_none() {
            break;
        }
        punishing.advance(&suffered, &mut take, &mut cues);
    }
    let [punishes, guard_cancels] = answers(&mut line, contact + 1);
    let mut cut_short = line.is_exhausted();
    let (mut links, mut cancels) = (Vec::new(), Vec::new());
    if !is_blocked {
        let (mut line, mut before) = (Line::new(bout, attack), attack.clone());
        let last = before.presses.pop()?;
        let from = Line::new(bout, &before).attempt(last)?.from;
        [links, cancels] = answers(&mut line, from);
        cut_short |= line.is_exhausted();
    }
    Some(Aftermath {
        distance: start.distance,
        advantage: free_since.advantage(Slot::P2),
        gap: gap.unwrap_or(0),
        knockdown,
        punishes,
        guard_cancels,
        links,
        cancels,
        cut_short,
    })
}

/// Each move that lands next, the most damaging first, as links and as cancels. One that does
/// not reach is tried after a walk, dash, jump or stance.
fn answers(line: &mut Line, from: u32) -> [Vec<Answer>; 2] {
    line.limit = line.spent + ANSWER_TICKS;
    let (bout, given) = (line.bout, line.plan().presses.len());
    let attacks = bout.moves.those(|it| it.role == Role::Attack);
    let mut found: Vec<(MoveId, bool, Plan)> = Vec::new();
    let mut try_attacks = |line: &mut Line, from: u32, approach: Option<Chance>| {
        for chance in line.chances(from, &attacks) {
            let technique = &bout.moves[chance.press.technique];
            let id = technique.held_into.unwrap_or(technique.starts());
            let cancels = approach.unwrap_or(chance).cancels;
            if !found.iter().any(|it| (it.0, it.1) == (id, cancels)) && line.attempt(chance.press).is_some() {
                line.push(chance.press);
                if line.end().touched_at >= chance.press.tick && line.end().landed {
                    found.push((id, cancels, line.plan().clone()));
                }
                line.pop();
            }
        }
    };
    try_attacks(line, from, None);
    let approaches = line.chances(from, &bout.moves.those(|it| it.role == Role::Approach));
    for timings in
        approaches.chunk_by(|a, b| (a.press.technique, a.cancels) == (b.press.technique, b.cancels))
    {
        if let Some((&chance, landing)) = timings.iter().find_map(|it| Some((it, line.attempt(it.press)?))) {
            line.push(chance.press);
            try_attacks(line, landing.from, Some(chance));
            line.pop();
        }
    }
    let [p1, p2] = bout.rules.fighters.each_ref().map(|it| &it.id.0);
    let answer = |(id, cancels, plan): (MoveId, bool, Plan)| {
        let (own, doing) = (given..plan.presses.len(), bout.rules.fighters[0].get(id));
        let cost = plan.presses[own.clone()].iter().map(|press| bout.moves[press.technique].cost).sum();
        let (notation, tightest) = (bout.notation(&plan, own.clone()), bout.tightest(&plan, own));
        let finding = Finding { notation, tightest, ..bout.finding(&plan) };
        (Answer { id: doing.id.clone(), cost, p1: p1.clone(), p2: p2.clone(), finding }, cancels)
    };
    let mut answers: Vec<_> = found.into_iter().map(answer).collect();
    answers.sort_by_key(|(it, _)| std::cmp::Reverse(it.finding.damage));
    let mut lists = [Vec::new(), Vec::new()];
    answers.into_iter().for_each(|(answer, cancels)| lists[usize::from(cancels)].push(answer));
    lists
}
