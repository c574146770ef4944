//! A scratch game, a folder of art and a user's settings, with the command line to work on them.

use crate::support;
use crate::support::program::{Ran, capped};
use image::RgbaImage;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Studio {
    pub root: TempDir,
}

impl Studio {
    /// The game has only the shared moves, so that it loads quickly.
    pub fn new() -> Self {
        let studio = Self { root: tempfile::tempdir().unwrap() };
        kumite::starter::write(&studio.game()).unwrap();
        for entry in std::fs::read_dir(studio.game().join("characters")).unwrap().flatten() {
            if entry.file_name() != "common" {
                std::fs::remove_dir_all(entry.path()).unwrap();
            }
        }
        std::fs::create_dir(studio.art("")).unwrap();
        studio
    }

    pub fn game(&self) -> PathBuf {
        self.root.path().join("game")
    }

    pub fn art(&self, path: &str) -> PathBuf {
        self.root.path().join("art").components().chain(Path::new(path).components()).collect()
    }

    pub fn draw(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        support::write(&self.art(""), path, bytes);
        self
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        let (mut command, settings) = (capped(1024, self.root.path()), self.root.path().join("settings"));
        Ran::of(command.env("XDG_CONFIG_HOME", &settings).env("HOME", &settings).args(arguments))
    }

    /// Gives the JSON report, with the messages under `said`.
    #[track_caller]
    pub fn import_from(&self, source: &Path, id: &str, options: &[&str]) -> Value {
        let call = ["import", source.to_str().unwrap(), "--into", "game", "--as", id, "--json"];
        let ran = self.run(&[&call, options].concat());
        let mut report = ran.json().remove(0);
        report["said"] = ran.messages.into();
        report
    }

    /// Imports a path of the art folder as `hero`, who must pass `check`.
    #[track_caller]
    pub fn import(&self, path: &str, options: &[&str]) -> Value {
        let report = self.import_from(&self.art(path), "hero", options);
        self.check();
        report
    }

    /// Gives the message of an import that must fail cleanly, and leave the game as it was.
    #[track_caller]
    pub fn refusal(&self, path: &str, options: &[&str]) -> String {
        let (before, source) = (self.files(), self.art(path));
        let call = ["import", source.to_str().unwrap(), "--into", "game", "--as", "hero"];
        let Ran { status, messages: message, .. } = self.run(&[&call, options].concat());
        assert_eq!(status, 1, "{path}: {message}");
        assert!(message.starts_with("error: ") && !message.contains("panicked"), "{message}");
        assert!(before == self.files(), "the game was changed: {message}");
        message
    }

    #[track_caller]
    pub fn check(&self) {
        self.run(&["check", "game"]).assert(0, "no errors, 0 warnings");
    }

    pub fn show(&self, id: &str) -> Value {
        self.run(&["show", "game", id]).json().remove(0)
    }

    #[track_caller]
    pub fn render(&self, id: &str, move_id: &str) -> Vec<RgbaImage> {
        let out = tempfile::tempdir().unwrap();
        self.run(&["render", "game", id, move_id, "--out", out.path().to_str().unwrap()]).assert(0, "");
        (0..)
            .map_while(|index| Some(image::open(out.path().join(format!("{index}.png"))).ok()?.into_rgba8()))
            .collect()
    }

    /// Everything in the game's folder. A folder has no bytes.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(self.game()).into_iter().flatten();
        entries.map(|entry| (entry.path().into(), std::fs::read(entry.path()).unwrap_or_default())).collect()
    }
}

/// Each animation of a report as `name frames`, in the order of the names.
pub fn counts(report: &Value) -> Vec<String> {
    let all = report["animations"].as_array().unwrap().iter();
    let mut counts: Vec<_> =
        all.map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["frames"])).collect();
    counts.sort();
    counts
}

#[track_caller]
pub fn move_of<'a>(report: &'a Value, name: &str) -> &'a str {
    let found = report["animations"].as_array().unwrap().iter().find(|it| it["name"] == name);
    found.unwrap_or_else(|| panic!("no animation `{name}` in {report}"))["move"].as_str().unwrap()
}

/// One key of each frame of a move that `show` printed.
pub fn each(shown: &Value, move_id: &str, key: &str) -> Value {
    shown["moves"][move_id]["frames"].as_array().unwrap().iter().map(|frame| frame[key].clone()).collect()
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    assert!(text.to_string().contains(part), "`{part}` is not in: {}", text.to_string());
}
