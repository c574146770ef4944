//! The one form that every kind of source is read into: animations of frames.

use super::Skipped;
use anyhow::{Result, ensure};
use image::RgbaImage;
use kumite_engine::data::{BoxKind, Color};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The most pixels in all of a source's pictures together, without their transparent margins.
pub const MOST_PIXELS: u64 = 1 << 27;
/// The most frames in all of a source's animations together.
pub const MOST_FRAMES: usize = 100_000;

/// A source, decoded.
#[derive(Debug, Default)]
pub struct Artwork {
    /// Each with a name of its own.
    pub clips: Vec<Clip>,
    pub skipped: Vec<Skipped>,
    /// The cell that the first sheet was cut by.
    pub cell: Option<[u32; 2]>,
    /// The colour that was made transparent.
    pub key: Option<Color>,
}

/// One animation.
#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub file: String,
    pub form: Form,
    /// Each of the artist's frames once, in the order that they first play.
    pub frames: Vec<Frame>,
    /// The frames as they play, which differs for a ping-pong or a repeat.
    pub order: Vec<usize>,
}

/// How an animation was stored, from the form that says most about it to the one that says least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Aseprite,
    Atlas,
    Files,
    Sheet,
    Row,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub picture: Arc<Picture>,
    /// Its own file's name, or its name in an atlas.
    pub name: Option<String>,
    pub milliseconds: Option<u32>,
    /// The origin that the artist gave it.
    pub pivot: Option<[i32; 2]>,
    pub boxes: Vec<(BoxKind, Bounds)>,
}

/// A rectangle of a canvas's pixels, with y down and the right and bottom edges outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

/// The visible part of the artist's canvas.
#[derive(Debug)]
pub struct Picture {
    pub canvas: [u32; 2],
    /// Where `pixels` lie. It is empty for a blank frame.
    pub bounds: Bounds,
    pub pixels: RgbaImage,
    /// Of `pixels`, wherever they lie.
    pub hash: u64,
}

/// Counts the pixels that are kept, so that a small file cannot fill the memory.
#[derive(Default)]
pub struct Budget(AtomicU64);

impl Clip {
    pub fn new(name: &str, file: &str, form: Form, frames: Vec<Frame>) -> Self {
        Self { name: name.into(), file: file.into(), form, order: (0..frames.len()).collect(), frames }
    }

    pub fn visible(&self) -> impl Iterator<Item = &Frame> {
        self.frames.iter().filter(|frame| !frame.picture.bounds.is_empty())
    }

    /// The first frame that shows something, or else the first.
    pub fn first(&self) -> &Frame {
        self.visible().next().unwrap_or(&self.frames[0])
    }
}

impl From<Arc<Picture>> for Frame {
    fn from(picture: Arc<Picture>) -> Self {
        Self { picture, name: None, milliseconds: None, pivot: None, boxes: Vec::new() }
    }
}

impl Bounds {
    pub fn at([left, top]: [i32; 2], [width, height]: [u32; 2]) -> Self {
        let (right, bottom) = (left.saturating_add_unsigned(width), top.saturating_add_unsigned(height));
        Self { left, top, right, bottom }
    }

    pub fn size(self) -> [u32; 2] {
        let side = |from: i32, to: i32| if to > from { to.abs_diff(from) } else { 0 };
        [side(self.left, self.right), side(self.top, self.bottom)]
    }

    pub fn area(self) -> u64 {
        area(self.size())
    }

    pub fn is_empty(self) -> bool {
        self.area() == 0
    }

    /// The same pixels, counted from `origin`.
    pub fn from(self, origin: [i32; 2]) -> Self {
        Self::at([self.left.saturating_sub(origin[0]), self.top.saturating_sub(origin[1])], self.size())
    }

    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                left: self.left.min(other.left),
                top: self.top.min(other.top),
                right: self.right.max(other.right),
                bottom: self.bottom.max(other.bottom),
            },
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The share of the two that they have in common, from 0 to 1.
    pub fn overlap(self, other: Self) -> f32 {
        let common = self.intersection(other).area() as f32;
        common / (self.area() as f32 + other.area() as f32 - common).max(1.0)
    }
}

pub fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

/// `part` lies within the image.
fn rows_of(image: &RgbaImage, part: Bounds) -> impl Iterator<Item = &[[u8; 4]]> {
    let (pixels, width) = (image.as_chunks().0, image.width() as usize);
    (part.top..part.bottom)
        .map(move |y| &pixels[y as usize * width..][part.left as usize..part.right as usize])
}

/// The smallest rectangle round the pixels of `within` that are at least this opaque.
pub fn opaque_bounds(image: &RgbaImage, within: Bounds, least: u8) -> Bounds {
    let within = within.intersection(Bounds::at([0, 0], image.dimensions().into()));
    if within.is_empty() {
        return Bounds::default();
    }
    let rows = rows_of(image, within).zip(within.top..).filter_map(|(row, y)| {
        let first = row.iter().position(|pixel| pixel[3] >= least)?;
        let last = row.iter().rposition(|pixel| pixel[3] >= least)?;
        Some(Bounds::at([within.left + first as i32, y], [(last + 1 - first) as u32, 1]))
    });
    rows.fold(Bounds::default(), Bounds::union)
}

impl Picture {
    /// The part `within` an image, put `at` a place on a canvas.
    pub fn cut(
        image: &RgbaImage,
        within: Bounds,
        at: [i32; 2],
        canvas: [u32; 2],
        budget: &Budget,
    ) -> Result<Arc<Self>> {
        let visible = opaque_bounds(image, within, 1);
        budget.spend(visible.area())?;
        let [width, height] = visible.size();
        let mut pixels = RgbaImage::new(width, height);
        for (row, own) in
            rows_of(image, visible).zip(pixels.as_chunks_mut().0.chunks_mut(width.max(1) as usize))
        {
            // Tools differ in the colour that they leave under transparency.
            own.iter_mut()
                .zip(row)
                .for_each(|(own, &pixel)| *own = if pixel[3] == 0 { [0; 4] } else { pixel });
        }
        let hash = xxhash_rust::xxh3::xxh3_64_with_seed(pixels.as_raw(), width.into());
        let bounds = visible.from([within.left - at[0], within.top - at[1]]);
        Ok(Arc::new(Self { canvas, bounds: if visible.is_empty() { visible } else { bounds }, pixels, hash }))
    }

    /// A whole image, put `at` a place on a canvas.
    pub fn of(image: &RgbaImage, at: [i32; 2], canvas: [u32; 2], budget: &Budget) -> Result<Arc<Self>> {
        Self::cut(image, Bounds::at([0, 0], image.dimensions().into()), at, canvas, budget)
    }

    /// The art within a part of the canvas. A faint shadow or glow counts only where there is nothing else.
    fn solid_within(&self, part: Bounds) -> Bounds {
        let corner = [self.bounds.left, self.bounds.top];
        let mut found =
            [128, 1].into_iter().map(|least| opaque_bounds(&self.pixels, part.from(corner), least));
        found.find(|it| !it.is_empty()).map_or(part, |it| it.from(corner.map(|it| -it)))
    }

    /// From the outside of one foot to the outside of the other, up to the shins.
    pub fn feet(&self) -> Bounds {
        let all = self.solid_within(self.bounds);
        self.solid_within(Bounds { top: all.bottom - (all.size()[1] as i32 / 8).max(1), ..all })
    }

    /// The art up to the top of the head, without a staff or banner that is held far above it.
    pub fn body(&self) -> Bounds {
        let (all, feet) = (self.solid_within(self.bounds), self.feet());
        let third = feet.size()[0] as i32 / 3;
        let top = self.solid_within(Bounds { left: feet.left + third, right: feet.right - third, ..all }).top;
        let share = (all.bottom - top) as f32 / all.size()[1] as f32;
        if (0.4..0.7).contains(&share) { self.solid_within(Bounds { top, ..all }) } else { all }
    }

    /// How much of each of its columns is covered from the row `top` down, from the left of `bounds`.
    pub fn column_weights(&self, top: i32) -> Vec<u64> {
        let mut weights = vec![0; self.pixels.width() as usize];
        let above = (top - self.bounds.top).max(0) as usize * weights.len();
        for (x, _, pixel) in self.pixels.enumerate_pixels().skip(above) {
            weights[x as usize] += u64::from(pixel[3]);
        }
        weights
    }
}

impl Budget {
    pub fn spend(&self, pixels: u64) -> Result<()> {
        ensure!(
            self.0.fetch_add(pixels, Ordering::Relaxed).saturating_add(pixels) <= MOST_PIXELS,
            "the pictures have more than {MOST_PIXELS} pixels in all: export them smaller, or import fewer"
        );
        Ok(())
    }
}
