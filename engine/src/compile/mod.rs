//! Data in, rules out: inheritance, names to ids, expressions and diagnostics.

mod actions;
mod ai;
mod art;
mod combos;
mod commands;
mod diagnostic;
mod expression;
mod fighter;
mod fighter_rules;
mod frames;
mod game;
mod hits;
mod ineffective;
mod learned;
mod lineage;
mod lint;
mod memo;
mod moves;
mod online;
mod parse;
mod reporter;
mod scope;
mod screens;
mod sources;
mod stage;
mod terms;
mod whole;

pub(crate) use ai::rows_of;
pub use ai::{STEP_WORDS, steps_in};
pub use combos::{COMBOS_FILE, Combo};
pub use diagnostic::{Diagnostic, KeyStep, Severity, suggestion};
pub use expression::{FUNCTIONS, names_in_expressions};
pub use frames::frames_in;
pub use learned::Weights;
pub use lint::links;
pub use parse::{overlay, parse_text};
pub use sources::{IdError, Source, Sources, check_id, composed, fold, join_inside};
pub use whole::{Game, NoMatch};

use crate::hash::hash_of;
use crate::rules::{Fighter, GameRules, Screens, Stage};
use fighter::{FighterCompiler, Recipe};
use memo::Memo;

use sources::File;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

/// A result, if there is one, and what was wrong on the way.
type Compiled<T> = (Option<Arc<T>>, Vec<Diagnostic>);

/// Calls each job once, on any threads. The engine has none of its own.
pub type Threads = fn(Vec<Box<dyn FnOnce() + Send + '_>>);

/// Compiles a game again and again, redoing only what changed.
///
/// A file that has errors is replaced by its last text that had none. A file that never had any
/// takes out only what depends on it.
#[derive(Default)]
pub struct Compiler {
    games: Memo<Compiled<GameRules>>,
    stages: Memo<Compiled<Stage>>,
    screens: Memo<Compiled<Screens>>,
    combos: Memo<Compiled<Vec<Combo>>>,
    fighters: BTreeMap<String, FighterCompiler>,
    threads: Option<Threads>,
    last_good: HashMap<Arc<str>, File>,
    previous: Game,
}

impl Compiler {
    /// One that compiles several fighters at a time.
    pub fn with_threads(threads: Threads) -> Self {
        Self { threads: Some(threads), ..Self::default() }
    }

    pub fn compile(&mut self, sources: &Sources) -> Game {
        let mut game = self.compile_as_written(sources);
        let broken: HashSet<Arc<str>> = game.errors().map(|error| error.file.clone()).collect();
        let changed = |good: &&File| sources.file(&good.path).is_none_or(|now| now.hash != good.hash);
        let stand_ins: Vec<&File> =
            broken.iter().filter_map(|path| self.last_good.get(path)).filter(changed).collect();
        if !stand_ins.is_empty() {
            let mut patched = sources.clone();
            for file in stand_ins {
                patched.insert(&file.path, file.source.clone());
            }
            let stood_in = self.compile_as_written(&patched);
            // Whatever the broken file hid from the first pass is still wrong, and still reported.
            let hidden = stood_in.diagnostics.iter().filter(|found| !broken.contains(&found.file));
            game = Game { diagnostics: tidy(game.diagnostics.iter().chain(hidden).cloned()), ..stood_in };
        }
        self.keep_lost_fighters(sources, &mut game);
        self.remember_good_files(sources, &game);
        self.previous = game.clone();
        game
    }

    /// Has this file compiled as far as it goes, errors and all, and not replaced by an earlier text.
    pub fn forget_last_good(&mut self, path: &str) {
        self.last_good.remove(path);
    }

    /// A fighter that a change elsewhere broke, such as a deleted role, plays on as it was.
    fn keep_lost_fighters(&self, sources: &Sources, game: &mut Game) {
        if game.rules.as_ref().zip(self.previous.rules.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b)) {
            for (id, fighter) in &self.previous.fighters {
                if !game.fighters.contains_key(id) && sources.file(&lineage::fighter_path(id)).is_some() {
                    game.fighters.insert(id.clone(), fighter.clone());
                }
            }
        }
    }

    fn remember_good_files(&mut self, sources: &Sources, game: &Game) {
        let broken: HashSet<&str> = game.errors().map(|error| &*error.file).collect();
        for file in sources.all().filter(|file| file.text().is_some() && !broken.contains(&*file.path)) {
            if self.last_good.get(&file.path).is_none_or(|good| good.hash != file.hash) {
                self.last_good.insert(file.path.clone(), file.clone());
            }
        }
    }

    fn compile_as_written(&mut self, sources: &Sources) -> Game {
        let Some(file) = sources.file("game.toml") else {
            let error =
                Diagnostic::of_file("game.toml", "this folder has no game.toml", "`kumite new` makes a game");
            return Game { diagnostics: vec![error], ..Game::default() };
        };
        let game_key = hash_of(&(file.hash, sources.assets_hash()));
        let (rules, mut found) = self.games.get_or(game_key, || game::compile(sources, file));
        let mut game = Game { rules: rules.clone(), ..Game::default() };
        if let Some(rules) = rules {
            for (id, file) in folders(sources, "stages", "stage.toml", &mut found) {
                let key = hash_of(&(game_key, file.hash));
                let (stage, problems) =
                    self.stages.get_or(key, || stage::compile(sources, &rules, &id, file));
                game.stages.extend(stage.map(|stage| (id, stage)));
                found.extend(problems);
            }
            let fighters = folders(sources, "characters", "fighter.toml", &mut found);
            let compiled =
                self.compile_fighters(&fighters, |lineage| Recipe::new(sources, &rules, game_key, lineage));
            for (id, (fighter, problems)) in fighters.keys().zip(compiled) {
                game.fighters.extend(fighter.map(|fighter| (id.clone(), fighter)));
                found.extend(problems);
            }
            let ids = Vec::from_iter(fighters.keys());
            for (id, own) in &fighters {
                let Some(file) = sources.file(&format!("{}/{COMBOS_FILE}", own.folder())) else { continue };
                let key = hash_of(&(game_key, file.hash, &ids));
                let (combos, problems) = self.combos.get_or(key, || combos::compile(&rules, &ids, file));
                game.combos.extend(combos.map(|combos| (id.clone(), combos)));
                found.extend(problems);
            }
            found.extend(lint::whole_game(sources, file, &rules));
            if let Some(file) = sources.file(screens::PATH) {
                let names = (Vec::from_iter(game.fighters.keys()), Vec::from_iter(game.stages.keys()));
                let key = hash_of(&(game_key, file.hash, &names));
                let (screens, problems) = self.screens.get_or(key, || screens::compile(sources, &game, file));
                game.screens = screens.unwrap_or_default();
                found.extend(problems);
            }
        }
        self.games.sweep();
        self.stages.sweep();
        self.screens.sweep();
        self.combos.sweep();

        Game { diagnostics: tidy(found.into_iter()), ..game }
    }

    /// In the order of their ids.
    fn compile_fighters<'a>(
        &mut self,
        files: &BTreeMap<String, &'a File>,
        recipe: impl Fn(Vec<lineage::Ancestor<'a>>) -> Recipe<'a>,
    ) -> Vec<Compiled<Fighter>> {
        let remembered = |id: &String| (id.clone(), self.fighters.remove(id).unwrap_or_default());
        self.fighters = files.keys().map(remembered).collect();
        let mut results = vec![Compiled::default(); files.len()];
        let mut jobs: Vec<Box<dyn FnOnce() + Send>> = Vec::new();
        for ((id, compiler), result) in self.fighters.iter_mut().zip(&mut results) {
            match lineage::of(id, files).map(&recipe) {
                Err(error) => result.1.push(*error),
                Ok(recipe) if compiler.remembers(&recipe) => *result = compiler.compile(&recipe),
                Ok(recipe) => jobs.push(Box::new(move || *result = compiler.compile(&recipe))),
            }
        }
        match self.threads.filter(|_| jobs.len() > 1) {
            Some(threads) => threads(jobs),
            None => jobs.into_iter().for_each(|job| job()),
        }
        results
    }
}

/// The folders of `parent` that hold a file with this name, by id.
fn folders<'a>(
    sources: &'a Sources,
    parent: &str,
    name: &str,
    found: &mut Vec<Diagnostic>,
) -> BTreeMap<String, &'a File> {
    let mut by_id = BTreeMap::new();
    let mut previous: Option<(&str, &File)> = None;
    for (rest, file) in
        sources.below(parent).filter(|(rest, _)| rest.split_once('/').is_some_and(|(_, file)| file == name))
    {
        let id = file.folder_id();
        if let Err(error) = check_id(&id) {
            found.push(Diagnostic::of_file(&file.path, error.to_string(), "rename the folder"));
        } else if let Some((_, twin)) = previous.filter(|(before, _)| *before == rest) {
            found.push(lineage::collision(file, twin));
        } else {
            by_id.insert(id, file);
        }
        previous = Some((rest, file));
    }
    by_id
}

/// Errors first, and a problem in a shared file once, not once for each fighter.
fn tidy(found: impl Iterator<Item = Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let mut found: Vec<_> =
        found.filter(|it| seen.insert(hash_of(&(&it.file, &it.key, &it.message)))).collect();
    found.sort_by_key(|diagnostic| diagnostic.severity);
    found
}
