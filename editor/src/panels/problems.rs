//! Every error and warning, each a click away from its cause.

use crate::app::{Command, Workspace, theme};
use crate::plural::counted;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Color32, CursorIcon, FontId, Layout, Pos2, Role, ScrollArea, Sense, Shape, Stroke, TextFormat,
};
use egui::{Ui, WidgetInfo, vec2};
use kumite_engine::Diagnostic;

const ROW: f32 = 34.0;
const TEXT_LEFT: f32 = 22.0;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let game = workspace.game();
    let (problems, errors) = (&game.diagnostics, game.errors().count());
    ui.horizontal(|ui| {
        ui.strong("Problems");
        let warnings = problems.len() - errors;
        ui.colored_label(
            theme::FAINT,
            format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")),
        );
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.small_button("Hide").accessible_name("Hide problems").clicked() {
                workspace.run(Command::ToggleProblems);
            }
        });
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    let list = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(ROW);
    list.show_rows(ui, ROW, problems.len(), |ui, rows| {
        for problem in &problems[rows] {
            if row(ui, problem) {
                workspace.selection.open_problem(problem);
                ui.ctx().request_repaint();
            }
        }
    });
}

/// The cause over the place and the fix. Says whether it was clicked.
fn row(ui: &mut Ui, problem: &Diagnostic) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    let (place, Diagnostic { message, fix, .. }) = (problem.place(), problem);
    let severity = if problem.is_error() { "Error" } else { "Warning" };
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Link, true, format!("{severity} at {place}: {message}; {fix}"))
    });
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 2.0, ui.visuals().widgets.inactive.bg_fill);
    }
    ui.painter().add(badge(problem, rect.min + vec2(10.0, 9.0)));
    let line = |top: f32, parts: &[(&str, f32, Color32)]| {
        let wrap = TextWrapping::truncate_at_width(rect.width() - TEXT_LEFT);
        let mut job = LayoutJob { wrap, ..LayoutJob::default() };
        for &(text, size, color) in parts {
            let gap = if job.text.is_empty() { 0.0 } else { 10.0 };
            job.append(text, gap, TextFormat::simple(FontId::proportional(size), color));
        }
        ui.painter().galley(rect.min + vec2(TEXT_LEFT, top), ui.painter().layout_job(job), theme::TEXT);
    };
    line(1.0, &[(message, 13.0, theme::TEXT)]);
    line(17.0, &[(&place, 11.5, theme::FAINT), (fix, 11.5, theme::GOOD)]);
    let response = response.on_hover_ui(|ui| {
        ui.add(egui::Label::new(egui::RichText::new(problem.to_string()).monospace()).extend());
    });
    response.on_hover_cursor(CursorIcon::PointingHand).clicked()
}

/// A disc for an error, and a triangle for a warning.
fn badge(problem: &Diagnostic, centre: Pos2) -> Shape {
    if problem.is_error() {
        return Shape::circle_filled(centre, 4.5, theme::ERROR);
    }
    let corners = [vec2(0.0, -5.0), vec2(5.0, 4.0), vec2(-5.0, 4.0)].map(|corner| centre + corner);
    Shape::convex_polygon(corners.to_vec(), theme::WARNING, Stroke::NONE)
}
