//! The one renderer. The player, the editor's preview and canvas, and `kumite render` all place
//! sprites through [`Sprite`] and boxes through [`box_style`].

mod boxes;
mod fight;
mod figure;
mod hud;
mod raster;
mod signs;
mod skin;
mod sprite;
mod textures;

pub use boxes::{BoxStyle, box_style, paint_box};
pub use fight::{MatchView, Overlays, View, paint_match, paint_stage, usual_palettes};
pub use figure::{Figure, height_of, paint_portrait, portrait_image, tallest_in};
pub use raster::{Film, film_move};
pub use signs::{activity_look, paint_direction, paint_meter_cell, phase_color};
pub use skin::{Lettering, Skin, check_font};
pub use sprite::Sprite;
pub use textures::Textures;
