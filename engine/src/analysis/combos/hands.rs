//! From a list of presses to what the player holds on each tick.
//!
//! A press is timed by the tick on which its command is complete. Its motion, and any charge, is
//! laid over the ticks before that, as a player buffers one move during the last.

use super::repertoire::{Repertoire, Technique, TechniqueId};
use crate::input::Input;
use crate::units::Facing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Press {
    pub tick: u32,
    pub technique: TechniqueId,
}

impl Technique {
    /// Whether its command can be made with a charge still held.
    fn keeps(&self, charge: Input) -> bool {
        let (command, charging) = (self.command(), self.inputs[0] | charge);
        command.motion.is_none() && command.direction.contains(charging.direction(Facing::Right))
    }
}

impl Repertoire {
    /// The first tick whose input a press changes.
    pub fn first_tick(&self, press: Press) -> u32 {
        press.tick.saturating_sub(self[press.technique].lead()).max(1)
    }

    /// Whether there is room for its motion after these.
    pub fn fits(&self, press: Press, after: &[Press]) -> bool {
        press.tick >= after.last().map_or(0, |last| last.tick) + self[press.technique].inputs.len() as u32
    }

    /// What these presses need on a tick, for a player who faces right.
    pub fn held(&self, presses: &[Press], tick: u32) -> Option<Input> {
        let (done, coming) = presses.split_at(presses.partition_point(|press| press.tick < tick));
        let charge = coming.iter().take_while(|press| press.tick <= tick + self.lead).find_map(|press| {
            let technique = &self[press.technique];
            let ahead = technique.inputs.len() as u32..=technique.lead();
            Some(technique.charge.filter(|_| ahead.contains(&(press.tick - tick)))?.0)
        });
        if let Some(next) = coming.first() {
            let technique = &self[next.technique];
            if let Some(&input) = technique.inputs.iter().nth_back((next.tick - tick) as usize) {
                return Some(charge.filter(|&it| technique.keeps(it)).map_or(input, |charge| input | charge));
            }
        }
        // Down as well, so that charging back does not walk away.
        charge.map(|charge| if charge.has(Input::UP) { charge } else { charge | Input::DOWN }).or_else(|| {
            let last = done.last()?;
            let technique = &self[last.technique];
            technique.inputs.last().copied().filter(|_| tick - last.tick <= technique.hold)
        })
    }

    /// The first tick on which a charge can be full after these presses.
    pub fn charged_by(&self, presses: &[Press], (charge, ticks): (Input, u32)) -> u32 {
        let breaks = |press: &&Press| {
            let technique = &self[press.technique];
            !technique.keeps(charge) || technique.has_low_twin && charge.has(Input::DOWN)
        };
        presses.iter().rfind(breaks).map_or(0, |press| press.tick + ticks)
    }

    /// For each charge, the ticks that it still lacks on a tick after these presses.
    pub fn uncharged(&self, presses: &[Press], tick: u32) -> impl Iterator<Item = u32> {
        self.charges.iter().map(move |&charge| self.charged_by(presses, charge).saturating_sub(tick))
    }

    /// What is held between presses. Letting go of down between two crouching attacks would make a `22`.
    pub fn resting(&self, last: &Press) -> Input {
        let technique = &self[last.technique];
        let crouches =
            technique.is_from_ground() && matches!(technique.inputs[..], [it] if it.has(Input::DOWN));
        if crouches { Input::DOWN } else { Input::NONE }
    }
}
