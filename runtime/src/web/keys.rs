//! The browser's physical keys, which have the same codes as a native window's.

use super::listen;
use crate::keyboard::Keyboard;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlInputElement, KeyboardEvent, Window};

pub(super) fn tap(window: &Window, keyboard: &Keyboard) {
    for (name, down) in [("keydown", true), ("keyup", false)] {
        let keyboard = keyboard.clone();
        listen(window, name, move |event| {
            // A form's autofill sends events of these names that are not of any key.
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            if event.key() == "Meta" {
                // macOS reports no release of a key that was let go while Command was down.
                keyboard.release_all();
            } else if !event.repeat() {
                keyboard.set(&event.code(), down);
            }
            if !is_for_the_browser(event) {
                event.prevent_default();
            }
        });
    }
    let keyboard = keyboard.clone();
    let on = window.clone();
    listen(window, "blur", move |event: Event| {
        // Focus also moves within the page, to eframe's text field and back.
        if event.target().as_ref() == Some(on.as_ref()) {
            keyboard.release_all();
        }
    });
}

/// Any other key may be one of the game's, and must not also scroll the page or open a search.
fn is_for_the_browser(event: &KeyboardEvent) -> bool {
    let is_typed = event.target().is_some_and(|target| target.has_type::<HtmlInputElement>());
    is_typed || event.ctrl_key() || event.meta_key() || matches!(&*event.code(), "F5" | "F12")
}
