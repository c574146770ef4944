//! What all four fighters have in common.

use crate::fight::{FIGHTERS, Fight, STARTER};

fn pairings() -> impl Iterator<Item = Fight<'static>> {
    FIGHTERS.into_iter().flat_map(|fighter| FIGHTERS.map(|rival| Fight::of(fighter).against(rival)))
}

fn normals(position: &str) -> [(String, char); 4] {
    ['A', 'B', 'C', 'D'].map(|button| (format!("{position}_{}", button.to_ascii_lowercase()), button))
}

#[track_caller]
fn lands(fight: Fight, input: &str, id: &str) {
    let outcome = fight.play(input);
    assert!(outcome.did(id) && outcome.mine == ["hit"], "{id} from {input}: {outcome:?}");
}

#[test]
fn the_starter_game_has_no_warnings() {
    let assets = STARTER.check_assets();
    let found: Vec<_> = STARTER.game().diagnostics.iter().chain(&assets).map(ToString::to_string).collect();
    assert_eq!(found, [""; 0]);
}

#[test]
fn every_ground_normal_lands_on_everyone() {
    for fight in pairings() {
        for (id, button) in normals("close") {
            lands(fight, &format!("5{button}"), &id);
            lands(fight.rival("2*40"), &format!("2 5*4 5{button}"), &id);
        }
        for (id, button) in normals("far") {
            lands(fight.apart(62), &format!("5{button}"), &id);
        }
        for (id, button) in normals("crouch") {
            lands(fight.apart(50), &format!("2{button}"), &id);
        }
    }
}

#[test]
fn every_jumping_normal_is_an_overhead() {
    for fight in pairings() {
        for (id, button) in normals("jump") {
            let lands_after = |wait| {
                let outcome = fight.apart(100).rival("1*60").play(&format!("9 5*{wait} 5{button}"));
                outcome.did(&id) && outcome.mine == ["hit"]
            };
            assert!((22..30).rev().any(lands_after), "{id} in {fight:?}");
        }
    }
}

#[test]
fn holding_up_jumps_and_a_tap_hops() {
    for fighter in FIGHTERS {
        let fight = Fight::of(fighter).apart(300);
        assert_eq!(fight.play("9*30").moves[..3], ["jump", "jump_forward", "land"]);
        assert_eq!(fight.play("9*2").moves[..3], ["jump", "hop_forward", "land"]);
    }
}

#[test]
fn a_hop_in_combos_into_a_close_heavy() {
    for fighter in FIGHTERS {
        let outcome = Fight::of(fighter).apart(96).play("9 5*22 5D 5*21 5C");
        assert!(outcome.did("close_c") && outcome.longest_combo == 2, "{fighter}: {outcome:?}");
    }
}

#[test]
fn a_throw_beats_a_block_and_can_be_broken() {
    for fight in pairings() {
        assert_eq!(fight.rival("1*10").play("6C").mine, ["throw", "hit"]);
        let broken = fight.rival("5*4 5C").play("6C");
        assert_eq!((broken.rivals, broken.dealt), (vec!["throw_break"], 0));
    }
}

#[test]
fn mashing_a_light_attack_pushes_the_victim_out() {
    for fight in pairings().flat_map(|fight| [fight, fight.cornered()]) {
        for input in ["5A 5*2 ", "2A 2*2 ", "2B 2*2 "] {
            let combo = fight.play(&input.repeat(60)).longest_combo;
            assert!((2..=7).contains(&combo), "{input}: {combo}");
        }
    }
}

#[test]
fn the_likeliest_corner_loops_end_at_every_rhythm() {
    for (fighter, first, round) in [
        ("kai", "", "2C 2*6 3 6A 5*WAIT "),
        ("kai", "", "2 1 4A 5A*32 5*WAIT "),
        ("mira", "1*50 ", "1C 1*6 6A 1*WAIT "),
        ("bruno", "", "2 3 6A 5*WAIT 2 5 2A 5*WAIT "),
        ("suzu", "", "5C 5*6 2 1 4C 5*10 5A 5*WAIT "),
        ("suzu", "", "6 2 3B 5*WAIT "),
    ] {
        let combo_at = |wait: u32| {
            let input = first.to_owned() + &round.replace("WAIT", &wait.to_string()).repeat(5);
            Fight::of(fighter).against("bruno").cornered().play(&input).longest_combo
        };
        // The input buffer covers the ticks between these.
        let longest = (16..64).step_by(4).map(combo_at).max().unwrap();
        assert!((1..=4).contains(&longest), "{fighter}, {round}: {longest} hits");
    }
}

#[test]
fn a_super_needs_a_stock_and_lands_on_everyone() {
    for fight in pairings() {
        let outcome = fight.meter(100).play("2 3 6 2 3 6A");
        assert!(outcome.mine[0] == "freeze" && outcome.dealt >= 250 && outcome.meter == 0, "{outcome:?}");
        assert!(!fight.meter(99).play("2 3 6 2 3 6A").mine.contains(&"freeze"));
    }
}

#[test]
fn c_and_d_blow_back_and_cancel_a_block_for_a_stock() {
    for fighter in FIGHTERS {
        lands(Fight::of(fighter), "5CD", "blowback");
        let blocking = Fight::of(fighter).rival("2D");
        lands(blocking.meter(100), "1*10 1CD", "guard_cancel_attack");
        assert!(!blocking.play("1*10 1CD").did("guard_cancel_attack"));
    }
}
