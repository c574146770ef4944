//! A picture whose pixels are tones on colour ramps. Light and shadow move a pixel along its ramp,
//! and tones between two colours are dithered, so the palette stays as small as the ramps.

use std::{fs::File, io::BufWriter, ops::Range, path::Path};

use anyhow::{Context, Result};
use indexmap::IndexSet;

use crate::shape::{Shape, rect};

/// Colours from dark to light, as `0xTTRRGGBB`, where `TT` is transparency.
pub type Ramp = &'static [u32];

const CLEAR: u32 = 0xff00_0000;
const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

pub struct Canvas {
    columns: Range<i32>,
    rows: Range<i32>,
    /// What is drawn past one side comes back on the other.
    pub wraps: bool,
    inks: Vec<Option<(Ramp, f64)>>,
}

impl Canvas {
    pub fn new(columns: Range<i32>, rows: Range<i32>) -> Self {
        let inks = vec![None; columns.len() * rows.len()];
        Self { columns, rows, wraps: false, inks }
    }

    /// The full width, from `top` down.
    pub fn below(&self, top: i32) -> Shape {
        rect(self.columns.start, top, self.columns.len() as i32, self.rows.end - top)
    }

    pub fn everything(&self) -> Shape {
        self.below(self.rows.start)
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let width = self.columns.len() as i32;
        let inside = self.rows.contains(&y) && (self.wraps || self.columns.contains(&x));
        inside.then(|| ((y - self.rows.start) * width + (x - self.columns.start).rem_euclid(width)) as usize)
    }

    pub fn paint(&mut self, shape: Shape, ramp: Ramp, tone: impl Fn(f64, f64) -> f64) {
        for (x, y) in shape.0 {
            if let Some(index) = self.index(x, y) {
                self.inks[index] = Some((ramp, tone(x.into(), y.into())));
            }
        }
    }

    pub fn fill(&mut self, shape: Shape, ramp: Ramp, tone: impl Into<f64>) {
        let tone = tone.into();
        self.paint(shape, ramp, |_, _| tone);
    }

    /// Lightens what is already there; a negative change darkens it.
    pub fn light(&mut self, mut shape: Shape, change: impl Fn(f64, f64) -> f64) {
        shape.0.sort_unstable();
        shape.0.dedup();
        for (x, y) in shape.0 {
            if let Some((_, tone)) = self.index(x, y).and_then(|index| self.inks[index].as_mut()) {
                *tone += change(x.into(), y.into());
            }
        }
    }

    pub fn shade(&mut self, shape: Shape, change: impl Into<f64>) {
        let change = change.into();
        self.light(shape, |_, _| change);
    }

    fn colours(&self) -> Vec<u32> {
        let width = self.columns.len();
        let colour = |(index, ink): (usize, &Option<(Ramp, f64)>)| {
            ink.map_or(CLEAR, |(ramp, tone)| {
                // Only the middle of each step is dithered, which leaves flat bands between.
                let threshold = 0.25 + (f64::from(BAYER[index / width % 4][index % width % 4]) + 0.5) / 32.;
                ramp[((tone + threshold) as usize).min(ramp.len() - 1)]
            })
        };
        self.inks.iter().enumerate().map(colour).collect()
    }

    fn encoder(&self, path: &Path) -> Result<png::Encoder<'static, BufWriter<File>>> {
        let file = BufWriter::new(File::create(path).with_context(|| path.display().to_string())?);
        let mut encoder = png::Encoder::new(file, self.columns.len() as u32, self.rows.len() as u32);
        encoder.set_compression(png::Compression::High);
        Ok(encoder)
    }

    pub fn save_rgba(&self, path: &Path) -> Result<()> {
        let mut encoder = self.encoder(path)?;
        encoder.set_color(png::ColorType::Rgba);
        write(encoder, &self.colours().into_iter().flat_map(rgba).collect::<Vec<_>>())
    }

    pub fn save_indexed(&self, path: &Path) -> Result<()> {
        let mut palette = IndexSet::from([CLEAR]);
        let indices = self.colours().into_iter().map(|colour| u8::try_from(palette.insert_full(colour).0));
        let indices = indices
            .collect::<Result<Vec<_>, _>>()
            .with_context(|| format!("{} has over 256 colours", path.display()))?;
        let palette: Vec<_> = palette.into_iter().map(rgba).collect();
        let mut encoder = self.encoder(path)?;
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>());
        encoder.set_trns(palette.iter().map(|colour| colour[3]).collect::<Vec<_>>());
        write(encoder, &indices)
    }
}

fn rgba(colour: u32) -> [u8; 4] {
    let [transparency, r, g, b] = colour.to_be_bytes();
    [r, g, b, !transparency]
}

fn write(encoder: png::Encoder<BufWriter<File>>, data: &[u8]) -> Result<()> {
    let mut writer = encoder.write_header()?;
    writer.write_image_data(data)?;
    Ok(writer.finish()?)
}
