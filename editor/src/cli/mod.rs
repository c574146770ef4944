//! The command line. Messages go to standard error, and results alone to standard output.
//!
//! The exit status is 0 for success, 1 for a problem in the user's files, and 2 for a wrong call.

mod balance;
mod bench;
mod check;
mod combos;
mod export;
mod frames;
mod import;
mod render;
mod show;
mod sim;
mod train;

use crate::document::Subject;
use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};
use comfy_table::{CellAlignment, Table};
use kumite_engine::Rules;
use kumite_engine::ai::Level;
use kumite_engine::compile::{fold, suggestion};
use kumite_engine::rules::{Fighter, MoveId};
use kumite_runtime::Loader;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// The Kumite fighter editor. With no command, it opens GAME in a window.
#[derive(Parser)]
#[command(name = "kumite", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A game's folder.
    game: Option<PathBuf>,
    /// A replay to open in the preview.
    #[arg(long, value_name = "FILE", requires = "game")]
    replay: Option<PathBuf>,
    /// Print a line of JSON once the window has been drawn, for a script that times it.
    #[arg(long, hide = true)]
    trace: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write the starter game into a new folder.
    New {
        /// A folder that is new or empty.
        dir: PathBuf,
    },
    /// List every error and warning, with file, line and a fix.
    Check(check::Arguments),
    /// Make a playable fighter from a file or folder of art.
    Import(import::Arguments),
    /// Print a fighter after inheritance, as JSON.
    Show(show::Arguments),
    /// Draw a move as a GIF, or as one PNG a frame.
    Render(render::Arguments),
    /// Print a fighter's frame data, measured in the simulation.
    Frames(frames::Arguments),
    /// Play inputs, and print a line of JSON for each tick.
    Sim(sim::Arguments),
    /// Time the simulation on one seeded CPU match.
    Bench(bench::Arguments),
    /// Have the CPU play every pairing, and print the match-up chart and each move's payoff.
    Balance(balance::Arguments),
    /// Search a fighter's best combos, infinites, endless block strings and wake-up loops.
    Combos(combos::SearchArguments),
    /// List what can land after each of a fighter's attacks, on block and on hit.
    Punish(combos::PunishArguments),
    /// Play every combos.toml, and fail if a route does not do what it says.
    Test(combos::TestArguments),
    /// Train a CPU that learns, from replays or by playing, and examine it.
    Train(train::Arguments),
    /// Make a folder and a zip for players.
    Export(export::Arguments),
}

/// Who fights, in which game.
#[derive(clap::Args)]
struct Pairing {
    /// The game's folder.
    game: PathBuf,
    /// The fighter on the left.
    #[arg(long, value_name = "ID")]
    p1: String,
    /// The fighter on the right.
    #[arg(long, value_name = "ID")]
    p2: String,
}

impl Pairing {
    fn load(&self, stage: Option<&str>) -> Result<(Loader, Rules)> {
        load_match(&self.game, [&self.p1, &self.p2], stage)
    }
}

/// The call itself is wrong, and not the files.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongCall(String);

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let mut out = io::BufWriter::new(io::stdout().lock());
    let Err(error) = run(arguments, &mut out).and_then(|()| Ok(out.flush()?)) else {
        return ExitCode::SUCCESS;
    };
    // A reader such as `head` has had all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {}", printable(&format!("{error:#}")));
    ExitCode::from(if error.is::<WrongCall>() { 2 } else { 1 })
}

fn run(arguments: Arguments, out: &mut dyn Write) -> Result<()> {
    match arguments.command {
        None => crate::app::run(arguments.game.as_deref(), arguments.replay.as_deref(), arguments.trace),
        Some(Command::New { dir }) => {
            crate::starter::write(&dir)?;
            eprintln!(
                "Wrote the starter game into `{}`. There, `kumite .` edits it and `kumite-play .` plays it.",
                dir.display()
            );
            Ok(())
        }
        Some(Command::Check(arguments)) => check::run(&arguments),
        Some(Command::Combos(arguments)) => combos::search(&arguments, out),
        Some(Command::Punish(arguments)) => combos::punish(&arguments, out),
        Some(Command::Test(arguments)) => combos::test(&arguments, out),
        Some(Command::Export(arguments)) => export::run(arguments),
        Some(Command::Import(arguments)) => import::run(&arguments, out),
        Some(Command::Show(arguments)) => show::run(&arguments, out),
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Frames(arguments)) => frames::run(&arguments, out),
        Some(Command::Sim(arguments)) => sim::run(&arguments, out),
        Some(Command::Balance(arguments)) => balance::run(arguments, out),
        Some(Command::Train(arguments)) => train::run(&arguments, out),
        Some(Command::Bench(arguments)) => bench::run(&arguments, out),
    }
}

/// The rules of a match. An error in anything that it depends on is printed, and refuses it:
/// figures from half-read files would be wrong. Errors in other fighters, or in a CPU's files, do not matter.
fn load_match(game: &Path, fighters: [&str; 2], stage: Option<&str>) -> Result<(Loader, Rules)> {
    let loader = Loader::open(game)?;
    let rules = loader.game().versus(fighters, stage);
    refuse_errors(&loader, |file| match (&rules, Subject::of_file(file)) {
        (_, Some(Subject::Cpu(_) | Subject::Combos(_) | Subject::Screens) | None) => false,
        (Err(_), _) | (_, Some(Subject::Game)) => true,
        (Ok(rules), Some(Subject::Stage(id))) => {
            fold(&id) == fold(stage.or(rules.game.file.stage.as_deref()).unwrap_or(&rules.stage.id))
        }
        (Ok(rules), _) => is_of_players(rules, file),
    })?;
    Ok((loader, rules?))
}

/// Whether a file is in the folder of either fighter, or of one that they extend.
fn is_of_players(rules: &Rules, file: &str) -> bool {
    let mut lineages = rules.fighters.iter().flat_map(|fighter| fighter.lineage.iter());
    lineages.any(|id| fold(file).starts_with(&fold(&format!("characters/{id}/"))))
}

fn find_move(fighter: &Fighter, id: &str) -> Result<MoveId> {
    let fix = || suggestion(id, fighter.moves.iter().map(|it| it.id.as_str()));
    fighter.find(id).with_context(|| format!("`{}` has no move `{id}`: {}", *fighter.id, fix()))
}

/// Prints each error in a file that matters, and fails if there is one.
fn refuse_errors(loader: &Loader, matters: impl Fn(&str) -> bool) -> Result<()> {
    let errors = loader.game().errors().filter(|error| matters(&error.file));
    let errors = errors.inspect(|error| eprintln!("{error}\n")).count();
    ensure!(errors == 0, "the game has {}", crate::plural::counted(errors, "error"));
    Ok(())
}

/// Reads a CPU's level by its name.
fn level() -> impl TypedValueParser<Value = Level> {
    let named = |word: String| Level::ALL.iter().find(|it| word.eq_ignore_ascii_case(it.word())).copied();
    PossibleValuesParser::new(Level::ALL.iter().map(|it| it.word()))
        .map(move |word| named(word).unwrap_or_default())
}

/// Text from a stranger's file, without the codes that a terminal would obey.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// Columns that have a heading are to the right, as figures are, after the first `words`.
fn table<'a, Row: IntoIterator<Item = String>>(
    headings: impl IntoIterator<Item = &'a str>,
    words: usize,
    rows: impl Iterator<Item = Row>,
) -> String {
    let (headings, mut table) = (Vec::from_iter(headings), Table::new());
    table.load_style(comfy_table::presets::NOTHING).set_header(&headings).add_rows(rows.map(Vec::from_iter));
    let figures = table.column_iter_mut().zip(headings).skip(words).filter(|(_, name)| !name.is_empty());
    figures.for_each(|(column, _)| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

/// One line of JSON.
fn print_json(out: &mut dyn Write, value: &impl serde::Serialize) -> Result<()> {
    Ok(writeln!(out, "{}", serde_json::to_string(value)?)?)
}
