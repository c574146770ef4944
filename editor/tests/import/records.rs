//! The record of an import is in the game, and the link to its source is the user's.

use crate::again::{touched, worked_on};
use crate::art::*;
use crate::studio::*;
use crate::support::{read, write};
use image::RgbaImage;
use std::fs;
use std::path::Path;

const RECORD_PATH: &str = "characters/hero/import.json";
const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/import/format-1");

fn repaint_attack(studio: &Studio) -> Vec<RgbaImage> {
    let mut frames = Vec::from_iter(attack().into_iter().map(touched));
    frames.insert(0, reaching(7, 14));
    studio.draw("attack.png", strip(&frames));
    frames
}

pub fn copy_directory(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        write(
            to,
            entry.path().strip_prefix(from).unwrap().to_str().unwrap(),
            fs::read(entry.path()).unwrap(),
        );
    }
}

#[test]
fn reimport_after_checkout_of_earlier_files_writes_new_art() {
    // The record is checked out too, or is untracked, or did not exist in that commit.
    for record_state in ["earlier", "latest", "missing"] {
        let studio = worked_on();
        let earlier_files = studio.files();
        let frames = repaint_attack(&studio);
        studio.import("", &[]);
        for (path, bytes) in earlier_files.iter().filter(|(path, _)| path.is_file()) {
            match (path.ends_with(RECORD_PATH), record_state) {
                (true, "latest") => {}
                (true, "missing") => fs::remove_file(path).unwrap(),
                _ => fs::write(path, bytes).unwrap(),
            }
        }
        assert_has(&studio.import("", &[])["said"], "has the new pictures");
        assert_same(&studio.render("hero", "attack"), &frames);
        assert_same(&studio.render("hero", "poke"), &frames[2..]);
    }
}

#[test]
fn reimport_works_after_move_and_on_another_machine() {
    for is_other_machine in [false, true] {
        let original = worked_on();
        let moved = Studio { root: tempfile::tempdir().unwrap() };
        for name in ["game", "art", "settings"].into_iter().take(if is_other_machine { 2 } else { 3 }) {
            fs::rename(original.root.path().join(name), moved.root.path().join(name)).unwrap();
        }
        let frames = repaint_attack(&moved);
        moved.import("", &[]);
        assert_same(&moved.render("hero", "poke"), &frames[2..]);
    }
}

#[test]
fn sheet_changed_in_game_is_reported_and_replaced_on_request() {
    let studio = worked_on();
    write(&studio.game(), "characters/hero/sprites/idle.png", strip(&figures(50..53)));
    assert_has(studio.refusal("", &[]), "idle.png` or its cells were changed in the game");
    studio.import("", &["--replace"]);
    assert_same(&studio.render("hero", "stand"), &figures(0..3));
}

#[test]
fn invalid_record_is_refused_by_name() {
    let studio = worked_on();
    let record = read(&studio.game(), RECORD_PATH);
    let cases = [
        ("\"format\": 1", "\"format\": 2", "newer Kumite"),
        ("\"canvas\"", "<<<<<<< HEAD", "at line"),
        ("\"name\": \"attack\"", "\"name\": \"../../../../attack\"", "not a valid name"),
    ];
    repaint_attack(&studio);
    for (from, to, expected) in cases {
        write(&studio.game(), RECORD_PATH, record.replacen(from, to, 1));
        let message = studio.refusal("", &[]);
        [RECORD_PATH, expected].into_iter().for_each(|part| assert_has(&message, part));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn format_1_link_is_migrated_even_after_a_move() {
    for is_moved in [false, true] {
        let studio = Studio::new();
        copy_directory(&Path::new(FORMAT_1).join("hero"), &studio.game().join("characters/hero"));
        copy_directory(&Path::new(FORMAT_1).join("art"), &studio.art(""));
        let linked_game =
            studio.root.path().canonicalize().unwrap().join(if is_moved { "old" } else { "game" });
        let hash = xxhash_rust::xxh3::xxh3_64(linked_game.as_os_str().as_encoded_bytes());
        let link = read(Path::new(FORMAT_1), "hero.json");
        write(studio.root.path(), &format!("settings/kumite/imports/{hash:016x}/hero.json"), link);
        studio.import("", &[]);
        fs::remove_dir_all(studio.root.path().join("settings")).unwrap();
        studio.draw("attack.png", strip(&attack())).import("", &[]);
        assert_same(&studio.render("hero", "attack"), &attack());
    }
}
