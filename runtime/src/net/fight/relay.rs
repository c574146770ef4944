//! Stands between ggrs and the network.
//!
//! ggrs believes what it is sent: a peer could make it allocate gigabytes, or fail an assertion, with
//! one packet. So only its inputs and acknowledgements travel, and are checked on arrival. The lobby
//! has done the handshake already, and keeps its own time.

use crate::net::wire::Inputs;
use ggrs::{Message, NonBlockingSocket};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

/// How far past this peer's tick the other's inputs may reach. An honest peer's reach at most 28
/// past it, and ggrs has room for 128.
const MOST_LEAD: u64 = 48;
/// ggrs writes each input as two bytes of length and two of value, and keeps at most 128 unacknowledged.
const INPUT_BYTES: u64 = 4;
const MOST_UNPACKED: u64 = 130 * INPUT_BYTES;
/// One such input, packed: the byte 2, and a run of three zeros.
const NOTHING_HELD: [u8; 3] = [1 << 1, 2, 3 << 2 | 1];

/// [`Message`] keeps its fields private. This has the same shape.
#[derive(Serialize, Deserialize)]
struct OpenMessage {
    magic: u16,
    body: OpenBody,
}

/// The kinds that are left out are not passed on.
#[derive(Serialize, Deserialize)]
enum OpenBody {
    SyncRequest(u32),
    SyncReply(u32),
    Input { statuses: Vec<(bool, i32)>, leaving: bool, first: i32, acknowledged: i32, packed: Vec<u8> },
    InputAck(i32),
}

fn reshaped<T: DeserializeOwned>(value: &impl Serialize) -> Option<T> {
    postcard::from_bytes(&postcard::to_vec(value).ok()?).ok()
}

#[derive(Clone, Default)]
pub(super) struct Relay(Rc<RefCell<Mail>>);

#[derive(Default)]
struct Mail {
    incoming: Vec<((), Message)>,
    outgoing: Inputs,
}

impl Mail {
    fn hand_in(&mut self, body: OpenBody) {
        let message = reshaped(&OpenMessage { magic: 1, body }).expect("this is the shape of a ggrs message");
        self.incoming.push(((), message));
    }
}

impl Relay {
    /// The newest that ggrs has to say. Sent on every tick, it soon makes up for any that is lost.
    pub fn outgoing(&self) -> Inputs {
        self.0.borrow().outgoing.clone()
    }

    /// Passes on what the other player sent, unless no honest peer could have sent it.
    pub fn accept(&self, inputs: Inputs, own_tick: u32) {
        let reach = u64::from(own_tick) + MOST_LEAD;
        let Some(bytes) = unpacked_length(&inputs.packed) else { return };
        if u64::from(inputs.first) + bytes / INPUT_BYTES > reach || u64::from(inputs.received) > reach {
            return;
        }
        let (mail, acknowledged) = (&mut *self.0.borrow_mut(), inputs.received as i32 - 1);
        let input = |first: u32, packed| OpenBody::Input {
            statuses: vec![(false, -1); 2],
            leaving: false,
            first: first as i32,
            acknowledged,
            packed,
        };
        if bytes == 0 {
            return mail.hand_in(OpenBody::InputAck(acknowledged));
        }
        // A peer with an input delay never sends its first ticks, in which nothing is held. Without
        // them ggrs could unpack only one packet until its acknowledgement had been there and back.
        if mail.outgoing.received == 0 && inputs.first > 0 {
            mail.hand_in(input(0, NOTHING_HELD.repeat(inputs.first as usize)));
        }
        mail.hand_in(input(inputs.first, inputs.packed));
    }
}

/// The length of run-length-encoded bytes, if they are well formed and few enough.
fn unpacked_length(mut packed: &[u8]) -> Option<u64> {
    let mut length = 0;
    while !packed.is_empty() && length <= MOST_UNPACKED {
        let (head, rest) = postcard::take_from_bytes::<u16>(packed).ok()?;
        let (run, literal) = if head & 1 == 1 { (head >> 2, 0) } else { (head >> 1, head >> 1) };
        (length, packed) = (length + u64::from(run), rest.get(usize::from(literal)..)?);
    }
    (length <= MOST_UNPACKED).then_some(length)
}

impl NonBlockingSocket<()> for Relay {
    fn send_to(&mut self, message: &Message, _: &()) {
        let mail = &mut *self.0.borrow_mut();
        match reshaped(message).map(|open: OpenMessage| open.body) {
            Some(OpenBody::SyncRequest(number)) => mail.hand_in(OpenBody::SyncReply(number)),
            Some(OpenBody::Input { first, packed, .. }) => {
                (mail.outgoing.first, mail.outgoing.packed) = (first as u32, packed);
            }
            Some(OpenBody::InputAck(frame)) => mail.outgoing.received = (frame + 1) as u32,
            Some(OpenBody::SyncReply(_)) | None => {}
        }
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        std::mem::take(&mut self.0.borrow_mut().incoming)
    }
}

#[cfg(test)]
mod tests;
