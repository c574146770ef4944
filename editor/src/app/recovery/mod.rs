//! Keeping unsaved work in the user's own folder, so that it survives a crash.
//!
//! Each editor has a stash of its own, and holds a lock on it. One whose lock is free was left by
//! an editor that did not close.

mod orphans;

use crate::document::{Document, KeptFile, Location};
use anyhow::Result;
use egui::Context;
use kumite_engine::hash::hash_of;
use kumite_runtime::atomic;
use orphans::{Orphan, find_orphans};
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{SystemTime, UNIX_EPOCH};

/// Seconds from a change until it is kept.
const DELAY: f64 = 0.5;

/// The version of [`Contents`]. Format 1 is a bare list of files.
const FORMAT: u32 = 2;

/// What a recovery file holds.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    format: u32,
    location: Location,
    /// The `id` in `game.toml`. A game may have none, and its copies share it.
    game_id: Option<String>,
    files: Vec<KeptFile>,
}

impl Contents {
    fn new(document: &Document) -> Self {
        let (location, game_id) = (document.location().clone(), orphans::get_game_id(document));
        Self { format: FORMAT, location, game_id, files: document.unsaved_files() }
    }
}

/// The name of the directory for the recovery files of editors that opened the game at `game_path`.
fn get_directory_name(game_path: &Path) -> String {
    format!("{:016x}", hash_of(&game_path.as_os_str().as_encoded_bytes()))
}

struct Stash {
    path: PathBuf,
    lock: Option<File>,
}

impl Stash {
    /// The lock is a file apart, since the stash is replaced each time that it is written.
    fn claim(&mut self) -> Result<()> {
        if self.lock.is_none() {
            fs::create_dir_all(self.path.parent().unwrap_or(&self.path))?;
            let lock = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(self.path.with_extension("lock"))?;
            lock.try_lock()?;
            self.lock = Some(lock);
        }
        Ok(())
    }

    fn keep(&mut self, contents: Option<Contents>) -> Result<()> {
        let Some(contents) = contents.filter(|contents| !contents.files.is_empty()) else {
            self.delete();
            return Ok(());
        };
        self.claim()?;
        atomic::write_file(&self.path, &serde_json::to_vec(&contents)?)
    }

    /// What cannot be deleted is only offered again.
    fn delete(&mut self) {
        fs::remove_file(&self.path).ok();
        self.lock = None;
        fs::remove_file(self.path.with_extension("lock")).ok();
    }
}

/// The files to keep, and a stash that is no longer needed once they are.
type Job = (Option<Contents>, Option<Stash>);

pub(super) struct Recovery {
    /// The latest last.
    pub orphans: Vec<Orphan>,
    /// Writing waits for the disk, so it has a thread.
    writer: Option<(Sender<Job>, JoinHandle<()>)>,
    failures: Receiver<String>,
    /// The document's revision, count of unsaved files and location, when last kept.
    kept: (u64, usize, Location),
    due: Option<f64>,
}

fn state_of(document: &Document) -> (u64, usize, Location) {
    (document.revision(), document.unsaved().len(), document.location().clone())
}

impl Recovery {
    /// `home` is the user's own data directory. `recent_games` are the paths of games that were open before.
    pub fn new(context: &Context, home: &Path, document: &Document, recent_games: &[&Path]) -> Self {
        let store = home.join("unsaved");
        let folder = store.join(get_directory_name(&document.location().path));
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
        let mut stash = Stash { path: folder.join(format!("{now}-{}.json", std::process::id())), lock: None };
        let ((jobs, queue), (failed, failures), waker) = (channel::<Job>(), channel(), context.clone());
        let (orphans, kept) = (find_orphans(&store, document, recent_games, &failed), state_of(document));
        let thread = std::thread::spawn(move || {
            for (contents, replaced) in queue {
                match stash.keep(contents) {
                    Ok(()) => replaced.into_iter().for_each(|mut it| it.delete()),
                    Err(error) => {
                        failed.send(format!("Unsaved edits would not survive a crash: {error:#}")).ok();
                        waker.request_repaint();
                    }
                }
            }
        });

        Self { orphans, writer: Some((jobs, thread)), failures, kept, due: None }
    }

    fn send(&self, job: Job) {
        if let Some((jobs, _)) = &self.writer {
            jobs.send(job).ok();
        }
    }

    /// Called on each drawn frame. Gives the reason if work could not be kept, or read.
    pub fn follow(&mut self, context: &Context, document: &Document) -> Option<String> {
        if state_of(document) != self.kept {
            let now = context.input(|input| input.time);
            let due = *self.due.get_or_insert(now + DELAY);
            // What has been saved is dropped at once.
            if now >= due || document.unsaved().len() == 0 {
                (self.kept, self.due) = (state_of(document), None);
                self.send((Some(Contents::new(document)), None));
            } else {
                context.request_repaint_after_secs((due - now) as f32);
            }
        }
        self.failures.try_recv().ok()
    }

    pub fn restore(&self, orphan: Orphan, document: &mut Document) {
        document.restore(&orphan.files);
        self.send((Some(Contents::new(document)), Some(orphan.stash)));
    }

    /// Writes the unsaved edits without the delay, and waits until they are on disk.
    pub fn flush(self, document: &Document) {
        self.send((Some(Contents::new(document)), None));
    }

    /// The designer has saved the work, or given it up.
    pub fn finish(self) {
        self.send((None, None));
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.writer.take() {
            drop(jobs);
            thread.join().ok();
        }
    }
}
