//! From a combo that was played to an entry of `combos.toml`.

use super::check::{Checker, Tried};
use super::glance::{Blows, Glance};
use super::meter_levels;
use super::repertoire::{Role, Technique};
use crate::analysis::Moment;
use crate::compile::Combo;
use crate::data::{ComboDef, Stance};
use crate::sim::{At, Note};
use crate::units::Slot;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotRecorded {
    #[error("the first player has not landed a hit")]
    NoHit,
    #[error("`{0}` does not combo against a victim who stands still until hit and then tries to get away")]
    DoesNotRepeat(String),
}

/// A move that the player began.
struct Begun<'a> {
    technique: &'a Technique,
    /// Its place among the moments.
    at: usize,
    cancels: bool,
    hit: bool,
}

/// The first player's last combo in these moments, which were played with [`crate::Cues::explained`].
/// It is given with the plainest set-up in which it works, and the damage that it deals there.
pub fn record(moments: &[Moment]) -> Result<ComboDef, NotRecorded> {
    let (first, last) = last_combo(moments).ok_or(NotRecorded::NoHit)?;
    let rules = &moments[last].rules;
    let checker = Checker::new(rules);
    let mut begun = begun(&checker, &moments[..=last]);
    // It starts with the attack that hit first, and whatever that cannot be done without.
    let opener = begun.iter().rposition(|it| it.at <= first && it.technique.role == Role::Attack);
    let opener =
        opener.and_then(|opener| begun[..=opener].iter().rposition(|it| !it.technique.choice.follow_up));
    begun.drain(..opener.ok_or(NotRecorded::NoHit)?);
    let spawns = |it: &Begun| !it.technique.plain;
    begun.retain(|it| {
        it.hit || it.technique.role != Role::Idle && (it.technique.role != Role::Attack || spawns(it))
    });
    begun.truncate(begun.iter().rposition(|it| it.technique.role == Role::Attack).map_or(0, |last| last + 1));
    // A motion walks or jumps for a tick on its way, so movement is written only if it is needed.
    let is_meant = |place: usize, least: usize| {
        let it = &begun[place];
        it.technique.choice.movement.is_none()
            || begun.get(place + 1).is_some_and(|next| next.at - it.at > least)
    };
    let routes = [usize::MAX, 8, 3, 0].map(|least| {
        let mut route = String::new();
        for it in (0..begun.len()).filter(|&place| is_meant(place, least)).map(|place| &begun[place]) {
            let join = if it.cancels { " > " } else { ", " };
            route.extend([if route.is_empty() { "" } else { join }, &it.technique.notation]);
        }
        route
    });
    let (before, end) = (&moments[first - 1], &moments[last].state.sides[1]);
    let crouched = before.move_of(At::fighter(Slot::P2)).stance == Stance::Crouch;
    let against = (rules.fighters[0].id != rules.fighters[1].id).then(|| rules.fighters[1].id.0.clone());
    let meters = meter_levels(&checker.bout);
    let pays = begun.iter().any(|it| it.technique.cost > 0);
    let mut defs = Vec::new();
    for (route, corner) in routes.iter().flat_map(|route| [(route, false), (route, true)]) {
        defs.extend(meters.iter().filter(|&&meter| pays || meter == 0).map(|&meter| ComboDef {
            route: route.clone(),
            damage: u32::try_from(end.damage_taken).ok(),
            meter: (meter > 0).then_some(meter as u32),
            corner: corner.then_some(true),
            against: against.clone(),
            crouching: crouched.then_some(true),
            ..ComboDef::default()
        }));
    }
    let mut nearest = None;
    for (_, def) in defs.iter().enumerate().filter(|(place, def)| !defs[..*place].contains(def)) {
        let Ok(combo) = Combo::of(&rules.game, def.clone()) else { continue };
        if let Tried::Connects { plan, as_expected } = checker.try_route(&combo) {
            let played = checker.bout.finding(&plan);
            let def = ComboDef { damage: Some(played.damage as u32), hits: Some(played.hits), ..combo.def };
            if as_expected {
                return Ok(def);
            }
            // A counter hit, say, dealt more than the test will.
            nearest = nearest.or(Some(def));
        }
    }
    nearest.ok_or_else(|| NotRecorded::DoesNotRepeat(routes[1].clone()))
}

/// The places of the first and last hits of the last combo.
fn last_combo(moments: &[Moment]) -> Option<(usize, usize)> {
    let (mut found, mut goes_on) = (None, false);
    for (place, [before, after]) in (1..).zip(moments.array_windows()) {
        let blows = Blows::by(Slot::P1, &after.cues);
        goes_on &= Glance::of(&before.state, Slot::P1).combo_goes_on(&after.state, blows.hits);
        if blows.struck() {
            found = Some((found.filter(|_| goes_on).map_or(place, |(first, _)| first), place));
            goes_on = true;
        }
    }
    found
}

fn begun<'a>(checker: &'a Checker, moments: &[Moment]) -> Vec<Begun<'a>> {
    let (moves, mut found) = (&checker.bout.moves, Vec::<Begun>::new());
    for (at, [before, after]) in (1..).zip(moments.array_windows()) {
        let body = after.fighter(Slot::P1);
        for note in &after.notes {
            let Note::Started { slot: Slot::P1, started, .. } = *note else { continue };
            let direction = after.state.sides[0].input.held.direction(body.facing);
            let forms =
                moves.iter().map(|(_, it)| it).filter(|it| it.starts() == started && it.held_into.is_none());
            let unlike = |it: &&Technique| {
                (it.command().buttons != body.began_with, !it.command().direction.contains(direction))
            };
            let Some(technique) = forms.min_by_key(unlike) else { continue };
            // A move on its last tick was not cut short.
            let (left, doing) = (before.fighter(Slot::P1), before.move_of(At::fighter(Slot::P1)));
            let cancels = !doing.free && u32::from(left.time) < doing.ticks;
            found.push(Begun { technique, at, cancels, hit: false });
        }
        let Some(last) = found.last_mut() else { continue };
        let is_held_form = |it: &&Technique| {
            it.held_into == Some(body.move_id)
                && it.starts() != body.move_id
                && it.command() == last.technique.command()
        };
        last.technique = moves.iter().map(|(_, it)| it).find(is_held_form).unwrap_or(last.technique);
        last.hit |= Blows::by(Slot::P1, &after.cues).struck() && last.technique.role == Role::Attack;
    }
    found
}
