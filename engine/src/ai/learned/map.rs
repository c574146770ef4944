//! What a network would choose, over distance and the opponent's health.

use super::Brain;
use super::mind::Situation;
use super::network::entropy;
use crate::ai::{Hands, Sight};
use crate::rules::Rules;
use crate::sim::{Cues, Match, Setup, step};
use crate::units::{Fix, Slot};

const COLUMNS: i32 = 18;
const ROWS: i32 = 10;
/// Both fighters stand for this long first, so that neither has only just begun to.
const STANDING_TICKS: u32 = 20;

/// Both fighters stand midscreen, and the network's own has full health and no meter.
#[derive(Clone, Debug, PartialEq)]
pub struct DecisionMap {
    /// From near to far.
    pub distances: Vec<i32>,
    /// Percentages, from full down.
    pub healths: Vec<i32>,
    /// A row for each health, with a cell for each distance.
    pub cells: Vec<Vec<MapCell>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MapCell {
    /// A match that starts there.
    pub setup: Setup,
    /// The outputs that it might take and their chances, likeliest first.
    pub chances: Vec<(usize, f32)>,
}

impl MapCell {
    /// How undecided it is, in bits.
    pub fn entropy(&self) -> f32 {
        entropy(self.chances.iter().map(|&(_, chance)| chance))
    }
}

pub fn decision_map(rules: &Rules, brain: &Brain) -> DecisionMap {
    let widest: i32 = rules.game.widest_distance().to_num();
    let distances = Vec::from_iter((2..COLUMNS + 2).map(|column| widest / (COLUMNS + 6) * column));
    let healths = Vec::from_iter((1..=ROWS).rev().map(|row| row * 100 / ROWS));
    let row = |&percent: &i32| {
        let health = [None, Some(rules.fighters[1].health * percent / 100)];
        let at = |&distance: &i32| Setup {
            distance: Some(Fix::saturating_from_num(distance)),
            health,
            meter: [Some(0); 2],
            ..Setup::default()
        };
        distances.iter().map(|distance| cell(rules, brain, at(distance))).collect()
    };
    DecisionMap { cells: healths.iter().map(row).collect(), distances, healths }
}

fn cell(rules: &Rules, brain: &Brain, setup: Setup) -> MapCell {
    let (mut state, mut cues) = (Match::new(rules, setup), Cues::default());
    (0..STANDING_TICKS).for_each(|_| step(rules, &mut state, Default::default(), &mut cues));
    let (mut sight, hands) = (Sight::new(rules, Slot::P1, 0), Hands::new(Slot::P1));
    sight.look(rules, &state);
    let mut chances = Vec::new();
    if let Some(question) = Situation::new(rules, &state, &sight, &hands).question(brain) {
        let outputs = question.open.iter().map(|&output| usize::from(output));
        chances.extend(outputs.zip(brain.chances(&question.inputs, &question.open)));
    }
    chances.sort_by(|a, b| b.1.total_cmp(&a.1));
    MapCell { setup, chances }
}
