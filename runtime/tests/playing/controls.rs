use crate::window::Window;
use crate::{repository, scratch_game, write};
use kumite_engine::Input;
use kumite_engine::data::Socd;
use kumite_runtime::Loader;
use kumite_runtime::controls::{Controls, PadEvent, Pads};
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::settings::Settings;
use kumite_runtime::store::Store;

const A: Input = Input::of_buttons(1);

pub fn controls(settings: &Settings) -> (Controls, Keyboard) {
    let keyboard = Keyboard::default();
    let mut controls = Controls::new(keyboard.clone(), Pads::default());
    controls.configure(&Loader::open(&repository()).unwrap().game().rules.as_ref().unwrap().file, settings);
    (controls, keyboard)
}

fn plugged(name: &str) -> PadEvent {
    PadEvent::Plugged { name: name.into(), is_known_pad: true }
}

fn down(name: &str) -> PadEvent {
    PadEvent::Button { name: name.into(), down: true }
}

#[test]
fn a_pad_that_is_pulled_lets_go_and_comes_back_to_the_same_player() {
    let (mut controls, _) = controls(&Settings::default());
    [(4, plugged("Pad")), (9, plugged("Stick")), (9, down("west"))]
        .into_iter()
        .for_each(|(id, it)| controls.pad_event(id, it));
    assert_eq!(controls.sample(), [Input::NONE, A]);
    [4, 9].into_iter().for_each(|id| controls.pad_event(id, PadEvent::Unplugged));
    assert!(controls.take_pad_lost());
    assert_eq!(controls.sample(), [Input::NONE; 2]);
    // Under a new id, and before the other.
    [(12, plugged("Stick")), (12, down("west"))]
        .into_iter()
        .for_each(|(id, event)| controls.pad_event(id, event));
    assert_eq!(controls.sample(), [Input::NONE, A]);
    [(13, plugged("Another")), (13, down("left"))]
        .into_iter()
        .for_each(|(id, event)| controls.pad_event(id, event));
    assert_eq!(controls.sample(), [Input::LEFT, A]);
}

#[test]
fn a_stick_has_a_dead_zone_and_eight_ways_and_works_with_the_d_pad() {
    let (mut controls, _) = controls(&Settings::default());
    controls.pad_event(0, plugged("Pad"));
    let mut tilt = |x: f32, y: f32| {
        [x, y]
            .into_iter()
            .enumerate()
            .for_each(|(axis, value)| controls.pad_event(0, PadEvent::Tilt { stick: 0, axis, value }));
        [(); 4].map(|()| controls.sample()[0])[3]
    };
    assert_eq!(tilt(0.3, 0.2), Input::NONE);
    assert_eq!(tilt(0.9, 0.3), Input::RIGHT);
    assert_eq!(tilt(0.37, 0.0), Input::RIGHT, "it does not flicker at the dead zone's edge");
    assert_eq!(tilt(0.0, 0.0), Input::NONE);
    assert_eq!(tilt(-0.35, -0.35), Input::LEFT | Input::DOWN);
    assert_eq!(tilt(0.0, -1.0), Input::DOWN);
    controls.pad_event(0, down("right"));
    assert_eq!(controls.sample()[0], Input::DOWN | Input::RIGHT);
}

#[test]
fn each_player_chooses_what_opposite_directions_give() {
    let mut settings = Settings::default();
    settings.players[0].opposites = Some(Socd::Last);
    let (mut controls, keyboard) = controls(&settings);
    ["KeyA", "ArrowLeft"].into_iter().for_each(|code| keyboard.set(code, true));
    controls.sample();
    ["KeyD", "ArrowRight"].into_iter().for_each(|code| keyboard.set(code, true));
    assert_eq!(controls.sample(), [Input::RIGHT, Input::LEFT | Input::RIGHT]);
}

#[test]
fn rebinding_swaps_a_taken_key_and_lasts_until_the_next_run() {
    let game = scratch_game();
    let mut window = Window::title(game.path());
    window.plug(0);
    window.choose("Options");
    window.go_to("Music");
    window.keys("ArrowLeft ArrowLeft");
    window.choose("Controls: Player 1");
    window.choose("A:");
    window.keys("Numpad1 Enter");
    window.pad(0, "east");
    assert!(window.says("A: Num 1    /    pad: East") && window.says("D: I    /    pad: West"));
    window.keys("Enter Escape");
    assert!(window.screen() == "controls" && window.says("A: Num 1"), "Escape only cancels the wait");
    drop(window);

    let mut window = Window::versus(game.path());
    assert_eq!(window.harness.state_mut().console().settings.volume.music, 80);
    assert_eq!((window.jab("Digit1", 1), window.jab("Numpad1", 1), window.jab("KeyJ", 0)), (0, 30, 30));
}

#[test]
fn a_match_pauses_when_a_pad_is_pulled() {
    let game = scratch_game();
    let mut window = Window::versus(game.path());
    window.plug(0);
    window.harness.step();
    window.pad_event(0, PadEvent::Unplugged);
    window.until_it_says("A pad was unplugged");
}

#[test]
fn bindings_typed_by_hand_work_in_any_case_and_a_key_that_there_is_not_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let load = |keys: &str| {
        let text = format!("[[players]]\nkeys = {keys}\npad.B = ['Left Trigger']\n[[players]]");
        write(folder.path(), "settings.toml", text);
        Settings::load(&Store::at(folder.path()))
    };
    let (mut controls, keyboard) = controls(&load("{ a = ['u'], Up = ['space'] }").unwrap());
    ["KeyU", "Space", "Pad1.left_trigger"].into_iter().for_each(|code| keyboard.set(code, true));
    assert_eq!(controls.sample()[0], Input::UP | Input::of_buttons(3));
    assert!(load("{ A = ['Spcae'] }").unwrap_err().to_string().contains("no key is called `Spcae`"));
}
