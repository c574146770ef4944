//! A store in the browser's local storage, which all of a site's games share.

use super::file_name;
use crate::web::{thrown, window};
use anyhow::{Context, Result};
use std::io::ErrorKind::StorageFull;
use web_sys::Storage;

/// Named texts, whose keys begin alike.
#[derive(Clone, Debug)]
pub struct Store {
    prefix: String,
}

/// A browser refuses it to a framed page when third-party cookies are blocked.
fn storage() -> Result<Storage> {
    window()?.local_storage().ok().flatten().context("this browser does not let the game keep anything")
}

impl Store {
    /// `key` is a game's id, or the title of one that has none.
    pub(super) fn settings(key: &str) -> Self {
        Self { prefix: format!("kumite-play/{}/settings/", file_name(key)) }
    }

    pub(super) fn replays(key: &str) -> Self {
        Self { prefix: format!("kumite-play/{}/replays/", file_name(key)) }
    }

    /// Takes each text of `previous` whose name is free here. They are moved, since the quota has no room for copies.
    pub(super) fn migrate_from(&self, previous: &Self) -> Result<()> {
        for name in previous.names().iter().filter(|name| !self.has(name)) {
            let Some(text) = previous.read(name)? else { continue };
            if self.write(name, &text).is_ok() {
                previous.remove(name)?;
            } else {
                // The storage is full, so the old key must go first. If the longer key does not fit, it comes back.
                previous.remove(name)?;
                self.write(name, &text).or_else(|_| previous.write(name, &text))?;
            }
        }
        Ok(())
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    /// Nowhere that a player could look.
    pub fn place(&self) -> String {
        String::new()
    }

    pub(super) fn list_all_names(&self) -> Vec<String> {
        let Ok(storage) = storage() else { return Vec::new() };
        let keys = (0..).map_while(|index| storage.key(index).ok()?);
        keys.filter_map(|key| Some(key.strip_prefix(&self.prefix)?.into())).collect()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.read(name).is_ok_and(|text| text.is_some())
    }

    /// None if there is no such text.
    pub fn read(&self, name: &str) -> Result<Option<String>> {
        storage().map_or(Ok(None), |storage| storage.get_item(&self.key(name)).map_err(thrown))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        storage()?.set_item(&self.key(name), text).map_err(|_| {
            std::io::Error::new(StorageFull, "the browser's storage is full: delete some replays").into()
        })
    }

    /// Returns false, and writes nothing, if `name` exists.
    pub(super) fn write_new(&self, name: &str, text: &str) -> Result<bool> {
        if self.has(name) { Ok(false) } else { self.write(name, text).map(|()| true) }
    }

    /// Local storage has no lock. A tab reads, merges and writes within one task.
    pub(crate) fn lock(&self) -> Option<()> {
        None
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        storage()?.remove_item(&self.key(name)).map_err(thrown)
    }
}
