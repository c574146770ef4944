//! Undo and redo. A step is applied as a difference, so whatever else has changed in its files stays.

use super::history::{Step, Transitions};
use super::merge::{merge_file, parse_source};
use super::{Document, KeyPath, Subject};
use anyhow::{Result, ensure};
use kumite_engine::Source;
use std::collections::BTreeMap;

/// The result of an undo or a redo.
#[derive(Debug, Default)]
pub struct UndoOutcome {
    pub changed_paths: Vec<String>,
    /// The file and key of each value that was left alone because another program changed it after the edit.
    pub conflicts: Vec<(String, KeyPath)>,
}

fn invert(transitions: &Transitions) -> Transitions {
    let swap = |(path, [before, after]): (&String, &[_; 2])| {
        (path.clone(), [Option::clone(after), Option::clone(before)])
    };
    transitions.iter().map(swap).collect()
}

/// The path to which `transitions` rename the file at `path`.
fn find_new_path<'a>(transitions: &'a Transitions, path: &str) -> Option<&'a String> {
    let [contents @ Some(_), None] = &transitions[path] else { return None };
    let created = || transitions.iter().filter(|(_, [before, _])| before.is_none());
    let deleted_count = transitions.values().filter(|[_, after]| after.is_none()).count();
    let is_only_pair = deleted_count == 1 && created().count() == 1;
    created().find(|(_, [_, after])| is_only_pair || after == contents).map(|(path, _)| path)
}

/// The equivalent of deleting a file that only overrides inherited values: the file without its overrides.
fn remove_overrides(path: &str, source: &Option<Source>) -> Option<Source> {
    let mut table = parse_source(source)?;
    let is_override = match Subject::of_file(path)? {
        Subject::Move(moved) => table.get("extends")?.as_str() == Some(&moved.id),
        Subject::Screens | Subject::Combos(_) | Subject::Cpu(_) => true,
        Subject::Game | Subject::Stage(_) | Subject::Fighter(_) => false,
    };
    table.retain(|key, _| matches!(key, "extends" | "format"));
    is_override.then(|| Source::Text(table.to_string().into()))
}

impl Document {
    /// Fails, and keeps the step, if another program has left one of its files unreadable.
    pub fn undo(&mut self) -> Result<UndoOutcome> {
        let Some(step) = self.history.done.last() else { return Ok(UndoOutcome::default()) };
        let label = step.label.clone();
        let (applied, outcome) = self.apply_transitions(&invert(&step.files))?;
        self.history.done.pop();
        self.history.undone.extend((!applied.is_empty()).then(|| Step { label, files: invert(&applied) }));
        Ok(outcome)
    }

    /// Fails as [`Self::undo`] does.
    pub fn redo(&mut self) -> Result<UndoOutcome> {
        let Some(step) = self.history.undone.last() else { return Ok(UndoOutcome::default()) };
        let label = step.label.clone();
        let (applied, outcome) = self.apply_transitions(&step.files.clone())?;
        self.history.undone.pop();
        self.history.done.extend((!applied.is_empty()).then_some(Step { label, files: applied }));
        Ok(outcome)
    }

    /// Returns the transitions that took place, which differ from `requested` where a file has changed since.
    fn apply_transitions(&mut self, requested: &Transitions) -> Result<(Transitions, UndoOutcome)> {
        let (mut results, mut conflicts) = (BTreeMap::new(), Vec::new());
        for (path, [base, target]) in requested {
            let current = self.source(path);
            if current == *base || current == *target {
                results.entry(path).or_insert_with(|| target.clone());
                continue;
            }
            ensure!(
                current.is_none() || parse_source(&current).is_some(),
                "`{path}` has an error that must be fixed in a text editor first: see Problems"
            );
            let new_path = find_new_path(requested, path).filter(|new_path| self.source(new_path).is_none());
            let target = match new_path {
                Some(new_path) => requested[new_path][1].clone(),
                None => target.clone().or_else(|| remove_overrides(path, base)),
            };
            let get_inherited =
                |list: &KeyPath| self.draft().inherited_list(&Subject::of_file(path)?, list).ok()?;
            let merged = merge_file(path, [base, &target], &current, &get_inherited);
            conflicts.extend(merged.conflicts.into_iter().map(|key| (path.clone(), key)));
            results.insert(path, None);
            results.insert(new_path.unwrap_or(path), merged.source);
        }
        let applied = results.into_iter().map(|(path, result)| (path.clone(), [self.source(path), result]));
        let applied: Transitions = applied.filter(|(_, [before, after])| before != after).collect();
        self.end_gesture();
        self.set_sources(&applied);
        self.retry_conflicts();
        let changed_paths = applied.keys().cloned().collect();
        Ok((applied, UndoOutcome { changed_paths, conflicts }))
    }
}
