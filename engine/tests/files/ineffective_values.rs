//! Warnings about what compiles but cannot work.

use crate::game::{Files, files, play, summary};
use kumite_engine::CueKind;
use kumite_engine::sim::Limit;

const SHOT: &str = "spawned = {}\nloop = true\nvelocity = [4, 0]\nhits.main.damage = 9\n\
                    [[frames]]\nticks = 3\nprojectile = [[0, 0, 9, 9]]\n";
const SPAWN: &str = "spawn = { move = 'shot', at = [0, 200] }";

#[track_caller]
fn assert_warning(game: &Files, location: &str, words: &str) {
    let warning = game.problem();
    assert!(
        !warning.is_error() && warning.place().ends_with(location) && summary(&warning).contains(words),
        "{warning}"
    );
}

#[track_caller]
fn assert_clean(game: &Files) {
    assert_eq!(Vec::from_iter(game.compile().diagnostics.iter().map(summary)), [""; 0]);
}

/// A game whose `5A` has these `lines` from its second line on, and which has `shot`.
fn create_game(lines: &str, shot: &str) -> Files {
    let caller = format!("input = '5B'\nframes = [{{ ticks = 1, {SPAWN} }}]");
    files()
        .with_move("test", &format!("input = '5A'\n{lines}"))
        .with_move("shot", shot)
        .with_move("caller", &caller)
}

#[test]
fn speed_past_the_limit_is_reported_wherever_it_is_written() {
    for line in [
        "velocity = [SPEED, 0]\nframes = [{ ticks = 1 }]",
        "gravity = '-SPEED * 1'\nframes = [{ ticks = 1 }]",
        "frames = [{ ticks = 1, acceleration = [0, -SPEED] }]",
        "frames = [{ ticks = 1, spawn = { move = 'shot', velocity = [SPEED, 0] } }]",
        "rules = [{ on = 'tick', do = [{ velocity = [SPEED, 0] }] }]\nframes = [{ ticks = 1 }]",
        "hits.main.launch = [SPEED, 1]\nframes = [{ ticks = 1 }]",
    ] {
        assert_warning(&create_game(&line.replace("SPEED", "513"), SHOT), "test.toml:2", "limit of 512");
        assert_clean(&create_game(&line.replace("SPEED", "512"), SHOT));
    }
    assert_warning(&files().with_header("gravity = 600"), "fighter.toml:3", "limit of 512");
    assert_warning(
        &create_game("frames = [{ ticks = 1, step = [5000, 0] }]", SHOT),
        "test.toml:2",
        "limit of 4096",
    );
}

#[test]
fn cost_above_a_full_meter_is_reported() {
    assert_warning(
        &create_game("cost = 301\nframes = [{ ticks = 1 }]", SHOT),
        "test.toml:2",
        "can never start",
    );
    assert_clean(&create_game("cost = 300\nframes = [{ ticks = 1 }]", SHOT));
}

#[test]
fn spawns_are_reported_exactly_when_the_simulation_skips_one() {
    let frames =
        |count, ticks| format!("frames = [{}]", format!("{{ ticks = {ticks}, {SPAWN} }},").repeat(count));
    let rule = |event, count, ticks| {
        let actions = format!("{{ {SPAWN} }},").repeat(count);
        format!("rules = [{{ on = {event}, do = [{actions}] }}]\nframes = [{{ ticks = {ticks} }}]")
    };
    let brief = SHOT.replace("spawned = {}", "spawned = { lifetime = 5 }");
    let mut overflow_count = 0;
    for (lines, shot) in [
        (frames(9, 2), SHOT),
        (frames(8, 2), SHOT),
        (frames(20, 2), &brief),
        (frames(12, 20), SHOT),
        (rule("'enter'", 9, 1), SHOT),
        (rule("'enter'", 8, 1), SHOT),
        (rule("'end', if = 'health > 0'", 9, 1), SHOT),
        (rule("'tick'", 1, 30), SHOT),
        (rule("'tick'", 1, 30), &brief),
    ] {
        let game = create_game(&lines, shot);
        if play(&game.rules(), "5A 5*300").1.iter().any(|cue| cue.kind == CueKind::Limit(Limit::Spawned)) {
            assert_warning(&game, "test.toml:2", "at most 8");
            overflow_count += 1;
        } else {
            assert_clean(&game);
        }
    }
    assert_eq!(overflow_count, 4);
    let single = SHOT.replace("spawned = {}", "spawned = { limit = 1 }");
    assert_warning(&create_game(&frames(2, 2), &single), "test.toml:2", "its `limit`");
    assert_clean(&create_game(&rule("'tick'", 1, 30), &single));
    assert_warning(
        &create_game(&frames(1, 1), &single.replace("limit = 1", "limit = 9")),
        "shot.toml:1",
        "never fit",
    );
}

#[test]
fn projectile_frame_without_a_box_is_reported_unless_it_says_so() {
    let with_frame =
        |keys: &str| create_game("frames = [{ ticks = 1 }]", &format!("{SHOT}[[frames]]\nticks = 3\n{keys}"));
    assert_warning(&with_frame(""), "shot.toml:8", "no `projectile` box");
    assert_warning(&with_frame("phase = 'active'"), "shot.toml:8", "no `projectile` box");
    assert_clean(&with_frame("projectile = []"));
    assert_clean(&with_frame("phase = 'recovery'"));
    let boxless = SHOT.replace("projectile = [[0, 0, 9, 9]]", "");
    assert_warning(&create_game("frames = [{ ticks = 1 }]", &boxless), "shot.toml:5", "no `projectile` box");
}

#[test]
fn fraction_added_to_a_whole_variable_is_reported() {
    let lines = "rules = [{ on = 'tick', do = [{ add = { heat = 0.5 } }] }]\nframes = [{ ticks = 1 }]\nvariables.heat.max = 9";
    assert_warning(&create_game(lines, SHOT), "test.toml:2", "`decimal = true`");
    assert_clean(&create_game(&format!("{lines}\nvariables.heat.decimal = true"), SHOT));
}
