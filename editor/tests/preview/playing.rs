use crate::support::{self, Desk, HEAVY_PATH};
use egui::Key;
use kumite::app::Command;
use kumite::document::{MoveRef, Subject};
use kumite_engine::analysis::has_frame_data;
use kumite_engine::{Cues, Mode, Slot};

#[test]
fn a_click_takes_the_keyboard_and_escape_leaves_it() {
    let mut desk = Desk::on("probe", "heavy");
    desk.hold("KeyL", 3);
    assert_eq!(desk.tick(), 0);
    desk.click("Match");
    assert!(desk.shows("Move with W A S D. Buttons: A = J, B = K, C = L, D = I. Esc leaves."));
    desk.hold("KeyD", 45);
    desk.hold("KeyL", 12);
    assert_eq!(desk.damage_dealt(), 80);
    desk.key(Key::W);
    assert_eq!(desk.editor().document.unsaved().len(), 0, "a player's key is no shortcut");
    desk.key(Key::Escape);
    assert!(!desk.editor().panels.preview.has_keyboard());
    desk.wait_for_rest();
    assert!(desk.shows("+3 on hit"), "the exchange plays out and stays on show");
}

#[test]
fn f4_takes_the_keyboard_and_a_click_elsewhere_leaves_it() {
    let mut desk = Desk::on("probe", "heavy");
    desk.key(Key::F4);
    assert!(desk.editor().panels.preview.has_keyboard());
    desk.click("Cancels page");
    assert!(!desk.editor().panels.preview.has_keyboard());
}

#[test]
fn an_idle_editor_asks_for_no_repaint_and_a_hidden_preview_stands_still() {
    let mut desk = Desk::on("probe", "heavy");
    desk.wait_for_rest();
    desk.key(Key::F4);
    desk.ctrl(Key::P);
    let hidden_on = desk.tick();
    desk.wait_for_rest();
    desk.harness.run_steps(30);
    assert_eq!(desk.tick(), hidden_on);
    assert!(!desk.editor().panels.preview.has_keyboard());
    desk.key(Key::F4);
    desk.key(Key::F5);
    desk.wait_for_rest();
    assert!((hidden_on + 1..hidden_on + 10).contains(&desk.tick()), "the hidden time is not caught up");
}

#[test]
fn a_step_at_the_end_plays_what_is_held_and_one_in_the_past_what_was() {
    let mut desk = Desk::on("probe", "heavy");
    desk.key(Key::F4);
    desk.key(Key::F5);
    let paused_on = desk.tick();
    desk.keyboard.set("KeyL", true);
    desk.key(Key::F7);
    desk.keyboard.set("KeyL", false);
    assert_eq!((desk.tick(), desk.doing(Slot::P1)), (paused_on + 1, "heavy"));
    desk.click("Step back");
    assert_eq!((desk.tick(), desk.doing(Slot::P1)), (paused_on, "stand"));
    desk.click("Step forward");
    assert_eq!(desk.doing(Slot::P1), "heavy");
    desk.click("Reset the match");
    assert_eq!(desk.session().ticks().start(), &0);
    assert_eq!(desk.doing(Slot::P1), "stand");
}

#[test]
fn a_second_player_has_the_other_keys() {
    let mut desk = Desk::on("probe", "heavy");
    desk.choose("Opponent's control", "Player 2");
    desk.key(Key::F4);
    desk.hold("Numpad3", 2);
    assert_eq!(desk.doing(Slot::P2), "heavy");
    assert!(desk.shows("P2 held 5C"));
}

#[test]
fn the_set_up_decides_how_the_match_begins() {
    let mut desk = Desk::on("probe", "heavy");
    desk.choose("Opponent", "bruno");
    desk.click("Set-up");
    for choice in ["harbor", "Their corner", "Full rounds"] {
        desk.click(choice);
    }
    let (rules, state) = (desk.session().rules(), desk.session().state());
    assert_eq!((rules.fighters[1].id.as_str(), rules.stage.id.as_str()), ("bruno", "harbor"));
    assert_eq!(state.mode, Mode::Versus);
    assert_eq!(state.sides[1].fighter().position.x, rules.stage.half_width - rules.game.camera.margin.0);
}

#[test]
fn trying_a_move_walks_in_and_lands_it() {
    let mut desk = Desk::on("probe", "heavy");
    desk.try_move();
    assert_eq!(desk.damage_dealt(), 80);
    assert!(desk.shows("P1 frame meter: startup 7, active 3, recovery 14"));
    assert!(desk.shows("+3 on hit") && desk.shows("P1 held 5C for 1"));
    desk.choose("Dummy's guard", "Guards");
    assert!(desk.shows("-2 on block"), "the same exchange is played against the new dummy");
}

#[test]
fn every_attack_of_the_starter_fighters_can_be_tried() {
    let mut desk = Desk::on("kai", "far_a");
    let (game, context) = (desk.editor().document.game().clone(), desk.harness.ctx.clone());
    let mut unseen = Vec::new();
    for fighter in game.roster() {
        // A guard cancel, a parry's counter and healing need an opponent who attacks.
        let needs_attack =
            |id: &str| id.starts_with("guard_cancel") || id.ends_with("counter") || id == "mend";
        for tried in fighter.moves.iter().filter(|it| has_frame_data(it) && !needs_attack(&it.id)) {
            desk.editor_mut().selection.open(Subject::Move(MoveRef::new(&fighter.id, &tried.id)));
            desk.editor_mut().run(&context, Command::TryMove);
            let mut seen = false;
            desk.session().review(desk.session().ticks(), &mut Cues::explained(), |rules, state, cues| {
                let started = |note: &_| {
                    matches!(note, kumite_engine::sim::Note::Started { started, .. } if fighter.get(*started).id == tried.id)
                };
                seen |= rules.fighters[0].get(state.sides[0].fighter().move_id).id == tried.id
                    || cues.notes().iter().any(started);
            });
            unseen.extend((!seen).then(|| format!("{}/{}", *fighter.id, tried.id)));
        }
    }
    assert_eq!(unseen, [""; 0]);
}

#[test]
fn a_move_that_cannot_be_tried_says_why() {
    let mut desk = Desk::on("kai", "guard_cancel_attack");
    desk.try_move();
    assert!(
        desk.editor().status().starts_with("Cannot try guard_cancel_attack"),
        "{}",
        desk.editor().status()
    );
}

#[test]
fn broken_and_missing_files_do_not_stop_the_match() {
    let mut desk = Desk::on("probe", "heavy");
    desk.choose("Opponent", "bruno");
    desk.key(Key::F4);
    desk.change_on_disk(HEAVY_PATH, Some("[[frames"));
    desk.hold("KeyL", 2);
    assert_eq!(desk.doing(Slot::P1), "heavy");
    for path in ["characters/bruno/fighter.toml", "characters/probe/fighter.toml", "game.toml"] {
        desk.change_on_disk(path, None);
        let before = desk.tick();
        desk.harness.run_steps(5);
        assert_eq!(desk.tick(), before + 5, "without {path}");
    }
}

#[test]
fn a_game_that_is_broken_at_launch_gets_its_match_when_it_is_mended() {
    let game = support::scratch_game();
    let rules = support::read(game.path(), "game.toml");
    support::write(game.path(), "game.toml", "<<<<<<< HEAD");
    let mut desk = Desk::open(game);
    for key in [Key::F4, Key::F5, Key::F6, Key::F7, Key::F8, Key::T, Key::L, Key::P] {
        desk.key(key);
    }
    for page in [Key::Num2, Key::Num3] {
        desk.ctrl(page);
    }
    assert!(desk.shows("the game's rules cannot be read"));
    desk.change_on_disk("game.toml", Some(&rules));
    assert_eq!(desk.tick(), 0);
}

#[test]
fn the_match_goes_on_after_a_try_while_it_has_the_keyboard() {
    let mut desk = Desk::on("probe", "heavy");
    desk.key(Key::F4);
    desk.click("Try this move");
    desk.harness.run_steps(90);
    desk.hold("KeyL", 2);
    assert_eq!(desk.doing(Slot::P1), "heavy");
}

#[test]
fn a_limit_is_reported() {
    let mut desk = Desk::on("probe", "heavy");
    let rule = "\n[[rules]]\non = \"tick\"\ndo = [{ velocity = [\"1 / vy\", 0] }]\n";
    desk.change_on_disk(HEAVY_PATH, Some(&(desk.text(HEAVY_PATH) + rule)));
    desk.try_move();
    assert!(desk.editor().status().contains("divided by zero"), "{}", desk.editor().status());
    assert!(desk.shows("A limit was reached"));
}
