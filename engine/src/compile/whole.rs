//! What compiling gives, and the matches that can be made of it.

use super::{Combo, Diagnostic, fold, suggestion};
use crate::rules::{Fighter, GameRules, Rules, Screens, Stage};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A whole game, compiled as far as its files allow.
#[derive(Clone, Debug, Default)]
pub struct Game {
    /// None if `game.toml` has never been usable.
    pub rules: Option<Arc<GameRules>>,
    pub fighters: BTreeMap<String, Arc<Fighter>>,
    pub stages: BTreeMap<String, Arc<Stage>>,
    pub screens: Arc<Screens>,
    /// The entries of each `combos.toml`, by the fighter's id.
    pub combos: BTreeMap<String, Arc<Vec<Combo>>>,
    /// Errors first.
    pub diagnostics: Vec<Diagnostic>,
}

/// Why a game cannot give the match that was asked for.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoMatch {
    #[error("the game's rules cannot be read: fix game.toml")]
    NoRules,
    #[error("the game has no working {what} called `{id}`: {fix}")]
    Missing { what: &'static str, id: String, fix: String },
}

impl Game {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    /// What players know it as.
    pub fn title(&self) -> &str {
        self.rules.as_ref().map_or("Kumite", |rules| &rules.file.name)
    }

    /// The fighters that players can choose, in the game's order.
    pub fn roster(&self) -> impl Iterator<Item = &Arc<Fighter>> {
        let order = self.rules.as_ref().map_or(&[][..], |rules| &rules.file.roster);
        let mut roster: Vec<_> = self.fighters.values().filter(|fighter| !fighter.is_abstract()).collect();
        roster.sort_by_key(|fighter| order.iter().position(|id| *id == *fighter.id).unwrap_or(usize::MAX));
        roster.into_iter()
    }

    pub fn fighter(&self, id: &str) -> Result<&Arc<Fighter>, NoMatch> {
        pick("fighter", id, &self.fighters)
    }

    pub fn combos_of(&self, fighter: &str) -> &[Combo] {
        pick("fighter", fighter, &self.combos).map_or(&[], |combos| combos)
    }

    /// The rules of a match between two fighters, by default on the game's own stage.
    pub fn versus(&self, fighters: [&str; 2], stage: Option<&str>) -> Result<Rules, NoMatch> {
        let game = self.rules.clone().ok_or(NoMatch::NoRules)?;
        let usual = game
            .file
            .stage
            .iter()
            .chain(self.stages.keys())
            .find(|id| pick("stage", id, &self.stages).is_ok());
        let stage = stage.or(usual.map(String::as_str)).unwrap_or("stage");
        Ok(Rules {
            fighters: [self.fighter(fighters[0])?.clone(), self.fighter(fighters[1])?.clone()],
            stage: pick("stage", stage, &self.stages)?.clone(),
            game,
        })
    }
}

pub(super) fn pick<'a, T>(
    what: &'static str,
    id: &str,
    all: &'a BTreeMap<String, T>,
) -> Result<&'a T, NoMatch> {
    let alike = || all.iter().find(|(known, _)| fold(known) == fold(id)).map(|(_, found)| found);
    all.get(id).or_else(alike).ok_or_else(|| NoMatch::Missing {
        what,
        id: id.into(),
        fix: suggestion(id, all.keys().map(String::as_str)),
    })
}
