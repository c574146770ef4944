//! Renaming things, with every reference following.

use super::draft::Draft;
use super::{KeyPath, MoveRef, Subject, cpu_table, roster};
use anyhow::{Result, ensure};
use kumite_engine::Source;
use kumite_engine::compile::KeyStep;
use kumite_engine::rules::{Fighter, Move};
use std::collections::BTreeSet;
use toml::Table;

/// The keys whose text is a move's id.
const MOVE_KEYS: [&str; 9] =
    ["extends", "next", "land", "into", "goto", "spent", "move", "despawn", "remove"];
const LABEL_KEYS: [&str; 5] = ["during", "from", "to", "loop", "seek"];
const HIT_KEYS: [&str; 3] = ["hit", "pummel", "release"];
/// The keys whose text is an expression. So is any value of a `set` or an `add`.
const EXPRESSION_KEYS: [&str; 12] = [
    "if",
    "requires",
    "until",
    "velocity",
    "acceleration",
    "friction",
    "gravity",
    "step",
    "teleport",
    "at",
    "damage_dealt",
    "damage_taken",
];

fn is_under(key: &KeyPath, names: &[&str]) -> bool {
    key.last_field().is_some_and(|field| names.contains(&field))
}

fn is_move(path: &str) -> bool {
    matches!(Subject::of_file(path), Some(Subject::Move(_)))
}

/// For a key of a `set` or an `add`, that table.
fn assignment(key: &KeyPath) -> Option<KeyPath> {
    let table = KeyPath(key.0[..key.0.len() - 1].to_vec());
    is_under(&table, &["set", "add"]).then_some(table)
}

/// An expression with one whole name replaced.
fn reworded(key: &KeyPath, text: &str, rename: impl Fn(&str) -> Option<String>) -> Option<String> {
    if is_under(key, &EXPRESSION_KEYS) || assignment(key).is_some() {
        return Some(with_names(text, &rename));
    }
    cpu_table::resteps(key, text, |step| {
        Some(format!("until {}", with_names(step.strip_prefix("until ")?, &rename)))
    })
}

fn with_names(text: &str, rename: impl Fn(&str) -> Option<String>) -> String {
    let in_name = |c: &char| c.is_alphanumeric() || matches!(c, '_' | '.');
    let characters: Vec<char> = text.chars().collect();
    let parts = characters.chunk_by(|a, b| in_name(a) == in_name(b)).map(String::from_iter);
    parts.map(|part| rename(&part).unwrap_or(part)).collect()
}

/// Rewrites each text of a file for which `rename` has another.
fn follow(draft: &mut Draft, path: &str, rename: &dyn Fn(&KeyPath, &str) -> Option<String>) -> Result<()> {
    let table: Table = match draft.text(path).unwrap_or_default().parse() {
        Ok(table) => table,
        Err(_) => anyhow::bail!("`{path}` has an error, and may refer to this: fix it first"),
    };
    let texts = KeyPath::texts(&table).into_iter();
    let changes: Vec<_> = texts
        .filter_map(|(key, old)| rename(&key, old).filter(|new| new != old).map(|new| (key, new)))
        .collect();
    if changes.is_empty() {
        return Ok(());
    }
    draft.rewrite(path, |text| changes.into_iter().try_for_each(|(key, new)| text.set(&key, &new.into())))
}

/// A fighter and all who inherit from it.
pub(super) fn family<'a>(draft: &Draft<'a>, id: &str) -> Vec<&'a Fighter> {
    draft
        .game
        .fighters
        .values()
        .filter(|it| it.lineage.iter().any(|ancestor| ancestor == id))
        .map(|it| &**it)
        .collect()
}

/// The texts in which a name could be written, if only with escapes, among those of the `wanted` subjects.
fn files_naming(draft: &Draft, name: &str, wanted: impl Fn(&Subject) -> bool) -> BTreeSet<String> {
    let could = |(path, source): &(&str, &Source)| {
        matches!(source, Source::Text(text) if text.contains(name) || text.contains('\\'))
            && Subject::of_file(path).is_some_and(|subject| wanted(&subject))
    };
    draft.sources.iter().filter(could).map(|(path, _)| path.into()).collect()
}

/// The files of these fighters in which a name could be written.
pub(super) fn files_of(draft: &Draft, fighters: &[&Fighter], name: &str) -> BTreeSet<String> {
    files_naming(draft, name, |subject| match subject {
        Subject::Fighter(id) | Subject::Cpu(id) | Subject::Move(MoveRef { fighter: id, .. }) => {
            fighters.iter().any(|fighter| *fighter.id == *id)
        }
        _ => false,
    })
}

/// The files of the `wanted` moves that extend this one, in which a name could be written.
fn heirs(
    draft: &Draft,
    moved: &MoveRef,
    name: &str,
    wanted: impl Fn(&Move) -> bool,
) -> Result<BTreeSet<String>> {
    let (base, family) = (&draft.compiled(moved)?.1.sources[0], family(draft, &moved.fighter));
    let chains = family.iter().flat_map(|it| &it.moves).filter(|it| wanted(it)).map(|it| &it.sources);
    let stronger = chains.filter_map(|chain| Some(&chain[..chain.iter().position(|path| path == base)?]));
    Ok(&BTreeSet::from_iter(stronger.flatten().cloned()) & &files_of(draft, &family, name))
}

pub(super) fn rename_move(draft: &mut Draft, moved: &MoveRef, to: &str) -> Result<()> {
    let from = moved.id.as_str();
    ensure!(
        !roster::is_inherited(draft.sources, draft.game, moved),
        "`{from}` is inherited: rename it in the fighter that declares it"
    );
    let family = family(draft, &moved.fighter);
    for fighter in &family {
        roster::check_unused(draft, &MoveRef::new(&fighter.id, to))?;
    }
    let in_expression = |name: &str| {
        let (prefix, id) = name.split_once('.')?;
        (matches!(prefix, "move" | "previous" | "count") && id == from).then(|| format!("{prefix}.{to}"))
    };
    for path in files_of(draft, &family, from) {
        // In a fighter's own file, `extends` names fighters.
        let is_move = is_move(&path);
        let names_move =
            |key: &KeyPath| is_under(key, &MOVE_KEYS) && (is_move || key.last_field() != Some("extends"));
        follow(draft, &path, &|key, text| {
            if names_move(key) {
                (text == from).then(|| to.into())
            } else {
                let text = reworded(key, text, in_expression).unwrap_or(text.into());
                cpu_table::resteps(key, &text, |step| (step == from).then(|| to.into())).or(Some(text))
            }
        })?;
    }
    for fighter in family {
        let old = Subject::Move(MoveRef::new(&fighter.id, from)).path(draft.sources);
        let new = format!("{}/{to}.toml", old.rsplit_once('/').unwrap_or_default().0);
        if let Some(text) = draft.text(&old) {
            draft.put(old, None);
            draft.put(new, Some(text));
        }
    }
    rename_in_game(draft, moved, to)
}

/// `game.toml` names the moves of its roles and reactions, for every fighter at once.
fn rename_in_game(draft: &mut Draft, moved: &MoveRef, to: &str) -> Result<()> {
    let (Some(rules), (fighter, _)) = (&draft.game.rules, draft.compiled(moved)?) else { return Ok(()) };
    let id = fighter.find(&moved.id);
    let roles = ["stand", "crouch", "fall", "land", "turn", "crouch_turn", "held", "intro", "win", "lose"];
    let roles =
        roles.into_iter().zip(fighter.roles.all()).map(|(role, id)| (KeyPath::of("roles").field(role), id));
    let reactions =
        rules.file.reactions.keys().map(|name| KeyPath::of("reactions").field(name).field("move"));
    for (key, _) in roles
        .chain(reactions.zip(fighter.reaction_moves.iter().copied()))
        .filter(|(_, used)| Some(*used) == id)
    {
        let everyone = family(draft, &moved.fighter).len() == draft.game.fighters.len();
        ensure!(everyone, "game.toml needs every fighter to have a move `{}`", moved.id);
        draft.set(&Subject::Game, &key, to)?;
    }
    Ok(())
}

/// At the top of a move, `from` names stances.
fn names_label(key: &KeyPath) -> bool {
    is_under(key, &LABEL_KEYS) && key.0[0] != KeyStep::Field("from".into())
}

pub(super) fn uses_of_label(merged: &Table, label: &str) -> Vec<KeyPath> {
    let texts = KeyPath::texts(merged).into_iter();
    texts.filter(|(key, text)| *text == label && names_label(key)).map(|(key, _)| key).collect()
}

pub(super) fn relabel(draft: &mut Draft, moved: &MoveRef, frame: usize, label: Option<&str>) -> Result<()> {
    let (subject, key) = (Subject::from(moved), KeyPath::frame(frame, "label"));
    let merged = draft.layers(&subject)?.merged;
    let old = key.get(&merged).and_then(|old| old.as_str());
    let uses = old.map(|old| uses_of_label(&merged, old)).unwrap_or_default();
    let Some(label) = label else {
        ensure!(uses.is_empty(), "a cancel, loop or rule points to this label: point it elsewhere first");
        return draft.unset(&subject, &key);
    };
    if let Some(old) = old {
        let frames = &draft.compiled(moved)?.1.file.frames;
        for path in heirs(draft, moved, old, |heir| heir.file.frames == *frames)? {
            follow(draft, &path, &|key, text| (text == old && names_label(key)).then(|| label.into()))?;
        }
    }
    uses.iter().chain([&key]).try_for_each(|key| draft.set(&subject, key, label))
}

pub(super) fn rename_key(
    draft: &mut Draft,
    subject: &Subject,
    table: &KeyPath,
    from: &str,
    to: &str,
) -> Result<()> {
    ensure!(!to.trim().is_empty(), "a name cannot be empty");
    draft.change(subject, table.enclosing_list(), |text| text.rename(table, from, to))?;
    let mut files = match subject {
        Subject::Move(moved) => heirs(draft, moved, from, |_| true)?,
        Subject::Fighter(id) | Subject::Cpu(id) => files_of(draft, &family(draft, id), from),
        Subject::Game => files_naming(draft, from, |it| *it != Subject::Screens),
        Subject::Screens | Subject::Stage(_) | Subject::Combos(_) => return Ok(()),
    };
    files.insert(subject.path(draft.sources));
    let atlas_cell = match &table.0[..] {
        [_, KeyStep::Field(sheet), KeyStep::Field(rects)] if rects == "rects" => Some(format!("{sheet}:")),
        _ => None,
    };
    let renamed = table.last_field().filter(|_| table.0.len() == 1).unwrap_or_default();
    let whole = |keys: &[&str], key: &KeyPath, text: &str| {
        (is_under(key, keys) && text == from).then(|| to.to_owned())
    };
    let declares = |draft: &Draft, path: &str| {
        let file = draft.text(path).and_then(|text| text.parse::<Table>().ok());
        file.is_some_and(|file| table.field(from).get(&file).is_some())
    };
    for path in files {
        // What overrides the entry must go on overriding it.
        if is_move(&path) == matches!(subject, Subject::Move(_))
            && table.enclosing_list().is_none()
            && declares(draft, &path)
        {
            draft.rewrite(&path, |text| text.rename(table, from, to))?;
        }
        follow(draft, &path, &|key, text| match renamed {
            "hits" => whole(&HIT_KEYS, key, text),
            "poses" => whole(&["pose"], key, text),
            "sounds" => whole(&["sound"], key, text),
            "effects" => whole(&["effect"], key, text),
            "reactions" if names_reaction(key) => (text == from).then(|| to.into()),
            "sheets" if is_under(key, &["sprite", "sheet"]) => text
                .strip_prefix(from)
                .filter(|rest| rest.is_empty() || rest.starts_with(':'))
                .map(|rest| format!("{to}{rest}")),
            "variables" | "constants" => reworded(key, text, |name| (name == from).then(|| to.into())),
            _ => atlas_cell
                .as_ref()
                .filter(|sheet| is_under(key, &["sprite"]) && text.strip_prefix(*sheet) == Some(from))
                .map(|sheet| format!("{sheet}{to}")),
        })?;
        if renamed == "variables" {
            rename_assignments(draft, &path, from, to)?;
        }
    }
    let shown = table.field(to).field("move");
    if renamed == "reactions" && shown.get(&draft.layers(subject)?.own).is_none() {
        draft.set(subject, &shown, from)?;
    }
    Ok(())
}

fn names_reaction(key: &KeyPath) -> bool {
    match &key.0[0] {
        KeyStep::Field(top) if top == "reactions" => {
            is_under(key, &["crouch", "air", "floored", "block", "counter", "land", "wall", "then"])
        }
        KeyStep::Field(top) if top == "roles" => {
            is_under(key, &["hit", "knockout", "guard_crush", "dizzy", "throw_break", "dropped"])
        }
        _ => is_under(key, &["reaction", "air_reaction", "counter_reaction"]),
    }
}

/// In a `set` or an `add`, a variable is a key.
fn rename_assignments(draft: &mut Draft, path: &str, from: &str, to: &str) -> Result<()> {
    let file: Table = draft.text(path).unwrap_or_default().parse()?;
    let count = |list: &KeyPath| list.get(&file).and_then(|it| it.as_array()).map_or(0, Vec::len);
    let rule_lists = ["rules", "added_rules"].map(KeyPath::of);
    let lists =
        rule_lists.iter().flat_map(|rules| (0..count(rules)).map(|rule| rules.item(rule).field("do")));
    let actions = lists.flat_map(|list| (0..count(&list)).map(move |action| list.item(action)));
    for table in actions.flat_map(|action| ["set", "add"].map(|name| action.field(name))) {
        if table.field(from).get(&file).is_some() {
            draft.rewrite(path, |text| text.rename(&table, from, to))?;
        }
    }
    Ok(())
}
