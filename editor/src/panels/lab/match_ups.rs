//! The match-up chart: a card for each pairing, or with too many fighters for that a map of colours.

use crate::app::theme;
use crate::form::chrome;
use crate::lab::balance::{Bout, Change, FAIR, Report, Score};
use egui::epaint::TextShape;
use egui::{
    Align2, Color32, CursorIcon, FontId, Mesh, Rect, Role, Sense, StrokeKind, Ui, Vec2, WidgetInfo, pos2,
    vec2,
};

const CARD: Vec2 = vec2(96.0, 50.0);
const NARROWEST_CARD: f32 = 72.0;
const TILE_SIDES: egui::Rangef = egui::Rangef { min: 14.0, max: 36.0 };
const NAME_WIDTH: f32 = 72.0;
const WINNING: Color32 = Color32::from_rgb(46, 120, 190);
const LOSING: Color32 = Color32::from_rgb(190, 96, 46);

/// Each fighter's name, or its id where another has that name too.
pub fn names(report: &Report) -> Vec<&str> {
    let is_shared = |name| report.fighters.iter().filter(|it| it.name == name).count() > 1;
    report.fighters.iter().map(|it| if is_shared(it.name.as_str()) { &*it.id } else { &*it.name }).collect()
}

/// Gives the match of the cell that was clicked.
pub fn show(ui: &mut Ui, report: &Report) -> Option<Bout> {
    let (names, count) = (names(report), report.fighters.len());
    let room = ((ui.available_width() - NAME_WIDTH - 12.0) / (count + 1) as f32).floor();
    let has_cards = room >= NARROWEST_CARD;
    let (size, heading) = match has_cards {
        true => (vec2(room.min(CARD.x), CARD.y), chrome::ROW),
        false => (Vec2::splat(TILE_SIDES.clamp(room)), NAME_WIDTH),
    };
    let margin = vec2(NAME_WIDTH, heading);
    let corner = ui.allocate_space(margin + size * vec2((count + 1) as f32, count as f32)).1.min + margin;
    let cell = |row: usize, column: usize| {
        Rect::from_min_size(corner + size * vec2(column as f32, row as f32), size)
    };
    let pointer = ui.pointer_hover_pos().filter(|at| ui.clip_rect().contains(*at));
    for (place, name) in names.iter().chain(&["Overall"]).enumerate() {
        let (top, side) =
            (cell(0, place).center_top() - vec2(0.0, 3.0), cell(place, 0).left_center() - vec2(6.0, 0.0));
        let line =
            chrome::one_line(ui, name, theme::TEXT, if has_cards { size.x - 4.0 } else { NAME_WIDTH - 6.0 });
        ui.painter().add(match has_cards {
            true => {
                TextShape::new(Align2::CENTER_BOTTOM.anchor_size(top, line.size()).min, line, theme::TEXT)
            }
            false => TextShape::new(top - vec2(line.size().y / 2.0, 0.0), line, theme::TEXT)
                .with_angle(-std::f32::consts::FRAC_PI_2),
        });
        if place < count {
            let line = chrome::one_line(ui, name, theme::TEXT, NAME_WIDTH - 6.0);
            ui.painter().galley(Align2::RIGHT_CENTER.anchor_size(side, line.size()).min, line, theme::TEXT);
        }
    }
    let (mut tiles, mut clicked) = (Mesh::default(), None);
    let beneath = ui.painter().add(egui::Shape::Noop);
    for (row, column) in (0..count).flat_map(|row| (0..=count).map(move |column| (row, column))) {
        let rect = cell(row, column);
        let match_up = (column < count).then(|| report.between(row, column));
        let seen = match_up.map(|it| it.seen_by(row));
        let score = seen.map(|it| it.0).or(report.fighters[row].overall);
        let Some(score) = score.filter(|_| ui.is_rect_visible(rect)) else { continue };
        if has_cards {
            paint_card(ui, rect, score, seen.and_then(|it| it.1), row == column);
        } else {
            tiles.add_colored_rect(rect.shrink(0.5), fill(score, row == column));
        }
        // Thousands of tiles are not each a control.
        if !has_cards && !pointer.is_some_and(|at| rect.contains(at)) {
            continue;
        }
        let rival = names.get(column).unwrap_or(&"everyone");
        let said =
            format!("{} against {rival}: {:.1}% ({})", names[row], score.rate * 100.0, score.interval());
        let response = ui.interact(rect, ui.scope_id().with((row, column)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &said));
        let Some((match_up, (_, change, bout))) = match_up.zip(seen) else {
            response.on_hover_text(said);
            continue;
        };
        if response.hovered() {
            ui.painter().rect_stroke(rect.shrink(1.0), 3.0, (1.5, theme::TEXT), StrokeKind::Inside);
        }
        let response = response.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| {
            ui.label(&said);
            ui.label(format!("{} draws; a match lasts {:.0} s.", match_up.draws, match_up.mean_seconds()));
            change.into_iter().for_each(|it| drop(ui.label(format!("Since the last run: {}", it.text()))));
            ui.colored_label(theme::FAINT, format!("Click to watch {} win one.", names[row]));
        });
        clicked = clicked.or(response.clicked().then_some(bout));
    }
    ui.painter().set(beneath, tiles);
    let legend = match has_cards {
        true => {
            "How often the row wins, and its 95% interval; the ticks mark 35% and 65%.\n\
                 In a corner, the change since the last run: * is beyond chance."
        }
        false => "Blue where the row wins, and orange where it loses. Point at a cell for its figures.",
    };
    chrome::note(ui, legend, theme::FAINT);
    clicked
}

fn fill(score: Score, is_mirror: bool) -> Color32 {
    let lean = if is_mirror { 0.0 } else { ((score.rate as f32 - 0.5).abs() * 4.0).min(1.0) };
    theme::WELL.lerp_to_gamma(if score.rate > 0.5 { WINNING } else { LOSING }, lean)
}

fn paint_card(ui: &Ui, cell: Rect, score: Score, change: Option<Change>, is_mirror: bool) {
    let (painter, cell) = (ui.painter(), cell.shrink(1.5));
    painter.rect_filled(cell, 3.0, fill(score, is_mirror));
    if !is_mirror && !FAIR.contains(&score.rate) {
        painter.rect_stroke(cell, 3.0, (1.5, theme::WARNING), StrokeKind::Inside);
    }
    let ink = if is_mirror { theme::FAINT } else { Color32::WHITE };
    let text = |at, anchor, text: String, size, color| {
        painter.text(at, anchor, text, FontId::proportional(size), color)
    };
    text(
        cell.left_top() + vec2(6.0, 4.0),
        Align2::LEFT_TOP,
        format!("{:.0}%", score.rate * 100.0),
        16.0,
        ink,
    );
    text(
        cell.left_top() + vec2(6.0, 23.0),
        Align2::LEFT_TOP,
        score.interval(),
        10.5,
        ink.gamma_multiply(0.75),
    );
    if let Some(change) = change {
        let color = if change.beyond_chance { theme::ACCENT } else { ink.gamma_multiply(0.6) };
        text(cell.right_top() + vec2(-5.0, 6.0), Align2::RIGHT_TOP, change.text(), 11.5, color);
    }
    let (scale, y) = (cell.shrink(6.0).x_range(), cell.bottom() - 6.0);
    let x = |share: f64| egui::lerp(scale, share as f32);
    painter.hline(scale, y, (1.0, ink.gamma_multiply(0.25)));
    for bound in [FAIR.start(), FAIR.end()] {
        painter.line_segment(
            [pos2(x(*bound), y - 3.0), pos2(x(*bound), y + 3.0)],
            (1.0, ink.gamma_multiply(0.5)),
        );
    }
    painter.hline(x(score.low) - 0.5..=x(score.high) + 0.5, y, (3.0, ink));
}
