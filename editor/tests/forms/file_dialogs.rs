//! Browsing for files where the system has no file dialog.

use crate::shell::Window;
use crate::support::{Desk, scratch_game, write};
use egui::{Key, Modifiers};
use kumite::app::{Command, Memory};
use kumite::document::{KeyPath, Subject};

fn run_command(desk: &mut Desk, command: Command) {
    let context = desk.harness.ctx.clone();
    desk.editor_mut().run(&context, command);
    desk.settle();
}

#[test]
fn start_screen_browses_for_a_game() {
    let (home, game) = (tempfile::tempdir().unwrap(), scratch_game());
    let mut window = Window::start(home.path(), Memory::default());
    window.click("Browse…");
    window.type_in("Name or path", game.path().to_str().unwrap());
    window.press(Modifiers::NONE, Key::Enter);
    window.click("Open");
    let root = window.0.state().editor().unwrap().document.loader().folder().root();
    assert_eq!(root, game.path().canonicalize().unwrap());
}

#[test]
fn form_browses_for_an_image() {
    let (mut desk, art) = (Desk::on("probe", "heavy"), tempfile::tempdir().unwrap());
    let image = std::fs::read(desk.game.path().join("characters/common/sprites/idle.png")).unwrap();
    write(art.path(), "kicks/sweep.png", image);
    write(art.path(), "kicks/notes.txt", "");
    desk.ctrl(Key::Num4);
    desk.click("Sheets tab");
    desk.click("add sheet");
    desk.click("Browse…");
    desk.enter("Name or path", art.path().to_str().unwrap());
    desk.click("kicks/");
    desk.click("Choose");
    assert!(!desk.has("notes.txt"));
    desk.click("sweep.png");
    desk.click("Choose");
    let image_key = KeyPath::of("sheets").field("sweep").field("image");
    assert_eq!(desk.own(&Subject::Fighter("probe".into()), &image_key), Some("sprites/sweep.png".into()));
}

#[test]
fn enter_and_escape_in_browser_do_not_reach_dialog_below() {
    let mut desk = Desk::on("probe", "heavy");
    run_command(&mut desk, Command::ExportGif);
    desk.click("Browse…");
    desk.key(Key::Escape);
    desk.click("Browse…");
    desk.enter("Name or path", "chosen.gif");
    assert!(!desk.game.path().join("chosen.gif").exists());
    desk.click("Save GIF");
    assert!(desk.game.path().join("chosen.gif").exists());
}

#[test]
fn double_click_does_not_confirm_replacing_a_file() {
    let mut desk = Desk::on("probe", "heavy");
    let path = desk.game.path().join("probe_heavy.gif");
    std::fs::write(&path, "original").unwrap();
    run_command(&mut desk, Command::ExportGif);
    // The warning pushes the button down by less than its height.
    let position = desk.rect("Save GIF").center_bottom() - egui::vec2(0.0, 0.5);
    (0..2).for_each(|_| desk.click_at(position, Modifiers::NONE));
    assert!(std::fs::read(&path).unwrap() == b"original");
    assert!(desk.rect("Replace it").contains(position), "{:?}, {position}", desk.rect("Replace it"));
    desk.harness.run_steps(60);
    desk.click("Replace it");
    assert!(std::fs::read(&path).unwrap().starts_with(b"GIF89a"));
}
