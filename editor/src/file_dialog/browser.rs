//! The built-in file browser.

use super::{FileDialog, Mode, Outcome};
use crate::app::theme;
use crate::form::{chrome, typed_path};
use egui::{Atom, Button, Frame, Key, RichText, ScrollArea, TextEdit, Ui, vec2};
use std::path::{Path, PathBuf};
use std::{fs, io};

const WIDTH: f32 = 560.0;
const LIST_HEIGHT: f32 = 280.0;

struct Entry {
    name: String,
    is_directory: bool,
}

pub(super) struct Browser {
    directory: PathBuf,
    entries: io::Result<Vec<Entry>>,
    /// The selected entry, or a typed path, which is relative to `directory`.
    name: String,
    error: Option<String>,
}

/// The visible directories of `directory`, and then its files that `dialog` accepts.
fn list_entries(directory: &Path, dialog: &FileDialog) -> io::Result<Vec<Entry>> {
    let accepts_file = |path: &Path| {
        let has_extension = |expected| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(expected));
        dialog.mode != Mode::Directory
            && (dialog.extensions.is_empty() || dialog.extensions.iter().any(has_extension))
    };
    let mut entries = Vec::from_iter(fs::read_dir(directory)?.flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        let is_directory = entry.path().is_dir();
        (is_directory || accepts_file(&entry.path())).then_some(Entry { name, is_directory })
    }));
    entries.sort_by(|a, b| {
        b.is_directory.cmp(&a.is_directory).then_with(|| natord::compare_ignore_case(&a.name, &b.name))
    });
    Ok(entries)
}

impl Browser {
    pub fn new(dialog: &FileDialog) -> Self {
        let directory = dialog.directory.clone().or_else(std::env::home_dir).unwrap_or_else(|| "/".into());
        let entries = list_entries(&directory, dialog);
        Self { directory, entries, name: dialog.file_name.clone(), error: None }
    }

    fn enter_directory(&mut self, directory: &Path, dialog: &FileDialog) {
        let directory = directory.canonicalize().unwrap_or_else(|_| directory.into());
        *self = Self::new(&FileDialog { directory: Some(directory), ..dialog.clone() });
    }

    pub fn show(&mut self, ui: &mut Ui, dialog: &FileDialog) -> Option<Outcome> {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            let parent = self.directory.parent().map(Path::to_path_buf);
            for (label, target) in [("Up", parent), ("Home", std::env::home_dir())] {
                if ui.add_enabled(target.is_some(), Button::new(label)).clicked() {
                    self.enter_directory(&target.unwrap_or_default(), dialog);
                }
            }
            ui.add(egui::Label::new(self.directory.display().to_string()).truncate());
        });
        let list = Frame::new().fill(theme::WELL).inner_margin(4).show(ui, |ui| self.show_entries(ui));
        let hint =
            if dialog.mode == Mode::Directory { "This directory, or type a path" } else { "Name or path" };
        let field = TextEdit::singleline(&mut self.name).hint_text(hint).desired_width(f32::INFINITY);
        let field = ui.add(field).accessible_name("Name or path");
        self.error.take_if(|_| field.changed());
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        self.error.iter().for_each(|error| chrome::note(ui, error, theme::ERROR));
        ui.add_space(4.0);
        let buttons = ui.horizontal(|ui| {
            [ui.button("Choose"), ui.button("Cancel").accessible_name("Cancel browsing")]
                .map(|it| it.clicked())
        });
        let ([is_chosen, is_cancelled], is_double_clicked) = (buttons.inner, list.inner);
        if is_cancelled {
            return Some(Outcome::Cancelled);
        }
        if !(is_chosen || is_entered || is_double_clicked) {
            return None;
        }
        let path: PathBuf = self.directory.join(typed_path(&self.name)).components().collect();
        match dialog.mode {
            Mode::Directory if path.is_file() => {
                self.error = Some("That is a file: choose a directory.".into())
            }
            Mode::Directory if !is_double_clicked => return Some(Outcome::Selected(path)),
            _ if path.is_dir() => self.enter_directory(&path, dialog),
            Mode::OpenFile if !path.is_file() => {
                self.error = Some(format!("`{}` does not exist.", path.display()))
            }
            _ => return Some(Outcome::Selected(path)),
        }
        None
    }

    /// Returns whether the selected entry was double-clicked.
    fn show_entries(&mut self, ui: &mut Ui) -> bool {
        ui.set_min_size(vec2(ui.available_width(), LIST_HEIGHT));
        let entries = match &self.entries {
            Ok(entries) if !entries.is_empty() => entries,
            Ok(_) => {
                chrome::note(ui, "Nothing to choose in this directory.", theme::FAINT);
                return false;
            }
            Err(error) => {
                chrome::note(ui, format!("Cannot list this directory: {error}"), theme::ERROR);
                return false;
            }
        };
        let mut is_double_clicked = false;
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll_area = ScrollArea::vertical().id_salt(&self.directory).max_height(LIST_HEIGHT);
        scroll_area.auto_shrink(false).show_rows(ui, chrome::ROW, entries.len(), |ui, rows| {
            for Entry { name, is_directory } in &entries[rows] {
                let text = match is_directory {
                    true => RichText::new(format!("{name}/")).color(theme::ACCENT),
                    false => RichText::new(name),
                };
                let was_selected = self.name == *name;
                let row = Button::selectable(was_selected, (text, Atom::grow())).truncate();
                let row = ui.add_sized([ui.available_width(), chrome::ROW], row);
                if row.clicked() {
                    (self.name, self.error) = (name.clone(), None);
                    is_double_clicked = was_selected && (row.double_clicked() || row.triple_clicked());
                }
            }
        });
        is_double_clicked
    }
}
