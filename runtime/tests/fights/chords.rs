//! A chord whose second button is late gives what a simultaneous press gives.

use crate::prelude::*;

/// Adds `double`, on `236A+C`, as a variant of `fireball`, with 200 meter.
fn create_fight(distance: i32) -> Fight {
    let double = "input = '236A+C'\nclass = 'special'\nframes = [{ ticks = 12 }]";
    Fight::at_distance(distance).meter([200, 0]).with_move("double_shot", double)
}

fn get_last_attack(record: &Record) -> &str {
    record.attacks(P1).pop().unwrap()
}

#[test]
fn late_button_completes_a_chord_in_a_cancel() {
    // The first press is on every tick of the hitstop's end, and so both buffered and not.
    for (wait, lag) in (8..17).flat_map(|wait| (0..=3).map(move |lag| (wait, lag))) {
        let record = create_fight(40).p1(&format!("5C 5*{wait} 2 3 6A*{lag} 6A+C")).play();
        let simultaneous = create_fight(40).p1(&format!("5C 5*{wait} 2 3 6A+C")).play();
        assert_eq!(get_last_attack(&record), get_last_attack(&simultaneous), "wait {wait}, lag {lag}");
        assert_eq!(record.end().sides[P1].meter, simultaneous.end().sides[P1].meter);
    }
    assert_eq!(
        create_fight(40).p1("5C 5*15 2 3 6A 6A+C").play().attacks(P1),
        ["heavy", "fireball", "double_shot"]
    );
    assert_eq!(get_last_attack(&create_fight(40).p1("5C 5*15 2 3 6A*4 6A+C").play()), "fireball");
}

#[test]
fn chord_that_the_cancel_list_lacks_does_not_start() {
    let fight = create_fight(40).tuning("heavy", "cancels", "[{ into = 'fireball' }]");
    assert_eq!(fight.clone().p1("5C 5*15 2 3 6A 6A+C").play().attacks(P1), ["heavy", "fireball"]);
    assert_eq!(fight.p1("5C 5*15 2 3 6A 6A+B").play().began(P1, "roll"), None);
}

#[test]
fn cost_is_refunded_and_the_chord_must_be_affordable_at_the_first_press() {
    let fight = create_fight(200).tuning("fireball", "cost", "100").tuning("double_shot", "cost", "200");
    let play = |fight: Fight| {
        let record = fight.p1("2 3 6A 6A+C").play();
        (get_last_attack(&record).to_owned(), record.states[6].sides[P1].meter)
    };
    assert_eq!(play(fight.clone()), ("double_shot".into(), 0));
    assert_eq!(play(fight.clone().meter([199, 0])), ("fireball".into(), 99));
    let gaining = fight.tuning("fireball", "cost", "0").tuning("fireball", "gain", "50");
    assert_eq!(play(gaining.clone().meter([160, 0])), ("fireball".into(), 210));
    assert_eq!(play(gaining), ("double_shot".into(), 0));
}

#[test]
fn replaced_move_leaves_no_variable_health_or_projectile() {
    let actions =
        "{ set = { boost = 100 } }, { add = { health = 50 } }, { spawn = { move = 'beam', at = [0, 200] } }";
    let record = create_fight(200)
        .health([500; 2])
        .tuning("fireball", "cost", "100")
        .tuning("fireball", "rules", &format!("[{{ on = 'enter', do = [{actions}] }}]"))
        .tuning("double_shot", "requires", "'boost == 0'")
        .p1("2 3 6A*2 6A+C")
        .play();
    let (state, side) = (&record.states[5], &record.states[5].sides[P1]);
    assert_eq!(record.doing(P1, 5), "double_shot");
    assert_eq!(
        (side.health, side.meter, side.variables[0].to_num(), state.spawned().count()),
        (500, 200, 0, 0)
    );
}

#[test]
fn chord_replaces_a_super_and_its_freeze_at_once() {
    let max_super = "input = '236236A+C'\nclass = 'super'\ncost = 200\nframes = [{ ticks = 4, freeze = 20 }]";
    let fight = create_fight(200).with_move("max_super", max_super);
    let record = fight.clone().p1("2 3 6 2 3 6A*2 6A+C").play();
    assert_eq!((record.began(P1, "max_super"), record.end().sides[P1].meter), (Some(8), 0));
    assert_eq!(record.states[8].freeze, 20);
    // A new chord during the freeze is not part of the first press.
    assert_eq!(get_last_attack(&fight.clone().p1("2 3 6 2 3 6A 6*4 6A+C").play()), "super_fireball");
    // The opponent's freeze stays.
    let record = fight.meter([200; 2]).p1("2 3 6 2 3 6A*2 6A+C").p2("2 3 6 2 3 6A").play();
    assert_eq!(record.began(P1, "max_super"), Some(37));
}

#[test]
fn simpler_chord_does_not_replace_a_super_that_would_have_won() {
    let record = create_fight(200).p1("2 3 6 2 3 6A 6A+B").play();
    assert_eq!((record.began(P1, "super_fireball"), record.began(P1, "roll")), (Some(6), None));
}
