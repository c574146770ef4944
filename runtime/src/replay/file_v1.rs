//! Format 1 of a replay's file, and its migration. The layout is frozen.

use super::Replay;
use super::file::{ControllerRecord, FighterRecord, ReplayFile, StartRecord, TeamRecord};
use serde::Deserialize;

/// The file's other keys are hashes of private fields of the release that wrote it, which no other can compute.
#[derive(Deserialize)]
pub struct ReplayV1 {
    game: String,
    stage: String,
    buttons: Vec<String>,
    start: StartRecord,
    players: [PlayerV1; 2],
}

#[derive(Deserialize)]
struct PlayerV1 {
    fighter: String,
    palette: usize,
    human: bool,
    wins: u8,
    health: Option<i32>,
    meter: Option<i32>,
    input: Vec<(u16, u32)>,
}

impl From<ReplayV1> for Replay {
    fn from(ReplayV1 { game, stage, buttons, start, players }: ReplayV1) -> Self {
        let teams =
            players.each_ref().map(|&PlayerV1 { ref fighter, palette, wins, health, meter, .. }| {
                TeamRecord { wins, meter, fighters: [FighterRecord { id: fighter.clone(), palette, health }] }
            });
        let controllers = players.map(|PlayerV1 { human, input, .. }| ControllerRecord { human, input });
        let (checkpoints, source_hashes) = Default::default();
        ReplayFile { format: 2, game, stage, buttons, start, teams, controllers, checkpoints, source_hashes }
            .into()
    }
}
