//! What a player keeps between runs: settings and replays, as named texts.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod disk;
mod retention;

#[cfg(target_arch = "wasm32")]
pub use browser::Store;
#[cfg(not(target_arch = "wasm32"))]
pub use disk::{Store, read_text};
pub use retention::RetentionLimits;

use crate::folder::decode_text;
use anyhow::{Result, anyhow, ensure};
use kumite_engine::compile::{check_id, composed, parse_text};
use kumite_engine::data::FileKind;
use kumite_engine::{Game, limits};
use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Leaves room for a date or an extension within every system's limit on a name or a path.
const MOST_NAME_BYTES: usize = 72;

/// Some text as a file's name: in its own script, less whatever Linux, Windows or macOS would refuse or misread.
pub fn file_name(text: &str) -> String {
    // Marks that reverse the text would let a program's name seem to end in something else.
    let reverses = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_gap = |c: char| c.is_whitespace() || reverses(c) || check_id(&format!("a{c}a")).is_err();
    let text = composed(text);
    let words = text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    // A name that begins with a dash is taken for an option.
    let words = words.trim_start_matches([' ', '.', '-']);
    match words[..words.floor_char_boundary(MOST_NAME_BYTES)].trim_end_matches([' ', '.']) {
        "" => "Game".into(),
        name if check_id(name).is_err() => format!("Play {name}"),
        name => name.into(),
    }
}

/// `wanted`, or else the first of `wanted_2`, `wanted_3` and so on that is free.
pub fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names =
        std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Where one game keeps a player's data.
pub struct GameStores {
    pub settings: Store,
    pub replays: Store,
}

impl GameStores {
    /// They are keyed by the game's `id`, and take over what was stored under its title before it had one.
    pub fn open(game: &Game) -> Self {
        let file = game.rules.as_ref().map(|rules| &**rules.file);
        let open = |locate: fn(&str) -> Store| {
            let Some((id, file)) = file.and_then(|file| Some((file.id.as_ref()?, file))) else {
                return locate(game.title());
            };
            let (store, previous) = (locate(id), locate(file.former_name.as_ref().unwrap_or(&file.name)));
            // After a failure the previous store stays in use, and the next run tries again.
            if store.migrate_from(&previous).is_ok() { store } else { previous }
        };
        Self { settings: open(Store::settings), replays: open(Store::replays) }
    }
}

impl Store {
    /// In order, without the store's own hidden files.
    pub fn names(&self) -> Vec<String> {
        let is_internal = |name: &str| name.starts_with('.') && !name.ends_with(crate::replay::EXTENSION);
        let mut names = self.list_all_names();
        names.retain(|name| !is_internal(name));
        names.sort();
        names
    }

    /// Keeps a text under a name that nothing else has, and gives that name.
    pub fn add(&self, stem: &str, extension: &str, text: &str) -> Result<String> {
        let whole = |stem: &str| format!("{stem}.{extension}");
        loop {
            let name = whole(&unused_name(stem, |stem| self.has(&whole(stem))));
            // Another process may take the name first.
            if self.write_new(&name, text)? {
                return Ok(name);
            }
        }
    }
}

/// Reads a player's file in the layout `T`, after [`read_version`] has accepted it. `name` is the file's, for messages.
pub(crate) fn parse<T: DeserializeOwned>(kind: FileKind, name: &str, text: &str) -> Result<T> {
    parse_text(kind, name, text).map_err(|problem| anyhow!(problem.brief()))
}

/// The file's `format`, if it states one. Nothing else is read, since a newer version may have changed all the rest.
pub(crate) fn read_version(kind: FileKind, name: &str, text: &str) -> Result<Option<u32>> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }

    let Ok(Header { format }) = toml::from_str(text) else { return Ok(None) };
    kind.check_version(format).map_err(|error| anyhow!("{name} {error}"))?;
    Ok(Some(format))
}

/// The text of a file that a player names. One byte past the limit on size is enough to refuse it.
pub(crate) fn text_of(bytes: &[u8]) -> Result<String> {
    ensure!(bytes.len() as u64 <= limits::TEXT_BYTES, "it is larger than {} MiB", limits::TEXT_BYTES >> 20);
    decode_text(bytes).map_err(|line| anyhow!("line {line} is not UTF-8"))
}
