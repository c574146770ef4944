//! Special moves that are written with frames, rules and variables.

use crate::prelude::*;

fn close() -> Fight {
    Fight::at_distance(40)
}

#[test]
fn a_parry_goes_to_its_counter_and_catches_only_what_it_names() {
    let parrying = close().p2("2 1 4C");
    let fight = parrying.clone().p1("5C").play();
    assert_eq!((fight.began(P2, "riposte"), fight.health_lost(P1)), (Some(8), 70));
    assert_eq!(parrying.clone().p1("2B").play().events(), [Hit(P1)]);
    assert_eq!(parrying.p1("5*20 5A").play().events(), [Hit(P1)]);
}

#[test]
fn the_middle_of_a_roll_is_open_only_to_throws() {
    let rolling = Fight::at_distance(70).p2("5A+B");
    assert_eq!(rolling.clone().p1("5*5 5D").play().events(), []);
    assert_eq!(rolling.clone().p1("5*5 6D").play().events()[0], Throw(P1));
    assert_eq!(rolling.p1("5 5D").play().events(), [Hit(P1)]);
    let late = Fight::at_distance(160).p1("5*25 5D").p2("5A+B").play();
    assert_eq!((late.doing(P2, 25), late.events()), ("roll", vec![Hit(P1)]));
}

#[test]
fn an_invulnerable_uppercut_goes_through_a_strike_and_is_punished_on_block() {
    let fight = close().p1("5A").p2("6 2 3A").play();
    assert_eq!([fight.health_lost(P1), fight.health_lost(P2)], [100, 0]);
    let blocked = close().p1("1*10").p2("6 2 3A").play();
    assert!(blocked.peak(P2) > 50 && blocked.freed(P2) > blocked.freed(P1) + 20);
}

#[test]
fn a_held_move_grows_stronger() {
    let damage = |held: u32| close().p1(&format!("6 2 3C 5C*{held}")).play().health_lost(P2);
    assert_eq!([0, 27, 28, 200].map(damage), [70, 70, 200, 200]);
}

#[test]
fn a_stance_has_its_own_moves_until_it_is_left() {
    assert_eq!(close().p1("2 5 2C 5*20 5C 5*9 6A").play().attacks(P1), ["stance", "rekka_end"]);
    assert_eq!(close().p1("2 5 2C 5*20 5D").play().freed(P1), 24);
}

#[test]
fn a_power_up_lasts_its_time() {
    let damage = |wait: u32| close().p1(&format!("2 5 2D 5*{wait} 5D")).play().health_lost(P2);
    assert_eq!([10, 117, 118].map(damage), [150, 150, 100]);
}

#[test]
fn a_heal_restores_health_up_to_full_unless_it_is_interrupted() {
    let healed = |health, opponent| {
        close().health([health, 1000]).p1("4 2 1A").p2(opponent).play().end().sides[P1].health
    };
    assert_eq!([healed(500, "5"), healed(900, "5"), healed(500, "5*9 5A")], [650, 1000, 470]);
}

#[test]
fn a_teleport_goes_through_the_opponent() {
    let fight = Fight::at_distance(100).p1("6 2 3B").play();
    assert_eq!((fight.distance(7).to_num(), fight.body(P1, 7).facing), (-50, Facing::Left));
    assert_eq!(fight.moved(P2), 0);
}

#[test]
fn a_super_spends_a_stock_and_freezes_everything_else() {
    let fight = Fight::at_distance(370).meter([250, 0]).p1("5*15 2 3 6 2 3 6A").p2("2 3 6A").play();
    assert_eq!((fight.ticks_of(Freeze(P1)), fight.states[21].sides[P1].meter), (vec![21], 150));
    let world = |tick: usize| {
        let state = &fight.states[tick];
        (Vec::from_iter(state.bodies().map(|at| (state[at].position, state[at].time))), state.clock)
    };
    assert_eq!(world(21), world(51));
    assert_ne!(world(51), world(52));
}

#[test]
fn two_supers_on_one_tick_both_show_and_neither_gains_time() {
    let both = Fight::at_distance(370).meter([100, 100]).p1("2 3 6 2 3 6A").p2("2 3 6 2 3 6A").play();
    assert_eq!([both.ticks_of(Freeze(P1)), both.ticks_of(Freeze(P2))], [[6], [6]]);
    assert_eq!([both.freed(P1), both.freed(P2)], [6 + 30 + 24; 2]);
}

#[test]
fn rules_hear_each_kind_of_contact() {
    for (event, first, second) in [
        ("hit", "5A", "5"),
        ("blocked", "5A", "1*9"),
        ("hurt", "5", "5A"),
        ("guarded", "1*9", "5A"),
        ("parried", "2 1 4C", "5A"),
        ("was_parried", "5A", "2 1 4C"),
        ("grabbed", "6D", "5"),
        ("thrown", "5", "6D"),
        ("land", "8", "5"),
        ("wall", "5*30 5A+B", "5"),
    ] {
        let rules = format!("[{{ on = '{event}', do = [{{ set = {{ boost = 1 }} }}] }}]");
        let fight = close().cornered().editing("characters/probe/fighter.toml", "rules", &rules);
        let boost = |fight: Fight| fight.play().end().sides[P1].variables[0];
        assert_eq!([boost(fight.clone().p1("5*9")), boost(fight.p1(first).p2(second))], [0, 1], "{event}");
    }
}
