//! Hitstop, knockback, combos, counter hits, juggles, dizzies and meter.

use crate::prelude::*;
use kumite_engine::Fix;

fn close() -> Fight {
    Fight::at_distance(40)
}

#[test]
fn a_hit_may_override_stun_pushback_and_launch() {
    let fight = close()
        .with_hit("hitstop = 2, hitstun = 30, pushback = 50, blockstun = 20, block_pushback = 7")
        .p1("5D");
    let (hit, blocked) = (fight.play(), fight.p2("1").play());
    assert_eq!((hit.freed(P2), hit.moved(P2)), (1 + 2 + 30 + 1, Fix::from_num(50)));
    assert_eq!((blocked.freed(P2), blocked.moved(P2)), (1 + 2 + 20 + 1, Fix::from_num(7)));
    let launched = close().with_hit("hitstop = 0, launch = [3, 8]").p1("5D").play();
    assert_eq!([launched.step(P2, 2), launched.y(P2, 2)], [3, 8]);
}

#[test]
fn the_stun_alone_sets_the_length_and_the_frames_are_fitted_to_it() {
    for (stun, ticks) in [(30, 1), (6, 20)] {
        let frames = format!("frames = [{{ ticks = {ticks} }}, {{ ticks = {} }}]", 2 * ticks);
        let fight =
            close().with_hit(&format!("hitstop = 0, hitstun = {stun}")).with_move("light_high", &frames);
        let fight = fight.p1("5D").play();
        assert_eq!(fight.freed(P2), 1 + stun + 1);
        let second =
            fight.ticks_when(|tick| fight.doing(P2, tick) == "light_high" && fight.body(P2, tick).frame == 1);
        assert_eq!(second, Vec::from_iter(2 + stun / 3..=1 + stun));
    }
}

#[test]
fn a_reaction_has_the_same_timing_and_motion_on_every_fighter() {
    for reaction in ["heavy_high", "launch_back"] {
        let fight = close().with_hit(&format!("reaction = '{reaction}'")).p1("5D");
        let (usual, heavy) = (fight.play(), fight.against("gravity = 2\nconstants.jump_speed = 20").play());
        let path = |fight: &Record| (fight.freed(P2), fight.moved(P2), fight.peak(P2));
        assert_eq!(path(&usual), path(&heavy), "{reaction}");
    }
}

#[test]
fn a_hit_from_behind_pushes_the_victim_forward() {
    let fight = Fight::at_distance(100).p1("6 2 3B 5*12 5A").p2("2 5 2C").play();
    let hit = fight.ticks_of(Hit(P1))[0];
    assert_eq!([fight.body(P2, hit).facing, fight.body(P1, hit).facing], [Facing::Left; 2]);
    assert_eq!(fight.moved(P2), -14);
}

#[test]
fn a_projectile_from_behind_pushes_forward_on_hit_and_back_on_block() {
    let frames = "[{ ticks = 2, spawn = { move = 'shot', at = [170, 45] } }]";
    let boomerang =
        Fight::at_distance(100).tuning("fireball", "frames", frames).tuning("shot", "velocity", "[-5, 0]");
    let boomerang = boomerang.p1("2 3 6A");
    assert_eq!(boomerang.play().moved(P2), -24);
    assert_eq!(boomerang.p2("1*30").play().moved(P2), 24);
}

#[test]
fn hitstop_freezes_attacker_and_victim() {
    let fight = Fight::at_distance(100).tuning("heavy", "velocity", "[4, 0]").p1("5C").play();
    assert_eq!(fight.ticks_of(Hit(P1)), [8]);
    for slot in [P1, P2] {
        let state = |tick| (fight.x(slot, tick), fight.body(slot, tick).time);
        assert_eq!(state(8), state(18));
        assert!(fight.step(slot, 19) > 0);
    }
}

#[test]
fn a_projectiles_hit_does_not_freeze_its_owner() {
    let (hit, whiff) = (close().p1("2 3 6A").play(), Fight::at_distance(370).p1("2 3 6A").play());
    assert!(hit.ticks_of(Hit(P1))[0] < 20);
    assert_eq!(hit.freed(P1), whiff.freed(P1));
}

#[test]
fn knockback_decays() {
    let fight = close().p1("5C").play();
    let steps: Vec<Fix> = (19..=31).map(|tick| fight.step(P2, tick)).collect();
    assert!(steps.is_sorted_by(|a, b| a > b), "{steps:?}");
    assert_eq!((steps[12], fight.moved(P2)), (Fix::ZERO, Fix::from_num(24)));
}

#[test]
fn a_hit_adds_to_the_combo_only_while_the_victim_is_in_its_last_reaction() {
    // The heavy's victim is free on tick 38.
    let combo = |second: usize| close().p1(&format!("5C 5*{} 5D", second - 2)).play().longest_combo(P1);
    assert_eq!([combo(37), combo(38)], [2, 1]);
    assert_eq!(close().p1("5C").play().end().combo(P1), 0);
}

#[test]
fn damage_scales_with_the_count() {
    let five = close().with_hit("damage = 100, pushback = 0, dizzy = 0").p1(&"5D 5*11 ".repeat(5));
    assert_eq!(five.play().damages(), [100, 100, 90, 80, 70]);
    let steep = five.setting("hits.scaling", "[100, 50]").play();
    assert_eq!((steep.damages(), steep.health_lost(P2)), (vec![100, 50, 50, 50, 50], 300));
}

#[test]
fn a_hit_on_the_startup_of_an_attack_is_a_counter_hit() {
    let (plain, counter) = (close().p1("5D").play(), close().p1("5D").p2("5C").play());
    assert_eq!((counter.events(), counter.damages()), (vec![Hit(P1), Counter(P1)], vec![125]));
    assert_eq!(counter.freed(P2), plain.freed(P2) + 2);
    assert_eq!(Fight::at_distance(90).p1("5*12 5D").p2("5C").play().events(), [Hit(P1)]);
    assert_eq!(close().setting("hits.counter_damage", "200").p1("5D").p2("5C").play().damages(), [200]);
}

#[test]
fn a_counter_hit_or_a_power_up_can_pick_a_stronger_reaction() {
    let first = |fight: Fight| fight.play().reactions(P2)[0].to_owned();
    let fight = close()
        .with_hit("counter_reaction = 'stagger', stronger = { if = 'boost > 0', reaction = 'spin_back' }");
    assert_eq!(first(fight.clone().p1("5D")), "light_high");
    assert_eq!(first(fight.clone().p1("5D").p2("5C")), "stagger");
    assert_eq!(first(fight.p1("2 5 2D 5*10 5D")), "spin_back");
    assert_eq!(first(close().setting("reactions.light_high.counter", "'trip'").p1("5D").p2("5C")), "trip");
}

#[test]
fn another_hit_can_be_dealt_instead_while_a_condition_holds() {
    let fight = close()
        .with_hit("damage = 10, instead = [{ if = 'boost > 0', hit = 'low' }]")
        .tuning("custom", "hits.low", "{ damage = 60, guard = 'low' }")
        .tuning("custom", "frames", "[{ ticks = 3, attack = [[0, 0, 90, 90]], hit = 'main' }]");
    assert_eq!(fight.clone().p1("5D").play().health_lost(P2), 10);
    assert_eq!(fight.clone().p1("5D").p2("4*30").play().health_lost(P2), 0);
    let (boosted, plain) =
        (fight.clone().p1("2 5 2D 5*10 5D"), fight.with_hit("damage = 60").p1("2 5 2D 5*10 5D"));
    assert_eq!(boosted.p2("5*12 4*30").play().health_lost(P2), plain.play().health_lost(P2));
}

#[test]
fn the_juggle_limit_ends_a_juggle() {
    let juggle = |keys: &str| {
        let fight =
            close().with_hit(&format!("reaction = 'launch_back', launch = [0, 6], hitstop = 0, {keys}"));
        fight.p1(&"5D 5*5 ".repeat(5))
    };
    assert_eq!(juggle("juggle = 1").play().longest_combo(P1), 3);
    assert_eq!(juggle("juggle = 2").play().longest_combo(P1), 2);
    assert_eq!(juggle("juggle = 0").play().longest_combo(P1), 5);
    assert_eq!(juggle("juggle = 1").setting("hits.juggle_limit", "0").play().longest_combo(P1), 1);
}

#[test]
fn getting_up_is_invulnerable_for_a_set_time_and_ends_in_a_crouch() {
    for (reaction, getup) in [("knockback_back", "getup_back"), ("knockback_front", "getup_front")] {
        let fight = close().with_hit(&format!("reaction = '{reaction}'")).p1("5D").play();
        let rising = fight.ticks_when(|tick| fight.reaction(P2, tick) == Some(getup));
        let reached = [BoxKind::Hurt, BoxKind::Juggle, BoxKind::Throwable];
        assert_eq!(rising.len(), 20);
        assert!(rising.iter().all(|&tick| reached.iter().all(|&kind| !fight.has(P2, tick, kind))));
        assert_eq!(fight.moves(P2)[2..], [getup, "rise", "stand"]);
    }
}

#[test]
fn a_full_dizzy_gauge_knocks_down_and_the_dizzy_begins_on_getting_up() {
    let fight = close().with_hit("dizzy = 60").p1("5D 5*11 5D");
    let dizzied = fight.play();
    assert_eq!(dizzied.events(), [Hit(P1), Hit(P1), Dizzy(P2)]);
    assert_eq!(dizzied.reactions(P2), ["light_high", "knockout", "slam_back", "getup_back", "dizzy"]);
    assert_eq!(dizzied.freed(P2) - dizzied.ticks_of(Dizzy(P2))[0], 150);
    assert_eq!(fight.clone().p1("5D 5*250 5D").play().reactions(P2), ["light_high"]);
    assert_eq!(fight.setting("dizzy.size", "0").play().reactions(P2), ["light_high"]);
}

#[test]
fn a_dizzy_fighter_cannot_block_can_be_thrown_and_starts_a_new_combo() {
    let fight = Fight::at_distance(30).cornered().with_hit("dizzy = 100").p2("5 4*200");
    let struck = fight.clone().p1("5D 5*130 5A").play();
    assert_eq!((struck.events(), struck.longest_combo(P1)), (vec![Hit(P1), Dizzy(P2), Hit(P1)], 1));
    assert_eq!(fight.p1("5D 5*130 6D").play().events()[2], Throw(P1));
}

#[test]
fn meter_is_a_share_of_damage_up_to_the_stocks() {
    let meters = |fight: Fight| fight.play().end().sides.map(|side| side.meter);
    assert_eq!(meters(close().p1("5D")), [20, 8]);
    assert_eq!(meters(close().p1("5D").p2("4")), [10, 8]);
    assert_eq!(meters(close().meter([295, 299]).p1("5D")), [300, 300]);
    assert_eq!(meters(Fight::at_distance(300).tuning("jab", "gain", "5").p1("5A")), [5, 0]);
}
