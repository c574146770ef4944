//! A fighter outside a match: its face, and its whole figure.

use super::{Sprite, Textures};
use egui::{Color32, Painter, Pos2, Rect, vec2};
use kumite_engine::data::Filter;
use kumite_engine::rules::{Fighter, MoveId};
use kumite_engine::{Facing, Rules};

/// How tall it stands, in world units.
pub fn height_of(fighter: &Fighter) -> f32 {
    let boxes = &fighter.get(fighter.roles.stand).frames[0].boxes;
    boxes.iter().map(|(_, rect)| rect.max.y.to_num()).fold(1.0, f32::max)
}

/// How tall the taller of a match's two stands.
pub fn tallest_in(rules: &Rules) -> f32 {
    rules.fighters.iter().map(|fighter| height_of(fighter)).fold(1.0, f32::max)
}

/// The image that [`paint_portrait`] needs.
pub fn portrait_image(fighter: &Fighter) -> Option<&String> {
    let standing =
        || Some(&fighter.art.sheet(fighter.get(fighter.roles.stand).frames[0].picture.0?.sheet).image);
    fighter.art.portrait.as_ref().or_else(standing)
}

/// Its portrait, or else the head and shoulders of its standing picture.
pub fn paint_portrait(
    painter: &Painter,
    textures: &mut Textures,
    frame: Rect,
    (fighter, palette): (&Fighter, usize),
    facing: Facing,
) {
    let stand = &fighter.get(fighter.roles.stand).frames[0];
    let Some(body) = stand.picture.map(|picture| Sprite::of(&fighter.art, picture, palette)) else { return };
    let (painter, side) = (painter.with_clip_rect(frame), frame.height());
    let scale = vec2(facing as i32 as f32, -1.0) * side;
    match fighter.art.portrait.as_ref().and_then(|path| Some((path, textures.size(path)?))) {
        Some((path, size)) => {
            let filter = if size[1] as f32 * 2.0 <= side { body.filter } else { Filter::Linear };
            let sprite = Sprite::of_image(path, size, 1.0 / size[0].max(size[1]) as f32, filter);
            let sprite = Sprite { palette: body.palette, ..sprite };
            textures.paint(&painter, &sprite, frame.center_bottom(), scale, Color32::WHITE);
        }
        None => {
            let feet = frame.center_top() + vec2(0.0, 2.06 * side);
            textures.paint(&painter, &body, feet, scale * 1.875 / height_of(fighter), Color32::WHITE);
        }
    }
}

/// A fighter playing a move on the spot.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub fighter: &'a Fighter,
    pub palette: usize,
    pub doing: MoveId,
    /// How long it has been at it. Standing goes round; any other move stays on its last frame.
    pub ticks: u32,
    pub facing: Facing,
}

impl<'a> Figure<'a> {
    pub fn standing(fighter: &'a Fighter, palette: usize, ticks: u32, facing: Facing) -> Self {
        Self { fighter, palette, doing: fighter.roles.stand, ticks, facing }
    }

    /// `scale` is in points for each world unit.
    pub fn paint(self, painter: &Painter, textures: &mut Textures, feet: Pos2, scale: f32) {
        let doing = self.fighter.get(self.doing);
        let loops = self.doing == self.fighter.roles.stand;
        let frame = doing.frame_at(if loops { self.ticks % doing.ticks.max(1) } else { self.ticks });
        if let Some(picture) = *doing.frames[frame].picture {
            let sprite = Sprite::of(&self.fighter.art, picture, self.palette);
            let scale = vec2(self.facing as i32 as f32, -1.0) * scale;
            textures.paint(painter, &sprite, feet, scale, Color32::WHITE);
        }
    }
}
