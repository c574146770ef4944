//! MUGEN's files, read as they are written. Nothing here knows about Kumite's moves.

pub mod air;
mod bytes;
pub mod command;
mod compression;
pub mod sff;
pub mod snd;
pub mod text;
