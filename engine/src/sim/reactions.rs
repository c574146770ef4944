//! A fighter's way through a reaction, and from one to the next.

use super::{At, Side, Stun, Tick, playback};
use crate::data::{Occasion, ReactionKind, Stance};
use crate::rules::{Ending, GameRules, ReactionId};
use crate::units::{Facing, Fix, Slot, Vec2};

/// What a hit says in place of its reaction's own figures.
#[derive(Clone, Copy, Default)]
pub(super) struct Force {
    pub stun: Option<u16>,
    pub pushback: Option<Fix>,
    pub launch: Option<Vec2>,
    /// Whether pushback that a wall absorbs goes to the opponent.
    pub recoils: bool,
}

pub(super) fn stance(tick: &Tick, slot: Slot) -> Stance {
    tick.state.sides[slot].fighter().stance(tick.move_of(At::fighter(slot)))
}

/// The form that a reaction takes for a victim in this stance.
pub(super) fn variant(game: &GameRules, id: ReactionId, stance: Stance) -> ReactionId {
    let reaction = game.reaction(id);
    let variant = match stance {
        Stance::Stand => None,
        Stance::Crouch => reaction.crouch,
        Stance::Air => reaction.air,
        Stance::Lying => reaction.floored.or(reaction.air),
    };
    variant.unwrap_or(id)
}

/// The form that a reaction takes for this fighter now.
pub(super) fn fitted(tick: &Tick, slot: Slot, id: ReactionId) -> ReactionId {
    variant(&tick.rules.game, id, stance(tick, slot))
}

pub(super) fn is_dizzy(game: &GameRules, side: &Side) -> bool {
    game.dizzy.size.0 > 0 && side.dizzy_gauge >= game.dizzy.size.0
}

pub(super) fn begin(tick: &mut Tick, slot: Slot, id: ReactionId, away: Facing) {
    begin_with(tick, slot, id, away, Force { recoils: true, ..Force::default() });
}

pub(super) fn begin_with(tick: &mut Tick, slot: Slot, id: ReactionId, away: Facing, force: Force) {
    let (game, fighter) = (&*tick.rules.game, tick.fighter(slot));
    let (reaction, shown) = (game.reaction(id), fighter.reaction_moves[id.index()]);
    playback::replace(tick, At::fighter(slot), shown);
    let stun = reaction.stun.and(force.stun.or(reaction.stun));
    let rate = match (stun, fighter.get(shown)) {
        (Some(stun), shown) if !matches!(shown.ending, Ending::LoopFrom(_)) => {
            let bits = (u64::from(shown.ticks) << 16).div_ceil(stun.max(1).into());
            Fix::from_bits(bits.min(playback::FASTEST.to_bits() as u64) as i32)
        }
        _ => Fix::ONE,
    };
    let moving = stun.map_or(u16::MAX, |stun| stun.saturating_sub(reaction.still).max(1));
    let side = &mut tick.state.sides[slot];
    side.stun = Some(Stun {
        reaction: id,
        kind: reaction.kind,
        // One that follows another in time to play on this tick has had its first.
        left: stun.map(|stun| stun.saturating_sub(u16::from(!tick.late))),
        rate,
        away,
        slide: away.apply(force.pushback.unwrap_or(reaction.pushback)),
        slide_ticks: game.hits.pushback_ticks.clamp(1, moving),
        recoils: force.recoils,
        bounced_off_wall: false,
    });
    if matches!(reaction.kind, ReactionKind::Block | ReactionKind::Getup | ReactionKind::Open) {
        side.end_combo();
    }
    let body = side.fighter_mut();
    body.velocity = force.launch.or(reaction.launch).unwrap_or_default().facing(away);
    body.gravity = reaction.gravity.unwrap_or(body.gravity);
}

/// Plays one more tick of a reaction, and says whether the fighter is out of it.
pub(super) fn advance(tick: &mut Tick, slot: Slot) -> bool {
    let (game, at) = (&*tick.rules.game, At::fighter(slot));
    let side = &mut tick.state.sides[slot];
    let (knocked_out, dizzy) = (side.health == 0, is_dizzy(game, side));
    let Some(stun) = &mut side.stun else { return true };
    match &mut stun.left {
        Some(0) if knocked_out && stun.kind == ReactionKind::Floored => return false,
        Some(0) => {
            let (kind, away) = (stun.kind, stun.away);
            let next = match game.reaction(stun.reaction).then {
                None if kind == ReactionKind::Getup && dizzy => {
                    side.dizzy_gauge = Fix::ZERO;
                    tick.occasion(Occasion::Dizzy, at, tick.state[at].position);
                    game.roles.dizzy
                }
                Some(next) => next,
                None => {
                    recover(tick, slot);
                    return true;
                }
            };
            begin_with(tick, slot, next, away, Force::default());
            return false;
        }
        Some(left) => *left -= 1,
        None => {}
    }
    let rate = stun.rate;
    // The stun alone sets the length, so a move that runs out first stays on its last frame.
    playback::advance_by(tick, at, tick.move_of(at), rate);
    false
}

pub(super) fn land(tick: &mut Tick, slot: Slot) {
    let Some(stun) = tick.state.sides[slot].stun else { return };
    match tick.rules.game.reaction(stun.reaction).land {
        Some(next) => begin_with(tick, slot, next, stun.away, Force::default()),
        None if stun.left.is_none() => {
            playback::start(tick, At::fighter(slot), tick.fighter(slot).roles.land)
        }
        None => tick.state.sides[slot].fighter_mut().velocity = Vec2::ZERO,
    }
}

pub(super) fn meet_wall(tick: &mut Tick, slot: Slot) {
    let Some(stun) = tick.state.sides[slot].stun.filter(|stun| !stun.bounced_off_wall) else { return };
    if let Some(next) = tick.rules.game.reaction(stun.reaction).wall {
        begin_with(tick, slot, next, stun.away, Force::default());
        if let Some(stun) = &mut tick.state.sides[slot].stun {
            stun.bounced_off_wall = true;
        }
    }
}

/// Ends a reaction, however it ends.
pub(super) fn recover(tick: &mut Tick, slot: Slot) {
    let side = &mut tick.state.sides[slot];
    side.stun = None;
    side.throw_immunity = tick.rules.game.throws.immunity;
    side.end_combo();
}

impl Side {
    pub(super) fn end_combo(&mut self) {
        (self.hits_taken, self.damage_taken, self.juggles) = (0, 0, 0);
    }
}
