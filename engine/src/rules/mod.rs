//! A game after compiling: names are ids, inheritance is resolved and inputs are parsed.

mod art;
mod cpu;
mod fighter;
mod game;
mod moves;
mod screens;
mod script;
mod source_hash;

pub use art::*;
pub use cpu::*;
pub use fighter::*;
pub use game::*;
pub use moves::*;
pub use screens::*;
pub use script::*;
pub use source_hash::COSMETIC_KEYS;

use crate::hash::hash_of;
use crate::units::Fix;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Raised whenever the same data and inputs would give another fight.
const SIMULATION_VERSION: u32 = 2;

/// Everything that stays the same through a match.
#[derive(Clone, Debug, Hash)]
pub struct Rules {
    pub game: Arc<GameRules>,
    pub fighters: [Arc<Fighter>; 2],
    pub stage: Arc<Stage>,
}

impl Rules {
    /// A hash of all that affects the fight, valid within one release. Art, comments and line ends leave it alone.
    pub fn fingerprint(&self) -> u64 {
        hash_of(&(SIMULATION_VERSION, self))
    }

    /// Whether both are made of the very same parts, as they are until one is compiled again.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.game, &other.game)
            && Arc::ptr_eq(&self.stage, &other.stage)
            && self.fighters.iter().zip(&other.fighters).all(|(own, other)| Arc::ptr_eq(own, other))
    }

    /// The same rules with nothing able to touch anything, for playing a move by itself.
    pub fn without_contacts(&self) -> Self {
        let game = GameRules { contacts: ContactTable::default(), ..GameRules::clone(&self.game) };
        Self { game: Arc::new(game), ..self.clone() }
    }
}

/// A place to fight.
#[derive(Debug, Hash)]
pub struct Stage {
    pub id: Cosmetic<String>,
    pub half_width: Fix,
    pub start: Fix,
    /// The file, with its paths from the game's folder.
    pub scenery: Cosmetic<crate::data::StageFile>,
    pub(crate) text: Cosmetic<Arc<str>>,
}

/// Something that the fight does not depend on, and so the fingerprint leaves out: art, names, and
/// shortcuts that a later version may work out differently.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cosmetic<T>(pub T);

impl<T> Hash for Cosmetic<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<T> std::ops::Deref for Cosmetic<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u16);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0.into()
            }
        }

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index as u16)
            }
        }
    )*};
}

ids! {
    /// A place in [`Fighter::moves`].
    MoveId
    /// A place in [`Move::hits`].
    HitId
    /// A place in [`GameRules::reactions`].
    ReactionId
    /// A place in [`Fighter::poses`].
    PoseId
    /// A place in [`Art::sheets`].
    SheetId
    /// A place in [`Media::sounds`].
    SoundId
    /// A place in [`Media::effects`].
    EffectId
}
