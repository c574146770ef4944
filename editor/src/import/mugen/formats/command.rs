//! The `command =` line of a `.cmd` file: `~D, DF, F, x+y`.

use kumite_engine::limits;

/// MUGEN's buttons. Ikemen GO adds `d` and `w`.
pub const BUTTONS: &str = "xyzabcsdw";
/// Holding a direction for this long before letting go is a charge.
const CHARGE_TICKS: u32 = 20;

/// Some of [`BUTTONS`], as bits.
pub type Buttons = u16;

/// Some numpad directions, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Directions(pub u16);

impl Directions {
    pub const ANY: Self = Self(0b11_1111_1110);

    pub fn has(self, direction: u8) -> bool {
        self.0 >> direction & 1 != 0
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// True for as long as all of it is held.
    Held {
        directions: Directions,
        buttons: Buttons,
    },
    Pressed(Press),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Press {
    /// Numpad directions, in order.
    pub motion: Vec<u8>,
    /// Whether the first of them is held for a while.
    pub charged: bool,
    /// What is held at the end.
    pub directions: Directions,
    pub buttons: Buttons,
    pub released: bool,
    /// How many times the buttons are pressed.
    pub presses: usize,
}

/// What stands between two commas.
struct Step {
    direction: Option<(u8, Directions)>,
    buttons: Buttons,
    held: bool,
    /// For how long it is held before it is let go.
    released: Option<u32>,
}

fn step(text: &str) -> Result<Step, String> {
    let mut step = Step { direction: None, buttons: 0, held: true, released: None };
    for part in text.split('+').map(str::trim) {
        let (marks, name) = part.split_at(part.find(char::is_alphabetic).unwrap_or(part.len()));
        step.held &= marks.contains('/');
        if marks.contains('~') {
            step.released = Some(marks.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(0));
        }
        // Case matters: `B` is back and `b` a button.
        let (digit, around): (u8, &[u8]) = match name {
            "F" => (6, &[3, 9]),
            "B" => (4, &[1, 7]),
            "D" => (2, &[1, 3]),
            "U" => (8, &[7, 9]),
            "DF" => (3, &[]),
            "DB" => (1, &[]),
            "UF" => (9, &[]),
            "UB" => (7, &[]),
            _ => {
                let button = BUTTONS.find(&name.to_lowercase()).filter(|_| name.len() == 1);
                step.buttons |= 1 << button.ok_or(format!("`{part}` is neither a direction nor a button"))?;
                continue;
            }
        };
        let around = around.iter().filter(|_| marks.contains('$'));
        step.direction = Some((digit, Directions(around.fold(1 << digit, |bits, it| bits | 1 << it))));
    }
    Ok(step)
}

pub fn parse(text: &str) -> Result<Command, String> {
    if text.split(',').count() > limits::MOTION_STEPS {
        return Err(format!("it has more than {} steps", limits::MOTION_STEPS));
    }
    let steps = text.split(',').map(step).collect::<Result<Vec<_>, _>>()?;
    if let [Step { direction, buttons, held: true, .. }] = steps[..] {
        return Ok(Command::Held { directions: direction.map_or(Directions::ANY, |it| it.1), buttons });
    }
    let mut press = Press {
        motion: vec![],
        charged: false,
        directions: Directions::ANY,
        buttons: 0,
        released: false,
        presses: 0,
    };
    for (index, step) in steps.iter().enumerate() {
        if press.buttons != 0 && (step.direction.is_some() || step.buttons != press.buttons) {
            return Err("only a repeat of a button can follow it in an input".into());
        }
        if let Some((digit, directions)) = step.direction {
            // `~F, F` is one way to write a tap; `F, ~F, F` is still only two.
            let lets_go = step.released.is_some() && press.motion.last() == Some(&digit);
            let alone = press.motion.is_empty() && step.buttons != 0;
            press.directions = directions;
            if !(lets_go || alone || step.held && press.motion.is_empty() && steps.len() == 2) {
                press.motion.push(digit);
            }
            press.charged |= index == 0 && step.released >= Some(CHARGE_TICKS);
        }
        if step.buttons != 0 {
            (press.buttons, press.released) = (step.buttons, step.released.is_some());
            press.presses += 1;
        }
    }
    Ok(Command::Pressed(press))
}
