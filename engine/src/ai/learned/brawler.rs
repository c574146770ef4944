//! A sparring partner that never pauses. Tables below the hardest level hesitate, and a pupil who
//! meets only those learns that it is always its turn.

use super::Action;
use crate::ai::{Hands, Intent, Progress, Sight};
use crate::data::BoxKind;
use crate::input::Input;
use crate::rules::{MoveId, Rules};
use crate::sim::Match;
use crate::units::{Fix, Slot};
use fastrand::Rng;

const FAVOURITES: usize = 3;
/// Each favourite is the quickest of this many drawn.
const DRAWS: usize = 3;
/// Added to an attack's boxes for the width of whoever it is aimed at.
const TARGET: Fix = Fix::const_from_int(16);
const REACTIONS: std::ops::RangeInclusive<u8> = 14..=20;

/// It walks in, blocks what it sees coming, and presses a few attacks that its seed picks. It reads no table.
pub(super) struct Brawler {
    sight: Sight,
    hands: Hands,
    chance: Rng,
    /// Each with the distance that it reaches.
    favourites: Vec<(Intent, Fix)>,
}

impl Brawler {
    pub fn new(rules: &Rules, slot: Slot, seed: u64) -> Self {
        let (fighter, mut chance) = (&rules.fighters[slot], Rng::with_seed(seed));
        let measure = |id: MoveId| {
            let attack = fighter.get(id);
            let first = attack.frames.iter().find(|frame| frame.reaches_out)?;
            let reach = first.boxes_of(BoxKind::Attack).map(|rect| rect.max.x).max()?;
            let is_handy = attack.cost == 0 && !attack.file.follow_up && !attack.commands[0].in_air;
            is_handy.then_some((first.start, Intent::Move { id, command: 0 }, reach + TARGET))
        };
        let attacks = Vec::from_iter(Action::all(fighter).into_iter().filter_map(|it| measure(it.starts()?)));
        let favourites = (0..FAVOURITES).filter_map(|_| {
            let drawn = (0..DRAWS).filter_map(|_| chance.choice(&attacks));
            drawn.min_by_key(|(startup, ..)| startup).map(|&(_, intent, reach)| (intent, reach))
        });
        let favourites = favourites.collect();
        Self {
            sight: Sight::new(rules, slot, chance.u8(REACTIONS)),
            hands: Hands::new(slot),
            chance,
            favourites,
        }
    }

    pub fn input(&mut self, rules: &Rules, state: &Match) -> Input {
        self.sight.look(rules, state);
        if self.hands.progress(rules, state) != Progress::Working {
            let (view, ready) = (self.sight.view(state), self.hands.is_ready(rules, state));
            let intent = match self.chance.choice(&self.favourites) {
                _ if !ready || view.danger.is_some() => Intent::Block { low: view.blocks_low() },
                Some(&(attack, reach)) if view.distance <= reach => attack,
                _ => Intent::Approach,
            };
            self.hands.begin(intent);
        }
        self.hands.input(rules, state, &self.sight)
    }
}
