use crate::window::Window;
use crate::{JAB, JAB_PATH, scratch_game, write};
use kumite_engine::{Fix, Slot};
use std::path::Path;

fn training(game: &Path) -> Window {
    let mut window = Window::title(game);
    window.choose("Training");
    window.confirm_until("training");
    window
}

fn x_of(window: &Window, slot: Slot) -> Fix {
    window.state().sides[slot].fighter().position.x
}

/// Chooses rows of the pause menu, and goes on.
fn set(window: &mut Window, rows: &[&str]) {
    window.keys("Escape");
    rows.iter().for_each(|row| window.choose(row));
    if window.screen() == "pause" {
        window.keys("Escape");
    }
}

#[test]
fn damage_and_advantage_are_shown_and_the_dummy_guards_when_told() {
    let game = scratch_game();
    write(game.path(), JAB_PATH, format!("{JAB}hitstun = 12\nblockstun = 5\n"));
    let mut window = training(game.path());
    assert_eq!(window.jab("KeyJ", 1), 30);
    assert!(window.says("Hit 30     Combo 30     Best 30") && window.says("+11 on hit"));
    set(&mut window, &["Guard", "Reset the position"]);
    assert_eq!(window.jab("KeyJ", 1), 0);
    assert!(window.says("+4 on block"));
}

#[test]
fn a_recording_played_from_the_other_side_still_goes_forward() {
    let game = scratch_game();
    let mut window = training(game.path());
    set(&mut window, &["Record the dummy"]);
    window.keyboard.set("KeyA", true);
    window.harness.run_steps(10);
    window.keys("Escape");
    window.keyboard.set("KeyA", false);
    // A recording that is begun by mistake, and stopped with nothing pressed, leaves the tape as it was.
    set(&mut window, &["Record the dummy"]);
    window.keys("Escape");
    set(&mut window, &["Swap sides"]);
    let (start, own) = (x_of(&window, Slot::P2), x_of(&window, Slot::P1));
    window.harness.run_steps(10);
    assert!(start < x_of(&window, Slot::P2) && x_of(&window, Slot::P2) < own);
}

#[test]
fn a_state_is_saved_and_loaded_and_the_position_reset() {
    let game = scratch_game();
    let mut window = training(game.path());
    let start = x_of(&window, Slot::P1);
    let walk = |window: &mut Window| {
        window.keyboard.set("KeyA", true);
        window.harness.run_steps(15);
        window.keyboard.set("KeyA", false);
        window.harness.run_steps(3);
        x_of(window, Slot::P1)
    };
    let saved = walk(&mut window);
    window.keys("F6");
    assert!(walk(&mut window) < saved && saved < start);
    window.keys("F7");
    assert_eq!(x_of(&window, Slot::P1), saved);
    set(&mut window, &["Reset the position"]);
    assert_eq!(x_of(&window, Slot::P1), start);
    set(&mut window, &["Position"]);
    assert!(x_of(&window, Slot::P2) > Fix::from_num(300));
}

#[test]
fn a_pad_steps_a_tick_at_a_time_with_what_it_holds() {
    let game = scratch_game();
    let mut window = training(game.path());
    window.plug(0);
    set(&mut window, &["Frame step"]);
    let before = window.state().tick;
    window.pad(0, "west select");
    assert_eq!((window.state().tick, window.state().sides[1].health), (before + 1, 970));
}
