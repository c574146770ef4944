//! `kumite train`.

use super::{WrongCall, table};
use crate::lab::learning::{self, Plan, Report, percent};
use crate::progress::Progress;
use anyhow::{Result, ensure};
use clap::builder::RangedU64ValueParser;
use kumite_engine::ai::learned::{Design, News};
use kumite_engine::data::CpuPlayer;
use kumite_runtime::{Loader, atomic};
use std::io::Write;
use std::num::NonZeroU8;
use std::path::PathBuf;

/// The length of a win rate's bar at 100%.
const BAR: f32 = 25.0;
/// How many of its actions the text lists.
const LISTED_ACTIONS: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder.
    game: PathBuf,
    /// The fighter that learns.
    fighter: String,
    /// Train the 6-8-5 baseline, and not the rich network.
    #[arg(long, conflicts_with = "resume")]
    baseline: bool,
    /// The ticks between the baseline's choices: 1 for each tick.
    #[arg(long, value_name = "TICKS", requires = "baseline", default_value_t = Design::INTENT_TICKS)]
    every: NonZeroU8,
    /// Make a ghost of whoever played the fighter in these replay files or folders.
    #[arg(long, value_name = "PATH", num_args = 1..)]
    replays: Vec<PathBuf>,
    /// Imitate the CPU's play in the replays too.
    #[arg(long, requires = "replays")]
    any_player: bool,
    /// Go on from the fighter's learned.toml. With `--matches 0`, only examine it.
    #[arg(long)]
    resume: bool,
    /// The matches to improve in. Default: 1000, or none after replays.
    #[arg(long, value_name = "N", value_parser = counts(0))]
    matches: Option<usize>,
    /// The fighter that only the exam meets. Default: the next on the roster.
    #[arg(long, value_name = "ID")]
    hold_out: Option<String>,
    /// Each player's matches in the exam, shared among the roster.
    #[arg(long, value_name = "N", value_parser = counts(1), default_value_t = learning::USUAL_EXAM)]
    exam: usize,
    /// The percentage of blows that it should block, besides winning. Default: 90, or 0 for the baseline.
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    block_goal: Option<u8>,
    /// The learning rate. Default: 0.003, or 0.05 for the baseline.
    #[arg(long, value_name = "RATE", value_parser = rate)]
    rate: Option<f32>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write the weights here, and not into the fighter's folder.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write over the weights that are there. Without it, the new ones are saved beside them.
    #[arg(long)]
    replace: bool,
    /// Print the report as JSON.
    #[arg(long)]
    json: bool,
}

fn counts(least: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=learning::MOST_MATCHES as u64)
}

fn rate(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|rate: &f32| rate.is_finite() && *rate > 0.0).ok_or("write a number above 0")
}

impl Arguments {
    fn plan(&self) -> Plan {
        Plan {
            fighter: self.fighter.clone(),
            design: if self.baseline { Design::Baseline { every: self.every } } else { Design::Rich },
            resume: self.resume,
            replays: self.replays.clone(),
            any_player: self.any_player,
            matches: self.matches.unwrap_or(if self.replays.is_empty() {
                learning::USUAL_MATCHES
            } else {
                0
            }),
            hold_out: self.hold_out.clone(),
            exam: self.exam,
            rate: self.rate,
            block_goal: self.block_goal,
            seed: self.seed,
        }
    }
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    let (loader, plan) = (Loader::open(&arguments.game)?, arguments.plan());
    if let Some(path) = &arguments.out {
        ensure!(!path.is_dir(), WrongCall(format!("`{}` is a folder: name a file in it", path.display())));
    }
    let report = {
        let progress = Progress::on_stderr();
        learning::run(loader.game(), &plan, &progress, &|news| tell(&progress, news))?
    };
    report.notes.iter().for_each(|note| eprintln!("note: {note}"));
    let saved = (!plan.changes_nothing()).then(|| save(arguments, &loader, &report)).transpose()?;
    if arguments.json {
        let mut json = report.to_json();
        json["weights"] = saved.map(|path| path.display().to_string()).into();
        super::print_json(out, &json)
    } else {
        print(&report, out)
    }
}

fn tell(progress: &Progress, news: &News) {
    progress.print(&match news {
        News::Progress { .. } => return,
        News::Snapshot(it) => {
            let [wins, blocks] = [it.trial.win_rate(), it.trial.block_rate()].map(percent);
            format!("after {} matches it wins {wins} and blocks {blocks}", it.matches)
        }
        News::Restart(it) => format!(
            "a weight was not finite after {} matches: going back to {} at the rate {:e}",
            it.at, it.from, it.rate
        ),
    });
}

/// Neither the old weights nor the new are ever lost: unless asked to replace, it takes a free name.
fn save(arguments: &Arguments, loader: &Loader, report: &Report) -> Result<PathBuf> {
    let fighter = report.fighter();
    let wanted = match &arguments.out {
        Some(path) => path.clone(),
        None => {
            let path = learning::weights_path(loader.sources(), &fighter.id);
            let (folder, name) = path.rsplit_once('/').unwrap_or_default();
            loader.folder().locate(folder)?.join(name)
        }
    };
    let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
    let others = (2..u32::MAX).map(|number| wanted.with_file_name(format!("{stem}-{number}.toml")));
    let may_replace = arguments.replace && atomic::check_writable(&wanted).is_ok();
    let is_free = |path: &PathBuf| may_replace || path.symlink_metadata().is_err();
    let path = std::iter::once(wanted.clone()).chain(others).find(is_free).unwrap_or_default();
    atomic::write_file(&path, report.weights_text().as_bytes())?;
    eprintln!("Wrote `{}`.", path.display());
    if path != wanted {
        let detail = match arguments.replace {
            true => "it is read-only",
            false => "rename the new file over it, or train with --replace",
        };
        eprintln!("`{}` was kept: {detail}.", wanted.display());
    } else if arguments.out.is_none() && fighter.cpu.file.player != Some(CpuPlayer::Learned) {
        eprintln!(
            "To have the CPU play it, write `player = \"learned\"` at the top of the fighter's ai.toml."
        );
    }
    Ok(path)
}

fn print(report: &Report, out: &mut dyn Write) -> Result<()> {
    let trained = &report.trained;
    writeln!(out, "{}, with {}\n", *report.fighter().id, report.network())?;
    if let Some(summary) = report.ghost_summary() {
        writeln!(out, "{summary}\n")?;
    }
    let snapshots = trained.snapshots.iter().enumerate().map(|(place, it)| {
        let pool = if it.practice.matches > 0 { percent(it.practice.win_rate()) } else { String::new() };
        let bar = "#".repeat((it.trial.win_rate() * BAR).round() as usize);
        [
            it.matches.to_string(),
            pool,
            percent(it.trial.block_rate()),
            format!("{:.2}", it.trial.action_entropy()),
            percent(it.trial.win_rate()),
            if place == trained.best { format!("{bar} kept") } else { bar },
        ]
    });
    let header = ["matches", "wins in pool", "blocks", "entropy", "wins", ""];
    writeln!(out, "Snapshots, against the tables at `hard`\n{}\n", table(header, 0, snapshots))?;

    let rows = report.groups().into_iter().flat_map(|group| {
        let mut title = group.title();
        group.players.map(|(name, it, _)| {
            let [wins, hits, blocks, close] =
                [it.win_rate(), it.hit_rate(), it.block_rate(), it.close_share()].map(percent);
            [std::mem::take(&mut title), name.into(), it.matches.to_string(), wins, hits, blocks, close]
        })
    });
    let header = ["opponent", "player", "matches", "wins", "hit rate", "block rate", "time close"];
    let reaction = report.reaction();
    writeln!(out, "Exam, on new seeds against the tables at `master`, with a reaction of {reaction} ticks")?;
    writeln!(out, "{}\n", table(header, 2, rows))?;

    let [entropy, most] = report.entropy();
    let actions = report.actions().into_iter().take(LISTED_ACTIONS);
    let actions = Vec::from_iter(actions.map(|(name, share)| format!("{name} {:.1}%", share * 100.0)));
    writeln!(out, "Action entropy: {entropy:.2} bits of {most:.2}\n {}\n", actions.join(", "))?;
    print_map(report, out)
}

fn print_map(report: &Report, out: &mut dyn Write) -> Result<()> {
    let legend = Vec::from_iter(report.map_legend().into_iter().zip(('A'..='Z').chain('a'..='z').cycle()));
    let letter = |output: usize| legend.iter().find(|it| it.0 == output).map(|it| it.1);
    writeln!(out, "Its likeliest choice with both standing: distance across, the opponent's health down")?;
    writeln!(out, "     {}", String::from_iter(report.map.distances.iter().map(|it| format!("{it:>4}"))))?;
    for (health, row) in report.map.healths.iter().zip(&report.map.cells) {
        let letters = row.iter().map(|cell| cell.chances.first().and_then(|it| letter(it.0)).unwrap_or('-'));
        writeln!(out, "{health:>4}%{}", String::from_iter(letters.map(|it| format!("{it:>4}"))))?;
    }
    let names = legend.iter().map(|&(output, letter)| format!("{letter} = {}", report.action_name(output)));
    Ok(writeln!(out, " {}", Vec::from_iter(names).join(", "))?)
}
