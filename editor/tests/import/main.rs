//! Importing art, through the command line and the editor.

mod again;
mod art;
mod ase_file;
mod aseprite;
mod atlases;
mod bad_files;
mod dialog;
mod fuzz;
mod records;
#[path = "../support/samples.rs"]
mod sample_files;
mod samples;
mod sheets;
mod studio;
#[path = "../support/mod.rs"]
mod support;
