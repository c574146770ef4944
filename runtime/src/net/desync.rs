//! What a desync leaves behind, and how its first tick is found from that.

use super::fight::chained;
use crate::replay::{HexHash, Replay, ReplayV1};
use crate::store::{self, Store};
use anyhow::{Context, Result, bail, ensure};
use kumite_engine::data::FileKind;
use kumite_engine::{Cues, Game, Match, Rules, step};
use serde::{Deserialize, Serialize};

/// How many ticks of checksums are kept after the last that the peers agreed on.
const KEPT_TICKS: usize = 3_600;

/// One peer's account of a match that went out of step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Report {
    format: u32,
    /// Of the rules. Like `checksums`, only the same release can compute it. None in a report of format 1.
    fingerprint: Option<HexHash>,
    pub version: String,
    pub platform: String,
    /// The tick of the first of `checksums`. The peers agreed on every tick before it.
    pub from_tick: u32,
    /// For each tick, a hash of every state up to it, as this peer played them.
    pub checksums: Vec<String>,
    pub replay: Replay,
}

/// Format 1, which has no `format` key. The layout is frozen.
#[derive(Deserialize)]
struct ReportV1 {
    version: String,
    platform: String,
    from_tick: u32,
    checksums: Vec<String>,
    replay: ReplayV1,
}

impl From<ReportV1> for Report {
    fn from(ReportV1 { version, platform, from_tick, checksums, replay }: ReportV1) -> Self {
        Self { format: 2, fingerprint: None, version, platform, from_tick, checksums, replay: replay.into() }
    }
}

impl Report {
    /// `chain` begins at tick 0.
    pub(super) fn new(version: &str, rules: &Rules, replay: Replay, chain: &[u64], from_tick: u32) -> Self {
        Self {
            format: FileKind::DesyncReport.current_version(),
            fingerprint: Some(HexHash(rules.fingerprint())),
            version: version.into(),
            platform: format!("{} {}", std::env::consts::ARCH, std::env::consts::OS).trim().into(),
            from_tick,
            checksums: chain.iter().skip(from_tick as usize).take(KEPT_TICKS).copied().map(hex).collect(),
            replay,
        }
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn read(path: &std::path::Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &store::read_text(path)?)
    }

    /// Reads any format so far. `name` is the file's, for messages.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let report: Self = match store::read_version(FileKind::DesyncReport, name, text)? {
            None => store::parse::<ReportV1>(FileKind::DesyncReport, name, text)?.into(),
            Some(_) => store::parse(FileKind::DesyncReport, name, text)?,
        };
        report.replay.validate(name)?;
        Ok(report)
    }

    /// Saves it beside the replay with this name, and gives its own.
    pub(super) fn save(&self, store: &Store, replay: &str) -> Result<String> {
        let (stem, text) = (replay.rsplit_once('.').map_or(replay, |(stem, _)| stem), toml::to_string(self)?);
        // A browser's storage is nowhere that a player could fetch it from.
        #[cfg(target_arch = "wasm32")]
        crate::web::files::download(&format!("{stem}.desync"), &text)?;
        store.add(stem, "desync", &text)
    }

    fn at(&self, tick: u32) -> Option<&String> {
        self.checksums.get(tick.checked_sub(self.from_tick)? as usize)
    }

    /// The first tick after which the two peers' states differed.
    pub fn first_tick_against(&self, other: &Self) -> Result<u32> {
        ensure!(self.replay.setup() == other.replay.setup(), "these reports are of two different matches");
        let both = (self.from_tick.max(other.from_tick)..u32::MAX)
            .map_while(|tick| Some((tick, self.at(tick)? == other.at(tick)?)));
        let differing = both.filter(|(_, same)| !same).map(|(tick, _)| tick).next();
        differing.context("these reports agree on every tick that both have: give one from each player")
    }

    /// Plays the inputs again here, and gives the first tick that comes out otherwise, if one does.
    pub fn first_tick_here(&self, game: &Game) -> Result<Option<u32>> {
        let rules = self.replay.rules(game)?;
        if self.fingerprint != Some(HexHash(rules.fingerprint())) {
            match &self.replay.find_changed_sources(&rules)[..] {
                [] => bail!(
                    "this report was written by another Kumite, {}: open it with that one",
                    self.version
                ),
                paths => bail!("{} changed after this report was written", paths.join(", ")),
            }
        }
        let (mut state, mut cues) = (Match::new(&rules, self.replay.setup()), Cues::default());
        let (mut chain, mut inputs) = (0, self.replay.inputs(&rules).into_iter());
        loop {
            chain = chained(chain, state.checksum());
            if self.at(state.tick).is_some_and(|recorded| *recorded != hex(chain)) {
                return Ok(Some(state.tick));
            }
            let Some(held) = inputs.next() else { return Ok(None) };
            step(&rules, &mut state, held, &mut cues);
        }
    }
}

fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
