//! Whether a replay's inputs still give the fight that it recorded.

use super::{HexHash, Replay, compute_checkpoints, play_inputs};
use kumite_engine::sim::CHECKPOINT_INTERVAL;
use kumite_engine::{Input, Rules, Slot};
use std::fmt;
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verification {
    Verified,
    Diverged(Divergence),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Divergence {
    /// The first tick that differs is one of these. None for a replay that has no checkpoints.
    pub ticks: Option<RangeInclusive<u32>>,
    /// The paths of the parts of the game whose values have changed since the recording.
    pub changed: Vec<String>,
}

impl Verification {
    pub fn into_result(self) -> Result<(), Divergence> {
        match self {
            Self::Verified => Ok(()),
            Self::Diverged(divergence) => Err(divergence),
        }
    }
}

impl std::error::Error for Divergence {}

impl fmt::Display for Divergence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some((first, last)) = self.ticks.clone().map(RangeInclusive::into_inner) else {
            return formatter.write_str(
                "the match does not end as this replay recorded: the game, Kumite or the replay's file has changed",
            );
        };
        write!(
            formatter,
            "the fight differs from this replay from tick {first}, or by tick {last} at the latest: "
        )?;
        match &self.changed[..] {
            [] => formatter
                .write_str("the game is unchanged, so another Kumite recorded it or its file was altered"),
            paths => write!(formatter, "{} changed after it was recorded", paths.join(", ")),
        }
    }
}

impl Replay {
    /// Plays it under `rules`. An edit that this fight never meets leaves it verified.
    pub fn verify_playback(&self, rules: &Rules) -> Verification {
        let ticks = match &self.checkpoints {
            Some(checkpoints) => match self.find_divergent_ticks(rules, &checkpoints.hashes) {
                None => return Verification::Verified,
                ticks => ticks,
            },
            None if self.has_recorded_result(rules) => return Verification::Verified,
            None => None,
        };
        Verification::Diverged(Divergence { ticks, changed: self.find_changed_sources(rules) })
    }

    /// The paths of the parts of the game whose values differ from those at the recording.
    pub(crate) fn find_changed_sources(&self, rules: &Rules) -> Vec<String> {
        let has_changed =
            |(path, hash): &(String, u64)| self.source_hashes.get(path).is_some_and(|old| old.0 != *hash);
        rules.hash_sources().into_iter().filter(has_changed).map(|(path, _)| path).collect()
    }

    fn find_divergent_ticks(&self, rules: &Rules, expected: &[HexHash]) -> Option<RangeInclusive<u32>> {
        let (end, actual) = compute_checkpoints(rules, self.setup, &self.inputs(rules));
        let index =
            (0..actual.len().max(expected.len())).find(|&index| actual.get(index) != expected.get(index))?;
        let first = (index as u32 * CHECKPOINT_INTERVAL).min(end.tick) + 1;
        Some(first..=(first + CHECKPOINT_INTERVAL - 1).min(end.tick).max(first))
    }

    /// Without checkpoints, only the wins and the length can be compared.
    fn has_recorded_result(&self, rules: &Rules) -> bool {
        let (inputs, mut end_tick) = (self.inputs(rules), None);
        let end = play_inputs(rules, self.setup, &inputs, |state| {
            end_tick = end_tick.or(state.is_over().then_some(state.tick as usize));
        });
        // A recording outlasts its match only with `--ticks`, and then nothing is held.
        let surplus_inputs = &inputs[end_tick.unwrap_or(inputs.len())..];
        Slot::BOTH.into_iter().all(|slot| end.sides[slot].wins == self.players[slot].wins)
            && surplus_inputs.iter().all(|&held| held == [Input::NONE; 2])
    }
}
