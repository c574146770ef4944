//! Who inherits from whom, and which files make each move.

use super::diagnostic::{Diagnostic, Severity, suggestion};

use super::parse::{format_problem, parse};
use super::reporter::{Key, Reporter};
use super::sources::{File, Name, Sources, fold};
use crate::data::{FighterFile, FileKind, MoveFile};
use crate::limits;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

/// One fighter in a lineage.
pub(super) struct Ancestor<'a> {
    pub id: String,
    pub file: &'a File,
    pub def: Arc<FighterFile>,
}

pub(super) fn fighter_path(id: &str) -> String {
    format!("characters/{id}/fighter.toml")
}

pub(super) fn collision(file: &File, twin: &File) -> Diagnostic {
    let message = format!("on Windows and macOS this name is the same as that of `{}`", twin.path);
    Diagnostic::of_file(&file.path, message, "spell them alike, or rename one")
}

fn error_at(file: &File, key: Key, message: String, fix: String) -> Box<Diagnostic> {
    let mut reporter = Reporter::new([file]);
    reporter.error(key, message, fix);
    reporter.found.swap_remove(0).into()
}

/// A fighter's ancestors, weakest first, and then itself.
pub(super) fn of<'a>(
    id: &str,
    fighters: &BTreeMap<String, &'a File>,
) -> Result<Vec<Ancestor<'a>>, Box<Diagnostic>> {
    let mut lineage = Vec::new();
    visit(id, fighters, &mut Vec::new(), &mut lineage)?;
    Ok(lineage)
}

fn visit<'a>(
    id: &str,
    fighters: &BTreeMap<String, &'a File>,

    children: &mut Vec<String>,
    lineage: &mut Vec<Ancestor<'a>>,
) -> Result<(), Box<Diagnostic>> {
    let file = fighters[id];
    let def = parse::<FighterFile>(file)?;
    if let Some((message, fix)) = format_problem(FileKind::Game, def.format) {
        return Err(error_at(file, Key::top("format"), message, fix));
    }
    children.push(id.into());
    for (index, parent) in def.extends.iter().enumerate() {
        let refuse = |message, fix| Err(error_at(file, Key::top("extends").item(index), message, fix));
        if !fighters.contains_key(parent) {
            let fix = suggestion(parent, fighters.keys().map(String::as_str));
            return refuse(format!("no fighter is called `{parent}`"), fix);
        } else if let Some(start) = children.iter().position(|child| child == parent) {
            let cycle = children[start..].join(" extends ");
            return refuse(
                format!("a fighter cannot inherit from itself: {cycle} extends {parent}"),
                "remove one of these links".into(),
            );
        } else if lineage.iter().any(|known| known.id == *parent) {
            continue;
        } else if children.len() + lineage.len() >= limits::INHERITANCE_DEPTH {
            let message = format!("a fighter inherits from at most {} others", limits::INHERITANCE_DEPTH - 1);
            return refuse(message, "merge some of them".into());
        }
        visit(parent, fighters, children, lineage)?;
    }
    children.pop();
    lineage.push(Ancestor { id: id.into(), file, def });
    Ok(())
}

impl<'a> Ancestor<'a> {
    /// The files of its own moves, at any depth below `moves/`.
    pub fn move_files(&self, sources: &'a Sources) -> impl Iterator<Item = &'a File> + use<'a> {
        let below = sources.below(&format!("{}/moves", self.file.folder()));
        below.filter(|(name, _)| name.ends_with(".toml")).map(|(_, file)| file)
    }
}

/// A move file, and whose it is.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub file: &'a File,
    pub placeholder: bool,
}

/// Every move file of a lineage.
pub(super) struct MoveFiles<'a> {
    /// By id, weakest first. A removed move stays here, so that others can still extend it.
    layers: BTreeMap<&'a str, Vec<Layer<'a>>>,
    /// The ids that the fighter has, in order.
    pub ids: Vec<String>,
    /// The ids that it would have inherited, in order.
    pub removed: Vec<String>,
}

/// The files that make one move, strongest first.
pub(super) type Chain<'a> = Vec<(Layer<'a>, Arc<MoveFile>)>;

impl<'a> MoveFiles<'a> {
    pub fn gather(
        sources: &'a Sources,
        lineage: &[Ancestor<'a>],
        classes: &[String],
        found: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut layers: BTreeMap<&str, Vec<Layer>> = BTreeMap::new();
        let mut spellings: BTreeMap<&str, &File> = BTreeMap::new();
        let mut removed = HashSet::new();
        let classes: Vec<String> = classes.iter().map(|class| fold(class)).collect();
        for ancestor in lineage {
            let mut reporter = Reporter::new([ancestor.file]);
            for (index, id) in ancestor.def.remove.iter().enumerate() {
                match layers.get(id.as_str()) {
                    Some(files) => drop(removed.insert((id.as_str(), files.len()))),
                    None => reporter.unknown(
                        Key::top("remove").item(index),
                        "inherited move",
                        id,
                        layers.keys().copied(),
                    ),
                }
            }
            found.append(&mut reporter.found);
            let mut own_files: HashMap<&str, &File> = HashMap::new();
            let mut files = Vec::from_iter(ancestor.move_files(sources));
            files.sort_by_cached_key(|file| file.path.matches('/').count());
            for file in files {
                let Name { id, folded, checked } = &*file.name;
                let first = *own_files.entry(folded).or_insert(file);
                if first.path != file.path && fold(first.folder()) != fold(file.folder()) {
                    let message =
                        format!("this file is not used, since `{}` is the move `{id}` too", first.path);
                    let duplicate = Diagnostic::of_file(&file.path, message, "rename or delete one of them");
                    found.push(Diagnostic { severity: Severity::Warning, ..duplicate });
                    continue;
                }
                let twin = spellings
                    .get(folded.as_str())
                    .filter(|twin| twin.name.id != *id || first.path != file.path);
                if let Err(error) = checked {
                    found.push(Diagnostic::of_file(&file.path, error.to_string(), "rename the file"));
                } else if classes.contains(folded) {
                    let message =
                        format!("`{id}` is also a class, and a cancel list could not tell them apart");
                    found.push(Diagnostic::of_file(&file.path, message, "rename the file"));
                } else if let Some(twin) = twin {
                    found.push(collision(file, twin));
                } else {
                    spellings.insert(folded, file);
                    layers.entry(id).or_default().push(Layer { file, placeholder: ancestor.def.placeholder });
                }
            }
        }
        let (mut ids, mut gone) = (Vec::new(), Vec::new());
        for (&id, files) in &layers {
            if removed.contains(&(id, files.len())) { &mut gone } else { &mut ids }.push(id.to_owned());
        }
        Self { layers, ids, removed: gone }
    }

    pub fn strongest(&self, id: &str) -> Layer<'a> {
        let layers = &self.layers[id];
        layers[layers.len() - 1]
    }

    pub fn chain(&self, id: &str) -> Result<Chain<'a>, Box<Diagnostic>> {
        let mut chain = Chain::new();
        let (mut id, mut layers) = (id, self.layers[id].as_slice());
        while let Some((&layer, weaker)) = layers.split_last() {
            let def = parse::<MoveFile>(layer.file)?;
            let refuse = |message, fix| Err(error_at(layer.file, Key::top("extends"), message, fix));
            if chain.iter().any(|(earlier, _)| earlier.file.path == layer.file.path) {
                return refuse(
                    format!("`{id}` extends itself through other moves"),
                    "remove one of the links".into(),
                );
            } else if chain.len() >= limits::INHERITANCE_DEPTH {
                let message = format!("a chain of `extends` has at most {} moves", limits::INHERITANCE_DEPTH);
                return refuse(message, "extend an earlier one directly".into());
            }
            (id, layers) =
                match def.extends.as_ref().map(|base| (base, self.layers.get_key_value(base.as_str()))) {
                    None => (id, &[][..]),
                    Some((base, _)) if base == id && weaker.is_empty() => {
                        return refuse(
                            format!("no move `{id}` is inherited"),
                            "name another move, or remove this line".into(),
                        );
                    }
                    Some((base, _)) if base == id => (id, weaker),
                    Some((_, Some((base, layers)))) => (*base, layers.as_slice()),
                    Some((base, None)) => {
                        return refuse(
                            format!("no move is called `{base}`"),
                            suggestion(base, self.layers.keys().copied()),
                        );
                    }
                };
            chain.push((layer, def));
        }
        Ok(chain)
    }
}
