//! The values of expressions.

use super::{At, Limit, Match, Tick, reactions, spawned, throws};
use crate::data::{BoxKind, CancelOn, Phase, ReactionKind, Stance};
use crate::input::Input;
use crate::random::draw_below;
use crate::rules::{
    Binary, Expr, Figure, KeyState, MoveId, Number, Reading, Situation, Store, Undefined, Who, truth,
};
use crate::units::{Facing, Fix, Slot, Vec2};

/// What can be read of a body from outside.
#[derive(Clone, Copy, Debug)]
pub struct Seen {
    pub position: Vec2,
    pub velocity: Vec2,
    pub health: i32,
    pub meter: i32,
    pub move_id: MoveId,
    pub frame: u16,
    pub time: u16,
    pub hits_taken: u16,
    pub slot: Slot,
    pub facing: Facing,
    pub stun: Option<ReactionKind>,
    pub held: bool,
    pub throw_immunity: u8,
}

impl Seen {
    #[inline]
    pub fn fighter(state: &Match, slot: Slot) -> Self {
        Self::of(state, At::fighter(slot))
    }

    #[inline]
    fn of(state: &Match, at: At) -> Self {
        let (body, side) = (&state[at], &state.sides[at.slot]);
        Self {
            position: body.position,
            velocity: body.velocity,
            health: side.health,
            meter: side.meter,
            move_id: body.move_id,
            frame: body.frame,
            time: body.time,
            hits_taken: side.hits_taken,
            slot: at.slot,
            facing: body.facing,
            stun: side.stun_kind().filter(|_| at.is_fighter()),
            held: at.is_fighter() && state.is_held(at.slot),
            throw_immunity: side.throw_immunity,
        }
    }

    pub fn airborne(&self) -> bool {
        self.position.y > 0 || self.velocity.y > 0
    }
}

impl Tick<'_> {
    #[inline]
    pub(super) fn holds(&mut self, at: At, condition: &Expr) -> bool {
        !self.evaluate(at, condition).is_zero()
    }

    #[inline]
    pub(super) fn evaluate(&mut self, at: At, expr: &Expr) -> Number {
        match expr {
            Expr::Constant(value) => *value,
            Expr::Read(Reading::Stored(store)) => self.stored(at, *store),
            Expr::Read(reading) => self.read(at, *reading),
            _ => self.compute(at, expr),
        }
    }

    #[inline(never)]
    fn compute(&mut self, at: At, expr: &Expr) -> Number {
        match expr {
            Expr::Constant(_) | Expr::Read(_) => self.evaluate(at, expr),
            Expr::Unary(operator, value) => operator.apply(self.evaluate(at, value)),
            Expr::Binary(Binary::And, both) => truth(self.holds(at, &both[0]) && self.holds(at, &both[1])),
            Expr::Binary(Binary::Or, both) => truth(self.holds(at, &both[0]) || self.holds(at, &both[1])),
            Expr::Binary(operator, both) => {
                let (a, b) = (self.evaluate(at, &both[0]), self.evaluate(at, &both[1]));
                operator.apply(a, b).unwrap_or_else(|undefined| {
                    let (limit, value) = match undefined {
                        Undefined::DivisionByZero => (Limit::DivisionByZero, Number::ZERO),
                        Undefined::Overflow(nearest) => (Limit::Overflow, nearest),
                    };
                    self.report(limit, at);
                    value
                })
            }
            Expr::If(parts) => {
                let taken = if self.holds(at, &parts[0]) { 1 } else { 2 };
                self.evaluate(at, &parts[taken])
            }
            Expr::Random { below, salt } => {
                let below = self.evaluate(at, below).saturating_to_num::<u32>().max(1);
                self.draw_random(at, *salt, below).into()
            }
        }
    }

    /// There is no running state, so neither the order of slots nor a query that changes nothing affects a draw.
    fn draw_random(&self, at: At, salt: u64, bound: u32) -> u32 {
        let body = &self.state[at];
        // It tells the two sides of a mirror match apart, and is unchanged by mirroring the stage.
        let forward_x = body.facing.apply(body.position.x).to_bits() as u32;
        let Match { seed, tick, .. } = *self.state;
        let keys =
            [seed, tick, at.index.into(), forward_x, self.action_counts[at.slot], self.attacker_index.into()];
        draw_below(bound, keys.map(u64::from).into_iter().chain([salt]))
    }

    fn seen_as(&self, at: At, who: Who) -> Seen {
        match who {
            Who::Myself => Seen::of(self.state, at),
            Who::Owner => Seen::fighter(self.state, at.slot),
            Who::Opponent => self.seen[self.state.team(at).other()],
        }
    }

    #[inline(never)]
    fn read(&self, at: At, reading: Reading) -> Number {
        let (body, side) = (&self.state[at], &self.state.sides[at.slot]);
        match reading {
            Reading::Figure(who, figure) => self.figure(&self.seen_as(at, who), figure),
            Reading::Class(who, classes) => {
                let seen = self.seen_as(at, who);
                truth(self.fighter(seen.slot).get(seen.move_id).class & classes != 0)
            }
            Reading::Situation(situation) => self.situation(at, situation),
            Reading::Stored(store) => self.stored(at, store),
            Reading::Key(question, key) => {
                let key = key.facing(body.facing);
                let (now, before) = (side.input.held.has(key), side.input.before.has(key));
                truth(match question {
                    KeyState::Held => now,
                    KeyState::Pressed => now && !before,
                    KeyState::Released => before && !now,
                    KeyState::Began => Input::of_buttons(body.began_with).has(key),
                })
            }
            Reading::Sense(sense) => self.senses.map_or(Number::ZERO, |senses| senses[sense as usize]),
            Reading::Move(id) => truth(side.fighter().move_id == id),
            Reading::Previous(id) => truth(body.previous == id),
            Reading::Count(id) => (spawned::count(self, at.slot, id) as i32).into(),
        }
    }

    #[inline]
    pub(super) fn stored(&self, at: At, store: Store) -> Number {
        let side = &self.state.sides[at.slot];
        match store {
            Store::Variable(index) => side.variables[usize::from(index)].into(),
            Store::MoveVariable(index) => self.state[at].variables[usize::from(index)].into(),
            Store::Health => side.health.into(),
            Store::Meter => side.meter.into(),
        }
    }

    fn figure(&self, seen: &Seen, figure: Figure) -> Number {
        let doing = self.fighter(seen.slot).get(seen.move_id);
        let frame = || &doing.frames[usize::from(seen.frame)];
        match figure {
            Figure::Y => seen.position.y.into(),
            Figure::Vx => seen.facing.apply(seen.velocity.x).into(),
            Figure::Vy => seen.velocity.y.into(),
            Figure::Health => seen.health.into(),
            Figure::MaxHealth => self.fighter(seen.slot).health.into(),
            Figure::Meter => seen.meter.into(),
            Figure::Time => seen.time.into(),
            Figure::HitsTaken => seen.hits_taken.into(),
            Figure::Grounded => truth(!seen.airborne()),
            Figure::Airborne => truth(seen.airborne()),
            Figure::Standing => {
                truth(!seen.airborne() && matches!(doing.stance, Stance::Stand | Stance::Air))
            }
            Figure::Crouching => truth(!seen.airborne() && doing.stance == Stance::Crouch),
            Figure::Free => truth(doing.free && seen.stun.is_none() && !seen.held),
            Figure::Attacking => truth(frame().attacking),
            Figure::Recovering => truth(frame().phase == Some(Phase::Recovery)),
            Figure::Stunned => truth(seen.stun.is_some()),
            Figure::Blocking => truth(seen.stun == Some(ReactionKind::Block)),
            Figure::Floored => truth(matches!(seen.stun, Some(ReactionKind::Floored | ReactionKind::Getup))),
            Figure::Caught => truth(seen.held),
            Figure::Throwable => {
                let has_box = frame().kinds & self.rules.game.contacts.reaches(BoxKind::Throw) != 0;
                truth(has_box && throws::escape(self, seen, None).is_none())
            }
        }
    }

    fn situation(&self, at: At, situation: Situation) -> Number {
        let (body, opponent) = (&self.state[at], &self.seen[self.state.team(at).other()]);
        let distance = body.position.x.dist(opponent.position.x);
        let wall = |way: Facing| {
            let [left, right] = self.state.walls(self.rules);
            way.apply(if way == Facing::Right { right } else { left } - body.position.x)
        };
        match situation {
            Situation::Distance => distance.into(),
            Situation::Ahead => body.facing.apply(opponent.position.x - body.position.x).into(),
            Situation::Gap => {
                let theirs =
                    &self.fighter(opponent.slot).get(opponent.move_id).frames[usize::from(opponent.frame)];
                let theirs = theirs.push.unwrap_or_default().placed(opponent.position, opponent.facing);
                let mine = self.frame_of(at).push.unwrap_or_default().placed(body.position, body.facing);
                (theirs.min.x - mine.max.x).max(mine.min.x - theirs.max.x).max(Fix::ZERO).into()
            }
            Situation::WallAhead => wall(body.facing).into(),
            Situation::WallBehind => wall(-body.facing).into(),
            Situation::Hit => truth(body.contact == Some(CancelOn::Hit)),
            Situation::Blocked => truth(body.contact == Some(CancelOn::Block)),
            Situation::Holding => {
                truth(self.state.sides[at.slot].hold.is_some_and(|hold| hold.by == at.index))
            }
            Situation::Threatened => {
                let reach = self.rules.game.guard.proximity;
                let attacking = || distance < reach && !self.figure(opponent, Figure::Attacking).is_zero();
                truth(reach > 0 && (attacking() || self.state.sides[at.slot].projectile_near))
            }
            Situation::Dizzied => truth(reactions::is_dizzy(&self.rules.game, &self.state.sides[at.slot])),
            Situation::Age => body.age.into(),
            Situation::Durability => body.durability.unwrap_or(0).into(),
            Situation::Clock => self.state.seconds_left(self.rules).unwrap_or(0).into(),
            Situation::Round => self.state.round.into(),
        }
    }
}
