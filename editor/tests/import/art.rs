//! Art that the tests draw for themselves.

use image::{ImageFormat, Rgba, RgbaImage, imageops};
use std::io::Cursor;

pub const CELL: [u32; 2] = [48, 40];
/// Between the feet of a [`figure`].
pub const FEET: [u32; 2] = [20, 35];

pub fn fill(image: &mut RgbaImage, [left, top, width, height]: [u32; 4], color: [u8; 4]) {
    imageops::replace(image, &RgbaImage::from_pixel(width, height, Rgba(color)), left.into(), top.into());
}

/// Someone 25 tall who faces right. Each seed has its own colours, and an arm at its own height.
pub fn reaching(seed: u8, reach: u32) -> RgbaImage {
    let mut image = RgbaImage::new(CELL[0], CELL[1]);
    let color = [seed.wrapping_mul(37), 40 + seed % 200, 200 - seed % 100, 255];
    fill(&mut image, [15, 10, 10, 25], color);
    fill(&mut image, [25, 11 + u32::from(seed % 13), reach, 4], color);
    image
}

pub fn figure(seed: u8) -> RgbaImage {
    reaching(seed, 3)
}

pub fn figures(seeds: impl IntoIterator<Item = u8>) -> Vec<RgbaImage> {
    seeds.into_iter().map(figure).collect()
}

pub fn attack() -> Vec<RgbaImage> {
    vec![reaching(100, 2), reaching(101, 20), reaching(102, 9)]
}

pub fn grid(rows: &[&[RgbaImage]]) -> RgbaImage {
    let (width, height) = rows[0][0].dimensions();
    let columns = rows.iter().map(|row| row.len()).max().unwrap() as u32;
    let mut sheet = RgbaImage::new(width * columns, height * rows.len() as u32);
    for (row, y) in rows.iter().zip(0..) {
        for (frame, x) in row.iter().zip(0..) {
            imageops::replace(&mut sheet, frame, x * i64::from(width), y * i64::from(height));
        }
    }
    sheet
}

pub fn encoded(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    encoded(image, ImageFormat::Png)
}

pub fn strip(frames: &[RgbaImage]) -> Vec<u8> {
    png(&grid(&[frames]))
}

pub fn on_background(image: &RgbaImage, [r, g, b]: [u8; 3]) -> RgbaImage {
    let mut back = RgbaImage::from_pixel(image.width(), image.height(), Rgba([r, g, b, 255]));
    imageops::overlay(&mut back, image, 0, 0);
    back
}

/// The left, top, right and bottom of the visible pixels.
pub fn art_box(image: &RgbaImage) -> [u32; 4] {
    let visible = image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
    let boxes = visible.map(|(x, y, _)| [x, y, x + 1, y + 1]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).unwrap_or_default()
}

/// The visible pixels alone, for comparing pictures that lie on different canvases.
pub fn trimmed(image: &RgbaImage) -> RgbaImage {
    let [left, top, right, bottom] = art_box(image);
    cleared(&imageops::crop_imm(image, left, top, right - left, bottom - top).to_image())
}

/// With no colour left under transparency.
pub fn cleared(image: &RgbaImage) -> RgbaImage {
    let mut image = image.clone();
    image.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = Rgba([0; 4]));
    image
}

#[track_caller]
pub fn assert_same(shown: &[RgbaImage], drawn: &[RgbaImage]) {
    assert_eq!(shown.len(), drawn.len(), "the number of frames");
    for (index, (shown, drawn)) in shown.iter().zip(drawn).enumerate() {
        assert!(
            *shown == cleared(drawn),
            "frame {index} differs: {:?}, {:?}",
            art_box(shown),
            art_box(drawn)
        );
    }
}
