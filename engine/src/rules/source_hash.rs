//! Hashes of what a match's files say, by which a replay names the part of a game that changed.
//!
//! They are stored, so they depend only on the TOML values as written: not on comments, key order, cosmetic keys or
//! the Rust types of any release.

use super::Rules;
use std::collections::BTreeMap;
use std::sync::Arc;
use toml::Value;
use xxhash_rust::xxh3::Xxh3Default;

/// The key paths that cannot affect a fight, by schema name. `*` is any key; a list adds no step. A released entry
/// never changes, and a new cosmetic key is added.
pub const COSMETIC_KEYS: [(&str, &[&str]); 4] =
    [("game", GAME), ("stage", STAGE), ("fighter", FIGHTER), ("move", MOVE)];

#[rustfmt::skip]
const GAME: &[&str] = &[
    "format", "id", "name", "former_name", "roster", "stage", "keys", "pad", "cues", "sounds", "effects", "online",
    "camera.rise", "reactions.*.sound", "reactions.*.effect", "reactions.*.shake",
];
const STAGE: &[&str] = &["name", "floor", "color", "music", "layers"];
#[rustfmt::skip]
const FIGHTER: &[&str] = &[
    "format", "name", "placeholder", "portrait", "sheets", "palettes", "sounds", "effects",
    "poses.*.sprite", "poses.*.offset", "poses.*.flip", "poses.*.rotate", "rules.do.cue", "added_rules.do.cue",
];
#[rustfmt::skip]
const MOVE: &[&str] = &[
    "name", "spawned.behind", "rules.do.cue", "hits.*.sound", "hits.*.effect", "hits.*.shake",
    "frames.sprite", "frames.offset", "frames.flip", "frames.rotate", "frames.scale", "frames.blend",
    "frames.opacity", "frames.sound", "frames.cue",
];

impl Rules {
    /// A hash for `game.toml`, the stage's directory and each fighter's, by path.
    pub fn hash_sources(&self) -> BTreeMap<String, u64> {
        let mut hashes = BTreeMap::from([
            ("game.toml".into(), hash_files([("", &*self.game.text, GAME)])),
            (format!("stages/{}", *self.stage.id), hash_files([("", &*self.stage.text, STAGE)])),
        ]);
        for fighter in &self.fighters {
            let headers = fighter.texts.iter().map(|text| ("", text, FIGHTER));
            let moves = fighter
                .moves
                .iter()
                .flat_map(|entry| entry.texts.iter().map(|text| (&*entry.id, text, MOVE)));
            hashes
                .entry(format!("characters/{}", *fighter.id))
                .or_insert_with(|| hash_files(headers.chain(moves)));
        }
        hashes
    }
}

/// Each file is its move's id, its text and its cosmetic keys.
fn hash_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a Arc<str>, &'a [&'a str])>) -> u64 {
    let mut hasher = Xxh3Default::new();
    for (id, text, cosmetic_keys) in files {
        let mut value = Value::Table(text.parse().unwrap_or_default());
        cosmetic_keys.iter().for_each(|path| remove_key(&mut value, path));
        encode_bytes(&mut hasher, b'i', id.as_bytes());
        encode_value(&mut hasher, &value);
    }
    hasher.digest()
}

fn remove_key(value: &mut Value, path: &str) {
    match (value, path.split_once('.')) {
        (Value::Array(items), _) => items.iter_mut().for_each(|item| remove_key(item, path)),
        (Value::Table(table), None) => drop(table.remove(path)),
        (Value::Table(table), Some((first, rest))) => {
            let entries = table.iter_mut().filter(|(key, _)| first == "*" || *key == first);
            entries.for_each(|(_, entry)| remove_key(entry, rest));
        }
        _ => {}
    }
}

fn encode_bytes(hasher: &mut Xxh3Default, tag: u8, bytes: &[u8]) {
    hasher.update(&[tag]);
    hasher.update(&(bytes.len() as u64).to_le_bytes());
    hasher.update(bytes);
}

fn encode_value(hasher: &mut Xxh3Default, value: &Value) {
    match value {
        Value::String(text) => encode_bytes(hasher, b's', text.as_bytes()),
        // 2 and 2.0 are one number.
        Value::Integer(number) => encode_value(hasher, &Value::Float(*number as f64)),
        Value::Float(number) => encode_bytes(hasher, b'n', &number.to_le_bytes()),
        Value::Boolean(flag) => encode_bytes(hasher, b'b', &[u8::from(*flag)]),
        // No key takes a date.
        Value::Datetime(_) => {}
        Value::Array(items) => {
            encode_bytes(hasher, b'a', &(items.len() as u64).to_le_bytes());
            items.iter().for_each(|item| encode_value(hasher, item));
        }
        Value::Table(table) => {
            encode_bytes(hasher, b't', &(table.len() as u64).to_le_bytes());
            for (key, entry) in BTreeMap::from_iter(table) {
                encode_bytes(hasher, b'k', key.as_bytes());
                encode_value(hasher, entry);
            }
        }
    }
}
