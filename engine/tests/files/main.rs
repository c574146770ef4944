//! What the compiler makes of files, good and bad.

mod added_rules;
mod diagnostics;
mod fingerprint;
mod fuzz;
mod game;
mod generated;
mod ineffective_values;
mod inheritance;
mod learned;
mod limits;
mod move_directories;
mod recovery;
mod runaway_rules;
mod sheets;
mod wild_data;
