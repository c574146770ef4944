//! Balance: its figures, its command and its tab.

use crate::support::program::{kumite, on_cores};
use crate::support::{Desk, scratch_game, write};
use egui_kittest::kittest::Queryable;
use kumite::app::Command;
use kumite::lab::balance::{FAIR, Options, Report, Score, balance, playback};
use kumite::progress::Progress;
use kumite_engine::sim::RoundPhase;
use kumite_engine::{CueKind, Cues, Game, Match, Slot, step};
use kumite_runtime::Loader;
use std::path::Path;

fn run(game: &Game, fighters: &[&str], matches: u32, seed: u64) -> Report {
    let fighters = fighters.iter().map(|id| id.to_string()).collect();
    let options = Options { fighters, matches: Some(matches), seed, ..Options::default() };
    balance(game, &options, &Progress::hidden()).unwrap()
}

#[test]
fn no_starter_match_up_is_lopsided() {
    let starter = Loader::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
    let report = run(starter.game(), &[], 400, 2027);
    assert_eq!(report.match_ups.len(), 10);
    for match_up in &report.match_ups {
        assert!(FAIR.contains(&match_up.score.rate) && match_up.unfinished == 0, "{match_up:?}");
    }
}

#[test]
fn the_interval_is_wilsons() {
    for (wins, matches, low, high) in
        [(50.0, 100.0, 0.4038, 0.5962), (0.0, 10.0, 0.0, 0.2775), (81.0, 263.0, 0.2553, 0.3662)]
    {
        let score = Score::of(wins, matches);
        assert!((score.low - low).abs() < 1e-4 && (score.high - high).abs() < 1e-4, "{score:?}");
    }
}

#[test]
fn moves_are_credited_with_their_projectiles_throws_and_punishments() {
    let game = scratch_game();
    let table = |steps: &str| format!("format = 1\nrows.only.responses = [{steps}]");
    write(game.path(), "characters/kai/ai.toml", table("{ do = 'fireball, far_a' }, { do = 'wait' }"));
    write(
        game.path(),
        "characters/bruno/ai.toml",
        table("{ do = 'throw', weight = 999 }, { do = 'approach 4' }"),
    );
    write(game.path(), "characters/suzu/ai.toml", table("{ do = 'parry_high' }"));
    let loader = Loader::open(game.path()).unwrap();
    let report = run(loader.game(), &["kai", "suzu"], 4, 1);
    let find = |report: &Report, place: usize, id: &str| {
        report.fighters[place].moves.iter().find(|it| it.id == id).unwrap().clone()
    };
    // Kai is in another move by the time that a fireball lands, and a parry does not stop one.
    let (fireball, parry) = (find(&report, 0, "fireball"), find(&report, 1, "parry_high"));
    assert!(fireball.damage_share == 1.0 && fireball.hit > 0.1 && find(&report, 0, "far_a").uses > 0);
    assert!(parry.lost > 0.0 && parry.payoff == -parry.lost && find(&report, 1, "throw").uses == 0);
    assert_eq!(report.between(1, 0).wins, [4, 0]);
    assert_eq!(report.between(1, 0).seen_by(1).0.rate, 0.0);
    assert_eq!(
        report.warnings().iter().filter(|line| line.starts_with("Lopsided: kai wins 100.0%")).count(),
        1
    );

    let throw = find(&run(loader.game(), &["bruno", "suzu"], 4, 1), 0, "throw");
    assert!(
        throw.damage_share == 1.0 && throw.hit > 0.0 && throw.hit <= 1.0 && throw.gained > 100.0 * throw.hit,
        "{throw:?}"
    );
}

#[test]
fn what_is_played_back_is_the_match_that_was_counted() {
    let folder = scratch_game();
    let loader = Loader::open(folder.path()).unwrap();
    let (game, report) = (loader.game(), run(loader.game(), &["mira", "bruno"], 20, 5));
    let play = |bout| {
        let shown = playback(game, &report, bout).unwrap();
        let rules = game.versus(shown.fighters.each_ref().map(String::as_str), Some(&shown.stage)).unwrap();
        let (mut state, mut cues, mut all) = (Match::new(&rules, shown.setup), Cues::default(), Vec::new());
        for &held in &shown.inputs {
            step(&rules, &mut state, held, &mut cues);
            all.extend(cues.iter().copied());
        }
        (state.phase, all)
    };
    for slot in Slot::BOTH {
        assert_eq!(
            play(report.between(0, 1).seen_by(slot as usize).2).0,
            RoundPhase::Over { winner: Some(slot) }
        );
    }
    let best = report.fighters[0].moves.iter().find(|it| it.id == "wisp").unwrap().best.unwrap();
    assert!(play(best).1.iter().any(|cue| cue.tick == best.tick && matches!(cue.kind, CueKind::Hit { .. })));
}

#[test]
fn the_command_gives_one_answer_on_any_cores_and_says_what_changed() {
    let game = scratch_game();
    let few = ["balance", ".", "--fighters", "kai,Suzu", "--matches", "40"];
    let json = |cores| on_cores(cores, game.path(), &[&few[..], &["--json"]].concat()).json().remove(0);
    let first = json(1);
    assert_eq!(first, json(3));
    assert!(
        first["match_ups"][1]["change"].is_null() && first["measures"].as_str().unwrap().contains("CPU play")
    );

    write(game.path(), "characters/kai/ai.toml", "format = 1\nrows.idle.responses = [{ do = 'wait' }]");
    let second = json(2);
    let change = &second["match_ups"][1]["change"];
    assert!((change["by"].as_f64().unwrap() + first["match_ups"][1]["rate"].as_f64().unwrap()).abs() < 1e-9);
    assert_eq!(change["beyond_chance"], true);
    let text = kumite(game.path(), &few).out;
    assert!(
        text.starts_with("This measures CPU play") && text.contains("* ") && text.contains("Lopsided: kai"),
        "{text}"
    );

    write(game.path(), ".kumite/balance-master.json", "damaged");
    assert!(json(2)["match_ups"][1]["change"].is_null());
    kumite(game.path(), &["balance", ".", "--fighters", "kia"]).assert(1, "`kai`");
    write(game.path(), "characters/kai/ai.toml", "format = 1\nrows.idle.responses = [{ do = 'wiat' }]");
    kumite(game.path(), &few).assert(1, "ai.toml:2");
}

#[test]
fn a_large_roster_is_ranked_and_its_report_fits_a_terminal() {
    let game = scratch_game();
    for number in 0..7 {
        let frail = format!("format = 1\nextends = 'kai'\nhealth = {}", 1 + 40 * number);
        write(game.path(), &format!("characters/frail{number}/fighter.toml"), frail);
    }
    let text = kumite(game.path(), &["balance", ".", "--matches", "2"]).out;
    let ending = Vec::from_iter(text.lines().skip_while(|line| !line.starts_with("How often")));
    assert!(ending.len() < 30 && ending.iter().all(|line| line.len() < 100), "{}", ending.join("\n"));
    let overall =
        ending[2..14].iter().map(|line| line.split(['%', ' ']).find_map(|it| it.parse().ok()).unwrap());
    let overall: Vec<u32> = overall.collect();
    assert!(overall.is_sorted_by(|a, b| a >= b) && overall[0] > overall[11] && text.contains(" more.\n"));
}

#[test]
fn the_tab_draws_the_chart_and_a_click_plays_a_match() {
    let mut desk = Desk::on("kai", "far_c");
    let context = desk.harness.ctx.clone();
    desk.editor_mut().run(&context, Command::Balance);
    desk.settle();
    desk.harness.get_by_role_and_label(egui::Role::SpinButton, "Matches each").focus();
    desk.settle();
    desk.type_text("10");
    desk.key(egui::Key::Enter);
    desk.click("Play every pairing");
    desk.wait_for("150 matches, 10 of each");
    assert!(desk.shows("This measures CPU play"));
    desk.harness.get_by_label_contains("Bruno against Mira:").click();
    desk.harness.run_steps(3);
    assert_eq!(desk.session().rules().fighters.each_ref().map(|it| it.id.as_str()), ["mira", "bruno"]);
    assert!(*desk.session().ticks().end() > 1_000);
    desk.harness.get_all_by_role_and_label(egui::Role::Link, "fireball").next().unwrap().click_accesskit();
    desk.harness.run_steps(3);
    assert!(desk.session().rules().fighters.iter().any(|it| *it.id == "kai") && desk.shows("CPU match"));
}
