//! Changing values in TOML text, and leaving its comments, order and spelling as they were.

use super::KeyPath;
use anyhow::{Context, Result, bail, ensure};
use kumite_engine::compile::KeyStep;
use toml::Value;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table};

/// The top-level tables whose entries get a `[header]` each, when there is no neighbour to copy.
const SECTIONED: [&str; 6] = ["rows", "levels", "hits", "sheets", "reactions", "boxes"];

pub struct TomlText {
    document: DocumentMut,
    crlf: bool,
}

impl TomlText {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self { document: text.parse()?, crlf: text.contains("\r\n") })
    }

    pub fn text(&self) -> String {
        let text = self.document.to_string();
        if self.crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
    }

    fn item(&mut self, steps: &[KeyStep]) -> Option<&mut Item> {
        steps.iter().try_fold(self.document.as_item_mut(), |item, step| match step {
            KeyStep::Field(name) => item.as_table_like_mut()?.get_mut(name),
            KeyStep::Item(index) => item.get_mut(*index),
        })
    }

    pub fn format(&self) -> Option<i64> {
        self.document.get("format")?.as_integer()
    }

    pub fn has(&mut self, key: &KeyPath) -> bool {
        self.item(&key.0).is_some()
    }

    /// Gives each item of a list a line of its own.
    pub fn put_on_lines(&mut self, list: &KeyPath) -> Result<()> {
        let items = self.item(&list.0).and_then(Item::as_array_mut).context("that is not a list")?;
        items.iter_mut().for_each(|item| *item.decor_mut() = toml_edit::Decor::new("\n  ", ""));
        items.set_trailing_comma(true);
        items.set_trailing("\n");
        Ok(())
    }

    /// Makes the tables on the way, where they are missing.
    pub fn set(&mut self, key: &KeyPath, value: &Value) -> Result<()> {
        if let Some(item) = self.item(&key.0) {
            update(item, value);
            return Ok(());
        }
        let Some((KeyStep::Field(name), parents)) = key.0.split_last() else {
            bail!("that entry is no longer there")
        };
        if self.item(parents).is_none() {
            let wrapped = Value::Table([(name.clone(), value.clone())].into_iter().collect());
            return self.set(&KeyPath(parents.to_vec()), &wrapped);
        }
        let parent = self.item(parents).context("that table is no longer there")?;
        let headed = match (parents, parent.as_table()) {
            ([], _) => true,
            ([KeyStep::Field(top)], Some(table)) if table.is_empty() => SECTIONED.contains(&top.as_str()),
            ([KeyStep::Field(_)], Some(table)) => table.iter().all(|(_, neighbour)| neighbour.is_table()),
            _ => false,
        };
        let item = if headed {
            headed_item(value, parents.is_empty() && SECTIONED.contains(&name.as_str()))
        } else {
            inline(value).into()
        };
        let table = parent.as_table_like_mut().context("that is not a table")?;
        table.insert(name, item);
        tidy(parent);
        Ok(())
    }

    /// Removes a key, and any table above it that is left empty and has no comment.
    pub fn unset(&mut self, key: &KeyPath) {
        let Some((KeyStep::Field(name), parents)) = key.0.split_last() else { return };
        let Some(parent) = self.item(parents) else { return };
        let Some(table) = parent.as_table_like_mut() else { return };
        let place = table.iter().position(|(key, _)| key == name);
        let above = table.key(name).and_then(|key| key.leaf_decor().prefix()?.as_str()).map(String::from);
        table.remove(name);
        // What stands above a file's first key is about the whole file.
        if let (Some(0), [], Some(above), Some((mut next, _))) =
            (place, parents, above, table.iter_mut().find(|(_, it)| it.is_value()))
        {
            let own = next.leaf_decor().prefix().and_then(|it| it.as_str()).unwrap_or_default().to_owned();
            next.leaf_decor_mut().set_prefix(above + &own);
        }
        tidy(parent);
        if parent.as_table().is_some_and(|table| table.is_empty() && table.is_implicit()) {
            self.unset(&KeyPath(parents.to_vec()));
        }
    }

    pub fn rename(&mut self, table: &KeyPath, from: &str, to: &str) -> Result<()> {
        let table = self.item(&table.0).and_then(Item::as_table_like_mut).filter(|it| it.contains_key(from));
        let table =
            table.with_context(|| format!("`{from}` is inherited: rename it where it is declared"))?;
        ensure!(!table.contains_key(to), "`{to}` is already taken");
        let keys: Vec<toml_edit::Key> =
            table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
        for key in keys {
            let item = table.remove(&key).unwrap_or_default();
            let key = if key == from {
                toml_edit::Key::new(to).with_leaf_decor(key.leaf_decor().clone())
            } else {
                key
            };
            table.entry_format(&key).or_insert(item);
        }
        Ok(())
    }

    pub fn insert(&mut self, list: &KeyPath, index: usize, value: &Value) -> Result<()> {
        let last = match (self.item(&list.0), headed_item(value, false)) {
            (Some(Item::ArrayOfTables(tables)), Item::Table(table)) => {
                tables.push(table);
                tables.len() - 1
            }
            (Some(Item::Value(toml_edit::Value::Array(items))), _) if !items.is_empty() => {
                push(items, inline(value));
                items.len() - 1
            }
            (Some(Item::Value(toml_edit::Value::String(one))), _) => {
                let both = vec![Value::from(one.value().as_str()), value.clone()];
                self.set(list, &both.into())?;
                1
            }
            _ => {
                self.unset(list);
                self.set(list, &Value::Array(vec![value.clone()]))?;
                0
            }
        };
        self.reorder(list, last, index.min(last))
    }

    /// A list that loses its last item is left as `[]`.
    pub fn remove(&mut self, list: &KeyPath, index: usize) -> Result<()> {
        let emptied = match self.item(&list.0) {
            Some(Item::ArrayOfTables(tables)) if index < tables.len() => {
                tables.remove(index);
                tables.is_empty()
            }
            Some(Item::Value(toml_edit::Value::Array(items))) if index < items.len() => {
                let removed = items.remove(index);
                if let Some(first) = items.get_mut(0).filter(|_| index == 0) {
                    first.decor_mut().set_prefix(removed.decor().prefix().cloned().unwrap_or_default());
                }
                items.is_empty()
            }
            Some(Item::Value(toml_edit::Value::String(_))) if index == 0 => true,
            _ => bail!("that entry is no longer there"),
        };
        if emptied {
            self.unset(list);
            self.set(list, &Value::Array(Vec::new()))?;
        }
        Ok(())
    }

    /// A table takes its comments with it.
    pub fn reorder(&mut self, list: &KeyPath, from: usize, to: usize) -> Result<()> {
        match self.item(&list.0) {
            Some(Item::ArrayOfTables(tables)) if from.max(to) < tables.len() => {
                let places: Vec<_> = tables.iter().map(Table::position).collect();
                let moved = tables.remove(from);
                tables.insert(to, moved);
                for (table, place) in tables.iter_mut().zip(places) {
                    follow_parent(table);
                    table.set_position(place);
                }
            }
            Some(Item::Value(toml_edit::Value::Array(items))) if from.max(to) < items.len() => {
                let spacing: Vec<_> = items.iter().map(|item| item.decor().clone()).collect();
                let moved = items.remove(from);
                items.insert_formatted(to, moved);
                items.iter_mut().zip(spacing).for_each(|(item, spacing)| *item.decor_mut() = spacing);
            }
            _ => bail!("that entry is no longer there"),
        }
        Ok(())
    }
}

/// Has a table's sub-tables written straight after it, wherever it goes.
fn follow_parent(table: &mut Table) {
    table.set_position(None);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(table) => follow_parent(table),
            Item::ArrayOfTables(tables) => tables.iter_mut().for_each(follow_parent),
            _ => {}
        }
    }
}

/// Spaces a one-line table evenly after a key has come or gone.
fn tidy(item: &mut Item) {
    if let Some(table) = item.as_inline_table_mut().filter(|table| !table.to_string().trim().contains('\n')) {
        table.fmt();
    }
}

/// Adds an item, on a line of its own if its neighbour has one.
fn push(items: &mut Array, value: toml_edit::Value) {
    let before = items.iter().last().and_then(|last| last.decor().prefix()?.as_str()).unwrap_or_default();
    let prefix = match before.rfind('\n') {
        Some(line) => &before[line..],
        None if items.is_empty() => "",
        None => " ",
    };
    items.push_formatted(value.decorated(prefix.to_owned(), ""));
}

/// A whole number or a decimal.
pub fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|it| it as f64))
}

/// Changes only the parts of an item that differ.
fn update(item: &mut Item, value: &Value) {
    match (&mut *item, value) {
        (Item::Table(_) | Item::Value(toml_edit::Value::InlineTable(_)), Value::Table(keys)) => {
            let Some(table) = item.as_table_like_mut() else { return };
            let gone: Vec<String> =
                table.iter().map(|(key, _)| key.into()).filter(|key| !keys.contains_key(key)).collect();
            let reshaped = !gone.is_empty() || keys.len() != table.len();
            gone.iter().for_each(|key| drop(table.remove(key)));
            for (key, value) in keys {
                match table.get_mut(key) {
                    Some(item) => update(item, value),
                    None => drop(table.insert(key, inline(value).into())),
                }
            }
            if reshaped {
                tidy(item);
            }
        }
        (Item::ArrayOfTables(tables), Value::Array(values))
            if !values.is_empty() && values.iter().all(Value::is_table) =>
        {
            let kept = tables.len().min(values.len());
            (kept..tables.len()).rev().for_each(|index| drop(tables.remove(index)));
            tables.extend(
                values[kept..].iter().filter_map(|value| headed_item(value, false).into_table().ok()),
            );
            values[..kept].iter().enumerate().for_each(|(index, value)| update(&mut item[index], value));
        }
        (Item::Value(toml_edit::Value::Array(items)), Value::Array(values)) => {
            let kept = items.len().min(values.len());
            (kept..items.len()).rev().for_each(|index| drop(items.remove(index)));
            values[kept..].iter().for_each(|value| push(items, inline(value)));
            values[..kept].iter().enumerate().for_each(|(index, value)| update(&mut item[index], value));
        }
        (Item::Value(old), _) => {
            let same_number = as_number(value)
                .is_some_and(|new| old.as_float().or(old.as_integer().map(|it| it as f64)) == Some(new));
            if !same_number && (old.as_str().is_none() || old.as_str() != value.as_str()) {
                let decor = old.decor().clone();
                *old = inline(value);
                *old.decor_mut() = decor;
            }
        }
        _ => *item = inline(value).into(),
    }
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::String(text) => text.into(),
        Value::Integer(whole) => (*whole).into(),
        Value::Float(whole) if whole.fract() == 0.0 && whole.abs() < 1e15 => (*whole as i64).into(),
        Value::Float(decimal) => (*decimal).into(),
        Value::Boolean(flag) => (*flag).into(),
        Value::Datetime(time) => (*time).into(),
        Value::Array(items) => items.iter().map(inline).collect::<Array>().into(),
        Value::Table(keys) => {
            keys.iter().map(|(key, value)| (key, inline(value))).collect::<InlineTable>().into()
        }
    }
}

/// A table as `[name]`, and a list of tables as `[[name]]`. With `sections`, its entries as `[name.entry]`.
fn headed_item(value: &Value, sections: bool) -> Item {
    match value {
        Value::Table(keys) => {
            let entry = |value| if sections { headed_item(value, false) } else { inline(value).into() };
            let mut table: Table = keys.iter().map(|(key, value)| (key, entry(value))).collect();
            table.set_implicit(sections);
            table.into()
        }
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_table) => items
            .iter()
            .filter_map(|item| headed_item(item, false).into_table().ok())
            .collect::<ArrayOfTables>()
            .into(),
        _ => inline(value).into(),
    }
}
