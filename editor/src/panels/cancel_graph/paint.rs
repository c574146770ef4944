//! How groups, nodes and edges look.

use super::edits::Lists;
use super::graph::{Group, Node, Target};
use crate::app::theme;
use crate::form::chrome;
use egui::emath::TSTransform;
use egui::epaint::CubicBezierShape;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use kumite_engine::rules::Move;

const CLASS_COLORS: [[u8; 3]; 6] =
    [[150, 160, 190], [110, 170, 250], [110, 205, 170], [235, 150, 100], [225, 125, 215], [200, 205, 110]];
/// Smaller text than this is left out.
const SMALLEST_TEXT: f32 = 5.5;
const READABLE_TEXT: f32 = 7.5;
const NAME_SIZE: f32 = 12.0;
const PIP: f32 = 11.0;

pub(super) fn color_of(target: Target) -> Color32 {
    match target {
        Target::Class(class) => {
            let [r, g, b] = CLASS_COLORS[class % CLASS_COLORS.len()];
            Color32::from_rgb(r, g, b)
        }
        Target::Move(_) => theme::TEXT,
    }
}

/// Draws in the graph's own points.
pub(super) struct Pen<'a> {
    pub painter: &'a Painter,
    pub screen_from_graph: TSTransform,
    pub lists: Lists<'a>,
}

impl Pen<'_> {
    /// Gives the width that it took.
    fn text(&self, room: Rect, align: Align2, text: &str, size: f32, color: Color32) -> f32 {
        let (zoom, room) = (self.screen_from_graph.scaling, self.screen_from_graph * room);
        // Each size of font takes room in the atlas, so zooming goes through few.
        let size = (size * zoom * 2.0).round() / 2.0;
        if size < SMALLEST_TEXT {
            return 0.0;
        }
        let galley = chrome::cut_short(self.painter, text, size, color, room.width());
        let place = align.align_size_within_rect(galley.size(), room);
        self.painter.galley(place.min, galley, color);
        place.width() / zoom
    }

    pub fn outline(&self, rect: Rect, stroke: Stroke) {
        self.painter.rect_stroke(self.screen_from_graph * rect, 3.0, stroke, StrokeKind::Inside);
    }

    pub fn group(&self, group: &Group) {
        let class = group.class.map(Target::Class);
        let (name, color) =
            class.map_or(("no class", theme::FAINT), |it| (self.lists.name(it), color_of(it)));
        self.painter.rect_filled(self.screen_from_graph * group.rect, 4.0, theme::PANEL);
        self.outline(group.rect, Stroke::new(1.0, color.gamma_multiply(0.45)));
        let header = group.header().shrink2(vec2(8.0, 0.0));
        let pip = class.map_or(0.0, |class| {
            self.pip(header.left_center() + vec2(PIP / 2.0, 0.0), class);
            PIP + 5.0
        });
        // The names of the classes stay readable when those of the moves no longer are.
        let size = 13.0_f32.max(9.0 / self.screen_from_graph.scaling);
        self.text(header.with_min_x(header.left() + pip), Align2::LEFT_CENTER, name, size, color);
        self.text(header, Align2::RIGHT_CENTER, &group.size.to_string(), 11.0, theme::FAINT);
    }

    /// A class's mark: its place on the ladder, on its colour.
    fn pip(&self, centre: Pos2, target: Target) {
        let rect = Rect::from_center_size(centre, vec2(PIP, PIP));
        if let Target::Class(class) = target {
            self.painter.rect_filled(self.screen_from_graph * rect, 2.0, color_of(target));
            self.text(rect.expand(2.0), Align2::CENTER_CENTER, &(class + 1).to_string(), 9.5, Color32::BLACK);
        } else {
            let radius = 3.0 * self.screen_from_graph.scaling;
            self.painter.circle_stroke(
                self.screen_from_graph * centre,
                radius,
                Stroke::new(1.2, color_of(target)),
            );
        }
    }

    /// A node among hundreds: its name, and a bar in the colour of each class that it cancels into.
    pub fn plain_node(&self, node: &Node, subject: &Move, fill: Color32) {
        let mut mesh = egui::Mesh::default();
        mesh.add_colored_rect(self.screen_from_graph * node.rect, fill);
        let mut room = node.rect.shrink2(vec2(4.0, 0.0));
        for &class in node.targets.iter().filter(|target| matches!(target, Target::Class(_))) {
            room.max.x -= PIP / 2.0;
            let bar =
                Rect::from_center_size(room.right_center() + vec2(PIP / 4.0, 0.0), vec2(PIP / 3.0, PIP));
            mesh.add_colored_rect(self.screen_from_graph * bar, color_of(class));
        }
        self.painter.add(mesh);
        self.text(room, Align2::LEFT_CENTER, &subject.id, NAME_SIZE, theme::TEXT);
    }

    pub fn node(&self, node: &Node, subject: &Move, fill: Color32) {
        self.painter.rect_filled(self.screen_from_graph * node.rect, 3.0, fill);
        let mut room = node.rect.shrink2(vec2(4.0, 0.0));
        let classes = node.targets.iter().filter(|target| matches!(target, Target::Class(_)));
        let any_move = node.targets.iter().find(|target| matches!(target, Target::Move(_)));
        for &target in classes.chain(any_move).rev() {
            self.pip(room.right_center() - vec2(PIP / 2.0, 0.0), target);
            room.max.x -= PIP + 1.0;
        }
        room.min.x += self.text(room, Align2::LEFT_CENTER, &subject.id, NAME_SIZE, theme::TEXT) + 5.0;
        if let Some(input) = subject.file.input.first().filter(|_| room.width() > 20.0) {
            self.text(room, Align2::LEFT_CENTER, input, 10.5, theme::FAINT);
        }
    }

    /// Names a node that is too small to show its own name.
    pub fn tag(&self, node: Rect, name: &str) {
        if NAME_SIZE * self.screen_from_graph.scaling < READABLE_TEXT {
            let galley = self.painter.layout_no_wrap(name.into(), FontId::proportional(11.0), Color32::WHITE);
            let place =
                Align2::CENTER_CENTER.anchor_size(self.screen_from_graph * node.center(), galley.size());
            self.painter.rect(
                place.expand2(vec2(3.0, 1.0)),
                3.0,
                theme::WELL,
                Stroke::new(1.0, theme::FAINT),
                StrokeKind::Outside,
            );
            self.painter.galley(place.min, galley, Color32::WHITE);
        }
    }

    /// An arrow that leaves `from` by the side nearer to `to`. Gives a point on it, on the screen.
    pub fn edge(&self, from: Rect, to: Rect, stroke: Stroke) -> Pos2 {
        let ((start, out), (end, back)) = if to.left() >= from.right() {
            ((from.right_center(), 1.0), (to.left_center(), -1.0))
        } else if to.right() <= from.left() {
            ((from.left_center(), -1.0), (to.right_center(), 1.0))
        } else {
            let apart = vec2(0.0, if from == to { 5.0 } else { 0.0 });
            ((from.right_center() - apart, 1.0), (to.right_center() + apart, 1.0))
        };
        let reach = if out == back { (30.0 + (end.y - start.y).abs() / 8.0).min(62.0) } else { 44.0 };
        let points = [
            start,
            start + vec2(out * reach, 0.0),
            end + vec2(back * reach, 0.0),
            end + vec2(back * 5.0, 0.0),
        ];
        let points = points.map(|point| self.screen_from_graph * point);
        let curve = CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, stroke);
        let middle = curve.sample(0.5);
        self.painter.add(curve);
        let head = [vec2(0.0, 0.0), vec2(back * 7.0, back * -3.5), vec2(back * 7.0, back * 3.5)];
        let head = head.map(|corner| self.screen_from_graph * (end + corner));
        self.painter.add(Shape::convex_polygon(head.to_vec(), stroke.color, Stroke::NONE));
        middle
    }
}
