//! Sending, and what is known of one peer who has been let in.

use crate::net::transport::{Address, Transport};
use crate::net::wire::{Body, Packet, Status};
use crate::net::{Cause, SILENCE};
use std::collections::VecDeque;
use std::time::Duration;

/// A last word gets no answer, so it is said on this many ticks.
const REPEATS: u8 = 15;
/// How many round trips are timed before an input delay is chosen from them, and how many are kept.
const FEWEST_TRIPS: usize = 12;
const KEPT_TRIPS: usize = 90;

/// The transport, with the time of this tick.
pub(super) struct Post {
    pub transport: Box<dyn Transport>,
    pub now: Duration,
    last_words: Vec<(Address, Vec<u8>, u8)>,
}

impl Post {
    pub fn new(transport: Box<dyn Transport>) -> Self {
        Self { transport, now: Duration::ZERO, last_words: Vec::new() }
    }

    pub fn send(&mut self, to: Address, token: u64, body: Body) {
        self.transport.send(to, &Packet { token, body }.encode());
    }

    pub fn send_last(&mut self, to: Address, token: u64, body: Body) {
        self.last_words.push((to, Packet { token, body }.encode(), REPEATS));
    }

    pub fn repeat_last_words(&mut self) {
        self.last_words.retain_mut(|(to, packet, left)| {
            self.transport.send(*to, packet);
            *left -= 1;
            *left > 0
        });
    }

    /// To whom last words are still being said.
    pub fn parting(&self) -> impl Iterator<Item = Address> {
        self.last_words.iter().map(|&(to, ..)| to)
    }
}

pub(super) struct Link {
    pub address: Address,
    token: u64,
    heard_at: Duration,
    /// The numbers of the last status sent and of the newest heard.
    said: u32,
    heard: u32,
    /// The peer's clock in that one.
    their_time: Option<u32>,
    unread: Option<Box<Status>>,
    bye: Option<Cause>,
    trips: VecDeque<Duration>,
}

impl Link {
    pub fn new(address: Address, token: u64, now: Duration) -> Self {
        Self {
            address,
            token,
            heard_at: now,
            said: 0,
            heard: 0,
            their_time: None,
            unread: None,
            bye: None,
            trips: VecDeque::new(),
        }
    }

    pub fn hear(&mut self, body: Body, now: Duration) {
        match body {
            Body::Status(status) if status.number > self.heard => {
                (self.heard, self.heard_at, self.their_time) = (status.number, now, Some(status.sent));
                self.unread = Some(status);
            }
            Body::Bye(cause) => self.bye = Some(cause),
            _ => {}
        }
    }

    /// The newest status, if it came on this tick.
    pub fn news(&mut self) -> Option<Status> {
        let status = self.unread.take()?;
        let trip =
            status.echo.map(|echo| Duration::from_millis(millis(self.heard_at).wrapping_sub(echo).into()));
        self.trips.extend(trip.filter(|&trip| trip < SILENCE));
        self.trips.drain(..self.trips.len().saturating_sub(KEPT_TRIPS));
        Some(*status)
    }

    pub fn say(&mut self, post: &mut Post, status: Status) {
        self.said += 1;
        let echo = self.their_time.map(|time| time.wrapping_add(millis(self.silence(post.now))));
        let status = Status { number: self.said, sent: millis(post.now), echo, ..status };
        post.send(self.address, self.token, Body::Status(status.into()));
    }

    /// The round trip, once there have been enough to go by.
    pub fn ping(&self) -> Option<Duration> {
        (self.trips.len() >= FEWEST_TRIPS).then(|| self.ping_so_far())
    }

    /// The median, since a peer that stops to load a stage makes a few trips seem very long.
    pub fn ping_so_far(&self) -> Duration {
        let mut trips = Vec::from_iter(self.trips.iter().copied());
        trips.sort_unstable();
        trips.get(trips.len() / 2).copied().unwrap_or_default()
    }

    pub fn has_spoken(&self) -> bool {
        self.heard > 0
    }

    pub fn silence(&self, now: Duration) -> Duration {
        now.saturating_sub(self.heard_at)
    }

    /// Why the peer is gone, if it is.
    pub fn gone(&self, now: Duration) -> Option<Cause> {
        self.bye.or((self.silence(now) >= SILENCE).then_some(Cause::Silence))
    }

    pub fn part(&self, post: &mut Post, cause: Cause) {
        post.send_last(self.address, self.token, Body::Bye(cause));
    }
}

fn millis(time: Duration) -> u32 {
    time.as_millis() as u32
}
