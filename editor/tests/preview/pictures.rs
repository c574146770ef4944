//! What is kept in memory, and what the window waits for.

use crate::support::{Desk, scratch_game, write};
use egui::Key;
use kumite::document::{MoveRef, Subject};

impl Desk {
    /// The sizes of the textures that were cut from images whose paths have this in them.
    fn textures_of(&self, path: &str) -> Vec<[usize; 2]> {
        let textures = self.harness.ctx.tex_manager();
        let textures = textures.read();
        textures.allocated().filter(|(_, it)| it.name.contains(path)).map(|(_, it)| it.resolution).collect()
    }
}

#[test]
fn a_fighters_textures_go_when_it_is_off_the_screen_with_the_preview_or_without() {
    let mut desk = Desk::on("kai", "far_c");
    for (left, next) in [("kai", "mira"), ("mira", "suzu")] {
        assert!(!desk.textures_of(left).is_empty());
        desk.editor_mut().selection.select_move(MoveRef::new(next, "far_c"));
        desk.settle();
        desk.ctrl(Key::P);
        desk.harness.run_steps(200);
        assert_eq!(desk.textures_of(left).len(), 0, "{left}");
    }
}

#[test]
fn a_large_sheet_is_shown_without_ever_being_one_texture() {
    let game = scratch_game();
    let sheet = "[sheets.large]\nimage = 'large.png'\ncell = [250, 250]\norigin = [100, 250]\n";
    write(game.path(), "characters/probe/fighter.toml", format!("format = 1\nextends = 'common'\n{sheet}"));
    image::GrayImage::new(1_500, 1_500).save(game.path().join("characters/probe/large.png")).unwrap();
    let mut desk = Desk::open(game);
    desk.ctrl(Key::P);
    desk.editor_mut().selection.open(Subject::Fighter("probe".into()));
    desk.editor_mut().selection.reveal = Some(kumite::document::KeyPath::of("sheets").field("large").0);
    desk.harness.step();
    let arrives = (0..6_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        desk.harness.step();
        desk.textures_of("large.png").len() == 2
    });
    assert!(arrives && desk.textures_of("large.png").iter().all(|[width, _]| *width <= 500));
}
