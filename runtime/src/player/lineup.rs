//! Who fights where.

use crate::draw::usual_palettes;
use kumite_engine::compile::NoMatch;
use kumite_engine::{Game, Rules};

/// Whatever is left out is the game's first.
#[derive(Clone, Debug, Default)]
pub struct Lineup {
    pub fighters: [Option<String>; 2],
    pub palettes: Option<[usize; 2]>,
    pub stage: Option<String>,
}

impl Lineup {
    pub fn of(rules: &Rules, palettes: [usize; 2]) -> Self {
        Self {
            fighters: rules.fighters.each_ref().map(|it| Some(it.id.0.clone())),
            palettes: Some(palettes),
            stage: Some(rules.stage.id.0.clone()),
        }
    }

    pub fn rules(&self, game: &Game) -> Result<Rules, NoMatch> {
        let roster: Vec<&str> = game.roster().map(|fighter| fighter.id.as_str()).collect();
        let usual = |slot: usize| roster.get(slot).or(roster.first()).copied().unwrap_or("fighter");
        game.versus(
            [0, 1].map(|slot| self.fighters[slot].as_deref().unwrap_or(usual(slot))),
            self.stage.as_deref(),
        )
    }

    /// Of two fighters that would look alike, the second takes the next palette.
    pub fn palettes(&self, rules: &Rules) -> [usize; 2] {
        let [first, second] = self.palettes.unwrap_or_default();
        [first, second + if first == second { usual_palettes(rules)[1] } else { 0 }]
    }
}
