//! Which of a game's files players get, and the checks that they pass first.

use crate::plural::counted;
use anyhow::{Context, Result, ensure};
use kumite_engine::compile::{composed, fold};
use kumite_engine::{Diagnostic, Game, Source};
use kumite_runtime::pack::{self, Pack};
use kumite_runtime::{GameFolder, Loader};
use std::collections::BTreeMap;
use std::sync::Arc;

const FIGHTER_FILES: [&str; 4] = ["fighter.toml", "ai.toml", "combos.toml", "learned.toml"];

/// The errors that keep a game from being exported.
#[derive(Debug, thiserror::Error)]
#[error("the game has {}, and nothing was exported", counted(.0.len(), "error"))]
pub struct Faulty(pub Vec<Diagnostic>);

/// The game's pack. It is the same whichever system the files were saved or checked out on.
pub fn pack(loader: &Loader) -> Result<Arc<Pack>> {
    let game = loader.game();
    let errors: Vec<_> = game.errors().cloned().chain(loader.check_assets()).collect();
    ensure!(errors.is_empty(), Faulty(errors));
    ensure!(game.roster().next().is_some(), "the game has no fighter to choose: add one before exporting");
    let (mut files, mut size) = (BTreeMap::new(), 0);
    for (path, source) in loader.sources().iter().filter(|(path, _)| is_read(game, path)) {
        if let Source::Text(text) = source {
            files.insert(composed(path), text.replace("\r\n", "\n").into_bytes());
        }
    }
    for path in loader.assets_in_use().all() {
        let bytes = loader.folder().read(path).with_context(|| format!("cannot read `{path}`"))?;
        size += bytes.len() as u64;
        ensure!(size <= pack::MOST_BYTES, "cannot pack the game: {}", pack::PackError::TooLarge);
        files.insert(composed(path), bytes);
    }
    let pack = Arc::new(Pack::of(&files).context("cannot pack the game")?);
    // Players must get the game that was checked, so it is read back as they will read it.
    let packed = Loader::of(GameFolder::of_pack(pack::FILE_NAME.as_ref(), pack.clone()))?;
    let errors: Vec<_> = packed.game().errors().cloned().collect();
    ensure!(errors.is_empty(), Faulty(errors));
    Ok(pack)
}

/// Whether the game reads a text file at this path, as it does not a backup or a note.
fn is_read(game: &Game, path: &str) -> bool {
    let path = composed(path);
    let [top, id, rest @ ..] = &path.split('/').collect::<Vec<_>>()[..] else { return true };
    let rest: Vec<String> = rest.iter().map(|part| fold(part)).collect();
    match (&*fold(top), &rest[..]) {
        ("characters", [file]) => FIGHTER_FILES.contains(&file.as_str()) && game.fighter(id).is_ok(),
        ("characters", [moves, .., _]) => moves == "moves" && game.fighter(id).is_ok(),
        ("stages", [file]) => file == "stage.toml",
        _ => false,
    }
}
