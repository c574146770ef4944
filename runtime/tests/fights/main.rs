//! The rules of a fight, proved by playing real inputs through real matches.
//!
//! The tests use the repository's `game.toml` and `characters/common` with a fighter of their own,
//! `fighters/probe`. Every scenario is played from both slots and both sides.

mod another_school;
mod boxes;
mod cancels;
mod chords;
mod fight;
mod fractions;
mod frame_data;
mod games;
mod guarding;
mod hits;
mod input;
mod meter_gain;
mod movement;
mod projectiles;
mod properties;
mod random_calls;
mod random_play;
mod reactions;
mod record;
mod reloading;
mod rounds;
mod soak;
mod space;
mod specials;
mod throws;
mod viewpoint;

mod prelude {
    pub use crate::fight::Fight;
    pub use crate::record::{Event::*, Record};
    pub use kumite_engine::Facing;
    pub use kumite_engine::Slot::{P1, P2};
    pub use kumite_engine::data::BoxKind;
}
