//! The games that the peers bring.

use kumite_engine::{Compiler, Sources};
use kumite_runtime::GameFolder;
use kumite_runtime::net::Edition;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub static STARTER: LazyLock<Sources> =
    LazyLock::new(|| GameFolder::open(&repository()).unwrap().scan().unwrap());

/// The starter game, with matches of one round of four seconds.
pub static BRIEF: LazyLock<Sources> = LazyLock::new(|| {
    let rounds = [("wins = 2", "wins = 1"), ("seconds = 99", "seconds = 4"), ("intro = 100", "intro = 20")];
    let rounds = rounds.into_iter().chain([("pose = 150", "pose = 20")]);
    rounds.fold(STARTER.clone(), |sources, (old, new)| edited(&sources, "game.toml", old, new))
});

pub fn edited(sources: &Sources, path: &str, old: &str, new: &str) -> Sources {
    let (text, mut sources) = (sources.text(path).unwrap(), sources.clone());
    assert!(text.contains(old), "{path} has no `{old}`");
    sources.insert_text(path, text.replacen(old, new, 1));
    sources
}

pub fn appended(sources: &Sources, path: &str, more: &str) -> Sources {
    let (text, mut sources) = (sources.text(path).unwrap(), sources.clone());
    sources.insert_text(path, format!("{text}\n{more}\n"));
    sources
}

/// One compiler serves all, so that little is compiled twice.
pub fn edition(sources: &Sources) -> Edition {
    static COMPILER: LazyLock<Mutex<Compiler>> = LazyLock::new(Mutex::default);
    let game = COMPILER.lock().unwrap_or_else(PoisonError::into_inner).compile(sources);
    assert_eq!(game.errors().next().map(ToString::to_string), None);
    Edition::new(&game, sources).unwrap()
}

/// [`BRIEF`] in a folder of its own, with this added to its `game.toml`.
pub fn brief_folder(more: &str) -> tempfile::TempDir {
    let (folder, starter) = (tempfile::tempdir().unwrap(), GameFolder::open(&repository()).unwrap());
    for (path, _) in STARTER.iter() {
        let file = folder.path().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, starter.read(path).unwrap()).unwrap();
    }
    std::fs::write(folder.path().join("game.toml"), format!("{}\n{more}", BRIEF.text("game.toml").unwrap()))
        .unwrap();
    folder
}
