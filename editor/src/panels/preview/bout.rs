//! The preview's match: who plays it, and whether it is playing, looping or waiting.

use super::opponent::{CpuOpponent, Fired};
use super::settings::Settings;
use crate::lab::Playback;
use kumite_engine::{Cue, Input, Rules, Setup, Slot};
use kumite_runtime::Session;
use kumite_runtime::dummy::Dummy;
use kumite_runtime::session::LULL_TICKS;
use std::rc::Rc;

/// How long an exchange is given to die down, since a jumping dummy's never does.
const SETTLE_TICKS: u32 = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Motion {
    /// Stopped by the designer, on a tick that is to be looked at.
    Paused,
    /// Stopped because nothing is going on.
    Resting,
    Playing,
    /// Playing until the recording has ended and nothing is going on.
    Settling,
}

struct Loop {
    /// The last busy tick of the exchange when the loop began. An edit can make it run on.
    end: u32,
    /// The designer's own pin, which the loop's replaces while it lasts.
    pin_before: Option<u32>,
}

pub(super) struct Bout {
    session: Session,
    setup: Setup,
    watched: Option<Rc<Playback>>,
    /// None when the CPU or a second player plays the opponent.
    dummy: Option<Dummy>,
    cpu: Option<CpuOpponent>,
    motion: Motion,
    /// The new ticks played since it began to settle.
    settled_for: u32,
    looping: Option<Loop>,
    revision: u64,
}

fn dummy_of(settings: &Settings) -> Option<Dummy> {
    settings.dummy().map(|habits| Dummy::new(Slot::P2, habits))
}

impl Bout {
    pub fn new(rules: Rules, settings: &Settings) -> Self {
        let setup = settings.setup(&rules);
        let cpu = settings.cpu().map(|level| CpuOpponent::new(&rules, level));
        let recorded = settings.watched.as_ref().map_or(&[][..], |watched| &watched.inputs);
        let mut session = Session::of_recording(rules, setup, recorded);
        if let Some(watched) = &settings.watched {
            session.seek(watched.from);
        }
        Self {
            session,
            setup,
            watched: settings.watched.clone(),
            dummy: dummy_of(settings),
            cpu,
            motion: if settings.watched.is_some() { Motion::Settling } else { Motion::Resting },
            settled_for: 0,
            looping: None,
            revision: 0,
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Goes up whenever the recording changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn dummy(&self) -> Option<&Dummy> {
        self.dummy.as_ref()
    }

    /// Whether the other keys play the opponent.
    pub fn has_second_player(&self) -> bool {
        self.dummy.is_none() && self.cpu.is_none()
    }

    pub fn fired(&self) -> Option<&Fired> {
        self.cpu.as_ref()?.fired_before(self.now())
    }

    /// Whether these are its fighters, stage and start, however they have been edited.
    pub fn is_between(&self, rules: &Rules, settings: &Settings) -> bool {
        let own = self.session.latest_rules();
        own.stage.id == rules.stage.id
            && Slot::BOTH.iter().all(|&slot| own.fighters[slot].id == rules.fighters[slot].id)
            && self.setup == settings.setup(own)
            && self.watched == settings.watched
    }

    /// Plays the exchange again if the rules or the dummy have changed, and says whether they had.
    pub fn follow(&mut self, rules: &Rules, settings: &Settings) -> bool {
        let same_level = self.cpu.as_ref().map(CpuOpponent::level) == settings.cpu();
        let unchanged = self.session.latest_rules().is_same(rules)
            && same_level
            && self.dummy.as_ref().map(|dummy| &dummy.habits) == settings.dummy().as_ref();
        if unchanged {
            return false;
        }
        (self.setup, self.dummy) = (settings.setup(rules), dummy_of(settings));
        if !same_level {
            self.cpu = settings.cpu().map(|level| CpuOpponent::new(rules, level));
        }
        // What the CPU pressed stays unless its table has changed, so that an edit changes one thing.
        let [old, new] = [self.session.latest_rules(), rules].map(|it| &it.fighters[Slot::P2].cpu.file);
        self.replay(rules.clone(), !same_level || old != new);
        if self.motion == Motion::Resting && !self.session.is_calm(self.now()) {
            self.set_motion(Motion::Settling);
        }
        true
    }

    fn replay(&mut self, rules: Rules, cpu_rethinks: bool) {
        self.session.revise_from_pin(rules, |rules, state, [_, held]| {
            if let Some(cpu) = self.cpu.as_mut().filter(|_| cpu_rethinks) {
                *held = cpu.input(rules, state);
            }
            self.dummy.iter_mut().for_each(|dummy| dummy.revise(rules, state, held));
        });
        self.revision += 1;
    }

    pub fn now(&self) -> u32 {
        self.session.state().tick
    }

    pub fn motion(&self) -> Motion {
        self.motion
    }

    pub fn is_running(&self) -> bool {
        matches!(self.motion, Motion::Playing | Motion::Settling)
    }

    pub fn set_motion(&mut self, motion: Motion) {
        (self.motion, self.settled_for) = (motion, 0);
    }

    pub fn pause_or_resume(&mut self) {
        self.set_motion(if self.is_running() { Motion::Paused } else { Motion::Playing });
    }

    /// Pauses on a tick.
    pub fn go_to(&mut self, tick: u32) {
        self.set_motion(Motion::Paused);
        if tick != self.now() {
            self.session.seek(tick);
        }
    }

    pub fn step_back(&mut self) {
        self.go_to(self.now().saturating_sub(1));
    }

    /// None goes back to the start of whichever exchange is on screen. A loop always has a pin.
    pub fn choose_pin(&mut self, pin: Option<u32>) {
        match (&mut self.looping, pin) {
            (Some(looping), Some(pin)) => {
                (looping.pin_before, looping.end) = (Some(pin), looping.end.max(pin))
            }
            (looping, _) => *looping = None,
        }
        self.session.choose_pin(pin);
    }

    pub fn toggle_pin(&mut self) {
        self.choose_pin(self.session.chosen_pin().is_none().then_some(self.now()));
    }

    pub fn is_looping(&self) -> bool {
        self.looping.is_some()
    }

    /// Plays the exchange on screen over and over, from its pin.
    pub fn set_looping(&mut self, looping: bool) {
        if let Some(ended) = self.looping.take() {
            self.session.choose_pin(ended.pin_before);
            if self.is_running() {
                self.set_motion(Motion::Settling);
            }
        }
        if let Some(exchange) = self.session.exchange().filter(|_| looping) {
            self.looping = Some(Loop { end: *exchange.end(), pin_before: self.session.chosen_pin() });
            self.session.choose_pin(Some(self.session.pin()));
            // An old exchange was played under old rules, and it is the present ones that are being tuned.
            self.replay(self.session.latest_rules().clone(), false);
            self.set_motion(Motion::Playing);
        }
    }

    /// Whether nothing has been going on for a lull.
    fn has_died_down(&self) -> bool {
        (self.now().saturating_sub(LULL_TICKS)..=self.now()).all(|tick| self.session.is_calm(tick))
    }

    /// Plays the next tick of the recording, or a new one. While the match plays, a key takes over from there.
    pub fn play_tick(&mut self, mut held: [Input; 2]) -> Vec<Cue> {
        if !self.has_second_player() {
            held[Slot::P2] = Input::NONE;
        }
        let takes_over = self.is_running() && held != [Input::NONE; 2];
        if takes_over && self.is_looping() {
            self.set_looping(false);
            self.set_motion(Motion::Playing);
        }
        if let Some(Loop { end, .. }) = self.looping
            && self.is_running()
            && (self.now() >= end + LULL_TICKS && self.has_died_down() || self.now() >= end + SETTLE_TICKS)
        {
            self.session.seek(self.session.pin());
        }
        let recorded = if takes_over { None } else { self.session.step_forward().map(<[Cue]>::to_vec) };
        let cues = recorded.unwrap_or_else(|| self.record(held));
        if self.motion == Motion::Settling
            && !self.is_looping()
            && self.now() == *self.session.ticks().end()
            && (self.has_died_down() || self.settled_for >= SETTLE_TICKS)
        {
            self.set_motion(Motion::Resting);
        }
        cues
    }

    fn record(&mut self, mut held: [Input; 2]) -> Vec<Cue> {
        if let Some(dummy) = &mut self.dummy {
            held[Slot::P2] = dummy.input(self.session.rules(), self.session.state());
        }
        if let Some(cpu) = &mut self.cpu {
            held[Slot::P2] = cpu.input(self.session.rules(), self.session.state());
        }
        self.revision += 1;
        self.settled_for += 1;
        self.session.advance(held).to_vec()
    }

    /// Records these inputs of the first player and all that follows from them, and then plays it.
    pub fn perform(&mut self, inputs: &[Input]) {
        let start = self.now();
        for &input in inputs {
            self.record([input, Input::NONE]);
        }
        self.set_motion(Motion::Settling);
        while self.is_running() {
            self.play_tick([Input::NONE; 2]);
        }
        // The walk in is not what the designer came to see.
        let first_busy = self.session.exchange().map_or(start, |exchange| *exchange.start());
        self.session.seek(first_busy.saturating_sub(LULL_TICKS / 2).max(start));
        self.set_motion(Motion::Settling);
    }
}
