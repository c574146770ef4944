//! A network in memory, as bad as it is asked to be.

use fastrand::Rng;
use kumite_runtime::net::transport::{Address, Transport};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

/// Only a name: no socket is opened.
pub fn address(port: u16) -> Address {
    Address::Udp((std::net::Ipv4Addr::LOCALHOST, port).into())
}

/// What happens to each packet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    pub round_trip: Duration,
    /// A packet takes up to this much more or less than half of that, and so may overtake another.
    pub jitter: Duration,
    /// The shares that are lost, and that come twice.
    pub loss: f32,
    pub repeats: f32,
}

impl Conditions {
    /// How long one packet takes, unless it is lost.
    fn journey(&self, chance: &mut Rng) -> Option<Duration> {
        let longest = self.round_trip / 2 + self.jitter;
        (chance.f32() >= self.loss).then(|| longest.saturating_sub(self.jitter.mul_f32(2.0 * chance.f32())))
    }
}

#[derive(Clone)]
pub struct MemoryWeb(Rc<RefCell<Web>>);

struct Web {
    conditions: Conditions,
    chance: Rng,
    now: Duration,
    sent: u64,
    /// For each port that is still open, its packets by when they arrive, with their senders.
    ports: Vec<Option<Queue>>,
}

type Queue = BTreeMap<(Duration, u64), (u16, Vec<u8>)>;

impl MemoryWeb {
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        let web =
            Web { conditions, chance: Rng::with_seed(seed), now: Duration::ZERO, sent: 0, ports: vec![] };
        Self(Rc::new(RefCell::new(web)))
    }

    /// A new port. The first is the one at which the others look for a host.
    pub fn port(&self) -> MemoryPort {
        let ports = &mut self.0.borrow_mut().ports;
        ports.push(Some(Queue::new()));
        MemoryPort { web: self.clone(), number: ports.len() as u16 - 1 }
    }

    pub fn set_time(&self, now: Duration) {
        self.0.borrow_mut().now = now;
    }

    pub fn set_conditions(&self, conditions: Conditions) {
        self.0.borrow_mut().conditions = conditions;
    }
}

pub struct MemoryPort {
    web: MemoryWeb,
    number: u16,
}

impl Transport for MemoryPort {
    fn send(&mut self, to: Address, packet: &[u8]) {
        let Web { conditions, chance, now, sent, ports } = &mut *self.web.0.borrow_mut();
        let Address::Udp(to) = to else { return };
        let Some(Some(queue)) = ports.get_mut(usize::from(to.port())) else { return };
        for _ in 0..=u8::from(chance.f32() < conditions.repeats) {
            if let Some(journey) = conditions.journey(chance) {
                *sent += 1;
                queue.insert((*now + journey, *sent), (self.number, packet.to_vec()));
            }
        }
    }

    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String> {
        let Web { now, ports, .. } = &mut *self.web.0.borrow_mut();
        if let Some(queue) = &mut ports[usize::from(self.number)] {
            for (_, (from, packet)) in queue.extract_if(..=(*now, u64::MAX), |_, _| true) {
                take(address(from), &packet);
            }
        }
        Ok(())
    }

    fn candidates(&mut self) -> Vec<Address> {
        vec![address(0)]
    }
}

impl Drop for MemoryPort {
    fn drop(&mut self) {
        self.web.0.borrow_mut().ports[usize::from(self.number)] = None;
    }
}
