//! Checks the mirror of ggrs's private types against the messages that two real sessions exchange.

use super::*;
use crate::net::Kumite;
use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};
use serde_json::json;

/// Every message that either session sent, with the index of its sender.
type MessageLog = Rc<RefCell<Vec<(usize, Message)>>>;

struct LoggingSocket {
    player_index: usize,
    log: MessageLog,
    read_count: usize,
}

impl NonBlockingSocket<()> for LoggingSocket {
    fn send_to(&mut self, message: &Message, _: &()) {
        self.log.borrow_mut().push((self.player_index, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        let log = self.log.borrow();
        let unread = &log[std::mem::replace(&mut self.read_count, log.len())..];
        unread
            .iter()
            .filter(|entry| entry.0 != self.player_index)
            .map(|entry| ((), entry.1.clone()))
            .collect()
    }
}

fn advance_session(session: &mut P2PSession<Kumite>, player_index: usize, input: u16) {
    session.add_local_input(player_index, input).unwrap();
    for request in session.advance_frame().unwrap() {
        if let GgrsRequest::SaveGameState { cell, frame } = request {
            cell.save(frame, None, None);
        }
    }
}

/// Player 0 plays `inputs` with no acknowledgement, and then player 1 catches up.
fn record_messages(inputs: &[u16]) -> Vec<(usize, Message)> {
    let log = MessageLog::default();
    let mut sessions = [0, 1].map(|player_index| {
        SessionBuilder::<Kumite>::new()
            .add_player(PlayerType::Local, player_index)
            .and_then(|builder| builder.add_player(PlayerType::Remote(()), 1 - player_index))
            .and_then(|it| {
                it.start_p2p_session(LoggingSocket { player_index, log: log.clone(), read_count: 0 })
            })
            .unwrap()
    });
    while sessions.iter().any(|session| session.current_state() != SessionState::Running) {
        sessions.iter_mut().for_each(P2PSession::poll_remote_clients);
    }
    for (player_index, session) in sessions.iter_mut().enumerate() {
        inputs.iter().for_each(|&input| advance_session(session, player_index, input));
    }
    log.take()
}

/// The mirror's values under ggrs's own names, which tell apart two fields of the same type.
fn name_fields(body: &OpenBody) -> serde_json::Value {
    match body {
        OpenBody::SyncRequest(number) => json!({ "SyncRequest": { "random_request": number } }),
        OpenBody::SyncReply(number) => json!({ "SyncReply": { "random_reply": number } }),
        OpenBody::InputAck(frame) => json!({ "InputAck": { "ack_frame": frame } }),
        OpenBody::Input { statuses, leaving, first, acknowledged, packed } => {
            let statuses =
                statuses.iter().map(|status| json!({ "disconnected": status.0, "last_frame": status.1 }));
            json!({ "Input": {
                "peer_connect_status": Vec::from_iter(statuses),
                "disconnect_requested": leaving,
                "start_frame": first,
                "ack_frame": acknowledged,
                "bytes": packed,
            } })
        }
    }
}

#[test]
fn mirror_matches_every_field_of_real_messages() {
    let mut mirrored_kinds = std::collections::HashSet::new();
    for (_, message) in record_messages(&[0, 0x0101, 0xFFFF, 7]) {
        let expected = serde_json::to_value(&message).unwrap();
        let Some(mirror) = reshaped::<OpenMessage>(&message) else {
            let (body, ignored_kinds) = (expected["body"].to_string(), ["Quality", "KeepAlive", "Checksum"]);
            assert!(ignored_kinds.iter().any(|kind| body.contains(kind)), "{body} is not mirrored");
            continue;
        };
        assert_eq!(
            json!({ "header": { "magic": mirror.magic }, "body": name_fields(&mirror.body) }),
            expected
        );
        assert_eq!(reshaped(&mirror), Some(message));
        mirrored_kinds.insert(std::mem::discriminant(&mirror.body));
    }
    assert_eq!(mirrored_kinds.len(), 4);
}

#[test]
fn packed_input_constants_match_real_messages() {
    let messages = record_messages(&[0, 0x0101, 0xFFFF, 0xFFFF, 7]).into_iter().filter(|entry| entry.0 == 0);
    let mut packets = Vec::from_iter(messages.filter_map(|(_, message)| match reshaped(&message)? {
        OpenMessage { body: OpenBody::Input { packed, .. }, .. } => Some(packed),
        _ => None,
    }));
    // ggrs sends a packet again after a timeout.
    packets.dedup();
    assert_eq!(packets[0], NOTHING_HELD);
    let lengths = Vec::from_iter(packets.iter().map(|packed| unpacked_length(packed)));
    assert_eq!(lengths, [1, 2, 3, 4, 5].map(|input_count| Some(input_count * INPUT_BYTES)));
}

#[test]
fn ggrs_version_is_pinned() {
    let manifest: toml::Table = include_str!("../../../../../Cargo.toml").parse().unwrap();
    assert!(manifest["workspace"]["dependencies"]["ggrs"].as_str().unwrap().starts_with('='));
}
