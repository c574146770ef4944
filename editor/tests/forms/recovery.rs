//! Unsaved edits are offered to their game after a crash, wherever its directory is by then.

use crate::shell::{Window, edited};
use crate::support::{HEAVY, HEAVY_PATH, read, scratch_game, write};
use eframe::App;
use egui::{Key, Modifiers};
use std::fs;
use std::path::Path;
use tempfile::tempdir;

#[track_caller]
fn assert_restores(home: &Path, game: &Path, expected: &str) {
    let mut window = Window::on(home, game);
    window.click("Restore edits");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(read(game, HEAVY_PATH), expected);
}

#[test]
fn edits_are_offered_after_crash_and_move() {
    let (home, game, parent) = (tempdir().unwrap(), scratch_game(), tempdir().unwrap());
    Window::on(home.path(), game.path()).edit_and_wait();
    let moved = parent.path().join("moved");
    fs::rename(game.path(), &moved).unwrap();
    write(&moved, HEAVY_PATH, HEAVY.replace("ticks = 14", "ticks = 20"));
    assert_restores(home.path(), &moved, &edited().replace("ticks = 14", "ticks = 20"));
}

#[test]
fn edits_are_offered_to_a_copy_only_when_original_is_gone() {
    for has_id in [true, false] {
        let (home, [game, copy, unrelated]) = (tempdir().unwrap(), [(); 3].map(|()| scratch_game()));
        let mut settings: toml::Table = read(game.path(), "game.toml").parse().unwrap();
        if !has_id {
            settings.remove("id").unwrap();
            fs::remove_file(unrelated.path().join(HEAVY_PATH)).unwrap();
        }
        [&game, &copy].into_iter().for_each(|it| write(it.path(), "game.toml", settings.to_string()));
        Window::on(home.path(), game.path()).edit_and_wait();
        assert!(!Window::on(home.path(), copy.path()).has("Restore edits"));
        let renamed = tempdir().unwrap();
        fs::remove_dir(renamed.path()).unwrap();
        fs::rename(game.path(), renamed.path()).unwrap();
        assert!(!Window::on(home.path(), copy.path()).has("Restore edits"));
        // As after a move to another drive.
        drop(renamed);
        assert!(!Window::on(home.path(), unrelated.path()).has("Restore edits"));
        assert!(Window::on(home.path(), copy.path()).has("They were made in"));
        assert_restores(home.path(), copy.path(), &edited());
    }
}

#[test]
fn failed_save_into_missing_directory_keeps_recovery_file() {
    let (home, game, parent) = (tempdir().unwrap(), scratch_game(), tempdir().unwrap());
    let mut window = Window::on(home.path(), game.path());
    window.edit_and_wait();
    let moved = parent.path().join("moved");
    fs::rename(game.path(), &moved).unwrap();
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.has("nothing was saved") && !game.path().exists());
    drop(window);
    assert_restores(home.path(), &moved, &edited());
}

#[test]
fn format_1_recovery_file_is_offered_at_its_path_and_after_a_rename() {
    for is_renamed in [false, true] {
        let (home, game) = (tempdir().unwrap(), scratch_game());
        let path = game.path().canonicalize().unwrap();
        let path = if is_renamed { path.with_file_name("old name") } else { path };
        let hash = kumite_engine::hash::hash_of(&path.as_os_str().as_encoded_bytes());
        let contents = serde_json::json!([{ "path": HEAVY_PATH, "read": HEAVY, "text": edited() }]);
        write(home.path(), &format!("unsaved/{hash:016x}/1799499000000000000-1.json"), contents.to_string());
        assert_restores(home.path(), game.path(), &edited());
    }
}

#[test]
fn exit_without_close_request_keeps_text_being_typed() {
    let (home, game) = (tempdir().unwrap(), scratch_game());
    let mut window = Window::on(home.path(), game.path());
    window.type_damage();
    window.0.state_mut().on_exit(None);
    drop(window);
    assert_restores(home.path(), game.path(), &edited());
}
