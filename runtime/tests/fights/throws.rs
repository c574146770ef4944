//! The four kinds of throw, holding, breaking and letting go.

use crate::prelude::*;
use kumite_engine::{Fix, Slot};

/// Each takes hold on tick 7.
const BOX: &str = "5*5 6D";
const RANGE: &str = "6 3 2 1 4 7C";
const HIT_GRAB: &str = "5 2 1 4A";
const BLOCKABLE: &str = "5 2 1 4B";
const ALL: [&str; 4] = [BOX, RANGE, HIT_GRAB, BLOCKABLE];

fn close() -> Fight {
    Fight::at_distance(36)
}

fn throws(fight: &Fight, script: &str) -> bool {
    fight.clone().p1(script).play().events().contains(&Throw(P1))
}

fn held(fight: &Record, slot: Slot) -> Vec<usize> {
    fight.ticks_when(|tick| fight.states[tick].is_held(slot))
}

#[test]
fn each_kind_takes_hold_and_then_deals_its_damage() {
    for script in ALL {
        let fight = close().p1(script).play();
        assert_eq!((fight.events(), fight.health_lost(P2)), (vec![Throw(P1), Hit(P1)], 100), "{script}");
        assert_eq!(held(&fight, P2), Vec::from_iter(7..=27), "{script}");
    }
}

#[test]
fn only_the_blockable_grab_can_be_blocked() {
    assert_eq!(ALL.map(|script| throws(&close().p2("1*20"), script)), [true, true, true, false]);
    assert_eq!(close().p1(BLOCKABLE).p2("1*20").play().events(), [Blocked(P1)]);
}

#[test]
fn a_box_throw_loses_to_a_victim_who_is_attacking_and_a_range_throw_does_not() {
    for attack in ["5*3 5C", "2 3 6A"] {
        assert_eq!([BOX, RANGE].map(|script| throws(&close().p2(attack), script)), [false, true], "{attack}");
    }
    assert!(throws(&close().setting("throws.lose_to_attacks", "false").p2("5*3 5C"), BOX));
}

#[test]
fn a_range_throw_needs_only_range_and_the_ground() {
    let bare = close().tuning("stance", "frames", "[{ ticks = 30, hurt = [], throwable = [] }]").p2("2 5 2C");
    assert_eq!(ALL.map(|script| throws(&bare, script)), [false, true, false, false]);
    let still = |distance| {
        Fight::at_distance(distance).editing(
            "characters/probe/fighter.toml",
            "constants",
            "{ walk_speed = 0, back_speed = 0 }",
        )
    };
    assert_eq!([60, 61].map(|distance| throws(&still(distance), RANGE)), [true, false]);
    assert!(!throws(&close().p2("8*6"), RANGE));
}

#[test]
fn only_grabs_that_strike_take_a_victim_in_stun() {
    let fight =
        close().with_hit("hitstop = 0, hitstun = 40, blockstun = 40, pushback = 0, block_pushback = 0");
    let after_a_blow = |fight: Fight| ALL.map(|script| throws(&fight, &format!("5D 5*5 {script}")));
    assert_eq!(after_a_blow(fight.clone()), [false, false, true, true]);
    assert_eq!(after_a_blow(fight.clone().p2("1*30")), [false, false, true, false]);
    assert_eq!(after_a_blow(fight.setting("throws.during_hitstun", "true")), [true, false, true, true]);
}

#[test]
fn a_hit_grab_continues_the_combo() {
    assert_eq!(close().p1("5C 5*10 2 1 4A").play().longest_combo(P1), 2);
}

#[test]
fn a_move_can_be_immune_to_all_throws() {
    let immune = close().tuning("stance", "throw_immune", "true").p2("2 5 2C");
    assert_eq!(ALL.map(|script| throws(&immune, script)), [false; 4]);
}

#[test]
fn nobody_is_thrown_lying_down_getting_up_or_just_after() {
    let frames = "[{ ticks = 150, hit = 'main' }]";
    for blow in ["2D", "5A", "5D"] {
        let waiting = close().cornered().with_hit("pushback = 0").tuning("range_throw", "frames", frames);
        let waiting = waiting.tuning("range_throw", "input", "'4C'").tuning("low", "hits.main.pushback", "0");
        let busy = waiting.clone().p1(blow).play();
        let fight = waiting.p1(&format!("{blow} 5*{} 4C", busy.freed(P1) - 2)).play();
        assert_eq!(fight.ticks_of(Throw(P1)), [busy.freed(P2) + 6], "{blow}");
    }
}

#[test]
fn a_ground_throw_misses_a_falling_victim_and_an_air_throw_takes_only_such() {
    let falling = |fight: Fight| {
        fight.with_move(
            "jump_up",
            "extends = 'jump_up'\nframes = [{ ticks = 1, throwable = [[-14, 0, 28, 70]] }]",
        )
    };
    let jumped = falling(close()).p2("8*6");
    assert!(jumped.play().y(P2, 43) > 0 && jumped.play().y(P2, 42) < 30);
    assert!(!throws(&jumped, "5*40 6D") && !throws(&jumped, &format!("5*35 {RANGE}")));
    let air_throw = jumped.tuning("throw", "hits.main.grab.air", "true");
    assert!(throws(&air_throw, "5*40 6D") && !throws(&air_throw.p2("5"), BOX));
}

#[test]
fn the_throwers_move_places_the_victim_frame_by_frame() {
    let fight = close().p1(BOX).play();
    for (tick, pose, x, y) in
        [(8, "standing_breakable", 30, 0), (17, "standing_breakable", 30, 0), (18, "bent_back_1", 60, 20)]
    {
        let shown = fight.states[tick].sides[P1].hold.unwrap().placement.pose.unwrap();
        assert_eq!(fight.rules.fighters[P1].pose_name(shown), pose);
        assert_eq!([fight.distance(tick), fight.y(P2, tick)], [x, y]);
    }
}

fn shared_poses() -> Vec<String> {
    let mut poses =
        Vec::from(["standing_breakable", "standing", "by_the_head", "leg_lock"].map(String::from));
    for degree in 1..=4 {
        for posture in ["", "crouch_", "upside_down_"] {
            poses.extend(["back", "forward"].map(|way| format!("{posture}bent_{way}_{degree}")));
        }
        poses.push(format!("spin_{degree}"));
    }
    poses.extend((0..8).map(|eighth| format!("turn_{}", eighth * 45)));
    poses
}

#[test]
fn any_fighter_can_be_held_in_every_shared_pose() {
    let poses = shared_poses();
    let frame =
        |(index, pose)| format!("{{ ticks = 1, hold = {{ pose = '{pose}', at = [30, {index}] }} }}, ");
    let frames: String = poses.iter().enumerate().map(frame).collect();
    let fight = close().tuning("toss", "frames", &format!("[{frames}{{ ticks = 5, release = 'main' }}]"));
    // The victim has a single sheet of its own, so every pose must fall back to it.
    let one_sheet = "[sheets.idle]\nimage = '../common/sprites/idle.png'\ncell = [160, 144]";
    let fight = fight.against(one_sheet).p1(BOX).play();
    let victim = &fight.rules.fighters[P2];
    for (index, pose) in poses.iter().enumerate() {
        let shown = fight.states[8 + index].sides[P1].hold.unwrap().placement.pose.unwrap();
        assert_eq!(
            (fight.rules.fighters[P1].pose_name(shown), fight.y(P2, 8 + index)),
            (&**pose, Fix::from_num(index))
        );
        assert!(!victim.art.sheet(victim.pose(pose).unwrap().picture.unwrap().sheet).placeholder, "{pose}");
    }
    assert_eq!(victim.pose("turn_135").unwrap().picture.unwrap().rotate, 135.0);
    assert_eq!(fight.health_lost(P2), 100);
}

#[test]
fn a_victim_is_released_into_a_shared_reaction() {
    let released = |reaction: &str| {
        close().tuning("toss", "hits.main.reaction", &format!("'{reaction}'")).p1(BOX).play()
    };
    for (reaction, then) in [
        ("tossed_forward", &["slam_back", "getup_back"][..]),
        ("tossed_back", &["slam_front", "getup_front"]),
        ("tossed_up", &["slam_back", "getup_back"]),
        ("slammed", &["slam_back", "getup_back"]),
        ("bounced", &["rebound", "slam_back", "getup_back"]),
        ("slid", &["slide", "getup_back"]),
        ("crumple", &["slam_front", "getup_front"]),
    ] {
        let fight = released(reaction);
        assert_eq!(fight.reactions(P2).split_first(), Some((&reaction, then)));
        let (distance, peak) = (fight.distance(fight.last()), fight.peak(P2));
        let as_named = match reaction {
            "tossed_forward" => distance > 150 && peak > 40,
            "tossed_back" => distance < 0,
            "tossed_up" | "bounced" => peak > 70 && distance < 110,
            "slid" => distance > 130 && peak == 20,
            _ => distance < 80 && peak == 20,
        };
        assert!(as_named, "{reaction} ends {distance} away, having risen to {peak}");
    }
}

#[test]
fn a_pummel_hurts_but_neither_lets_go_nor_knocks_out() {
    let frames = "[{ ticks = 5, hold = { pose = 'standing', at = [30, 0] }, pummel = 'main' }, { ticks = 5, release = 'main' }]";
    let fight = close().tuning("toss", "frames", frames).health([1000, 50]).p1(BOX).play();
    assert_eq!(fight.events(), [Throw(P1), Hit(P1), Hit(P1), Ko(P1)]);
    assert_eq!((fight.states[9].sides[P2].health, fight.states[9].is_held(P2)), (1, true));
}

#[test]
fn a_normal_throw_is_broken_from_its_second_tick_until_the_breakable_pose_ends() {
    let fight = close().editing("characters/probe/moves/heavy.toml", "input", "[]").p1(BOX);
    let breaks = |tick: usize| {
        fight.clone().p2(&format!("5*{} 5C", tick - 1)).play().events().contains(&ThrowBreak(P2))
    };
    assert_eq!([7, 8, 17, 18].map(breaks), [false, true, true, false]);
    assert_eq!(fight.p2("5*9 5A").play().events(), [Throw(P1), Hit(P1)]);
}

#[test]
fn a_command_throw_cannot_be_broken() {
    for script in [RANGE, HIT_GRAB, BLOCKABLE] {
        assert_eq!(close().p1(script).p2("5*9 5C").play().events(), [Throw(P1), Hit(P1)], "{script}");
    }
}

#[test]
fn a_break_pushes_both_apart_unhurt_and_even() {
    let fight = close().p1(BOX).p2("5*9 5C").play();
    assert_eq!((fight.events(), fight.health_lost(P2)), (vec![Throw(P1), ThrowBreak(P2)], 0));
    assert_eq!((fight.moved(P1), fight.distance(fight.last())), (Fix::from_num(-36), Fix::from_num(30 + 72)));
    assert_eq!((fight.freed(P1), fight.attacks(P2).len()), (fight.freed(P2), 0));
}

#[track_caller]
fn assert_let_go_on(fight: &Record, tick: usize) {
    assert_eq!(held(fight, P2).last(), Some(&(tick - 1)));
    assert_eq!((fight.reaction(P2, tick), fight.states[tick].sides[P2].health), (Some("dropped"), 1000));
    assert!(fight.is_free(P2, tick + 150) || fight.doing(P2, tick + 150) == "win");
}

#[test]
fn the_victim_is_let_go_if_the_thrower_is_hit_or_knocked_out() {
    // The victim's assist strikes back at its owner's place on tick 24.
    let frames = "[{ ticks = 2, spawn = { move = 'striker' } }]";
    let rescue = close().tuning("call_striker", "frames", frames).p1("5*5 6D 5*180").p2("2 5 2A");
    assert_let_go_on(&rescue.play(), 24);
    let fatal = rescue.health([10, 1000]).play();
    assert_eq!(fatal.ticks_of(Ko(P2)), [24]);
    assert_let_go_on(&fatal, 24);
}

#[test]
fn the_victim_is_let_go_when_the_round_ends() {
    let fight = close().setting("rounds.seconds", "1").health([500, 1000]).p1("5*45 6D 5*180").play();
    assert_eq!(fight.ticks_of(TimeOut), [60]);
    assert_let_go_on(&fight, 60);
}

#[test]
fn the_victim_is_let_go_when_the_throwers_move_ends_whatever_it_does_next() {
    let forgetful =
        close().tuning("toss", "frames", "[{ ticks = 10, hold = { pose = 'standing', at = [90, 0] } }]");
    for next in ["5", "5A", "8*5"] {
        assert_let_go_on(&forgetful.clone().p1(&format!("{BOX} 5*10 {next} 5*160")).play(), 18);
    }
}

#[test]
fn a_throw_that_would_end_beyond_the_wall_shifts_both_and_keeps_the_offset() {
    let fight = close().cornered().p1(BOX).play();
    assert_eq!((fight.x(P2, 20), fight.distance(20)), (fight.x(P2, 0), Fix::from_num(60)));
    assert_eq!((fight.x(P2, 28), fight.distance(28)), (fight.x(P2, 0), Fix::from_num(60)));
}

#[test]
fn when_a_fighter_and_its_assist_throw_on_one_tick_the_fighter_holds() {
    let assisted = close().p1("2 5 2B");
    assert_eq!(assisted.play().ticks_of(Throw(P1)), [13]);
    let both = assisted.p1("2 5 2B 5*8 6D").play();
    assert_eq!(
        (both.ticks_of(Throw(P1)), both.states[13].sides[P1].hold.map(|it| it.by)),
        (vec![13], Some(0))
    );
    assert_eq!(both.damages(), [100]);
}
