//! Undo and redo take back the designer's own edits, and nothing that another program has changed.

use crate::support::{Desk, HEAVY, HEAVY_PATH, read, scratch_game, write};
use egui::{Key, Modifiers};
use kumite::document::{Document, Edit, KeyPath, MoveEdit, MoveRef, Subject};
use std::path::Path;

const OTHER_PATH: &str = "characters/kai/moves/far_c.toml";

fn replace_on_disk(game: &Path, path: &str, from: &str, to: &str) {
    let text = read(game, path);
    assert!(text.contains(from), "`{from}` is not in {path}:\n{text}");
    write(game, path, text.replacen(from, to, 1));
}

fn change_externally(desk: &mut Desk, path: &str, from: &str, to: &str) {
    replace_on_disk(desk.game.path(), path, from, to);
    desk.editor_mut().reload(&[path.to_owned()].into());
    desk.settle();
}

fn create_heavy_ref() -> MoveRef {
    MoveRef::new("probe", "heavy")
}

fn undo_and_save(document: &mut Document) {
    document.reload(&[String::new()].into());
    document.undo().unwrap();
    document.save().unwrap();
}

#[test]
fn undo_keeps_external_change_to_another_file() {
    let mut desk = Desk::on("probe", "heavy");
    let earlier_edit = Edit::set(&MoveRef::new("kai", "far_c"), KeyPath::of("gain"), 7);
    desk.editor_mut().document.apply(&earlier_edit).unwrap();
    desk.ctrl(Key::S);
    desk.key(Key::CloseBracket);
    change_externally(&mut desk, OTHER_PATH, "gain = 7", "gain = 9");
    let expected = read(desk.game.path(), OTHER_PATH);
    desk.ctrl(Key::Z);
    desk.ctrl(Key::S);
    assert_eq!((desk.text(HEAVY_PATH), read(desk.game.path(), OTHER_PATH)), (HEAVY.into(), expected));
}

#[test]
fn undo_and_redo_keep_external_changes_to_other_keys() {
    for is_saved_first in [true, false] {
        let mut desk = Desk::on("probe", "heavy");
        desk.key(Key::CloseBracket);
        if is_saved_first {
            desk.ctrl(Key::S);
        }
        change_externally(&mut desk, HEAVY_PATH, "damage = 80", "damage = 60");
        desk.ctrl(Key::Z);
        desk.ctrl(Key::S);
        assert_eq!(read(desk.game.path(), HEAVY_PATH), HEAVY.replace("damage = 80", "damage = 60"));
        change_externally(&mut desk, HEAVY_PATH, "# a little thin", "# thinner");
        let expected = read(desk.game.path(), HEAVY_PATH).replace("ticks = 7", "ticks = 8");
        desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        desk.ctrl(Key::S);
        assert_eq!(read(desk.game.path(), HEAVY_PATH), expected);
    }
}

#[test]
fn undo_keeps_and_reports_external_change_to_same_key() {
    let mut desk = Desk::on("probe", "heavy");
    desk.key(Key::CloseBracket);
    desk.ctrl(Key::S);
    change_externally(&mut desk, HEAVY_PATH, "ticks = 8", "ticks = 5");
    desk.ctrl(Key::Z);
    assert!(desk.shows(&format!("`ticks` in {HEAVY_PATH}")), "{}", desk.editor().status());
    desk.ctrl(Key::S);
    assert_eq!(read(desk.game.path(), HEAVY_PATH), HEAVY.replace("ticks = 7", "ticks = 5"));
}

#[test]
fn undo_of_unsaved_edit_resolves_its_conflict() {
    let mut desk = Desk::on("probe", "heavy");
    desk.key(Key::CloseBracket);
    change_externally(&mut desk, HEAVY_PATH, "ticks = 7", "ticks = 5");
    assert!(desk.shows("Keep mine"));
    desk.ctrl(Key::Z);
    assert!(!desk.shows("Keep mine"));
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace("ticks = 7", "ticks = 5"));
}

/// Whichever edit is undone, the file must be as if only the external change had been made.
#[test]
fn every_edit_undoes_around_every_external_change() {
    let (subject, frames) = (Subject::from(&create_heavy_ref()), KeyPath::of("frames"));
    let new_frame = toml::Value::from(toml::toml! { ticks = 2 });
    let edits = [
        Edit::set(subject.clone(), KeyPath::frame(1, "ticks"), 4),
        Edit::set(subject.clone(), KeyPath::of("gain"), 7),
        Edit::Unset { subject: subject.clone(), key: KeyPath::of("hits").field("punch").field("guard") },
        Edit::Insert { subject: subject.clone(), list: frames.clone(), index: 1, value: new_frame },
        Edit::Remove { subject: subject.clone(), list: frames.clone(), index: 1 },
        Edit::Reorder { subject: subject.clone(), list: frames, from: 2, to: 1 },
        Edit::RenameKey { subject, table: KeyPath::of("hits"), from: "punch".into(), to: "fist".into() },
        Edit::RenameMove { moved: create_heavy_ref(), to: "strong".into() },
    ];
    let external_changes = [
        ("damage = 80", "damage = 60"),
        ("ticks = 14", "ticks = 15"),
        ("# Wind-up\n", "[[frames]]\nticks = 1\n\n# Wind-up\n"),
        ("class = \"normal\"\n", ""),
        ("\"special\", \"super\"", "\"special\""),
        ("# slow on purpose", "# too slow?"),
    ];
    let game = scratch_game();
    let mut document = Document::open(game.path()).unwrap();
    for (edit, (from, to)) in edits.iter().flat_map(|edit| external_changes.map(|change| (edit, change))) {
        write(game.path(), HEAVY_PATH, HEAVY);
        document.reload(&[HEAVY_PATH.to_owned()].into());
        document.apply(edit).unwrap();
        document.save().unwrap();
        let renamed_path = HEAVY_PATH.replace("heavy", "strong");
        let is_renamed = game.path().join(&renamed_path).exists();
        replace_on_disk(game.path(), if is_renamed { &renamed_path } else { HEAVY_PATH }, from, to);
        undo_and_save(&mut document);
        let (actual, expected) = (read(game.path(), HEAVY_PATH), HEAVY.replacen(from, to, 1));
        assert_eq!(actual.parse::<toml::Table>(), expected.parse(), "{edit:?} with `{to}`");
        assert!(actual.contains(to) && !game.path().join(&renamed_path).exists(), "{edit:?}:\n{actual}");
    }
}

#[test]
fn undo_of_override_keeps_external_change_to_its_file() {
    let (game, path) = (scratch_game(), "characters/heir/moves/heavy.toml");
    write(game.path(), "characters/heir/fighter.toml", "format = 1\nextends = \"probe\"\n");
    let (mut document, moved) = (Document::open(game.path()).unwrap(), MoveRef::new("heir", "heavy"));
    document.apply(&Edit::set(&moved, KeyPath::frame(0, "ticks"), 9)).unwrap();
    document.save().unwrap();
    replace_on_disk(game.path(), path, "ticks = 14", "ticks = 15");
    undo_and_save(&mut document);
    let table: toml::Table = read(game.path(), path).parse().unwrap();
    let ticks = [0, 1, 2].map(|index| KeyPath::frame(index, "ticks").get(&table).unwrap().as_integer());
    assert_eq!((ticks, table["extends"].as_str()), ([7, 3, 15].map(Some), Some("heavy")));
}

#[test]
fn undo_neither_deletes_a_modified_file_nor_restores_a_deleted_one() {
    let (game, copy_path) = (scratch_game(), "characters/probe/moves/copy.toml");
    let mut document = Document::open(game.path()).unwrap();
    document.apply(&Edit::Move(create_heavy_ref(), MoveEdit::AddHit("second".into()))).unwrap();
    let copy = MoveRef::new("probe", "copy");
    document.apply(&Edit::DuplicateMove { from: create_heavy_ref(), to: copy }).unwrap();
    document.save().unwrap();
    replace_on_disk(game.path(), copy_path, "damage = 80", "damage = 60");
    let expected = read(game.path(), copy_path);
    std::fs::remove_file(game.path().join(HEAVY_PATH)).unwrap();
    (0..2).for_each(|_| undo_and_save(&mut document));
    assert_eq!(read(game.path(), copy_path), expected);
    assert!(!game.path().join(HEAVY_PATH).exists());
}
