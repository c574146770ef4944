use crate::support::{Desk, HEAVY, HEAVY_PATH};
use egui::Key;
use kumite::app::Page;
use kumite::document::MoveRef;

fn ask(desk: &mut Desk, text: &str) {
    desk.ctrl(Key::K);
    desk.type_text(text);
    desk.key(Key::Enter);
}

#[test]
fn the_palette_finds_commands_moves_fighters_and_stages() {
    let mut desk = Desk::on("kai", "far_c");
    ask(&mut desk, "uppercut");
    assert_eq!(desk.editor().selection.moved, MoveRef::new("kai", "uppercut"));
    ask(&mut desk, "5a");
    assert_eq!(desk.editor().selection.moved, MoveRef::new("kai", "far_a"));
    ask(&mut desk, "kai whirl");
    assert_eq!(desk.editor().selection.moved, MoveRef::new("kai", "whirl"));
    ask(&mut desk, "bruno lariat");
    assert_eq!(desk.editor().selection.moved, MoveRef::new("bruno", "lariat"));
    ask(&mut desk, "harbor");
    assert_eq!((desk.editor().selection.page, &*desk.editor().selection.stage), (Page::Stage, "harbor"));
    ask(&mut desk, "mira");
    assert_eq!(
        (desk.editor().selection.page, &*desk.editor().selection.moved.fighter),
        (Page::Fighter, "mira")
    );
    ask(&mut desk, "gotogame");
    assert_eq!(desk.editor().selection.page, Page::Game);
    assert_eq!(desk.editor().document.unsaved().len(), 0);
}

#[test]
fn a_phrase_retimes_the_move() {
    let mut desk = Desk::on("probe", "heavy");
    ask(&mut desk, "startup 6");
    ask(&mut desk, "+2 on block");
    assert_eq!(
        desk.text(HEAVY_PATH),
        HEAVY.replace("ticks = 7", "ticks = 5").replace("blockstun = 14", "blockstun = 18")
    );
}

#[test]
fn a_gif_is_saved_and_replaces_a_file_only_when_told_to() {
    let mut desk = Desk::on("probe", "heavy");
    let path = desk.game.path().join("probe_heavy.gif");
    ask(&mut desk, "gif");
    desk.click("Save GIF");
    let with_boxes = std::fs::read(&path).unwrap();
    assert!(with_boxes.starts_with(b"GIF89a"));
    ask(&mut desk, "gif");
    desk.click("With boxes");
    desk.key(Key::Enter);
    desk.key(Key::Enter);
    assert_eq!(std::fs::read(&path).unwrap(), with_boxes);
    // Longer than a double click, which does not confirm.
    desk.harness.run_steps(60);
    desk.click("Replace it");
    assert_ne!(std::fs::read(&path).unwrap(), with_boxes);
}
