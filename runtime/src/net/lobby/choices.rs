//! What each player wants, and the match that the two wishes make.

use crate::net::Edition;
use kumite_engine::{Rules, Setup};
use serde::{Deserialize, Serialize};

/// What a guest has come for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Player,
    Spectator,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    /// A place in [`Edition::fighters`].
    pub fighter: u16,
    pub palette: u16,
    /// A vote for a place in [`Edition::stages`]. With none, the other's vote decides.
    pub stage: Option<u16>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Intent {
    #[default]
    Choosing,
    /// A match begins when both are.
    Ready,
    /// In a match, or looking at its result.
    Playing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    pub pick: Pick,
    pub intent: Intent,
    /// A person, and not the CPU.
    pub human: bool,
}

/// All that makes one match, besides its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    /// Counts the host's matches, from 1.
    pub number: u32,
    pub fighters: [u16; 2],
    pub palettes: [u16; 2],
    pub human: [bool; 2],
    pub stage: u16,
    pub seed: u32,
}

impl Pick {
    /// Whether the game has these things. A peer's pick may name anything.
    pub fn fits(&self, edition: &Edition) -> bool {
        usize::from(self.fighter) < edition.fighters().len()
            && self.stage.is_none_or(|stage| usize::from(stage) < edition.stages().len())
    }
}

impl Terms {
    /// Two votes for different stages are settled by the seed; none at all gives the game's own stage.
    pub(super) fn agree(edition: &Edition, seats: [Seat; 2], number: u32, seed: u32) -> Self {
        let [first, second] = seats.map(|seat| seat.pick);
        let votes =
            if seed.is_multiple_of(2) { first.stage.or(second.stage) } else { second.stage.or(first.stage) };
        let fighter = edition.fighters()[usize::from(first.fighter)].as_str();
        let usual = || edition.place_of_stage(&edition.game.versus([fighter; 2], None).ok()?.stage.id);
        // Two of one fighter never look alike.
        let count = edition.game.fighters[fighter].art.palettes.len().clamp(2, u16::MAX.into()) as u16;
        let alike = first.fighter == second.fighter && first.palette % count == second.palette % count;
        Self {
            number,
            fighters: [first.fighter, second.fighter],
            palettes: [
                first.palette,
                if alike { (first.palette % count + 1) % count } else { second.palette },
            ],
            human: seats.map(|seat| seat.human),
            stage: votes.or_else(usual).unwrap_or(0),
            seed,
        }
    }

    pub fn rules(&self, edition: &Edition) -> Option<Rules> {
        let [first, second] = self.fighters.map(|place| edition.fighters().get(usize::from(place)));
        edition.game.versus([first?, second?], Some(edition.stages().get(usize::from(self.stage))?)).ok()
    }

    pub fn setup(&self) -> Setup {
        Setup { intro: true, seed: self.seed, ..Setup::default() }
    }
}
