//! A sheet's cells, for choosing a frame's sprite.

use super::thumbnails;
use crate::app::{Workspace, theme};
use crate::document::{MoveEdit, MoveRef};
use egui::{Align2, ComboBox, FontId, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2};
use kumite_engine::rules::{Fighter, Picture, SheetId};

const CELL: f32 = 50.0;
const NARROWEST_CELL: f32 = 28.0;

#[derive(Default)]
pub struct SheetView {
    /// A sheet that the designer chose to look at while on this move, in place of the frame's own.
    browsing: Option<(MoveRef, String)>,
}

impl SheetView {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some((fighter, current)) = workspace.current() else { return };
        let (art, shown) = (&fighter.art, *current.frames[workspace.selection.frame].picture);
        let browsing = self.browsing.as_ref().filter(|(moved, _)| *moved == workspace.selection.moved);
        let sheet = browsing
            .and_then(|(_, name)| art.sheets.get_index_of(name))
            .map(SheetId::from)
            .or(shown.map(|it| it.sheet))
            .unwrap_or_default();
        let Some((name, cut)) = art.sheets.get_index(sheet.index()) else { return };
        ui.add_space(3.0);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                let picker = ComboBox::from_id_salt("sheet")
                    .selected_text(name)
                    .width(92.0)
                    .truncate()
                    .height(420.0)
                    .show_ui(ui, |ui| {
                        let mut names: Vec<&String> = art.sheets.keys().collect();
                        names.sort_by(|a, b| {
                            art.sheets[*a]
                                .placeholder
                                .cmp(&art.sheets[*b].placeholder)
                                .then(natord::compare(a, b))
                        });
                        for other in names {
                            let color =
                                if art.sheets[other].placeholder { theme::FAINT } else { theme::TEXT };
                            if ui
                                .selectable_label(other == name, egui::RichText::new(other).color(color))
                                .clicked()
                            {
                                self.browsing = Some((workspace.selection.moved.clone(), other.clone()));
                            }
                        }
                    });
                picker
                    .response
                    .widget_info(|| WidgetInfo::labeled(Role::ComboBox, true, "Sheet to pick from"));
                ui.set_max_width(92.0);
                ui.add(egui::Label::new(egui::RichText::new("Click: use\nShift: add frame").small().weak()));
            });
            ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
            // A strip is narrowed to show whole, and a larger sheet has a scroll bar that stays in sight.
            ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
            let to_fit = (ui.available_width() / cut.cells.count() as f32 - 2.0).floor();
            let (width, columns) = match to_fit >= NARROWEST_CELL {
                true => (to_fit.min(CELL), cut.cells.count()),
                false => (CELL, ((ui.available_width() - 12.0) / (CELL + 2.0)).max(1.0) as u32),
            };
            let rows = cut.cells.count().div_ceil(columns) as usize;
            ui.vertical(|ui| {
                ScrollArea::vertical().id_salt(name).auto_shrink(false).min_scrolled_height(CELL).show_rows(
                    ui,
                    CELL,
                    rows,
                    |ui, rows| {
                        for row in rows.map(|row| row as u32) {
                            ui.horizontal(|ui| {
                                for cell in row * columns..((row + 1) * columns).min(cut.cells.count()) {
                                    let chosen = shown.is_some_and(|it| (it.sheet, it.cell) == (sheet, cell));
                                    cell_button(
                                        ui,
                                        workspace,
                                        fighter,
                                        Picture::plain(sheet, cell),
                                        chosen,
                                        width,
                                    );
                                }
                            });
                        }
                    },
                );
            });
        });
    }
}

fn cell_button(
    ui: &mut Ui,
    workspace: &mut Workspace,
    fighter: &Fighter,
    picture: Picture,
    chosen: bool,
    width: f32,
) {
    let (rect, response) = ui.allocate_exact_size(vec2(width, CELL), Sense::CLICK);
    let sprite = fighter.art.sprite_name(picture.sheet, picture.cell);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, chosen, format!("Sprite {sprite}")));
    ui.painter().rect_filled(
        rect,
        2.0,
        thumbnails::BACKING.gamma_multiply(if response.hovered() { 1.3 } else { 1.0 }),
    );
    thumbnails::paint(ui.painter(), rect.shrink(2.0), workspace, &fighter.art, picture);
    let name = fighter.art.sheet(picture.sheet).cells.name(picture.cell);
    ui.painter_at(rect).text(
        rect.left_top() + vec2(2.0, 1.0),
        Align2::LEFT_TOP,
        name,
        FontId::monospace(9.0),
        theme::TEXT,
    );
    if chosen {
        ui.painter().rect_stroke(rect, 2.0, Stroke::new(1.5, theme::ACCENT), StrokeKind::Inside);
    }
    if !response.on_hover_text(&sprite).clicked() {
        return;
    }
    if !ui.input(|input| input.modifiers.shift) {
        workspace.edit_move(MoveEdit::Sprite { frame: workspace.selection.frame, sprite });
    } else if let Err(error) = super::frame_commands::add_frame(workspace, Some(sprite)) {
        workspace.complain(error.to_string());
    }
}
