//! The part of `game.toml` that moves and sheets are compiled against.
//!
//! They see nothing else of it, so tuning a reaction or the camera recompiles none of them.

use super::reporter::{Key, Reporter};
use crate::data::{Gauge, MeterRules, ReactionDef, Table};
use crate::hash::hash_of;
use crate::input::Notation;
use crate::rules::{GameRules, Media, ReactionId};

pub(super) struct Terms<'a> {
    pub notation: Notation<'a>,
    pub classes: &'a [String],
    /// Percentages, by class.
    pub chip: &'a Table<u16>,
    pub meter: &'a MeterRules,
    pub guard_gauge: Gauge,
    pub dizzy_gauge: Gauge,
    pub has_proximity_guard: bool,
    pub usual_reaction: ReactionId,
    pub media: &'a Media,
    /// Only their names are read.
    reactions: &'a Table<ReactionDef>,
}

impl<'a> Terms<'a> {
    pub fn of(game: &'a GameRules) -> Self {
        Self {
            notation: game.notation(),
            classes: &game.file.classes,
            chip: &game.file.guard.chip,
            meter: &game.meter,
            guard_gauge: game.guard.gauge,
            dizzy_gauge: game.dizzy,
            has_proximity_guard: game.guard.proximity > 0,
            usual_reaction: game.roles.hit,
            media: &game.media,
            reactions: &game.file.reactions,
        }
    }

    pub fn reaction(&self, key: Key, name: &str, reporter: &mut Reporter) -> Option<ReactionId> {
        reporter.look_up(key, "reaction", name, self.reactions)
    }

    /// A hash of all of it.
    pub fn key(&self) -> u64 {
        let Self {
            notation,
            classes,
            chip,
            meter,
            guard_gauge,
            dizzy_gauge,
            has_proximity_guard,
            usual_reaction,
            media,
            reactions,
        } = self;
        let names = (notation.buttons, classes, Vec::from_iter(reactions.keys()));
        let figures = (chip.as_slice(), meter, guard_gauge, dizzy_gauge, has_proximity_guard, usual_reaction);
        // These hold floats and tables, which have no hash of their own.
        hash_of(&(names, figures, format!("{:?} {media:?}", notation.rules)))
    }
}
