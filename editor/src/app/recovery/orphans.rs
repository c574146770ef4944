//! Finding the recovery files that belong to a game, wherever its directory was when they were written.

use super::{Contents, FORMAT, Stash, get_directory_name};
use crate::document::{Document, KeptFile};
use kumite_runtime::{GameFolder, atomic};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

/// Work that an editor left behind.
pub struct Orphan {
    pub(super) stash: Stash,
    pub files: Vec<KeptFile>,
    ownership: Ownership,
}

/// Why a recovery file is taken to belong to the open game.
enum Ownership {
    /// It was written for this path or this directory.
    Certain,
    /// Its directory cannot be found, and was the same game. Holds that directory's path, if known.
    Probable(Option<PathBuf>),
}

impl Orphan {
    pub fn discard(mut self) {
        self.stash.delete();
    }

    pub fn describe_origin(&self) -> Option<String> {
        let Ownership::Probable(path) = &self.ownership else { return None };
        let directory = path.as_ref().map_or("another directory".into(), |path| path.display().to_string());
        Some(format!("They were made in {directory}. Restore them if this is that game, moved or renamed."))
    }
}

pub(super) fn get_game_id(document: &Document) -> Option<String> {
    document.saved_game().rules.as_ref()?.file.id.clone()
}

/// Whether the edits began from a file that `document` has, or only add files.
fn has_matching_base(files: &[KeptFile], document: &Document) -> bool {
    let mut modified = files.iter().filter(|file| file.read.is_some()).peekable();
    modified.peek().is_none()
        || modified.any(|file| document.loader().sources().text(&file.path) == file.read.as_ref())
}

struct Search<'a> {
    document: &'a Document,
    recent_games: &'a [&'a Path],
    errors: &'a Sender<String>,
}

impl Search<'_> {
    fn check_ownership(&self, contents: &Contents) -> Option<Ownership> {
        let (origin, location) = (&contents.location, self.document.location());
        if origin.path == location.path || origin.is_same_directory(location) {
            return Some(Ownership::Certain);
        }
        let is_same_game = match (&contents.game_id, get_game_id(self.document)) {
            (Some(recorded_id), Some(id)) => *recorded_id == id,
            _ => has_matching_base(&contents.files, self.document),
        };
        // While the original exists, this game is only a copy of it.
        let is_lost = || GameFolder::open(&origin.path).is_err() && origin.find_directory().is_none();
        (is_same_game && is_lost()).then(|| Ownership::Probable(Some(origin.path.clone())))
    }

    /// Format 1 identifies its game only by `directory_name`, which is a hash of the game's path.
    fn check_format_1_ownership(&self, files: &[KeptFile], directory_name: &str) -> Option<Ownership> {
        let origin = self.recent_games.iter().find(|path| get_directory_name(path) == directory_name);
        let is_lost = origin.is_none_or(|path| GameFolder::open(path).is_err());
        (is_lost && has_matching_base(files, self.document))
            .then(|| Ownership::Probable(origin.map(|path| path.to_path_buf())))
    }

    /// Returns the edits in the recovery file at `path`, if they belong to the open game.
    fn read_edits(&self, path: &Path) -> Option<(Vec<KeptFile>, Ownership)> {
        let (bytes, directory_name) = (fs::read(path).ok()?, path.parent()?.file_name()?.to_str()?);
        let is_same_path = directory_name == get_directory_name(&self.document.location().path);
        if let Ok(contents @ Contents { format: FORMAT, .. }) = serde_json::from_slice(&bytes) {
            return self.check_ownership(&contents).map(|ownership| (contents.files, ownership));
        }
        match serde_json::from_slice::<Vec<KeptFile>>(&bytes) {
            Ok(files) if is_same_path => Some((files, Ownership::Certain)),
            Ok(files) => self.check_format_1_ownership(&files, directory_name).map(|found| (files, found)),
            Err(_) if is_same_path => {
                let error =
                    format!("Unsaved edits in `{}` need a newer Kumite, or are damaged", path.display());
                self.errors.send(error).ok();
                None
            }
            Err(_) => None,
        }
    }

    fn adopt_orphan(&self, path: PathBuf) -> Option<Orphan> {
        let (mut files, ownership) = self.read_edits(&path)?;
        let mut stash = Stash { path, lock: None };
        // Fails while the editor that wrote it is running.
        stash.claim().ok()?;
        files.retain(|file| self.document.lacks(file));
        if files.is_empty() && matches!(ownership, Ownership::Certain) {
            stash.delete();
        }
        (!files.is_empty()).then_some(Orphan { stash, files, ownership })
    }
}

/// Locks and returns the orphans of `document` among all games' recovery files in `store`, oldest first.
pub(super) fn find_orphans(
    store: &Path,
    document: &Document,
    recent_games: &[&Path],
    errors: &Sender<String>,
) -> Vec<Orphan> {
    let list_paths =
        |directory: &Path| fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path());
    let directories = list_paths(store).inspect(|directory| atomic::sweep(directory));
    let mut paths = Vec::from_iter(directories.flat_map(|directory| list_paths(&directory)));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    let search = Search { document, recent_games, errors };
    paths.into_iter().filter_map(|path| search.adopt_orphan(path)).collect()
}
