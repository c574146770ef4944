use crate::window::{Window, home};
use crate::{JAB, JAB_PATH, quick_game, repository, scratch_game, write};
use kumite_engine::ai::random_match;
use kumite_engine::sim::compute_digest;
use kumite_engine::{Fix, Input, Match, Rules, Setup, Slot};
use kumite_runtime::Loader;
use kumite_runtime::replay::{Replay, Verification};
use kumite_runtime::store::{Store, file_name};
use std::path::Path;

pub fn saved(game: &Path) -> Vec<Replay> {
    let store = Store::at(&home(game).join("replays"));
    store.names().iter().map(|name| Replay::read(&store.path(name).unwrap()).unwrap()).collect()
}

fn starter_replay() -> (Rules, Vec<[Input; 2]>, Replay) {
    let rules = Loader::open(&repository()).unwrap().game().versus(["kai", "mira"], None).unwrap();
    let distance = Some(Fix::from_num(77.3));
    let setup = Setup { left: Slot::P2, distance, seed: 9, meter: [Some(100), None], ..Setup::default() };
    let inputs = random_match(&rules, Match::new(&rules, setup), 5, 900);
    let replay = Replay::record(&rules, setup, &inputs);
    assert_eq!(replay.setup(), setup);
    (rules, inputs, replay)
}

#[test]
fn a_replay_comes_back_from_its_text_with_any_line_ends() {
    let (rules, inputs, replay) = starter_replay();
    let read = Replay::parse("a.replay", &replay.to_text().unwrap().replace('\n', "\r\n")).unwrap();
    assert_eq!((read.inputs(&rules), read.verify_playback(&rules)), (inputs, Verification::Verified));
}

#[test]
fn a_damaged_replay_is_refused_or_says_that_it_is_another_fight() {
    let (rules, _, replay) = starter_replay();
    let (text, mut chance) = (replay.to_text().unwrap(), fastrand::Rng::with_seed(1));
    let end = replay.end(&rules);
    let mut outcomes = [0; 2];
    for _ in 0..std::env::var("KUMITE_FUZZ_CASES").map_or(400, |count| count.parse().unwrap()) {
        let mut damaged = text.clone();
        // Half of the damage is in the head, where the set-up is.
        let reach = if chance.bool() { 600 } else { text.len() };
        let at = chance.usize(..reach);
        let pieces = ["", "9", "-", "2147483647", "4294967295", "\"", "[", "é"];
        damaged.replace_range(at..at + chance.usize(..2), pieces[chance.usize(..pieces.len())]);
        let parsed = Replay::parse("a.replay", &damaged);
        outcomes[usize::from(parsed.is_ok())] += 1;
        if let Ok(read) = parsed {
            let is_verified = read.verify_playback(&rules) == Verification::Verified;
            assert!(!is_verified || compute_digest(&read.end(&rules)) == compute_digest(&end), "{damaged}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 10), "{outcomes:?}");
    let refusal = |text: &str| Replay::parse("a.replay", text).unwrap_err().to_string();
    assert!(
        refusal(&text.replace("input = [[", "input = [[0, 4000000000], [")).contains("longer than the limit")
    );
}

#[test]
fn any_set_up_that_a_replay_can_claim_plays_without_a_panic() {
    let (rules, _, replay) = starter_replay();
    let text = replay.to_text().unwrap();
    for extreme in [i32::MIN, -1, i32::MAX] {
        let lines = text.lines().map(|line| match line.split_once(" = ") {
            Some(("centre", _)) => format!("centre = {extreme}\npractice_meter = {extreme}"),
            Some(("distance", _)) => format!("distance = {extreme}"),
            Some(("meter", _)) => format!("meter = {extreme}"),
            Some(("palette", _)) => format!("palette = 0\nhealth = {extreme}"),
            _ => line.into(),
        });
        let read = Replay::parse("a.replay", &Vec::from_iter(lines).join("\n")).unwrap();
        assert!(read.verify_playback(&rules).into_result().unwrap_err().changed.is_empty());
    }
}

#[test]
fn buttons_follow_their_names_when_the_game_reorders_them() {
    let game = scratch_game();
    let rules = |game: &Path| Loader::open(game).unwrap().game().versus(["probe"; 2], None).unwrap();
    let replay = Replay::record(&rules(game.path()), Setup::default(), &[[Input::of_buttons(1), Input::UP]]);
    let text = std::fs::read_to_string(game.path().join("game.toml")).unwrap();
    write(game.path(), "game.toml", text.replace(r#"["A", "B", "C", "D"]"#, r#"["D", "C", "B", "A"]"#));
    assert_eq!(replay.inputs(&rules(game.path())), [[Input::of_buttons(8), Input::UP]]);
}

#[test]
fn a_match_is_saved_watched_stepped_and_taken_over() {
    let game = quick_game();
    let mut window = Window::versus(game.path());
    window.harness.run_steps(200);
    window.win();
    let end = *window.state();
    window.choose("Title screen");
    window.choose("Replays");
    assert!(window.says("probe   2 - 0   probe"));
    window.keys("Enter");
    (0..12).for_each(|_| window.keys("ArrowRight"));
    assert_eq!(*window.state(), end);
    window.keys("Escape");
    assert!(!window.says("Take over"), "there is nothing left to play");
    window.keys("Escape ArrowLeft ArrowLeft ArrowRight");
    assert_eq!(window.state().tick, end.tick - 1);
    window.keys("Enter");
    window.until_it_says("Enter: play");
    window.keys("Enter Escape");
    assert!(window.state().tick < 20, "it plays again from the start");
    window.go_to("Take over");
    let taken = *window.state();
    window.keys("ArrowDown Enter");
    // Starting again, even before the count is over, comes back to the same tick and saves no copy.
    for _ in 0..2 {
        window.harness.run_steps(60);
        assert!(*window.state() == taken && window.says("You"));
        window.keys("F4");
    }
    window.until(|window| !window.says("You"));
    // The first player still waits, as recorded, and the second now strikes first.
    assert_eq!(window.jab("KeyJ", 0), 1000);
    drop(window);
    let mut humans =
        Vec::from_iter(saved(game.path()).iter().map(|it| it.players.each_ref().map(|side| side.human)));
    humans.sort();
    assert_eq!(humans, [[false, true], [true, true]]);
}

#[test]
fn after_an_edit_a_replay_says_so_before_it_runs_on_the_new_rules() {
    let game = scratch_game();
    let mut window = Window::versus(game.path());
    assert_eq!(window.jab("KeyJ", 1), 30);
    write(game.path(), JAB_PATH, JAB.replace("30", "55"));
    window.until_it_says("Reloaded");
    window.keys("Escape");
    window.choose("Title screen");
    window.choose("Replays");
    window.keys("Enter");
    assert!(window.screen() == "replay_warning" && window.says("characters/probe"));
    assert!(window.says("It differs from 0:0"));
    window.choose("Run its inputs on the new rules");
    window.keys("ArrowRight ArrowRight");
    assert!(window.says("Not the recorded fight"));
    assert_eq!(window.state().sides[1].health, 1000 - 55);
    window.keys("Escape");
    window.choose("Delete this replay");
    assert_eq!(saved(game.path()).len(), 1, "it asks first");
    window.keys("Enter");
    assert!(saved(game.path()).is_empty() && window.says("Every match is saved here"));
}

#[test]
fn a_recording_goes_on_under_new_rules_that_give_the_same_fight_so_far() {
    let game = scratch_game();
    let mut window = Window::versus(game.path());
    window.harness.run_steps(10);
    write(game.path(), JAB_PATH, JAB.replace("30", "55"));
    window.until_it_says("Reloaded");
    assert_eq!(window.jab("KeyJ", 1), 55);
    let (end, rules) = (*window.state(), window.harness.state().session().unwrap().rules().clone());
    drop(window);
    let [replay] = &saved(game.path())[..] else { panic!("one match is one replay") };
    assert_eq!((replay.verify_playback(&rules), replay.end(&rules)), (Verification::Verified, end));
}

#[test]
fn a_games_title_never_leads_out_of_the_players_folder() {
    let names = ["../../etc", "C:\\Windows", "拳王 98", "nul", "", " . "].map(file_name);
    assert_eq!(names, ["etc", "C Windows", "拳王 98", "Play nul", "Game", "Game"]);
}
