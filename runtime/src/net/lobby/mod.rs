//! Two players and their spectators, from the first packet to the last.

mod choices;
mod guest;
mod host;
mod link;

pub use choices::{Intent, Pick, Role, Seat, Terms};

use super::fight::automatic_delay;
use super::transport::Transport;
use super::wire::Packet;
use super::{Bout, Cause, Edition, Ending, MOST_DELAY, Progress, SILENCE};
use crate::store::Store;
use anyhow::Result;
use guest::Guest;
use host::Host;
use kumite_engine::{Input, Match, Rules, Slot};
use link::{Link, Post};
use std::time::Duration;

pub const MOST_SPECTATORS: usize = 8;
/// A gap shorter than this is not worth a countdown.
const UNREMARKABLE_SILENCE: Duration = Duration::from_secs(1);

/// What one peer decides alone. It is read as each match begins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// Ticks of input delay. Default: chosen from the ping.
    pub delay: Option<u8>,
    /// Whether the CPU holds the controls.
    pub cpu: bool,
    /// The tick to finish on. Default: the one on which the match is over.
    pub last_tick: Option<u32>,
    /// The host's seed for its first match. Default: any.
    pub seed: Option<u32>,
}

/// The names under which a match was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saved {
    pub replay: String,
    pub desync: Option<String>,
}

/// What host and guest alike know.
struct Lobby {
    edition: Edition,
    settings: Settings,
    slot: Option<Slot>,
    seats: [Option<Seat>; 2],
    spectators: u8,
    /// Whether this player has been ready since the last match began.
    has_asked: bool,
    bout: Option<Bout>,
    /// How the latest match stood when it was last saved.
    saved: Option<Progress>,
    ending: Option<Ending>,
}

impl Lobby {
    fn begin(&mut self, terms: Terms, ping: Duration, now: Duration) {
        let Some(rules) = terms.rules(&self.edition) else { return };
        let delay = self.settings.delay.unwrap_or(automatic_delay(ping)).min(MOST_DELAY);
        self.bout =
            Some(Bout::new(terms, rules, self.slot.map(|slot| (slot, delay)), self.settings.last_tick, now));
        self.seats.iter_mut().flatten().for_each(|seat| seat.intent = Intent::Playing);
        (self.has_asked, self.saved) = (false, None);
    }
}

enum Part {
    Host(Host),
    Guest(Guest),
}

/// One peer. The host plays on the left, and outlasts its guests: when one goes, it waits for another.
pub struct Online {
    post: Post,
    lobby: Lobby,
    part: Part,
    closing: bool,
}

impl Online {
    pub fn host(transport: Box<dyn Transport>, edition: Edition, settings: Settings) -> Self {
        Self::new(transport, edition, settings, Some(Slot::P1), Part::Host(Host::new()))
    }

    pub fn join(transport: Box<dyn Transport>, edition: Edition, settings: Settings, role: Role) -> Self {
        let slot = (role == Role::Player).then_some(Slot::P2);
        Self::new(transport, edition, settings, slot, Part::Guest(Guest::new(role)))
    }

    fn new(
        transport: Box<dyn Transport>,
        edition: Edition,
        settings: Settings,
        slot: Option<Slot>,
        part: Part,
    ) -> Self {
        let seats =
            Slot::BOTH.map(|it| (Some(it) == slot).then(|| Seat { human: !settings.cpu, ..Seat::default() }));
        let lobby = Lobby {
            edition,
            settings,
            slot,
            seats,
            spectators: 0,
            has_asked: false,
            bout: None,
            saved: None,
            ending: None,
        };
        Self { post: Post::new(transport), lobby, part, closing: false }
    }

    /// Listens, plays and speaks. Call it sixty times a second.
    ///
    /// `player` is asked what is held only if a tick is really played, and is shown the state before it.
    pub fn tick(&mut self, now: Duration, mut player: impl FnMut(&Rules, &Match) -> Input) {
        self.post.now = now;
        if !self.closing {
            self.listen();
        }
        if let Some(bout) = &mut self.lobby.bout {
            bout.advance(now, &mut player);
        }
        match &mut self.part {
            Part::Host(host) => host.speak(&mut self.post, &mut self.lobby),
            Part::Guest(guest) => {
                guest.speak(&mut self.post, &mut self.lobby);
                self.closing |= guest.is_gone();
            }
        }
        self.post.repeat_last_words();
    }

    fn listen(&mut self) {
        let Self { post, lobby, part, .. } = self;
        let mut packets = Vec::new();
        let received = post
            .transport
            .receive(&mut |from, bytes| packets.extend(Packet::decode(bytes).map(|it| (from, it))));
        for (from, packet) in packets {
            match part {
                Part::Host(host) => host.hear(post, lobby, from, packet),
                Part::Guest(guest) => guest.hear(post, lobby, from, packet),
            }
        }
        match part {
            Part::Host(host) => host.read_news(lobby),
            Part::Guest(guest) => guest.read_news(post, lobby),
        }
        if let Err(trouble) = received {
            self.lobby.ending = Some(Ending::Trouble(trouble));
            self.lobby.bout.iter_mut().for_each(|bout| bout.stop(Cause::Silence));
            self.leave();
        }
    }

    /// Says what this player wants. During a match it is too late.
    pub fn choose(&mut self, pick: Pick, intent: Intent) {
        let lobby = &mut self.lobby;
        if let Some(seat) = lobby.slot.and_then(|slot| lobby.seats[slot].as_mut())
            && pick.fits(&lobby.edition)
            && !lobby.bout.as_ref().is_some_and(Bout::is_live)
        {
            (seat.pick, seat.intent) = (pick, intent);
            lobby.has_asked |= intent == Intent::Ready;
        }
    }

    /// Tells the others. Go on ticking until [`Self::is_closed`], so that they are sure to hear.
    pub fn leave(&mut self) {
        match &mut self.part {
            Part::Host(host) => host.leave(&mut self.post),
            Part::Guest(guest) => guest.leave(&mut self.post),
        }
        self.lobby.bout.iter_mut().for_each(|bout| bout.stop(Cause::Left));
        self.closing = true;
    }

    /// Whether nothing more can happen here: this peer has left, or a guest has lost its host.
    pub fn is_closing(&self) -> bool {
        self.closing
    }

    pub fn is_closed(&self) -> bool {
        self.closing && self.post.parting().next().is_none()
    }

    /// Whether others can reach this peer yet.
    pub fn is_open(&mut self) -> bool {
        self.post.transport.is_open()
    }

    /// What went wrong, once.
    pub fn take_ending(&mut self) -> Option<Ending> {
        self.lobby.ending.take()
    }

    pub fn edition(&self) -> &Edition {
        &self.lobby.edition
    }

    pub fn settings(&mut self) -> &mut Settings {
        &mut self.lobby.settings
    }

    /// None for a spectator.
    pub fn slot(&self) -> Option<Slot> {
        self.lobby.slot
    }

    pub fn seats(&self) -> [Option<Seat>; 2] {
        self.lobby.seats
    }

    pub fn spectators(&self) -> u8 {
        self.lobby.spectators
    }

    /// The latest match. It stays until the next begins.
    pub fn bout(&self) -> Option<&Bout> {
        self.lobby.bout.as_ref()
    }

    /// To the other player, or from a spectator to the host.
    fn link(&self) -> Option<&Link> {
        match &self.part {
            Part::Host(host) => host.opponent.as_ref(),
            Part::Guest(guest) => guest.link(),
        }
    }

    pub fn is_connected(&self) -> bool {
        self.link().is_some_and(Link::has_spoken)
    }

    pub fn ping(&self) -> Option<Duration> {
        self.link()?.ping()
    }

    /// The delay that a match would have if it were chosen from the ping now.
    pub fn automatic_delay(&self) -> Option<u8> {
        self.ping().map(automatic_delay)
    }

    /// The seconds left before a silent peer is given up.
    pub fn countdown(&self) -> Option<u64> {
        let held_up = self.bout().map_or(Duration::ZERO, |bout| bout.held_up(self.post.now));
        let silence = self.link().filter(|link| link.has_spoken())?.silence(self.post.now).max(held_up);
        (silence >= UNREMARKABLE_SILENCE).then(|| SILENCE.as_secs().saturating_sub(silence.as_secs()).max(1))
    }

    /// Whether the match has finished and nobody needs any more of it from this peer.
    pub fn is_settled(&self) -> bool {
        let Some(bout) = self.bout().filter(|bout| bout.progress() == Progress::Finished) else {
            return false;
        };
        let shown = match &self.part {
            Part::Host(host) => host.has_shown(&self.lobby),
            Part::Guest(_) => true,
        };
        shown && (bout.is_agreed() || self.link().is_none())
    }

    /// Saves the latest match as a replay, with a report if it went out of step. It does so once, after its end.
    pub fn save(&mut self, store: &Store) -> Option<Result<Saved>> {
        let bout = self.lobby.bout.as_ref().filter(|bout| !bout.is_live())?;
        let desync = bout.progress() == Progress::Stopped(Cause::Desync);
        let is_news = self.lobby.saved.replace(bout.progress()) != Some(bout.progress());
        (is_news && (desync || !bout.inputs().is_empty())).then(|| {
            let replay = bout.replay().save(store)?;
            let report = desync.then(|| bout.report(&self.lobby.edition.version).save(store, &replay));
            Ok(Saved { desync: report.transpose()?, replay })
        })
    }
}

/// A window that is closed has no time to wait, but still spares the others their countdown.
impl Drop for Online {
    fn drop(&mut self) {
        self.leave();
        (0..3).for_each(|_| self.post.repeat_last_words());
    }
}
