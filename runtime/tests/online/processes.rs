//! Real `kumite-play` processes, on loopback.

use crate::bad_packets::garbage;
use crate::games::{brief_folder, repository};
use kumite_runtime::replay::Replay;
use std::io::{BufRead, BufReader, Lines, Read};
use std::net::UdpSocket;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

pub struct Process {
    child: Child,
    lines: Lines<BufReader<ChildStderr>>,
    _home: tempfile::TempDir,
}

pub struct Outcome {
    pub code: Option<i32>,
    pub json: serde_json::Value,
    pub said: String,
    pub replay: Option<Replay>,
}

impl Process {
    pub fn start(game: &Path, arguments: &[&str]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_kumite-play"));
        command.arg(game).args(arguments).arg("--headless").stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            command.envs(["HOME", "XDG_DATA_HOME"].map(|name| (name, home.path()))).spawn().unwrap();
        Self { lines: BufReader::new(child.stderr.take().unwrap()).lines(), child, _home: home }
    }

    /// Waits for a line with these words, and gives what follows them.
    #[track_caller]
    pub fn hear(&mut self, words: &str) -> String {
        let mut said = String::new();
        for line in self.lines.by_ref().map(Result::unwrap) {
            if let Some((_, rest)) = line.split_once(words) {
                return rest.into();
            }
            said += &line;
        }
        panic!("it ended without saying `{words}`: {said}");
    }

    pub fn end(mut self) -> Outcome {
        let lines = Vec::from_iter(self.lines.by_ref().map(Result::unwrap));
        let mut printed = String::new();
        self.child.stdout.take().unwrap().read_to_string(&mut printed).unwrap();
        let saved = lines.iter().find_map(|line| line.strip_prefix("saved ")).map(PathBuf::from);
        Outcome {
            code: self.child.wait().unwrap().code(),
            json: if printed.is_empty() {
                Default::default()
            } else {
                serde_json::from_str(&printed).unwrap()
            },
            replay: saved.map(|path| Replay::read(&path).unwrap()),
            said: lines.join("\n"),
        }
    }

    /// In KiB, where the system tells.
    fn memory(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        status.split_once("RssAnon:")?.1.split_whitespace().next()?.parse().ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// All succeed with one checksum, which is that of their replays played offline.
#[track_caller]
pub fn assert_agree(game: &Path, processes: impl IntoIterator<Item = Process>) -> Vec<Outcome> {
    let outcomes = Vec::from_iter(processes.into_iter().map(Process::end));
    let loader = kumite_runtime::Loader::open(game).unwrap();
    for outcome in &outcomes {
        assert_eq!(outcome.code, Some(0), "{}", outcome.said);
        let replay = outcome.replay.as_ref().unwrap();
        let offline = kumite_engine::sim::compute_digest(&replay.end(&replay.rules(loader.game()).unwrap()));
        assert_eq!(outcome.json["checksum"], format!("{offline:016x}"));
        assert_eq!(outcome.json["checksum"], outcomes[0].json["checksum"]);
        assert!(outcome.json["rollbacks"].is_u64());
    }
    outcomes
}

fn host(game: &Path, at: &str, more: &[&str]) -> (Process, String) {
    let mut host = Process::start(game, &[&["--host", at, "--cpu"], more].concat());
    let address = host.hear("listening on ");
    (host, address)
}

#[test]
fn two_players_and_a_spectator_finish_a_match() {
    let game = brief_folder("");
    let (host, address) = host(game.path(), "127.0.0.1:0", &["--p1", "suzu", "--delay", "0"]);
    let spectator = Process::start(game.path(), &["--join", &address, "--spectate"]);
    let guest = Process::start(game.path(), &["--join", &address, "--cpu", "--p2", "Bruno", "--delay", "0"]);
    let outcomes = assert_agree(game.path(), [host, guest, spectator]);
    assert!(
        outcomes
            .iter()
            .all(|it| it.said.contains("Suzu against Bruno") && !it.said.contains("stopped after"))
    );
    assert!(outcomes.iter().any(|it| it.json["rollbacks"] != 0));
}

#[test]
#[ignore = "needs an IPv6 loopback address"]
fn over_ipv6_both_stop_at_the_tick_asked_for_even_after_the_match_is_over() {
    let game = brief_folder("");
    let (host, address) = host(game.path(), "[::1]:0", &["--ticks", "700"]);
    let guest = Process::start(game.path(), &["--join", &address, "--cpu", "--ticks", "700"]);
    for outcome in assert_agree(game.path(), [host, guest]) {
        assert_eq!(outcome.replay.unwrap().ticks(), 700);
    }
}

#[test]
fn a_flood_of_garbage_neither_stops_a_match_nor_is_kept() {
    let (mut host, address) = host(&repository(), "127.0.0.1:0", &["--ticks", "420"]);
    let (stranger, mut chance) = (UdpSocket::bind("127.0.0.1:0").unwrap(), fastrand::Rng::with_seed(1));
    let packets = Vec::from_iter((0..99).map(|_| garbage(&mut chance)).chain([vec![0xff; 8_000]]));
    let mut flood = |bursts: u32| {
        for _ in 0..bursts {
            (0..10).for_each(|_| _ = stranger.send_to(&packets[chance.usize(..100)], &address).unwrap());
            std::thread::sleep(Duration::from_millis(5));
        }
    };
    flood(20);
    let guest = Process::start(&repository(), &["--join", &address, "--cpu", "--ticks", "420"]);
    host.hear(" against ");
    flood(100);
    let before = host.memory();
    flood(500);
    if let Some((before, after)) = before.zip(host.memory()) {
        assert!(after < before + 512, "from {before} KiB to {after}, under 8 MiB of garbage");
    }
    assert_agree(&repository(), [host, guest]);
}

#[test]
fn a_killed_peer_is_counted_down_and_the_match_so_far_is_saved() {
    std::thread::scope(|scope| {
        for killed in [0, 1] {
            scope.spawn(move || {
                let (host, address) = host(&repository(), "127.0.0.1:0", &[]);
                let mut both = vec![host, Process::start(&repository(), &["--join", &address, "--cpu"])];
                both.iter_mut().for_each(|process| _ = process.hear(" against "));
                std::thread::sleep(Duration::from_secs(1));
                both.remove(killed);
                let outcome = both.remove(0).end();
                assert_eq!((outcome.code, outcome.json.is_null()), (Some(1), true));
                assert!(
                    outcome.said.contains("giving up in 2") && outcome.said.contains("5 seconds"),
                    "{}",
                    outcome.said
                );
                assert!(outcome.replay.unwrap().ticks() > 0);
            });
        }
    });
}

#[test]
fn a_mismatch_is_an_error_that_names_the_file() {
    let other = brief_folder("");
    let (host, address) = host(&repository(), "127.0.0.1:0", &[]);
    for outcome in [Process::start(other.path(), &["--join", &address]).end(), host.end()] {
        assert_eq!(outcome.code, Some(1));
        assert!(outcome.said.contains("rules differ in game.toml:"), "{}", outcome.said);
    }
}

#[test]
fn wrong_calls_are_refused() {
    for arguments in [
        &["--cpu"][..],
        &["--host", "1", "--join", "2"],
        &["--join", "room:?"],
        &["--join", "room"],
        &["--host", "1", "--delay", "11"],
    ] {
        assert_eq!(Process::start(&repository(), arguments).end().code, Some(2), "{arguments:?}");
    }
}
