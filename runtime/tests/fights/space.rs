//! Time and space: origins, motion, push boxes, walls and the camera.

use crate::prelude::*;
use kumite_engine::sim::At;
use kumite_engine::{Fix, Slot};

#[test]
fn a_picture_and_its_boxes_change_on_the_same_tick() {
    let frames =
        "[{ sprite = 'idle:0', ticks = 3 }, { sprite = 'idle:1', ticks = 2, attack = [[0, 0, 9, 9]] },
                   { sprite = 'idle:2', ticks = 3 }]";
    let fight = Fight::at_distance(200).tuning("custom", "frames", frames).p1("5D").play();
    let cell = |tick: usize| fight.states[tick].frame_of(&fight.rules, At::fighter(P1)).picture.unwrap().cell;
    assert_eq!(fight.ticks_when(|tick| cell(tick) == 1), [4, 5]);
    assert_eq!(fight.ticks_when(|tick| fight.has(P1, tick, BoxKind::Attack)), [4, 5]);
}

#[test]
fn boxes_are_measured_from_between_the_feet_and_mirror_with_facing() {
    let fight = Fight::at_distance(200).p1("5C").p2("5C").play();
    let corners = |slot| {
        fight.boxes(slot, 8, BoxKind::Attack).iter().map(|it| [it.min.to_f32(), it.max.to_f32()]).next()
    };
    assert_eq!(corners(P1), Some([[-90.0, 52.0], [-42.0, 66.0]]));
    assert_eq!(corners(P2), Some([[42.0, 52.0], [90.0, 66.0]]));
}

#[test]
fn the_camera_follows_the_pair_and_stops_at_the_end_of_the_stage() {
    let fight = Fight::at_distance(100).p1("6*220").p2("4*220").play();
    assert_eq!(fight.states[40].camera, (fight.x(P1, 40) + fight.x(P2, 40)) / 2);
    assert!(fight.states[40].camera > 80);
    let (stage, game) = (&fight.rules.stage, &fight.rules.game);
    assert_eq!(fight.end().camera + game.half_view(), stage.half_width);
    assert_eq!(fight.x(P2, fight.last()), stage.half_width - game.camera.margin.0);
}

#[test]
fn the_view_that_the_game_gives_walls_the_fighters_in() {
    let retreat = Fight::at_distance(100).p1("4*120").p2("4*120");
    assert_eq!(retreat.play().distance(120), 426 - 2 * 24);
    assert_eq!(retreat.setting("camera.view", "[300, 240]").play().distance(120), 300 - 2 * 24);
}

#[test]
fn the_camera_never_affects_a_box_test() {
    for (distance, events) in [(73, &[Hit(P1)][..]), (74, &[])] {
        let centred = Fight::at_distance(distance).p1("5C");
        assert_eq!(centred.play().events(), events);
        assert_eq!(centred.cornered().play().events(), events);
    }
}

#[test]
fn positions_keep_their_fractions() {
    let fight = Fight::at_distance(200).tuning("custom", "velocity", "[0.125, 0]").p1("5D").play();
    assert_eq!(fight.moved(P1), 0.625);
}

#[test]
fn entering_a_move_clears_velocity_unless_the_move_keeps_it() {
    let fight = Fight::at_distance(200).p1("6*5 5A");
    assert_eq!(fight.play().step(P1, 6), 0);
    let kept = fight.tuning("jab", "keep_velocity", "true").play();
    assert_eq!(kept.step(P1, 6), kept.step(P1, 5));
    assert!(kept.step(P1, 6) > 2);
}

#[test]
fn nobody_falls_through_the_floor_at_any_speed() {
    let dive = Fight::at_distance(200).tuning("air_kick", "velocity", "[0, -100000]").p1("8*10 5C").play();
    assert_eq!((dive.y(P1, 11), dive.doing(P1, 11)), (Fix::ZERO, "land"));
    let spiked = Fight::at_distance(60).with_hit("reaction = 'spike_back', launch = [0, -4096]");
    let spiked = spiked.p1("5*15 5D").p2("8*10").play();
    assert_eq!(spiked.reactions(P2), ["spike_back", "slam_back", "getup_back"]);
    assert!(spiked.ticks_when(|tick| spiked.y(P2, tick) < 0).is_empty());
}

#[test]
fn a_frame_moves_its_fighter_smoothly_or_by_a_step() {
    let frames = "[{ ticks = 3, velocity = [1, 0], acceleration = [0.5, 0] },
                   { ticks = 2, step = [20, 0], velocity = [0, 0], acceleration = [0, 0] },
                   { ticks = 4, velocity = [-3, 0], friction = 1 }]";
    let fight = Fight::at_distance(200).tuning("custom", "frames", frames).p1("5D").play();
    let steps: Vec<Fix> = (1..=9).map(|tick| fight.step(P1, tick)).collect();
    assert_eq!(steps, [1.0, 1.5, 2.0, 20.0, 0.0, -3.0, -2.0, -1.0, 0.0]);
}

#[test]
fn an_interrupted_move_leaves_the_fighter_where_it_had_got_to() {
    let frames = "[{ ticks = 20, velocity = [2, 0] }, { ticks = 5, step = [50, 0] }]";
    let fight =
        Fight::at_distance(70).tuning("custom", "frames", frames).tuning("jab", "hits.main.pushback", "0");
    let fight = fight.p1("5D").p2("5A").play();
    assert_eq!(fight.ticks_of(Hit(P2)), [4]);
    assert_eq!(fight.moved(P1), 8);
}

#[test]
fn a_walk_cycle_follows_distance() {
    let fight = Fight::at_distance(370).against("constants.walk_speed = 1.2").p1("6*45").p2("6*45").play();
    assert_eq!(fight.body(P1, 22).frame, 5);
    assert_eq!(fight.body(P2, 43).frame, 5);
    let against_the_wall = Fight::at_distance(100).cornered().p2("4*40").play();
    assert_eq!((against_the_wall.doing(P2, 40), against_the_wall.body(P2, 40).frame), ("walk_back", 0));
}

#[test]
fn push_boxes_separate_the_pair_evenly() {
    let fight =
        Fight::at_distance(28).tuning("custom", "frames", "[{ ticks = 2, step = [10, 0] }]").p1("5D").play();
    assert_eq!([fight.moved(P1), fight.moved(P2)], [5, 5]);
}

#[test]
fn against_a_wall_the_free_fighter_takes_the_whole_push() {
    let fight = Fight::at_distance(28).cornered().p1("6*20").play();
    assert_eq!([fight.moved(P1), fight.moved(P2)], [0, 0]);
}

#[test]
fn a_jump_crosses_over_midscreen_but_cannot_steal_an_occupied_corner() {
    let jump = Fight::at_distance(40).p1("9*10");
    let midscreen = jump.play();
    assert!(midscreen.distance(midscreen.last()) < 0);
    for room in [0, 3] {
        let fight = jump.clone().near_the_wall(room).play();
        assert!(fight.distance(fight.last()) >= 28 && fight.moved(P2) >= 0);
    }
}

#[test]
fn neither_a_roll_nor_a_teleport_steals_the_corner() {
    for script in ["5A+B", "6 2 3B"] {
        let fight = Fight::at_distance(40).cornered().p1(script).play();
        assert!(fight.distance(fight.last()) >= 28 && fight.moved(P2) == 0, "{script}");
    }
}

#[test]
fn a_floored_fighter_keeps_the_corner_whichever_way_it_faces() {
    for turn in ["opponent", "around"] {
        let lying =
            format!("extends = 'drop_back'\nrules = [{{ on = 'enter', do = [{{ face = '{turn}' }}] }}]");
        let fight = Fight::at_distance(30).cornered().with_move("drop_back", &lying);
        let fight = fight.setting("reactions.drop_back.stun", "60").p1("2D 5*23 9*10").play();
        let landed = fight.began(P1, "land").unwrap();
        assert_eq!(fight.reaction(P2, landed), Some("drop_back"));
        assert_eq!(fight.body(P2, landed).facing == Facing::Right, turn == "around");
        assert!(fight.distance(landed) >= 28 && fight.moved(P2) == 0);
    }
}

#[test]
fn fast_dashes_do_not_tunnel() {
    let dash =
        Fight::at_distance(100).tuning("custom", "frames", "[{ ticks = 2, velocity = [300, 0] }]").p1("5D");
    for fight in [dash.play(), dash.p2("5D").play()] {
        assert!(fight.ticks_when(|tick| fight.distance(tick) < 28).is_empty());
        assert_eq!(fight.distance(2), 28);
    }
}

#[test]
fn knockback_that_the_wall_absorbs_pushes_the_attacker_away() {
    for room in [0, 5, 24, 60] {
        for defence in ["5", "1*9"] {
            let fight = Fight::at_distance(40).near_the_wall(room).p1("5C").p2(defence).play();
            let slid = room.min(24);
            assert_eq!([fight.moved(P1), fight.moved(P2)], [slid - 24, slid], "{room} from the wall");
        }
    }
}

#[test]
fn the_wall_never_pushes_the_owner_of_a_projectile() {
    let fireball = Fight::at_distance(100).cornered().p1("2 3 6A");
    let crushing = fireball.clone().tuning("shot", "hits.main.guard_damage", "100").p2("4*40");
    for (fight, last) in
        [(fireball.clone(), Hit(P1)), (fireball.p2("4*40"), Blocked(P1)), (crushing, GuardCrush(P1))]
    {
        let fight = fight.play();
        assert_eq!((fight.events().pop(), fight.moved(P1)), (Some(last), Fix::ZERO));
    }
}

#[test]
fn a_tie_in_position_goes_by_the_sides_held_the_tick_before() {
    let fight = Fight::at_distance(40).tuning(
        "teleport",
        "rules",
        "[{ on = 'enter', do = [{ teleport = ['ahead', 0] }] }]",
    );
    let fight = fight.p1("6 2 3B").play();
    assert_eq!(fight.distance(3), 28);
    assert_eq!(Fight::at_distance(0).p1("5").play().distance(1), 28);
}

#[test]
fn products_round_alike_to_the_left_and_to_the_right() {
    let rules = "[{ on = 'tick', do = [{ velocity = ['vx * 0.77 + distance / 1000', 0] }] }]";
    let fight = Fight::at_distance(201).tuning("custom", "rules", rules).p1("5D").p2("5D").play();
    assert!(fight.moved(P1).frac() != 0);
    assert_eq!(fight.moved(P1), -fight.moved(P2));
}

#[test]
fn one_players_full_pool_takes_nothing_from_the_other() {
    let flood = "[{ on = 'tick', do = [{ spawn = { move = 'shot', at = [0, 150] } }] }]";
    let fight = Fight::at_distance(300).tuning("shot", "spawned", "{ lifetime = 40 }");
    let fight = fight.tuning("stance", "rules", flood).p1("2 5 2C").p2("5*10 2 3 6A").play();
    let count = |slot: Slot| fight.states[30].spawned().filter(|at| at.slot == slot).count();
    assert_eq!([count(P1), count(P2)], [kumite_engine::limits::SPAWNED, 1]);
}
