//! What users have stored must open whole in every later release. The files in `format-1` are never changed:
//! a change that fails these tests needs a migration. What a later release has stored is refused by name, and kept.

use crate::window::{Window, home};
use crate::{scratch_game, write};
use kumite_engine::Slot;
use kumite_engine::ai::Level;
use kumite_engine::analysis::trials;
use kumite_engine::data::Socd;
use kumite_runtime::Loader;
use kumite_runtime::net::Report;
use kumite_runtime::replay::{Replay, Verification};
use kumite_runtime::settings::Settings;
use kumite_runtime::store::Store;
use std::path::PathBuf;

fn folder() -> PathBuf {
    crate::repository().join("runtime/tests/playing/format-1")
}

/// The pack holds the game's own text: its rules, screens, fighters, CPU tables, combos and Kai's weights.
#[test]
fn a_game_of_format_1_opens_whole_and_its_replay_is_the_same_fight() {
    let loader = Loader::open(&folder().join("game.kumite")).unwrap();
    let game = loader.game();
    let problems = game.diagnostics.iter().cloned().chain(loader.check_assets());
    assert_eq!(Vec::from_iter(problems.map(|problem| problem.brief())), [""; 0]);
    assert!(loader.sources().text("characters/kai/ai.toml").unwrap().contains("player = \"learned\""));
    assert_eq!(trials(game, "kai").len(), 5);
    let replay = Replay::read(&folder().join("match.replay")).unwrap();
    let rules = replay.rules(game).unwrap();
    assert_eq!(replay.verify_playback(&rules), Verification::Verified);
    let end = replay.end(&rules);
    assert!(Slot::BOTH.iter().any(|&slot| end.sides[slot].health < rules.fighters[slot].health));
}

#[test]
fn settings_of_format_1_open_whole() {
    let settings = Settings::load(&Store::at(&folder())).unwrap();
    assert!(settings.fullscreen && settings.whole_scaling && settings.swap_pads);
    assert_eq!((settings.dead_zone, settings.level, settings.volume.music), (30, Level::Hard, 60));
    assert_eq!(settings.players[0].opposites, Some(Socd::Last));
    assert_eq!(
        [&settings.players[0].keys["A"], &settings.players[1].pad["D"]],
        [&["KeyU"], &["left_trigger"]]
    );
    assert!(settings.trials["kai"].contains("First cancel"));
}

/// A newer release may have added keys, or only changed what they mean.
const NEWER: [&str; 2] = ["format = 2", "format = 2\nwarp = true"];

#[test]
fn settings_with_a_slip_in_them_are_reported_and_set_aside() {
    let (game, text) = (scratch_game(), "fullscren = true\n");
    write(&home(game.path()), "settings.toml", text);
    write(&home(game.path()), "settings unread.toml", "an earlier slip");
    let mut window = Window::title(game.path());
    window.until_it_says("`fullscreen`");
    window.choose("Options");
    window.keys("ArrowLeft");
    let store = Store::at(&home(game.path()));
    assert_eq!(Settings::load(&store).unwrap().volume.all, 90);
    let kept =
        ["settings unread.toml", "settings unread_2.toml"].map(|name| store.read(name).unwrap().unwrap());
    assert_eq!(kept, ["an earlier slip", text]);
}

/// The trials that have been done are in the same file.
#[test]
fn newer_settings_are_refused_by_name_and_never_written_over() {
    for text in NEWER {
        let game = scratch_game();
        write(&home(game.path()), "settings.toml", text);
        let mut window = Window::title(game.path());
        window.until_it_says("settings.toml is of format 2");
        window.choose("Options");
        window.keys("ArrowLeft");
        assert!(window.says("Volume: 90%") && window.says("Not saved: settings.toml is of format 2"));
        let store = Store::at(&home(game.path()));
        assert_eq!((store.names().len(), store.read("settings.toml").unwrap().unwrap()), (1, text.into()));
    }
}

#[test]
fn a_newer_replay_or_report_is_refused_by_name_and_never_written_over() {
    let replay = Replay::read(&folder().join("match.replay")).unwrap();
    for newer in ["format = 3", "format = 3\nwarp = true"] {
        let game = scratch_game();
        let store = Store::at(&home(game.path()).join("replays"));
        let replay_text = replay.to_text().unwrap().replace("format = 2", newer);
        store.write("match.replay", &replay_text).unwrap();
        store.write("match.desync", newer).unwrap();
        let refusal = Report::read(&store.path("match.desync").unwrap()).unwrap_err().to_string();
        assert!(refusal.contains("match.desync is of format 3"), "{refusal}");
        let mut window = Window::title(game.path());
        window.choose("Replays");
        window.keys("Enter");
        assert!(window.screen() == "replays" && window.says("match.replay is of format 3"));
        assert_eq!(replay.save_once(&store, "match.replay").unwrap(), "match_2.replay");
        assert_eq!(store.read("match.replay").unwrap().unwrap(), replay_text);
    }
}

#[test]
fn replay_of_format_1_is_migrated_whole_and_stored_once() {
    let text = std::fs::read_to_string(folder().join("match.replay")).unwrap();
    let replay = Replay::parse("match.replay", &text).unwrap();
    assert_eq!(Replay::parse("match.replay", &replay.to_text().unwrap()).unwrap(), replay);
    let directory = tempfile::tempdir().unwrap();
    let store = Store::at(directory.path());
    store.write("old.replay", &text).unwrap();
    assert_eq!(replay.save_once(&store, "match.replay").unwrap(), "old.replay");
}
