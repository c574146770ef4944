//! What is drawn over a match to learn from: inputs, the frame meter and advantage.

use super::page::{Page, area, player_tone};
use crate::draw::{activity_look, paint_direction, paint_meter_cell};
use crate::review::{Review, input_runs};
use crate::session::Session;
use egui::{Color32, Pos2, Rect, pos2, vec2};
use kumite_engine::analysis::{Activity, Advantage};
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::input::Buttons;
use kumite_engine::{Facing, Slot};

const BUTTON_TONES: [Tone; 4] = [Tone::First, Tone::Accent, Tone::Good, Tone::Second];
const METER_CELLS: usize = 70;
const METER_CELL: f32 = 4.0;

/// Draws a chip for each button, rightward from `left`, and says where they end.
pub fn paint_buttons(page: &Page, mut left: Pos2, size: f32, names: &[String], buttons: Buttons) -> Pos2 {
    for (index, name) in names.iter().enumerate().filter(|(index, _)| buttons >> index & 1 != 0) {
        let width = size * (0.5 + 0.5 * name.chars().count().min(6) as f32);
        let chip = page.rect(Rect::from_min_size(left - vec2(0.0, size / 2.0), vec2(width, size)));
        let color =
            page.skin.tone(BUTTON_TONES[index % BUTTON_TONES.len()]).lerp_to_gamma(Color32::BLACK, 0.3);
        page.painter.rect_filled(chip, chip.height() / 2.0, color);
        let lettering = page.skin.lettering(size * 0.72, Tone::Text).within(width).scaled(page.unit);
        page.skin.write(&page.painter, chip.center(), lettering, name);
        left.x += width + 1.0;
    }
    left
}

pub fn paint_arrow(page: &Page, centre: Pos2, size: f32, numpad: u8) {
    paint_direction(
        &page.painter,
        page.at(centre),
        size * 0.42 * page.unit,
        numpad,
        page.skin.tone(Tone::Text),
    );
}

/// Says which side is the player's own.
pub fn paint_you(page: &Page, slot: Slot) {
    let lettering = page.skin.lettering(11.0, player_tone(slot));
    page.plated(pos2([60.0, 366.0][slot], 53.0), lettering, page.say(Phrase::You));
}

/// What a player held, newest first, down that player's edge of the page.
pub fn paint_inputs(page: &Page, session: &Session, slot: Slot) {
    let (left, runs) = (if slot == Slot::P1 { 3.0 } else { 367.0 }, input_runs(session, slot, 12));
    page.panel(Rect::from_min_size(pos2(left, 98.0), vec2(56.0, runs.len() as f32 * 9.5 + 3.0)));
    for (row, run) in runs.iter().enumerate() {
        let at = |x: f32| pos2(left + x, 104.0 + row as f32 * 9.5);
        let count = page.skin.lettering(6.5, Tone::Faint).right().scaled(page.unit);
        page.skin.write(&page.painter, page.at(at(10.0)), count, &run.count().to_string());
        paint_arrow(page, at(16.5), 8.0, run.input.direction(Facing::Right));
        paint_buttons(page, at(22.0), 7.5, &session.rules().game.file.buttons, run.input.buttons());
    }
}

/// A row for each player and a cell for each tick, with each stretch counted, and who is free first.
pub fn paint_frame_meter(page: &Page, review: &Review, now: u32) {
    let played = review.columns.partition_point(|column| *column.ticks.start() <= now);
    let columns = &review.columns[played.saturating_sub(METER_CELLS)..played];
    let room = area(Page::MIDDLE, 203.0, METER_CELLS as f32 * METER_CELL, 19.0);
    page.panel(room.expand(2.0));
    for slot in Slot::BOTH {
        let cell = |index: usize| {
            let corner = room.min + vec2(index as f32 * METER_CELL, f32::from(slot as u8) * 10.0);
            page.rect(Rect::from_min_size(corner, vec2(METER_CELL - 0.5, 9.0)))
        };
        let mut end = 0;
        for run in columns.chunk_by(|a, b| a.cells[slot].activity == b.cells[slot].activity) {
            for column in run {
                paint_meter_cell(&page.painter, cell(end), column.cells[slot]);
                end += 1;
            }
            let activity = run[0].cells[slot].activity;
            if activity != Activity::Free {
                let mut count = page.skin.lettering(6.5 * page.unit, Tone::Text).right();
                count.color = activity_look(activity).0.lerp_to_gamma(Color32::WHITE, 0.8);
                page.skin.write(&page.painter, cell(end - 1).right_center(), count, &run.len().to_string());
            }
        }
    }
    if let Some(Advantage { attacker, blocked, ticks }) = review.advantage {
        let ticks = if attacker == Slot::P1 { ticks } else { -ticks };
        let text =
            page.skin.count(if blocked { Phrase::OnBlock } else { Phrase::OnHit }, format!("{ticks:+}"));
        let tone = [Tone::First, Tone::Text, Tone::Good][(ticks.signum() + 1) as usize];
        page.plated(room.right_top() - vec2(2.0, 9.0), page.skin.lettering(9.0, tone).right(), &text);
    }
}
