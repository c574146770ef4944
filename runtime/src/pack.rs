//! A pack: a game's files in one, as players get them.
//!
//! After the header comes each file's path and contents, in order of path. Nothing is compressed
//! and no file points at another, so the same files give the same bytes on any machine, and a pack
//! holds no more than its own size.

use crate::folder::size_limit;
use kumite_engine::compile::join_inside;
use kumite_engine::data::{FileKind, VersionError};
use kumite_engine::limits;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

/// The name of the pack beside an exported player.
pub const FILE_NAME: &str = "game.kumite";
/// A player keeps its pack in memory, and a browser gives it no more than twice this.
pub const MOST_BYTES: u64 = 2000 << 20;
/// Text that every player of this version holds, by which the exporter knows one of another.
pub const PLAYER_STAMP: &str = concat!("this player is from Kumite ", env!("CARGO_PKG_VERSION"), ":");

const MAGIC: [u8; 8] = *b"KUMITE\r\n";
/// The magic, the format, the length of the whole, and a hash of what follows.
const HEADER_BYTES: usize = 8 + 4 + 8 + 8;
const MOST_PATH_BYTES: usize = 4096;

/// Why some bytes are not a pack, or some files cannot be one.
#[derive(Debug, thiserror::Error)]
pub enum PackError {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not a game's pack, or its start is damaged: download the game again")]
    NotAPack,
    #[error("it has format {0}, and {PLAYER_STAMP} use the player that came with the pack")]
    Newer(u32),
    #[error("it is cut short: download or unzip the game again")]
    CutShort,
    #[error("it is damaged: download or unzip the game again")]
    Damaged,
    #[error("it is larger than the limit of {} MiB", MOST_BYTES >> 20)]
    TooLarge,
    #[error("it has more than {} files", limits::FILES)]
    TooManyFiles,
    #[error("`{}` in it is larger than the limit of {} MiB", .0, size_limit(.0) >> 20)]
    FileTooLarge(String),
    #[error("{0:?} in it is not a plain path inside the game")]
    BadPath(String),
}

pub struct Pack {
    bytes: Vec<u8>,
    files: BTreeMap<String, Range<usize>>,
}

/// What to play when no game is named: the pack beside this program, or else the working folder.
pub fn unnamed_game() -> anyhow::Result<PathBuf> {
    let program = std::env::current_exe()?;
    let pack = program.with_file_name(FILE_NAME);
    if pack.exists() {
        return Ok(pack);
    }
    // An exported player has its game's name. Windows runs one from inside a zip without its pack.
    let is_exported = program.file_stem().is_none_or(|name| name != "kumite-play");
    anyhow::ensure!(
        !is_exported,
        "`{}` is missing: unzip the whole game, and keep its files together",
        pack.display()
    );
    Ok(".".into())
}

fn check_file(path: &str, contents: &[u8]) -> Result<(), PackError> {
    if path.is_empty() || path.len() > MOST_PATH_BYTES || join_inside("", path).as_deref() != Some(path) {
        Err(PackError::BadPath(path.chars().take(200).collect()))
    } else if contents.len() as u64 > size_limit(path) {
        Err(PackError::FileTooLarge(path.into()))
    } else {
        Ok(())
    }
}

/// Checks a pack's first bytes against its length, and gives the hash that they promise.
fn check_header(start: &[u8], length: u64) -> Result<u64, PackError> {
    if !MAGIC.starts_with(&start[..start.len().min(MAGIC.len())]) {
        return Err(PackError::NotAPack);
    }
    let header = start.first_chunk::<HEADER_BYTES>().ok_or(PackError::CutShort)?;
    let number = |at: Range<usize>| header[at].iter().rev().fold(0, |high, &low| high << 8 | u64::from(low));
    match (FileKind::Pack.check_version(number(8..12) as u32), number(12..20)) {
        (Err(VersionError::Newer { found, .. }), _) => Err(PackError::Newer(found)),
        _ if length > MOST_BYTES => Err(PackError::TooLarge),
        (_, promised) if promised > length => Err(PackError::CutShort),
        (Ok(()), promised) if promised == length => Ok(number(20..28)),
        _ => Err(PackError::Damaged),
    }
}

impl Pack {
    /// Packs these files, by their paths in the game.
    pub fn of(files: &BTreeMap<String, Vec<u8>>) -> Result<Self, PackError> {
        let mut bytes = vec![0; HEADER_BYTES];
        for file in files {
            postcard::to_extend(&(file.0, Contents(file.1)), &mut bytes).map_err(io::Error::other)?;
        }
        let (length, hash) = (bytes.len() as u64, xxh3_64(&bytes[HEADER_BYTES..]));
        let version = FileKind::Pack.current_version();
        let header = [&MAGIC[..], &version.to_le_bytes(), &length.to_le_bytes(), &hash.to_le_bytes()];
        bytes[..HEADER_BYTES].copy_from_slice(&header.concat());
        Self::from_bytes(bytes)
    }

    pub fn open(path: &Path) -> Result<Self, PackError> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        let length = file.metadata()?.len();
        // So that a huge file, or one of another kind, is refused unread.
        (&mut file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
        check_header(&bytes, length)?;
        bytes.try_reserve_exact(length as usize).map_err(io::Error::from)?;
        file.take(length).read_to_end(&mut bytes)?;
        Self::from_bytes(bytes)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, PackError> {
        if check_header(&bytes, bytes.len() as u64)? != xxh3_64(&bytes[HEADER_BYTES..]) {
            return Err(PackError::Damaged);
        }
        let (mut files, mut rest) = (BTreeMap::new(), &bytes[HEADER_BYTES..]);
        while !rest.is_empty() {
            let (path, contents): (&str, &[u8]);
            ((path, contents), rest) = postcard::take_from_bytes(rest).map_err(|_| PackError::Damaged)?;
            check_file(path, contents)?;
            let end = bytes.len() - rest.len();
            if files.insert(path.to_owned(), end - contents.len()..end).is_some() {
                return Err(PackError::Damaged);
            } else if files.len() > limits::FILES {
                return Err(PackError::TooManyFiles);
            }
        }
        Ok(Self { bytes, files })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn file(&self, path: &str) -> Option<&[u8]> {
        Some(&self.bytes[self.files.get(path)?.clone()])
    }
}

impl std::fmt::Debug for Pack {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "a pack of {} files", self.files.len())
    }
}

/// Written all at once, where serde would write a slice byte by byte.
struct Contents<'a>(&'a [u8]);

impl serde::Serialize for Contents<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}
