//! The fields that correct what the importer proposes.

use super::{ImportDialog, Loaded};
use crate::app::theme;
use crate::import::Skipped;
use crate::import::artwork::Form;
use crate::import::read::{CellUnclear, Key, Rows};
use crate::import::role::Role;
use crate::plural::counted;
use egui::{ComboBox, DragValue, Grid, Response, ScrollArea, TextEdit, Ui};
use kumite_engine::data::Color;
use kumite_engine::limits;

pub(super) fn text_field(ui: &mut Ui, name: &str, text: &mut String, hint: &str, width: f32) -> Response {
    ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(width)).accessible_name(name)
}

pub(super) fn skipped(ui: &mut Ui, skipped: &[Skipped]) {
    if !skipped.is_empty() {
        ui.collapsing(format!("Skipped: {}", skipped.len()), |ui| {
            let height = ui.text_style_height(&egui::TextStyle::Body);
            ScrollArea::vertical().id_salt("skipped").max_height(80.0).show_rows(
                ui,
                height,
                skipped.len(),
                |ui, rows| {
                    for it in &skipped[rows] {
                        ui.add(egui::Label::new(it.to_string()).truncate());
                    }
                },
            );
        });
    }
}

impl ImportDialog {
    /// How the images are cut. A change reads them again.
    pub(super) fn reading_fields(&mut self, ui: &mut Ui) {
        let artwork = self.loaded.as_ref().map(|it| &it.artwork);
        let found_cell = artwork.and_then(|it| it.cell).map_or("found".into(), |[w, h]| format!("{w}x{h}"));
        let found_key = artwork.and_then(|it| it.key).map_or("none".into(), String::from);
        let before = self.reading;
        ui.horizontal(|ui| {
            ui.label("Cell");
            let field = text_field(ui, "Cell size", &mut self.cell_text, &found_cell, 70.0);
            let cell = crate::import::read::parse_cell(&self.cell_text);
            match (self.cell_text.trim(), cell) {
                _ if field.has_focus() => {}
                ("", _) | (_, Ok(_)) => self.reading.cell = cell.ok(),
                (_, Err(fix)) => drop(ui.colored_label(theme::ERROR, fix)),
            }
            ui.label("Transparent");
            let field = text_field(ui, "Colour key", &mut self.key_text, &found_key, 70.0);
            match (self.key_text.trim(), self.key_text.parse::<Key>()) {
                _ if field.has_focus() => {}
                ("", _) => self.reading.key = Key::Found,
                (_, Ok(key)) => self.reading.key = key,
                (_, Err(_)) => {
                    let example = String::from(Color([255, 0, 255, 255]));
                    ui.colored_label(theme::ERROR, format!("write a colour such as {example}, or none"));
                }
            }
            ui.label("Rows");
            let choices = [
                (None, "By the name"),
                (Some(Rows::Separate), "An animation each"),
                (Some(Rows::Joined), "One animation"),
            ];
            let chosen = choices.iter().find(|(rows, _)| *rows == self.reading.rows).map_or("", |it| it.1);
            let menu = ComboBox::from_id_salt("rows").selected_text(chosen).show_ui(ui, |ui| {
                choices
                    .into_iter()
                    .for_each(|(rows, name)| drop(ui.selectable_value(&mut self.reading.rows, rows, name)));
            });
            menu.response.accessible_name("Rows of a grid");
        });
        if let Some(unclear) = self.trouble.as_ref().and_then(|it| it.downcast_ref::<CellUnclear>()) {
            ui.colored_label(
                theme::WARNING,
                format!("The pixels of {} leave its cell size open. Which is it?", unclear.file),
            );
            ui.horizontal(|ui| {
                for &[width, height] in &unclear.candidates {
                    if ui.button(format!("{width}x{height}")).clicked() {
                        (self.cell_text, self.reading.cell) =
                            (format!("{width}x{height}"), Some([width, height]));
                    }
                }
            });
        }
        self.wants_reading |= self.reading != before;
    }
}

impl Loaded {
    pub(super) fn fit_fields(&mut self, ui: &mut Ui) {
        let (corrections, plan) = (&mut self.corrections, &self.plan);
        ui.horizontal(|ui| {
            ui.label("Origin");
            let mut origin = plan.origin;
            for (number, name) in origin.iter_mut().zip(["Origin x", "Origin y"]) {
                let field = DragValue::new(number).range(-limits::DISTANCE..=limits::DISTANCE).speed(0.2);
                ui.add(field)
                    .accessible_name(name)
                    .on_hover_text("Between the feet. Drag the cross to move it.");
            }
            corrections.origin = Some(origin).filter(|&it| it != plan.origin).or(corrections.origin);
            ui.label("Scale");
            let mut scale = plan.scale;
            let field = DragValue::new(&mut scale).range(0.01..=100.0).speed(0.01).max_decimals(3);
            if ui.add(field).accessible_name("Art scale").changed() {
                corrections.scale = Some(scale);
            }
            let mut faces_left = plan.faces_left;
            if ui.checkbox(&mut faces_left, "The art faces left").changed() {
                corrections.faces_left = Some(faces_left);
            }
        });
    }

    pub(super) fn animation_list(&mut self, ui: &mut Ui, height: f32) {
        let (clips, row_height) = (&self.artwork.clips, ui.spacing().interact_size.y);
        let list =
            ScrollArea::vertical().id_salt("animations").max_height(height).min_scrolled_height(height);
        list.auto_shrink(false).show_rows(ui, row_height, clips.len(), |ui, rows| {
            Grid::new("animations").min_row_height(row_height).start_row(rows.start).show(ui, |ui| {
                for index in rows {
                    let (clip, plan) = (&clips[index], &self.plan.clips[index]);
                    ui.allocate_ui([150.0, row_height].into(), |ui| {
                        ui.set_min_width(150.0);
                        if clip.form == Form::Row {
                            let mut name = plan.name.clone();
                            let field =
                                text_field(ui, &format!("Name of {}", clip.name), &mut name, "", 140.0);
                            if field.changed() {
                                self.corrections.names.insert(clip.name.clone(), name);
                            }
                            self.shown = if field.has_focus() { index } else { self.shown };
                        } else if ui
                            .add(egui::Button::selectable(self.shown == index, &clip.name).truncate())
                            .clicked()
                        {
                            self.shown = index;
                        }
                    });
                    ui.colored_label(theme::FAINT, counted(clip.order.len(), "frame"));
                    if self.ready.is_none() {
                        let (mut role, name) =
                            (plan.role, |role: Option<Role>| role.map_or("no role", Role::sheet));
                        let menu =
                            ComboBox::from_id_salt(index).selected_text(name(role)).show_ui(ui, |ui| {
                                for choice in [None].into_iter().chain(Role::ALL.iter().copied().map(Some)) {
                                    ui.selectable_value(&mut role, choice, name(choice));
                                }
                            });
                        menu.response.accessible_name(format!("Role of {}", clip.name));
                        if role != plan.role {
                            self.corrections.roles.retain(|_, other| other.is_none() || *other != role);
                            self.corrections.roles.insert(clip.name.clone(), role);
                            self.shown = index;
                        }
                    }
                    ui.end_row();
                }
            });
        });
    }
}
