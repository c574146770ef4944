//! The Export dialog. The work is done off the window's thread, and goes on if the dialog is closed.

use super::{Exported, Faulty, InTheWay, Order, Players, Target, export};
use crate::app::{Command, Workspace, theme};
use crate::file_dialog::{self, FileDialog, Mode};
use crate::form::{chrome, typed_path};
use crate::job::Job;
use crate::plural::counted;
use anyhow::Result;
use egui::{Button, Checkbox, Context, Key, ScrollArea, TextEdit, Ui};
use kumite_runtime::GameFolder;

const WIDTH: f32 = 500.0;

pub struct ExportDialog {
    pub players: Players,
    is_open: bool,
    /// Each target, whether it is ticked, and why it cannot be.
    choices: Vec<(Target, bool, Option<String>)>,
    out: String,
    /// An order that waits a frame for the edits to be saved.
    saving: Option<Order>,
    job: Option<Job<Vec<Exported>>>,
    outcome: Option<Result<Vec<Exported>>>,
}

impl Default for ExportDialog {
    fn default() -> Self {
        Self {
            players: Players::beside_editor(),
            is_open: false,
            choices: Target::ALL.map(|target| (target, true, None)).into(),
            out: String::new(),
            saving: None,
            job: None,
            outcome: None,
        }
    }
}

impl ExportDialog {
    pub fn run(&mut self, workspace: &Workspace, command: Command) {
        if command != Command::Export {
            return;
        }
        (self.is_open, self.outcome) = (true, None);
        for (target, _, missing) in &mut self.choices {
            *missing = self.players.find(*target).err().map(|error| error.to_string());
        }
        let out = if self.out.is_empty() { "export".into() } else { typed_path(&self.out) };
        self.out = workspace.document.loader().folder().resolve_path(&out).display().to_string();
    }

    pub fn show(&mut self, context: &Context, workspace: &mut Workspace) {
        match self.saving.take() {
            // The status bar says why they could not be saved.
            Some(_) if workspace.document.unsaved().len() > 0 => {
                self.outcome =
                    Some(Err(anyhow::anyhow!("the edits could not be saved, so nothing was exported")))
            }
            Some(order) => self.job = Some(Job::start(context, move |_| export(&order))),
            None => {}
        }
        if let Some(outcome) = Job::finish(&mut self.job) {
            match &outcome {
                Ok(_) => workspace.say(format!("Exported to {}", self.out)),
                Err(_) => self.is_open = true,
            }
            self.outcome = Some(outcome);
        }
        if self.is_open && theme::dialog("export").show(context, |ui| self.ask(ui, workspace)).should_close()
        {
            self.is_open = false;
        }
    }

    fn ask(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.set_width(WIDTH);
        ui.heading("Export the game for players");
        ui.add_space(4.0);
        let is_busy = self.job.is_some() || self.saving.is_some();
        let game = workspace.document.loader().folder();
        if ui.add_enabled_ui(!is_busy, |ui| self.show_choices(ui, game)).inner {
            self.outcome = None;
        }
        self.show_outcome(ui);
        ui.add_space(6.0);
        let ticked = self.choices.iter().filter(|(_, ticked, missing)| *ticked && missing.is_none());
        let targets: Vec<Target> = ticked.map(|(target, ..)| *target).collect();
        let replace = matches!(&self.outcome, Some(Err(error)) if error.is::<InTheWay>());
        let is_unsaved = workspace.document.unsaved().len() > 0;
        let label = match (replace, is_unsaved) {
            (true, _) => "Replace them",
            (false, true) => "Save and export",
            (false, false) => "Export",
        };
        ui.horizontal(|ui| {
            let is_ready = !is_busy && !targets.is_empty() && !self.out.trim().is_empty();
            // Enter never replaces a file, as it may only have been held down.
            let entered = self.outcome.is_none() && ui.input(|input| input.key_pressed(Key::Enter));
            let is_clicked = chrome::is_confirmed(&ui.add_enabled(is_ready, Button::new(label)), replace);
            if (is_clicked || entered) && is_ready {
                let (out, players) = (game.resolve_path(&typed_path(&self.out)), self.players.clone());
                let game = game.root().to_owned();
                (self.saving, self.outcome) = (Some(Order { game, targets, out, players, replace }), None);
                if is_unsaved {
                    workspace.run(Command::Save);
                }
                ui.ctx().request_repaint();
            }
            self.is_open &= !ui.button("Close").clicked();
            if is_busy {
                ui.spinner();
                ui.weak("Checking and packing…");
            }
        });
    }

    /// Says whether any was changed.
    fn show_choices(&mut self, ui: &mut Ui, game: &GameFolder) -> bool {
        let mut changed = false;
        for (target, ticked, missing) in &mut self.choices {
            match missing {
                None => changed |= ui.checkbox(ticked, target.label()).changed(),
                Some(why) => {
                    ui.add_enabled(false, Checkbox::new(&mut false, target.label()));
                    // Selectable, so that the command can be copied.
                    ui.style_mut().interaction.selectable_labels = true;
                    ui.indent(target.word(), |ui| chrome::note(ui, &*why, theme::FAINT));
                }
            }
        }
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.label("Into");
            let field = TextEdit::singleline(&mut self.out).desired_width(WIDTH - 112.0);
            changed |= ui.add(field).accessible_name("Export folder").changed();
            let browsed = file_dialog::browse(&ui.button("Browse…"), || {
                let dialog = FileDialog::new(Mode::Directory, "Export into");
                dialog.with_initial_path(&game.resolve_path(&typed_path(&self.out)))
            });
            if let Some(directory) = browsed {
                (self.out, changed) = (directory.display().to_string(), true);
            }
        });
        changed
    }

    fn show_outcome(&self, ui: &mut Ui) {
        let name = |path: &std::path::Path| path.file_name().unwrap_or_default().display().to_string();
        let (color, lines): (_, Vec<String>) = match &self.outcome {
            None => (theme::FAINT, vec!["Each gets a folder to try, and a zip to hand out.".into()]),
            Some(Ok(all)) => (
                theme::GOOD,
                all.iter().map(|it| format!("Wrote {}, {}", name(&it.zip), it.size())).collect(),
            ),
            Some(Err(error)) => match (error.downcast_ref(), error.downcast_ref()) {
                (Some(InTheWay(paths)), _) => {
                    let files = paths.iter().map(|path| path.display().to_string());
                    let heading = format!("This would replace {}:", counted(paths.len(), "file"));
                    (theme::WARNING, [heading].into_iter().chain(files).collect())
                }
                (_, Some(Faulty(errors))) => {
                    let each = errors.iter().map(kumite_engine::Diagnostic::brief);
                    (theme::ERROR, [error.to_string()].into_iter().chain(each).collect())
                }
                _ => (theme::ERROR, vec![format!("{error:#}")]),
            },
        };
        ScrollArea::vertical()
            .max_height(220.0)
            .show(ui, |ui| lines.into_iter().for_each(|line| chrome::note(ui, line, color)));
    }
}
