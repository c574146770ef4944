//! An animation playing on its origin, beside the shared figure for scale.

use crate::app::theme;
use crate::import::artwork::{Clip, Picture};
use crate::import::plan::{ClipPlan, Plan, USUAL_HEIGHT};
use egui::{
    Align2, Color32, ColorImage, Context, CursorIcon, FontId, Image, Pos2, Rect, Sense, Stroke,
    TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};
use kumite_engine::units::TICKS_PER_SECOND;
use kumite_runtime::Loader;
use kumite_runtime::draw::{Sprite, Textures};
use std::collections::HashMap;
use std::time::Duration;

/// A texture for each picture that has been shown.
#[derive(Default)]
pub struct Pictures(HashMap<u64, TextureHandle>);

impl Pictures {
    fn texture(&mut self, context: &Context, picture: &Picture) -> &TextureHandle {
        self.0.entry(picture.hash).or_insert_with(|| {
            let most = context.input(|input| input.max_texture_side) as u32;
            let (width, height) = picture.pixels.dimensions();
            let pixels = match width.max(height) {
                0 => image::RgbaImage::new(1, 1),
                side if side > most => {
                    image::imageops::thumbnail(&picture.pixels, width.min(most), height.min(most))
                }
                _ => picture.pixels.clone(),
            };
            let size = [pixels.width() as usize, pixels.height() as usize];
            context.load_texture(
                "import",
                ColorImage::from_rgba_unmultiplied(size, &pixels),
                TextureOptions::NEAREST,
            )
        })
    }

    pub fn thumbnail(&mut self, context: &Context, picture: &Picture) -> Image<'static> {
        Image::new(self.texture(context, picture)).fit_to_exact_size(Vec2::splat(96.0))
    }
}

#[derive(Default)]
pub(super) struct Preview {
    pub pictures: Pictures,
    figure: Option<Textures>,
    /// While the cross is dragged, how far it is from where it was, in the art's pixels. The art stays put.
    dragged: Option<Vec2>,
}

/// The frame that shows at this time.
fn playing(clip: &Clip, plan: &ClipPlan, seconds: f64) -> usize {
    let ticks = plan.ticks(clip, &clip.order);
    let total: u64 = ticks.iter().copied().map(u64::from).sum();
    let mut left = (seconds * f64::from(TICKS_PER_SECOND)) as u64 % total.max(1);
    let place =
        ticks.iter().position(|&ticks| left.checked_sub(ticks.into()).map(|rest| left = rest).is_none());
    clip.order[place.unwrap_or(0)]
}

impl Preview {
    /// Gives how far the origin was moved, in the art's pixels, when a drag ends.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        size: Vec2,
        loader: &Loader,
        clip: &Clip,
        plan: &Plan,
        index: usize,
    ) -> Option<[i32; 2]> {
        let (response, painter) = ui.allocate_painter(size, Sense::drag());
        let response = response.accessible_name("Origin cross").on_hover_cursor(CursorIcon::Crosshair);
        let area = response.rect;
        painter.rect_filled(area, 4.0, Color32::from_gray(70));
        let zoom = area.height() / (1.9 * USUAL_HEIGHT);
        let origin = area.lerp_inside([0.42, 0.82]).round();
        painter.hline(area.x_range(), origin.y, Stroke::new(1.0, theme::FAINT));
        self.paint_figure(&painter, loader, pos2(area.right() - 30.0 * zoom, origin.y), zoom);
        let own = &plan.clips[index];
        let frame = playing(clip, own, ui.input(|input| input.time));
        let picture = &clip.frames[frame].picture;
        // The screen's step for one of the art's pixels. It is shown facing right, as it will fight.
        let step = vec2(if plan.faces_left { -1.0 } else { 1.0 }, 1.0) * zoom * plan.scale;
        let art = picture.bounds.from(own.origins[frame]);
        let corner = |x: i32, y: i32| origin + vec2(x as f32, y as f32) * step;
        let uv = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        let placed = Rect::from_min_max(corner(art.left, art.top), corner(art.right, art.bottom));
        painter.image(self.pictures.texture(ui.ctx(), picture).id(), placed, uv, Color32::WHITE);
        for &(kind, bounds) in &clip.frames[frame].boxes {
            let it = bounds.from(own.origins[frame]);
            let outline = Rect::from_two_pos(corner(it.left, it.top), corner(it.right, it.bottom));
            let stroke = Stroke::new(1.0, kumite_runtime::draw::box_style(kind).color);
            painter.rect_stroke(outline, 0.0, stroke, egui::StrokeKind::Inside);
        }
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            self.dragged = Some(((area.clamp(pointer) - origin) / step).round());
        }
        let cross = origin + self.dragged.unwrap_or_default() * step;
        for arm in [vec2(12.0, 0.0), vec2(0.0, 12.0)] {
            painter.line_segment([cross - arm, cross + arm], Stroke::new(2.0, theme::ACCENT));
        }
        let caption = format!("{}, frame {frame}", own.name);
        painter.text(
            area.left_top() + vec2(8.0, 6.0),
            Align2::LEFT_TOP,
            caption,
            FontId::proportional(13.0),
            theme::TEXT,
        );
        ui.ctx().request_repaint_after(Duration::from_millis(16));
        self.dragged.take_if(|_| !response.dragged()).map(|moved| [moved.x as i32, moved.y as i32])
    }

    fn paint_figure(&mut self, painter: &egui::Painter, loader: &Loader, feet: Pos2, zoom: f32) {
        let Ok(figure) = crate::import::write::shared_fighter(loader.game()) else { return };
        let Some(picture) = *figure.get(figure.roles.stand).frames[0].picture else { return };
        let textures = self.figure.get_or_insert_with(|| Textures::new(loader.folder()));
        let sprite = Sprite::of(&figure.art, picture, 0);
        textures.paint(painter, &sprite, feet, vec2(-zoom, -zoom), Color32::from_white_alpha(130));
    }
}
