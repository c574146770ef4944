//! One player's side of a match: ggrs says what to guess, undo and play again.

use super::pace::Pace;
use super::relay::Relay;
use super::{MOST_ROLLBACK, Prediction, Tally};
use crate::net::Cause;
use crate::net::wire::Inputs;
use ggrs::{GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};
use kumite_engine::{Input, Match, Rules, Slot};
use std::time::Duration;

/// ggrs can unpack inputs only against one of the last two windows' worth, so its window has to
/// outlast a round trip. [`MOST_ROLLBACK`] is the window that counts.
const GGRS_WINDOW: usize = 32;
const NEVER: Duration = Duration::from_secs(1 << 24);

/// Kumite, as ggrs sees it. The states stay in a [`Prediction`], by tick.
#[derive(Debug)]
pub struct Kumite;

impl ggrs::Config for Kumite {
    type Input = u16;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = ();
    type Address = ();
}

impl Prediction {
    /// Does what ggrs asks, and gives the number of ticks that were undone.
    pub fn obey(&mut self, requests: Vec<GgrsRequest<Kumite>>) -> u32 {
        let mut undone = 0;
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, None, Some(self.checksum().into()))
                }
                GgrsRequest::LoadGameState { frame, .. } => {
                    undone = self.latest().tick - frame as u32;
                    self.rewind(frame as u32);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.play(Slot::BOTH.map(|slot| Input::of_player(inputs[slot as usize].0)));
                }
            }
        }
        undone
    }
}

pub(super) struct Rollback {
    session: P2PSession<Kumite>,
    relay: Relay,
    pace: Pace,
    slot: Slot,
    delay: u8,
}

impl Rollback {
    pub fn new(slot: Slot, delay: u8) -> Self {
        let relay = Relay::default();
        let mut session = SessionBuilder::new()
            .with_max_prediction_window(GGRS_WINDOW)
            .with_input_delay(delay.into())
            .with_disconnect_timeout(NEVER)
            .with_disconnect_notify_delay(NEVER)
            .add_player(PlayerType::Local, slot as usize)
            .and_then(|builder| builder.add_player(PlayerType::Remote(()), slot.other() as usize))
            .and_then(|builder| builder.start_p2p_session(relay.clone()))
            .expect("two players make a session");
        // The relay answers at once.
        while session.current_state() != SessionState::Running {
            session.poll_remote_clients();
        }
        Self { session, relay, pace: Pace::default(), slot, delay }
    }

    /// Clocks are compared by inputs made, so one player's delay does not change what the other sees.
    fn made(&self) -> u32 {
        self.session.current_frame() as u32 + u32::from(self.delay)
    }

    /// How many ticks' inputs are certain.
    pub fn confirmed(&self) -> u32 {
        (self.session.confirmed_frame() + 1) as u32
    }

    pub fn outgoing(&self) -> Inputs {
        Inputs { made: self.made(), lead: self.pace.lead(), ..self.relay.outgoing() }
    }

    pub fn hear(&mut self, inputs: Inputs) {
        self.pace.hear(self.made(), inputs.made, inputs.lead);
        self.relay.accept(inputs, self.session.current_frame() as u32);
        self.session.poll_remote_clients();
    }

    /// Plays a tick, unless this peer has to wait for the other, and says whether it did.
    pub fn advance(
        &mut self,
        prediction: &mut Prediction,
        tally: &mut Tally,
        player: &mut dyn FnMut(&Rules, &Match) -> Input,
    ) -> Result<bool, Cause> {
        // ggrs gives up on a peer that acknowledges nothing, and cannot be advanced after that.
        self.session.poll_remote_clients();
        if self.session.events().any(|event| matches!(event, GgrsEvent::Disconnected { .. })) {
            return Err(Cause::Silence);
        }
        if prediction.latest().tick >= self.confirmed() + MOST_ROLLBACK || self.pace.waits() {
            tally.waits += 1;
            return Ok(false);
        }
        let held = player(prediction.rules(), prediction.latest());
        let requests = (self.session.add_local_input(self.slot as usize, held.0))
            .and_then(|()| self.session.advance_frame())
            .expect("the session is running, and has its one local input");
        tally.count(prediction.obey(requests));
        Ok(true)
    }
}
