//! The scrub bar: the whole recording, its exchanges, the pin and the tick on screen.

use super::bout::Bout;
use super::transport::offer;
use crate::app::{Command, Workspace, theme};
use egui::{
    Align, Button, Color32, CursorIcon, Layout, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

const HEIGHT: f32 = 20.0;
/// The strip above the bar, in which the pin is dragged.
const PIN_LANE: f32 = 8.0;
/// A young recording is not stretched over the whole bar.
const SHORTEST_SPAN: u32 = 120;
/// The width of the slices in which busy ticks are marked.
const SLICE: f32 = 2.0;

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, bout: &mut Bout) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), HEIGHT),
        Layout::right_to_left(Align::Center),
        |ui| {
            let chosen = bout.session().chosen_pin();
            let pin = ui.add(Button::selectable(chosen.is_some(), "Pin"));
            offer(workspace, pin, "Pin this tick", Command::PinTick).on_hover_text(match chosen {
                Some(tick) => format!("Edits replay from tick {tick}, until it is unpinned."),
                None => "Unpinned, edits replay from the start of the exchange.".into(),
            });
            let tick = egui::RichText::new(format!("{:>5}", bout.now())).monospace().size(11.0);
            ui.label(tick).on_hover_text("The tick on screen");
            scrub_bar(ui, bout);
        },
    );
}

fn scrub_bar(ui: &mut Ui, bout: &mut Bout) {
    let (room, scrub) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    let bar = Rect::from_min_max(room.min + vec2(4.0, PIN_LANE), room.max - vec2(4.0, 1.0));
    let (first, last) = bout.session().ticks().into_inner();
    let span = (last - first).max(SHORTEST_SPAN) as f32;
    let x_of = |tick: u32| bar.left() + (tick - first) as f32 / span * bar.width();
    let tick_at = |x: f32| (first + ((x - bar.left()) / bar.width() * span).round() as u32).min(last);
    let pin_of = |bout: &Bout| bout.session().chosen_pin().unwrap_or(bout.session().pin()).clamp(first, last);

    let handle = Rect::from_center_size(
        pos2(x_of(pin_of(bout)), room.top() + PIN_LANE / 2.0),
        vec2(12.0, PIN_LANE + 2.0),
    );
    let pin = ui
        .interact(handle, scrub.id.with("pin"), Sense::drag())
        .on_hover_cursor(CursorIcon::ResizeHorizontal);
    if let Some(at) = pin.interact_pointer_pos().filter(|_| pin.dragged()) {
        bout.choose_pin(Some(tick_at(at.x)));
    } else if let Some(at) = scrub.interact_pointer_pos() {
        bout.go_to(tick_at(at.x));
    }
    scrub.widget_info(|| WidgetInfo::slider(true, bout.now().into(), "History"));
    pin.widget_info(|| WidgetInfo::slider(true, pin_of(bout).into(), "The pin"));
    pin.on_hover_text(format!("The pin: edits replay from tick {}", pin_of(bout)));

    let (painter, session) = (ui.painter(), bout.session());
    let stretch = |from: f32, to: f32| Rect::from_x_y_ranges(from..=to, bar.y_range());
    painter.rect_filled(bar, 2.0, theme::WELL);
    painter.rect_filled(stretch(bar.left(), x_of(last)), 2.0, ui.visuals().widgets.inactive.bg_fill);
    for slice in 0..((x_of(last) - bar.left()) / SLICE).ceil() as u32 {
        let x = bar.left() + slice as f32 * SLICE;
        if (tick_at(x)..=tick_at(x + SLICE)).any(|tick| !session.is_calm(tick)) {
            painter.rect_filled(stretch(x, x + SLICE).shrink2(vec2(0.0, 3.0)), 0.0, theme::FAINT);
        }
    }
    let (pin_x, now_x) = (x_of(pin_of(bout)), x_of(bout.now()));
    painter.rect_filled(stretch(pin_x, now_x.max(pin_x)), 0.0, theme::ACCENT.gamma_multiply(0.2));
    let corners = vec![
        pos2(pin_x - 4.0, room.top() + 1.0),
        pos2(pin_x + 4.0, room.top() + 1.0),
        pos2(pin_x, bar.top()),
    ];
    let fill = if session.chosen_pin().is_some() { theme::ACCENT } else { Color32::TRANSPARENT };
    painter.add(Shape::convex_polygon(corners, fill, Stroke::new(1.0, theme::ACCENT)));
    painter.vline(pin_x, bar.y_range(), Stroke::new(1.0, theme::ACCENT));
    painter.vline(now_x, bar.y_range().expand(2.0), Stroke::new(2.0, Color32::WHITE));
}
