//! Loads, watches, draws and plays a Kumite game. The editor's preview is made of these parts.

#[cfg(not(target_arch = "wasm32"))]
pub mod alert;
#[cfg(not(target_arch = "wasm32"))]
pub mod atomic;
pub mod clock;
pub mod controls;
mod cue_lifetime;
pub mod draw;
pub mod dummy;
pub mod folder;
pub mod images;
pub mod keyboard;
pub mod loader;
pub mod net;
pub mod pack;
pub mod player;
pub mod programs;
pub mod replay;
pub mod review;
#[cfg(not(target_arch = "wasm32"))]
pub mod screensaver;
pub mod session;
pub mod settings;
pub mod sound;
pub mod store;
pub mod trace;
#[cfg(not(target_arch = "wasm32"))]
pub mod transaction;
#[cfg(not(target_arch = "wasm32"))]
pub mod watch;
#[cfg(target_arch = "wasm32")]
pub mod web;
#[cfg(not(target_arch = "wasm32"))]
pub mod window;

pub use folder::GameFolder;
pub use loader::Loader;
pub use session::Session;
#[cfg(target_arch = "wasm32")]
use web::{screensaver, watch};
