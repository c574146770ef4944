//! The search against a brute force that shares nothing with it but the simulation.

use crate::probe::{Attack, JAB, Probe, best};
use kumite_engine::data::{Phase, ReactionKind};
use kumite_engine::input::History;
use kumite_engine::sim::At;
use kumite_engine::{Cues, Facing, Fix, Input, Match, Rules, Setup, Slot, step};
use std::collections::HashMap;

const IDS: [&str; 3] = ["a", "b", "c"];

/// The most damage after this first button, by trying everything on every tick.
fn brute_force(rules: &Rules, first: u8, corner: bool, walks: bool) -> i32 {
    let centre = Fix::from_num(if corner { 4_000 } else { 0 });
    let start = Match::new(rules, Setup { distance: Some(Fix::from_num(28)), centre, ..Setup::default() });
    let buttons = [1, 2, 4].map(Input::of_buttons);
    let inputs: Vec<Input> = [Input::NONE]
        .into_iter()
        .chain(buttons)
        .chain(walks.then(|| Input::of_direction(6, Facing::Right)))
        .collect();
    let (mut states, mut cues, mut most) = (vec![start], Cues::default(), 0);
    while !states.is_empty() {
        let mut next = HashMap::new();
        for before in &states {
            let opening = [if before.tick == 0 { Input::of_buttons(1 << first) } else { Input::NONE }];
            for &input in if before.combo(Slot::P1) == 0 { &opening[..] } else { &inputs } {
                let mut state = *before;
                step(rules, &mut state, [input, Input::NONE], &mut cues);
                let hurt = state.sides[1].health < before.sides[1].health;
                let goes_on = state.combo(Slot::P1) == before.combo(Slot::P1) + u16::from(hurt);
                let (at, stand) = (At::fighter(Slot::P1), rules.fighters[0].roles.stand);
                // These fighters gain nothing by a whiff, and cannot hit someone on the floor.
                let whiffed =
                    state.frame_of(rules, at).phase == Some(Phase::Recovery) && state[at].contact.is_none();
                if goes_on && !whiffed && state.sides[1].stun_kind() != Some(ReactionKind::Floored) {
                    most = most.max(start.sides[1].health - state.sides[1].health);
                    // Every tick is tried, so a press need not wait in the buffer.
                    state.sides[0].input = History::default();
                    if state[at].move_id == stand {
                        state.force_move(rules, Slot::P1, stand);
                    }
                    next.insert(state.checksum(), state);
                }
            }
        }
        states = next.into_values().collect();
        assert!(states.iter().all(|state| state.combo(Slot::P1) < 20), "the fighter loops");
    }
    most
}

/// Three attacks that link, cancel and launch at random, and push too hard to loop.
fn random_fighter(seed: u64, walks: bool) -> Probe {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut probe = Probe::with(&[]).rooted(if walks { &["walk"] } else { &[] });
    for (place, id) in IDS.into_iter().enumerate() {
        let ticks = [random.u32(3..8), random.u32(1..4), random.u32(3..12)];
        let effect = match random.u32(0..4) {
            0 => format!("reaction = \"launch_back\"; launch = [{}, {}]", random.u32(1..4), random.u32(4..8)),
            _ => {
                let stun = ticks[1] + ticks[2] + random.u32(0..8);
                format!("hitstun = {stun}; pushback = {}", random.u32(18..26))
            }
        };
        let hit = format!("damage = {}; hitstop = {}; {effect}", random.u32(20..90), random.u32(2..5));
        let cancels: Vec<&str> = IDS[place + 1..].iter().copied().filter(|_| random.bool()).collect();
        let (input, reach, height) = (["5A", "5B", "5C"][place], random.u32(30..70), random.u32(50..110));
        let attack = Attack { input, ticks, reach, height, hit: &hit, cancels: &cancels, ..JAB };
        probe = probe.file(&format!("moves/{id}.toml"), &attack.text());
    }
    probe
}

#[test]
fn the_search_agrees_with_brute_force_on_small_fighters() {
    let mut longest = 0;
    for (seed, walks) in (0..16).map(|seed| (seed, seed >= 12)) {
        println!("seed {seed}");
        let probe = random_fighter(seed, walks);
        let (rules, found) = (probe.rules(), probe.search());
        assert!(found.searched.complete && found.infinites.is_empty(), "seed {seed}: {:?}", found.searched);
        for (button, id) in (0..).zip(IDS) {
            for corner in [false, true] {
                let route = best(&found, id, corner, 0);
                let expected = brute_force(&rules, button, corner, walks);
                assert_eq!(route.damage, expected, "seed {seed}, corner {corner}: {}", route.notation);
                longest = longest.max(route.hits);
            }
        }
    }
    assert!(longest >= 5, "the fighters are too simple to tell anything: {longest}");
}
