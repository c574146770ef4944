//! Names of physical keys, as browsers and winit spell them, and of pad buttons.

use super::words;

words! {
    /// A button of a pad or arcade stick, by its place.
    pub enum PadButton {
        /// The left of the four face buttons.
        West = "west",
        /// The lowest.
        South = "south",
        /// The highest.
        North = "north",
        /// The right.
        East = "east",
        /// R1 or RB.
        RightShoulder = "right_shoulder",
        /// R2 or RT.
        RightTrigger = "right_trigger",
        /// L1 or LB.
        LeftShoulder = "left_shoulder",
        /// L2 or LT.
        LeftTrigger = "left_trigger",
    }
}

const NAMED: &str = "ArrowUp ArrowDown ArrowLeft ArrowRight Space Enter Tab Backspace ShiftLeft \
    ShiftRight ControlLeft ControlRight AltLeft AltRight CapsLock Comma Period Slash Semicolon \
    Quote BracketLeft BracketRight Backslash Backquote Minus Equal IntlBackslash Insert Delete \
    Home End PageUp PageDown NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal \
    NumpadEnter";

/// Every key that a game may bind.
pub fn key_codes() -> impl Iterator<Item = String> {
    let letters = ('A'..='Z').map(|letter| format!("Key{letter}"));
    let digits = (0..10).flat_map(|digit| [format!("Digit{digit}"), format!("Numpad{digit}")]);
    letters.chain(digits).chain(NAMED.split(' ').map(str::to_owned))
}

/// The code for a name as people type it: `w`, `1`, `Up` and `Numpad 1` all serve.
pub fn key_code(name: &str) -> Option<String> {
    let name = name.replace(' ', "");
    key_codes()
        .find(|code| code.eq_ignore_ascii_case(&name) || short_key_name(code).eq_ignore_ascii_case(&name))
}

/// A code as it is printed on the key.
pub fn short_key_name(code: &str) -> &str {
    ["Key", "Digit", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(code)
}
