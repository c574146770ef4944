//! `kumite bench`.

use crate::document::Subject;
use anyhow::Result;
use kumite_engine::ai::{Level, cpu_match};
use kumite_engine::{CueKind, Cues, Match, Setup, limits, step};
use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    pairing: super::Pairing,
    /// Chooses the match.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How many times the match is replayed and timed.
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    let (loader, rules) = arguments.pairing.load(None)?;
    super::refuse_errors(&loader, |file| {
        super::is_of_players(&rules, file) && !matches!(Subject::of_file(file), Some(Subject::Combos(_)))
    })?;
    let start = Match::new(&rules, Setup { seed: arguments.seed as u32, ..Setup::default() });
    let inputs = cpu_match(&rules, start, Level::Master, arguments.seed, limits::RUN_TICKS);
    if inputs.len() == limits::RUN_TICKS as usize {
        eprintln!("warning: the match had not ended within the budget of {} ticks", limits::RUN_TICKS);
    }
    let (mut cues, mut hits) = (Cues::default(), 0);
    let began = Instant::now();
    for _ in 0..arguments.repeat {
        let mut state = black_box(start);
        hits = 0;
        for &held in &inputs {
            step(&rules, &mut state, held, &mut cues);
            hits += cues.iter().filter(|cue| matches!(cue.kind, CueKind::Hit { .. })).count();
        }
        black_box((&state, hits));
    }
    let tick_ns = began.elapsed().as_nanos() as f64 / (inputs.len() as f64 * f64::from(arguments.repeat));
    let tick_ns = (tick_ns * 10.0).round() / 10.0;
    super::print_json(
        out,
        &serde_json::json!({"ticks": inputs.len(), "hits": hits, "tick_ns": tick_ns, "state_bytes": size_of::<Match>()}),
    )
}
