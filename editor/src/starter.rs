//! The starter game, which is built into the binary.

use anyhow::Result;
use include_dir::{Dir, DirEntry, include_dir};
use kumite_runtime::atomic;
use std::path::{Path, PathBuf};

const GAME: &str = include_str!("../../game.toml");
const SCREENS: &[u8] = include_bytes!("../../screens.toml");
static FOLDERS: [(&str, Dir); 3] = [
    ("characters", include_dir!("$CARGO_MANIFEST_DIR/../characters")),
    ("stages", include_dir!("$CARGO_MANIFEST_DIR/../stages")),
    ("schemas", include_dir!("$CARGO_MANIFEST_DIR/../schemas")),
];

/// An `id` that no other game has.
pub fn generate_game_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// Writes the starter game, with an `id` of its own, into a new or empty folder.
pub fn write(folder: &Path) -> Result<()> {
    let mut game: toml_edit::DocumentMut = GAME.parse()?;
    game["id"] = toml_edit::value(generate_game_id());
    let game = game.to_string();
    let mut files = vec![(PathBuf::from("game.toml"), game.as_bytes()), ("screens.toml".into(), SCREENS)];
    for (name, top) in &FOLDERS {
        let mut pending: Vec<&DirEntry> = top.entries().iter().collect();
        while let Some(entry) = pending.pop() {
            pending.extend(entry.children());
            files.extend(entry.as_file().map(|file| (Path::new(name).join(file.path()), file.contents())));
        }
    }
    atomic::write_folder(folder, files)
}
