//! The players' screens from their file.

use super::parse::{format_problem, parse};
use super::reporter::{Asset, Key, Reporter};
use super::sources::{File, Sources};
use super::whole::pick;
use super::{Compiled, Game};
use crate::data::{FileKind, ScreensFile};
use crate::rules::Screens;
use std::sync::Arc;

pub(super) const PATH: &str = "screens.toml";

pub(super) fn compile(sources: &Sources, game: &Game, file: &File) -> Compiled<Screens> {
    let mut def = match parse::<ScreensFile>(file) {
        Ok(def) => Arc::unwrap_or_clone(def),
        Err(error) => return (None, vec![*error]),
    };
    let mut reporter = Reporter::new([file]);
    if let Some((message, fix)) = format_problem(FileKind::Game, def.format) {
        reporter.error(Key::top("format"), message, fix);
    }
    locate_assets(&mut def, sources, &mut reporter);
    check_names(&def, game, &mut reporter);
    check_blanks(&def, &mut reporter);
    (Some(Arc::new(Screens { file: def })), reporter.found)
}

/// Spells each path as it is on disk, and drops those that lead nowhere.
fn locate_assets(def: &mut ScreensFile, sources: &Sources, reporter: &mut Reporter) {
    let mut locate = |asset, key: Key, path: &mut String| {
        reporter.path(key, asset, sources, "", path).map(|found| *path = found).is_some()
    };
    let [title, hud, sounds, pictures] = ["title", "hud", "sounds", "pictures"].map(Key::top);
    def.sounds.retain(|when, path| locate(Asset::Sound, sounds.field(when.word()), path));
    def.pictures.retain(|what, path| locate(Asset::Image, pictures.field(what.word()), path));
    let mut optional = |asset, key: Key, path: &mut Option<String>| {
        path.take_if(|path| !locate(asset, key, path));
    };
    optional(Asset::Font, Key::top("font"), &mut def.font);
    optional(Asset::Font, Key::top("heading_font"), &mut def.heading_font);
    optional(Asset::Image, title.field("logo"), &mut def.title.logo);
    optional(Asset::Image, title.field("background"), &mut def.title.background);
    optional(Asset::Sound, title.field("music"), &mut def.title.music);
    for (part, art) in &mut def.hud {
        let key = hud.field(part.word());
        for (name, path) in [("back", &mut art.back), ("fill", &mut art.fill), ("frame", &mut art.frame)] {
            optional(Asset::Image, key.field(name), path);
        }
    }
}

/// Only warnings: the screens pass over what is gone, and removing a fighter must not break the game.
fn check_names(def: &ScreensFile, game: &Game, reporter: &mut Reporter) {
    let [title, arcade] = ["title", "arcade"].map(Key::top);
    let (last, classes) = (arcade.field("last"), game.rules.as_ref().map_or(&[][..], |it| &it.file.classes));
    for class in def.classes.keys().filter(|class| !classes.contains(class)) {
        let fix = super::suggestion(class, classes.iter().map(String::as_str));
        reporter.warn(Key::top("classes").field(class), format!("no class is called `{class}`"), fix);
    }
    let stage =
        def.title.stage.iter().map(|id| (title.field("stage"), pick("stage", id, &game.stages).err()));
    let fighters = def.arcade.last.iter().enumerate().map(|(at, id)| (last.item(at), game.fighter(id).err()));
    for (key, missing) in stage.chain(fighters) {
        if let Some(super::NoMatch::Missing { what, id, fix }) = missing {
            reporter.warn(key, format!("no {what} is called `{id}`"), fix);
        }
    }
}

fn check_blanks(def: &ScreensFile, reporter: &mut Reporter) {
    fn blanks(text: &str) -> impl Iterator<Item = &str> {
        text.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0))
    }

    let (usual, table) = (Screens::default(), Key::top("text"));
    for (&phrase, text) in &def.text {
        let usual = usual.say(phrase);
        if let Some(blank) = blanks(text).find(|blank| blanks(usual).all(|known| known != *blank)) {
            let message = format!("nothing fills in `{{{blank}}}` here");
            reporter.warn(table.field(phrase.word()), message, format!("use the blanks of \"{usual}\""));
        }
    }
}
