//! Taking hold, breaking free, and letting go.

use super::contacts::{Contact, Contacts};
use super::readings::Seen;
use super::strikes::{self, Blow, Verdict};
use super::{At, Hold, Miss, RoundPhase, Tick, playback, reactions};
use crate::data::{Event, GrabKind, Occasion, Outcome, ReactionKind};
use crate::rules::{Grab, Placement};
use crate::units::{Fix, Slot, Vec2};

pub(super) fn settle(tick: &mut Tick, contacts: &mut Contacts) {
    let breaking = Slot::BOTH.map(|slot| breaks_free(tick, slot));
    if breaking.contains(&true) {
        return break_apart(tick, contacts, breaking);
    }
    // A fighter's throw comes before its assist's, and an assist's before a later one's in the pool.
    let tries = Slot::BOTH.map(|slot| contacts.by(slot, Outcome::Throw).find(|&it| takes(tick, it)));
    match tries {
        [Some(first), Some(second)] => {
            tick.spend(first.by);
            tick.spend(second.by);
            return break_apart(tick, contacts, [true; 2]);
        }
        [Some(contact), None] | [None, Some(contact)] => {
            let Some((_, hit)) = tick.carried(contact.by) else { return };
            let verdict = if hit.grab.is_some() { Verdict::Grab } else { Verdict::Hit };
            if verdict == Verdict::Hit {
                tick.occasion(Occasion::Throw, contact.by, contact.point);
            }
            let blow = Blow::of_throw(tick, contact.by, hit, contact.point, verdict);
            strikes::credit(tick, &blow, true);
            strikes::punish(tick, &blow);
            contacts.void |= contact.by.bit() | contact.on.bit();
        }
        [None, None] => {}
    }
    deal(tick, contacts);
}

fn takes(tick: &mut Tick, contact: Contact) -> bool {
    let Some((_, hit)) = tick.carried(contact.by) else { return false };
    if !contact.on.is_fighter() || tick.state[contact.by].reflected {
        return false;
    }
    let escape = escape(tick, &Seen::fighter(tick.state, contact.on.slot), hit.grab);
    escape.inspect(|&why| tick.miss(contact.by, why)).is_none()
}

/// Why a fighter cannot be thrown by this kind of throw, if it cannot.
pub(super) fn escape(tick: &Tick, victim: &Seen, grab: Option<Grab>) -> Option<Miss> {
    let rules = &tick.rules.game.throws;
    let doing = tick.fighter(victim.slot).get(victim.move_id);
    let (kind, air) = grab.map_or((GrabKind::Box, false), |grab| (grab.kind, grab.air));
    let stunned = match victim.stun {
        _ if victim.held || doing.throw_immune => return Some(Miss::ThrowImmune),
        Some(ReactionKind::Floored | ReactionKind::Getup) => return Some(Miss::ThrowImmune),
        None if victim.throw_immunity > 0 => return Some(Miss::ThrowImmune),
        None | Some(ReactionKind::Open) => false,
        Some(ReactionKind::Hit) => !(kind == GrabKind::Box && rules.during_hitstun),
        Some(ReactionKind::Block) => true,
    };
    // Throwing is not attacking, or two throws could never meet.
    let strikes = doing.strikes || !doing.spawns.is_empty();
    let striking = || strikes && doing.frames[usize::from(victim.frame)].attacking;
    match kind {
        GrabKind::Hit | GrabKind::Blockable => None,
        _ if victim.airborne() != air => Some(Miss::WrongHeight),
        _ if stunned => Some(Miss::VictimStunned),
        GrabKind::Box if rules.lose_to_attacks && striking() => Some(Miss::VictimAttacking),
        GrabKind::Box | GrabKind::Range => None,
    }
}

pub(super) fn take_hold(tick: &mut Tick, by: At, grab: Grab, point: Vec2) {
    let victim = At::fighter(by.slot.other());
    let (holder, place) = (&tick.state[by], tick.state[victim].position);
    let at = Vec2 { x: place.x - holder.position.x, y: place.y - holder.position.y };
    let placement = Placement { at: at.facing(holder.facing), ..Placement::default() };
    tick.raise(by, Event::Grabbed);
    tick.raise(victim, Event::Thrown);
    tick.state[by].follow_with = grab.goto;
    tick.occasion(Occasion::Throw, by, point);
    tick.state.sides[victim.slot].stun = None;
    tick.state.sides[by.slot].hold =
        Some(Hold { by: by.index, placement, breakable: grab.breakable, outlived: false, dealing: None });
    playback::replace(tick, victim, tick.fighter(victim.slot).roles.held);
    tick.state[victim].velocity = Vec2::ZERO;
}

fn breaks_free(tick: &Tick, victim: Slot) -> bool {
    let Some(hold) = tick.state.sides[victim.other()].hold else { return false };
    let (input, poses) = (&tick.state.sides[victim].input, &tick.fighter(victim.other()).poses);
    hold.breakable
        && hold.placement.pose.is_none_or(|pose| poses[pose.index()].breakable)
        && input.held.buttons() & !input.before.buttons() & tick.rules.game.throws.break_buttons != 0
}

fn break_apart(tick: &mut Tick, contacts: &mut Contacts, breaking: [bool; 2]) {
    let [a, b] = Slot::BOTH.map(|slot| tick.state.sides[slot].fighter().position);
    let middle = Vec2 { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
    let holds = Slot::BOTH.map(|slot| tick.state.sides[slot].hold.take());
    for slot in Slot::BOTH {
        let fighter = At::fighter(slot);
        match holds[slot].filter(|hold| hold.by != 0 && !breaking[slot]) {
            // An assist's throw is the assist's loss; its owner is not disturbed.
            Some(hold) => tick.state[At { slot, index: hold.by }].durability = Some(0),
            None => {
                let toward = tick.state.toward_opponent(slot);
                tick.state[fighter].facing = toward;
                tick.state.sides[slot].input.consume(tick.state.tick);
                reactions::begin(
                    tick,
                    slot,
                    reactions::fitted(tick, slot, tick.rules.game.roles.throw_break),
                    -toward,
                );
                contacts.void |= fighter.bit();
            }
        }
        if breaking[slot] {
            tick.occasion(Occasion::ThrowBreak, fighter, middle);
        }
    }
}

/// Deals the hits that holders' moves have asked for.
fn deal(tick: &mut Tick, contacts: &mut Contacts) {
    let blows = Slot::BOTH.map(|slot| {
        let hold = tick.state.sides[slot].hold.as_mut()?;
        let (by, (source, hit, release)) = (At { slot, index: hold.by }, hold.dealing.take()?);
        let frame = tick.fighter(slot.other()).get(tick.fighter(slot.other()).roles.stand).frames[0].push;
        let chest = Vec2 { x: Fix::ZERO, y: frame.map_or(Fix::ZERO, |push| push.max.y / 2) };
        let point = tick.state.sides[slot.other()].fighter().position + chest;
        let verdict = if release { Verdict::Hit } else { Verdict::Pummel };
        Some(Blow::of_throw(tick, by, tick.fighter(slot).get(source).hit(hit), point, verdict))
    });
    for blow in blows.iter().flatten() {
        strikes::credit(tick, blow, false);
        if blow.verdict == Verdict::Hit {
            tick.state.sides[blow.by.slot].hold = None;
        }
        contacts.void |= At::fighter(blow.by.slot.other()).bit();
    }
    for blow in blows.iter().flatten() {
        strikes::punish(tick, blow);
    }
}

/// Lets go of any victim whose holder is hit, held, gone or done, or whose round is over.
#[inline(always)]
pub(super) fn drop_abandoned(tick: &mut Tick) {
    if tick.state.sides.iter().all(|side| side.hold.is_none()) {
        return;
    }
    let abandoned = Slot::BOTH.map(|slot| {
        let side = &tick.state.sides[slot];
        side.hold.is_some_and(|hold| {
            let unable = match hold.by {
                0 => side.stun.is_some() || tick.state.is_held(slot) || tick.move_of(At::fighter(slot)).free,
                index => side.spawned >> index & 1 == 0 || side.bodies[usize::from(index)].spent,
            };
            unable || hold.outlived || tick.state.phase != RoundPhase::Fight
        })
    });
    for slot in Slot::BOTH.into_iter().filter(|&slot| abandoned[slot]) {
        tick.state.sides[slot].hold = None;
    }
    for victim in Slot::BOTH.into_iter().filter(|&victim| abandoned[victim.other()]) {
        let (dropped, away) = (tick.rules.game.roles.dropped, -tick.state.toward_opponent(victim));
        reactions::begin(tick, victim, reactions::fitted(tick, victim, dropped), away);
    }
}
