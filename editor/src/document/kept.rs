//! Unsaved work, in a form that outlives the editor.

use super::history::Step;
use super::{Document, Unsaved};
use kumite_engine::Source;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// An unsaved file. Either text is none where there is no such file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeptFile {
    pub path: String,
    /// The text on disk that the edits began from.
    pub read: Option<Arc<str>>,
    pub text: Option<Arc<str>>,
}

impl Document {
    pub fn unsaved_files(&self) -> Vec<KeptFile> {
        let kept = |(path, file): (&String, &Unsaved)| KeptFile {
            path: path.clone(),
            read: if let Some(Source::Text(text)) = &file.read { Some(text.clone()) } else { None },
            text: self.loader.sources().text(path).cloned(),
        };
        self.unsaved.iter().map(kept).collect()
    }

    /// Whether a kept file says anything that the game does not.
    pub fn lacks(&self, file: &KeptFile) -> bool {
        self.loader.sources().text(&file.path) != file.text.as_ref()
    }

    /// Makes kept files unsaved again, as one undo step. Changes on disk since then are merged.
    pub fn restore(&mut self, kept: &[KeptFile]) {
        let sides =
            |it: &KeptFile| (it.path.clone(), [self.source(&it.path), it.text.clone().map(Source::Text)]);
        let step = Step { label: "restore unsaved work".into(), files: kept.iter().map(sides).collect() };
        self.end_gesture();
        self.set_sources(&step.files);
        self.history.record(step);
        for KeptFile { path, read, .. } in kept {
            let read = read.clone().map(Source::Text);
            if let Some(file) = self.unsaved.get_mut(path).filter(|file| file.read != read) {
                *file = Unsaved { read, in_conflict: true };
            }
        }
        self.retry_conflicts();
    }
}
