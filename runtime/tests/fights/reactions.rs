//! The shared table of reactions.

use crate::prelude::*;

fn struck_with(reaction: &str) -> Fight {
    Fight::at_distance(40).with_hit(&format!("reaction = '{reaction}'")).p1("5D")
}

/// The blow comes as the victim starts to fall from a jump, holding this.
fn in_the_air(fight: Fight, held: u8) -> Record {
    fight.p1("5*27 5D").p2(&format!("8*6 {held}*25")).play()
}

#[test]
fn blocks_are_light_or_heavy_and_standing_crouching_or_in_the_air() {
    for (weight, stun) in [("light", 7 + 9), ("heavy", 10 + 15)] {
        let fight = struck_with(&format!("{weight}_high"));
        let blocks = [
            ("", fight.clone().p2("4").play()),
            ("_crouch", fight.clone().p2("1").play()),
            ("_air", in_the_air(fight, 4)),
        ];
        for (form, block) in blocks {
            assert_eq!(block.reactions(P2), [format!("{weight}_block{form}")]);
            assert_eq!(block.ticks_when(|tick| block.reaction(P2, tick).is_some()).len(), 1 + stun);
            assert!(block.moved(P2) > 10);
        }
    }
}

#[test]
fn hits_are_light_or_heavy_and_high_to_the_body_or_crouching() {
    for (weight, stun, pushback) in [("light", 7 + 11, 14), ("heavy", 10 + 18, 24)] {
        for place in ["high", "body"] {
            let fight = struck_with(&format!("{weight}_{place}"));
            for (form, hit) in [(place, fight.play()), ("crouch", fight.clone().p2("2").play())] {
                assert_eq!(hit.reactions(P2), [format!("{weight}_{form}")]);
                assert_eq!((hit.freed(P2), hit.moved(P2).to_num()), (1 + stun + 1, pushback));
            }
            assert_eq!(in_the_air(fight, 5).reactions(P2), ["knockback_feet"]);
        }
    }
}

#[test]
fn a_launch_flies_away_and_lands_as_its_name_says() {
    for (reaction, lands) in [
        ("trip", Some("back")),
        ("knockback_feet", None),
        ("knockback_back", Some("back")),
        ("knockback_front", Some("front")),
        ("spin_back", Some("back")),
        ("spin_front", Some("front")),
        ("spin_high", Some("back")),
        ("double_over", Some("front")),
        ("launch_back", Some("back")),
        ("launch_front", Some("front")),
    ] {
        let fight = struck_with(reaction).play();
        let floor = lands.into_iter().flat_map(|side| [format!("drop_{side}"), format!("getup_{side}")]);
        assert_eq!(fight.reactions(P2), Vec::from_iter([reaction.to_owned()].into_iter().chain(floor)));
        assert!(fight.peak(P2) > 10 && fight.moved(P2) > 10, "{reaction}");
        assert_eq!(fight.doing(P2, fight.last()), "stand");
    }
}

#[test]
fn the_high_launches_go_higher_and_the_highest_is_near_vertical() {
    let [low, high, highest] = ["double_over", "launch_front", "spin_high"].map(|it| struck_with(it).play());
    assert!(low.peak(P2) < high.peak(P2) && high.peak(P2) < highest.peak(P2));
    assert!(highest.moved(P2) * 4 < highest.peak(P2));
}

#[test]
fn a_spike_drives_the_victim_down_straight_or_diagonally() {
    for side in ["back", "front"] {
        for (way, drifts) in [("spike", false), ("spike_diagonal", true)] {
            let fight = in_the_air(struck_with(&format!("{way}_{side}")), 5);
            assert_eq!(fight.reactions(P2), [way, "slam", "getup"].map(|it| format!("{it}_{side}")));
            let landed = fight.began(P2, &format!("slam_{side}")).unwrap();
            assert!(fight.y(P2, 28) > 90 && landed <= 28 + 10 + 11);
            assert_eq!(fight.x(P2, landed) > fight.x(P2, 0), drifts);
        }
    }
}

#[test]
fn a_stagger_ends_in_a_launch() {
    let fight = struck_with("stagger").play();
    assert_eq!(fight.reactions(P2), ["stagger", "keel_over", "slam_front", "getup_front"]);
    assert_eq!(fight.ticks_when(|tick| fight.y(P2, tick) > 0)[0], 1 + 10 + 40 + 1);
}

#[test]
fn later_hits_neither_freeze_nor_restart_the_steady_spin() {
    let spun = struck_with("spin_steady");
    let (once, twice) = (spun.play(), spun.p1("5D 5*16 5D").play());
    assert_eq!(twice.longest_combo(P1), 2);
    let flight =
        |fight: &Record| Vec::from_iter((0..70).map(|tick| (fight.y(P2, tick), fight.body(P2, tick).frame)));
    assert_eq!(flight(&once), flight(&twice));
    let restarted = struck_with("spin_high").p1("5D 5*16 5D").play();
    assert!(restarted.body(P2, 19).frozen && restarted.body(P2, 19).time == 0);
}

#[test]
fn a_guard_is_crushed_on_the_ground_or_in_the_air() {
    let crushing = Fight::at_distance(40).with_hit("guard_damage = 100");
    assert_eq!(crushing.clone().p1("5D").p2("4").play().reactions(P2), ["guard_crush"]);
    assert_eq!(in_the_air(crushing, 4).reactions(P2), ["guard_crush_air"]);
}

#[test]
fn a_ground_bounce_rises_again() {
    let fight = struck_with("ground_bounce").play();
    assert_eq!(fight.reactions(P2), ["ground_bounce", "rebound", "slam_back", "getup_back"]);
    assert!(fight.peak(P2) > 50);
}

#[test]
fn a_wall_bounce_comes_back_off_the_wall() {
    for room in [0, 100] {
        let fight = struck_with("wall_bounce").near_the_wall(room).play();
        assert_eq!(fight.reactions(P2), ["wall_bounce", "off_the_wall", "slam_front", "getup_front"]);
        let bounced = fight.ticks_when(|tick| fight.reaction(P2, tick) == Some("off_the_wall"))[0];
        assert_eq!(fight.x(P2, bounced) - fight.x(P2, 0), room);
        assert!(fight.step(P2, bounced + 1) < 0);
    }
}

#[test]
fn an_air_reaction_has_a_hurt_box_rising_and_a_juggle_box_falling_unless_it_forbids_them() {
    for (reaction, hurt) in [
        ("knockback_back", true),
        ("knockback_front", true),
        ("spin_back", true),
        ("spin_high", true),
        ("double_over", true),
        ("launch_back", true),
        ("trip", false),
        ("knockback_feet", false),
    ] {
        let fight = struck_with(reaction).play();
        for tick in fight.ticks_when(|tick| fight.reaction(P2, tick) == Some(reaction)) {
            let rising = fight.body(P2, tick - 1).velocity.y > 0 || fight.body(P2, tick).time == 0;
            let boxes = [BoxKind::Hurt, BoxKind::Juggle].map(|kind| fight.has(P2, tick, kind));
            assert_eq!(boxes, [rising && hurt, !rising], "{reaction} on tick {tick}");
        }
    }
}

#[test]
fn a_knocked_out_fighter_spins_until_it_falls() {
    let fight = Fight::at_distance(40)
        .with_hit("damage = 100, reaction = 'spin_high'")
        .health([1000, 1])
        .p1("5D")
        .play();
    let falling = fight.ticks_when(|tick| fight.has(P2, tick, BoxKind::Juggle))[0];
    assert!(fight.body(P2, falling).velocity.y <= 0);
}
