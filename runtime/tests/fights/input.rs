//! Input: notation, windows, the order of commands, and the buffer.

use crate::prelude::*;

/// The attacks that come of an input, out of the opponent's reach.
#[track_caller]
fn gives(fight: &Fight, script: &str, expected: &[&str]) {
    assert_eq!(fight.clone().p1(script).play().attacks(P1), expected, "{script}");
}

fn apart() -> Fight {
    Fight::at_distance(370)
}

fn with_input(input: &str) -> Fight {
    apart().tuning("custom", "input", &format!("'{input}'"))
}

#[test]
fn a_held_button_does_not_fire_again() {
    gives(&apart(), "5A*60", &["jab"]);
    gives(&apart(), "5A*30 5 5A*30", &["jab", "jab"]);
}

#[test]
fn held_pressed_and_released_are_distinct() {
    let rules = "[{ on = 'tick', do = [{ step = ['held.B + 10 * pressed.B + 30 * released.B', 0] }] }]";
    let fight = apart().tuning("stance", "rules", rules).p1("2 5 2C 5B*3").play();
    assert_eq!([4, 5, 6, 7, 8].map(|tick| fight.step(P1, tick)), [11, 1, 1, 30, 0]);
}

#[test]
fn every_form_of_notation_starts_its_move() {
    let fight = apart().meter([100, 0]);
    for (script, id) in [
        ("5A", "jab"),
        ("2C", "double"),
        ("1C", "double"),
        ("8*10 5C", "air_kick"),
        ("2 3 6A", "fireball"),
        ("6 2 3C", "wind_up"),
        ("4 1 2 3 6B", "half_circle"),
        ("2 3 6 2 3 6A", "super_fireball"),
        ("4*45 6D", "charge_kick"),
        ("6 3 2 1 4 7C", "range_throw"),
        ("2 5 2D", "power_up"),
    ] {
        gives(&fight, script, &[id]);
    }
    for (script, id) in [("6 5 6*5", "run"), ("4 5 4", "backstep"), ("5A+B", "roll")] {
        assert!(fight.clone().p1(script).play().moves(P1).contains(&id), "{script}");
    }
}

#[test]
fn a_release_starts_a_move_when_the_button_comes_up() {
    assert_eq!(with_input("]D[").p1("5D*20").p2("5*25").play().began(P1, "custom"), Some(21));
}

#[test]
fn a_mash_needs_its_presses_in_quick_succession() {
    let fight = with_input("DDDD");
    gives(&fight, "5D 5*11 5D 5*11 5D 5*11 5D", &["custom"]);
    gives(&fight, "5D 5*11 5D 5*12 5D 5*11 5D", &[]);
    gives(&fight, "5D 5 5D 5 5D", &[]);
}

#[test]
fn a_double_circle_needs_two() {
    let fight = with_input("720D");
    gives(&fight, "5C 6 2 4 8 6 2 4 8 5*14", &["heavy"]);
    gives(&fight, "5C 5*14 6 2 4 8 6 2 4 8D", &["heavy", "custom"]);
    gives(&fight, "5C 5*18 6 2 4 8D", &["heavy"]);
}

#[test]
fn each_step_of_a_motion_has_ten_ticks() {
    gives(&apart(), "2*30 3*10 6A", &["fireball"]);
    gives(&apart(), "2*30 3*11 6A", &["jab"]);
    gives(&apart(), "2 5*9 3 6A", &["fireball"]);
    gives(&apart(), "2 5*10 3 6A", &["jab"]);
}

#[test]
fn an_uppercut_and_a_dash_have_eight() {
    gives(&apart(), "6 2*8 3A", &["uppercut"]);
    gives(&apart(), "6 2*9 3A", &["crouch_jab"]);
    let runs = |script| apart().p1(script).play().moves(P1).contains(&"run");
    assert_eq!(["6 5*8 6*3", "6 5*9 6*3", "6*20 5 6*3"].map(runs), [true, false, false]);
}

#[test]
fn the_button_has_eight_ticks() {
    gives(&apart(), "2 3 6 5*7 5A", &["fireball"]);
    gives(&apart(), "2 3 6 5*8 5A", &["jab"]);
}

#[test]
fn a_charge_takes_forty_five_ticks_of_any_back() {
    gives(&apart(), "1*30 4*15 6D", &["charge_kick"]);
    gives(&apart(), "4*44 6D", &["throw"]);
    gives(&apart(), "4*30 5 4*30 6D", &["throw"]);
    gives(&apart(), "4*45 5*10 6D", &["throw"]);
}

#[test]
fn the_windows_are_data() {
    let lenient = apart().setting("input.step", "20").setting("input.charge", "10");
    gives(&lenient, "2 3*20 6A", &["fireball"]);
    gives(&lenient, "4*10 6D", &["charge_kick"]);
}

#[test]
fn a_stray_direction_is_forgiven() {
    for script in ["2 1 2 3 6A", "2 3 5 6A", "2 3 6 9A", "2 3 6 5A"] {
        gives(&apart(), script, &["fireball"]);
    }
    gives(&apart(), "6 5 1 2 3A", &["uppercut"]);
    gives(&apart(), "3 2 6A", &["jab"]);
}

#[test]
fn of_motions_completed_together_the_most_complex_wins() {
    gives(&with_input("23A"), "6 2 3A", &["uppercut"]);
    gives(&with_input("23A"), "2 3A", &["custom"]);
    gives(&apart().meter([100, 0]), "2 3 6 2 3 6A", &["super_fireball"]);
    gives(&apart(), "2A", &["crouch_jab"]);
}

#[test]
fn walking_into_a_quarter_circle_is_not_an_uppercut() {
    gives(&apart(), "6*20 2 3 6A", &["fireball"]);
    gives(&apart(), "6*20 3*2 2*2 3*2 6*2 6A", &["fireball"]);
}

#[test]
fn a_priority_overrides_the_order() {
    gives(&apart().tuning("uppercut", "priority", "1"), "6*20 2 3 6A", &["uppercut"]);
}

#[test]
fn a_super_without_meter_falls_to_the_special() {
    gives(&apart().meter([99, 0]), "2 3 6 2 3 6A", &["fireball"]);
}

#[test]
fn a_command_is_buffered_for_five_ticks() {
    // The heavy leaves its fighter free on tick 25.
    assert_eq!(apart().p1("5C 5*18 5A").play().began(P1, "jab"), Some(25));
    assert_eq!(apart().p1("5C 5*17 5A").play().began(P1, "jab"), None);
}

#[test]
fn a_command_is_recognised_on_the_tick_of_its_press() {
    gives(&apart(), "5C 5*20 2A 5*5", &["heavy", "crouch_jab"]);
    gives(&apart(), "5C 5*9 2 3 6 5*7 5A", &["heavy", "fireball"]);
    gives(&apart(), "5C 5*19 5A 2 3 6", &["heavy", "jab"]);
}

#[test]
fn the_buffer_does_not_age_in_hitstop() {
    let fight = Fight::at_distance(40).p1("5C 5*5 2 3 6A").play();
    assert_eq!(fight.began(P1, "fireball"), Some(19));
}

#[test]
fn the_buffer_does_not_age_in_a_super_freeze() {
    let fight = apart().meter([100, 0]).p1("2 3 6 2 3 6A").p2("5*7 6 2 3A").play();
    assert_eq!(fight.ticks_of(Freeze(P1)), [6]);
    assert_eq!(fight.began(P2, "uppercut"), Some(37));
}

#[test]
fn one_press_starts_one_move() {
    let brief = apart().tuning("custom", "frames", "[{ ticks = 1 }]");
    gives(&brief, "5D 5*10", &["custom"]);
    assert_eq!(brief.p1("5A+D 5*20").play().attacks(P1).len(), 1);
}

#[test]
fn a_press_that_starts_a_held_command_starts_nothing_else() {
    let brief =
        with_input("[D]").tuning("custom", "frames", "[{ ticks = 2 }]").tuning("custom", "priority", "1");
    gives(&brief.tuning("jab", "input", "'5D'"), "5D 5*9", &["custom"]);
    gives(&with_input("j.58"), "5 8*30", &[]);
}

#[test]
fn one_motion_starts_one_move() {
    gives(&apart(), "2 5 2D 5*4 5A", &["power_up", "jab"]);
}

#[test]
fn a_chord_replaces_the_first_ticks_of_the_normal_that_it_began() {
    let fight = apart().p1("5A*3 5A+B").play();
    assert_eq!([fight.began(P1, "jab"), fight.began(P1, "roll")], [Some(1), Some(4)]);
    assert_eq!(apart().p1("5A*4 5A+B").play().began(P1, "roll"), None);
    assert_eq!(apart().p1("5C 5A+B").play().began(P1, "roll"), None);
}

#[test]
fn a_chord_does_not_cancel_a_normal_that_has_touched() {
    let fight = Fight::at_distance(40).tuning("custom", "input", "'5A'").tuning("jab", "input", "[]");
    let fight = fight.tuning("custom", "frames", "[{ ticks = 20, attack = [[10, 40, 50, 14]] }]");
    assert_eq!(fight.p1("5A 5A+B").play().moves(P1), ["custom", "stand"]);
}

#[test]
fn a_special_cancels_the_grounded_ticks_of_a_jump() {
    let fight = apart().p1("6 3 2 1 4 7 8*2 8C").play();
    assert_eq!([fight.began(P1, "jump"), fight.began(P1, "range_throw")], [Some(6), Some(9)]);
    assert_eq!(fight.peak(P1), 0);
}

#[test]
fn a_motion_is_read_with_one_facing_throughout() {
    // The opponent appears behind on tick 7.
    let crossed = Fight::at_distance(100).p2("6 2 3B");
    assert_eq!(crossed.clone().p1("5*5 2 1 4A").play().attacks(P1), ["fireball"]);
    assert_eq!(crossed.clone().p1("5*5 2 3 6A").play().attacks(P1), ["hit_grab"]);
    assert_eq!(crossed.p1("5*5 2 3 4A").play().attacks(P1), ["jab"]);
}

#[test]
fn the_same_button_gives_a_close_or_a_far_normal() {
    gives(&Fight::at_distance(45), "5B", &["close_kick"]);
    gives(&Fight::at_distance(46), "5B", &["far_kick"]);
}

/// Input text has no way to hold opposite directions, so these are held as keys.
mod opposite_directions {
    use super::*;
    use crate::viewpoint::{Twin, Viewpoint};
    use kumite_engine::{Cues, Input, Match, Setup, step};

    /// The direction that is read when `second` is pressed while `first` is held.
    fn cleaned(fight: &Fight, first: Input, second: Input) -> u8 {
        let rules = fight.rules();
        let mut twins = Viewpoint::OTHERS.map(|viewpoint| Twin::new(viewpoint, &rules, Setup::default()));
        let (mut state, mut cues) = (Match::new(&rules, Setup::default()), Cues::default());
        for held in [first, first | second, first | second] {
            step(&rules, &mut state, [held, Input::NONE], &mut cues);
            twins.iter_mut().for_each(|twin| twin.follow([held, Input::NONE], &state, &cues));
        }
        state.sides[P1].input.held.direction(Facing::Right)
    }

    #[test]
    fn give_neutral_by_default() {
        assert_eq!(cleaned(&apart(), Input::LEFT, Input::RIGHT), 5);
        assert_eq!(cleaned(&apart(), Input::DOWN, Input::UP), 5);
        assert_eq!(cleaned(&apart(), Input::DOWN | Input::LEFT, Input::RIGHT), 2);
    }

    #[test]
    fn can_be_cleaned_in_other_ways() {
        for (way, sideways, vertical) in [("'last'", 6, 2), ("'first'", 4, 8), ("'up'", 5, 8)] {
            let fight = apart().setting("input.left_right", way).setting("input.up_down", way);
            assert_eq!(cleaned(&fight, Input::LEFT, Input::RIGHT), sideways, "{way}");
            assert_eq!(cleaned(&fight, Input::UP, Input::DOWN), vertical, "{way}");
        }
    }
}
