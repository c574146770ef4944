//! Writing so that a crash leaves the old thing or the new one, and never half of either.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;
use tempfile::{Builder, NamedTempFile};

const SCRATCH_PREFIX: &str = ".kumite-";
const SCRATCH_SUFFIX: &str = ".partial";
/// No write takes this long, so a scratch file that is older belongs to no running program.
const ABANDONED: Duration = Duration::from_secs(60 * 60);

fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A hidden name, so that nothing takes it for part of a game, with the permissions of any new file.
fn scratch(#[cfg_attr(not(unix), expect(unused_variables))] mode: u32) -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(SCRATCH_PREFIX).suffix(SCRATCH_SUFFIX);
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    builder
}

/// Deletes what killed writes have left in a folder. What cannot be deleted is tried again next time.
pub fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_scratch = |name: &str| name.starts_with(SCRATCH_PREFIX) && name.ends_with(SCRATCH_SUFFIX);
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_str().is_some_and(is_scratch) && age() > Some(ABANDONED) {
            fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path())).ok();
        }
    }
}

/// Fails if `path` is a file that the user may not write. A rename would replace it regardless.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let is_denied = || {
        let opened = fs::File::options().write(true).open(path);
        opened.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    };
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() && (metadata.permissions().readonly() || is_denied()) => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only: make it writable first"))
        }
        _ => Ok(()),
    }
}

/// The bytes, safely on disk beside `path`, ready to be renamed over it.
pub fn stage_file(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    check_writable(path)?;
    fs::create_dir_all(parent_of(path))?;
    let mut staged = scratch(0o666).tempfile_in(parent_of(path))?;
    if let Ok(existing) = fs::metadata(path) {
        staged.as_file().set_permissions(existing.permissions())?;
    }
    staged.write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = stage_file(path, bytes).and_then(|staged| Ok(staged.persist(path)?));
    written.map(drop).with_context(|| format!("cannot write `{}`", path.display()))
}

/// Makes a folder of these files all at once. It must be new, or hold nothing but hidden things.
///
/// In an existing directory the first of `files` appears last, so it should be the one that readers look for.
pub fn write_folder<P: AsRef<Path>, B: AsRef<[u8]>>(
    path: &Path,
    files: impl IntoIterator<Item = (P, B)>,
) -> Result<()> {
    let is_hidden = |entry: fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let exists = path.symlink_metadata().is_ok();
    let vacant = !exists || fs::read_dir(path).is_ok_and(|entries| entries.flatten().all(is_hidden));
    ensure!(
        vacant,
        "`{}` already has files in it, and nothing was written: choose a new name",
        path.display()
    );
    let write = || -> io::Result<()> {
        // An existing folder may be somebody's working directory, so it is filled and not replaced.
        let home = if exists { path } else { parent_of(path) };
        fs::create_dir_all(home)?;
        let staged = scratch(0o777).tempdir_in(home)?;
        let mut top_level_names = Vec::new();
        for (name, bytes) in files {
            let top_level_name = name.as_ref().iter().next().unwrap_or_default().to_owned();
            if !top_level_names.contains(&top_level_name) {
                top_level_names.push(top_level_name);
            }
            let file = staged.path().join(name);
            fs::create_dir_all(parent_of(&file))?;
            fs::write(file, bytes)?;
        }
        if !exists {
            return fs::rename(staged.path(), path);
        }
        for (index, name) in top_level_names.iter().enumerate().rev() {
            fs::rename(staged.path().join(name), path.join(name)).inspect_err(|_| {
                for moved in &top_level_names[index + 1..] {
                    fs::rename(path.join(moved), staged.path().join(moved)).ok();
                }
            })?;
        }
        Ok(())
    };
    write().with_context(|| format!("cannot write `{}`", path.display()))
}
