//! Colour keys: the background of art that has no transparency.

use image::RgbaImage;
use kumite_engine::data::Color;
use serde::{Deserialize, Serialize};

const MAGENTA: [u8; 3] = [255, 0, 255];

/// Which colour is the background.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    /// In an image with no transparency: the colour round its edge, or else magenta.
    #[default]
    Found,
    None,
    Color(Color),
}

impl std::str::FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().eq_ignore_ascii_case("none") {
            true => Ok(Self::None),
            false => Color::try_from(text.to_string()).map(Self::Color),
        }
    }
}

/// Whether a colour could as well be part of a picture as a key.
pub fn is_grey(Color([r, g, b, _]): Color) -> bool {
    r.max(g).max(b) - r.min(g).min(b) < 32
}

impl Key {
    /// Makes the background transparent, and gives its colour.
    pub fn clear(self, image: &mut RgbaImage) -> Option<Color> {
        let [r, g, b] = match self {
            Self::Found => background(image)?,
            Self::None => return None,
            Self::Color(Color([r, g, b, _])) => [r, g, b],
        };
        for pixel in image.as_chunks_mut::<4>().0 {
            if pixel[0] == r && pixel[1] == g && pixel[2] == b {
                *pixel = [0; 4];
            }
        }
        Some(Color([r, g, b, 255]))
    }
}

fn background(image: &RgbaImage) -> Option<[u8; 3]> {
    let pixels = image.as_chunks::<4>().0;
    if pixels.iter().any(|pixel| pixel[3] < 255) {
        return None;
    }
    let color = |&[r, g, b, _]: &[u8; 4]| [r, g, b];
    let (width, corner) = (image.width() as usize, color(pixels.first()?));
    let sides = pixels.chunks_exact(width).flat_map(|row| [&row[0], &row[width - 1]]);
    let edge: Vec<_> = sides.chain(&pixels[..width]).chain(&pixels[pixels.len() - width..]).collect();
    let surrounds = edge.iter().filter(|pixel| color(pixel) == corner).count() * 10 >= edge.len() * 7;
    if surrounds && pixels.iter().any(|pixel| color(pixel) != corner) {
        return Some(corner);
    }
    pixels.iter().any(|pixel| color(pixel) == MAGENTA).then_some(MAGENTA)
}
