//! A network's outputs.

use crate::ai::{Hands, Intent, View};
use crate::data::Stance;
use crate::input::Directions;
use crate::rules::{Fighter, MoveId};

/// One thing that a network can choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Wait,
    /// Keeps the keys down, as for a move that is charged.
    Hold,
    Approach,
    Retreat,
    Duck,
    /// At the height that suits what it sees, like a table's `block`.
    Block,
    Jump {
        forward: i8,
        hop: bool,
    },
    BreakThrow,
    /// The baseline's two attacks.
    Light(MoveId),
    Heavy(MoveId),
    Move(MoveId),
}

/// What every fighter can do, as `learned.toml` names it.
const PLAIN: [(Action, &str); 13] = [
    (Action::Wait, "wait"),
    (Action::Hold, "hold"),
    (Action::Approach, "approach"),
    (Action::Retreat, "retreat"),
    (Action::Duck, "duck"),
    (Action::Block, "block"),
    (Action::Jump { forward: 1, hop: false }, "jump_forward"),
    (Action::Jump { forward: 0, hop: false }, "jump_up"),
    (Action::Jump { forward: -1, hop: false }, "jump_back"),
    (Action::Jump { forward: 1, hop: true }, "hop_forward"),
    (Action::Jump { forward: 0, hop: true }, "hop_up"),
    (Action::Jump { forward: -1, hop: true }, "hop_back"),
    (Action::BreakThrow, "break_throw"),
];

impl Action {
    /// The rich network's outputs: those above, and every move that has an input to press.
    pub(super) fn all(fighter: &Fighter) -> Vec<Self> {
        PLAIN.iter().map(|&(action, _)| action).chain(pressable(fighter).map(Self::Move)).collect()
    }

    /// The baseline's outputs. Its light attack is the quickest that one button gives from standing,
    /// and its heavy one the strongest. A fighter with no such attack has neither.
    pub(super) fn five(fighter: &Fighter) -> Vec<Self> {
        let is_simple = |&id: &MoveId| {
            let (attack, command) = (fighter.get(id), &fighter.get(id).commands[0]);
            let from_standing = attack.stance == Stance::Stand && !command.in_air && !attack.file.follow_up;
            let one_button = command.motion.is_none() && command.buttons.count_ones() == 1 && !command.close;
            attack.strikes
                && attack.cost == 0
                && from_standing
                && one_button
                && command.direction == Directions::ANY
        };
        let simple = Vec::from_iter(pressable(fighter).filter(is_simple));
        let startup = |id| fighter.get(id).frames.iter().find(|it| it.reaches_out).map(|frame| frame.start);
        let light = simple.iter().copied().min_by_key(|&id| startup(id)).map(Self::Light);
        let heavy = simple.iter().copied().max_by_key(|&id| damage(fighter, id)).map(Self::Heavy);
        [Some(Self::Approach), Some(Self::Retreat), light, heavy, Some(Self::Block)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// A move goes by its id.
    pub fn name(self, fighter: &Fighter) -> &str {
        match self {
            Self::Light(_) => "light",
            Self::Heavy(_) => "heavy",
            Self::Move(id) => &fighter.get(id).id,
            _ => PLAIN.iter().find(|(action, _)| *action == self).map_or("", |(_, name)| name),
        }
    }

    /// The move that it starts.
    pub fn starts(self) -> Option<MoveId> {
        match self {
            Self::Light(id) | Self::Heavy(id) | Self::Move(id) => Some(id),
            _ => None,
        }
    }

    pub(super) fn intent(self, view: &View) -> Intent {
        match self {
            Self::Wait => Intent::Wait,
            Self::Hold => Intent::Keep,
            Self::Approach => Intent::Approach,
            Self::Retreat => Intent::Retreat,
            Self::Duck => Intent::Duck,
            Self::Block => Intent::Block { low: view.blocks_low() },
            Self::Jump { forward, hop } => Intent::Jump { forward, hop },
            Self::BreakThrow => Intent::BreakThrow,
            Self::Light(id) | Self::Heavy(id) | Self::Move(id) => Intent::Move { id, command: 0 },
        }
    }
}

fn pressable(fighter: &Fighter) -> impl Iterator<Item = MoveId> + use<> {
    Hands::repertoire(fighter).into_iter().filter_map(|intent| match intent {
        Intent::Move { id, command: 0 } => Some(id),
        _ => None,
    })
}

pub(super) fn damage(fighter: &Fighter, id: MoveId) -> i64 {
    fighter.get(id).hits.iter().map(|hit| i64::from(hit.damage)).sum()
}
