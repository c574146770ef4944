//! The tab that trains a CPU.

mod exam;
mod form;
mod map;
mod plot;

use super::{Reads, Study, Tool};
use crate::app::{Command, Workspace, theme};
use crate::document::{Edit, KeyPath, Subject};
use crate::form::chrome;
use crate::lab::Playback;
use crate::lab::learning::{self, Report};
use egui::{Color32, RichText, ScrollArea, Sense, Ui, vec2};
use kumite_engine::ai::learned::{Bout, News, Snapshot};
use kumite_engine::data::CpuPlayer;
use std::sync::mpsc::{self, Receiver};

#[derive(Default)]
pub struct Learning {
    form: form::Form,
    /// With the text of its weights.
    study: Study<(Report, String)>,
    /// The snapshots of the run in progress, and where more come from.
    so_far: Vec<Snapshot>,
    coming: Option<Receiver<Snapshot>>,
    /// The tab has just changed the files itself, which does not outdate its result.
    has_edited: bool,
}

impl Tool for Learning {
    fn name(&self) -> &'static str {
        "Learning"
    }

    fn command(&self) -> Command {
        Command::TrainCpu
    }

    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if std::mem::take(&mut self.has_edited) {
            self.study.accept_edits(workspace.document);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let plan = ui.add_enabled_ui(!self.study.is_running(), |ui| self.form.show(ui, workspace)).inner;
            let verb = if plan.changes_nothing() { "Examine" } else { "Train" };
            if self.study.controls(ui, workspace.document, &format!("{verb} {}", plan.fighter)) {
                let (sender, coming) = mpsc::channel();
                (self.so_far, self.coming) = (Vec::new(), Some(coming));
                self.study.start(ui.ctx(), workspace.document, Reads::Everyone, move |game, progress| {
                    let report = learning::run(game, &plan, progress, &|news| {
                        if let News::Snapshot(snapshot) = news {
                            sender.send(Snapshot::clone(snapshot)).ok();
                        }
                    })?;
                    let text = report.weights_text();
                    Ok((report, text))
                });
            }
            self.so_far.extend(self.coming.iter().flat_map(Receiver::try_iter));
            if self.study.is_running() {
                plot::show(ui, workspace, &self.so_far, None);
            } else if let Some((report, text)) = self.study.result() {
                ui.separator();
                let edited = offer_weights(ui, workspace, report, text);
                self.has_edited = edited && !self.study.is_out_of_date(workspace.document);
                show_report(ui, workspace, report);
            } else {
                let about = "Trains a small network to play the selected fighter, and examines it against the \
                             hardest tables. Nothing in the game changes until you keep its weights.";
                chrome::note(ui, about, theme::FAINT);
            }
        });
    }
}

/// Says whether it asked for an edit.
fn offer_weights(ui: &mut Ui, workspace: &mut Workspace, report: &Report, text: &str) -> bool {
    let (id, sources) = (&*report.fighter().id, workspace.document.loader().sources());
    ui.heading(format!("{}, with {}", *report.fighter().name, report.network()));
    let Ok(fighter) = workspace.game().fighter(id) else { return false };
    let (path, asked) = (learning::weights_path(sources, id), workspace.requests.len());
    let is_kept = report.plan.changes_nothing() || sources.text(&path).is_some_and(|it| **it == *text);
    ui.horizontal_wrapped(|ui| {
        let label = if sources.get(&path).is_some() {
            "Replace its weights with these"
        } else {
            "Keep these weights"
        };
        if is_kept {
            ui.colored_label(theme::GOOD, "These are the fighter's weights.");
        } else if ui
            .button(label)
            .on_hover_text(format!("Puts them in {path}. Undo takes that back."))
            .clicked()
        {
            workspace.edit(Edit::Text { path, text: Some(text.into()) });
        }
        let mut plays = fighter.cpu.file.player == Some(CpuPlayer::Learned);
        let can_choose = plays || learning::weights_of(workspace.game(), fighter).is_ok();
        let choice = egui::Checkbox::new(&mut plays, "The CPU plays its weights, not its table");
        if ui.add_enabled(can_choose, choice).changed() {
            let player = if plays { CpuPlayer::Learned } else { CpuPlayer::Table };
            let (subject, key) = (Subject::Cpu(id.clone()), KeyPath::of("player"));
            workspace.edit(Edit::Set { subject, key, value: player.word().into() });
        }
    });
    workspace.requests.len() > asked
}

fn show_report(ui: &mut Ui, workspace: &mut Workspace, report: &Report) {
    report.notes.iter().for_each(|note| chrome::note(ui, format!("Note: {note}."), theme::WARNING));
    if let Some(last) = report.trained.restarts.last() {
        let times = crate::plural::counted(report.trained.restarts.len(), "time");
        let news = format!(
            "A weight stopped being finite {times}. Training went back, and on at the rate {:e}.",
            last.rate
        );
        chrome::note(ui, news, theme::WARNING);
    }
    if let Some(summary) = report.ghost_summary() {
        ui.label(summary);
    }
    if report.trained.snapshots.len() > 1 {
        plot::show(ui, workspace, &report.trained.snapshots, Some(report.trained.best));
    }
    exam::show(ui, workspace, report);
    map::show(ui, workspace, report);
}

fn section(ui: &mut Ui, title: &str, about: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title).strong());
    chrome::note(ui, about, theme::FAINT);
}

fn legend<'a>(ui: &mut Ui, entries: impl Iterator<Item = (&'a str, Color32)>) {
    ui.horizontal_wrapped(|ui| {
        for (name, color) in entries {
            let (swatch, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
            ui.painter().rect_filled(swatch, 2.0, color);
            ui.label(name);
            ui.add_space(6.0);
        }
    });
}

/// Plays a match in the preview. `who` is its first player.
fn watch(workspace: &mut Workspace, who: &str, bout: &Bout) {
    let [own, other] = bout.rules.fighters.each_ref().map(|fighter| fighter.name.as_str());
    let title = format!("{own} ({who}) against {other}");
    workspace.watch(Playback::new(title, &bout.rules, bout.setup, bout.record()));
}
