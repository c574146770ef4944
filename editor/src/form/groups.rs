//! What holds other values: tables of keys, lists, and tables of named entries.

use super::Form;
use super::chrome;
use super::names::Names;
use super::picker::{Choice, Menu};
use super::shape::{Field, Shape};
use super::slot::{Place, Slot};
use crate::document::{Edit, KeyPath};
use egui::Ui;
use toml::Value;

/// What one of a list's or a table's members is called.
fn singular(plural: &str) -> &str {
    match plural {
        "do" => "action",
        "added_rules" => "rule",
        "keys" => "player",
        "boxes" => "stance",
        "set" | "add" => "variable",
        "chip" | "classes" => "class",
        "pad" => "button",
        "hud" => "part",
        _ => plural.strip_suffix('s').unwrap_or(plural),
    }
}

impl Form<'_, '_> {
    /// What is below a group's heading.
    pub(super) fn members(&mut self, ui: &mut Ui, slot: &Slot) {
        self.slots(ui, &self.member_slots(slot));
        self.member_adder(ui, slot);
        self.record(ui, slot, &|_| true);
    }

    /// The keys that are set or usual, and a menu of the rest.
    pub(super) fn record(&mut self, ui: &mut Ui, table: &Slot, wanted: &dyn Fn(&str) -> bool) {
        let (mut shown, mut rest) = (Vec::new(), Vec::new());
        for field in table.shape.fields().iter().filter(|field| wanted(&field.key)) {
            let key = table.key.field(&field.key);
            let is_needed = field.required || field.common || self.value(&key).is_some();
            if is_needed || self.is_added(ui, &key) || self.reveals(&key) || self.worst_below(&key).is_some()
            {
                shown.push(Slot::of_field(&table.key, field));
            } else {
                rest.push(field);
            }
        }
        shown.extend(self.strays(table).into_iter().filter(|stray| wanted(&stray.label)));
        self.slots(ui, &shown);
        if rest.is_empty() {
            return;
        }
        let name =
            if table.label.is_empty() { "add key".into() } else { format!("add key to {}", table.label) };
        let button = chrome::adder(ui, "more", &name);
        let chosen = Menu::default().show(&button, || described(rest.iter().copied()));
        if let Some(field) = rest.into_iter().find(|field| Some(&field.key) == chosen.as_ref()) {
            self.add(ui, &Slot::of_field(&table.key, field));
        }
    }

    /// Keys that the format does not have, as a slip in a text editor leaves. They are shown to be removed.
    fn strays(&self, table: &Slot) -> Vec<Slot> {
        let Shape::Record(fields) = table.shape else { return Vec::new() };
        let keys = if table.key.0.is_empty() {
            Some(&self.layers.merged)
        } else {
            self.value(&table.key).and_then(Value::as_table)
        };
        let is_frame = table.key.last_field() == Some("frames");
        let is_known = |key: &str| {
            fields.iter().any(|it| it.key == key) || is_frame && super::hints::is_drawn(("FrameDef", key))
        };
        let stray = |key: &String| Slot {
            about: "The format has no such key.",
            ..table.part(table.key.field(key), key.clone(), &Shape::Text, Place::Optional)
        };
        keys.into_iter().flat_map(|it| it.keys()).filter(|key| !is_known(key)).map(stray).collect()
    }

    /// Most keys are only shown: nothing is written, and so nothing is wrong, until one has a value.
    fn add(&mut self, ui: &Ui, slot: &Slot) {
        match slot.shape {
            Shape::Flag | Shape::Record(_) => self.set(&slot.key, self.first_value(slot.shape, &slot.label)),
            _ => self.mark_added(ui, &slot.key, true),
        }
        self.go_to(ui, &slot.key);
    }

    pub fn append(&mut self, list: &KeyPath, value: Value) {
        let (subject, list) = (self.subject.clone(), list.clone());
        self.workspace.edit(Edit::Insert { subject, list, index: usize::MAX, value });
    }

    pub(super) fn remove_item(&mut self, list: &KeyPath, index: usize) {
        self.workspace.edit(Edit::Remove { subject: self.subject.clone(), list: list.clone(), index });
    }

    /// The items of a list, or the entries of a table.
    pub(super) fn member_slots(&self, group: &Slot) -> Vec<Slot> {
        match (group.shape, self.value(&group.key)) {
            (Shape::List { item, .. }, Some(Value::Array(items))) => {
                let noun = if item.is_group() { singular(&group.label) } else { &group.label };
                let slot = |(index, value): (usize, &Value)| {
                    let key = group.key.item(index);
                    let place = Place::Item { list: group.key.clone(), index, count: items.len() };
                    let variants = if let Shape::OneOf(variants) = &**item { &variants[..] } else { &[] };
                    match variants.iter().find(|it| value.get(&it.key).is_some()) {
                        Some(variant) => Slot { place, ..Slot::of_field(&key, variant) },
                        None => group.part(key, format!("{noun} {}", index + 1), item, place),
                    }
                };
                items.iter().enumerate().map(slot).collect()
            }
            (Shape::Map { keys, entry }, Some(Value::Table(entries))) => {
                let slot = |(index, name): (usize, &String)| {
                    let place = Place::Entry { table: group.key.clone(), index, named: keys.is_none() };
                    group.part(group.key.field(name), name.clone(), entry, place)
                };
                entries.keys().enumerate().map(slot).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The button that adds to a list or a table.
    pub(super) fn member_adder(&mut self, ui: &mut Ui, group: &Slot) {
        match group.shape {
            Shape::List { item, .. } => self.item_adder(ui, group, item),
            Shape::Map { keys, entry } => self.entry_adder(ui, group, *keys, entry),
            _ => {}
        }
    }

    fn item_adder(&mut self, ui: &mut Ui, list: &Slot, item: &'static Shape) {
        let noun = if item.is_group() { singular(&list.label).into() } else { format!("{} box", list.label) };
        let button = chrome::adder(ui, &noun, &format!("add {noun}"));
        let added = match item {
            Shape::OneOf(variants) => {
                let chosen = Menu::default().show(&button, || described(variants.iter()));
                let variant = variants.iter().find(|it| Some(&it.key) == chosen.as_ref());
                variant.map(|it| self.first_keys(std::slice::from_ref(it)).into())
            }
            _ => button.clicked().then(|| self.first_value(item, &list.label)),
        };
        if let Some(value) = added {
            self.append(&list.key, value);
            self.go_to(
                ui,
                &list.key.item(self.value(&list.key).and_then(Value::as_array).map_or(0, Vec::len)),
            );
        }
    }

    fn entry_adder(&mut self, ui: &mut Ui, table: &Slot, keys: Option<Names>, entry: &'static Shape) {
        let is_taken = |name: &str| self.value(&table.key.field(name)).is_some();
        let noun = if keys == Some(Names::Controls) { "control" } else { singular(&table.label) };
        let button = chrome::adder(ui, noun, &format!("add {noun}"));
        let hint = format!("Type a name for the {noun}");
        let menu = Menu { any_text: keys.is_none().then_some(&hint), ..Menu::default() };
        let unused =
            || keys.into_iter().flat_map(|it| self.names(it)).filter(|it| !is_taken(&it.name)).collect();
        // A hit's name hardly matters, so one click makes it.
        let chosen = match table.label.as_str() {
            "hits" => button.clicked().then(|| super::unused_name("main", is_taken)),
            _ => menu.show(&button, unused),
        };
        match chosen {
            Some(name) if is_taken(&name) => self.workspace.complain(format!("`{name}` is already taken")),
            Some(name) => {
                self.set(&table.key.field(&name), self.first_value(entry, &table.label));
                self.go_to(ui, &table.key.field(&name));
            }
            None => {}
        }
    }
}

fn described<'a>(fields: impl Iterator<Item = &'a Field>) -> Vec<Choice> {
    fields.map(|field| Choice::new(&field.key, &field.about)).collect()
}
