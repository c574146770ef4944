//! Checks `[online]`, since a slip there would otherwise show only as a room that never connects.

use super::reporter::{Key, Reporter};
use crate::data::OnlineDef;

pub(super) fn check(def: &OnlineDef, reporter: &mut Reporter) {
    let online = Key::top("online");
    if let Some(server) = &def.server {
        reporter.require(
            after_scheme(server, ["ws://", "wss://"]).is_some_and(|rest| !rest.contains(['?', '#'])),
            online.field("server"),
            "this is not the address of a room server",
            "write one like `wss://rooms.example.org` or `ws://192.168.1.20:3536`",
        );
    }
    for (kind, urls, schemes) in
        [("stun", &def.stun, ["stun:", "stuns:"]), ("turn", &def.turn, ["turn:", "turns:"])]
    {
        for (index, url) in urls.iter().enumerate() {
            reporter.require(
                after_scheme(url, schemes).is_some_and(|rest| is_ice_host(rest, kind == "turn")),
                online.field(kind).item(index),
                &format!("this is not the address of a {} server", kind.to_uppercase()),
                &format!("write one like `{kind}:example.org:3478`"),
            );
            if let Some((message, fix)) = find_unsupported_transport(url.trim()) {
                // Not an error: a released pack may have such a URL, and a pack with an error is refused.
                reporter.warn(online.field(kind).item(index), message, fix);
            }
        }
    }
    let given = |text: &Option<String>| text.as_ref().is_some_and(|text| !text.is_empty());
    reporter.require(
        def.turn.is_empty() || given(&def.turn_username) && given(&def.turn_password),
        online.field("turn"),
        "a TURN server needs a user name and a password",
        "add `turn_username` and `turn_password`",
    );
}

/// The message and the fix for a well-formed `url` that WebRTC implementations skip.
fn find_unsupported_transport(url: &str) -> Option<(&'static str, &'static str)> {
    if url.starts_with("stuns:") {
        let message = "STUN over TLS cannot discover a player's UDP address, so this server is not used";
        Some((message, "write `stun:` and the server's UDP port, such as `stun:example.org:3478`"))
    } else if url.starts_with("turns:") && url.ends_with("?transport=udp") {
        Some(("TURN over DTLS is not supported, so TLS over TCP is tried instead", "remove `?transport=udp`"))
    } else {
        None
    }
}

fn after_scheme<'a>(url: &'a str, schemes: [&str; 2]) -> Option<&'a str> {
    let rest = schemes.into_iter().find_map(|scheme| url.trim().strip_prefix(scheme))?;
    (!rest.is_empty() && !rest.starts_with(['/', ':']) && !rest.contains(char::is_whitespace)).then_some(rest)
}

/// A host with or without a port, and for a relay perhaps a transport.
fn is_ice_host(text: &str, relays: bool) -> bool {
    let transports = ["?transport=udp", "?transport=tcp"].into_iter().filter(|_| relays);
    let address = transports.filter_map(|it| text.strip_suffix(it)).next().unwrap_or(text);
    let port = address.rsplit_once(':').map(|(_, port)| port).filter(|_| !address.ends_with(']'));
    !address.contains(['/', '?', '#', '@']) && port.is_none_or(|port| port.parse::<u16>().is_ok())
}
