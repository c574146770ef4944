//! The contact table, and how the contacts of one tick are settled together.

use crate::prelude::*;
use crate::record::Event;

const OVERLAPPING: &str = "[[5, 20, 30, 20]]";

/// A move that for two ticks has one box, of this kind, and no other.
fn only(kind: BoxKind, input: &str) -> String {
    let others = ["hurt", "throwable", "push"].into_iter().filter(|&it| it != kind.word());
    let none: String = others.map(|it| format!("{it} = [], ")).collect();
    format!(
        "input = '{input}'\nhits.main = {{}}\nframes = [{{ {none}{} = {OVERLAPPING}, ticks = 1 }}]",
        kind.word()
    )
}

fn close() -> Fight {
    Fight::at_distance(40)
}

#[test]
fn every_pair_of_boxes_gives_what_the_table_says_and_any_other_nothing() {
    use BoxKind::*;
    let table = |this, other, by| -> Option<Event> {
        match (this, other) {
            (Attack | Projectile, Hurt) | (Pursuit, Hurt | Juggle) | (Projectile, BoxKind::Parry) => {
                Some(Hit(by))
            }
            (Attack, Attack | Projectile | Pursuit) | (Projectile, ProjectileHurt) => Some(Clash(by)),
            (BoxKind::Throw, Throwable | BoxKind::Parry) => Some(Event::Throw(by)),
            (BoxKind::Parry, Attack | Pursuit) => Some(Event::Parry(by)),
            _ => None,
        }
    };
    // Each kind has a move, with an input of its own.
    let inputs = ["4A", "4B", "4C", "4D", "1A", "1B", "1C", "1D", "3A", "3B"];
    let kinds = || BoxKind::ALL.iter().copied().zip(inputs);
    let fight = kinds().fold(Fight::at_distance(50), |fight, (kind, input)| {
        fight.with_move(&format!("only_{}", kind.word()), &only(kind, input))
    });
    for (index, (first, first_input)) in kinds().enumerate() {
        for (second, second_input) in kinds().skip(index) {
            let fight = fight.clone().p1(first_input).p2(second_input).play();
            let mut events = fight.events();
            // A throw box with no grab deals its hit at once.
            if matches!(events[..], [Event::Throw(_), Hit(_)]) {
                events.pop();
            }
            let expected =
                Vec::from_iter(table(first, second, P1).into_iter().chain(table(second, first, P2)));
            assert_eq!(events, expected, "{first:?} on {second:?}");
            assert_eq!(fight.distance(1) > 50, (first, second) == (Push, Push), "{first:?} on {second:?}");
        }
    }
}

#[test]
fn the_table_is_data() {
    let contacts = "[{ this = 'attack', other = 'throwable', gives = 'hit' }]";
    let changed = close().setting("contacts", contacts);
    assert_eq!(changed.clone().p1("5*4 5A").p2("5A+B").play().events(), [Hit(P1)]);
    assert_eq!(changed.clone().p1("6D").play().events(), []);
    assert!(changed.p1("6*30").play().distance(30) < 28);
}

#[test]
fn a_pursuit_hits_the_floored_and_an_attack_does_not() {
    let after_a_sweep = |then: &str| close().p1(&format!("2D 5*34 {then}")).play();
    assert_eq!(after_a_sweep("5D").events(), [Hit(P1)]);
    let stomped = after_a_sweep("3D");
    assert_eq!(stomped.events(), [Hit(P1), Hit(P1)]);
    assert_eq!(stomped.reactions(P2), ["trip", "drop_back", "popped", "slam_back", "getup_back"]);
}

#[test]
fn a_clash_is_an_event_and_spends_nothing() {
    let rules = "[{ on = 'clashed', do = [{ add = { meter = 7 } }] }]";
    let fight = Fight::at_distance(100).tuning("jab", "rules", rules).p1("5A").p2("5A").play();
    assert_eq!(fight.events(), [Clash(P1), Clash(P2)]);
    assert_eq!((fight.end().sides[P1].meter, fight.freed(P1)), (7, 12));
}

#[test]
fn a_game_may_make_every_clash_spend_both_strikes() {
    let fight = close().setting("hits.clashes_spend", "true").p1("5A").p2("5A").play();
    assert_eq!(fight.events(), [Clash(P1), Clash(P2)]);
}

#[test]
fn a_guard_point_spends_the_strike_that_it_meets_and_no_other() {
    let guarding = close().p2("2 3 6D");
    assert_eq!(guarding.clone().p1("5C").play().events(), [Clash(P1), Clash(P2)]);
    assert_eq!(guarding.p1("2B").play().events()[0], Hit(P1));
    assert_eq!(Fight::at_distance(120).p1("2 3 6A").p2("2 3 6D").play().events(), [Clash(P2)]);
}

#[test]
fn two_strikes_on_one_tick_trade() {
    let fight = close().p1("5A").p2("5A").play();
    assert_eq!(fight.events(), [Clash(P1), Clash(P2), Hit(P1), Hit(P2)]);
    assert_eq!([fight.health_lost(P1), fight.health_lost(P2)], [30, 30]);
    assert_eq!(fight.freed(P1), fight.freed(P2));
}

#[test]
fn a_thrown_fighters_strike_does_not_land() {
    let fight = close().p1("6 3 2 1 4 7C").p2("5*3 5A").play();
    assert_eq!((fight.ticks_of(Throw(P1)), fight.health_lost(P1)), (vec![7], 0));
}

#[test]
fn a_throw_comes_before_a_parry() {
    let frames = "[{ ticks = 1, attack = [[10, 40, 50, 14]], throw = [[10, 20, 25, 20]] }, { ticks = 5 }]";
    let fight = close().tuning("throw", "frames", frames).p1("5*5 6D").p2("2 1 4C").play();
    assert_eq!(fight.events(), [Throw(P1), Hit(P1)]);
}

#[test]
fn a_parried_strike_does_not_land_although_it_reaches_the_body() {
    let fight = close().p1("5C").p2("2 1 4C").play();
    assert_eq!((fight.events()[0], fight.health_lost(P2)), (Parry(P2), 0));
}

#[test]
fn two_throws_on_one_tick_break_each_other() {
    for (first, second) in [("6D", "6D"), ("6 3 2 1 4 7C", "5*5 6D")] {
        let fight = Fight::at_distance(36).p1(first).p2(second).play();
        assert_eq!(fight.events(), [ThrowBreak(P1), ThrowBreak(P2)]);
        assert!(fight.distance(fight.last()) > 100);
    }
}

#[test]
fn one_hit_lands_once_however_many_boxes_and_ticks_carry_it() {
    let frames =
        "[{ ticks = 20, attack = [[10, 20, 150, 9], [10, 40, 150, 9]], pursuit = [[10, 0, 150, 9]] },
                   { ticks = 20, attack = [[10, 20, 150, 9]] }]";
    assert_eq!(close().tuning("custom", "frames", frames).p1("5D").play().events(), [Hit(P1)]);
}

#[test]
fn a_multi_hit_move_names_several_hits() {
    let fight = close().p1("2C").play();
    assert_eq!((fight.damages(), fight.longest_combo(P1)), (vec![40, 50], 2));
}

#[test]
fn invulnerability_is_the_absence_of_a_box() {
    let without = |kind: &str| {
        close().tuning("stance", "frames", &format!("[{{ ticks = 30, {kind} = [] }}]")).p2("2 5 2C")
    };
    let touches = |fight: Fight| {
        ["5*5 5A", "5*5 6D"].map(|script| !fight.clone().p1(script).play().events().is_empty())
    };
    assert_eq!(touches(without("hurt")), [false, true]);
    assert_eq!(touches(without("throwable")), [true, false]);
}

#[test]
fn armor_takes_the_damage_of_so_many_hits_without_reacting() {
    let fight = close().with_hit("damage = 100").p1("5*5 5D 5*11 5D 5*11 5D").p2("2 3 6C").play();
    assert_eq!(fight.events(), [Hit(P1), Armor(P2), Hit(P1), Armor(P2), Hit(P1), Counter(P1)]);
    assert_eq!(fight.damages()[..2], [100, 100]);
    assert_eq!(fight.began(P2, "light_high"), Some(fight.ticks_of(Hit(P1))[2]));
    assert_eq!(fight.longest_combo(P1), 1);
}

#[test]
fn an_attack_without_hitstop_counts_once_against_armor() {
    let fight = close().with_hit("damage = 10, hitstop = 0");
    let fight = fight.tuning("custom", "frames", "[{ ticks = 10, attack = [[10, 40, 50, 14]] }]");
    assert_eq!(fight.p1("5*5 5D").p2("2 3 6C").play().events(), [Hit(P1), Armor(P2), Hit(P2)]);
}

#[test]
fn armor_stops_neither_a_knockout_nor_a_range_throw() {
    let fight = close().health([1000, 30]).p1("5*5 5A").p2("2 3 6C").play();
    assert_eq!(fight.events(), [Hit(P1), Ko(P1)]);
    assert_eq!(close().p1("6 3 2 1 4 7C").p2("2 3 6C").play().events()[0], Throw(P1));
}

#[test]
fn rectangles_that_only_touch_do_not_overlap() {
    // The opponent's hurt box is 24 to 56 ahead, and 92 high.
    for (area, events) in [
        ("[0, 0, 24, 50]", &[][..]),
        ("[0, 0, 24.0001, 50]", &[Hit(P1)]),
        ("[56, 0, 9, 50]", &[]),
        ("[0, 92, 60, 9]", &[]),
        ("[0, 91.9999, 60, 9]", &[Hit(P1)]),
    ] {
        let fight = close().tuning("custom", "frames", &format!("[{{ ticks = 1, attack = [{area}] }}]"));
        assert_eq!(fight.p1("5D").play().events(), events, "{area}");
    }
}

#[test]
fn the_shared_moves_have_the_boxes_that_their_kind_should() {
    let kinds = |fight: &Record, slot, tick| {
        [BoxKind::Hurt, BoxKind::Throwable, BoxKind::Push].map(|it| fight.has(slot, tick, it))
    };
    for script in ["5*9", "6*9", "4*9", "2*9", "6 5 6*7"] {
        assert_eq!(kinds(&Fight::at_distance(200).p1(script).play(), P1, 9), [true; 3], "{script}");
    }
    assert_eq!(kinds(&close().p1("5C").play(), P2, 20), [true; 3]);
    assert_eq!(kinds(&close().p1("8*9").play(), P1, 9), [true, false, true]);
    for guard in ["4*9", "1*9"] {
        for attack in ["5A", "5C"] {
            assert_eq!(kinds(&close().p1(attack).p2(guard).play(), P2, 19), [true, false, true]);
        }
    }
}
