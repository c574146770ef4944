//! `characters/<id>/ai.toml`.

use super::{CpuPlayer, Table, table, words};

table! {
    /// `characters/<id>/ai.toml`: how the CPU plays a fighter. It merges with the files of those that the
    /// fighter extends, row by row. With no rows, the CPU plays a table made from measured frame data.
    #[derive(Default)]
    #[serde(default)]
    pub struct AiFile {
        /// The version of the file format: 1.
        pub format: Option<u32>,
        /// What makes its choices. Default: `table`.
        pub player: Option<CpuPlayer>,
        /// What it does and when, by name. The first row that applies picks one of its responses.
        pub rows: Table<RowDef>,
        /// Changes to how well each level plays.
        #[serde(skip_serializing_if = "indexmap::IndexMap::is_empty")]
        pub levels: indexmap::IndexMap<Level, SkillDef>,
    }
}

impl AiFile {
    /// The rows, in the order that the CPU reads them.
    pub fn rows_as_read(&self) -> Vec<(&String, &RowDef)> {
        let mut rows = Vec::from_iter(&self.rows);
        rows.sort_by_key(|(_, row)| std::cmp::Reverse(row.priority.unwrap_or(0)));
        rows
    }
}

table! {
    /// A situation, and what the CPU may do in it.
    #[derive(Default)]
    #[serde(default)]
    pub struct RowDef {
        /// Rows are read from the highest priority down, and among equals in the order written. Default: 0.
        pub priority: Option<i16>,
        /// When the row is read. Default: `ready`.
        pub when: Option<When>,
        /// Only while this condition holds. What it reads of the opponent is a reaction time old.
        #[serde(rename = "if")]
        pub condition: Option<String>,
        /// The easiest level that uses the row.
        pub from_level: Option<Level>,
        /// One is picked by weight, among those that can start now. With none, the row is off.
        pub responses: Vec<ResponseDef>,
    }
}

table! {
    /// Something that the CPU may do.
    pub struct ResponseDef {
        /// Steps, with commas between: moves by id or input, `approach N`, `retreat N`, `duck N`, `wait N`,
        /// `block N`, `block high N`, `block low N`, `jump` or `hop` with `forward` or `back`, `hold N`,
        /// `until CONDITION`, `confirm`, `break` and `pass`.
        #[serde(rename = "do")]
        pub steps: String,
        /// Its share of the row's choices. Default: 1.
        pub weight: Option<u16>,
        /// Only while this condition holds too.
        #[serde(rename = "if")]
        pub condition: Option<String>,
        /// The easiest level that uses it.
        pub from_level: Option<Level>,
        /// The hardest level that uses it.
        pub to_level: Option<Level>,
    }
}

words! {
    /// When a row is read.
    #[derive(Default)]
    pub enum When {
        /// When the fighter can act and has nothing left to do.
        #[default]
        Ready = "ready",
        /// Then, and also to interrupt walking, waiting or blocking, if the CPU is alert.
        Reflex = "reflex",
        /// While the fighter is stunned, held or in a move, if the CPU is alert.
        Busy = "busy",
    }
}

words! {
    /// How well the CPU plays.
    #[derive(Default)]
    pub enum Level {
        /// Slow to react, often idle, and drops its combos.
        Easy = "easy",
        /// Blocks and punishes some of the time.
        #[default]
        Normal = "normal",
        /// A good player's reactions.
        Hard = "hard",
        /// Reacts in a fifth of a second, and drops nothing.
        Master = "master",
    }
}

table! {
    /// How well one level plays. A key that is left out keeps the level's usual value.
    #[derive(Default)]
    #[serde(default)]
    pub struct SkillDef {
        /// The ticks before it sees what the opponent does.
        pub reaction: Option<u8>,
        /// The percentage of reflexes that it acts on, and of attacks that it keeps its guard up for.
        pub alertness: Option<u8>,
        /// The percentage of a sequence's later moves that it gets out.
        pub accuracy: Option<u8>,
        /// The most ticks that it stands idle after an attack or a stun.
        pub hesitation: Option<u8>,
    }
}
