//! The one form. It draws any part of any file from the file's schema, so a key that is added to
//! a format is editable at once.

pub mod chrome;
mod colors;
mod completion;
mod fields;
mod fighter_rules;
mod files;
mod groups;
mod hints;
mod names;
mod picker;
mod rows;
mod sections;
mod shape;
mod slot;
mod typing;

pub use files::typed_path;
pub use kumite_runtime::store::unused_name;
pub use picker::{Choice, Finder, Menu, search};
pub use sections::Listing;
pub use slot::whole_number;
pub use typing::{TextField, Typed, focus, take_typed};

use crate::app::{Workspace, theme};
use crate::document::{KeyPath, Layers, Subject};
use egui::{Color32, Id, Ui};
use kumite_engine::Diagnostic;
use kumite_engine::compile::KeyStep;
use slot::{Origin, Slot};
use std::collections::HashMap;
use std::rc::Rc;
use toml::Value;

/// A subject's form, for one drawn frame.
pub struct Form<'w, 'a> {
    pub workspace: &'w mut Workspace<'a>,
    /// Defaults that depend on other values, as a hit's stun does on its reaction.
    pub usual: HashMap<KeyPath, Value>,
    pub listing: Listing,
    subject: Subject,
    layers: Rc<Layers>,
    problems: Vec<&'a Diagnostic>,
    /// The key to open and scroll to.
    reveal: Option<Vec<KeyStep>>,
    is_revealed: bool,
    /// A group that has a page to itself, and so cannot be closed.
    alone: Option<KeyPath>,
    /// The width of the longest caption among the rows that are being drawn, which line up.
    caption_width: f32,
    /// Whether there is room to describe each key below its row.
    is_roomy: bool,
}

fn show_problem(ui: &mut Ui, problem: &Diagnostic) {
    chrome::note(ui, format!("{}: {}", problem.message, problem.fix), problem_color(problem));
}

fn problem_color(problem: &Diagnostic) -> Color32 {
    if problem.is_error() { theme::ERROR } else { theme::WARNING }
}

impl<'w, 'a> Form<'w, 'a> {
    /// None, with the reason drawn, if one of the subject's files is not TOML.
    pub fn new(ui: &mut Ui, workspace: &'w mut Workspace<'a>, subject: Subject) -> Option<Self> {
        let (document, game) = (workspace.document, workspace.game());
        let mut files = subject.ancestors(document.loader().sources(), game);
        files.push(subject.path(document.loader().sources()));
        let problems: Vec<_> =
            game.diagnostics.iter().filter(|it| files.iter().any(|file| **file == *it.file)).collect();
        let reveal = workspace.selection.reveal.take();
        let Some(layers) = document.layers(&subject) else {
            ui.label("This must be mended in a text editor first.");
            for problem in problems {
                chrome::note(ui, problem.place(), theme::FAINT);
                show_problem(ui, problem);
            }
            return None;
        };
        Some(Self {
            workspace,
            usual: HashMap::new(),
            listing: Listing::default(),
            subject,
            layers,
            problems,
            reveal,
            is_revealed: false,
            alone: None,
            caption_width: 0.0,
            is_roomy: false,
        })
    }

    pub fn layers(&self) -> Rc<Layers> {
        self.layers.clone()
    }

    /// The key that is to be shown, so that a page can turn to it first.
    pub fn revealing(&self) -> Option<&[KeyStep]> {
        self.reveal.as_deref()
    }

    /// Draws the keys at the top of the file that are `wanted`.
    pub fn top_keys(&mut self, ui: &mut Ui, wanted: impl Fn(&str) -> bool) {
        let Some(top) = Slot::at(&self.subject, &KeyPath::default()) else { return };
        self.show_problems(ui, <[KeyStep]>::is_empty);
        // The version of the format is not the designer's to choose, unless it is wrong.
        let is_sound = self.worst_below(&KeyPath::of("format")).is_none();
        self.record(ui, &top, &|key| wanted(key) && !(key == "format" && is_sound));
    }

    /// Draws what a table or a list holds, without a heading.
    pub fn contents(&mut self, ui: &mut Ui, key: &KeyPath) {
        let Some(slot) = Slot::at(&self.subject, key) else { return };
        self.group_notes(ui, &slot);
        self.members(ui, &slot);
    }

    /// What a group's heading would have had: its problems, and a way back to an inherited list.
    fn group_notes(&mut self, ui: &mut Ui, slot: &Slot) {
        let key = &slot.key;
        let whole = key.enclosing_list().unwrap_or(key.clone());
        let is_list = self.value(&whole).is_some_and(Value::is_array);
        if self.origin(&whole) == Origin::Overriding && is_list {
            let name = format!("Revert {} to inherited", whole.last_field().unwrap_or_default());
            if ui.small_button(name).clicked() {
                let edit = self.change(&whole, None);
                self.workspace.edit(edit);
            }
        }
        let has_row = |step: &KeyStep| match step {
            KeyStep::Field(name) => {
                slot.shape.fields().is_empty() || slot.shape.fields().iter().any(|it| it.key == *name)
            }
            KeyStep::Item(_) => true,
        };
        self.show_problems(ui, |at| {
            at.strip_prefix(&key.0[..]).is_some_and(|rest| !rest.first().is_some_and(has_row))
        });
    }

    /// The colour of the worst problem at or below a key, if there is one.
    pub fn worst_below(&self, key: &KeyPath) -> Option<Color32> {
        self.worst(|at| at.starts_with(&key.0))
    }

    pub fn worst(&self, is_here: impl Fn(&[KeyStep]) -> bool) -> Option<Color32> {
        self.problems.iter().find(|problem| is_here(&problem.key)).map(|problem| problem_color(problem))
    }

    fn show_problems(&self, ui: &mut Ui, is_here: impl Fn(&[KeyStep]) -> bool) {
        self.problems
            .iter()
            .filter(|problem| is_here(&problem.key))
            .for_each(|problem| show_problem(ui, problem));
    }

    /// A field's identity includes its subject, so nothing typed in one move's can reach another's.
    fn id(&self, key: &KeyPath) -> Id {
        Id::unique((&self.subject, key))
    }

    fn reveals(&self, key: &KeyPath) -> bool {
        self.reveal.as_ref().is_some_and(|reveal| reveal.starts_with(&key.0))
    }

    /// Whether a key was chosen from the add menu, and so is shown though it has no value.
    fn is_added(&self, ui: &Ui, key: &KeyPath) -> bool {
        let id = self.id(key).with("added");
        ui.data(|data| data.get_temp(id)).unwrap_or(false)
    }

    fn mark_added(&self, ui: &Ui, key: &KeyPath, added: bool) {
        let id = self.id(key).with("added");
        ui.data_mut(|data| data.insert_temp(id, added));
    }

    /// Has the next drawn frame scroll to a key, and give it the keyboard.
    pub fn go_to(&mut self, ui: &Ui, key: &KeyPath) {
        self.workspace.selection.reveal = Some(key.0.clone());
        let id = self.id(key).with("fresh");
        ui.data_mut(|data| data.insert_temp(id, true));
        ui.request_repaint();
    }

    fn take_fresh(&self, ui: &Ui, key: &KeyPath) -> bool {
        let id = self.id(key).with("fresh");
        self.reveal.is_some() && ui.data_mut(|data| data.remove_temp(id)).unwrap_or(false)
    }
}
