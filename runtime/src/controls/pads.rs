//! Pads and arcade sticks. Each has a seat, and its buttons and tilts become keys such as `Pad1.south`.

use super::pad_events::{PadEvent, SystemPads};
use crate::keyboard::Keyboard;
use kumite_engine::data::PadButton;

/// Each of the eight directions has an equal slice of the circle: this is the sine of half of one.
const SLICE_EDGE: f32 = 0.383;
/// A tilt that counts goes on counting down to this share of the dead zone, so that it cannot flicker.
const LETTING_GO: f32 = 0.85;
const STICKS: [&str; 2] = ["stick", "right_stick"];
/// The buttons that gilrs makes from the axes of an unknown device. A pedal at rest can hold one down.
const ANALOG_BUTTONS: [PadButton; 4] =
    [PadButton::LeftShoulder, PadButton::RightShoulder, PadButton::LeftTrigger, PadButton::RightTrigger];

/// What the codes of a seat's pad begin with.
pub fn seat_prefix(seat: usize) -> String {
    format!("Pad{}.", seat + 1)
}

/// The seat and the button of a pad's code.
pub fn split_code(code: &str) -> Option<(usize, &str)> {
    (0..2).find_map(|seat| Some((seat, code.strip_prefix(&seat_prefix(seat))?)))
}

struct Seated {
    id: usize,
    name: String,
    plugged: bool,
    /// Whether one of its buttons has been pressed.
    is_used: bool,
    tilts: [[f32; 2]; 2],
    tilted: [bool; 2],
}

#[derive(Default)]
pub struct Pads {
    /// None where the system offers no pads.
    system: Option<SystemPads>,
    seats: [Option<Seated>; 2],
    /// The ids and names of the connected devices that no player has.
    unassigned: Vec<(usize, String)>,
}

impl Pads {
    /// Listens to the system's pads.
    pub fn of_system() -> Self {
        Self { system: SystemPads::open(), ..Self::default() }
    }

    /// What the system's pads have done since the last call, each with its id. Those that were there at launch are
    /// plugged in on the first.
    pub(super) fn poll(&mut self) -> Vec<(usize, PadEvent)> {
        self.system.as_mut().map(SystemPads::poll_events).unwrap_or_default()
    }

    /// The name of the pad in a seat.
    pub fn name(&self, seat: usize) -> Option<&str> {
        self.seats[seat].as_ref().filter(|seated| seated.plugged).map(|seated| seated.name.as_str())
    }

    fn find_player_index(&self, predicate: impl Fn(&Seated) -> bool) -> Option<usize> {
        self.seats.iter().position(|pad| pad.as_ref().is_some_and(&predicate))
    }

    /// The index of a player whose pad was unplugged, or else of one who has none.
    fn find_free_player_index(&self) -> Option<usize> {
        self.find_player_index(|pad| !pad.plugged).or_else(|| self.seats.iter().position(Option::is_none))
    }

    /// Gives the unassigned device `id` to a player. A connected device that the player had becomes unassigned.
    fn assign_device(&mut self, id: usize, player_index: usize, keyboard: &Keyboard) {
        let Some((id, name)) = self.unassigned.extract_if(.., |device| device.0 == id).last() else { return };
        let pad =
            Seated { id, name, plugged: true, is_used: false, tilts: [[0.0; 2]; 2], tilted: [false; 2] };
        let replaced = self.seats[player_index].replace(pad).filter(|pad| pad.plugged);
        self.unassigned.extend(replaced.map(|pad| (pad.id, pad.name)));
        keyboard.release(&seat_prefix(player_index));
    }

    /// A pad that is reconnected returns to its player, and a known pad goes to a free one. Any other device
    /// waits for a button press, which then also displaces a device that nobody has used.
    fn update_assignments(&mut self, id: usize, event: &PadEvent, keyboard: &Keyboard) {
        let assigned_index = self.find_player_index(|pad| pad.id == id && pad.plugged);
        let is_press = matches!(event, PadEvent::Button { name, down: true }
            if ANALOG_BUTTONS.iter().all(|button| button.word() != name));
        let player_index = match event {
            PadEvent::Plugged { name, is_known_pad } if assigned_index.is_none() => {
                self.unassigned.push((id, name.clone()));
                self.find_player_index(|pad| pad.id == id && pad.name == *name)
                    .or_else(|| self.find_player_index(|pad| !pad.plugged && pad.name == *name))
                    .or_else(|| self.find_free_player_index().filter(|_| *is_known_pad))
            }
            PadEvent::Unplugged => return self.unassigned.retain(|device| device.0 != id),
            _ if is_press && assigned_index.is_none() => {
                self.find_free_player_index().or_else(|| self.find_player_index(|pad| !pad.is_used))
            }
            _ => None,
        };
        if let Some(index) = player_index {
            self.assign_device(id, index, keyboard);
        }
        self.seats.iter_mut().flatten().for_each(|pad| pad.is_used |= is_press && pad.id == id);
    }

    /// Says whether a player has lost a pad.
    pub(super) fn handle(&mut self, id: usize, event: PadEvent, dead_zone: f32, keyboard: &Keyboard) -> bool {
        self.update_assignments(id, &event, keyboard);
        let mut seats = self.seats.iter_mut().enumerate().filter_map(|(seat, it)| Some((seat, it.as_mut()?)));
        let Some((seat, pad)) = seats.find(|(_, pad)| pad.id == id && pad.plugged) else { return false };
        let prefix = seat_prefix(seat);
        match event {
            PadEvent::Plugged { .. } => {}
            PadEvent::Unplugged => {
                pad.plugged = false;
                keyboard.release(&prefix);
            }
            PadEvent::Button { name, down } => keyboard.set(&(prefix + &name), down),
            PadEvent::Tilt { stick, axis, value } => {
                pad.tilts[stick][axis] = value;
                let [x, y] = pad.tilts[stick];
                let (length, share) = (x.hypot(y), if pad.tilted[stick] { LETTING_GO } else { 1.0 });
                pad.tilted[stick] = length > dead_zone * share;
                for (way, amount) in [("up", y), ("down", -y), ("left", -x), ("right", x)] {
                    let held = pad.tilted[stick] && amount > length * SLICE_EDGE;
                    keyboard.set(&format!("{prefix}{}_{way}", STICKS[stick]), held);
                }
            }
        }
        !pad.plugged
    }
}

/// The d-pad and both sticks, since an arcade stick can pose as any of them.
pub(super) fn usual_direction(way: &str) -> Vec<String> {
    [way.into()].into_iter().chain(STICKS.map(|stick| format!("{stick}_{way}"))).collect()
}
