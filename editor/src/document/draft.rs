//! The texts of one edit in progress. Nothing of it shows unless all of it succeeds.

use super::text::TomlText;
use super::{KeyPath, Layers, MoveRef, Subject};
use anyhow::{Context, Result, anyhow, bail, ensure};
use kumite_engine::data::{
    AiFile, CombosFile, FighterFile, FileKind, GameFile, MoveFile, ScreensFile, StageFile,
};
use kumite_engine::rules::{Fighter, Move};
use kumite_engine::{Game, Sources};
use std::collections::BTreeMap;
use toml::Value;

pub(super) const MOVE_HEADER: &str = "#:schema ../../../schemas/move.schema.json\n";

/// The text of a file that says nothing yet. `schemas` is the way to that folder from the file's own.
pub(super) fn blank(schemas: &str, kind: &str) -> String {
    format!("#:schema {schemas}/{kind}.schema.json\nformat = {}\n", FileKind::Game.current_version())
}

enum Drafted {
    /// None for a file that is deleted.
    Whole(Option<String>),
    /// It stays parsed, so that many changes cost no more than one each.
    Open(Box<TomlText>),
}

pub(super) struct Draft<'a> {
    pub sources: &'a Sources,
    /// As it was before this edit.
    pub game: &'a Game,
    files: BTreeMap<String, Drafted>,
}

impl<'a> Draft<'a> {
    pub fn new(sources: &'a Sources, game: &'a Game) -> Self {
        Self { sources, game, files: BTreeMap::new() }
    }

    pub fn text(&self, path: &str) -> Option<String> {
        match self.files.get(path) {
            Some(Drafted::Whole(text)) => text.clone(),
            Some(Drafted::Open(text)) => Some(text.text()),
            None => self.sources.text(path).map(|text| text.to_string()),
        }
    }

    /// None deletes the file.
    pub fn put(&mut self, path: String, text: Option<String>) {
        self.files.insert(path, Drafted::Whole(text));
    }

    /// The files that have been changed so far.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    pub fn layers(&self, subject: &Subject) -> Result<Layers> {
        let layers = subject.layers(self.sources, self.game, |path| self.text(path));
        layers.map_err(|_| not_toml(&subject.path(self.sources)))
    }

    pub fn compiled(&self, moved: &MoveRef) -> Result<(&'a Fighter, &'a Move)> {
        moved.compiled(self.game).with_context(|| format!("`{}` has no move `{}`", moved.fighter, moved.id))
    }

    /// A move as it stands in this draft, after inheritance.
    pub fn move_file(&self, moved: &MoveRef) -> Result<MoveFile> {
        let subject = Subject::from(moved);
        self.layers(&subject)?.merged.try_into().map_err(|_| not_toml(&subject.path(self.sources)))
    }

    /// Changes the text of a file that exists.
    pub fn rewrite(&mut self, path: &str, change: impl FnOnce(&mut TomlText) -> Result<()>) -> Result<()> {
        change(self.open(path)?)
    }

    fn open(&mut self, path: &str) -> Result<&mut TomlText> {
        if !matches!(self.files.get(path), Some(Drafted::Open(_))) {
            let text =
                self.text(path).with_context(|| format!("`{path}` is not there, or cannot be read"))?;
            let text = TomlText::parse(&text).map_err(|_| not_toml(path))?;
            let is_known =
                text.format().is_none_or(|format| format <= i64::from(FileKind::Game.current_version()));
            ensure!(is_known, "`{path}` is of a newer format: edit it with a newer Kumite");
            self.files.insert(path.into(), Drafted::Open(text.into()));
        }
        match self.files.get_mut(path) {
            Some(Drafted::Open(text)) => Ok(text),
            _ => unreachable!("it has just been opened"),
        }
    }

    /// Changes a subject's own file, after giving it its own copy of any inherited `list`.
    pub fn change(
        &mut self,
        subject: &Subject,
        list: Option<KeyPath>,
        change: impl FnOnce(&mut TomlText) -> Result<()>,
    ) -> Result<()> {
        let path = subject.path(self.sources);
        if self.sources.get(&path).is_none() && !self.files.contains_key(&path) {
            let first = match subject {
                Subject::Move(moved) => {
                    Some(format!("{MOVE_HEADER}extends = {}\n", Value::from(&*self.compiled(moved)?.1.id)))
                }
                Subject::Screens => Some(blank("schemas", "screens")),
                Subject::Combos(_) => Some(blank("../../schemas", "combos")),
                Subject::Cpu(_) => Some(blank("../../schemas", "ai")),
                Subject::Game | Subject::Stage(_) | Subject::Fighter(_) => None,
            };
            self.put(path.clone(), first);
        }
        if let Some(list) = list
            && !self.open(&path)?.has(&list)
            && let Some(inherited) = self.inherited_list(subject, &list)?
        {
            self.open(&path)?.set(&list, &inherited)?;
        }
        self.rewrite(&path, change)
    }

    pub fn inherited_list(&self, subject: &Subject, list: &KeyPath) -> Result<Option<Value>> {
        let mut value = list.get(&self.layers(subject)?.inherited).cloned();
        if let (Subject::Move(moved), Some(Value::Array(frames)), true) =
            (subject, &mut value, *list == KeyPath::of("frames"))
        {
            let (fighter, compiled) = self.compiled(moved)?;
            fit_sprites(fighter, compiled, frames);
        }
        Ok(value)
    }

    pub fn set(&mut self, subject: &Subject, key: &KeyPath, value: impl serde::Serialize) -> Result<()> {
        let value = Value::try_from(value)?;
        self.change(subject, key.enclosing_list(), |text| text.set(key, &value))
    }

    pub fn unset(&mut self, subject: &Subject, key: &KeyPath) -> Result<()> {
        self.change(subject, key.enclosing_list(), |text| {
            text.unset(key);
            Ok(())
        })
    }

    pub fn change_list(
        &mut self,
        subject: &Subject,
        list: &KeyPath,
        change: impl FnOnce(&mut TomlText) -> Result<()>,
    ) -> Result<()> {
        self.change(subject, list.enclosing_list().or(Some(list.clone())), change)
    }

    /// The new texts. Refuses one that the loader could not even read, as with a number out of range.
    pub fn finish(self) -> Result<Vec<(String, Option<String>)>> {
        let texts = Vec::from_iter(self.paths().map(|path| (path.clone(), self.text(path))));
        for (path, text) in &texts {
            let was_readable = || self.sources.text(path).is_none_or(|before| read(path, before).is_ok());
            if let Some(Err(error)) = text.as_ref().map(|text| read(path, text))
                && was_readable()
            {
                bail!("{}", error.message());
            }
        }
        Ok(texts)
    }
}

/// Frames written for a stand-in's sheets count its cells. A fighter's own copy must count its own.
pub(super) fn fit_sprites(fighter: &Fighter, compiled: &Move, frames: &mut [Value]) {
    for (frame, picture) in frames.iter_mut().zip(compiled.frames.iter().map(|frame| *frame.picture)) {
        if let (Some(Value::String(written)), Some(picture)) = (frame.get_mut("sprite"), picture) {
            let shown = fighter.art.sprite_name(picture.sheet, picture.cell);
            if written.contains(':') && shown.split(':').next() == written.split(':').next() {
                *written = shown;
            }
        }
    }
}

pub(super) fn read(path: &str, text: &str) -> Result<(), toml::de::Error> {
    match Subject::of_file(path) {
        Some(Subject::Game) => toml::from_str::<GameFile>(text).map(drop),
        Some(Subject::Screens) => toml::from_str::<ScreensFile>(text).map(drop),
        Some(Subject::Stage(_)) => toml::from_str::<StageFile>(text).map(drop),
        Some(Subject::Fighter(_)) => toml::from_str::<FighterFile>(text).map(drop),
        Some(Subject::Cpu(_)) => toml::from_str::<AiFile>(text).map(drop),
        Some(Subject::Move(_)) => toml::from_str::<MoveFile>(text).map(drop),
        Some(Subject::Combos(_)) => toml::from_str::<CombosFile>(text).map(drop),
        None => Ok(()),
    }
}

fn not_toml(path: &str) -> anyhow::Error {
    anyhow!("`{path}` has an error that must be fixed in a text editor first: see Problems")
}
