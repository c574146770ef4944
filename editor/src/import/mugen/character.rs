//! Finding a character's files, by its `.def` or else by their kinds.

use super::formats::sff::{self, Palette};
use super::formats::text::{self, Notes, Place, Section};
use super::units::USUAL_SCREEN;
use crate::import::names;
use crate::import::read::files::{Files, natural};
use anyhow::{Context, Result, bail, ensure};
use kumite_engine::compile::{fold, join_inside};
use std::collections::BTreeMap;
use std::path::Path;

/// Of all of a character's text files together.
const MOST_TEXT: usize = 8 << 20;
const MOST_LINES: usize = 400_000;
const MOST_NAMED_FILES: usize = 200;

/// A file's path from the character's folder, and what it holds.
pub struct File<T> {
    pub name: String,
    pub content: T,
}

#[derive(Default)]
pub struct Character {
    pub name: Option<String>,
    /// Its `localcoord`.
    pub screen_width: Option<f64>,
    pub sprites: Option<File<Vec<u8>>>,
    pub sounds: Option<File<Vec<u8>>>,
    pub actions: Option<File<String>>,
    /// The sections of the file that has its life, size and speeds.
    pub constants: Vec<Section>,
    /// Those of each file of states or commands.
    pub scripts: Vec<Vec<Section>>,
    /// From `.act` files, by number.
    pub palettes: BTreeMap<i32, Palette>,
    /// The numbers of the palettes that it prefers, in order.
    pub preferred_palettes: Vec<i32>,
}

fn extension(name: &str) -> String {
    fold(name.rsplit_once('.').map_or("", |(_, extension)| extension))
}

/// The names of the `.def`, `.air` and `.sff` files that a source is, or holds.
pub fn candidates(source: &Path) -> Vec<String> {
    let mut names: Vec<_> = match source.read_dir() {
        Ok(entries) => entries.flatten().map(|entry| entry.file_name()).collect(),
        Err(_) => source.file_name().map(Into::into).into_iter().collect(),
    };
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    let names = names.iter().map(|name| name.to_string_lossy().into_owned());
    let mut names: Vec<String> =
        names.filter(|name| matches!(&*extension(name), "def" | "air" | "sff")).collect();
    names.sort_by(|a, b| natural(a, b));
    names
}

struct Reader<'a> {
    files: Files,
    notes: &'a mut Notes,
    bytes: usize,
    lines: usize,
}

pub fn read(source: &Path, notes: &mut Notes) -> Result<Character> {
    let mut reader = Reader { files: Files::open(source)?, notes, bytes: 0, lines: 0 };
    let mut names = if source.is_dir() { candidates(source) } else { reader.files.paths.clone() };
    // A folder's character is usually named after it.
    names.sort_by_key(|name| fold(names::stem(name)) != fold(&reader.files.name()));
    let of_kind = |kind| names.iter().filter(move |name| extension(name) == kind);
    let mut chosen = None;
    for name in of_kind("def") {
        let sections = text::sections(name, &reader.text(name)?.content);
        // Stages and storyboards are `.def` files too.
        if !sections
            .iter()
            .any(|it| it.kind == "files" && (it.entry("anim").is_some() || it.entry("sprite").is_some()))
        {
            reader.notes.add(&Place::whole(name), "it does not describe a character");
        } else if chosen.is_some() {
            reader.notes.add(&Place::whole(name), "it is a second character: name this file to import it");
        } else {
            chosen = Some(sections);
        }
    }
    if let Some(sections) = chosen {
        return reader.described(&sections);
    }
    for other in of_kind("air").skip(1).chain(of_kind("sff").skip(1)) {
        reader
            .notes
            .add(&Place::whole(other), "only one file of each kind is read: name this file to import it");
    }
    let actions = of_kind("air").next().map(|name| reader.text(name)).transpose()?;
    let sprites = of_kind("sff").next().map(|name| reader.binary(name)).transpose()?;
    ensure!(
        actions.is_some() || sprites.is_some(),
        "`{}` is not a character: its .def needs a [Files] section that names `sprite` and `anim`",
        source.display()
    );
    Ok(Character { actions, sprites, ..Character::default() })
}

impl Reader<'_> {
    fn binary(&self, name: &str) -> Result<File<Vec<u8>>> {
        let content = self.files.read(name).with_context(|| format!("cannot read `{name}`"))?;
        Ok(File { name: name.into(), content })
    }

    fn text(&mut self, name: &str) -> Result<File<String>> {
        let bytes = self.binary(name)?.content;
        self.bytes += bytes.len();
        self.lines +=
            bytes.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty()).count();
        ensure!(
            self.bytes <= MOST_TEXT && self.lines <= MOST_LINES,
            "with `{name}`, the character's text is past the limit of {} MiB or {MOST_LINES} lines",
            MOST_TEXT >> 20
        );
        Ok(File { name: name.into(), content: text::decode(&bytes) })
    }

    /// The file that a line of `[Files]` names. One that is missing is an error only if it is `needed`.
    fn named(&mut self, files: &Section, key: &str, needed: bool) -> Result<Option<String>> {
        let Some((entry, written)) = files.entry(key).zip(files.text(key)).filter(|it| !it.1.is_empty())
        else {
            return Ok(None);
        };
        let Some(path) = join_inside("", written) else {
            bail!("{}: `{written}` is outside the character's folder: put it beside the .def", entry.place);
        };
        let found = self.files.spelling(&path);
        if found.is_none() {
            ensure!(!needed, "{}: `{written}` is missing from the character's folder", entry.place);
            self.notes.add(&entry.place, format!("`{written}` is missing"));
        }
        Ok(found)
    }

    fn described(&mut self, sections: &[Section]) -> Result<Character> {
        let section = |kind| sections.iter().find(|section| section.kind == kind);
        let files = section("files").context("the .def has no [Files] section")?;
        ensure!(
            files.entries.len() <= MOST_NAMED_FILES,
            "{}: the limit is {MOST_NAMED_FILES} files",
            files.place
        );
        let mut character = Character {
            sprites: self.named(files, "sprite", true)?.map(|name| self.binary(&name)).transpose()?,
            actions: self.named(files, "anim", true)?.map(|name| self.text(&name)).transpose()?,
            sounds: self.named(files, "sound", false)?.map(|name| self.binary(&name)).transpose()?,
            ..Character::default()
        };
        if let Some(info) = section("info") {
            let names = ["displayname", "name"].map(|key| info.text(key).filter(|name| !name.is_empty()));
            character.name = names[0].or(names[1]).map(Into::into);
            character.preferred_palettes = info.numbers("pal.defaults").iter().map(|&it| it as i32).collect();
            character.screen_width = info.numbers("localcoord").first().copied();
            let sane = USUAL_SCREEN[0] / 16.0..=USUAL_SCREEN[0] * 64.0;
            ensure!(
                character.screen_width.is_none_or(|width| sane.contains(&width)),
                "{}: `localcoord` is not a screen's size: write one like 320, 240",
                info.place
            );
            info.note_unread("[Info]", self.notes);
        }
        let numbered = |prefix| {
            let keys = files.entries.iter().map(|entry| &*entry.key);
            keys.filter_map(move |key| Some((key, key.strip_prefix(prefix)?.parse::<i32>().ok()?)))
        };
        let mut read = Vec::new();
        for key in ["st"].into_iter().chain(numbered("st").map(|it| it.0)).chain(["cmd", "cns"]) {
            let Some(name) = self.named(files, key, false)? else { continue };
            let is_new = !read.contains(&name);
            if is_new || key == "cns" {
                let file = self.text(&name)?;
                if key == "cns" {
                    character.constants = text::sections(&name, &file.content);
                }
                if is_new && extension(&name) == "zss" {
                    self.notes
                        .add(&Place::whole(&name), "states in Ikemen GO's ZSS language are not translated");
                } else if is_new {
                    character.scripts.push(text::sections(&name, &file.content));
                }
                read.push(name);
            }
        }
        for (key, number) in numbered("pal") {
            if let Some(name) = self.named(files, key, false)? {
                let palette = sff::parse_act(&self.binary(&name)?.content);
                character.palettes.insert(number, palette.with_context(|| format!("cannot read `{name}`"))?);
            }
        }
        // The game's shared moves do the work of the common states.
        files.text("stcommon");
        files.note_unread("[Files]", self.notes);
        for other in sections.iter().filter(|it| it.kind != "info" && it.kind != "files") {
            other.note_unread(&format!("[{}]", other.kind), self.notes);
        }
        Ok(character)
    }
}
