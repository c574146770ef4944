//! A whole file on a page: a tab for each table or list, and for a long one a list beside its chosen member.

use super::chrome::{self, ROW};
use super::shape::Shape;
use super::slot::Slot;
use super::{Form, KeyStep};
use crate::app::theme;
use crate::document::{KeyPath, Subject};
use egui::{Button, Panel, RichText, ScrollArea, Ui};

/// A row is hard to follow when it is wider than this.
const WIDEST: f32 = 560.0;

/// How [`Form::browse`] lists a table's entries, by their names.
#[derive(Default)]
pub struct Listing {
    /// Those that are not here come after, as written.
    pub order: Vec<String>,
    /// The one that is marked as in use.
    pub lit: Option<String>,
}

/// The key whose tab shows the top-level `key`.
fn get_tab(key: &str) -> &str {
    if key == "added_rules" { "rules" } else { key }
}

impl Form<'_, '_> {
    /// Draws the tabs, and gives the key of the chosen one: none for the file's plain keys.
    pub fn section_tabs(&mut self, ui: &mut Ui) -> Option<&'static str> {
        let fields = Shape::of(&self.subject).fields().iter();
        let groups: Vec<&'static str> = fields
            .filter(|it| it.shape.is_group() && get_tab(&it.key) == it.key)
            .map(|it| it.key.as_str())
            .collect();
        let section_of = |key: &[KeyStep]| {
            groups
                .iter()
                .copied()
                .find(|group| matches!(key.first(), Some(KeyStep::Field(top)) if get_tab(top) == *group))
        };
        let id = egui::Id::unique(("section", std::mem::discriminant(&self.subject)));
        // A table is its rows, so its page opens on those.
        let first = groups.first().copied().filter(|_| matches!(self.subject, Subject::Cpu(_)));
        let mut chosen = match &self.reveal {
            Some(key) => section_of(key),
            None => ui.data(|data| data.get_temp(id)).unwrap_or(first),
        };
        let has_general =
            Shape::of(&self.subject).fields().iter().any(|it| !it.shape.is_group() && it.key != "format")
                || self.worst(|key| section_of(key).is_none()).is_some();
        chosen = chosen.or(groups.first().copied().filter(|_| !has_general));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            for section in has_general.then_some(None).into_iter().chain(groups.iter().copied().map(Some)) {
                let name = crate::document::Template::title(section.unwrap_or("general"));
                let problem = self.worst(|key| section_of(key) == section);
                if chrome::tab(ui, &name, problem, section == chosen).clicked() {
                    chosen = section;
                }
            }
        });
        ui.data_mut(|data| data.insert_temp(id, chosen));
        ui.separator();
        if let Some(slot) =
            chosen.filter(|&key| key != "rules").and_then(|key| Slot::at(&self.subject, &KeyPath::of(key)))
        {
            chrome::note(ui, slot.about.replace('`', ""), theme::FAINT);
            ui.add_space(4.0);
        }
        chosen
    }

    /// Draws all of a section.
    pub fn section(&mut self, ui: &mut Ui, section: Option<&str>) {
        if section == Some("rules") && matches!(self.subject, Subject::Fighter(_)) {
            return self.show_fighter_rules(ui);
        }
        let fields = Shape::of(&self.subject).fields();
        self.is_roomy =
            fields.iter().all(|it| section != Some(&it.key) || matches!(it.shape, Shape::Record(_)));
        self.column(ui, section, |form, ui| match section {
            Some(key) => form.contents(ui, &KeyPath::of(key)),
            None => form.top_keys(ui, |key| !fields.iter().any(|it| it.key == key && it.shape.is_group())),
        });
    }

    /// A scrolling column of rows.
    pub fn column(&mut self, ui: &mut Ui, name: Option<&str>, rows: impl FnOnce(&mut Self, &mut Ui)) {
        ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| {
            ui.set_max_width(ui.available_width().min(WIDEST) - 6.0);
            rows(self, ui);
        });
    }

    /// Lists a section's members on the left, and draws the chosen one below whatever `picture` makes of it.
    /// `adder` takes the place of the usual button that adds one.
    pub fn browse(
        &mut self,
        ui: &mut Ui,
        section: &str,
        adder: Option<fn(&mut Ui, &mut Self)>,
        picture: impl FnOnce(&mut Ui, &mut Self, &KeyPath),
    ) {
        let Some(group) = Slot::at(&self.subject, &KeyPath::of(section)) else { return };
        let (mut members, id) = (self.member_slots(&group), self.id(&group.key).with("chosen"));
        let order = &self.listing.order;
        members.sort_by_cached_key(|member| {
            order.iter().position(|it| *it == member.label).unwrap_or(order.len())
        });
        let revealed = members.iter().position(|member| self.reveals(&member.key));
        // By its key if it is still there, since an edit can move it in the list.
        let remembered = ui.data(|data| data.get_temp::<(Option<KeyPath>, usize)>(id));
        let remembered = remembered
            .map(|(key, row)| members.iter().position(|it| Some(&it.key) == key.as_ref()).unwrap_or(row));
        let mut chosen = revealed.or(remembered).unwrap_or(0);
        chosen = chosen.min(members.len().saturating_sub(1));
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { right: 6, ..Default::default() });
        Panel::left("members").exact_size(140.0).resizable(false).frame(frame).show(ui, |ui| {
            match adder {
                Some(adder) => adder(ui, self),
                None => self.member_adder(ui, &group),
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut area = ScrollArea::vertical().id_salt(section).auto_shrink(false);
            if let Some(row) = revealed {
                area = area.vertical_scroll_offset(row.saturating_sub(8) as f32 * ROW);
            }
            area.show_rows(ui, ROW, members.len(), |ui, rows| {
                for (row, member) in rows.clone().zip(&members[rows]) {
                    let name = self
                        .value(&member.key.field("name"))
                        .and_then(|it| it.as_str())
                        .unwrap_or(&member.label);
                    let is_lit = self.listing.lit.as_ref() == Some(&member.label);
                    let text = RichText::new(name).color(if is_lit {
                        theme::ACCENT
                    } else {
                        self.caption_color(member)
                    });
                    let button = Button::selectable(row == chosen, (text, egui::Atom::grow())).truncate();
                    let button = ui.add(button.min_size(egui::vec2(ui.available_width(), ROW)));
                    if is_lit {
                        ui.painter().circle_filled(
                            button.rect.right_center() - egui::vec2(8.0, 0.0),
                            3.5,
                            theme::ACCENT,
                        );
                    }
                    if button.accessible_name(format!("show {name}")).clicked() {
                        chosen = row;
                    }
                }
            });
        });
        ui.data_mut(|data| data.insert_temp(id, (members.get(chosen).map(|it| it.key.clone()), chosen)));
        let frame = egui::Frame::NONE.inner_margin(egui::Margin { left: 8, ..Default::default() });
        egui::CentralPanel::default().frame(frame).show(ui, |ui| {
            self.group_notes(ui, &group);
            let Some(member) = members.get(chosen) else { return };
            picture(ui, self, &member.key);
            self.alone = Some(member.key.clone());
            self.column(ui, Some(section), |form, ui| form.slot(ui, member));
        });
    }
}
