//! Input text: what is held, tick by tick, as in `4*20 2 3 6A 5*30`.

use super::notation::{named_buttons, plain};
use super::{Input, NotationError, members};
use crate::limits;
use crate::units::Facing;

/// Why some input text cannot be played.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScriptError {
    #[error("in `{0}`: {1}")]
    Notation(String, NotationError),
    #[error("in `{0}`: write one direction for each tick, with spaces between, as in `2 3 6A`")]
    SeveralDirections(String),
    #[error("in `{0}`: a number of ticks follows `*`, as in `5*30`")]
    Count(String),
    #[error("the input is longer than the budget of {} ticks", limits::RUN_TICKS)]
    TooLong,
}

/// Reads input text for a player who faces this way.
pub fn parse_script(text: &str, buttons: &[String], facing: Facing) -> Result<Vec<Input>, ScriptError> {
    let mut inputs = Vec::new();
    for word in text.split_whitespace() {
        let plain = plain(word);
        let (held, count) = plain.split_once('*').unwrap_or((&plain, "1"));
        let count: u64 = count.parse().map_err(|_| ScriptError::Count(word.into()))?;
        if count > u64::from(limits::RUN_TICKS) - inputs.len() as u64 {
            return Err(ScriptError::TooLong);
        }
        let wrong = |error| ScriptError::Notation(word.into(), error);
        let (direction, names) = match held.as_bytes() {
            [] => return Err(wrong(NotationError::Empty)),
            [b'0'..=b'9', b'0'..=b'9', ..] => return Err(ScriptError::SeveralDirections(word.into())),
            [b'0', ..] => return Err(wrong(NotationError::Zero)),
            [digit @ b'1'..=b'9', ..] => (digit - b'0', &held[1..]),
            _ => (5, held),
        };
        let mut input = Input::of_direction(direction, facing);
        for (button, _) in named_buttons(names, buttons).map_err(wrong)? {
            input |= Input::of_buttons(button);
        }
        inputs.extend(std::iter::repeat_n(input, count as usize));
    }
    Ok(inputs)
}

/// The text that [`parse_script`] reads back as these inputs.
pub fn write_script(inputs: &[Input], buttons: &[String], facing: Facing) -> String {
    let word = |run: &[Input]| {
        let held = members(run[0].buttons().into()).filter_map(|button| buttons.get(button));
        let names: Vec<&str> = held.map(String::as_str).collect();
        let count = if run.len() > 1 { format!("*{}", run.len()) } else { String::new() };
        format!("{}{}{count}", run[0].direction(facing), names.join("+"))
    };
    inputs.chunk_by(|a, b| a == b).map(word).collect::<Vec<_>>().join(" ")
}
