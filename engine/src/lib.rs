//! Kumite's data formats, compiler and deterministic fight simulation.
//!
//! The crate has no files, clock, threads or window. Text goes in through [`Sources`], a
//! [`Compiler`] makes a [`Game`] of it, two fighters and a stage of that game are [`Rules`], and
//! [`step`] advances a [`Match`] under them by one tick.

pub mod ai;
pub mod analysis;
pub mod compile;
pub mod data;
pub mod hash;
pub mod input;
pub mod limits;
mod random;
pub mod rules;
pub mod sim;
pub mod units;

pub use compile::{Compiler, Diagnostic, Game, Severity, Source, Sources};
pub use input::Input;
pub use rules::Rules;
pub use sim::{Cue, CueKind, Cues, Match, Mode, Setup, step};
pub use units::{Facing, Fix, Rect, Slot, Vec2};
