//! Where a fighter's art is on this machine.
//!
//! A link is the designer's own setting, stored outside the game. Only a link makes the editor read a source unasked.

use super::read::{Reading, files_of};
use super::record::{self, Record, SheetRecord, hash_of_file};
use super::write::image_path;
use crate::document::Location;
use anyhow::{Context, Result};
use kumite_engine::Sources;
use kumite_engine::compile::fold;
use kumite_runtime::{GameFolder, atomic};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

const MAX_SUPERSEDED_FILES: usize = 1_000;

/// The directory of all of a user's links.
#[derive(Clone, Debug)]
pub struct Links(pub Option<PathBuf>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub fighter: String,
    pub source: Source,
    /// `None` in a link that was stored before games had records, until it is migrated.
    game: Option<Location>,
    /// As last written, for a checkout of the game that lacks the record.
    #[serde(flatten)]
    pub record: Record,
    /// Oldest first, for files that are checked out without the record that describes them.
    #[serde(default)]
    superseded: Vec<SupersededFile>,
}

/// An earlier version of a file that the importer wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct SupersededFile {
    /// Relative to the fighter's directory.
    path: String,
    hash: u64,
    sheet: Option<SheetRecord>,
}

/// A file or folder of art, as it was when it was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub path: PathBuf,
    pub reading: Reading,
    /// Changes whenever one of its files does.
    pub stamp: u64,
}

impl Source {
    /// Taken before reading, so that a save in the middle of it is noticed.
    pub fn now(path: &Path, reading: Reading) -> Result<Self> {
        let path = path.canonicalize().with_context(|| format!("cannot open `{}`", path.display()))?;
        let about = |file: PathBuf| (fs::metadata(&file).map(|it| (it.len(), it.modified().ok())).ok(), file);
        // What cannot be listed cannot be read either, and reading says why.
        let files: Vec<_> = files_of(&path, reading).unwrap_or_default().into_iter().map(about).collect();
        Ok(Self { stamp: xxh3_64(format!("{files:?}").as_bytes()), path, reading })
    }
}

impl Link {
    /// The files of `self.record`, as superseded by `record`.
    fn list_files_superseded_by(&self, record: Option<&Record>) -> impl Iterator<Item = SupersededFile> {
        let files = self.record.written.iter();
        let changed =
            files.filter(move |&(path, hash)| record.is_none_or(|it| it.written.get(path) != Some(hash)));
        changed.map(|(path, &hash)| {
            let sheet = self.record.sheets.iter().find(|sheet| image_path(&sheet.name) == *path);
            SupersededFile { path: path.clone(), hash, sheet: sheet.cloned() }
        })
    }

    /// Corrects `record` for each file whose actual hash is that of another version that the importer wrote.
    pub fn correct_record(&self, record: &mut Record, get_hash: impl Fn(&str) -> Option<u64>) {
        let versions =
            Vec::from_iter(self.superseded.iter().cloned().chain(self.list_files_superseded_by(None)));
        for (path, recorded_hash) in &mut record.written {
            let hash = get_hash(path).filter(|hash| hash != recorded_hash);
            let Some(version) = versions.iter().rfind(|it| Some(it.hash) == hash && it.path == *path) else {
                continue;
            };
            *recorded_hash = version.hash;
            if let Some(actual) = &version.sheet
                && let Some(sheet) = record.sheets.iter_mut().find(|sheet| sheet.name == actual.name)
            {
                sheet.cells.clone_from(&actual.cells);
            }
        }
    }
}

/// Where `path` is now, if it was inside the directory whose rename took a game from `old_game` to `new_game`.
fn rebase_path(path: &Path, old_game: &Path, new_game: &Path) -> Option<PathBuf> {
    let mut ancestors = old_game.ancestors().zip(new_game.ancestors());
    let (old, new) = ancestors.find(|(old, _)| path.starts_with(old))?;
    Some(new.iter().chain(path.strip_prefix(old).ok()?).collect::<PathBuf>()).filter(|path| path.exists())
}

impl Links {
    pub fn of_user() -> Self {
        Self(directories::ProjectDirs::from("", "", "kumite").map(|it| it.config_dir().join("imports")))
    }

    fn folder(&self, game: &GameFolder) -> Option<PathBuf> {
        let key = xxh3_64(game.root().as_os_str().as_encoded_bytes());
        Some(self.0.as_ref()?.join(format!("{key:016x}")))
    }

    fn path(&self, game: &GameFolder, fighter: &str) -> Option<PathBuf> {
        Some(self.folder(game)?.join(format!("{}.json", fold(fighter))))
    }

    fn read(path: &Path) -> Option<Link> {
        let mut link: Link = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        link.record.reading = link.source.reading;
        Some(link)
    }

    /// Every game's links, each with the path of its file.
    fn read_all(&self) -> Vec<(PathBuf, Link)> {
        let entries =
            self.0.iter().flat_map(|directory| walkdir::WalkDir::new(directory).min_depth(2).max_depth(2));
        let paths = entries.flatten().map(walkdir::DirEntry::into_path);
        let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
        paths.filter_map(|path| Self::read(&path).map(|link| (path, link))).collect()
    }

    pub fn get(&self, game: &GameFolder, fighter: &str) -> Option<Link> {
        Self::read(&self.path(game, fighter)?)
    }

    /// Returns the links of `game`, after taking over those from its earlier paths and migrating old ones.
    /// A link that cannot be rewritten stays as it is, for the next call.
    pub fn claim_links(&self, game: &GameFolder, sources: &Sources) -> Vec<Link> {
        let (location, mut links) = (Location::new(game.root()), Vec::new());
        for (path, mut link) in self.read_all() {
            let is_at_this_path = self.path(game, &link.fighter).as_ref() == Some(&path);
            match link.game.replace(location.clone()) {
                Some(old) if !is_at_this_path && old.is_same_directory(&location) => {
                    if !link.source.path.exists() {
                        let rebased = rebase_path(&link.source.path, &old.path, &location.path);
                        link.source.path = rebased.unwrap_or(link.source.path);
                    }
                    self.write(game, &link).and_then(|()| Ok(fs::remove_file(path)?)).ok();
                }
                _ if !is_at_this_path => continue,
                None => {
                    drop(copy_record_to_game(&link, game, sources).and_then(|()| self.write(game, &link)))
                }
                Some(_) => {}
            }
            links.push(link);
        }
        links
    }

    /// Finds the record of a fighter that has none in its `directory`, from the images that it has there.
    pub fn find_record(&self, game: &GameFolder, fighter: &str, directory: &str) -> Option<Record> {
        let is_match = |(path, hash): (&String, &u64)| {
            path.ends_with(".png")
                && game
                    .read(&format!("{directory}/{path}"))
                    .is_ok_and(|bytes| hash_of_file(path, &bytes) == *hash)
        };
        let links = self.read_all().into_iter().filter(|(_, link)| fold(&link.fighter) == fold(fighter));
        let scored =
            links.map(|(_, link)| (link.record.written.iter().filter(|&it| is_match(it)).count(), link));
        let (_, link) = scored.filter(|(count, _)| *count > 0).max_by_key(|(count, _)| *count)?;
        Some(link.record)
    }

    /// Links `fighter` to `source`, of which `record` has just been written.
    pub fn save(&self, game: &GameFolder, fighter: &str, source: &Source, record: &Record) -> Result<()> {
        let mut superseded = Vec::new();
        if let Some(previous) = self.get(game, fighter) {
            superseded.extend(previous.superseded.iter().cloned());
            superseded.extend(previous.list_files_superseded_by(Some(record)));
            superseded.drain(..superseded.len().saturating_sub(MAX_SUPERSEDED_FILES));
        }
        let (fighter, source, record) = (fighter.into(), source.clone(), record.clone());
        self.write(
            game,
            &Link { fighter, source, game: Some(Location::new(game.root())), record, superseded },
        )
    }

    fn write(&self, game: &GameFolder, link: &Link) -> Result<()> {
        let path = self.path(game, &link.fighter).context("there is no folder for settings")?;
        atomic::write_file(&path, &serde_json::to_vec(link)?)
    }

    pub fn forget(&self, game: &GameFolder, fighter: &str) {
        // There is usually none.
        let _ = self.path(game, fighter).map(fs::remove_file);
    }
}

/// Does nothing if the fighter is gone, or already has a record.
fn copy_record_to_game(link: &Link, game: &GameFolder, sources: &Sources) -> Result<()> {
    let Some(directory) = super::install::existing(sources, &link.fighter) else { return Ok(()) };
    let path = game.locate(&format!("{directory}/{}", record::FILE_NAME))?;
    if path.symlink_metadata().is_err() {
        atomic::write_file(&path, &link.record.to_bytes()?)?;
    }
    Ok(())
}
