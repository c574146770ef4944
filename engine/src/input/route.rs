//! A combo in players' notation: `j.D, c.C > 6B xx 236236A`.

use super::notation::{plain, plain_width};
use super::{Command, Notation, NotationError};
use crate::limits;

/// How a step follows the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Join {
    /// `>`
    Any,
    /// `,`: the move before has ended.
    Link,
    /// `xx` or `~`: the move before is cut short.
    Cancel,
}

/// One input of a route.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RouteStep {
    /// As it was written.
    pub text: String,
    pub join: Join,
    pub command: Option<Command>,
    /// The command that is made and then kept held, if the step ends in brackets: `214[A]`, `[9]`.
    pub kept_held: Option<Command>,
    /// `f.` rules out a close normal.
    pub far: bool,
}

/// Why some text is not a route.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RouteError {
    #[error("a step of the route is empty")]
    EmptyStep,
    #[error("in `{0}`: {1}")]
    Notation(String, NotationError),
    #[error("`{0}` is several steps with nothing between them")]
    Unjoined(String),
    #[error("a route has at most {} steps", limits::ROUTE_STEPS)]
    TooLong,
}

impl Notation<'_> {
    pub fn parse_route(self, text: &str) -> Result<Vec<RouteStep>, RouteError> {
        let text =
            plain_width(text).replace("->", ">").replace('→', ">").replace('、', ",").replace('×', " x");
        let spaced = text.replace(',', " , ").replace('>', " > ").replace('~', " ~ ");
        let (mut steps, mut words, mut join) = (Vec::new(), Vec::new(), Join::Any);
        for word in spaced.split_whitespace().chain([">"]) {
            let next = match word {
                ">" => Join::Any,
                "," => Join::Link,
                // Straight after another sign, it is a button called X, pressed twice.
                "~" | "xx" | "XX" if word == "~" || !words.is_empty() => Join::Cancel,
                _ => {
                    words.push(word);
                    continue;
                }
            };
            let times = words.last().and_then(|word| word.strip_prefix(['x', 'X', '*'])?.parse().ok());
            let times: Option<usize> = times.filter(|&times| times > 0 && words.len() > 1);
            let step = self.step(&words[..words.len() - usize::from(times.is_some())], join)?;
            if times.unwrap_or(1) > limits::ROUTE_STEPS - steps.len() {
                return Err(RouteError::TooLong);
            }
            let again = RouteStep { join: Join::Any, ..step.clone() };
            steps.extend([step].into_iter().chain(std::iter::repeat_n(again, times.unwrap_or(1) - 1)));
            (words, join) = (Vec::new(), next);
        }
        Ok(steps)
    }

    fn step(self, words: &[&str], join: Join) -> Result<RouteStep, RouteError> {
        if words.is_empty() {
            return Err(RouteError::EmptyStep);
        }
        let text = words.join(" ");
        let unbracketed = text.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        let kept_held = unbracketed.and_then(|(before, inside)| self.parse(&[before, inside].concat()).ok());
        let command = match self.parse(&text) {
            Ok(command) => Some(command),
            Err(_) if kept_held.is_some() => None,
            Err(_) if words.len() > 1 && words.iter().all(|word| self.parse(word).is_ok()) => {
                return Err(RouteError::Unjoined(text));
            }
            Err(error) => return Err(RouteError::Notation(text, error)),
        };
        Ok(RouteStep { far: plain(&text).starts_with("f."), text, join, command, kept_held })
    }
}
