//! `game.toml`, a section a tab.

use crate::app::Workspace;
use crate::document::Subject;
use crate::form::Form;
use egui::Ui;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(mut form) = Form::new(ui, workspace, Subject::Game) else { return };
    match form.section_tabs(ui) {
        Some(long @ ("reactions" | "cues" | "effects" | "keys")) => form.browse(ui, long, None, |_, _, _| {}),
        section => form.section(ui, section),
    }
}
