//! A game's files, as the compiler sees them.

use super::parse::Parses;
use crate::hash::hash_of;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

/// What the compiler needs of one file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Text(Arc<str>),
    Image {
        width: u32,
        height: u32,
    },
    Sound,
    Font,
    /// It is there, but this is why it cannot be used.
    Unreadable(String),
}

#[derive(Clone, Debug)]
pub(super) struct File {
    pub path: Arc<str>,
    pub source: Source,
    /// Of the path and the contents.
    pub hash: u64,
    /// Worked out once, since every edit goes through all of a fighter's files.
    pub name: Arc<Name>,
    pub parses: Arc<Parses>,
}

/// The id that a file's name gives a move.
#[derive(Debug)]
pub(super) struct Name {
    pub id: String,
    pub folded: String,
    pub checked: Result<(), IdError>,
}

impl Name {
    fn of(path: &str) -> Self {
        let name = path.rsplit('/').next().unwrap_or_default();
        let id = composed(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        Self { folded: fold(&id), checked: check_id(&id), id }
    }
}

/// Every file of a game, by its path from the game's folder with `/` between the parts.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// By [`fold`]ed path, so that a game reads the same on every file system. Several files
    /// under one key could not all exist on Windows or macOS.
    files: BTreeMap<String, Vec<File>>,
    assets_hash: u64,
}

/// Text as Windows and macOS compare it in a file's name.
pub fn fold(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.to_lowercase().nfc().collect() }
}

/// Why some text cannot be the id of a move, fighter or stage.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum IdError {
    #[error("an id cannot be empty")]
    Empty,
    #[error("an id is a file's name, and cannot contain {0:?}")]
    Character(char),
    #[error("an id cannot begin or end with a space or a dot")]
    Edge,
    #[error("Windows reserves the name `{0}`")]
    Reserved(String),
    #[error("an id has at most 100 bytes")]
    TooLong,
}

/// Checks that an id can be a file's name on every system.
pub fn check_id(id: &str) -> Result<(), IdError> {
    let folded = fold(id.split('.').next().unwrap_or(id));
    let device = folded.strip_suffix(|last: char| last.is_ascii_digit());
    if let Some(bad) = id.chars().find(|&c| c.is_control() || r#"<>:"/\|?*"#.contains(c)) {
        Err(IdError::Character(bad))
    } else if id.is_empty() {
        Err(IdError::Empty)
    } else if id.len() > 100 {
        Err(IdError::TooLong)
    } else if id.trim_matches([' ', '.']) != id {
        Err(IdError::Edge)
    } else if matches!(&*folded, "con" | "prn" | "aux" | "nul") || matches!(device, Some("com" | "lpt")) {
        Err(IdError::Reserved(id.into()))
    } else {
        Ok(())
    }
}

/// Where a path written in a file of `folder` leads, unless that is outside the game.
pub fn join_inside(folder: &str, written: &str) -> Option<String> {
    let written = written.trim();
    if written.starts_with(['/', '\\']) || written.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(written.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

impl Sources {
    pub fn insert(&mut self, path: &str, source: Source) {
        if self.get(path) == Some(&source) {
            return;
        }
        self.remove(path);
        let (hash, name) = (hash_of(&(path, &source)), Name::of(path).into());
        let file = File { path: path.into(), source, hash, name, parses: Arc::default() };
        self.assets_hash ^= file.asset_hash();
        let twins = self.files.entry(fold(path)).or_default();
        twins.push(file);
        twins.sort_by(|a, b| a.path.cmp(&b.path));
    }

    pub fn insert_text(&mut self, path: &str, text: impl Into<Arc<str>>) {
        self.insert(path, Source::Text(text.into()));
    }

    pub fn remove(&mut self, path: &str) {
        let folded = fold(path);
        let Some(twins) = self.files.get_mut(&folded) else { return };
        for file in twins.extract_if(.., |file| &*file.path == path) {
            self.assets_hash ^= file.asset_hash();
        }
        if twins.is_empty() {
            self.files.remove(&folded);
        }
    }

    /// The file at exactly this path.
    pub fn get(&self, path: &str) -> Option<&Source> {
        self.file(path).filter(|file| &*file.path == path).map(|file| &file.source)
    }

    pub fn text(&self, path: &str) -> Option<&Arc<str>> {
        self.file(path).filter(|file| &*file.path == path)?.text()
    }

    /// The path, as spelled on disk, of the file that this one means whatever its letter case.
    pub fn spelling(&self, path: &str) -> Option<&str> {
        self.file(path).map(|file| &*file.path)
    }

    /// The path of the move `id` at any depth below `directory`. Of several, the compiler uses the shallowest.
    pub fn find_move_file(&self, directory: &str, id: &str) -> Option<&str> {
        self.spelling(&format!("{directory}/{id}.toml")).or_else(|| {
            let suffix = format!("/{}.toml", fold(id));
            let files = self.below(directory).filter(|(rest, _)| rest.ends_with(&suffix));
            files.min_by_key(|(rest, _)| rest.matches('/').count()).map(|(_, file)| &*file.path)
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Source)> {
        self.all().map(|file| (&*file.path, &file.source))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &File> {
        self.files.values().flatten()
    }

    pub(super) fn file(&self, path: &str) -> Option<&File> {
        let twins = self.files.get(&fold(path))?;
        twins.iter().find(|file| &*file.path == path).or(twins.first())
    }

    /// Every file below a folder, with the rest of its folded path.
    pub(super) fn below<'a>(&'a self, folder: &str) -> impl Iterator<Item = (&'a str, &'a File)> + use<'a> {
        let prefix = if folder.is_empty() { String::new() } else { fold(folder) + "/" };
        let from = self.files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        from.map_while(move |(path, twins)| Some((path.strip_prefix(&prefix)?, twins)))
            .flat_map(|(rest, twins)| twins.iter().map(move |file| (rest, file)))
    }

    /// Changes when an image or sound comes, goes or changes size.
    pub(super) fn assets_hash(&self) -> u64 {
        self.assets_hash
    }
}

impl File {
    fn asset_hash(&self) -> u64 {
        if matches!(self.source, Source::Text(_)) { 0 } else { self.hash }
    }

    pub fn text(&self) -> Option<&Arc<str>> {
        match &self.source {
            Source::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    /// The id that its folder gives a fighter or a stage.
    pub fn folder_id(&self) -> String {
        composed(self.folder().rsplit('/').next().unwrap_or_default())
    }
}

/// A name as people type it, which is not always how macOS stores it.
pub fn composed(name: &str) -> String {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}
