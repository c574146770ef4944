//! The pixels that outlines cover, and the rounded solid that they suggest.

use glam::{IVec2, Vec2, Vec3};
use tiny_skia::{FillRule, Paint, Path, Pixmap, Stroke, Transform};

pub const NEIGHBOURS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// Covered pixels, with an empty margin all round. Pixel (x, y) spans x..x+1 and y..y+1.
pub struct Mask {
    corner: IVec2,
    size: IVec2,
    covered: Vec<bool>,
}

impl Mask {
    /// Fills `paths`, or traces them one pixel wide, with hard edges.
    pub fn new(paths: &[Path], traced: bool) -> Option<Self> {
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for bounds in paths.iter().map(Path::bounds) {
            low = low.min(Vec2::new(bounds.left(), bounds.top()));
            high = high.max(Vec2::new(bounds.right(), bounds.bottom()));
        }
        paths.first()?;
        let corner = low.floor().as_ivec2() - 2;
        let size = high.ceil().as_ivec2() + 2 - corner;
        let mut pixmap = Pixmap::new(size.x as u32, size.y as u32)?;
        let paint = Paint { anti_alias: false, ..Paint::default() };
        let hairline = Stroke { width: 0.0, ..Stroke::default() };
        let shift = Transform::from_translate(-corner.x as f32, -corner.y as f32);
        for path in paths {
            if traced {
                pixmap.stroke_path(path, &paint, &hairline, shift, None);
            } else {
                pixmap.fill_path(path, &paint, FillRule::Winding, shift, None);
            }
        }
        Some(Self { corner, size, covered: pixmap.pixels().iter().map(|p| p.alpha() > 0).collect() })
    }

    fn index(&self, pixel: IVec2) -> Option<usize> {
        let local = pixel - self.corner;
        let inside = local.cmpge(IVec2::ZERO).all() && local.cmplt(self.size).all();
        inside.then(|| (local.y * self.size.x + local.x) as usize)
    }

    pub fn covers(&self, pixel: IVec2) -> bool {
        self.index(pixel).is_some_and(|index| self.covered[index])
    }

    fn indices(&self) -> impl Iterator<Item = usize> {
        (0..self.covered.len()).filter(|&index| self.covered[index])
    }

    pub fn pixels(&self) -> impl Iterator<Item = IVec2> {
        let width = self.size.x;
        self.indices().map(move |index| self.corner + IVec2::new(index as i32 % width, index as i32 / width))
    }

    /// Blows the shape up like a balloon, by solving Poisson's equation inside it. Gives each
    /// covered pixel, in the order of [`Self::pixels`], its normal and its share of the top height.
    pub fn inflate(&self) -> Vec<(Vec3, f32)> {
        let row = self.size.x as usize;
        let inside: Vec<usize> = self.indices().collect();
        let mut field = vec![0.0_f32; self.covered.len()];
        for _ in 0..self.size.min_element() * 2 {
            for &i in &inside {
                let around = field[i - 1] + field[i + 1] + field[i - row] + field[i + row];
                field[i] += 1.7 * ((around + 2.0) / 4.0 - field[i]);
            }
        }
        let top = field.iter().copied().fold(f32::EPSILON, f32::max);
        let surface = |&i: &usize| {
            let slope = Vec2::new(field[i - 1] - field[i + 1], field[i - row] - field[i + row]);
            let height = field[i].max(0.0).sqrt();
            ((slope / 4.0).extend(height).normalize(), field[i] / top)
        };
        inside.iter().map(surface).collect()
    }
}
