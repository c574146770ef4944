//! A store in the user's own folders.

use super::{file_name, text_of};
use crate::atomic;
use anyhow::{Context, Result, ensure};
use directories::ProjectDirs;
use kumite_engine::limits;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Named texts, in one flat folder. Nothing is made on disk until one is written.
#[derive(Clone, Debug)]
pub struct Store {
    /// None on a system that has no home folder.
    folder: Option<PathBuf>,
}

impl Store {
    pub fn at(folder: &Path) -> Self {
        Self { folder: Some(folder.into()) }
    }

    /// `key` is a game's id, or the title of one that has none.
    pub(super) fn settings(key: &str) -> Self {
        Self { folder: folders().map(|it| it.config_dir().join(file_name(key))) }
    }

    pub(super) fn replays(key: &str) -> Self {
        Self { folder: folders().map(|it| it.data_dir().join(file_name(key)).join("replays")) }
    }

    /// Makes this store, if it does not exist yet, as a copy of `previous`. The original stays, since another game
    /// with the same title and no id may be using it.
    pub(super) fn migrate_from(&self, previous: &Self) -> Result<()> {
        let Some(directory) = self.folder.as_ref().filter(|directory| !directory.exists()) else {
            return Ok(());
        };
        let paths = previous.names().into_iter().filter_map(|name| Some((previous.path(&name)?, name)));
        let files = paths.filter(|(path, _)| path.is_file()).map(|(path, name)| Ok((name, fs::read(path)?)));
        let files = files.collect::<Result<Vec<_>>>()?;
        if files.is_empty() { Ok(()) } else { atomic::write_folder(directory, files) }
    }

    /// The file that a name stands for.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(name))
    }

    /// Where things are kept, as a player is told it.
    pub fn place(&self) -> String {
        self.folder.as_ref().map(|folder| folder.display().to_string()).unwrap_or_default()
    }

    pub(super) fn list_all_names(&self) -> Vec<String> {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        entries.filter_map(|it| it.file_name().into_string().ok()).collect()
    }

    /// Asks the system, which may take two spellings for one name.
    pub(super) fn has(&self, name: &str) -> bool {
        self.path(name).is_some_and(|path| path.symlink_metadata().is_ok())
    }

    /// None if there is no such text.
    pub fn read(&self, name: &str) -> Result<Option<String>> {
        self.path(name).filter(|path| path.exists()).map(|path| read_text(&path)).transpose()
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        atomic::write_file(&self.path(name).context("there is no home folder to save in")?, text.as_bytes())
    }

    /// Returns false, and writes nothing, if `name` exists.
    pub(super) fn write_new(&self, name: &str, text: &str) -> Result<bool> {
        let path = self.path(name).context("there is no home folder to save in")?;
        match atomic::stage_file(&path, text.as_bytes()).and_then(|file| Ok(file.persist_noclobber(&path)?)) {
            Ok(_) => Ok(true),
            Err(_) if self.has(name) => Ok(false),
            Err(error) => Err(error).with_context(|| format!("cannot write `{}`", path.display())),
        }
    }

    /// Excludes other processes until the result is dropped. None if the file system has no locks, or is read-only.
    pub(crate) fn lock(&self) -> Option<fs::File> {
        fs::create_dir_all(self.folder.as_ref()?).ok()?;
        let file = fs::File::create(self.path(".lock")?).ok()?;
        file.lock().ok().map(|()| file)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name).context("there is no home folder")?;
        fs::remove_file(&path).with_context(|| format!("cannot delete `{}`", path.display()))
    }
}

fn folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "kumite-play")
}

/// A text file that a player names, within the limit on size.
pub fn read_text(path: &Path) -> Result<String> {
    let read = || {
        ensure!(fs::metadata(path)?.is_file(), "it is not an ordinary file");
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(limits::TEXT_BYTES + 1).read_to_end(&mut bytes)?;
        text_of(&bytes)
    };
    read().with_context(|| format!("cannot read `{}`", path.display()))
}
