//! Physical keys, and the players' inputs that they make.

use kumite_engine::data::{GameFile, Table, key_code};
use kumite_engine::{Input, Slot};
use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// With no menu to take them, as in the editor, older presses than these are dropped.
const WAITING_PRESSES: usize = 64;

/// The keys that are down, by their codes (`KeyW`, `Numpad1`); a pad's buttons are keys too. Clones share one state.
#[derive(Clone, Default)]
pub struct Keyboard(Arc<Mutex<Keys>>);

#[derive(Default)]
struct Keys {
    states: HashMap<String, KeyState>,
    /// Presses that no menu has taken, oldest first.
    presses: VecDeque<String>,
}

#[derive(Default)]
struct KeyState {
    /// As the last tick saw it.
    sampled: bool,
    /// How many times it has gone down or up since. Each gets a tick, so that no tap is lost.
    changes: u8,
}

impl KeyState {
    fn is_down(&self) -> bool {
        self.sampled != (self.changes % 2 == 1)
    }
}

/// Which input each key gives to each player.
#[derive(Clone, Debug, Default)]
pub struct KeyMap(Vec<(String, Slot, Input)>);

/// Everything that a player can hold, by its name in `[[keys]]`.
pub fn controls_of(game: &GameFile) -> impl Iterator<Item = (&str, Input)> {
    let stick = [("up", Input::UP), ("down", Input::DOWN), ("left", Input::LEFT), ("right", Input::RIGHT)];
    let buttons =
        game.buttons.iter().zip(0..8).map(|(name, bit)| (name.as_str(), Input::of_buttons(1 << bit)));
    stick.into_iter().chain(buttons)
}

/// The codes of the keys that the game gives each of a player's controls.
pub fn usual_keys(game: &GameFile, slot: Slot) -> Table<Vec<String>> {
    let keys = game.keys.get(slot as usize).into_iter().flatten();
    keys.map(|(control, names)| (control.clone(), names.iter().filter_map(|it| key_code(it)).collect()))
        .collect()
}

impl KeyMap {
    /// The game's own keys.
    pub fn of(game: &GameFile) -> Self {
        let mut map = Self::default();
        Slot::BOTH.into_iter().for_each(|slot| map.bind(game, slot, "", &usual_keys(game, slot)));
        map
    }

    /// Adds codes for a player's controls, each after `prefix`.
    pub fn bind(&mut self, game: &GameFile, slot: Slot, prefix: &str, codes: &Table<Vec<String>>) {
        for (control, input) in controls_of(game) {
            let codes = codes.get(control).into_iter().flatten();
            self.0.extend(codes.map(|code| (format!("{prefix}{code}"), slot, input)));
        }
    }

    /// Whose key this is, and what it holds.
    pub fn meaning(&self, code: &str) -> Option<(Slot, Input)> {
        self.0.iter().find(|(known, ..)| known == code).map(|&(_, slot, input)| (slot, input))
    }

    /// The first code that holds this for a player.
    pub fn code_of(&self, slot: Slot, input: Input) -> Option<&str> {
        self.0.iter().find(|binding| (binding.1, binding.2) == (slot, input)).map(|(code, ..)| code.as_str())
    }
}

impl Keyboard {
    fn keys(&self) -> MutexGuard<'_, Keys> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set(&self, code: &str, down: bool) {
        let Keys { states, presses } = &mut *self.keys();
        let key = states.entry(code.into()).or_default();
        if key.is_down() != down {
            presses.extend(down.then(|| code.into()));
            presses.drain(..presses.len().saturating_sub(WAITING_PRESSES));
            // More taps than these between two ticks would come out noticeably late.
            key.changes = if key.changes < 4 { key.changes + 1 } else { key.changes - 1 };
        }
    }

    pub fn is_down(&self, code: &str) -> bool {
        self.keys().states.get(code).is_some_and(KeyState::is_down)
    }

    /// The oldest press that has not been taken.
    pub fn take_press(&self) -> Option<String> {
        self.keys().presses.pop_front()
    }

    /// Lets go of every key whose code begins with this.
    pub fn release(&self, prefix: &str) {
        self.keys().states.retain(|code, _| !code.starts_with(prefix));
    }

    /// For when the window loses focus, and will not be told of releases.
    pub fn release_all(&self) {
        self.release("");
    }

    /// Forgets taps that no tick has seen, as when they were meant for something else.
    pub fn forget_taps(&self) {
        for key in self.keys().states.values_mut() {
            *key = KeyState { sampled: key.is_down(), changes: 0 };
        }
    }

    /// What each player holds on the next tick.
    pub fn sample(&self, map: &KeyMap) -> [Input; 2] {
        let keys = &mut self.keys().states;
        for key in keys.values_mut().filter(|key| key.changes > 0) {
            *key = KeyState { sampled: !key.sampled, changes: key.changes - 1 };
        }
        let mut inputs = [Input::NONE; 2];
        for (_, player, input) in
            map.0.iter().filter(|(code, ..)| keys.get(code).is_some_and(|key| key.sampled))
        {
            inputs[*player] |= *input;
        }
        inputs
    }
}
