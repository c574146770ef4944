//! Noticing that a game's files have changed.

use crate::folder::{GameFolder, is_skipped};
use crate::transaction::{JOURNAL, has_journal};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

pub use notify::Error;

/// A save is several events. Waiting for them to stop avoids reading half of it.
const QUIET: Duration = Duration::from_millis(12);
/// Something that never stops writing must not put off a reload for ever.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

pub struct Watcher {
    folder: GameFolder,
    watcher: RecommendedWatcher,
    settled: Receiver<BTreeSet<String>>,
    /// Changes that are withheld until a save is complete.
    pending: BTreeSet<String>,
}

impl Watcher {
    /// `wake` is called, on another thread, whenever [`Self::changed`] has something.
    pub fn new(folder: &GameFolder, wake: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let ((to_gather, touched), (to_report, settled)) = (mpsc::channel::<Vec<String>>(), mpsc::channel());
        let game = folder.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let paths = match event {
                Ok(event) if matches!(event.kind, EventKind::Access(_)) => return,
                Ok(event) if !event.need_rescan() => {
                    let to_game_path = |path: &PathBuf| match path.ends_with(JOURNAL) {
                        true => Some(JOURNAL.into()),
                        false => game.relative(path),
                    };
                    event.paths.iter().filter_map(to_game_path).collect()
                }
                // Events were lost, so anything may have changed.
                _ => vec![String::new()],
            };
            if !paths.is_empty() {
                let _ = to_gather.send(paths);
            }
        })?;
        std::thread::spawn(move || {
            while let Ok(first) = touched.recv() {
                let began = Instant::now();
                let more = std::iter::from_fn(|| {
                    (began.elapsed() < LONGEST_WAIT).then(|| touched.recv_timeout(QUIET).ok())?
                });
                if to_report.send(first.into_iter().chain(more.flatten()).collect()).is_ok() {
                    wake();
                }
            }
        });
        let mut watcher = Self { folder: folder.clone(), watcher, settled, pending: BTreeSet::new() };
        watcher.watcher.watch(folder.root(), RecursiveMode::NonRecursive)?;
        for entry in std::fs::read_dir(folder.root())?.flatten() {
            watcher.watch_top_folder(&entry.file_name().to_string_lossy())?;
        }
        Ok(watcher)
    }

    /// One by one, so that `.git` and build folders, which can be huge, are left out.
    fn watch_top_folder(&mut self, name: &str) -> notify::Result<()> {
        let path = self.folder.root().join(name);
        if path.symlink_metadata().is_ok_and(|about| about.is_dir()) && !is_skipped(&path) {
            self.watcher.watch(&path, RecursiveMode::Recursive)?;
        }
        Ok(())
    }

    /// Whether [`Self::changed`] is withholding changes, because a save was unfinished at its last call.
    pub fn is_waiting_for_save(&self) -> bool {
        !self.pending.is_empty()
    }

    /// The paths in the game, of files or folders, that have changed since the last call.
    pub fn changed(&mut self) -> BTreeSet<String> {
        // An event for the journal only wakes the caller.
        self.pending.extend(self.settled.try_iter().flatten().filter(|path| path != JOURNAL));
        if self.pending.is_empty() || has_journal(&self.folder) {
            return BTreeSet::new();
        }
        let paths = std::mem::take(&mut self.pending);
        for name in paths.iter().filter(|path| !path.is_empty() && !path.contains('/')) {
            // If it has already gone again, that is an event of its own.
            let _ = self.watch_top_folder(name);
        }
        paths
    }
}
