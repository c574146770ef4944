//! Renaming and deleting reach what inherits, and nothing else.

use crate::support::{HEAVY, HEAVY_PATH, scratch_game, write};
use kumite::document::{Document, Edit, KeyPath, MoveEdit, MoveRef, Subject};

const HEIR: &str = "characters/heir/fighter.toml";
const OVERRIDE: &str = "characters/heir/moves/heavy.toml";

/// The text of the last of these files after some edits.
fn after(files: &[(&str, &str)], edits: impl IntoIterator<Item = Edit>) -> String {
    let game = scratch_game();
    write(game.path(), HEIR, "format = 1\nextends = 'probe'\n");
    files.iter().for_each(|(path, text)| write(game.path(), path, text));
    let mut document = Document::open(game.path()).unwrap();
    edits.into_iter().for_each(|edit| document.apply(&edit).unwrap());
    document.loader().sources().text(files[files.len() - 1].0).unwrap().to_string()
}

fn heavy() -> MoveRef {
    MoveRef::new("probe", "heavy")
}

fn rename(subject: Subject, table: KeyPath, from: &str) -> Edit {
    Edit::RenameKey { subject, table, from: from.into(), to: "new".into() }
}

fn jab() -> String {
    HEAVY.replace("5C", "5A").replace("\"special\"", "\"heavy\"")
}

#[test]
fn a_move_that_extends_another_follows_its_hit_and_its_label() {
    let labelled = HEAVY.replace("hit = \"punch\"", "hit = \"punch\"\nlabel = \"fist\"");
    let heir = "extends = 'heavy'\ncancels = [{ during = \"fist\" }]\n[hits.punch]\ndamage = 5\n";
    for path in [OVERRIDE, "characters/probe/moves/lighter.toml"] {
        let edits = [
            rename(Subject::Move(heavy()), KeyPath::of("hits"), "punch"),
            Edit::Move(heavy(), MoveEdit::Label { frame: 1, label: Some("arm".into()) }),
        ];
        let text = after(&[(HEAVY_PATH, &labelled), (path, heir)], edits);
        assert_eq!(text, heir.replace("punch", "new").replace("fist", "arm"));
    }
}

#[test]
fn frames_follow_a_renamed_cell_of_an_atlas() {
    let sheet = "format = 1\nextends = 'common'\n[sheets.atlas]\nimage = '../kai/sprites/idle.png'\n\
                 rects.fist = { rect = [0, 0, 8, 8], origin = [0, 0] }\n";
    let files =
        [("characters/probe/fighter.toml", sheet), (HEAVY_PATH, &HEAVY.replace("idle:1", "atlas:fist"))];
    let table = KeyPath::of("sheets").field("atlas").field("rects");
    let text = after(&files, [rename(Subject::Fighter("probe".into()), table, "fist")]);
    assert_eq!(text, HEAVY.replace("idle:1", "atlas:new"));
}

#[test]
fn a_rename_reaches_a_fighter_whose_folder_is_spelled_as_macos_spells_it() {
    let files = [
        ("characters/re\u{301}my/fighter.toml", "format = 1\nextends = 'probe'\n"),
        ("characters/re\u{301}my/moves/jab.toml", &jab()),
    ];
    let text = after(&files, [Edit::RenameMove { moved: heavy(), to: "new".into() }]);
    assert_eq!(text, jab().replace("\"heavy\"", "\"new\""));
}

#[test]
fn a_broken_file_stops_a_rename_only_if_it_could_name_the_move() {
    let game = scratch_game();
    for (broken, is_renamed) in [("next = 'heavy'\n[[", false), ("next = 'stand'\n[[", true)] {
        write(game.path(), "characters/probe/moves/half.toml", broken);
        let edit = Edit::RenameMove { moved: heavy(), to: "new".into() };
        assert_eq!(Document::open(game.path()).unwrap().apply(&edit).is_ok(), is_renamed, "{broken}");
    }
}

#[test]
fn an_heir_with_a_move_of_its_own_keeps_its_cancels_into_it() {
    let files = [(OVERRIDE, HEAVY), ("characters/heir/moves/jab.toml", &jab())];
    assert_eq!(after(&files, [Edit::DeleteMove(heavy())]), jab());
}

#[test]
fn a_move_is_deleted_while_another_names_it_outside_any_cancel() {
    let slip = "into = 'heavy'\n[[frames]]\nticks = 1\n";
    assert_eq!(after(&[("characters/probe/moves/slip.toml", slip)], [Edit::DeleteMove(heavy())]), slip);
}

#[test]
fn move_in_a_subdirectory_is_edited_renamed_and_exported_in_place() {
    let (game, path) = (scratch_game(), "characters/probe/moves/normals/jab.toml");
    write(game.path(), path, jab());
    let (mut document, moved) = (Document::open(game.path()).unwrap(), MoveRef::new("probe", "jab"));
    document.apply(&Edit::set(&moved, KeyPath::of("gain"), 7)).unwrap();
    document.apply(&Edit::RenameMove { moved, to: "poke".into() }).unwrap();
    let pack = kumite::export::pack(document.loader()).unwrap();
    let paths = Vec::from_iter(pack.paths().filter(|path| path.starts_with("characters/probe/moves/")));
    assert_eq!(paths, [HEAVY_PATH, "characters/probe/moves/normals/poke.toml"]);
    assert!(str::from_utf8(pack.file(paths[1]).unwrap()).unwrap().contains("gain = 7"));
}
