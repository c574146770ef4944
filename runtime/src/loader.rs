//! The one loader: a folder's files, compiled, and compiled again when they change.

use crate::folder::{GameFolder, OpenError};
use kumite_engine::rules::Media;
use kumite_engine::{Compiler, Diagnostic, Game, Source, Sources};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

/// A file of the game as it now is on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    /// None if it is gone.
    pub source: Option<Source>,
}

/// The files that a game's text names. They are what is checked, and what is exported.
pub struct Assets<'a> {
    pub images: BTreeSet<&'a String>,
    pub sounds: BTreeSet<&'a String>,
    pub fonts: BTreeSet<&'a String>,
}

impl<'a> Assets<'a> {
    pub fn all(self) -> impl Iterator<Item = &'a String> {
        let Self { images, sounds, fonts } = self;
        images.into_iter().chain(sounds).chain(fonts)
    }
}

pub struct Loader {
    folder: GameFolder,
    sources: Sources,
    compiler: Compiler,
    game: Game,
    /// Images that could be read once and now cannot, with the reason. Their last size stands.
    spoilt: BTreeMap<String, String>,
}

impl Loader {
    /// Fails only if the folder or pack is no game. What is wrong with its files is in [`Game::diagnostics`].
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        Self::of(GameFolder::open_folder_or_pack(path)?)
    }

    pub fn of(folder: GameFolder) -> Result<Self, OpenError> {
        let sources = folder.scan()?;
        let mut compiler = Compiler::with_threads(|jobs| jobs.into_par_iter().for_each(|job| job()));
        let game = compiler.compile(&sources);
        Ok(Self { folder, sources, compiler, game, spoilt: BTreeMap::new() })
    }

    pub fn folder(&self) -> &GameFolder {
        &self.folder
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// A folder with errors opens, since its designer can fix them. A pack's stay, and its player must be told.
    pub fn refuse_faulty_pack(&self) -> anyhow::Result<()> {
        match self.game.errors().next().filter(|_| self.folder.is_pack()) {
            Some(error) => anyhow::bail!("this pack was not made for this player: {}", error.brief()),
            None => Ok(()),
        }
    }

    /// Reads what is on disk at or below these paths of the game, and notes what has gone from there.
    pub fn read_changes(&self, paths: &BTreeSet<String>) -> Vec<Change> {
        let is_touched = |path: &str| {
            let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            paths.contains("") || paths.contains(path) || folders.any(|folder| paths.contains(folder))
        };
        let known =
            self.sources.iter().map(|(path, _)| path).filter(|path| is_touched(path)).map(String::from);
        let touched: BTreeSet<String> =
            known.chain(paths.iter().flat_map(|path| self.folder.files_below(path))).collect();
        touched.into_par_iter().map(|path| Change { source: self.folder.source(&path), path }).collect()
    }

    /// Compiles the game with these files changed, whether on disk or only in an editor.
    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) {
        for Change { path, source } in changes {
            self.spoilt.remove(&path);
            match (source, self.sources.get(&path)) {
                (Some(Source::Unreadable(why)), Some(Source::Image { .. })) => {
                    drop(self.spoilt.insert(path, why))
                }
                (Some(source), _) => self.sources.insert(&path, source),
                (None, _) => self.sources.remove(&path),
            }
        }
        self.game = self.compiler.compile(&self.sources);
        self.game.diagnostics.splice(..0, self.spoilt.iter().map(|(path, why)| undecodable(path, why)));
    }

    /// See [`Compiler::forget_last_good`].
    pub fn forget_last_good(&mut self, path: &str) {
        self.compiler.forget_last_good(path);
    }

    pub fn assets_in_use(&self) -> Assets<'_> {
        let (mut images, mut sounds) = (BTreeSet::new(), BTreeSet::new());
        let arts = self.game.fighters.values().map(|fighter| &fighter.art);
        let shared = self.game.rules.iter().map(|rules| &*rules.media);
        for Media { sounds: own, effects } in arts.clone().map(|art| &art.media).chain(shared) {
            images.extend(effects.values().flatten().map(|effect| &effect.sheet.image));
            sounds.extend(own.values().flatten());
        }
        for art in arts {
            images.extend(art.sheets.values().map(|sheet| &sheet.image).chain(&art.portrait));
        }
        for stage in self.game.stages.values() {
            images.extend(stage.scenery.layers.iter().map(|layer| &layer.image));
            sounds.extend(&stage.scenery.music);
        }
        images.extend(self.game.screens.images());
        sounds.extend(self.game.screens.sounds());
        Assets { images, sounds, fonts: self.game.screens.fonts().collect() }
    }

    /// Reads what loading leaves for later: every image and sound in use, and weights that no CPU plays.
    pub fn check_assets(&self) -> Vec<Diagnostic> {
        let (folder, Assets { images, sounds, .. }) = (&self.folder, self.assets_in_use());
        let images = images.into_par_iter().map(|path| (path, crate::images::load(folder, path).err()));
        let sounds = sounds.into_par_iter().map(|path| (path, crate::sound::load(folder, path).err()));
        let broken =
            images.chain(sounds).filter_map(|(path, error)| Some(undecodable(path, &error?.to_string())));
        let unplayed = self.game.fighters.par_iter().filter(|(_, fighter)| !fighter.plays_learned());
        let weights = unplayed.filter_map(|(_, fighter)| fighter.learned(self.game.rules.as_ref()?)?.err());
        let mut found: Vec<Diagnostic> = broken.chain(weights.flatten().cloned()).collect();
        // Heirs share their weights, and a fighter that plays them has reported them already.
        let mut seen = HashSet::<_>::from_iter(self.game.errors().map(Diagnostic::brief));
        found.retain(|problem| seen.insert(problem.brief()));
        found
    }
}

fn undecodable(path: &str, why: &str) -> Diagnostic {
    Diagnostic::of_file(path, format!("this file cannot be read: {why}"), "save or export it again")
}
