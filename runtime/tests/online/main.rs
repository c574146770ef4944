//! Online play: peers on a network in memory, and real processes on loopback.

mod addresses;
mod bad_packets;
mod cues;
mod desync;
mod games;
mod lag;
mod lobby;
mod memory;
mod mismatch;
mod party;
mod processes;
mod room_server;
mod rooms;
mod soak;
mod timing;
mod turn_tls;
