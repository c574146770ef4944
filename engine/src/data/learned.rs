//! `characters/<id>/learned.toml`.

use super::{Table, table, words};

table! {
    /// `characters/<id>/learned.toml`: the weights of a CPU that has learned, as `kumite train` writes them.
    /// A fighter without one has that of the nearest fighter that it extends.
    pub struct LearnedFile {
        /// The version of the file format: 1.
        pub format: Option<u32>,
        /// Which network the weights are for.
        pub network: NetworkKind,
        /// The ticks from one of the baseline's choices to the next. Default: 10.
        pub every: Option<u8>,
        /// Multiplies every output, from 0 to 100. Higher is surer and more repetitive. Default: 1.
        pub decisiveness: Option<f32>,
        /// The fighters that it has been trained against, which an exam cannot count as held out.
        #[serde(default)]
        pub opponents: Vec<String>,
        /// The bias of each hidden unit.
        pub biases: Vec<f32>,
        /// For each input, its weight into each hidden unit. One that is left out is ignored.
        pub inputs: Table<Vec<f32>>,
        /// The outputs that every fighter has. One that is left out is never chosen.
        pub actions: Table<OutputDef>,
        /// The outputs that start moves, by the move's id.
        #[serde(default)]
        pub moves: Table<OutputDef>,
    }
}

table! {
    /// One output of a network. Among those that can be acted on, a greater value is chosen more often.
    pub struct OutputDef {
        /// The move's input, by which it is found again if it is renamed.
        pub input: Option<String>,
        /// Added to the output. Raise it by 1 to make the choice nearly three times as likely.
        pub bias: f32,
        /// The weight from each hidden unit.
        pub weights: Vec<f32>,
    }
}

words! {
    /// A design of network.
    pub enum NetworkKind {
        /// 6 inputs, 8 hidden units and 5 outputs: approach, retreat, light, heavy and block.
        Baseline = "baseline",
        /// It also sees what the opponent is doing, and has the fighter's whole move list.
        Rich = "rich",
    }
}

words! {
    /// What makes the CPU's choices.
    #[derive(Default)]
    pub enum CpuPlayer {
        /// The rows of `ai.toml`.
        #[default]
        Table = "table",
        /// The network in `learned.toml`.
        Learned = "learned",
    }
}
