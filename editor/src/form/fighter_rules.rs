//! A fighter's Rules tab: `rules` and `added_rules`, in the order in which they run.

use super::slot::Slot;
use super::{Form, chrome};
use crate::app::theme;
use crate::document::{Edit, KeyPath};
use egui::Ui;
use toml::{Table, Value};

fn get_list<'a>(file: &'a Table, key: &str) -> &'a [Value] {
    file.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

impl Form<'_, '_> {
    pub(super) fn show_fighter_rules(&mut self, ui: &mut Ui) {
        let [rules, added_rules] = ["rules", "added_rules"].map(KeyPath::of);
        self.is_roomy = false;
        self.column(ui, Some("rules"), |form, ui| {
            let mut inherits = !form.layers.own.contains_key("rules");
            if ui.checkbox(&mut inherits, "Use the inherited rules").changed() {
                let edit = if inherits {
                    form.create_inherit_edit()
                } else {
                    form.change(&rules, Some(Value::Array(Vec::new())))
                };
                form.workspace.edit(edit);
            }
            let members =
                Slot::at(&form.subject, &rules).map(|list| form.member_slots(&list)).unwrap_or_default();
            let note = match (inherits, members.is_empty()) {
                (true, true) => {
                    "It inherits none yet. A rule of a fighter that it extends will apply here too."
                }
                (true, false) => "Changing one here gives this fighter its own copy of them all.",
                (false, true) => "No rule of a fighter that it extends applies to it.",
                (false, false) => "These replace the inherited rules.",
            };
            chrome::note(ui, note, theme::FAINT);
            form.show_problems(ui, |key| key == rules.0);
            form.slots(ui, &members);
            ui.add_space(12.0);
            ui.strong("Added rules");
            chrome::note(ui, "They apply in every move, after those above.", theme::FAINT);
            form.contents(ui, &added_rules);
        });
    }

    /// Removes the fighter's own `rules`. Those that it would not inherit become added rules, so that none is lost.
    fn create_inherit_edit(&self) -> Edit {
        let (subject, inherited) = (&self.subject, get_list(&self.layers.inherited, "rules"));
        let own = get_list(&self.layers.own, "rules").iter().filter(|rule| !inherited.contains(rule));
        let insertions = own.cloned().enumerate().map(|(index, value)| Edit::Insert {
            subject: subject.clone(),
            list: KeyPath::of("added_rules"),
            index,
            value,
        });
        Edit::Several([self.change(&KeyPath::of("rules"), None)].into_iter().chain(insertions).collect())
    }
}
