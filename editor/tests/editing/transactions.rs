//! A save changes all its files or none, and no reader sees part of one.

use crate::support::program::kumite;
use crate::support::{Desk, HEAVY, HEAVY_PATH, make_read_only, read, scratch_game, write};
use kumite::document::{Document, Edit};
use kumite_runtime::GameFolder;
use kumite_runtime::transaction::Transaction;
use kumite_runtime::watch::Watcher;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

const JOURNAL: &str = ".kumite-save.json";
/// Sorts after `HEAVY_PATH`, so a save reaches it second.
const LATER_PATH: &str = "characters/probe/moves/later.toml";

fn edit_text(document: &mut Document, path: &str, text: Option<&str>) {
    document.apply(&Edit::Text { path: path.into(), text: text.map(String::from) }).unwrap();
}

fn list_hidden_files(game: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(game).min_depth(1).into_iter().flatten();
    let hidden = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."));
    hidden.map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn failed_rename_rolls_back_writes_creations_and_deletions() {
    let game = scratch_game();
    let (created_path, deleted_path) = ("characters/probe/moves/new.toml", "characters/kai/moves/far_c.toml");
    let (files, original) = (GameFolder::open(game.path()).unwrap(), read(game.path(), deleted_path));
    let mut transaction = Transaction::new(&files);
    for path in [HEAVY_PATH, created_path, deleted_path, LATER_PATH, "screens.toml"] {
        transaction.stage_file(path, (path != deleted_path).then_some(b"# new\n")).unwrap();
    }
    // No system renames a file over a directory.
    fs::create_dir(game.path().join(LATER_PATH)).unwrap();
    let error = transaction.commit().unwrap_err().to_string();
    assert_eq!(error, format!("cannot write `{LATER_PATH}`, so nothing was saved"));
    assert_eq!((read(game.path(), HEAVY_PATH), read(game.path(), deleted_path)), (HEAVY.into(), original));
    assert!(!game.path().join(created_path).exists());
    assert_eq!(list_hidden_files(game.path()), [] as [PathBuf; 0]);
}

#[test]
fn save_that_cannot_replace_one_file_writes_none() {
    let game = scratch_game();
    let mut document = Document::open(game.path()).unwrap();
    [HEAVY_PATH, LATER_PATH].into_iter().for_each(|path| edit_text(&mut document, path, Some("# new\n")));
    fs::create_dir(game.path().join(LATER_PATH)).unwrap();
    document.keep_mine(LATER_PATH);
    assert!(document.save().unwrap_err().to_string().contains(LATER_PATH));
    assert_eq!((read(game.path(), HEAVY_PATH), document.unsaved().len()), (HEAVY.into(), 2));
}

#[test]
fn save_neither_replaces_nor_deletes_read_only_file() {
    let game = scratch_game();
    write(game.path(), LATER_PATH, HEAVY);
    make_read_only(&game.path().join(LATER_PATH));
    for text in [Some("# new\n"), None] {
        let mut document = Document::open(game.path()).unwrap();
        edit_text(&mut document, HEAVY_PATH, Some("# new\n"));
        edit_text(&mut document, LATER_PATH, text);
        let error = format!("{:#}", document.save().unwrap_err());
        assert!(error.contains(LATER_PATH) && error.contains("read-only"), "{error}");
        assert_eq!([HEAVY_PATH, LATER_PATH].map(|path| read(game.path(), path)), [HEAVY; 2]);
    }
}

/// The state after a kill between two renames.
fn write_interrupted_save(game: &Path) {
    write(game, "characters/probe/moves/.kumite-1", HEAVY);
    write(game, JOURNAL, format!(r#"[{{"path": "{LATER_PATH}", "staged": ".kumite-1"}}]"#));
    write(game, HEAVY_PATH, HEAVY.replace("5C", "6C"));
}

#[test]
fn commands_refuse_interrupted_save_until_editor_finishes_it() {
    let game = scratch_game();
    write_interrupted_save(game.path());
    for command in ["check .", "show . probe", "export . --target web --out out"] {
        kumite(game.path(), &Vec::from_iter(command.split(' '))).assert(1, "was interrupted");
    }
    Document::open(game.path()).unwrap();
    kumite(game.path(), &["check", "."]).assert(0, "no errors");
    assert_eq!(read(game.path(), LATER_PATH), HEAVY);
}

#[test]
fn watcher_withholds_changes_until_save_is_finished() {
    let game = scratch_game();
    let (sender, wakes) = std::sync::mpsc::channel();
    let wake = move || sender.send(()).unwrap_or_default();
    let mut watcher = Watcher::new(&GameFolder::open(game.path()).unwrap(), wake).unwrap();
    write_interrupted_save(game.path());
    let mut wait_for_changes = || {
        wakes.recv_timeout(Duration::from_secs(60)).unwrap();
        watcher.changed()
    };
    assert!(wait_for_changes().is_empty());
    Document::open(game.path()).unwrap();
    let mut changed = wait_for_changes();
    while !changed.contains(LATER_PATH) {
        changed.extend(wait_for_changes());
    }
    assert!(changed.contains(HEAVY_PATH));
}

#[test]
fn running_editor_finishes_interrupted_save_of_another_process() {
    let mut desk = Desk::on("probe", "heavy");
    write_interrupted_save(desk.game.path());
    desk.wait_until(|desk| desk.editor().document.loader().sources().text(LATER_PATH).is_some());
    assert_eq!((desk.text(LATER_PATH), desk.text(HEAVY_PATH)), (HEAVY.into(), HEAVY.replace("5C", "6C")));
}
