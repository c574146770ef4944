//! Each evaluation of `random` draws its own number.

use crate::prelude::*;

const VARIABLES: &str = "{ boost = { max = 1 }, a = { max = 32000 }, b = { max = 32000 } }";

/// A fight whose fighter has the variables `a` and `b`, and these `rules`.
fn create_fight(rules: &str) -> Fight {
    let path = "characters/probe/fighter.toml";
    Fight::at_distance(200).editing(path, "variables", VARIABLES).editing(path, "rules", rules)
}

fn read_variables(record: &Record, slot: kumite_engine::Slot, tick: usize) -> [i32; 2] {
    [1, 2].map(|index| record.states[tick].sides[slot].variables[index].to_num())
}

#[test]
fn calls_with_equal_text_are_independent_and_uniform() {
    let rules = "[{ on = 'tick', do = [{ set = { a = 'random(100)', b = 'random(100)' } }] }]";
    let record = create_fight(rules).p1("5*2000").play();
    let pairs = Vec::from_iter((1..=2000).map(|tick| read_variables(&record, P1, tick)));
    assert!((5..45).contains(&pairs.iter().filter(|[a, b]| a == b).count()));
    assert!((900..1100).contains(&pairs.iter().filter(|[a, _]| *a < 50).count()));
    assert_eq!(pairs.iter().flatten().max(), Some(&99));
}

#[test]
fn conditions_with_equal_text_are_independent() {
    let rules = "[{ on = 'tick', if = 'random(100) < 50', do = [{ add = { a = 1 } }] }, \
                  { on = 'tick', if = 'random(100) < 50', do = [{ add = { b = 1 } }] }]";
    let record = create_fight(rules).p1("5*1000").play();
    let has_only_one_run = |tick: usize| {
        let [before, after] = [tick - 1, tick].map(|tick| read_variables(&record, P1, tick));
        after[0] - before[0] != after[1] - before[1]
    };
    assert!((430..570).contains(&record.ticks_when(has_only_one_run).len()));
}

#[test]
fn one_call_draws_again_when_it_runs_twice_in_a_tick() {
    let rules = "[{ on = ['enter', 'frame'], do = [{ set = { a = 'b', b = 'random(30000)' } }] }]";
    let [first, second] = read_variables(&create_fight(rules).p1("5A").play(), P1, 1);
    assert_ne!(first, second);
}

#[test]
fn projectiles_of_one_move_draw_separately() {
    let spawn = "{ spawn = { move = 'spark', at = [20, 150] } }";
    let record = create_fight("[]")
        .with_move("spark", "spawned = {}\nvelocity = ['random(5000) / 1000', 0]\nframes = [{ ticks = 9 }]")
        .tuning("custom", "rules", &format!("[{{ on = 'enter', do = [{spawn}, {spawn}] }}]"))
        .p1("5D")
        .play();
    let state = &record.states[3];
    let [first, second] = Vec::from_iter(state.spawned().map(|at| state[at].velocity.x))[..] else {
        panic!()
    };
    assert_ne!(first, second);
}

#[test]
fn fighters_that_share_a_rule_draw_separately() {
    let fight = create_fight("[{ on = 'tick', do = [{ set = { a = 'random(30000)' } }] }]");
    for record in [fight.clone().against("").p1("5*50").play(), fight.p1("6*50").play()] {
        let is_equal = |tick| read_variables(&record, P1, tick) == read_variables(&record, P2, tick);
        assert_eq!(record.ticks_when(|tick| tick > 1 && is_equal(tick)), [0; 0]);
    }
}
