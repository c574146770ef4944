//! Saving the selected move as a GIF.

use crate::app::{Command, Workspace, theme};
use crate::file_dialog::{self, FileDialog, Mode};
use crate::form::{chrome, typed_path};
use anyhow::{Context as _, Result, ensure};
use egui::{Context, Key, TextEdit, Ui};
use kumite_runtime::atomic;
use kumite_runtime::draw::film_move;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct GifExport {
    is_open: bool,
    path: String,
    without_boxes: bool,
    /// Where the last one went.
    folder: Option<PathBuf>,
    /// The file that is in the way, once the designer has been told of it.
    in_the_way: Option<PathBuf>,
    error: Option<String>,
}

impl GifExport {
    pub fn run(&mut self, workspace: &Workspace, command: Command) {
        if command == Command::ExportGif {
            let (moved, game) = (&workspace.selection.moved, workspace.document.loader().folder());
            let path = game
                .resolve_path(self.folder.as_deref().unwrap_or(game.root()))
                .join(format!("{}_{}.gif", moved.fighter, moved.id));
            (self.is_open, self.in_the_way, self.error) = (true, None, None);
            self.path = path.display().to_string();
        }
    }

    pub fn show(&mut self, context: &Context, workspace: &mut Workspace) {
        if self.is_open && theme::dialog("gif").show(context, |ui| self.ask(ui, workspace)).should_close() {
            self.is_open = false;
        }
    }

    fn ask(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.set_width(460.0);
        ui.heading(format!("Save {} as a GIF", workspace.selection.moved.id));
        ui.add_space(4.0);
        let game = workspace.document.loader().folder();
        ui.horizontal(|ui| {
            ui.add(TextEdit::singleline(&mut self.path).desired_width(380.0)).accessible_name("GIF file");
            let browsed = file_dialog::browse(&ui.button("Browse…"), || {
                let dialog = FileDialog::new(Mode::SaveFile, "Save the GIF as").with_extensions(&["gif"]);
                dialog.with_initial_path(&game.resolve_path(&typed_path(&self.path)))
            });
            browsed.into_iter().for_each(|path| self.path = path.display().to_string());
        });
        let mut boxes = !self.without_boxes;
        ui.checkbox(&mut boxes, "With boxes");
        self.without_boxes = !boxes;
        let mut path = game.resolve_path(&typed_path(&self.path));
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gif")) {
            path.as_mut_os_string().push(".gif");
        }
        let is_warned = self.in_the_way.as_ref() == Some(&path);
        match &self.error {
            Some(error) => chrome::note(ui, error, theme::ERROR),
            None if is_warned => chrome::note(ui, "That file is already there.", theme::WARNING),
            None => {}
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            // Enter never replaces a file, as it may only have been held down.
            let entered = !is_warned && ui.input(|input| input.key_pressed(Key::Enter));
            let button = egui::Button::new(if is_warned { "Replace it" } else { "Save GIF" });
            let is_named = !self.path.trim().is_empty();
            if (chrome::is_confirmed(&ui.add_enabled(is_named, button), is_warned) || entered) && is_named {
                self.error = None;
                if !is_warned && path.symlink_metadata().is_ok() {
                    self.in_the_way = Some(path);
                } else if let Err(error) = write(workspace, &path, boxes) {
                    self.error = Some(format!("{error:#}"));
                } else {
                    workspace.say(format!("Saved {}", path.display()));
                    (self.is_open, self.folder) = (false, path.parent().map(PathBuf::from));
                }
            }
            self.is_open &= !ui.button("Cancel").clicked();
        });
    }
}

fn write(workspace: &mut Workspace, path: &Path, boxes: bool) -> Result<()> {
    let is_in_missing_game =
        workspace.document.is_directory_missing() && path.starts_with(&workspace.document.location().path);
    ensure!(!is_in_missing_game, "the game's directory was moved or deleted: choose another directory");
    let (fighter, filmed) = workspace.current().context("no move is selected")?;
    let mut bytes = Vec::new();
    film_move(workspace.textures, fighter, filmed, boxes)?.write_gif(&mut bytes)?;
    atomic::write_file(path, &bytes)
}
