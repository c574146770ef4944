//! A hash of what players can observe of a match. Replays store it.
//!
//! A released digest never changes, so each field is encoded explicitly, and nothing is derived from a Rust type's
//! layout or `Hash`. It has no names, ids, variables or input buffers. New state needs at most a version beside it.

use super::{At, Match, RoundPhase};
use crate::limits;
use crate::units::Slot;
use arrayvec::ArrayVec;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// The version of [`compute_digest`].
pub const DIGEST_VERSION: u32 = 1;
/// The ticks from one checkpoint to the next.
pub const CHECKPOINT_INTERVAL: u32 = 60;

/// The encoding of a value that is absent.
const NONE: i32 = -1;

/// Hashes the round, each team's and fighter's values, and each live entity, as little-endian 32-bit integers.
pub fn compute_digest(state: &Match) -> u64 {
    let mut hasher = Xxh3Default::new();
    let [phase, winner] = encode_phase(state.phase);
    let (tick, clock, scroll_x) = (state.tick as i32, state.clock as i32, state.camera.to_bits());
    let round = [tick, state.round.into(), phase, winner, clock, state.freeze.into(), scroll_x];
    hasher.update(round.map(i32::to_le_bytes).as_flattened());
    for side in &state.sides {
        let (guard, dizzy) = (side.guard_gauge.to_bits(), side.dizzy_gauge.to_bits());
        let team = [side.wins.into(), side.meter, side.health, guard, dizzy, side.hits_taken.into()];
        hasher.update(team.map(i32::to_le_bytes).as_flattened());
    }
    // Sorted, so that the digest does not depend on how entities are stored.
    let mut entities: ArrayVec<_, { 2 * (1 + limits::SPAWNED) }> =
        state.bodies().map(|at| encode_entity(state, at).map(i32::to_le_bytes)).collect();
    entities.sort_unstable();
    hasher.update(entities.as_flattened().as_flattened());
    hasher.digest()
}

fn encode_phase(phase: RoundPhase) -> [i32; 2] {
    let (code, winner) = match phase {
        RoundPhase::Intro => (0, None),
        RoundPhase::Fight => (1, None),
        RoundPhase::Finish { winner, knockout: true } => (2, winner),
        RoundPhase::Finish { winner, knockout: false } => (3, winner),
        RoundPhase::Pose { winner } => (4, winner),
        RoundPhase::Over { winner } => (5, winner),
    };
    [code, winner.map_or(NONE, encode_team)]
}

fn encode_team(team: Slot) -> i32 {
    i32::from(team == Slot::P2)
}

fn encode_entity(state: &Match, at: At) -> [i32; 10] {
    let body = &state[at];
    // A stun that lasts until landing has no tick count.
    let stun = state.sides[at.slot].stun.filter(|_| at.is_fighter());
    let remaining_stun = stun.map_or(NONE, |stun| stun.left.map_or(i32::MAX, i32::from));
    [
        encode_team(state.team(at)),
        body.position.x.to_bits(),
        body.position.y.to_bits(),
        body.velocity.x.to_bits(),
        body.velocity.y.to_bits(),
        body.facing as i32,
        body.frame.into(),
        body.time.into(),
        body.hitstop.into(),
        remaining_stun,
    ]
}

/// A running hash of every tick's digest, sampled each [`CHECKPOINT_INTERVAL`] ticks and after the last.
#[derive(Clone, Debug, Default)]
pub struct CheckpointRecorder {
    running_hash: u64,
    tick_count: u32,
    checkpoints: Vec<u64>,
}

impl CheckpointRecorder {
    /// Adds the `state` that follows one tick.
    pub fn record_tick(&mut self, state: &Match) {
        let words = [self.running_hash, compute_digest(state)];
        self.running_hash = xxh3_64(words.map(u64::to_le_bytes).as_flattened());
        self.tick_count += 1;
        if self.tick_count.is_multiple_of(CHECKPOINT_INTERVAL) {
            self.checkpoints.push(self.running_hash);
        }
    }

    pub fn into_checkpoints(mut self) -> Vec<u64> {
        if !self.tick_count.is_multiple_of(CHECKPOINT_INTERVAL) {
            self.checkpoints.push(self.running_hash);
        }
        self.checkpoints
    }
}
