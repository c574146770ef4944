//! Rules that never end or have no answer get an error on load, or a bounded and reported result.

use crate::game::*;
use kumite_engine::sim::{Limit, RoundPhase};
use kumite_engine::{CueKind, Match, limits};

/// Plays a long move with these rules, and gives the limits that were reported.
fn run(files: Files, rules: &str, ticks: u32) -> (Match, Vec<Limit>) {
    let text = format!(
        "input = '5A'\nframes = [{{ ticks = 9000, label = 'top' }}]\nvariables.n.max = 100\nrules = [{rules}]"
    );
    let (state, cues) = play(&files.with_move("wild", &text).rules(), &format!("5A 5*{}", ticks - 1));
    let limit =
        |cue: &kumite_engine::Cue| if let CueKind::Limit(limit) = cue.kind { Some(limit) } else { None };
    let mut reported: Vec<Limit> = cues.iter().filter_map(limit).collect();
    reported.dedup();
    (state, reported)
}

#[test]
fn rules_that_loop_are_stopped_each_tick() {
    let back = files()
        .with_move("back", "frames = [{ ticks = 1 }]\nrules = [{ on = 'enter', do = [{ goto = 'wild' }] }]");
    for rule in [
        "{ on = 'enter', do = [{ goto = 'wild' }] }",
        "{ on = 'enter', do = [{ goto = 'back' }] }",
        "{ on = 'frame', do = [{ seek = 'top' }] }",
    ] {
        let (state, reported) = run(back.clone(), rule, 20);
        assert_eq!((state.clock, reported), (99 * 60 - 20, vec![Limit::Gotos]), "{rule}");
    }
}

#[test]
fn a_fighters_own_rule_that_ends_every_move_is_stopped() {
    let ending = files().with_header("rules = [{ on = 'enter', do = [{ end = true }] }]");
    assert_eq!(run(ending, "", 20).1, [Limit::Gotos]);
}

#[test]
fn leaving_a_move_cannot_start_another() {
    let text = "frames = [{ ticks = 1 }]\nrules = [{ on = 'exit', do = [{ goto = 'wild' }] }]";
    files().with_move("wild", text).is_refused("wild.toml:2", "the next move is already chosen");
}

#[test]
fn spawning_without_end_stops_at_a_full_pool() {
    let twice = "{ on = 'tick', do = [{ spawn = { move = 'cell' } }, { spawn = { move = 'cell' } }] }";
    let cell = format!("frames = [{{ ticks = 50 }}]\nspawned = {{}}\nrules = [{twice}]");
    let (state, reported) = run(files().with_move("cell", &cell), twice, 30);
    assert_eq!((state.spawned().count(), reported), (limits::SPAWNED, vec![Limit::Spawned]));
}

#[test]
fn a_freeze_that_renews_itself_cannot_stop_the_round_from_ending() {
    for ticks in [1, 600] {
        let short = files().replacing("game.toml", "seconds = 99", "seconds = 20");
        let (state, reported) =
            run(short, &format!("{{ on = 'tick', do = [{{ freeze = {ticks} }}] }}"), 1200 + 600 + 1);
        assert!(matches!(state.phase, RoundPhase::Finish { .. }), "{ticks}");
        assert_eq!(reported, [Limit::Frozen]);
    }
}

#[test]
fn an_endless_hitstop_is_cut_short() {
    let rules = files().with_move("jab", &format!("{JAB}hitstop = 65535")).rules();
    let (state, cues) = play(&rules, "5A 5*630");
    assert!(cues.iter().any(|cue| cue.kind == CueKind::Limit(Limit::Frozen)));
    assert!(state.sides.iter().all(|side| side.stun.is_none() && side.fighter().hitstop == 0));
}

#[test]
fn many_freezes_with_play_between_them_reach_no_limit() {
    let (state, reported) =
        run(files(), "{ on = 'tick', if = 'time % 5 == 1', do = [{ freeze = 100 }] }", 1050);
    assert_eq!((state.clock, reported), (99 * 60 - 50, vec![]));
}

#[test]
fn dividing_by_zero_gives_zero() {
    for sign in ['/', '%'] {
        let (state, reported) =
            run(files(), &format!("{{ on = 'tick', do = [{{ set = {{ meter = '7 + 5 {sign} n' }} }}] }}"), 3);
        assert_eq!((state.sides[0].meter, reported), (7, vec![Limit::DivisionByZero]));
    }
}

#[test]
fn an_overflow_gives_the_nearest_value() {
    let huge = "health * health * health * health * health * health * health";
    let rule = format!(
        "{{ on = 'tick', do = [{{ set = {{ meter = '{huge}', n = '-{huge}' }} }}, {{ velocity = ['-{huge}', '{huge}'] }}] }}"
    );
    let (state, reported) = run(files(), &rule, 30);
    let body = state.sides[0].fighter();
    assert_eq!((state.sides[0].meter, body.variables[0].to_num(), reported), (300, 0, vec![Limit::Overflow]));
    assert!(body.position.x < 0 && body.position.y == limits::DISTANCE);
}

#[test]
fn what_is_always_undefined_is_refused_on_load() {
    for (expression, words) in [
        ("time / 0", "divides by zero"),
        ("time % (3 - 3)", "divides by zero"),
        ("999999999 * 999999999", "overflows"),
    ] {
        files()
            .with_move("jab", &format!("requires = '{expression}'\n{JAB}"))
            .is_refused("jab.toml:1", words);
    }
}

#[test]
fn the_greatest_damage_with_the_greatest_multipliers_knocks_out() {
    let files = files().with_header("damage_dealt = 1000\ndamage_taken = 1000");
    let files = files.replacing("game.toml", "scaling = [100,", "scaling = [65535,");
    let files = files.replacing("game.toml", "counter_damage = 125", "counter_damage = 65535");
    let stand =
        "extends = 'stand'\nframes = [{ ticks = 9 }, { ticks = 1, attack = [[0, 0, 1, 1]] }]\nhits.main = {}";
    let rules = files.with_move("stand", stand).with_move("jab", &JAB.replace("30", "65535")).rules();
    assert_eq!(play(&rules, "5A").0.sides[1].health, 0);
}

#[test]
fn a_move_is_measured_under_the_greatest_gravity() {
    let rules =
        files().with_header("gravity = 4096").with_move("jab", &JAB.replace("10, 40", "10, 900")).rules();
    let row = kumite_engine::analysis::measure(&rules, rules.fighters[0].find("jab").unwrap());
    assert_eq!(row.note, "does not reach");
}

#[test]
fn reactions_that_follow_each_other_for_ever_are_refused() {
    let circle = files().replacing(
        "game.toml",
        "[reactions.getup_back]",
        "[reactions.getup_back]\nthen = \"slam_back\"",
    );
    assert!(circle.problem().message.contains("go round in a circle"));
}

#[test]
fn a_gauge_cannot_run_backward() {
    for (old, new) in [("drain = 0.12", "drain = -1"), ("{ size = 100", "{ size = -100")] {
        assert_eq!(files().replacing("game.toml", old, new).problem().message, "this cannot be negative");
    }
}
