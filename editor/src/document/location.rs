//! Recognizing a game's directory after it has been renamed.

use super::Document;
use anyhow::Result;
use file_id::FileId;
use kumite_runtime::GameFolder;
use serde::{Deserialize, Serialize, Serializer};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A directory's path, and an identity that a rename keeps and a copy does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    #[serde(serialize_with = "serialize_lossy")]
    pub path: PathBuf,
    /// `None` if the file system has no file ids.
    id: Option<FileId>,
    /// File systems reuse the id of a deleted directory.
    created: Option<SystemTime>,
}

fn serialize_lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

impl Location {
    pub fn new(path: &Path) -> Self {
        let created = path.metadata().and_then(|metadata| metadata.created()).ok();
        let created = created.filter(|time| *time >= SystemTime::UNIX_EPOCH);
        Self { path: path.into(), id: file_id::get_file_id(path).ok(), created }
    }

    pub fn is_same_directory(&self, other: &Self) -> bool {
        self.id.is_some() && (self.id, self.created) == (other.id, other.created)
    }

    /// Finds the directory at its path, or where a rename of it or of one ancestor has put it.
    pub fn find_directory(&self) -> Option<Self> {
        let renamed_paths = self.path.ancestors().flat_map(|ancestor| {
            let suffix = self.path.strip_prefix(ancestor).unwrap_or(&self.path);
            let siblings = ancestor.parent().and_then(|parent| fs::read_dir(parent).ok());
            let directories = (siblings.into_iter().flatten().flatten())
                .filter(|entry| entry.file_type().is_ok_and(|file_type| file_type.is_dir()));
            directories.map(move |entry| entry.path().iter().chain(suffix).collect::<PathBuf>())
        });
        let mut candidates = std::iter::once(self.path.clone()).chain(renamed_paths);
        candidates.find_map(|path| Some(Self::new(&path)).filter(|found| self.is_same_directory(found)))
    }
}

impl Document {
    /// Where the game's directory is, or last was.
    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn is_directory_missing(&self) -> bool {
        self.is_directory_missing
    }

    /// Follows the game's directory if it was renamed. Otherwise adopts a game that has replaced it.
    pub fn track_directory(&mut self) {
        let path = self.location.path.clone();
        if Location::new(&path) == self.location && path.is_dir() {
            self.is_directory_missing = false;
            return;
        }
        // The search lists several directories, so it is not repeated on every frame.
        let renamed = (!self.is_directory_missing).then(|| self.location.find_directory()).flatten();
        self.is_directory_missing = self.set_directory(&renamed.map_or(path, |found| found.path)).is_err();
    }

    /// Continues in the game at `path`, with the unsaved edits and the undo history.
    pub fn set_directory(&mut self, path: &Path) -> Result<()> {
        let game = GameFolder::open(path)?;
        self.loader.folder().set_root(game.root());
        (self.location, self.is_directory_missing) = (Location::new(game.root()), false);
        Ok(())
    }
}
