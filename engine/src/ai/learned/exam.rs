//! The random, table and learned players against the hardest tables, all on the same fresh seeds.

use super::{Bout, Brain, Entrant, News, Stopped, Tally, Workshop};
use crate::ai::Level;
use crate::hash::hash_of;
use crate::rules::Rules;
use std::sync::Arc;

/// How one player did against one fighter.
#[derive(Clone, Debug)]
pub struct Showing {
    pub tally: Tally,
    /// The first of its matches.
    pub example: Bout,
}

/// Each player's showing against each opponent, in the order that they were given.
#[derive(Clone, Debug)]
pub struct Exam {
    pub random: Vec<Showing>,
    pub table: Vec<Showing>,
    pub learned: Vec<Showing>,
}

impl Exam {
    /// Each player, with its name.
    pub fn players(&self) -> [(&'static str, &[Showing]); 3] {
        [("random", &self.random), ("table", &self.table), ("learned", &self.learned)]
    }
}

/// Each player has `matches` against each opponent.
pub fn examine(
    opponents: &[Rules],
    brain: &Arc<Brain>,
    (matches, seed): (usize, u64),
    workshop: &dyn Workshop,
) -> Result<Exam, Stopped> {
    let (mut done, total) = (0, 3 * opponents.len() * matches);
    let mut sit = |player: Entrant| -> Result<Vec<Showing>, Stopped> {
        let showings = opponents.iter().map(|rules| {
            workshop.tell(News::Progress { stage: "Examining", done, total });
            done += matches;
            let bout = |number: usize| {
                let seed = hash_of(&("exam", seed, &rules.fighters[1].id.0, number));
                Bout::new(rules, [player.clone(), Entrant::Table(Level::Master)], seed)
            };
            let tallies = workshop.map(&Vec::from_iter(0..matches), |&number| bout(number).tally())?;
            Ok(Showing { tally: tallies.iter().sum(), example: bout(0) })
        });
        showings.collect()
    };
    Ok(Exam {
        random: sit(Entrant::Random)?,
        table: sit(Entrant::Table(Level::Master))?,
        learned: sit(Entrant::Learned(brain.clone()))?,
    })
}
