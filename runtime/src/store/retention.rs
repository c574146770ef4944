//! Bounds the replays that the game saves unasked.
//!
//! An index lists them, and nothing else is ever deleted: not a replay that the player keeps, opens from a file or
//! renames, nor one that an earlier release saved.

use super::Store;
use anyhow::Result;
use std::io::ErrorKind;

/// A line for each automatic replay, oldest first: its size in bytes, a space and its name. The number is the
/// version of that layout.
const INDEX_NAME: &str = ".automatic-1";

/// The most that a store holds of automatic replays. The newest is exempt.
#[derive(Clone, Copy)]
pub struct RetentionLimits {
    pub max_count: usize,
    pub max_bytes: usize,
}

impl RetentionLimits {
    /// A browser gives about 5 MB to all of a site's games together.
    pub const DEFAULT: Self = if cfg!(target_arch = "wasm32") {
        Self { max_count: 50, max_bytes: 1 << 20 }
    } else {
        Self { max_count: 1000, max_bytes: 100 << 20 }
    };
}

struct IndexEntry {
    name: String,
    byte_count: usize,
}

impl Store {
    /// Leaves out replays that no longer exist.
    fn read_index(&self) -> Result<Vec<IndexEntry>> {
        let (text, names) = (self.read(INDEX_NAME)?.unwrap_or_default(), self.names());
        let entries = text.lines().filter_map(|line| {
            let (byte_count, name) = line.split_once(' ')?;
            Some(IndexEntry { name: name.into(), byte_count: byte_count.parse().ok()? })
        });
        Ok(entries.filter(|entry| names.binary_search(&entry.name).is_ok()).collect())
    }

    fn write_index(&self, index: &[IndexEntry]) -> Result<()> {
        let lines = index.iter().map(|entry| format!("{} {}\n", entry.byte_count, entry.name));
        self.write(INDEX_NAME, &String::from_iter(lines))
    }

    /// Deletes the oldest automatic replay.
    fn evict_oldest(&self, index: &mut Vec<IndexEntry>) -> Result<()> {
        let oldest = index.remove(0);
        self.remove(&oldest.name)
    }

    /// Like [`Self::add`], and deletes automatic replays, oldest first, while the storage is too full.
    fn add_evicting(
        &self,
        stem: &str,
        extension: &str,
        text: &str,
        index: &mut Vec<IndexEntry>,
    ) -> Result<String> {
        loop {
            match self.add(stem, extension, text) {
                Err(error) if is_storage_full(&error) && !index.is_empty() => self.evict_oldest(index)?,
                result => return result,
            }
        }
    }

    /// Saves a replay that stays until the player deletes it, and returns its name.
    pub fn add_kept(&self, stem: &str, extension: &str, text: &str) -> Result<String> {
        let _lock = self.lock();
        let mut index = self.read_index()?;
        // The name may be that of an automatic replay that has been deleted.
        self.write_index(&index)?;
        let name = self.add_evicting(stem, extension, text, &mut index)?;
        self.write_index(&index).map(|()| name)
    }

    /// Saves a replay, deletes the oldest automatic ones that then exceed `limits`, and returns its name.
    pub fn add_automatic(
        &self,
        stem: &str,
        extension: &str,
        text: &str,
        limits: RetentionLimits,
    ) -> Result<String> {
        let _lock = self.lock();
        let mut index = self.read_index()?;
        let name = self.add_evicting(stem, extension, text, &mut index)?;
        index.push(IndexEntry { name: name.clone(), byte_count: text.len() });
        let exceeds_limits = |index: &[IndexEntry]| {
            let byte_count = index.iter().fold(0, |sum: usize, entry| sum.saturating_add(entry.byte_count));
            index.len() > limits.max_count || byte_count > limits.max_bytes
        };
        // The replay is saved whatever fails from here on. One that is missing from the index counts as kept.
        while index.len() > 1 && exceeds_limits(&index) {
            let _ = self.evict_oldest(&mut index);
        }
        while self.write_index(&index).is_err_and(|error| is_storage_full(&error)) && index.len() > 1 {
            let _ = self.evict_oldest(&mut index);
        }
        Ok(name)
    }

    /// The names of the replays that later ones may displace.
    pub fn list_automatic(&self) -> Vec<String> {
        self.read_index().into_iter().flatten().map(|entry| entry.name).collect()
    }

    /// A replay that stops being kept becomes the newest automatic one.
    pub fn set_kept(&self, name: &str, is_kept: bool) -> Result<()> {
        let _lock = self.lock();
        let text = self.read(name)?.ok_or_else(|| anyhow::anyhow!("`{name}` has been deleted"))?;
        let mut index = self.read_index()?;
        index.retain(|entry| entry.name != name);
        index.extend((!is_kept).then(|| IndexEntry { name: name.into(), byte_count: text.len() }));
        self.write_index(&index)
    }
}

fn is_storage_full(error: &anyhow::Error) -> bool {
    let mut io_errors = error.chain().filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    io_errors.any(|error| matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
}
