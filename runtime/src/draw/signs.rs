//! The signs that explain a fight, in training and in the editor: arrows, and the frame meter's cells.

use egui::{Color32, Painter, Pos2, Rect, Stroke, vec2};
use kumite_engine::analysis::{Activity, MeterCell};
use kumite_engine::data::Phase;

/// An arrow for a numpad direction, or a dot for neutral.
pub fn paint_direction(painter: &Painter, centre: Pos2, radius: f32, numpad: u8, color: Color32) {
    if numpad == 5 {
        painter.circle_filled(centre, radius * 0.3, color.gamma_multiply(0.6));
        return;
    }
    let way =
        vec2(f32::from((numpad - 1) % 3) - 1.0, 1.0 - f32::from((numpad - 1) / 3)).normalized() * radius;
    let stroke = Stroke::new(radius * 0.3, color);
    let [left, right] = [0.8, -0.8].map(|side| centre + way.rot90() * side + way * 0.1);
    painter.line_segment([centre - way, centre + way * 0.8], stroke);
    painter.line(vec![left, centre + way * 0.9, right], stroke);
}

pub fn phase_color(phase: Option<Phase>) -> Color32 {
    match phase {
        Some(Phase::Startup) => Color32::from_rgb(58, 160, 120),
        Some(Phase::Active) => Color32::from_rgb(214, 64, 84),
        Some(Phase::Recovery) => Color32::from_rgb(62, 118, 200),
        None => Color32::from_rgb(92, 95, 110),
    }
}

/// A colour, and how much of a cell's height is filled, so that colour is never the only sign.
pub fn activity_look(activity: Activity) -> (Color32, f32) {
    match activity {
        Activity::Free => (Color32::from_rgb(50, 52, 62), 0.2),
        Activity::Startup => (phase_color(Some(Phase::Startup)), 0.7),
        Activity::Active => (phase_color(Some(Phase::Active)), 1.0),
        Activity::Recovery => (phase_color(Some(Phase::Recovery)), 0.45),
        Activity::Busy => (phase_color(None), 0.45),
        Activity::Stun => (Color32::from_rgb(225, 195, 80), 1.0),
        Activity::BlockStun => (Color32::from_rgb(170, 140, 220), 0.7),
        Activity::Down => (Color32::from_rgb(165, 125, 80), 0.3),
    }
}

/// A white band along the top marks a tick of invulnerability.
pub fn paint_meter_cell(painter: &Painter, rect: Rect, cell: MeterCell) {
    let (color, height) = activity_look(cell.activity);
    painter.rect_filled(rect.with_min_y(rect.bottom() - rect.height() * height), 0.0, color);
    if cell.invulnerable {
        let band = Rect::from_min_size(rect.min, vec2(rect.width() + 1.0, rect.height() / 5.0));
        painter.rect_filled(band.with_max_y(band.bottom() + 1.0), 0.0, Color32::BLACK);
        painter.rect_filled(band, 0.0, Color32::WHITE);
    }
}
