//! MUGEN's buttons and commands, in the game's own notation.

use super::expression::{Expr, Read};
use super::script::Script;
use crate::import::mugen::formats::command::{BUTTONS, Buttons, Command, Directions, Press};
use kumite_engine::rules::Fighter;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// With fewer than six buttons: light punch, light kick, heavy punch, heavy kick.
const FOUR_BUTTON_ORDER: &str = "xaybzcsdw";

/// The game's buttons for each button, or set of them, that the character uses.
pub struct Layout<'a> {
    names: &'a [String],
    chords: BTreeMap<Buttons, u8>,
}

impl<'a> Layout<'a> {
    /// Buttons that the game has are used as they are. Any other gets a chord that nothing else has.
    pub fn new(script: &Script, names: &'a [String], base: &Fighter) -> Self {
        let order = if names.len() < 6 { FOUR_BUTTON_ORDER } else { BUTTONS };
        let direct = |buttons: Buttons| {
            let mut used = BUTTONS.char_indices().filter(|it| buttons >> it.0 & 1 != 0);
            used.try_fold(0u8, |chord, it| {
                Some(chord | 1 << order.find(it.1).filter(|&at| at < names.len())?)
            })
        };
        let triggers = script.states.values().flat_map(|state| &state.controllers).map(|it| &it.trigger);
        let mentioned: BTreeSet<&String> = (triggers.flat_map(Expr::reads))
            .filter_map(|read| if let Read::Command(name) = read { Some(name) } else { None })
            .collect();
        let buttons_of = |command: &Command| match command {
            Command::Held { buttons, .. } | Command::Pressed(Press { buttons, .. }) => *buttons,
        };
        let used: BTreeSet<_> =
            mentioned.into_iter().flat_map(|it| script.definitions(it)).map(buttons_of).collect();
        let all = 0..1 << BUTTONS.len();
        let mut chords: BTreeMap<_, _> =
            all.filter_map(|buttons| Some((buttons, direct(buttons)?))).collect();
        let taken: Vec<u8> = used.iter().filter_map(|buttons| chords.get(buttons).copied()).collect();
        let shared: Vec<u8> = base.moves.iter().flat_map(|it| &it.commands).map(|it| it.buttons).collect();
        let mut spare: Vec<u8> = (1..1u16 << names.len().min(8)).map(|chord| chord as u8).collect();
        spare.retain(|chord| chord.count_ones() > 1 && !taken.contains(chord));
        // Two punches, then two kicks, then the rest; what the shared moves use goes last.
        let preferred = |chord| [0b0101, 0b1010].iter().position(|&it| it == chord).unwrap_or(2);
        spare.sort_by_key(|&it| (shared.contains(&it), it.count_ones(), preferred(it), Reverse(it)));
        let mut lacking: Vec<Buttons> = used.into_iter().filter(|it| !chords.contains_key(it)).collect();
        lacking.sort_by_key(|buttons| buttons.count_ones());
        chords.extend(lacking.into_iter().zip(spare));
        Self { names, chords }
    }

    fn named(&self, buttons: Buttons) -> Option<Vec<&'a str>> {
        let chord = self.chords.get(&buttons)?;
        Some(
            self.names
                .iter()
                .take(8)
                .enumerate()
                .filter(|it| chord >> it.0 & 1 != 0)
                .map(|it| &**it.1)
                .collect(),
        )
    }

    /// The end of an input: `A+C`, `]A[` or `AAA`.
    pub fn notation(&self, press: &Press) -> Option<String> {
        let names = self.named(press.buttons)?;
        Some(match (press.released, &names[..]) {
            (true, _) => format!("]{}[", names.join("+")),
            (false, [only]) => only.repeat(press.presses),
            _ => names.join("+"),
        })
    }

    /// That these buttons are `held`, `pressed` or `released`.
    pub fn condition(&self, question: &str, buttons: Buttons) -> Expr {
        let Some(names) = self.named(buttons) else { return Expr::FALSE };
        let each = |question| names.iter().map(move |name| Expr::flag(format!("{question}.{name}")));
        match question {
            "pressed" if names.len() > 1 => Expr::all(each("held").chain([Expr::any(each(question))])),
            _ => Expr::all(each(question)),
        }
    }

    /// A command as a condition. None for a motion, which only an input can be.
    pub fn reading(&self, command: &Command) -> Option<Expr> {
        let (directions, question, buttons) = match command {
            Command::Held { directions, buttons } => (*directions, "held", *buttons),
            Command::Pressed(press) if !press.motion.is_empty() || press.presses > 1 => return None,
            Command::Pressed(it) => {
                (it.directions, if it.released { "released" } else { "pressed" }, it.buttons)
            }
        };
        Some(Expr::all([holding(directions), self.condition(question, buttons)]))
    }
}

/// What is held in every one of these directions.
pub fn holding(directions: Directions) -> Expr {
    let ways = [("up", [7, 8, 9]), ("down", [1, 2, 3]), ("forward", [3, 6, 9]), ("back", [1, 4, 7])];
    let always = |digits: &[u8; 3]| (1..=9).all(|digit| !directions.has(digit) || digits.contains(&digit));
    Expr::all(ways.iter().filter(|way| always(&way.1)).map(|way| Expr::flag(format!("held.{}", way.0))))
}
