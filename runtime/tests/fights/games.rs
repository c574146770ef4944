//! The games that the tests play, each read once.

use kumite_engine::{Compiler, Game, Rules, Sources};
use kumite_runtime::{GameFolder, Loader};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

fn beside_the_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fights").join(path)
}

/// The starter game, with whatever fighters it has.
pub static REPOSITORY: LazyLock<Loader> =
    LazyLock::new(|| Loader::open(&beside_the_tests("../../..")).unwrap());

/// The starter game's rules, shared moves and first stage, with `probe` as its only fighter.
pub static PROVING_GROUND: LazyLock<Sources> = LazyLock::new(|| {
    let mut sources = Sources::default();
    let kept = ["game.toml", "characters/common/", "stages/dojo/"];
    for (path, source) in GameFolder::open(&beside_the_tests("../../..")).unwrap().scan().unwrap().iter() {
        if kept.iter().any(|start| path.starts_with(start)) {
            sources.insert(path, source.clone());
        }
    }
    let probe = beside_the_tests("fighters/probe");
    sources.insert_text("characters/probe/fighter.toml", read(&probe.join("fighter.toml")));
    for file in probe.join("moves").read_dir().unwrap().map(Result::unwrap) {
        let path = format!("characters/probe/moves/{}", file.file_name().display());
        sources.insert_text(&path, read(&file.path()));
    }
    sources
});

/// A whole game of another school, whose one fighter is `acrobat`.
pub static ARCADE: LazyLock<Sources> =
    LazyLock::new(|| GameFolder::open(&beside_the_tests("arcade")).unwrap().scan().unwrap());

fn read(file: &Path) -> String {
    std::fs::read_to_string(file).unwrap()
}

/// Compiles a game that must have no errors. One compiler serves all, so that little is compiled twice.
pub fn compile(sources: &Sources) -> Game {
    static COMPILER: LazyLock<Mutex<Compiler>> = LazyLock::new(Mutex::default);
    let game = COMPILER.lock().unwrap_or_else(PoisonError::into_inner).compile(sources);
    let errors: Vec<String> = game.errors().map(ToString::to_string).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
    game
}

/// The test fighters' matches, and then every pairing of the repository's roster, in one order.
pub fn pairings() -> Vec<Rules> {
    let starter = REPOSITORY.game();
    let ids = || starter.roster().map(|fighter| fighter.id.as_str());
    let roster = ids()
        .enumerate()
        .flat_map(|(done, first)| ids().skip(done).map(move |second| starter.versus([first, second], None)));
    let tests = [(&PROVING_GROUND, "probe"), (&ARCADE, "acrobat")];
    let tests = tests.into_iter().map(|(sources, id)| compile(sources).versus([id; 2], None));
    tests.chain(roster).map(Result::unwrap).collect()
}
