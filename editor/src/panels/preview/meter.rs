//! The frame meter: a row for each player, a cell for each tick that counts.

use super::bout::Bout;
use crate::app::theme;
use egui::{Align, Align2, Color32, FontId, Label, Layout, Rect, RichText, Role, Sense, Stroke, Ui};
use egui::{WidgetInfo, pos2, vec2};
use kumite_engine::Slot;
use kumite_engine::analysis::{Activity, Advantage, MeterCell, MeterColumn, doing};
use kumite_runtime::draw::{activity_look, paint_meter_cell};
use kumite_runtime::review::Review;

const ROW: f32 = 15.0;
/// The strip under a row's cells in which each stretch is named and counted.
const CAPTION: f32 = 12.0;
const CELL_WIDTHS: std::ops::RangeInclusive<f32> = 4.0..=9.0;

fn caption(activity: Activity) -> &'static str {
    match activity {
        Activity::Free | Activity::Busy => "",
        Activity::Startup => "S",
        Activity::Active => "A",
        Activity::Recovery => "R",
        Activity::Stun => "Stun ",
        Activity::BlockStun => "Block ",
        Activity::Down => "Down ",
    }
}

pub(super) fn show(ui: &mut Ui, bout: &mut Bout, review: &Review) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        let columns = in_view(&review.columns, bout.now(), ui.available_width());
        for slot in Slot::BOTH {
            headline(ui, bout, review, slot);
            row(ui, bout, columns, slot);
        }
    });
}

/// As many as fit, with the tick on screen among them. They turn by half pages, to keep still under the pointer.
fn in_view(columns: &[MeterColumn], now: u32, width: f32) -> &[MeterColumn] {
    let fit = ((width / CELL_WIDTHS.start()) as usize).max(2);
    let cursor = columns.partition_point(|column| *column.ticks.end() < now);
    let turns = (cursor + 1).saturating_sub(fit).div_ceil(fit / 2);
    let first = (turns * (fit / 2)).min(columns.len().saturating_sub(fit));
    &columns[first..columns.len().min(first + fit)]
}

fn headline(ui: &mut Ui, bout: &Bout, review: &Review, slot: Slot) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 16.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            if let Some(Advantage { blocked, ticks, .. }) = review.advantage.filter(|it| it.attacker == slot)
            {
                let color = [theme::ERROR, theme::TEXT, theme::GOOD][(ticks.signum() + 1) as usize];
                ui.colored_label(color, format!("{ticks:+} on {}", if blocked { "block" } else { "hit" }))
                    .on_hover_text(
                        "The victim's first free tick minus the attacker's, if nothing more is pressed",
                    );
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let state = review.moment(bout.now()).map(|moment| doing(moment, slot)).unwrap_or_default();
                ui.add(Label::new(RichText::new(format!("{slot:?}  {state}")).size(11.5)).truncate());
            });
        },
    );
}

fn row(ui: &mut Ui, bout: &mut Bout, columns: &[MeterColumn], slot: Slot) {
    let (room, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW + CAPTION), Sense::click_and_drag());
    let width = (room.width() / columns.len().max(1) as f32).clamp(*CELL_WIDTHS.start(), *CELL_WIDTHS.end());
    let rect_of = |index: usize| {
        Rect::from_min_size(room.min + vec2(index as f32 * width, 0.0), vec2(width - 1.0, ROW))
    };
    let column_at =
        |x: f32| columns.get((((x - room.left()) / width) as usize).min(columns.len().saturating_sub(1)));
    // A drag that turned the page would run away with the pointer.
    let turns_pages = (columns.len() + 1) as f32 * width > room.width() && width == *CELL_WIDTHS.start();
    let pointed =
        response.interact_pointer_pos().filter(|_| response.clicked() || response.dragged() && !turns_pages);
    if let Some(column) = pointed.and_then(|at| column_at(at.x)) {
        bout.go_to(*column.ticks.start());
    }
    let painter = ui.painter_at(room.expand(2.0));
    painter.rect_filled(Rect::from_min_size(room.min, vec2(room.width(), ROW)), 0.0, theme::WELL);
    for (index, column) in columns.iter().enumerate() {
        paint_meter_cell(&painter, rect_of(index), column.cells[slot]);
    }
    let (mut first, mut taken, mut summary) = (0, room.left(), Vec::new());
    for run in columns.chunk_by(|a, b| a.cells[slot].activity == b.cells[slot].activity) {
        let activity = run[0].cells[slot].activity;
        let ((color, _), name) = (activity_look(activity), caption(activity));
        let left = rect_of(first).left();
        first += run.len();
        summary.push(format!("{} {}", activity.word(), run.len()));
        if activity != Activity::Free && taken < left + run.len() as f32 * width {
            let (at, text) = (pos2(left.max(taken), room.top() + ROW), format!("{name}{}", run.len()));
            let color = color.lerp_to_gamma(Color32::WHITE, 0.4);
            taken = painter.text(at, Align2::LEFT_TOP, text, FontId::proportional(10.5), color).right() + 3.0;
        }
    }
    if let Some(cursor) = columns.iter().position(|column| column.ticks.contains(&bout.now())) {
        painter.rect_stroke(
            rect_of(cursor),
            0.0,
            Stroke::new(1.5, Color32::WHITE),
            egui::StrokeKind::Outside,
        );
    }
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("{slot:?} frame meter: {}", summary.join(", ")))
    });
    if let Some(column) = response.hover_pos().and_then(|at| column_at(at.x)) {
        let MeterCell { activity, invulnerable } = column.cells[slot];
        let frozen = column.ticks.end() - column.ticks.start();
        let mut text = format!("Tick {}: {}", column.ticks.start(), activity.word());
        text.extend(invulnerable.then_some(", invulnerable"));
        text.extend((frozen > 0).then(|| format!(", then frozen for {frozen}")));
        response.on_hover_text_at_pointer(text);
    }
}
