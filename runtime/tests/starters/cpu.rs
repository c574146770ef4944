//! The CPU opponent: its sight, its hands, its table and its levels.

use crate::fight::{FIGHTERS, ROOT, STARTER};
use kumite_engine::ai::{
    Cpu, Hands, Intent, Level, Player, Progress, RandomPlayer, Sight, cpu_match, default_table, play_match,
    rows_in_play,
};
use kumite_engine::input::parse_script;
use kumite_engine::sim::{At, RoundPhase};
use kumite_engine::{Compiler, CueKind, Cues, Fix, Game, Input, Match, Rules, Setup, Slot, Sources, step};
use kumite_runtime::Loader;
use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};

const BUDGET: u32 = 60_000;

fn versus(fighters: [&str; 2]) -> Rules {
    STARTER.game().versus(fighters, None).unwrap()
}

fn compile(change: impl FnOnce(&mut Sources)) -> Game {
    static COMPILER: LazyLock<Mutex<Compiler>> = LazyLock::new(Mutex::default);
    let mut sources = STARTER.sources().clone();
    change(&mut sources);
    COMPILER.lock().unwrap_or_else(PoisonError::into_inner).compile(&sources)
}

/// This fighter with these rows for its table, against Kai.
fn with_rows(id: &str, rows: &str) -> Rules {
    let text = format!("format = 1\nlevels.master.alertness = 100\n{rows}");
    let game = compile(|sources| sources.insert_text(&format!("characters/{id}/ai.toml"), text));
    assert_eq!(game.errors().next().map(ToString::to_string), None);
    game.versus([id, "kai"], None).unwrap()
}

fn apart(rules: &Rules, distance: i32, left: Slot) -> Match {
    let distance = Some(Fix::from_num(distance));
    Match::new(rules, Setup { distance, left, meter: [Some(300); 2], ..Setup::default() })
}

struct Script(std::vec::IntoIter<Input>);

impl Player for Script {
    fn input(&mut self, _: &Rules, _: &Match) -> Input {
        self.0.next().unwrap_or_default()
    }
}

#[derive(Debug, Default, PartialEq)]
struct Played {
    /// The CPU's attacks, in order.
    attacks: Vec<String>,
    longest_combo: u16,
    blocked: usize,
    inputs: Vec<Input>,
}

/// A master in the first slot against input text, which must come out alike from both sides.
fn against(rules: &Rules, distance: i32, rival: &str, ticks: u32) -> Played {
    let [left, right] = Slot::BOTH.map(|left| {
        let (start, mut played) = (apart(rules, distance, left), Played::default());
        let script = parse_script(rival, &rules.game.file.buttons, start.toward_opponent(Slot::P2)).unwrap();
        let players: [&mut dyn Player; 2] =
            [&mut Cpu::new(rules, Slot::P1, Level::Master, 1), &mut Script(script.into_iter())];
        let mut before = start.sides[0].fighter().move_id;
        play_match(rules, start, players, ticks, |inputs, state, cues| {
            let (now, doing) =
                (state.sides[0].fighter().move_id, state.move_of(rules, At::fighter(Slot::P1)));
            if std::mem::replace(&mut before, now) != now && doing.class != 0 {
                played.attacks.push(doing.id.clone());
            }
            played.longest_combo = played.longest_combo.max(state.combo(Slot::P1));
            let blocks = cues.iter().filter(|cue| matches!(cue.kind, CueKind::Block { .. }));
            played.blocked += blocks.filter(|cue| cue.by == Some(Slot::P2)).count();
            played.inputs.push(inputs[0].facing(start.toward_opponent(Slot::P1)));
        });
        played
    });
    assert_eq!(left, right);
    left
}

/// A table that does this once, as the match begins.
fn once(id: &str, steps: &str) -> Rules {
    with_rows(
        id,
        &format!("rows.only.responses = [{{ do = '{steps}', if = 'opponent.time == 0 and opponent.free' }}]"),
    )
}

/// How many of these matches the first player wins, with the sides changing.
fn wins(rules: &Rules, matches: u64, players: impl Fn(u64) -> [Box<dyn Player>; 2]) -> usize {
    let won = |&seed: &u64| {
        let start = Match::new(rules, Setup { left: Slot::BOTH[seed as usize % 2], ..Setup::default() });
        let [mut first, mut second] = players(seed);
        let end = play_match(rules, start, [&mut *first, &mut *second], BUDGET, |_, _, _| {});
        end.phase == RoundPhase::Over { winner: Some(Slot::P1) }
    };
    (0..matches).filter(won).count()
}

#[test]
fn the_hands_get_out_every_move_that_can_begin() {
    for id in FIGHTERS {
        let (rules, mut tried) = (versus([id, "kai"]), 0);
        for intent in Hands::repertoire(&rules.fighters[0]) {
            let Intent::Move { id: wanted, .. } = intent else { unreachable!() };
            let subject = rules.fighters[0].get(wanted);
            let is_close = subject.file.within.is_some() || subject.commands[0].close;
            if subject.file.follow_up || subject.id == "guard_cancel_attack" {
                continue;
            }
            for left in Slot::BOTH {
                let mut state = apart(&rules, if is_close { 38 } else { 150 }, left);
                state.sides[0].health -= 100;
                let (mut sight, mut hands) = (Sight::new(&rules, Slot::P1, 12), Hands::new(Slot::P1));
                let jump = subject.commands[0].in_air.then_some(Intent::Jump { forward: 0, hop: false });
                let mut play = |hands: &mut Hands| {
                    sight.look(&rules, &state);
                    let input = hands.input(&rules, &state, &sight);
                    step(&rules, &mut state, [input, Input::NONE], &mut Cues::default());
                    // A throw that takes hold has gone on to its next move already.
                    let body = state.sides[0].fighter();
                    let began = if state.is_held(Slot::P2) { body.previous } else { body.move_id };
                    (hands.progress(&rules, &state), began)
                };
                if let Some(jump) = jump {
                    hands.begin(jump);
                    (0..12).for_each(|_| _ = play(&mut hands));
                }
                hands.begin(intent);
                let end = std::iter::repeat_with(|| play(&mut hands)).find(|it| it.0 != Progress::Working);
                assert_eq!(end, Some((Progress::Done, wanted)), "{id}'s {}", subject.id);
                tried += 1;
            }
        }
        assert!(tried > 50);
    }
}

#[test]
fn it_cannot_answer_what_it_has_not_had_time_to_see() {
    for &level in Level::ALL {
        let rules = versus(["kai", "kai"]);
        let reaction = usize::from(rules.fighters[0].cpu.skill(level).reaction);
        let mut differed = 0;
        for seed in 0..20 {
            // From far away, so that it feels nothing either.
            let inputs = ["5", "2 3 6C", "9*6"].map(|rival| {
                let start = apart(&rules, 370, Slot::P1);
                let script = parse_script(rival, &rules.game.file.buttons, start.toward_opponent(Slot::P2));
                let (mut rival, mut log) = (Script(script.unwrap().into_iter()), Vec::new());
                let cpu = &mut Cpu::new(&rules, Slot::P1, level, seed);
                play_match(&rules, start, [cpu, &mut rival], 150, |inputs, _, _| log.push(inputs[0]));
                log
            });
            assert!(inputs.iter().all(|log| log[..=reaction] == inputs[0][..=reaction]));
            differed += usize::from(inputs[0] != inputs[1]);
        }
        assert!(differed > 0, "{level:?} never reacted");
    }
}

#[test]
fn it_blocks_an_overhead_that_is_slower_than_its_reaction_and_no_other() {
    let rows = "rows.guard.responses = [{ do = 'block 100' }]";
    assert_eq!(against(&with_rows("mira", rows), 50, "5*5 6A", 40).blocked, 1);
    let slow = with_rows("mira", &format!("levels.master.reaction = 25\n{rows}"));
    assert_eq!(against(&slow, 50, "5*5 6A", 40).blocked, 0);
    assert_eq!(against(&slow, 50, "5*5 2B", 40).blocked, 1);
}

#[test]
fn a_sequence_cancels_links_and_charges() {
    for (id, distance, steps, hits) in [
        ("kai", 38, "close_c, side_kick, whirl", 4),
        ("kai", 38, "c.C, 6B, 236236A", 7),
        ("kai", 120, "jump forward, until vy < -4, jump_d, close_c, uppercut", 3),
        ("suzu", 38, "2B, 236A, 236A, 236A", 4),
        ("mira", 38, "block low 45, crouch_b, crescent", 2),
        ("bruno", 60, "piledriver", 1),
    ] {
        let played = against(&once(id, steps), distance, "5", 140);
        assert_eq!(played.longest_combo, hits, "{steps}: {:?}", played.attacks);
    }
    assert_eq!(
        against(&once("kai", "214A, hold 45"), 150, "5", 59).attacks,
        ["charge_punch", "charge_smash"]
    );
}

#[test]
fn a_confirm_goes_on_after_a_hit_and_stops_after_a_block_or_a_whiff() {
    let rules = once("kai", "close_c, side_kick, confirm, great_wave");
    assert_eq!(against(&rules, 38, "5", 59).attacks, ["close_c", "side_kick", "great_wave"]);
    assert_eq!(against(&rules, 38, "1*60", 59).attacks, ["close_c", "side_kick"]);
    assert_eq!(against(&once("kai", "far_c, fireball"), 200, "5", 59).attacks, ["far_c"]);
    let short = once("kai", "jump, until vy < -7, jump_d, far_c");
    assert_eq!(against(&short, 200, "5", 80).attacks, ["jump_d"]);
}

#[test]
fn a_reflex_interrupts_a_walk_and_says_which_row_fired() {
    let rules = with_rows(
        "suzu",
        "rows.stroll.responses = [{ do = 'wait 500' }]\n\
         rows.swat = { priority = 1, when = 'reflex', if = 'opponent.y > 40', responses = [{ do = 'swallow' }] }",
    );
    assert_eq!(against(&rules, 100, "5", 50).attacks, [""; 0]);
    assert_eq!(against(&rules, 100, "9*6", 50).attacks, ["swallow"]);
    let mut cpu = Cpu::new(&rules, Slot::P1, Level::Master, 1);
    cpu.input(&rules, &apart(&rules, 100, Slot::P1));
    assert_eq!(rows_in_play(&rules, Slot::P1)[cpu.fired().unwrap().row].name, "stroll");
}

#[test]
fn a_seed_gives_one_match_played_with_real_keys() {
    for pair in [["kai", "mira"], ["bruno", "suzu"]] {
        let rules = versus(pair);
        let play = |seed| cpu_match(&rules, Match::new(&rules, Setup::default()), Level::Hard, seed, BUDGET);
        assert!(play(1) == play(1) && play(1) != play(2) && play(1).len() < BUDGET as usize);
        assert!(play(1).concat().iter().all(|input| !input.has(Input::GUARD)));
    }
}

#[test]
fn each_level_beats_the_one_below() {
    for id in FIGHTERS {
        let rules = versus([id; 2]);
        for pair in Level::ALL.windows(2) {
            let cpu = |slot, level, seed| Box::new(Cpu::new(&rules, slot, level, seed)) as Box<dyn Player>;
            let won = wins(&rules, 60, |seed| [cpu(Slot::P1, pair[1], seed), cpu(Slot::P2, pair[0], seed)]);
            assert!(won > 33, "{id}: {:?} won {won} of 60", pair[1]);
        }
    }
}

#[test]
fn no_starter_is_helpless_at_an_easier_level() {
    for &level in &Level::ALL[..3] {
        for (place, first) in FIGHTERS.into_iter().enumerate() {
            for second in &FIGHTERS[place + 1..] {
                let rules = versus([first, second]);
                let cpu = |slot, seed| Box::new(Cpu::new(&rules, slot, level, seed)) as Box<dyn Player>;
                let won = wins(&rules, 50, |seed| Slot::BOTH.map(|slot| cpu(slot, seed)));
                assert!((8..=42).contains(&won), "{level:?}: {first} won {won} of 50 against {second}");
            }
        }
    }
}

#[test]
fn a_fighter_without_a_table_beats_random_play_in_any_game() {
    let bare =
        compile(|sources| FIGHTERS.iter().for_each(|id| sources.remove(&format!("characters/{id}/ai.toml"))));
    let arcade = Loader::open(&Path::new(ROOT).join("runtime/tests/fights/arcade")).unwrap();
    for (game, id) in FIGHTERS.map(|id| (&bare, id)).into_iter().chain([(arcade.game(), "acrobat")]) {
        let rules = game.versus([id; 2], None).unwrap();
        assert!(rules.fighters[0].cpu.rows.is_empty());
        let won = wins(&rules, 20, |seed| {
            [
                Box::new(Cpu::new(&rules, Slot::P1, Level::Master, seed)),
                Box::new(RandomPlayer::new(Slot::P2, seed)),
            ]
        });
        assert!(won >= 17, "{id} won {won} of 20");
        // Nothing that the default table says is lost in compiling it.
        let written: usize = default_table(&rules, Slot::P1).rows.values().map(|it| it.responses.len()).sum();
        assert_eq!(
            rows_in_play(&rules, Slot::P1).iter().map(|it| it.responses.len()).sum::<usize>(),
            written
        );
    }
}

#[test]
fn it_plays_on_through_rewinds_and_swapped_rules() {
    let all = [versus(["suzu", "bruno"]), once("kai", "far_a"), versus(["mira", "kai"])];
    let (mut cpu, mut chance) = (Cpu::new(&all[0], Slot::P1, Level::Master, 1), fastrand::Rng::with_seed(1));
    let (mut rules, mut state, mut hits) = (&all[0], apart(&all[0], 80, Slot::P1), 0);
    for round in 0..200 {
        let (saved, mut rival) = (state, RandomPlayer::new(Slot::P2, round));
        let next = &all[chance.usize(..all.len())];
        state = play_match(rules, state, [&mut cpu, &mut rival], chance.u32(1..60), |_, _, cues| {
            hits += cues
                .iter()
                .filter(|it| it.by == Some(Slot::P1) && matches!(it.kind, CueKind::Hit { .. }))
                .count();
        });
        (state, rules) = (if chance.bool() { saved } else { state }.carried(rules, next), next);
    }
    assert!(hits > 10);
}

#[test]
fn a_table_is_inherited_by_row_and_is_outside_the_fingerprint() {
    let game = compile(|sources| {
        sources.insert_text(
            "characters/pupil/fighter.toml",
            "format = 1\nextends = 'kai'\nremove = ['uppercut']",
        );
        let rows = "format = 1\nrows.far.responses = []\nrows.close.priority = 999\n\
                    rows.taunt = { priority = 998, responses = [{ do = 'Duck  5' }] }";
        sources.insert_text("characters/pupil/ai.toml", rows);
    });
    assert_eq!(game.errors().next().map(ToString::to_string), None);
    let rows = &game.fighters["pupil"].cpu.rows;
    assert_eq!([&*rows[0].name, &*rows[1].name, &*rows[2].name], ["close", "taunt", "break_throws"]);
    assert!(rows.iter().all(|row| row.name != "far" && row.responses.iter().all(|it| it.text != "uppercut")));
    assert_eq!(once("mira", "wait").fingerprint(), versus(["mira", "kai"]).fingerprint());
}

#[test]
fn a_broken_table_names_its_line_and_fix_and_leaves_the_fighter_in() {
    for (line, said) in [
        ("responses = [{ do = 'far_a, uppercat' }]", "did you mean `uppercut`"),
        ("responses = [{ do = 'wait soon' }]", "as in `wait 20`"),
        ("responses = [{ do = 'far_a,' }]", "remove the extra comma"),
        ("responses = [{ do = 'jump over' }]", "`jump forward`"),
        ("responses = [{ do = 'throw_finish' }]", "has no input"),
        ("if = 'seen.dangre'", "did you mean `seen.danger`"),
        ("responses = [{ do = 'wait', from_level = 'hard', to_level = 'easy' }]", "no level uses"),
        ("wen = 'busy'", "did you mean `when`"),
        ("if = 'unfinished", "write `'`"),
    ] {
        let mut sources = STARTER.sources().clone();
        sources.insert_text("characters/kai/ai.toml", format!("format = 1\n[rows.bad]\n{line}\n"));
        let game = Compiler::default().compile(&sources);
        let [error] = Vec::from_iter(game.errors())[..] else { panic!("{line}: {:?}", game.diagnostics) };
        assert_eq!((&*error.file, error.line()), ("characters/kai/ai.toml", Some(3)));
        assert!(error.to_string().contains(said), "{error}");
        assert!(rows_in_play(&game.versus(["kai"; 2], None).unwrap(), Slot::P1).len() > 5);
    }
}
