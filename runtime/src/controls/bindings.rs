//! Which keys and pad buttons a player has: the game's, with the player's own changes over them.

use super::pads::{split_code, usual_direction};
use crate::keyboard::{controls_of, usual_keys};
use crate::settings::Settings;
use kumite_engine::Slot;
use kumite_engine::data::{GameFile, PadButton, Table, key_code, short_key_name};

/// What a player holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Keys,
    Pad,
}

/// The codes for each of a player's controls. A pad's are without its seat.
pub fn bound(game: &GameFile, settings: &Settings, slot: Slot, device: Device) -> Table<Vec<String>> {
    let own = &settings.players[slot];
    let (mut codes, changed) = match device {
        Device::Keys => (usual_keys(game, slot), &own.keys),
        Device::Pad => (usual_pad(game), &own.pad),
    };
    // The file may have been typed by hand.
    let spelled = |code: &String| match device {
        Device::Keys => key_code(code),
        Device::Pad => Some(code.trim().to_lowercase().replace(' ', "_")),
    };
    for (written, own) in changed {
        let alike = controls_of(game).map(|it| it.0).filter(|it| it.eq_ignore_ascii_case(written));
        if let Some(control) = alike.min_by_key(|it| it != written) {
            codes.insert(control.into(), own.iter().filter_map(spelled).collect());
        }
    }
    codes
}

fn usual_pad(game: &GameFile) -> Table<Vec<String>> {
    let mut spare = PadButton::ALL.iter().filter(|button| game.pad.values().all(|given| given != *button));
    let codes = controls_of(game).map(|(control, input)| match input.buttons() {
        0 => (control.into(), usual_direction(control)),
        _ => {
            let button = game.pad.get(control).or_else(|| spare.next());
            (control.into(), Vec::from_iter(button.map(|button| button.word().into())))
        }
    });
    codes.collect()
}

/// Gives a control this key or pad button, and says whether it can have it. A control that had it takes the
/// old one in exchange, so that none is left with nothing and no key does two things.
pub fn rebind(game: &GameFile, settings: &mut Settings, (slot, control): (Slot, &str), code: &str) -> bool {
    let (device, code, sharers) = match split_code(code) {
        Some((_, "start" | "select")) => return false,
        Some((_, button)) => (Device::Pad, button, vec![slot]),
        None if key_code(code).is_some() => (Device::Keys, code, Slot::BOTH.to_vec()),
        None => return false,
    };
    let old = bound(game, settings, slot, device).shift_remove(control).unwrap_or_default();
    if old.iter().any(|known| known == code) {
        return true;
    }
    let mut changes = vec![(slot, control.to_owned(), vec![code.to_owned()])];
    for sharer in sharers {
        for (other, mut codes) in bound(game, settings, sharer, device) {
            if codes.extract_if(.., |known| known == code).count() > 0 {
                changes.push((sharer, other, if codes.is_empty() { old.clone() } else { codes }));
            }
        }
    }
    for (slot, control, codes) in changes {
        let own = &mut settings.players[slot];
        if device == Device::Keys { &mut own.keys } else { &mut own.pad }.insert(control, codes);
    }
    true
}

/// A key or a pad button, as a player is told it.
pub fn label(code: &str) -> String {
    let name = split_code(code).map_or(short_key_name(code), |(_, button)| button);
    let name = name.replace("Numpad", "Num ").replace("Escape", "Esc").replace('_', " ");
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
