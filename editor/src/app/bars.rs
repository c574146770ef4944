//! The menu bar, the status bar, and the banners for changes on disk that need a decision.

use super::{Command, Page, Workspace, theme};
use crate::file_dialog::{self, FileDialog, Mode};
use egui::{Align, Button, Layout, RichText, Ui};
use std::path::PathBuf;

/// The last thing that the editor had to say.
#[derive(Default)]
pub(super) struct Status {
    pub text: String,
    pub is_complaint: bool,
}

pub(super) fn menus(ui: &mut Ui, workspace: &mut Workspace) {
    egui::MenuBar::new().ui(ui, |ui| {
        for &(menu, commands) in Command::MENUS {
            ui.menu_button(menu, |ui| commands.iter().for_each(|&command| menu_item(ui, workspace, command)));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Export…").on_hover_text("Make a game to hand to players").clicked() {
                workspace.run(Command::Export);
            }
            if ui
                .button("Play the game")
                .on_hover_text("Open the game as players get it. It reloads when you save")
                .clicked()
            {
                workspace.run(Command::PlayGame);
            }
            let unsaved = workspace.document.unsaved().len();
            let save = Button::new(if unsaved > 0 {
                RichText::new("Save").color(theme::ACCENT)
            } else {
                RichText::new("Saved")
            });
            let files = || workspace.document.unsaved().collect::<Vec<_>>().join("\n");
            if ui.add_enabled(unsaved > 0, save).on_hover_ui(|ui| drop(ui.label(files()))).clicked() {
                workspace.run(Command::Save);
            }
        });
    });
}

pub fn menu_item(ui: &mut Ui, workspace: &mut Workspace, command: Command) {
    let step = match command {
        Command::Undo => workspace.document.undo_label(),
        Command::Redo => workspace.document.redo_label(),
        _ => Some(""),
    };
    let keys = command.shortcut().map(|(shortcut, _)| ui.ctx().format_shortcut(&shortcut));
    let label = format!("{} {}", command.label(), step.unwrap_or_default());
    let button = keys.into_iter().fold(Button::new(label.trim_end()), Button::shortcut_text);
    if ui.add_enabled(step.is_some(), button).clicked() {
        workspace.run(command);
    }
}

pub(super) fn page_tabs(ui: &mut Ui, workspace: &mut Workspace) {
    ui.horizontal(|ui| {
        for (page, name) in Page::ALL {
            let tab = ui.selectable_value(&mut workspace.selection.page, page, name);
            let selected = workspace.selection.page == page;
            tab.widget_info(|| {
                egui::WidgetInfo::selected(egui::Role::Tab, true, selected, format!("{name} page"))
            });
        }
    });
}

pub(super) fn status(
    ui: &mut Ui,
    workspace: &mut Workspace,
    status: &Status,
    alerts: Vec<(String, Command)>,
) {
    ui.horizontal(|ui| {
        let game = workspace.game();
        let errors = game.errors().count();
        let (text, color) = match (errors, game.diagnostics.len() - errors) {
            (0, 0) => ("No problems".into(), theme::FAINT),
            (0, warnings) => (crate::plural::counted(warnings, "warning"), theme::WARNING),
            (errors, _) => (crate::plural::counted(errors, "error"), theme::ERROR),
        };
        if ui.add(Button::new(RichText::new(text).color(color)).frame_when_inactive(false)).clicked() {
            workspace.run(Command::ToggleProblems);
        }
        for (alert, command) in alerts {
            let alert = Button::new(RichText::new(alert).color(theme::ERROR)).frame_when_inactive(false);
            if ui.add(alert.truncate()).clicked() {
                workspace.run(command);
            }
        }
        ui.separator();
        let first_error = game.errors().next().filter(|_| !status.is_complaint);
        let text = match first_error {
            Some(error) => RichText::new(format!("{}: {} ({})", error.place(), error.message, error.fix))
                .color(theme::ERROR),
            None => RichText::new(&status.text).color(if status.is_complaint {
                theme::ERROR
            } else {
                theme::FAINT
            }),
        };
        ui.add(egui::Label::new(text).truncate());
    });
}

/// Returns the directory in which the designer has located the game.
pub(super) fn show_missing_directory(ui: &mut Ui, workspace: &Workspace) -> Option<PathBuf> {
    let path = workspace.document.is_directory_missing().then_some(&workspace.document.location().path)?;
    let banner = egui::Panel::top("missing directory").show(ui, |ui| {
        ui.horizontal(|ui| {
            let text = format!("{} was moved or deleted. Your edits are still here.", path.display());
            ui.colored_label(theme::WARNING, text);
            file_dialog::browse(&ui.button("Locate the game…"), || {
                FileDialog::new(Mode::Directory, "Locate the game").with_initial_path(path)
            })
        })
    });
    banner.inner.inner
}

/// Gives the path of a conflict that the designer has settled, and whether for the editor's text.
pub(super) fn conflicts(ui: &mut Ui, workspace: &Workspace) -> Option<(String, bool)> {
    let path = workspace.document.conflicts().next()?;
    let banner = egui::Panel::top("conflict").show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.colored_label(theme::WARNING, format!("{path} changed on disk while you were editing it."));
            let mine = ui
                .button("Keep mine")
                .on_hover_text("Where both changed a value, the next save writes yours.")
                .clicked();
            let theirs =
                ui.button("Take the file on disk").on_hover_text("Undo brings your version back.").clicked();
            (mine || theirs).then(|| (path.to_owned(), mine))
        })
    });
    banner.inner.inner
}
