//! Walks the schemas, and gives every key a value through the real pages.

use crate::support::{Desk, scratch_game};
use egui::{Event, Key, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use kumite::document::{KeyPath, MoveRef, Subject};
use kumite_engine::data::schema::{referenced, schemas};
use kumite_engine::data::{BoxKind, FighterFile, GameFile, MoveFile, StageFile};
use serde_json::Value as Json;
use std::collections::BTreeSet;

struct Walk {
    desk: Desk,
    subject: Subject,
    root: Json,
    parses: fn(&str) -> Result<(), toml::de::Error>,
    /// The definitions whose keys have all been given values.
    walked: BTreeSet<String>,
}

impl Walk {
    fn file<T: serde::de::DeserializeOwned>(name: &str, subject: Subject) {
        let game = scratch_game();
        // Each edit compiles every fighter.
        for spare in ["bruno", "mira", "suzu"] {
            std::fs::remove_dir_all(game.path().join("characters").join(spare)).unwrap();
        }
        let mut desk = Desk::open(game);
        desk.editor_mut().panels.preview_shown = false;
        desk.editor_mut().selection.open(subject.clone());
        let root = schemas().into_iter().find(|(it, _)| *it == name).unwrap().1;
        let parses = |text: &str| toml::from_str::<T>(text).map(drop);
        let mut walk = Self { desk, subject, root: root.clone(), parses, walked: BTreeSet::new() };
        walk.table(&root, &KeyPath::default());
        for (name, definition) in root["definitions"].as_object().unwrap() {
            assert!(!Self::has_keys(definition) || walk.walked.contains(name), "{name} was never reached");
        }
    }

    fn has_keys(schema: &Json) -> bool {
        schema["properties"].is_object() || schema["oneOf"][0]["properties"].is_object()
    }

    fn resolved(&self, schema: &Json) -> Json {
        referenced(schema).map_or(schema, |name| &self.root["definitions"][name]).clone()
    }

    fn value(&self, key: &KeyPath) -> Option<toml::Value> {
        key.get(&self.desk.editor().document.layers(&self.subject).unwrap().merged).cloned()
    }

    fn go_to(&mut self, key: &KeyPath) {
        self.desk.editor_mut().selection.reveal = Some(key.0.clone());
        self.desk.harness.run_steps(2);
    }

    /// The labels of the controls that pass a test, the last drawn first.
    fn controls(&self, wanted: impl Fn(&str) -> bool) -> Vec<(String, Role)> {
        let nodes = self.desk.harness.root().children_recursive().map(|it| it.accesskit_node());
        let named = nodes.filter_map(|node| Some((node.label().filter(|it| wanted(it))?, node.role())));
        named.collect::<Vec<_>>().into_iter().rev().collect()
    }

    /// Through the accessibility tree, which reaches what is scrolled out of sight.
    fn click(&mut self, (label, role): &(String, Role)) {
        let node = self.desk.harness.get_all_by_role_and_label(*role, label).next_back().unwrap();
        if *role == Role::TextInput {
            node.focus()
        } else {
            node.click_accesskit()
        }
        self.desk.harness.run_steps(2);
    }

    fn type_in(&mut self, text: &str) {
        self.desk.harness.event(Event::Text(text.into()));
        self.desk.harness.key_press(Key::Enter);
        self.desk.harness.step();
    }

    /// Takes a choice other than `current` from the menu that is open, or types a name in it.
    fn choose(&mut self, current: Option<&str>) {
        let choices = self.controls(|label| Some(label) != current && label != "Browse…");
        match choices.iter().find(|(_, role)| *role == Role::MenuItem) {
            Some(choice) => self.click(choice),
            None => self.type_in("walked"),
        }
    }

    fn undo_to(&mut self, text: &str) {
        while self.text() != text {
            assert!(!self.desk.editor_mut().document.undo().unwrap().changed_paths.is_empty());
        }
    }

    fn text(&self) -> String {
        self.desk.text(&self.subject.path(self.desk.editor().document.loader().sources()))
    }

    #[track_caller]
    fn assert_changed(&self, key: &KeyPath, before: &Option<toml::Value>) {
        let (now, status) = (self.value(key), self.desk.editor().status());
        assert!(now.is_some() && now != *before, "{key:?} is still {now:?} ({status})");
        (self.parses)(&self.text()).unwrap();
    }

    fn table(&mut self, schema: &Json, table: &KeyPath) {
        for (name, property) in schema["properties"].as_object().unwrap() {
            // A frame's boxes are the canvas's, and `format` has one possible value.
            let is_box =
                table.last_field() == Some("frames") && BoxKind::ALL.iter().any(|it| it.word() == name);
            // A fighter's `rules` are a checkbox, which `fighter_rules` tests.
            let is_checkbox = name == "rules" && matches!(self.subject, Subject::Fighter(_));
            if is_box || is_checkbox || name == "format" {
                continue;
            }
            let (key, text) = (table.field(name), self.text());
            let before = self.value(&key);
            // A table or list at the top has a tab or a heading. Anything else must be found from its table.
            let has_tab = table.0.is_empty()
                && self.is_group(property)
                && !["armor", "parry", "spawned"].contains(&&**name);
            self.go_to(if has_tab { &key } else { table });
            if before.is_none() && !has_tab {
                self.add_key(table, name);
            }
            self.give_value(property, &key, &before);
            self.undo_to(&text);
        }
    }

    /// Does nothing for a key that is not in the menu, as those that are always shown are not.
    fn add_key(&mut self, table: &KeyPath, name: &str) {
        let menus = self.controls(|label| label.starts_with("add key"));
        let own = |(label, _): &&(String, Role)| match table.0.last() {
            None => label == "add key",
            Some(kumite_engine::compile::KeyStep::Field(name)) => label.ends_with(&format!(" {name}")),
            Some(_) => {
                label.contains(table.last_field().unwrap().trim_start_matches("added_").trim_end_matches('s'))
            }
        };
        let Some(menu) = menus.iter().find(own) else { return };
        self.click(menu);
        self.desk.harness.event(Event::Text(name.into()));
        self.desk.harness.step();
        let is_offered = self.controls(|label| label == name).iter().any(|(_, role)| *role == Role::MenuItem);
        self.desk.key(if is_offered { Key::Enter } else { Key::Escape });
    }

    fn is_group(&self, schema: &Json) -> bool {
        let (schema, item) = (self.resolved(schema), self.resolved(&schema["items"]));
        schema["type"] == "object"
            || Self::has_keys(&item)
            || item["type"] == "object"
            || item["type"] == "array"
    }

    fn give_value(&mut self, property: &Json, key: &KeyPath, before: &Option<toml::Value>) {
        let (schema, name) = (self.resolved(property), key.last_field().unwrap());
        if Self::has_keys(&schema) {
            // A tab is there whether or not the file has its table yet.
            assert!(key.0.len() == 1 || self.value(key).is_some(), "{key:?} was not added");
            return self.members(property, key);
        }
        if !self.is_group(property) {
            if self.value(key) == *before {
                self.change_row(name, &schema, before);
            }
            self.assert_changed(key, before);
            for way in schema["anyOf"].as_array().into_iter().flatten() {
                if Self::has_keys(&self.resolved(way)) {
                    self.click(&(format!("write {name} as a span"), Role::Button));
                    self.members(way, key);
                }
            }
            return;
        }
        let member =
            if schema["type"] == "array" { &schema["items"] } else { &schema["additionalProperties"] };
        if name == "frames" {
            return self.members(member, &key.item(0));
        }
        self.go_to(key);
        let count = before.as_ref().and_then(toml::Value::as_array).map_or(0, Vec::len);
        if let Some(variants) = self.resolved(member)["oneOf"].as_array().filter(|_| name != "pad") {
            return self.actions(variants, member, key, count);
        }
        // A table whose every possible entry is there already has room for no more.
        let is_full = before.is_some() && ["boxes", "cues"].contains(&name);
        if !is_full {
            self.add_member(name);
            self.assert_changed(key, before);
        }
        match self.value(key).unwrap() {
            toml::Value::Table(entries) => {
                self.members(member, &key.field(entries.keys().next_back().unwrap()))
            }
            _ => self.members(member, &key.item(count)),
        }
    }

    fn add_member(&mut self, name: &str) {
        let noun = match name {
            "keys" => "player",
            "added_rules" => "rule",
            "chip" => "class",
            "pad" => "button",
            other => other.trim_end_matches('s'),
        };
        let adder =
            self.controls(|label| [format!("add {noun}"), format!("add {name} box")].contains(&label.into()));
        self.click(adder.first().unwrap_or_else(|| panic!("nothing adds to {name}")));
        if self.desk.has("search") {
            self.choose(None);
        }
    }

    fn actions(&mut self, variants: &[Json], member: &Json, list: &KeyPath, count: usize) {
        for (name, property) in variants.iter().flat_map(|it| it["properties"].as_object().unwrap()) {
            let (key, text) = (list.item(count).field(name), self.text());
            self.go_to(list);
            self.click(&("add action".into(), Role::Button));
            self.type_in(name);
            self.assert_changed(&key, &None);
            self.members(property, &key);
            self.undo_to(&text);
        }
        self.walked.insert(referenced(member).unwrap().into());
    }

    fn members(&mut self, property: &Json, key: &KeyPath) {
        let schema = self.resolved(property);
        if schema["properties"].is_object() && self.walked.insert(referenced(property).unwrap().into()) {
            self.table(&schema, key);
        }
    }

    fn change_row(&mut self, name: &str, schema: &Json, before: &Option<toml::Value>) {
        let current = before.as_ref().and_then(toml::Value::as_str);
        if self.desk.has("search") {
            return self.choose(current);
        }
        let labels = [name.into(), format!("{name} x"), format!("add to {name}")];
        let mut found = self.controls(|label| labels.contains(&label.into()));
        found.retain(|(_, role)| *role != Role::Label);
        found.extend(self.controls(|label| label.starts_with(&format!("{name} "))));
        let control = found.first().unwrap_or_else(|| panic!("no control for {name}"));
        self.click(control);
        if control.1 == Role::TextInput {
            let is_color = schema["description"].as_str().is_some_and(|it| it.contains("#rrggbb"));
            let is_seven = before.as_ref().is_some_and(|it| it.to_string().contains('7'));
            self.type_in(if is_color {
                "#123456"
            } else if is_seven {
                "6"
            } else {
                "7"
            });
        } else if self.desk.has("search") {
            self.choose(current);
        }
    }
}

#[test]
fn every_key_of_a_move() {
    Walk::file::<MoveFile>("move", Subject::Move(MoveRef::new("kai", "far_c")));
}

#[test]
fn every_key_of_a_fighter() {
    Walk::file::<FighterFile>("fighter", Subject::Fighter("kai".into()));
}

#[test]
fn every_key_of_the_game() {
    Walk::file::<GameFile>("game", Subject::Game);
}

#[test]
fn every_key_of_a_cpu_table() {
    Walk::file::<kumite_engine::data::AiFile>("ai", Subject::Cpu("kai".into()));
}

#[test]
fn every_key_of_a_stage() {
    Walk::file::<StageFile>("stage", Subject::Stage("dojo".into()));
}
