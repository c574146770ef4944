//! `kumite balance`.

use super::table;
use crate::lab::balance::{
    CAVEAT, MOST_MATCHES, MoveReport, Options, Report, Score, balance, compare_with_last_run,
};
use crate::progress::Progress;
use anyhow::Result;
use kumite_engine::ai::Level;
use kumite_runtime::Loader;
use std::io::Write;
use std::path::PathBuf;

/// A chart of more fighters would be wider than a terminal.
const MOST_CHARTED: usize = 6;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder.
    game: PathBuf,
    /// Only these fighters, with commas between. Default: the whole roster.
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    fighters: Vec<String>,
    /// The matches of each pairing, made even. Default: about 10,000 in all, and from 100 to 1,000 each.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_MATCHES)))]
    matches: Option<u32>,
    /// How well both CPUs play.
    #[arg(long, default_value = "master", value_parser = super::level(), ignore_case = true)]
    level: Level,
    /// Chooses the matches.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print one line of JSON.
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments, out: &mut dyn Write) -> Result<()> {
    let Arguments { game, fighters, matches, level, seed, json } = arguments;
    let loader = Loader::open(&game)?;
    // A fighter that an error has taken out would be missing from the chart without a word.
    super::refuse_errors(&loader, |_| true)?;
    let options = Options { matches, level, seed, fighters };
    let mut report = balance(loader.game(), &options, &Progress::on_stderr())?;
    if let Err(error) = compare_with_last_run(loader.folder(), &mut report) {
        eprintln!("warning: {error:#}");
    }
    if json { super::print_json(out, &report) } else { print(&report, out) }
}

/// The match-ups come last, so that they are what stays on the screen.
fn print(report: &Report, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{CAVEAT}\n{}\n", report.summary())?;
    writeln!(
        out,
        "For each use of a move: the damage of the combos that it began (gained), and of those that"
    )?;
    writeln!(out, "punished it (lost). `damage` is its own share of all that its fighter dealt.")?;
    for fighter in &report.fighters {
        let (used, unused): (Vec<_>, Vec<_>) = fighter.moves.iter().partition(|it| it.uses > 0);
        let rows = used.iter().map(|it| [it.id.clone()].into_iter().chain(it.figures()));
        writeln!(out, "\n{}", table([&*fighter.id].into_iter().chain(MoveReport::HEADINGS), 1, rows))?;
        if !unused.is_empty() {
            writeln!(out, " Never used: {}", Vec::from_iter(unused.iter().map(|it| &*it.id)).join(", "))?;
        }
        if !fighter.own_table {
            writeln!(out, " It has no ai.toml, and was played from its frame data.")?;
        }
    }
    writeln!(out, "\nHow often each row's fighter wins, with its 95% interval.")?;
    if report.match_ups.iter().any(|it| it.change.is_some()) {
        writeln!(out, "Then the points gained since the last run; * is more than chance explains.")?;
    }
    writeln!(
        out,
        "{}\n",
        if report.fighters.len() <= MOST_CHARTED { chart(report) } else { ranking(report) }
    )?;
    for line in report.warnings().into_iter().chain([report.verdict()]) {
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn share(score: Score) -> String {
    format!("{:.0}% ({})", score.rate * 100.0, score.interval())
}

fn match_up(report: &Report, row: usize, column: usize) -> String {
    let (score, change, _) = report.between(row, column).seen_by(row);
    share(score) + &change.map(|change| format!(" {}", change.text())).unwrap_or_default()
}

fn chart(report: &Report) -> String {
    let rows = report.fighters.iter().enumerate().map(|(row, fighter)| {
        let cells = (0..report.fighters.len()).map(move |column| match_up(report, row, column));
        [fighter.id.clone()].into_iter().chain(cells).chain(fighter.overall.map(share))
    });
    let ids = report.fighters.iter().map(|it| it.id.as_str());
    table([""].into_iter().chain(ids).chain(["overall"]), usize::MAX, rows)
}

/// The strongest first, each with the opponents that it does best and worst against.
fn ranking(report: &Report) -> String {
    let (fighters, overall) =
        (&report.fighters, |place: usize| report.fighters[place].overall.unwrap_or_default());
    let mut places = Vec::from_iter(0..fighters.len());
    places.sort_by(|&a, &b| overall(b).rate.total_cmp(&overall(a).rate));
    let rows = places.into_iter().map(|row| {
        let rate = |column: &usize| report.between(row, *column).seen_by(row).0.rate;
        let mut rivals = Vec::from_iter((0..fighters.len()).filter(|&column| column != row));
        rivals.sort_by(|a, b| rate(b).total_cmp(&rate(a)));
        let ends = [rivals[0], rivals[rivals.len() - 1]];
        let ends = ends.map(|column| [fighters[column].id.clone(), match_up(report, row, column)]);
        [[fighters[row].id.clone(), share(overall(row))]].into_iter().chain(ends).flatten()
    });
    let ranked = table(["", "overall", "best against", "", "worst against", ""], usize::MAX, rows);
    format!("{ranked}\nUp to {MOST_CHARTED} `--fighters` get a chart, and `--json` has every match-up.")
}
