//! `screens.toml`, a section a tab. The preview shows the HUD as it changes, and the game itself its menus.

use crate::app::Workspace;
use crate::document::Subject;
use crate::form::Form;
use egui::Ui;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let Some(mut form) = Form::new(ui, workspace, Subject::Screens) else { return };
    let section = form.section_tabs(ui);
    form.section(ui, section);
}
