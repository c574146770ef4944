//! A player's own settings, which last from one run to the next. None of them reaches a match's state.

mod merge;
#[cfg(not(target_arch = "wasm32"))]
mod patch;

use crate::sound::Volumes;
use crate::store::{self, Store};
use anyhow::{Result, bail};
use kumite_engine::ai::Level;
use kumite_engine::data::{FileKind, Socd, Table, key_code};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const FILE: &str = "settings.toml";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    format: u32,
    pub fullscreen: bool,
    /// Whether the picture is enlarged only by a whole number of pixels.
    pub whole_scaling: bool,
    /// How far, in percent, a stick is tilted before it counts.
    pub dead_zone: u8,
    /// Whether the first pad is the second player's.
    pub swap_pads: bool,
    pub level: Level,
    pub volume: Volumes,
    pub online: OnlineSettings,
    pub players: [Bindings; 2],
    /// The names of the trials that have been completed, by fighter.
    pub trials: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OnlineSettings {
    /// Ticks of input delay. None chooses it from the ping.
    pub delay: Option<u8>,
    /// What was last typed to host, and to join.
    pub host: Option<String>,
    pub join: String,
}

/// What one player has changed of the game's controls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    /// What opposite directions give. None leaves it to the game's rule.
    pub opposites: Option<Socd>,
    /// Codes, by control.
    pub keys: Table<Vec<String>>,
    pub pad: Table<Vec<String>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FileKind::Settings.current_version(),
            fullscreen: false,
            whole_scaling: false,
            dead_zone: 40,
            swap_pads: false,
            level: Level::Normal,
            volume: Volumes::default(),
            online: OnlineSettings::default(),
            players: Default::default(),
            trials: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The defaults, if none have been saved.
    pub fn load(store: &Store) -> Result<Self> {
        Self::parse(&store.read(FILE)?.unwrap_or_default())
    }

    fn parse(text: &str) -> Result<Self> {
        store::read_version(FileKind::Settings, FILE, text)?;
        let settings: Self = store::parse(FileKind::Settings, FILE, text)?;
        let mut keys = settings.players.iter().flat_map(|player| player.keys.values().flatten());
        if let Some(name) = keys.find(|name| key_code(name).is_none()) {
            bail!("{FILE}: no key is called `{name}`; write one such as `J`, `Numpad1` or `Space`");
        }
        Ok(settings)
    }

    /// Applies the changes since `base` to the file, which a person or another window may also have changed, and
    /// returns what it then holds. A file of a newer format is left as it is, and an invalid one is copied aside.
    pub fn save_changes(&self, base: &Self, store: &Store) -> Result<Self> {
        let _lock = store.lock();
        let old_text = store.read(FILE)?.unwrap_or_default();
        store::read_version(FileKind::Settings, FILE, &old_text)?;
        let Ok(stored) = Self::parse(&old_text) else {
            store.add("settings unread", "toml", &old_text)?;
            return store.write(FILE, &toml::to_string(self)?).map(|()| self.clone());
        };
        let mut merged = stored.clone();
        merged.apply_changes(base, self);
        let text = match old_text.as_str() {
            // Nobody edits a browser's storage by hand.
            #[cfg(not(target_arch = "wasm32"))]
            text if !text.is_empty() => patch::patch_text(text, &stored, &merged)?,
            _ => toml::to_string(&merged)?,
        };
        store.write(FILE, &text).map(|()| merged)
    }
}
