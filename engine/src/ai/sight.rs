//! What a CPU knows of its opponent: what was on the screen a reaction time ago.

use crate::data::{BoxKind, GrabKind, Guard, ReactionKind};
use crate::limits;
use crate::rules::{Ending, Frame, Hit, Move, Number, Rules, Sense, Senses, truth};
use crate::sim::{At, Match, Outlook, Seen};
use crate::units::{Facing, Fix, Slot, Vec2};

/// Added to an attack's reach: the defender's own width, and a lunge that has not begun yet.
const MARGIN: Fix = Fix::const_from_int(56);
/// A projectile is a danger within this distance, plus what it flies in [`WARNING_TICKS`].
const PROJECTILE_MARGIN: Fix = Fix::const_from_int(50);
const WARNING_TICKS: i32 = 10;
/// The longest flight that is looked ahead through.
const FLIGHT_TICKS: u32 = 120;
const FAR: Fix = Fix::const_from_int(limits::DISTANCE);

/// The opponent on one tick.
#[derive(Clone, Copy, Debug)]
struct Glimpse {
    opponent: Seen,
    gravity: Fix,
    ticks_into_frame: u32,
    stun_left: Option<u16>,
    shot: Option<Shot>,
    /// The watcher's count of unfrozen ticks.
    moving: u32,
}

/// The nearest hostile projectile or assist.
#[derive(Clone, Copy, Debug)]
struct Shot {
    x: Fix,
    speed: Fix,
    way: Facing,
    guard: Guard,
}

/// The opponent as a player believes it to be now: what was seen, with flights carried forward.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub opponent: Seen,
    /// Between the two origins, sideways.
    pub distance: Fix,
    /// How to block the attack or projectile that is about to arrive, if one is.
    pub danger: Option<Guard>,
    /// The distance to the nearest projectile or assist that is coming.
    pub projectile: Option<Fix>,
    /// The ticks for which the opponent will still be unable to block or strike, after the player's own stun.
    pub opening: u32,
}

impl View {
    /// Whether a block should be a crouching one.
    pub fn blocks_low(&self) -> bool {
        match self.danger {
            Some(Guard::Low) => true,
            Some(Guard::Overhead) => false,
            _ => !self.opponent.airborne(),
        }
    }

    pub(super) fn ask<T>(
        &self,
        rules: &Rules,
        state: &Match,
        questions: impl FnOnce(&mut Outlook) -> T,
    ) -> T {
        let senses: Senses = std::array::from_fn(|index| match Sense::ALL[index] {
            Sense::Danger => truth(self.danger.is_some()),
            Sense::Low => truth(self.danger == Some(Guard::Low)),
            Sense::Overhead => truth(self.danger == Some(Guard::Overhead)),
            Sense::Unblockable => truth(self.danger == Some(Guard::Unblockable)),
            Sense::Projectile => self.projectile.unwrap_or(FAR).into(),
            Sense::Opening => Number::from(self.opening),
        });
        state.ask(rules, self.opponent, &senses, questions)
    }
}

/// One player's delayed sight of the other. A player feels its own fighter at once, so that is read
/// from the match; everything about the opponent must come from here.
#[derive(Clone, Debug)]
pub struct Sight {
    slot: Slot,
    /// The rules that the glimpses' moves belong to.
    rules: Rules,
    /// A ring that is one longer than the reaction time. Empty until the first look.
    glimpses: Vec<Glimpse>,
    oldest: usize,
    reaction: u8,
    tick: u32,
    moving: u32,
}

impl Sight {
    pub fn new(rules: &Rules, slot: Slot, reaction: u8) -> Self {
        Self { slot, rules: rules.clone(), glimpses: Vec::new(), oldest: 0, reaction, tick: 0, moving: 0 }
    }

    pub fn slot(&self) -> Slot {
        self.slot
    }

    /// Takes in a tick; call it before anything else on each. It says whether this tick follows the last
    /// under the same rules. If not, as after a rewind or a reload, it starts again from what it sees now.
    #[inline]
    pub fn look(&mut self, rules: &Rules, state: &Match) -> bool {
        let follows = state.tick == self.tick.wrapping_add(1) && self.rules.is_same(rules);
        self.tick = state.tick;
        self.moving += u32::from(state.freeze == 0 && !state.sides[self.slot].fighter().frozen);
        let glimpse = self.glimpse(rules, state);
        if !follows || self.glimpses.is_empty() {
            (self.rules, self.oldest) = (rules.clone(), 0);
            self.glimpses = vec![glimpse; usize::from(self.reaction) + 1];
            return false;
        }
        self.glimpses[self.oldest] = glimpse;
        self.oldest = if self.oldest + 1 == self.glimpses.len() { 0 } else { self.oldest + 1 };
        true
    }

    #[inline]
    fn glimpse(&self, rules: &Rules, state: &Match) -> Glimpse {
        let side = &state.sides[self.slot.other()];
        Glimpse {
            opponent: Seen::fighter(state, self.slot.other()),
            gravity: side.fighter().gravity,
            ticks_into_frame: side.fighter().ticks_into_frame(),
            stun_left: side.stun.and_then(|stun| stun.left),
            shot: state.spawned().next().and_then(|_| self.nearest_shot(rules, state)),
            moving: self.moving,
        }
    }

    fn nearest_shot(&self, rules: &Rules, state: &Match) -> Option<Shot> {
        let own = state.sides[self.slot].fighter().position.x;
        let shots = state.spawned().filter(|&at| state.team(at) != self.slot).filter_map(|at: At| {
            let (body, doing) = (&state[at], state.move_of(rules, at));
            let (_, hit) = blows(doing, body.frame).next()?;
            let way = Facing::toward(Fix::ZERO, body.velocity.x).unwrap_or(body.facing);
            Some(Shot { x: body.position.x, speed: body.velocity.x.abs(), way, guard: guard_of(hit) })
        });
        shots.filter(|shot| shot.way.apply(own - shot.x) > -MARGIN).min_by_key(|shot| shot.x.dist(own))
    }

    /// The opponent just as it was a reaction time ago.
    #[inline]
    pub fn seen(&self) -> &Seen {
        &self.glimpses[self.oldest].opponent
    }

    /// The way to where the opponent is believed to be. A cross-up or a teleport can fool it.
    #[inline]
    pub fn toward(&self, state: &Match) -> Facing {
        let own = state.sides[self.slot].fighter();
        Facing::toward(own.position.x, self.expected().position.x).unwrap_or(own.facing)
    }

    /// Anyone can tell where a jump is going; on the floor, the opponent is where it was seen.
    #[inline]
    fn expected(&self) -> Seen {
        let Glimpse { mut opponent, gravity, moving, .. } = self.glimpses[self.oldest];
        if opponent.airborne() && !opponent.held {
            fly(&mut opponent, gravity, self.moving - moving);
        }
        opponent
    }

    pub fn view(&self, state: &Match) -> View {
        let (glimpse, opponent) = (&self.glimpses[self.oldest], self.expected());
        let (own, elapsed) = (state.sides[self.slot].fighter().position.x, self.moving - glimpse.moving);
        let mut view = View {
            opponent,
            distance: own.dist(opponent.position.x),
            danger: None,
            projectile: None,
            opening: 0,
        };
        if let Some(Shot { x, speed, way, guard }) = glimpse.shot {
            let away = way.apply(own - x).saturating_sub(speed.saturating_mul_int(elapsed as i32));
            view.projectile = (away > -MARGIN / 2).then_some(away.max(Fix::ZERO));
            let near = PROJECTILE_MARGIN + speed * WARNING_TICKS;
            view.danger = view.projectile.filter(|&away| away < near).map(|_| guard);
        }
        let doing = self.rules.fighters[opponent.slot].get(opponent.move_id);
        match opponent.stun {
            Some(ReactionKind::Hit | ReactionKind::Open) if !opponent.airborne() => {
                view.opening = glimpse.stun_left.map_or(0, u32::from).saturating_sub(elapsed);
            }
            None if !doing.free && !opponent.held => read_move(&mut view, glimpse, doing, elapsed),
            _ => {}
        }
        let own_stun = state.sides[self.slot].stun.and_then(|stun| stun.left);
        View { opening: view.opening.saturating_sub(own_stun.map_or(0, u32::from)), ..view }
    }
}

/// Works out whether a move that was seen `elapsed` ticks ago is still a danger, or by now an opening.
fn read_move(view: &mut View, glimpse: &Glimpse, doing: &Move, elapsed: u32) {
    let mut seen = glimpse.opponent;
    let ahead = &doing.frames[usize::from(seen.frame)..];
    let played = ahead[0].start + glimpse.ticks_into_frame;
    let end = |frame: &Frame| frame.start + frame.ticks.to_num::<u32>();
    let open_ended = |frame: &Frame| frame.until.is_some() || doing.ending != Ending::Finish;
    let mut still_to_come = blows(doing, seen.frame)
        .filter(|(frame, _)| open_ended(frame) || end(frame) > played + elapsed)
        .peekable();
    if let Some(&(first, hit)) = still_to_come.peek() {
        let boxes = still_to_come.flat_map(|(frame, _)| &frame.boxes);
        let reach = boxes.filter(|(kind, _)| kind.bit() & BoxKind::HITTING != 0).map(|(_, rect)| rect.max.x);
        let reach = reach.max().or(hit.grab.map(|grab| grab.range)).unwrap_or_default();
        let travel = seen.facing.apply(seen.velocity.x).max(Fix::ZERO);
        let travel = travel * (end(first).saturating_sub(played).min(16) as i32);
        if view.distance < reach + travel + MARGIN {
            view.danger = Some(guard_of(hit));
        }
    } else if !doing.spawns.is_empty() && ahead[0].attacking && view.distance < MARGIN * 2 {
        view.danger = view.danger.or(Some(Guard::Mid));
    } else {
        let mut left = doing.ticks.saturating_sub(played);
        if let Some(landing) = ahead.iter().rfind(|frame| frame.until.is_some()).filter(|_| seen.airborne()) {
            left = left.max(fly(&mut seen, glimpse.gravity, FLIGHT_TICKS) + doing.ticks - end(landing));
        }
        view.opening = left.saturating_sub(elapsed);
    }
}

/// The frames of a move that can do harm, from this one on.
fn blows(doing: &Move, from: u16) -> impl Iterator<Item = (&Frame, &Hit)> {
    let from = if let Ending::LoopFrom(first) = doing.ending { from.min(first) } else { from };
    let frames = doing.frames[usize::from(from)..].iter().filter(|frame| frame.reaches_out);
    frames.filter_map(|frame| Some((frame, doing.hit(frame.hit?)))).filter(|(_, hit)| !hit.harmless)
}

fn guard_of(hit: &Hit) -> Guard {
    if hit.grab.is_some_and(|grab| grab.kind != GrabKind::Blockable) { Guard::Unblockable } else { hit.guard }
}

/// Carries a flight on for these ticks or until it lands, and says how many that took.
fn fly(body: &mut Seen, gravity: Fix, ticks: u32) -> u32 {
    for flown in 0..ticks {
        body.position.x = body.position.x.saturating_add(body.velocity.x).clamp(-FAR * 2, FAR * 2);
        body.position.y = body.position.y.saturating_add(body.velocity.y);
        body.velocity.y = body.velocity.y.saturating_sub(gravity);
        if body.position.y <= 0 {
            (body.position.y, body.velocity) = (Fix::ZERO, Vec2::ZERO);
            return flown + 1;
        }
    }
    ticks
}
