//! How each kind of box looks. Kinds differ by outline and by letter as well as by colour.

use egui::{Align2, Color32, FontId, Painter, Rect, Shape, Stroke, StrokeKind, vec2};
use kumite_engine::data::BoxKind;

#[derive(Clone, Copy)]
pub struct BoxStyle {
    pub color: Color32,
    /// The lengths of a dash and a gap; none for an unbroken line.
    pub dashes: Option<[f32; 2]>,
    pub width: f32,
    pub letter: &'static str,
    /// The corner that its letter sits in, so that boxes which coincide can be told apart.
    corner: Align2,
}

pub fn box_style(kind: BoxKind) -> BoxStyle {
    let ([r, g, b], dashes, letter, corner) = match kind {
        BoxKind::Attack => ([255, 70, 70], None, "A", Align2::RIGHT_TOP),
        BoxKind::Projectile => ([255, 150, 40], Some([10.0, 3.0]), "Pr", Align2::RIGHT_TOP),
        BoxKind::Throw => ([235, 90, 255], Some([5.0, 3.0]), "T", Align2::RIGHT_TOP),
        BoxKind::Pursuit => ([255, 120, 160], Some([2.0, 2.0]), "Pu", Align2::RIGHT_TOP),
        BoxKind::Parry => ([70, 235, 235], Some([14.0, 5.0]), "Pa", Align2::RIGHT_TOP),
        BoxKind::Hurt => ([80, 150, 255], None, "H", Align2::LEFT_TOP),
        BoxKind::ProjectileHurt => ([170, 200, 255], Some([10.0, 3.0]), "Ph", Align2::LEFT_BOTTOM),
        BoxKind::Throwable => ([190, 160, 255], Some([5.0, 5.0]), "Tb", Align2::RIGHT_BOTTOM),
        BoxKind::Juggle => ([110, 225, 120], Some([14.0, 4.0]), "J", Align2::LEFT_TOP),
        BoxKind::Push => ([240, 220, 90], Some([2.0, 3.0]), "P", Align2::LEFT_BOTTOM),
    };
    BoxStyle {
        color: Color32::from_rgb(r, g, b),
        dashes,
        width: if kind.reaches_out() { 2.0 } else { 1.0 },
        letter,
        corner,
    }
}

impl BoxStyle {
    /// Bodies overlap everything, so only what reaches out is filled strongly.
    pub(super) fn fill(&self) -> f32 {
        if self.width > 1.0 {
            0.3
        } else if self.dashes.is_none() {
            0.14
        } else {
            0.04
        }
    }
}

/// `strength` is 1 for a box in full, and less for a ghost of one.
pub fn paint_box(painter: &Painter, rect: Rect, kind: BoxKind, strength: f32) {
    let style = box_style(kind);
    let color = style.color.gamma_multiply(strength);
    let stroke = Stroke::new(style.width, color);
    painter.rect_filled(rect, 0.0, color.gamma_multiply(style.fill()));
    // A dark line beneath keeps the outline readable over any art.
    let shade = Color32::from_black_alpha(150).gamma_multiply(strength);
    painter.rect_stroke(rect.expand(0.5), 0.0, Stroke::new(style.width + 1.0, shade), StrokeKind::Inside);
    match style.dashes {
        None => drop(painter.rect_stroke(rect, 0.0, stroke, StrokeKind::Inside)),
        Some([dash, gap]) => {
            // A huge box would otherwise be thousands of dashes that nobody sees.
            let edge = rect.shrink(style.width / 2.0).intersect(painter.clip_rect().expand(8.0));
            let corners =
                [edge.left_top(), edge.right_top(), edge.right_bottom(), edge.left_bottom(), edge.left_top()];
            if edge.is_positive() {
                painter.extend(Shape::dashed_line(&corners, stroke, dash, gap));
            }
        }
    }
    if rect.width() > 22.0 && rect.height() > 15.0 {
        let at = style.corner.pos_in_rect(&rect.shrink2(vec2(3.0, 2.0)));
        let letter = painter.layout_no_wrap(style.letter.into(), FontId::monospace(9.0), color);
        let place = style.corner.anchor_size(at, letter.size());
        painter.rect_filled(place.expand2(vec2(1.0, 0.0)), 1.0, shade);
        painter.galley(place.min, letter, color);
    }
}
