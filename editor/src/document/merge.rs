//! Three-way merge of a TOML file, key by key: the difference from `base` to `target` is applied to `current`.

use super::alignment::align_items;
use super::{KeyPath, TomlText, as_number, draft};
use anyhow::Result;
use kumite_engine::Source;
use toml::{Table, Value};

pub(super) struct Merged {
    pub source: Option<Source>,
    /// The keys that both sides changed, which keep their `current` value. An empty path is the whole file.
    pub conflicts: Vec<KeyPath>,
}

/// Returns the list that a file would inherit if it did not set it.
type InheritedLookup<'a> = &'a dyn Fn(&KeyPath) -> Option<Value>;

pub(super) fn parse_source(source: &Option<Source>) -> Option<Table> {
    get_text(source)?.parse().ok()
}

fn get_text(source: &Option<Source>) -> Option<&str> {
    if let Some(Source::Text(text)) = source { Some(text) } else { None }
}

pub(super) fn merge_file(
    path: &str,
    [base, target]: [&Option<Source>; 2],
    current: &Option<Source>,
    get_inherited: InheritedLookup,
) -> Merged {
    if current == base {
        return Merged { source: target.clone(), conflicts: Vec::new() };
    }
    if target == base || target == current {
        return Merged { source: current.clone(), conflicts: Vec::new() };
    }
    let merge = || merge_texts(path, [get_text(base)?, get_text(target)?, get_text(current)?], get_inherited);
    merge().unwrap_or_else(|| Merged { source: current.clone(), conflicts: vec![KeyPath::default()] })
}

/// `None` if a text is not TOML, or if the result would not load.
fn merge_texts(path: &str, texts: [&str; 3], get_inherited: InheritedLookup) -> Option<Merged> {
    let [base, target, current] = texts;
    let mut merger = Merger { text: TomlText::parse(current).ok()?, conflicts: Vec::new(), get_inherited };
    let [base_table, target_table, current_table] = texts.map(|text| text.parse::<Table>().ok());
    merger.merge_table(&KeyPath::default(), [&base_table?, &target_table?, &current_table?]).ok()?;
    let by_keys = merger.text.text();
    // A merge by lines also carries the comments and layout of `target`, but can attach a key to the wrong table.
    let by_lines = diffy::merge(base, current, target).ok();
    let text = by_lines.filter(|text| text.parse::<Table>().ok() == by_keys.parse().ok()).unwrap_or(by_keys);
    (draft::read(path, &text).is_ok() || draft::read(path, current).is_err())
        .then(|| Merged { source: Some(Source::Text(text.into())), conflicts: merger.conflicts })
}

struct Merger<'a> {
    /// Begins as `current`, so that its comments stay.
    text: TomlText,
    conflicts: Vec<KeyPath>,
    get_inherited: InheritedLookup<'a>,
}

impl Merger<'_> {
    fn merge_table(&mut self, path: &KeyPath, [base, target, current]: [&Table; 3]) -> Result<()> {
        let mut removed = Vec::from_iter(base.keys().filter(|key| !target.contains_key(*key)));
        for (key, value) in target {
            let is_new = !base.contains_key(key) && !current.contains_key(key);
            let is_old_name = |old_key: &mut &String| {
                is_new && value.is_table() && base[*old_key] == *value && current.contains_key(*old_key)
            };
            match removed.extract_if(.., is_old_name).next() {
                Some(old_key) => self.text.rename(path, old_key, key)?,
                None => self.merge_value(&path.field(key), [base.get(key), Some(value), current.get(key)])?,
            }
        }
        // Last, because removing a table's only key can remove the table.
        (removed.into_iter())
            .try_for_each(|key| self.merge_value(&path.field(key), [base.get(key), None, current.get(key)]))
    }

    fn merge_value(&mut self, path: &KeyPath, values: [Option<&Value>; 3]) -> Result<()> {
        use Value::{Array, Table as Map};
        match values {
            [base, target, current] if target == base || target == current => {}
            [Some(Map(base)), Some(Map(target)), Some(Map(current))] => {
                self.merge_table(path, [base, target, current])?
            }
            // A list of numbers, such as a box or a vector, is one value.
            [Some(Array(base)), Some(Array(target)), Some(Array(current))]
                if base.iter().chain(target).all(|item| as_number(item).is_none()) =>
            {
                self.merge_list(path, [base, target, current])?
            }
            [base, Some(target), current] if current == base => self.text.set(path, target)?,
            [base, None, current] if current == base => self.text.unset(path),
            [None, Some(Map(target)), Some(Map(current))] => {
                self.merge_table(path, [&Table::new(), target, current])?
            }
            [Some(Map(base)), None, Some(Map(current))] => self.remove_keys(path, base, current)?,
            // An edit of an inherited list copies it, and the copy must now stay for the other side's change.
            [base @ Some(Array(_)), None, current @ Some(Array(_))]
                if let Some(inherited) = (self.get_inherited)(path) =>
            {
                self.merge_value(path, [base, Some(&inherited), current])?
            }
            _ => self.conflicts.push(path.clone()),
        }
        Ok(())
    }

    /// Removes the keys of `base` from a table: all of them, or none if one is in conflict.
    fn remove_keys(&mut self, path: &KeyPath, base: &Table, current: &Table) -> Result<()> {
        let (original, conflict_count) = (self.text.text(), self.conflicts.len());
        self.merge_table(path, [base, &Table::new(), current])?;
        if self.conflicts.len() > conflict_count {
            self.text = TomlText::parse(&original)?;
        }
        Ok(())
    }

    fn merge_list(&mut self, path: &KeyPath, [base, target, current]: [&[Value]; 3]) -> Result<()> {
        let (in_target, in_current) = (align_items(base, target), align_items(base, current));
        let is_reordered = !in_target.iter().flatten().is_sorted();
        if is_reordered && !in_current.iter().flatten().is_sorted() {
            self.conflicts.push(path.clone());
            return Ok(());
        }
        // For each item of the list in `self.text`, its index in `target`.
        let mut target_indices = vec![None; current.len()];
        let mut removed = Vec::new();
        for (item, (&target_index, &index)) in base.iter().zip(in_target.iter().zip(&in_current)) {
            match (target_index, index) {
                (Some(target_index), Some(index)) => {
                    target_indices[index] = Some(target_index);
                    self.merge_value(
                        &path.item(index),
                        [item, &target[target_index], &current[index]].map(Some),
                    )?;
                }
                (None, Some(index)) if current[index] == *item => removed.push(index),
                (Some(target_index), None) if target[target_index] == *item => {}
                (None, None) => {}
                _ => self.conflicts.push(path.clone()),
            }
        }
        let is_added = |target_index: usize| !in_target.contains(&Some(target_index));
        // An item that both sides added appears once.
        for index in (0..current.len()).filter(|&index| !in_current.contains(&Some(index))) {
            target_indices[index] = (0..target.len()).find(|&other| {
                target[other] == current[index] && is_added(other) && !target_indices.contains(&Some(other))
            });
        }
        removed.sort_unstable();
        for &index in removed.iter().rev() {
            self.text.remove(path, index)?;
            target_indices.remove(index);
        }
        // The index after the previous item of `target`.
        let mut next_index = 0;
        for (target_index, item) in target.iter().enumerate() {
            match target_indices.iter().position(|&other| other == Some(target_index)) {
                Some(index) if index < next_index && is_reordered => {
                    self.text.reorder(path, index, next_index - 1)?;
                    target_indices[index..next_index].rotate_left(1);
                }
                Some(index) => next_index = index + 1,
                None if is_added(target_index) => {
                    self.text.insert(path, next_index, item)?;
                    target_indices.insert(next_index, Some(target_index));
                    next_index += 1;
                }
                None => {}
            }
        }
        Ok(())
    }
}
