//! `kumite train` and its tab.

use crate::support::program::{Ran, on_cores};
use crate::support::{Desk, read, scratch_game, write};
use egui::{Key, Modifiers};
use kumite::lab::learning::{self, Plan, Report};
use kumite::progress::{Cancelled, Progress};
use kumite_engine::ai::learned::{Design, Entrant, News};
use kumite_engine::ai::{Level, cpu_match};
use kumite_engine::{Game, Match, Setup, limits};
use kumite_runtime::Loader;
use kumite_runtime::replay::Replay;
use std::path::Path;

const WEIGHTS: &str = "characters/probe/learned.toml";

fn starter_game() -> Game {
    Loader::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap().game().clone()
}

fn run(game: &Game, plan: &Plan) -> anyhow::Result<Report> {
    learning::run(game, plan, &Progress::hidden(), &|_| {})
}

fn train(game: &Path, cores: u32, arguments: &str) -> Ran {
    on_cores(cores, game, &Vec::from_iter(["train", "."].into_iter().chain(arguments.split(' '))))
}

/// Matches that the CPU played, as Kai against Mira.
fn save_replays(game: &Path, count: u64) {
    let rules = Loader::open(game).unwrap().game().versus(["kai", "mira"], None).unwrap();
    for seed in 0..count {
        let inputs =
            cpu_match(&rules, Match::new(&rules, Setup::default()), Level::Hard, seed, limits::RUN_TICKS);
        let mut replay = Replay::record(&rules, Setup::default(), &inputs);
        replay.players.iter_mut().for_each(|player| player.human = false);
        write(game, &format!("played/{seed}.replay"), replay.to_text().unwrap());
    }
}

#[test]
fn training_improves_without_ever_meeting_what_the_exam_holds_out() {
    let game = starter_game();
    let report =
        run(&game, &Plan { matches: 200, exam: 8, block_goal: Some(0), ..Plan::new("kai") }).unwrap();
    let snapshots = &report.trained.snapshots;
    assert_eq!(Vec::from_iter(snapshots.iter().map(|it| it.matches)), [0, 100, 200]);
    let [first, best] = [0, report.trained.best].map(|place| snapshots[place].trial.damage_share());
    assert!(best > first + 0.1, "{first} became {best}");
    assert_eq!(report.held_out.as_deref(), Some("mira"));
    assert_eq!(report.brain().opponents, ["bruno", "kai", "suzu"]);
    assert!(snapshots.iter().all(|it| matches!(it.example.players[1], Entrant::Table(Level::Hard))));
    for group in report.groups() {
        let [random, table, learned] = group.players.map(|(_, _, bout)| bout);
        assert!(matches!(learned.players[1], Entrant::Table(Level::Master)));
        assert_eq!([random.seed, table.seed], [learned.seed; 2]);
    }
}

#[test]
fn the_held_out_fighter_has_no_bearing_on_the_weights() {
    let folder = scratch_game();
    let plan = Plan { matches: 20, exam: 1, hold_out: Some("probe".into()), ..Plan::new("kai") };
    let weights = || run(Loader::open(folder.path()).unwrap().game(), &plan).unwrap().weights_text();
    let before = weights();
    write(folder.path(), "characters/probe/fighter.toml", "format = 1\nextends = \"suzu\"\n");
    std::fs::remove_dir_all(folder.path().join("characters/probe/moves")).unwrap();
    // Nor has the hardest level of any other fighter.
    let table = read(folder.path(), "characters/bruno/ai.toml");
    write(folder.path(), "characters/bruno/ai.toml", format!("{table}\n[levels.master]\nhesitation = 200\n"));
    assert_eq!(weights(), before);
}

#[test]
fn kais_shipped_weights_beat_and_block_the_hardest_tables() {
    let plan = Plan { resume: true, matches: 0, exam: 100, ..Plan::new("kai") };
    let report = run(&starter_game(), &plan).unwrap();
    let groups = report.groups();
    assert!(report.notes.is_empty() && groups[1].held_out, "{:?}", report.notes);
    for group in &groups[..2] {
        let [(_, random, _), _, (_, learned, _)] = &group.players;
        assert!(learned.win_rate() >= 0.7 && learned.block_rate() >= 0.7, "{learned:?}");
        assert!(random.win_rate() < 0.3 && random.block_rate() < 0.5, "{random:?}");
    }
}

#[test]
fn a_weight_that_is_not_finite_goes_back_to_the_last_snapshot_at_a_lower_rate() {
    let plan = Plan { resume: true, matches: 10, exam: 1, rate: Some(1e6), ..Plan::new("kai") };
    let report = run(&starter_game(), &plan).unwrap();
    let restarts = &report.trained.restarts;
    assert!(restarts.len() > 1 && restarts.iter().all(|it| (it.at, it.from) == (10, 0)), "{restarts:?}");
    assert!(restarts.is_sorted_by(|a, b| a.rate > b.rate));
    assert_eq!(Vec::from_iter(report.trained.snapshots.iter().map(|it| it.matches)), [0, 10]);
    assert_eq!(report.trained.best, 0, "steps that large only spoil it");

    let design = Design::Baseline { every: Design::INTENT_TICKS };
    let plan = Plan { design, matches: 0, exam: 1, rate: Some(1e9), ..Plan::new("kai") };
    let report = run(&starter_game(), &plan).unwrap();
    assert!(!report.trained.restarts.is_empty() && !report.weights_text().contains("NaN"));
}

#[test]
fn cancelling_stops_it() {
    let progress = Progress::hidden();
    let stop = |news: &News| matches!(news, News::Snapshot(_)).then(|| progress.cancel()).unwrap_or_default();
    let plan = Plan { resume: true, ..Plan::new("kai") };
    assert!(learning::run(&starter_game(), &plan, &progress, &stop).is_err_and(|it| it.is::<Cancelled>()));
}

#[test]
fn a_seed_gives_the_same_on_any_cores_and_weights_are_never_overwritten_unasked() {
    let game = scratch_game();
    write(game.path(), "characters/probe/ai.toml", "format = 1\nplayer = \"learned\"\n");
    write(game.path(), "screens.toml", "an error that no match depends on");
    let json = |cores, more: &str| {
        train(game.path(), cores, &format!("probe --matches 10 --exam 5 --json{more}")).json().remove(0)
    };
    let (mut one, mut three) = (json(1, ""), json(3, ""));
    let [first, second] = [&mut one, &mut three].map(|it| it["weights"].take());
    assert!(
        first.as_str().unwrap().ends_with("learned.toml")
            && second.as_str().unwrap().ends_with("learned-2.toml")
    );
    assert_eq!(one, three);
    let weights = read(game.path(), WEIGHTS);
    assert_eq!(weights, read(game.path(), "characters/probe/learned-2.toml"));
    assert_eq!(json(2, " --resume --replace")["held_out"], one["held_out"]);
    assert_ne!(read(game.path(), WEIGHTS), weights);
    crate::support::make_read_only(&game.path().join(WEIGHTS));
    assert!(json(2, " --resume --replace")["weights"].as_str().unwrap().ends_with("learned-3.toml"));
    assert!(
        Loader::open(game.path()).unwrap().game().diagnostics.iter().all(|it| &*it.file == "screens.toml")
    );

    train(game.path(), 1, "probe --resume --hold-out bruno").assert(1, "`bruno` cannot be held out");
    assert_eq!(train(game.path(), 1, "probe --rate nan").status, 2);
    // A move is no less played for having a name that ends as that of the weights does.
    write(game.path(), "characters/probe/moves/unlearned.toml", "frames = [");
    train(game.path(), 1, "probe --matches 0 --exam 1").assert(1, "unlearned.toml");
}

#[test]
fn a_ghost_foresees_held_out_choices_better_than_the_commonest_does() {
    let game = scratch_game();
    save_replays(game.path(), 10);
    write(game.path(), "played/torn.REPLAY", "format = ");
    write(game.path(), "played/twice.replay", read(game.path(), "played/0.replay"));
    train(game.path(), 1, "kai --replays played").assert(1, "the CPU played `kai` in it");

    let ran = train(game.path(), 1, "kai --replays played --any-player --exam 1 --json");
    ["torn.REPLAY", "a copy of another"].into_iter().for_each(|words| ran.assert(0, words));
    let report = ran.json().remove(0);
    let figure = |name: &str| report["ghost"][name].as_f64().unwrap();
    assert!(figure("accuracy") > figure("commonest") + 0.05, "{}", report["ghost"]);
    assert!(figure("accuracy_by_action") > 3.0 * figure("commonest_by_action"), "{}", report["ghost"]);
    assert_eq!(report["held_out"], "bruno", "Mira is in the replays");

    let path = "characters/mira/fighter.toml";
    write(game.path(), path, format!("damage_taken = 2\n{}", read(game.path(), path)));
    train(game.path(), 1, "kai --replays played --any-player").assert(1, "characters/mira changed");
}

#[test]
fn the_tab_trains_plays_its_results_and_keeps_the_weights_when_asked() {
    let mut desk = Desk::on("probe", "heavy");
    desk.harness.set_size(egui::vec2(1280.0, 1400.0));
    desk.ctrl(Key::K);
    desk.type_text("train a cpu");
    desk.key(Key::Enter);
    desk.click("Baseline");
    for (field, value) in [("Training matches", "10"), ("Matches in the exam", "5")] {
        desk.fill(field, value);
        desk.key(Key::Enter);
    }
    desk.click("Train probe");
    desk.wait_for("the baseline (6-8-5), choosing every 10 ticks");
    desk.click_at(desk.rect("Win rate plot").left_center() + egui::vec2(30.0, 0.0), Modifiers::NONE);
    assert!(desk.shows("Probe (after 0 matches) against") && desk.editor().panels.preview.is_running());
    desk.click("Watch learned against kai (held out)");
    assert_eq!(*desk.session().rules().fighters[1].id, "kai");
    assert!(*desk.session().ticks().end() > 600);

    assert_eq!(desk.editor().document.unsaved().len(), 0);
    desk.click("Keep these weights");
    desk.click("The CPU plays its weights, not its table");
    assert!(desk.text(WEIGHTS).contains("network = \"baseline\""));
    assert!(desk.text("characters/probe/ai.toml").contains("player = \"learned\""));
    assert!(
        desk.shows("These are the fighter's weights")
            && desk.shows("No problems")
            && !desk.shows("Out of date")
    );

    desk.click("Map of decisions");
    let start = desk.session().beginning().1;
    assert!(desk.shows("Probe (learned) against Probe") && start.sides[1].health < start.sides[0].health);
}

#[test]
fn no_starters_weights_wait_out_the_round_against_someone_who_stands_still() {
    let game = scratch_game();
    let ids = ["kai", "mira", "bruno", "suzu"];
    for path in ids.map(|id| format!("characters/{id}/ai.toml")) {
        write(
            game.path(),
            &path,
            read(game.path(), &path).replacen("format = 1", "format = 1\nplayer = \"learned\"", 1),
        );
    }
    let loader = Loader::open(game.path()).unwrap();
    for id in ids {
        let rules = loader.game().versus([id, "kai"], None).unwrap();
        let (mut state, mut cues) = (Match::new(&rules, Setup::default()), kumite_engine::Cues::default());
        let mut cpu = kumite_engine::ai::Cpu::new(&rules, kumite_engine::Slot::P1, Level::Master, 1);
        for _ in 0..600 {
            let inputs = [cpu.input(&rules, &state), kumite_engine::Input::NONE];
            kumite_engine::step(&rules, &mut state, inputs, &mut cues);
        }
        assert!(
            state.sides[1].health < rules.fighters[1].health || state.round > 1,
            "{id} did nothing in ten seconds"
        );
    }
}
