//! Inks are ramps of four tones. Index 0 is transparent, 1 is the outline, and the ramps follow.

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::Deserialize;

pub const LIGHT: u8 = 0;
pub const BASE: u8 = 1;
pub const SHADE: u8 = 2;
pub const DEEP: u8 = 3;
const TONES: u8 = 4;
const FIRST_RAMP: u8 = 2;
const OUTLINE_RGB: u32 = 0x1a_10_20;

/// A palette index.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color(pub u8);

/// The position of a ramp in the palette.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ink(u8);

impl Ink {
    pub fn tone(self, tone: u8) -> Color {
        Color(FIRST_RAMP + self.0 * TONES + tone.min(DEEP))
    }
}

impl Color {
    pub const CLEAR: Self = Self(0);
    pub const OUTLINE: Self = Self(1);

    pub fn ink_and_tone(self) -> Option<(Ink, u8)> {
        let index = self.0.checked_sub(FIRST_RAMP)?;
        Some((Ink(index / TONES), index % TONES))
    }

    /// The same ink in another tone. The outline and transparency have no other tones.
    pub fn retoned(self, change: impl Fn(u8) -> u8) -> Self {
        self.ink_and_tone().map_or(self, |(ink, tone)| ink.tone(change(tone)))
    }
}

/// Ramps by ink, by palette name. Later palettes restate only the inks that differ from the first.
#[derive(Deserialize)]
pub struct Palettes(IndexMap<String, IndexMap<String, String>>);

impl Palettes {
    fn inks(&self) -> Result<&IndexMap<String, String>> {
        self.0.values().next().context("a figure needs a palette")
    }

    pub fn ink(&self, name: &str) -> Result<Ink> {
        let position = self.inks()?.get_index_of(name);
        let position = position.with_context(|| format!("no ink is called `{name}`"))?;
        Ok(Ink(u8::try_from(position)?))
    }

    /// Reads `outline`, or an ink and a tone such as `skin.2`.
    pub fn color(&self, name: &str) -> Result<Color> {
        if name == "outline" {
            return Ok(Color::OUTLINE);
        }
        let (ink, tone) =
            name.split_once('.').with_context(|| format!("`{name}` needs a tone, as in `{name}.1`"))?;
        Ok(self.ink(ink)?.tone(tone.parse()?))
    }

    /// Each palette's name and its colours by index, as `0xRRGGBB`.
    pub fn tables(&self) -> Result<Vec<(&str, Vec<u32>)>> {
        let mut tables = Vec::new();
        for (name, own) in &self.0 {
            let mut colors = vec![0, OUTLINE_RGB];
            for (ink, first) in self.inks()? {
                let ramp: Vec<_> = own.get(ink).unwrap_or(first).split_whitespace().collect();
                ensure!(ramp.len() == TONES.into(), "`{ink}` needs {TONES} tones");
                for hex in ramp {
                    colors.push(u32::from_str_radix(hex, 16)?);
                }
            }
            tables.push((name.as_str(), colors));
        }
        Ok(tables)
    }
}
