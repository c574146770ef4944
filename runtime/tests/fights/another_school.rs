//! `arcade/` is a game of another school, made by changing nothing but data.

use crate::games::{ARCADE, compile};
use crate::prelude::*;

fn arcade(distance: i32) -> Fight {
    Fight::of(&ARCADE, "acrobat", distance)
}

#[test]
fn it_compiles_without_a_warning() {
    assert_eq!(Vec::from_iter(compile(&ARCADE).diagnostics.iter().map(ToString::to_string)), [""; 0]);
}

#[test]
fn each_of_six_buttons_has_its_normal() {
    for (strength, letter) in [("light", 'L'), ("medium", 'M'), ("heavy", 'H')] {
        for (limb, button) in [("punch", 'P'), ("kick", 'K')] {
            let fight = arcade(200).p1(&format!("5{letter}{button}")).play();
            assert_eq!(fight.attacks(P1), [format!("{strength}_{limb}")]);
        }
    }
    assert_eq!(arcade(30).p1("5LP 5LP+LK").play().events(), [Throw(P1), Hit(P1)]);
}

#[test]
fn normals_chain_from_light_to_heavy_and_not_back() {
    let chain = arcade(30).p1("5LP 5*6 5MK 5*11 5HP 5*9 2 3 6HP").play();
    assert_eq!(chain.attacks(P1), ["light_punch", "medium_kick", "heavy_punch", "fireball"]);
    assert_eq!((chain.longest_combo(P1), chain.damages()), (4, vec![20, 32, 36, 24]));
    assert_eq!(arcade(30).p1("5HP 5*6 5LP").play().attacks(P1), ["heavy_punch"]);
}

#[test]
fn a_launcher_cancels_into_a_jump_and_an_air_combo() {
    let fight = arcade(30).p1("5HK 5*10 9*8 9LP").play();
    assert_eq!(fight.moves(P1)[..4], ["heavy_kick", "jump", "leap", "air_punch"]);
    assert_eq!(fight.longest_combo(P1), 2);
}

#[test]
fn an_air_dash_flies_level_once_for_each_jump() {
    let fight = arcade(300).p1("8*10 5 6 5 6 5*13 6 5 6 5*60 8*10 5 4 5 4").play();
    let dashes = Vec::from_iter(fight.moves(P1).into_iter().filter(|id| id.starts_with("air_dash")));
    assert_eq!(dashes, ["air_dash", "air_dash_back"]);
    assert_eq!((fight.y(P1, 25), fight.x(P1, 25) - fight.x(P1, 13)), (fight.y(P1, 13), 84_i16.into()));
}

#[test]
fn an_air_dash_cancels_into_an_attack() {
    assert_eq!(arcade(300).p1("8*10 5 6 5 6 5*5 5LP").play().began(P1, "air_punch"), Some(20));
}

#[test]
fn a_double_jump_takes_a_second_press_and_there_is_no_third() {
    let (single, triple) = (arcade(300).p1("5 8*30").play(), arcade(300).p1("5 8*15 5 8*15 5 8*5").play());
    assert_eq!(single.moves(P1), ["jump", "leap", "stand"]);
    assert_eq!(triple.moves(P1), ["jump", "leap", "double_jump", "stand"]);
    assert!(triple.peak(P1) > single.peak(P1) + single.peak(P1) / 2);
}

#[test]
fn a_wall_jump_needs_a_wall() {
    let jump = arcade(200).p2("7*15 9*2");
    let fight = jump.clone().near_the_wall(20).play();
    assert_eq!((fight.began(P2, "wall_jump"), fight.step(P2, 17).to_num()), (Some(16), -5));
    assert_eq!(jump.play().began(P2, "wall_jump"), None);
}

#[test]
fn a_tap_forward_parries_and_leaves_time_to_punish() {
    let fight = arcade(50).p1("5*5 5HP").p2("5*5 6 5*8 5LP").play();
    assert_eq!((fight.events(), fight.health_lost(P2)), (vec![Parry(P2), Hit(P2), Counter(P2)], 0));
}

#[test]
fn an_early_tap_or_a_held_forward_does_not_parry() {
    for defence in ["5 6", "5 6*20"] {
        assert_eq!(arcade(70).p1("5*5 5HP").p2(defence).play().events(), [Hit(P1)], "{defence}");
    }
    assert_eq!(arcade(200).p1("5 6*20").play().moves(P1), ["parry", "walk", "stand"]);
}

#[test]
fn a_low_is_parried_with_a_tap_down() {
    let low = arcade(50).p1("5*5 5MK");
    assert_eq!(low.clone().p2("5*5 6").play().events(), [Hit(P1)]);
    assert_eq!(low.p2("5*5 2").play().events(), [Parry(P2)]);
}

#[test]
fn here_a_parry_stops_a_projectile() {
    assert_eq!(arcade(120).p1("2 3 6LP").p2("5*22 6").play().events(), [Parry(P2)]);
}

#[test]
fn here_a_near_attack_stops_a_retreat_and_a_rising_jump_can_block() {
    assert_eq!(
        arcade(100).p1("5HP").p2("4*20").play().moves(P2),
        ["walk_back", "guard", "walk_back", "stand"]
    );
    assert_eq!(arcade(50).p1("5 5HP").p2("7*10").play().events(), [Blocked(P1)]);
}
