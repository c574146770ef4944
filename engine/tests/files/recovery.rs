//! A broken file leaves its last good text running, or takes out only what depends on it.

use crate::game::*;
use kumite_engine::{Compiler, Game};
use std::collections::HashSet;
use std::sync::Arc;

fn good() -> Files {
    files().with_move("jab", JAB).with_move("kick", &JAB.replace("5A", "5B"))
}

fn damage(game: &Game, script: &str) -> i32 {
    1000 - play(&versus(game), script).0.sides[1].health
}

#[test]
fn any_broken_file_leaves_the_last_good_rules_running() {
    let mut compiler = Compiler::default();
    let fingerprint = versus(&compiler.compile(&good().0)).fingerprint();
    let shared = ["characters/common/fighter.toml", "characters/common/moves/stand.toml"];
    for path in ["game.toml", FIGHTER, &move_path("jab"), "stages/dojo/stage.toml"].into_iter().chain(shared)
    {
        for text in ["", "half = [", "format = 1\nwhat = 1"] {
            let game = compiler.compile(&good().with(path, text).0);
            assert_eq!(Vec::from_iter(game.errors().map(|error| &*error.file)), [path], "{text}");
            assert_eq!(versus(&game).fingerprint(), fingerprint, "{path}: {text}");
        }
    }
    assert_eq!(compiler.compile(&good().0).diagnostics.len(), 0);
}

#[test]
fn other_files_still_reload_while_one_is_broken() {
    let mut compiler = Compiler::default();
    compiler.compile(&good().0);
    let broken = good().replacing(&move_path("jab"), "damage = 30", "damage = 99\nreaction = 'nope'");
    let game = compiler.compile(&broken.replacing(&move_path("kick"), "30", "45").0);
    assert_eq!((damage(&game, "5A"), damage(&game, "5B"), game.errors().count()), (30, 45, 1));
}

#[test]
fn a_deleted_move_is_gone_but_a_deleted_role_leaves_the_fighter_as_it_was() {
    let mut compiler = Compiler::default();
    compiler.compile(&good().0);
    assert_eq!(damage(&compiler.compile(&good().without(&move_path("kick")).0), "5B"), 0);
    let game = compiler.compile(&good().without("characters/common/moves/stand.toml").0);
    assert_eq!((damage(&game, "5A"), game.errors().count()), (30, 1));
}

#[test]
fn a_move_that_is_broken_at_launch_takes_out_only_itself() {
    let game = good()
        .with_move("jab", "<<<<<<< HEAD")
        .replacing(&move_path("kick"), "[[frames]]", "next = 'jab'\n[[frames]]")
        .compile();
    assert_eq!((damage(&game, "5A"), damage(&game, "5B 5*30"), game.errors().count()), (0, 30, 1));
}

#[test]
fn a_fighter_that_is_broken_at_launch_takes_out_only_itself_and_its_heirs() {
    let game =
        good().with_fighter("bad", "health = ").with_fighter("heir", "extends = ['common', 'bad']").compile();
    assert_eq!(Vec::from_iter(game.fighters.keys()), ["common", "probe"]);
    assert_eq!((damage(&game, "5A"), game.errors().count()), (30, 1));
}

#[test]
fn a_stage_that_is_broken_at_launch_gives_way_to_another() {
    let game = good()
        .with("stages/dojo/stage.toml", "width =")
        .with("stages/field/stage.toml", "width = 500\nfloor = 0\nstart = 50")
        .compile();
    assert_eq!((versus(&game).stage.id.as_str(), game.errors().count()), ("field", 1));
}

#[test]
fn rules_that_are_broken_at_launch_give_no_match_and_say_why() {
    let game = good().with("game.toml", "format = 1").compile();
    assert!(game.versus(["probe"; 2], None).unwrap_err().to_string().contains("fix game.toml"));
}

#[test]
fn a_change_recompiles_only_what_it_touches_and_gives_what_a_fresh_compile_gives() {
    let mut compiler = Compiler::default();
    let before = compiler.compile(&good().0);
    let changed = good().replacing(&move_path("kick"), "30", "45");
    let after = compiler.compile(&changed.0);
    assert!(Arc::ptr_eq(&before.fighters["common"], &after.fighters["common"]));
    assert!(Arc::ptr_eq(&move_of(&versus(&before), "jab"), &move_of(&versus(&after), "jab")));
    assert_eq!(versus(&after).fingerprint(), changed.rules().fingerprint());
}

#[test]
fn threads_change_nothing_of_what_is_compiled() {
    let mut files = good();
    for id in ["a", "b", "c"] {
        let typo = format!("characters/{id}/moves/typo.toml");
        files = files.with_fighter(id, "extends = 'probe'").with(&typo, &format!("{JAB}damge = 1"));
    }
    let files = files.with_fighter("orphan", "extends = 'nobody'");
    let threaded = Compiler::with_threads(|jobs| {
        std::thread::scope(|scope| jobs.into_iter().rev().for_each(|job| drop(scope.spawn(job))));
    })
    .compile(&files.0);
    let [threaded, plain] = [threaded, files.compile()].map(|game| {
        let fingerprint = |id: &String| game.versus([id, id], None).unwrap().fingerprint();
        let fighters = Vec::from_iter(game.fighters.keys().map(|id| (id.clone(), fingerprint(id))));
        (fighters, Vec::from_iter(game.diagnostics.iter().map(summary)))
    });
    assert_eq!((threaded.0.len(), threaded.1.len()), (5, 4));
    assert_eq!(threaded, plain);
}

#[test]
fn tuning_a_reaction_recompiles_no_move() {
    let mut compiler = Compiler::default();
    let before = versus(&compiler.compile(&good().0));
    let after = versus(&compiler.compile(&good().replacing("game.toml", "pushback = ", "pushback = 1").0));
    assert_ne!(before.fingerprint(), after.fingerprint());
    assert!(Arc::ptr_eq(&move_of(&before, "jab"), &move_of(&after, "jab")));
}

#[test]
fn after_any_change_to_a_line_of_the_games_rules_it_gives_what_a_fresh_compile_gives() {
    let special =
        JAB.replace("\"5A\"", "['[4]6A', '623B', 'c.5C']\nclass = 'special'\nrequires = 'threatened'");
    let files = good().with_move("special", &special.replace("= 30", "= 300"));
    let (text, mut compiler) = (files.0.text("game.toml").unwrap().clone(), Compiler::default());
    let outcome = |game: Game| {
        let fighter = game.fighters.get("probe").map(|it| format!("{:?}", (&it.moves, &it.art.media)));
        (fighter, Vec::from_iter(game.diagnostics.iter().map(summary)))
    };
    // One line of each shape is enough: the reactions are forty of a kind.
    let (mut tried, mut at) = (HashSet::new(), 0);
    for line in text.split_inclusive('\n') {
        let (before, after) = (&text[..at], &text[at + line.len()..]);
        at += line.len();
        let Some(digit) = line.find(|it: char| it.is_ascii_digit()).filter(|_| !line.starts_with('#')) else {
            continue;
        };
        let table = before.rsplit("\n[").next().unwrap().split(['.', ']']).next();
        if tried.insert((table, &line[..digit])) {
            let changed = files
                .clone()
                .with("game.toml", &format!("{before}{}1{}{after}", &line[..digit], &line[digit..]));
            compiler.compile(&files.0);
            compiler.forget_last_good("game.toml");
            assert!(outcome(compiler.compile(&changed.0)) == outcome(changed.compile()), "{line}");
        }
    }
    assert!(tried.len() > 50);
}
