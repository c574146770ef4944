//! A fighter on a floor line.

use crate::app::{Workspace, theme};
use crate::panels::canvas::Lens;
use egui::{Color32, Painter, Rect, Vec2, vec2};
use kumite_engine::rules::{Fighter, Picture};
use kumite_runtime::draw::Sprite;

pub fn standing(fighter: &Fighter) -> Option<Picture> {
    *fighter.get(fighter.roles.stand).frames[0].picture
}

/// Shows all of a sprite's art, and this much of the fighter's own space, as large as they fit.
pub fn fitted(room: Rect, workspace: &mut Workspace, sprite: Option<Sprite>, also: Rect) -> Lens {
    let bounds = sprite.and_then(|sprite| workspace.art_bounds(&sprite)).map_or(also, |art| art.union(also));
    let zoom = super::zoom(room.size() - Vec2::splat(16.0), bounds.size());
    Lens { origin: (room.center() - bounds.center().to_vec2() * vec2(zoom, -zoom)).round(), zoom }
}

pub fn paint_through(painter: &Painter, workspace: &mut Workspace, sprite: Option<Sprite>, lens: Lens) {
    painter.hline(painter.clip_rect().x_range(), lens.origin.y, (1.0, theme::FAINT.gamma_multiply(0.4)));
    if let Some(sprite) = &sprite {
        workspace.textures.paint(painter, sprite, lens.origin, lens.scale(), Color32::WHITE);
    }
}

pub fn paint(
    painter: &Painter,
    workspace: &mut Workspace,
    fighter: &Fighter,
    picture: Option<Picture>,
    palette: usize,
) {
    let sprite = picture.map(|picture| Sprite::of(&fighter.art, picture, palette));
    let lens = fitted(painter.clip_rect(), workspace, sprite, Rect::ZERO);
    paint_through(painter, workspace, sprite, lens);
}
