use crate::fight::{FIGHTERS, Fight};

const CIRCLE: &str = "6 3 2 1 4 7 8C";

fn bruno() -> Fight<'static> {
    Fight::of("bruno")
}

#[test]
fn the_piledriver_takes_a_blocker_or_an_invulnerable_attacker_and_cannot_be_broken() {
    for rival in ["1*20", "5*4 6 2 3C", "5*10 5C 5 5C"] {
        let outcome = bruno().rival(rival).play(CIRCLE);
        assert_eq!((outcome.dealt, outcome.taken), (220, 0), "{rival}");
    }
}

#[test]
fn the_piledriver_misses_the_distant_and_the_airborne() {
    for fight in [bruno().apart(90), bruno().rival("8*6")] {
        let outcome = fight.play(CIRCLE);
        assert!(outcome.did("piledriver") && outcome.mine.is_empty(), "{outcome:?}");
    }
}

#[test]
fn the_claw_grabs_in_stun_and_through_a_block_but_can_be_ducked() {
    for rival in FIGHTERS {
        let fight = bruno().against(rival);
        assert_eq!(fight.play("5C 5*8 6 2 3A").longest_combo, 3, "{rival}");
        assert!(fight.rival("4*30").play("6 2 3A").did("claw_finish"), "{rival}");
        assert_eq!(fight.rival("2*30").play("6 2 3A").dealt, 0, "{rival}");
    }
}

#[test]
fn the_stampede_grabs_unless_it_is_blocked() {
    assert_eq!(bruno().apart(140).play("4 1 2 3 6B").mine, ["throw", "hit"]);
    assert_eq!(bruno().apart(140).rival("1*60").play("4 1 2 3 6B").mine, ["block"]);
}

#[test]
fn the_shoulder_has_one_hit_of_armor() {
    let one = bruno().apart(70).rival("5*3 5C").play("2 3 6A");
    assert!(one.dealt > 0 && one.taken > 0 && one.mine.contains(&"armor"), "{one:?}");
    let two = bruno().rival("5*2 2A 2*4 2A").play("2 3 6A");
    assert!(two.dealt == 0 && two.mine.contains(&"armor"), "{two:?}");
}

#[test]
fn the_lariat_guards_high_but_not_low() {
    let high = bruno().apart(70).rival("5C").play("2 1 4A");
    assert_eq!((high.taken, high.longest_combo), (0, 2));
    let low = bruno().apart(70).rival("2B").play("2 1 4A");
    assert!(low.did("lariat") && low.taken > 0 && low.dealt == 0, "{low:?}");
}

#[test]
fn the_elbow_drop_reaches_the_floored_once_where_a_sweep_cannot() {
    assert_eq!(bruno().play("6C 5*56 2 5 2A").longest_combo, 2);
    assert_eq!(bruno().play(&format!("6C 5*56 {}", "2 5 2A 5 ".repeat(20))).longest_combo, 2);
    assert_eq!(bruno().play("6C 5*56 2D").longest_combo, 1);
}

#[test]
fn holding_back_slams_the_other_way() {
    assert!(bruno().play("6C").ahead > 0);
    assert!(bruno().play("4C 4*30").ahead < 0);
}

#[test]
fn his_command_normals_open_a_crouch_and_extend_a_combo() {
    assert_eq!(bruno().rival("1*40").play("6A").mine, ["hit"]);
    assert_eq!(bruno().play("5C 5*8 6B 5*24 2 3 6A").longest_combo, 3);
}
