//! The `kumite` command, run as a script would run it.

// Each test program uses its own part of this.
#![allow(dead_code)]

use std::path::Path;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_kumite");

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub messages: String,
}

impl Ran {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, messages] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().expect(&messages), out, messages }
    }

    /// It must have ended with this status, and these words among its messages.
    #[track_caller]
    pub fn assert(&self, status: i32, words: &str) {
        assert!(self.status == status && self.messages.contains(words), "{}: {}", self.status, self.messages);
    }

    /// Each value that it printed. It must have succeeded.
    #[track_caller]
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.assert(0, "");
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn kumite(folder: &Path, arguments: &[&str]) -> Ran {
    on_cores(2, folder, arguments)
}

pub fn on_cores(cores: u32, folder: &Path, arguments: &[&str]) -> Ran {
    let mut command = Command::new(PROGRAM);
    Ran::of(command.current_dir(folder).env("RAYON_NUM_THREADS", cores.to_string()).args(arguments))
}

/// With this much memory at most, where the system has such a limit.
pub fn capped(mebibytes: u32, folder: &Path) -> Command {
    let mut command = Command::new(if cfg!(target_os = "linux") { "sh" } else { PROGRAM });
    if cfg!(target_os = "linux") {
        command.args(["-c", &format!("ulimit -v {} && exec \"$0\" \"$@\"", mebibytes << 10), PROGRAM]);
    }
    // Each thread reserves address space that it never uses.
    command.current_dir(folder).env("RAYON_NUM_THREADS", "2").env("MALLOC_ARENA_MAX", "1");
    command
}
