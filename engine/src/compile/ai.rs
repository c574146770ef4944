//! A fighter's `ai.toml` files, merged and compiled.

use super::art::Sprites;
use super::diagnostic::suggestion;
use super::expression::{self, Problem};
use super::fighter::Header;
use super::lineage::Ancestor;
use super::memo::Memo;
use super::parse::{format_problem, merge, parse};
use super::reporter::{Key, Reporter};
use super::scope::{Scope, ZERO};
use super::sources::{File, Sources};
use super::terms::Terms;
use super::{Diagnostic, composed, fold};
use crate::data::{AiFile, FileKind, Level, ResponseDef};
use crate::hash::hash_of;
use crate::input::plain_width;
use crate::limits;
use crate::rules::{CpuRules, Expr, Fighter, GameRules, Intent, Move, MoveId, Response, Row, Step};
use std::sync::Arc;

/// The words that begin a step which is not a move.
pub const STEP_WORDS: [&str; 12] = [
    "approach", "retreat", "duck", "wait", "block", "jump", "hop", "hold", "until", "confirm", "break",
    "pass",
];
/// How long a step lasts that gives no number.
const USUAL_TICKS: u16 = 10;

/// Files merged, which a change to a move need not do again.
pub(super) type Merges = Memo<Result<Arc<AiFile>, toml::de::Error>>;

/// The `ai.toml` files of a lineage, weakest first.
pub(super) fn files<'a>(sources: &'a Sources, lineage: &[Ancestor]) -> Vec<&'a File> {
    lineage.iter().filter_map(|it| sources.file(&format!("{}/ai.toml", it.file.folder()))).collect()
}

/// A file, row or response that has an error is left out, and the rest plays on.
pub(super) fn compile(
    scope: Scope,
    fighter: &Fighter,
    files: &[&File],
    merges: &mut Merges,
) -> (CpuRules, Vec<Diagnostic>) {
    let (mut found, mut usable) = (Vec::new(), Vec::new());
    for &file in files {
        match parse::<AiFile>(file).map(|def| format_problem(FileKind::Game, def.format)) {
            Ok(None) => usable.push(file),
            Ok(Some((message, fix))) => {
                let mut reporter = Reporter::new([file]);
                reporter.error(Key::top("format"), message, fix);
                found.append(&mut reporter.found);
            }
            Err(error) => found.push(*error),
        }
    }
    let mut reporter = Reporter::new(usable.iter().rev().copied());
    let key = hash_of(&Vec::from_iter(usable.iter().map(|file| file.hash)));
    let file = merges.get_or(key, || merge(usable.iter().copied())).unwrap_or_else(|error| {
        reporter.error(Key::Top, error.message(), "restate the whole value here");
        Arc::default()
    });
    check_levels(&file, &mut reporter);
    // A table that is only ever extended may name moves that those who extend it bring.
    let mut unreported = Reporter::new([]);
    let rows =
        rows(scope, fighter, &file, if fighter.is_abstract() { &mut unreported } else { &mut reporter });
    found.append(&mut reporter.found);
    (CpuRules { file, rows, ..CpuRules::default() }, found)
}

/// The rows of a table that no file holds.
pub(crate) fn rows_of(game: &GameRules, fighter: &Fighter, file: &AiFile) -> Vec<Row> {
    let header = Header { file: fighter.file.0.clone(), sprites: Sprites::default() };
    let move_ids = Vec::from_iter(fighter.moves.iter().map(|it| it.id.clone()));
    let terms = &Terms::of(game);
    let scope = Scope { terms, header: &header, move_ids: &move_ids, removed: &[], own: None, salt: 0 };
    rows(scope, fighter, file, &mut Reporter::new([]))
}

fn check_levels(file: &AiFile, reporter: &mut Reporter) {
    let table = Key::top("levels");
    for (level, skill) in &file.levels {
        let key = table.field(level.word());
        for (name, value) in [("alertness", skill.alertness), ("accuracy", skill.accuracy)] {
            let fits = value.is_none_or(|percent| percent <= 100);
            reporter.require(fits, key.field(name), "this is a percentage", "write a number from 0 to 100");
        }
    }
}

fn rows(scope: Scope, fighter: &Fighter, file: &AiFile, reporter: &mut Reporter) -> Vec<Row> {
    let table = Key::top("rows");
    if !reporter.at_most(table, "rows", file.rows.len(), limits::CPU_ROWS) {
        return Vec::new();
    }
    let rows = file.rows_as_read().into_iter().filter_map(|(name, def)| {
        let key = table.field(name);
        let list = key.field("responses");
        let condition = condition(scope, key, &def.condition, reporter);
        reporter.at_most(list, "responses", def.responses.len(), limits::CPU_RESPONSES).then_some(())?;
        let responses = def.responses.iter().enumerate();
        let responses =
            responses.filter_map(|(at, it)| response(scope, fighter, list.item(at), it, reporter));
        let row = Row {
            name: name.clone(),
            text: def.condition.clone(),
            when: def.when.unwrap_or_default(),
            from_level: def.from_level.unwrap_or(Level::Easy),
            responses: responses.collect(),
            condition,
        };
        (!row.responses.is_empty() && row.condition != Some(ZERO)).then_some(row)
    });
    rows.collect()
}

/// A condition with an error is false.
fn condition(scope: Scope, key: Key, text: &Option<String>, reporter: &mut Reporter) -> Option<Expr> {
    let compiled = expression::compile_with_senses(key, text.as_ref()?, scope);
    Some(compiled.map_err(|it| reporter.error(key.field("if"), it.message, it.fix)).unwrap_or(ZERO))
}

fn response(
    scope: Scope,
    fighter: &Fighter,
    key: Key,
    def: &ResponseDef,
    reporter: &mut Reporter,
) -> Option<Response> {
    let condition = condition(scope, key, &def.condition, reporter);
    let text = composed(&def.steps);
    let words = steps_in(&text);
    reporter.at_most(key.field("do"), "steps", words.len(), limits::CPU_STEPS).then_some(())?;
    // An inherited response may name a move that this fighter has removed.
    if words.iter().any(|word| scope.is_removed(word) && !STEP_WORDS.contains(word)) {
        return None;
    }
    let levels = def.from_level.unwrap_or(Level::Easy)..=def.to_level.unwrap_or(Level::Master);
    let fix = "make it no easier than `from_level`";
    reporter
        .require(!levels.is_empty(), key.field("to_level"), "no level uses this response", fix)
        .then_some(())?;
    let mut reader = StepReader { scope, fighter, previous: None };
    let steps = match words[..] {
        [only] if fold(only) == "pass" => Ok(Vec::new()),
        _ => words.iter().map(|word| reader.step(word)).collect(),
    };
    Some(Response {
        text: def.steps.clone(),
        steps: steps.map_err(|it| reporter.error(key.field("do"), it.message, it.fix)).ok()?,
        weight: def.weight.unwrap_or(1),
        levels,
        condition,
    })
}

/// The steps of a response. A comma inside brackets is a function's.
pub fn steps_in(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let steps = text.split(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        [',', '，', '、'].contains(&letter) && depth <= 0
    });
    steps.map(str::trim).collect()
}

struct StepReader<'a> {
    scope: Scope<'a>,
    fighter: &'a Fighter,
    /// The move that the next step may cancel.
    previous: Option<&'a Arc<Move>>,
}

impl StepReader<'_> {
    fn step(&mut self, text: &str) -> Result<Step, Problem> {
        let plain = fold(&plain_width(text));
        let words = Vec::from_iter(plain.split_whitespace());
        let ticks = |rest: &[&str]| match rest {
            [] => Ok(USUAL_TICKS),
            _ => rest.join(" ").parse().ok().filter(|&ticks| ticks > 0).ok_or_else(|| Problem {
                message: format!("`{text}` does not end in a number of ticks"),
                fix: format!("write one from 1 to {}, as in `{} 20`", u16::MAX, words[0]),
            }),
        };
        let step = match words[..] {
            [] => return expression::problem("a step is empty", "write a step, or remove the extra comma"),
            ["confirm"] => return Ok(Step::Confirm),
            ["hold", ref rest @ ..] => return Ok(Step::For(Intent::Keep, ticks(rest)?)),
            ["until", ..] => {
                let condition = text.split_once(char::is_whitespace).unwrap_or_default().1;
                return expression::compile_with_senses(Key::top("do"), condition, self.scope)
                    .map(Step::Until);
            }
            ["approach", ref rest @ ..] => Step::For(Intent::Approach, ticks(rest)?),
            ["retreat", ref rest @ ..] => Step::For(Intent::Retreat, ticks(rest)?),
            ["duck", ref rest @ ..] => Step::For(Intent::Duck, ticks(rest)?),
            ["wait", ref rest @ ..] => Step::For(Intent::Wait, ticks(rest)?),
            ["block", height @ ("high" | "low"), ref rest @ ..] => {
                Step::For(Intent::Block { low: height == "low" }, ticks(rest)?)
            }
            ["block", ref rest @ ..] => Step::Block(ticks(rest)?),
            [kind @ ("jump" | "hop"), ref way @ ..] => {
                let forward = match way {
                    [] | ["up"] => 0,
                    ["forward"] => 1,
                    ["back"] => -1,
                    _ => {
                        let fix = format!("write `{kind}`, `{kind} forward` or `{kind} back`");
                        return expression::problem(format!("`{text}` is not a way to {kind}"), fix);
                    }
                };
                Step::Do { intent: Intent::Jump { forward, hop: kind == "hop" }, cancels: false }
            }
            ["break"] => Step::Do { intent: Intent::BreakThrow, cancels: false },
            ["pass"] => return expression::problem("`pass` is a whole response", "remove the other steps"),
            _ => return self.move_step(text),
        };
        self.previous = None;
        Ok(step)
    }

    fn move_step(&mut self, text: &str) -> Result<Step, Problem> {
        let (id, command) = self.find(text)?;
        let cancels = self.cancels_into(id);
        self.previous = Some(&self.fighter.moves[id.index()]);
        Ok(Step::Do { intent: Intent::Move { id, command }, cancels })
    }

    fn cancels_into(&self, id: MoveId) -> bool {
        let mut cancels = self.previous.iter().flat_map(|previous| &previous.cancels);
        cancels.any(|cancel| cancel.names(id, self.fighter.get(id).listed_class()))
    }

    /// The move with this id, or else with this input: one that the step before leads to, if any is.
    fn find(&self, text: &str) -> Result<(MoveId, u8), Problem> {
        let fighter = self.fighter;
        if let Some(id) = fighter.find(text) {
            if fighter.get(id).commands.is_empty() && !fighter.get(id).broken {
                let message = format!("`{text}` has no input, so the CPU cannot press it");
                return expression::problem(message, "name the move that leads to it, or give it an `input`");
            }
            return Ok((id, 0));
        }
        let wanted = self.scope.terms.notation.parse(text).ok();
        let found = fighter.move_ids().filter_map(|id| {
            let command = fighter.get(id).commands.iter().position(|it| Some(it) == wanted.as_ref())?;
            Some((id, command as u8))
        });
        let best = found.min_by_key(|&(id, _)| (!self.cancels_into(id), fighter.get(id).file.follow_up));
        best.ok_or_else(|| {
            let pressable = fighter.moves.iter().filter(|it| !it.commands.is_empty());
            Problem {
                message: format!(
                    "`{text}` is not a step, nor the id or input of one of this fighter's moves"
                ),
                fix: suggestion(text, pressable.map(|it| it.id.as_str()).chain(STEP_WORDS)),
            }
        })
    }
}
