//! The preview match and the panels that measure and explain, with the mouse and keys.

mod cancels;
mod frame_data;
mod lag;
mod past;
mod pictures;
mod playing;
mod problems;
mod replays;
#[path = "../support/mod.rs"]
mod support;

use egui::Key;
use egui_kittest::kittest::Queryable;
use kumite::document::{Edit, KeyPath, MoveRef};
use kumite_engine::Slot;
use kumite_engine::sim::At;

use support::Desk;

impl Desk {
    fn tick(&self) -> u32 {
        self.session().state().tick
    }

    fn doing(&self, slot: Slot) -> &str {
        &self.session().state().move_of(self.session().rules(), At::fighter(slot)).id
    }

    fn damage_dealt(&self) -> i32 {
        self.session().rules().fighters[1].health - self.session().state().sides[1].health
    }

    /// Draws until the editor asks for no more frames.
    fn wait_for_rest(&mut self) {
        let asks = |desk: &mut Self| {
            desk.harness.step();
            desk.harness.ctx.has_requested_repaint()
        };
        assert!((0..3_000).any(|_| !asks(self)), "still repainting: {:?}", self.harness.ctx.repaint_causes());
    }

    fn try_move(&mut self) {
        self.key(Key::T);
        self.wait_for_rest();
    }

    fn click_on(&mut self, words: &str) {
        let at = self.harness.get_by_label_contains(words).rect().center();
        self.click_at(at, egui::Modifiers::NONE);
    }

    fn choose(&mut self, list: &str, option: &str) {
        self.click(list);
        self.click(option);
    }

    fn set(&mut self, fighter: &str, id: &str, key: KeyPath, value: impl Into<toml::Value>) {
        self.editor_mut().document.apply(&Edit::set(&MoveRef::new(fighter, id), key, value)).unwrap();
    }

    fn set_heavy_damage(&mut self, damage: i64) {
        self.set("probe", "heavy", KeyPath::of("hits").field("punch").field("damage"), damage);
    }

    /// Changes a file as a text editor would; none deletes it.
    fn change_on_disk(&mut self, path: &str, text: Option<&str>) {
        match text {
            Some(text) => support::write(self.game.path(), path, text),
            None => std::fs::remove_file(self.game.path().join(path)).unwrap(),
        }
        self.editor_mut().reload(&[path.to_owned()].into());
        self.settle();
    }
}
