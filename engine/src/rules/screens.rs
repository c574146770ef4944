//! How the game looks and reads to its players.

use crate::data::{Color, HudDef, HudPart, Phrase, ScreensFile, Tone};
use std::fmt::Display;
use std::sync::LazyLock;

/// The starter game's file. Its colours, HUD areas and words stand in for any that a game leaves out.
pub const USUAL_SCREENS: &str = include_str!("../../../screens.toml");

/// `screens.toml`, with its paths from the game's folder.
#[derive(Debug, Default)]
pub struct Screens {
    pub file: ScreensFile,
}

fn usual() -> &'static ScreensFile {
    static USUAL: LazyLock<ScreensFile> = LazyLock::new(|| toml::from_str(USUAL_SCREENS).unwrap_or_default());
    &USUAL
}

impl Screens {
    pub fn say(&self, phrase: Phrase) -> &str {
        self.file
            .text
            .get(&phrase)
            .or_else(|| usual().text.get(&phrase))
            .map_or(phrase.word(), String::as_str)
    }

    /// A phrase with each `{name}` in it filled in. What is filled in is not looked at again.
    pub fn fill(&self, phrase: Phrase, values: &[(&str, &dyn Display)]) -> String {
        let mut parts = self.say(phrase).split('{');
        let mut text = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let filled = part.split_once('}').and_then(|(name, rest)| {
                values.iter().find(|(known, _)| *known == name).map(|(_, value)| format!("{value}{rest}"))
            });
            text += &filled.unwrap_or_else(|| format!("{{{part}"));
        }
        text
    }

    /// A phrase whose only blank is `{number}`.
    pub fn count(&self, phrase: Phrase, number: impl Display) -> String {
        self.fill(phrase, &[("number", &number)])
    }

    pub fn color(&self, tone: Tone) -> Color {
        self.file.colors.get(&tone).or_else(|| usual().colors.get(&tone)).copied().unwrap_or(Color([255; 4]))
    }

    /// Where a part of the HUD is, and its art if it has any.
    pub fn hud(&self, part: HudPart) -> ([i16; 4], Option<&HudDef>) {
        let own = self.file.hud.get(&part);
        let area = own.and_then(|it| it.area.as_ref()).or_else(|| usual().hud.get(&part)?.area.as_ref());
        (area.map_or([0; 4], |area| area.0), own)
    }

    pub fn images(&self) -> impl Iterator<Item = &String> {
        let ScreensFile { title, hud, pictures, .. } = &self.file;
        let hud = hud.values().flat_map(|part| [&part.back, &part.fill, &part.frame]);
        hud.chain([&title.logo, &title.background]).flatten().chain(pictures.values())
    }

    pub fn sounds(&self) -> impl Iterator<Item = &String> {
        self.file.sounds.values().chain(&self.file.title.music)
    }

    pub fn fonts(&self) -> impl Iterator<Item = &String> {
        self.file.font.iter().chain(&self.file.heading_font)
    }
}
