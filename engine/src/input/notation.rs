//! Numpad notation: `5A`, `j.2C`, `236236A+B`, `[4]6A`, `360C`, `66`, `]A[`, `AAAA`, `[D]`.

use super::{Buttons, Command, Directions, Motion, PressKind, Trigger};
use crate::data::InputRules;
use crate::limits;
use unicode_normalization::UnicodeNormalization;

/// Why some text is not an input.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    #[error("the input is empty")]
    Empty,
    #[error("`{0}` is not a button of this game")]
    UnknownButton(String),
    #[error("0 is not a direction")]
    Zero,
    #[error("a charge is one direction in brackets and then another, as in `[4]6A`")]
    Charge,
    #[error("a motion has at most {} directions", limits::MOTION_STEPS)]
    TooLong,
    #[error("a motion cannot end in a held button")]
    HeldAfterMotion,
    #[error("a circle needs a button, as in `360C`")]
    BareCircle,
    #[error("different buttons are joined with `+`, as in `A+B`")]
    Unjoined,
}

/// Reads inputs for one game.
#[derive(Clone, Copy)]
pub struct Notation<'a> {
    pub buttons: &'a [String],
    pub rules: &'a InputRules,
}

/// Text without case, spaces or the wide forms that an input method types.
pub(super) fn plain(text: &str) -> String {
    plain_width(text).chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect()
}

/// The buttons that [`plain`] text names in order, each with whether a `+` came before it.
pub(super) fn named_buttons(mut text: &str, names: &[String]) -> Result<Vec<(Buttons, bool)>, NotationError> {
    let names: Vec<String> = names.iter().take(limits::BUTTONS).map(|name| plain(name)).collect();
    let mut found = Vec::new();
    while !text.is_empty() {
        let rest = text.strip_prefix('+').unwrap_or(text);
        let (index, name) = (names.iter().enumerate())
            .filter(|(_, name)| !name.is_empty() && rest.starts_with(name.as_str()))
            .max_by_key(|(_, name)| name.len())
            .ok_or_else(|| {
                let shown = if rest.is_empty() { text } else { rest };
                NotationError::UnknownButton(shown.chars().take(20).collect::<String>().to_uppercase())
            })?;
        found.push((1 << index, rest.len() < text.len()));
        text = &rest[name.len()..];
    }
    Ok(found)
}

impl Notation<'_> {
    pub fn parse(self, text: &str) -> Result<Command, NotationError> {
        let text = plain(text);
        let (prefix, rest) = match text.split_once('.') {
            Some((prefix @ ("j" | "c" | "cl" | "f"), rest)) => (prefix, rest),
            _ => ("", text.as_str()),
        };
        let (charge, rest) = match rest.as_bytes() {
            [b'[', digit @ b'1'..=b'9', b']', ..] => (Some(digit - b'0'), &rest[3..]),
            [b'[', b'0'..=b'9', ..] => return Err(NotationError::Charge),
            _ => (None, rest),
        };
        let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let (trigger, buttons, presses) = self.buttons(rest)?;
        let mut command = Command {
            trigger,
            buttons,
            presses,
            direction: Directions::ANY,
            motion: None,
            in_air: prefix == "j",
            close: matches!(prefix, "c" | "cl"),
        };
        match (charge, digits.as_bytes()) {
            (None, []) if buttons == 0 => return Err(NotationError::Empty),
            (None, [b'0']) => return Err(NotationError::Zero),
            (Some(_), []) => return Err(NotationError::Charge),
            (None, []) => {}
            (None, &[digit]) => {
                command.direction = match digit - b'0' {
                    5 if buttons != 0 => Directions::ANY,
                    straight @ (2 | 8) if buttons != 0 => Directions::around(straight),
                    exact => Directions::of(&[exact]),
                };
            }
            _ if buttons != 0 && trigger == Trigger::Held => {
                return Err(NotationError::HeldAfterMotion);
            }
            _ => {
                let motion = self.motion(charge, digits, buttons != 0)?;
                if buttons == 0 {
                    command.trigger = Trigger::On(PressKind::Direction);
                    command.direction = *motion.steps.last().ok_or(NotationError::BareCircle)?;
                }
                command.motion = Some(motion);
            }
        }
        Ok(command)
    }

    fn buttons(self, text: &str) -> Result<(Trigger, Buttons, u8), NotationError> {
        let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
        let (trigger, names) = match (between(']', '['), between('[', ']')) {
            (Some(names), _) => (Trigger::On(PressKind::Release), names),
            (_, Some(names)) => (Trigger::Held, names),
            _ if text.is_empty() => (Trigger::Held, text),
            _ => (Trigger::On(PressKind::Button), text),
        };
        let named = named_buttons(names, self.buttons)?;
        let buttons = named.iter().fold(0, |all, (button, _)| all | button);
        if named.iter().skip(1).all(|(_, joined)| *joined) {
            Ok((trigger, buttons, 1))
        } else if buttons.count_ones() == 1 && trigger == Trigger::On(PressKind::Button) {
            Ok((trigger, buttons, named.len().try_into().unwrap_or(u8::MAX)))
        } else {
            Err(NotationError::Unjoined)
        }
    }

    fn motion(self, charge: Option<u8>, digits: &str, button: bool) -> Result<Motion, NotationError> {
        let circles = match digits {
            "360" if charge.is_none() => 1,
            "720" if charge.is_none() => 2,
            _ if digits.contains('0') => return Err(NotationError::Zero),
            _ if digits.len() > limits::MOTION_STEPS => return Err(NotationError::TooLong),
            _ => 0,
        };
        let mut steps = Vec::from_iter(charge.map(Directions::around));
        let mut previous = None;
        for digit in digits.bytes().map(|digit| digit - b'0').filter(|_| circles == 0) {
            if previous == Some(digit) {
                steps.push(Directions::of(&[5]));
            }
            let leaves_charge = charge.is_some() && digits.len() == 1;
            steps.push(if leaves_charge { Directions::around(digit) } else { Directions::of(&[digit]) });
            previous = Some(digit);
        }
        Ok(Motion {
            steps: steps.into(),
            circles,
            charge: charge.map_or(0, |_| self.rules.charge.max(1)),
            tapped: !button && charge.is_none() && digits.as_bytes()[0] == digits.as_bytes()[1],
            // Were a dash forgiving, the two forwards around a quarter circle would be one.
            forgiving: button || charge.is_some(),
            step_window: self.rules.steps.get(digits).copied().unwrap_or(self.rules.step),
            button_window: if button { self.rules.button } else { 0 },
        })
    }
}

/// Text with ASCII in place of the full-width signs that an input method for Chinese or Japanese types.
pub fn plain_width(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfkc().collect::<String>().replace('。', ".") }
}
