//! Peers on one network in memory, under a clock that the test turns.

use crate::memory::{Conditions, MemoryWeb};
use kumite_engine::ai::{Cpu, Level};
use kumite_engine::{Cues, Input, Match, Slot, step};
use kumite_runtime::net::transport::Transport;
use kumite_runtime::net::{Bout, Edition, Ending, Intent, Online, Pick, Progress, Role, Settings};
use std::time::Duration;

pub const HOST: usize = 0;
pub const GUEST: usize = 1;
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub fn round_trip(millis: u64) -> Conditions {
    Conditions { round_trip: Duration::from_millis(millis), ..Conditions::default() }
}

/// Jitter of more than a tick makes packets overtake each other.
pub fn rough(millis: u64) -> Conditions {
    Conditions { jitter: Duration::from_millis(25), loss: 0.1, repeats: 0.02, ..round_trip(millis) }
}

pub struct Peer {
    pub online: Online,
    /// How long its ticks are.
    pub period: Duration,
    /// Whether it has stopped, as a killed or suspended process does.
    pub frozen: bool,
    /// Held besides what its CPU holds.
    pub extra: Input,
    pub endings: Vec<Ending>,
    /// What its player pressed in the latest match, noted before any of it reached the network.
    pub pressed: Vec<Input>,
    cpu: Option<Cpu>,
    next_tick: Duration,
}

impl Peer {
    pub fn bout(&self) -> &Bout {
        self.online.bout().expect("no match has begun")
    }

    pub fn progress(&self) -> Option<Progress> {
        self.online.bout().map(Bout::progress)
    }

    pub fn tick_reached(&self) -> u32 {
        self.online.bout().map_or(0, |bout| bout.prediction().latest().tick)
    }

    pub fn ready(&mut self, fighter: u16) {
        self.online.choose(Pick { fighter, ..Pick::default() }, Intent::Ready);
    }

    fn tick(&mut self, now: Duration) {
        let (slot, terms) = (self.online.slot(), self.online.bout().map(|bout| *bout.terms()));
        let Self { cpu, pressed, extra, .. } = self;
        self.online.tick(now, |rules, state| {
            if state.tick == 0 {
                (*cpu, *pressed) = (None, Vec::new());
            }
            // A guest's first tick comes before the test has seen the terms.
            if let Some(terms) = terms.filter(|_| state.tick > 0 && cpu.is_none()) {
                *cpu = Some(Cpu::new(rules, slot.unwrap(), Level::Hard, terms.seed.into()));
            }
            pressed.push(cpu.as_mut().map_or(Input::NONE, |cpu| cpu.input(rules, state)));
            pressed[pressed.len() - 1] | *extra
        });
        self.endings.extend(self.online.take_ending());
    }
}

pub struct Party {
    pub web: MemoryWeb,
    pub peers: Vec<Peer>,
    pub now: Duration,
}

impl Party {
    pub fn empty(conditions: Conditions, seed: u64) -> Self {
        Self { web: MemoryWeb::new(conditions, seed), peers: Vec::new(), now: Duration::ZERO }
    }

    pub fn hosted(edition: &Edition, conditions: Conditions, seed: u32) -> Self {
        let mut party = Self::empty(conditions, seed.into());
        let settings = Settings { seed: Some(seed), cpu: true, ..Settings::default() };
        party.add(Online::host(Box::new(party.web.port()), edition.clone(), settings));
        party
    }

    /// A host and a guest who are both ready.
    pub fn of_two(edition: &Edition, conditions: Conditions, seed: u32) -> Self {
        let mut party = Self::hosted(edition, conditions, seed);
        party.join(edition, Role::Player);
        party.peers[HOST].ready(1);
        party.peers[GUEST].ready(2);
        party
    }

    pub fn join(&mut self, edition: &Edition, role: Role) -> usize {
        self.join_through(self.web.port(), edition, role)
    }

    pub fn join_through(&mut self, port: impl Transport + 'static, edition: &Edition, role: Role) -> usize {
        self.add(Online::join(Box::new(port), edition.clone(), Settings::default(), role))
    }

    pub fn add(&mut self, online: Online) -> usize {
        self.peers.push(Peer {
            online,
            period: TICK,
            frozen: false,
            extra: Input::NONE,
            endings: Vec::new(),
            pressed: Vec::new(),
            cpu: None,
            // No two machines tick together.
            next_tick: self.now + TICK * (self.peers.len() as u32 * 3 % 7) / 7,
        });
        self.peers.len() - 1
    }

    /// Ticks whichever peer is next, and says which that was.
    pub fn step(&mut self) -> usize {
        let (index, peer) = self.peers.iter_mut().enumerate().min_by_key(|(_, peer)| peer.next_tick).unwrap();
        self.now = peer.next_tick;
        peer.next_tick += peer.period;
        self.web.set_time(self.now);
        if !peer.frozen {
            peer.tick(self.now);
        }
        index
    }

    pub fn pass(&mut self, seconds: f32) {
        let end = self.now + Duration::from_secs_f32(seconds);
        while self.now < end {
            self.step();
        }
    }

    /// Gives how long it took.
    #[track_caller]
    pub fn until(&mut self, mut done: impl FnMut(&Self) -> bool) -> Duration {
        let began = self.now;
        while !done(self) {
            let state = || {
                Vec::from_iter(self.peers.iter().map(|it| (it.progress(), it.tick_reached(), &it.endings)))
            };
            assert!(self.now - began < Duration::from_secs(900), "it never happened: {:?}", state());
            self.step();
        }
        self.now - began
    }

    #[track_caller]
    pub fn until_tick(&mut self, tick: u32) {
        self.until(|party| party.peers[HOST].tick_reached() >= tick);
    }

    /// Plays until everyone has finished the match, and checks that all had the fight that the players'
    /// presses give with no network at all.
    #[track_caller]
    pub fn finish(&mut self) -> Match {
        self.until(|party| {
            party.peers.iter().all(|peer| peer.online.is_settled())
                || party.peers.iter().any(|it| !it.endings.is_empty())
        });
        let terms = self.peers[HOST].bout().terms();
        self.peers
            .iter()
            .for_each(|peer| assert_eq!(peer.endings, [], "on tick {} of {terms:?}", peer.tick_reached()));
        let end = self.offline();
        for peer in &self.peers {
            assert_eq!(
                (peer.bout().inputs().len() as u32, peer.bout().digest()),
                (end.tick, kumite_engine::sim::compute_digest(&end))
            );
        }
        end
    }

    fn offline(&self) -> Match {
        let bout = self.peers[HOST].bout();
        let rules = bout.prediction().rules();
        let mut held = Slot::BOTH.map(|slot| {
            let peer = self.peers.iter().find(|peer| peer.online.slot() == Some(slot)).unwrap();
            std::iter::repeat_n(Input::NONE, peer.bout().delay().into()).chain(peer.pressed.iter().copied())
        });
        let (mut state, mut cues) = (Match::new(rules, bout.terms().setup()), Cues::default());
        while !state.is_over() {
            step(
                rules,
                &mut state,
                held.each_mut().map(|it| it.next().expect("offline, it goes on")),
                &mut cues,
            );
        }
        state
    }
}
