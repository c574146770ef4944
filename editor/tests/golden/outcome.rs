//! What the corpus records of a replay.

use kumite_engine::sim::{CheckpointRecorder, RoundPhase};
use kumite_engine::{CueKind, Cues, Input, Match, Rules, Setup, step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use xxhash_rust::xxh3::Xxh3Default;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The first tick on which the match is over.
    pub end_tick: Option<u32>,
    pub winner: Option<u8>,
    pub events_hash: String,
    pub checkpoints: Vec<String>,
}

/// Each `fighter/move` that was played, and each kind of event that occurred.
pub type Coverage = BTreeSet<String>;

pub fn play_inputs(rules: &Rules, setup: Setup, inputs: &[[Input; 2]]) -> (Outcome, Coverage) {
    let (mut state, mut cues) = (Match::new(rules, setup), Cues::default());
    let (mut recorder, mut events) = (CheckpointRecorder::default(), Xxh3Default::new());
    let (mut end, mut moves, mut coverage) = (None, BTreeSet::new(), Coverage::new());
    for &held in inputs {
        step(rules, &mut state, held, &mut cues);
        recorder.record_tick(&state);
        moves.extend(state.bodies().map(|at| (&*rules.fighters[at.slot].id, &state.move_of(rules, at).id)));
        for cue in cues.iter().filter(|cue| cue.kind != CueKind::Show) {
            let damage = match cue.kind {
                CueKind::Hit { damage } | CueKind::Block { damage } => damage,
                _ => 0,
            };
            let (kind, team) = (cue.kind.word(), cue.by.map_or(-1, |slot| slot as i32));
            events.update(format!("{} {kind} {team} {damage}\n", state.tick).as_bytes());
            coverage.insert(kind.into());
        }
        if let RoundPhase::Over { winner } = state.phase {
            end.get_or_insert((state.tick, winner));
        }
    }
    coverage.extend(moves.into_iter().map(|(fighter, id)| format!("{fighter}/{id}")));
    let outcome = Outcome {
        end_tick: end.map(|(tick, _)| tick),
        winner: end.and_then(|(_, winner)| winner).map(|slot| slot as u8),
        events_hash: format!("{:016x}", events.digest()),
        checkpoints: recorder.into_checkpoints().iter().map(|hash| format!("{hash:016x}")).collect(),
    };
    (outcome, coverage)
}
