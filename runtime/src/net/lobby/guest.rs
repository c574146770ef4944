//! A guest: finds the host, learns whether the two games are the same, and then plays or watches.

use super::link::{Link, Post};
use super::{Lobby, Role};
use crate::net::edition::Comparison;
use crate::net::ending::printable;
use crate::net::transport::Address;
use crate::net::wire::{Body, Packet, Status};
use crate::net::{Cause, Ending, secret};
use kumite_engine::Slot;
use std::time::Duration;

/// A host that has not answered is called ten times a second.
const CALL_TICKS: u32 = 6;

enum Step {
    Calling,
    Comparing(Comparison),
    Inside(Link),
    Gone,
}

pub(super) struct Guest {
    role: Role,
    nonce: u64,
    /// Who answered, and the token that it gave.
    host: Option<(Address, u64)>,
    step: Step,
    ticks: u32,
    /// When this step began.
    since: Option<Duration>,
}

impl Guest {
    pub fn new(role: Role) -> Self {
        Self { role, nonce: secret(), host: None, step: Step::Calling, ticks: 0, since: None }
    }

    pub fn link(&self) -> Option<&Link> {
        if let Step::Inside(link) = &self.step { Some(link) } else { None }
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.step, Step::Gone)
    }

    fn end(&mut self, lobby: &mut Lobby, why: Ending) {
        (self.step, lobby.ending) = (Step::Gone, Some(why));
    }

    pub fn hear(&mut self, post: &Post, lobby: &mut Lobby, from: Address, Packet { token, body }: Packet) {
        if let (Step::Calling, Body::Challenge { nonce }) = (&self.step, &body) {
            // A host with several addresses may answer from another than the one that was called.
            if *nonce == self.nonce && self.host.is_none_or(|(address, _)| address == from) {
                self.host = Some((from, token));
            }
            return;
        }
        if self.host != Some((from, token)) {
            return;
        }
        match (&mut self.step, body) {
            (Step::Inside(link), body) => link.hear(body, post.now),
            (Step::Comparing(comparison), Body::Files { page, entries }) => {
                comparison.compare(page, &entries)
            }
            (Step::Calling, body @ Body::Status(_)) => {
                let mut link = Link::new(from, token, post.now);
                link.hear(body, post.now);
                self.step = Step::Inside(link);
            }
            (Step::Calling, Body::OtherRules { pages }) => {
                (self.step, self.since) = (Step::Comparing(Comparison::new(&lobby.edition, pages)), None);
            }
            (Step::Calling, Body::OtherVersion(theirs)) => {
                let own = lobby.edition.version.clone();
                self.end(lobby, Ending::Version { own, theirs: printable(&theirs) });
            }
            (Step::Calling, Body::Full) => self.end(lobby, Ending::Full),
            _ => {}
        }
    }

    /// Acts on the status that came on this tick.
    pub fn read_news(&mut self, post: &Post, lobby: &mut Lobby) {
        let Step::Inside(link) = &mut self.step else { return };
        let Some(Status { seats, spectators, play, .. }) = link.news() else { return };
        for slot in Slot::BOTH.into_iter().filter(|&slot| Some(slot) != lobby.slot) {
            lobby.seats[slot] = seats[slot].filter(|seat| seat.pick.fits(&lobby.edition));
        }
        lobby.spectators = spectators;
        let Some(play) = play else { return };
        let is_new = lobby.bout.as_ref().is_none_or(|bout| bout.terms().number < play.terms.number);
        // A player is never pulled out of a match, nor into one that it has not asked for.
        if is_new && (self.role == Role::Spectator || lobby.has_asked) {
            lobby.begin(play.terms, link.ping_so_far(), post.now);
        }
        if let Some(bout) = &mut lobby.bout {
            bout.hear(play);
        }
    }

    pub fn speak(&mut self, post: &mut Post, lobby: &mut Lobby) {
        let out_of_time =
            post.now.saturating_sub(*self.since.get_or_insert(post.now)) >= post.transport.patience();
        self.ticks = self.ticks.wrapping_add(1);
        match (&mut self.step, self.host) {
            (Step::Calling, _) if out_of_time => self.end(lobby, Ending::NoAnswer),
            (Step::Calling, host) if host.is_some() || self.ticks % CALL_TICKS == 1 => {
                let (nonce, version, rules) =
                    (self.nonce, lobby.edition.version.clone(), lobby.edition.rules);
                let hello = Body::Hello { nonce, version, rules, role: self.role };
                match host {
                    Some((address, token)) => post.send(address, token, hello),
                    None => (post.transport.candidates().into_iter())
                        .for_each(|address| post.send(address, NO_TOKEN, hello.clone())),
                }
            }
            (Step::Comparing(comparison), Some((address, token))) => match comparison.page_to_ask_for() {
                Some(page) if !out_of_time => post.send(address, token, Body::AskFiles { page }),
                _ => {
                    let difference = comparison.difference();
                    post.send_last(address, token, Body::Differs(difference.clone()));
                    self.end(lobby, Ending::Rules(difference));
                }
            },
            (Step::Inside(link), _) => {
                let stopped = lobby.bout.as_ref().and_then(|bout| bout.progress().cause());
                // A spectator outlasts a match that the players broke off.
                let stopped = stopped.filter(|&cause| self.role == Role::Player || cause == Cause::Desync);
                if let Some(cause) = stopped.or(link.gone(post.now)) {
                    link.part(post, cause);
                    lobby.bout.iter_mut().for_each(|bout| bout.stop(cause));
                    return self.end(lobby, cause.into());
                }
                let seats = [None, lobby.seats[Slot::P2].filter(|_| self.role == Role::Player)];
                link.say(
                    post,
                    Status { seats, play: lobby.bout.as_ref().map(|it| it.play()), ..Status::default() },
                );
            }
            _ => {}
        }
    }

    pub fn leave(&mut self, post: &mut Post) {
        if let Some((address, token)) = self.host.filter(|_| !self.is_gone()) {
            post.send_last(address, token, Body::Bye(Cause::Left));
        }
        self.step = Step::Gone;
    }
}

/// Takes as many bytes as any token, so that the first hello is longer than its answer.
const NO_TOKEN: u64 = u64::MAX;
