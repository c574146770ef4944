//! By how much an attack that touched nothing missed.

use super::{Moment, Reason, Topic, player, units};
use crate::data::{BoxKind, GrabKind, Occasion, Outcome};
use crate::sim::{At, CueKind, Note};
use crate::units::{Facing, Fix, Rect};

/// How near an attack came on one tick. The least is the nearest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Approach {
    /// The gap in all, and in words.
    Apart(Fix, String),
    /// The opponent had no box that the table lets it reach.
    Untouchable(String),
}

/// One hit of one move, for as long as its boxes are out.
struct Swing<'a> {
    at: At,
    name: &'a str,
    hit: (&'a str, usize),
    first: u32,
    last: u32,
    nearest: Option<Approach>,
    touched: bool,
}

pub(super) fn explain(moments: &[Moment]) -> Vec<Reason> {
    let mut swings: Vec<Swing> = Vec::new();
    for (before, now) in moments.iter().zip(moments.iter().skip(1)) {
        for at in now.state.bodies() {
            let (doing, frame) = (now.move_of(at), now.state.frame_of(&now.rules, at));
            let Some(hit) = frame.hit.filter(|&hit| frame.reaches_out && !doing.hit(hit).harmless) else {
                continue;
            };
            let (tick, hit) = (now.tick(), (doing.id.as_str(), hit.index()));
            let going_on = swings.iter().rposition(|it| it.at == at && it.hit == hit && it.last + 1 == tick);
            let place = going_on.unwrap_or_else(|| {
                let name = doing.name();
                swings.push(Swing { at, name, hit, first: tick, last: tick, nearest: None, touched: false });
                swings.len() - 1
            });
            let swing = &mut swings[place];
            swing.last = tick;
            swing.touched |= frame.hit.is_some_and(|hit| !now.state[at].can_land(hit));
            // A projectile's boxes count from the tick after it is spawned.
            if at.is_fighter() || before.state.spawned().any(|it| it == at) {
                swing.nearest = swing.nearest.take().into_iter().chain(approach(now, at)).min();
            }
        }
        // On the tick that it touches, a body can already be gone or in another move.
        for swing in swings.iter_mut().filter(|swing| swing.last + 1 >= now.tick()) {
            let threw = now.caused(swing.at.slot).any(|kind| kind == CueKind::Occasion(Occasion::Throw));
            swing.touched |= threw
                || now.notes.iter().any(|note| match *note {
                    Note::Overlap { by, on, outcome, .. } => {
                        by == swing.at || on == swing.at && outcome != Outcome::Hit
                    }
                    Note::Missed { by, .. } => by == swing.at,
                    _ => false,
                });
        }
    }
    let end = moments.last().map_or(0, Moment::tick);
    swings.into_iter().filter(|swing| !swing.touched).filter_map(|swing| swing.reason(end)).collect()
}

impl Swing<'_> {
    /// None for a projectile that is still flying at the `end`.
    fn reason(self, end: u32) -> Option<Reason> {
        let (Approach::Apart(_, how) | Approach::Untouchable(how)) = self.nearest?;
        let verb = if self.last == end { "has not reached" } else { "whiffed" };
        let text = format!("{}'s {} {verb}: {how}.", player(self.at.slot), self.name);
        (self.at.is_fighter() || self.last < end).then_some(Reason {
            ticks: self.first..=self.last,
            topic: Topic::Miss,
            text,
        })
    }
}

fn approach(now: &Moment, at: At) -> Option<Approach> {
    let (state, rules, victim) = (&now.state, &now.rules, now.state.team(at).other());
    let hit = now.move_of(at).hit(state.frame_of(rules, at).hit?);
    if let Some(grab) = hit.grab.filter(|grab| grab.kind == GrabKind::Range) {
        let short = state[at].position.x.dist(now.fighter(victim).position.x) - grab.range;
        let how = format!("{} was {} beyond its range of {}", player(victim), units(short), grab.range);
        return Some(Approach::Apart(short, how));
    }
    let lands = |mine, theirs| {
        matches!(rules.game.contacts.outcome(mine, theirs), Some(Outcome::Hit | Outcome::Throw))
    };
    let own: Vec<_> = state.boxes(rules, at).filter(|(kind, _)| kind.bit() & BoxKind::HITTING != 0).collect();
    let pairs = own
        .iter()
        .flat_map(|&mine| state.boxes(rules, At::fighter(victim)).map(move |theirs| (mine, theirs)));
    let nearest = pairs.filter(|(mine, theirs)| lands(mine.0, theirs.0)).map(|(mine, theirs)| {
        let (gap, way) = gap(mine.1, theirs.1, state[at].facing);
        Approach::Apart(
            gap,
            format!("its {} box {way} {}'s {} box", mine.0.word(), player(victim), theirs.0.word()),
        )
    });
    nearest.min().or_else(|| {
        let (mine, _) = *own.first()?;
        let needed = BoxKind::ALL.iter().find(|&&theirs| theirs != BoxKind::Parry && lands(mine, theirs));
        let (doing, needed) = (now.move_of(At::fighter(victim)).name(), needed?.word());
        Some(Approach::Untouchable(format!("{} had no {needed} box, in {doing}", player(victim))))
    })
}

/// How far apart two boxes are, and which way `mine` is off.
fn gap(mine: Rect, theirs: Rect, facing: Facing) -> (Fix, String) {
    let [left, right] = if facing == Facing::Right { ["short of", "beyond"] } else { ["beyond", "short of"] };
    let ways = [
        (theirs.min.x - mine.max.x, left),
        (mine.min.x - theirs.max.x, right),
        (mine.min.y - theirs.max.y, "above"),
        (theirs.min.y - mine.max.y, "below"),
    ];
    let off: Vec<_> = ways.into_iter().filter(|(gap, _)| *gap > 0).collect();
    let words: Vec<String> = off.iter().map(|&(gap, way)| format!("{} {way}", units(gap))).collect();
    let how = if off.is_empty() {
        "only touched the edge of".into()
    } else {
        format!("was {}", words.join(" and "))
    };
    (off.iter().map(|(gap, _)| *gap).sum(), how)
}
