//! Reading artists' names, and making ids of them.

use kumite_engine::compile::{check_id, fold};
use std::collections::HashSet;

/// The words of a name in lower case, however they are joined. Numbers are left out.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphabetic() { letter } else { ' ' });
        after_lower = letter.is_lowercase();
    }
    fold(&spaced).split_whitespace().map(String::from).collect()
}

/// A name as an id: `Take Hit` becomes `take_hit`.
pub fn slug(name: &str) -> String {
    let folded = fold(name);
    let is_gap =
        |letter: char| letter.is_whitespace() || letter.is_control() || letter.is_ascii_punctuation();
    let mut slug = folded.split(is_gap).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    slug.truncate(slug.floor_char_boundary(80));
    if check_id(&slug).is_ok() { slug } else { format!("{slug}_art").trim_start_matches('_').into() }
}

/// The last part of a path, without its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit_once('/').map_or(path, |(_, name)| name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Everything of a path before its last part.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A name without its frame number: `walk_01` and `walk (2)` both give `walk`. None if it has no number.
pub fn unnumbered(name: &str) -> Option<String> {
    let end = name.rfind(|letter: char| letter.is_ascii_digit())? + 1;
    let before = name[..end].trim_end_matches(|letter: char| letter.is_ascii_digit());
    let (before, after) = match name[end..].strip_prefix(')').zip(before.strip_suffix('(')) {
        Some((after, before)) => (before, after),
        None => (before, &name[end..]),
    };
    let gaps = [' ', '_', '-', '.', '#', ':', '/'];
    Some(format!("{}{after}", before.trim_end_matches(gaps)).trim_matches(gaps).into())
}

/// Names that are in use, compared as Windows and macOS compare files' names.
#[derive(Default)]
pub struct Taken {
    names: HashSet<String>,
    /// Where the search for a free number goes on, so that it is never long.
    numbers: std::collections::HashMap<String, usize>,
}

impl Taken {
    /// Takes a name, and says whether it was free.
    pub fn take(&mut self, name: &str) -> bool {
        self.names.insert(fold(name))
    }

    /// Takes `wanted`, or else the first free name that `numbered` gives, from 2 up.
    pub fn take_like(&mut self, wanted: &str, numbered: impl Fn(usize) -> String) -> String {
        let mut name = wanted.to_string();
        while !self.take(&name) {
            let number = self.numbers.entry(fold(wanted)).or_insert(1);
            *number += 1;
            name = numbered(*number);
        }
        name
    }
}

impl<T: AsRef<str>> FromIterator<T> for Taken {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        Self { names: names.into_iter().map(|name| fold(name.as_ref())).collect(), ..Self::default() }
    }
}
