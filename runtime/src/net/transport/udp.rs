//! Straight from one address to another, over IPv4 or IPv6.

use super::{Address, PORT, Transport};
use crate::net::wire::PACKET_BYTES;
use anyhow::{Context, Result, bail};
use kumite_engine::input::plain_width;
use socket2::{Domain, Socket, Type};
use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::sync::mpsc::{Receiver, channel};

/// The most packets read from a socket in one tick, so that a flood cannot hold the game still.
const READS: usize = 2_048;

pub struct Udp {
    /// At most one of each family.
    sockets: Vec<UdpSocket>,
    hosts: Vec<SocketAddr>,
    /// A name is looked up on a thread of its own, since that can take seconds.
    lookup: Option<Receiver<Result<Vec<SocketAddr>>>>,
}

impl Udp {
    /// Listens at an address. A port alone, or `[::]`, is every interface of both families.
    pub fn host(address: &str) -> Result<Self> {
        let address = plain_width(address);
        let mut wanted = match address.trim().trim_start_matches(':').parse::<u16>() {
            Ok(port) if !address.contains("::") => vec![(Ipv6Addr::UNSPECIFIED, port).into()],
            _ => resolve(&address)?,
        };
        if let [every] = wanted[..]
            && every.ip() == Ipv6Addr::UNSPECIFIED
        {
            wanted.insert(0, (Ipv4Addr::UNSPECIFIED, every.port()).into());
        }
        Ok(Self { sockets: bind_each_family(wanted)?, hosts: Vec::new(), lookup: None })
    }

    /// Looks for a host at an address or a name.
    pub fn join(address: &str) -> Self {
        let (address, (found, lookup)) = (plain_width(address), channel());
        std::thread::spawn(move || found.send(resolve(&address)));
        Self { sockets: Vec::new(), hosts: Vec::new(), lookup: Some(lookup) }
    }

    pub fn addresses(&self) -> Vec<SocketAddr> {
        self.sockets.iter().flat_map(UdpSocket::local_addr).collect()
    }

    fn finish_lookup(&mut self) -> Result<()> {
        let Some(found) = self.lookup.as_ref().and_then(|lookup| lookup.try_recv().ok()) else {
            return Ok(());
        };
        (self.hosts, self.lookup) = (found?, None);
        for host in self.hosts.iter_mut().filter(|host| host.ip().is_unspecified()) {
            host.set_ip(own_address(host.is_ipv4(), true));
        }
        // A host on this machine needs no port that others can reach.
        let own =
            self.hosts.iter().map(|host| (own_address(host.is_ipv4(), host.ip().is_loopback()), 0).into());
        self.sockets = bind_each_family(own.collect())?;
        Ok(())
    }
}

fn own_address(ipv4: bool, loopback: bool) -> IpAddr {
    match (ipv4, loopback) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

fn resolve(written: &str) -> Result<Vec<SocketAddr>> {
    let written = written.trim();
    let bare = written.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(written);
    let found = match bare.parse::<IpAddr>() {
        Ok(ip) => Ok(vec![(ip, PORT).into()].into_iter()),
        Err(_) if written.contains(':') => written.to_socket_addrs(),
        Err(_) if written.chars().all(|c| c.is_ascii_digit() || c == '.') => {
            Err(ErrorKind::InvalidInput.into())
        }
        Err(_) => (written, PORT).to_socket_addrs(),
    };
    let canonical = |mut address: SocketAddr| {
        address.set_ip(address.ip().to_canonical());
        address
    };
    match found {
        Ok(found) => Ok(found.map(canonical).collect()),
        Err(error) if error.kind() == ErrorKind::InvalidInput => {
            bail!("`{written}` is not an address: write one like 192.168.1.20:{PORT} or [fd00::20]:{PORT}")
        }
        Err(_) => bail!("no computer called `{written}` was found: check its spelling"),
    }
}

/// A machine may lack one family; a port that is taken is an error in either.
fn bind_each_family(wanted: Vec<SocketAddr>) -> Result<Vec<UdpSocket>> {
    let (mut sockets, mut failure) = (Vec::<UdpSocket>::new(), None);
    for ipv4 in [true, false] {
        let Some(mut address) = wanted.iter().copied().find(|it| it.is_ipv4() == ipv4) else { continue };
        if let Some(first) =
            sockets.first().filter(|_| address.port() == 0 && wanted[0].ip().is_unspecified())
        {
            address.set_port(first.local_addr()?.port());
        }
        match bind(address) {
            Ok(socket) => sockets.push(socket),
            Err(error) if error.kind() == ErrorKind::AddrInUse => {
                bail!("port {} is in use: close the other game, or choose another port", address.port())
            }
            Err(error) => failure = Some(Err(error).with_context(|| format!("cannot open {address}"))),
        }
    }
    failure.filter(|_| sockets.is_empty()).unwrap_or(Ok(sockets))
}

fn bind(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    if address.is_ipv6() {
        // Systems disagree on the default.
        socket.set_only_v6(true)?;
    }
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    Ok(socket.into())
}

impl Transport for Udp {
    fn send(&mut self, to: Address, packet: &[u8]) {
        let Address::Udp(to) = to else { return };
        let fits = |socket: &&UdpSocket| socket.local_addr().is_ok_and(|own| own.is_ipv4() == to.is_ipv4());
        if let Some(socket) = self.sockets.iter().find(fits) {
            // One that cannot be sent is one more that is lost.
            let _ = socket.send_to(packet, to);
        }
    }

    fn receive(&mut self, take: &mut dyn FnMut(Address, &[u8])) -> Result<(), String> {
        self.finish_lookup().map_err(|error| format!("{error:#}"))?;
        // The extra byte shows that a packet was too long.
        let mut buffer = [0; PACKET_BYTES + 1];
        for socket in &self.sockets {
            for _ in 0..READS {
                match socket.recv_from(&mut buffer) {
                    Ok((length, from)) => take(Address::Udp(from), &buffer[..length]),
                    Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                    // Windows reports an oversized packet, and a peer's closed port, as errors here.
                    Err(_) => {}
                }
            }
        }
        Ok(())
    }

    fn candidates(&mut self) -> Vec<Address> {
        self.hosts.iter().copied().map(Address::Udp).collect()
    }
}
