//! A fighter's `added_rules`, beside the rules that it inherits.

use crate::game::{FIGHTER, Files, files, play};
use kumite_engine::Slot;

fn write_rule(key: &str, meter: &str) -> String {
    format!("[[{key}]]\non = 'tick'\ndo = [{{ set = {{ meter = '{meter}' }} }}]\n")
}

/// `probe` extends `middle`, which extends `system`. Each of the two appends a digit to the meter.
fn create_game(own_lines: &str) -> Files {
    files()
        .with_fighter("system", &format!("extends = 'common'\n{}", write_rule("rules", "1")))
        .with_fighter(
            "middle",
            &format!("extends = 'system'\n{}", write_rule("added_rules", "meter * 10 + 2")),
        )
        .with(FIGHTER, &format!("format = 1\nextends = 'middle'\n{own_lines}"))
}

fn measure_meter(game: &Files) -> i32 {
    play(&game.rules(), "5").0.sides[Slot::P1].meter
}

#[test]
fn added_rules_run_after_those_of_every_ancestor() {
    let game = create_game(&write_rule("added_rules", "meter * 10 + 3"));
    assert_eq!((measure_meter(&game), game.compile().diagnostics.len()), (123, 0));
    assert_eq!(game.rules().fighters[0].file.rules.len(), 3);
}

#[test]
fn rules_replace_the_inherited_ones_with_a_warning_unless_empty() {
    let game = create_game(&write_rule("rules", "meter * 10 + 3"));
    assert_eq!(measure_meter(&game), 3);
    let warning = game.problem();
    assert!(
        warning.place().ends_with("probe/fighter.toml:3") && warning.fix.contains("added_rules"),
        "{warning}"
    );
    let game = create_game(&format!("rules = []\n{}", write_rule("added_rules", "meter * 10 + 3")));
    assert_eq!((measure_meter(&game), game.compile().diagnostics.len()), (3, 0));
}

#[test]
fn error_in_an_added_rule_is_reported_in_its_own_file() {
    let game = create_game(&write_rule("added_rules", "3"));
    let path = "characters/middle/fighter.toml";
    game.clone().replacing(path, "meter * 10", "metre * 10").is_refused("middle/fighter.toml:5", "`metre`");
    let game =
        game.replacing(path, "{ set = { meter = 'meter * 10 + 2' } }", "{ spawn = { move = 'roll' } }");
    game.is_refused("middle/fighter.toml:5", "a fighter's move");
}
