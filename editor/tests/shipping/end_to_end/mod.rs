//! An exported game, played by one script of keys on each target. Pictures of its screens are left
//! in `target/tmp/screens`.
//!
//! The players are those beside the editor: `./dev test`, `test-windows` and `test-web` build them first.

mod browser;
mod chromium;
mod display;
mod editor_window;
mod linux;
mod process;
mod rooms_in_browser;
mod script;
mod wine;

use crate::{set, set_in};
use kumite_engine::ai::{Cpu, Level};
use kumite_engine::sim::RoundPhase;
use kumite_engine::{Cues, Match, Setup, Slot, step};
use kumite_runtime::Loader;
use kumite_runtime::replay::Replay;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const NAME: &str = "Kumité Кумитэ";

/// The starter game, with matches of one round, as a player has it: unzipped somewhere else.
struct Shipped {
    home: TempDir,
    /// Where the player's files are. The game's folder and the export are gone.
    folder: PathBuf,
    /// The game as it was in its folder.
    loader: Loader,
}

impl Shipped {
    /// One kick decides its first match, and reaches from the start: a quick machine leaves no gap to walk in.
    fn to(target: &str) -> Self {
        Self::changed(target, |game| {
            set_in(game, "characters/mira/fighter.toml", "health", "50");
            set_in(game, "stages/dojo/stage.toml", "start", "35");
        })
    }

    fn changed(target: &str, change: impl FnOnce(&Path)) -> Self {
        let (work, home) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (game, out) = (work.path().join("game"), work.path().join("out"));
        kumite::starter::write(&game).unwrap();
        set(&game, "name", &format!("'{NAME}'"));
        set(&game, "rounds.wins", "1");
        change(&game);
        crate::export(&game, target, &out, &[]).assert(0, "");
        let (stem, mut folder) = (format!("{NAME}-{target}"), home.path().join("我的 игры ü"));
        let zip = fs::File::open(out.join(format!("{stem}.zip"))).unwrap();
        zip::ZipArchive::new(zip).unwrap().extract(&folder).unwrap();
        folder.extend((target != "web").then_some(stem));
        Self { home, folder, loader: Loader::open(&game).unwrap() }
    }

    fn pack(&self) -> PathBuf {
        self.folder.join(kumite_runtime::pack::FILE_NAME)
    }

    fn cut_pack_short(&self) {
        fs::File::options().write(true).open(self.pack()).unwrap().set_len(100_000).unwrap();
    }

    /// Writes the one replay that every target plays, a match between two CPUs, and gives its checksum here.
    fn write_reference_replay(&self) -> (PathBuf, String) {
        let (rules, setup) = (self.loader.game().versus(["kai", "suzu"], None).unwrap(), Setup::default());
        let mut cpus = Slot::BOTH.map(|slot| Cpu::new(&rules, slot, Level::Hard, 6 + slot as u64));
        let (mut state, mut inputs) = (Match::new(&rules, setup), Vec::new());
        while !matches!(state.phase, RoundPhase::Over { .. }) {
            inputs.push(cpus.each_mut().map(|cpu| cpu.input(&rules, &state)));
            step(&rules, &mut state, inputs[inputs.len() - 1], &mut Cues::default());
        }
        let (path, checksum) = (
            self.home.path().join("对局.replay"),
            format!("{:016x}", kumite_engine::sim::compute_digest(&state)),
        );
        fs::write(&path, Replay::record(&rules, setup, &inputs).to_text().unwrap()).unwrap();
        println!("The reference replay ends on {checksum}, after {} ticks.", inputs.len());
        (path, checksum)
    }

    /// A replay that a player saved must end here as its results did there.
    fn check_saved_replay(&self, text: &str, results: &Value) {
        let replay = Replay::parse("the saved replay", text).unwrap();
        let end = replay.end(&replay.rules(self.loader.game()).unwrap());
        assert_eq!(results["checksum"], format!("{:016x}", kumite_engine::sim::compute_digest(&end)));
    }
}

fn checksum_in(line: &[u8]) -> Value {
    serde_json::from_slice::<Value>(line).unwrap()["checksum"].take()
}

/// The text of the first replay below a folder.
fn replay_below(folder: &Path) -> Option<String> {
    let mut files = walkdir::WalkDir::new(folder).into_iter().flatten();
    fs::read_to_string(files.find(|file| file.path().extension().is_some_and(|it| it == "replay"))?.path())
        .ok()
}
