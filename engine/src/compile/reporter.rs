//! Collecting diagnostics while something that several files make is compiled.

use super::diagnostic::{Diagnostic, KeyStep, Severity, follow, nearest, suggestion};
use super::sources::{File, Source, Sources, join_inside};
use crate::data::Table;
use crate::random::{mix, mix_text};

/// Past this many from one move or fighter, more would only bury the first.
const MOST_REPORTED: usize = 50;
/// Paths share so many letters that only a very near one is likely to be what was meant.
const PATH_LIKENESS: f64 = 0.88;

/// The way to a value, kept on the stack so that it costs nothing unless something is wrong.
#[derive(Clone, Copy)]
pub(super) enum Key<'a> {
    Top,
    Field(&'a Key<'a>, &'a str),
    Item(&'a Key<'a>, usize),
}

impl<'a> Key<'a> {
    pub fn top(name: &'a str) -> Self {
        Self::Field(&Key::Top, name)
    }

    pub fn field(&'a self, name: &'a str) -> Self {
        Self::Field(self, name)
    }

    pub fn item(&'a self, index: usize) -> Self {
        Self::Item(self, index)
    }

    /// A hash of `state` and of this path.
    pub fn mix_into(self, state: u64) -> u64 {
        match self {
            Self::Top => state,
            Self::Field(parent, name) => mix_text(parent.mix_into(state), name),
            Self::Item(parent, index) => mix(parent.mix_into(state), index as u64),
        }
    }

    fn steps(self) -> Vec<KeyStep> {
        let (parent, step) = match self {
            Self::Top => return Vec::new(),
            Self::Field(parent, name) => (parent, KeyStep::Field(name.into())),
            Self::Item(parent, index) => (parent, KeyStep::Item(index)),
        };
        let mut steps = parent.steps();
        steps.push(step);
        steps
    }
}

/// Reports each problem in whichever file gave the value.
pub(super) struct Reporter<'a> {
    /// Strongest first.
    files: Vec<&'a File>,
    pub found: Vec<Diagnostic>,
}

impl<'a> Reporter<'a> {
    pub fn new(files: impl IntoIterator<Item = &'a File>) -> Self {
        Self { files: files.into_iter().collect(), found: Vec::new() }
    }

    pub fn error(&mut self, key: Key, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Error, key, message.into(), fix.into());
    }

    pub fn warn(&mut self, key: Key, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Warning, key, message.into(), fix.into());
    }

    fn add(&mut self, severity: Severity, key: Key, message: String, fix: String) {
        if self.found.iter().filter(|found| found.severity == severity).count() >= MOST_REPORTED {
            return;
        }
        let key = key.steps();
        let depth = |file: &&&File| file.text().map_or(0, |text| follow(text, &key).0);
        let file = match self.files.as_slice() {
            [only] => Some(only),
            files => files.iter().rev().max_by_key(depth),
        };
        if let Some(file) = file {
            let text = file.text().cloned();
            self.found.push(Diagnostic {
                severity,
                key,
                text,
                ..Diagnostic::of_file(&file.path, message, fix)
            });
        }
    }

    pub fn unknown<'n>(
        &mut self,
        key: Key,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) {
        if self.found.len() < 2 * MOST_REPORTED {
            self.error(key, format!("no {what} is called `{name}`"), suggestion(name, known));
        }
    }

    /// The id of a name in a table.
    pub fn look_up<Id: From<usize>, T>(
        &mut self,
        key: Key,
        what: &str,
        name: &str,
        table: &Table<T>,
    ) -> Option<Id> {
        let found = table.get_index_of(name);
        if found.is_none() {
            self.unknown(key, what, name, table.keys().map(String::as_str));
        }
        found.map(Id::from)
    }

    /// The place of a name in a list.
    pub fn position(&mut self, key: Key, what: &str, name: &str, list: &[String]) -> Option<usize> {
        let found = list.iter().position(|known| known == name);
        if found.is_none() {
            self.unknown(key, what, name, list.iter().map(String::as_str));
        }
        found
    }

    /// Whether a count is within its limit.
    pub fn at_most(&mut self, key: Key, what: &str, count: usize, limit: usize) -> bool {
        if count > limit {
            self.error(
                key,
                format!("there are {count} {what}, and the limit is {limit}"),
                "remove some, or split them up",
            );
        }
        count <= limit
    }

    /// Whether something that must hold does.
    pub fn require(&mut self, holds: bool, key: Key, message: &str, fix: &str) -> bool {
        if !holds {
            self.error(key, message, fix);
        }
        holds
    }

    /// The file that a path written in `folder` leads to, if it is of this kind.
    fn asset<'s>(
        &mut self,
        key: Key,
        kind: Asset,
        sources: &'s Sources,
        folder: &str,
        written: &str,
    ) -> Option<&'s File> {
        let Some(path) = join_inside(folder, written) else {
            let fix = "copy the file into the game, and give its path from this file's folder";
            self.error(key, format!("`{written}` is outside the game's folder"), fix);
            return None;
        };
        let [noun, formats] = kind.words();
        let (message, fix) = match sources.file(&path) {
            Some(file) if kind.is(&file.source) => return Some(file),
            Some(File { source: Source::Unreadable(why), .. }) => {
                (format!("`{path}` cannot be read: {why}"), "save the file again, or name another".into())
            }
            Some(_) => (format!("`{written}` is not {noun}"), format!("name {formats} file")),
            None => {
                let skipped = if folder.is_empty() { 0 } else { folder.len() + 1 };
                let nearby = sources.below(folder).filter(|(_, file)| kind.is(&file.source));
                let paths = nearby.filter_map(|(_, file)| file.path.get(skipped..));
                let fix = match nearest(written, paths, PATH_LIKENESS) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!("put {formats} file there, or correct the path"),
                };
                (format!("the game does not have {noun} at `{path}`"), fix)
            }
        };
        self.error(key, message, fix);
        None
    }

    /// The path, as it is spelled on disk, of an asset that a file in `folder` names.
    pub fn path(
        &mut self,
        key: Key,
        kind: Asset,
        sources: &Sources,
        folder: &str,
        written: &str,
    ) -> Option<String> {
        Some(self.asset(key, kind, sources, folder, written)?.path.to_string())
    }

    /// The same for an image, with its size.
    pub fn image(
        &mut self,
        key: Key,
        sources: &Sources,
        folder: &str,
        written: &str,
    ) -> Option<(String, [u32; 2])> {
        let file = self.asset(key, Asset::Image, sources, folder, written)?;
        let Source::Image { width, height } = file.source else { return None };
        Some((file.path.to_string(), [width, height]))
    }
}

/// What a path leads to.
#[derive(Clone, Copy)]
pub(super) enum Asset {
    Image,
    Sound,
    Font,
}

impl Asset {
    fn is(self, source: &Source) -> bool {
        matches!(
            (self, source),
            (Self::Image, Source::Image { .. }) | (Self::Sound, Source::Sound) | (Self::Font, Source::Font)
        )
    }

    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Image => ["an image", "a PNG or BMP"],
            Self::Sound => ["a sound", "a WAV or Ogg Vorbis"],
            Self::Font => ["a font", "a .ttf, .otf or .ttc"],
        }
    }
}
