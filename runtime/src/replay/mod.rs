//! A match as its inputs, with checkpoints that tell whether they still give the same fight.

mod file;
mod file_v1;
mod verification;

pub(crate) use file::HexHash;
pub(crate) use file_v1::ReplayV1;
pub use verification::{Divergence, Verification};

use crate::store::{self, RetentionLimits, Store, file_name};
use anyhow::{Result, ensure};
use kumite_engine::compile::NoMatch;
use kumite_engine::data::FileKind;
use kumite_engine::sim::{CheckpointRecorder, DIGEST_VERSION, compute_digest};
use kumite_engine::{Cues, Game, Input, Match, Rules, Setup, Slot, limits, step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const EXTENSION: &str = "replay";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "file::ReplayFile", into = "file::ReplayFile")]
pub struct Replay {
    /// The game's title.
    pub game: String,
    pub stage: String,
    /// The buttons that bits 8 to 15 of an input stand for.
    buttons: Vec<String>,
    setup: Setup,
    pub players: [Side; 2],
    /// None in a replay that was recorded in format 1.
    checkpoints: Option<Checkpoints>,
    /// See [`Rules::hash_sources`].
    source_hashes: BTreeMap<String, HexHash>,
}

/// One player of a replay.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub fighter: String,
    pub palette: usize,
    /// A person, and not the CPU or a dummy.
    pub human: bool,
    /// The rounds that it won.
    pub wins: u8,
    /// Each input, and for how many ticks it was held.
    input: Vec<(u16, u32)>,
}

/// See [`CheckpointRecorder`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Checkpoints {
    digest_version: u32,
    hashes: Vec<HexHash>,
}

impl Replay {
    /// Plays the inputs to learn how they end. Both players count as people, in their first palettes.
    pub fn record(rules: &Rules, setup: Setup, inputs: &[[Input; 2]]) -> Self {
        let (end, hashes) = compute_checkpoints(rules, setup, inputs);
        let side = |slot: Slot| Side {
            fighter: rules.fighters[slot].id.0.clone(),
            palette: 0,
            human: true,
            wins: end.sides[slot].wins,
            input: (inputs.chunk_by(|a, b| a[slot] == b[slot]))
                .map(|run| (run[0][slot].0, run.len() as u32))
                .collect(),
        };
        Self {
            game: rules.game.file.name.clone(),
            stage: rules.stage.id.0.clone(),
            buttons: rules.game.file.buttons.clone(),
            setup,
            players: Slot::BOTH.map(side),
            checkpoints: Some(Checkpoints { digest_version: DIGEST_VERSION, hashes }),
            source_hashes: rules
                .hash_sources()
                .into_iter()
                .map(|(path, hash)| (path, HexHash(hash)))
                .collect(),
        }
    }

    /// Reads any format so far. `name` is the file's, for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let replay: Self = match store::read_version(FileKind::Replay, name, text)? {
            Some(1) => store::parse::<ReplayV1>(FileKind::Replay, name, text)?.into(),
            _ => store::parse(FileKind::Replay, name, text)?,
        };
        replay.validate(name)?;
        Ok(replay)
    }

    /// Must be called on a deserialized replay before any other method.
    pub(crate) fn validate(&self, name: &str) -> Result<()> {
        let [first, second] = Slot::BOTH.map(|slot| self.ticks_of(slot));
        ensure!(
            first.max(second) <= u64::from(limits::RUN_TICKS),
            "{name} is longer than the limit of {} ticks",
            limits::RUN_TICKS
        );
        ensure!(
            first == second,
            "{name}: input lengths differ: player 1 has {first} ticks, player 2 has {second}"
        );
        if let Some(Checkpoints { digest_version, .. }) = self.checkpoints {
            ensure!(
                (1..=DIGEST_VERSION).contains(&digest_version),
                "{name} has digest version {digest_version}, and this Kumite reads up to version {DIGEST_VERSION}"
            );
        }
        Ok(())
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn read(path: &std::path::Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &store::read_text(path)?)
    }

    pub fn to_text(&self) -> Result<String> {
        Ok(toml::to_string(self)?)
    }

    /// Saves it as an automatic replay, under a new name that begins with the time, and gives that name.
    pub fn save(&self, store: &Store) -> Result<String> {
        let fighters = self.players.each_ref().map(|side| side.fighter.as_str()).join("-");
        // A tab sees another tab's new name only after a delay, so a browser adds the milliseconds.
        let time_format =
            if cfg!(target_arch = "wasm32") { "%Y-%m-%d %H.%M.%S%.3f" } else { "%Y-%m-%d %H.%M.%S" };
        let stem = format!("{} {}", local_time().strftime(time_format), file_name(&fighters));
        store.add_automatic(&stem, EXTENSION, &self.to_text()?, RetentionLimits::DEFAULT)
    }

    /// Saves it under the name of the file that it came from, unless it is already kept. Gives its name.
    pub fn save_once(&self, store: &Store, file: &str) -> Result<String> {
        // Compared as values, since the stored copy may be of an older format.
        let load = |name: &str| Self::parse(name, &store.read(name).ok()??).ok();
        let is_this = |name: &String| load(name).as_ref() == Some(self);
        if let Some(name) = store.names().into_iter().find(is_this) {
            return store.set_kept(&name, true).map(|()| name);
        }
        store.add_kept(
            &file_name(file.rsplit_once('.').map_or(file, |(stem, _)| stem)),
            EXTENSION,
            &self.to_text()?,
        )
    }

    fn ticks_of(&self, slot: Slot) -> u64 {
        self.players[slot].input.iter().map(|&(_, ticks)| u64::from(ticks)).sum()
    }

    pub fn ticks(&self) -> u32 {
        self.ticks_of(Slot::P1) as u32
    }

    pub fn palettes(&self) -> [usize; 2] {
        self.players.each_ref().map(|side| side.palette)
    }

    /// Its fighters and stage as the game has them now. See [`Self::verify_playback`].
    pub fn rules(&self, game: &Game) -> Result<Rules, NoMatch> {
        game.versus(self.players.each_ref().map(|side| side.fighter.as_str()), Some(&self.stage))
    }

    pub fn setup(&self) -> Setup {
        self.setup
    }

    /// What was held on each tick. Buttons follow their names, should the game have reordered them.
    pub fn inputs(&self, rules: &Rules) -> Vec<[Input; 2]> {
        let now = &rules.game.file.buttons;
        let renamed = |held: Input| {
            let names = self.buttons.iter().take(limits::BUTTONS).enumerate();
            let places = names
                .filter(|(place, _)| held.buttons() >> place & 1 != 0)
                .filter_map(|(_, name)| now.iter().position(|it| it == name));
            places.fold(Input(held.0 & 0xff), |all, place| all | Input::of_buttons(1 << place))
        };
        let [first, second] = self.players.each_ref().map(|side| {
            side.input.iter().flat_map(|&(bits, ticks)| {
                let held = if *now == self.buttons { Input(bits) } else { renamed(Input(bits)) };
                std::iter::repeat_n(held, ticks as usize)
            })
        });
        first.zip(second).map(Into::into).collect()
    }

    /// The state that its inputs lead to under these rules.
    pub fn end(&self, rules: &Rules) -> Match {
        play_inputs(rules, self.setup, &self.inputs(rules), |_| {})
    }

    /// The ticks and the digest of [`Self::end`], as a line of JSON.
    pub fn ending(&self, rules: &Rules) -> String {
        let end = self.end(rules);
        serde_json::json!({ "ticks": end.tick, "checksum": format!("{:016x}", compute_digest(&end)) })
            .to_string()
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn local_time() -> jiff::civil::DateTime {
    jiff::ZonedDateTime::now().datetime()
}

/// The browser knows its offset, so the world's time zones need not be downloaded.
#[cfg(target_arch = "wasm32")]
fn local_time() -> jiff::civil::DateTime {
    let offset = jiff::tz::Offset::from_seconds((js_sys::Date::new_0().get_timezone_offset() * -60.0) as i32);
    offset.unwrap_or(jiff::tz::Offset::UTC).to_datetime(jiff::Timestamp::now())
}

/// Shows `visit` the state after each tick, and returns the last.
fn play_inputs(rules: &Rules, setup: Setup, inputs: &[[Input; 2]], mut visit: impl FnMut(&Match)) -> Match {
    let (mut state, mut cues) = (Match::new(rules, setup), Cues::default());
    for &held in inputs {
        step(rules, &mut state, held, &mut cues);
        visit(&state);
    }
    state
}

fn compute_checkpoints(rules: &Rules, setup: Setup, inputs: &[[Input; 2]]) -> (Match, Vec<HexHash>) {
    let mut recorder = CheckpointRecorder::default();
    let end = play_inputs(rules, setup, inputs, |state| recorder.record_tick(state));
    (end, recorder.into_checkpoints().into_iter().map(HexHash).collect())
}
