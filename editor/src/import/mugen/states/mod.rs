//! States, translated once into moves.
//!
//! A trigger is worked out for every tick of its state's animation. What is then certain becomes frames
//! and their keys; what still depends on the match becomes a rule or a cancel with a condition.

mod attributes;
mod boxes;
mod buttons;
mod cancels;
mod controllers;
mod draft;
mod entries;
mod expression;
mod guesses;
mod hits;
mod jumps;
mod pass;
mod placing;
mod projectiles;
mod script;
mod throws;
mod timeline;
mod triggers;

pub use expression::rounded;
pub use pass::Translated;
pub use script::Script;
pub use triggers::Vocabulary;

use super::body::Body;
use super::formats::air::Action;
use super::formats::sff::Key;
use super::formats::text::Notes;
use super::frames::Animator;
use super::units::Units;
use anyhow::{Context, Result};
use kumite_engine::rules::{Fighter, GameRules};
use std::cell::Cell;
use std::collections::BTreeMap;

/// A pass learns one more link of a chain of variables that switch each other on.
const MOST_PASSES: usize = 6;
/// Parts of expressions that one pass may visit.
const STEPS: usize = 200_000_000;

/// Everything that states refer to.
pub struct Setting<'a> {
    pub game: &'a GameRules,
    /// The fighter whose moves are inherited.
    pub base: &'a Fighter,
    pub body: &'a Body,
    pub animator: &'a Animator,
    pub actions: &'a BTreeMap<i32, Action>,
    pub sounds: &'a BTreeMap<Key, String>,
}

impl Setting<'_> {
    fn units(&self) -> Units {
        self.animator.units
    }
}

/// The work that is left, since states times commands times ticks can be far more than a file's size.
struct Budget(Cell<usize>);

impl Budget {
    fn spend(&self, steps: usize) -> Result<()> {
        let left = self.0.get().checked_sub(steps);
        self.0.set(left.context("the states are past the limit of what can be translated: remove some")?);
        Ok(())
    }
}

pub fn translate(setting: &Setting, script: &Script, notes: &mut Notes) -> Result<Translated> {
    let budget = &Budget(STEPS.into());
    let layout = &buttons::Layout::new(script, &setting.game.file.buttons, setting.base);
    let (entries, others) = entries::Finder { setting, script, layout, budget, notes }.find()?;
    let source = pass::Source { setting, script, layout, budget, entries: &entries, others: &others };
    // An expression can name only the moves and variables that turn out to exist.
    let (mut known, mut passes) = (pass::Known::default(), 0);
    loop {
        budget.0.set(STEPS);
        let (translated, mut found, mut noted) = pass::run(&source, &known)?;
        passes += 1;
        if passes >= MOST_PASSES {
            found.keep_only(&known);
        }
        if found == known {
            notes.0.append(&mut noted.0);
            return Ok(translated);
        }
        known = found;
    }
}
