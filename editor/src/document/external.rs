//! Changes that other programs make to the game's files. They are merged with unsaved edits, and are never undo steps.

use super::history::Step;
use super::merge::merge_file;
use super::{Document, Unsaved};
use kumite_engine::Source;
use kumite_runtime::loader::Change;
use std::collections::BTreeSet;

impl Document {
    /// Reads the files at or below `paths`, and returns those that changed in the document.
    /// A file in which an unsaved edit and the disk disagree keeps the editor's text, and is in conflict.
    pub fn reload(&mut self, paths: &BTreeSet<String>) -> Vec<String> {
        self.track_directory();
        if self.is_directory_missing {
            return Vec::new();
        }
        self.accept_changes(self.loader.read_changes(paths))
    }

    /// As [`Self::reload`], for exactly the files at `paths`.
    pub(super) fn merge_from_disk(&mut self, paths: Vec<String>) {
        if !self.is_directory_missing {
            let read_change = |path: String| Change { source: self.loader.folder().source(&path), path };
            self.accept_changes(paths.into_iter().map(read_change).collect());
        }
    }

    /// An edit or an undo can remove the disagreement.
    pub(super) fn retry_conflicts(&mut self) {
        self.merge_from_disk(self.conflicts().map(String::from).collect());
    }

    fn accept_changes(&mut self, changes: Vec<Change>) -> Vec<String> {
        let changes = Vec::from_iter(changes.into_iter().filter_map(|change| self.merge_change(change)));
        let paths = Vec::from_iter(changes.iter().map(|change| change.path.clone()));
        if !changes.is_empty() {
            // One step across this change would undo it too.
            if self
                .history
                .done
                .last()
                .is_some_and(|step| paths.iter().any(|path| step.files.contains_key(path)))
            {
                self.end_gesture();
            }
            self.compile(changes);
        }
        paths
    }

    /// Converts a change on disk to the change in the document, if there is one.
    fn merge_change(&mut self, Change { path, source: on_disk }: Change) -> Option<Change> {
        let in_editor = self.source(&path);
        let Some(file) = self.unsaved.get_mut(&path) else {
            // An image can change without changing size.
            let is_changed = !matches!(on_disk, Some(Source::Text(_))) || on_disk != in_editor;
            return is_changed.then_some(Change { path, source: on_disk });
        };
        let merged = merge_file(&path, [&file.read, &in_editor], &on_disk, &|_| None);
        file.in_conflict = !merged.conflicts.is_empty();
        if file.in_conflict || on_disk == file.read && on_disk != in_editor {
            return None;
        }
        self.set_disk_version(&path, on_disk, &merged.source);
        Some(Change { path, source: merged.source })
    }

    fn set_disk_version(&mut self, path: &str, on_disk: Option<Source>, in_editor: &Option<Source>) {
        match on_disk == *in_editor {
            true => self.unsaved.remove(path),
            false => self.unsaved.insert(path.into(), Unsaved { read: on_disk, in_conflict: false }),
        };
    }

    /// Sets the text of an unsaved file after the caller has made the same change to it on disk.
    pub fn rebase_unsaved(&mut self, path: &str, text: &str) {
        let source = Some(Source::Text(text.into()));
        if self.conflicts().all(|conflict| conflict != path) {
            self.set_disk_version(path, self.loader.folder().source(path), &source);
        }
        self.end_gesture();
        self.compile(vec![Change { path: path.into(), source }]);
    }

    /// Resolves a conflict with the editor's values. Changes on disk to other keys are merged.
    pub fn keep_mine(&mut self, path: &str) {
        let Some(file) = self.unsaved.get(path) else { return };
        let on_disk = self.loader.folder().source(path);
        let source = merge_file(path, [&file.read, &on_disk], &self.source(path), &|_| None).source;
        self.set_disk_version(path, on_disk, &source);
        self.end_gesture();
        self.compile(vec![Change { path: path.into(), source }]);
    }

    /// Resolves a conflict with the file on disk. Undo brings the editor's values back.
    pub fn take_theirs(&mut self, path: &str) {
        self.keep_mine(path);
        self.unsaved.remove(path);
        let mine = self.source(path);
        self.compile(vec![Change { path: path.into(), source: self.loader.folder().source(path) }]);
        self.history.record(Step {
            label: "take the file on disk".into(),
            files: [(path.into(), [mine, self.source(path)])].into(),
        });
    }
}
