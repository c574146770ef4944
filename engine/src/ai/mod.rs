//! Players that drive the simulation from outside, with inputs like anyone else's.

mod cpu;
mod default_table;
mod hands;
pub mod learned;
mod player;
mod random;
mod sight;

pub use crate::data::Level;
pub use crate::rules::{Intent, Skill};
pub use cpu::{Cpu, Fired};
pub use default_table::{default_table, rows_in_play};
pub use hands::{Hands, Progress};
pub use player::{Player, cpu_match, play_match, record_match};
pub use random::{RandomPlayer, random_match};
pub use sight::{Sight, View};
