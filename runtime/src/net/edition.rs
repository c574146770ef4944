//! What two peers must have in common, and which file is to blame when they do not.

use super::Pick;
use super::ending::printable;
use kumite_engine::compile::{NoMatch, fold};
use kumite_engine::hash::hash_of;
use kumite_engine::{Game, Source, Sources};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// How many files a message names.
const NAMED: usize = 4;
/// Keeps a page of files inside one packet.
const PAGE_BYTES: usize = 1000;

/// A game as it was when online play began. Nothing reloads into it.
#[derive(Clone)]
pub struct Edition {
    pub version: String,
    pub game: Game,
    /// A hash of all that could affect a fight.
    pub(super) rules: u64,
    /// The ids that can be chosen, in an order that both peers share.
    fighters: Vec<String>,
    stages: Vec<String>,
    sources: Sources,
    pages: OnceCell<Vec<Vec<Entry>>>,
}

/// One text file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub path: String,
    /// A hash of its values, whatever its comments and line ends.
    pub says: u64,
    /// A hash of the rules that were compiled from it; 0 if none were.
    pub gives: u64,
}

impl Edition {
    pub fn new(game: &Game, sources: &Sources) -> Result<Self, NoMatch> {
        let selectable = Vec::from_iter(game.fighters.iter().filter(|(_, fighter)| !fighter.is_abstract()));
        let first = selectable.first().map_or("fighter", |(id, _)| id);
        // A fingerprint brings in the simulation's version.
        let simulation =
            game.versus([first; 2], game.stages.keys().next().map(String::as_str))?.fingerprint();
        Ok(Self {
            version: env!("CARGO_PKG_VERSION").into(),
            rules: hash_of(&(simulation, &selectable, &game.stages)),
            fighters: selectable.iter().map(|(id, _)| String::clone(id)).collect(),
            stages: game.stages.keys().cloned().collect(),
            game: game.clone(),
            sources: sources.clone(),
            pages: OnceCell::new(),
        })
    }

    /// What [`Pick::fighter`] counts in.
    pub fn fighters(&self) -> &[String] {
        &self.fighters
    }

    /// What [`Pick::stage`] counts in.
    pub fn stages(&self) -> &[String] {
        &self.stages
    }

    pub fn place_of_stage(&self, id: &str) -> Option<u16> {
        self.stages.iter().position(|it| it == id).map(|place| place as u16)
    }

    /// None for a fighter that cannot be chosen.
    pub fn pick(&self, fighter: &str, palette: usize, stage: Option<&str>) -> Option<Pick> {
        let fighter = self.fighters.iter().position(|it| it == fighter)? as u16;
        Some(Pick { fighter, palette: palette as u16, stage: stage.and_then(|id| self.place_of_stage(id)) })
    }

    /// Every text file, a packet's worth at a time.
    pub(super) fn pages(&self) -> &[Vec<Entry>] {
        self.pages.get_or_init(|| {
            let (gives, mut pages, mut room) = (self.what_files_give(), Vec::<Vec<Entry>>::new(), 0);
            for (path, source) in self.sources.iter() {
                let Source::Text(text) = source else { continue };
                let says = text.parse::<toml::Table>().map_or(0, |values| hash_of(&values.to_string()));
                let gives = gives.get(&fold(path)).copied().unwrap_or(0);
                let entry = Entry { path: printable(path), says, gives };
                let bytes = entry.path.len() + 22;
                if bytes > room {
                    pages.push(Vec::new());
                    room = PAGE_BYTES;
                }
                room -= bytes;
                pages.last_mut().expect("a page has been begun").push(entry);
            }
            pages
        })
    }

    fn what_files_give(&self) -> BTreeMap<String, u64> {
        let mut gives = BTreeMap::new();
        let mut add = |path: &str, hash: u64| {
            let sum = gives.entry(fold(path)).or_default();
            *sum = hash_of(&(*sum, hash));
        };
        add("game.toml", hash_of(&self.game.rules));
        for (id, stage) in &self.game.stages {
            add(&format!("stages/{id}/stage.toml"), hash_of(stage));
        }
        for it in self.game.fighters.values().filter(|fighter| !fighter.is_abstract()) {
            let body = (it.health, it.gravity, &it.damage_dealt, &it.damage_taken, &it.variables, &it.rules);
            let own = hash_of(&(body, &it.poses, it.roles, &it.reaction_moves, it.moves.len()));
            it.lineage.iter().for_each(|id| add(&format!("characters/{id}/fighter.toml"), own));
            for compiled in &it.moves {
                compiled.sources.iter().for_each(|path| add(path, hash_of(compiled)));
            }
        }
        gives
    }
}

/// The files in which two games differ.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The first few. None, if no file could be blamed.
    pub files: Vec<String>,
    pub more: u32,
}

impl Difference {
    fn add(&mut self, path: &str) {
        let bytes = self.files.iter().map(String::len).sum::<usize>() + path.len();
        if self.files.len() < NAMED && bytes <= PAGE_BYTES {
            self.files.push(printable(path));
        } else {
            self.more = self.more.saturating_add(1);
        }
    }

    /// The same, if it came from a stranger.
    pub(super) fn printable(self) -> Self {
        let mut clean = Self { files: Vec::new(), more: self.more };
        self.files.iter().for_each(|path| clean.add(path));
        clean
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the other player's rules differ")?;
        if !self.files.is_empty() {
            write!(out, " in {}", self.files.join(", "))?;
        }
        if self.more > 0 {
            write!(out, " and {} more", self.more)?;
        }
        write!(out, ": both need the same copy of the game")
    }
}

/// Compares the other peer's pages with this game's as they come, in any order.
///
/// One edit changes the compiled form of many files, and a file can change only in its art. So
/// the files to blame are those that changed in both ways.
pub(super) struct Comparison {
    unmatched: BTreeMap<String, Entry>,
    awaited: BTreeSet<u16>,
    asked: u16,
    certain: Difference,
    /// Files whose edit shows only in what other files compile to.
    likely: Difference,
}

impl Comparison {
    pub fn new(own: &Edition, pages: u16) -> Self {
        Self {
            unmatched: own.pages().iter().flatten().map(|entry| (fold(&entry.path), entry.clone())).collect(),
            awaited: (0..pages).collect(),
            asked: u16::MAX,
            certain: Difference::default(),
            likely: Difference::default(),
        }
    }

    /// Goes round the pages that have not come.
    pub fn page_to_ask_for(&mut self) -> Option<u16> {
        self.asked = *self.awaited.range(self.asked.wrapping_add(1)..).next().or(self.awaited.first())?;
        Some(self.asked)
    }

    pub fn compare(&mut self, page: u16, theirs: &[Entry]) {
        if !self.awaited.remove(&page) {
            return;
        }
        for entry in theirs {
            match self.unmatched.remove(&fold(&entry.path)) {
                None if entry.gives != 0 => self.certain.add(&entry.path),
                Some(own) if own.says != entry.says && own.gives != entry.gives => {
                    self.certain.add(&own.path)
                }
                Some(own) if own.says != entry.says && own.gives != 0 => self.likely.add(&own.path),
                _ => {}
            }
        }
    }

    /// What has been found so far.
    pub fn difference(&self) -> Difference {
        let mut found = self.certain.clone();
        let only_here = self.unmatched.values().filter(|entry| entry.gives != 0 && self.awaited.is_empty());
        only_here.for_each(|entry| found.add(&entry.path));
        if found.files.is_empty() { self.likely.clone() } else { found }
    }
}
