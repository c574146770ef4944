//! The screen that is shown while no game is open.

use super::memory::Memory;
use super::theme;
use crate::file_dialog::{self, FileDialog, Mode};
use crate::form::chrome::{self, Icon};
use crate::form::typed_path;
use egui::{Button, CentralPanel, Key, RichText, ScrollArea, TextEdit, Ui, vec2};
use std::path::PathBuf;

const WIDTH: f32 = 520.0;

#[derive(Default)]
pub(super) struct Start {
    folder: String,
    /// Why the last game could not be opened or made.
    pub error: Option<String>,
}

impl Start {
    /// Gives the folder of a game to open.
    pub fn show(&mut self, ui: &mut Ui, memory: &mut Memory) -> Option<PathBuf> {
        file_dialog::show(ui.ctx());
        let screen = CentralPanel::default().show(ui, |ui| {
            let room = ui.available_rect_before_wrap();
            let column = room.shrink2(vec2((room.width() - WIDTH).max(0.0) / 2.0, room.height() * 0.12));
            let column = ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                ui.label(RichText::new("Kumite").size(34.0).color(theme::ACCENT));
                ui.weak("Open a game, or start a new one with fighters and stages to play and change.");
                ui.add_space(18.0);
                let typed = self.folder_row(ui);
                ui.add_space(22.0);
                recent(ui, memory).or(typed)
            });
            column.inner
        });
        screen.inner
    }

    fn folder_row(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        ui.spacing_mut().button_padding = vec2(10.0, 4.0);
        let mut entered = false;
        ui.horizontal(|ui| {
            let field =
                TextEdit::singleline(&mut self.folder).hint_text("The game's folder").margin(vec2(6.0, 4.0));
            let field =
                ui.add(field.desired_width(ui.available_width() - 84.0)).accessible_name("game folder");
            entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            self.error.take_if(|_| field.changed());
            if ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none()) {
                field.request_focus();
            }
            let browsed = file_dialog::browse(&ui.button("Browse…"), || {
                FileDialog::new(Mode::Directory, "Choose the game's directory")
                    .with_initial_path(&typed_path(&self.folder))
            });
            if let Some(path) = browsed {
                (self.folder, self.error) = (path.display().to_string(), None);
            }
        });
        let folder = Some(typed_path(&self.folder)).filter(|path| !path.as_os_str().is_empty());
        let (mut open, mut new) = (false, false);
        ui.horizontal(|ui| {
            open = ui.button("Open").clicked() || entered;
            new = ui
                .button("New game")
                .on_hover_text("Writes the starter game into a new or empty folder.")
                .clicked();
            ui.weak("Or drop a game's folder here.");
        });
        self.error.iter().for_each(|error| chrome::note(ui, error, theme::ERROR));
        if (open || new) && folder.is_none() {
            self.error = Some("Type a folder above, or browse for one.".into());
        }
        let folder = folder.filter(|_| open || new)?;
        self.error =
            new.then(|| crate::starter::write(&folder).err()).flatten().map(|error| format!("{error:#}"));
        self.error.is_none().then_some(folder)
    }
}

fn recent(ui: &mut Ui, memory: &mut Memory) -> Option<PathBuf> {
    memory.recent.first()?;
    ui.weak("Recent");
    let (mut chosen, mut forgotten) = (None, None);
    ScrollArea::vertical().show(ui, |ui| {
        for game in &memory.recent {
            ui.horizontal(|ui| {
                let name: String = game.name.chars().take(30).collect();
                let place = RichText::new(game.folder.display().to_string()).color(theme::FAINT);
                let row = Button::new((name, egui::Atom::grow(), egui::AtomExt::atom_shrink(place, true)));
                let row = ui.add_sized(
                    [ui.available_width() - 24.0, 26.0],
                    row.truncate().frame_when_inactive(false),
                );
                if row.accessible_name(format!("open {}", game.folder.display())).clicked() {
                    chosen = Some(game.folder.clone());
                }
                if Icon::Remove.button(ui, &format!("take {} off this list", game.name)).clicked() {
                    forgotten = Some(game.folder.clone());
                }
            });
        }
    });
    forgotten.into_iter().for_each(|folder| memory.forget(&folder));
    chosen
}
