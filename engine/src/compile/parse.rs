//! From a file's text to its typed form, and merging the files of an inheritance chain.

use super::diagnostic::{Diagnostic, suggestion};
use super::sources::{File, Source};
use crate::data::{FileKind, LearnedFile, VersionError};
use serde::de::DeserializeOwned;
use std::any::{Any, TypeId};
use std::sync::{Arc, OnceLock};

pub(super) type Parsed<T> = Result<Arc<T>, Box<Diagnostic>>;

/// What has been made of one text, so that it is read once however many fighters inherit it.
#[derive(Debug, Default)]
pub(super) struct Parses {
    typed: OnceLock<Parsed<dyn Any + Send + Sync>>,
    table: OnceLock<Result<toml::Table, toml::de::Error>>,
}

/// One of the types in [`crate::data`] that a whole file has. A file's path decides which.
pub(super) trait Def: DeserializeOwned + Any + Send + Sync {}

impl<T: DeserializeOwned + Any + Send + Sync> Def for T {}

pub(super) fn parse<T: Def>(file: &File) -> Parsed<T> {
    let parsed = file.parses.typed.get_or_init(|| Ok(read::<T>(file)?)).clone()?;
    Ok(parsed.downcast().expect("a file is read as one type only"))
}

fn read<T: Def>(file: &File) -> Parsed<T> {
    let text = match &file.source {
        Source::Text(text) => text,
        Source::Unreadable(why) => {
            let message = format!("this file cannot be read: {why}");
            return Err(Diagnostic::of_file(&file.path, message, "save it again as UTF-8 text").into());
        }
        _ => return Err(Diagnostic::of_file(&file.path, "this is not text", "replace it").into()),
    };
    let kind =
        if TypeId::of::<T>() == TypeId::of::<LearnedFile>() { FileKind::Weights } else { FileKind::Game };
    toml::from_str(text).map(Arc::new).map_err(|error| explain(kind, &file.path, text, &error).into())
}

/// Reads TOML that is no part of a game, such as a replay, with the same explanations.
pub fn parse_text<T: DeserializeOwned>(kind: FileKind, path: &str, text: &str) -> Result<T, Box<Diagnostic>> {
    toml::from_str(text).map_err(|error| explain(kind, path, &text.into(), &error).into())
}

/// The cause and the fix for a file that says that it is of this format, if there is a problem.
pub(super) fn format_problem(kind: FileKind, format: Option<u32>) -> Option<(String, String)> {
    let version_fix = || format!("begin it with `format = {}`", kind.current_version());
    match format.map(|version| kind.check_version(version)) {
        Some(Ok(())) => None,
        Some(Err(error @ VersionError::Newer { .. })) => {
            Some((format!("this file {error}"), "open it with a newer Kumite".into()))
        }
        Some(Err(error)) => Some((format!("this file {error}"), version_fix())),
        None => Some(("the file does not give its format".into(), version_fix())),
    }
}

fn explain(kind: FileKind, path: &str, text: &Arc<str>, error: &toml::de::Error) -> Diagnostic {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }

    let mut span = error.span().unwrap_or_default();
    let newer = toml::from_str::<Versioned>(text).ok().filter(|file| file.format > kind.current_version());
    let (message, fix) = if let Some(problem) = newer.and_then(|file| format_problem(kind, Some(file.format)))
    {
        span = super::diagnostic::follow(text, &[super::KeyStep::Field("format".into())]).1;
        problem
    } else if let Some(conflict) =
        text.match_indices("<<<<<<< ").find(|&(at, _)| at == 0 || text[..at].ends_with('\n'))
    {
        span = conflict.0..conflict.0 + 7;
        ("this file has an unresolved merge conflict".into(), "keep one side, and remove the markers".into())
    } else {
        let line_start = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |end| end + 1);
        reword(error.message(), text[line_start..].lines().next().unwrap_or_default())
    };
    Diagnostic { text: Some(text.clone()), span: span.into(), ..Diagnostic::of_file(path, message, fix) }
}

/// Puts serde's and TOML's words into a designer's.
fn reword(message: &str, line: &str) -> (String, String) {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let name = quoted.next().unwrap_or_default();
    if message.starts_with("unknown field") {
        return (format!("there is no key `{name}` here"), suggestion(name, quoted));
    } else if message.starts_with("unknown variant") {
        return (format!("`{name}` is not one of the choices here"), suggestion(name, quoted));
    } else if message.starts_with("missing field") {
        return (format!("the key `{name}` is missing"), format!("add `{name} = ...` to this table"));
    } else if message.starts_with("wanted exactly 1 element") {
        return ("an action has exactly one key".into(), "write each in its own { }".into());
    } else if message.starts_with("duplicate key") {
        return ("this key is given twice".into(), "remove one of them".into());
    } else if line.contains(['“', '”', '‘', '’']) && !line.contains('"') {
        return ("these are curly quotes".into(), "write straight quotes: \"".into());
    } else if message.starts_with("carriage return") {
        return ("lines end in a lone carriage return".into(), "save it with LF or CRLF line ends".into());
    } else if line.starts_with("```") {
        return ("this is a Markdown fence, copied with the text".into(), "remove this line".into());
    } else if line.split(['"', '\'', '#']).next().is_some_and(|bare| bare.contains(['\u{a0}', '\u{3000}'])) {
        return ("this line has a no-break or wide space".into(), "type its spaces again".into());
    } else if message.contains("escape") || message.contains("unicode") && line.contains('\\') {
        return ("a backslash in double quotes begins an escape".into(), "write / in paths".into());
    }
    let (cause, wanted) = message.split_once(", expected ").unwrap_or((message, ""));
    let wanted = match wanted {
        "" => return (cause.into(), "finish or remove this line".into()),
        "u8" => "a whole number from 0 to 255",
        "i8" => "a whole number from -128 to 127",
        "u16" => "a whole number from 0 to 65535",
        "i16" => "a whole number from -32768 to 32767",
        "u32" => "a whole number from 0 to 4294967295",
        "i32" => "a whole number from -2147483648 to 2147483647",
        "f64" => "a number",
        "a boolean" => "true or false",
        "a string" | "literal string" => "text in quotes",
        "a sequence" => "a list in [ ]",
        table if table.starts_with("struct") || table == "a map" => "a table",
        other => other,
    };
    let cause = match cause.split_once(": ") {
        Some(("invalid type" | "invalid value", found)) => {
            format!(
                "{} does not fit here",
                found
                    .replace("floating point", "the decimal")
                    .replace("sequence", "a list")
                    .replace("map", "a table")
            )
        }
        _ => cause.into(),
    };
    (cause, format!("write {wanted}"))
}

/// Inheritance: tables merge key by key, and anything else is replaced whole.
pub fn overlay(base: &mut toml::Table, over: toml::Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(toml::Value::Table(base)), toml::Value::Table(over)) => overlay(base, over),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

fn parse_table(file: &File) -> &Result<toml::Table, toml::de::Error> {
    file.parses.table.get_or_init(|| file.text().map_or("", |text| text).parse())
}

/// Whether the file itself writes this top-level `key`, even as an empty list.
pub(super) fn has_key(file: &File, key: &str) -> bool {
    parse_table(file).as_ref().is_ok_and(|table| table.contains_key(key))
}

/// The files as one, weakest first.
pub(super) fn merge<'a, T: Def>(files: impl Iterator<Item = &'a File>) -> Result<Arc<T>, toml::de::Error> {
    let files = Vec::from_iter(files);
    if let [only] = files[..]
        && let Ok(parsed) = parse(only)
    {
        return Ok(parsed);
    }
    let mut merged = toml::Table::new();
    for file in files {
        overlay(&mut merged, parse_table(file).clone()?);
    }
    merged.try_into().map(Arc::new)
}
