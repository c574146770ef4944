//! The forms, the pages and the shell, used with a mouse and keys.

mod every_key;
mod fighter_rules;
mod file_dialogs;
mod inspector;
mod pages;
mod palette;
mod recovery;
mod shell;
#[path = "../support/mod.rs"]
mod support;

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;
use kumite::document::{KeyPath, Subject};
use support::Desk;

impl Desk {
    fn has(&self, label: &str) -> bool {
        self.harness.query_all_by_label(label).next().is_some()
    }

    /// Types over a field, and leaves it.
    fn enter(&mut self, label: &str, text: &str) {
        self.fill(label, text);
        self.key(Key::Enter);
    }

    /// Opens a menu, searches it, and takes the best answer.
    fn search(&mut self, button: &str, text: &str) {
        self.click(button);
        self.type_text(text);
        self.key(Key::Enter);
    }

    /// The test's fonts have no Chinese.
    fn allow_any_script(&self) {
        self.harness.ctx.set_missing_glyph_policy(egui::MissingGlyphPolicy::Tofu);
    }

    fn click_as(&mut self, role: Role, name: &str) {
        let at = self.harness.get_by_role_and_label(role, name).rect().center();
        self.click_at(at, Modifiers::NONE);
    }

    fn own(&self, subject: &Subject, key: &KeyPath) -> Option<toml::Value> {
        key.get(&self.editor().document.layers(subject).unwrap().own).cloned()
    }

    #[track_caller]
    fn assert_no_errors(&self) {
        let errors: Vec<_> = self.editor().document.game().errors().map(ToString::to_string).collect();
        assert!(errors.is_empty(), "{}", errors.join("\n"));
    }
}
