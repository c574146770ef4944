//! The match, and one file for each phase of its tick.
//!
//! Neither slot is favoured because of one habit: a loop over both players changes only the player
//! whose turn it is, and reads the other only through what was noted before the loop began.
//!
//! What runs on every tick is inlined once for each player, and what seldom runs is kept out of line.

mod actions;
mod carry;
mod choose;
mod chord;
mod clashes;
mod contacts;
mod cues;
mod digest;
mod events;
mod likeness;
mod motion;
mod outlook;
mod playback;
mod push;
mod reactions;
mod readings;
mod round;
mod setup;
mod spawned;
mod state;
mod strikes;
mod throws;
mod timers;

pub use cues::{Cue, CueKind, Cues, Limit, Miss, Note, Refusal};
pub use digest::{CHECKPOINT_INTERVAL, CheckpointRecorder, DIGEST_VERSION, compute_digest};
pub(crate) use likeness::KeyDetail;
pub(crate) use outlook::Outlook;
pub use readings::Seen;
pub use setup::{Mode, Setup};
pub use state::{At, Body, Hold, Match, Playhead, RoundPhase, Side, Stun};

use crate::input::Input;
use crate::rules::{Fighter, Frame, Move, Rules, Senses};
use crate::units::{Fix, Slot};

/// Advances the match by one tick. `cues` is emptied, and then says what happened.
pub fn step(rules: &Rules, state: &mut Match, inputs: [Input; 2], cues: &mut Cues) {
    state.tick += 1;
    cues.begin(state.tick);
    let tick = &mut Tick::new(rules, state, cues);
    timers::record_input(tick, inputs);
    if timers::count_down(tick) {
        choose::moves(tick);
        events::run_frame_rules(tick);
        tick.late = true;
        motion::advance(tick);
        push::separate(tick);
        contacts::settle(tick);
        events::run_contact_rules(tick);
        spawned::commit(tick);
        throws::drop_abandoned(tick);
    }
    round::advance(tick);
}

/// One tick in progress.
struct Tick<'a> {
    rules: &'a Rules,
    state: &'a mut Match,
    cues: &'a mut Cues,
    /// Each fighter as it was when the tick began.
    seen: [Seen; 2],
    /// Whether a move that starts now is too late for this to count as its first tick.
    late: bool,
    /// How far pushback moved each fighter on this tick.
    slides: [Fix; 2],
    teleported: bool,
    /// The actions that each player has run on this tick, and the entity whose hit is being resolved. They tell
    /// repeated evaluations of one `random` call apart.
    action_counts: [u32; 2],
    attacker_index: u8,
    /// Whether one of a fighter's own `tick` rules is running, as it would in any move.
    in_fighter_tick_rule: bool,
    /// Only while a CPU's conditions are read.
    senses: Option<&'a Senses>,
}

impl<'a> Tick<'a> {
    #[inline]
    fn new(rules: &'a Rules, state: &'a mut Match, cues: &'a mut Cues) -> Self {
        let seen = [Seen::fighter(state, Slot::P1), Seen::fighter(state, Slot::P2)];
        Self {
            rules,
            state,
            cues,
            seen,
            late: false,
            slides: [Fix::ZERO; 2],
            teleported: false,
            action_counts: [0; 2],
            attacker_index: 0,
            in_fighter_tick_rule: false,
            senses: None,
        }
    }

    /// Does the same for both players. Unlike a loop, it compiles to code that knows which is which.
    #[inline(always)]
    fn each_player(&mut self, action: impl Fn(&mut Self, Slot)) {
        action(self, Slot::P1);
        action(self, Slot::P2);
    }

    /// The same for both fighters, and then for all that they have spawned.
    #[inline(always)]
    fn each_body(&mut self, action: impl Fn(&mut Self, At)) {
        action(self, At::fighter(Slot::P1));
        action(self, At::fighter(Slot::P2));
        for at in self.state.spawned() {
            action(self, at);
        }
    }

    #[inline]
    fn fighter(&self, slot: Slot) -> &'a Fighter {
        &self.rules.fighters[slot]
    }

    #[inline]
    fn move_of(&self, at: At) -> &'a Move {
        self.state.move_of(self.rules, at)
    }

    #[inline]
    fn frame_of(&self, at: At) -> &'a Frame {
        self.state.frame_of(self.rules, at)
    }
}
