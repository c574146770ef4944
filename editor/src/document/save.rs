//! Writing the unsaved files, all or none.

use super::Document;
use anyhow::{Result, ensure};
use kumite_runtime::transaction::{self, Transaction};

/// Encodes `text` as the file with the contents `existing` is encoded.
pub fn encode_text(text: &str, existing: &[u8]) -> Vec<u8> {
    let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
    match existing {
        [0xef, 0xbb, 0xbf, ..] => format!("\u{feff}{text}").into_bytes(),
        [0xff, 0xfe, ..] => units().flat_map(u16::to_le_bytes).collect(),
        [0xfe, 0xff, ..] => units().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}

impl Document {
    /// Writes every unsaved file, or none if one is in conflict or cannot be written.
    pub fn save(&mut self) -> Result<()> {
        self.track_directory();
        let game = self.loader.folder().clone();
        ensure!(
            !self.is_directory_missing,
            "nothing was saved: `{}` was moved or deleted, so locate the game first",
            game.root().display()
        );
        transaction::finish_interrupted(&game)?;
        self.merge_from_disk(self.unsaved().map(String::from).collect());
        let conflicts: Vec<&str> = self.conflicts().collect();
        ensure!(
            conflicts.is_empty(),
            "nothing was saved: `{}` changed on disk, so choose which to keep",
            conflicts.join("`, `")
        );
        let mut transaction = Transaction::new(&game);
        for path in self.unsaved() {
            let text = self.loader.sources().text(path);
            let contents = text.map(|text| encode_text(text, &game.read(path).unwrap_or_default()));
            transaction.stage_file(path, contents.as_deref())?;
        }
        transaction.commit()?;
        self.unsaved.clear();
        self.saved_game = self.game().clone();
        Ok(())
    }
}
