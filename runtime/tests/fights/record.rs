//! What happened in a fight. Ticks count from 1; tick 0 is the start.

use kumite_engine::data::{BoxKind, Occasion};
use kumite_engine::sim::{At, Body};
use kumite_engine::{Cue, CueKind, Fix, Match, Rect, Rules, Slot};

pub struct Record {
    pub rules: Rules,
    pub states: Vec<Match>,
    pub cues: Vec<Cue>,
}

/// Something that came of a contact, and who did it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Hit(Slot),
    /// This player's strike was blocked.
    Blocked(Slot),
    Counter(Slot),
    Throw(Slot),
    ThrowBreak(Slot),
    Parry(Slot),
    Clash(Slot),
    Armor(Slot),
    Reflect(Slot),
    GuardCrush(Slot),
    Dizzy(Slot),
    Freeze(Slot),
    Ko(Slot),
    TimeOut,
}

fn event(cue: &Cue) -> Option<Event> {
    let by = cue.by;
    Some(match cue.kind {
        CueKind::Hit { .. } => Event::Hit(by?),
        CueKind::Block { .. } => Event::Blocked(by?),
        CueKind::Occasion(occasion) => match occasion {
            Occasion::Counter => Event::Counter(by?),
            Occasion::Throw => Event::Throw(by?),
            Occasion::ThrowBreak => Event::ThrowBreak(by?),
            Occasion::Parry => Event::Parry(by?),
            Occasion::Clash => Event::Clash(by?),
            Occasion::Armor => Event::Armor(by?),
            Occasion::Reflect => Event::Reflect(by?),
            Occasion::GuardCrush => Event::GuardCrush(by?),
            Occasion::Dizzy => Event::Dizzy(by?),
            Occasion::Freeze => Event::Freeze(by?),
            Occasion::Ko => Event::Ko(by?),
            Occasion::TimeOut => Event::TimeOut,
            Occasion::Round | Occasion::Fight => return None,
        },
        CueKind::Limit(limit) => panic!("on tick {}, {limit}", cue.tick),
        CueKind::RoundEnd | CueKind::MatchEnd | CueKind::Show => return None,
    })
}

impl Record {
    pub fn events(&self) -> Vec<Event> {
        self.cues.iter().filter_map(event).collect()
    }

    pub fn ticks_of(&self, wanted: Event) -> Vec<usize> {
        self.cues.iter().filter(|cue| event(cue) == Some(wanted)).map(|cue| cue.tick as usize).collect()
    }

    /// The damage of each hit, blocked or not.
    pub fn damages(&self) -> Vec<i32> {
        let damage = |cue: &Cue| match cue.kind {
            CueKind::Hit { damage } | CueKind::Block { damage } => Some(damage),
            _ => None,
        };
        self.cues.iter().filter_map(damage).collect()
    }

    pub fn last(&self) -> usize {
        self.states.len() - 1
    }

    pub fn end(&self) -> &Match {
        &self.states[self.last()]
    }

    /// The ticks on which something holds.
    pub fn ticks_when(&self, holds: impl Fn(usize) -> bool) -> Vec<usize> {
        (1..=self.last()).filter(|&tick| holds(tick)).collect()
    }

    pub fn body(&self, slot: Slot, tick: usize) -> &Body {
        self.states[tick].sides[slot].fighter()
    }

    pub fn x(&self, slot: Slot, tick: usize) -> Fix {
        self.body(slot, tick).position.x
    }

    pub fn y(&self, slot: Slot, tick: usize) -> Fix {
        self.body(slot, tick).position.y
    }

    /// How far to the right it went on this tick.
    pub fn step(&self, slot: Slot, tick: usize) -> Fix {
        self.x(slot, tick) - self.x(slot, tick - 1)
    }

    /// How far to the right it went in the whole fight.
    pub fn moved(&self, slot: Slot) -> Fix {
        self.x(slot, self.last()) - self.x(slot, 0)
    }

    /// From the first player to the second: negative once they have crossed.
    pub fn distance(&self, tick: usize) -> Fix {
        self.x(Slot::P2, tick) - self.x(Slot::P1, tick)
    }

    pub fn peak(&self, slot: Slot) -> Fix {
        (0..=self.last()).map(|tick| self.y(slot, tick)).max().unwrap()
    }

    pub fn boxes(&self, slot: Slot, tick: usize, kind: BoxKind) -> Vec<Rect> {
        let boxes = self.states[tick].boxes(&self.rules, At::fighter(slot));
        boxes.filter(|&(found, _)| found == kind).map(|(_, rect)| rect).collect()
    }

    pub fn has(&self, slot: Slot, tick: usize, kind: BoxKind) -> bool {
        !self.boxes(slot, tick, kind).is_empty()
    }

    pub fn doing(&self, slot: Slot, tick: usize) -> &str {
        &self.states[tick].move_of(&self.rules, At::fighter(slot)).id
    }

    /// The ticks on which the fighter began a move, or began its move again.
    fn beginnings(&self, slot: Slot) -> Vec<usize> {
        self.ticks_when(|tick| {
            let (before, now) = (self.body(slot, tick - 1), self.body(slot, tick));
            now.move_id != before.move_id || now.time < before.time
        })
    }

    /// Every move that it began, in order.
    pub fn moves(&self, slot: Slot) -> Vec<&str> {
        self.beginnings(slot).into_iter().map(|tick| self.doing(slot, tick)).collect()
    }

    /// Of those, the ones that have a class.
    pub fn attacks(&self, slot: Slot) -> Vec<&str> {
        let fighter = &self.rules.fighters[slot];
        self.moves(slot).into_iter().filter(|id| fighter.get(fighter.find(id).unwrap()).class != 0).collect()
    }

    pub fn began(&self, slot: Slot, id: &str) -> Option<usize> {
        self.beginnings(slot).into_iter().find(|&tick| self.doing(slot, tick) == id)
    }

    pub fn reaction(&self, slot: Slot, tick: usize) -> Option<&str> {
        self.states[tick].sides[slot].stun.map(|stun| self.rules.game.reaction_name(stun.reaction))
    }

    /// The reactions that it went through, without repeats.
    pub fn reactions(&self, slot: Slot) -> Vec<&str> {
        let mut names: Vec<&str> = (0..=self.last()).filter_map(|tick| self.reaction(slot, tick)).collect();
        names.dedup();
        names
    }

    pub fn is_free(&self, slot: Slot, tick: usize) -> bool {
        self.states[tick].is_free(&self.rules, slot)
    }

    /// The first tick on which it was free again.
    pub fn freed(&self, slot: Slot) -> usize {
        self.ticks_when(|tick| self.is_free(slot, tick) && !self.is_free(slot, tick - 1))[0]
    }

    pub fn longest_combo(&self, slot: Slot) -> u16 {
        self.states.iter().map(|state| state.combo(slot)).max().unwrap()
    }

    pub fn health_lost(&self, slot: Slot) -> i32 {
        self.states[0].sides[slot].health - self.end().sides[slot].health
    }
}
