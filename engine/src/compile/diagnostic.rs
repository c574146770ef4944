//! What is wrong with a file, where, and what to do about it.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use toml::de::{DeTable, DeValue};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    Error,
    Warning,
}

/// One step of the way from the top of a file to a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KeyStep {
    Field(String),
    Item(usize),
}

/// A problem in a game's files.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// From the game's folder.
    pub file: Arc<str>,
    /// The value that is wrong; empty for an error of syntax or of the whole file.
    pub key: Vec<KeyStep>,
    pub message: String,
    pub fix: String,
    pub(super) text: Option<Arc<str>>,
    /// Found on demand, since that parses the file again.
    pub(super) span: OnceLock<Range<usize>>,
}

impl Diagnostic {
    /// An error about a whole file.
    pub fn of_file(file: &str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            file: file.into(),
            key: Vec::new(),
            message: message.into(),
            fix: fix.into(),
            text: None,
            span: OnceLock::new(),
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    fn span(&self, text: &str) -> Range<usize> {
        let span = self.span.get_or_init(|| follow(text, &self.key).1);
        text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end)
    }

    /// From 1, if the file has text.
    pub fn line(&self) -> Option<usize> {
        let text = self.text.as_deref()?;
        // An error at the very end belongs to the last line, not to the empty one after it.
        let start = self.span(text).start.min(text.trim_end().len());
        Some(text[..start].matches('\n').count() + 1)
    }

    /// On one line, without the text that it is about.
    pub fn brief(&self) -> String {
        format!("{}: {}; {}", self.place(), self.message, self.fix)
    }

    /// `file:line`.
    pub fn place(&self) -> String {
        self.line().map_or(self.file.to_string(), |line| format!("{}:{line}", self.file))
    }
}

/// The message, the line that it is about, and the fix.
impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let group = Group::with_title(level.primary_title(&self.message));
        let group = match self.text.as_deref().filter(|text| !text.trim().is_empty()) {
            Some(text) => {
                let Range { start, end } = self.span(text);
                let start = start.min(text.trim_end().len());
                let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
                let mark = AnnotationKind::Primary.span(start..end.clamp(start, line_end)).label(&self.fix);
                group.element(Snippet::source(text).path(&*self.file).annotation(mark))
            }
            None => {
                let origin = Origin::path(&*self.file);
                let origin = if self.text.is_some() { origin.line(1) } else { origin };
                group.element(origin).element(Level::HELP.message(&self.fix))
            }
        };
        formatter.write_str(&Renderer::plain().render(&[group]))
    }
}

/// How many steps of the key this text has, and where the last of those is.
pub(super) fn follow(text: &str, key: &[KeyStep]) -> (usize, Range<usize>) {
    let root = DeValue::Table(DeTable::parse_recoverable(text).0.into_inner());
    let (mut value, mut reached) = (&root, (0, 0..0));
    for (depth, step) in key.iter().enumerate() {
        let next = match step {
            KeyStep::Field(name) => value.get(name.as_str()),
            KeyStep::Item(index) => value.get(*index),
        };
        let Some(next) = next else { break };
        (value, reached) = (next.get_ref(), (depth + 1, next.span()));
    }
    reached
}

/// The name that is most like a wrong one, if it is more alike than `least`, from 0 to 1.
pub(super) fn nearest<'a>(wrong: &str, known: impl Iterator<Item = &'a str>, least: f64) -> Option<&'a str> {
    let wrong: String = wrong.to_lowercase().chars().take(100).collect();
    let scored = known.map(|name| (strsim::jaro_winkler(&wrong, &name.to_lowercase()), name));
    scored.filter(|(likeness, _)| *likeness > least).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// What to do about a name that is not among these.
pub fn suggestion<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(wrong, known.iter().copied(), 0.75) {
        Some(name) => format!("did you mean `{name}`?"),
        None if known.is_empty() => "there are none yet: add it first".into(),
        None => {
            let more = if known.len() > 12 { ", ..." } else { "" };
            format!("use one of `{}`{more}", known[..known.len().min(12)].join("`, `"))
        }
    }
}
