//! What opposite directions held together give.

use super::Input;
use crate::data::Socd;

/// What is needed to settle opposite directions: what was held, and in which order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Opposites {
    /// As last given, before cleaning.
    pub(super) raw: Input,
    /// Of each opposite pair, the direction pressed later.
    later: Input,
}

impl Opposites {
    /// `raw` with at most one direction of each pair.
    #[inline]
    pub fn clean(&mut self, raw: Input, left_right: Socd, up_down: Socd) -> Input {
        let sideways = (Input::LEFT | Input::RIGHT).0;
        let vertical = (Input::UP | Input::DOWN).0;
        let mut held = raw.0;
        for (pair, rule) in [(sideways, left_right), (vertical, up_down)] {
            let fresh = raw.0 & !self.raw.0 & pair;
            if fresh != 0 {
                self.later.0 = self.later.0 & !pair | fresh;
            }
            if raw.0 & pair == pair {
                let later = self.later.0 & pair;
                held &= !pair
                    | match rule {
                        Socd::Up => Input::UP.0,
                        Socd::Last if later != pair => later,
                        Socd::First => pair & !later,
                        Socd::Neutral | Socd::Last => 0,
                    };
            }
        }
        self.raw = raw;
        Input(held)
    }
}
