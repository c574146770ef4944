//! Laying pictures out in an image, and the table that says how to cut it.

use super::text::numbers;
use crate::import::artwork::{Bounds, Picture, area};
use anyhow::{Result, ensure};
use image::{ImageFormat, RgbaImage};
use kumite_engine::limits;
use std::io::Cursor;
use std::sync::Arc;
use toml_edit::{InlineTable, Table, value};

/// A strip larger than this is mostly margin, and is packed instead.
const LARGEST_STRIP: u64 = 1 << 24;

/// A picture of a sheet.
#[derive(Clone)]
pub struct Cell {
    /// What follows the colon in a `sprite`, and its place in a strip. It never changes.
    pub number: usize,
    pub picture: Arc<Picture>,
    pub origin: [i32; 2],
}

/// How pictures are cut from an image.
pub struct Layout {
    pub png: Vec<u8>,
    /// Either `cell` and `origin`, or `rects`.
    pub keys: Table,
}

impl Cell {
    fn art(&self) -> Bounds {
        self.picture.bounds.from(self.origin)
    }
}

/// A strip on the artist's own canvas, where that is not too large.
pub fn lay_out(cells: &[Cell]) -> Result<Layout> {
    let canvases =
        cells.iter().map(|it| Bounds::at([0, 0], it.picture.canvas).from(it.origin).union(it.art()));
    let slot = canvases.fold(Bounds::default(), Bounds::union);
    let slot = if slot.is_empty() { Bounds::at([0, 0], [1, 1]) } else { slot };
    let [width, height] = slot.size();
    let slots = cells.iter().map(|cell| cell.number + 1).max().unwrap_or(1);
    let strip = [width.saturating_mul(slots as u32), height];
    let is_near = |part: Bounds| part.left.abs().max(part.top.abs()) <= limits::DISTANCE;
    let is_strip =
        is_near(slot) && strip[0].max(height) <= limits::IMAGE_SIDE && area(strip) <= LARGEST_STRIP;
    // For each cell, the part about its origin that is stored, and where.
    let (size, places) = match is_strip {
        true => (strip, cells.iter().map(|cell| (slot, [cell.number as u32 * width, 0])).collect()),
        false => pack(cells)?,
    };
    let mut image = RgbaImage::new(size[0], size[1]);
    let mut rects = Table::new();
    for (cell, (part, [left, top])) in cells.iter().zip(places) {
        ensure!(is_near(part), "a picture is more than {} pixels from its origin", limits::DISTANCE);
        let art = cell.art().from([part.left, part.top]);
        let rows = cell.picture.pixels.chunks_exact((art.size()[0] as usize * 4).max(1));
        for (row, y) in rows.zip(top as usize + art.top.max(0) as usize..) {
            let start = (y * size[0] as usize + left as usize + art.left as usize) * 4;
            (*image)[start..start + row.len()].copy_from_slice(row);
        }
        let rect = numbers([left, top, part.size()[0], part.size()[1]]);
        let entry = InlineTable::from_iter([("rect", rect), ("origin", numbers([-part.left, -part.top]))]);
        rects.insert(&cell.number.to_string(), value(entry));
    }
    let mut keys = Table::new();
    if is_strip && cells.iter().map(|cell| cell.number).eq(0..slots) {
        keys["cell"] = value(numbers([width, height]));
        keys["origin"] = value(numbers([-slot.left, -slot.top]));
    } else {
        keys["rects"] = rects.into();
    }
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png)?;
    Ok(Layout { png: png.into_inner(), keys })
}

type Places = Vec<(Bounds, [u32; 2])>;

/// Trimmed pictures, in rows.
fn pack(cells: &[Cell]) -> Result<([u32; 2], Places)> {
    let part =
        |cell: &Cell| Some(cell.art()).filter(|art| !art.is_empty()).unwrap_or(Bounds::at([0, 0], [1, 1]));
    let (size, corners) = shelves(&Vec::from_iter(cells.iter().map(|cell| part(cell).size())))?;
    Ok((size, cells.iter().map(part).zip(corners).collect()))
}

/// Puts rectangles in rows, the tallest first. Gives the size of the whole, and each one's top left.
pub fn shelves(sizes: &[[u32; 2]]) -> Result<([u32; 2], Vec<[u32; 2]>)> {
    let widest = sizes.iter().map(|size| size[0]).max().unwrap_or(1);
    let width = (sizes.iter().map(|&size| area(size)).sum::<u64>().isqrt() as u32).max(widest);
    let mut corners = vec![[0, 0]; sizes.len()];
    let mut by_height: Vec<_> = sizes.iter().zip(&mut corners).collect();
    by_height.sort_by_key(|(size, _)| std::cmp::Reverse(size[1]));
    let (mut x, mut y, mut height) = (0, 0, 0);
    for (&[across, down], at) in by_height {
        if x + across > width {
            (x, y) = (0, height);
        }
        *at = [x, y];
        (x, height) = (x + across, height.max(y + down));
    }
    ensure!(
        width.max(height) <= limits::IMAGE_SIDE && area([width, height]) <= limits::IMAGE_PIXELS,
        "its pictures do not fit in one image of {} pixels: split it, or export it smaller",
        limits::IMAGE_PIXELS
    );
    Ok(([width, height], corners))
}
