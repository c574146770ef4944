//! Cancel lists, follow-ups, and the ways out of a reaction.

use crate::prelude::*;

fn close() -> Fight {
    Fight::at_distance(40)
}

#[test]
fn the_timing_contract_holds() {
    let fight = close().p1("5C").play();
    assert_eq!((fight.began(P1, "heavy"), fight.body(P1, 1).frame), (Some(1), 0));
    assert_eq!(fight.ticks_of(Hit(P1)), [8]);
    for slot in [P1, P2] {
        assert_eq!(fight.ticks_when(|tick| fight.body(slot, tick).frozen), Vec::from_iter(9..=18));
    }
    assert_eq!([fight.freed(P1), fight.freed(P2)], [35, 38]);
    assert_eq!(close().p1("5C 5*10 2 3 6A").play().began(P1, "fireball"), Some(19));
}

#[test]
fn a_cancel_is_on_hit_block_whiff_or_always() {
    for (on, expected) in [
        ("hit", [true, false, false]),
        ("block", [false, true, false]),
        ("whiff", [false, false, true]),
        ("always", [true, true, true]),
    ] {
        let cancels = format!("[{{ into = 'fireball', on = '{on}', during = 'recovery' }}]");
        let cancelled = [(40, "5"), (40, "1*9"), (300, "5")].map(|(distance, defence)| {
            let fight = Fight::at_distance(distance).tuning("heavy", "cancels", &cancels);
            fight.p1("5C 5*14 2 3 6A").p2(defence).play().began(P1, "fireball").is_some()
        });
        assert_eq!(cancelled, expected, "on {on}");
    }
}

#[test]
fn a_cancel_list_names_moves_or_whole_classes() {
    let fight = close().tuning("heavy", "cancels", "[{ into = ['fireball', 'command'] }]");
    for (then, expected) in
        [("2 3 6A", Some("fireball")), ("6B", Some("overhead")), ("2 1 4C", None), ("5A", None)]
    {
        let fight = fight.clone().p1(&format!("5C 5*10 {then}")).play();
        assert_eq!(fight.attacks(P1).get(1).copied(), expected, "{then}");
    }
}

#[test]
fn a_window_is_a_phase_some_frames_or_the_last_ticks() {
    let frames = "[{ phase = 'startup', ticks = 6 }, { label = 'a', ticks = 6 }, { label = 'b', ticks = 6 },
                   { phase = 'recovery', ticks = 12 }]";
    for (during, first, last) in [
        ("'startup'", 2, 6),
        ("'recovery'", 19, 30),
        ("['a', 'b']", 7, 18),
        ("{ from = 'b', to = 'recovery' }", 13, 30),
        ("{ last = 4 }", 27, 30),
    ] {
        let cancels = format!("[{{ into = 'jab', on = 'always', during = {during} }}]");
        let fight = Fight::at_distance(300).setting("input.buffer", "0").tuning("custom", "frames", frames);
        let fight = fight.tuning("custom", "cancels", &cancels);
        for pressed in [first - 1, first, last, last + 1].into_iter().filter(|tick| (2..=30).contains(tick)) {
            let began = fight.clone().p1(&format!("5D 5*{} 5A", pressed - 2)).play().began(P1, "jab");
            assert_eq!(began, (first..=last).contains(&pressed).then_some(pressed), "{during} on {pressed}");
        }
    }
}

#[test]
fn the_default_ladder_goes_only_upward() {
    let up = close().meter([100, 0]).p1("5A 5*5 6B 5*18 2 3 6A 5*20 2 3 6 2 3 6A").play();
    assert_eq!(up.attacks(P1), ["jab", "overhead", "fireball", "super_fireball"]);
    assert!(up.freed(P1) > up.began(P1, "super_fireball").unwrap());
    assert_eq!(close().p1("6B 5*12 5A").play().attacks(P1), ["overhead"]);
    assert_eq!(close().p1("5A 5*5 5C").play().attacks(P1), ["jab"]);
}

#[test]
fn a_move_without_a_cancel_list_cannot_be_cancelled() {
    assert_eq!(close().p1("2B 5*4 2 3 6A").play().attacks(P1), ["low"]);
}

#[test]
fn a_cancel_in_hitstop_is_judged_against_the_last_active_tick() {
    // The opponent walks into the heavy on its last active tick.
    let fight = Fight::at_distance(97).p2("6*10");
    let cancelled = fight.clone().p1("5C 5*12 2 3 6A").play();
    assert_eq!(cancelled.ticks_of(Hit(P1))[0], 10);
    assert_eq!(cancelled.began(P1, "fireball"), Some(21));
    assert_eq!(fight.p1("5C 5*18 2 3 6A").play().began(P1, "fireball"), None);
}

#[test]
fn that_holds_when_the_tick_of_contact_is_the_last_of_the_move() {
    let fight = close().tuning("custom", "frames", "[{ ticks = 1, attack = [[10, 40, 50, 14]] }]");
    let fight = fight.tuning("custom", "cancels", "[{ into = 'rekka_end' }]").p1("5D 5 6A").play();
    assert_eq!(fight.began(P1, "rekka_end"), Some(9));
}

#[test]
fn a_follow_up_is_reached_only_through_a_list_that_names_it() {
    assert_eq!(close().p1("2 3 6B 5*9 6A").play().attacks(P1), ["rekka", "rekka_end"]);
    assert_eq!(close().p1("6A").play().attacks(P1), ["jab"]);
    assert_eq!(close().p1("5C 5*10 6A").play().attacks(P1), ["heavy"]);
}

#[test]
fn guard_cancels_leave_block_stun_and_cost_meter() {
    for (buttons, id) in [("C+D", "guard_cancel_attack"), ("A+B", "guard_cancel_roll")] {
        for guard in [4, 1] {
            let fight = close().p1("5C").p2(&format!("5*7 {guard}*4 {guard}{buttons}"));
            let paid = fight.clone().meter([0, 100]).play();
            assert_eq!(paid.began(P2, id), Some(19));
            assert_eq!(paid.states[18].sides[P2].meter - paid.states[19].sides[P2].meter, 100);
            assert_eq!(fight.meter([0, 50]).play().began(P2, id), None);
        }
        assert_eq!(
            close().meter([0, 100]).p1("5C").p2(&format!("5*11 5{buttons}")).play().began(P2, id),
            None
        );
    }
}

#[test]
fn a_recovery_roll_is_pressed_on_landing() {
    let swept = close().p1("2D");
    let plain = swept.play();
    let landed = plain.began(P2, "drop_back").unwrap();
    let rolled = swept.clone().p2(&format!("5*{} 5A+B", landed - 2)).play();
    assert_eq!(rolled.began(P2, "recovery_roll"), Some(landed + 1));
    assert!(rolled.freed(P2) < plain.freed(P2) && rolled.moved(P2) > plain.moved(P2));
    assert_eq!(swept.p2(&format!("5*{} 5A+B", landed + 6)).play().began(P2, "recovery_roll"), None);
}

#[test]
fn a_slam_cannot_be_rolled_out_of() {
    let fight = close().with_hit("reaction = 'slammed'").p1("5D").p2(&"5A+B 5 ".repeat(15)).play();
    assert_eq!(fight.moves(P2)[..3], ["spiked", "slam_back", "getup_back"]);
}
