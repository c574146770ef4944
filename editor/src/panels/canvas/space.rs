//! The canvas's two spaces. *Body* space is a fighter's: units from its origin, x forward and y up.

use egui::{Pos2, Rect, Vec2, pos2, vec2};
use kumite_engine::Fix;
use kumite_engine::data::{Area, BoxKind, Decimal, Exactly, Point};
use kumite_engine::rules::Frame;

/// From body space to the screen.
#[derive(Clone, Copy)]
pub struct Lens {
    pub origin: Pos2,
    pub zoom: f32,
}

impl Lens {
    pub fn scale(self) -> Vec2 {
        vec2(self.zoom, -self.zoom)
    }

    pub fn screen(self, body: Pos2) -> Pos2 {
        self.origin + body.to_vec2() * self.scale()
    }

    pub fn body(self, screen: Pos2) -> Pos2 {
        ((screen - self.origin) / self.scale()).to_pos2()
    }

    pub fn screen_rect(self, body: Rect) -> Rect {
        Rect::from_two_pos(self.screen(body.min), self.screen(body.max))
    }
}

pub fn rect_of(rect: kumite_engine::Rect) -> Rect {
    Rect::from_min_max(rect.min.to_f32().into(), rect.max.to_f32().into())
}

/// To a hundredth, which is finer than any art and keeps a file readable.
fn decimal(value: f32) -> Decimal {
    let limit = f64::from(kumite_engine::limits::DISTANCE);
    Decimal(Fix::saturating_from_num(((f64::from(value) * 100.0).round() / 100.0).clamp(-limit, limit)))
}

pub fn point_of(point: Pos2) -> Point {
    Exactly([decimal(point.x), decimal(point.y)])
}

/// None for a rectangle with no area, which is no box.
pub fn area_of(rect: Rect) -> Option<Area> {
    Some(Exactly([rect.min.x, rect.min.y, rect.width(), rect.height()].map(decimal)))
        .filter(|it| it.0[2].0 > 0 && it.0[3].0 > 0)
}

pub fn areas(frame: &Frame, kind: BoxKind) -> Vec<Area> {
    frame.boxes_of(kind).map(Area::from).collect()
}

pub fn snap(point: Pos2, step: f32) -> Pos2 {
    pos2((point.x / step).round() * step, (point.y / step).round() * step)
}

pub fn snapped(rect: Rect, step: f32) -> Rect {
    Rect::from_two_pos(snap(rect.min, step), snap(rect.max, step))
}
