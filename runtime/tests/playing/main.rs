//! The player's window, and what it is made of: clock, keys, files, pictures and sound.

mod clicks;
mod clock;
mod controls;
mod files;
#[cfg(target_os = "linux")]
mod game_stores;
mod keys;
mod memory;
mod menus;
mod online;
mod pad_mappings;
mod pictures;
mod reloading;
mod replay_verification;
mod replays;
mod screensaver;
mod shared_files;
mod skin;
mod sound;
mod sound_devices;
mod stored;
mod training;
mod trials;
mod window;

use std::path::{Path, PathBuf};
use tempfile::TempDir;

const JAB_PATH: &str = "characters/probe/moves/jab.toml";
const JAB: &str =
    "input = \"5A\"\n\n[[frames]]\nticks = 2\nattack = [[0, 0, 400, 80]]\n\n[hits.main]\ndamage = 30\n";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn write(game: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(game.join(path).parent().unwrap()).unwrap();
    std::fs::write(game.join(path), bytes).unwrap();
}

/// The starter game's rules and default stage, with one fighter, `probe`, whose jab reaches across the screen.
fn scratch_game() -> TempDir {
    let (game, starter) =
        (tempfile::tempdir().unwrap(), kumite_runtime::GameFolder::open(&repository()).unwrap());
    for path in ["game.toml", "characters/common", "stages/dojo"]
        .into_iter()
        .flat_map(|part| starter.files_below(part))
    {
        write(game.path(), &path, starter.read(&path).unwrap());
    }
    write(game.path(), "characters/probe/fighter.toml", "format = 1\nextends = \"common\"\n");
    write(game.path(), JAB_PATH, JAB);
    game
}

/// The same with short rounds, and a jab that nothing blocks or survives.
fn quick_game() -> TempDir {
    let game = scratch_game();
    let rules = std::fs::read_to_string(game.path().join("game.toml")).unwrap();
    let quicker =
        [("intro = 100", "intro = 6"), ("pose = 150", "pose = 6"), ("slow_motion = 75", "slow_motion = 3")];
    write(game.path(), "game.toml", quicker.iter().fold(rules, |text, (old, new)| text.replace(old, new)));
    write(game.path(), JAB_PATH, JAB.replace("damage = 30", "damage = 1500\nguard = \"unblockable\""));
    game
}

/// Adds a fighter with no attacks.
fn add_fighter(game: &Path, id: &str) {
    write(game, &format!("characters/{id}/fighter.toml"), "format = 1\nextends = \"common\"\n");
}
