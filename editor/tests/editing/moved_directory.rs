//! The game's directory is renamed, moved or deleted under the editor.

use crate::support::{Desk, HEAVY, HEAVY_PATH, read, scratch_game, write};
use egui::Key;
use kumite::app::Command;
use kumite::document::{Document, Edit};
use std::fs;

#[test]
fn editor_follows_renamed_directory() {
    let mut desk = Desk::on("probe", "heavy");
    let (old_path, renamed) = (desk.game.path().to_owned(), tempfile::tempdir().unwrap());
    desk.key(Key::CloseBracket);
    fs::remove_dir(renamed.path()).unwrap();
    fs::rename(&old_path, renamed.path()).unwrap();
    desk.ctrl(Key::S);
    assert!(!old_path.exists());
    assert_eq!(read(renamed.path(), HEAVY_PATH), HEAVY.replace("ticks = 7", "ticks = 8"));
    write(renamed.path(), HEAVY_PATH, HEAVY.replace("ticks = 7", "ticks = 2"));
    desk.wait_until(|desk| desk.text(HEAVY_PATH).contains("ticks = 2"));
}

#[test]
fn save_follows_renamed_ancestor() {
    let parent = tempfile::tempdir().unwrap();
    kumite::starter::write(&parent.path().join("old/game")).unwrap();
    let mut document = Document::open(&parent.path().join("old/game")).unwrap();
    document.apply(&Edit::Text { path: HEAVY_PATH.into(), text: Some(HEAVY.into()) }).unwrap();
    fs::rename(parent.path().join("old"), parent.path().join("new")).unwrap();
    document.save().unwrap();
    assert!(!parent.path().join("old").exists());
    assert_eq!(read(&parent.path().join("new/game"), HEAVY_PATH), HEAVY);
}

#[test]
fn missing_directory_is_not_recreated_and_can_be_located() {
    let (mut desk, copy) = (Desk::on("probe", "heavy"), scratch_game());
    let new_path = "characters/probe/moves/new.toml";
    desk.editor_mut()
        .document
        .apply(&Edit::Text { path: new_path.into(), text: Some(HEAVY.into()) })
        .unwrap();
    fs::remove_dir_all(desk.game.path()).unwrap();
    let context = desk.harness.ctx.clone();
    desk.editor_mut().run(&context, Command::ExportGif);
    desk.settle();
    ["Save GIF", "Cancel"].into_iter().for_each(|label| desk.click(label));
    desk.ctrl(Key::S);
    assert!(!desk.game.path().exists());
    assert!(desk.editor().status().contains("nothing was saved"), "{}", desk.editor().status());
    desk.click("Locate the game…");
    desk.type_text(copy.path().to_str().unwrap());
    desk.key(Key::Enter);
    desk.ctrl(Key::S);
    assert_eq!(read(copy.path(), new_path), HEAVY);
    assert!(!desk.shows("Locate the game"));
}
