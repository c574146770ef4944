//! Why the exchange went as it did. The reasons for the tick on screen stand out.

use super::bout::Bout;
use crate::app::theme;
use egui::{Align, Color32, Frame, Label, Layout, Margin, RichText, ScrollArea, Sense, Ui, vec2};
use kumite_engine::analysis::{Reason, Topic};

const TICK_WIDTH: f32 = 30.0;

pub(super) fn show(ui: &mut Ui, bout: &mut Bout, reasons: &[Reason]) {
    ui.label(RichText::new("Why").small().color(theme::FAINT));
    if reasons.is_empty() {
        let hint = "After an exchange, this says what each press started, which boxes met, and by how much anything missed.";
        ui.label(RichText::new(hint).size(11.5).color(theme::FAINT));
        return;
    }
    let now = bout.now();
    let latest = reasons.partition_point(|reason| *reason.ticks.start() <= now).saturating_sub(1);
    // It follows the match only when that moves, or the list could not be scrolled.
    let (id, place) = (ui.scope_id().with("followed"), (now, bout.revision()));
    let moved = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), place) != place);
    ScrollArea::vertical().auto_shrink(false).animated(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, reason) in reasons.iter().enumerate() {
            let row = row(ui, reason, now);
            if moved && index == latest {
                row.scroll_to_me_animation(None, egui::style::ScrollAnimation::none());
            }
            if row.clicked() {
                bout.go_to(*reason.ticks.start());
            }
        }
    });
}

fn row(ui: &mut Ui, reason: &Reason, now: u32) -> egui::Response {
    let color = match reason.topic {
        Topic::Start => theme::FAINT.lerp_to_gamma(theme::TEXT, 0.4),
        Topic::Contact => theme::TEXT,
        Topic::Refusal | Topic::Miss => theme::WARNING,
        Topic::Limit => theme::ERROR,
    };
    let color = if *reason.ticks.start() > now { color.gamma_multiply(0.6) } else { color };
    let fill = if reason.ticks.contains(&now) {
        ui.visuals().selection.bg_fill.gamma_multiply(0.55)
    } else {
        Color32::TRANSPARENT
    };
    let frame = Frame::NONE.fill(fill).corner_radius(2).inner_margin(Margin::symmetric(2, 2));
    let row = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(TICK_WIDTH, 14.0), Layout::right_to_left(Align::Center), |ui| {
                ui.label(RichText::new(reason.ticks.start().to_string()).small().color(theme::FAINT));
            });
            let text = RichText::new(&reason.text).size(12.0).color(color);
            ui.add(Label::new(text).wrap().sense(Sense::click()))
                .on_hover_cursor(egui::CursorIcon::PointingHand)
        })
    });
    row.inner.inner
}
