//! Choosing a file or directory: in the system's dialog if there is one, and otherwise in a built-in browser.

mod browser;
mod native;

use crate::app::theme;
use crate::job::Job;
use browser::Browser;
use egui::{Context, Event, Id, Key, Modal, Order, Response, Ui};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    OpenFile,
    SaveFile,
    Directory,
}

#[derive(Clone)]
pub struct FileDialog {
    mode: Mode,
    title: &'static str,
    /// Without the dot. If empty, every file is listed.
    extensions: &'static [&'static str],
    directory: Option<PathBuf>,
    file_name: String,
}

enum Outcome {
    Selected(PathBuf),
    Cancelled,
}

enum Backend {
    /// The job returns `None` if the system has no dialog.
    Native(Option<Job<Option<Outcome>>>),
    BuiltIn(Browser),
}

/// At most one dialog is open in a window. `Id` identifies the caller that opened it.
#[derive(Default)]
struct State {
    is_native_enabled: bool,
    open: Option<(Id, FileDialog, Backend)>,
    /// Available for one frame.
    selection: Option<(Id, PathBuf)>,
}

fn with_state<T>(context: &Context, access: impl FnOnce(&mut State) -> T) -> T {
    let state: Arc<Mutex<State>> =
        context.data_mut(|data| Arc::clone(data.get_temp_mut_or_default(Id::unique("file dialog"))));
    access(&mut state.lock().unwrap_or_else(PoisonError::into_inner))
}

/// For a `context` that is shown on a desktop. Any other uses the built-in browser.
pub fn enable_native(context: &Context) {
    with_state(context, |state| state.is_native_enabled = true);
}

/// The path that the user has just chosen in the dialog that `caller` opened.
pub fn take_selection(context: &Context, caller: Id) -> Option<PathBuf> {
    with_state(context, |state| state.selection.take_if(|(id, _)| *id == caller)).map(|(_, path)| path)
}

impl FileDialog {
    pub fn new(mode: Mode, title: &'static str) -> Self {
        Self { mode, title, extensions: &[], directory: None, file_name: String::new() }
    }

    pub fn with_extensions(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    /// Starts in the nearest existing directory at or above `path`. A file to save is also named after `path`.
    pub fn with_initial_path(self, path: &Path) -> Self {
        let directory = path.ancestors().find(|ancestor| ancestor.is_dir());
        let file_name = path.file_name().filter(|_| self.mode == Mode::SaveFile && directory != Some(path));
        Self {
            directory: directory.and_then(|directory| std::path::absolute(directory).ok()),
            file_name: file_name.unwrap_or_default().display().to_string(),
            ..self
        }
    }

    /// The result arrives on a later frame, through [`take_selection`].
    pub fn open(self, context: &Context, caller: Id) {
        context.request_repaint();
        with_state(context, |state| {
            let dialog = self.clone();
            let backend = match state.is_native_enabled {
                true => Backend::Native(Some(Job::start(context, move |_| Ok(native::run_dialog(&dialog))))),
                false => Backend::BuiltIn(Browser::new(&self)),
            };
            state.open = Some((caller, self, backend));
        });
    }
}

/// Opens a dialog when `button` is clicked, and returns the chosen path on a later frame.
pub fn browse(button: &Response, create_dialog: impl FnOnce() -> FileDialog) -> Option<PathBuf> {
    if button.clicked() {
        create_dialog().open(&button.ctx, button.id);
    }
    take_selection(&button.ctx, button.id)
}

/// Draws the open dialog, if any. Must precede the rest of the frame, from which it takes Enter and Escape.
pub fn show(context: &Context) {
    let open = with_state(context, |state| {
        state.selection = None;
        state.open.take()
    });
    let Some((caller, dialog, mut backend)) = open else { return };
    let Modal { area, .. } = theme::dialog("file dialog");
    let modal = Modal::new(area.layer().id).area(area.order(Order::Foreground));
    let outcome = modal.show(context, |ui| backend.show(ui, &dialog)).inner;
    let is_escaped = context.input_mut(|input| {
        let is_escaped = input.key_pressed(Key::Escape);
        input.events.retain(|event| !matches!(event, Event::Key { key: Key::Enter | Key::Escape, .. }));
        is_escaped
    });
    if outcome.is_some() || is_escaped {
        context.request_repaint();
    }
    with_state(context, |state| match outcome {
        Some(Outcome::Selected(path)) => state.selection = Some((caller, path)),
        None if !is_escaped => state.open = Some((caller, dialog, backend)),
        Some(Outcome::Cancelled) | None => {}
    });
}

impl Backend {
    fn show(&mut self, ui: &mut Ui, dialog: &FileDialog) -> Option<Outcome> {
        ui.heading(dialog.title);
        ui.add_space(4.0);
        match self {
            Self::BuiltIn(browser) => browser.show(ui, dialog),
            Self::Native(job) => {
                ui.weak("Waiting for the system's file dialog.");
                match Job::finish(job) {
                    Some(Ok(Some(outcome))) => return Some(outcome),
                    Some(_) => {
                        *self = Self::BuiltIn(Browser::new(dialog));
                        ui.ctx().request_repaint();
                    }
                    None => {}
                }
                ui.button("Cancel").accessible_name("Cancel browsing").clicked().then_some(Outcome::Cancelled)
            }
        }
    }
}
