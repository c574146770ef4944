//! A fighter's moves, in arrows and buttons.

use super::{Screen, Turn};
use crate::player::Console;
use crate::player::menu::paint_scroll_marks;
use crate::player::page::{Page, area};
use crate::player::readouts::{paint_arrow, paint_buttons};
use egui::{Pos2, Rect, pos2, vec2};
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::input::{Command, PressKind, Trigger};
use kumite_engine::rules::{Fighter, Move, MoveId};
use kumite_engine::{Facing, Rules, Slot};

const LINE: f32 = 14.0;
const LINES: usize = 13;

enum Line {
    Heading(String),
    Move(MoveId),
}

pub struct MoveList {
    rules: Rules,
    slot: Slot,
    first: usize,
}

impl MoveList {
    pub fn new(rules: &Rules, slot: Slot) -> Self {
        Self { rules: rules.clone(), slot, first: 0 }
    }

    /// From the top of the cancel ladder down, and then what has no class. Walking and jumping go without saying.
    fn lines(&self, page: &Page) -> Vec<Line> {
        let fighter = &self.rules.fighters[self.slot];
        let classes = self.rules.game.file.classes.iter().enumerate().rev();
        let named = classes
            .map(|(bit, class)| (1 << bit, page.skin.file.classes.get(class).unwrap_or(class).as_str()));
        let mut lines = Vec::new();
        for (class, name) in named.chain([(0, page.say(Phrase::OtherMoves))]) {
            let is_listed = |&id: &MoveId| {
                let listed = fighter.get(id);
                listed.class == class
                    && listed.commands.iter().any(|it| it.buttons != 0 || it.motion.is_some())
            };
            let moves: Vec<Line> = fighter.move_ids().filter(is_listed).map(Line::Move).collect();
            lines.extend((!moves.is_empty()).then(|| Line::Heading(name.into())));
            lines.extend(moves);
        }
        lines
    }

    fn paint_move(&self, page: &Page, row: Rect, id: MoveId) {
        let (fighter, skin) = (&self.rules.fighters[self.slot], &page.skin);
        let listed = fighter.get(id);
        page.text(
            row.left_center() + vec2(8.0, 0.0),
            skin.lettering(9.0, Tone::Text).left().within(116.0),
            listed.name(),
        );
        let mut at = row.left_center() + vec2(130.0, 0.0);
        for (index, command) in listed.commands.iter().enumerate() {
            if at.x > row.right() - 130.0 {
                break;
            }
            at = if index > 0 { word(page, at, "/") } else { at };
            at = paint_command(page, at, command, &self.rules.game.file.buttons);
        }
        let notes = [
            (listed.cost > 0).then(|| {
                skin.count(
                    Phrase::Cost,
                    f32::from(listed.cost) / f32::from(self.rules.game.meter.stock.max(1)),
                )
            }),
            leads_to(fighter, id).map(|before| skin.fill(Phrase::After, &[("name", &before.name())])),
        ];
        let notes = Vec::from_iter(notes.into_iter().flatten()).join(", ");
        page.text(
            row.right_center(),
            skin.lettering(7.0, Tone::Faint).right().within(row.right() - at.x),
            &notes,
        );
    }
}

/// The move that a follow-up comes out of.
fn leads_to(fighter: &Fighter, id: MoveId) -> Option<&Move> {
    let names_it = |before: &&Move| before.cancels.iter().any(|cancel| cancel.moves.contains(&id));
    fighter.moves.iter().map(|it| &**it).find(names_it).filter(|_| fighter.get(id).file.follow_up)
}

fn word(page: &Page, at: Pos2, text: &str) -> Pos2 {
    pos2(page.text(at, page.skin.lettering(7.5, Tone::Faint).left(), text).right() + 3.0, at.y)
}

/// Draws an input rightward from `at`, and says where it ends.
pub fn paint_command(page: &Page, mut at: Pos2, command: &Command, buttons: &[String]) -> Pos2 {
    let charges = command.motion.as_ref().is_some_and(|motion| motion.charge > 0);
    let words = [
        (command.in_air, Phrase::InAir),
        (command.close, Phrase::Close),
        (charges || command.trigger == Trigger::Held, Phrase::Hold),
        (command.trigger == Trigger::On(PressKind::Release), Phrase::Release),
    ];
    for (_, phrase) in words.into_iter().filter(|word| word.0) {
        at = word(page, at, page.say(phrase));
    }
    let mut directions =
        Vec::from_iter(command.perform(Facing::Right).iter().map(|it| it.direction(Facing::Right)));
    directions.dedup();
    for direction in directions.into_iter().filter(|&direction| direction != 5) {
        paint_arrow(page, at + vec2(5.0, 0.0), 10.0, direction);
        at.x += 11.0;
    }
    for _ in 0..command.presses.min(5) {
        at = paint_buttons(page, at + vec2(1.0, 0.0), 11.0, buttons, command.buttons);
    }
    at + vec2(2.0, 0.0)
}

impl Screen for MoveList {
    fn name(&self) -> &'static str {
        "moves"
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        if page.sideways() != 0 {
            (self.slot, self.first) = (self.slot.other(), 0);
        }
        let lines = self.lines(page);
        self.first =
            self.first.saturating_add_signed(page.downward() * 2).min(lines.len().saturating_sub(LINES));
        console.paint_backdrop(page, 110);
        page.heading(&self.rules.fighters[self.slot].name);
        let panel = area(Page::MIDDLE, 32.0, 380.0, LINES as f32 * LINE + 10.0);
        page.panel(panel);
        for (place, line) in lines.iter().skip(self.first).take(LINES).enumerate() {
            let row = area(Page::MIDDLE, panel.top() + 5.0 + place as f32 * LINE, panel.width() - 16.0, LINE);
            match line {
                Line::Heading(name) => {
                    page.text(row.left_center(), page.skin.lettering(9.0, Tone::Accent).left(), name);
                }
                Line::Move(id) => self.paint_move(page, row, *id),
            }
        }
        paint_scroll_marks(page, panel, self.first > 0, self.first + LINES < lines.len());
        page.hint(console, Phrase::MoveListHint, &[]);
        if page.confirms() { Turn::Back } else { Turn::Stay.or_back(page) }
    }
}
