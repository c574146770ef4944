//! Carrying a match over to changed rules.

use crate::games::pairings;
use crate::prelude::*;
use kumite_engine::ai::RandomPlayer;
use kumite_engine::{Cues, Match, Rules, Setup, Slot, step};

/// The fight as it goes on, with nothing pressed, if the rules change after this tick.
fn changed_at(fight: &Fight, tick: usize, changed: Fight) -> Record {
    let (before, rules) = (fight.play(), changed.rules());
    let mut states = before.states[..tick].to_vec();
    let (mut state, mut cues, mut heard) =
        (before.states[tick].carried(&before.rules, &rules), Cues::default(), Vec::new());
    for _ in 0..200 {
        states.push(state);
        step(&rules, &mut state, Default::default(), &mut cues);
        heard.extend(cues.iter());
    }
    Record { rules, states, cues: heard }
}

#[test]
fn a_move_goes_on_by_its_name_with_its_new_values() {
    let fight = Fight::at_distance(40).p1("5C");
    let changed =
        fight.clone().with_move("aaa", "frames = [{ ticks = 1 }]").tuning("heavy", "hits.punch.damage", "5");
    let fight = changed_at(&fight, 4, changed);
    assert_eq!((fight.ticks_of(Hit(P1)), fight.damages()), (vec![8], vec![5]));
}

#[test]
fn a_fighter_whose_move_is_gone_stands() {
    let fight = Fight::at_distance(40).p1("5C");
    let fight = changed_at(&fight, 4, fight.clone().without_file("characters/probe/moves/heavy.toml"));
    assert_eq!((fight.doing(P1, 4), fight.events()), ("stand", vec![]));
}

#[test]
fn a_victim_whose_holder_is_gone_is_let_go_and_its_combo_ends() {
    let fight = Fight::at_distance(40).p1("5C 5*10 2 1 4A").with_move("lift", "extends = 'toss'");
    let lifting = fight.clone().tuning("hit_grab", "hits.main.grab.goto", "'lift'");
    assert_eq!((lifting.play().doing(P1, 30), lifting.play().states[30].combo(P1)), ("lift", 1));
    let fight = changed_at(&lifting, 30, fight.without_file("characters/probe/moves/lift.toml"));
    assert_eq!((fight.is_free(P2, 31), fight.states[31].combo(P1)), (true, 0));
}

#[test]
fn a_release_that_is_waiting_for_the_next_tick_survives() {
    let at_once = "[{ on = 'grabbed', do = [{ release = 'main' }] }]";
    let fight = Fight::at_distance(36)
        .tuning("throw", "rules", at_once)
        .tuning("throw", "hits.main.damage", "7")
        .p1("6D");
    assert_eq!(changed_at(&fight, 2, fight.clone()).ticks_of(Hit(P1)), [3]);
}

#[test]
fn a_practice_match_is_unchanged_by_unchanged_rules() {
    let rules = Fight::at_distance(40).rules();
    let mut state =
        Match::new(&rules, Setup { mode: kumite_engine::Mode::Practice { meter: 0 }, ..Setup::default() });
    step(&rules, &mut state, Default::default(), &mut Cues::default());
    assert!(state.carried(&rules, &rules) == state);
}

#[test]
fn a_match_plays_on_through_any_change_of_rules() {
    let probe = Fight::at_distance(40);
    let mut all: Vec<Rules> = pairings();
    all.push(probe.clone().tuning("toss", "frames", "[{ ticks = 2 }]").tuning("toss", "hits", "{}").rules());
    all.push(
        probe
            .clone()
            .tuning("jab", "frames", "[{ ticks = 1 }]")
            .tuning("shot", "frames", "[{ ticks = 1 }]")
            .rules(),
    );
    all.push(
        probe
            .setting("camera.view", "[100, 100]")
            .setting("rounds.seconds", "0")
            .setting("meter.stocks", "0")
            .rules(),
    );
    let mut chance = fastrand::Rng::with_seed(1);
    let mut rules = &all[0];
    let (mut state, mut cues) = (Match::new(rules, Setup::default()), Cues::default());
    let mut players = Slot::BOTH.map(|slot| RandomPlayer::new(slot, slot as u64));
    for _ in 0..20_000 {
        if chance.u8(..25) == 0 {
            let next = &all[chance.usize(..all.len())];
            (state, rules) = (state.carried(rules, next), next);
        }
        if state.round > 1 {
            state = Match::new(rules, Setup::default());
        }
        let inputs = players.each_mut().map(|player| player.input(rules, &state));
        step(rules, &mut state, inputs, &mut cues);
        for slot in Slot::BOTH {
            assert!((0..=rules.fighters[slot].health).contains(&state.sides[slot].health));
            assert!((0..=rules.game.max_meter()).contains(&state.sides[slot].meter));
        }
    }
}
