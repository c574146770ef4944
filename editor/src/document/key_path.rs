//! The way from the top of a file to a value.

use kumite_engine::compile::KeyStep;
use toml::{Table, Value};

/// Built as `KeyPath::of("frames").item(2).field("ticks")`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyPath(pub Vec<KeyStep>);

impl KeyPath {
    pub fn of(name: &str) -> Self {
        Self::default().field(name)
    }

    /// A key of one frame.
    pub fn frame(index: usize, key: &str) -> Self {
        Self::of("frames").item(index).field(key)
    }

    pub fn field(&self, name: &str) -> Self {
        self.then(KeyStep::Field(name.into()))
    }

    pub fn item(&self, index: usize) -> Self {
        self.then(KeyStep::Item(index))
    }

    fn then(&self, step: KeyStep) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// The name of the innermost key, which for an item is its list's.
    pub fn last_field(&self) -> Option<&str> {
        self.0.iter().rev().find_map(|step| match step {
            KeyStep::Field(name) => Some(name.as_str()),
            KeyStep::Item(_) => None,
        })
    }

    /// The outermost list that this leads into. A list is inherited or replaced as a whole.
    pub fn enclosing_list(&self) -> Option<Self> {
        let depth = self.0.iter().position(|step| matches!(step, KeyStep::Item(_)))?;
        Some(Self(self.0[..depth].to_vec()))
    }

    pub fn get<'a>(&self, table: &'a Table) -> Option<&'a Value> {
        let (KeyStep::Field(first), rest) = self.0.split_first()? else { return None };
        rest.iter().try_fold(table.get(first)?, |value, step| match step {
            KeyStep::Field(name) => value.get(name),
            KeyStep::Item(index) => value.get(index),
        })
    }

    /// Every piece of text in a table, with the way to it.
    pub fn texts(table: &Table) -> Vec<(Self, &str)> {
        let mut pending: Vec<(Self, &Value)> =
            table.iter().map(|(key, value)| (Self::of(key), value)).collect();
        let mut found = Vec::new();
        while let Some((path, value)) = pending.pop() {
            match value {
                Value::String(text) => found.push((path, text.as_str())),
                Value::Array(items) => {
                    pending.extend(items.iter().enumerate().map(|(index, it)| (path.item(index), it)))
                }
                Value::Table(keys) => pending.extend(keys.iter().map(|(key, it)| (path.field(key), it))),
                _ => {}
            }
        }
        found
    }
}
