//! From keys and pads to the players' inputs in a match, and to presses in a menu.

mod bindings;
mod pad_events;
mod pads;
mod sdl_mapping;

pub use bindings::{Device, bound, label, rebind};
pub use pad_events::{PadEvent, PadTranslator};
pub use pads::Pads;
pub use sdl_mapping::find_mapping_line;

use crate::keyboard::{KeyMap, Keyboard};
use crate::settings::Settings;
use kumite_engine::data::{GameFile, Socd};
use kumite_engine::input::Opposites;
use kumite_engine::{Input, Slot};
use pads::{seat_prefix, split_code};

/// How long a direction is held in a menu before it repeats, and how often it then does.
const REPEAT_SECONDS: [f64; 2] = [0.4, 0.07];
/// How long after its last press a pad counts as in use. It outlasts the replay of a whole match.
const PAD_IDLE_SECONDS: f64 = 600.0;

/// What a press means outside a fight, or beside one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
    Pause,
    Boxes,
    StepBack,
    Step,
    Reset,
    SaveState,
    LoadState,
    Fullscreen,
}

/// The keys that mean the same in every game, unless a player is given them.
const FIXED_KEYS: [(&str, Action); 15] = [
    ("Enter", Action::Confirm),
    ("NumpadEnter", Action::Confirm),
    ("Space", Action::Confirm),
    ("Escape", Action::Back),
    ("ArrowUp", Action::Up),
    ("ArrowDown", Action::Down),
    ("ArrowLeft", Action::Left),
    ("ArrowRight", Action::Right),
    ("F1", Action::Boxes),
    ("F2", Action::StepBack),
    ("F3", Action::Step),
    ("F4", Action::Reset),
    ("F6", Action::SaveState),
    ("F7", Action::LoadState),
    ("F11", Action::Fullscreen),
];
const FIXED_BUTTONS: [(&str, Action); 6] = [
    ("south", Action::Confirm),
    ("east", Action::Back),
    ("start", Action::Pause),
    ("select", Action::Reset),
    ("left_click", Action::StepBack),
    ("right_click", Action::Step),
];
/// A player's own controls in a menu.
const OWN_CONTROLS: [(Input, Action); 6] = [
    (Input::UP, Action::Up),
    (Input::DOWN, Action::Down),
    (Input::LEFT, Action::Left),
    (Input::RIGHT, Action::Right),
    (Input::of_buttons(1), Action::Confirm),
    (Input::of_buttons(2), Action::Back),
];

/// What the screen on show wants of the controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listening {
    Menu,
    /// The players' own controls are the match's, and give no presses.
    Fight,
    /// Letters are typed, and give no presses.
    Text,
}

/// A key or pad button going down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Press {
    pub code: String,
    /// None for a key that is nobody's.
    pub by: Option<Slot>,
    pub action: Option<Action>,
}

impl Press {
    pub fn is_from_pad(&self) -> bool {
        split_code(&self.code).is_some()
    }
}

pub struct Controls {
    keyboard: Keyboard,
    pads: Pads,
    map: KeyMap,
    /// The player that each pad's seat is for.
    seats: [Slot; 2],
    dead_zone: f32,
    rules: [Option<Socd>; 2],
    opposites: [Opposites; 2],
    /// Buttons that went down in a menu, and so are not the match's until they have come up.
    muted: [u8; 2],
    /// The direction that is held in a menu, and when it next repeats.
    repeating: Option<(Press, f64)>,
    last_used: Device,
    pad_lost: bool,
    /// When a player last pressed a pad's button or tilted its stick, in seconds since launch.
    last_pad_press_time: Option<f64>,
}

impl Controls {
    pub fn new(keyboard: Keyboard, pads: Pads) -> Self {
        Self {
            keyboard,
            pads,
            map: KeyMap::default(),
            seats: Slot::BOTH,
            dead_zone: 1.0,
            rules: [None; 2],
            opposites: Default::default(),
            muted: [0; 2],
            repeating: None,
            last_used: Device::Keys,
            pad_lost: false,
            last_pad_press_time: None,
        }
    }

    pub fn configure(&mut self, game: &GameFile, settings: &Settings) {
        self.seats = if settings.swap_pads { [Slot::P2, Slot::P1] } else { Slot::BOTH };
        self.dead_zone = f32::from(settings.dead_zone.clamp(5, 90)) / 100.0;
        self.rules = settings.players.each_ref().map(|player| player.opposites);
        self.map = KeyMap::default();
        for (seat, slot) in self.seats.into_iter().enumerate() {
            self.map.bind(game, slot, "", &bound(game, settings, slot, Device::Keys));
            self.map.bind(game, slot, &seat_prefix(seat), &bound(game, settings, slot, Device::Pad));
        }
    }

    /// Reads the system's pads. Call it before each drawn frame.
    pub fn poll(&mut self) {
        for (id, event) in self.pads.poll() {
            self.pad_event(id, event);
        }
    }

    pub fn pad_event(&mut self, id: usize, event: PadEvent) {
        self.pad_lost |= self.pads.handle(id, event, self.dead_zone, &self.keyboard);
    }

    /// Whether a player's pad has been pulled since the last call.
    pub fn take_pad_lost(&mut self) -> bool {
        std::mem::take(&mut self.pad_lost)
    }

    /// Whether a pad has been used within [`PAD_IDLE_SECONDS`] of `now`.
    pub fn is_pad_in_use(&self, now: f64) -> bool {
        self.last_pad_press_time.is_some_and(|time| now - time < PAD_IDLE_SECONDS)
    }

    pub fn pad_name(&self, slot: Slot) -> Option<&str> {
        self.pads.name(usize::from(self.seats[1] == slot))
    }

    /// The oldest press that this kind of screen takes, or else the repeat of a held direction.
    pub fn next_press(&mut self, listening: Listening, now: f64) -> Option<Press> {
        while let Some(code) = self.keyboard.take_press() {
            self.last_used = if split_code(&code).is_some() { Device::Pad } else { Device::Keys };
            if self.last_used == Device::Pad {
                self.last_pad_press_time = Some(now);
            }
            if let Some(press) = self.read(code, listening) {
                let repeats =
                    matches!(press.action, Some(Action::Up | Action::Down | Action::Left | Action::Right));
                self.repeating = repeats.then(|| (press.clone(), now + REPEAT_SECONDS[0]));
                return Some(press);
            }
        }
        self.repeating
            .take_if(|(press, _)| listening == Listening::Fight || !self.keyboard.is_down(&press.code));
        let (press, due) = self.repeating.as_mut().filter(|(_, due)| now >= *due)?;
        *due = now + REPEAT_SECONDS[1];
        Some(press.clone())
    }

    /// The direction that is held has been taken for something else.
    pub fn stop_repeating(&mut self) {
        self.repeating = None;
    }

    fn read(&self, code: String, listening: Listening) -> Option<Press> {
        let (pad, held) = (split_code(&code), self.map.meaning(&code));
        let fixed =
            |table: &[(&str, Action)], name: &str| table.iter().find(|it| it.0 == name).map(|it| it.1);
        let own = held.and_then(|(_, input)| OWN_CONTROLS.iter().find(|it| it.0 == input)).map(|it| it.1);
        let action = match (pad, listening) {
            (_, Listening::Fight) if held.is_some() => return None,
            (None, Listening::Fight) if code == "Escape" => Some(Action::Pause),
            (None, Listening::Text) if code == "Space" => None,
            (None, Listening::Text) => fixed(&FIXED_KEYS, &code),
            // Enter confirms even as some player's button, so that no binding can lock the menus.
            (None, _) if code == "Enter" => Some(Action::Confirm),
            (None, _) => own.or(fixed(&FIXED_KEYS, &code)),
            (Some((_, button)), _) => match (fixed(&FIXED_BUTTONS, button), listening) {
                (Some(Action::Confirm | Action::Back), Listening::Fight) => return None,
                (Some(action), _) => Some(action),
                (None, _) => own.filter(|_| held.is_some_and(|(_, input)| input.buttons() == 0)),
            },
        };
        let by = pad.map(|(seat, _)| self.seats[seat]).or(held.map(|(slot, _)| slot));
        Some(Press { code, by, action })
    }

    /// What to press for an action, on whichever device was used last.
    pub fn hint(&self, action: Action) -> String {
        match (self.last_used, action) {
            (Device::Keys, Action::Pause) => label("Escape"),
            (device, _) => {
                let buttons = FIXED_BUTTONS.iter().filter(|_| device == Device::Pad);
                buttons.chain(&FIXED_KEYS).find(|it| it.1 == action).map(|it| label(it.0)).unwrap_or_default()
            }
        }
    }

    /// The key for one of a player's controls.
    pub fn key_label(&self, slot: Slot, input: Input) -> String {
        self.map.code_of(slot, input).map(label).unwrap_or_default()
    }

    /// Call it while a menu is up, so that what is pressed there never reaches the match.
    pub fn withhold(&mut self) {
        self.keyboard.forget_taps();
        self.muted = [u8::MAX; 2];
        self.sample();
    }

    /// What each player holds on the next tick.
    pub fn sample(&mut self) -> [Input; 2] {
        let held = self.keyboard.sample(&self.map);
        Slot::BOTH.map(|slot| {
            self.muted[slot] &= held[slot].buttons();
            let held = Input(held[slot].0 & !Input::of_buttons(self.muted[slot]).0);
            self.rules[slot].map_or(held, |rule| self.opposites[slot].clean(held, rule, rule))
        })
    }

    /// The same for a player alone, who may use either player's keys or pad.
    pub fn sample_either(&mut self) -> Input {
        let [first, second] = self.sample();
        first | second
    }
}
