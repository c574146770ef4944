use crate::window::Window;
use crate::{JAB, JAB_PATH, scratch_game, write};

#[test]
fn a_saved_move_is_used_without_ending_the_match_and_a_broken_one_changes_nothing() {
    let game = scratch_game();
    let mut window = Window::versus(game.path());
    assert_eq!((window.jab("KeyJ", 1), window.jab("Numpad1", 0)), (30, 30));
    write(game.path(), JAB_PATH, JAB.replace("30", "55"));
    window.until_it_says("Reloaded");
    assert_eq!(window.jab("KeyJ", 1), 55);
    write(game.path(), JAB_PATH, JAB.replace("damage", "damge"));
    window.until_it_says(&format!("{JAB_PATH}:8"));
    assert_eq!(window.jab("KeyJ", 1), 55);
    assert_eq!(window.state().sides[1].health, 1000 - 30 - 55 - 55);
}

#[test]
fn a_broken_file_is_not_said_to_be_reloaded() {
    let game = scratch_game();
    let mut window = Window::versus(game.path());
    write(game.path(), ".swap", JAB.replace("damage", "damge"));
    std::fs::rename(game.path().join(".swap"), game.path().join(JAB_PATH)).unwrap();
    window.until_it_says(&format!("{JAB_PATH}:8"));
    assert!(!window.says("Reloaded"));
}

#[test]
fn a_save_by_rename_into_a_new_folder_is_noticed() {
    let game = scratch_game();
    std::fs::remove_dir_all(game.path().join("characters/probe/moves")).unwrap();
    let mut window = Window::versus(game.path());
    assert_eq!(window.jab("KeyJ", 1), 0);
    write(game.path(), "characters/probe/moves/.swap", JAB);
    std::fs::rename(game.path().join("characters/probe/moves/.swap"), game.path().join(JAB_PATH)).unwrap();
    window.until_it_says("Reloaded");
    assert_eq!(window.jab("KeyJ", 1), 30);
}

#[test]
fn a_game_that_is_broken_at_launch_starts_once_it_is_fixed() {
    let game = scratch_game();
    let good = std::fs::read_to_string(game.path().join("game.toml")).unwrap();
    write(game.path(), "game.toml", format!("<<<<<<< ours\n{good}"));
    let mut window = Window::versus(game.path());
    window.until_it_says("merge conflict");
    write(game.path(), "game.toml", good);
    window.until(|window| window.harness.state().session().is_some());
    assert_eq!(window.jab("KeyJ", 1), 30);
}

#[test]
fn a_new_fighter_appears_on_the_open_select_screen() {
    let game = scratch_game();
    let mut window = Window::title(game.path());
    window.choose("Versus");
    assert!(!window.says("Newcomer"));
    write(
        game.path(),
        "characters/new/fighter.toml",
        "format = 1\nname = \"Newcomer\"\nextends = \"common\"\n",
    );
    window.until_it_says("Newcomer");
}
