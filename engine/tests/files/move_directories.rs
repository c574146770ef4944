//! Subdirectories of `moves/`.

use crate::game::{JAB, files, move_of, versus};

#[test]
fn moves_load_from_any_depth_and_override_inherited_ones() {
    let game =
        files().with_move("normals/light/jab", JAB).with_move("movement/roll", "extends = 'roll'\ncost = 5");
    let rules = game.rules();
    assert_eq!(game.compile().diagnostics.len(), 0);
    assert_eq!((move_of(&rules, "jab").hits[0].damage, move_of(&rules, "roll").cost), (30, 5));
}

#[test]
fn of_two_files_with_one_id_the_shallower_is_used_and_the_other_reported() {
    let game = files().with_move("backup/Jab", &JAB.replace("30", "99")).with_move("jab", JAB);
    let warning = game.problem();
    assert!(!warning.is_error() && warning.file.ends_with("backup/Jab.toml"), "{warning}");
    assert_eq!(move_of(&versus(&game.compile()), "jab").hits[0].damage, 30);
}
