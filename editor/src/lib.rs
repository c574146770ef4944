//! The Kumite fighter editor, and a command line for everything that needs no window.

pub mod app;
pub mod cli;
pub mod document;
pub mod export;
pub mod file_dialog;
pub mod form;
pub mod import;
pub mod job;
pub mod lab;
pub mod panels;
mod plural;
pub mod progress;
pub mod starter;
