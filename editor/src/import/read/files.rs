//! A source's files. Each is read through here, so that none outside its folder can be.

use crate::import::names;
use anyhow::{Context, Result, anyhow, bail, ensure};
use image::RgbaImage;
use kumite_engine::compile::{fold, join_inside};
use kumite_engine::limits;
use kumite_runtime::images;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MOST_FILES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Image,
    Aseprite,
    Json,
    /// Art that has to be exported before it can be imported.
    Foreign,
}

pub fn kind_of(path: &str) -> Option<Kind> {
    match fold(path.rsplit_once('.')?.1).as_str() {
        "png" | "bmp" => Some(Kind::Image),
        "ase" | "aseprite" => Some(Kind::Aseprite),
        "json" => Some(Kind::Json),
        "gif" | "jpg" | "jpeg" | "webp" | "tga" | "tif" | "tiff" | "pcx" | "psd" | "kra" | "xcf" | "svg"
        | "zip" | "rar" | "7z" => Some(Kind::Foreign),
        _ => None,
    }
}

/// A folder, and those of its files that are to be imported.
pub struct Files {
    root: PathBuf,
    /// From the folder with `/` between the parts, in natural order.
    pub paths: Vec<String>,
    /// Where each is on disk, whatever bytes its name has.
    located: HashMap<String, PathBuf>,
}

impl Files {
    /// A folder with everything below it, or one file.
    pub fn open(source: &Path) -> Result<Self> {
        let real = source.canonicalize().with_context(|| format!("cannot open `{}`", source.display()))?;
        if !real.is_dir() {
            let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let root = real.parent().unwrap_or(&real).into();
            return Ok(Self { root, located: [(name.clone(), real)].into(), paths: vec![name] });
        }
        let mut files = Self { root: real.clone(), paths: Vec::new(), located: HashMap::new() };
        let walk = WalkDir::new(&real).min_depth(1).into_iter().filter_entry(|entry| {
            !entry.file_name().as_encoded_bytes().starts_with(b".") && entry.file_name() != "__MACOSX"
        });
        for (count, entry) in walk.enumerate() {
            ensure!(count < MOST_FILES, "the folder has more than {MOST_FILES} files: name the art's own");
            let entry = entry?;
            let parts = entry.path().strip_prefix(&real)?.iter().map(|part| part.to_string_lossy());
            let path = parts.collect::<Vec<_>>().join("/");
            if entry.path_is_symlink() && entry.path().is_dir() {
                files.inside(entry.path()).with_context(|| format!("cannot read `{path}`"))?;
            } else if !entry.file_type().is_dir() && kind_of(&path).is_some() {
                files.located.insert(path.clone(), entry.into_path());
                files.paths.push(path);
            }
        }
        files.paths.sort_by(|a, b| natural(a, b));
        Ok(files)
    }

    /// What the artist called the folder.
    pub fn name(&self) -> String {
        self.root.file_name().map_or("art".into(), |name| name.to_string_lossy().into())
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str).filter(move |path| kind_of(path) == Some(kind))
    }

    /// The files of a kind that lie in the folder itself, whether or not they are to be imported.
    pub fn beside(&self, kind: Kind) -> Vec<String> {
        let entries = fs::read_dir(&self.root).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = names.filter(|name| kind_of(name) == Some(kind)).collect();
        names.sort();
        names
    }

    pub fn on_disk(&self, path: &str) -> PathBuf {
        self.located.get(path).cloned().unwrap_or_else(|| self.root.join(path))
    }

    fn inside(&self, path: &Path) -> Result<PathBuf> {
        let real = path.canonicalize()?;
        ensure!(real.starts_with(&self.root), "it is a link that leads outside the folder: copy it in");
        Ok(real)
    }

    fn open_file(&self, path: &str) -> Result<File> {
        let real = self.inside(&self.on_disk(path))?;
        let about = fs::metadata(&real)?;
        // Opening a pipe would wait for ever.
        ensure!(about.is_file(), "it is not an ordinary file");
        let limit = if kind_of(path) == Some(Kind::Json) { 32 << 20 } else { limits::ASSET_BYTES };
        ensure!(about.len() <= limit, "it is larger than the limit of {} MiB", limit >> 20);
        Ok(File::open(real)?)
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_file(path)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn image_size(&self, path: &str) -> Result<[u32; 2]> {
        images::size(BufReader::new(self.open_file(path)?))
    }

    pub fn image(&self, path: &str) -> Result<RgbaImage> {
        Ok(match images::decode(&self.read(path)?)? {
            images::Pixels::Direct(image) => image,
            indexed => indexed.to_rgba(),
        })
    }

    /// The file that another names, in any letter case and with `/` or `\`.
    pub fn named_by(&self, path: &str, written: &str) -> Result<String> {
        let inside = join_inside(names::folder(path), written);
        // Aseprite writes where the image was on the artist's machine.
        let beside = written.rsplit(['/', '\\']).next().and_then(|it| join_inside(names::folder(path), it));
        match [&inside, &beside].into_iter().flatten().find_map(|path| self.spelling(path)) {
            Some(found) => Ok(found),
            None if inside.is_none() => {
                bail!("its image `{written}` is outside its folder: put it beside it")
            }
            None => Err(anyhow!("its image `{written}` is missing: put it beside it")),
        }
    }

    /// A path from the folder as it is spelled on disk, if it is there in any letter case.
    pub fn spelling(&self, path: &str) -> Option<String> {
        if self.root.join(path).symlink_metadata().is_ok_and(|it| !it.is_dir()) {
            return Some(path.into());
        }
        path.split('/').try_fold(String::new(), |folder, part| {
            let entries = fs::read_dir(self.inside(&self.root.join(&folder)).ok()?).ok()?;
            let mut found = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
            let name = found.find(|name| fold(name) == fold(part))?;
            Some(if folder.is_empty() { name } else { format!("{folder}/{name}") })
        })
    }
}

/// `walk2` before `walk10`, with or without leading zeros.
pub fn natural(a: &str, b: &str) -> std::cmp::Ordering {
    // `natord` takes a number with a leading zero for a fraction.
    let unpadded = |name: &str| {
        let (mut plain, mut letters) = (String::new(), name.chars().peekable());
        while let Some(letter) = letters.next() {
            let leads = letter == '0' && !plain.ends_with(|it: char| it.is_ascii_digit());
            if !(leads && letters.peek().is_some_and(char::is_ascii_digit)) {
                plain.push(letter);
            }
        }
        plain
    };
    natord::compare_ignore_case(&unpadded(a), &unpadded(b)).then_with(|| a.cmp(b))
}
