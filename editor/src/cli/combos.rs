//! `kumite combos`, `kumite punish` and `kumite test`.

use super::{WrongCall, find_move, load_match, print_json, printable, table};
use crate::document::{Document, Edit, Subject};
use crate::lab::combos::{self, Tested};
use crate::plural::counted;
use crate::progress::Progress;
use anyhow::{Result, ensure};
use kumite_engine::Rules;
use kumite_engine::analysis::{Finding, SEARCH_TICKS, Spacing};
use kumite_runtime::Loader;
use serde::Serialize;
use std::io::Write;
use std::path::PathBuf;

/// A fighter and its victim.
#[derive(clap::Args)]
struct Matchup {
    /// The game's folder.
    game: PathBuf,
    /// The fighter's id.
    fighter: String,
    /// The other fighter. Default: the same one.
    #[arg(long, value_name = "ID")]
    against: Option<String>,
    /// Print JSON, with the inputs that prove each result in `kumite sim`.
    #[arg(long)]
    json: bool,
}

impl Matchup {
    fn rules(&self) -> Result<Rules> {
        let against = self.against.as_ref().unwrap_or(&self.fighter);
        Ok(load_match(&self.game, [&self.fighter, against], None)?.1)
    }
}

#[derive(clap::Args)]
pub struct SearchArguments {
    #[command(flatten)]
    matchup: Matchup,
    /// The millions of ticks that exploring may play.
    #[arg(long, value_name = "N", default_value_t = SEARCH_TICKS / 1_000_000, value_parser = clap::value_parser!(u64).range(1..=1_000))]
    budget: u64,
}

#[derive(clap::Args)]
pub struct PunishArguments {
    #[command(flatten)]
    matchup: Matchup,
    /// A move's id. Default: every attack.
    #[arg(value_name = "MOVE")]
    only: Option<String>,
    /// How far apart they start, or `tip` for as far as the move reaches. Default: as near as it comes out.
    #[arg(long, value_name = "N|tip", value_parser = spacing)]
    distance: Option<Spacing>,
    /// Put the other fighter's back to the wall.
    #[arg(long)]
    corner: bool,
}

#[derive(clap::Args)]
pub struct TestArguments {
    /// The game's folder.
    game: PathBuf,
    /// A fighter's id. Default: everyone.
    fighter: Option<String>,
    /// First write the damage and hits that routes now have over those that they were expected to have.
    #[arg(long)]
    accept: bool,
    /// Print JSON, with the inputs that play each route in `kumite sim`.
    #[arg(long)]
    json: bool,
}

fn spacing(text: &str) -> Result<Spacing, &'static str> {
    match text.trim() {
        tip if tip.eq_ignore_ascii_case("tip") => Ok(Spacing::Tip),
        number => number.parse().map(Spacing::Apart).map_err(|_| "write a whole number, or `tip`"),
    }
}

pub fn search(arguments: &SearchArguments, out: &mut dyn Write) -> Result<()> {
    let rules = arguments.matchup.rules()?;
    let found = combos::search(&rules, arguments.budget * 1_000_000, &Progress::on_stderr())?;
    if arguments.matchup.json {
        return print_json(out, &found);
    }
    let headings = ["starter", "place", "meter", "damage", "hits", "tightest window", "route"];
    let rows = combos::distinct(&found.best).into_iter().map(|route| {
        let it = &route.finding;
        let figures = [it.meter, it.damage, it.hits.into()].map(|figure| figure.to_string());
        let before = [route.starter.clone(), combos::place(it).into()];
        before.into_iter().chain(figures).chain([combos::window(it), it.notation.clone()])
    });
    let routes = table(headings, headings.len(), rows);
    writeln!(out, "{routes}\nThe corner and more meter are listed where they add damage.\n")?;
    for (kind, loops) in combos::loops(&found) {
        writeln!(out, "{}{}", counted(loops.len(), kind), if loops.is_empty() { "." } else { ":" })?;
        for it in loops {
            writeln!(out, "  {}\n    {}", it.finding.notation, combos::extent(it))?;
        }
    }
    Ok(writeln!(out, "\n{}", combos::account(&found).join("\n"))?)
}

pub fn punish(arguments: &PunishArguments, out: &mut dyn Write) -> Result<()> {
    let rules = arguments.matchup.rules()?;
    let only = arguments.only.as_ref().map(|id| find_move(&rules.fighters[0], id)).transpose()?;
    let spacing = arguments.distance.unwrap_or_default();
    let found = combos::exchanges(&rules, only, spacing, arguments.corner, &Progress::on_stderr())?;
    if let Some(id) = arguments.only.as_ref().filter(|_| found.is_empty()) {
        return Err(WrongCall(format!(
            "`{id}` is not an attack that a player starts: name the move that leads to it"
        ))
        .into());
    }
    if arguments.matchup.json {
        return print_json(out, &found);
    }
    for exchange in &found {
        writeln!(out, "{} ({})", exchange.id, exchange.input)?;
        for (on, after) in [("block", &exchange.on_block), ("hit", &exchange.on_hit)] {
            let Some(after) = after else {
                writeln!(out, "  on {on}: {}", combos::why_not(exchange))?;
                continue;
            };
            let safe = if after.punishes.is_empty() && !after.cut_short { "; safe" } else { "" };
            writeln!(out, "  on {on} from {}: {}{safe}", after.distance, combos::standing(after))?;
            for (how, answers) in combos::answers(after) {
                for answer in answers {
                    let (it, cost) = (&answer.finding, answer.cost);
                    let window =
                        it.tightest.as_ref().map(|it| format!(", window {}", it.ticks)).unwrap_or_default();
                    let cost = if cost > 0 { format!(", {cost} meter") } else { String::new() };
                    writeln!(
                        out,
                        "    {how} {:<24} {} damage{window}{cost}",
                        format!("{} ({})", it.notation, answer.id),
                        it.damage
                    )?;
                }
            }
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Row<'a> {
    fighter: &'a str,
    against: &'a str,
    name: &'a str,
    route: &'a str,
    must_work: bool,
    passed: bool,
    /// Whether `played` is the whole route.
    connects: bool,
    failure: Option<Failure<'a>>,
    played: Option<&'a Finding>,
}

#[derive(Serialize)]
struct Failure<'a> {
    file: &'a str,
    line: Option<usize>,
    message: &'a str,
    fix: &'a str,
}

fn row(Tested { fighter, combo, rules, verdict }: &Tested) -> Row<'_> {
    let failure = verdict.failure.as_ref();
    Row {
        fighter,
        against: &rules.fighters[1].id,
        name: combo.def.title(),
        route: &combo.def.route,
        must_work: combo.def.must_work(),
        passed: failure.is_none(),
        connects: verdict.connects,
        failure: failure.map(|it| Failure {
            file: &it.file,
            line: it.line(),
            message: &it.message,
            fix: &it.fix,
        }),
        played: verdict.played.as_ref(),
    }
}

fn play(loader: &Loader, arguments: &TestArguments) -> Result<Vec<Tested>> {
    // An entry with an error is not played, and must not pass by being left out.
    super::refuse_errors(loader, |file| {
        !matches!(Subject::of_file(file), Some(Subject::Screens | Subject::Cpu(_)))
    })?;
    let game = loader.game();
    let fighters = match &arguments.fighter {
        Some(id) => vec![game.fighter(id)?.id.0.clone()],
        None => game.combos.keys().cloned().collect(),
    };
    combos::test(game, &fighters, &Progress::on_stderr())
}

/// Rewrites the figures of the tests that fail only on those.
fn accept(arguments: &TestArguments) -> Result<()> {
    let mut document = Document::open(&arguments.game)?;
    let tested = play(document.loader(), arguments)?;
    let edits: Vec<Edit> =
        tested.iter().filter(|it| it.verdict.failure.is_some()).filter_map(combos::acceptance).collect();
    let changed = counted(edits.len(), "combo test");
    document.apply(&Edit::Several(edits))?;
    document.save()?;
    eprintln!("Wrote new figures for {changed}.");
    Ok(())
}

pub fn test(arguments: &TestArguments, out: &mut dyn Write) -> Result<()> {
    if arguments.accept {
        accept(arguments)?;
    }
    let loader = Loader::open(&arguments.game)?;
    let tested = play(&loader, arguments)?;
    let rows: Vec<Row> = tested.iter().map(row).collect();
    if arguments.json {
        print_json(out, &rows)?;
    } else {
        for (row, outcome) in rows.iter().zip(tested.iter().map(combos::outcome)) {
            let verdict = if row.passed { "ok  " } else { "FAIL" };
            writeln!(out, "{verdict} {}: {} ({outcome})", row.fighter, printable(row.name))?;
        }
    }
    out.flush()?;
    let failures = tested.iter().filter_map(|it| it.verdict.failure.as_ref());
    let (failed, all) =
        (failures.inspect(|it| eprintln!("\n{it}")).count(), counted(rows.len(), "combo test"));
    ensure!(failed == 0, "{failed} of {all} failed");
    eprintln!("{all} passed.");
    Ok(())
}
