use kumite_engine::Input;
use kumite_runtime::Loader;
use kumite_runtime::keyboard::{KeyMap, Keyboard};

const A: Input = Input::of_buttons(1);

fn starter_keys() -> KeyMap {
    KeyMap::of(&Loader::open(&crate::repository()).unwrap().game().rules.as_ref().unwrap().file)
}

#[test]
fn each_player_has_its_own_keys_and_the_numpad_is_not_the_top_row() {
    let (keyboard, map) = (Keyboard::default(), starter_keys());
    ["KeyD", "KeyJ", "ArrowDown", "Numpad5", "Digit1"].into_iter().for_each(|code| keyboard.set(code, true));
    assert_eq!(keyboard.sample(&map), [Input::RIGHT | A, Input::DOWN | Input::of_buttons(8)]);
    keyboard.release_all();
    assert_eq!(keyboard.sample(&map), [Input::NONE; 2]);
}

#[test]
fn neither_a_tap_nor_a_gap_shorter_than_a_tick_is_lost() {
    let (keyboard, map) = (Keyboard::default(), starter_keys());
    [true, true, false, true].into_iter().for_each(|down| keyboard.set("KeyJ", down));
    assert_eq!([(); 4].map(|()| keyboard.sample(&map)[0]), [A, Input::NONE, A, A]);
}
