//! The CPU page, and the CPU as the preview's opponent.

use crate::support::{Desk, read, scratch_game, write};
use egui::Key;
use kumite::app::Page;
use kumite::document::{Document, Edit, KeyPath, MoveRef, Subject};
use kumite_engine::Slot;
use kumite_engine::ai::{default_table, rows_in_play};
use kumite_engine::data::AiFile;

const PROBES: &str = "characters/probe/ai.toml";
const KAIS: &str = "characters/kai/ai.toml";

#[test]
fn the_default_table_is_shown_written_out_edited_undone_and_saved() {
    let mut desk = Desk::on("probe", "heavy");
    desk.ctrl(Key::Num7);
    assert!(desk.shows("made from its frame data") && desk.shows("heavy ×"));
    let rules = desk.editor().document.game().versus(["probe"; 2], None).unwrap();
    desk.click("Write out the default table");
    let written = desk.text(PROBES);
    assert_eq!(toml::from_str::<AiFile>(&written).unwrap(), default_table(&rules, Slot::P1));
    assert!(written.contains("[rows.close]") && written.lines().all(|line| line.len() < 120), "{written}");
    let game = desk.editor().document.game();
    assert_eq!(game.errors().count(), 0);
    assert_eq!(game.fighters["probe"].cpu.rows.len(), rows_in_play(&rules, Slot::P1).len());

    // The row stays on show as it moves up the list.
    desk.click("show far");
    desk.fill("priority", "500");
    desk.key(Key::Enter);
    assert_eq!(desk.editor().document.game().fighters["probe"].cpu.rows[0].name, "far");
    assert!(desk.shows("rename far"));
    desk.ctrl(Key::Z);
    assert_eq!(desk.text(PROBES), written);
    desk.ctrl(Key::S);
    assert_eq!(read(desk.editor().document.loader().folder().root(), PROBES), written);
    desk.ctrl(Key::Z);
    assert!(desk.shows("Write out the default table"));
}

#[test]
fn the_preview_plays_the_table_shows_the_row_and_follows_an_edit() {
    let mut desk = Desk::on("probe", "heavy");
    let text = "format = 1\n[rows.walk_in]\nif = 'distance > 60'\nresponses = [{ do = 'approach 5' }]\n\
                [rows.swing]\nresponses = [{ do = 'heavy' }]\n";
    let edit = Edit::Text { path: PROBES.into(), text: Some(text.into()) };
    desk.editor_mut().document.apply(&edit).unwrap();
    desk.ctrl(Key::Num7);
    desk.click("Fight this CPU");
    let is_hurt = |desk: &Desk| desk.session().state().sides[0].health < 1000;
    assert!((0..1_000).any(|_| {
        desk.harness.step();
        is_hurt(&desk)
    }));
    desk.key(Key::F5);
    assert!(desk.shows("CPU row swing: heavy"));

    let steps = KeyPath::of("rows").field("swing").field("responses").item(0).field("do");
    desk.editor_mut().document.apply(&Edit::set(Subject::Cpu("probe".into()), steps, "duck 500")).unwrap();
    desk.ctrl(Key::Num1);
    desk.key(Key::F5);
    desk.harness.run_steps(120);
    desk.key(Key::F5);
    desk.click("CPU row swing: duck 500");
    assert!(desk.editor().selection.page == Page::Cpu && desk.shows("rename swing"));
}

#[test]
fn a_table_follows_a_move_that_is_renamed_or_deleted() {
    let game = scratch_game();
    write(game.path(), "characters/pupil/fighter.toml", "format = 1\nextends = 'kai'");
    let own =
        "format = 1\nrows.own.responses = [{ do = 'whirl, until not move.whirl, 2B' }, { do = 'wait' }]\n";
    write(game.path(), "characters/pupil/ai.toml", own);
    let mut document = Document::open(game.path()).unwrap();
    let text = |document: &Document, path| document.loader().sources().text(path).unwrap().to_string();
    let in_tables =
        |document: &Document| document.game().errors().filter(|it| it.file.ends_with("ai.toml")).count();
    let before = text(&document, KAIS);
    document.apply(&Edit::RenameMove { moved: MoveRef::new("kai", "whirl"), to: "tornado".into() }).unwrap();
    assert_eq!(text(&document, KAIS), before.replace("whirl", "tornado"));
    assert!(text(&document, "characters/pupil/ai.toml").contains("tornado, until not move.tornado, 2B"));
    assert_eq!(in_tables(&document), 0);
    document.apply(&Edit::DeleteMove(MoveRef::new("kai", "tornado"))).unwrap();
    assert!(!text(&document, KAIS).contains("tornado") && text(&document, KAIS).contains("great_wave"));
    assert_eq!(in_tables(&document), 0);
}
