//! Problems that show only when moves are seen together.

use super::lineage::Ancestor;
use super::reporter::{Key, Reporter};
use super::sources::{File, Sources, fold};
use super::{Diagnostic, fighter_rules, ineffective};
use crate::rules::{Action, Choice, Fighter, GameRules, Move, MoveId, Rule};
use std::collections::HashMap;

pub(super) fn whole_game(sources: &Sources, file: &File, game: &GameRules) -> Vec<Diagnostic> {
    let mut reporter = Reporter::new([file]);
    let stages = sources.below("stages").filter_map(|(rest, _)| rest.strip_suffix("/stage.toml"));
    let stages: Vec<&str> = stages.collect();
    match &game.file.stage {
        _ if stages.is_empty() => {
            reporter.error(Key::Top, "the game has no stage", "add stages/<id>/stage.toml")
        }
        Some(id) if !stages.contains(&&*fold(id)) => reporter.unknown(Key::top("stage"), "stage", id, stages),
        _ => {}
    }
    reporter.found
}

/// Problems of the fighter as a whole go to `own`; those of one move are returned.
pub(super) fn fighter(
    sources: &Sources,
    game: &GameRules,
    lineage: &[Ancestor],
    fighter: &Fighter,
    own: &mut Reporter,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut about = |subject: &Move, report: &dyn Fn(&mut Reporter)| {
        let mut reporter = Reporter::new(subject.sources.iter().filter_map(|path| sources.file(path)));
        report(&mut reporter);
        found.append(&mut reporter.found);
    };
    let mut reached = vec![false; fighter.moves.len()];
    for id in fighter.roles.all().iter().chain(&fighter.reaction_moves) {
        reached[id.index()] = true;
    }
    let mut rules = fighter.rules.rules.iter();
    for list in fighter_rules::find_lists(lineage) {
        let mut reporter = Reporter::new([list.owner.file]);
        each_rule_link(list.key, rules.by_ref().take(list.rules.len()), &mut |key, id, spawns| {
            reached[id.index()] = true;
            if let Some((message, fix)) = wrong_kind(fighter.get(id), spawns) {
                reporter.error(key, message, fix);
            }
        });
        own.found.append(&mut reporter.found);
    }
    for subject in &fighter.moves {
        for id in subject.cancels.iter().flat_map(|cancel| &cancel.moves) {
            reached[id.index()] = true;
            let target = fighter.get(*id);
            if target.commands.is_empty() && !target.broken {
                let message = format!("`{}` has no input, so nothing cancels into it", target.id);
                about(subject, &|it| it.warn(Key::top("cancels"), &message, "give it an `input`"));
            }
        }
        let mut has_spawns = false;
        each_link(subject, &mut |key, id, spawns| {
            has_spawns |= spawns;
            reached[id.index()] = true;
            if let Some((message, fix)) = wrong_kind(fighter.get(id), spawns || subject.spawned.is_some()) {
                about(subject, &|it| it.error(key, &message, fix));
            }
        });
        if has_spawns {
            about(subject, &|reporter| ineffective::check_spawn_count(game, fighter, subject, reporter));
        }
    }
    // A move set that is only ever extended may leave its links to those that extend it.
    if !fighter.is_abstract() {
        for (subject, _) in fighter.moves.iter().zip(reached).filter(|(_, reached)| !reached) {
            let file = &subject.file;
            // Boxes that do nothing yet are an animation kept for later.
            let does_harm = file.hits.values().any(|hit| hit.damage > 0 || hit.grab.is_some());
            if file.follow_up {
                about(subject, &|it| {
                    it.warn(
                        Key::top("follow_up"),
                        "no cancel list names this follow-up",
                        "add it to a move's `into`",
                    )
                });
            } else if file.input.is_empty() && (does_harm || file.class.is_some()) {
                about(subject, &|it| {
                    it.warn(
                        Key::Top,
                        "nothing starts this move",
                        "give it an `input`, or name it in another move",
                    )
                });
            }
        }
        missing_pictures(game, fighter, own);
    }
    for (loser, winner) in shadowed(fighter) {
        let message = format!("`{}` has the same input, and always wins", fighter.get(winner).id);
        about(fighter.get(loser), &|it| {
            it.warn(
                Key::top("input"),
                &message,
                "change an input, or add `within`, `requires` or `cost` to one",
            )
        });
    }
    found
}

/// The cause and the fix, if a spawned move is named in place of a fighter's or the reverse.
fn wrong_kind(target: &Move, must_be_spawned: bool) -> Option<(String, &'static str)> {
    let (kind, fix) = match must_be_spawned {
        true => ("a fighter's move, not a projectile's or assist's", "give it a [spawned] table"),
        false => ("a projectile's or assist's move", "`spawn` it instead"),
    };
    let is_wrong = target.spawned.is_some() != must_be_spawned && !target.broken;
    is_wrong.then(|| (format!("`{}` is {kind}", target.id), fix))
}

/// The moves that this one goes on to without a press, each with whether it is spawned.
pub fn links(from: &Move) -> impl Iterator<Item = (MoveId, bool)> {
    let mut found = Vec::new();
    each_link(from, &mut |_, id, spawns| found.push((id, spawns)));
    found.into_iter()
}

/// Is told where a link is written, the move that it leads to, and whether that is spawned.
type Visit<'a> = &'a mut dyn FnMut(Key, MoveId, bool);

fn each_link(from: &Move, visit: Visit) {
    let mut named = |key: Key, id: Option<MoveId>| id.into_iter().for_each(|id| visit(key, id, false));
    named(Key::top("next"), from.next);
    named(Key::top("land"), from.land);
    named(Key::top("parry").field("goto"), from.parry.goto);
    named(Key::top("spawned").field("spent"), from.spawned.and_then(|it| it.spent));
    for (name, hit) in from.file.hits.keys().zip(&from.hits) {
        named(Key::top("hits").field(name).field("grab"), hit.grab.and_then(|grab| grab.goto));
    }
    for (index, frame) in from.frames.iter().enumerate() {
        each_action_link(Key::top("frames").item(index).field("spawn"), &frame.actions, visit);
    }
    each_rule_link("rules", from.rules.rules.iter(), visit);
}

fn each_rule_link<'a>(list_key: &str, rules: impl Iterator<Item = &'a Rule>, visit: Visit) {
    for (index, rule) in rules.enumerate() {
        each_action_link(Key::top(list_key).item(index).field("do"), &rule.actions, visit);
    }
}

fn each_action_link(key: Key, actions: &[Action], visit: Visit) {
    for action in actions {
        match *action {
            Action::Goto(id) => visit(key, id, false),
            Action::Spawn { starts, .. } => visit(key, starts, true),
            _ => {}
        }
    }
}

/// Each move whose command can never win, with the one that beats it.
fn shadowed(fighter: &Fighter) -> Vec<(MoveId, MoveId)> {
    let commands = &fighter.commands;
    let lists =
        commands.by_button.iter().chain(&commands.taps).chain(&commands.held).chain([&commands.releases]);
    let mut found = Vec::new();
    for list in lists {
        let mut unconditional: HashMap<_, &Choice> = HashMap::new();
        for choice in list.iter().filter(|choice| !choice.follow_up) {
            let started = fighter.get(choice.starts);
            let key = (
                &choice.command,
                choice.within,
                started.cost,
                &started.requires,
                choice.from,
                choice.movement,
            );
            match unconditional.get(&key) {
                Some(winner) if winner.starts != choice.starts => found.push((choice.starts, winner.starts)),
                _ if started.spawns.is_empty() => drop(unconditional.insert(key, choice)),
                _ => {}
            }
        }
    }
    found
}

/// A fighter that stands in its own art should not turn into the stand-in when it is hit.
fn missing_pictures(game: &GameRules, fighter: &Fighter, reporter: &mut Reporter) {
    let is_own = |id: MoveId| {
        let mut pictures = fighter.get(id).frames.iter().map(|frame| *frame.picture);
        pictures.all(|picture| picture.is_some_and(|it| !fighter.art.sheet(it.sheet).placeholder))
    };
    let reactions = game.file.reactions.keys().zip(&fighter.reaction_moves);
    let missing: Vec<&str> =
        reactions.filter(|&(_, &id)| !is_own(id)).map(|(name, _)| name.as_str()).collect();
    if is_own(fighter.roles.stand) && !missing.is_empty() {
        let (shown, more) =
            (missing[..missing.len().min(4)].join("`, `"), if missing.len() > 4 { " and more" } else { "" });
        let message = format!("this fighter has no picture of its own for the reactions `{shown}`{more}");
        reporter.warn(Key::top("sheets"), message, "add the sheets that their moves name");
    }
}
