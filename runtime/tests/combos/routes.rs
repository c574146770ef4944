//! `combos.toml`: reading it, and playing it.

use crate::probe::{Attack, JAB, Probe, compile};
use kumite_engine::Compiler;
use kumite_engine::analysis::Checker;

/// The jab links into itself twice before it is out of reach, and cancels into a slow super.
fn probe(entry: &str) -> Probe {
    let jab = Attack { hit: "damage = 20; hitstun = 13; pushback = 20", cancels: &["big"], ..JAB };
    let big = Attack { input: "236B", keys: "cost = 100", hit: "damage = 200", ticks: [9, 2, 40], ..JAB };
    Probe::with(&[("jab", jab), ("big", big)])
        .file("combos.toml", &format!("[[combos]]\n{}\n", entry.replace("; ", "\n")))
}

/// The line and the message of its failure.
fn failure(entry: &str) -> Option<String> {
    let game = compile(&probe(entry).0);
    let combo = &game.combos_of("probe")[0];
    let verdict = Checker::new(&combo.rules(&game, "probe").unwrap()).check(combo);
    verdict.failure.map(|it| format!("{}: {}", it.line().unwrap(), it.message.split_once(": ").unwrap().1))
}

#[test]
fn routes_that_do_as_they_say_pass() {
    for entry in [
        "route = '5A, 5A, 5A'; damage = 58; hits = 3",
        "route = '5A x3'",
        "route = '5A x4'; works = false",
        "route = '5A xx 5A'; works = false",
        "route = '5A, 236B'; meter = 100; works = false",
        "route = '5A xx 236B'; meter = 100; damage = 220; corner = true; crouching = true",
        "route = '5A, 5A'; distance = 70; works = false",
        "route = ' a ，５Ａ→2 3 6 b'; meter = 100; against = 'Probe'",
    ] {
        assert_eq!(failure(entry), None, "{entry}");
    }
}

#[test]
fn a_failure_names_its_line_and_its_cause() {
    for (entry, expected) in [
        ("route = '5A, 5A'; damage = 41", "3: it deals 40, not 41"),
        ("route = '5A, 5A'; damage = 40; hits = 3", "4: it has 2 hits, not 3"),
        ("name = 'Four'; route = '5A, 5A, 5A, 5A'", "3: `5A` (step 4) does not link after `5A`"),
        ("route = '5A > 236B'", "2: `236B` (step 2) does not combo after `5A`"),
        ("route = '5A'; distance = 200", "2: `5A` does not land"),
        ("route = '5A, 5A'; works = false", "2: it must not work, but combos for 40 from 28 apart"),
        // Or a misspelt route would pass by not working.
        ("route = '5A > 214B'; works = false", "2: Probe has no move with the input `214B`"),
    ] {
        assert_eq!(failure(entry).as_deref(), Some(expected));
    }
}

#[test]
fn a_wrong_entry_is_an_error_with_a_line_and_a_fix() {
    for (entry, line, message, fix) in [
        ("route = '5A > 5Q'", 2, "`Q` is not a button", "`A`"),
        ("route = '5A >'", 2, "step of the route is empty", "joined by"),
        ("route = ''", 2, "step of the route is empty", "joined by"),
        ("route = '5A 5A'", 2, "nothing between them", "joined by"),
        ("route = '5A x101'", 2, "at most 100 steps", "split"),
        ("route = '5A'; damge = 1", 3, "no key `damge`", "`damage`"),
        ("route = '5A'; against = 'prob'", 3, "no fighter is called `prob`", "`probe`"),
        ("route = '5A'; meter = 301", 3, "this much meter", "300"),
        ("route = '5A'; distance = 999", 3, "this far apart", "378"),
        ("route = '5A'; works = false; damage = 5", 4, "has no `damage`", "remove"),
    ] {
        let game = Compiler::default().compile(&probe(entry).0);
        let error = game.errors().next().unwrap_or_else(|| panic!("{entry}"));
        assert_eq!(error.place(), format!("characters/probe/combos.toml:{line}"), "{entry}");
        assert!(error.message.contains(message) && error.fix.contains(fix), "{error}");
        assert!(game.combos_of("probe").is_empty() && game.fighter("probe").is_ok());
    }
}

#[test]
fn the_file_is_outside_the_fingerprint() {
    let [one, other] = ["route = '5A'", "route = '5A x2'"].map(|entry| probe(entry).rules().fingerprint());
    assert_eq!(one, other);
}
