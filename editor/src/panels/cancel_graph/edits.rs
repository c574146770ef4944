//! Drawing and removing an edge, as edits of a cancel list.

use super::graph::{Target, targets};
use crate::document::{Edit, KeyPath, MoveRef, Subject};
use kumite_engine::data::Window;
use kumite_engine::rules::{Fighter, MoveId};
use toml::{Table, Value};

/// A fighter, and the game's cancel ladder.
#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    pub fighter: &'a Fighter,
    pub classes: &'a [String],
}

impl<'a> Lists<'a> {
    /// As a cancel list writes it.
    pub fn name(self, target: Target) -> &'a str {
        match target {
            Target::Class(class) => &self.classes[class],
            Target::Move(id) => &self.fighter.get(id).id,
        }
    }

    fn subject(self, from: MoveId) -> Subject {
        Subject::Move(MoveRef::new(&self.fighter.id, &self.fighter.get(from).id))
    }

    /// The places of the entries that name a target.
    fn entries(self, from: MoveId, into: Target) -> impl DoubleEndedIterator<Item = usize> {
        let cancels = self.fighter.get(from).cancels.iter().enumerate();
        cancels
            .filter(move |(_, it)| targets(it, self.classes.len()).any(|it| it == into))
            .map(|(index, _)| index)
    }

    /// What an entry names, with the classes of one that leaves `into` out written in full.
    fn names(self, from: MoveId, entry: usize) -> Vec<String> {
        let from = self.fighter.get(from);
        match &from.file.cancels[entry].into {
            Some(written) => written.to_vec(),
            None => {
                targets(&from.cancels[entry], self.classes.len()).map(|it| self.name(it).into()).collect()
            }
        }
    }

    fn set_names(self, from: MoveId, entry: usize, names: Vec<String>) -> Edit {
        Edit::set(self.subject(from), KeyPath::of("cancels").item(entry).field("into"), names)
    }

    /// It shares the window of the move's first plain entry, if there is one. None if the edge is already there.
    pub fn connect(self, from: MoveId, into: Target) -> Option<Edit> {
        let (source, name) = (self.fighter.get(from), self.name(into).to_owned());
        if self.entries(from, into).next().is_some() {
            return None;
        }
        if let Some(entry) = source.cancels.iter().position(|cancel| cancel.condition.is_none()) {
            return Some(self.set_names(from, entry, [self.names(from, entry), vec![name]].concat()));
        }
        let mut entry = Table::from_iter([("into".into(), vec![name].into())]);
        if source.hits.is_empty() && source.spawns.is_empty() {
            entry.insert("on".into(), "always".into());
        }
        let (subject, list) = (self.subject(from), KeyPath::of("cancels"));
        Some(Edit::Insert { subject, list, index: source.cancels.len(), value: Value::Table(entry) })
    }

    /// An entry that is left with no name goes too.
    pub fn disconnect(self, from: MoveId, into: Target) -> Edit {
        let without = |index: usize| {
            let mut names = self.names(from, index);
            names.retain(|name| name != self.name(into));
            match names.is_empty() {
                true => Edit::Remove { subject: self.subject(from), list: KeyPath::of("cancels"), index },
                false => self.set_names(from, index, names),
            }
        };
        Edit::Several(self.entries(from, into).rev().map(without).collect())
    }

    /// When the cancel is allowed, as in `on hit or block, during active`.
    pub fn terms(self, from: MoveId, into: Target) -> String {
        let terms = self.entries(from, into).map(|index| {
            let entry = &self.fighter.get(from).file.cancels[index];
            let on =
                entry.on.as_ref().map(|on| on.iter().map(|it| it.word()).collect::<Vec<_>>().join(" or "));
            let on = on.unwrap_or("hit or block".into());
            let mut text = if on == "always" { on } else { format!("on {on}") };
            text.extend(entry.during.as_ref().map(|window| format!(", during {}", window_text(window))));
            text.extend(entry.condition.as_ref().map(|condition| format!(", if {condition}")));
            text
        });
        terms.collect::<Vec<_>>().join("; ")
    }
}

fn window_text(window: &Window) -> String {
    Value::try_from(window).map(|written| written.to_string().replace('"', "")).unwrap_or_default()
}
