//! `characters/<id>/fighter.toml`.

use super::{Area, Color, Decimal, Exactly, Point, RuleDef, Several, Stance, Table, Value, table, words};

table! {
    /// `characters/<id>/fighter.toml`: everything about a fighter but its moves.
    #[derive(Default)]
    #[serde(default)]
    pub struct FighterFile {
        /// The version of the file format: 1.
        pub format: Option<u32>,
        /// The name that players see. Default: the id. Not inherited.
        pub name: Option<String>,
        /// The fighters that this one inherits from. A later one overrides an earlier one.
        pub extends: Several<String>,
        /// Whether it exists only to be extended, and cannot be chosen. Not inherited.
        #[serde(rename = "abstract")]
        pub is_abstract: bool,
        /// Whether its pictures are stand-ins, which give way to a sheet's `fallbacks`. Not inherited.
        pub placeholder: bool,
        /// Inherited moves that this fighter does not have.
        pub remove: Vec<String>,
        /// Health at the start of a round.
        pub health: Option<u32>,
        /// The pull in the air, in units a tick each tick.
        pub gravity: Option<Decimal>,
        /// What its damage is multiplied by. Default: 1.
        pub damage_dealt: Option<Value>,
        /// What damage to it is multiplied by. Default: 1.
        pub damage_taken: Option<Value>,
        /// A picture for the health bar.
        pub portrait: Option<String>,
        /// The boxes that a move starts with, by its stance.
        pub boxes: indexmap::IndexMap<Stance, StanceBoxes>,
        /// Named numbers for expressions. The shared moves read their speeds from these.
        pub constants: Table<Decimal>,
        /// Named numbers that rules change.
        pub variables: Table<VariableDef>,
        /// Rules that apply in every move, in place of all inherited ones.
        pub rules: Vec<RuleDef>,
        /// Rules that apply in every move, after the inherited ones.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pub added_rules: Vec<RuleDef>,
        /// Sprite sheets, by name.
        pub sheets: Table<SheetDef>,
        /// Colour schemes for the indexed sheets of this fighter and of those that it extends.
        pub palettes: Vec<PaletteDef>,
        /// How it looks while held by a throw, by the pose's name.
        pub poses: Table<PoseDef>,
        /// WAV or Ogg Vorbis files, by name. One of the game's names replaces that sound.
        pub sounds: Table<String>,
        /// Sparks, by name. One of the game's names replaces that effect.
        pub effects: Table<EffectDef>,
    }
}

table! {
    /// The boxes that a move of one stance starts with.
    #[derive(Default)]
    #[serde(default)]
    pub struct StanceBoxes {
        /// Where it can be struck.
        pub hurt: Vec<Area>,
        /// Where it can be thrown.
        pub throwable: Vec<Area>,
        /// Where a pursuit reaches it.
        pub juggle: Vec<Area>,
        /// The room that it takes.
        pub push: Vec<Area>,
    }
}

table! {
    /// A number that rules change. A value outside its bounds becomes the nearer bound.
    #[derive(Copy, Hash)]
    pub struct VariableDef {
        /// Its lowest value. Default: 0.
        #[serde(default)]
        pub min: i16,
        /// Its highest value.
        pub max: i16,
        /// Its value when the round, or for a move's variable the move, begins. Default: 0.
        #[serde(default)]
        pub start: i16,
        /// Whether it keeps fractions. Otherwise they are dropped.
        #[serde(default)]
        pub decimal: bool,
        /// Whether a fighter's variable carries over into the next round.
        #[serde(default)]
        pub keep: bool,
    }
}

table! {
    /// An image cut into sprites: a grid of cells, or named rectangles.
    #[derive(Default)]
    #[serde(default)]
    pub struct SheetDef {
        /// A PNG or BMP file, from this file's folder.
        pub image: Option<String>,
        /// The width and height of a cell. Cells count from 0, row by row. Default: the whole image.
        pub cell: Option<Exactly<u32, 2>>,
        /// The point between the feet, in pixels from a cell's top left. Default: its bottom centre.
        pub origin: Option<Point>,
        /// Named sprites, in place of a grid.
        pub rects: Table<RectDef>,
        /// World units for each pixel. Default: 1.
        pub scale: Option<Decimal>,
        /// How it is enlarged.
        pub filter: Filter,
        /// Whether the art faces left.
        pub faces_left: bool,
        /// A colour that is transparent.
        pub key: Option<Color>,
        /// Whether it keeps the image's colours whatever the palette.
        pub own_colors: bool,
        /// What a fighter that lacks this sheet shows instead: the first of these that it has.
        pub fallbacks: Vec<FallbackDef>,
    }
}

table! {
    /// A sprite anywhere in its sheet's image.
    pub struct RectDef {
        /// `[left, top, width, height]` in pixels. A rotated sprite's size is the upright one.
        pub rect: Exactly<u32, 4>,
        /// The point between the feet, from the upright sprite's top left. It may lie outside.
        pub origin: Point,
        /// Whether it is stored turned a quarter clockwise.
        #[serde(default)]
        pub rotated: bool,
    }
}

table! {
    /// A stand-in for a sheet that a fighter lacks.
    pub struct FallbackDef {
        /// The sheet to use.
        pub sheet: String,
        /// The missing cells that it stands in for. Default: all.
        #[serde(default, rename = "for")]
        pub only_for: Vec<u32>,
        /// The one cell to use; -1 is the last. Default: the cell as far along as the missing one.
        pub cell: Option<i32>,
        /// Degrees to turn it, head backward.
        #[serde(default)]
        pub rotate: Decimal,
        /// How far to shift it.
        #[serde(default)]
        pub offset: Point,
        /// What to multiply its width and height by.
        pub scale: Option<Point>,
    }
}

words! {
    /// How a picture is enlarged.
    #[derive(Default)]
    pub enum Filter {
        /// Sharp pixels.
        #[default]
        Nearest = "nearest",
        /// Smoothly.
        Linear = "linear",
    }
}

words! {
    /// How a picture mixes with what is behind it.
    #[derive(Default)]
    pub enum Blend {
        /// It covers it.
        #[default]
        Normal = "normal",
        /// It lightens it.
        Add = "add",
    }
}

words! {
    /// A mirroring about the origin.
    pub enum Flip {
        /// Front to back.
        X = "x",
        /// Top to bottom.
        Y = "y",
        /// Both.
        Both = "xy",
    }
}

table! {
    /// A colour scheme.
    pub struct PaletteDef {
        /// The name that players see.
        pub name: String,
        /// The colour for each index of the image. Indices past the end keep their own.
        pub colors: Vec<Color>,
    }
}

table! {
    /// How a fighter looks while it is held.
    #[derive(Default)]
    #[serde(default)]
    pub struct PoseDef {
        /// `sheet:cell`.
        pub sprite: Option<String>,
        /// How far the sprite is shifted.
        pub offset: Option<Point>,
        /// How it is mirrored.
        pub flip: Option<Flip>,
        /// Degrees that it is turned, head backward.
        pub rotate: Option<Decimal>,
        /// Whether a breakable throw can be broken while it holds its victim like this.
        pub breakable: bool,
    }
}

table! {
    /// A spark: every cell of an image, played once.
    pub struct EffectDef {
        /// A PNG or BMP file, from this file's folder.
        pub image: String,
        /// The width and height of a cell.
        pub cell: Exactly<u32, 2>,
        /// The point that is put at the contact. Default: the cell's centre.
        pub origin: Option<Point>,
        /// The ticks for each cell. Default: 2.
        pub ticks: Option<u16>,
        /// World units for each pixel. Default: 1.
        pub scale: Option<Decimal>,
        /// How it mixes with what is behind it.
        #[serde(default)]
        pub blend: Blend,
    }
}
