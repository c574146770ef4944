use crate::fight::Fight;

fn mira() -> Fight<'static> {
    Fight::of("mira")
}

#[test]
fn the_wisp_and_the_crescent_need_a_full_charge() {
    for (id, direction, release) in [("wisp", 1, "6A"), ("crescent", 2, "8B")] {
        let charged = mira().play(&format!("{direction}*50 {release}"));
        assert!(charged.did(id) && charged.mine == ["hit"], "{charged:?}");
        assert!(!mira().play(&format!("{direction}*30 {release}")).did(id));
    }
}

#[test]
fn the_mirror_sends_a_fireball_back_and_strikes_nobody() {
    let outcome = mira().apart(200).rival("2 3 6A").play("5*25 2 1 4A");
    assert_eq!((outcome.mine, outcome.dealt, outcome.taken), (vec!["reflect", "hit"], 70, 0));
    let alone = mira().play("2 1 4A");
    assert!(alone.did("mirror") && alone.mine.is_empty());
}

#[test]
fn the_hawk_finds_the_opponent_anywhere() {
    for distance in [40, 120, 240, 370] {
        for posture in ["5", "2*90"] {
            let outcome = mira().against("suzu").apart(distance).rival(posture).play("2 3 6B");
            assert_eq!(outcome.mine, ["hit"], "{distance} apart, against {posture}");
        }
    }
}

#[test]
fn a_blow_sends_the_hawk_away() {
    let outcome = mira().apart(160).rival("5*36 6 2 3C").play("2 3 6B");
    assert!(outcome.did("call") && outcome.dealt == 0 && outcome.rivals.contains(&"clash"), "{outcome:?}");
}

#[test]
fn she_teleports_behind_through_a_fireball_or_away() {
    let behind = mira().apart(140).rival("2 3 6A").play("5*12 2 1 4B");
    assert!(behind.ahead < 0 && behind.taken == 0, "{behind:?}");
    assert!(mira().play("2 1 4D").ahead > 160);
}

#[test]
fn the_slide_is_low_and_passes_under_a_fireball() {
    assert_eq!(mira().rival("5*8 4*20").play("3B").mine, ["hit"]);
    assert_eq!(mira().apart(200).rival("2 3 6A").play("5*25 3B").taken, 0);
}

#[test]
fn her_combos_climb_the_cancel_ladder() {
    for (input, hits) in [("2*50 2B 2*6 8B", 2), ("1*50 1C 1*6 6A", 2), ("5C 5*6 6A 5*22 2 3 6 2 3 6A", 8)] {
        assert_eq!(mira().meter(100).play(input).longest_combo, hits, "{input}");
    }
}
