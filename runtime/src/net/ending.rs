//! The ways in which online play stops short.

use super::{Difference, SILENCE};
use serde::{Deserialize, Serialize};

/// Why two peers who had met have parted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Cause {
    #[error("the other player left")]
    Left,
    #[error("the connection was lost: nothing came for {} seconds", SILENCE.as_secs())]
    Silence,
    #[error("the two games went out of step (a desync)")]
    Desync,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Ending {
    #[error(transparent)]
    Parted(#[from] Cause),
    #[error("this is Kumite {own} and the other player has {theirs}: both need the same version")]
    Version { own: String, theirs: String },
    #[error("{0}")]
    Rules(Difference),
    #[error("the host has no place free")]
    Full,
    #[error("nobody answered: check the address or code, and that the host is waiting")]
    NoAnswer,
    /// The network itself failed.
    #[error("{0}")]
    Trouble(String),
}

/// A stranger's text, made fit to print on one line.
pub(super) fn printable(text: &str) -> String {
    text.chars().filter(|c| !c.is_control()).take(200).collect()
}
