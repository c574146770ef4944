//! Shortcuts, from the events that egui-winit makes of each system's and layout's keys.

use crate::support::{Desk, HEAVY_PATH};
use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use kumite::app::Page;

/// The digit row of French AZERTY, from 1 to 0, without Shift.
const AZERTY_DIGIT_ROW: &str = "&é\"'(-è_çà";

/// egui-winit reports the key that `character` names, or else `physical_key`.
fn press_character(desk: &mut Desk, modifiers: Modifiers, character: char, physical_key: Key) {
    let key = Key::from_name(&character.to_string()).unwrap_or(physical_key);
    for pressed in [true, false] {
        let event = Event::Key { key, physical_key: Some(physical_key), pressed, repeat: false, modifiers };
        desk.harness.event_modifiers(event, modifiers);
    }
    desk.settle();
}

fn press_azerty_digit(desk: &mut Desk, modifiers: Modifiers, digit: usize) {
    let character = AZERTY_DIGIT_ROW.chars().nth(digit - 1).unwrap();
    press_character(desk, modifiers, character, Key::from_name(&digit.to_string()).unwrap());
}

fn get_frame_sprites(desk: &Desk) -> Vec<String> {
    let table: toml::Table = desk.text(HEAVY_PATH).parse().unwrap();
    table["frames"].as_array().unwrap().iter().map(|frame| frame["sprite"].as_str().unwrap().into()).collect()
}

#[test]
fn azerty_digit_row_selects_pages_and_tools() {
    let mut desk = Desk::on("probe", "heavy");
    for (digit, expected) in [(4, Page::Fighter), (6, Page::Game), (2, Page::FrameData), (1, Page::Move)] {
        press_azerty_digit(&mut desk, Modifiers::COMMAND, digit);
        assert_eq!((desk.editor().selection.page, desk.harness.ctx.zoom_factor()), (expected, 1.0));
    }
    for (digit, tool) in [(4, "Draw throw box"), (6, "Draw parry box")] {
        press_azerty_digit(&mut desk, Modifiers::NONE, digit);
        assert_eq!(desk.harness.get_by_label(tool).accesskit_node().toggled(), Some(true.into()), "{tool}");
    }
}

#[test]
fn azerty_punctuation_keeps_its_shortcuts() {
    let mut desk = Desk::on("probe", "heavy");
    // AltGr is no modifier to egui.
    press_character(&mut desk, Modifiers::NONE, '[', Key::Num5);
    assert!(desk.text(HEAVY_PATH).contains("ticks = 6"));
    press_character(&mut desk, Modifiers::SHIFT, '.', Key::Comma);
    assert_eq!(desk.editor().selection.frame, 1);
    desk.press(Modifiers::ALT, Key::ArrowLeft);
    assert_eq!(get_frame_sprites(&desk), ["idle:1", "idle:0", "idle:2"]);
}

#[test]
fn shift_delete_on_windows_deletes_frame_and_keeps_clipboard() {
    let mut desk = Desk::on("probe", "heavy");
    desk.harness.event_modifiers(Event::Copy, Modifiers::COMMAND);
    desk.key(Key::Period);
    desk.ctrl(Key::A);
    // A quick press arrives whole within one frame.
    let [pressed, released] = [Modifiers::SHIFT, Modifiers::NONE].map(Event::ModifiersChanged);
    desk.harness.input_mut().events.extend([pressed, Event::Cut, released]);
    desk.settle();
    assert_eq!(get_frame_sprites(&desk), ["idle:0", "idle:2"]);
    desk.harness.event_modifiers(Event::Paste("frames".into()), Modifiers::COMMAND);
    desk.settle();
    assert_eq!(get_frame_sprites(&desk), ["idle:0", "idle:2", "idle:0"]);
}
