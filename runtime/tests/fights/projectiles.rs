//! Projectiles, reflectors and assists.

use crate::prelude::*;

const FIREBALL: &str = "2 3 6A";
const SUPER: &str = "2 3 6 2 3 6A";

fn far() -> Fight {
    Fight::at_distance(200).meter([300, 300])
}

fn in_play(fight: &Record) -> Vec<usize> {
    fight.ticks_when(|tick| fight.states[tick].spawned().next().is_some())
}

#[test]
fn a_projectile_flies_hits_once_and_is_gone() {
    let fight = far().p1(FIREBALL).play();
    // It has 200 - 30 - 10 - 16 to cover, at 5 a tick from tick 13.
    assert_eq!(fight.ticks_of(Hit(P1)), [12 + 29]);
    assert_eq!(in_play(&fight), Vec::from_iter(12..12 + 29));
}

#[test]
fn durability_is_how_many_times_it_hits() {
    assert_eq!(far().p1(SUPER).play().longest_combo(P1), 3);
}

#[test]
fn a_projectile_lasts_its_lifetime_or_until_it_is_well_out_of_sight() {
    let over_the_head = far()
        .tuning("fireball", "frames", "[{ ticks = 2, spawn = { move = 'shot', at = [0, 150] } }]")
        .p1(FIREBALL);
    assert_eq!(in_play(&over_the_head.clone().tuning("shot", "spawned.lifetime", "20").play()).len(), 20);
    let endless = over_the_head.tuning("shot", "spawned", "{}").play();
    let last = &endless.states[*in_play(&endless).last().unwrap()];
    assert!(last[last.spawned().next().unwrap()].position.x > 213 + 10 && endless.last() < 100);
}

#[test]
fn a_spent_projectile_can_go_on_to_another_move() {
    let fight = far().with_move("burst", "frames = [{ ticks = 6 }]\nspawned = {}");
    let fight = fight.tuning("shot", "spawned.spent", "'burst'").p1(FIREBALL).play();
    assert_eq!((fight.events(), in_play(&fight).pop()), (vec![Hit(P1)], Some(41 + 6)));
}

#[test]
fn the_limit_is_for_each_owner() {
    let twice = Fight::at_distance(370).p1("2 3 6A 5*29 2 3 6A");
    assert_eq!(twice.play().attacks(P1), ["fireball", "jab"]);
    assert_eq!(twice.clone().tuning("shot", "spawned.limit", "2").play().attacks(P1), ["fireball"; 2]);
    assert_eq!(twice.p1(FIREBALL).p2("5*15 2 3 6A").play().attacks(P2), ["fireball"]);
}

#[test]
fn two_projectiles_destroy_each_other() {
    assert_eq!(far().p1(FIREBALL).p2(FIREBALL).play().events(), [Clash(P1), Clash(P2)]);
}

#[test]
fn multi_hit_projectiles_spend_each_others_hits_and_no_combo_counter_moves() {
    let even = far().p1(SUPER).p2(SUPER).play();
    assert_eq!((even.ticks_of(Clash(P1)).len(), even.damages()), (3, vec![]));
    assert_eq!([even.longest_combo(P1), even.longest_combo(P2)], [0, 0]);
    assert_eq!(far().p1(SUPER).p2(FIREBALL).play().longest_combo(P1), 2);
}

#[test]
fn a_projectile_that_meets_one_in_hitstop_spends_one_hit_of_each() {
    let pair = "[{ ticks = 2, spawn = { move = 'shot', at = [30, 45] } }, { ticks = 9, spawn = { move = 'shot', at = [30, 45] } }]";
    let fight = Fight::at_distance(300)
        .meter([100, 0])
        .tuning("shot", "spawned.limit", "2")
        .tuning("fireball", "frames", pair);
    let fight = fight.tuning("beam", "spawned.lifetime", "200").p1(SUPER).p2(FIREBALL).play();
    assert_eq!((fight.longest_combo(P1), fight.health_lost(P1)), (1, 0));
}

#[test]
fn a_second_projectile_in_block_stun_is_blocked_too_and_pushes_back() {
    let pair = "[{ ticks = 22, spawn = { move = 'shot', at = [30, 45] } }, { ticks = 9, spawn = { move = 'shot', at = [50, 45] } }]";
    let fight = far()
        .tuning("shot", "spawned.limit", "2")
        .tuning("fireball", "frames", pair)
        .p1(FIREBALL)
        .p2("1*90")
        .play();
    let [_, second] = fight.ticks_of(Blocked(P1))[..] else { panic!("{:?}", fight.events()) };
    assert_eq!(fight.reaction(P2, second - 1), Some("heavy_block_crouch"));
    assert_eq!(fight.x(P2, fight.last()) - fight.x(P2, second), 24);
}

#[test]
fn a_parry_does_not_stop_a_projectile() {
    assert_eq!(far().p1(FIREBALL).p2("5*25 2 1 4C").play().events(), [Hit(P1)]);
}

#[test]
fn a_reflector_sends_the_projectile_back() {
    let fight = far().p1(FIREBALL).p2("5*20 2 1 4D").play();
    assert_eq!((fight.events(), fight.health_lost(P1)), (vec![Reflect(P2), Hit(P2)], 60));
    let rally = far().p1("2 3 6A 5*35 2 1 4D").p2("5*5 2 1 4D").play();
    assert_eq!(rally.events(), [Reflect(P2), Reflect(P1), Hit(P1)]);
}

#[test]
fn a_reflector_can_answer_with_its_owners_own_projectile() {
    let answer = "[{ on = 'hit_projectile', do = [{ spawn = { move = 'beam', at = [40, 45] } }] }]";
    let fight = far().tuning("reflector", "hits.main.reflect", "false").tuning("reflector", "rules", answer);
    assert_eq!(fight.p1(FIREBALL).p2("5*20 2 1 4D").play().events(), [Clash(P2), Hit(P2), Hit(P2), Hit(P2)]);
}

#[test]
fn an_assist_strikes_while_its_owner_is_free() {
    let fight = Fight::at_distance(120).p1("2 5 2A").play();
    assert_eq!(fight.ticks_of(Hit(P1)), [24]);
    assert!(fight.is_free(P1, 24) && !fight.body(P1, 25).frozen);
}

#[test]
fn an_assist_throws_and_can_be_broken_without_disturbing_its_owner() {
    let assisted = Fight::at_distance(80).p1("2 5 2B");
    assert_eq!(assisted.play().damages(), [70]);
    let broken = assisted.p2("5*15 5C").play();
    assert_eq!((broken.events(), broken.reactions(P1)), (vec![Throw(P1), ThrowBreak(P2)], vec![]));
}

#[test]
fn an_assist_can_be_struck_but_not_thrown() {
    let called = Fight::at_distance(95).p1("2 5 2A");
    let struck = called.clone().p2("5*5 5A").play();
    assert_eq!((struck.events(), struck.health_lost(P1)), (vec![Clash(P2)], 0));
    assert_eq!(called.p2("5*5 6D").play().events(), [Hit(P1)]);
}
