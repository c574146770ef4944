//! The current layout of a replay's TOML file.

use super::{Checkpoints, Replay, Side};
use kumite_engine::data::FileKind;
use kumite_engine::{Fix, Mode, Setup, Slot};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReplayFile {
    pub format: u32,
    pub game: String,
    pub stage: String,
    pub buttons: Vec<String>,
    pub start: StartRecord,
    pub teams: [TeamRecord; 2],
    /// One for each team, in the same order.
    pub controllers: [ControllerRecord; 2],
    pub checkpoints: Option<Checkpoints>,
    pub source_hashes: BTreeMap<String, HexHash>,
}

/// Distances are the bits of their fixed-point numbers, so that they come back exactly.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StartRecord {
    intro: bool,
    swapped: bool,
    seed: u32,
    centre: i32,
    distance: Option<i32>,
    practice_meter: Option<i32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TeamRecord {
    pub wins: u8,
    pub meter: Option<i32>,
    pub fighters: [FighterRecord; 1],
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FighterRecord {
    pub id: String,
    pub palette: usize,
    pub health: Option<i32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ControllerRecord {
    pub human: bool,
    pub input: Vec<(u16, u32)>,
}

/// A hash, stored in hexadecimal because TOML's integers are signed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct HexHash(pub u64);

impl TryFrom<String> for HexHash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        u64::from_str_radix(&text, 16).map(Self).map_err(|_| "this is not a hash of 16 hexadecimal digits")
    }
}

impl From<HexHash> for String {
    fn from(hash: HexHash) -> Self {
        format!("{:016x}", hash.0)
    }
}

impl From<Replay> for ReplayFile {
    fn from(Replay { game, stage, buttons, setup, players, checkpoints, source_hashes }: Replay) -> Self {
        let teams = Slot::BOTH.map(|slot| {
            let Side { ref fighter, palette, wins, .. } = players[slot];
            let fighter = FighterRecord { id: fighter.clone(), palette, health: setup.health[slot] };
            TeamRecord { wins, meter: setup.meter[slot], fighters: [fighter] }
        });
        let start = StartRecord {
            intro: setup.intro,
            swapped: setup.left == Slot::P2,
            seed: setup.seed,
            centre: setup.centre.to_bits(),
            distance: setup.distance.map(Fix::to_bits),
            practice_meter: match setup.mode {
                Mode::Versus => None,
                Mode::Practice { meter } => Some(meter),
            },
        };
        let controllers = players.map(|Side { human, input, .. }| ControllerRecord { human, input });
        let format = FileKind::Replay.current_version();
        Self { format, game, stage, buttons, start, teams, controllers, checkpoints, source_hashes }
    }
}

impl From<ReplayFile> for Replay {
    fn from(file: ReplayFile) -> Self {
        let ReplayFile {
            game,
            stage,
            buttons,
            start,
            teams,
            mut controllers,
            checkpoints,
            source_hashes,
            ..
        } = file;
        let setup = Setup {
            mode: start.practice_meter.map_or(Mode::Versus, |meter| Mode::Practice { meter }),
            intro: start.intro,
            left: if start.swapped { Slot::P2 } else { Slot::P1 },
            distance: start.distance.map(Fix::from_bits),
            centre: Fix::from_bits(start.centre),
            health: teams.each_ref().map(|team| team.fighters[0].health),
            meter: teams.each_ref().map(|team| team.meter),
            seed: start.seed,
        };
        let players = Slot::BOTH.map(|slot| Side {
            fighter: teams[slot].fighters[0].id.clone(),
            palette: teams[slot].fighters[0].palette,
            human: controllers[slot].human,
            wins: teams[slot].wins,
            input: std::mem::take(&mut controllers[slot].input),
        });
        Self { game, stage, buttons, setup, players, checkpoints, source_hashes }
    }
}
