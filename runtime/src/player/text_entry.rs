//! A line of text, typed on a keyboard or picked letter by letter with a pad.

use super::page::{Page, area, cycled};
use crate::controls::{Action, Press};
use egui::{Event, Key, Rect, pos2, vec2};
use kumite_engine::data::{Phrase, Tone};

/// What a pad can pick: enough for an address or a room's code.
const LETTERS: [&str; 4] = ["1234567890.", "qwertyuiop:", "asdfghjkl-[", "zxcvbnm_/%]"];
const COLUMNS: usize = 11;
const LONGEST: usize = 100;
const KEY: f32 = 19.0;

/// What has become of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entered {
    Typing,
    Done,
    Cancelled,
}

/// The screen that shows it listens for `Listening::Text`.
#[derive(Default)]
pub struct TextEntry {
    pub text: String,
    column: usize,
    /// The row after the letters has Delete and Done.
    row: usize,
}

impl TextEntry {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn add(&mut self, text: &str) {
        let room = LONGEST.saturating_sub(self.text.chars().count());
        self.text.extend(text.chars().filter(|c| !c.is_control() && !c.is_whitespace()).take(room));
    }

    /// It takes the middle of the page, under a heading.
    pub fn show(&mut self, page: &Page) -> Entered {
        for event in page.ui.input(|input| input.events.clone()) {
            match event {
                Event::Text(text) | Event::Paste(text) => self.add(&text),
                Event::Key { key: Key::Backspace, pressed: true, .. } => _ = self.text.pop(),
                _ => {}
            }
        }
        self.column = cycled(self.column, page.sideways(), COLUMNS);
        self.row = cycled(self.row, page.downward(), LETTERS.len() + 1);
        let field = area(Page::MIDDLE, 56.0, 260.0, 22.0);
        page.panel(field);
        let lettering = page.skin.lettering(12.0, Tone::Text).within(field.width() - 14.0);
        let written = page.text(field.center(), lettering, &self.text);
        if page.ticks() % 60 < 36 {
            page.fill(
                area(written.right() + 1.5, field.top() + 5.0, 1.0, 12.0),
                page.skin.tone(Tone::Accent),
            );
        }
        let from_pad = page.press.as_ref().is_some_and(Press::is_from_pad);
        let picks = self.show_keys(page) || from_pad && page.action() == Some(Action::Confirm);
        match LETTERS.get(self.row) {
            Some(letters) if picks => self.add(&letters[self.column..=self.column]),
            None if picks && self.column <= COLUMNS / 2 => _ = self.text.pop(),
            _ if picks || page.confirms() => return Entered::Done,
            _ if page.backs() => return Entered::Cancelled,
            _ => {}
        }
        Entered::Typing
    }

    /// Says whether one was clicked, and moves the cursor to it.
    fn show_keys(&mut self, page: &Page) -> bool {
        let board = area(Page::MIDDLE, 90.0, COLUMNS as f32 * KEY, (LETTERS.len() + 1) as f32 * KEY);
        page.panel(board.expand(4.0));
        let letters = LETTERS.iter().enumerate().flat_map(|(row, letters)| {
            (0..COLUMNS).map(move |column| (row, column..column + 1, &letters[column..=column]))
        });
        let (last, split) = (LETTERS.len(), COLUMNS / 2 + 1);
        let words = [
            (last, 0..split, page.say(Phrase::TypeDelete)),
            (last, split..COLUMNS, page.say(Phrase::TypeDone)),
        ];
        let mut clicked = false;
        for (row, columns, label) in letters.chain(words) {
            let corner = pos2(board.left() + columns.start as f32 * KEY, board.top() + row as f32 * KEY);
            let key = Rect::from_min_size(corner, vec2(columns.len() as f32, 1.0) * KEY).shrink(1.5);
            let under_cursor = row == self.row && columns.contains(&self.column);
            page.fill(key, page.skin.tone(Tone::Track));
            let lettering = page.skin.lettering(10.0, if under_cursor { Tone::Accent } else { Tone::Text });
            page.text(key.center(), lettering.within(key.width()), label);
            if under_cursor {
                page.outline(key, Tone::Accent);
            }
            let is_done_key = row == last && columns.start == split;
            if page.add_button(key, &format!("Key {label}"), under_cursor, !is_done_key) {
                (self.row, self.column, clicked) = (row, columns.start, true);
            }
        }
        clicked
    }
}
