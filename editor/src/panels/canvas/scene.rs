//! What the canvas shows of one frame, and drawing it.

use super::space::{Lens, rect_of};
use super::travel::Travel;
use super::{Aids, HANDLE};
use crate::app::theme;
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};
use kumite_engine::data::{BoxKind, HoldDef};
use kumite_engine::rules::{Action, Expr, Fighter, Frame, Move, Picture};
use kumite_runtime::draw::{Sprite, Textures, paint_box};

const EARLIER: Color32 = Color32::from_rgba_premultiplied(90, 30, 30, 80);
const LATER: Color32 = Color32::from_rgba_premultiplied(25, 55, 95, 80);
const GRID_UNITS: f32 = 10.0;

pub struct Scene<'a> {
    pub fighter: &'a Fighter,
    pub shown: &'a Move,
    pub index: usize,
    pub travel: &'a Travel,
    pub aids: &'a Aids,
    pub lens: Lens,
}

impl<'a> Scene<'a> {
    pub fn frame(&self) -> &'a Frame {
        &self.shown.frames[self.index]
    }

    /// Each box that is shown, with its place among those of its kind.
    pub fn boxes(&self) -> impl Iterator<Item = ((BoxKind, usize), Rect)> {
        let kinds = BoxKind::ALL.iter().copied().rev().filter(|kind| kind.bit() & self.aids.hidden == 0);
        kinds.flat_map(|kind| {
            self.frame().boxes_of(kind).enumerate().map(move |(index, rect)| ((kind, index), rect_of(rect)))
        })
    }

    /// Where the victim is held on this frame.
    pub fn hold(&self) -> Option<&'a HoldDef> {
        let frames = &self.shown.file.frames;
        let released = frames[..self.index]
            .iter()
            .rposition(|frame| frame.release.is_some())
            .map_or(0, |index| index + 1);
        frames[released..=self.index].iter().rev().find_map(|frame| frame.hold.as_ref())
    }

    /// What this frame spawns and where, unless that is only known in a match.
    pub fn spawn(&self) -> Option<(&'a Move, Pos2)> {
        self.frame().actions.iter().find_map(|action| match action {
            Action::Spawn { starts, at: [Expr::Constant(x), Expr::Constant(y)], .. } => {
                Some((self.fighter.get(*starts), pos2(x.to_num(), y.to_num())))
            }
            _ => None,
        })
    }

    /// The ghost's origin.
    pub fn ghost(&self) -> Option<Pos2> {
        self.aids.ghost.then(|| pos2(self.aids.ghost_distance, 0.0) - self.travel.at_frame(self.index))
    }

    fn standing(&self) -> &'a Frame {
        &self.fighter.get(self.fighter.roles.stand).frames[0]
    }

    /// Where another body's origin can be picked up, on screen.
    pub fn figure_rect(&self, origin: Pos2) -> Rect {
        let body = self.standing().boxes_of(BoxKind::Hurt).map(rect_of).reduce(Rect::union);
        self.lens.screen_rect(
            body.unwrap_or(Rect::from_min_size(pos2(-15.0, 0.0), vec2(30.0, 90.0)))
                .translate(origin.to_vec2()),
        )
    }

    fn picture(
        &self,
        painter: &Painter,
        textures: &mut Textures,
        picture: Option<Picture>,
        at: Pos2,
        look: Look,
    ) {
        if let Some(picture) = picture {
            let scale = self.lens.scale() * vec2(if look.mirrored { -1.0 } else { 1.0 }, 1.0);
            textures.paint(
                painter,
                &Sprite::of(&self.fighter.art, picture, look.palette),
                self.lens.screen(at),
                scale,
                look.tint,
            );
        }
    }

    pub fn paint(&self, painter: &Painter, textures: &mut Textures, selected: &[(BoxKind, usize)]) {
        let here = self.travel.at_frame(self.index);
        self.paint_ground(painter, here);
        if self.aids.onion {
            for (other, tint) in [(self.index.wrapping_sub(1), EARLIER), (self.index + 1, LATER)] {
                let (picture, at) = (
                    self.shown.frames.get(other).and_then(|it| *it.picture),
                    self.travel.at_frame(other) - here,
                );
                self.picture(painter, textures, picture, at.to_pos2(), Look { tint, ..Look::OWN });
            }
        }
        if let Some(at) = self.ghost() {
            self.paint_ghost(painter, textures, at);
        }
        let victim = |textures: &mut Textures, front: bool| {
            if let Some(hold) = self.hold().filter(|hold| hold.front == front) {
                let pose = self.fighter.pose(&hold.pose).and_then(|pose| *pose.picture);
                self.picture(
                    painter,
                    textures,
                    pose,
                    hold.at.to_f32().into(),
                    Look { mirrored: !hold.turned, ..Look::OTHER },
                );
            }
        };
        victim(textures, false);
        self.picture(painter, textures, *self.frame().picture, Pos2::ZERO, Look::OWN);
        victim(textures, true);
        if let Some((spawned, at)) = self.spawn() {
            self.picture(painter, textures, *spawned.frames[0].picture, at, Look::OWN);
            for &(kind, rect) in &spawned.frames[0].boxes {
                paint_box(painter, self.lens.screen_rect(rect_of(rect).translate(at.to_vec2())), kind, 0.5);
            }
        }
        if self.aids.path {
            self.paint_path(painter, here);
        }
        for (which, rect) in self.boxes() {
            paint_box(painter, self.lens.screen_rect(rect), which.0, 1.0);
        }
        for (_, rect) in self.boxes().filter(|(which, _)| selected.contains(which)) {
            paint_selected(painter, self.lens.screen_rect(rect));
        }
        cross(painter, self.lens.origin, Color32::WHITE, "");
        self.hold().into_iter().for_each(|hold| {
            cross(painter, self.lens.screen(hold.at.to_f32().into()), theme::ACCENT, "victim")
        });
        self.spawn()
            .into_iter()
            .for_each(|(_, at)| cross(painter, self.lens.screen(at), theme::ACCENT, "spawn"));
    }

    fn paint_ground(&self, painter: &Painter, here: Vec2) {
        let (screen, lens) = (painter.clip_rect(), self.lens);
        painter.rect_filled(screen, 0.0, Color32::from_rgb(78, 81, 92));
        let floor = lens.screen(pos2(0.0, -here.y)).y;
        painter.rect_filled(screen.with_min_y(floor.max(screen.top())), 0.0, Color32::from_rgb(58, 60, 70));
        let seen = Rect::from_two_pos(lens.body(screen.min), lens.body(screen.max));
        let spacing = if lens.zoom < 1.0 { GRID_UNITS * 5.0 } else { GRID_UNITS };
        let lines = |from: f32, to: f32| {
            ((from / spacing).ceil() as i32..=(to / spacing) as i32)
                .map(move |line| (line as f32 * spacing, line % 5 == 0))
        };
        let stroke = |major| Stroke::new(1.0, Color32::from_white_alpha(if major { 16 } else { 6 }));
        for (x, major) in lines(seen.min.x, seen.max.x) {
            painter.vline(lens.screen(pos2(x, 0.0)).x, screen.y_range(), stroke(major));
        }
        for (y, major) in lines(seen.min.y, seen.max.y) {
            painter.hline(screen.x_range(), lens.screen(pos2(0.0, y)).y, stroke(major));
        }
    }

    fn paint_path(&self, painter: &Painter, here: Vec2) {
        let points: Vec<Pos2> =
            self.travel.0.iter().map(|(place, _)| self.lens.screen((*place - here).to_pos2())).collect();
        if points.iter().any(|point| *point != points[0]) {
            for (point, (_, frame)) in points.iter().zip(&self.travel.0) {
                painter.circle_filled(
                    *point,
                    if *frame == self.index { 3.0 } else { 2.0 },
                    theme::phase_color(self.shown.frames[*frame].phase),
                );
            }
            painter.add(Shape::line(points, Stroke::new(1.0, Color32::from_white_alpha(70))));
        }
    }

    fn paint_ghost(&self, painter: &Painter, textures: &mut Textures, at: Pos2) {
        self.picture(
            painter,
            textures,
            *self.standing().picture,
            at,
            Look { tint: Color32::from_white_alpha(120), ..Look::OTHER },
        );
        let placed = |rect: Rect| {
            Rect::from_two_pos(
                pos2(at.x - rect.min.x, at.y + rect.min.y),
                pos2(at.x - rect.max.x, at.y + rect.max.y),
            )
        };
        let hurt: Vec<Rect> =
            self.standing().boxes_of(BoxKind::Hurt).map(|rect| placed(rect_of(rect))).collect();
        hurt.iter().for_each(|&rect| paint_box(painter, self.lens.screen_rect(rect), BoxKind::Hurt, 0.5));
        let strikes = self
            .frame()
            .boxes
            .iter()
            .filter(|(kind, _)| kind.bit() & BoxKind::HITTING != 0)
            .map(|&(_, rect)| rect_of(rect));
        let level = |a: &Rect, b: &Rect| a.min.y < b.max.y && b.min.y < a.max.y;
        let depth = strikes
            .flat_map(|strike| {
                hurt.iter().filter(move |it| level(it, &strike)).map(move |it| strike.max.x - it.min.x)
            })
            .reduce(f32::max);
        let (verdict, color) = match depth {
            None => (String::new(), theme::TEXT),
            Some(depth) if depth > 0.0 => {
                (format!("\nreaches to {:.0}", self.aids.ghost_distance + depth), theme::GOOD)
            }
            Some(depth) => (format!("\n{:.0} short", -depth), theme::WARNING),
        };
        let text = format!("{:.0} away{verdict}", self.aids.ghost_distance);
        painter.text(
            self.lens.screen(at) + vec2(0.0, 6.0),
            Align2::CENTER_TOP,
            text,
            FontId::proportional(11.0),
            color,
        );
    }
}

#[derive(Clone, Copy)]
struct Look {
    mirrored: bool,
    palette: usize,
    tint: Color32,
}

impl Look {
    const OWN: Self = Self { mirrored: false, palette: 0, tint: Color32::WHITE };
    const OTHER: Self = Self { mirrored: true, palette: 1, tint: Color32::WHITE };
}

fn cross(painter: &Painter, at: Pos2, color: Color32, name: &str) {
    for stroke in [Stroke::new(3.0, Color32::BLACK), Stroke::new(1.0, color)] {
        painter.hline(at.x - 6.0..=at.x + 6.0, at.y, stroke);
        painter.vline(at.x, at.y - 6.0..=at.y + 6.0, stroke);
    }
    painter.text(at + vec2(6.0, 3.0), Align2::LEFT_TOP, name, FontId::proportional(11.0), color);
}

pub fn paint_selected(painter: &Painter, rect: Rect) {
    painter.rect_stroke(rect, 0.0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Outside);
    for (x, y) in (0..9).filter(|&place| place != 4).map(|place| (place % 3, place / 3)) {
        let handle =
            Rect::from_center_size(rect.lerp_inside(vec2(x as f32, y as f32) / 2.0), Vec2::splat(HANDLE));
        painter.rect(handle, 0.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK), StrokeKind::Inside);
    }
}
