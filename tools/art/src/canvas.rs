//! One cell's pixels, and cel shading onto them.

use glam::{IVec2, Vec2, Vec3};

use crate::{
    design::Finish,
    mask::{Mask, NEIGHBOURS},
    palette::{BASE, Color, DEEP, Ink, LIGHT, SHADE},
};

/// How far from the origin a picture can reach.
const REACH: i32 = 176;
const TO_THE_LIGHT: Vec3 = Vec3::new(0.45, 0.62, 0.64);
/// Where a piece's shadow falls on what is behind it.
const CAST_SHADOW: [IVec2; 2] = [IVec2::new(0, -2), IVec2::new(-1, -2)];

#[derive(Clone, Copy, Default)]
struct Pixel {
    color: Color,
    /// Which part of the body drew it; 0 for light and smears, which get no outline.
    part: u8,
}

/// How a solid sits among the others.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub part: u8,
    /// Turned from the light, as the far limbs are.
    pub dim: bool,
    /// A joint, and the radius within which no line parts this solid from the same ink.
    pub seam: Option<(Vec2, f32)>,
}

/// Pixels around the origin, y up.
pub struct Canvas(Vec<Pixel>);

impl Canvas {
    pub fn new() -> Self {
        Self(vec![Pixel::default(); (4 * REACH * REACH) as usize])
    }

    fn index(at: IVec2) -> Option<usize> {
        let inside = at.abs().max_element() < REACH;
        inside.then(|| ((at.y + REACH) * 2 * REACH + at.x + REACH) as usize)
    }

    fn pixel(&self, at: IVec2) -> Pixel {
        Self::index(at).map_or_else(Pixel::default, |index| self.0[index])
    }

    fn put(&mut self, at: IVec2, pixel: Pixel) {
        if let Some(index) = Self::index(at) {
            self.0[index] = pixel;
        }
    }

    pub fn repaint(&mut self, at: IVec2, change: impl Fn(Color) -> Color) {
        if let Some(index) = Self::index(at) {
            self.0[index].color = change(self.0[index].color);
        }
    }

    /// Every pixel that is not transparent.
    pub fn painted(&self) -> impl Iterator<Item = (IVec2, Color)> {
        let painted = (0..).zip(&self.0).filter(|(_, p)| p.color != Color::CLEAR);
        painted.map(|(i, p)| (IVec2::new(i % (2 * REACH), i / (2 * REACH)) - REACH, p.color))
    }

    pub fn draw_solid(&mut self, mask: &Mask, ink: Ink, finish: Finish, setting: Setting) {
        let part = if finish == Finish::Glow {
            0
        } else {
            self.part_from_background(mask, ink, setting);
            setting.part
        };
        for (at, (normal, height)) in mask.pixels().zip(mask.inflate()) {
            let lit = normal.dot(TO_THE_LIGHT) - if setting.dim { 0.14 } else { 0.0 };
            let (level, steps) = match finish {
                Finish::Round => (lit, [0.86, 0.42, -0.22]),
                Finish::Soft => (lit, [0.93, 0.1, -1.0]),
                Finish::Glow => (height, [0.76, 0.5, 0.2]),
            };
            let color = ink.tone(steps.iter().filter(|&&step| level < step).count() as u8);
            self.put(at, Pixel { color, part });
        }
    }

    pub fn draw_smear(&mut self, mask: &Mask, ink: Ink) {
        for at in mask.pixels() {
            let inner = NEIGHBOURS.iter().all(|&step| mask.covers(at + step));
            let color = ink.tone(if inner { LIGHT } else { BASE });
            self.put(at, Pixel { color, part: 0 });
        }
    }

    /// Draws a solid's shadow and its line on whatever is already behind it.
    fn part_from_background(&mut self, mask: &Mask, ink: Ink, setting: Setting) {
        let around = |steps: &'static [IVec2]| {
            let near = mask.pixels().flat_map(move |at| steps.iter().map(move |&s| at + s));
            near.filter(|&at| !mask.covers(at))
        };
        let parted = |at: IVec2, behind: Pixel| {
            let same_ink = behind.color.ink_and_tone().is_some_and(|(i, _)| i == ink);
            let seam = setting.seam.filter(|_| same_ink);
            behind.part != 0 && seam.is_none_or(|(joint, r)| joint.distance(at.as_vec2()) > r)
        };
        for at in around(&CAST_SHADOW) {
            let behind = self.pixel(at);
            if parted(at, behind) && behind.part != setting.part {
                self.repaint(at, |color| color.retoned(|tone| tone.max(SHADE)));
            }
        }
        for at in around(&NEIGHBOURS) {
            let behind = self.pixel(at);
            if parted(at, behind) && behind.part == setting.part {
                self.repaint(at, |color| color.retoned(|_| DEEP));
            } else if parted(at, behind) {
                self.repaint(at, |_| Color::OUTLINE);
            }
        }
    }

    /// Draws the dark line around everything solid.
    pub fn outline(&mut self) {
        let solid = self.painted().filter(|&(at, _)| self.pixel(at).part != 0);
        let around = solid.flat_map(|(at, _)| NEIGHBOURS.map(|step| at + step));
        let edge: Vec<_> = around.filter(|&at| self.pixel(at).part == 0).collect();
        for at in edge {
            self.repaint(at, |_| Color::OUTLINE);
        }
    }
}
