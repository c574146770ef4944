//! Correcting the key events that the window reports, so that shortcuts work on every system and layout.

use super::Command;
use egui::{Context, Event, Key, Modifiers};

/// Must be called once a frame, before any shortcut is read. `previous_modifiers` are those of the last frame.
pub(super) fn normalize_key_events(context: &Context, previous_modifiers: &mut Modifiers) {
    let is_typing = context.text_edit_focused();
    context.input_mut(|input| {
        let mut modifiers = std::mem::replace(previous_modifiers, input.modifiers);
        for event in &mut input.events {
            match event {
                Event::ModifiersChanged(changed) => modifiers = *changed,
                // On Windows, egui-winit reports Shift+Delete as `Cut`, which is what it means only in a text field.
                Event::Cut if modifiers.shift_only() && !is_typing => {
                    *event = Event::Key {
                        key: Key::Delete,
                        physical_key: None,
                        pressed: true,
                        repeat: false,
                        modifiers,
                    };
                }
                Event::Key { key, physical_key: Some(physical_key), modifiers, .. }
                    if is_meant_as_digit(*key, *physical_key, *modifiers) =>
                {
                    *key = *physical_key;
                }
                _ => {}
            }
        }
    });
}

/// On AZERTY and other layouts the digit row types punctuation without Shift. Such a key stands for its digit, unless
/// the character that it typed is a shortcut, as `[` is with AltGr+5.
fn is_meant_as_digit(key: Key, physical_key: Key, modifiers: Modifiers) -> bool {
    let is_digit = |key: Key| key.name().parse::<u8>().is_ok();
    let has_shortcut = || {
        let mut shortcuts = Command::all().filter_map(Command::shortcut);
        shortcuts.any(|(shortcut, _)| {
            shortcut.logical_key == key && modifiers.cmd_ctrl_matches(shortcut.modifiers)
        })
    };
    is_digit(physical_key) && !is_digit(key) && !modifiers.shift && !has_shortcut()
}
