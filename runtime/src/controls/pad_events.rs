//! Translates gilrs's events into [`PadEvent`]s.

use super::sdl_mapping::{SdlMapping, find_mapping_line};
use gilrs::ev::{AxisOrBtn, Code};
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs, GilrsBuilder, MappingSource};
use kumite_engine::data::PadButton;
use std::collections::HashMap;

/// The fractions of its travel at which an analog button is pressed, and then released.
const PRESS_THRESHOLD: f32 = 0.6;
const RELEASE_THRESHOLD: f32 = 0.45;
const STICK_AXES: [Axis; 4] = [Axis::LeftStickX, Axis::LeftStickY, Axis::RightStickX, Axis::RightStickY];

/// What a pad does.
#[derive(Clone, Debug, PartialEq)]
pub enum PadEvent {
    Plugged {
        name: String,
        /// False for a device that may be a wheel, pedals or a throttle.
        is_known_pad: bool,
    },
    Unplugged,
    Button {
        name: String,
        down: bool,
    },
    /// `stick` is 0 for the left and 1 for the right; `axis` is 0 for x and 1 for y, which is up.
    Tilt {
        stick: usize,
        axis: usize,
        value: f32,
    },
}

/// Translates one device's events, which must have passed through none of gilrs's filters.
pub struct PadTranslator {
    name: String,
    mapping: SdlMapping,
    is_known_pad: bool,
    /// The buttons that an axis or a hat holds down.
    held_buttons: Vec<Button>,
}

impl PadTranslator {
    /// `mapping_line` is the device's line in SDL's database.
    pub fn new(name: &str, mapping_line: Option<&str>) -> Self {
        let mapping = SdlMapping::parse(mapping_line);
        // The database also has a throttle and a foot rudder, with no face buttons.
        let is_known_pad = mapping.has_target(AxisOrBtn::Btn(Button::South));
        Self { name: name.into(), mapping, is_known_pad, held_buttons: Vec::new() }
    }

    fn from_device(gilrs: &Gilrs, id: GamepadId) -> Self {
        let device = gilrs.gamepad(id);
        // A browser applies its own mappings.
        let is_mapped =
            !cfg!(target_arch = "wasm32") && device.mapping_source() == MappingSource::SdlMappings;
        let mapping_line = is_mapped.then(|| find_mapping_line(gilrs, device.uuid())).flatten();
        let mut translator = Self::new(device.name(), mapping_line.as_deref());
        // gilrs gives the nil UUID to what Windows classes as a gamepad, and Chrome marks one in its name.
        translator.is_known_pad |=
            cfg!(windows) && device.uuid() == [0; 16] || device.name().contains("STANDARD GAMEPAD");
        translator
    }

    pub fn translate(&mut self, event: EventType) -> Vec<PadEvent> {
        match event {
            EventType::Connected => {
                vec![PadEvent::Plugged { name: self.name.clone(), is_known_pad: self.is_known_pad }]
            }
            EventType::Disconnected => vec![PadEvent::Unplugged],
            EventType::ButtonPressed(button, code) | EventType::ButtonReleased(button, code)
                if self.mapping.find_bindings(AxisOrBtn::Btn(button)).is_empty() =>
            {
                vec![create_button_event(button, code, matches!(event, EventType::ButtonPressed(..)))]
            }
            EventType::ButtonChanged(button, value, code) => {
                self.apply_bindings(AxisOrBtn::Btn(button), value * 2.0 - 1.0, code).unwrap_or_default()
            }
            // gilrs reports both of the buttons as the positive direction.
            EventType::AxisChanged(axis, value, code) if self.mapping.is_made_of_buttons(axis) => {
                vec![create_button_event(Button::Unknown, code, value != 0.0)]
            }
            EventType::AxisChanged(axis, value, code) => self
                .apply_bindings(AxisOrBtn::Axis(axis), flip_vertical(axis, value), code)
                .unwrap_or_else(|| Vec::from_iter(create_tilt_event(axis, value))),
            _ => Vec::new(),
        }
    }

    /// The events for the axis or hat that gilrs reports as `element`, or None if it has no bindings.
    fn apply_bindings(&mut self, element: AxisOrBtn, position: f32, code: Code) -> Option<Vec<PadEvent>> {
        let (bindings, mut events) = (self.mapping.find_bindings(element), Vec::new());
        for binding in &bindings {
            let AxisOrBtn::Btn(button) = binding.target else { continue };
            let was_down = self.held_buttons.contains(&button);
            let threshold = if was_down { RELEASE_THRESHOLD } else { PRESS_THRESHOLD };
            let is_down = binding.compute_value(position) > threshold;
            if is_down != was_down {
                self.held_buttons.retain(|&held| held != button);
                self.held_buttons.extend(is_down.then_some(button));
                events.push(create_button_event(button, code, is_down));
            }
        }
        for axis in STICK_AXES {
            let halves = bindings.iter().filter(|binding| binding.target == AxisOrBtn::Axis(axis));
            let value = halves.map(|binding| binding.compute_value(position)).reduce(|sum, half| sum + half);
            events.extend(value.and_then(|value| create_tilt_event(axis, flip_vertical(axis, value))));
        }
        (!bindings.is_empty()).then_some(events)
    }
}

/// Converts between SDL's axes, where down is positive, and gilrs's, where up is.
fn flip_vertical(axis: Axis, value: f32) -> f32 {
    if matches!(axis, Axis::LeftStickY | Axis::RightStickY | Axis::DPadY) { -value } else { value }
}

fn create_tilt_event(axis: Axis, value: f32) -> Option<PadEvent> {
    let index = STICK_AXES.iter().position(|known| *known == axis)?;
    Some(PadEvent::Tilt { stick: index / 2, axis: index % 2, value })
}

fn create_button_event(button: Button, code: Code, down: bool) -> PadEvent {
    let name = get_button_name(button).map_or_else(|| format!("button_{}", code.into_u32()), String::from);
    PadEvent::Button { name, down }
}

fn get_button_name(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::West => PadButton::West.word(),
        Button::South => PadButton::South.word(),
        Button::North => PadButton::North.word(),
        Button::East => PadButton::East.word(),
        Button::RightTrigger => PadButton::RightShoulder.word(),
        Button::RightTrigger2 => PadButton::RightTrigger.word(),
        Button::LeftTrigger => PadButton::LeftShoulder.word(),
        Button::LeftTrigger2 => PadButton::LeftTrigger.word(),
        Button::DPadUp => "up",
        Button::DPadDown => "down",
        Button::DPadLeft => "left",
        Button::DPadRight => "right",
        Button::Start => "start",
        Button::Select => "select",
        Button::LeftThumb => "left_click",
        Button::RightThumb => "right_click",
        Button::C | Button::Z | Button::Mode | Button::Unknown => return None,
    })
}

/// The system's game controllers.
pub(super) struct SystemPads {
    gilrs: Gilrs,
    translators: HashMap<usize, PadTranslator>,
}

impl SystemPads {
    /// None where the system offers none.
    pub fn open() -> Option<Self> {
        // The dead-zone filter would drop the negative end of an axis that is mapped to a button.
        let mut gilrs = GilrsBuilder::new().with_default_filters(false).build().ok()?;
        // Devices that are present at launch get no event of their own.
        for id in Vec::from_iter(gilrs.gamepads().map(|(id, _)| id)) {
            gilrs.insert_event(gilrs::Event::new(id, EventType::Connected));
        }
        Some(Self { gilrs, translators: HashMap::new() })
    }

    /// The events since the last call, each with its device's id.
    pub fn poll_events(&mut self) -> Vec<(usize, PadEvent)> {
        let mut events = Vec::new();
        while let Some(gilrs::Event { id, event, .. }) = self.gilrs.next_event() {
            if event == EventType::Connected {
                self.translators.insert(id.into(), PadTranslator::from_device(&self.gilrs, id));
            }
            let translated = self.translators.get_mut(&id.into()).map(|it| it.translate(event));
            events.extend(translated.into_iter().flatten().map(|event| (id.into(), event)));
        }
        events
    }
}
