//! A result that can be watched.

use kumite_engine::{Input, Rules, Setup};

/// A match for the preview to play: `Workspace::watch` takes it. It names its fighters and stage,
/// so it plays under the game as it now is, and an edit replays it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Playback {
    /// What the preview says that it is showing.
    pub title: String,
    pub fighters: [String; 2],
    pub stage: String,
    pub setup: Setup,
    /// What both players hold on each tick.
    pub inputs: Vec<[Input; 2]>,
    /// The tick to show first. The ones before it can be rewound to.
    pub from: u32,
}

impl Playback {
    pub fn new(title: impl Into<String>, rules: &Rules, setup: Setup, inputs: Vec<[Input; 2]>) -> Self {
        Self {
            title: title.into(),
            fighters: rules.fighters.each_ref().map(|fighter| fighter.id.0.clone()),
            stage: rules.stage.id.0.clone(),
            setup,
            inputs,
            from: 0,
        }
    }
}
