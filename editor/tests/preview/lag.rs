//! The preview's simulated link.

use crate::support::Desk;
use egui::Key;
use kumite_engine::Slot;

fn lagging() -> Desk {
    let mut desk = Desk::on("probe", "heavy");
    desk.click("Lag");
    desk.click("Simulate online play");
    assert!(desk.shows("Input delay"), "the menu closed");
    desk.key(Key::Escape);
    desk
}

#[test]
fn a_move_tried_under_lag_is_drawn_from_guesses_and_still_lands() {
    let mut desk = lagging();
    desk.try_move();
    assert!(desk.shows("Opponent's screen · 180 ms") && !desk.shows("guessed: 0"));
    assert_eq!(desk.damage_dealt(), 80);
}

#[test]
fn the_designers_own_presses_wait_for_the_input_delay() {
    let started_after = |mut desk: Desk| {
        desk.key(Key::F4);
        desk.hold("KeyL", 6);
        assert_eq!(desk.doing(Slot::P1), "heavy");
        desk.session().state().sides[0].fighter().time
    };
    assert_eq!(started_after(Desk::on("probe", "heavy")) - started_after(lagging()), 3);
}
