//! Online play: a way to reach other players, a lobby, and a match with rollback.
//!
//! Nothing here reads a clock or waits. [`Online::tick`] is told the time, so a test can play a slow
//! link as fast as the processor allows.

mod addresses;
mod call;
mod desync;
mod edition;
mod ending;
mod fight;
mod lag;
mod lobby;
mod seated;
pub mod transport;
pub mod wire;

pub use addresses::own_addresses;
pub use call::{Call, Place};
pub use desync::Report;
pub use edition::{Difference, Edition};
pub use ending::{Cause, Ending};
pub use fight::{Bout, Kumite, MOST_DELAY, MOST_ROLLBACK, Prediction, Progress, Soundtrack, Tally};
pub use lag::{Lag, Lagged};
pub use lobby::{Intent, MOST_SPECTATORS, Online, Pick, Role, Saved, Seat, Settings, Terms};
pub use seated::Seated;

use std::time::Duration;

/// How long a peer can go unheard, or hold a match up, before it is given up.
pub const SILENCE: Duration = Duration::from_secs(5);

/// A number that nobody else can guess.
fn secret() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    // On the web the standard library has nothing to seed its keys from.
    #[cfg(target_arch = "wasm32")]
    let salt = [js_sys::Math::random().to_bits(), js_sys::Math::random().to_bits()];
    #[cfg(not(target_arch = "wasm32"))]
    let salt = 0;
    RandomState::new().hash_one(salt)
}
