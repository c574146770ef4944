//! Strikes on fighters. All are judged, then all attackers credited, then all victims punished,
//! so that a trade comes out the same for both.

use super::contacts::{Contact, Contacts};
use super::reactions::{self, Force};
use super::readings::Seen;
use super::{At, CueKind, Miss, Mode, Note, Tick, throws};
use crate::data::{
    AirGuard, BoxKind, CancelOn, Event, GrabKind, Guard, Occasion, Outcome, ReactionKind, Stance,
};
use crate::input::Input;
use crate::limits;
use crate::rules::{Hit, Number, ReactionId};
use crate::units::{Facing, Fix, Slot, Vec2};
use arrayvec::ArrayVec;

/// What a strike or throw turns out to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Hit,
    Block {
        crouching: bool,
    },
    Armor,
    Grab,
    /// A hit on a victim who stays held.
    Pummel,
}

/// A judged strike or throw.
pub(super) struct Blow<'a> {
    pub by: At,
    pub verdict: Verdict,
    victim: Slot,
    hit: &'a Hit,
    point: Vec2,
    /// The reaction that was named, before the victim's stance picks its variant.
    reaction: ReactionId,
    away: Facing,
    counter: bool,
    /// The two fighters' own multipliers.
    strength: Number,
    is_throw: bool,
}

impl<'a> Blow<'a> {
    fn new(tick: &mut Tick<'a>, by: At, hit: &'a Hit, point: Vec2, verdict: Verdict) -> Self {
        let victim = tick.state.team(by).other();
        let instead = hit.instead.iter().find(|(condition, _)| tick.holds(by, condition));
        let hit = instead.map_or(hit, |(_, other)| other);
        let stronger = hit.stronger.as_ref().filter(|(condition, _)| tick.holds(by, condition));
        let factors =
            [(by.slot, &tick.fighter(by.slot).damage_dealt), (victim, &tick.fighter(victim).damage_taken)];
        let mut strength = Number::ONE;
        tick.attacker_index = by.index;
        for (slot, factor) in factors {
            if let Some(factor) = factor {
                strength *=
                    tick.evaluate(At::fighter(slot), factor).clamp(Number::ZERO, Number::from_num(100));
            }
        }
        tick.attacker_index = 0;
        let reaction = stronger.map_or(hit.reaction, |&(_, reaction)| reaction);
        let away = direction_of_blow(tick, by);
        Self { by, verdict, victim, hit, point, reaction, away, counter: false, strength, is_throw: false }
    }

    /// A throw sends its victim the way that the thrower faces, wherever the victim is held.
    pub fn of_throw(tick: &mut Tick<'a>, by: At, hit: &'a Hit, point: Vec2, verdict: Verdict) -> Self {
        Self { away: tick.state[by].facing, is_throw: true, ..Self::new(tick, by, hit, point, verdict) }
    }

    fn hitstop(&self, tick: &Tick) -> u16 {
        let usual =
            if self.verdict == Verdict::Grab { 0 } else { tick.rules.game.reaction(self.reaction).hitstop };
        self.hit.hitstop.unwrap_or(usual)
    }
}

/// A projectile pushes the way that it flies, which for a boomerang is not the way that it faces.
fn direction_of_blow(tick: &Tick, by: At) -> Facing {
    let body = &tick.state[by];
    if by.is_fighter() {
        tick.state.toward_opponent(by.slot)
    } else if tick.frame_of(by).kinds & BoxKind::Projectile.bit() != 0 {
        Facing::toward(Fix::ZERO, body.velocity.x).unwrap_or(body.facing)
    } else {
        body.facing
    }
}

pub(super) fn settle<'a>(tick: &mut Tick<'a>, contacts: &Contacts) {
    let mut landing: [ArrayVec<Contact, { 1 + 2 * limits::SPAWNED }>; 2] = Default::default();
    for team in Slot::BOTH {
        landing[team].extend(contacts.by(team, Outcome::Hit).filter(|&it| lands(tick, contacts, team, it)));
    }
    let mut blows: ArrayVec<Blow<'a>, { 2 + 2 * limits::SPAWNED }> = ArrayVec::new();
    for team in Slot::BOTH {
        let is_struck = !landing[team.other()].is_empty();
        let strikes_back = landing[team.other()].iter().any(|contact| contact.by.is_fighter());
        for (earlier, &contact) in landing[team].iter().enumerate() {
            // Only a lone grab by someone who is not being hit takes hold; any other is a plain strike.
            let may_grab = landing[team].len() == 1 && !is_struck && contact.by.slot == team;
            blows.extend(judge(tick, contact, earlier, may_grab, strikes_back));
        }
    }
    for blow in &blows {
        credit(tick, blow, true);
    }
    for blow in &blows {
        punish(tick, blow);
    }
}

fn lands(tick: &mut Tick, contacts: &Contacts, team: Slot, Contact { by, on, .. }: Contact) -> bool {
    let Some((_, hit)) = tick.carried(by).filter(|(_, hit)| on.is_fighter() && !hit.harmless) else {
        return false;
    };
    let victim = Seen::fighter(tick.state, on.slot);
    let juggles = tick.state.sides[on.slot].juggles.saturating_add(hit.juggle);
    let miss = if contacts.is_void(by) || tick.state.team(by) != team || victim.held {
        Some(Miss::Preempted)
    } else if is_juggled(tick, on.slot) && hit.juggle > 0 && juggles > tick.rules.game.hits.juggle_limit {
        Some(Miss::JuggleLimit)
    } else {
        hit.grab
            .filter(|grab| grab.kind == GrabKind::Hit)
            .and_then(|grab| throws::escape(tick, &victim, Some(grab)))
    };
    miss.inspect(|&why| tick.miss(by, why)).is_none()
}

fn is_juggled(tick: &Tick, slot: Slot) -> bool {
    let side = &tick.state.sides[slot];
    match side.stun_kind() {
        Some(ReactionKind::Hit) => side.fighter().airborne(),
        kind => kind == Some(ReactionKind::Floored),
    }
}

fn judge<'a>(
    tick: &mut Tick<'a>,
    contact: Contact,
    earlier: usize,
    may_grab: bool,
    trade: bool,
) -> Option<Blow<'a>> {
    let (Contact { by, on, point, .. }, (_, hit)) = (contact, tick.carried(contact.by)?);
    let mut blow = Blow::new(tick, by, hit, point, Verdict::Hit);
    let (hit, frame, game) = (blow.hit, tick.frame_of(on), &tick.rules.game);
    let grab = hit.grab.filter(|grab| matches!(grab.kind, GrabKind::Hit | GrabKind::Blockable));
    let blockable =
        game.reaction(blow.reaction).block.is_some() && grab.is_none_or(|grab| grab.kind != GrabKind::Hit);
    let guard = if blockable { hit.guard } else { Guard::Unblockable };
    tick.cues.note(Note::Struck { by, guard });
    let armor_left = usize::from(tick.move_of(on).armor_hits.saturating_sub(tick.state[on].armor_used));
    if let Some(crouching) = guard_against(tick, by, on.slot, guard) {
        blow.verdict = Verdict::Block { crouching };
    } else if may_grab
        && grab.is_some()
        && throws::escape(tick, &Seen::fighter(tick.state, on.slot), grab).is_none()
    {
        blow.verdict = Verdict::Grab;
    } else if frame.armored && armor_left > earlier {
        blow.verdict = Verdict::Armor;
    } else if frame.attacking && !trade {
        blow.counter = true;
        let stronger = hit.counter_reaction.or(game.reaction(blow.reaction).counter);
        blow.reaction = stronger.unwrap_or(blow.reaction);
    }
    Some(blow)
}

/// If the fighter blocks this, whether it does so crouching.
fn guard_against(tick: &mut Tick, by: At, slot: Slot, guard: Guard) -> Option<bool> {
    let (rules, side) = (&tick.rules.game.guard, &tick.state.sides[slot]);
    let (held, body) = (side.input.held, side.fighter());

    let automatic = held.has(Input::GUARD);
    let trying = rules.is_held(held, tick.state.toward_opponent(slot));
    let able = tick.state.is_free(tick.rules, slot) || side.stun_kind() == Some(ReactionKind::Block);
    if !trying || !able {
        return None;
    }
    let down = held.has(Input::DOWN);
    let blocks = match guard {
        Guard::Unblockable => None,
        _ if body.airborne() => match rules.air {
            AirGuard::Never => None,
            AirGuard::Falling => (body.velocity.y <= 0).then_some(false),
            AirGuard::Always => Some(false),
        },
        Guard::Mid => Some(down),
        Guard::Low => (down || automatic).then_some(true),
        Guard::Overhead => (!down || automatic).then_some(false),
    };
    if blocks.is_none() {
        tick.miss(by, Miss::WrongGuard(guard));
    }
    blocks
}

/// What a blow does for its attacker.
pub(super) fn credit(tick: &mut Tick, blow: &Blow, spends: bool) {
    let (by, hit) = (blow.by, blow.hit);
    // What was bought with meter does not earn it back.
    let (contact, event, meter) = match (blow.verdict, tick.state[by].is_paid) {
        (Verdict::Block { .. }, true) => (CancelOn::Block, Event::Blocked, 0),
        (Verdict::Block { .. }, false) => (CancelOn::Block, Event::Blocked, hit.meter_on_block),
        (_, true) => (CancelOn::Hit, Event::Hit, hit.meter_when_paid),
        (_, false) => (CancelOn::Hit, Event::Hit, hit.meter_on_hit),
    };
    if spends {
        tick.spend(by);
    }
    tick.stop(by, blow.hitstop(tick));
    tick.raise(by, event);
    tick.raise(At::fighter(blow.victim), if event == Event::Hit { Event::Hurt } else { Event::Guarded });
    let body = tick.state[by];
    let owner = tick.state.sides[by.slot].fighter_mut();
    // A projectile's hit opens its owner's cancels, while the owner is still in the move that threw it.
    if !by.is_fighter() && !body.reflected && owner.move_id == body.spawned_during && owner.time >= body.age {
        owner.contact = Some(contact);
    }
    tick.state[by].contact = Some(contact);
    tick.state[by].fresh_contact = true;
    gain_meter(tick, blow.victim.other(), meter);
}

fn gain_meter(tick: &mut Tick, slot: Slot, points: i32) {
    let side = &mut tick.state.sides[slot];
    side.meter = (side.meter + points).min(tick.rules.game.max_meter());
}

/// What a blow does to its victim.
pub(super) fn punish(tick: &mut Tick, blow: &Blow) {
    let (game, slot, hit) = (&*tick.rules.game, blow.victim, blow.hit);
    gain_meter(tick, slot, hit.meter_on_receive);
    if let Verdict::Block { crouching } = blow.verdict {
        return block(tick, blow, crouching);
    }
    let steady = tick.state.sides[slot].stun.is_some_and(|stun| game.reaction(stun.reaction).steady);
    if !steady {
        tick.stop(At::fighter(slot), blow.hitstop(tick));
    }
    if let (Verdict::Grab, Some(grab)) = (blow.verdict, hit.grab) {
        throws::take_hold(tick, blow.by, grab, blow.point);
        if hit.damage == 0 {
            return;
        }
    }
    let juggled = is_juggled(tick, slot);
    let scaling =
        game.hits.scaling.iter().take(usize::from(tick.state.sides[slot].hits_taken) + 1).next_back();
    let counter = if blow.counter { game.hits.counter_damage } else { 100 };
    let percent = i64::from(*scaling.unwrap_or(&100)) * i64::from(counter);
    let stays_held = matches!(blow.verdict, Verdict::Grab | Verdict::Pummel);
    let damage = wound(tick, blow, i64::from(hit.damage) * percent / 10_000, !stays_held).max(0);
    let side = &mut tick.state.sides[slot];
    if blow.verdict == Verdict::Armor && side.health > 0 && side.stun.is_none() {
        side.fighter_mut().armor_used += 1;
        tick.cue(CueKind::Hit { damage }, blow.by, blow.point, Default::default());
        return tick.occasion(Occasion::Armor, At::fighter(slot), blow.point);
    }
    side.hits_taken = side.hits_taken.saturating_add(1);
    side.damage_taken = side.damage_taken.saturating_add(damage);
    side.juggles = side.juggles.saturating_add(if juggled { hit.juggle } else { 0 });
    side.dizzy_gauge = match side.stun {
        // Being hit while dizzy does not count toward the next.
        Some(stun) if stun.reaction == game.roles.dizzy => Fix::ZERO,
        _ => (side.dizzy_gauge + hit.dizzy).min(game.dizzy.size.0),
    };
    tick.cue(CueKind::Hit { damage }, blow.by, blow.point, hit.show.over(*game.reaction(blow.reaction).show));
    if blow.counter {
        tick.occasion(Occasion::Counter, blow.by, blow.point);
    }
    if !stays_held && (!steady || tick.state.sides[slot].health == 0) {
        react(tick, blow);
    }
}

/// Takes health, and says how much damage that counts as.
fn wound(tick: &mut Tick, blow: &Blow, damage: i64, can_knock_out: bool) -> i32 {
    let damage = blow.strength.saturating_mul_int(damage).saturating_to_num::<i32>();
    let least = i32::from(!can_knock_out || tick.state.mode != Mode::Versus);
    let side = &mut tick.state.sides[blow.victim];
    side.health = side.health.saturating_sub(damage).max(least.min(side.health));
    damage
}

fn react(tick: &mut Tick, blow: &Blow) {
    let (game, slot, hit) = (&*tick.rules.game, blow.victim, blow.hit);
    let stance = match reactions::stance(tick, slot) {
        Stance::Stand | Stance::Crouch
            if hit.launch.is_some() && game.reaction(blow.reaction).stun.is_some() =>
        {
            Stance::Air
        }
        stance => stance,
    };
    let in_air = hit.air_reaction.filter(|_| matches!(stance, Stance::Air | Stance::Lying));
    let mut id = in_air.unwrap_or(reactions::variant(game, blow.reaction, stance));
    let extra = if blow.counter { game.hits.counter_stun } else { 0 };
    let mut force = Force {
        stun: game.reaction(id).stun.map(|usual| hit.hitstun.unwrap_or(usual).saturating_add(extra)),
        pushback: hit.pushback,
        launch: hit.launch,
        recoils: blow.by.is_fighter(),
    };
    let side = &mut tick.state.sides[slot];
    if (side.health == 0 || reactions::is_dizzy(game, side)) && !game.reaction(id).knocks_down {
        (id, force) = (game.roles.knockout, Force::default());
    }
    // One who is thrown or launched tumbles away from the blow; one who keeps its feet is not turned.
    if blow.is_throw || game.reaction(id).stun.is_none() {
        side.fighter_mut().facing = -blow.away;
    }
    reactions::begin_with(tick, slot, id, blow.away, force);
}

fn block(tick: &mut Tick, blow: &Blow, crouching: bool) {
    let (game, slot, hit) = (&*tick.rules.game, blow.victim, blow.hit);
    let Some(base) = game.reaction(blow.reaction).block else { return };
    let damage = wound(tick, blow, hit.chip.into(), game.guard.chip_knocks_out);
    tick.cue(CueKind::Block { damage }, blow.by, blow.point, *game.reaction(base).show);
    tick.stop(At::fighter(slot), blow.hitstop(tick));
    let toward = tick.state.toward_opponent(slot);
    let side = &mut tick.state.sides[slot];
    // Another strike of this tick got through, and its reaction stands.
    if side.stun_kind().is_some_and(|kind| kind != ReactionKind::Block) && side.health > 0 {
        return;
    }
    side.fighter_mut().facing = toward;
    side.guard_gauge = (side.guard_gauge + hit.guard_damage).min(game.guard.gauge.size.0);
    let stance = match (side.fighter().airborne(), crouching) {
        (true, _) => Stance::Air,
        (false, true) => Stance::Crouch,
        (false, false) => Stance::Stand,
    };
    let usual = Force { recoils: blow.by.is_fighter(), ..Force::default() };
    let (id, force) = if side.health == 0 {
        (game.roles.knockout, usual)
    } else if game.guard.gauge.size.0 > 0 && side.guard_gauge == game.guard.gauge.size.0 {
        side.guard_gauge = Fix::ZERO;
        tick.occasion(Occasion::GuardCrush, blow.by, blow.point);
        (reactions::variant(game, game.roles.guard_crush, stance), usual)
    } else {
        let force = Force { stun: hit.blockstun, pushback: hit.block_pushback, ..usual };
        (reactions::variant(game, base, stance), force)
    };
    reactions::begin_with(tick, slot, id, -toward, force);
}
