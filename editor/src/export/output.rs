//! An export's files, zipped and put on disk.

use anyhow::{Context, Result, ensure};
use kumite_runtime::atomic;
use rayon::prelude::*;
use std::borrow::Cow;
use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

pub(crate) struct File<'a> {
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
    pub is_program: bool,
}

impl<'a> File<'a> {
    pub fn plain(name: &str, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), is_program: false }
    }

    pub fn program(name: &str, bytes: Vec<u8>) -> Self {
        Self { is_program: true, ..Self::plain(name, bytes) }
    }

    fn mode(&self) -> u32 {
        if self.is_program { 0o755 } else { 0o644 }
    }

    fn is_at(&self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|about| about.is_file() && about.len() == self.bytes.len() as u64)
            && fs::read(path).is_ok_and(|bytes| bytes == *self.bytes)
    }
}

/// The files that an export would write over, and was not told that it may.
#[derive(Debug, thiserror::Error)]
#[error("`{}` is already there and differs, so nothing was written", .0[0].display())]
pub struct InTheWay(pub Vec<PathBuf>);

/// With no clock in it, and with executable bits whichever system makes it. `top` begins each name.
pub(super) fn zip(top: &str, files: &[File], level: i64) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(level))
        .last_modified_time(DateTime::default())
        .system(System::Unix);
    // Each is squeezed into a zip of its own, so that the player and the pack have a core each.
    let alone = |file: &File| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(format!("{top}{}", file.name), options.unix_permissions(file.mode()))?;
        zip.write_all(&file.bytes)?;
        Ok(zip.finish_into_readable()?)
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for part in files.par_iter().map(alone).collect::<Result<Vec<_>>>()? {
        zip.merge_archive(part)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Writes these files below `out`, and touches no others. All are on disk before any takes its name.
pub(crate) fn write(out: &Path, files: &[File], replace: bool) -> Result<()> {
    let placed: Vec<(&File, PathBuf)> = files.iter().map(|file| (file, out.join(&file.name))).collect();
    let cannot_write = |path: &Path| format!("cannot write `{}`", path.display());
    let mut in_the_way = Vec::new();
    for (file, path) in &placed {
        ensure!(!path.is_dir(), "{}: a folder has that name", cannot_write(path));
        if !replace && path.symlink_metadata().is_ok() && !file.is_at(path) {
            in_the_way.push(path.clone());
        }
    }
    ensure!(in_the_way.is_empty(), InTheWay(in_the_way));
    let staged = placed.iter().map(|(file, path)| stage(file, path).with_context(|| cannot_write(path)));
    for (staged, (_, path)) in staged.collect::<Result<Vec<_>>>()?.into_iter().zip(&placed) {
        staged.persist(path).map_err(io::Error::from).with_context(|| cannot_write(path))?;
    }
    Ok(())
}

fn stage(file: &File, path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let staged = atomic::stage_file(path, &file.bytes)?;
    #[cfg(unix)]
    if file.is_program {
        staged.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(file.mode()))?;
    }
    Ok(staged)
}
