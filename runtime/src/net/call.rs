//! What a player asks for: to host or to join, at an address or in a room.

use super::transport::{Room, RoomCode, Transport};
use super::{Edition, Online, Role, Settings};
use anyhow::{Context, Result};
use std::net::SocketAddr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// As the player wrote it.
    Address(String),
    Room(RoomCode),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub place: Place,
    /// None to host.
    pub role: Option<Role>,
}

impl Call {
    /// Opens a port or contacts a server, which nothing has done before now. Gives where a host listens.
    pub fn open(&self, edition: Edition, settings: Settings) -> Result<(Online, Vec<SocketAddr>)> {
        let (transport, addresses): (Box<dyn Transport>, _) = match &self.place {
            Place::Room(code) => {
                let rules = edition.game.rules.as_ref().context("the game has no rules")?;
                (Box::new(Room::open(&rules.file.online, code)?), Vec::new())
            }
            #[cfg(target_arch = "wasm32")]
            Place::Address(_) => anyhow::bail!("a browser cannot play by address: use a room code"),
            #[cfg(not(target_arch = "wasm32"))]
            Place::Address(address) => {
                use super::transport::Udp;
                let udp = if self.role.is_none() { Udp::host(address)? } else { Udp::join(address) };
                let addresses = udp.addresses();
                (Box::new(udp), addresses)
            }
        };
        let online = match self.role {
            None => Online::host(transport, edition, settings),
            Some(role) => Online::join(transport, edition, settings, role),
        };
        Ok((online, addresses))
    }
}
