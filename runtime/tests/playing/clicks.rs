//! Double clicks in the menus.

use crate::replays::saved;
use crate::window::Window;
use crate::{quick_game, scratch_game};
use egui::{Event, PointerButton};
use egui_kittest::kittest::Queryable;
use kumite_engine::ai::Level;

/// Clicks `click_count` times, 150 ms apart, where the button `label` is at first, and then waits for a second.
pub fn click(window: &mut Window, label: &str, click_count: usize) {
    let pos = window.harness.get_by_label_contains(label).rect().center();
    for _ in 0..click_count {
        window.harness.event(Event::PointerMoved(pos));
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Default::default());
            window.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        }
        window.harness.run_steps(7);
    }
    window.harness.run_steps(60);
}

#[test]
fn double_click_does_not_reach_the_next_screen() {
    let game = scratch_game();
    let mut window = Window::title(game.path());
    click(&mut window, "Versus CPU", 2);
    assert_eq!(window.screen(), "level");
    assert_eq!(window.harness.state_mut().console().settings.level, Level::Normal);
}

#[test]
fn double_click_does_not_confirm_a_deletion() {
    let game = quick_game();
    let mut window = Window::versus(game.path());
    window.win();
    window.choose("Title screen");
    window.choose("Replays");
    window.keys("Enter Escape");
    click(&mut window, "Delete this replay", 2);
    assert_eq!(saved(game.path()).len(), 1);
    click(&mut window, "Delete it for good?", 1);
    assert_eq!(saved(game.path()).len(), 0);
}

#[test]
fn value_row_counts_every_click_except_one_meant_for_the_previous_screen() {
    let game = scratch_game();
    let mut window = Window::title(game.path());
    let defaults = window.harness.state_mut().console().settings.clone();
    click(&mut window, "Options", 2);
    assert_eq!((window.screen(), &window.harness.state_mut().console().settings), ("options", &defaults));
    click(&mut window, "40%", 3);
    assert_eq!(window.harness.state_mut().console().settings.dead_zone, 70);
    click(&mut window, "Whole-number scaling", 2);
    assert!(window.harness.state_mut().console().settings.whole_scaling);
}
