//! Every fighter's `combos.toml`, played again in the background after each edit.

use super::findings::{ROW, keep, line};
use super::{Reads, Study, Tool};
use crate::app::{Command, Page, Workspace, theme};
use crate::document::{Edit, KeyPath, MoveRef, Subject};
use crate::form::{Form, chrome};
use crate::lab::combos::{self, Tested};
use crate::plural::counted;
use crate::progress::Progress;
use anyhow::Result;
use egui::{Context, ScrollArea, TextEdit, Ui};
use kumite_engine::Game;
use kumite_engine::compile::{Combo, KeyStep};
use kumite_engine::data::ComboDef;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One fighter's entries, and how they came out.
struct Played {
    combos: Arc<Vec<Combo>>,
    tested: Vec<Tested>,
}

type Results = BTreeMap<String, Arc<Played>>;

#[derive(Default)]
pub struct ComboTests {
    study: Study<Results>,
    /// The entry that is open, by its place in the selected fighter's file.
    chosen: Option<usize>,
    typed: String,
}

/// Plays the fighters whose moves or entries have changed since `before`.
fn rerun(game: &Game, before: &Results, progress: &Progress) -> Result<Results> {
    let play = |(id, combos): (&String, &Arc<Vec<Combo>>)| {
        let is_current = |it: &Tested| it.combo.rules(game, id).is_ok_and(|rules| rules.is_same(&it.rules));
        let played = match before.get(id) {
            Some(it) if Arc::ptr_eq(&it.combos, combos) && it.tested.iter().all(is_current) => it.clone(),
            _ => Arc::new(Played {
                combos: combos.clone(),
                tested: combos::test(game, std::slice::from_ref(id), progress)?,
            }),
        };
        Ok((id.clone(), played))
    };
    // A fighter that an error has taken out has that error to show, and must not hide the others' failures.
    let can_play =
        |(id, combos): &(&String, &Arc<Vec<Combo>>)| combos.iter().all(|it| it.rules(game, id).is_ok());
    game.combos.iter().filter(can_play).map(play).collect()
}

impl ComboTests {
    fn start(&mut self, context: &Context, workspace: &Workspace, before: Results) {
        self.study.start(context, workspace.document, Reads::Everyone, move |game, progress| {
            rerun(game, &before, progress)
        });
    }

    fn failures(&self) -> impl Iterator<Item = &Tested> {
        let all = self.study.result().into_iter().flat_map(|results| results.values());
        all.flat_map(|played| &played.tested).filter(|it| it.verdict.failure.is_some())
    }

    fn adders(&mut self, ui: &mut Ui, workspace: &mut Workspace, fighter: &str, count: usize) {
        let field = TextEdit::singleline(&mut self.typed).hint_text("A route, as in 2B, 2A > 236A");
        let field = ui.add(field.desired_width(240.0)).accessible_name("New route");
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let route = self.typed.trim();
        if (ui.button("Add").accessible_name("Add the route").clicked() || entered) && !route.is_empty() {
            let unreadable =
                workspace.game().rules.as_ref().and_then(|it| it.notation().parse_route(route).err());
            if let Some(error) = unreadable {
                workspace.complain(format!("Cannot add the route: {error}"));
            } else {
                keep(workspace, fighter, &ComboDef { route: route.into(), ..ComboDef::default() });
                (self.typed, self.chosen) = (String::new(), Some(count));
            }
        }
        let record = ui.button("Record from the preview");
        if record.on_hover_text("Add the last combo that was landed in the preview").clicked() {
            workspace.run(Command::RecordCombo);
        }
    }
}

impl Tool for ComboTests {
    fn name(&self) -> &'static str {
        "Combo tests"
    }

    fn command(&self) -> Command {
        Command::ComboTests
    }

    fn alert(&self) -> Option<String> {
        let first = self.failures().next()?;
        Some(match self.failures().count() {
            1 => format!("Combo test fails: {}", first.combo.def.title()),
            count => format!("{count} combo tests fail"),
        })
    }

    fn update(&mut self, context: &Context, workspace: &mut Workspace) {
        self.study.poll();
        // One run at a time, so that a drag's many edits come to a few runs and each has its say.
        if !self.study.is_running() && self.study.needs_rerun(workspace.document) {
            self.start(context, workspace, self.study.result().cloned().unwrap_or_default());
        }
        // A problem in a `combos.toml` has been clicked.
        if workspace.selection.page == Page::Lab
            && let Some(key) = workspace.selection.reveal.as_deref()
        {
            self.chosen = if let [_, KeyStep::Item(place), ..] = key { Some(*place) } else { None };
            workspace.run(Command::ComboTests);
        }
    }

    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let fighter = workspace.selection.moved.fighter.clone();
        let (subject, list) = (Subject::Combos(fighter.clone()), KeyPath::of("combos"));
        let layers = workspace.document.layers(&subject);
        let entries =
            layers.as_ref().and_then(|it| list.get(&it.own)?.as_array()).map_or(&[][..], Vec::as_slice);
        ui.horizontal_wrapped(|ui| self.adders(ui, workspace, &fighter, entries.len()));
        if self.study.controls(ui, workspace.document, "Run again") {
            self.start(ui.ctx(), workspace, Results::new());
        }
        let others: Vec<&String> =
            self.failures().map(|it| &it.fighter).filter(|id| **id != fighter).collect();
        for failing in others.chunk_by(|a, b| a == b) {
            let text = format!("{}: {}", failing[0], counted(failing.len(), "failure"));
            if ui.link(egui::RichText::new(text).color(theme::ERROR)).clicked() {
                workspace.selection.select_move(MoveRef::new(failing[0], &workspace.selection.moved.id));
            }
        }
        ui.separator();
        let played = self.study.result().and_then(|results| results.get(&fighter));
        let tested = |place: usize| played?.tested.iter().find(|it| it.combo.place == place);
        if entries.is_empty() {
            let about = "Routes that must work, or must not. Type one, record one, or keep one from the combo search.";
            chrome::note(ui, about, theme::FAINT);
        }
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt("entries").max_height(10.0 * ROW);
            area.show_rows(ui, ROW, entries.len(), |ui, rows| {
                for place in rows {
                    if show_entry(ui, &entries[place], tested(place), self.chosen == Some(place)) {
                        self.chosen = Some(place);
                        tested(place).into_iter().for_each(|it| watch(workspace, it));
                    }
                }
            });
        });
        let chosen = self.chosen.filter(|&place| place < entries.len());
        if let Some(place) = chosen {
            ui.separator();
            show_verdict(ui, workspace, &subject, place, tested(place));
        }
        let Some(mut form) = Form::new(ui, workspace, subject) else { return };
        match chosen {
            Some(place) => form.column(ui, Some("entry"), |form, ui| form.contents(ui, &list.item(place))),
            None => form.top_keys(ui, |_| false),
        }
    }
}

fn watch(workspace: &mut Workspace, Tested { rules, verdict, .. }: &Tested) {
    if let Some(played) = &verdict.played {
        workspace.watch(combos::playback(
            played,
            rules.fighters.each_ref().map(|it| it.id.as_str()),
            &rules.stage.id,
        ));
    }
}

/// Says whether it was clicked.
fn show_entry(ui: &mut Ui, entry: &toml::Value, tested: Option<&Tested>, selected: bool) -> bool {
    let text = |key| entry.get(key).and_then(toml::Value::as_str);
    let (name, route) = (text("name").unwrap_or_default(), text("route").unwrap_or_default());
    let (mark, color) = match tested.map(|it| it.verdict.failure.is_none()) {
        Some(true) => ("passes", theme::GOOD),
        Some(false) => ("fails", theme::ERROR),
        None => ("not run", theme::WARNING),
    };
    let outcome = tested.map(combos::outcome).unwrap_or_default();
    let cells = [
        (mark, 52.0, color),
        (name, 200.0, theme::TEXT),
        (route, 0.0, theme::TEXT),
        (&outcome, 124.0, theme::FAINT),
    ];
    let title = text("name").unwrap_or(route);
    line(ui, ui.available_width(), &format!("Combo {title}: {mark}"), selected, &cells)
        .on_hover_text(route)
        .clicked()
}

fn show_verdict(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subject: &Subject,
    place: usize,
    tested: Option<&Tested>,
) {
    let (list, failure) = (KeyPath::of("combos"), tested.and_then(|it| it.verdict.failure.as_ref()));
    if let Some(failure) = failure {
        ui.colored_label(theme::ERROR, &failure.message);
        chrome::note(ui, format!("{}: {}", failure.place(), failure.fix), theme::FAINT);
    }
    ui.horizontal(|ui| {
        if let Some((it, acceptance)) = tested.and_then(|it| Some((it, combos::acceptance(it)?))) {
            let is_unexpected = failure.is_some() || it.combo.def.damage.is_none();
            if is_unexpected && ui.button(format!("Expect {}", combos::outcome(it))).clicked() {
                workspace.edit(acceptance);
            }
            if let Some(played) = it.verdict.played.as_ref().filter(|it| it.tightest.is_some()) {
                ui.colored_label(theme::FAINT, format!("Tightest window: {}", combos::window(played)));
            }
        }
        if ui.button("Remove").accessible_name("Remove the combo").clicked() {
            workspace.edit(Edit::Remove { subject: subject.clone(), list, index: place });
        }
    });
}
