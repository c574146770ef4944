//! `ai.toml`: the table that the CPU plays the selected fighter from, and the row that it is playing.

use super::preview::Preview;
use crate::app::{Command, Workspace, theme};
use crate::document::{Edit, KeyPath, Subject};
use crate::form::{Form, Listing, chrome};
use egui::{ScrollArea, Ui};
use kumite_engine::Slot;
use kumite_engine::ai::{default_table, rows_in_play};
use kumite_engine::data::{AiFile, CpuPlayer, When};
use kumite_engine::rules::{Fighter, Row};

pub fn show(ui: &mut Ui, workspace: &mut Workspace, preview: &Preview) {
    let id = workspace.selection.moved.fighter.clone();
    let Some(fighter) = workspace.game().fighters.get(&id) else { return };
    let fired = preview.fired().filter(|fired| fired.fighter == id);
    ui.horizontal(|ui| {
        let about = "Makes the preview's opponent this fighter, played from this table. You have the keys.";
        if ui.button("Fight this CPU").on_hover_text(about).clicked() {
            workspace.run(Command::FightCpu);
        }
        match fired {
            Some(fired) => {
                ui.add(egui::Label::new(egui::RichText::new(fired.text()).color(theme::ACCENT)).truncate())
            }
            None if fighter.cpu.file.player == Some(CpuPlayer::Learned) => {
                ui.colored_label(theme::WARNING, "Its learned weights play, and not these rows.")
            }
            None => ui.colored_label(theme::FAINT, "The row that it plays will light up."),
        };
    });
    ui.add_space(4.0);
    let lit = fired.map(|fired| fired.row.clone());
    let Some(mut form) = Form::new(ui, workspace, Subject::Cpu(id)) else { return };
    let has_rows =
        form.value(&KeyPath::of("rows")).and_then(|it| it.as_table()).is_some_and(|it| !it.is_empty());
    match form.section_tabs(ui) {
        Some("rows") if !has_rows => show_default(ui, form.workspace, fighter, lit.as_deref()),
        Some(key @ "rows") => {
            form.listing = Listing { order: reading_order(&fighter.cpu.file), lit };
            form.browse(ui, key, None, |_, _, _| {});
        }
        section => form.section(ui, section),
    }
}

fn reading_order(file: &AiFile) -> Vec<String> {
    file.rows_as_read().into_iter().map(|(name, _)| name.clone()).collect()
}

/// The table of a fighter that has none, to be read and not edited.
fn show_default(ui: &mut Ui, workspace: &mut Workspace, fighter: &Fighter, lit: Option<&str>) {
    let Ok(rules) = workspace.game().versus([&fighter.id; 2].map(|id| id.as_str()), None) else { return };
    chrome::note(
        ui,
        "This fighter has no rows, so the CPU plays these, made from its frame data.",
        theme::TEXT,
    );
    let about = "Puts these rows into ai.toml, to be edited. They then no longer follow the frame data.";
    if ui.button("Write out the default table").on_hover_text(about).clicked() {
        let table = default_table(&rules, Slot::P1);
        workspace.edit(Edit::CpuTable { fighter: fighter.id.0.clone(), table });
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        rows_in_play(&rules, Slot::P1).iter().for_each(|row| show_row(ui, row, lit == Some(&row.name)));
    });
}

fn show_row(ui: &mut Ui, row: &Row, lit: bool) {
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        ui.colored_label(if lit { theme::ACCENT } else { egui::Color32::WHITE }, &row.name);
        let when =
            Some(row.when).filter(|&when| when != When::Ready).map(|when| format!("({}) ", when.word()));
        let condition = row.text.as_ref().map_or("otherwise".into(), |text| format!("if {text}"));
        ui.colored_label(theme::FAINT, when.unwrap_or_default() + &condition);
    });
    let responses = Vec::from_iter(row.responses.iter().map(|it| format!("{} ×{}", it.text, it.weight)));
    ui.indent(&row.name, |ui| chrome::note(ui, responses.join("  |  "), theme::TEXT));
}
