//! The lab's tools, by their commands and in their tabs.

mod balance;
mod combo_commands;
mod combo_tabs;
mod cpu_page;
mod learning;
mod page;
#[path = "../support/mod.rs"]
mod support;

use support::Desk;

impl Desk {}
