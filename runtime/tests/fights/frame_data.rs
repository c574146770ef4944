//! Measured frame data, checked against the formula and against published figures.

use crate::prelude::*;
use kumite_engine::analysis::{FrameData, measure};

fn row(fight: &Fight, id: &str) -> FrameData {
    let rules = fight.rules();
    measure(&rules, rules.fighters[P1].find(id).unwrap())
}

fn probe(id: &str) -> FrameData {
    row(&Fight::at_distance(40), id)
}

/// Startup, active, recovery and total.
fn timing(row: &FrameData) -> String {
    let active = row.active.as_ref().unwrap();
    format!("{} {active} {} {}", row.startup.unwrap(), row.recovery.unwrap(), row.total.unwrap())
}

fn advantages(row: &FrameData) -> [Option<i32>; 2] {
    [row.on_hit, row.on_block]
}

/// Advantage with contact on the first active tick.
fn formula(stun: i32, active: i32, recovery: i32) -> Option<i32> {
    Some(stun - (active - 1 + recovery))
}

#[test]
fn the_documented_move_is_8_3_14_and_plus_3_minus_2() {
    let heavy = probe("heavy");
    assert_eq!((&*timing(&heavy), advantages(&heavy)), ("8 3 14 24", [Some(3), Some(-2)]));
    assert_eq!((heavy.damage, heavy.hits, heavy.guard, &*heavy.note), (Some(80), 1, Some("mid"), ""));
}

/// The numbers are those of FOOTSIES, by HiFight (github.com/hifight/Footsies), and the expected
/// figures are those that fightinggameguide.com publishes for it. Its reactions of 17 and 15 ticks
/// include the tick of contact.
#[test]
fn footsies_kick_and_knee_measure_what_is_published() {
    for (before, active, total, published) in [(4, 2, 22, (5, -1, -3)), (3, 3, 21, (4, -1, -3))] {
        let after = total - before - active;
        let frames = format!(
            "[{{ ticks = {before} }}, {{ ticks = {active}, attack = [[0, 0, 36, 12]] }}, {{ ticks = {after} }}]"
        );
        let fight = Fight::at_distance(40).with_hit("hitstop = 12, hitstun = 16, blockstun = 14");
        let row = row(&fight.tuning("custom", "frames", &frames), "custom");
        assert_eq!((row.startup.unwrap(), row.on_hit.unwrap(), row.on_block.unwrap()), published);
        assert_eq!(row.total, Some(total));
    }
}

#[test]
fn plain_moves_agree_with_the_formula_whatever_their_hitstop() {
    let mut chance = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let [before, active, recovery, hitstun, blockstun] = [(); 5].map(|()| chance.i32(1..25));
        let frames = format!(
            "[{{ ticks = {before} }}, {{ ticks = {active}, attack = [[0, 0, 60, 50]] }}, {{ ticks = {recovery} }}]"
        );
        let hit = format!("hitstop = {}, hitstun = {hitstun}, blockstun = {blockstun}", chance.u8(..15));
        let row = row(&Fight::at_distance(40).with_hit(&hit).tuning("custom", "frames", &frames), "custom");
        assert_eq!(
            timing(&row),
            format!("{} {active} {recovery} {}", before + 1, before + active + recovery)
        );
        assert_eq!(
            advantages(&row),
            [hitstun, blockstun].map(|stun| formula(stun, active, recovery)),
            "{frames} {hit}"
        );
    }
}

#[test]
fn gaps_are_written_in_brackets_and_advantage_is_that_of_the_last_hit() {
    let double = probe("double");
    assert_eq!((&*timing(&double), double.damage, double.hits), ("6 2(4)2 12 25", Some(90), 2));
    assert_eq!(advantages(&double), [formula(18, 2, 12), formula(15, 2, 12)]);
}

#[test]
fn a_gap_that_lets_the_victim_go_does_not_end_the_measuring() {
    let frames = "[{ ticks = 2, attack = [[10, 30, 90, 14]], hit = 'first' }, { ticks = 20 },
                   { ticks = 2, attack = [[10, 30, 90, 14]], hit = 'second' }, { ticks = 12 }]";
    let double = row(&Fight::at_distance(40).tuning("double", "frames", frames), "double");
    assert_eq!(advantages(&double), [formula(18, 2, 12), formula(15, 2, 12)]);
}

#[test]
fn a_low_is_blocked_crouching_and_an_overhead_standing() {
    let (low, overhead) = (probe("low"), probe("overhead"));
    assert_eq!((low.guard, advantages(&low)), (Some("low"), [formula(11, 2, 8), formula(9, 2, 8)]));
    assert_eq!(
        (overhead.guard, advantages(&overhead)),
        (Some("overhead"), [formula(18, 2, 15), formula(15, 2, 15)])
    );
}

#[test]
fn a_knockdown_counts_until_the_victim_is_up() {
    let (sweep, played) = (probe("sweep"), Fight::at_distance(28).p1("2D").play());
    assert_eq!((sweep.knockdown, sweep.on_hit), (true, Some((played.freed(P2) - played.freed(P1)) as i32)));
}

#[test]
fn an_air_move_says_how_it_was_set_up() {
    let kick = probe("air_kick");
    assert_eq!((&*timing(&kick), &*kick.note), ("4 8 4 15", "falling from 50 up"));
    // From 50 up it lands on its 15th tick, 11 after the hit.
    assert_eq!(advantages(&kick), [Some(18 + 1 - 11), Some(15 + 1 - 11)]);
}

#[test]
fn a_projectiles_startup_runs_to_its_first_active_tick() {
    let (fireball, played) = (probe("fireball"), Fight::at_distance(28).p1("2 3 6A").play());
    assert_eq!((&*timing(&fireball), fireball.damage), ("11 1 18 29", Some(60)));
    assert_eq!(played.ticks_of(Hit(P1)), [2 + 11]);
    // Its owner does not share the victim's 10 ticks of hitstop.
    assert_eq!(advantages(&fireball), [formula(10 + 18, 1, 18), formula(10 + 15, 1, 18)]);
}

#[test]
fn a_super_freeze_is_left_out() {
    let row = probe("super_fireball");
    assert_eq!((row.startup, row.total, row.hits), (Some(6), Some(24), 3));
}

#[test]
fn a_throw_has_its_whiff_timing_and_no_block() {
    for (id, whiff) in [("throw", "2 2 15 18"), ("range_throw", "2 2 20 23")] {
        let row = probe(id);
        assert_eq!((&*timing(&row), row.damage, row.guard), (whiff, Some(100), Some("throw")));
        assert_eq!((row.knockdown, row.on_block), (true, None));
    }
    let played = Fight::at_distance(28).p1("6D").play();
    assert_eq!(probe("throw").on_hit, Some((played.freed(P2) - played.freed(P1)) as i32));
    assert_eq!(probe("blockable_grab").on_block, formula(9, 2, 20));
}

#[test]
fn a_row_says_where_it_needed_another_set_up() {
    let with_box = |kind_and_area: &str| {
        row(
            &Fight::at_distance(40).tuning(
                "custom",
                "frames",
                &format!("[{{ ticks = 2, {kind_and_area} }}]"),
            ),
            "custom",
        )
        .note
    };
    assert_eq!(with_box("attack = [[80, 0, 20, 50]]"), "50 from point-blank");
    assert_eq!(with_box("attack = [[0, 110, 40, 20]]"), "against an airborne opponent");
    assert_eq!(with_box("attack = [[0, 900, 40, 20]]"), "does not reach");
}

#[test]
fn a_move_with_startup_n_links_after_advantage_n_or_more() {
    let links = |hitstun: u16| {
        let fight = Fight::at_distance(30).tuning("heavy", "hits.punch.hitstun", &hitstun.to_string());
        (row(&fight, "heavy").on_hit, fight.p1("5C 5*32 5A").play().longest_combo(P1) == 2)
    };
    assert_eq!(probe("jab").startup, Some(4));
    assert_eq!([links(19), links(20)], [(Some(3), false), (Some(4), true)]);
}
