//! The sections and `key = value` lines of `.def`, `.cmd` and `.cns` files.

use kumite_engine::compile::composed;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;

/// A line of a file. Line 0 is the file as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: Rc<str>,
    pub line: usize,
}

impl Place {
    pub fn whole(file: &str) -> Self {
        Self { file: file.into(), line: 0 }
    }

    pub fn at(&self, line: usize) -> Self {
        Self { file: self.file.clone(), line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}", self.file, self.line)
    }
}

/// What was left out and why, in file order, each once.
#[derive(Default)]
pub struct Notes(pub BTreeSet<(Place, String)>);

impl Notes {
    pub fn add(&mut self, place: &Place, reason: impl Into<String>) {
        self.0.insert((place.clone(), reason.into()));
    }
}

/// MUGEN 1.0 reads UTF-8; the Japanese releases before it read Shift-JIS.
pub fn decode(bytes: &[u8]) -> String {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => composed(&text),
        _ => encoding_rs::SHIFT_JIS.decode(bytes).0.into_owned(),
    }
}

/// A line that has more than a comment.
pub struct Line<'a> {
    pub number: usize,
    pub code: &'a str,
    /// What the comments just above call it, if they read like a name.
    pub title: Option<&'a str>,
}

impl Line<'_> {
    /// What stands between the brackets, if it begins a section.
    pub fn header(&self) -> Option<&str> {
        self.code.strip_prefix('[').map(|rest| rest.split(']').next().unwrap_or(rest).trim())
    }
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut title = None;
    let all = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    all.zip(1..).filter_map(move |(line, number)| {
        let mut quoted = false;
        let ends = |c| {
            quoted ^= c == '"';
            c == ';' && !quoted
        };
        let (code, comment) = line.split_once(ends).unwrap_or((line, ""));
        let (code, words) = (code.trim(), comment.trim_matches(|c: char| !c.is_alphanumeric() && c != ')'));
        if !code.is_empty() {
            return Some(Line { number, code, title: title.take() });
        }
        let is_name = words.chars().count() <= 48
            && words.starts_with(char::is_alphabetic)
            && !words.contains(['=', '[', ']', ':']);
        title = if line.trim().is_empty() { None } else { title.or(is_name.then_some(words)) };
        None
    })
}

pub struct Section {
    pub place: Place,
    /// The header's first word, in lower case: `statedef`.
    pub kind: String,
    /// The rest of the header: `200`.
    pub argument: String,
    pub title: Option<String>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub place: Place,
    /// In lower case, without spaces.
    pub key: String,
    pub value: String,
    read: Cell<bool>,
}

pub fn sections(file: &str, text: &str) -> Vec<Section> {
    let (file, mut sections) = (Place::whole(file), Vec::<Section>::new());
    for line in lines(text) {
        let place = file.at(line.number);
        if let Some(header) = line.header() {
            let (kind, argument) =
                header.split_at(header.find([' ', '\t', '-', ',']).unwrap_or(header.len()));
            let (kind, argument) = (kind.to_lowercase(), argument.trim().into());
            sections.push(Section {
                place,
                kind,
                argument,
                title: line.title.map(Into::into),
                entries: vec![],
            });
        } else if let Some(section) = sections.last_mut() {
            let (key, value) = line.code.split_once('=').unwrap_or((line.code, ""));
            let key = key.split_whitespace().collect::<String>().to_lowercase();
            section.entries.push(Entry { place, key, value: value.trim().into(), read: false.into() });
        }
    }
    sections
}

impl Entry {
    /// Its value, which from now on counts as translated.
    pub fn take(&self) -> &str {
        self.read.set(true);
        &self.value
    }
}

impl Section {
    /// Of two lines with one key, MUGEN takes the first.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.entry(key).map(|entry| entry.take().trim_matches('"'))
    }

    /// A word such as `S` or `Light`, in lower case. Empty if it is absent.
    pub fn word(&self, key: &str) -> String {
        self.text(key).unwrap_or_default().to_lowercase()
    }

    /// A list of plain numbers, as far as it is one. A line with more to it does not count as translated.
    pub fn numbers(&self, key: &str) -> Vec<f64> {
        let Some(entry) = self.entry(key) else { return Vec::new() };
        let parts = || entry.value.trim_matches('"').split_terminator(',');
        if parts().all(|part| number(part).is_some()) {
            entry.take();
        }
        parts().map_while(number).collect()
    }

    /// Lists every line that nothing has read.
    pub fn note_unread(&self, what: &str, notes: &mut Notes) {
        let mut unread = self.entries.iter().filter(|entry| !entry.read.get()).peekable();
        if let Some(&first) = unread.peek() {
            let keys: Vec<String> = unread.map(|entry| format!("`{}`", entry.key)).collect();
            notes.add(&first.place, format!("{what}: not translated: {}", keys.join(", ")));
        }
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() <= f64::from(i32::MAX))
}
