//! Artists' files in, an ordinary fighter out.
//!
//! [`read`] decodes any source into [`artwork`], [`plan`] proposes what that leaves unsaid, [`write`]
//! makes the files and [`install`] puts them in a game. [`again`] updates them when the source changes.

pub mod again;
pub mod artwork;
pub mod dialog;
mod importer;
pub mod install;
pub mod link;
pub mod mugen;
mod names;
pub mod plan;
pub mod read;
pub mod record;
pub mod role;
pub mod write;

pub use importer::{Importer, News};

use crate::progress::Progress;
use anyhow::Result;
use kumite_engine::{Game, Sources};
use kumite_runtime::{GameFolder, Loader};
use serde::Serialize;

/// A game as it was at one moment, for importing into on any thread.
pub struct Target {
    pub folder: GameFolder,
    pub sources: Sources,
    pub compiled: Game,
}

impl Target {
    pub fn of(loader: &Loader) -> Self {
        Self {
            folder: loader.folder().clone(),
            sources: loader.sources().clone(),
            compiled: loader.game().clone(),
        }
    }
}

/// What a source holds.
pub enum Decoded {
    /// Pictures, of which a fighter has yet to be made.
    Art(artwork::Artwork),
    Fighter(Imported),
}

pub fn decode(source: &link::Source, game: &Game, progress: &Progress) -> Result<Decoded> {
    if mugen::recognises(&source.path) {
        return mugen::import(&source.path, game, progress).map(Decoded::Fighter);
    }
    read::read(&source.path, source.reading, progress).map(Decoded::Art)
}

/// A fighter that is ready to be written. Nothing has touched the game's folder yet.
#[derive(Debug, Default, Serialize)]
pub struct Imported {
    /// Each file's path from the fighter's folder, and its bytes.
    #[serde(skip)]
    pub files: Vec<(String, Vec<u8>)>,
    pub animations: Vec<Animation>,
    pub skipped: Vec<Skipped>,
}

/// One of the source's animations, and the move that keeps it.
#[derive(Debug, Serialize)]
pub struct Animation {
    /// As in the source.
    pub name: String,
    #[serde(rename = "move")]
    pub move_id: String,
    pub frames: usize,
}

/// Something in the source that the fighter does not have.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    pub reason: String,
}

impl std::fmt::Display for Skipped {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(out, "{}{line}: {}", self.file, self.reason)
    }
}
