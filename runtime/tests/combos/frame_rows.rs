//! Every row of frame data and every punish entry, against the same move played from input text.

use crate::probe::{Attack, JAB, Probe, STARTER};
use kumite_engine::analysis::{FrameData, OneByOne, Spacing, exchanges, measure_all};
use kumite_engine::data::{BoxKind, Occasion, ReactionKind};
use kumite_engine::input::Command;
use kumite_engine::rules::MoveId;
use kumite_engine::sim::At;
use kumite_engine::{CueKind, Cues, Facing, Fix, Input, Match, Rules, Setup, Slot, step};

/// Long enough for every move here to end and for its projectiles to leave.
const PLAYED_TICKS: usize = 500;
const ATTACKER: At = At::fighter(Slot::P1);

#[derive(Clone, Copy, PartialEq)]
enum Defense {
    None,
    /// Holds back, or down and back, from the move's first tick.
    Standing,
    Crouching,
    Automatic,
}

/// What one use of a move came to.
#[derive(Debug, Default)]
struct Observed {
    damage: i32,
    hits: u16,
    blocks: u16,
    throws: u16,
    knockdown: bool,
    advantage: i32,
    /// The unfrozen ticks until the attacker is free.
    total: u32,
    first_active: Option<u32>,
}

/// Presses `command` in a versus match, as `kumite sim` would. None if it does not start the move `id`.
fn play(rules: &Rules, id: MoveId, command: &Command, row: &FrameData, defense: Defense) -> Option<Observed> {
    let setup = Setup {
        distance: Some(row.distance?.0),
        meter: [Some(rules.game.max_meter()); 2],
        ..Setup::default()
    };
    let (mut state, mut cues) = (Match::new(rules, setup), Cues::explained());
    let (start, mut motion) = (state, command.perform(Facing::Right));
    let press = motion.pop()?;
    for input in motion {
        step(rules, &mut state, [input, Input::NONE], &mut cues);
        // A row is measured from where the move begins, wherever its motion walked or jumped.
        Slot::BOTH.into_iter().for_each(|slot| state[At::fighter(slot)] = start[At::fighter(slot)]);
    }
    let height = row.note.split("falling from ").nth(1).and_then(|it| it.split(' ').next()?.parse().ok());
    state[ATTACKER].position.y = Fix::from_num::<i32>(height.unwrap_or(0));
    if row.note.contains("against a floored") {
        state.knock_down(rules, Slot::P2);
    }
    let (subject, mut observed) = (rules.fighters[0].get(id), Observed::default());
    let (mut last_busy, mut unfrozen) = ([0; 2], 0);
    for tick in 0..PLAYED_TICKS {
        let is_held = subject.while_held && unfrozen < subject.ticks;
        let (before, back) = (state, rules.game.guard.input(state.toward_opponent(Slot::P2)));
        let guard = match defense {
            Defense::None => Input::NONE,
            Defense::Standing => back,
            Defense::Crouching => back | Input::DOWN,
            Defense::Automatic => Input::GUARD,
        };
        step(rules, &mut state, [if tick == 0 || is_held { press } else { Input::NONE }, guard], &mut cues);
        if tick == 0 && ![state[ATTACKER].move_id, state[ATTACKER].previous].contains(&id) {
            return None;
        }
        if defense == Defense::Standing && state.is_free(rules, Slot::P2) {
            // Walking back would take it out of range.
            state.sides[1].fighter_mut().position.x = before.sides[1].fighter().position.x;
        }
        unfrozen += u32::from(before.freeze == 0 && !state[ATTACKER].frozen);
        for cue in cues.iter().filter(|cue| cue.by == Some(Slot::P1)) {
            match cue.kind {
                CueKind::Hit { damage } => {
                    (observed.damage, observed.hits) = (observed.damage + damage, observed.hits + 1);
                }
                CueKind::Block { .. } => observed.blocks += 1,
                CueKind::Occasion(Occasion::Throw) => observed.throws += 1,
                _ => {}
            }
        }
        observed.knockdown |= state.sides[1].stun_kind() == Some(ReactionKind::Floored);
        for slot in Slot::BOTH {
            if !state.is_free(rules, slot) || state.sides[slot].fighter().hitstop > 0 {
                last_busy[slot] = tick as i32;
            }
        }
        observed.total = if state.is_free(rules, Slot::P1) { observed.total } else { unfrozen };
        let is_active = |at: At| {
            let frame = state.frame_of(rules, at);
            let is_harmful = frame.hit.is_some_and(|hit| !state.move_of(rules, at).hit(hit).harmless);
            let has_box = frame.kinds & BoxKind::HITTING != 0 || frame.reaches_out;
            at.slot == Slot::P1 && state[at].time > 0 && is_harmful && has_box
        };
        observed.first_active = observed.first_active.or(state.bodies().any(is_active).then_some(unfrozen));
    }
    Some(Observed { advantage: last_busy[1] - last_busy[0], ..observed })
}

/// Checks each input of each row that a player can start from neutral, and returns how many there were.
fn assert_rows_match_simulation(rules: &Rules) -> usize {
    let (fighter, mut checked_count) = (&rules.fighters[0], 0);
    for row in measure_all(rules) {
        let id = fighter.find(&row.id).unwrap();
        for input in row.input.split(" / ").filter(|input| !input.is_empty()) {
            let command = rules.game.notation().parse(input).unwrap();
            let label = format!("{} {} ({input}): {row:?}", *fighter.id, row.id);
            let play = |rules, defense| play(rules, id, &command, &row, defense);
            let Some(hit) = play(rules, Defense::None) else {
                let subject = fighter.get(id);
                let has_condition = subject.file.follow_up || subject.requires.is_some();
                assert!(has_condition || row.distance.is_none(), "the input does not start {label}");
                continue;
            };
            assert_eq!(
                (row.damage, row.hits, row.knockdown, row.on_hit),
                (Some(hit.damage), hit.hits, hit.knockdown, Some(hit.advantage)),
                "{label}"
            );
            let block = play(rules, Defense::Automatic).unwrap();
            assert_eq!(row.on_block, (block.blocks > 0).then_some(block.advantage), "{label}");
            let is_safe = |defense| play(rules, defense).is_some_and(|it| it.hits + it.throws == 0);
            if !row.note.contains("against a") && hit.throws == 0 {
                let expected_guard = match [Defense::Standing, Defense::Crouching].map(is_safe) {
                    [true, true] => "mid",
                    [false, true] => "low",
                    [true, false] => "overhead",
                    [false, false] if block.hits == 0 => "low+overhead",
                    [false, false] => "unblockable",
                };
                let is_ducked = play(rules, Defense::Crouching).is_some_and(|it| it.blocks + it.hits == 0);
                assert!(row.guard == Some(expected_guard) || is_ducked, "{expected_guard}: {label}");
            }
            let untouchable = rules.without_contacts();
            if let Some(whiff) = play(&untouchable, Defense::None).filter(|_| !command.in_air) {
                assert_eq!((row.startup, row.total), (whiff.first_active, Some(whiff.total)), "{label}");
            }
            checked_count += 1;
        }
    }
    checked_count
}

#[test]
fn every_starter_row_matches_the_simulation() {
    for fighter in STARTER.roster() {
        let rules = STARTER.versus([fighter.id.as_str(); 2], None).unwrap();
        let checked_count = assert_rows_match_simulation(&rules);
        assert!(checked_count >= 24, "{}: {checked_count}", *fighter.id);
    }
}

#[test]
fn inputs_that_measure_differently_have_their_own_rows_and_punish_entries() {
    let rules = STARTER.versus(["kai"; 2], None).unwrap();
    let rows = measure_all(&rules);
    let list_rows = |id: &str| {
        Vec::from_iter(rows.iter().filter(|row| row.id == id).map(|row| (&*row.input, row.on_block.unwrap())))
    };
    assert_eq!(list_rows("uppercut"), [("623C", -36), ("623A", -30)]);
    assert_eq!(list_rows("great_wave").len(), 1);
    let found = exchanges(&rules, rules.fighters[0].find("uppercut"), Spacing::Nearest, false, &OneByOne);
    let entries = found.unwrap().into_iter().map(|it| (it.input, it.on_block.unwrap().advantage.unwrap()));
    let mut entries = Vec::from_iter(entries);
    entries.sort();
    assert_eq!(entries, [("623A".into(), -30), ("623C".into(), -36)]);
}

/// A move that spawns `shot`, with these keys.
fn create_launcher(keys: &str) -> String {
    format!(
        "{keys}\nframes = [{{ ticks = 5 }}, {{ ticks = 2, spawn = {{ move = 'shot', at = [30, 40] }} }}, {{ ticks = 10 }}]"
    )
}

const WIDE_BOX: &str = "[[-10, -10, 150, 20]]";

/// A projectile that hits for 20, and for 100 after `delay` more ticks.
fn create_late_shot(delay: u32, guard: &str) -> String {
    format!(
        "frames = [{{ ticks = 2, projectile = {WIDE_BOX}, hit = 'first' }}, {{ ticks = {delay} }},
                   {{ ticks = 2, projectile = {WIDE_BOX}, hit = 'second' }}]
         spawned = {{}}
         hits = {{ first = {{ damage = 20 }}, second = {{ damage = 100, guard = '{guard}' }} }}"
    )
}

/// A bomb without a box, whose `spent` move is its explosion.
fn add_bomb(probe: Probe, fuse_ticks: u32) -> Probe {
    let bomb = format!(
        "loop = true\nframes = [{{ ticks = 4 }}]\nspawned = {{ lifetime = {fuse_ticks}, spent = 'blast' }}"
    );
    let blast = format!(
        "frames = [{{ ticks = 3, projectile = {WIDE_BOX} }}]\nspawned = {{}}\nhits.blast.damage = 90"
    );
    probe.file("moves/shot.toml", &bomb).file("moves/blast.toml", &blast)
}

/// The row of the probe's one attack, which its punish entry and the simulation must agree with.
fn measure_only_row(probe: &Probe) -> FrameData {
    let rules = probe.rules();
    assert_eq!(assert_rows_match_simulation(&rules), 1);
    let row = measure_all(&rules).remove(0);
    let entry = exchanges(&rules, None, Spacing::Nearest, false, &OneByOne).unwrap().remove(0);
    let advantages = [entry.on_hit, entry.on_block].map(|after| after.and_then(|it| it.advantage));
    assert_eq!(advantages, [row.on_hit, row.on_block]);
    row
}

#[test]
fn late_projectile_hits_are_counted() {
    let launcher =
        Probe::with(&[]).file("moves/launch.toml", &create_launcher("input = '5A'\nclass = 'special'"));
    let late = measure_only_row(&launcher.clone().file("moves/shot.toml", &create_late_shot(80, "mid")));
    assert_eq!((late.damage, late.hits), (Some(120), 2));
    let bomb = measure_only_row(&add_bomb(launcher.clone(), 90));
    assert_eq!((bomb.damage, bomb.hits, bomb.startup), (Some(90), 1, Some(97)));
    assert_eq!(measure_all(&add_bomb(launcher, 2_000).rules())[0].damage, Some(90));
}

/// An attack of two hits with these keys.
fn create_double(keys: &str, [first, second]: [&str; 2], gap_ticks: u32) -> String {
    format!(
        "{keys}\nclass = 'normal'
         frames = [{{ ticks = 6 }}, {{ ticks = 2, attack = [[0, 10, 120, 40]], hit = 'first' }}, {{ ticks = {gap_ticks} }},
                   {{ ticks = 2, attack = [[0, 10, 120, 40]], hit = 'second' }}, {{ ticks = 12 }}]
         hits.first = {{ damage = 30, {first} }}
         hits.second = {{ damage = 40, {second} }}
         hits.sweep = {{ damage = 50, guard = 'low' }}"
    )
}

#[test]
fn guard_covers_every_hit() {
    let measure_double = |hits| {
        measure_only_row(&Probe::with(&[]).file("moves/double.toml", &create_double("input = '5A'", hits, 3)))
    };
    for (hits, expected) in [
        (["guard = 'mid'", "guard = 'low'"], "low"),
        (["guard = 'overhead'", "guard = 'mid'"], "overhead"),
        (["guard = 'overhead'", "guard = 'low'"], "low+overhead"),
        (["instead = [{ if = 'distance < 60', hit = 'sweep' }]", "guard = 'mid'"], "low"),
    ] {
        assert_eq!(measure_double(hits).guard, Some(expected), "{hits:?}");
    }
    let far_low = measure_double(["instead = [{ if = 'distance > 60', hit = 'sweep' }]", "guard = 'mid'"]);
    assert_eq!((far_low.guard, &*far_low.note), (Some("mid"), "low if distance > 60"));
}

#[test]
fn while_held_attack_is_held_until_its_last_frame() {
    for keys in ["while_held = true", "while_held = true\nloop = true"] {
        let row = measure_only_row(&Probe::with(&[("jab", Attack { keys, ..JAB })]));
        assert_eq!((row.startup, row.total, row.damage, row.on_hit), (Some(4), Some(13), Some(20), Some(2)));
    }
}

/// Four attacks: two hits with any guards, one that depends on its button, a held one and a projectile.
fn generate_fighter(seed: u64) -> Probe {
    let mut rng = fastrand::Rng::with_seed(seed);
    let hits = [(); 2].map(|()| match rng.u8(0..5) {
        0 => "instead = [{ if = 'button.B', hit = 'sweep' }]".to_owned(),
        1 => format!("hitstun = {}, blockstun = {}", rng.u32(5..25), rng.u32(5..25)),
        _ => format!("guard = '{}'", rng.choice(["mid", "low", "overhead"]).unwrap()),
    });
    let double = create_double("input = ['5A', '5B']", hits.each_ref().map(String::as_str), rng.u32(1..30));
    let leap = format!(
        "input = ['623A', '623C']\nclass = 'special'\nhits.leap = {{ damage = 60, reaction = '{}' }}
         frames = [{{ ticks = 3 }}, {{ ticks = 4, attack = [[0, 0, 60, 80]], velocity = [1, 'if(button.C, {}, 4)'] }},
                   {{ ticks = 1, until = 'grounded' }}, {{ ticks = 6 }}]",
        rng.choice(["heavy_high", "launch_back", "trip"]).unwrap(),
        rng.u32(4..9)
    );
    let ticks = [rng.u32(2..12), rng.u32(1..5), rng.u32(1..15)];
    let probe = Probe::with(&[("held", Attack { input: "5D", keys: "while_held = true", ticks, ..JAB })])
        .file("moves/double.toml", &double)
        .file("moves/leap.toml", &leap)
        .file("moves/launch.toml", &create_launcher("input = '214A'\nclass = 'special'"));
    match rng.choice(["bomb", "mid", "low", "overhead"]).unwrap() {
        "bomb" => add_bomb(probe, rng.u32(5..200)),
        guard => probe.file("moves/shot.toml", &create_late_shot(rng.u32(1..150), guard)),
    }
}

#[test]
fn every_generated_row_matches_the_simulation() {
    for seed in 0..24 {
        println!("seed {seed}");
        assert_eq!(assert_rows_match_simulation(&generate_fighter(seed).rules()), 6);
    }
}
