//! What each move was used for in some matches, and what came of it.

use crate::ai::{Hands, Intent};
use crate::data::Occasion;
use crate::rules::{MoveId, Rules};
use crate::sim::{CueKind, Cues, Match, Playhead, RoundPhase};
use crate::units::Slot;

/// One move's totals. What follows from a move without a press, as a throw's end or a projectile, counts as its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveUse {
    pub uses: u64,
    /// The uses that hit, and those that were blocked.
    pub hits: u64,
    pub blocked: u64,
    /// What its own blows dealt.
    pub damage: u64,
    /// The damage of the combos that it began, and its chip damage.
    pub gained: u64,
    /// The damage of the combos that began by hitting the fighter out of it.
    pub lost: u64,
    /// Its most damaging combo, or failing any its first use.
    pub best: Option<Example>,
}

/// Where to see something happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    pub damage: u64,
    /// The caller's number for the match.
    pub game: u64,
    pub tick: u32,
}

impl MoveUse {
    pub fn add(&mut self, other: &Self) {
        self.uses += other.uses;
        self.hits += other.hits;
        self.blocked += other.blocked;
        self.damage += other.damage;
        self.gained += other.gained;
        self.lost += other.lost;
        other.best.into_iter().for_each(|example| self.offer(example));
    }

    fn offer(&mut self, example: Example) {
        if self.best.is_none_or(|best| example.damage > best.damage) {
            self.best = Some(example);
        }
    }
}

#[derive(Clone, Copy)]
struct Combo {
    opener: MoveId,
    /// What the victim was doing.
    punished: Option<MoveId>,
    so_far: Example,
}

#[derive(Clone, Default)]
struct Watched {
    /// The fighter's, on the last tick.
    before: Playhead,
    /// The move last pressed, and whether the fighter is still committed to it.
    last: Option<MoveId>,
    committed: bool,
    /// The combo that this player is landing.
    combo: Option<Combo>,
}

/// Watches matches between two fighters, tick by tick.
pub struct MoveCounter {
    /// For each player and move; none for a move that is never pressed.
    pub totals: [Vec<Option<MoveUse>>; 2],
    /// Whether each move's latest use has yet to touch anything.
    untouched: [Vec<bool>; 2],
    players: [Watched; 2],
    game: u64,
}

impl MoveCounter {
    pub fn new(rules: &Rules) -> Self {
        let totals = rules.fighters.each_ref().map(|fighter| {
            let mut totals = vec![None; fighter.moves.len()];
            for intent in Hands::repertoire(fighter) {
                if let Intent::Move { id, .. } = intent {
                    totals[id.index()] = Some(MoveUse::default());
                }
            }
            totals
        });
        let untouched = totals.each_ref().map(|totals| vec![false; totals.len()]);
        Self { totals, untouched, players: Default::default(), game: 0 }
    }

    pub fn begin_match(&mut self, game: u64) {
        (self.players, self.game) = (Default::default(), game);
    }

    fn of(&mut self, slot: Slot, id: MoveId) -> Option<&mut MoveUse> {
        self.totals[slot][id.index()].as_mut()
    }

    pub fn watch(&mut self, rules: &Rules, state: &Match, cues: &Cues) {
        if !matches!(state.phase, RoundPhase::Fight | RoundPhase::Finish { .. }) {
            return self.players = Default::default();
        }
        let changed = Slot::BOTH.map(|slot| self.note_start(state, slot));
        for cue in cues.iter() {
            let (damage, blocked) = match cue.kind {
                CueKind::Hit { damage } => (damage, false),
                CueKind::Block { damage } => (damage, true),
                CueKind::Occasion(Occasion::Throw) => (0, false),
                _ => continue,
            };
            let Some(slot) = cue.by else { continue };
            // A reflected projectile came of the other fighter's move, which is not this one's to count.
            let own = cue.during.filter(|&id| cue.art == slot && self.of(slot, id).is_some());
            if let Some(id) = own.or(self.players[slot].last) {
                self.note_blow(state, slot, id, damage.max(0) as u64, blocked);
            }
        }
        for slot in Slot::BOTH.into_iter().filter(|&slot| changed[slot]) {
            let helpless = state.sides[slot].stun.is_some() || state.is_held(slot);
            if !helpless {
                self.players[slot.other()].combo = None;
            }
            if state.sides[slot].stun.is_some() || state.is_free(rules, slot) {
                self.players[slot].committed = false;
            }
        }
    }

    /// Says whether the fighter has begun another move.
    fn note_start(&mut self, state: &Match, slot: Slot) -> bool {
        let body = state.sides[slot].fighter();
        let before = std::mem::replace(&mut self.players[slot].before, body.playhead());
        if !body.has_begun_since(before) {
            return false;
        }
        // A move can be over within its first tick, as a throw that takes hold is.
        let passed_through =
            Some(body.previous).filter(|&previous| previous != before.move_id && state.tick > 1);
        let example = Example { damage: 0, game: self.game, tick: state.tick };
        for id in passed_through.into_iter().chain([body.move_id]) {
            if let Some(total) = self.of(slot, id) {
                total.uses += 1;
                total.offer(example);
                self.untouched[slot][id.index()] = true;
                (self.players[slot].last, self.players[slot].committed) = (Some(id), true);
            }
        }
        true
    }

    fn note_blow(&mut self, state: &Match, slot: Slot, id: MoveId, damage: u64, blocked: bool) {
        let first = std::mem::take(&mut self.untouched[slot][id.index()]);
        let Some(total) = self.of(slot, id) else { return };
        total.hits += u64::from(first && !blocked);
        total.blocked += u64::from(first && blocked);
        total.damage += damage;
        if blocked {
            total.gained += damage;
            return self.players[slot].combo = None;
        }
        let victim = &self.players[slot.other()];
        let punished = victim.last.filter(|_| victim.committed);
        let so_far = Example { damage: 0, game: self.game, tick: state.tick };
        let combo = self.players[slot].combo.get_or_insert(Combo { opener: id, punished, so_far });
        combo.so_far.damage += damage;
        let combo = *combo;
        if let Some(opener) = self.of(slot, combo.opener) {
            opener.gained += damage;
            opener.offer(combo.so_far);
        }
        if let Some(punished) = combo.punished.and_then(|id| self.of(slot.other(), id)) {
            punished.lost += damage;
        }
    }
}
