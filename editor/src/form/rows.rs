//! Laying out one slot: its caption, its value or members, its buttons and its problems.

use super::Form;
use super::chrome::{self, ICON, Icon, ROW};
use super::shape::Shape;
use super::slot::{Origin, Place, Slot, written};
use super::typing::TextField;
use crate::app::theme;
use crate::document::{Edit, KeyPath};
use egui::{Align, Color32, Layout, Sense, Ui, vec2};
use toml::Value;

const GAP: f32 = 3.0;
const INDENT: i8 = 9;
/// Where a list or table has more groups than this, they start closed.
const MOST_OPEN: usize = 3;

/// A button at the end of a row.
enum Control {
    Remove,
    Revert,
    Override,
    Reorder(KeyPath, usize, usize),
    /// Writes the value in another of its ways.
    Rewrite(&'static Shape),
}

fn tooltip(ui: &mut Ui, slot: &Slot) {
    ui.strong(&slot.label);
    ui.label(slot.about.replace('`', ""));
}

impl Form<'_, '_> {
    pub(super) fn slots(&mut self, ui: &mut Ui, slots: &[Slot]) {
        let rows = slots.iter().filter(|slot| !slot.shape.is_group());
        let widths = rows.map(|slot| chrome::one_line(ui, &slot.label, theme::TEXT, f32::INFINITY).size().x);
        let longest = widths.fold(0.0, f32::max);
        for slot in slots {
            self.caption_width = longest;
            self.slot(ui, slot);
        }
    }

    pub(super) fn slot(&mut self, ui: &mut Ui, slot: &Slot) {
        let (mut slot, mut controls) = (slot.clone(), Vec::new());
        if let Shape::Either(ways) = slot.shape {
            let way = self
                .value(&slot.key)
                .and_then(|value| ways.iter().position(|it| it.fits(value)))
                .unwrap_or(0);
            controls.push(Control::Rewrite(&ways[(way + 1) % ways.len()]));
            slot.shape = &ways[way];
        }
        controls.extend(self.controls(ui, &slot));
        let scope = egui::UiBuilder::new().scope_id(self.id(&slot.key).with("slot"));
        let drawn = ui.scope_builder(scope, |ui| {
            if slot.shape.is_group() {
                self.group(ui, &slot, controls)
            } else {
                self.row(ui, &slot, controls)
            }
        });
        if self.reveals(&slot.key) && !self.is_revealed {
            self.is_revealed = true;
            ui.scroll_to_rect(drawn.response.rect, None);
        }
    }

    fn controls(&self, ui: &Ui, slot: &Slot) -> Vec<Control> {
        let is_in_list = slot.key.enclosing_list().is_some();
        // An inherited path is written from its own file's folder, so it cannot simply be copied.
        let is_copyable =
            !slot.shape.is_group() && !matches!(slot.shape, Shape::Name(names) if names.are_files());
        let last = match (&slot.place, self.origin(&slot.key)) {
            (Place::Item { list, index, count }, _) => {
                let earlier = index.checked_sub(1).filter(|_| !matches!(slot.shape, Shape::Tuple(_, 4)));
                let later = Some(index + 1).filter(|to| to < count && slot.shape.is_group());
                let moves = [earlier, later]
                    .into_iter()
                    .flatten()
                    .map(|to| Control::Reorder(list.clone(), *index, to));
                return moves.chain([Control::Remove]).collect();
            }
            (_, Origin::Overriding) => Some(Control::Revert),
            (_, Origin::Inherited) if !is_in_list => is_copyable.then_some(Control::Override),
            (Place::Required, _) => None,
            (_, Origin::Default) => self.is_added(ui, &slot.key).then_some(Control::Remove),
            _ => Some(Control::Remove),
        };
        last.into_iter().collect()
    }

    fn show_controls(&mut self, ui: &mut Ui, slot: &Slot, controls: Vec<Control>) {
        // They are on every row, so they fade away from the pointer. A mark of an override stays.
        let is_near = ui.rect_contains_pointer(ui.min_rect().with_max_x(ui.max_rect().right()));
        for control in controls {
            let color = match control {
                Control::Revert => theme::ACCENT,
                _ if is_near => theme::FAINT,
                _ => theme::FAINT.gamma_multiply(0.45),
            };
            let (icon, name) = match &control {
                Control::Remove => (Icon::Remove, format!("remove {}", slot.label)),
                Control::Revert => (Icon::Revert, format!("revert {} to inherited", slot.label)),
                Control::Override => (Icon::Override, format!("override inherited {}", slot.label)),
                Control::Reorder(_, from, to) if to < from => {
                    (Icon::Earlier, format!("move {} up", slot.label))
                }
                Control::Reorder(..) => (Icon::Later, format!("move {} down", slot.label)),
                Control::Rewrite(way) => {
                    let way = match way {
                        Shape::Flag => "on or off",
                        Shape::Record(_) => "a span",
                        _ => "names",
                    };
                    (Icon::Swap, format!("write {} as {way}", slot.label))
                }
            };
            if icon.tinted_button(ui, &name, color).clicked() {
                self.carry_out(ui, slot, control);
            }
        }
    }

    fn carry_out(&mut self, ui: &Ui, slot: &Slot, control: Control) {
        match (control, &slot.place) {
            (Control::Remove, Place::Item { list, index, .. }) => self.remove_item(list, *index),
            (Control::Remove | Control::Revert, _) => {
                self.mark_added(ui, &slot.key, false);
                if self.value(&slot.key).is_some() {
                    let edit = self.change(&slot.key, None);
                    self.workspace.edit(edit);
                }
            }
            (Control::Override, _) => {
                if let Some(value) = self.value(&slot.key).cloned() {
                    self.set(&slot.key, value);
                }
            }
            (Control::Reorder(list, from, to), _) => {
                self.workspace.edit(Edit::Reorder { subject: self.subject.clone(), list, from, to });
            }
            (Control::Rewrite(way), _) => self.set(&slot.key, self.first_value(way, &slot.label)),
        }
    }

    pub(super) fn caption_color(&self, slot: &Slot) -> Color32 {
        self.worst_below(&slot.key).unwrap_or(self.tint(slot))
    }

    /// The name of an entry, as a field, if it is the designer's to change.
    pub(super) fn name_field(&self, ui: &mut Ui, slot: &Slot, width: f32) -> bool {
        let Place::Entry { table, named: true, .. } = &slot.place else { return false };
        if self.origin(&slot.key) != Origin::Own {
            return false;
        }
        let field = TextField {
            id: self.id(&slot.key).with("name"),
            name: &format!("rename {}", slot.label),
            text: slot.label.clone(),
            hint: "",
            color: self.caption_color(slot),
            width,
            framed: false,
            vocabulary: None,
        };
        let response = field.show(ui, |to| {
            let (subject, table) = (self.subject.clone(), table.clone());
            Ok(Edit::RenameKey { subject, table, from: slot.label.clone(), to: to.into() })
        });
        response.on_hover_text("Type to rename it.");
        true
    }

    fn row(&mut self, ui: &mut Ui, slot: &Slot, controls: Vec<Control>) {
        let width = ui.available_width();
        let least = if self.is_roomy { 120.0 } else { 44.0 };
        let spare = if matches!(slot.place, Place::Entry { named: true, .. }) { 24.0 } else { 5.0 };
        let caption = (self.caption_width + spare).max(least).min(width * 0.45).floor();
        let room = width - caption - GAP - (ICON + GAP) * controls.len().max(1) as f32;
        let fresh = self.take_fresh(ui, &slot.key);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            if !self.name_field(ui, slot, caption) {
                let caption =
                    chrome::caption(ui, &slot.label, self.caption_color(slot), caption, Sense::DRAG);
                self.scrub(ui, slot, &caption);
                caption.on_hover_ui(|ui| tooltip(ui, slot));
            }
            ui.allocate_ui_with_layout(vec2(room, ROW), Layout::left_to_right(Align::Min), |ui| {
                ui.set_width(room);
                self.field(ui, slot, fresh);
            });
            self.show_controls(ui, slot, controls);
        });
        self.show_problems(ui, |key| key.starts_with(&slot.key.0));
        if self.is_roomy && !slot.about.is_empty() && matches!(slot.place, Place::Required | Place::Optional)
        {
            ui.horizontal_top(|ui| {
                ui.add_space(caption + 2.0 * GAP);
                chrome::note(ui, slot.about.replace('`', ""), theme::FAINT);
            });
        }
    }

    fn group(&mut self, ui: &mut Ui, slot: &Slot, controls: Vec<Control>) {
        // A rule's actions are the rule: they need no heading.
        if slot.place == Place::Required
            && slot.key.enclosing_list().is_some()
            && matches!(slot.shape, Shape::List { .. })
        {
            self.show_problems(ui, |key| key == slot.key.0);
            return self.members(ui, slot);
        }
        // An entry is known by its place, so that it stays open as it is renamed.
        let (id, siblings) = match &slot.place {
            Place::Item { count, .. } if matches!(slot.key.0.last(), Some(super::KeyStep::Item(_))) => {
                (self.id(&slot.key), *count)
            }
            Place::Entry { table, index, .. } => (
                self.id(&table.item(*index)),
                self.value(table).and_then(Value::as_table).map_or(0, |it| it.len()),
            ),
            _ => (self.id(&slot.key), 0),
        };
        let id = id.with("open");
        let is_alone = self.alone.as_ref() == Some(&slot.key);
        let mut open = is_alone
            || self.reveals(&slot.key)
            || ui.data(|data| data.get_temp(id)).unwrap_or(siblings <= MOST_OPEN);
        let room = ui.available_width()
            - (ICON + GAP) * (controls.len() + usize::from(!is_alone)) as f32
            - if is_alone { GAP } else { 0.0 };
        let band = egui::Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW));
        ui.painter().rect_filled(band, 3.0, Color32::from_white_alpha(if siblings > 0 { 9 } else { 4 }));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            let (icon, verb) = if open { (Icon::Down, "close") } else { (Icon::Right, "open") };
            let mut toggled = !is_alone && icon.button(ui, &format!("{verb} {}", slot.label)).clicked();
            ui.add_space(if is_alone { GAP } else { 0.0 });
            if !(open && self.name_field(ui, slot, room)) {
                let heading = chrome::caption(ui, &slot.label, self.caption_color(slot), room, Sense::CLICK);
                if let Some(value) = self.value(&slot.key).filter(|_| !open && ui.is_rect_visible(band)) {
                    let left = chrome::one_line(ui, &slot.label, theme::TEXT, room).size().x + 10.0;
                    let summary = chrome::one_line(ui, &written(value), theme::FAINT, (room - left).max(0.0));
                    let corner = heading.rect.left_center() + vec2(left, -summary.size().y / 2.0);
                    ui.painter().galley(corner, summary, theme::FAINT);
                }
                toggled |= heading.on_hover_ui(|ui| tooltip(ui, slot)).clicked();
            }
            open ^= toggled && !is_alone;
            self.show_controls(ui, slot, controls);
        });
        ui.data_mut(|data| data.insert_temp(id, open));
        self.show_problems(ui, |key| key == slot.key.0);
        if open {
            let margin = egui::Margin { left: INDENT, ..egui::Margin::ZERO };
            let body =
                egui::Frame::NONE.inner_margin(margin).show(ui, |ui| self.members(ui, slot)).response.rect;
            ui.painter().vline(body.left() + 2.0, body.y_range(), (1.0, Color32::from_white_alpha(14)));
        }
    }
}
