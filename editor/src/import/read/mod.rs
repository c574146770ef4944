//! From a file or a folder to [`Artwork`].

mod aseprite;
mod atlas;
mod blend;
mod cels;
pub(super) mod files;
mod grid;
mod images;
mod key;
mod timeline;

pub use grid::{Survey, Verdict};
pub use images::CellUnclear;
pub use key::Key;

use super::artwork::{Artwork, Budget, Clip, Form, MOST_FRAMES};
use super::names::{self, Taken};
use super::{Skipped, role};
use crate::progress::Progress;
use anyhow::{Context, Result, bail, ensure};
use atlas::Atlas;
use files::{Files, Kind};
use kumite_engine::compile::fold;
use kumite_engine::limits;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// How to read what the files themselves do not say. Whatever is left out is found from the pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub cell: Option<[u32; 2]>,
    pub key: Key,
    pub rows: Option<Rows>,
}

impl Reading {
    /// Takes from `fallback` whatever `self` leaves to be found.
    pub fn or(self, fallback: Self) -> Self {
        let key = if self.key == Key::Found { fallback.key } else { self.key };
        Self { cell: self.cell.or(fallback.cell), key, rows: self.rows.or(fallback.rows) }
    }
}

/// What the rows of a grid are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Rows {
    /// Each row is an animation.
    Separate,
    /// One animation runs through them all.
    Joined,
}

struct Reader<'a> {
    files: &'a Files,
    options: Reading,
    artwork: Artwork,
    frames: usize,
    budget: Budget,
    progress: &'a Progress,
}

/// Two numbers, as in `96x64` or `48,60`.
pub fn parse_pair<T: std::str::FromStr>(text: &str) -> Option<[T; 2]> {
    let (first, second) = text.split_once(['x', 'X', '×', ','])?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

pub fn parse_cell(text: &str) -> Result<[u32; 2], &'static str> {
    parse_pair(text).filter(|cell| !cell.contains(&0)).ok_or("write a width and a height, such as 96x64")
}

/// A packed image cannot be cut without its JSON, so it stands for one beside it that names it.
fn open(source: &Path, options: Reading) -> Result<Files> {
    let files = Files::open(source)?;
    let Some(image) =
        files.of_kind(Kind::Image).next().filter(|_| source.is_file() && options.cell.is_none())
    else {
        return Ok(files);
    };
    let names_it = |json: &String| {
        let atlas = files.read(json).and_then(|bytes| Atlas::parse(&bytes)).ok().flatten();
        atlas.and_then(|it| it.images(&files, json).ok()).is_some_and(|all| all.iter().any(|it| it == image))
    };
    match files.beside(Kind::Json).into_iter().find(names_it) {
        Some(json) => Files::open(&files.on_disk(&json)),
        None => Ok(files),
    }
}

/// Decodes a source.
pub fn read(source: &Path, options: Reading, progress: &Progress) -> Result<Artwork> {
    ensure!(options.cell.is_none_or(|cell| !cell.contains(&0)), "a cell is at least 1 pixel each way");
    let files = &open(source, options)?;
    progress.begin("Reading", files.paths.len());
    let (artwork, budget) = Default::default();
    let mut reader = Reader { files, options, artwork, frames: 0, budget, progress };
    let used = reader.described()?;
    let images: Vec<&str> = files.of_kind(Kind::Image).filter(|path| !used.contains(*path)).collect();
    reader.images(&images)?;
    for path in files.of_kind(Kind::Foreign) {
        reader.skip(path, "this kind of file is not read: unpack it, or export it as PNG");
    }
    reader.drop_copies();
    let mut artwork = reader.artwork;
    // Blank frames with durations are still an animation, whose pictures may come later.
    if artwork.clips.iter().all(|clip| clip.form >= Form::Files && clip.visible().next().is_none()) {
        let why = artwork.skipped.first().map(|it| format!(" (`{}`: {})", it.file, it.reason));
        bail!(
            "`{}` has no art{}: name PNG or BMP images, an Aseprite file, or an atlas's JSON",
            source.display(),
            why.unwrap_or_default()
        );
    }
    let mut taken = Taken::default();
    for clip in &mut artwork.clips {
        clip.name = taken.take_like(&clip.name, |number| format!("{} ({number})", clip.name));
    }
    Ok(artwork)
}

/// Every file whose change would change what [`read`] gives.
pub fn files_of(source: &Path, options: Reading) -> Result<Vec<PathBuf>> {
    let files = open(source, options)?;
    let mut paths = files.paths.clone();
    if let [only] = files.paths.as_slice()
        && files::kind_of(only) == Some(Kind::Json)
        && let Some(atlas) = Atlas::parse(&files.read(only)?)?
    {
        paths.extend(atlas.images(&files, only)?);
    }
    Ok(paths.iter().map(|path| files.on_disk(path)).collect())
}

impl Reader<'_> {
    fn skip(&mut self, file: &str, reason: impl Into<String>) {
        self.artwork.skipped.push(Skipped { file: file.into(), line: None, reason: reason.into() });
    }

    /// Keeps an animation, in parts if it is longer than a move can be.
    fn add(&mut self, clip: Clip) -> Result<()> {
        self.frames += clip.order.len();
        ensure!(self.frames <= MOST_FRAMES, "there are more than {MOST_FRAMES} frames in all");
        ensure!(self.artwork.clips.len() < limits::MOVES, "there are more than {} animations", limits::MOVES);
        let name = clip.name.replace(char::is_control, " ");
        let name = name[..name.floor_char_boundary(200)].to_string();
        if clip.frames.is_empty() {
            self.skip(&clip.file, format!("`{name}` is blank"));
        } else if clip.order.len() <= limits::FRAMES {
            self.artwork.clips.push(Clip { name, ..clip });
        } else {
            for part in clip.order.chunks(limits::FRAMES) {
                let frames = part.iter().map(|&index| clip.frames[index].clone()).collect();
                self.artwork.clips.push(Clip::new(&name, &clip.file, clip.form, frames));
            }
        }
        Ok(())
    }

    /// Reads the files that describe their own frames, and gives the images that they account for.
    fn described(&mut self) -> Result<HashSet<String>> {
        let files = self.files;
        let twin = |path: &str| (fold(names::folder(path)), fold(names::stem(path)));
        let sources: HashMap<_, &str> =
            files.of_kind(Kind::Aseprite).map(|path| (twin(path), path)).collect();
        let mut used = HashSet::new();
        for path in files.of_kind(Kind::Aseprite) {
            let read = files.read(path).and_then(|bytes| self.aseprite(path, &bytes));
            read.with_context(|| format!("cannot read `{path}`"))?;
            self.progress.advance(1)?;
        }
        for path in files.of_kind(Kind::Json) {
            let mut read = || {
                let Some(atlas) = Atlas::parse(&files.read(path)?)? else {
                    self.skip(path, "it is not an atlas from Aseprite or TexturePacker");
                    return Ok(());
                };
                used.extend(atlas.images(files, path)?);
                match sources.get(&twin(path)) {
                    Some(source) => self.skip(path, format!("it is an export of `{source}`")),
                    None => self.atlas(path, atlas)?,
                }
                anyhow::Ok(())
            };
            read().with_context(|| format!("cannot read `{path}`"))?;
            self.progress.advance(1)?;
        }
        for path in files.of_kind(Kind::Image) {
            if let Some(source) = sources.get(&twin(path)).filter(|_| used.insert(path.into())) {
                self.skip(path, format!("it is an export of `{source}`"));
            }
        }
        Ok(used)
    }

    /// Of art that is there in several forms, keeps the form that says most.
    fn drop_copies(&mut self) {
        let mut clips = std::mem::take(&mut self.artwork.clips);
        clips.sort_by_key(|clip| clip.form);
        // Which of the kept animations first had each picture, and each name.
        let (mut by_picture, mut by_name) = (HashMap::new(), HashMap::new());
        for clip in clips {
            let kept = &self.artwork.clips;
            let hashes: Vec<u64> = clip.visible().map(|frame| frame.picture.hash).collect();
            let namesake = by_name.get(&(names::slug(&clip.name).replace('_', ""), hashes.clone()));
            let is_anonymous = clip.form == Form::Row || !role::is_action(&clip.name);
            let better =
                |hash| by_picture.get(hash).map(|&it: &usize| &kept[it]).filter(|it| it.form < clip.form);
            let holder = hashes.iter().map(better).collect::<Option<Vec<_>>>().filter(|_| is_anonymous);
            let namesake = namesake.map(|&it: &usize| &kept[it]).filter(|it| it.file != clip.file);
            if let Some(original) = namesake.or(holder.and_then(|all| all.first().copied())) {
                let reason = format!("`{}` repeats `{}` of `{}`", clip.name, original.name, original.file);
                self.skip(&clip.file, reason);
                continue;
            }
            for &hash in &hashes {
                by_picture.entry(hash).or_insert(kept.len());
            }
            by_name.entry((names::slug(&clip.name).replace('_', ""), hashes)).or_insert(kept.len());
            self.artwork.clips.push(clip);
        }
    }
}
