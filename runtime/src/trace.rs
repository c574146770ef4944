//! A line of JSON whenever the screen changes, for a script that plays the game.

use crate::player::Player;
use kumite_engine::sim::{RoundPhase, compute_digest};
use serde_json::json;

/// The screen, and the phase of the match on it.
type Place = (&'static str, Option<&'static str>);

pub struct Trace {
    print: fn(&str),
    /// As the last frame began, and as last printed.
    drawn: Option<Place>,
    printed: Option<Place>,
}

impl Trace {
    pub fn new(print: fn(&str)) -> Self {
        Self { print, drawn: None, printed: None }
    }

    /// Called as a frame begins. A screen is told of once it has been drawn, so that its picture can be taken.
    pub(crate) fn follow(&mut self, player: &Player) {
        let state = player.session().map(|session| session.state());
        let phase = state.map(|state| match state.phase {
            RoundPhase::Intro => "intro",
            RoundPhase::Fight => "fight",
            RoundPhase::Finish { .. } => "finish",
            RoundPhase::Pose { .. } => "pose",
            RoundPhase::Over { .. } => "over",
        });
        let place = Some((player.screen(), phase));
        if place == self.drawn && place != self.printed {
            let line = json!({
                "screen": player.screen(),
                "phase": phase,
                "tick": state.map(|state| state.tick),
                "health": state.map(|state| state.sides.each_ref().map(|side| side.health)),
                "checksum": state.map(|state| format!("{:016x}", compute_digest(state))),
            });
            (self.print)(&line.to_string());
            self.printed = place;
        }
        self.drawn = place;
    }
}
