//! Where a picture's corners fall about its body's origin.

use egui::{Vec2, vec2};
use kumite_engine::data::{Blend, Color, Filter};
use kumite_engine::rules::{Art, Cell, Picture, Sheet};
use kumite_engine::{Match, Rules, sim::At};

/// A picture with everything that is needed to draw it.
#[derive(Clone, Copy)]
pub struct Sprite<'a> {
    pub image: &'a str,
    pub cell: Cell,
    pub key: Option<Color>,
    pub palette: &'a [Color],
    pub filter: Filter,
    pub blend: Blend,
    pub opacity: f32,
    /// The cell's top left, from the body's origin, in world units with x forward and y up.
    pub corner: Vec2,
    /// The world's step for one pixel to the right, and for one pixel down.
    pub axes: [Vec2; 2],
}

impl<'a> Sprite<'a> {
    /// `palette` counts from 0, and wraps round.
    pub fn of(art: &'a Art, picture: Picture, palette: usize) -> Self {
        let sheet = art.sheet(picture.sheet);
        let palette = art.palettes.get(palette % art.palettes.len().max(1)).filter(|_| sheet.takes_palette);
        Self { palette: palette.map_or(&[], |it| &it.colors), ..Self::of_sheet(sheet, picture) }
    }

    /// In the image's own colours.
    pub fn of_sheet(sheet: &'a Sheet, picture: Picture) -> Self {
        let cell = sheet.cells.get(picture.cell);
        let turn = egui::emath::Rot2::from_angle(picture.rotate.to_radians());
        let across = if sheet.faces_left { -sheet.scale } else { sheet.scale };
        let axes =
            [turn * vec2(across * picture.scale[0], 0.0), turn * vec2(0.0, -sheet.scale * picture.scale[1])];
        Self {
            image: &sheet.image,
            cell,
            key: sheet.key,
            palette: &[],
            filter: sheet.filter,
            blend: picture.blend,
            opacity: picture.opacity,
            corner: Vec2::from(picture.offset) - axes[0] * cell.origin[0] - axes[1] * cell.origin[1],
            axes,
        }
    }

    /// A whole image of this size, standing on its bottom centre.
    pub fn of_image(image: &'a str, [width, height]: [u32; 2], scale: f32, filter: Filter) -> Self {
        Self {
            image,
            cell: Cell { rect: [0, 0, width, height], origin: [0.0; 2], rotated: false },
            key: None,
            palette: &[],
            filter,
            blend: Blend::Normal,
            opacity: 1.0,
            corner: vec2(-(width as f32) / 2.0, height as f32) * scale,
            axes: [vec2(scale, 0.0), vec2(0.0, -scale)],
        }
    }

    /// What a body shows: its frame's picture, or its own version of the pose that it is held in.
    pub fn of_body(rules: &'a Rules, state: &Match, at: At, palette: usize) -> Option<Self> {
        let (fighter, holder) = (&rules.fighters[at.slot], at.slot.other());
        let pose = state.sides[holder].hold.filter(|_| at.is_fighter()).and_then(|hold| hold.placement.pose);
        let posed = pose.and_then(|pose| *fighter.pose(rules.fighters[holder].pose_name(pose))?.picture);
        Some(Self::of(&fighter.art, posed.or(*state.frame_of(rules, at).picture)?, palette))
    }

    /// The cell's top left, top right, bottom right and bottom left.
    pub fn corners(&self) -> [Vec2; 4] {
        let [across, down] = [0, 1].map(|axis| self.axes[axis] * self.cell.rect[2 + axis] as f32);
        [self.corner, self.corner + across, self.corner + across + down, self.corner + down]
    }
}
