use crate::window::Window;
use crate::{JAB, JAB_PATH, scratch_game, write};

const TRIALS: &str = "[[combos]]\nname = \"Two jabs\"\nroute = \"5A, 5A\"\nhint = \"Twice.\"\n\n\
                      [[combos]]\nname = \"Three jabs\"\nroute = \"5A, 5A, 5A\"\n";

#[test]
fn a_trial_is_done_only_by_the_players_own_combo_and_stays_done() {
    let game = scratch_game();
    write(game.path(), JAB_PATH, format!("{JAB}hitstun = 20\n"));
    write(game.path(), "characters/probe/combos.toml", TRIALS);
    let mut window = Window::title(game.path());
    window.choose("Trials");
    window.confirm_until("trial");
    assert!(window.says("Twice."));
    window.keys("Escape");
    window.choose("Demonstration");
    window.until(|window| window.state().sides[1].hits_taken == 2);
    window.until_it_says("Twice.");
    // Too far apart in time to be a combo.
    assert_eq!([(); 2].map(|()| window.jab("KeyJ", 1)), [30; 2]);
    assert!(window.harness.state_mut().console().settings.trials.is_empty());
    window.keys("F4 KeyJ");
    window.harness.run_steps(12);
    window.keys("KeyJ");
    window.until_it_says("Complete!");
    window.until_it_says("Next trial");
    assert!(window.says("Complete!"));
    window.keys("Enter");
    assert!(window.screen() == "trial" && window.says("Three jabs"));
    drop(window);

    let mut window = Window::title(game.path());
    window.choose("Trials");
    window.confirm_until("trials");
    assert!(window.says("Two jabs: Done") && !window.says("Three jabs: Done"));
}

#[test]
fn a_try_starts_again_only_when_an_edit_changes_its_trial() {
    let (game, jab) = (scratch_game(), format!("{JAB}hitstun = 20\n"));
    write(game.path(), JAB_PATH, &jab);
    write(game.path(), "characters/probe/combos.toml", TRIALS);
    let mut window = Window::title(game.path());
    window.choose("Trials");
    window.confirm_until("trial");
    window.keys("KeyJ F3");
    let paused = *window.state();
    write(game.path(), "characters/probe/combos.toml", TRIALS.replace("Twice.", "Once more."));
    window.until_it_says("Once more.");
    assert!(*window.state() == paused && paused.sides[1].health == 970);
    write(game.path(), JAB_PATH, jab.replace("30", "55"));
    window.until(|window| window.state().sides[1].health == 1000);
}
