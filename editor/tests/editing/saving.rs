//! A designer's work is never lost.

use crate::support::{Desk, HEAVY, HEAVY_PATH, read, scratch_game, write};
use egui::Key;
use kumite::document::{Document, Edit, KeyPath, MoveRef, Subject};
use std::path::Path;
use std::time::{Duration, SystemTime};

const JOURNAL: &str = ".kumite-save.json";

fn set_damage(document: &mut Document, damage: i64) -> anyhow::Result<()> {
    document.apply(&Edit::set(
        &MoveRef::new("probe", "heavy"),
        KeyPath::of("hits").field("punch").field("damage"),
        damage,
    ))
}

fn damage(document: &Document) -> i32 {
    MoveRef::new("probe", "heavy").compiled(document.game()).unwrap().1.hits[0].damage
}

fn notice_change(document: &mut Document) {
    document.reload(&[HEAVY_PATH.to_owned()].into());
}

#[test]
fn a_file_keeps_its_line_ends_and_encoding() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Form; 4] = [
        &|text| text.into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| format!("\u{feff}{text}").into(),
        &utf16,
    ];
    let game = scratch_game();
    for form in forms {
        write(game.path(), HEAVY_PATH, form(HEAVY));
        let mut document = Document::open(game.path()).unwrap();
        set_damage(&mut document, 75).unwrap();
        document.save().unwrap();
        assert_eq!(
            std::fs::read(game.path().join(HEAVY_PATH)).unwrap(),
            form(&HEAVY.replace("= 80 ", "= 75 "))
        );
    }
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten_unasked() {
    let game = scratch_game();
    let mut document = Document::open(game.path()).unwrap();
    set_damage(&mut document, 75).unwrap();
    document.apply(&Edit::set(&MoveRef::new("kai", "far_c"), KeyPath::of("gain"), 7)).unwrap();
    let (theirs, other) =
        (HEAVY.replace("= 80 ", "= 60 "), read(game.path(), "characters/kai/moves/far_c.toml"));
    write(game.path(), HEAVY_PATH, &theirs);
    assert!(document.save().unwrap_err().to_string().contains(HEAVY_PATH));
    assert_eq!(
        (read(game.path(), HEAVY_PATH), read(game.path(), "characters/kai/moves/far_c.toml")),
        (theirs, other)
    );
    document.take_theirs(HEAVY_PATH);
    assert_eq!(damage(&document), 60);
    document.undo().unwrap();
    assert_eq!(damage(&document), 75);
    document.save().unwrap();
    assert!(read(game.path(), HEAVY_PATH).contains("= 75 "));
}

#[test]
fn a_conflict_is_shown_and_settled_in_the_window() {
    let mut desk = Desk::on("probe", "heavy");
    desk.key(Key::CloseBracket);
    let other_key_changed = HEAVY.replace("= 80 ", "= 60 ");
    write(desk.game.path(), HEAVY_PATH, other_key_changed.replace("ticks = 7", "ticks = 5"));
    desk.ctrl(Key::S);
    desk.click("Keep mine");
    desk.ctrl(Key::S);
    assert_eq!(read(desk.game.path(), HEAVY_PATH), other_key_changed.replace("ticks = 7", "ticks = 8"));
}

#[test]
fn a_half_written_file_shows_its_line_and_is_left_alone() {
    let mut desk = Desk::on("probe", "heavy");
    let half = &HEAVY[..HEAVY.find("48, 14").unwrap()];
    write(desk.game.path(), HEAVY_PATH, half);
    desk.editor_mut().reload(&[HEAVY_PATH.to_owned()].into());
    desk.settle();
    assert_eq!(desk.editor().document.game().errors().next().unwrap().place(), format!("{HEAVY_PATH}:19"));
    assert_eq!(damage(&desk.editor().document), 80);
    desk.key(Key::CloseBracket);
    assert!(desk.editor().status().contains("text editor"), "{}", desk.editor().status());
    desk.ctrl(Key::S);
    assert_eq!(read(desk.game.path(), HEAVY_PATH), half);
}

#[test]
fn an_edit_that_the_loader_could_not_read_is_refused() {
    let game = scratch_game();
    let mut document = Document::open(game.path()).unwrap();
    assert!(set_damage(&mut document, -1).is_err());
    assert_eq!((document.unsaved().len(), document.undo_label()), (0, None));
}

#[test]
fn a_save_that_was_cut_short_is_finished_on_opening() {
    let game = scratch_game();
    write(game.path(), "characters/probe/moves/.kumite-1", HEAVY.replace("= 80 ", "= 33 "));
    let journal = r#"[{"path": "characters/probe/moves/done.toml", "staged": ".kumite-0"},
        {"path": "characters/probe/moves/strong.toml", "staged": ".kumite-1"},
        {"path": "characters/probe/moves/heavy.toml", "staged": null}]"#;
    write(game.path(), JOURNAL, journal);
    let document = Document::open(game.path()).unwrap();
    assert_eq!(MoveRef::new("probe", "strong").compiled(document.game()).unwrap().1.hits[0].damage, 33);
    assert!(!game.path().join(HEAVY_PATH).exists() && !game.path().join(JOURNAL).exists());
}

#[test]
fn a_strangers_journal_touches_nothing_but_the_games_own_files() {
    let outer = tempfile::tempdir().unwrap();
    let game = outer.path().join("game");
    kumite::starter::write(&game).unwrap();
    write(outer.path(), "notes.toml", "mine");
    write(&game, ".git/config", "mine");
    let journal = r#"[{"path": "characters/../../notes.toml"}, {"path": "characters/../.git/config"},
        {"path": "characters/kai/stolen.toml", "staged": "../../../notes.toml"}]"#;
    write(&game, JOURNAL, journal);
    Document::open(&game).unwrap();
    assert_eq!(
        (read(outer.path(), "notes.toml"), read(&game, ".git/config")),
        ("mine".into(), "mine".into())
    );
}

#[test]
fn a_stage_that_never_loaded_can_be_opened_from_its_problem() {
    let game = scratch_game();
    write(game.path(), "stages/pit/stage.toml", "width = 600\nfloor = 20\n");
    let mut desk = Desk::open(game);
    let problem = desk.editor().document.game().errors().next().unwrap().clone();
    desk.editor_mut().selection.open_problem(&problem);
    desk.settle();
    assert_eq!(desk.editor().selection.stage, "pit");
}

#[test]
fn learned_weights_are_saved_like_any_other_file() {
    let (game, path) = (scratch_game(), "characters/probe/learned.toml");
    let (mut document, weights) =
        (Document::open(game.path()).unwrap(), read(game.path(), "characters/kai/learned.toml"));
    document.apply(&Edit::Text { path: path.into(), text: Some(weights.clone()) }).unwrap();
    document.save().unwrap();
    assert_eq!(std::fs::read_to_string(game.path().join(path)).ok(), Some(weights));
}

fn make_older(game: &Path, path: &str, minutes: u64) {
    let file = std::fs::File::options().write(true).open(game.join(path)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(minutes * 60)).unwrap();
}

#[test]
fn a_save_that_was_cut_short_spares_a_file_that_has_changed_since() {
    let game = scratch_game();
    write(game.path(), "characters/probe/moves/.kumite-1", HEAVY.replace("= 80 ", "= 33 "));
    write(game.path(), JOURNAL, format!(r#"[{{"path": "{HEAVY_PATH}", "staged": ".kumite-1"}}]"#));
    make_older(game.path(), JOURNAL, 5);
    assert_eq!(damage(&Document::open(game.path()).unwrap()), 80);
}

#[test]
fn a_newer_editors_journal_is_refused_by_name_and_kept() {
    let game = scratch_game();
    let with_a_new_key = format!(r#"[{{"path": "{HEAVY_PATH}", "patch": ".kumite-1"}}]"#);
    for journal in [r#"{"format": 2, "files": []}"#, &with_a_new_key] {
        write(game.path(), JOURNAL, journal);
        let error = Document::open(game.path()).err().map(|error| error.to_string());
        assert!(error.is_some_and(|it| it.contains(JOURNAL) && it.contains("newer Kumite")));
        assert_eq!(
            (read(game.path(), JOURNAL), read(game.path(), HEAVY_PATH)),
            (journal.into(), HEAVY.into())
        );
    }
}

#[test]
fn what_a_killed_save_left_is_swept_once_no_other_editor_can_be_using_it() {
    let game = scratch_game();
    let leave = |path: &str, minutes| {
        let staged = kumite_runtime::atomic::stage_file(&game.path().join(path), b"").unwrap();
        let left = staged.keep().unwrap().1;
        make_older(game.path(), left.to_str().unwrap(), minutes);
        left
    };
    write(game.path(), ".kumite-backup", "the designer's own");
    make_older(game.path(), ".kumite-backup", 600);
    let left = [leave("game.toml", 600), leave(HEAVY_PATH, 600), leave(HEAVY_PATH, 0)];
    Document::open(game.path()).unwrap();
    assert_eq!(left.map(|path| path.exists()), [false, false, true]);
    assert!(game.path().join(".kumite-backup").exists());
}

#[test]
fn undo_and_redo_never_delete_a_file_because_it_could_not_be_read() {
    let game = scratch_game();
    let mut document = Document::open(game.path()).unwrap();
    set_damage(&mut document, 75).unwrap();
    document.save().unwrap();
    let latin_1 = [HEAVY.as_bytes(), b"# caf\xe9\n"].concat();
    write(game.path(), HEAVY_PATH, &latin_1);
    notice_change(&mut document);
    assert!(document.undo().unwrap_err().to_string().contains(HEAVY_PATH));
    assert_eq!(document.undo_label(), Some("set damage"));
    document.redo().unwrap();
    document.save().unwrap();
    assert_eq!(std::fs::read(game.path().join(HEAVY_PATH)).ok(), Some(latin_1));
}

#[test]
fn a_file_of_a_newer_format_is_not_edited() {
    let game = scratch_game();
    write(game.path(), "characters/probe/fighter.toml", "format = 2\nextends = \"common\"\n");
    let mut document = Document::open(game.path()).unwrap();
    let refused = document.apply(&Edit::set(Subject::Fighter("probe".into()), KeyPath::of("health"), 5));
    assert!(refused.is_err_and(|why| why.to_string().contains("newer Kumite")));
}
