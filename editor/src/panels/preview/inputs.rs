//! What the players held, newest first, up to the tick on screen.

use super::bout::Bout;
use crate::app::theme;
use egui::{Align2, FontId, Frame, Panel, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use kumite_engine::input::write_script;
use kumite_engine::{Facing, Slot};
use kumite_runtime::Session;
use kumite_runtime::draw::paint_direction;
use kumite_runtime::review::{Run, input_runs};

const WIDTH: f32 = 72.0;
const ROW: f32 = 15.0;

/// Takes the right of what is left of the column: a list for each player who is not a dummy.
pub(super) fn show(ui: &mut Ui, bout: &mut Bout) {
    let players = &Slot::BOTH[..if bout.dummy().is_some() { 1 } else { 2 }];
    let panel =
        Panel::right("inputs").resizable(false).frame(Frame::NONE).exact_size(WIDTH * players.len() as f32);
    panel.show_separator_line(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        ui.columns(players.len(), |columns| {
            for (ui, &slot) in columns.iter_mut().zip(players) {
                ui.label(egui::RichText::new(format!("  {slot:?} inputs")).small().color(theme::FAINT));
                let most = (ui.available_height() / ROW) as usize;
                for run in input_runs(bout.session(), slot, most) {
                    if row(ui, bout.session(), slot, &run) {
                        bout.go_to(run.first);
                    }
                }
            }
        });
    });
}

/// Says whether it was clicked.
fn row(ui: &mut Ui, session: &Session, slot: Slot, run: &Run) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(WIDTH, ROW), Sense::click());
    let buttons = &session.rules().game.file.buttons;
    let written = write_script(&[run.input], buttons, session.state().toward_opponent(slot));
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("{slot:?} held {written} for {}", run.ticks))
    });
    let (painter, font) = (ui.painter_at(rect), FontId::proportional(11.5));
    if response.hovered() {
        painter.rect_filled(rect, 2.0, ui.visuals().widgets.inactive.bg_fill);
    }
    let at = |x: f32| rect.left_center() + vec2(x, 0.0);
    painter.text(at(19.0), Align2::RIGHT_CENTER, run.count(), font.clone(), theme::FAINT);
    paint_direction(&painter, at(30.0), 5.0, run.input.direction(Facing::Right), theme::TEXT);
    painter.text(at(40.0), Align2::LEFT_CENTER, written[1..].replace('+', ""), font, theme::ACCENT);
    response.clicked()
}
