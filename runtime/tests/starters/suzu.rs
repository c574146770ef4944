use crate::fight::{FIGHTERS, Fight};

const REKKA: &str = "2 3 6A 5*18 ";
const FOCUS: &str = "2 5 2A 5*30";

fn suzu() -> Fight<'static> {
    Fight::of("suzu")
}

#[test]
fn the_three_rekkas_combo_on_everyone() {
    for rival in FIGHTERS {
        let outcome = suzu().against(rival).play(&format!("5C 5*6 {}", REKKA.repeat(3)));
        assert!(outcome.did("rekka_3") && outcome.longest_combo == 4, "{rival}: {outcome:?}");
    }
}

#[test]
fn a_late_rekka_starts_again_from_the_first() {
    let outcome = suzu().play(&format!("{REKKA} 5*30 {REKKA}"));
    assert_eq!((outcome.times("rekka_1"), outcome.times("rekka_2")), (2, 0));
}

#[test]
fn the_stance_has_its_own_moves_until_she_leaves_it() {
    for (button, id) in [("A", "crane_palm"), ("B", "crane_sweep"), ("D", "crane_heel")] {
        let outcome = suzu().apart(70).play(&format!("2 1 4C 5*20 5{button}"));
        assert!(outcome.did(id) && outcome.mine == ["hit"], "{outcome:?}");
        for leaving in ["2 5*8", "5*120"] {
            assert!(!suzu().play(&format!("2 1 4C 5*20 {leaving} 5{button}")).did(id));
        }
    }
}

#[test]
fn each_parry_catches_only_its_own_height() {
    let (high, low) = ("5*2 5C", "5*2 2D");
    for (parry, caught, missed) in [("2 1 4A", high, low), ("2 1 4B", low, high)] {
        let outcome = suzu().apart(60).rival(caught).play(parry);
        assert!(outcome.mine[0] == "parry" && outcome.dealt > 0 && outcome.taken == 0, "{outcome:?}");
        assert_eq!(suzu().apart(60).rival(missed).play(parry).mine, [""; 0]);
    }
}

#[test]
fn focus_raises_her_damage_until_it_runs_out() {
    let fight = suzu().meter(100);
    assert_eq!(fight.play("5C").dealt, 65);
    assert_eq!(fight.play(&format!("{FOCUS} 5*400 5C")).dealt, 81);
    assert_eq!(fight.play(&format!("{FOCUS} 5*480 5C")).dealt, 65);
}

#[test]
fn mend_heals_for_a_stock_unless_she_is_hit() {
    let fight = suzu().meter(100).health(500);
    let healed = fight.play("2 5 2B");
    assert_eq!((healed.taken, healed.meter), (-120, 0));
    assert!(fight.rival("5*14 2A").play("2 5 2B").taken > 0);
    assert!(!suzu().meter(100).play("2 5 2B").did("mend"));
}

#[test]
fn the_swallow_kick_stops_a_jump_in_but_loses_to_a_low() {
    let jumped = suzu().apart(130).rival("9*6 5*24 5D").play("5*26 6 2 3B");
    assert!(jumped.dealt > 0 && jumped.taken == 0, "{jumped:?}");
    assert!(suzu().rival("2B").play("6 2 3B").taken > 0);
}

#[test]
fn her_command_normals_come_from_above() {
    assert_eq!(suzu().apart(70).rival("1*40").play("6B").mine, ["hit"]);
    let dive = suzu().apart(90).play("9 5*11 2D");
    assert!(dive.did("dive_kick") && dive.mine == ["hit"], "{dive:?}");
}
