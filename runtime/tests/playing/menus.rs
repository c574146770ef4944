use crate::window::Window;
use crate::{JAB_PATH, add_fighter, quick_game, repository, scratch_game, write};
use egui_kittest::kittest::Queryable;
use kumite_engine::Input;
use kumite_runtime::player::{Launch, Lineup};

fn fighters(window: &Window) -> [String; 2] {
    window.harness.state().session().unwrap().rules().fighters.each_ref().map(|fighter| fighter.id.0.clone())
}

#[test]
fn a_pad_alone_goes_from_the_title_to_the_results_and_a_rematch() {
    let game = quick_game();
    add_fighter(game.path(), "target");
    let mut window = Window::title(game.path());
    window.plug(7);
    let mut seen = vec![window.screen()];
    window.pad(7, "down down");
    while window.screen() != "fight" {
        window.pad(7, "south");
        seen.push(window.screen());
        assert!(seen.len() < 12, "{seen:?}");
    }
    seen.dedup();
    assert_eq!(seen, ["title", "level", "fighters", "stages", "fight"]);
    assert_eq!(fighters(&window), ["probe", "target"]);
    window.pad(7, "start down south");
    assert!(window.screen() == "moves" && window.says("jab"));
    window.pad(7, "east start");
    (0..3000).for_each(|_| {
        if window.screen() == "fight" {
            window.pad(7, "west");
        }
    });
    window.until_it_says("Rematch");
    assert!(window.says("probe wins") && window.says("2000"), "damage stops at the health that there was");
    window.pad(7, "south");
    assert_eq!((window.screen(), window.state().round, window.state().sides[0].wins), ("fight", 1, 0));
}

#[test]
fn two_players_choose_at_once_and_never_look_alike() {
    let home = tempfile::tempdir().unwrap();
    let starter = kumite_runtime::GameFolder::open(&repository()).unwrap();
    starter.files_below("").for_each(|path| write(home.path(), &path, starter.read(&path).unwrap()));
    let mut window = Window::title(home.path());
    window.choose("Versus");
    // Both go to the third fighter, and take the palette that is offered.
    window.keys("KeyD ArrowRight KeyD KeyJ Numpad1 KeyJ Numpad1");
    window.choose("Harbor");
    assert_eq!(fighters(&window), ["bruno", "bruno"]);
    assert_eq!(*window.harness.state().session().unwrap().rules().stage.id, "harbor");
    window.harness.run_steps(120);
    window.keys("Escape");
    window.choose("Move list");
    assert!(window.says("Super moves") && window.says("Piledriver"));
    drop(window);
    assert_eq!(crate::replays::saved(home.path())[0].palettes(), [0, 1]);
}

#[test]
fn a_hundred_fighters_and_twenty_stages_can_all_be_reached() {
    let game = scratch_game();
    (0..99).for_each(|number| add_fighter(game.path(), &format!("z{number:02}")));
    let stage = "width = 600\nfloor = 24\nstart = 70\n";
    (0..19).for_each(|number| write(game.path(), &format!("stages/z{number:02}/stage.toml"), stage));
    let mut window = Window::title(game.path());
    window.choose("Training");
    assert!(!window.says("z98"));
    window.keys("ArrowLeft ArrowLeft");
    window.confirm_until("stages");
    window.choose("z18");
    assert_eq!(fighters(&window), ["z98", "z00"]);
    assert_eq!(*window.harness.state().session().unwrap().rules().stage.id, "z18");
}

#[test]
fn the_arcade_ladder_ends_with_the_games_last_opponent_and_a_champion() {
    let game = quick_game();
    ["second", "third", "the_boss"].into_iter().for_each(|id| add_fighter(game.path(), id));
    write(game.path(), "screens.toml", "format = 1\n[arcade]\nfights = 2\nlast = [\"the_boss\"]\n");
    let mut window = Window::title(game.path());
    window.confirm_until("ladder");
    let mut met = Vec::new();
    while window.screen() == "ladder" {
        assert!(window.says(&format!("Fight {} of 3", met.len() + 1)));
        window.choose("Fight");
        met.push(fighters(&window)[1].clone());
        window.win();
        window.choose("Next fight");
    }
    met[..2].sort();
    assert_eq!(met, ["second", "third", "the_boss"]);
    assert!(window.says("probe is the champion!"));
    window.keys("Enter");
    assert_eq!(window.screen(), "title");
}

#[test]
fn the_mouse_works_the_menus() {
    let game = scratch_game();
    let mut window = Window::title(game.path());
    for row in ["Options", "Whole-number scaling: Off"] {
        window.harness.get_by_label(row).click();
        window.harness.run_steps(4);
    }
    assert!(window.harness.state_mut().console().settings.whole_scaling);
}

#[test]
fn presses_in_the_pause_menu_never_reach_the_match() {
    let game = scratch_game();
    let mut window = Window::versus(game.path());
    window.keyboard.set("KeyA", true);
    window.harness.run_steps(20);
    window.keys("Escape");
    let paused = window.state().tick;
    window.keys("KeyS KeyW");
    // The button that resumes is still down when the match goes on.
    window.keyboard.set("KeyJ", true);
    window.harness.run_steps(10);
    let session = window.harness.state().session().unwrap();
    assert!(session.state().tick > paused);
    assert!((paused..=session.state().tick).all(|tick| session.inputs_at(tick).unwrap()[0] == Input::LEFT));
    window.keyboard.set("KeyJ", false);
    assert_eq!(window.jab("KeyJ", 1), 30, "{JAB_PATH} comes out on the next press");
}

#[test]
fn a_match_steps_both_ways() {
    let game = scratch_game();
    let mut window = Window::versus(game.path());
    window.harness.run_steps(20);
    let before = window.state().tick;
    window.keys("F3 F3 F2");
    window.harness.run_steps(5);
    assert_eq!(window.state().tick, before + 1);
}

#[test]
fn the_game_runs_at_one_speed_on_any_display_and_a_press_is_in_the_next_tick() {
    let game = scratch_game();
    for rate in [30, 60, 144, 240] {
        let mut window = Window::launch(game.path(), Launch::Versus(Lineup::default()), rate as f32);
        window.harness.step();
        let before = window.state().tick;
        window.keyboard.set("KeyJ", true);
        window.harness.run_steps(2 * rate);
        assert_eq!(window.state().tick - before, 120, "{rate} Hz");
        let session = window.harness.state().session().unwrap();
        assert_eq!(session.inputs_at(before + 1).unwrap()[0], Input::of_buttons(1), "{rate} Hz");
    }
}
