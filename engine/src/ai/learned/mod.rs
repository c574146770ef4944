//! A CPU that learns: a small network that chooses in place of the table, with the same delayed
//! sight and the same hands.
//!
//! [`Brain`] is what `learned.toml` compiles to, and [`train`] makes one. It first imitates
//! ([`Lesson`]), and then improves by playing. [`examine`] judges it on matches that training never saw.
//! Floats are used throughout, but never inside a tick, and every sum is made in a fixed order.

mod actions;
mod bouts;
mod brain;
mod brawler;
mod descent;
mod exam;
mod imitate;
mod improve;
mod lessons;
mod map;
mod mind;
mod network;
mod senses;
mod training;
mod workshop;

pub use actions::Action;
pub use bouts::{Bout, Entrant, MATCH_TICKS, Tally};
pub use brain::{Brain, Design};
pub use exam::{Exam, Showing, examine};
pub use imitate::Likeness;
pub use lessons::Lesson;
pub use map::{DecisionMap, MapCell, decision_map};
pub(super) use mind::{Decision, Mind};
pub(crate) use network::{LARGEST_WEIGHT, Network};
pub use training::{Course, Restart, SNAPSHOT_MATCHES, Snapshot, Trained, TrainingError, train};
pub use workshop::{News, Stopped, Workshop};
