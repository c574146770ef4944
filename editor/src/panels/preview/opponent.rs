//! The CPU as the preview's opponent, and a record of the rows that it played.

use kumite_engine::ai::{Cpu, Level, rows_in_play};
use kumite_engine::{Input, Match, Rules, Slot};

/// More than the ten minutes that can be rewound ever hold.
const KEPT_CHOICES: usize = 40_000;

/// A choice of the CPU's, by name, so that it outlasts an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fired {
    pub tick: u32,
    pub fighter: String,
    pub row: String,
    pub response: String,
}

impl Fired {
    pub fn text(&self) -> String {
        format!("{}: {}", self.row, self.response)
    }
}

pub(super) struct CpuOpponent {
    cpu: Cpu,
    /// In the order of their ticks.
    choices: Vec<Fired>,
}

impl CpuOpponent {
    /// Each match is another, or its first seconds would be learned by heart.
    pub fn new(rules: &Rules, level: Level) -> Self {
        Self { cpu: Cpu::new(rules, Slot::P2, level, fastrand::u64(..)), choices: Vec::new() }
    }

    pub fn level(&self) -> Level {
        self.cpu.level()
    }

    /// What it holds on the next tick, in place of anything that it chose from there on.
    pub fn input(&mut self, rules: &Rules, state: &Match) -> Input {
        self.choices.truncate(self.choices.partition_point(|choice| choice.tick < state.tick));
        let input = self.cpu.input(rules, state);
        if let Some(fired) = self.cpu.fired().filter(|fired| fired.tick == state.tick) {
            let row = &rows_in_play(rules, Slot::P2)[fired.row];
            self.choices.push(Fired {
                tick: fired.tick,
                fighter: rules.fighters[Slot::P2].id.0.clone(),
                row: row.name.clone(),
                response: row.responses[fired.response].text.clone(),
            });
            if self.choices.len() > 2 * KEPT_CHOICES {
                self.choices.drain(..KEPT_CHOICES);
            }
        }
        input
    }

    /// The last choice that has had an effect by this tick.
    pub fn fired_before(&self, tick: u32) -> Option<&Fired> {
        self.choices[..self.choices.partition_point(|choice| choice.tick < tick)].last()
    }
}
