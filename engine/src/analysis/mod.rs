//! Questions that are answered by playing the simulation.

mod combos;
mod family;
mod frame_data;
mod frame_meter;
mod freedom;
mod moment;
mod move_use;
mod why;

pub use combos::*;
pub use frame_data::{Active, FrameData, has_frame_data, measure, measure_all, measure_rows, reach};
pub use frame_meter::{Activity, Advantage, MeterCell, MeterColumn, advantage, frame_meter};
pub use moment::Moment;
pub use move_use::{Example, MoveCounter, MoveUse};
pub use why::{Reason, Topic, doing, why};
