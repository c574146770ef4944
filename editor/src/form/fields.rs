//! The value of a row: a number, some text, a name, chips or swatches.

use super::chrome::{self, Icon};
use super::picker::{Choice, Menu};
use super::shape::Shape;
use super::slot::{self, Origin, Slot, written};
use super::typing::{self, TextField, Typed};
use super::{Form, files};
use crate::app::theme;
use crate::document::as_number;
use egui::{Align, Button, Color32, Id, Key, Layout, Modifiers, Response, RichText, Ui, vec2};
use toml::Value;

/// A set of words no larger than this is shown whole.
const FEW_WORDS: usize = 5;

fn items(value: Option<&Value>) -> Vec<Value> {
    value.map(|it| it.as_array().cloned().unwrap_or_else(|| vec![it.clone()])).unwrap_or_default()
}

/// A number some steps on, within its range.
fn stepped(shape: &Shape, from: f64, steps: f64) -> Option<Value> {
    let (step, range) = match shape {
        Shape::Number { whole, range } => (if *whole { 1.0 } else { 0.1 }, range.clone()),
        Shape::Expression { or_number: true } => (0.1, f64::MIN..=f64::MAX),
        _ => return None,
    };
    Some(slot::number((((from + steps * step) * 1e4).round() / 1e4).clamp(*range.start(), *range.end())))
}

impl Form<'_, '_> {
    pub(super) fn tint(&self, slot: &Slot) -> Color32 {
        match self.origin(&slot.key) {
            Origin::Own | Origin::Overriding => theme::TEXT,
            Origin::Inherited | Origin::Default => theme::FAINT,
        }
    }

    fn default_of<'s>(&'s self, slot: &'s Slot) -> Option<&'s Value> {
        self.usual.get(&slot.key).or(slot.default.as_ref())
    }

    fn hint(&self, slot: &Slot) -> String {
        self.default_of(slot).map_or(slot.unset.into(), written)
    }

    /// Its value, or else its default.
    fn in_effect<'s>(&'s self, slot: &'s Slot) -> Option<&'s Value> {
        self.value(&slot.key).or(self.default_of(slot))
    }

    /// Dragging a number's caption sideways changes it.
    pub(super) fn scrub(&mut self, ui: &Ui, slot: &Slot, caption: &Response) {
        let Some(now) = self.in_effect(slot).map_or(Some(0.0), as_number) else { return };
        if stepped(slot.shape, now, 0.0).is_none() {
            return;
        }
        caption.clone().on_hover_and_drag_cursor(egui::CursorIcon::ResizeHorizontal);
        if caption.drag_started() {
            ui.data_mut(|data| data.insert_temp(caption.id, now));
        }
        if let (Some(drag), Some(from)) =
            (caption.total_drag_delta(), ui.data(|data| data.get_temp(caption.id)))
            && let Some(value) = stepped(slot.shape, from, (f64::from(drag.x) / 5.0).round())
            && as_number(&value) != Some(now)
        {
            self.set(&slot.key, value);
        }
    }

    /// `fresh` if it has just been added, and so wants the keyboard.
    pub(super) fn field(&mut self, ui: &mut Ui, slot: &Slot, fresh: bool) {
        let width = ui.available_width();
        match slot.shape {
            Shape::Flag => {
                let mut on = self.in_effect(slot).and_then(Value::as_bool).unwrap_or(false);
                if ui.add(egui::Checkbox::without_text(&mut on)).accessible_name(&slot.label).changed() {
                    self.set(&slot.key, on);
                }
            }
            Shape::Word(_) | Shape::Name(_) => self.choice(ui, slot, fresh),
            Shape::Tuple(item, count) => self.tuple(ui, slot, item, *count, fresh),
            Shape::List { item, or_one } if matches!(**item, Shape::Word(_) | Shape::Name(_)) => {
                self.chips(ui, slot, item, *or_one, fresh);
            }
            Shape::List { item, .. } if matches!(**item, Shape::Color) => self.swatches(ui, slot),
            Shape::Color => {
                self.swatch(ui, slot);
                self.text(ui, slot, ui.available_width(), fresh);
            }
            _ => self.text(ui, slot, width, fresh),
        }
    }

    pub(super) fn text(&mut self, ui: &mut Ui, slot: &Slot, width: f32, fresh: bool) {
        let part = Part { id: self.id(&slot.key), name: &slot.label, shape: slot.shape, width, fresh };
        let (value, hint) = (self.value(&slot.key), self.hint(slot));
        let step = self.typed_part(ui, slot, part, (value, &hint), |value| match value {
            Some(value) => Ok(self.change(&slot.key, Some(value))),
            None => self.emptied(slot),
        });
        self.request(step);
    }

    fn request(&mut self, edit: Option<Typed>) {
        match edit {
            Some(Ok(edit)) => self.workspace.edit(edit),
            Some(Err(why)) => self.workspace.complain(why),
            None => {}
        }
    }

    /// A text field for a value or a part of one. Gives an edit if the arrow keys stepped its number.
    fn typed_part(
        &self,
        ui: &mut Ui,
        slot: &Slot,
        Part { id, name, shape, width, fresh }: Part,
        (value, hint): (Option<&Value>, &str),
        edit: impl Fn(Option<Value>) -> Typed,
    ) -> Option<Typed> {
        let text = value.map(written).unwrap_or_default();
        if fresh {
            typing::focus(ui.ctx(), id, &text);
        }
        let vocabulary = || if matches!(shape, Shape::Steps) { self.step_words() } else { self.vocabulary() };
        let vocabulary =
            matches!(shape, Shape::Expression { .. } | Shape::Steps).then_some(&vocabulary as &dyn Fn() -> _);
        let field =
            TextField { id, name, text, hint, color: self.tint(slot), width, framed: true, vocabulary };
        let mut from = value.map_or(hint.parse().ok().or(Some(0.0)), as_number);
        let response = field.show(ui, |text| {
            let value = (!text.is_empty()).then(|| slot::read(shape, text)).transpose();
            from = value.as_ref().ok().and_then(|it| as_number(it.as_ref()?));
            value.and_then(&edit).map_err(|why| format!("Cannot set {}: {why}", slot.label))
        });
        let from = from.filter(|_| response.has_focus())?;
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
        let steps = Some(presses(Key::ArrowUp) - presses(Key::ArrowDown)).filter(|steps| *steps != 0.0)?;
        Some(edit(Some(stepped(shape, from, steps)?)))
    }

    fn tuple(&mut self, ui: &mut Ui, slot: &Slot, item: &'static Shape, count: usize, fresh: bool) {
        let now = items(self.value(&slot.key));
        let first = self.default_of(slot).cloned();
        let first = items(Some(&first.unwrap_or_else(|| self.first_value(slot.shape, &slot.label))));
        // Expressions need the whole width, so they go one above another.
        let (stacked, gap) = (now.iter().any(Value::is_str), ui.spacing().item_spacing.x);
        let width = ((ui.available_width() + gap) / if stacked { 1.0 } else { count as f32 } - gap).floor();
        let layout = if stacked { Layout::top_down(Align::Min) } else { Layout::left_to_right(Align::Min) };
        ui.with_layout(layout, |ui| {
            for (index, axis) in ["x", "y", "width", "height"].into_iter().enumerate().take(count) {
                let name = format!("{} {axis}", slot.label);
                let (id, fresh) = (self.id(&slot.key.item(index)), fresh && index == 0);
                let part = Part { id, name: &name, shape: item, width, fresh };
                let hint = self.default_of(slot).and_then(|it| it.get(index)).map_or(axis.into(), written);
                let step = self.typed_part(ui, slot, part, (now.get(index), &hint), |value| {
                    let mut all = if now.len() == count { now.clone() } else { first.clone() };
                    all[index] = value.unwrap_or_else(|| first[index].clone());
                    Ok(self.change(&slot.key, Some(all.into())))
                });
                self.request(step);
            }
        });
    }

    fn choices(&self, shape: &Shape) -> Vec<Choice> {
        match shape {
            Shape::Word(words) => words.clone(),
            Shape::Name(names) => self.names(*names),
            _ => Vec::new(),
        }
    }

    fn choice(&mut self, ui: &mut Ui, slot: &Slot, fresh: bool) {
        let current = self.in_effect(slot).map(written).unwrap_or_default();
        let shown = match self.value(&slot.key) {
            Some(_) => RichText::new(&current),
            None => RichText::new(self.hint(slot)).italics(),
        };
        let button = chrome::drop_down(ui, &slot.label, shown.color(self.tint(slot)), ui.available_width());
        let files =
            if let Shape::Name(names) = slot.shape { Some(*names).filter(|it| it.are_files()) } else { None };
        let menu = Menu { open: fresh, current: &current, any_text: files.map(|_| files::HINT) };
        let browse = files.map(|_| Choice::new(files::BROWSE, ""));
        let chosen = menu.show(&button, || browse.into_iter().chain(self.choices(slot.shape)).collect());
        let chosen = match files {
            Some(names) => self.bring_in(&button, names, chosen),
            None => chosen,
        };
        if let Some(chosen) = chosen {
            self.set(&slot.key, chosen);
        }
    }

    /// A set of names: a chip for each that is chosen or at hand, and a menu of the rest.
    fn chips(&mut self, ui: &mut Ui, slot: &Slot, item: &Shape, or_one: bool, fresh: bool) {
        let mut chosen: Vec<String> = items(self.in_effect(slot)).iter().map(written).collect();
        let (mut shown, has_more) = match item {
            Shape::Word(words) if words.len() <= FEW_WORDS => (words.clone(), false),
            Shape::Name(names) => (
                names.at_hand().map(|it| self.names(it)).unwrap_or_default(),
                names.at_hand() != Some(*names),
            ),
            _ => (Vec::new(), true),
        };
        let others: Vec<_> = chosen.iter().filter(|name| shown.iter().all(|it| it.name != **name)).collect();
        shown.extend(others.into_iter().map(|name| Choice::new(name, "")));
        let mut toggled = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            ui.spacing_mut().button_padding.x = 4.0;
            if self.tint(slot) == theme::FAINT {
                ui.visuals_mut().selection.bg_fill = ui.visuals().selection.bg_fill.gamma_multiply(0.45);
            }
            for Choice { name, about } in &shown {
                let on = chosen.contains(name);
                let text =
                    RichText::new(name).size(12.0).color(if on { Color32::WHITE } else { theme::FAINT });
                let chip = ui.add(
                    Button::new(text).selected(on).corner_radius(4.0).wrap_mode(egui::TextWrapMode::Extend),
                );
                let chip = chip.accessible_name(format!("{} {name}", slot.label));
                if (if about.is_empty() { chip } else { chip.on_hover_text(about) }).clicked() {
                    toggled = Some(name.clone());
                }
            }
            if has_more {
                let button = Icon::Add.button(ui, &format!("add to {}", slot.label));
                let rest =
                    || self.choices(item).into_iter().filter(|it| !chosen.contains(&it.name)).collect();
                toggled = Menu { open: fresh, ..Menu::default() }.show(&button, rest).or(toggled.take());
            }
            if self.in_effect(slot).is_none() && !slot.unset.is_empty() {
                ui.label(RichText::new(slot.unset).size(11.5).italics().color(theme::FAINT));
            }
        });
        let Some(toggled) = toggled else { return };
        if chosen.extract_if(.., |name| *name == toggled).count() == 0 {
            chosen.push(toggled);
        }
        match &chosen[..] {
            [] => self.request(Some(self.emptied(slot))),
            [one] if or_one && !self.value(&slot.key).is_some_and(Value::is_array) => {
                self.set(&slot.key, one.as_str())
            }
            _ => self.set(&slot.key, chosen),
        }
    }
}

/// One text field of a row.
struct Part<'a> {
    id: Id,
    name: &'a str,
    shape: &'a Shape,
    width: f32,
    fresh: bool,
}
