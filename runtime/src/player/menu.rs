//! A list of rows that a keyboard, a pad or the mouse works.

use super::page::{Page, cycled};
use crate::controls::Action;
use egui::{Color32, Rect, Vec2, pos2, vec2};
use kumite_engine::data::{Phrase, Tone};
use std::ops::RangeInclusive;

pub const ROW: f32 = 15.0;
const PADDING: f32 = 5.0;

/// What lasts from one drawn frame to the next.
#[derive(Default)]
pub struct Menu {
    pub cursor: usize,
    /// The first row in sight.
    first: usize,
    clicked: bool,
}

struct Row {
    label: String,
    value: Option<String>,
    /// Whether left and right change its value.
    turns: bool,
    /// Whether both clicks of a double click count. On a toggle they would cancel out.
    repeats: bool,
}

/// A menu's rows on one drawn frame. Each says at once whether it was used, and [`Self::show`] draws them all.
pub struct Rows<'a> {
    menu: &'a mut Menu,
    page: &'a Page<'a>,
    confirms: bool,
    rows: Vec<Row>,
}

impl Menu {
    pub fn rows<'a>(&'a mut self, page: &'a Page) -> Rows<'a> {
        let confirms = std::mem::take(&mut self.clicked) || page.confirms();
        Rows { menu: self, page, confirms, rows: Vec::new() }
    }
}

impl Rows<'_> {
    /// Says whether the cursor is on it.
    fn push(&mut self, label: &str, value: Option<String>, turns: bool) -> bool {
        self.rows.push(Row { label: label.into(), value, turns, repeats: turns });
        self.rows.len() - 1 == self.menu.cursor
    }

    pub fn button(&mut self, phrase: Phrase) -> bool {
        self.entry(self.page.say(phrase), None)
    }

    /// A button with any text, and perhaps more at its right.
    pub fn entry(&mut self, label: &str, value: Option<String>) -> bool {
        self.push(label, value, false) && self.confirms
    }

    /// How far the next row is turned.
    fn turned(&self) -> isize {
        if self.rows.len() == self.menu.cursor {
            self.page.sideways() + isize::from(self.confirms)
        } else {
            0
        }
    }

    /// Says whether it was changed.
    pub fn choice<T: Clone + PartialEq>(
        &mut self,
        label: Phrase,
        value: &mut T,
        options: &[(T, &str)],
    ) -> bool {
        let (place, by) =
            (options.iter().position(|(option, _)| option == value).unwrap_or(0), self.turned());
        let Some((option, name)) = options.get(cycled(place, by, options.len())) else { return false };
        let (label, repeats) = (self.page.say(label).into(), options.len() > 2);
        self.rows.push(Row { label, value: Some(name.to_string()), turns: true, repeats });
        std::mem::replace(value, option.clone()) != *option
    }

    /// The same among options that are phrases.
    pub fn among<T: Clone + PartialEq>(
        &mut self,
        label: Phrase,
        value: &mut T,
        options: &[(T, Phrase)],
    ) -> bool {
        let page = self.page;
        self.choice(
            label,
            value,
            &Vec::from_iter(options.iter().map(|(it, name)| (it.clone(), page.say(*name)))),
        )
    }

    pub fn toggle(&mut self, label: Phrase, value: &mut bool) -> bool {
        self.among(label, value, &[(false, Phrase::Off), (true, Phrase::On)])
    }

    /// It stops at either end, so that a volume never jumps from silent to full.
    pub fn percent(&mut self, label: Phrase, value: &mut u8, range: RangeInclusive<u8>) {
        if self.turned() != 0 {
            *value =
                value.saturating_add_signed(self.turned() as i8 * 10).clamp(*range.start(), *range.end());
        }
        self.push(self.page.say(label), Some(format!("{value}%")), true);
    }

    /// Draws as many rows as fit in `room`, from its top, and moves the cursor.
    pub fn show(self, room: Rect) {
        let Self { menu, page, rows, .. } = self;
        let fit = (((room.height() - 2.0 * PADDING) / ROW) as usize).clamp(1, rows.len().max(1));
        let last = rows.len().saturating_sub(1);
        menu.cursor = cycled(menu.cursor.min(last), page.downward(), rows.len());
        let hovered = page.ui.rect_contains_pointer(page.rect(room));
        let wheel = page.ui.input(|input| {
            let turns = input.events.iter().filter_map(|event| match event {
                egui::Event::MouseWheel { delta, .. } if hovered && delta.y != 0.0 => Some(-delta.y.signum()),
                _ => None,
            });
            turns.sum::<f32>() as isize
        });
        menu.cursor = menu.cursor.saturating_add_signed(wheel).min(last);
        menu.first = scrolled(menu.first, menu.cursor, fit, rows.len());
        let panel = room.with_max_y(room.top() + fit as f32 * ROW + 2.0 * PADDING);
        page.panel(panel);
        let has_values = rows.iter().any(|row| row.value.is_some());
        for (index, row) in rows.iter().enumerate().skip(menu.first).take(fit) {
            let top = room.top() + PADDING + (index - menu.first) as f32 * ROW;
            let area = Rect::from_min_size(
                pos2(room.left() + PADDING, top),
                vec2(room.width() - 2.0 * PADDING, ROW),
            );
            let name =
                row.value.as_ref().map_or(row.label.clone(), |value| format!("{}: {value}", row.label));
            if page.add_button(area, &name, index == menu.cursor, row.repeats) {
                (menu.cursor, menu.clicked) = (index, true);
            }
            row.paint(page, area, index == menu.cursor, has_values);
        }
        paint_scroll_marks(page, panel, menu.first > 0, menu.first + fit < rows.len());
    }
}

impl Row {
    fn paint(&self, page: &Page, area: Rect, under_cursor: bool, left_aligned: bool) {
        if under_cursor {
            page.fill(area, page.skin.tone(Tone::Track).lerp_to_gamma(Color32::WHITE, 0.08));
        }
        let tone = if under_cursor { Tone::Accent } else { Tone::Text };
        let (lettering, inner) = (page.skin.lettering(9.5, tone), area.shrink2(vec2(6.0, 0.0)));
        let write = |place, lettering: crate::draw::Lettering, text: &str| {
            page.skin.write(&page.painter, page.at(place), lettering.scaled(page.unit), text).width()
                / page.unit
        };
        let mut taken = 0.0;
        if let Some(value) = &self.value {
            let end = inner.right_center() - vec2(if self.turns { 7.0 } else { 0.0 }, 0.0);
            let tone = if under_cursor { Tone::Accent } else { Tone::Faint };
            taken = write(end, page.skin.lettering(9.5, tone).right().within(inner.width() * 0.55), value);
            if self.turns && under_cursor {
                page.pointer(end + vec2(6.0, 0.0), Vec2::RIGHT, tone);
                page.pointer(end - vec2(taken + 6.0, 0.0), Vec2::LEFT, tone);
            }
            taken += 20.0;
        }
        match left_aligned {
            true => write(inner.left_center(), lettering.left().within(inner.width() - taken), &self.label),
            false => write(inner.center(), lettering.within(inner.width()), &self.label),
        };
    }
}

/// The first of `fit` lines in sight, moved as little as brings the cursor's line in.
pub fn scrolled(first: usize, cursor: usize, fit: usize, count: usize) -> usize {
    first.clamp((cursor + 1).saturating_sub(fit), cursor).min(count.saturating_sub(fit))
}

/// Marks on a panel's edges that say that there is more above or below.
pub fn paint_scroll_marks(page: &Page, panel: Rect, above: bool, below: bool) {
    let marks = [(above, panel.center_top(), Vec2::UP), (below, panel.center_bottom(), Vec2::DOWN)];
    for (_, edge, way) in marks.into_iter().filter(|mark| mark.0) {
        page.pointer(edge - way * 1.5, way, Tone::Accent);
    }
}

/// Whether a menu that Pause opened is to close.
pub fn closes(page: &Page) -> bool {
    matches!(page.action(), Some(Action::Back | Action::Pause))
}
