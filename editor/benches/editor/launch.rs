//! Launching a program with its real window.

use crate::window::{chosen_game, megabytes};
use criterion::{Bencher, Criterion, SamplingMode};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const EDITOR: &str = env!("CARGO_BIN_EXE_kumite");

pub fn has_display() -> bool {
    let has = cfg!(target_os = "linux")
        && ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|it| std::env::var_os(it).is_some());
    if !has {
        println!("skipped: launching needs Linux and a display, such as that of `xvfb-run`");
    }
    has
}

/// Until its `--trace` tells of a drawn screen. Once, it is left for a second, for its `peak` memory.
pub fn time(bencher: &mut Bencher, mut program: Command, screen: &str, peak: &mut Option<u64>) {
    let home = tempfile::tempdir().unwrap();
    program.arg("--trace").env("XDG_CONFIG_HOME", home.path()).env("XDG_DATA_HOME", home.path());
    let mut launch = || {
        let began = Instant::now();
        let mut running = program.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(running.stdout.as_mut().unwrap()).lines().next();
        let taken = began.elapsed();
        if peak.is_none() {
            std::thread::sleep(Duration::from_secs(1));
            *peak = megabytes(running.id(), "VmHWM");
        }
        running.kill().and_then(|()| running.wait()).unwrap();
        assert!(line.is_some_and(|line| line.unwrap().contains(&format!("\"{screen}\""))));
        taken
    };
    bencher.iter_custom(|count| (0..count).map(|_| launch()).sum());
}

pub fn editor(criterion: &mut Criterion) {
    if !has_display() {
        return;
    }
    let (mut group, mut game, mut peak) = (criterion.benchmark_group("launch"), None, None);
    group.sampling_mode(SamplingMode::Flat).bench_function("the editor, until it is drawn", |bencher| {
        let mut editor = Command::new(EDITOR);
        editor.arg(game.get_or_insert_with(chosen_game).path());
        time(bencher, editor, "editor", &mut peak);
    });
    peak.into_iter().for_each(|peak| println!("Its peak memory is {peak} MB.\n"));
}
