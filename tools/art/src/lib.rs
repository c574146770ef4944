//! Draws the starter fighters from posed rigs.
//!
//! A [`Design`] holds a body, its costume and its poses. A pose is solved into a skeleton, the
//! costume's outlines are hung on the bones, and each is filled straight to palette indices.

mod canvas;
mod cloth;
mod design;
mod figure;
mod mask;
mod palette;
mod pose;
mod shape;
mod sheet;
mod skeleton;
mod smear;

pub use design::Design;
pub use sheet::{Picture, Sheet, contact_sheet, declarations, portrait};
