//! Ways to carry packets. Any of them may lose, delay, repeat or reorder one.

mod room;
#[cfg(not(target_arch = "wasm32"))]
mod turn_tls;
#[cfg(not(target_arch = "wasm32"))]
mod udp;

pub use room::{Room, RoomCode};
#[cfg(not(target_arch = "wasm32"))]
pub use turn_tls::TurnTlsProxy;
#[cfg(not(target_arch = "wasm32"))]
pub use udp::Udp;

use std::time::Duration;

/// The port of an address that names none.
pub const PORT: u16 = 7460;

/// Where a packet comes from or goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    Udp(std::net::SocketAddr),
    Room(matchbox_socket::PeerId),
}

/// None of these methods waits.
pub trait Transport {
    fn send(&mut self, to: Address, packet: &[u8]);

    /// Hands over what has come since the last call. An error is final, and is for the player to read.
    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String>;

    /// Where a host might be.
    fn candidates(&mut self) -> Vec<Address>;

    /// Whether others can reach it yet.
    fn is_open(&mut self) -> bool {
        true
    }

    /// How long it may take to find a host.
    fn patience(&self) -> Duration {
        Duration::from_secs(10)
    }
}
