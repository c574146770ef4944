//! Real artists' files. A test that reads them is ignored by default, and has `samples` in its path for `./dev test`.

use std::path::{Path, PathBuf};

/// The path of `name` in the directory that `KUMITE_SAMPLES` names.
pub fn find_sample(name: &str) -> PathBuf {
    let directory = std::env::var_os("KUMITE_SAMPLES").expect("KUMITE_SAMPLES is not set");
    let path = Path::new(&directory).join(name);
    assert!(path.exists(), "KUMITE_SAMPLES has no `{name}`");
    path
}
