//! A spectator's side of a match: confirmed inputs from the host, played a little late and evenly.

use crate::net::Cause;
use kumite_engine::Input;
use std::collections::VecDeque;

/// The most ticks in one packet.
pub(super) const PACKET_TICKS: usize = 160;
/// How many ticks are gathered after the feed runs dry, to ride out the next gap.
const CUSHION: usize = 8;

#[derive(Default)]
pub(super) struct Feed {
    waiting: VecDeque<[Input; 2]>,
    pub received: u32,
    pause: usize,
    /// Why the match stopped, once everything before that has come.
    pub stopped: Option<Cause>,
}

impl Feed {
    pub fn hear(&mut self, from: u32, inputs: &[[u16; 2]]) {
        let Some(known) = self.received.checked_sub(from) else { return };
        for held in inputs.iter().skip(known as usize).take(PACKET_TICKS) {
            self.waiting.push_back(held.map(Input::of_player));
            self.received += 1;
        }
    }

    /// The inputs to play now: one tick's, or many after joining late.
    pub fn due(&mut self) -> impl Iterator<Item = [Input; 2]> {
        let count = match self.waiting.len() {
            all if self.stopped.is_some() => all,
            0 => {
                self.pause = CUSHION;
                0
            }
            many if many > 4 * CUSHION => many - CUSHION,
            _ if self.pause > 0 => {
                self.pause -= 1;
                0
            }
            _ => 1,
        };
        self.waiting.drain(..count)
    }
}
