//! A replay has diverged only when its fight differs, and says from which tick.

use crate::{JAB, JAB_PATH, scratch_game, write};
use kumite_engine::{Fix, Input, Rules, Setup};
use kumite_runtime::Loader;
use kumite_runtime::replay::{Divergence, Replay, Verification};
use std::fs;
use std::path::Path;

fn load_rules(game: &Path) -> Rules {
    let loader = Loader::open(game).unwrap();
    assert_eq!(loader.game().errors().count(), 0);
    loader.game().versus(["probe"; 2], None).unwrap()
}

/// 400 ticks, with one jab that is pressed on tick 201 and lands.
fn record_jab(game: &Path) -> Replay {
    let mut inputs = vec![[Input::NONE; 2]; 400];
    inputs[200][0] = Input::of_buttons(1);
    let setup = Setup { distance: Some(Fix::from_num(40)), ..Setup::default() };
    Replay::parse("jab.replay", &Replay::record(&load_rules(game), setup, &inputs).to_text().unwrap())
        .unwrap()
}

fn replace_in_file(game: &Path, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(game.join(path)).unwrap();
    assert!(text.contains(old), "{path} has no `{old}`");
    write(game, path, text.replacen(old, new, 1));
}

#[test]
fn edits_that_the_fight_never_meets_leave_it_verified() {
    let game = scratch_game();
    let replay = record_jab(game.path());
    // The new move renumbers all the others.
    write(game.path(), "characters/probe/moves/aaa.toml", "input = '236D'\n[[frames]]\nticks = 9");
    replace_in_file(game.path(), "game.toml", "stocks = 3", "stocks = 5");
    fs::rename(game.path().join(JAB_PATH), game.path().join("characters/probe/moves/renamed.toml")).unwrap();
    assert_eq!(replay.verify_playback(&load_rules(game.path())), Verification::Verified);
}

#[test]
fn divergence_gives_its_ticks_and_only_the_parts_whose_gameplay_changed() {
    let game = scratch_game();
    let replay = record_jab(game.path());
    write(game.path(), JAB_PATH, JAB.replace("30", "55"));
    replace_in_file(game.path(), "game.toml", "name = \"Kumite\"", "# A comment.\r\nname = 'Renamed'");
    replace_in_file(game.path(), "game.toml", "stock = 100\nstocks = 3", "stocks = 3\nstock = 100");
    let expected = Divergence { ticks: Some(181..=240), changed: vec!["characters/probe".into()] };
    assert!(expected.to_string().contains("from tick 181"));
    assert_eq!(replay.verify_playback(&load_rules(game.path())), Verification::Diverged(expected));
}

#[test]
fn truncated_inputs_diverge_without_a_changed_part() {
    let game = scratch_game();
    let text = record_jab(game.path()).to_text().unwrap();
    let text = text.replace("[0, 199]", "[0, 189]").replace("[0, 400]", "[0, 390]");
    let verification = Replay::parse("jab.replay", &text).unwrap().verify_playback(&load_rules(game.path()));
    assert_eq!(
        verification,
        Verification::Diverged(Divergence { ticks: Some(361..=390), changed: Vec::new() })
    );
}

#[test]
fn newer_digest_version_is_refused_by_name() {
    let text = record_jab(scratch_game().path()).to_text().unwrap();
    let error = Replay::parse("jab.replay", &text.replace("digest_version = 1", "digest_version = 99"));
    assert!(error.unwrap_err().to_string().starts_with("jab.replay has digest version 99"));
}
