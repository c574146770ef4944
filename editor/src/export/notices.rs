//! The licences and credits that go with an exported game.

use anyhow::{Context, Result};
use kumite_engine::compile::fold;
use kumite_runtime::GameFolder;
use kumite_runtime::pack::Pack;
use std::collections::{BTreeMap, BTreeSet};

pub const FILE_NAME: &str = "NOTICES.txt";
/// Those of the libraries and fonts in a player. `./dev generate` writes it.
pub const LIBRARIES: &str = include_str!("../../../NOTICES.txt");

/// The words by which a file's name says that it is a licence or a credit.
const WORDS: [&str; 8] = ["license", "licence", "copying", "copyright", "credits", "notice", "ofl", "ufl"];

fn is_notice(name: &str) -> bool {
    let name = fold(name);
    let stem = name.strip_suffix(".txt").or(name.strip_suffix(".md")).unwrap_or(&name);
    let plain = stem.len() < name.len() || !name.contains('.');
    plain && !name.starts_with('.') && stem.split(['-', '_', '.', ' ']).any(|word| WORDS.contains(&word))
}

/// The designer's own: those that lie in or above the folder of any file that ships, such as a font's.
pub fn of_game(game: &GameFolder, pack: &Pack) -> Result<String> {
    let above = pack.paths().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..=end]));
    let mut found = BTreeMap::new();
    for folder in above.chain([""]).collect::<BTreeSet<_>>() {
        let entries = game.locate(folder).and_then(std::fs::read_dir).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !entry.path().is_dir()) {
            if let Some(name) = entry.file_name().to_str().filter(|name| is_notice(name)) {
                let path = format!("{folder}{name}");
                let bytes = game.read(&path).with_context(|| format!("cannot read `{path}`"))?;
                found.insert(path, encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n"));
            }
        }
    }
    Ok(found.iter().map(|(path, text)| format!("==== {path} ====\n\n{}\n\n", text.trim_end())).collect())
}
