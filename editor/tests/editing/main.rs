//! The document, and drawing and timing a move with the mouse and keys.

mod canvas;
mod flows;
mod game_id;
mod key_events;
mod mishaps;
mod moved_directory;
mod moves;
mod properties;
mod references;
#[path = "../support/samples.rs"]
mod sample_files;
mod saving;
#[path = "../support/mod.rs"]
mod support;
mod timeline;
mod transactions;
mod undo;
