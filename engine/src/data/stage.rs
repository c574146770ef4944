//! `stages/<id>/stage.toml`.

use super::{Color, Decimal, Filter, Point, table};

table! {
    /// `stages/<id>/stage.toml`: a place to fight.
    pub struct StageFile {
        /// The name that players see. Default: the id.
        pub name: Option<String>,
        /// The distance from end to end; at least the view's width.
        pub width: Decimal,
        /// The height of the floor line above the bottom of the view.
        pub floor: Decimal,
        /// How far from the centre each fighter starts.
        pub start: Decimal,
        /// The colour behind all layers.
        pub color: Option<Color>,
        /// A WAV or Ogg Vorbis file, played in a loop.
        pub music: Option<String>,
        /// Pictures, from back to front.
        #[serde(default)]
        pub layers: Vec<LayerDef>,
    }
}

table! {
    /// A picture in a stage.
    pub struct LayerDef {
        /// A PNG or BMP file.
        pub image: String,
        /// 0 stays with the camera and 1 with the floor. Default: 1.
        pub parallax: Option<Decimal>,
        /// Where the image's bottom centre is, from the centre of the floor line.
        #[serde(default)]
        pub offset: Point,
        /// World units for each pixel. Default: 1.
        pub scale: Option<Decimal>,
        /// How it is enlarged.
        #[serde(default)]
        pub filter: Filter,
        /// Whether it tiles sideways.
        #[serde(default)]
        pub repeat: bool,
        /// How far a repeating layer slides in a tick.
        #[serde(default)]
        pub drift: Decimal,
        /// Whether it is drawn over the fighters.
        #[serde(default)]
        pub front: bool,
    }
}
