//! A player's data is keyed by the game's `id`.

use crate::{scratch_game, write};
use kumite_runtime::Loader;
use kumite_runtime::store::GameStores;
use std::process::Command;

const CHILD_VARIABLE: &str = "KUMITE_IN_TEMPORARY_HOME";

/// Runs `test` in a process of its own, whose user directories are temporary.
fn run_in_temporary_home(test: fn()) {
    if std::env::var_os(CHILD_VARIABLE).is_some() {
        return test();
    }
    let home = tempfile::tempdir().unwrap();
    let output = Command::new(std::env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact"])
        .envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, home.path().join(name))))
        .env(CHILD_VARIABLE, "1")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{report}");
}

fn load_game(header: &str) -> Loader {
    let game = scratch_game();
    let text = std::fs::read_to_string(game.path().join("game.toml")).unwrap();
    write(game.path(), "game.toml", text.replace("name = \"Kumite\"\nid = \"kumite-starter\"", header));
    Loader::open(game.path()).unwrap()
}

fn write_data(header: &str, text: &str) {
    let stores = GameStores::open(load_game(header).game());
    stores.settings.write("settings.toml", text).unwrap();
    stores.replays.write("match.replay", text).unwrap();
}

#[track_caller]
fn assert_data(header: &str, expected: Option<&str>) {
    let stores = GameStores::open(load_game(header).game());
    let texts =
        [stores.settings.read("settings.toml"), stores.replays.read("match.replay")].map(Result::unwrap);
    assert_eq!(texts.each_ref().map(Option::as_deref), [expected; 2]);
}

#[test]
fn data_follows_the_id_and_not_the_title() {
    run_in_temporary_home(|| {
        write_data("name = 'Kumite'\nid = 'first'", "first");
        assert_data("name = 'Kumite'\nid = 'second'", None);
        assert_data("name = 'Renamed'\nid = 'first'", Some("first"));
    });
}

#[test]
fn data_under_the_title_is_taken_over_once() {
    run_in_temporary_home(|| {
        let header = "name = '拳王'\nid = 'first'";
        write_data("name = '拳王'", "old");
        assert_data(header, Some("old"));
        assert_data("name = 'Renamed'\nid = 'second'\nformer_name = '拳王'", Some("old"));
        write_data(header, "new");
        assert_data(header, Some("new"));
        assert_data("name = '拳王'", Some("old"));
        GameStores::open(load_game(header).game()).replays.remove("match.replay").unwrap();
        assert_eq!(GameStores::open(load_game(header).game()).replays.names(), [""; 0]);
    });
}

#[test]
fn id_that_is_not_a_plain_name_is_an_error() {
    for id in ["../other", "", "a b", "con", ".hidden", &"a".repeat(65)] {
        let loader = load_game(&format!("name = 'Kumite'\nid = '{id}'"));
        assert!(loader.game().errors().any(|error| error.message.contains("`id`")), "{id}");
    }
}
