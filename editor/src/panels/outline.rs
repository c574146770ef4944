//! What can be read off a sprite's outline.

use egui::{Context, Rect, Vec2};
use image::RgbaImage;
use kumite_engine::data::Color;
use kumite_runtime::draw::{Sprite, Textures};
use std::collections::hash_map::{Entry, HashMap};

/// The outline is read in this many slices from foot to head.
const SLICES: usize = 48;
const MOST_BOXES: usize = 3;
/// Another box is proposed only if it cuts this share of the empty space away.
const WORTHWHILE: f32 = 0.1;
const SOLID_ALPHA: u8 = 128;
const MOST_REMEMBERED: usize = 4_096;
/// Large thumbnails come a few to a drawn frame, or a long move would stutter as it opens.
const PIXELS_A_FRAME: u32 = 600_000;

/// The centre of each solid pixel, in world units from the origin.
fn solid_points(textures: &mut Textures, sprite: &Sprite) -> Vec<Vec2> {
    let Some(cut) = textures.pixels(sprite.image).map(|pixels| pixels.cut(sprite.cell, sprite.key, &[]))
    else {
        return Vec::new();
    };
    let solid = cut.enumerate_pixels().filter(|(.., pixel)| pixel[3] >= SOLID_ALPHA);
    solid
        .map(|(x, y, _)| {
            sprite.corner + sprite.axes[0] * (x as f32 + 0.5) + sprite.axes[1] * (y as f32 + 0.5)
        })
        .collect()
}

fn around(points: impl IntoIterator<Item = Vec2>) -> Rect {
    points.into_iter().fold(Rect::NOTHING, |rect, point| rect.union(Rect::from_pos(point.to_pos2())))
}

/// Where in each cell the art is. Finding that reads every pixel, so it is remembered.
#[derive(Default)]
pub struct Outlines {
    known: HashMap<Cut, Option<Rect>>,
    /// The pixels that have been read in this drawn frame.
    read: u32,
    /// Whether an answer of this drawn frame has been put off to a later one.
    pub is_behind: bool,
}

/// An image, a rectangle of it, whether that is turned, and its colour key.
type Cut = (String, [u32; 4], bool, Option<Color>);

impl Outlines {
    /// For when an image has changed.
    pub fn forget(&mut self, image: &str) {
        self.known.retain(|(known, ..), _| known != image);
    }

    /// Called after each drawn frame.
    pub fn end_frame(&mut self, context: &Context) {
        self.is_behind = false;
        if std::mem::take(&mut self.read) >= PIXELS_A_FRAME {
            context.request_repaint();
        }
        if self.known.len() >= MOST_REMEMBERED {
            self.known.clear();
        }
    }

    pub fn bounds(&mut self, textures: &mut Textures, sprite: &Sprite) -> Option<Rect> {
        let Sprite { image, cell, key, corner, axes, .. } = *sprite;
        let art = match self.known.entry((image.into(), cell.rect, cell.rotated, key)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) if self.read < PIXELS_A_FRAME && textures.is_ready(image) => {
                self.read = self.read.saturating_add(cell.rect[2].saturating_mul(cell.rect[3]));
                *unknown.insert(textures.pixels(image).and_then(|it| solid_rect(&it.cut(cell, key, &[]))))
            }
            Entry::Vacant(_) => {
                self.is_behind = true;
                None
            }
        }?;
        let corners = [art.left_top(), art.right_top(), art.left_bottom(), art.right_bottom()];
        Some(around(corners.map(|pixel| corner + axes[0] * pixel.x + axes[1] * pixel.y)))
    }
}

fn solid_rect(cut: &RgbaImage) -> Option<Rect> {
    let is_solid = |pixel: &[u8; 4]| pixel[3] >= SOLID_ALPHA;
    let rows = cut.as_chunks().0.chunks(cut.width().max(1) as usize).enumerate().filter_map(|(y, row)| {
        let (first, last) = (row.iter().position(is_solid)?, row.iter().rposition(is_solid)?);
        Some(Rect::from_x_y_ranges(first as f32..=last as f32 + 1.0, y as f32..=y as f32 + 1.0))
    });
    rows.reduce(Rect::union)
}

/// How much is drawn ahead of the origin, with what is further ahead counting for more.
pub fn thrust(textures: &mut Textures, sprite: &Sprite) -> u64 {
    solid_points(textures, sprite).into_iter().map(|point| point.x.max(0.0).powi(2) as u64).sum()
}

/// Up to three boxes, one above another, that cover the sprite with the least empty space.
pub fn cover(textures: &mut Textures, sprite: &Sprite) -> Vec<Rect> {
    let points = solid_points(textures, sprite);
    let (whole, half_pixel) = (around(points.iter().copied()), sprite.axes[0].length() / 2.0);
    if points.is_empty() {
        return Vec::new();
    }
    let mut slices = [Rect::NOTHING; SLICES];
    for point in points {
        let slice = ((point.y - whole.min.y) / whole.height().max(1.0) * SLICES as f32) as usize;
        slices[slice.min(SLICES - 1)].extend_with(point.to_pos2());
    }
    let slices: Vec<Rect> =
        slices.into_iter().filter(Rect::is_finite).map(|slice| slice.expand(half_pixel)).collect();
    let joined = |slices: &[Rect]| slices.iter().fold(Rect::NOTHING, |rect, slice| rect.union(*slice));
    let area = |boxes: &[Rect]| boxes.iter().map(Rect::area).sum::<f32>();
    // For each count of lowest slices, the tightest cover of them with the boxes allowed so far.
    let mut best: Vec<Vec<Rect>> = (1..=slices.len()).map(|count| vec![joined(&slices[..count])]).collect();
    for _ in 1..MOST_BOXES {
        let with_one_more = |count: usize| {
            let splits = (1..count).map(|cut| [&best[cut - 1][..], &[joined(&slices[cut..count])]].concat());
            splits.min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_else(|| best[count - 1].clone())
        };
        let tighter: Vec<Vec<Rect>> = (1..=slices.len()).map(with_one_more).collect();
        if area(&tighter[slices.len() - 1]) > area(&best[slices.len() - 1]) * (1.0 - WORTHWHILE) {
            break;
        }
        best = tighter;
    }
    best.pop().unwrap_or_default()
}
