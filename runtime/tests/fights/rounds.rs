//! Intros, knockouts, time-outs, draws and the score.

use crate::prelude::*;
use kumite_engine::Slot;
use kumite_engine::sim::RoundPhase;

/// Rounds of a second, with little between them, in which `5D` knocks out from the starting places.
fn brief() -> Fight {
    let rounds = "{ wins = 2, seconds = 1, intro = 10, freeze = 0, slow_motion = 0, slowdown = 1, settle = 0, pose = 9 }";
    let fight = Fight::at_distance(100).setting("rounds", rounds).with_hit("damage = 1000");
    fight.tuning("custom", "frames", "[{ ticks = 1, attack = [[0, 0, 200, 50]] }]")
}

/// Plays a round for each of these: who strikes on its first tick.
fn rounds(fight: Fight, strikers: &[&[Slot]]) -> Record {
    let script = |slot| -> String {
        strikers.iter().map(|round| if round.contains(&slot) { "5D 5*20 " } else { "5*21 " }).collect()
    };
    fight.p1(&script(P1)).p2(&script(P2)).play()
}

fn phases(fight: &Record) -> Vec<(RoundPhase, usize)> {
    fight.states.chunk_by(|a, b| a.phase == b.phase).map(|run| (run[0].phase, run.len())).collect()
}

fn score(fight: &Record) -> ([u8; 2], RoundPhase) {
    (fight.end().sides.map(|side| side.wins), fight.end().phase)
}

#[test]
fn nobody_acts_and_no_time_passes_in_the_intro() {
    let fight = Fight::at_distance(40).with_intro().p1("5A 6*99 6").play();
    assert_eq!(phases(&fight)[0], (RoundPhase::Intro, 100));
    assert_eq!((fight.doing(P1, 1), fight.began(P1, "walk"), fight.events()), ("intro", Some(101), vec![]));
    assert_eq!(fight.states[100].clock, 99 * 60);
}

#[test]
fn a_knockout_freezes_slows_poses_and_resets() {
    let fight = Fight::at_distance(40).health([400, 10]).p1("5D 5*600").play();
    assert_eq!(fight.events(), [Hit(P1), Ko(P1)]);
    let winner = Some(P1);
    let [_, (finish, _), pose, intro, _] = phases(&fight)[..] else { panic!("{:?}", phases(&fight)) };
    assert_eq!(finish, RoundPhase::Finish { winner, knockout: true });
    assert_eq!([pose, intro], [(RoundPhase::Pose { winner }, 150), (RoundPhase::Intro, 100)]);
    let moving = fight.ticks_when(|tick| fight.body(P2, tick) != fight.body(P2, tick - 1));
    let within = |ticks: std::ops::Range<usize>| moving.iter().filter(|&tick| ticks.contains(tick)).count();
    assert_eq!([within(2..32), within(32..107), within(107..117)], [0, 25, 10]);
    let posed = fight.began(P1, "win").unwrap();
    assert_eq!(fight.reaction(P2, posed + 149), Some("slam_back"));
    let next = fight.end();
    assert_eq!((next.round, next.sides.map(|side| (side.health, side.wins))), (2, [(1000, 1), (1000, 0)]));
    assert_eq!([fight.x(P1, fight.last()), fight.x(P2, fight.last())], [-70, 70]);
}

#[test]
fn nothing_lands_once_the_round_is_decided() {
    let fight = Fight::at_distance(100).health([10, 10]).p1("5*11 5D").p2("2 3 6A").play();
    assert_eq!(fight.states[12].spawned().count(), 1);
    assert_eq!(fight.events(), [Hit(P1), Ko(P1)]);
    assert_eq!(fight.end().spawned().count(), 0);
}

#[test]
fn a_time_out_goes_to_the_greater_share_of_health() {
    for (health, winner) in [([500, 999], Some(P1)), ([499, 1000], Some(P2)), ([500, 1000], None)] {
        let fight = brief().against("health = 2000").health(health).p1("5*62").play();
        assert_eq!(fight.ticks_of(TimeOut), [60]);
        assert_eq!(fight.states[60].phase, RoundPhase::Finish { winner, knockout: false });
        assert_eq!(fight.doing(P1, 62), if winner == Some(P1) { "win" } else { "lose" });
    }
}

#[test]
fn a_round_without_a_clock_does_not_time_out() {
    assert_eq!(brief().setting("rounds.seconds", "0").p1("5*100").play().events(), []);
}

#[test]
fn the_timer_stands_still_in_hitstop() {
    let fight = Fight::at_distance(40).p1("5C").play();
    assert_eq!(
        fight.ticks_when(|tick| fight.states[tick].clock == fight.states[tick - 1].clock),
        Vec::from_iter(9..=18)
    );
}

#[test]
fn the_match_is_the_best_of_so_many() {
    assert_eq!(score(&rounds(brief(), &[&[P1], &[P1]])), ([2, 0], RoundPhase::Over { winner: Some(P1) }));
    assert_eq!(
        score(&rounds(brief(), &[&[P1], &[P2], &[P2]])),
        ([1, 2], RoundPhase::Over { winner: Some(P2) })
    );
    let single = rounds(brief().setting("rounds.wins", "1"), &[&[P2]]);
    assert_eq!(score(&single), ([0, 1], RoundPhase::Over { winner: Some(P2) }));
}

#[test]
fn a_trade_can_knock_out_both() {
    let fight = Fight::at_distance(40).health([30, 30]).p1("5A").p2("5A").play();
    assert_eq!(fight.events()[2..], [Hit(P1), Hit(P2), Ko(P1), Ko(P2)]);
    assert_eq!(fight.states[4].phase, RoundPhase::Finish { winner: None, knockout: true });
}

#[test]
fn when_the_deciding_round_is_a_draw_the_whole_score_decides() {
    assert_eq!(score(&rounds(brief(), &[&[P2], &[P1, P2]])), ([1, 2], RoundPhase::Over { winner: Some(P2) }));
    assert_eq!(
        score(&rounds(brief(), &[&[P1], &[P2], &[P1, P2]])),
        ([2, 2], RoundPhase::Over { winner: None })
    );
}

#[test]
fn meter_and_kept_variables_carry_over_if_the_game_says_so() {
    let marked = "[{ on = 'hit', do = [{ set = { boost = 5, kept = 5 } }] }]";
    let fight = brief().editing("characters/probe/fighter.toml", "rules", marked);
    let fight = fight.editing("characters/probe/fighter.toml", "variables.kept", "{ max = 9, keep = true }");
    let second_round = |fight| rounds(fight, &[&[P1]]).states[21].sides[P1];
    let side = second_round(fight.clone());
    assert_eq!((side.meter, side.variables[0].to_num(), side.variables[1].to_num()), (200, 0, 5));
    assert_eq!(second_round(fight.setting("meter.keep", "false")).meter, 0);
}

#[test]
fn a_stage_sets_its_width_floor_starting_places_layers_and_music() {
    let stage = "width = 500\nfloor = 10\nstart = 45\nmusic = 'music.ogg'\nlayers = [{ image = 'sky.png', parallax = 0.5 }]";
    let fight = brief().setting("rounds.seconds", "0").with_file("stages/dojo/stage.toml", stage);
    let fight = fight.p1("5D 5*20 6*150").p2("5*21 4*150").play();
    assert_eq!([fight.x(P1, 21), fight.x(P2, 21), fight.x(P2, 171)], [-45, 45, 250 - 24]);
    let scenery = &fight.rules.stage.scenery;
    assert_eq!((scenery.floor.to_f32(), scenery.music.as_deref()), (10.0, Some("stages/dojo/music.ogg")));
    assert_eq!(scenery.layers[0].parallax.map(|it| it.to_f32()), Some(0.5));
}
