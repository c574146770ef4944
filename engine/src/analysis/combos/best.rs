//! The most damaging route from a starter.
//!
//! The graph says what each situation could still yield. That only orders and prunes the tries:
//! every route is played under the game's own rules, and its damage is what the simulation gave.

use super::graph::{Edge, Graph};
use super::hands::Press;
use super::line::Line;
use super::openings::Opening;
use super::repertoire::Role;
use super::take::{Bout, Plan, Start};
use std::cmp::Reverse;
use std::collections::HashMap;

/// No press is added to a combo that has this many hits.
pub(super) const MOST_HITS: u16 = 40;

/// Damage, and of equal damage the least effort.
type Worth = (i32, Reverse<u32>);

/// What the rest of a combo is worth to one who has this much meter.
#[derive(Clone, Copy)]
struct Prospect {
    needs: i32,
    damage: i32,
    effort: u32,
}

/// For each node and count of hits that starters lead to, the prospects by rising meter.
pub(super) struct Outlook<'a> {
    graph: &'a Graph,
    scaling: &'a [u16],
    most_meter: i32,
    /// By node, and then by hits.
    known: Vec<HashMap<u16, Box<[Prospect]>>>,
}

impl<'a> Outlook<'a> {
    /// `firsts` are the nodes of first hits, each with its count of hits.
    pub fn new(bout: &'a Bout, graph: &'a Graph, firsts: impl Iterator<Item = (usize, u16)>) -> Self {
        let (game, known) = (&bout.rules.game, vec![HashMap::new(); graph.nodes.len()]);
        let mut outlook = Self { graph, scaling: &game.hits.scaling, most_meter: game.max_meter(), known };
        firsts.for_each(|(node, hits)| outlook.work_out(node, hits));
        outlook
    }

    fn scaled(&self, damages: &[i32], hits: u16) -> i32 {
        let percent = |hit: usize| self.scaling.get(hit).or(self.scaling.last()).map_or(100, |&it| it.into());
        let each =
            (usize::from(hits)..).zip(damages).map(|(hit, &damage)| i64::from(damage) * percent(hit) / 100);
        each.sum::<i64>().min(i64::from(i32::MAX / 256)) as i32
    }

    fn edges(&self, node: usize, hits: u16) -> &'a [Edge] {
        if hits < MOST_HITS { &self.graph.nodes[node].edges } else { &[] }
    }

    fn work_out(&mut self, node: usize, hits: u16) {
        if self.known[node].contains_key(&hits) {
            return;
        }
        let mut all =
            vec![Prospect { needs: 0, damage: self.scaled(&self.graph.nodes[node].tail, hits), effort: 0 }];
        self.known[node].insert(hits, all.clone().into());
        for edge in self.edges(node, hits) {
            self.work_out(edge.to, edge.hits_after(hits));
            all.extend(self.through(edge, hits));
        }
        all.sort_unstable_by_key(|it| (it.needs, Reverse(it.damage), it.effort));
        all.dedup_by(|more, less| (more.damage, Reverse(more.effort)) <= (less.damage, Reverse(less.effort)));
        self.known[node].insert(hits, all.into());
    }

    fn through(&self, edge: &'a Edge, hits: u16) -> impl Iterator<Item = Prospect> {
        let damage = self.scaled(&edge.damages, hits);
        let after = self.known[edge.to].get(&edge.hits_after(hits)).into_iter().flatten();
        let prospects = after.map(move |after| Prospect {
            needs: edge.needs.max(after.needs - edge.gains).max(0),
            damage: damage.saturating_add(after.damage),
            effort: edge.effort + after.effort,
        });
        prospects.filter(|it| it.needs <= self.most_meter)
    }
}

impl Edge {
    fn hits_after(&self, hits: u16) -> u16 {
        hits.saturating_add(self.damages.len() as u16)
    }
}

/// A first hit, and its place in the graph.
pub(super) struct First {
    pub opening: Opening,
    pub node: usize,
    pub hits: u16,
}

/// Where a route has got to.
#[derive(Clone, Copy)]
struct Place {
    node: usize,
    hits: u16,
    from: u32,
    effort: u32,
}

/// A search for the best route from one starter.
pub(super) struct Descent<'a> {
    outlook: &'a Outlook<'a>,
    pub line: Line<'a>,
    /// The ticks that one search may play, and the count at which this one stops.
    allowance: u64,
    until: u64,
    best: Option<(Worth, Plan)>,
    /// Whether any search was stopped with routes left that might have been better.
    pub cut_short: bool,
}

impl<'a> Descent<'a> {
    pub fn new(bout: &'a Bout, outlook: &'a Outlook<'a>, allowance: u64) -> Self {
        Self {
            outlook,
            line: Line::new(bout, &Plan::default()),
            allowance,
            until: 0,
            best: None,
            cut_short: false,
        }
    }

    /// Amounts of meter must rise from call to call: the last best route is the one to beat.
    pub fn best(&mut self, firsts: &[First], meter: i32) -> Option<Plan> {
        let with_meter = |plan: &Plan| Plan { start: Start { meter, ..plan.start }, ..plan.clone() };
        if let Some(((_, Reverse(effort)), plan)) = self.best.take() {
            self.line.set(&with_meter(&plan));
            self.consider(effort);
        }
        self.until = self.line.spent + self.allowance;
        let promise = |first: &First| {
            let prospects = self.outlook.known[first.node][&first.hits].iter();
            prospects.filter(|it| it.needs <= meter).map(|it| it.damage).max()
        };
        let mut firsts: Vec<&First> = firsts.iter().collect();
        firsts.sort_by_key(|first| Reverse(promise(first)));
        for First { opening, node, hits } in firsts {
            self.line.set(&with_meter(&opening.plan));
            let take = self.line.at(opening.from - 1);
            if take.touched_at > 0 && take.pressed == opening.plan.presses.len() {
                self.descend(Place { node: *node, hits: *hits, from: opening.from, effort: 0 });
            }
        }
        self.drop_needless_movement();
        self.best.as_ref().map(|(_, plan)| plan.clone())
    }

    /// A step or a jump can be in a route only because the graph first met a situation by way of it.
    fn drop_needless_movement(&mut self) {
        let Some(((_, Reverse(effort)), plan)) = self.best.clone() else { return };
        let moves = &self.line.bout.moves;
        let quiet = (0..plan.presses.len())
            .filter(|&place| moves[plan.presses[place].technique].role != Role::Attack);
        for (tried, place) in quiet.rev().enumerate() {
            let mut shorter = self.best.as_ref().map_or(&plan, |(_, best)| best).clone();
            shorter.presses.remove(place);
            self.line.set(&shorter);
            self.consider(effort.saturating_sub(tried as u32 + 1));
        }
    }

    fn beats_best(&self, worth: Worth) -> bool {
        self.best.as_ref().is_none_or(|(best, _)| worth > *best)
    }

    fn consider(&mut self, effort: u32) {
        let (bout, presses) = (self.line.bout, self.line.plan().presses.len());
        let end = self.line.end();
        let (worth, is_whole) = ((bout.damage(end), Reverse(effort)), end.pressed == presses && end.hits > 0);
        if is_whole && self.beats_best(worth) {
            self.best = Some((worth, self.line.plan().clone()));
        }
    }

    fn descend(&mut self, place: Place) {
        let (bout, outlook) = (self.line.bout, self.outlook);
        let take = self.line.at(place.from - 1);
        let (dealt, meter) = (bout.damage(take), take.state.sides[0].meter);
        self.consider(place.effort);
        let promise = |edge: &'a Edge| {
            let worth = |it: Prospect| {
                let damage = dealt.saturating_add(it.damage).min(bout.rules.fighters[1].health);
                (damage, Reverse(place.effort + it.effort))
            };
            Some((outlook.through(edge, place.hits).filter(|it| it.needs <= meter).map(worth).max()?, edge))
        };
        let mut edges: Vec<(Worth, &Edge)> =
            outlook.edges(place.node, place.hits).iter().filter_map(promise).collect();
        edges.sort_by_key(|(worth, _)| Reverse(*worth));
        for (worth, edge) in edges {
            if !self.beats_best(worth) {
                break;
            }
            if self.line.spent >= self.until {
                self.cut_short = true;
                break;
            }
            let press = Press { tick: place.from + edge.delay, technique: edge.technique };
            let Some(landing) = self.line.attempt(press) else { continue };
            self.line.push(press);
            let (hits, effort) = (edge.hits_after(place.hits), place.effort + edge.effort);
            self.descend(Place { node: edge.to, hits, from: landing.from, effort });
            self.line.pop();
        }
    }
}
