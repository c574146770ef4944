//! MUGEN characters, imported into the starter game and played there.

mod fuzz;
mod kung_fu_man_samples;
mod packing;
mod pictures;
#[path = "../support/program.rs"]
mod program;
mod refusals;
#[path = "../support/samples.rs"]
mod sample_files;
mod samples;
mod scratch;
mod states;
mod tester;
