//! A network with its meaning, and its text.

use super::network::{Network, add_scaled, softmax};
use super::{Action, senses};
use crate::data::{FileKind, NetworkKind};
use crate::rules::Fighter;
use fastrand::Rng;
use std::fmt::Write;
use std::num::NonZeroU8;

const BASELINE_UNITS: usize = 8;
const RICH_UNITS: usize = 64;
/// The places of decimals that a file keeps.
const DECIMALS: i32 = 4;

/// Which network, and when it chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Design {
    /// 6-8-5, choosing every so many ticks.
    Baseline { every: NonZeroU8 },
    /// It sees what the opponent is doing, has every move, and chooses whenever something changes.
    Rich,
}

impl Design {
    /// How long one of the baseline's intents usually lasts.
    pub const INTENT_TICKS: NonZeroU8 = NonZeroU8::new(10).expect("not zero");

    pub fn kind(self) -> NetworkKind {
        if self == Self::Rich { NetworkKind::Rich } else { NetworkKind::Baseline }
    }

    pub fn inputs(self) -> &'static [&'static str] {
        if self == Self::Rich { senses::NAMES } else { &senses::NAMES[..senses::BASELINE_INPUTS] }
    }

    /// All that this fighter could have outputs for.
    pub fn actions(self, fighter: &Fighter) -> Vec<Action> {
        if self == Self::Rich { Action::all(fighter) } else { Action::five(fighter) }
    }

    /// The learning rate that training starts from.
    pub fn usual_rate(self) -> f32 {
        if self == Self::Rich { 0.003 } else { 0.05 }
    }
}

/// One fighter's learned way of playing.
#[derive(Clone, Debug, PartialEq)]
pub struct Brain {
    pub design: Design,
    /// What each output chooses.
    pub actions: Vec<Action>,
    /// Multiplies its outputs. Above 1, it takes its likeliest choice more often.
    pub decisiveness: f32,
    /// The fighters that it has been trained against.
    pub opponents: Vec<String>,
    /// How the fighter's moves have changed since it was trained.
    pub changes: Vec<String>,
    pub(crate) network: Network,
}

impl Brain {
    pub fn untrained(design: Design, fighter: &Fighter, seed: u64) -> Self {
        let actions = design.actions(fighter);
        let units = if design == Design::Rich { RICH_UNITS } else { BASELINE_UNITS };
        let network =
            Network::glorot([design.inputs().len(), units, actions.len()], &mut Rng::with_seed(seed));
        Self { design, actions, decisiveness: 1.0, opponents: Vec::new(), changes: Vec::new(), network }
    }

    /// How many inputs, hidden units and outputs it has.
    pub fn shape(&self) -> [usize; 3] {
        self.network.shape()
    }

    /// The chance of each of these outputs.
    pub(super) fn chances(&self, inputs: &[(u8, f32)], open: &[u16]) -> Vec<f32> {
        let mut chances = self.network.run(inputs, open);
        chances.iter_mut().for_each(|value| *value *= self.decisiveness);
        softmax(&mut chances);
        chances
    }

    /// Ready to learn more: undecided again, and with an output for each move that it has not met.
    /// Each of those starts as the average of the others.
    pub(super) fn reopened(&self, fighter: &Fighter) -> Self {
        let ([_, units, outputs], mut wider) = (self.shape(), self.clone());
        let (mut weights, mut bias) = (vec![0.0; units], 0.0);
        for (others, other) in (0..outputs).map(|output| self.network.output(output)) {
            add_scaled(&mut weights, others, 1.0 / outputs as f32);
            bias += other / outputs as f32;
        }
        for action in self.design.actions(fighter).into_iter().filter(|it| !self.actions.contains(it)) {
            wider.actions.push(action);
            wider.network.add_output(&weights, bias);
        }
        (wider.decisiveness, wider.changes) = (1.0, Vec::new());
        wider
    }

    /// Exactly as its file would give it back, so that what is measured is what ships.
    pub(super) fn rounded(&self) -> Self {
        let (mut rounded, scale) = (self.clone(), 10_f64.powi(DECIMALS));
        // Adding zero turns -0 into 0.
        let round = |weight: f32| ((f64::from(weight) * scale).round() / scale) as f32 + 0.0;
        rounded.network.weights.iter_mut().for_each(|weight| *weight = round(*weight));
        rounded
    }

    /// The text of its `learned.toml`: a line for each input and output, so that a diff can be read.
    pub fn to_text(&self, fighter: &Fighter) -> String {
        let mut text = String::new();
        self.write(&mut text, fighter).expect("a string takes any text");
        text
    }

    fn write(&self, text: &mut String, fighter: &Fighter) -> std::fmt::Result {
        let quoted = |word: &str| toml::Value::from(word).to_string();
        let opponents = Vec::from_iter(self.opponents.iter().map(|id| quoted(id))).join(", ");
        writeln!(text, "#:schema ../../schemas/learned.schema.json")?;
        writeln!(
            text,
            "# Made by `kumite train`. The CPU plays it when ai.toml has `player = \"learned\"`."
        )?;
        writeln!(
            text,
            "format = {}\nnetwork = \"{}\"",
            FileKind::Weights.current_version(),
            self.design.kind().word()
        )?;
        if let Design::Baseline { every } = self.design {
            writeln!(text, "every = {every}")?;
        }
        writeln!(text, "decisiveness = {:?}", self.decisiveness)?;
        writeln!(text, "opponents = [{opponents}]\nbiases = {:?}\n\n[inputs]", self.network.biases())?;
        for (input, name) in self.design.inputs().iter().enumerate() {
            writeln!(text, "{name} = {:?}", self.network.input(input))?;
        }
        for (heading, of_moves) in [("actions", false), ("moves", true)] {
            let outputs = self.actions.iter().enumerate();
            let outputs = outputs.filter(|(_, action)| matches!(action, Action::Move(_)) == of_moves);
            for (line, (output, action)) in outputs.enumerate() {
                if line == 0 {
                    writeln!(text, "\n[{heading}]")?;
                }
                let (name, (weights, bias)) = (action.name(fighter), self.network.output(output));
                let input = action.starts().and_then(|id| fighter.get(id).file.input.first());
                match input.filter(|_| of_moves) {
                    Some(input) => write!(text, "{} = {{ input = {}, ", quoted(name), quoted(input))?,
                    None => write!(text, "{name} = {{ ")?,
                }
                writeln!(text, "bias = {bias:?}, weights = {weights:?} }}")?;
            }
        }
        Ok(())
    }
}
