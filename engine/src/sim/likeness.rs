//! When two moments of a combo count as the same situation.

use super::{At, Cues, Match, Tick};
use crate::hash::hash_of;
use crate::rules::{Expr, Number, Rules};
use crate::units::{Facing, Fix, Slot};

/// In grains: within this of the wall every grain counts, and beyond it only every so many.
const NEAR_WALL: i32 = 8;
/// A wall that is farther than the view's width over this is out of the picture.
const WALL_SIGHT: i32 = 3;

/// What a search key must tell apart for one pair of fighters, besides what it always does.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyDetail {
    /// Sorted values of the distance between the fighters, and from the first to the walls ahead of and
    /// behind it. Positions on different sides of one never share a key.
    pub distances: Vec<Fix>,
    pub walls_ahead: Vec<Fix>,
    pub walls_behind: Vec<Fix>,
    /// Ticks in a move above this count as equal. None keeps every value.
    pub max_time: Option<u16>,
    /// Hits in the combo above this count as equal.
    pub max_hits: u16,
    /// For variables of the first fighter that only count up: the index, and the value above which all are equal.
    pub max_variables: Vec<(usize, Fix)>,
    /// By move index: whether a body of the first player's in that move cannot affect the fight.
    pub is_inert: Vec<bool>,
}

impl KeyDetail {
    /// Whether the body `at` can affect the fight.
    #[inline]
    pub fn is_relevant(&self, state: &Match, at: At) -> bool {
        at.slot != Slot::P1 || self.is_inert.get(state[at].move_id.index()) != Some(&true)
    }
}

impl Match {
    /// A hash of what decides which moves can hit next. It leaves out the tick, past input, health,
    /// meter and gauges; it is the same from either side of the stage; and it takes positions to the
    /// nearest `grain`.
    pub(crate) fn likeness(&self, rules: &Rules, grain: Fix, detail: &KeyDetail) -> u64 {
        let forward = self.toward_opponent(Slot::P1);
        let [origin, target] = Slot::BOTH.map(|slot| self.sides[slot].fighter().position.x);
        let grains = |length: Fix| length.to_bits().div_euclid(grain.to_bits());
        let room = rules.stage.half_width - rules.game.camera.margin.0 - forward.apply(target);
        let room = grains(room.min(rules.game.half_view() * 2 / WALL_SIGHT));
        let room = if room < NEAR_WALL { room } else { room - room % NEAR_WALL };
        let sides = self.sides.each_ref().map(|side| {
            let stun = side.stun.map(|it| {
                let slide = (grains(forward.apply(it.slide)), it.slide_ticks, it.recoils);
                (it.reaction, it.left, it.away == forward, slide, it.bounced_off_wall)
            });
            (stun, side.hold, side.juggles, side.throw_immunity)
        });
        let mut variables = self.sides.each_ref().map(|side| side.variables.map(Fix::to_bits));
        for &(index, max) in &detail.max_variables {
            variables[0][index] = variables[0][index].min(max.to_bits());
        }
        let clamp_time = |ticks: u16| ticks.min(detail.max_time.unwrap_or(u16::MAX));
        let body = |so_far: u64, at: At| {
            let (body, doing) = (&self[at], self.move_of(rules, at));
            let place = [grains(forward.apply(body.position.x - origin)), grains(body.position.y)];
            let motion = (place, body.velocity.facing(forward), body.gravity, body.facing == forward);
            let playing =
                (body.move_id, body.frame, body.progress, body.hitstop, body.began_with, body.is_paid);
            let life = rules.fighters[at.slot].get(body.spawned_as).spawned;
            let age =
                if life.is_some_and(|it| it.lifetime.is_some()) { body.age } else { clamp_time(body.age) };
            let touched = (body.landed, body.contact, body.fresh_contact, body.durability, age);
            // Only expressions can tell these, and leaving them out lets a loop come round sooner.
            let has_expressions = !doing.rules.rules.is_empty()
                || doing.hits.iter().any(|hit| !hit.instead.is_empty() || hit.stronger.is_some())
                || doing.cancels.iter().any(|cancel| cancel.condition.is_some());
            let remembered = has_expressions
                .then(|| (clamp_time(body.time), body.previous, &body.variables[..doing.variables.len()]));
            hash_of(&(so_far, at.slot, motion, playing, touched, remembered))
        };
        let hits = self.combo(Slot::P1).min(detail.max_hits);
        let shared =
            hash_of(&(room, self.freeze, sides, variables, hits, self.classify_positions(rules, detail)));
        self.bodies().filter(|&at| detail.is_relevant(self, at)).fold(shared, body)
    }

    /// Between which of `detail`'s values the fighters are, now and once the victim's pushback ends.
    fn classify_positions(&self, rules: &Rules, detail: &KeyDetail) -> [u32; 4] {
        let [origin, target] = Slot::BOTH.map(|slot| self.sides[slot].fighter().position.x);
        let [left, right] = self.walls(rules);
        let (ahead, behind) = match self.toward_opponent(Slot::P1) {
            Facing::Right => (right - origin, origin - left),
            Facing::Left => (origin - left, right - origin),
        };
        let resting = target + self.sides[1].stun.map_or(Fix::ZERO, |stun| stun.slide);
        [
            (&detail.distances, origin.dist(target)),
            (&detail.distances, origin.dist(resting)),
            (&detail.walls_ahead, ahead),
            (&detail.walls_behind, behind),
        ]
        .map(|(bounds, value)| bounds.partition_point(|&bound| bound <= value) as u32)
    }

    /// The juggle points that the second fighter has taken in this combo.
    pub(crate) fn get_juggle_points(&self) -> u8 {
        self.sides[1].juggles
    }

    /// The value of `expression` on the fighter in `slot`.
    pub(crate) fn evaluate(&mut self, rules: &Rules, slot: Slot, expression: &Expr) -> Number {
        Tick::new(rules, self, &mut Cues::default()).evaluate(At::fighter(slot), expression)
    }
}
