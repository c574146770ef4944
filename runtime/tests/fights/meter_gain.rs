//! A move that costs meter earns none back, through whatever it leads to.

use crate::prelude::*;

const STRIKE: &str = "frames = [{ ticks = 3, attack = [[10, 0, 200, 90]] }]\nhits.main = { damage = 100 }";

fn create_fight() -> Fight {
    Fight::at_distance(40).meter([100, 0]).with_move("strike", STRIKE)
}

/// Gives `5D` a `cost` and these `keys`.
fn with_starter(fight: Fight, cost: i32, keys: &str) -> Fight {
    fight.with_move("custom", &format!("input = '5D'\ncost = {cost}\n{keys}"))
}

fn measure_gain(fight: Fight, cost: i32) -> i32 {
    let record = fight.play();
    assert!(!record.damages().is_empty());
    record.end().sides[P1].meter - (100 - cost)
}

#[test]
fn grab_that_costs_meter_earns_none_from_pummel_and_release() {
    let toss = "frames = [{ ticks = 5, hold = { pose = 'bent_back_1', at = [60, 20] }, pummel = 'first' }, \
                { ticks = 5, release = 'last' }]\n\
                hits.first.damage = 80\nhits.last = { damage = 200, reaction = 'tossed_forward' }";
    let fight = create_fight().with_move("toss", toss).p1("2 1 4A");
    assert_eq!(measure_gain(fight.clone(), 0), 56);
    assert_eq!(measure_gain(fight.tuning("hit_grab", "cost", "100"), 100), 0);
}

#[test]
fn every_link_without_a_press_passes_the_cost_on() {
    for keys in [
        "frames = [{ ticks = 2 }]\nnext = 'strike'",
        "frames = [{ ticks = 2 }]\nrules = [{ on = 'end', do = [{ goto = 'strike' }] }]",
        "frames = [{ ticks = 90 }]\nvelocity = [0, 2]\nland = 'strike'",
        "frames = [{ ticks = 2, spawn = { move = 'shot', at = [30, 45] } }]",
    ] {
        for defense in ["", "4*30"] {
            let gains = [0, 100].map(|cost| {
                measure_gain(with_starter(create_fight(), cost, keys).p1("5D").p2(defense), cost)
            });
            assert!(gains[0] > 0 && gains[1] == 0, "{keys}: {gains:?}");
        }
    }
}

#[test]
fn follow_up_earns_nothing_but_other_moves_and_explicit_meter_do() {
    let keys = "frames = [{ ticks = 9 }]\ncancels = [{ into = 'strike', on = 'always' }]";
    let fight = with_starter(create_fight(), 100, keys).tuning("strike", "input", "'8A'").p1("5D 5*3 8A");
    assert_eq!(measure_gain(fight.clone(), 100), 20);
    assert_eq!(measure_gain(fight.clone().p1("5D 5*20 5A"), 100), 6);
    let fight = fight.tuning("strike", "follow_up", "true");
    assert_eq!(measure_gain(fight.clone(), 100), 0);
    assert_eq!(measure_gain(fight.tuning("strike", "hits.main.meter", "7"), 100), 7);
}
