//! Decoding images, and cutting sprites out of them.

use crate::folder::GameFolder;
use anyhow::{Result, ensure};
use image::{GrayImage, ImageReader, Rgba, RgbaImage};
use kumite_engine::data::Color;
use kumite_engine::limits;
use kumite_engine::rules::Cell;
use std::io::{BufRead, Cursor, Seek};

const CLEAR: Rgba<u8> = Rgba([0; 4]);

/// A decoded image.
pub enum Pixels {
    Direct(RgbaImage),
    /// A quarter of the memory, and what a fighter's palettes recolour.
    Indexed {
        indices: GrayImage,
        colors: Box<[Rgba<u8>; 256]>,
    },
}

/// An image's width and height, from its header. One past the limits is refused.
pub fn size(reader: impl BufRead + Seek) -> Result<[u32; 2]> {
    let (width, height) = ImageReader::new(reader).with_guessed_format()?.into_dimensions()?;
    ensure!(
        width.max(height) <= limits::IMAGE_SIDE
            && u64::from(width) * u64::from(height) <= limits::IMAGE_PIXELS,
        "it is {width} by {height}, and the limits are {} a side and {} pixels",
        limits::IMAGE_SIDE,
        limits::IMAGE_PIXELS
    );
    ensure!(width > 0 && height > 0, "it has no pixels");
    Ok([width, height])
}

pub fn load(folder: &GameFolder, path: &str) -> Result<Pixels> {
    decode(&folder.read(path)?)
}

pub fn decode(bytes: &[u8]) -> Result<Pixels> {
    size(Cursor::new(bytes))?;
    indexed(bytes).map_or_else(|| Ok(Pixels::Direct(image::load_from_memory(bytes)?.into_rgba8())), Ok)
}

/// Each pixel's place in its palette, if this is a sound, indexed PNG.
pub fn palette_indices(bytes: &[u8]) -> Option<Vec<u8>> {
    let Pixels::Indexed { indices, .. } = indexed(bytes)? else { return None };
    Some(indices.into_raw())
}

fn indexed(bytes: &[u8]) -> Option<Pixels> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let info = reader.info();
    let palette = info.palette.as_deref().filter(|_| info.color_type == png::ColorType::Indexed)?;
    let colors = Box::new(std::array::from_fn(|index| {
        let [red, green, blue] = palette.as_chunks().0.get(index).copied().unwrap_or_default();
        Rgba([red, green, blue, info.trns.as_ref().and_then(|all| all.get(index)).copied().unwrap_or(255)])
    }));
    let mut packed = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut packed).ok()?;
    let bits = frame.bit_depth as usize;
    if bits < 8 {
        let index =
            |row: &[u8], x: usize| row[x * bits / 8] >> (8 - bits - x * bits % 8) & (0xff >> (8 - bits));
        let rows = packed.chunks_exact(frame.line_size);
        packed = rows.flat_map(|row| (0..frame.width as usize).map(move |x| index(row, x))).collect();
    }
    Some(Pixels::Indexed { indices: GrayImage::from_raw(frame.width, frame.height, packed)?, colors })
}

impl Pixels {
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Direct(image) => image.dimensions().into(),
            Self::Indexed { indices, .. } => indices.dimensions().into(),
        }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Direct(image) => image.len(),
            Self::Indexed { indices, .. } => indices.len(),
        }
    }

    /// The whole image in its own colours.
    pub fn to_rgba(&self) -> RgbaImage {
        match self {
            Self::Direct(image) => image.clone(),
            Self::Indexed { indices, colors } => {
                RgbaImage::from_fn(indices.width(), indices.height(), |x, y| {
                    colors[usize::from(indices[(x, y)][0])]
                })
            }
        }
    }

    /// A sprite, upright, keyed and recoloured. What lies outside the image is transparent.
    pub fn cut(&self, cell: Cell, key: Option<Color>, palette: &[Color]) -> RgbaImage {
        let shown = |own: Rgba<u8>, instead: Option<&Color>| {
            let is_solid = own[3] > 0 && key.is_none_or(|key| key.0[..3] != own.0[..3]);
            if is_solid { instead.map_or(own, |color| Rgba(color.0)) } else { CLEAR }
        };
        match self {
            Self::Direct(image) => upright(cell, |x, y| Some(shown(*image.get_pixel_checked(x, y)?, None))),
            Self::Indexed { indices, colors } => {
                let colors: [Rgba<u8>; 256] =
                    std::array::from_fn(|index| shown(colors[index], palette.get(index)));
                upright(cell, |x, y| Some(colors[usize::from(indices.get_pixel_checked(x, y)?[0])]))
            }
        }
    }
}

fn upright(cell: Cell, color_at: impl Fn(u32, u32) -> Option<Rgba<u8>>) -> RgbaImage {
    let [left, top, width, height] = cell.rect;
    RgbaImage::from_fn(width, height, |x, y| {
        let (x, y) = if cell.rotated { (left + (height - 1 - y), top + x) } else { (left + x, top + y) };
        color_at(x, y).unwrap_or(CLEAR)
    })
}
