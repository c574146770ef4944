//! WebRTC between those who give a signalling server the same code. It works behind home routers and on the web.

use super::{Address, Transport};
use anyhow::{Context, Result, ensure};
use kumite_engine::data::OnlineDef;
use kumite_engine::input::plain_width;
use matchbox_socket::{MessageLoopFuture, RtcIceServerConfig, WebRtcSocket};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::Duration;

/// A room's name: short, and with no two signs that look alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomCode(String);

impl RoomCode {
    pub const SIGNS: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
    pub const LENGTH: usize = 6;

    pub fn random() -> Self {
        let bits = crate::net::secret();
        let sign = |place: usize| char::from(Self::SIGNS.as_bytes()[(bits >> (5 * place)) as usize % 32]);
        Self((0..Self::LENGTH).map(sign).collect())
    }

    /// As people copy one out: in either case, with gaps, and with O for 0.
    pub fn parse(written: &str) -> Result<Self> {
        let meant = |sign| match sign {
            'O' => '0',
            'I' | 'L' => '1',
            _ => sign,
        };
        let signs = plain_width(written).to_uppercase();
        let code: String = signs.chars().filter(|&c| !c.is_whitespace() && c != '-').map(meant).collect();
        ensure!(
            code.len() == Self::LENGTH && code.chars().all(|sign| Self::SIGNS.contains(sign)),
            "`{written}` is not a room code: one has {} letters and digits, and no U",
            Self::LENGTH
        );
        Ok(Self(code))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub struct Room {
    socket: WebRtcSocket,
    server: String,
    /// Says why the socket stopped.
    stopped: Receiver<String>,
    #[cfg(not(target_arch = "wasm32"))]
    _turn_proxies: Vec<super::TurnTlsProxy>,
}

impl Room {
    /// Contacts the servers that the game names, and no others.
    pub fn open(online: &OnlineDef, code: &RoomCode) -> Result<Self> {
        let server = online.server.as_deref().map(str::trim);
        let server =
            server.context("this game has no room server: set `server` under [online] in game.toml")?;
        let urls =
            Vec::from_iter(online.stun.iter().chain(&online.turn).filter_map(|url| normalize_ice_url(url)));
        #[cfg(not(target_arch = "wasm32"))]
        let (urls, turn_proxies) = start_turn_proxies(urls)?;
        let ice = RtcIceServerConfig {
            urls,
            username: online.turn_username.clone(),
            credential: online.turn_password.clone(),
        };
        let (socket, task) = WebRtcSocket::builder(format!("{}/{}", server.trim_end_matches('/'), code.0))
            .ice_server(ice)
            .reconnect_attempts(Some(2))
            .add_unreliable_channel()
            .build();
        let (report, stopped) = channel();
        #[cfg(target_arch = "wasm32")]
        wasm_bindgen_futures::spawn_local(run(task, report));
        // The task ends once the socket is dropped.
        #[cfg(not(target_arch = "wasm32"))]
        std::thread::spawn(|| futures_lite::future::block_on(run(task, report)));
        Ok(Self {
            socket,
            server: server.into(),
            stopped,
            #[cfg(not(target_arch = "wasm32"))]
            _turn_proxies: turn_proxies,
        })
    }
}

/// Applies what `kumite check` reports of a transport that WebRTC does not support.
fn normalize_ice_url(url: &str) -> Option<String> {
    match url.trim() {
        url if url.starts_with("stuns:") => None,
        url if url.starts_with("turns:") => Some(url.trim_end_matches("?transport=udp").into()),
        url => Some(url.into()),
    }
}

/// Replaces each `turns:` URL in `urls` with that of a proxy.
#[cfg(not(target_arch = "wasm32"))]
fn start_turn_proxies(mut urls: Vec<String>) -> Result<(Vec<String>, Vec<super::TurnTlsProxy>)> {
    let mut proxies = Vec::new();
    for url in &mut urls {
        if let Some(address) = url.strip_prefix("turns:") {
            let proxy = super::TurnTlsProxy::start(address, super::TurnTlsProxy::load_public_roots())
                .with_context(|| format!("cannot use the TURN server `{url}`"))?;
            *url = proxy.local_url().into();
            proxies.push(proxy);
        }
    }
    Ok((urls, proxies))
}

async fn run(task: MessageLoopFuture, report: Sender<String>) {
    let why = match task.await {
        Err(matchbox_socket::Error::ConnectionFailed(_)) => "cannot reach the room server",
        _ => "lost the connection to the room server",
    };
    let _ = report.send(why.into());
}

impl Transport for Room {
    fn send(&mut self, to: Address, packet: &[u8]) {
        if let Address::Room(peer) = to {
            // A closed channel is reported by `receive`.
            let _ = self.socket.channel_mut(0).try_send(packet.to_vec().into(), peer);
        }
    }

    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String> {
        let _ = self.socket.try_update_peers();
        for (peer, packet) in self.socket.channel_mut(0).receive() {
            take(Address::Room(peer), &packet);
        }
        match self.stopped.try_recv() {
            Ok(why) => Err(format!("{why} at {}", self.server)),
            Err(TryRecvError::Disconnected) => Err(format!("the room at {} failed", self.server)),
            Err(TryRecvError::Empty) => Ok(()),
        }
    }

    fn candidates(&mut self) -> Vec<Address> {
        self.socket.connected_peers().map(Address::Room).collect()
    }

    fn is_open(&mut self) -> bool {
        self.socket.id().is_some()
    }

    /// Finding a way through two routers is slow.
    fn patience(&self) -> Duration {
        Duration::from_secs(30)
    }
}
