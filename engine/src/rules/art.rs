//! What is seen and heard. Paths are from the game's folder, spelled as on disk.

use super::{EffectId, SheetId, SoundId};
use crate::data::{Blend, Color, Filter, PaletteDef, Table};

/// A fighter's pictures and sounds.
#[derive(Debug, Default)]
pub struct Art {
    pub sheets: Table<Sheet>,
    pub palettes: Vec<PaletteDef>,
    pub portrait: Option<String>,
    /// The game's own, in the game's order, and then the fighter's.
    pub media: Media,
}

impl Art {
    pub fn sheet(&self, id: SheetId) -> &Sheet {
        &self.sheets[id.index()]
    }

    /// What a frame writes as its `sprite` to show this cell.
    pub fn sprite_name(&self, sheet: SheetId, cell: u32) -> String {
        format!("{}:{}", self.sheets.keys()[sheet.index()], self.sheet(sheet).cells.name(cell))
    }
}

/// Sounds and effects, by name. One whose file has an error keeps its place, as none.
#[derive(Clone, Debug, Default)]
pub struct Media {
    pub sounds: Table<Option<String>>,
    pub effects: Table<Option<Effect>>,
}

/// An image cut into sprites.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub image: String,
    pub cells: Cells,
    pub scale: f32,
    pub filter: Filter,
    pub faces_left: bool,
    pub key: Option<Color>,
    /// Whether the fighter's palettes recolour it.
    pub takes_palette: bool,
    /// Whether it is a stand-in from a `placeholder` fighter.
    pub placeholder: bool,
}

/// How a sheet is cut.
#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    Grid { size: [u32; 2], columns: u32, rows: u32, origin: [f32; 2] },
    Named(Table<Cell>),
}

/// Where a sprite is in its image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// Left, top, and the upright width and height.
    pub rect: [u32; 4],
    pub origin: [f32; 2],
    pub rotated: bool,
}

impl Cells {
    pub fn count(&self) -> u32 {
        match self {
            Self::Grid { columns, rows, .. } => columns * rows,
            Self::Named(cells) => cells.len() as u32,
        }
    }

    /// The cell at `index`, which is below [`Self::count`].
    pub fn get(&self, index: u32) -> Cell {
        match *self {
            Self::Grid { size: [width, height], columns, origin, .. } => Cell {
                rect: [index % columns * width, index / columns * height, width, height],
                origin,
                rotated: false,
            },
            Self::Named(ref cells) => cells[index as usize],
        }
    }

    /// What follows the colon in a `sprite` that shows this cell.
    pub fn name(&self, index: u32) -> String {
        match self {
            Self::Grid { .. } => index.to_string(),
            Self::Named(cells) => cells.keys()[index as usize].clone(),
        }
    }
}

/// A sprite, and how it is placed about the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    pub sheet: SheetId,
    pub cell: u32,
    pub offset: [f32; 2],
    /// Negative where it is flipped.
    pub scale: [f32; 2],
    /// In degrees, head backward.
    pub rotate: f32,
    pub blend: Blend,
    pub opacity: f32,
}

impl Picture {
    pub fn plain(sheet: SheetId, cell: u32) -> Self {
        let blend = Blend::Normal;
        Self { sheet, cell, offset: [0.0; 2], scale: [1.0; 2], rotate: 0.0, blend, opacity: 1.0 }
    }
}

/// A spark.
#[derive(Clone, Debug)]
pub struct Effect {
    pub sheet: Sheet,
    pub cell_ticks: u32,
    pub blend: Blend,
}

/// A sound, a spark and a shake, any of which may be absent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Show {
    pub sound: Option<SoundId>,
    pub effect: Option<EffectId>,
    pub shake: u8,
}

impl Show {
    /// This, with `base` for whatever it leaves out.
    pub fn over(self, base: Self) -> Self {
        Self {
            sound: self.sound.or(base.sound),
            effect: self.effect.or(base.effect),
            shake: if self.shake > 0 { self.shake } else { base.shake },
        }
    }
}
