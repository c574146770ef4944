//! A game's folder, or its pack. Every file is read through here, so that none outside the game can be.

use crate::pack::{Pack, PackError};
use kumite_engine::compile::fold;
use kumite_engine::{Source, Sources, limits};
use rayon::prelude::*;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use walkdir::WalkDir;

/// Why a folder cannot be opened as a game.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot open `{path}`: {cause}", path = .0.display(), cause = .1)]
    Unreachable(PathBuf, io::Error),
    #[error("`{}` has no game.toml: name a game's folder, or make one with `kumite new`", .0.display())]
    NotAGame(PathBuf),
    #[error("the game has more than {} files: move out what is not part of it", limits::FILES)]
    TooManyFiles,
    #[error(
        "a save of `{path}` was interrupted, so only some of its files are new: \
         finish it by opening the game in the editor, with `kumite \"{path}\"`",
        path = .0.display()
    )]
    InterruptedSave(PathBuf),
    #[error("cannot play `{path}`: {cause}", path = .0.display(), cause = .1)]
    BadPack(PathBuf, PackError),
}

/// A folder with a `game.toml` in it, or a pack that was made of one.
#[derive(Clone, Debug)]
pub struct GameFolder {
    root: Arc<Root>,
    pack: Option<Arc<Pack>>,
}

/// The paths that a game's directory has had, oldest first. Clones of a [`GameFolder`] share the list.
#[derive(Debug)]
struct Root {
    path: PathBuf,
    next: OnceLock<Box<Root>>,
}

impl Root {
    fn new(path: PathBuf) -> Self {
        Self { path, next: OnceLock::new() }
    }

    fn iter(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |root| root.next.get().map(Box::as_ref))
    }

    fn last(&self) -> &Self {
        self.iter().last().unwrap_or(self)
    }
}

/// A file that is open, on disk or in a pack.
trait Reader: BufRead + Seek {}

impl<T: BufRead + Seek> Reader for T {}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Text,
    Image,
    Sound,
    Font,
}

fn kind_of(path: &str) -> Option<Kind> {
    let path = fold(path);
    match path.rsplit_once('.')?.1 {
        "toml" => (matches!(&*path, "game.toml" | "screens.toml")
            || path.starts_with("characters/")
            || path.starts_with("stages/"))
        .then_some(Kind::Text),
        "png" | "bmp" => Some(Kind::Image),
        "wav" | "ogg" => Some(Kind::Sound),
        "ttf" | "otf" | "ttc" => Some(Kind::Font),
        _ => None,
    }
}

/// The most bytes that a file of the game may have.
pub(crate) fn size_limit(path: &str) -> u64 {
    if kind_of(path) == Some(Kind::Text) { limits::TEXT_BYTES } else { limits::ASSET_BYTES }
}

fn is_game_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("game.toml"))
}

/// Hidden things, such as `.git` and editors' lock files, and build folders are not part of a game.
pub(crate) fn is_skipped(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        || path.join("CACHEDIR.TAG").exists()
}

/// A file's text, or the number of the first line that is not text.
#[cfg(not(target_arch = "wasm32"))]
pub fn decode_text(bytes: &[u8]) -> Result<String, usize> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => Err(text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count() + 1),
    }
}

/// A pack's text is all UTF-8, and the tables of other encodings would be a twentieth of the download.
#[cfg(target_arch = "wasm32")]
pub fn decode_text(bytes: &[u8]) -> Result<String, usize> {
    let text = str::from_utf8(bytes).map(|text| text.trim_start_matches('\u{feff}').into());
    text.map_err(|error| bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count())
}

impl GameFolder {
    /// `path` is the folder, or its `game.toml`.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let unreachable = |error| OpenError::Unreachable(path.into(), error);
        let mut root = path.canonicalize().map_err(unreachable)?;
        if root.is_file() && is_game_file(&root) {
            root.pop();
        }
        let mut entries = fs::read_dir(&root).map_err(unreachable)?.flatten();
        match entries.any(|entry| is_game_file(&entry.path())) {
            true => Ok(Self { root: Root::new(root).into(), pack: None }),
            false => Err(OpenError::NotAGame(path.into())),
        }
    }

    /// As [`Self::open`], but any other file is taken for a pack.
    pub fn open_folder_or_pack(path: &Path) -> Result<Self, OpenError> {
        if !path.is_file() || is_game_file(path) {
            return Self::open(path);
        }
        Ok(Self::of_pack(path, Pack::open(path).map_err(|error| OpenError::BadPack(path.into(), error))?))
    }

    /// `path` is where the pack came from.
    pub fn of_pack(path: &Path, pack: impl Into<Arc<Pack>>) -> Self {
        Self { root: Root::new(path.into()).into(), pack: Some(pack.into()) }
    }

    /// A pack never changes, so it need not be watched, and nothing can be written into it.
    pub fn is_pack(&self) -> bool {
        self.pack.is_some()
    }

    /// The folder, or the pack's file.
    pub fn root(&self) -> &Path {
        &self.root.last().path
    }

    /// Points this value and all its clones at the canonical `path`, to which the directory was moved.
    pub fn set_root(&self, path: &Path) {
        self.root.last().next.get_or_init(|| Root::new(path.into()).into());
    }

    /// Resolves a path that the user entered: relative to the game, and following the game if it has moved since.
    pub fn resolve_path(&self, path: &Path) -> PathBuf {
        let mut missing_roots = self.root.iter().filter(|root| !root.path.exists());
        self.root().join(missing_roots.find_map(|root| path.strip_prefix(&root.path).ok()).unwrap_or(path))
    }

    /// A path on disk as the game names it, if it is inside the game and not hidden.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let parts = path
            .strip_prefix(self.root())
            .ok()?
            .iter()
            .map(|part| part.to_str().filter(|it| !it.starts_with('.')));
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }

    /// Where a file of the game is, or would be, on disk. Refused if a link leads out of the game.
    pub fn locate(&self, path: &str) -> io::Result<PathBuf> {
        if self.is_pack() {
            return Err(io::Error::new(io::ErrorKind::Unsupported, "a pack cannot be changed"));
        }
        let outside =
            || io::Error::new(io::ErrorKind::PermissionDenied, "it leads outside the game's folder");
        let joined = self.root().join(kumite_engine::compile::join_inside("", path).ok_or_else(outside)?);
        // If the game's directory is gone, this fails, so that no write recreates it.
        let mut below_root = joined.ancestors().take_while(|ancestor| *ancestor != self.root());
        let existing = below_root.find(|it| it.symlink_metadata().is_ok()).unwrap_or(self.root());
        let real = existing.canonicalize()?;
        let rest = joined.strip_prefix(existing).map_err(|_| outside())?;
        let located = if rest.as_os_str().is_empty() { real } else { real.join(rest) };
        if located.starts_with(self.root()) { Ok(located) } else { Err(outside()) }
    }

    fn open_file(&self, path: &str) -> io::Result<Box<dyn Reader + '_>> {
        if let Some(pack) = &self.pack {
            return Ok(Box::new(Cursor::new(pack.file(path).ok_or(io::ErrorKind::NotFound)?)));
        }
        let (located, limit) = (self.locate(path)?, size_limit(path));
        match fs::metadata(&located)? {
            // Opening a pipe would wait for ever.
            about if !about.is_file() => Err(io::Error::other("it is not an ordinary file")),
            about if about.len() > limit => {
                Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)))
            }
            _ => Ok(Box::new(BufReader::new(File::open(located)?))),
        }
    }

    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_file(path)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// What the compiler needs of a file: none if it is gone, or is nothing that a game uses.
    pub fn source(&self, path: &str) -> Option<Source> {
        let source = match kind_of(path)? {
            Kind::Text => self.read(path).and_then(|bytes| match decode_text(&bytes) {
                Ok(text) => Ok(Source::Text(text.into())),
                Err(line) => Err(io::Error::other(format!("line {line} is not UTF-8"))),
            }),
            Kind::Image => self.open_file(path).and_then(|file| {
                let [width, height] = crate::images::size(file).map_err(io::Error::other)?;
                Ok(Source::Image { width, height })
            }),
            Kind::Sound => self.open_file(path).map(|_| Source::Sound),
            Kind::Font => {
                self.read(path).and_then(|bytes| crate::draw::check_font(&bytes)).map(|()| Source::Font)
            }
        };
        match source {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            source => Some(source.unwrap_or_else(|error| Source::Unreadable(error.to_string()))),
        }
    }

    /// The game's files at or below a path of the game; all of them for an empty one.
    pub fn files_below<'a>(&'a self, path: &'a str) -> Box<dyn Iterator<Item = String> + 'a> {
        let Some(pack) = &self.pack else { return Box::new(self.walk(path)) };
        let below = pack.paths().filter(move |it| Path::new(it).starts_with(path) && kind_of(it).is_some());
        Box::new(below.map(String::from))
    }

    fn walk(&self, path: &str) -> impl Iterator<Item = String> {
        let start = self.root().join(path);
        let hidden = start.ancestors().take_while(|it| *it != self.root()).any(is_skipped);
        let walk = WalkDir::new(start).follow_root_links(false).into_iter();
        let entries = walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped(entry.path())
        });
        let files = entries.flatten().filter(|entry| !entry.file_type().is_dir());
        let paths =
            files.filter_map(|entry| self.relative(entry.path())).filter(|path| kind_of(path).is_some());
        paths.take(if hidden { 0 } else { limits::FILES + 1 })
    }

    /// Reads every source, as of one instant between saves.
    pub fn scan(&self) -> Result<Sources, OpenError> {
        #[cfg(not(target_arch = "wasm32"))]
        let files = if self.is_pack() { self.read_sources()? } else { self.read_sources_between_saves()? };
        #[cfg(target_arch = "wasm32")]
        let files = self.read_sources()?;
        let mut sources = Sources::default();
        files.into_iter().for_each(|(path, source)| sources.insert(&path, source));
        Ok(sources)
    }

    fn read_sources(&self) -> Result<Vec<(String, Source)>, OpenError> {
        let paths: Vec<String> = self.files_below("").collect();
        if paths.len() > limits::FILES {
            return Err(OpenError::TooManyFiles);
        }
        Ok(paths.into_par_iter().filter_map(|path| self.source(&path).map(|source| (path, source))).collect())
    }

    /// Two equal reads, with no journal at some instant between them, are the game as it was at that instant.
    #[cfg(not(target_arch = "wasm32"))]
    fn read_sources_between_saves(&self) -> Result<Vec<(String, Source)>, OpenError> {
        use std::time::{Duration, SystemTime};
        /// The coarsest of any file system, which is FAT.
        const TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);
        const MAX_READS: usize = 100;

        let idle_threshold = SystemTime::now() - TIMESTAMP_RESOLUTION;
        let mut previous = None;
        for _ in 0..MAX_READS {
            let files = self.read_sources()?;
            if crate::transaction::lock_abandoned_journal(self).is_some() {
                return Err(OpenError::InterruptedSave(self.root().into()));
            }
            // Creating or deleting a journal modifies the directory, so an idle game is read only once.
            let modified = self.root().metadata().and_then(|metadata| metadata.modified());
            if modified.is_ok_and(|time| time < idle_threshold) || previous.as_ref() == Some(&files) {
                return Ok(files);
            }
            previous = Some(files);
        }
        let cause = io::Error::other("its files keep changing: try again when nothing is writing to them");
        Err(OpenError::Unreachable(self.root().into(), cause))
    }
}
