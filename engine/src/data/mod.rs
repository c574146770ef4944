//! What designers write. The doc comments here are the text of the schemas and of the reference.

mod ai;
mod combos;
mod fighter;
mod game;
mod keys;
mod learned;
mod moves;
mod online;
mod phrases;
pub mod reference;
mod rule;
pub mod schema;
mod screens;
mod stage;
mod values;
mod version;

pub use ai::*;
pub use combos::*;
pub use fighter::*;
pub use game::*;
pub use keys::*;
pub use learned::*;
pub use moves::*;
pub use online::*;
pub use phrases::*;
pub use rule::*;
pub use screens::*;
pub use stage::*;
pub use values::*;
pub use version::{FileKind, VersionError};

/// A TOML table of named things, in the order written.
pub type Table<T> = indexmap::IndexMap<String, T>;

/// Declares a table of a file, in which an unknown key is an error.
macro_rules! table {
    ($(#[$meta:meta])* pub struct $($rest:tt)*) => {
        #[derive(Clone, Debug, PartialEq, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields)]
        $(#[$meta])*
        pub struct $($rest)*
    };
}

/// Declares a choice among words.
macro_rules! words {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $word:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
        $(#[$meta])*
        pub enum $name { $($(#[$doc])* #[serde(rename = $word)] $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// As it is written in a file.
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }

            /// Its place in a set held as bits.
            #[inline]
            pub const fn bit(self) -> u32 {
                1 << self as u32
            }

            pub fn bits(set: impl IntoIterator<Item = Self>) -> u32 {
                set.into_iter().fold(0, |bits, member| bits | member.bit())
            }
        }
    };
}

pub(crate) use {table, words};
