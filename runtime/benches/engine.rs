//! What a tick and a compile cost, on the starter game.

#[path = "engine/rollback.rs"]
mod rollback;

use criterion::{Criterion, criterion_group, criterion_main};
use kumite_engine::ai::{Cpu, Level, cpu_match, play_match, random_match};
use kumite_engine::analysis::{OneByOne, SEARCH_TICKS, search, trials};
use kumite_engine::{Compiler, Cues, Facing, Input, Match, Mode, Rules, Setup, Slot, Sources, limits, step};
use kumite_runtime::GameFolder;
use std::hint::black_box;
use std::path::Path;

fn starter_game() -> Sources {
    GameFolder::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap().scan().unwrap()
}

fn versus(sources: &Sources, fighters: [&str; 2]) -> Rules {
    let game = Compiler::default().compile(sources);
    assert_eq!(game.errors().next().map(ToString::to_string), None);
    game.versus(fighters, None).unwrap()
}

/// Times one tick, going through a recorded match again and again.
fn time_ticks(criterion: &mut Criterion, name: &str, rules: &Rules, start: Match, inputs: &[[Input; 2]]) {
    let (mut state, mut cues, mut next) = (start, Cues::default(), 0);
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| {
            if next == inputs.len() {
                (state, next) = (start, 0);
            }
            step(rules, black_box(&mut state), inputs[next], &mut cues);
            next += 1;
        });
    });
}

fn time_random_match(criterion: &mut Criterion, name: &str, rules: &Rules) {
    let start = Match::new(rules, Setup::default());
    time_ticks(criterion, name, rules, start, &random_match(rules, start, 1, limits::RUN_TICKS));
}

fn starter_fighters(criterion: &mut Criterion) {
    for pair in [["kai", "mira"], ["bruno", "suzu"]] {
        let (name, rules) = (pair.join(" against "), &versus(&starter_game(), pair));
        let start = Match::new(rules, Setup::default());
        let inputs = cpu_match(rules, start, Level::Master, 1, limits::RUN_TICKS);
        time_ticks(criterion, &format!("tick/{name}"), rules, start, &inputs);
        let mut seeds = (0..100).cycle();
        criterion.bench_function(&format!("cpu/a whole match of {name}"), |bencher| {
            bencher.iter(|| {
                let seed = seeds.next().unwrap();
                let [mut first, mut second] =
                    Slot::BOTH.map(|slot| Cpu::new(rules, slot, Level::Master, seed));
                play_match(rules, start, [&mut first, &mut second], limits::RUN_TICKS, |_, _, _| {})
            });
        });
    }
}

/// Both pools are kept full of projectiles, which are tested against everything and touch nothing.
fn full_pools_and_mashing(criterion: &mut Criterion) {
    let mut sources = starter_game();
    let swarm = "format = 1\nextends = 'kai'\n[[rules]]\non = 'tick'\nif = 'count.wisp < 8'\n\
                 do = [{ spawn = { move = 'wisp', at = [0, 400] } }]";
    let wisp = "loop = true\nspawned.follow = true\nhits.main.damage = 1\n\
                frames = [{ ticks = 4, projectile = [[0, 0, 9, 9]], projectile_hurt = [[0, 900, 9, 9]] }]";
    sources.insert_text("characters/swarm/fighter.toml", swarm);
    sources.insert_text("characters/swarm/moves/wisp.toml", wisp);
    let rules = versus(&sources, ["swarm"; 2]);
    let mut start = Match::new(&rules, Setup { mode: Mode::Practice { meter: 300 }, ..Setup::default() });
    for _ in 0..limits::SPAWNED {
        step(&rules, &mut start, [Input::NONE; 2], &mut Cues::default());
    }
    assert_eq!(start.spawned().count(), 2 * limits::SPAWNED);
    let mut chance = fastrand::Rng::with_seed(1);
    let mut mashed = |tick: u32| {
        Input::of_direction(chance.u8(1..=9), Facing::Right)
            | Input::of_buttons(if tick.is_multiple_of(2) { 15 } else { 0 })
    };
    let inputs = Vec::from_iter((0..3_000).map(|tick| [mashed(tick), mashed(tick)]));
    time_ticks(criterion, "tick/full pools, every button mashed", &rules, start, &inputs);
}

/// Every move has a command of its own: three directions and a button.
fn five_hundred_moves(criterion: &mut Criterion) {
    let mut sources = starter_game();
    sources.insert_text("characters/many/fighter.toml", "format = 1\nextends = 'common'");
    for index in 0..500 {
        let motion =
            [index / 4 % 5, index / 20 % 5, index / 100].map(|digit| ["1", "2", "3", "4", "6"][digit]);
        let text = format!(
            "input = '{}{}'\nclass = 'special'\ncancels = [{{ into = 'special' }}]\nhits.main.damage = 20\n\
             frames = [{{ ticks = 6 }}, {{ ticks = 3, attack = [[10, 40, 50, 14]] }}, {{ ticks = 12 }}]",
            motion.concat(),
            ["A", "B", "C", "D"][index % 4],
        );
        sources.insert_text(&format!("characters/many/moves/m{index}.toml"), text);
    }
    time_random_match(criterion, "tick/500 moves", &versus(&sources, ["many"; 2]));
}

fn compiling(criterion: &mut Criterion) {
    let (mut sources, mut compiler, mut edits) = (starter_game(), Compiler::default(), 0);

    let needed = ["game.toml", "characters/common/", "characters/kai/", "stages/dojo/"];
    let files =
        Vec::from_iter(sources.iter().filter(|(path, _)| needed.iter().any(|it| path.starts_with(it))));
    criterion.bench_function("compile/a starter fighter from text", |bencher| {
        bencher.iter(|| {
            // Fresh each time, since sources remember what was parsed of them.
            let mut one_fighter = Sources::default();
            files.iter().for_each(|&(path, source)| one_fighter.insert(path, source.clone()));
            versus(&one_fighter, ["kai"; 2])
        });
    });
    let path = "characters/kai/moves/fireball.toml";
    let text = sources.text(path).unwrap().clone();
    compiler.compile(&sources);
    criterion.bench_function("compile/the game after one move changes", |bencher| {
        bencher.iter(|| {
            // Text that it has never seen, or it would remember the result.
            edits += 1;
            sources.insert_text(path, format!("{text}\n# {edits}"));
            compiler.compile(&sources)
        });
    });
}

/// On one thread: `kumite combos` spreads the same work over all cores.
fn combos(criterion: &mut Criterion) {
    let game = Compiler::default().compile(&starter_game());
    let mut group = criterion.benchmark_group("combos");
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);
    for id in game.roster().map(|fighter| fighter.id.as_str()) {
        let rules = game.versus([id; 2], None).unwrap();
        group.bench_function(format!("search {id}"), |bencher| {
            bencher.iter(|| search(&rules, SEARCH_TICKS, &OneByOne))
        });
        group.bench_function(format!("trials of {id}"), |bencher| bencher.iter(|| trials(&game, id).len()));
    }
}

criterion_group!(
    benches,
    starter_fighters,
    full_pools_and_mashing,
    five_hundred_moves,
    compiling,
    combos,
    rollback::eight_ticks
);
criterion_main!(benches);
