//! Exporting a game, and playing what was exported.

#[path = "../support/mod.rs"]
mod support;

mod command;
mod dialog;
mod notices;
mod packs;

#[cfg(target_os = "linux")]
mod end_to_end;

use kumite::export::Players;
use kumite_runtime::pack::PLAYER_STAMP;
use std::path::Path;
use support::program::{Ran, kumite};
use support::write;

fn export(game: &Path, target: &str, out: &Path, more: &[&str]) -> Ran {
    let ran =
        kumite(game, &[&["export", ".", "--target", target, "--out", out.to_str().unwrap()], more].concat());
    assert!(ran.out.is_empty());
    ran
}

/// Files that begin as each system's players do, and are small.
fn stand_in_players(folder: &Path) -> Players {
    let mut windows = vec![0; 200];
    windows[..2].copy_from_slice(b"MZ");
    windows[0x3c] = 64;
    windows[64..68].copy_from_slice(b"PE\0\0");
    windows[64 + 92] = 3;
    for (path, start) in [
        ("linux/kumite-play", &b"\x7fELF"[..]),
        ("windows/kumite-play.exe", &windows),
        ("web/kumite-play_bg.wasm", b"\0asm"),
        ("web/kumite-play.js", b"// "),
    ] {
        write(folder, &format!("players/{path}"), [start, PLAYER_STAMP.as_bytes()].concat());
    }
    Players(folder.into())
}

/// Changes a key of `game.toml`. The value is TOML.
fn set(game: &Path, key: &str, value: &str) {
    set_in(game, "game.toml", key, value);
}

fn set_in(game: &Path, path: &str, key: &str, value: &str) {
    let mut file: toml_edit::DocumentMut = support::read(game, path).parse().unwrap();
    *key.split('.').fold(file.as_item_mut(), |item, key| &mut item[key]) = value.parse().unwrap();
    write(game, path, file.to_string());
}
