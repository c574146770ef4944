//! A small character of our own, drawn at twice the game's size, with what Kung Fu Man lacks.

use crate::packing::{self, Stored};
use std::path::Path;
use tempfile::TempDir;

pub type Files = Vec<(&'static str, Vec<u8>)>;

/// The `.def` spells this otherwise.
pub const SPRITES: &str = "art/tester.sff";

pub fn files() -> Files {
    let keys = [(0, 0), (0, 1), (200, 0), (200, 1), (5000, 0), (5031, 20), (9000, 0), (9000, 1), (7, 0)];
    let sprites =
        keys.iter().zip(packing::ENCODINGS).map(|(key, stored)| packing::sprite(key.0, key.1, stored));
    let sprites: Vec<_> = sprites.chain([packing::sprite(7, 1, Stored::Link(0))]).collect();
    vec![
        ("tester.def", include_bytes!("tester/tester.def").into()),
        ("tester.air", include_bytes!("tester/tester.air").into()),
        ("tester.cmd", include_bytes!("tester/tester.cmd").into()),
        ("tester.cns", include_bytes!("tester/tester.cns").into()),
        ("tester.snd", packing::snd(&[([1, 0], packing::wav()), ([2, 0], b"not a sound".into())])),
        (SPRITES, packing::sff2(&sprites)),
    ]
}

/// With one file's bytes changed.
pub fn changed(name: &str, change: impl FnOnce(&mut Vec<u8>)) -> Files {
    let mut files = files();
    change(&mut files.iter_mut().find(|file| file.0 == name).unwrap().1);
    files
}

pub fn reworded(name: &str, old: &str, new: &str) -> Files {
    changed(name, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        assert!(text.contains(old));
        *bytes = text.replacen(old, new, 1).into();
    })
}

pub fn write(folder: &Path, files: &Files) {
    for (name, bytes) in files {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), bytes).unwrap();
    }
}

pub fn folder(files: &Files) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), files);
    folder
}
