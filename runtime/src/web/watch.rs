//! A browser plays only packs, which never change.

use crate::GameFolder;
use std::collections::BTreeSet;

pub type Error = std::convert::Infallible;

pub struct Watcher;

impl Watcher {
    pub fn new(_: &GameFolder, _wake: impl Fn()) -> Result<Self, Error> {
        Ok(Self)
    }

    pub fn changed(&mut self) -> BTreeSet<String> {
        BTreeSet::new()
    }
}
