//! A match with its past: play on, rewind, and play the past again under changed rules.

use crate::cue_lifetime::{find_max_lifetime, has_expired};
use kumite_engine::{Cue, Cues, Fix, Input, Match, Rules, Setup, Slot, step};
use std::collections::VecDeque;
use std::ops::RangeInclusive;

/// Ten minutes can be rewound.
const KEPT_TICKS: u32 = 36_000;
const KEYFRAME_TICKS: u32 = 60;
/// How far back a pin is looked for when the designer has not set one.
const EXCHANGE_TICKS: u32 = 600;
/// A calm shorter than this, as after a dropped link, does not end an exchange.
pub const LULL_TICKS: u32 = 20;

/// Where on the stage practice begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Place {
    Midscreen,
    /// With the second player's back to the wall.
    TheirCorner,
    OwnCorner,
}

impl Place {
    /// The `centre` of a [`Setup`] in which this player is on the left.
    pub fn centre(self, rules: &Rules, left: Slot) -> Fix {
        let ahead = if left == Slot::P1 { rules.stage.half_width } else { -rules.stage.half_width };
        match self {
            Self::Midscreen => Fix::ZERO,
            Self::TheirCorner => ahead,
            Self::OwnCorner => -ahead,
        }
    }
}

/// A state, and the rules that the match ran under from there.
struct Keyframe {
    state: Match,
    rules: Rules,
}

/// A tick that has been played.
#[derive(Clone, Copy)]
struct Played {
    inputs: [Input; 2],
    /// Whether it ended with nothing going on.
    calm: bool,
}

pub struct Session {
    rules: Rules,
    state: Match,
    /// In order, and never empty. The first is as far back as the session goes.
    keyframes: VecDeque<Keyframe>,
    /// Each tick after the first keyframe, beyond the present too after a rewind.
    played: VecDeque<Played>,
    cues: Cues,
    recent: Vec<Cue>,
    chosen_pin: Option<u32>,
    /// The pin of the last edit. It holds until the match moves, or a drag would shift its own pin.
    edit_pin: Option<u32>,
}

impl Session {
    pub fn new(rules: Rules, setup: Setup) -> Self {
        Self::starting_at(Match::new(&rules, setup), rules)
    }

    /// At the start of a recording, all of which can be gone to.
    pub fn of_recording(rules: Rules, setup: Setup, inputs: &[[Input; 2]]) -> Self {
        let mut session = Self::new(rules, setup);
        session.played.extend(inputs.iter().map(|&inputs| Played { inputs, calm: false }));
        session.play_to(u32::MAX);
        session.seek(0);
        session
    }

    /// With no past.
    pub fn starting_at(state: Match, rules: Rules) -> Self {
        Self {
            keyframes: [Keyframe { state, rules: rules.clone() }].into(),
            rules,
            state,
            played: VecDeque::new(),
            cues: Cues::default(),
            recent: Vec::new(),
            chosen_pin: None,
            edit_pin: None,
        }
    }

    /// The rules of the tick on screen. In the past these can be older than [`Self::latest_rules`].
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn latest_rules(&self) -> &Rules {
        &self.keyframes[self.keyframes.len() - 1].rules
    }

    pub fn state(&self) -> &Match {
        &self.state
    }

    /// The cues that may still show something, up to the tick on screen.
    pub fn recent_cues(&self) -> &[Cue] {
        &self.recent
    }

    /// The cues of the tick on screen.
    pub fn latest_cues(&self) -> &[Cue] {
        &self.recent[self.recent.partition_point(|cue| cue.tick < self.state.tick)..]
    }

    /// The earliest state that can be gone to, and its rules.
    pub fn beginning(&self) -> (&Rules, &Match) {
        (&self.keyframes[0].rules, &self.keyframes[0].state)
    }

    /// The ticks that can be gone to.
    pub fn ticks(&self) -> RangeInclusive<u32> {
        let first = self.keyframes[0].state.tick;
        first..=first + self.played.len() as u32
    }

    fn played(&self, tick: u32) -> Option<&Played> {
        self.played.get(tick.checked_sub(self.ticks().start() + 1)? as usize)
    }

    /// What was held on a tick.
    pub fn inputs_at(&self, tick: u32) -> Option<[Input; 2]> {
        self.played(tick).map(|played| played.inputs)
    }

    /// Plays a new tick under the latest rules, dropping whatever future was rewound from.
    pub fn advance(&mut self, inputs: [Input; 2]) -> &[Cue] {
        let (first, now) = (*self.ticks().start(), self.state.tick);
        if now < *self.ticks().end() {
            self.reload(self.latest_rules().clone());
            self.played.truncate((now - first) as usize);
            self.chosen_pin = self.chosen_pin.filter(|&pin| pin <= now);
        }
        self.played.push_back(Played { inputs, calm: false });
        if self.played.len() as u32 > KEPT_TICKS + KEYFRAME_TICKS {
            self.keyframes.pop_front();
            self.played.drain(..(self.keyframes[0].state.tick - first) as usize);
        }
        self.step_forward();
        &self.cues
    }

    /// Plays the next recorded tick again, and gives its cues; none at the end of the recording.
    pub fn step_forward(&mut self) -> Option<&[Cue]> {
        let index = (self.state.tick - self.ticks().start()) as usize;
        step(&self.rules, &mut self.state, self.played.get(index)?.inputs, &mut self.cues);
        let (now, state) = (self.state.tick, &self.state);
        let at_rest = |slot| state.is_free(&self.rules, slot) && !state.sides[slot].fighter().airborne();
        self.played[index].calm = Slot::BOTH.into_iter().all(at_rest) && state.spawned().next().is_none();
        self.recent.extend(self.cues.iter());
        self.recent.retain(|cue| !has_expired(&self.rules, cue, now));
        self.edit_pin = None;
        let keyframe = &self.keyframes[self.keyframe_index(now)];
        if keyframe.state.tick == now {
            (self.state, self.rules) = (keyframe.state, keyframe.rules.clone());
        } else if now - keyframe.state.tick >= KEYFRAME_TICKS {
            self.keyframes.insert(
                self.keyframe_index(now) + 1,
                Keyframe { state: self.state, rules: self.rules.clone() },
            );
        }
        Some(&self.cues)
    }

    /// The last keyframe at or before a tick.
    fn keyframe_index(&self, tick: u32) -> usize {
        self.keyframes.partition_point(|keyframe| keyframe.state.tick <= tick).saturating_sub(1)
    }

    /// Goes to a tick, or to the nearest that there is.
    pub fn seek(&mut self, tick: u32) {
        // From early enough that the sparks in the air at that tick are known.
        let lifetime = find_max_lifetime(&self.keyframes[self.keyframe_index(tick)].rules);
        let keyframe = &self.keyframes[self.keyframe_index(tick.saturating_sub(lifetime))];
        (self.state, self.rules) = (keyframe.state, keyframe.rules.clone());
        self.recent.clear();
        self.edit_pin = None;
        self.play_to(tick);
    }

    fn play_to(&mut self, tick: u32) {
        while self.state.tick < tick && self.step_forward().is_some() {}
    }

    /// Goes on from the tick on screen under new rules. The past stays as it was.
    pub fn reload(&mut self, rules: Rules) {
        self.state = self.state.carried(&self.rules, &rules);
        let now = self.state.tick;
        self.keyframes.truncate(self.keyframes.partition_point(|keyframe| keyframe.state.tick < now));
        self.keyframes.push_back(Keyframe { state: self.state, rules: rules.clone() });
        self.rules = rules;
    }

    /// Returns to the pin, and plays the recorded inputs to the tick on screen under new rules.
    /// `revise` may change what is held on each tick, as a dummy that reacts must.
    /// After a rewind, the next ten seconds of the recording are revised too.
    pub fn revise_from_pin(&mut self, rules: Rules, mut revise: impl FnMut(&Rules, &Match, &mut [Input; 2])) {
        let (pin, now) = (self.pin(), self.state.tick);
        let (first, last) = self.ticks().into_inner();
        self.seek(pin);
        self.reload(rules);
        for tick in pin..last.min(now + EXCHANGE_TICKS) {
            revise(&self.rules, &self.state, &mut self.played[(tick - first) as usize].inputs);
            self.step_forward();
        }
        if self.state.tick != now {
            self.seek(now);
        }
        self.edit_pin = Some(pin);
    }

    /// Whether a tick ended with both fighters free and on the floor, and nothing spawned.
    pub fn is_calm(&self, tick: u32) -> bool {
        self.played(tick).is_none_or(|played| played.calm)
    }

    /// The first and last busy ticks of the exchange that the tick on screen is in or just before,
    /// or else of the one before that. It is followed for ten seconds each way.
    pub fn exchange(&self) -> Option<RangeInclusive<u32>> {
        let now = self.state.tick;
        let is_busy = |&tick: &u32| !self.is_calm(tick);
        let reach = now.saturating_sub(EXCHANGE_TICKS)..=now + EXCHANGE_TICKS;
        let coming = || (now..=now + LULL_TICKS).find(is_busy);
        let inside = coming().or_else(|| (*reach.start()..now).rfind(is_busy))?;
        let joined = |edge: u32, tick: u32| if edge.abs_diff(tick) <= LULL_TICKS { tick } else { edge };
        let first = (*reach.start()..inside).rev().filter(is_busy).fold(inside, joined);
        Some(first..=(inside..=*reach.end()).filter(is_busy).fold(inside, joined))
    }

    /// Where an edit replays from: the chosen tick, or else the last calm one before the exchange.
    pub fn pin(&self) -> u32 {
        let (first, now) = (*self.ticks().start(), self.state.tick);
        if let Some(pin) = self.chosen_pin.or(self.edit_pin) {
            return pin.clamp(first, now);
        }
        self.exchange().map_or(now, |exchange| (exchange.start() - 1).clamp(first, now))
    }

    pub fn chosen_pin(&self) -> Option<u32> {
        self.chosen_pin
    }

    pub fn choose_pin(&mut self, pin: Option<u32>) {
        (self.chosen_pin, self.edit_pin) = (pin, None);
    }

    /// Plays recorded ticks aside, showing `visit` the state after each. The session does not move.
    pub fn review(
        &self,
        ticks: RangeInclusive<u32>,
        cues: &mut Cues,
        mut visit: impl FnMut(&Rules, &Match, &Cues),
    ) {
        let mut index = self.keyframe_index(ticks.start().saturating_sub(1));
        let mut state = self.keyframes[index].state;
        while let Some(inputs) = self.inputs_at(state.tick + 1).filter(|_| state.tick < *ticks.end()) {
            let rules = &self.keyframes[index].rules;
            step(rules, &mut state, inputs, cues);
            if ticks.contains(&state.tick) {
                visit(rules, &state, cues);
            }
            if let Some(next) = self.keyframes.get(index + 1).filter(|next| next.state.tick == state.tick) {
                (index, state) = (index + 1, next.state);
            }
        }
    }
}
