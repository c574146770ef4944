//! Standing, walking, jumping, dashing and rolling.

use crate::prelude::*;
use kumite_engine::Fix;

fn alone(script: &str) -> Record {
    Fight::at_distance(300).p1(script).play()
}

#[test]
fn a_fighter_walks_for_as_long_as_a_direction_is_held() {
    let (forward, back) = (alone("6*10"), alone("4*10"));
    assert_eq!((forward.moves(P1), forward.moved(P1).round()), (vec!["walk", "stand"], Fix::from_num(24)));
    assert_eq!((back.moves(P1), back.moved(P1)), (vec!["walk_back", "stand"], Fix::from_num(-20)));
}

#[test]
fn there_are_three_jumps_and_a_short_hop_of_each() {
    for (up, way, sign) in [(7, "back", -1), (8, "up", 0), (9, "forward", 1)] {
        let (jump, hop) = (alone(&format!("{up}*10")), alone(&format!("{up}*2")));
        assert_eq!(jump.moves(P1), ["jump", &format!("jump_{way}"), "land", "stand"]);
        assert_eq!(hop.moves(P1), ["jump", &format!("hop_{way}"), "land", "stand"]);
        assert_eq!([jump.moved(P1).signum(), hop.moved(P1).signum()], [sign; 2]);
        assert!(jump.peak(P1) > 92 && (40..70).contains(&hop.peak(P1).to_num::<i32>()));
    }
}

#[test]
fn a_held_up_jumps_again_on_landing() {
    assert_eq!(alone("8*60").moves(P1), ["jump", "jump_up", "land", "jump", "jump_up", "land", "stand"]);
}

#[test]
fn a_button_pressed_before_take_off_attacks_at_the_speed_of_the_jump() {
    let (plain, attacking) = (alone("9*10"), alone("9*2 9C 9*7"));
    assert_eq!(attacking.began(P1, "air_kick"), Some(5));
    assert_eq!((attacking.peak(P1), attacking.moved(P1)), (plain.peak(P1), plain.moved(P1)));
}

#[test]
fn a_landing_is_heard_even_if_the_fighter_walks_straight_on() {
    let (still, walking) = (alone("8*10 5*60"), alone("8*10 6*60"));
    let shows = |fight: &Record| Vec::from_iter(fight.cues.iter().map(|cue| (cue.tick, cue.show)));
    assert!(still.cues.iter().any(|cue| cue.tick > 40));
    assert_eq!(shows(&walking), shows(&still));
}

#[test]
fn a_run_is_faster_than_a_walk_and_ends_when_let_go() {
    let run = alone("6 5 6*15");
    assert_eq!(run.moves(P1), ["walk", "stand", "run", "run_stop", "stand"]);
    assert_eq!(run.step(P1, 10), Fix::from_num(4.8));
}

#[test]
fn a_back_step_hops_away() {
    let fight = Fight::at_distance(100).p1("4 5 4").play();
    assert!(fight.moved(P1) < -50 && fight.peak(P1) > 0);
}

#[test]
fn a_roll_goes_through_the_opponent_who_then_turns() {
    let fight = Fight::at_distance(40).p1("5A+B").play();
    assert!(fight.distance(fight.last()) < 0);
    assert_eq!(fight.moves(P2), ["turn", "stand"]);
    assert_eq!([P1, P2].map(|slot| fight.body(slot, fight.last()).facing), [Facing::Left, Facing::Right]);
    assert_eq!(Fight::at_distance(40).p1("5A+B").p2("2*40").play().moves(P2)[2], "crouch_turn");
}

#[test]
fn a_busy_fighter_turns_only_once_it_is_free() {
    let fight = Fight::at_distance(100).p1("5C 5*22 5A").p2("6 2 3B").play();
    assert_eq!([24, 25].map(|tick| fight.body(P1, tick).facing), [Facing::Right, Facing::Left]);
    assert_eq!(fight.events(), [Hit(P1)]);
}

#[test]
fn a_jump_goes_the_way_that_was_held_even_if_crossed_before_take_off() {
    let fight = Fight::at_distance(100).p1("5*4 9*8").p2("6 2 3B").play();
    assert!(fight.distance(8) < 0 && fight.moved(P1) > 100);
}

#[test]
fn ducking_rising_and_turning_are_only_pictures() {
    let fight = alone("2*10");
    assert_eq!(fight.moves(P1), ["duck", "crouch", "rise", "stand"]);
    let hurt = |tick| fight.boxes(P1, tick, BoxKind::Hurt);
    assert_eq!((hurt(1), hurt(11)), (hurt(10), hurt(0)));
    assert_ne!(hurt(1), hurt(0));
    assert!(fight.ticks_when(|tick| !fight.is_free(P1, tick)).is_empty());
    let turning = Fight::at_distance(100).p1("5*7 5A").p2("6 2 3B").play();
    assert_eq!([7, 8].map(|tick| turning.doing(P1, tick)), ["turn", "jab"]);
}

#[test]
fn movement_gives_way_to_movement_of_a_higher_rank() {
    for (script, from, to) in [
        ("6*5 3", "walk", "duck"),
        ("6*5 6A+B", "walk", "roll"),
        ("6*5 9", "walk", "jump"),
        ("2*5 2A+B", "crouch", "roll"),
        ("2*5 8", "crouch", "jump"),
        ("6 5 6*3 9", "run", "jump"),
        ("5*5 8A+B", "stand", "jump"),
        ("5*3 4 5 4", "stand", "backstep"),
    ] {
        let fight = alone(script);
        assert_eq!([fight.doing(P1, 5), fight.doing(P1, 6)], [from, to], "{script}");
    }
}

#[test]
fn movement_does_not_give_way_to_a_lower_rank() {
    for (script, kept) in
        [("6 5 6*10", "run"), ("4 5 4 2*9", "backstep"), ("5A+B 6*11", "roll"), ("8 2*11", "hop_up")]
    {
        assert_eq!(alone(script).doing(P1, 12), kept, "{script}");
    }
}

#[test]
fn a_jump_out_of_a_run_is_a_long_jump() {
    let (long, plain) = (alone("6 5 6*3 9*10"), alone("6*5 9*10"));
    assert!(long.moves(P1).contains(&"long_jump"));
    assert!(long.step(P1, 20) > plain.step(P1, 20));
}

#[test]
fn a_move_ends_in_standing_crouching_or_falling() {
    assert_eq!(alone("5A").moves(P1), ["jab", "stand"]);
    assert_eq!(alone("2A 2*20").moves(P1)[..2], ["crouch_jab", "crouch"]);
    assert_eq!(alone("8*6 5C").moves(P1)[2..], ["air_kick", "fall", "land", "stand"]);
    let ducked = alone("5A 2*20");
    assert_eq!(ducked.boxes(P1, 12, BoxKind::Hurt), ducked.boxes(P1, 20, BoxKind::Hurt));
    assert_eq!(ducked.doing(P1, 20), "crouch");
}

#[test]
fn being_hit_or_thrown_interrupts_everything() {
    for (script, interrupted) in [
        ("6*9", "walk"),
        ("5*2 6 5 6*5", "run"),
        ("5*4 8*5", "jump"),
        ("5*5 5A+B", "roll"),
        ("2 5 2C", "stance"),
        ("4 2 1A", "heal"),
    ] {
        let fight = Fight::at_distance(40).p2(script);
        let (hit, thrown) = (fight.clone().p1("5*6 5D").play(), fight.p1("5*5 6D").play());
        assert_eq!([hit.doing(P2, 6), hit.doing(P2, 7)], [interrupted, "light_high"]);
        assert_eq!([thrown.doing(P2, 6), thrown.doing(P2, 7)], [interrupted, "held"]);
    }
}

#[test]
fn a_move_or_a_fighter_extends_another_and_overrides_single_values() {
    let stroll = "extends = 'walk'\nvelocity = [1, 0]";
    let fight = Fight::at_distance(300).with_move("walk", stroll).against("constants.back_speed = 3");
    let fight = fight.p1("6*5 4*5").p2("6*5 4*5").play();
    assert_eq!([fight.step(P1, 5), fight.step(P1, 10)], [1, -2]);
    assert_eq!([fight.step(P2, 5), fight.step(P2, 10)], [-1, 3]);
}
