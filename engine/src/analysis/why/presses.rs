//! What each press started, or why it gave no move or a lesser one.

use super::{Moment, Reason, Topic, player, ticks, units};
use crate::data::{CancelOn, Stance};
use crate::input::Command;
use crate::rules::{Cancel, Move};
use crate::sim::{At, Note, Refusal};
use crate::units::{Fix, Slot};
use std::collections::BTreeMap;

/// From further out of range than this, a close move was not what the player meant.
const NEARLY_CLOSE: Fix = Fix::const_from_int(12);
/// Two steps further apart than this were a walk, and not a try at a dash.
const NEARLY_TAPPED: u32 = 3;

/// A move that a press could have been meant for, on one tick.
#[derive(Clone, Copy)]
struct Wish<'a> {
    wanted: &'a Move,
    why: Refusal,
    /// A place among the moments.
    when: usize,
}

/// All that came of the presses of one tick.
#[derive(Default)]
struct Fate<'a> {
    wishes: Vec<Wish<'a>>,
    started: Option<(&'a Move, usize)>,
}

pub(super) fn explain(moments: &[Moment], slot: Slot) -> Vec<Reason> {
    let mut fates: BTreeMap<u32, Fate> = BTreeMap::new();
    for (when, moment) in moments.iter().enumerate().skip(1) {
        let fighter = &moment.rules.fighters[slot];
        for note in &moment.notes {
            match *note {
                Note::Refused { slot: who, wanted, pressed, why } if who == slot => {
                    fates.entry(pressed).or_default().wishes.push(Wish {
                        wanted: fighter.get(wanted),
                        why,
                        when,
                    });
                }
                Note::Started { slot: who, started, pressed }
                    if who == slot && is_deliberate(fighter.get(started)) =>
                {
                    fates.entry(pressed).or_default().started = Some((fighter.get(started), when));
                }
                _ => {}
            }
        }
    }
    let story = Story { moments, slot };
    let mut reasons = Vec::new();
    for (&pressed, fate) in &fates {
        reasons.extend(fate.started.map(|(started, when)| story.start(pressed, started, when)));
        // The first button of a chord is not a press of its own.
        let chord = u32::from(moments[0].rules.game.timing.chord);
        let in_chord = |(_, later): (_, &Fate)| later.started.is_some_and(|(it, _)| is_chord(it));
        if !fates.range(pressed + 1..pressed + 1 + chord).any(in_chord) {
            reasons.extend(fate.disappointment().map(|wish| story.refusal(pressed, fate, wish)));
        }
    }
    reasons
}

/// Walking and jumping go without saying.
fn is_deliberate(subject: &Move) -> bool {
    subject.commands.iter().any(|command| command.buttons != 0 || command.motion.is_some())
}

fn is_chord(subject: &Move) -> bool {
    subject.commands.iter().any(|command| command.buttons.count_ones() > 1)
}

fn complexity(subject: &Move) -> impl Ord + use<> {
    subject.commands.iter().map(Command::complexity).max()
}

fn has_motion(subject: &Move) -> bool {
    subject.commands.iter().any(|command| command.motion.is_some())
}

impl Wish<'_> {
    /// How near the move came to starting; none if it was hardly what the press was for.
    fn nearness(&self) -> Option<u8> {
        let has_button = self.wanted.commands.iter().any(|command| command.buttons != 0);
        match self.why {
            Refusal::MotionLate(late) if !has_button => (late <= NEARLY_TAPPED).then_some(0),
            _ if !has_button => None,
            Refusal::Stance(_) | Refusal::FollowUpOnly => Some(0),
            Refusal::Busy if self.wanted.file.follow_up => Some(0),
            Refusal::Busy => Some(1),
            Refusal::OutsideWindow => Some(2),
            Refusal::CancelCondition => Some(3),
            _ => Some(4),
        }
    }

    /// Whether it would have been chosen over the move that did start.
    fn beats(&self, started: &Move) -> bool {
        let (own, other) = (complexity(self.wanted), complexity(started));
        match self.why {
            Refusal::TooFar { within, distance } => own >= other && distance - within <= NEARLY_CLOSE,
            Refusal::Meter { .. } | Refusal::Requires | Refusal::SpawnLimit => own >= other,
            Refusal::OutsideWindow | Refusal::CancelCondition => own >= other,
            Refusal::Stance(_) => own > other && has_motion(self.wanted),
            Refusal::Busy | Refusal::FollowUpOnly => own > other && !self.wanted.file.follow_up,
            Refusal::MotionLate(_) => own > other,
        }
    }
}

impl<'a> Fate<'a> {
    /// The move that the player most likely wanted and did not get.
    fn disappointment(&self) -> Option<Wish<'a>> {
        let in_question = |wish: &&Wish| {
            wish.nearness().is_some()
                && self.started.is_none_or(|(started, when)| wish.when == when && wish.beats(started))
        };
        // Of two moves with one input, the one that asks for nothing more is the likelier.
        let merit = |wish: &&Wish| {
            let is_plain = wish.wanted.requires.is_none()
                && wish.wanted.file.within.is_none()
                && wish.wanted.commands.iter().all(|command| !command.close);
            let is_usual = is_plain || wish.nearness() > Some(1) || has_motion(wish.wanted);
            (wish.nearness() > Some(0), is_usual, complexity(wish.wanted), wish.nearness(), is_plain)
        };
        // Reversed, so that of equals it is the earliest tick's.
        self.wishes.iter().rev().filter(in_question).max_by_key(merit).copied()
    }
}

/// One player's part in some moments.
struct Story<'a> {
    moments: &'a [Moment],
    slot: Slot,
}

impl Story<'_> {
    fn doing(&self, when: usize) -> &Move {
        self.moments[when].move_of(At::fighter(self.slot))
    }

    /// Of a move's inputs, the one that was held on a tick.
    fn input<'m>(&self, subject: &'m Move, pressed: u32) -> &'m str {
        let moment = self.moments.iter().find(|moment| moment.tick() == pressed);
        let was_held = |command: &Command| {
            moment.is_some_and(|it| {
                command.is_held(it.state.sides[self.slot].input.held, it.fighter(self.slot).facing)
            })
        };
        subject
            .file
            .input
            .get(subject.commands.iter().position(was_held).unwrap_or(0))
            .map_or("", |input| input)
    }

    fn start(&self, pressed: u32, started: &Move, when: usize) -> Reason {
        let (now, before) = (&self.moments[when], &self.moments[when - 1]);
        let mut text =
            format!("{}'s {} started {}", player(self.slot), self.input(started, pressed), started.name());
        let (left, body) = (self.doing(when - 1), before.fighter(self.slot));
        let cut_short = !before.is_free(self.slot) && u32::from(body.time) < left.ticks;
        if cut_short && self.cancels_into(when - 1, started).next().is_some() {
            text += &format!(", cancelling {}", left.name());
        }
        if now.tick() > pressed {
            text += &format!(", {} after the press", ticks(now.tick() - pressed));
        }
        Reason::on(now, Topic::Start, text + ".")
    }

    fn refusal(&self, pressed: u32, fate: &Fate, wish: Wish) -> Reason {
        let last = fate.wishes.iter().map(|it| it.when).max().unwrap_or(wish.when);
        let (name, input) = (wish.wanted.name(), self.input(wish.wanted, pressed));
        let (who, cause) = (player(self.slot), self.cause(wish, last));
        let text = match fate.started {
            Some((started, _)) => format!("{who} got {}, not {name} ({input}): {cause}.", started.name()),
            None if last + 1 == self.moments.len() => {
                format!("{who}'s {input} is waiting for {name}: {cause}.")
            }
            None => format!("{who}'s {input} gave no {name}: {cause}."),
        };
        Reason { ticks: pressed..=self.moments[last].tick(), topic: Topic::Refusal, text }
    }

    /// `last` is the last moment on which the press was in the buffer.
    fn cause(&self, Wish { wanted, why, when }: Wish, last: usize) -> String {
        // A lesser move, or a hit, may have replaced the move that was in the way.
        let when = if self.moments[when].fighter(self.slot).time <= 1 { when - 1 } else { when };
        match why {
            Refusal::MotionLate(late) => format!("the motion missed its window by {}", ticks(late)),
            Refusal::Stance(_) if self.moments[when].state.sides[self.slot].stun.is_some() => {
                self.busy(when, last)
            }
            Refusal::Stance(Stance::Air) => "it cannot start in the air".into(),
            Refusal::Stance(stance) => format!("it cannot start from the {} stance", stance.word()),
            Refusal::Busy => self.busy(when, last),
            Refusal::OutsideWindow => self.window(wanted, when, last),
            Refusal::CancelCondition => self.condition(wanted, when),
            Refusal::FollowUpOnly => "it is a follow-up, which only a cancel reaches".into(),
            Refusal::Meter { needs, has } => format!("it needs {needs} meter, and there is {has}"),
            Refusal::TooFar { within, distance } => {
                format!("the opponent was {} beyond its range of {within}", units(distance - within))
            }
            Refusal::Requires => {
                format!("it requires \"{}\"", wanted.file.requires.as_deref().unwrap_or_default())
            }
            Refusal::SpawnLimit => "as many of its projectiles as are allowed are already out".into(),
        }
    }

    fn busy(&self, when: usize, last: usize) -> String {
        let doing = self.doing(when);
        let cause = match self.moments[when].state.sides[self.slot].stun {
            Some(stun) => {
                format!("the fighter was in {}", self.moments[when].rules.game.reaction_name(stun.reaction))
            }
            None if doing.cancels.is_empty() => format!("{} has no cancel list", doing.name()),
            None => format!("it is not in the cancel list of {}", doing.name()),
        };
        let can_act = |moment: &Moment| {
            let begins = |note: &Note| matches!(note, Note::Started { slot, .. } if *slot == self.slot);
            moment.is_free(self.slot) || moment.notes.iter().any(begins)
        };
        let later = self.moments[last + 1..].iter().filter(|moment| !moment.fighter(self.slot).frozen);
        match later.enumerate().find(|(_, moment)| can_act(moment)) {
            Some((wait, moment)) if moment.is_free(self.slot) => {
                format!("{cause}, and the press was {} too early to follow it", ticks(wait as u32 + 1))
            }
            _ => cause,
        }
    }

    /// The entries of the cancel list that have a move, each with whether its window is open.
    fn cancels_into<'a>(
        &'a self,
        when: usize,
        wanted: &'a Move,
    ) -> impl Iterator<Item = (usize, &'a Cancel, bool)> {
        let (moment, doing) = (&self.moments[when], self.doing(when));
        let (body, id) = (moment.fighter(self.slot), moment.rules.fighters[self.slot].find(&wanted.id));
        let lists = move |cancel: &Cancel| id.is_some_and(|id| cancel.names(id, wanted.listed_class()));
        let left = (doing.ticks + 1).saturating_sub(body.time.into());
        doing.cancels.iter().enumerate().filter(move |(_, cancel)| lists(cancel)).map(
            move |(index, cancel)| {
                let on_frame = doing.frames[usize::from(body.frame)].cancels >> index & 1 != 0;
                (index, cancel, on_frame && cancel.last_ticks.is_none_or(|last| left <= u32::from(last)))
            },
        )
    }

    fn window(&self, wanted: &Move, when: usize, last: usize) -> String {
        let (doing, time) = (self.doing(when), |when: usize| self.moments[when].fighter(self.slot).time);
        let is_open = |&when: &usize| self.cancels_into(when, wanted).any(|(.., open)| open);
        let follows =
            |when: usize| self.doing(when - 1).id == self.doing(when).id && time(when - 1) <= time(when);
        let closed = (0..when).rev().take_while(|&earlier| follows(earlier + 1)).find(is_open);
        let opens = (when + 1..self.moments.len()).take_while(|&later| follows(later)).find(is_open);
        match (closed, opens.filter(|&opens| opens > last)) {
            (_, Some(opens)) => {
                let early = ticks(time(opens) - time(last));
                format!("the press was {early} too early for the cancel window of {}", doing.name())
            }
            (Some(closed), _) => {
                format!(
                    "the cancel window of {} closed {} earlier",
                    doing.name(),
                    ticks(time(when) - time(closed))
                )
            }
            (None, None) => format!("the cancel window of {} was not open", doing.name()),
        }
    }

    fn condition(&self, wanted: &Move, when: usize) -> String {
        let (doing, contact) = (self.doing(when), self.moments[when].fighter(self.slot).contact);
        let mut entries: Vec<_> = self.cancels_into(when, wanted).collect();
        entries.sort_by_key(|(.., open)| !open);
        let Some(&(index, cancel, _)) = entries.first() else { return "the cancel was not allowed".into() };
        if cancel.on & contact.unwrap_or(CancelOn::Whiff).bit() != 0 {
            let test = doing.file.cancels[index].condition.as_deref().unwrap_or_default();
            return format!("{} cancels into it only if \"{test}\"", doing.name());
        }
        let allowed: Vec<&str> =
            CancelOn::ALL.iter().filter(|on| cancel.on & on.bit() != 0).map(|on| on.word()).collect();
        let happened = match contact {
            Some(CancelOn::Hit) => "had hit",
            Some(CancelOn::Block) => "had been blocked",
            _ => "had touched nothing",
        };
        format!("{} cancels into it only on {}, and {happened}", doing.name(), allowed.join(" or "))
    }
}
