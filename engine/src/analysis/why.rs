//! Why a stretch of a match went as it did, in plain sentences.

mod contacts;
mod presses;
mod whiffs;

use super::{Activity, MeterCell, Moment};
use crate::sim::{At, CueKind};
use crate::units::{Fix, Slot};
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// A press started a move.
    Start,
    /// A press gave no move, or a lesser one.
    Refusal,
    /// Boxes met, and something came of it.
    Contact,
    /// An attack touched nothing, or did less than the table says; a guard or a combo failed.
    Miss,
    /// The data ran into a limit.
    Limit,
}

/// One thing that did or did not happen, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The ticks that it is about.
    pub ticks: RangeInclusive<u32>,
    pub topic: Topic,
    pub text: String,
}

impl Reason {
    fn on(moment: &Moment, topic: Topic, text: String) -> Self {
        Self { ticks: moment.tick()..=moment.tick(), topic, text }
    }
}

/// Every reason in these moments, in order. The first moment is only what the second is compared with.
pub fn why(moments: &[Moment]) -> Vec<Reason> {
    let mut reasons: Vec<Reason> = Vec::new();
    let on_ticks = (1..moments.len()).flat_map(|now| {
        let limits = moments[now].cues.iter().filter_map(move |cue| {
            let CueKind::Limit(limit) = cue.kind else { return None };
            Some(Reason::on(&moments[now], Topic::Limit, format!("A limit was reached: {limit}.")))
        });
        contacts::explain(&moments[..=now]).into_iter().chain(limits)
    });
    for reason in on_ticks {
        // What goes on failing for several ticks is said once.
        let mut recent = reasons.iter_mut().rev().take(4).filter(|_| reason.topic != Topic::Contact);
        match recent.find(|it| it.text == reason.text && it.ticks.end() + 1 >= *reason.ticks.start()) {
            Some(earlier) => earlier.ticks = *earlier.ticks.start()..=*reason.ticks.end(),
            None => reasons.push(reason),
        }
    }
    reasons.extend(whiffs::explain(moments));
    reasons.extend(Slot::BOTH.into_iter().flat_map(|slot| presses::explain(moments, slot)));
    reasons.sort_by_key(|reason| (*reason.ticks.start(), reason.topic));
    reasons
}

/// What a fighter is doing, as in `Sweep, frame 3 of 5, active`.
pub fn doing(moment: &Moment, slot: Slot) -> String {
    let (body, shown, cell) =
        (moment.fighter(slot), moment.move_of(At::fighter(slot)), MeterCell::after(moment, slot));
    let mut parts = vec![shown.name().to_owned()];
    match moment.state.sides[slot].stun.and_then(|stun| stun.left) {
        Some(left) => parts.push(format!("{} for {left} more", cell.activity.word())),
        None if cell.activity == Activity::Free => parts.push("free".into()),
        None => parts.push(format!(
            "frame {} of {}, {}",
            body.frame + 1,
            shown.frames.len(),
            cell.activity.word()
        )),
    }
    parts.extend((body.hitstop > 0).then(|| format!("hitstop {}", body.hitstop)));
    parts.extend(cell.invulnerable.then(|| "invulnerable".into()));
    parts.join(", ")
}

fn player(slot: Slot) -> &'static str {
    ["P1", "P2"][slot]
}

fn ticks(count: impl Into<u32>) -> String {
    match count.into() {
        1 => "1 tick".into(),
        count => format!("{count} ticks"),
    }
}

/// A distance to a tenth, rounded up so that a miss is never by nothing.
fn units(distance: Fix) -> String {
    let rounded = (distance.to_num::<f64>() * 10.0).ceil() / 10.0;
    format!("{rounded} {}", if rounded == 1.0 { "unit" } else { "units" })
}
