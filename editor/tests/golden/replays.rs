//! Full-length matches.

use crate::outcome::{Coverage, Outcome, play_inputs};
use crate::{create_variant_game, find_uncovered_moves, get_corpus_directory, load_pack};
use kumite_engine::data::Occasion;
use kumite_engine::sim::CHECKPOINT_INTERVAL;
use kumite_engine::{Rules, Source};
use kumite_runtime::Loader;
use kumite_runtime::loader::Change;
use kumite_runtime::net::Report;
use kumite_runtime::replay::{EXTENSION, Replay, Verification};
use std::fs;
use std::path::PathBuf;

fn load_replays() -> Vec<(PathBuf, Replay, Rules)> {
    let variant = Loader::open(create_variant_game().path()).unwrap();
    let games = [load_pack("starter.kumite"), load_pack("arcade.kumite"), variant];
    let paths =
        fs::read_dir(get_corpus_directory().join("replays")).unwrap().map(|entry| entry.unwrap().path());
    let replays = paths.filter(|path| path.extension().unwrap() == EXTENSION).map(|path| {
        let replay = Replay::read(&path).unwrap();
        let game = games.iter().map(Loader::game).find(|game| game.title() == replay.game).unwrap();
        let rules = replay.rules(game).unwrap();
        (path, replay, rules)
    });
    replays.collect()
}

#[test]
fn released_replays_play_the_same_fight_and_cover_every_move_and_event() {
    let (mut coverage, mut failures) = (Coverage::new(), Vec::new());
    for (path, replay, rules) in load_replays() {
        let expected: Outcome =
            toml::from_str(&fs::read_to_string(path.with_extension("toml")).unwrap()).unwrap();
        let (actual, covered) = play_inputs(&rules, replay.setup(), &replay.inputs(&rules));
        if actual != expected {
            let pairs = actual.checkpoints.iter().zip(&expected.checkpoints);
            let tick = pairs.take_while(|(actual, expected)| actual == expected).count() as u32
                * CHECKPOINT_INTERVAL;
            failures.push(format!("{} differs after tick {tick}", path.display()));
        }
        coverage.extend(covered);
    }
    assert_eq!(failures, [""; 0]);
    assert_eq!(find_uncovered_moves(&coverage), [""; 0]);
    let occasions = Occasion::ALL.iter().map(|occasion| occasion.word());
    for kind in ["hit", "block", "round_end", "match_end"].into_iter().chain(occasions) {
        assert!(coverage.contains(kind), "no replay has the event `{kind}`");
    }
}

#[test]
fn released_replays_are_verified_unless_a_fixed_fault_decided_them() {
    for (path, replay, rules) in load_replays() {
        let has_fixed_fault =
            fs::read_to_string(path.with_extension("toml")).unwrap().contains("fixed_fault");
        let is_starter =
            replay.players.iter().all(|side| crate::STARTER_FIGHTERS.contains(&side.fighter.as_str()));
        if has_fixed_fault && !is_starter {
            continue;
        }
        assert_eq!(replay.verify_playback(&rules), Verification::Verified, "{}", path.display());
    }
}

#[test]
fn released_replay_diverges_when_its_match_ends_earlier_or_later() {
    let replay = Replay::read(&get_corpus_directory().join("replays/kai-mira-cpu.replay")).unwrap();
    for factor in [10.0, 0.1] {
        let (mut loader, path) = (load_pack("starter.kumite"), "characters/mira/fighter.toml");
        let text = format!("damage_taken = {factor}\n{}", loader.sources().text(path).unwrap());
        loader.apply([Change { path: path.into(), source: Some(Source::Text(text.into())) }]);
        let divergence =
            replay.verify_playback(&replay.rules(loader.game()).unwrap()).into_result().unwrap_err();
        assert_eq!(divergence.ticks, None);
    }
}

#[test]
fn released_desync_report_opens_whole() {
    let report = Report::read(&get_corpus_directory().join("match.desync")).unwrap();
    assert_eq!((report.from_tick, report.checksums.len(), report.replay.stage.as_str()), (10, 3, "rooftop"));
    let mut other = report.clone();
    other.checksums[2] = "0".into();
    assert_eq!(report.first_tick_against(&other).unwrap(), 12);
    let error = report.first_tick_here(load_pack("starter.kumite").game()).unwrap_err();
    assert!(error.to_string().contains("another Kumite, 0.1.0"), "{error}");
}

/// A replay stores these, so no release may compute others from the same files.
#[test]
fn source_hashes_are_stable() {
    let rules = load_pack("starter.kumite").game().versus(["kai", "suzu"], Some("dojo")).unwrap();
    let hashes = rules.hash_sources().into_iter().map(|(path, hash)| format!("{path} {hash:016x}"));
    assert_eq!(
        Vec::from_iter(hashes),
        [
            "characters/kai af08ef6dd9093950",
            "characters/suzu 7d5317777eaaf614",
            "game.toml e4a4ab1dd2c863fb",
            "stages/dojo 6caf52ef286e9ab5"
        ]
    );
}
