//! Which boxes met, what came of it, and why a guard or a combo failed.

use super::{Moment, Reason, Topic, player, ticks};
use crate::data::{AirGuard, Guard, Occasion, ReactionKind};
use crate::input::Input;
use crate::sim::{At, CueKind, Miss, Note};
use crate::units::Slot;

/// A hit later than this after the stun ended was not meant to combo.
const LONGEST_DROP: usize = 20;

/// The reasons of the last of these moments, of which there are at least two.
pub(super) fn explain(moments: &[Moment]) -> Vec<Reason> {
    let [.., before, now] = moments else { return Vec::new() };
    // A contact can end the move that made it.
    let name = |at: At| {
        let goes_on = now.state.bodies().any(|it| it == at) && now.state.frame_of(&now.rules, at).reaches_out;
        if goes_on { now } else { before }.move_of(at).name()
    };
    let mut reasons = Vec::new();
    let mut say = |topic, text| reasons.push(Reason::on(now, topic, text));
    for note in &now.notes {
        match *note {
            Note::Overlap { by, on, boxes: [(mine, _), (theirs, _)], outcome } => {
                let failed = now.notes.iter().any(|note| {
                    matches!(note, Note::Missed { by: who, why } if *who == by && !matches!(why, Miss::WrongGuard(_)))
                });
                let owner = if on.is_fighter() { "" } else { "projectile's " };
                let text = format!(
                    "The {} box of {}'s {} met {}'s {owner}{} box, and the table gives \"{}\".",
                    mine.word(),
                    player(before.state.team(by)),
                    name(by),
                    player(on.slot),
                    theirs.word(),
                    outcome.word(),
                );
                say(if failed { Topic::Miss } else { Topic::Contact }, text);
            }
            Note::Missed { by, why } => {
                say(Topic::Miss, missed(before, name(by), before.state.team(by), why))
            }
            _ => {}
        }
    }
    for slot in Slot::BOTH {
        for kind in now.caused(slot) {
            result(now, slot, kind).into_iter().for_each(|text| say(Topic::Contact, text));
        }
        let failures = [unguarded(before, now, slot), dropped(moments, slot)];
        failures.into_iter().flatten().for_each(|text| say(Topic::Miss, text));
    }
    reasons
}

fn missed(before: &Moment, name: &str, team: Slot, why: Miss) -> String {
    let (victim, game) = (player(team.other()), &before.rules.game);
    let airborne = before.fighter(team.other()).airborne();
    let cause = match why {
        Miss::WrongGuard(guard) => {
            let cause = match guard {
                Guard::Unblockable => "it is unblockable",
                _ if airborne && game.guard.air == AirGuard::Never => "the game has no air guard",
                _ if airborne => "in the air a guard holds only while falling",
                Guard::Low => "it is a low, which must be blocked crouching",
                Guard::Overhead | Guard::Mid => "it is an overhead, which must be blocked standing",
            };
            return format!("{victim} did not block {name}: {cause}.");
        }
        Miss::NotCaught(guard) => {
            return format!("A parry did not catch: it does not catch {} attacks.", guard.word());
        }
        Miss::Preempted => "a throw, parry or clash was settled first".into(),
        Miss::JuggleLimit => format!("{victim} has used up the juggle limit of {}", game.hits.juggle_limit),
        Miss::ThrowImmune => format!("{victim} is floored, getting up, just out of stun or immune to throws"),
        Miss::WrongHeight if airborne => format!("it is a ground throw, and {victim} is in the air"),
        Miss::WrongHeight => format!("it is an air throw, and {victim} is on the ground"),
        Miss::VictimStunned => format!("{victim} cannot be thrown in stun"),
        Miss::VictimAttacking => format!("{victim} was starting a strike, which beats a throw"),
    };
    format!("{}'s {name} did not land: {cause}.", player(team))
}

/// What a cue of this player's says has happened.
fn result(now: &Moment, slot: Slot, kind: CueKind) -> Option<String> {
    let (own, other, side) = (player(slot), player(slot.other()), &now.state.sides[slot.other()]);
    let stun = side.stun.map_or(String::new(), |stun| {
        let name = now.rules.game.reaction_name(stun.reaction);
        let length = stun.left.map_or("until landing".into(), |left| format!("for {}", ticks(left)));
        format!(", and is in {name} {length}")
    });
    Some(match kind {
        CueKind::Hit { damage } if side.hits_taken > 1 => {
            format!("{other} took {damage}{stun}: {} hits for {}.", side.hits_taken, side.damage_taken)
        }
        CueKind::Hit { damage } => format!("{other} took {damage}{stun}."),
        CueKind::Block { damage: 0 } => format!("{other} blocked{stun}."),
        CueKind::Block { damage } => format!("{other} blocked, took {damage} chip{stun}."),
        CueKind::Occasion(Occasion::Counter) => format!("It is a counter hit, as {other} was attacking."),
        CueKind::Occasion(Occasion::Throw) => format!("{own} threw {other}."),
        CueKind::Occasion(Occasion::ThrowBreak) => format!("{own} broke the throw."),
        CueKind::Occasion(Occasion::Parry) => format!("{own} parried."),
        CueKind::Occasion(Occasion::Armor) => format!("{own}'s armor took the hit."),
        CueKind::Occasion(Occasion::Reflect) => format!("{own} reflected the projectile."),
        CueKind::Occasion(Occasion::GuardCrush) => {
            format!("{other}'s guard gauge is full, so the guard is crushed.")
        }
        CueKind::Occasion(Occasion::Dizzy) => format!("{own}'s dizzy gauge is full."),
        _ => return None,
    })
}

/// Why the victim of this player's hit did not block, if it seems to have wanted to.
fn unguarded(before: &Moment, now: &Moment, slot: Slot) -> Option<String> {
    let (victim, side) = (slot.other(), &now.state.sides[slot.other()]);
    let opens = now.caused(slot).any(|kind| matches!(kind, CueKind::Hit { .. })) && side.hits_taken == 1;
    let explained =
        now.notes.iter().any(|note| matches!(note, Note::Missed { why: Miss::WrongGuard(_), .. }));
    if !opens || explained || before.state.is_held(victim) || side.stun.is_none() {
        return None;
    }
    let (held, button) = (side.input.held, now.rules.game.guard.button);

    let trying = now.rules.game.guard.is_held(held, now.state.toward_opponent(victim));
    let crossed = button == 0 && before.fighter(victim).facing != now.state.toward_opponent(victim);
    let cause = if trying && !before.is_free(victim) {
        format!("it was still in {}", before.move_of(At::fighter(victim)).name())
    } else if !trying && held.has(Input::LEFT | Input::RIGHT) && button == 0 {
        format!("it held toward {}{}", player(slot), if crossed { ", who had crossed over" } else { "" })
    } else {
        return None;
    };
    Some(format!("{} did not block: {cause}.", player(victim)))
}

/// How much too late this player's hit was to continue a combo.
fn dropped(moments: &[Moment], slot: Slot) -> Option<String> {
    let (now, earlier) = moments.split_last()?;
    let side = &now.state.sides[slot.other()];
    let is_fresh = |kind| match kind {
        CueKind::Hit { .. } => side.hits_taken == 1,
        kind => matches!(kind, CueKind::Block { .. }),
    };
    now.caused(slot).find(|&kind| is_fresh(kind))?;
    let stuns =
        earlier.iter().rev().take(LONGEST_DROP).map(|moment| moment.state.sides[slot.other()].stun_kind());
    let (gap, kind) = stuns.enumerate().find_map(|(gap, kind)| Some((gap as u32 + 1, kind?)))?;
    let victim = player(slot.other());
    (kind == ReactionKind::Hit).then(|| {
        format!(
            "The combo dropped by {}: {victim} was out of stun on tick {}.",
            ticks(gap),
            now.tick() + 1 - gap
        )
    })
}
