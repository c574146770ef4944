//! A fighter's `learned.toml`, checked and fitted to the moves that the fighter has now.

use super::Diagnostic;
use super::lineage::Ancestor;

use super::parse::{format_problem, parse};
use super::reporter::{Key, Reporter};
use super::sources::{File, Sources};
use crate::ai::learned::{Action, Brain, Design, LARGEST_WEIGHT, Network};
use crate::data::{CpuPlayer, FileKind, LearnedFile, NetworkKind, OutputDef};
use crate::limits;
use crate::rules::{Fighter, GameRules};
use std::num::NonZeroU8;
use std::sync::{Arc, OnceLock};

/// The nearest in a lineage.
pub(super) fn file<'a>(sources: &'a Sources, lineage: &[Ancestor]) -> Option<&'a File> {
    lineage.iter().rev().find_map(|it| sources.file(&format!("{}/learned.toml", it.file.folder())))
}

/// A fighter's `learned.toml`. It is longer than all the fighter's moves, so it is read only when it is wanted.
#[derive(Debug)]
pub struct Weights {
    file: File,
    read: OnceLock<Result<Arc<Brain>, Vec<Diagnostic>>>,
}

impl Fighter {
    /// Its weights, whether or not `ai.toml` has them play, or what is wrong with them. None if it has no file.
    pub fn learned(&self, game: &GameRules) -> Option<Result<&Arc<Brain>, &[Diagnostic]>> {
        let Weights { file, read } = self.cpu.weights.as_ref()?;
        let read = read.get_or_init(|| {
            let def = parse::<LearnedFile>(file).map_err(|error| vec![*error])?;
            let mut reporter = Reporter::new([file]);
            brain(game, self, &def, &mut reporter).map(Arc::new).ok_or(reporter.found)
        });
        Some(read.as_ref().map_err(Vec::as_slice))
    }

    /// Whether `ai.toml` asks for the weights. With an error in them, the table plays all the same.
    pub fn plays_learned(&self) -> bool {
        self.cpu.file.player == Some(CpuPlayer::Learned) && !self.is_abstract()
    }
}

pub(super) fn weights(file: &File) -> Weights {
    Weights { file: file.clone(), read: OnceLock::new() }
}

/// The problems of weights that play. `tables` are the `ai.toml` files, weakest first.
pub(super) fn check(game: &GameRules, fighter: &Fighter, tables: &[&File]) -> Vec<Diagnostic> {
    let id = &*fighter.id;
    let mut reporter = match &fighter.cpu.weights {
        Some(weights) => Reporter::new([&weights.file]),
        None => Reporter::new(tables.iter().rev().copied()),
    };
    match fighter.learned(game) {
        Some(Err(problems)) => return problems.to_vec(),
        Some(Ok(brain)) => {
            let fix = format!("`kumite train GAME {id} --resume --replace` brings it up to date");
            brain.changes.iter().for_each(|change| reporter.warn(Key::top("moves"), change, &fix));
        }
        None => reporter.error(
            Key::top("player"),
            format!("`{id}` has no learned.toml, so its table plays"),
            format!("run `kumite train GAME {id}`, or write `player = \"table\"`"),
        ),
    }
    reporter.found
}

fn brain(game: &GameRules, fighter: &Fighter, def: &LearnedFile, reporter: &mut Reporter) -> Option<Brain> {
    let design = design(def, reporter)?;
    let units = def.biases.len();
    reporter.at_most(Key::top("biases"), "hidden units", units, limits::HIDDEN_UNITS).then_some(())?;
    reporter.require(units > 0, Key::top("biases"), "there are no hidden units", TRAIN_AGAIN).then_some(())?;
    let (inputs, actions, moves) = (Key::top("inputs"), Key::top("actions"), Key::top("moves"));
    check_weights(Key::top("biases"), &def.biases, units, reporter);
    for (name, weights) in &def.inputs {
        check_weights(inputs.field(name), weights, units, reporter);
        if !design.inputs().contains(&name.as_str()) {
            reporter.unknown(inputs.field(name), "input", name, design.inputs().iter().copied());
        }
    }
    for (table, outputs) in [(actions, &def.actions), (moves, &def.moves)] {
        for (name, OutputDef { bias, weights, .. }) in outputs {
            let key = table.field(name);
            check_weights(key.field("bias"), &[*bias], 1, reporter);
            check_weights(key.field("weights"), weights, units, reporter);
        }
    }
    let possible = design.actions(fighter);
    let plain = possible.iter().filter(|it| !matches!(it, Action::Move(_))).map(|it| it.name(fighter));
    // The baseline's attacks keep their names in a fighter who has lost them.
    let attacks = ["light", "heavy"].into_iter().filter(|_| design != Design::Rich);
    let names = Vec::from_iter(plain.chain(attacks));
    for name in def.actions.keys().filter(|name| !names.contains(&name.as_str())) {
        reporter.unknown(actions.field(name), "action", name, names.iter().copied());
    }
    let fits = design == Design::Rich || def.moves.is_empty();
    reporter.require(fits, moves, "the baseline has no outputs for moves", "remove them");
    let decisiveness = def.decisiveness.unwrap_or(1.0);
    let fits = (0.0..=100.0).contains(&decisiveness);
    reporter.require(fits, Key::top("decisiveness"), "this is out of range", "write a number from 0 to 100");
    reporter.found.is_empty().then_some(())?;

    let mut network = Network::blank(design.inputs().len(), units);
    network.biases_mut().copy_from_slice(&def.biases);
    for (input, name) in design.inputs().iter().enumerate() {
        def.inputs
            .get(*name)
            .into_iter()
            .for_each(|weights| network.input_mut(input).copy_from_slice(weights));
    }
    let (outputs, changes) = fit(game, fighter, def, &possible);
    outputs.iter().for_each(|(_, output)| network.add_output(&output.weights, output.bias));
    let actions = outputs.into_iter().map(|(action, _)| action).collect();
    Some(Brain { design, actions, decisiveness, opponents: def.opponents.clone(), changes, network })
}

const TRAIN_AGAIN: &str = "restore the file, or make another with `kumite train`";

fn design(def: &LearnedFile, reporter: &mut Reporter) -> Option<Design> {
    if let Some((message, fix)) = format_problem(FileKind::Weights, def.format) {
        reporter.error(Key::top("format"), message, fix);
        return None;
    }
    let key = Key::top("every");
    if def.network == NetworkKind::Rich {
        let message = "the rich network chooses whenever something changes";
        return reporter
            .require(def.every.is_none(), key, message, "remove this key")
            .then_some(Design::Rich);
    }
    let every = def.every.map_or(Some(Design::INTENT_TICKS), NonZeroU8::new);
    reporter.require(every.is_some(), key, "it cannot choose every 0 ticks", "write 1 for each tick, or 10");
    every.map(|every| Design::Baseline { every })
}

fn check_weights(key: Key, weights: &[f32], units: usize, reporter: &mut Reporter) {
    if weights.len() != units {
        let message =
            format!("there are {} weights here, and {units} hidden units in `biases`", weights.len());
        reporter.error(key, message, TRAIN_AGAIN);
    } else if let Some(place) = weights.iter().position(|it| it.is_nan() || it.abs() > LARGEST_WEIGHT) {
        let fix = format!("write a number from -{LARGEST_WEIGHT} to {LARGEST_WEIGHT}");
        reporter.error(key.item(place), format!("{} cannot be a weight", weights[place]), fix);
    }
}

/// The weights for each action that has some, and how the moves have changed. A move is found by its
/// id, or else by the input that it had.
fn fit<'a>(
    game: &GameRules,
    fighter: &Fighter,
    def: &'a LearnedFile,
    possible: &[Action],
) -> (Vec<(Action, &'a OutputDef)>, Vec<String>) {
    let is_pressable = |id: &str| fighter.find(id).is_some_and(|id| possible.contains(&Action::Move(id)));
    let lost = def.moves.iter().filter(|(id, _)| !is_pressable(id));
    let command = |output: &OutputDef| game.notation().parse(output.input.as_ref()?).ok();
    let mut lost = Vec::from_iter(lost.map(|(id, output)| (id, output, command(output))));
    let (mut outputs, mut changes, mut new) = (Vec::new(), Vec::new(), Vec::new());
    for &action in possible {
        let name = action.name(fighter);
        let Action::Move(id) = action else {
            outputs.extend(def.actions.get(name).map(|output| (action, output)));
            continue;
        };
        let commands = &fighter.get(id).commands;
        let same_input =
            || lost.iter().position(|(.., was)| was.as_ref().is_some_and(|it| commands.contains(it)));
        if let Some(output) = def.moves.get(name) {
            outputs.push((action, output));
        } else if let Some(place) = same_input() {
            let (was, output, _) = lost.remove(place);
            changes
                .push(format!("the learned CPU plays `{name}` as it did `{was}`, which had the same input"));
            outputs.push((action, output));
        } else {
            new.push(name);
        }
    }
    let gone = Vec::from_iter(lost.iter().map(|(id, ..)| id.as_str()));
    for (ids, news) in [(new, "has not met, and so never uses,"), (gone, "plays on without")] {
        if !ids.is_empty() {
            changes.push(format!("the learned CPU {news} `{}`", ids.join("`, `")));
        }
    }
    (outputs, changes)
}
