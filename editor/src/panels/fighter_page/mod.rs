//! `fighter.toml`, a section a tab, with a picture wherever there is something to see.

mod figure;
mod palettes;
mod sheets;
mod stances;

use crate::app::Workspace;
use crate::document::{KeyPath, Subject};
use crate::form::Form;
use egui::{Painter, Sense, Ui, vec2};
use kumite_engine::compile::KeyStep;

use kumite_engine::rules::Fighter;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let subject = Subject::Fighter(workspace.selection.moved.fighter.clone());
    let Some(mut form) = Form::new(ui, workspace, subject) else { return };
    let section = form.section_tabs(ui);
    let Some(fighter) = selected(&form) else { return form.section(ui, section) };
    match section {
        None => {
            let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 6, ..Default::default() });
            let side = egui::Panel::right("figure").exact_size(ui.available_width() * 0.34).resizable(false);
            side.frame(frame).show_separator_line(false).show(ui, |ui| {
                figure::paint(&well(ui), form.workspace, fighter, figure::standing(fighter), 0);
            });
            form.section(ui, None);
        }
        Some(key @ "boxes") => {
            form.browse(ui, key, None, |ui, form, key| stances::show(ui, form, fighter, key))
        }
        Some(key @ "sheets") => form.browse(ui, key, Some(sheets::adder), |ui, form, key| {
            let sheet = fighter.art.sheets.get(name(key));
            sheet.into_iter().for_each(|sheet| sheets::show_cut(ui, form, key, sheet));
        }),
        Some(key @ "effects") => form.browse(ui, key, None, |ui, form, key| {
            let effect = fighter.art.media.effects.get(name(key)).into_iter().flatten();
            effect.for_each(|effect| sheets::show_cut(ui, form, key, &effect.sheet));
        }),
        Some(key @ "poses") => form.browse(ui, key, None, |ui, form, key| {
            figure::paint(
                &well(ui),
                form.workspace,
                fighter,
                fighter.pose(name(key)).and_then(|it| *it.picture),
                0,
            );
        }),
        Some(key @ "palettes") => form.browse(ui, key, Some(palettes::adder), |ui, form, key| {
            if let Some(&KeyStep::Item(palette)) = key.0.last() {
                figure::paint(&well(ui), form.workspace, fighter, figure::standing(fighter), palette);
                palettes::note_if_idle(ui, form, fighter);
            }
        }),
        section => form.section(ui, section),
    }
}

fn selected<'a>(form: &Form<'_, 'a>) -> Option<&'a Fighter> {
    form.workspace.game().fighters.get(&form.workspace.selection.moved.fighter).map(|it| &**it)
}

fn name(entry: &KeyPath) -> &str {
    entry.last_field().unwrap_or_default()
}

/// A dark ground for a picture, across the top of what is left.
fn well(ui: &mut Ui) -> Painter {
    let size = vec2(ui.available_width(), (ui.available_height() * 0.46).floor());
    let (response, painter) = ui.allocate_painter(size, Sense::hover());
    painter.rect_filled(response.rect, 3.0, crate::app::theme::WELL);
    painter
}

/// The most points for each unit at which something fits. Whole, where it can be, to keep pixels square.
fn zoom(room: egui::Vec2, size: egui::Vec2) -> f32 {
    let fitting = (room / size.max(egui::Vec2::splat(1.0))).min_elem().max(0.001);
    if fitting > 1.0 { fitting.floor() } else { fitting }
}
