//! A move's frames as images, with no window.

use super::{Sprite, Textures, box_style};
use anyhow::{Context, Result, ensure};
use egui::{Pos2, Rect, Vec2, pos2, vec2};
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Pixel, Rgba, RgbaImage};
use kumite_engine::data::BoxKind;
use kumite_engine::limits;
use kumite_engine::rules::{Fighter, Frame, Move};
use kumite_engine::units::TICKS_PER_SECOND;
use std::io::Write;

/// The most pixels in all the frames of one film together.
const MOST_PIXELS: f32 = (4 * limits::IMAGE_PIXELS) as f32;

/// One image for each frame of a move, all of one size, with the ticks that each lasts.
pub struct Film(pub Vec<(RgbaImage, u32)>);

/// Draws a move facing right, on transparency, at one pixel for each pixel of its art.
pub fn film_move(textures: &mut Textures, fighter: &Fighter, filmed: &Move, boxes: bool) -> Result<Film> {
    let sprite_of = |frame: &Frame| frame.picture.map(|picture| Sprite::of(&fighter.art, picture, 0));
    let unit = filmed
        .frames
        .iter()
        .find_map(|frame| *frame.picture)
        .map_or(1.0, |it| fighter.art.sheet(it.sheet).scale);
    let to_pixels = |world: Vec2| pos2(world.x / unit, -world.y / unit);
    let boxes_of = |frame: &Frame| {
        let shown = frame.boxes.iter().rev().filter(|_| boxes);
        let corner = |corner: kumite_engine::Vec2| to_pixels(corner.to_f32().into());
        shown
            .map(|&(kind, rect)| (kind, Rect::from_two_pos(corner(rect.min), corner(rect.max))))
            .collect::<Vec<_>>()
    };
    let mut bounds = Rect::NOTHING;
    for frame in &filmed.frames {
        sprite_of(frame)
            .into_iter()
            .flat_map(|it| it.corners())
            .for_each(|corner| bounds.extend_with(to_pixels(corner)));
        bounds = boxes_of(frame).into_iter().fold(bounds, |bounds, (_, rect)| bounds.union(rect));
    }
    let bounds =
        if bounds.is_positive() { bounds } else { Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0)) };
    // Arithmetic leaves a whole size a hair over, which must not add a column.
    let size = (bounds.size() - Vec2::splat(0.01)).ceil().max(Vec2::splat(1.0));
    ensure!(
        size.x * size.y * filmed.frames.len() as f32 <= MOST_PIXELS,
        "the pictures would be {} by {} each, which is too large",
        size.x,
        size.y
    );
    let frames = filmed.frames.iter().map(|frame| {
        let mut canvas = RgbaImage::new(size.x as u32, size.y as u32);
        if let Some(sprite) = sprite_of(frame) {
            let pixels =
                textures.pixels(sprite.image).with_context(|| format!("cannot decode `{}`", sprite.image))?;
            let corner = to_pixels(sprite.corner) - bounds.min;
            let axes = sprite.axes.map(|axis| to_pixels(axis).to_vec2());
            stamp(
                &mut canvas,
                &pixels.cut(sprite.cell, sprite.key, sprite.palette),
                corner,
                axes,
                sprite.opacity,
            );
        }
        for (kind, rect) in boxes_of(frame) {
            outline(&mut canvas, rect.translate(-bounds.min.to_vec2()), kind);
        }
        Ok((canvas, frame.ticks.to_num()))
    });
    frames.collect::<Result<_>>().map(Film)
}

/// Copies the nearest pixel, so that art which is not turned or scaled comes out exactly.
fn stamp(canvas: &mut RgbaImage, sprite: &RgbaImage, corner: Vec2, [across, down]: [Vec2; 2], opacity: f32) {
    let area = across.x * down.y - across.y * down.x;
    for (x, y, pixel) in canvas.enumerate_pixels_mut() {
        let from = vec2(x as f32 + 0.5, y as f32 + 0.5) - corner;
        let (u, v) =
            ((from.x * down.y - from.y * down.x) / area, (across.x * from.y - across.y * from.x) / area);
        if let Some(&Rgba([r, g, b, a])) =
            sprite.get_pixel_checked(u as u32, v as u32).filter(|_| u >= 0.0 && v >= 0.0)
        {
            *pixel = Rgba([r, g, b, (f32::from(a) * opacity).round() as u8]);
        }
    }
}

fn outline(canvas: &mut RgbaImage, rect: Rect, kind: BoxKind) {
    let style = box_style(kind);
    let [r, g, b, _] = style.color.to_array();
    let [left, top, right, bottom] =
        [rect.left(), rect.top(), rect.right(), rect.bottom()].map(|edge| edge.round() as u32);
    for y in top..bottom.min(canvas.height()) {
        for x in left..right.min(canvas.width()) {
            let on_edge = x == left || y == top || x + 1 == right || y + 1 == bottom;
            let in_dash = style.dashes.is_none_or(|[dash, gap]| (x + y) as f32 % (dash + gap) < dash);
            let pixel = canvas.get_pixel_mut(x, y);
            if on_edge && in_dash {
                *pixel = Rgba([r, g, b, 255]);
            } else if pixel[3] == 255 {
                // A GIF has no half transparency, so only the sprite is tinted.
                pixel.blend(&Rgba([r, g, b, (style.fill() * 255.0) as u8]));
                pixel[3] = 255;
            }
        }
    }
}

impl Film {
    /// A looping GIF at the move's own speed.
    pub fn write_gif(self, to: impl Write) -> Result<()> {
        let mut encoder = GifEncoder::new_with_speed(to, 10);
        encoder.set_repeat(Repeat::Infinite)?;
        let (mut ticks, mut written) = (0, 0);
        for (image, lasts) in self.0 {
            // A GIF counts hundredths, and browsers slow down any delay below two. The error is not let build up.
            ticks += lasts;
            let hundredths =
                ((ticks * 100 + TICKS_PER_SECOND / 2) / TICKS_PER_SECOND).saturating_sub(written).max(2);
            written += hundredths;
            encoder.encode_frame(image::Frame::from_parts(
                image,
                0,
                0,
                Delay::from_numer_denom_ms(hundredths * 10, 1),
            ))?;
        }
        Ok(())
    }
}
