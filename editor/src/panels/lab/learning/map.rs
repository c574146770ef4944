//! The decision map.

use crate::app::{Workspace, theme};
use crate::lab::learning::{Report, percent};
use egui::ecolor::Hsva;
use egui::{
    Align2, Color32, CursorIcon, FontId, Rect, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};
use kumite_engine::ai::Level;
use kumite_engine::ai::learned::{Bout, Entrant};

const ROW: f32 = 15.0;
/// The room for the healths, on the left.
const GUTTER: f32 = 34.0;
const WIDEST: f32 = 640.0;
/// How many actions a cell's tooltip lists.
const LISTED: usize = 4;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, report: &Report) {
    let about = "Its likeliest choice with both fighters standing: distance across, the opponent's health down. \
                 Brighter is surer. Click a cell to watch a match that starts there.";
    super::section(ui, "Decision map", about);
    let (map, legend) = (&report.map, report.map_legend());
    let color_of = |output: usize| {
        // Steps of the golden ratio keep neighbours in the legend far apart in hue.
        let place = legend.iter().position(|&it| it == output).unwrap_or(0);
        Color32::from(Hsva::new((0.58 + place as f32 * 0.618).fract(), 0.8, 0.7, 1.0))
    };
    let room = vec2(ui.available_width().min(WIDEST), ROW * (map.healths.len() + 1) as f32);
    let (room, response) = ui.allocate_exact_size(room, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Map of decisions"));
    let size = vec2((room.width() - GUTTER) / map.distances.len() as f32, ROW);
    let cell_at = |row: usize, column: usize| {
        Rect::from_min_size(room.min + vec2(GUTTER + column as f32 * size.x, row as f32 * ROW), size)
    };
    let painter = ui.painter_at(room);
    let write =
        |at, align, text: String| painter.text(at, align, text, FontId::proportional(10.5), theme::FAINT);
    for (column, distance) in map.distances.iter().enumerate().step_by(if size.x < 24.0 { 2 } else { 1 }) {
        write(cell_at(map.healths.len(), column).center(), Align2::CENTER_CENTER, distance.to_string());
    }
    for (row, (health, cells)) in map.healths.iter().zip(&map.cells).enumerate() {
        write(cell_at(row, 0).left_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER, format!("{health}%"));
        for (column, cell) in cells.iter().enumerate() {
            let (rect, Some(&(output, chance))) = (cell_at(row, column), cell.chances.first()) else {
                continue;
            };
            painter.rect_filled(
                rect.shrink(0.5),
                0.0,
                theme::WELL.lerp_to_gamma(color_of(output), 0.3 + 0.7 * chance),
            );
            if !response.hover_pos().is_some_and(|pointer| rect.shrink(0.01).contains(pointer)) {
                continue;
            }
            painter.rect_stroke(rect, 0.0, Stroke::new(1.5, Color32::WHITE), StrokeKind::Inside);
            let chances = cell.chances.iter().take(LISTED);
            let lines = chances
                .map(|&(output, chance)| format!("\n{} {}", report.action_name(output), percent(chance)));
            let text =
                format!("At {}, against {health}% health{}", map.distances[column], String::from_iter(lines));
            response.clone().on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(text);
            if response.clicked() {
                let players =
                    [Entrant::Learned(report.trained.brain().clone()), Entrant::Table(Level::Master)];
                let bout = Bout { setup: cell.setup, ..Bout::new(&report.mirror, players, report.plan.seed) };
                super::watch(workspace, "learned", &bout);
            }
        }
    }
    super::legend(ui, legend.iter().map(|&output| (report.action_name(output), color_of(output))));
}
