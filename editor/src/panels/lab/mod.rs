//! The Lab page: a tab for each tool.
//!
//! A tool is a module here that implements [`Tool`], a line in [`Lab::default`], and a command in
//! the Lab menu. It keeps a [`Study`] for its background work, and calls `Workspace::watch` to play
//! a result in the preview.

mod balance;
mod combo_search;
mod combo_tests;
mod findings;
mod learning;
mod match_ups;
mod punishes;
mod recorder;
mod study;

pub use recorder::Recorder;
pub use study::{Reads, Study};

use crate::app::{Command, Page, Workspace, theme};
use crate::form::chrome;
use egui::{Context, Ui};

pub trait Tool {
    /// The name on its tab.
    fn name(&self) -> &'static str;

    /// The command that goes to its tab.
    fn command(&self) -> Command;

    /// Draws the tab. The tool adds its own scrolling.
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace);

    /// What is wrong, for the status bar of every page.
    fn alert(&self) -> Option<String> {
        None
    }

    /// Called on every drawn frame, whichever page is showing.
    fn update(&mut self, _context: &Context, _workspace: &mut Workspace) {}
}

pub struct Lab {
    tools: Vec<Box<dyn Tool>>,
    shown: usize,
}

impl Default for Lab {
    fn default() -> Self {
        let tools: Vec<Box<dyn Tool>> = vec![
            // In the order of the tabs.
            Box::new(combo_search::ComboSearch::default()),
            Box::new(punishes::Punishes::default()),
            Box::new(combo_tests::ComboTests::default()),
            Box::new(balance::Balance::default()),
            Box::new(learning::Learning::default()),
        ];
        Self { tools, shown: 0 }
    }
}

impl Lab {
    /// Adds a tab after the others.
    pub fn add(&mut self, tool: impl Tool + 'static) {
        self.tools.push(Box::new(tool));
    }

    /// Each tool's alert, with the command that goes to its tab.
    pub fn alerts(&self) -> Vec<(String, Command)> {
        self.tools.iter().filter_map(|tool| Some((tool.alert()?, tool.command()))).collect()
    }

    pub fn update(&mut self, context: &Context, workspace: &mut Workspace) {
        self.tools.iter_mut().for_each(|tool| tool.update(context, workspace));
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal_wrapped(|ui| {
            for (place, tool) in self.tools.iter().enumerate() {
                if chrome::tab(ui, tool.name(), tool.alert().map(|_| theme::ERROR), place == self.shown)
                    .clicked()
                {
                    self.shown = place;
                }
            }
        });
        ui.separator();
        if let Some(tool) = self.tools.get_mut(self.shown) {
            ui.push_id(tool.name(), |ui| tool.show(ui, workspace));
        }
    }

    pub fn run(&mut self, workspace: &mut Workspace, command: Command) {
        if let Some(place) = self.tools.iter().position(|tool| tool.command() == command) {
            (workspace.selection.page, self.shown) = (Page::Lab, place);
        }
    }
}
