//! The host: lets guests in, starts each match, and feeds the spectators.

use super::link::{Link, Post};
use super::{Intent, Lobby, MOST_SPECTATORS, Role, Terms};
use crate::net::ending::printable;
use crate::net::transport::Address;
use crate::net::wire::{Body, Packet, Share, Status};
use crate::net::{Cause, Ending, Progress, secret};
use kumite_engine::Slot;
use std::hash::{BuildHasher, RandomState};

/// While last words are being said to this many, nobody is let in, so coming and going cannot pile them up.
const MOST_PARTING: usize = 32;

struct Spectator {
    link: Link,
    /// How many ticks of the current match it has been given, and has played.
    fed: u32,
    confirmed: u32,
}

pub(super) struct Host {
    keys: (RandomState, u64),
    pub opponent: Option<Link>,
    /// Whether the latest match is against this opponent, and not one who has since left.
    has_played: bool,
    spectators: Vec<Spectator>,
    /// The last would-be player who was turned away for having another game. Its packets repeat.
    refused: Option<Address>,
    /// The last would-be player whose files are being compared.
    comparing: Option<Address>,
}

impl Host {
    pub fn new() -> Self {
        Self {
            keys: (RandomState::new(), secret()),
            opponent: None,
            has_played: false,
            spectators: Vec::new(),
            refused: None,
            comparing: None,
        }
    }

    /// Only someone who really receives at an address can learn its token, and until then nothing is kept.
    fn token(&self, address: Address) -> u64 {
        self.keys.0.hash_one((self.keys.1, address))
    }

    fn links(&mut self) -> impl Iterator<Item = &mut Link> {
        self.opponent.iter_mut().chain(self.spectators.iter_mut().map(|it| &mut it.link))
    }

    pub fn hear(&mut self, post: &mut Post, lobby: &mut Lobby, from: Address, packet: Packet) {
        let token = self.token(from);
        if packet.token != token {
            if let Body::Hello { nonce, version, .. } = packet.body
                && !version.is_empty()
            {
                post.send(from, token, Body::Challenge { nonce });
            }
            return;
        }
        if let Some(link) = self.links().find(|link| link.address == from) {
            return link.hear(packet.body, post.now);
        }
        let reply = match packet.body {
            Body::Hello { version, role, .. } if version != lobby.edition.version => {
                let own = lobby.edition.version.clone();
                if role == Role::Player {
                    self.refuse(
                        lobby,
                        from,
                        Ending::Version { own: own.clone(), theirs: printable(&version) },
                    );
                }
                Some(Body::OtherVersion(own))
            }
            Body::Hello { rules, role, .. } if rules != lobby.edition.rules => {
                self.comparing = (role == Role::Player).then_some(from).or(self.comparing);
                Some(Body::OtherRules { pages: lobby.edition.pages().len().try_into().unwrap_or(u16::MAX) })
            }
            Body::Hello { role, .. } => self.admit(post, from, role),
            Body::AskFiles { page } => lobby
                .edition
                .pages()
                .get(usize::from(page))
                .map(|it| Body::Files { page, entries: it.clone() }),
            Body::Differs(difference) if self.comparing == Some(from) => {
                self.refuse(lobby, from, Ending::Rules(difference.printable()));
                None
            }
            _ => None,
        };
        if let Some(reply) = reply {
            post.send(from, token, reply);
        }
    }

    /// A host who already has an opponent is not troubled with it.
    fn refuse(&mut self, lobby: &mut Lobby, guest: Address, why: Ending) {
        if self.opponent.is_none() && self.refused.replace(guest) != Some(guest) {
            lobby.ending.get_or_insert(why);
        }
    }

    fn admit(&mut self, post: &Post, from: Address, role: Role) -> Option<Body> {
        if post.parting().count() >= MOST_PARTING || post.parting().any(|address| address == from) {
            return None;
        }
        let link = Link::new(from, self.token(from), post.now);
        match role {
            Role::Player if self.opponent.is_none() => (self.opponent, self.has_played) = (Some(link), false),
            Role::Spectator if self.spectators.len() < MOST_SPECTATORS => {
                self.spectators.push(Spectator { link, fed: 0, confirmed: 0 });
            }
            _ => return Some(Body::Full),
        }
        None
    }

    /// Acts on the statuses that came on this tick.
    pub fn read_news(&mut self, lobby: &mut Lobby) {
        let terms = lobby.bout.as_ref().map(|bout| *bout.terms());
        if let Some(Status { seats: [_, seat], play, .. }) = self.opponent.as_mut().and_then(Link::news) {
            let play = play.filter(|play| self.has_played && Some(play.terms) == terms);
            // Until it has heard of the latest match, it is still saying that it is ready for that one.
            if play.is_some() || !self.has_played {
                lobby.seats[Slot::P2] = seat.filter(|seat| seat.pick.fits(&lobby.edition));
            }
            lobby.bout.as_mut().zip(play).into_iter().for_each(|(bout, play)| bout.hear(play));
        }
        for spectator in &mut self.spectators {
            if let Some(play) = spectator.link.news().and_then(|status| status.play)
                && let Share::Fed(fed) = play.share
                && Some(play.terms) == terms
            {
                (spectator.fed, spectator.confirmed) = (fed, play.confirmed);
            }
        }
    }

    pub fn speak(&mut self, post: &mut Post, lobby: &mut Lobby) {
        self.see_off(post, lobby);
        self.start_if_ready(post, lobby);
        lobby.spectators = self.spectators.len() as u8;
        let status = Status { seats: lobby.seats, spectators: lobby.spectators, ..Status::default() };
        let bout = lobby.bout.as_ref();
        if let Some(link) = &mut self.opponent {
            link.say(
                post,
                Status { play: bout.filter(|_| self.has_played).map(|it| it.play()), ..status.clone() },
            );
        }
        for Spectator { link, fed, .. } in &mut self.spectators {
            link.say(post, Status { play: bout.map(|it| it.feed(*fed)), ..status.clone() });
        }
    }

    fn see_off(&mut self, post: &mut Post, lobby: &mut Lobby) {
        self.spectators.retain(|it| it.link.gone(post.now).inspect(|&why| it.link.part(post, why)).is_none());
        let Some(link) = &self.opponent else { return };
        let bout = lobby.bout.as_mut().filter(|_| self.has_played);
        let stopped = bout.as_ref().and_then(|bout| bout.progress().cause());
        let Some(cause) = stopped.or(link.gone(post.now)) else { return };
        link.part(post, cause);
        bout.into_iter().for_each(|bout| bout.stop(cause));
        if link.has_spoken() {
            lobby.ending = Some(cause.into());
        }
        (self.opponent, lobby.seats[Slot::P2]) = (None, None);
    }

    fn start_if_ready(&mut self, post: &Post, lobby: &mut Lobby) {
        let [Some(own), Some(other)] = lobby.seats else { return };
        if own.intent == Intent::Ready
            && other.intent == Intent::Ready
            && let Some(ping) = self.opponent.as_ref().and_then(Link::ping)
        {
            let number = lobby.bout.as_ref().map_or(1, |bout| bout.terms().number + 1);
            let seed =
                lobby.settings.seed.map_or_else(|| secret() as u32, |seed| seed.wrapping_add(number - 1));
            lobby.begin(Terms::agree(&lobby.edition, [own, other], number, seed), ping, post.now);
            self.has_played = true;
            self.spectators.iter_mut().for_each(|it| (it.fed, it.confirmed) = (0, 0));
        }
    }

    /// Whether every spectator has seen all of the match that there is.
    pub fn has_shown(&self, lobby: &Lobby) -> bool {
        let finished = lobby.bout.as_ref().filter(|bout| bout.progress() == Progress::Finished);
        finished.is_none_or(|bout| self.spectators.iter().all(|it| it.confirmed >= bout.confirmed()))
    }

    pub fn leave(&mut self, post: &mut Post) {
        self.links().for_each(|link| link.part(post, Cause::Left));
        (self.opponent, self.spectators) = (None, Vec::new());
    }
}
