//! Small pictures of sprites, cropped to their art so that a roomy cell does not shrink them.

use crate::app::Workspace;
use egui::{Color32, Painter, Rect, vec2};
use kumite_engine::rules::{Art, Picture};
use kumite_runtime::draw::Sprite;

/// Mid grey, on which both dark and light art show.
pub const BACKING: Color32 = Color32::from_rgb(78, 81, 92);

/// A narrow `rect` cuts the picture's sides off rather than make it tiny.
pub fn paint(painter: &Painter, rect: Rect, workspace: &mut Workspace, art: &Art, picture: Picture) {
    let sprite = Sprite::of(art, Picture::plain(picture.sheet, picture.cell), 0);
    let Some(crop) = workspace.art_bounds(&sprite) else { return };
    let scale = (rect.height() / crop.height()).min(rect.width().max(rect.height()) / crop.width());
    let scale = vec2(scale, -scale);
    let origin = rect.center() - crop.center().to_vec2() * scale;
    workspace.textures.paint(&painter.with_clip_rect(rect), &sprite, origin, scale, Color32::WHITE);
}
