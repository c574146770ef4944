//! The combo search, punishes and combo tests in the editor.

use crate::support::{Desk, scratch_game, write};
use egui::Key;
use kumite::app::Page;
use kumite::document::{Edit, KeyPath, MoveRef, Subject};

const COMBOS: &str = "characters/probe/combos.toml";

impl Desk {
    fn on_tab(mut self, name: &str) -> Self {
        self.ctrl(Key::L);
        self.click(&format!("{name} tab"));
        self
    }

    fn set_heavy(&mut self, key: &str, value: i64) {
        let edit =
            Edit::set(&MoveRef::new("probe", "heavy"), KeyPath::of("hits").field("punch").field(key), value);
        self.editor_mut().document.apply(&edit).unwrap();
    }

    fn health_lost_after(&mut self, ticks: usize) -> i32 {
        self.harness.run_steps(ticks);
        self.session().rules().fighters[1].health - self.session().state().sides[1].health
    }
}

#[test]
fn a_search_shows_an_infinite_plays_a_route_and_keeps_it_as_a_test() {
    let mut desk = Desk::on("probe", "heavy").on_tab("Combo search");
    desk.click("Search");
    desk.wait_for("No infinite");
    desk.click("Watch heavy: 5C, 80 damage");
    assert_eq!(desk.health_lost_after(20), 80);
    desk.click("Keep the route from heavy");
    let kept = "#:schema ../../schemas/combos.schema.json\nformat = 1\n\n[[combos]]\nroute = \"5C\"\ndamage = 80\nhits = 1\ndistance = 28\n";
    assert_eq!(desk.text(COMBOS), kept);
    assert!(!desk.shows("Out of date"));

    desk.set_heavy("hitstun", 26);
    desk.set_heavy("pushback", 0);
    desk.wait_for("Out of date");
    desk.click("Search");
    desk.wait_for("1 infinite");
    desk.click("Watch the infinite (5C) x N");
    assert!(desk.health_lost_after(120) > 200);
}

#[test]
fn punishes_follow_edits_and_play() {
    let mut desk = Desk::on("probe", "heavy").on_tab("Punishes and links");
    desk.wait_for("On block from 28: -2");
    assert!(!desk.shows("punished by"));
    desk.set_heavy("blockstun", 8);
    desk.wait_for("punished by 5C");
    desk.click("Watch on block: punished by 5C");
    assert_eq!(desk.health_lost_after(60), 80);
}

#[test]
fn a_test_that_a_drag_breaks_shows_on_the_move_page_while_the_button_is_still_down() {
    let game = scratch_game();
    write(game.path(), COMBOS, "[[combos]]\nname = \"Poke\"\nroute = \"5C\"\ndistance = 70\n");
    let mut desk = Desk::open(game);
    desk.editor_mut().selection.open(Subject::Move(MoveRef::new("probe", "heavy")));
    desk.editor_mut().selection.select_frame(1);
    desk.settle();
    let (from, to) = (desk.on_canvas([45.0, 59.0]), desk.on_canvas([30.0, 59.0]));
    desk.pull(from, to);
    desk.wait_for("Combo test fails: Poke");
    desk.let_go(to);
    desk.click("Combo test fails: Poke");
    assert_eq!(desk.editor().selection.page, Page::Lab);
    desk.click("Combo Poke: fails");
    assert!(desk.shows("`5C` does not land"));
    desk.ctrl(Key::Z);
    desk.wait_for("Combo Poke: passes");
}

#[test]
fn a_route_is_typed_given_its_damage_changed_and_removed() {
    let mut desk = Desk::on("probe", "heavy").on_tab("Combo tests");
    desk.fill("New route", "5Q");
    desk.key(Key::Enter);
    assert!(desk.shows("`Q` is not a button"));
    desk.fill("New route", "5C");
    desk.key(Key::Enter);
    desk.wait_for("Combo 5C: passes");
    desk.click("Expect 80 damage, 1 hit");
    desk.set_heavy("damage", 70);
    desk.wait_for("it deals 70, not 80");
    desk.click("Expect 70 damage, 1 hit");
    desk.wait_for("Combo 5C: passes");
    desk.click("Remove the combo");
    assert_eq!(desk.text(COMBOS).trim(), "#:schema ../../schemas/combos.schema.json\nformat = 1");
}

#[test]
fn a_combo_that_is_played_in_the_preview_is_recorded() {
    let mut desk = Desk::on("kai", "crouch_a");
    desk.key(Key::F9);
    desk.wait_for("has not landed a hit");
    desk.key(Key::F4);
    desk.hold("KeyD", 50);
    desk.keyboard.set("KeyS", true);
    for button in ["KeyK", "KeyJ"] {
        desk.hold(button, 2);
        desk.harness.run_steps(8);
    }
    desk.harness.run_steps(30);
    desk.key(Key::F9);
    desk.wait_for("Recorded 2B > 2A for");
    assert!(desk.text("characters/kai/combos.toml").contains("[[combos]]\nroute = \"2B > 2A\"\ndamage = "));
}
