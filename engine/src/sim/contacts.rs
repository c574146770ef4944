//! Phases 7 and 8: collect every contact without changing anything, then settle them together.

use super::{At, Note, RoundPhase, Tick, clashes, strikes, throws};
use crate::data::{BoxKind, GrabKind, Outcome};
use crate::limits;
use crate::rules::{Frame, Hit, HitId};
use crate::units::{Rect, Slot, Vec2};
use arrayvec::ArrayVec;

/// Far more than a real tick has; a player's later contacts wait for the next tick.
const CONTACTS_EACH: usize = 4 * limits::SPAWNED;

/// The most that can fight for one player: its own, and all that it has reflected.
const BODIES: usize = 1 + 2 * limits::SPAWNED;

/// One body's boxes meeting another's.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub outcome: Outcome,
    pub by: At,
    pub on: At,
    pub point: Vec2,
}

/// The contacts of a tick, while they are settled.
pub(super) struct Contacts {
    /// By the player who made them, fighter first.
    made: [ArrayVec<Contact, CONTACTS_EACH>; 2],
    /// The bodies that were thrown, parried or spent, whose strikes now do not land, as bits.
    pub void: u32,
}

impl Contacts {
    pub fn by(&self, team: Slot, outcome: Outcome) -> impl Iterator<Item = Contact> {
        self.made[team].iter().copied().filter(move |contact| contact.outcome == outcome)
    }

    pub fn all(&self, outcome: Outcome) -> impl Iterator<Item = Contact> {
        Slot::BOTH.into_iter().flat_map(move |team| self.by(team, outcome))
    }

    pub fn is_void(&self, at: At) -> bool {
        self.void & at.bit() != 0
    }
}

#[inline(always)]
pub(super) fn settle(tick: &mut Tick) {
    let holding = tick.state.sides.iter().any(|side| side.hold.is_some());
    let reaches_out =
        |at: At| if !tick.state[at].frozen && tick.frame_of(at).reaches_out { at.bit() } else { 0 };
    let fighters = reaches_out(At::fighter(Slot::P1)) | reaches_out(At::fighter(Slot::P2));
    let reaching = tick.state.spawned().fold(fighters, |all, at| all | reaches_out(at));
    if (holding || reaching != 0) && tick.state.phase == RoundPhase::Fight {
        collect_and_settle(tick, reaching, holding);
    }
}

/// `reaching` is the bodies that can make a contact, as bits.
#[inline(never)]
fn collect_and_settle(tick: &mut Tick, reaching: u32, holding: bool) {
    let mut contacts = Contacts { made: [ArrayVec::new(), ArrayVec::new()], void: 0 };
    let [first, second] = tick.state.teams();
    collect(tick, Slot::P1, first & reaching, second, &mut contacts);
    collect(tick, Slot::P2, second & reaching, first, &mut contacts);
    if holding || contacts.made.iter().any(|made| !made.is_empty()) {
        throws::settle(tick, &mut contacts);
        clashes::settle(tick, &mut contacts);
        strikes::settle(tick, &contacts);
    }
}

/// Of these bodies, a player's own and then those that it reflected: an order that slots cannot change.
#[inline(always)]
fn in_order(bodies: u32, team: Slot) -> impl Iterator<Item = At> {
    At::each(bodies.rotate_right(16 * team as u32))
        .map(move |at| At { slot: if at.slot == Slot::P1 { team } else { team.other() }, ..at })
}

#[inline(always)]
fn collect(tick: &mut Tick, team: Slot, reaching: u32, opponents: u32, contacts: &mut Contacts) {
    if reaching == 0 {
        return;
    }
    let mut targets = ArrayVec::<_, BODIES>::new();
    for on in in_order(opponents, team.other()) {
        targets.push((on, extents(tick, on)));
    }
    for by in in_order(reaching, team) {
        let [reach, _] = extents(tick, by);
        for (on, [their_reach, their_body]) in &targets {
            if reach.overlaps(*their_body) || reach.overlaps(*their_reach) {
                meet(tick, by, *on, &mut contacts.made[team]);
            }
        }
    }
}

/// Where a body's reach and the rest of it are, in the world.
#[inline(always)]
fn extents(tick: &Tick, at: At) -> [Rect; 2] {
    let (frame, body) = (tick.frame_of(at), &tick.state[at]);
    [0, 1].map(|part| frame.extents[part].placed(body.position, body.facing))
}

/// Adds at most one contact for each outcome, however many boxes overlap.
#[inline(never)]
fn meet(tick: &mut Tick, by: At, on: At, made: &mut ArrayVec<Contact, CONTACTS_EACH>) {
    let table = &tick.rules.game.contacts;
    let (mine, theirs) = (tick.frame_of(by), tick.frame_of(on));
    let (me, other) = (&tick.state[by], &tick.state[on]);
    let spent = if on.is_fighter() { me.landed } else { me.landed | me.landed_on_spawned };
    let my_kinds = usable(mine, spent) & BoxKind::REACHING;
    let their_kinds = usable(theirs, other.landed) & !tick.state.lacks(tick.rules, on);
    let mut found = 0;
    if let Some(hit) = mine.hit.filter(|&hit| on.is_fighter() && me.can_land(hit))
        && let Some(grab) = tick.move_of(by).hit(hit).grab.filter(|grab| grab.kind == GrabKind::Range)
        && me.position.x.dist(other.position.x) <= grab.range
        && table.gives(Outcome::Throw)
    {
        found |= Outcome::Throw.bit();
        let _ = made.try_push(Contact { outcome: Outcome::Throw, by, on, point: other.position });
    }
    for &(my_kind, my_rect) in mine.boxes.iter().filter(|(kind, _)| kind.bit() & my_kinds != 0) {
        let reached = table.reaches(my_kind) & their_kinds;
        let my_rect = my_rect.placed(me.position, me.facing);
        for &(their_kind, their_rect) in theirs.boxes.iter().filter(|(kind, _)| kind.bit() & reached != 0) {
            let their_rect = their_rect.placed(other.position, other.facing);
            if my_rect.overlaps(their_rect)
                && let Some(outcome) = table.outcome(my_kind, their_kind)
                && found & outcome.bit() == 0
            {
                found |= outcome.bit();
                let boxes = [(my_kind, my_rect), (their_kind, their_rect)];
                tick.cues.note(Note::Overlap { by, on, boxes, outcome });
                let _ = made.try_push(Contact { outcome, by, on, point: my_rect.meeting_point(their_rect) });
            }
        }
    }
}

/// A frame's kinds of box, less those that carry a hit which is spent.
#[inline]
fn usable(frame: &Frame, spent: u32) -> u32 {
    match frame.hit {
        Some(hit) if spent >> hit.0 & 1 == 0 => frame.kinds,
        _ => frame.kinds & !BoxKind::HITTING,
    }
}

impl<'a> Tick<'a> {
    /// The hit that a body's frame carries.
    pub(super) fn carried(&self, at: At) -> Option<(HitId, &'a Hit)> {
        self.frame_of(at).hit.map(|id| (id, self.move_of(at).hit(id)))
    }

    /// Uses up a body's hit. A durable projectile loses a point instead, and can hit again.
    pub(super) fn spend(&mut self, at: At) {
        let hit = self.frame_of(at).hit;
        let body = &mut self.state[at];
        match (&mut body.durability, hit) {
            (Some(durability), _) => *durability = durability.saturating_sub(1),
            (None, Some(hit)) => body.landed |= 1 << hit.0,
            (None, None) => {}
        }
    }

    /// Freezes overlap rather than add up, so the order in which they are dealt cannot matter.
    pub(super) fn stop(&mut self, at: At, ticks: u16) {
        let body = &mut self.state[at];
        body.hitstop = body.hitstop.max(ticks);
    }
}
