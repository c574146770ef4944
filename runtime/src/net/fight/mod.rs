//! One online match, as a player or a spectator has it.

mod feed;
mod pace;
mod prediction;
mod relay;
mod rollback;
mod soundtrack;

pub use prediction::Prediction;
pub use rollback::Kumite;
pub use soundtrack::Soundtrack;

use super::wire::{Play, Share};
use super::{Cause, Report, SILENCE, Terms};
use crate::replay::Replay;
use feed::Feed;
use kumite_engine::hash::hash_of;
use kumite_engine::sim::compute_digest;
use kumite_engine::units::TICKS_PER_SECOND;
use kumite_engine::{Input, Match, Rules, Slot, limits};
use rollback::Rollback;
use std::time::Duration;

/// How many ticks a peer plays beyond the last that is certain, and so the most that it undoes.
pub const MOST_ROLLBACK: u32 = 8;
/// The most ticks of input delay.
pub const MOST_DELAY: u8 = 10;

/// The delay that hides half of a packet's journey, and leaves the rest to rollback.
pub fn automatic_delay(round_trip: Duration) -> u8 {
    (round_trip.as_millis() * u128::from(TICKS_PER_SECOND)).div_ceil(4_000).clamp(1, 6) as u8
}

/// Folds a state's checksum into those before it. Once two chains differ they always will, so any
/// one comparison covers every tick so far.
pub(super) fn chained(chain: u64, checksum: u64) -> u64 {
    hash_of(&(chain, checksum))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Live,
    Finished,
    Stopped(Cause),
}

impl Progress {
    /// Why it stopped short, if it did.
    pub fn cause(self) -> Option<Cause> {
        if let Self::Stopped(cause) = self { Some(cause) } else { None }
    }
}

/// What the connection has cost a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub rollbacks: u32,
    /// The most ticks undone at once.
    pub deepest: u32,
    /// The ticks that were sat out for the other player.
    pub waits: u32,
    played: u32,
    /// The deepest rollback of this second, and of the one before.
    lately: [u32; 2],
}

impl Tally {
    fn count(&mut self, undone: u32) {
        if self.played.is_multiple_of(TICKS_PER_SECOND) {
            self.lately = [0, self.lately[0]];
        }
        self.played += 1;
        self.rollbacks += u32::from(undone > 0);
        self.deepest = self.deepest.max(undone);
        self.lately[0] = self.lately[0].max(undone);
    }

    /// The deepest rollback of the last second or two, which holds still long enough to be read.
    pub fn recent(&self) -> u32 {
        self.lately[0].max(self.lately[1])
    }
}

enum Driver {
    Playing(Box<Rollback>),
    Watching(Feed),
}

pub struct Bout {
    terms: Terms,
    prediction: Prediction,
    driver: Driver,
    progress: Progress,
    delay: u8,
    tally: Tally,
    /// The tick to finish on, whether or not the match is over by then.
    last_tick: Option<u32>,
    /// Of each confirmed tick. The chain has tick 0 too.
    inputs: Vec<[Input; 2]>,
    chain: Vec<u64>,
    /// Of the state that `inputs` led to. The prediction plays on after the match has ended.
    digest: u64,
    /// How many links of the chain the other peer is known to share.
    agreed: u32,
    /// A link of its chain that this peer has yet to reach.
    claim: Option<(u32, u64)>,
    last_progress: Duration,
}

impl Bout {
    /// `seat` is the slot and delay of a player, and none for a spectator.
    pub(super) fn new(
        terms: Terms,
        rules: Rules,
        seat: Option<(Slot, u8)>,
        last_tick: Option<u32>,
        now: Duration,
    ) -> Self {
        let start = Match::new(&rules, terms.setup());
        Self {
            terms,
            prediction: Prediction::new(rules, start),
            driver: match seat {
                Some((slot, delay)) => Driver::Playing(Rollback::new(slot, delay).into()),
                None => Driver::Watching(Feed::default()),
            },
            progress: Progress::Live,
            delay: seat.map_or(0, |(_, delay)| delay),
            tally: Tally::default(),
            last_tick,
            inputs: Vec::new(),
            chain: vec![chained(0, start.checksum())],
            digest: compute_digest(&start),
            agreed: 0,
            claim: None,
            last_progress: now,
        }
    }

    pub fn terms(&self) -> &Terms {
        &self.terms
    }

    pub fn prediction(&self) -> &Prediction {
        &self.prediction
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    pub fn is_live(&self) -> bool {
        self.progress == Progress::Live
    }

    /// This player's input delay, in ticks.
    pub fn delay(&self) -> u8 {
        self.delay
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// What was held on each confirmed tick.
    pub fn inputs(&self) -> &[[Input; 2]] {
        &self.inputs
    }

    /// Of the state that those led to.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    pub(super) fn confirmed(&self) -> u32 {
        self.inputs.len() as u32
    }

    /// Whether the other peer is known to have had the same states, up to the last confirmed one.
    pub fn is_agreed(&self) -> bool {
        self.agreed > self.confirmed()
    }

    pub fn replay(&self) -> Replay {
        let mut replay = Replay::record(self.prediction.rules(), self.terms.setup(), &self.inputs);
        for slot in Slot::BOTH {
            let side = &mut replay.players[slot];
            (side.palette, side.human) = (self.terms.palettes[slot].into(), self.terms.human[slot]);
        }
        replay
    }

    pub fn report(&self, version: &str) -> Report {
        Report::new(version, self.prediction.rules(), self.replay(), &self.chain, self.agreed)
    }

    /// For how long a live match has confirmed nothing.
    pub(super) fn held_up(&self, now: Duration) -> Duration {
        if self.is_live() { now.saturating_sub(self.last_progress) } else { Duration::ZERO }
    }

    /// Ends it where it is. A finished match stays finished, unless it turns out to have been another fight.
    pub(super) fn stop(&mut self, cause: Cause) {
        if let Driver::Watching(feed) = &mut self.driver {
            feed.stopped = Some(cause);
            self.watch();
        }
        if self.is_live() || cause == Cause::Desync {
            self.progress = Progress::Stopped(cause);
            self.prediction.rewind(self.prediction.confirmed().tick);
        }
    }

    /// What the other player, or for a spectator the host, needs to know.
    pub(super) fn play(&self) -> Play {
        self.sharing(match &self.driver {
            Driver::Playing(rollback) => Share::Inputs(rollback.outgoing()),
            Driver::Watching(feed) => Share::Fed(feed.received),
        })
    }

    /// What a spectator who has this many ticks needs to know.
    pub(super) fn feed(&self, from: u32) -> Play {
        let rest = self.inputs.get(from as usize..).unwrap_or_default();
        let inputs = rest.iter().take(feed::PACKET_TICKS).map(|held| held.map(|input| input.0)).collect();
        let stopped = self.progress.cause().filter(|_| rest.is_empty());
        self.sharing(Share::Feed { from, inputs, stopped })
    }

    fn sharing(&self, share: Share) -> Play {
        Play { terms: self.terms, confirmed: self.confirmed(), chain: self.chain[self.inputs.len()], share }
    }

    /// Takes in at most one of these a tick.
    pub(super) fn hear(&mut self, play: Play) {
        if play.terms != self.terms {
            return;
        }
        if !self.compare(play.confirmed, play.chain) && self.claim.is_none() {
            self.claim = Some((play.confirmed, play.chain));
        }
        match (&mut self.driver, play.share, self.progress) {
            (Driver::Playing(rollback), Share::Inputs(inputs), Progress::Live) => rollback.hear(inputs),
            (Driver::Watching(feed), Share::Feed { from, inputs, stopped }, Progress::Live) => {
                feed.hear(from, &inputs);
                feed.stopped = stopped;
            }
            _ => {}
        }
    }

    /// Says whether this peer has got far enough to tell.
    fn compare(&mut self, tick: u32, theirs: u64) -> bool {
        let own = self.chain.get(tick as usize).copied();
        match own {
            Some(own) if own == theirs => self.agreed = self.agreed.max(tick + 1),
            Some(_) => self.stop(Cause::Desync),
            None => {}
        }
        own.is_some()
    }

    pub(super) fn advance(&mut self, now: Duration, player: &mut dyn FnMut(&Rules, &Match) -> Input) {
        let (before, is_over) = (self.confirmed(), self.is_over());
        match (&mut self.driver, self.progress) {
            (Driver::Playing(rollback), Progress::Live) => {
                match rollback.advance(&mut self.prediction, &mut self.tally, player) {
                    // Inputs that came during a wait have not been played yet.
                    Ok(false) => {}
                    Ok(true) => {
                        let through = rollback.confirmed();
                        self.confirm(through);
                    }
                    Err(cause) => self.stop(cause),
                }
            }
            (Driver::Watching(feed), Progress::Live) => match feed.stopped {
                Some(cause) => self.stop(cause),
                None => self.watch(),
            },
            // The winner goes on posing.
            (_, Progress::Finished) if is_over => {
                self.prediction.play([Input::NONE; 2]);
                self.prediction.confirm(u32::MAX);
            }
            _ => {}
        }
        self.claim = self.claim.filter(|&(tick, chain)| !self.compare(tick, chain));
        if self.confirmed() > before {
            self.last_progress = now;
        } else if self.held_up(now) >= SILENCE {
            self.stop(Cause::Silence);
        }
    }

    fn watch(&mut self) {
        let Driver::Watching(feed) = &mut self.driver else { return };
        for inputs in Vec::from_iter(feed.due()) {
            if self.is_live() {
                self.prediction.play(inputs);
                self.confirm(u32::MAX);
            }
        }
    }

    fn confirm(&mut self, through: u32) {
        while self.is_live()
            && let Some((inputs, checksum)) = self.prediction.confirm(through)
        {
            self.chain.push(chained(self.chain[self.inputs.len()], checksum));
            self.inputs.push(inputs);
            self.digest = compute_digest(self.prediction.confirmed());
            let done = self.last_tick.map_or(self.is_over(), |last| self.confirmed() >= last);
            if done || self.confirmed() >= limits::RUN_TICKS {
                self.progress = Progress::Finished;
            }
        }
    }

    fn is_over(&self) -> bool {
        self.prediction.confirmed().is_over()
    }
}
