//! Changing several files of a game as one.
//!
//! Every file is staged, a journal lists them, and only then are they renamed. The writer locks the journal, so one
//! that can be locked was left by a process that was killed. While a journal exists, the game is not read.

use crate::atomic;
use crate::folder::GameFolder;
use anyhow::{Context, Result};
use kumite_engine::compile::fold;
use same_file::Handle;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::time::SystemTime;
use tempfile::NamedTempFile;
use walkdir::WalkDir;

/// The journal's name, in the game's directory.
pub const JOURNAL: &str = ".kumite-save.json";

/// One file of the journal.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    path: String,
    /// The name of the staged file in the same directory; `None` to delete `path`.
    staged: Option<String>,
}

struct Operation {
    entry: Entry,
    staged_file: Option<NamedTempFile>,
    /// The contents to restore in a rollback; `None` if the file did not exist.
    original: Option<Vec<u8>>,
}

/// Writes and deletions that take effect together in [`Self::commit`], or not at all.
pub struct Transaction<'a> {
    game: &'a GameFolder,
    operations: Vec<Operation>,
}

impl<'a> Transaction<'a> {
    pub fn new(game: &'a GameFolder) -> Self {
        Self { game, operations: Vec::new() }
    }

    /// Stages `contents` for the game's file at `path`, or with `None` its deletion.
    pub fn stage_file(&mut self, path: &str, contents: Option<&[u8]>) -> Result<()> {
        let operation = self.prepare_operation(path, contents);
        self.operations.push(operation.with_context(|| describe_failure(path))?);
        Ok(())
    }

    fn prepare_operation(&self, path: &str, contents: Option<&[u8]>) -> io::Result<Operation> {
        let target = self.game.locate(path)?;
        atomic::check_writable(&target)?;
        let original = match fs::metadata(&target) {
            Ok(metadata) if metadata.is_file() => Some(fs::read(&target)?),
            Ok(_) => return Err(io::Error::other("it is not a regular file: rename or remove it")),
            Err(_) => None,
        };
        let staged_file = contents.map(|bytes| atomic::stage_file(&target, bytes)).transpose()?;
        let staged = staged_file.as_ref().and_then(|file| Some(file.path().file_name()?.to_str()?.into()));
        Ok(Operation { entry: Entry { path: path.into(), staged }, staged_file, original })
    }

    /// If a rename or deletion fails, the files that were already changed are restored.
    pub fn commit(mut self) -> Result<()> {
        if self.operations.is_empty() {
            return Ok(());
        }
        let journal_path = self.game.root().join(JOURNAL);
        // Waits for another process's transaction.
        lock_abandoned_journal(self.game);
        let _lock = self.stage_journal()?.persist_noclobber(&journal_path).map_err(io::Error::from).context(
            "another save of this game is unfinished, so nothing was saved: open the game again to finish it",
        )?;
        self.keep_staged_files()?;
        for (index, Operation { entry, .. }) in self.operations.iter().enumerate() {
            if let Err(error) = entry.apply(self.game) {
                let context = match self.roll_back(index) {
                    Ok(()) => describe_failure(&entry.path),
                    Err(_) => describe_unfinished(&entry.path),
                };
                return Err(error).context(context);
            }
        }
        Ok(fs::remove_file(journal_path)?)
    }

    fn stage_journal(&self) -> Result<NamedTempFile> {
        let entries = Vec::from_iter(self.operations.iter().map(|operation| &operation.entry));
        let journal = atomic::stage_file(&self.game.root().join(JOURNAL), &serde_json::to_vec(&entries)?)
            .with_context(|| describe_failure(JOURNAL))?;
        // On a file system without locks, readers refuse the game during a save instead of waiting.
        journal.as_file().lock().ok();
        Ok(journal)
    }

    /// The journal now refers to the staged files, so they must outlive this process.
    fn keep_staged_files(&mut self) -> io::Result<()> {
        let mut files = self.operations.iter_mut().filter_map(|operation| operation.staged_file.take());
        files.try_for_each(|file| Ok(file.keep().map(drop)?))
    }

    /// Reverts the first `applied_count` operations. The inverse has a journal too, so a kill is safe at any point.
    fn roll_back(&self, applied_count: usize) -> Result<()> {
        let (applied, pending) = self.operations.split_at(applied_count);
        let mut inverse = Transaction::new(self.game);
        for operation in applied {
            inverse.stage_file(&operation.entry.path, operation.original.as_deref())?;
        }
        let journal_path = self.game.root().join(JOURNAL);
        // `persist` cannot replace an open file on Windows.
        let (_lock, staged_journal_path) = inverse.stage_journal()?.keep()?;
        fs::rename(staged_journal_path, &journal_path)?;
        inverse.keep_staged_files()?;
        inverse.operations.iter().try_for_each(|operation| operation.entry.apply(self.game))?;
        for Entry { path, staged } in pending.iter().map(|operation| &operation.entry) {
            if let (Ok(target), Some(name)) = (self.game.locate(path), staged) {
                fs::remove_file(target.with_file_name(name)).ok();
            }
        }
        Ok(fs::remove_file(journal_path)?)
    }
}

fn describe_failure(path: &str) -> String {
    format!("cannot write `{path}`, so nothing was saved")
}

fn describe_unfinished(path: &str) -> String {
    format!("cannot write `{path}`, so the save is unfinished: make it writable and open the game again")
}

fn ignore_not_found(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

impl Entry {
    fn apply(&self, game: &GameFolder) -> io::Result<()> {
        let target = game.locate(&self.path)?;
        match &self.staged {
            Some(name) => fs::rename(target.with_file_name(name), target),
            None => ignore_not_found(fs::remove_file(target)),
        }
    }

    /// A journal can come with an untrusted game, so it may name only the kinds of file that a save writes.
    fn is_allowed(&self) -> bool {
        let is_staged_name =
            |name: &String| name.starts_with(".kumite-") && Path::new(name).components().count() == 1;
        [".toml", ".png", ".json"].iter().any(|extension| fold(&self.path).ends_with(extension))
            && !self.path.split('/').any(|part| part.trim_start().starts_with('.') || part.contains('\\'))
            && self.staged.iter().all(is_staged_name)
    }
}

/// Whether a transaction is running or was interrupted. Does not wait.
pub(crate) fn has_journal(game: &GameFolder) -> bool {
    game.root().join(JOURNAL).symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Waits for running transactions to end. Returns the journal of an interrupted one, locked.
pub(crate) fn lock_abandoned_journal(game: &GameFolder) -> Option<io::Result<Handle>> {
    let path = game.root().join(JOURNAL);
    while has_journal(game) {
        let locked = File::open(&path).and_then(|file| {
            file.lock().ok();
            let journal = Handle::from_file(file)?;
            // The writer deletes or replaces the journal before it releases the lock.
            Ok((journal == Handle::from_path(&path)?).then_some(journal))
        });
        match locked {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Ok(None) => {}
            locked => return locked.transpose(),
        }
    }
    None
}

/// Completes a transaction that was interrupted after its journal was written.
pub fn finish_interrupted(game: &GameFolder) -> Result<()> {
    let Some(journal) = lock_abandoned_journal(game) else { return Ok(()) };
    let path = game.root().join(JOURNAL);
    let journal = journal.with_context(|| format!("cannot read `{}`", path.display()))?;
    let reader = io::BufReader::new(journal.as_file().take(kumite_engine::limits::ASSET_BYTES));
    let mut entries: Vec<Entry> = serde_json::from_reader(reader).ok().with_context(|| {
        format!(
            "`{}` is a save that a newer Kumite left unfinished, or is damaged: \
             open the game once with that Kumite, or delete the file",
            path.display()
        )
    })?;
    let get_modified = |path: &str| game.locate(path).and_then(fs::metadata).ok()?.modified().ok();
    let (start, now) = (get_modified(JOURNAL), Some(SystemTime::now()));
    // A file that was modified after the journal has newer work in it.
    entries.retain(|entry| {
        entry.is_allowed() && (get_modified(&entry.path) <= start || get_modified(&entry.path) > now)
    });
    for entry in entries {
        // A staged file that is missing was renamed before the interruption.
        ignore_not_found(entry.apply(game)).with_context(|| describe_unfinished(&entry.path))?;
    }
    Ok(fs::remove_file(path)?)
}

/// Deletes the staged files of transactions that were interrupted before their journal was written.
pub fn remove_abandoned_files(game: &GameFolder) {
    let is_written_to = |entry: &walkdir::DirEntry| {
        let is_unrelated = entry.depth() == 1
            && !["characters", "stages"].iter().any(|name| entry.file_name().eq_ignore_ascii_case(name));
        entry.depth() == 0 || entry.file_type().is_dir() && !is_unrelated
    };
    let directories = WalkDir::new(game.root()).into_iter().filter_entry(is_written_to);
    directories.flatten().for_each(|directory| atomic::sweep(directory.path()));
}
