//! Our own parsers, fed sound text with seeded damage. `KUMITE_FUZZ_CASES` makes a run longer.

use crate::game::{JAB, files, move_path, play, versus};
use fastrand::Rng;
use kumite_engine::ai::{Level, cpu_match};
use kumite_engine::input::{Notation, parse_script, write_script};
use kumite_engine::{Compiler, Facing, Match, Setup};

const ODD: [&str; 16] = [
    "",
    " ",
    "\t",
    "０",
    "é",
    "拳",
    "İ",
    "\u{a0}",
    "\u{301}",
    "\u{fdfa}",
    "𝟓",
    "-",
    "0",
    "99999999999999999999",
    ".",
    "\\",
];

fn cases(usual: u64) -> impl Iterator<Item = Rng> {
    (0..std::env::var("KUMITE_FUZZ_CASES").map_or(usual, |count| count.parse().unwrap())).map(Rng::with_seed)
}

/// One of `sound`, with some of its letters replaced by its language's `pieces` or by odd ones.
fn damaged(chance: &mut Rng, sound: &[&str], pieces: &str) -> String {
    let pieces: Vec<&str> = pieces.split(' ').collect();
    let mut parts: Vec<String> = chance.choice(sound).unwrap().chars().map(String::from).collect();
    for _ in 0..chance.usize(..4) {
        let piece = if chance.u8(..4) == 0 { chance.choice(&ODD) } else { chance.choice(&pieces) };
        let (at, times) = (chance.usize(..=parts.len()), if chance.u8(..30) == 0 { 300 } else { 1 });
        parts.splice(at..parts.len().min(at + chance.usize(..2)), [piece.unwrap().repeat(times)]);
    }
    parts.concat()
}

/// A run in which everything is refused, or nothing, has tested little.
fn assert_mixed([refused, taken]: [u32; 2]) {
    assert!(refused.min(taken) * 20 > refused + taken, "{refused} refused, {taken} taken");
}

#[test]
fn notation_is_refused_or_gives_a_command_that_can_be_performed() {
    let rules = files().rules();
    let notation = Notation { buttons: &rules.game.file.buttons, rules: &rules.game.file.input };
    let sound =
        ["5A", "j.2C", "236236A+B", "[4]6A", "360C", "720D", "66", "]A[", "AAAA", "[D]", "cl.5B", "41236B"];
    let mut outcomes = [0; 2];
    for mut chance in cases(20_000) {
        let text = damaged(&mut chance, &sound, "1 2 4 5 6 9 A b D [ ] + j. c. 360");
        let command = notation.parse(&text);
        outcomes[usize::from(command.is_ok())] += 1;
        if let Ok(command) = command {
            let inputs = command.perform(Facing::Left);
            assert!(inputs.iter().any(|held| held.buttons() == command.buttons), "{text}");
        }
    }
    assert_mixed(outcomes);
}

#[test]
fn input_text_is_refused_or_is_written_back_as_the_same_inputs() {
    let buttons = ["A", "B", "LP", "重"].map(String::from);
    let mut outcomes = [0; 2];
    for mut chance in cases(5_000) {
        let text = damaged(&mut chance, &["4*20 2 3 6A 5*30", "1LP+重*3 9", "A B*2"], "1 5 9 * + A lp 重 *0");
        let inputs = parse_script(&text, &buttons, Facing::Left);
        outcomes[usize::from(inputs.is_ok())] += 1;
        if let Ok(inputs) = inputs {
            let written = write_script(&inputs, &buttons, Facing::Left);
            assert_eq!(parse_script(&written, &buttons, Facing::Left), Ok(inputs), "{text}");
        }
    }
    assert_mixed(outcomes);
}

#[test]
fn an_expression_is_refused_with_its_line_or_is_played() {
    let sound = [
        "not held.C and meter >= 30 or time % 2 == 1",
        "if(opponent.health < 200, -1.5, abs(time - 3) * 2) / (meter + 1)",
        "min(random(4), floor(health / 3.25)) != sign(-time)",
    ];
    let pieces = "( ) , + - * / % < >= == and or not time opponent. held. move. count. 0 1.5 32767 2147483647 random( if(";
    let (mut sources, mut compiler, mut outcomes) = (files().0, Compiler::default(), [0; 2]);
    for mut chance in cases(1_500) {
        let text = toml::Value::from(damaged(&mut chance, &sound, pieces));
        let rule = format!("[[rules]]\non = 'tick'\ndo = [{{ velocity = [{text}, 0] }}]\n");
        sources.insert_text(&move_path("jab"), format!("{JAB}{rule}"));
        let game = compiler.compile(&sources);
        outcomes[usize::from(game.errors().next().is_none())] += 1;
        for error in game.errors() {
            assert!(error.line() == Some(9) && error.to_string().contains("jab.toml"), "{text}: {error}");
        }
        assert_eq!(play(&versus(&game), "5A 5*4").0.tick, 5);
    }
    assert_mixed(outcomes);
}

#[test]
fn a_route_is_refused_or_reads_the_same_when_its_steps_are_written_out() {
    let rules = files().rules();
    let sound = ["j.D, c.C > 6B xx 236236A", "2A x3 ~ 214[A], [9]", "f.C -> [4]6A、5B×2"];
    let mut outcomes = [0; 2];
    for mut chance in cases(5_000) {
        let text = damaged(&mut chance, &sound, ", > ~ xx x2 x99 * [ ] 5A j. → ×");
        let steps = rules.game.notation().parse_route(&text);
        outcomes[usize::from(steps.is_ok())] += 1;
        if let Ok(steps) = steps {
            let written = Vec::from_iter(steps.iter().map(|step| step.text.as_str())).join(" > ");
            let again = rules.game.notation().parse_route(&written).unwrap();
            assert!(again.iter().map(|it| &it.command).eq(steps.iter().map(|it| &it.command)), "{text}");
        }
    }
    assert_mixed(outcomes);
}

#[test]
fn a_cpus_response_is_refused_with_its_line_or_is_played() {
    let sound =
        ["approach 12, jab, confirm, 5A", "hop forward, until vy < min(0, y), block low 9", "hold 3, break"];
    let pieces = ", ( ) 0 65535 jab until pass block jump back seen.danger ，";
    let (mut sources, mut compiler, mut outcomes) =
        (files().with_move("jab", JAB).0, Compiler::default(), [0; 2]);
    for mut chance in cases(1_000) {
        let text = toml::Value::from(damaged(&mut chance, &sound, pieces));
        let table = format!("format = 1\nrows.always.responses = [{{ do = {text} }}, {{ do = 'wait' }}]");
        sources.insert_text("characters/probe/ai.toml", table);
        let game = compiler.compile(&sources);
        outcomes[usize::from(game.errors().next().is_none())] += 1;
        for error in game.errors() {
            assert_eq!(error.place(), "characters/probe/ai.toml:2", "{text}: {error}");
        }
        let rules = versus(&game);
        assert_eq!(cpu_match(&rules, Match::new(&rules, Setup::default()), Level::Master, 1, 90).len(), 90);
    }
    assert_mixed(outcomes);
}
