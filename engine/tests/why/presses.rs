use crate::game::move_path;
use crate::{probe, told};

#[test]
fn a_cancel_is_told_with_the_input_that_was_used() {
    told(&probe(), 60, ["5C 5*9 2 3 6B", ""])
        .says("19: P1's 236B started Special, cancelling Heavy, 6 ticks after the press.")
        .never_says("gave no")
        .never_says(", not ");
}

#[test]
fn a_slow_motion_gives_the_lesser_move_and_says_by_how_much() {
    let slow = |wait: u32| told(&probe(), 200, [&format!("2 3 6*{wait} 6A"), ""]);
    slow(10).says("P1 got Jab, not Special (236A): the motion missed its window by 2 ticks.");
    slow(9).says("missed its window by 1 tick.");
    slow(8).says("started Special").never_says("missed");
    told(&probe(), 200, ["5A", ""]).never_says("Special");
}

#[test]
fn a_move_outside_the_cancel_list_says_how_early_the_press_was() {
    let pressed_on = |tick: u32| told(&probe(), 200, [&format!("5C 5*{} 5A", tick - 2), ""]);
    pressed_on(16).says(
        "16: P1's 5A gave no Jab: it is not in the cancel list of Heavy, and the press was 4 ticks too early to follow it.",
    );
    pressed_on(19).says("1 tick too early");
    pressed_on(20).says("25: P1's 5A started Jab, 5 ticks after the press.").never_says("gave no");
    told(&probe(), 200, ["5A 5 5C", ""]).says("Jab has no cancel list");
}

#[test]
fn a_late_cancel_says_when_the_window_closed() {
    // The hitstop ends on tick 18, and the last two active ticks are 19 and 20.
    let pressed_on = |tick: u32| told(&probe(), 60, [&format!("5C 5*{} 2 3 6A", tick - 4), ""]);
    pressed_on(23).says("P1's 236A gave no Special: the cancel window of Heavy closed 3 ticks earlier.");
    pressed_on(21).says("closed 1 tick earlier");
    pressed_on(20).says("started Special, cancelling Heavy");
}

#[test]
fn an_early_cancel_says_how_early() {
    let files = probe().replacing(
        &move_path("heavy"),
        "during = \"active\"",
        "on = \"always\", during = { last = 6 }",
    );
    let pressed_on = |tick: u32| told(&files, 200, [&format!("5C 5*{} 2 3 6A", tick - 4), ""]);
    pressed_on(11).says("the press was 3 ticks too early for the cancel window of Heavy");
    pressed_on(13).says("1 tick too early");
    pressed_on(14).says("19: P1's 236A started Special");
}

#[test]
fn a_cancel_on_hit_says_that_the_move_whiffed_or_its_condition_failed() {
    told(&probe(), 200, ["5C 5*4 2 3 6A", ""])
        .says("Heavy cancels into it only on hit or block, and had touched nothing.");
    let files = probe().replacing(&move_path("heavy"), "during = \"active\"", "if = \"meter > 200\"");
    told(&files, 60, ["5C 5*9 2 3 6A", ""]).says("Heavy cancels into it only if \"meter > 200\".");
}

#[test]
fn a_move_that_cannot_be_afforded_or_is_not_allowed_says_so() {
    let with = |line: &str| probe().replacing(&move_path("wave"), "class =", &format!("{line}\nclass ="));
    told(&with("cost = 100"), 200, ["2 3 6A", ""])
        .says("P1 got Jab, not Special (236A): it needs 100 meter, and there is 0.");
    told(&with("cost = 100"), 200, ["2 3 6B", ""]).says("P1's 236B gave no Special: it needs 100 meter");
    told(&with("requires = \"health < 5\""), 200, ["2 3 6B", ""]).says("it requires \"health < 5\"");
    told(&with("within = 50"), 200, ["2*3 3 6B", ""]).says("beyond its range of 50");
    told(&probe(), 200, ["8*8 5*4 2 3 6B", ""]).says("it cannot start in the air");
}

#[test]
fn a_press_in_stun_says_so() {
    let launching = probe().replacing(&move_path("heavy"), "hitstop", "launch = [1, 9], hitstop");
    told(&launching, 60, ["5C", "5*22 5A"])
        .says("gave no Jab: the fighter was in")
        .never_says("cannot start");
    told(&probe(), 60, ["5C", "5*22 5A"])
        .says("P2's 5A gave no Jab: the fighter was in heavy_high, and the press was 10 ticks too early");
}

#[test]
fn walking_and_jumping_need_no_reasons() {
    assert_eq!(told(&probe(), 200, ["6*30 5*20 4*30 9*10 5*40 2*10", ""]).0, [""; 0]);
}
