//! The editor's window.

mod bars;
mod command;
mod editor;
mod key_events;
mod memory;
mod platform;
mod recovery;
mod replays;
mod selection;
mod shell;
mod start;
pub mod theme;
mod workspace;

pub use bars::menu_item;
pub use command::Command;
pub use editor::Editor;
pub use memory::Memory;
pub use selection::{Page, Selection};
pub use shell::Shell;
pub use workspace::{Request, Workspace};

use crate::document::Document;
use anyhow::Result;
use kumite_runtime::GameFolder;
use kumite_runtime::sound::Mixer;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

/// Opens the window on a game: the one named, or the working folder's, or else none yet.
pub fn run(game: Option<&Path>, replay: Option<&Path>, trace: bool) -> Result<()> {
    let here = || Some(Path::new(".")).filter(|here| GameFolder::open(here).is_ok());
    let document = game.or_else(here).map(Document::open).transpose()?;
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1440.0, 860.0]).with_min_inner_size([960.0, 540.0]);
    let event_loop_builder = platform::create_event_loop_hook();
    let options = eframe::NativeOptions { viewport, event_loop_builder, ..Default::default() };
    let mut has_opened = false;
    // winit panics if a library of the window system is missing.
    let result = catch_unwind(AssertUnwindSafe(|| {
        kumite_runtime::window::run("kumite", options, |context, keyboard| {
            has_opened = true;
            crate::file_dialog::enable_native(&context.egui_ctx);
            let memory = context.storage.map(Memory::load).unwrap_or_default();
            let home = eframe::storage_dir("kumite");
            let mut shell = Shell::new(&context.egui_ctx, memory, home, keyboard, Mixer::new);
            shell.traces = trace;
            document.into_iter().for_each(|document| shell.edit(&context.egui_ctx, document));
            replay.into_iter().for_each(|replay| shell.open_replay(&context.egui_ctx, replay));
            Box::new(shell)
        })
    }));
    if !has_opened {
        platform::retry_on_wayland();
    }
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
