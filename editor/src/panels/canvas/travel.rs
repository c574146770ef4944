//! Where a move takes its fighter, found by playing it.

use crate::document::MoveRef;
use egui::Vec2;
use kumite_engine::data::Stance;
use kumite_engine::sim::At;
use kumite_engine::{Cues, Fix, Game, Input, Match, Mode, Setup, Slot, step};

const MOST_TICKS: usize = 240;
/// An air move is played from this height, about where a jump-in is pressed.
const AIR_HEIGHT: i32 = 60;

/// The origin on each tick, from where the move began on the floor, with the frame that showed.
#[derive(Default)]
pub struct Travel(pub Vec<(Vec2, usize)>);

impl Travel {
    pub fn of(game: &Game, moved: &MoveRef) -> Option<Self> {
        let rules = game.versus([&moved.fighter; 2].map(String::as_str), None).ok()?.without_contacts();
        let (id, at) = (rules.fighters[0].find(&moved.id)?, At::fighter(Slot::P1));
        let played = rules.fighters[0].get(id);
        let mut state = Match::new(
            &rules,
            Setup { mode: Mode::Practice { meter: 0 }, distance: Some(Fix::MAX), ..Setup::default() },
        );
        // From the middle of the view, with the opponent at its edge, there is room both ways.
        state[at].position.x = Fix::ZERO;
        state[at].position.y = Fix::from_num(if played.stance == Stance::Air { AIR_HEIGHT } else { 0 });
        state.force_move(&rules, Slot::P1, id);
        let held = played
            .commands
            .first()
            .filter(|_| played.while_held)
            .and_then(|it| it.perform(state[at].facing).pop());
        let mut cues = Cues::default();
        let ticks = std::iter::from_fn(|| {
            step(&rules, &mut state, [held.unwrap_or_default(), Input::NONE], &mut cues);
            (state[at].move_id == id).then(|| (state[at].position.to_f32().into(), state[at].frame.into()))
        });
        let loops = matches!(played.ending, kumite_engine::rules::Ending::LoopFrom(_));
        Some(Self(
            ticks.take(if loops { played.ticks as usize } else { MOST_TICKS }.min(MOST_TICKS)).collect(),
        ))
    }

    /// Where the fighter is as a frame begins, or last was if the frame is never reached.
    pub fn at_frame(&self, frame: usize) -> Vec2 {
        self.0
            .iter()
            .find(|(_, shown)| *shown >= frame)
            .or(self.0.last())
            .map_or(Vec2::ZERO, |(place, _)| *place)
    }
}
