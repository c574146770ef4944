//! The game being edited. Its TOML text is the truth: every edit rewrites text, and the loader
//! that the game uses reads it back.

mod alignment;
mod cpu_table;
mod draft;
mod edit;
mod external;
mod frames;
mod history;
mod kept;
mod key_path;
mod location;
mod merge;
mod names;
mod roster;
mod save;
mod subject;
mod template;
mod text;
mod timing;
mod undo;

pub use edit::{Edit, Figure, MoveEdit};
pub use frames::copy_frames;
pub use kept::KeptFile;
pub use key_path::KeyPath;
pub use location::Location;
pub use roster::is_inherited;
pub use save::encode_text;
pub use subject::{Layers, MoveRef, Subject};
pub use template::Template;
pub use text::{TomlText, as_number};
pub use undo::UndoOutcome;

use anyhow::Result;
use draft::Draft;
use history::{History, Step, Transitions};
use kumite_engine::{Game, Source};
use kumite_runtime::loader::Change;
use kumite_runtime::{GameFolder, Loader, transaction};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

/// A file whose text in the editor is not the one that was read.
struct Unsaved {
    /// What was on disk when it was read.
    read: Option<Source>,
    /// Whether another program has since changed a value there that the editor has changed too.
    in_conflict: bool,
}

pub struct Document {
    loader: Loader,
    location: Location,
    is_directory_missing: bool,
    unsaved: BTreeMap<String, Unsaved>,
    history: History,
    revision: u64,
    saved_game: Game,
    layers: RefCell<HashMap<Subject, Option<Rc<Layers>>>>,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let folder = GameFolder::open(path)?;
        transaction::finish_interrupted(&folder)?;
        transaction::remove_abandoned_files(&folder);
        let loader = Loader::of(folder)?;
        let saved_game = loader.game().clone();
        Ok(Self {
            location: Location::new(loader.folder().root()),
            is_directory_missing: false,
            loader,
            unsaved: BTreeMap::new(),
            history: History::default(),
            revision: 0,
            saved_game,
            layers: RefCell::default(),
        })
    }

    pub fn loader(&self) -> &Loader {
        &self.loader
    }

    /// With every edit in it, saved or not.
    pub fn game(&self) -> &Game {
        self.loader.game()
    }

    /// As it was when nothing was last unsaved.
    pub fn saved_game(&self) -> &Game {
        &self.saved_game
    }

    /// Goes up whenever [`Self::game`] changes.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// What a subject's files say; none if one of them is not TOML.
    pub fn layers(&self, subject: &Subject) -> Option<Rc<Layers>> {
        self.layers
            .borrow_mut()
            .entry(subject.clone())
            .or_insert_with(|| self.draft().layers(subject).ok().map(Rc::new))
            .clone()
    }

    pub fn unsaved(&self) -> impl ExactSizeIterator<Item = &str> {
        self.unsaved.keys().map(String::as_str)
    }

    pub fn is_unsaved(&self, path: &str) -> bool {
        self.unsaved.contains_key(path)
    }

    /// The unsaved files that cannot be merged with the file on disk.
    pub fn conflicts(&self) -> impl Iterator<Item = &str> {
        self.unsaved.iter().filter(|(_, file)| file.in_conflict).map(|(path, _)| path.as_str())
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.history.done.last().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.history.undone.last().map(|step| step.label.as_str())
    }

    fn draft(&self) -> Draft<'_> {
        Draft::new(self.loader.sources(), self.game())
    }

    fn source(&self, path: &str) -> Option<Source> {
        self.loader.sources().get(path).cloned()
    }

    fn drafted(&self, edit: &Edit) -> Result<Vec<(String, Option<String>)>> {
        let mut draft = self.draft();
        edit.apply(&mut draft)?;
        draft.finish()
    }

    /// Says why an edit would fail, if it would, and changes nothing.
    pub fn try_out(&self, edit: &Edit) -> Result<()> {
        self.drafted(edit).map(drop)
    }

    /// Makes an edit as an undo step of its own, or changes nothing and says why.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        self.end_gesture();
        self.apply_in_gesture(edit)?;
        self.end_gesture();
        Ok(())
    }

    /// The same, but all the edits until [`Self::end_gesture`] are one step, as those of a drag are.
    pub fn apply_in_gesture(&mut self, edit: &Edit) -> Result<()> {
        let files = self.drafted(edit)?.into_iter().map(|(path, text)| {
            (path.clone(), [self.source(&path), text.map(|text| Source::Text(text.into()))])
        });
        let files: BTreeMap<_, _> = files.filter(|(_, [before, after])| before != after).collect();
        if !files.is_empty() {
            self.set_sources(&files);
            self.history.record(Step { label: edit.label(), files });
            self.history.in_gesture = true;
            self.retry_conflicts();
        }
        Ok(())
    }

    pub fn end_gesture(&mut self) {
        self.history.in_gesture = false;
    }

    /// Puts the result of each transition into the game without saving it.
    fn set_sources(&mut self, transitions: &Transitions) {
        let mut changes = Vec::new();
        for (path, [_, source]) in transitions {
            let read = || Unsaved { read: self.loader.sources().get(path).cloned(), in_conflict: false };
            let file = self.unsaved.remove(path).unwrap_or_else(read);
            let source = source.clone();
            // What could not be read cannot be written back, so the file on disk stands.
            if let Some(Source::Unreadable(_)) = source {
                changes.push(Change { path: path.clone(), source: self.loader.folder().source(path) });
                continue;
            }
            // A move that the designer has just changed shows as changed, even with a wrong name in it.
            if matches!(Subject::of_file(path), Some(Subject::Move(_) | Subject::Cpu(_) | Subject::Combos(_)))
                && matches!(&source, Some(Source::Text(text)) if draft::read(path, text).is_ok())
            {
                self.loader.forget_last_good(path);
            }
            if file.read != source || file.in_conflict {
                self.unsaved.insert(path.clone(), file);
            }
            changes.push(Change { path: path.clone(), source });
        }
        self.compile(changes);
    }

    fn compile(&mut self, changes: Vec<Change>) {
        self.loader.apply(changes);
        self.revision += 1;
        self.layers.get_mut().clear();
        if self.unsaved.is_empty() {
            self.saved_game = self.game().clone();
        }
    }
}
