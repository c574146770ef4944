use crate::fight::Fight;

fn kai() -> Fight<'static> {
    Fight::of("kai")
}

#[test]
fn a_fireball_crosses_the_screen_one_at_a_time() {
    let outcome = kai().apart(360).play("2 3 6A 5*45 2 3 6A");
    assert_eq!((outcome.times("fireball"), outcome.dealt), (1, 70));
}

#[test]
fn two_fireballs_destroy_each_other() {
    let outcome = kai().apart(200).rival("2 3 6A").play("2 3 6C");
    assert_eq!((outcome.mine, outcome.dealt, outcome.taken), (vec!["clash"], 0, 0));
}

#[test]
fn the_uppercut_goes_through_a_faster_jab() {
    let outcome = kai().rival("5*2 5A").play("6 2 3C");
    assert!(outcome.did("uppercut") && outcome.dealt >= 120 && outcome.taken == 0, "{outcome:?}");
}

#[test]
fn the_uppercut_stops_a_jump_in() {
    let outcome = kai().apart(130).rival("9*6 5*24 5D").play("5*26 6 2 3C");
    assert!(outcome.dealt >= 120 && outcome.taken == 0, "{outcome:?}");
}

#[test]
fn holding_the_button_charges_the_punch() {
    let (tapped, held) = (kai().play("2 1 4A"), kai().play("2 1 4A 5A*40"));
    assert_eq!((tapped.did("charge_smash"), tapped.dealt), (false, 85));
    assert_eq!((held.did("charge_smash"), held.dealt), (true, 160));
}

#[test]
fn the_parry_counters_a_punch_but_not_a_sweep_or_a_fireball() {
    let parried = kai().rival("5*4 5C").play("2 1 4B");
    assert!(parried.did("parry_counter") && parried.dealt > 0 && parried.taken == 0, "{parried:?}");
    for attack in ["5*4 2D", "2 3 6A"] {
        let beaten = kai().apart(70).rival(attack).play("2 1 4B");
        assert!(beaten.did("parry") && beaten.dealt == 0 && beaten.taken > 0, "{attack}: {beaten:?}");
    }
}

#[test]
fn the_chop_is_an_overhead() {
    assert_eq!(kai().rival("1*40").play("6A").mine, ["hit"]);
    assert_eq!(kai().rival("5*18 4*20").play("6A").mine, ["block"]);
}

#[test]
fn his_combos_climb_the_cancel_ladder() {
    for (input, hits) in [
        ("2B 2*8 2A 2*8 6 2 3C", 3),
        ("5C 5*6 2 3 6B", 3),
        ("5C 5*6 6B 5*22 2 3 6A", 3),
        ("5C 5*6 6B 5*22 2 3 6 2 3 6A", 7),
    ] {
        assert_eq!(kai().meter(100).play(input).longest_combo, hits, "{input}");
    }
}
