//! Fights recorded with the first release, which every later one must reproduce. See `format-1/README.md`.

mod outcome;
#[path = "../support/program.rs"]
mod program;
mod replays;
mod traces;

use kumite_runtime::Loader;
use kumite_runtime::atomic::write_folder;
use kumite_runtime::pack::Pack;
use outcome::Coverage;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const STARTER_FIGHTERS: [&str; 4] = ["kai", "mira", "bruno", "suzu"];

fn get_corpus_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/format-1")
}

fn load_pack(name: &str) -> Loader {
    Loader::open(&get_corpus_directory().join(name)).unwrap()
}

fn unpack(name: &str) -> TempDir {
    let pack = Pack::open(&get_corpus_directory().join(name)).unwrap();
    let directory = tempfile::tempdir().unwrap();
    write_folder(directory.path(), pack.paths().map(|path| (path, pack.file(path).unwrap()))).unwrap();
    directory
}

/// The starter game under rules that reach the shared moves that its own never start.
fn create_variant_game() -> TempDir {
    let directory = unpack("starter.kumite");
    std::fs::copy(get_corpus_directory().join("variant.toml"), directory.path().join("game.toml")).unwrap();
    directory
}

/// Each `fighter/move` of the starter fighters that is not in `coverage`.
fn find_uncovered_moves(coverage: &Coverage) -> Vec<String> {
    let loader = load_pack("starter.kumite");
    let fighters = STARTER_FIGHTERS.map(|id| loader.game().fighter(id).unwrap());
    let moves = fighters
        .iter()
        .flat_map(|fighter| fighter.moves.iter().map(|entry| format!("{}/{}", *fighter.id, entry.id)));
    moves.filter(|name| !coverage.contains(name)).collect()
}

#[test]
fn released_games_open_without_diagnostics_as_packs_and_as_directories() {
    for name in ["starter.kumite", "arcade.kumite"] {
        let directory = unpack(name);
        for loader in [load_pack(name), Loader::open(directory.path()).unwrap()] {
            let diagnostics = loader.game().diagnostics.iter().cloned().chain(loader.check_assets());
            assert_eq!(Vec::from_iter(diagnostics.map(|diagnostic| diagnostic.brief())), [""; 0]);
        }
    }
}

#[test]
fn released_files_pack_to_the_same_bytes() {
    let released = Pack::open(&get_corpus_directory().join("starter.kumite")).unwrap();
    let files = released.paths().map(|path| (path.to_owned(), released.file(path).unwrap().to_vec()));
    assert!(Pack::of(&files.collect()).unwrap().bytes() == released.bytes());
}
