//! Contacts that stop a strike before it lands: parries, clashes, and hits on projectiles.
//!
//! Each stage gathers the bodies that it affects, and only then changes them.

use super::contacts::{Contact, Contacts};
use super::{At, Miss, Tick};
use crate::data::{Event, Occasion, Outcome};

pub(super) fn settle(tick: &mut Tick, contacts: &mut Contacts) {
    for stage in [parry, clash, hit_spawned] {
        let spent = stage(tick, contacts);
        for at in At::each(spent) {
            tick.spend(at);
        }
        contacts.void |= spent;
    }
}

fn stands(contacts: &Contacts, contact: &Contact) -> bool {
    !contacts.is_void(contact.by) && !contacts.is_void(contact.on)
}

fn parry(tick: &mut Tick, contacts: &Contacts) -> u32 {
    let mut spent = 0;
    for Contact { by, on, point, .. } in contacts.all(Outcome::Parry).filter(|it| stands(contacts, it)) {
        let parry = tick.move_of(by).parry;
        let Some((_, hit)) = tick.carried(on).filter(|(_, hit)| !hit.harmless) else { continue };
        if parry.catches & hit.guard.bit() == 0 {
            tick.miss(by, Miss::NotCaught(hit.guard));
            continue;
        }
        let usual = hit.hitstop.unwrap_or(tick.rules.game.reaction(hit.reaction).hitstop);
        let hitstop = parry.hitstop.unwrap_or(usual);
        tick.stop(by, hitstop);
        tick.stop(on, hitstop.saturating_add(parry.advantage));
        tick.raise(by, Event::Parried);
        tick.raise(on, Event::WasParried);
        tick.state[by].follow_with = parry.goto;
        tick.occasion(Occasion::Parry, by, point);
        spent |= on.bit();
    }
    spent
}

fn clash(tick: &mut Tick, contacts: &Contacts) -> u32 {
    let rules = &tick.rules.game.hits;
    let (mut spent, mut clashed) = (0, 0);
    for Contact { by, on, point, .. } in contacts.all(Outcome::Clash).filter(|it| stands(contacts, it)) {
        let spends = |at| rules.clashes_spend || tick.carried(at).is_some_and(|(_, hit)| hit.guard_point);
        let lost = if spends(by) { on.bit() } else { 0 } | if spends(on) { by.bit() } else { 0 };
        let is_new = |at| tick.carried(at).is_none_or(|(hit, _)| tick.state[at].clashed >> hit.0 & 1 == 0);
        if lost == 0 && !is_new(by) && !is_new(on) {
            continue;
        }
        if lost != 0 {
            tick.stop(by, rules.clash_hitstop);
            tick.stop(on, rules.clash_hitstop);
        }
        tick.occasion(Occasion::Clash, by, point);
        spent |= lost;
        clashed |= by.bit() | on.bit();
    }
    for at in At::each(clashed) {
        tick.state[at].clashed |= tick.carried(at).map_or(0, |(hit, _)| 1 << hit.0);
        tick.raise(at, Event::Clashed);
    }
    spent
}

fn hit_spawned(tick: &mut Tick, contacts: &Contacts) -> u32 {
    let hitstop = tick.rules.game.hits.clash_hitstop;
    let on_assists = contacts.all(Outcome::Hit).filter(|contact| !contact.on.is_fighter());
    let (mut spent, mut struck, mut reflected) = (0, 0, 0);
    for contact in contacts.all(Outcome::ProjectileHit).chain(on_assists).filter(|it| stands(contacts, it)) {
        let Contact { by, on, point, outcome } = contact;
        let Some((id, hit)) = tick.carried(by) else { continue };
        let on_projectile = outcome == Outcome::ProjectileHit;
        if hit.harmless && !on_projectile {
            continue;
        }
        if on.is_fighter() {
            // A fighter's projectile_hurt box swallows what touches it.
            spent |= by.bit();
            tick.raise(on, Event::HitProjectile);
        } else if hit.reflect && on_projectile {
            reflected |= on.bit();
            tick.raise(by, Event::HitProjectile);
            tick.occasion(Occasion::Reflect, by, point);
            continue;
        } else {
            struck |= on.bit();
            tick.raise(by, Event::HitProjectile);
        }
        if tick.state[by].durability.is_none() {
            tick.state[by].landed_on_spawned |= 1 << id.0;
        } else if on_projectile {
            tick.stop(by, hitstop);
            // One that is in hitstop makes no contact of its own, but still costs the other a point.
            if tick.state[on].frozen && tick.carried(on).is_some() {
                struck |= by.bit();
            }
        } else {
            spent |= by.bit();
        }
        tick.occasion(Occasion::Clash, by, point);
    }
    for at in At::each(struck & !reflected) {
        tick.raise(at, Event::Hurt);
        tick.stop(at, hitstop);
        tick.state[at].durability.get_or_insert(1);
    }
    for at in At::each(reflected) {
        tick.raise(at, Event::Reflected);
        let body = &mut tick.state[at];
        body.reflected = !body.reflected;
        body.facing = -body.facing;
        body.velocity.x = -body.velocity.x;
        body.acceleration.x = -body.acceleration.x;
        body.age = 0;
        body.rearm();
    }
    // A reflected projectile is not spent. Having changed sides, it no longer lands this tick's contacts.
    (spent | struck) & !reflected
}
