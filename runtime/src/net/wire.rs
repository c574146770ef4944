//! What travels between peers.
//!
//! Any packet can be lost, late or repeated, so none is an event: a peer says how everything stands,
//! on every tick, and only the newest word counts.

pub use super::edition::Entry;
use super::{Cause, Difference, Role, Seat, Terms};
use serde::{Deserialize, Serialize};

/// The most bytes in a packet. It fits in one IPv6 datagram on any path.
pub const PACKET_BYTES: usize = 1200;
const MAGIC: &[u8] = b"KMT1";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Packet {
    /// What the host gave this guest's address. A third party does not know it.
    pub token: u64,
    pub body: Body,
}

/// The first three keep their shape in every version, so that a difference of versions can be told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Body {
    Hello {
        nonce: u64,
        version: String,
        rules: u64,
        role: Role,
    },
    /// Gives the token, and is no longer than the hello: a forged sender gains nothing by it.
    Challenge {
        nonce: u64,
    },
    OtherVersion(String),
    OtherRules {
        pages: u16,
    },
    Full,
    AskFiles {
        page: u16,
    },
    Files {
        page: u16,
        entries: Vec<Entry>,
    },
    Differs(Difference),
    Status(Box<Status>),
    Bye(Cause),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    /// Counts up with every status sent.
    pub number: u32,
    /// The sender's clock, in milliseconds.
    pub sent: u32,
    /// The last `sent` that it heard, plus the time for which it has held that.
    pub echo: Option<u32>,
    /// The host tells of both seats, and the other player of its own.
    pub seats: [Option<Seat>; 2],
    pub spectators: u8,
    pub play: Option<Play>,
}

/// How the sender's latest match stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Play {
    pub terms: Terms,
    /// The last tick whose inputs are certain, and a hash of every state up to it.
    pub confirmed: u32,
    pub chain: u64,
    pub share: Share,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Share {
    /// From one player to the other.
    Inputs(Inputs),
    /// To a spectator: both players' inputs after tick `from`, and why no more will follow.
    Feed { from: u32, inputs: Vec<[u16; 2]>, stopped: Option<Cause> },
    /// From a spectator: how many ticks of the feed it has.
    Fed(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    /// The sender's inputs that are not yet acknowledged, from frame `first`, as ggrs packs them.
    pub first: u32,
    pub packed: Vec<u8>,
    /// How many of the receiver's inputs it has.
    pub received: u32,
    /// How many inputs it has made, and by how many sixteenths of a tick it seems to itself to be ahead.
    pub made: u32,
    pub lead: i16,
}

impl Packet {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        postcard::to_extend(self, &mut bytes).expect("every packet can be written");
        bytes
    }

    pub fn decode(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes.strip_prefix(MAGIC).filter(|_| bytes.len() <= PACKET_BYTES)?).ok()
    }
}
