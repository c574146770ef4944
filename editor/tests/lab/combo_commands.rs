//! `kumite combos`, `kumite punish` and `kumite test`, and their proofs in `kumite sim`.

use crate::support::program::{kumite, on_cores};
use crate::support::{HEAVY, HEAVY_PATH, read, scratch_game, write};
use serde_json::Value;
use std::path::Path;

fn text(game: &Path, arguments: &[&str]) -> (i32, String) {
    let ran = kumite(game, arguments);
    (ran.status, ran.out + &ran.messages)
}

fn json(game: &Path, arguments: &[&str]) -> Value {
    serde_json::from_str(&kumite(game, &[arguments, &["--json"]].concat()).out).unwrap()
}

#[track_caller]
fn assert_replays(game: &Path, [p1, p2]: [&str; 2], finding: &Value) {
    let option = |key: &str| {
        let value = finding[key].as_str().map_or(finding[key].to_string(), String::from);
        format!("--{}={value}", key.replace('_', "-"))
    };
    let options = ["p1_input", "p2_input", "distance", "position", "meter", "health"].map(option);
    let call = [&["sim", ".", "--p1", p1, "--p2", p2][..], &options.each_ref().map(String::as_str)].concat();
    let lines = kumite(game, &call).json();
    let figure = |line: &Value, player: usize, key: &str| line["players"][player][key].as_i64().unwrap();
    let full: i64 = finding["health"].as_str().unwrap().split_once(',').unwrap().1.parse().unwrap();
    let last = &lines[lines.len() - 1];
    assert_eq!(
        (full - figure(last, 1, "health"), figure(last, 0, "combo")),
        (finding["damage"].as_i64().unwrap(), finding["hits"].as_i64().unwrap()),
        "{finding}"
    );
    let mut in_combo = lines.iter().skip_while(|line| figure(line, 0, "combo") == 0);
    assert!(in_combo.all(|line| line["players"][1]["free"] == false), "{finding}");
}

/// The probe's heavy, made to link into itself for ever.
fn looping_game() -> tempfile::TempDir {
    let game = scratch_game();
    write(game.path(), HEAVY_PATH, HEAVY.replace("hitstun = 19", "hitstun = 26\npushback = 0"));
    game
}

#[test]
fn the_search_is_the_same_on_any_number_of_cores_and_its_findings_replay() {
    let game = scratch_game();
    let [found, again] = [1, 3].map(|cores| {
        on_cores(cores, game.path(), &["combos", ".", "kai", "--budget", "1", "--json"]).json().remove(0)
    });
    assert!(found == again);
    assert_eq!(
        (&found["searched"]["complete"], &found["infinites"]),
        (&false.into(), &Value::Array(Vec::new()))
    );
    let best = found["best"].as_array().unwrap();
    assert!(best.len() > 100);
    best.iter().step_by(13).for_each(|finding| assert_replays(game.path(), ["kai"; 2], finding));
}

#[test]
fn an_infinite_is_printed_and_replays() {
    let game = looping_game();
    assert_replays(game.path(), ["probe"; 2], &json(game.path(), &["combos", ".", "probe"])["infinites"][0]);
    let (status, printed) = text(game.path(), &["combos", ".", "probe"]);
    assert!(
        status == 0 && printed.contains("1 infinite:\n  (5C) x N") && printed.contains("Searched 1 starter"),
        "{printed}"
    );
}

#[test]
fn conditional_infinite_is_printed_with_its_start_and_replays() {
    let game = scratch_game();
    let instead =
        "instead = [{ if = 'health < 300 and meter < 50 and opponent.crouching', hit = 'linking' }]";
    let linking = "[hits.linking]\ndamage = 20\nhitstun = 26\npushback = 0\nmeter = 0\n";
    let text_of_move = HEAVY.replace("hitstun = 19", instead).replace(" 52, ", " 30, ");
    write(game.path(), HEAVY_PATH, format!("{text_of_move}\n{linking}"));
    let arguments = ["combos", ".", "probe", "--budget", "4"];
    assert_replays(game.path(), ["probe"; 2], &json(game.path(), &arguments)["infinites"][0]);
    let (_, printed) = text(game.path(), &arguments);
    assert!(printed.contains("midscreen, health 299,1000, crouching victim: 34 hits"), "{printed}");
}

#[test]
fn punishes_are_printed_and_replay() {
    let game = scratch_game();
    let found = json(game.path(), &["punish", ".", "kai", "uppercut", "--against", "suzu", "--corner"]);
    let punishes = found[0]["on_block"]["punishes"].as_array().unwrap();
    assert!(punishes.len() > 10);
    punishes.iter().step_by(4).for_each(|finding| assert_replays(game.path(), ["suzu", "kai"], finding));
    let (_, printed) = text(game.path(), &["punish", ".", "probe", "--distance", "tip"]);
    assert!(printed.contains("heavy (5C)\n  on block from 7") && printed.contains(": -2, "), "{printed}");
    let (status, printed) = text(game.path(), &["punish", ".", "kai", "upercut"]);
    assert!(status == 1 && printed.contains("did you mean `uppercut`?"), "{printed}");
    assert_eq!(text(game.path(), &["punish", ".", "kai", "walk"]).0, 2);
}

#[test]
fn a_combo_test_fails_the_command_until_its_new_damage_is_accepted() {
    let (game, path) = (scratch_game(), "characters/probe/combos.toml");
    let (status, printed) = text(game.path(), &["test", "."]);
    assert!(status == 0 && printed.contains("ok   suzu: Three rekkas"), "{printed}");

    write(game.path(), path, "\u{feff}[[combos]]\r\nroute = \"5C\"\r\ndamage = 90  # was more\r\n");
    let (status, printed) = text(game.path(), &["test", "."]);
    assert!(
        status == 1 && printed.contains("it deals 80, not 90") && printed.contains("combos.toml:3"),
        "{printed}"
    );
    let row = &json(game.path(), &["test", ".", "probe"])[0];
    assert_eq!((&row["passed"], &row["failure"]["line"]), (&false.into(), &3.into()));
    assert_replays(game.path(), ["probe"; 2], &row["played"]);

    assert_eq!(text(game.path(), &["test", ".", "--accept"]).0, 0);
    assert!(read(game.path(), path).contains("damage = 80  # was more\r\n"));

    // An entry that cannot be read fails the tests, and stops nothing else.
    write(game.path(), path, "[[combos]]\nroute = \"5Q\"\n");
    assert_eq!([["test", ".", "probe"], ["frames", ".", "probe"]].map(|it| text(game.path(), &it).0), [1, 0]);
}
