//! `learned.toml`, and the key of `ai.toml` that has it play.

use crate::game::{Files, JAB, files, move_path, summary, versus};
use kumite_engine::ai::learned::{Action, Brain, Design};
use kumite_engine::ai::{Cpu, Level, RandomPlayer, record_match};
use kumite_engine::{Input, Match, Rules, Setup, Slot};
use std::sync::Arc;

const WEIGHTS: &str = "characters/probe/learned.toml";
const TABLE: &str = "characters/probe/ai.toml";
const CHOSEN: &str = "format = 1\nplayer = \"learned\"\n";
/// It walks forward, until it sees an attack coming.
const WARY: &str = "format = 1
network = \"rich\"
biases = [0]
[inputs]
danger = [100]
[actions]
approach = { bias = 20, weights = [0] }
block = { bias = 0, weights = [60] }
";

fn armed() -> Files {
    files().with_move("jab", JAB).with_move("kick", &JAB.replace("5A", "5B").replace("30", "90"))
}

fn trained(design: Design) -> Files {
    let fighter = &armed().rules().fighters[0];
    armed().with(WEIGHTS, &Brain::untrained(design, fighter, 1).to_text(fighter))
}

fn brain(rules: &Rules) -> Arc<Brain> {
    rules.fighters[0].learned(&rules.game).unwrap().unwrap().clone()
}

fn played(rules: &Rules, mut cpu: Cpu) -> Vec<[Input; 2]> {
    let start = Match::new(rules, Setup::default());
    record_match(rules, start, [&mut cpu, &mut RandomPlayer::new(Slot::P2, 1)], 600)
}

#[test]
fn the_text_gives_back_the_very_same_network() {
    for design in [Design::Rich, Design::Baseline { every: 7.try_into().unwrap() }] {
        let rules = trained(design).rules();
        assert_eq!(*brain(&rules), Brain::untrained(design, &rules.fighters[0], 1));
    }
}

#[test]
fn the_baseline_is_six_eight_five() {
    let design = Design::Baseline { every: Design::INTENT_TICKS };
    let rules = trained(design).rules();
    let [jab, kick] = ["jab", "kick"].map(|id| rules.fighters[0].find(id).unwrap());
    let five = [Action::Approach, Action::Retreat, Action::Light(jab), Action::Heavy(kick), Action::Block];
    assert_eq!((brain(&rules).shape(), &brain(&rules).actions[..]), ([6, 8, 5], &five[..]));
    let six = ["offset_x", "offset_y", "health", "opponent_health", "distance", "opponent_stunned"];
    assert_eq!((design.inputs(), design.usual_rate()), (&six[..], 0.05));
}

#[test]
fn a_key_chooses_the_player_and_neither_file_is_in_the_fingerprint() {
    let (unused, chosen) = (trained(Design::Rich).rules(), trained(Design::Rich).with(TABLE, CHOSEN).rules());
    let usual = |rules: &Rules| played(rules, Cpu::new(rules, Slot::P1, Level::Master, 1));
    let told = |brain| played(&unused, Cpu::playing(&unused, Slot::P1, Level::Master, 1, brain));
    assert_eq!(usual(&unused), told(None));
    assert_eq!(usual(&chosen), told(Some(brain(&unused))));
    assert_ne!(usual(&chosen), usual(&unused));
    assert_eq!(chosen.fingerprint(), armed().rules().fingerprint());
}

#[test]
fn it_sees_as_late_as_a_table_of_its_level() {
    let slow = "input = \"5A\"\n[[frames]]\nticks = 60\n[[frames]]\nticks = 3\nattack = [[0, 0, 400, 90]]\n[hits.main]\ndamage = 1\n";
    let rules = files().with_move("slow", slow).with(WEIGHTS, WARY).with(TABLE, CHOSEN).rules();
    for &level in Level::ALL {
        let (mut state, mut cpu) =
            (Match::new(&rules, Setup::default()), Cpu::new(&rules, Slot::P1, level, 1));
        // The attack begins on the second tick, and can be seen once that has been played.
        let guarded = (0..60).position(|tick| {
            let held = [cpu.input(&rules, &state), Input::of_buttons((tick == 1).into())];
            kumite_engine::step(&rules, &mut state, held, &mut Default::default());
            held[0].has(Input::LEFT)
        });
        assert_eq!(guarded, Some(2 + usize::from(rules.fighters[0].cpu.skill(level).reaction)));
    }
}

#[test]
fn weights_follow_moves_that_are_renamed_added_and_removed() {
    let edited = (trained(Design::Rich).without(&move_path("jab")).without(&move_path("kick")))
        .with_move("poke", JAB)
        .with_move("sweep", &JAB.replace("5A", "2D"));
    assert!(edited.compile().diagnostics.is_empty(), "weights that nothing plays are no problem");
    let game = edited.with(TABLE, CHOSEN).compile();
    let said = Vec::from_iter(game.diagnostics.iter().map(summary));
    assert!(game.errors().next().is_none() && said.len() == 3, "{said:#?}");
    for words in ["plays `poke` as it did `jab`", "never uses, `sweep`", "plays on without `kick`"] {
        assert!(said.iter().any(|it| it.contains(words) && it.contains("--resume")), "{said:#?}");
    }
    let row = |rules: &Rules, id: &str| {
        let text = brain(rules).to_text(&rules.fighters[0]);
        text.lines().find_map(|line| Some(line.strip_prefix(&format!("\"{id}\""))?.to_owned()))
    };
    let (before, after) = (trained(Design::Rich).rules(), versus(&game));
    assert_eq!((row(&after, "poke"), row(&after, "sweep")), (Some(row(&before, "jab").unwrap()), None));
}

#[test]
fn a_fighter_has_the_weights_of_one_that_it_extends() {
    let game = trained(Design::Rich).with_fighter("child", "extends = \"probe\"\n").compile();
    assert_eq!(brain(&game.versus(["child"; 2], None).unwrap()), brain(&versus(&game)));
}

#[test]
fn a_bad_file_is_refused_at_its_line_and_the_table_plays() {
    let wide = format!("biases = {:?}", [0; 129]);
    for (old, new, line, words) in [
        ("format = 1", "format = 2", 1, "newer Kumite"),
        ("\"rich\"", "\"rihc\"", 2, "did you mean `rich`"),
        ("biases = [0]", "biases = []", 3, "no hidden units"),
        ("biases = [0]", &wide, 3, "the limit is 128"),
        ("biases = [0]", "every = 1\nbiases = [0]", 3, "remove this key"),
        ("biases = [0]", "decisiveness = -1\nbiases = [0]", 3, "from 0 to 100"),
        ("danger =", "dangre =", 5, "did you mean `danger`"),
        ("[100]", "[100, 1]", 5, "2 weights here, and 1 hidden"),
        ("[100]", "[nan]", 5, "NaN cannot be a weight"),
        ("bias = 20", "bias = 1e30", 7, "from -10000 to 10000"),
        ("block =", "blokc =", 8, "did you mean `block`"),
    ] {
        let spoiled = armed().with(TABLE, CHOSEN).with(WEIGHTS, &WARY.replace(old, new));
        spoiled.is_refused(&format!("learned.toml:{line}"), words);
        let rules = versus(&spoiled.compile());
        let table = played(&rules, Cpu::playing(&rules, Slot::P1, Level::Hard, 1, None));
        assert_eq!(played(&rules, Cpu::new(&rules, Slot::P1, Level::Hard, 1)), table);
    }
    armed().with(TABLE, CHOSEN).is_refused("ai.toml:2", "kumite train GAME probe");
}
