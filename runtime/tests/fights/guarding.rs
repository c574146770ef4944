//! Blocking, chip damage and the guard gauge.

use crate::prelude::*;

fn close() -> Fight {
    Fight::at_distance(40)
}

#[test]
fn a_low_beats_a_standing_block() {
    assert_eq!(close().p1("2B 5*20").p2("4*21").play().events(), [Hit(P1)]);
}

#[test]
fn each_kind_of_attack_is_blocked_in_its_own_way() {
    for (guard, standing, crouching) in
        [("mid", true, true), ("low", false, true), ("overhead", true, false), ("unblockable", false, false)]
    {
        let fight = close().with_hit(&format!("guard = '{guard}'")).p1("5D");
        let blocks = ["4", "1", "5", "2", "6", "3"]
            .map(|held| fight.clone().p2(held).play().events() == [Blocked(P1)]);
        assert_eq!(blocks, [standing, crouching, false, false, false, false], "{guard}");
    }
}

#[test]
fn only_a_fighter_who_is_free_or_already_blocking_can_block() {
    assert_eq!(close().p1("2C").p2("1*30").play().events(), [Blocked(P1), Blocked(P1)]);
    assert_eq!(close().p1("2C").p2("1*8").play().events(), [Blocked(P1), Hit(P1)]);
    assert_eq!(close().p1("2C").p2("5*8 1*30").play().events(), [Hit(P1), Hit(P1)]);
    assert_eq!(close().p1("5C").p2("4 2 1A 4*30").play().events(), [Hit(P1)]);
}

#[test]
fn a_guard_can_change_height_during_block_stun() {
    let fight = close().tuning("double", "hits.second.guard", "'low'").p1("2C");
    assert_eq!(fight.clone().p2("4*8 1*20").play().reactions(P2), ["light_block", "heavy_block_crouch"]);
    assert_eq!(fight.p2("4*28").play().events(), [Blocked(P1), Hit(P1)]);
}

#[test]
fn in_the_air_a_fighter_blocks_only_when_not_rising_unless_the_game_says_otherwise() {
    let blocks = |fight: Fight| {
        ["5*12 5D", "5*32 5D"]
            .map(|script| fight.clone().p1(script).p2("8*6 4*40").play().events() == [Blocked(P1)])
    };
    assert_eq!(blocks(close()), [false, true]);
    assert_eq!(blocks(close().setting("guard.air", "'always'")), [true, true]);
    assert_eq!(blocks(close().setting("guard.air", "'never'")), [false, false]);
}

#[test]
fn a_cross_up_must_be_blocked_the_other_way() {
    let cross_up = Fight::at_distance(55).p1("9*10 5*18 5C");
    let fight = cross_up.clone().p2("5*28 4*12").play();
    assert_eq!(fight.events(), [Hit(P1)]);
    assert!(fight.distance(fight.ticks_of(Hit(P1))[0]) < 0);
    assert_eq!(cross_up.p2("5*28 6*12").play().events(), [Blocked(P1)]);
}

#[test]
fn a_game_may_block_with_a_button() {
    let fight = close().setting("buttons", "['A', 'B', 'C', 'D', 'G']").setting("guard.button", "'G'");
    for (attack, held, expected) in [
        ("5A", "5G*9", Blocked(P1)),
        ("5A", "4*9", Hit(P1)),
        ("2B", "5G*9", Hit(P1)),
        ("2B", "2G*9", Blocked(P1)),
    ] {
        assert_eq!(fight.clone().p1(attack).p2(held).play().events(), [expected], "{attack} on {held}");
    }
}

#[test]
fn proximity_guard_stops_a_retreat_while_an_attack_is_near() {
    let whiff = Fight::at_distance(100).p1("5C").p2("4*20");
    assert_eq!(whiff.play().moves(P2), ["walk_back", "stand"]);
    let guarded = whiff.setting("guard.proximity", "120");
    assert_eq!(guarded.play().moves(P2), ["walk_back", "guard", "walk_back", "stand"]);
    assert_eq!(guarded.clone().p2("1*20").play().doing(P2, 6), "crouch_guard");
    let fireball =
        Fight::at_distance(250).setting("guard.proximity", "60").p1("2 3 6A").p2("5*30 4*50").play();
    assert_eq!(fireball.moves(P2)[..3], ["walk_back", "guard", "heavy_block"]);
}

#[test]
fn block_stun_ends_in_a_short_stand_still() {
    let fight = close().p1("5A").p2("5*3 4").play();
    let (freed, sliding) = (fight.freed(P2), fight.ticks_when(|tick| tick > 4 && fight.step(P2, tick) > 0));
    assert_eq!((freed, sliding), (4 + 7 + 9 + 1, Vec::from_iter(12..=17)));
}

#[test]
fn chip_damage_is_a_share_by_class() {
    assert_eq!(close().p1("5C").p2("4*9").play().health_lost(P2), 0);
    let fireball = close().p1("2 3 6A").p2("1*20");
    assert_eq!(fireball.play().health_lost(P2), 9);
    assert_eq!(close().with_hit("damage = 100, chip = 33").p1("5D").p2("4").play().health_lost(P2), 33);
    let last_legs = fireball.health([1000, 5]);
    assert_eq!(last_legs.play().events(), [Blocked(P1), Ko(P1)]);
    assert_eq!(last_legs.setting("guard.chip_knocks_out", "false").play().end().sides[P2].health, 1);
}

#[test]
fn a_full_guard_gauge_crushes_the_guard_and_leaves_the_fighter_open() {
    let fight = close().with_hit("damage = 10, guard_damage = 60").p2("1*300");
    let crushed = fight.clone().p1("5D 5*11 5D 5*11 5D").play();
    assert_eq!(crushed.events(), [Blocked(P1), Blocked(P1), GuardCrush(P1), Hit(P1)]);
    assert_eq!(crushed.reactions(P2), ["light_block_crouch", "guard_crush", "light_high"]);
    assert_eq!(fight.clone().p1("5D 5*250 5D").play().events(), [Blocked(P1); 2]);
    assert_eq!(fight.setting("guard.gauge.size", "0").p1("5D 5*11 5D").play().events(), [Blocked(P1); 2]);
}

#[test]
fn the_first_tick_after_getting_up_can_be_blocked_high_or_low() {
    let swept = close().cornered().tuning("custom", "frames", "[{ ticks = 90, attack = [[10, 0, 90, 80]] }]");
    let up = swept.clone().p1("2D").play().freed(P2);
    for (guard, right, wrong) in [("low", 1, 4), ("overhead", 4, 1)] {
        let meaty = swept.clone().with_hit(&format!("guard = '{guard}'")).p1("2D 5*30 5D");
        let played = |held| meaty.clone().p2(&format!("5*{} {held}", up - 1)).play();
        assert_eq!(played(right).ticks_of(Blocked(P1)), [up], "{guard}");
        assert_eq!(played(wrong).ticks_of(Hit(P1))[1], up, "{guard}");
    }
}

#[test]
fn the_tick_of_landing_can_be_blocked_high_or_low() {
    for (first, jump) in [("5", "8*6 5*30 5C"), ("5*12 5A", "8*6")] {
        let fight = Fight::at_distance(40).cornered().tuning("air_kick", "frames", "[{ ticks = 30 }]");
        let fight = fight.tuning("jab", "frames", "[{ ticks = 1, attack = [[10, 0, 50, 200]] }]");
        let plain = fight.clone().p1(first).p2(jump).play();
        let landed = plain.began(P2, "land").unwrap();
        let until_landing = |script: &str| {
            let used =
                kumite_engine::input::parse_script(script, &plain.rules.game.file.buttons, Facing::Right);
            format!("{script} 5*{}", landed - 1 - used.unwrap().len())
        };
        for (guard, held) in [("low", 1), ("overhead", 4)] {
            let fight = fight.clone().with_hit(&format!("guard = '{guard}'"));
            let fight = fight
                .p1(&format!("{} 5D", until_landing(first)))
                .p2(&format!("{} {held}", until_landing(jump)));
            assert_eq!(fight.play().ticks_of(Blocked(P1)), [landed], "{guard} after {first}");
        }
    }
}
