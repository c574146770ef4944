//! Choosing fighters and their palettes from a grid of portraits.

use super::menu::{paint_scroll_marks, scrolled};
use super::page::{Page, cycled, player_tone};
use super::stand::Stand;
use super::{Console, Lineup};
use crate::draw::{paint_portrait, portrait_image};
use egui::{Rect, Vec2, pos2, vec2};
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::rules::Fighter;
use kumite_engine::{Facing, Input, Slot};
use std::sync::Arc;

const GRID: Rect = Rect::from_min_max(pos2(120.0, 38.0), pos2(306.0, 220.0));
/// A roster of up to this many, with the random choice, has large portraits.
const SMALL_ROSTER: usize = 9;

/// Who chooses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choosers {
    /// Two players, each for themselves.
    Both,
    /// One player, for themselves and then for the other side.
    InTurn,
    /// One player, one fighter. It is the lineup's first.
    One,
}

/// What has become of a choice.
pub enum Picked<T> {
    Choosing,
    Cancelled,
    Chosen(T),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
enum Step {
    Fighter,
    Palette,
    Ready,
}

#[derive(Clone, Copy)]
struct Cursor {
    /// A place in the roster; the one after its end is the random choice.
    place: usize,
    palette: usize,
    step: Step,
}

pub struct FighterPicker {
    choosers: Choosers,
    cursors: [Cursor; 2],
    /// The cursor that the grid keeps in sight, and the first row that is.
    followed: Slot,
    first_row: usize,
    clicked: bool,
}

type Roster = [Arc<Fighter>];

fn columns(roster: &Roster) -> usize {
    if roster.len() < SMALL_ROSTER { 3 } else { 6 }
}

impl FighterPicker {
    /// The cursors start on what was chosen last.
    pub fn new(console: &Console, choosers: Choosers) -> Self {
        let count = console.game().roster().count();
        let cursor = |slot: Slot| {
            let last = console
                .game()
                .roster()
                .position(|it| Some(&*it.id) == console.chosen.fighters[slot].as_ref());
            let palette = console.chosen.palettes.unwrap_or_default()[slot];
            Cursor { place: last.unwrap_or(slot as usize % count.max(1)), palette, step: Step::Fighter }
        };
        Self { choosers, cursors: Slot::BOTH.map(cursor), followed: Slot::P1, first_row: 0, clicked: false }
    }

    fn slots(&self) -> &'static [Slot] {
        &Slot::BOTH[..if self.choosers == Choosers::One { 1 } else { 2 }]
    }

    /// The first side that has yet to be chosen.
    pub fn waiting_for(&self) -> Option<Slot> {
        self.slots().iter().copied().find(|&slot| self.cursors[slot].step != Step::Ready)
    }

    /// The id and palette under the first cursor, unless it is on the random choice.
    pub fn under_cursor<'a>(&self, console: &'a Console) -> Option<(&'a str, usize)> {
        let Cursor { place, palette, .. } = self.cursors[Slot::P1];
        Some((&console.game().roster().nth(place)?.id, palette))
    }

    /// Takes back the last choice, for when the player returns from a later screen.
    pub fn reopen(&mut self) {
        for &slot in &self.slots()[usize::from(self.choosers == Choosers::InTurn)..] {
            self.cursors[slot].step = Step::Fighter;
        }
    }

    /// It takes the whole page but for the heading and the hint.
    pub fn show(&mut self, console: &mut Console, page: &Page) -> Picked<Lineup> {
        let roster: Vec<Arc<Fighter>> = console.game().roster().cloned().collect();
        for cursor in self.cursors.iter_mut().filter(|cursor| cursor.place >= roster.len()) {
            (cursor.place, cursor.step) = (roster.len(), Step::Fighter);
        }
        let cancelled = !self.obey(console, page, &roster);
        self.show_grid(console, page, &roster);
        for &slot in self.slots() {
            self.show_side(console, page, &roster, slot);
        }
        match self.waiting_for() {
            _ if cancelled => Picked::Cancelled,
            Some(_) => Picked::Choosing,
            None => {
                console.chosen.fighters =
                    self.cursors.map(|it| roster.get(it.place).map(|it| it.id.0.clone()));
                console.chosen.palettes = Some(self.cursors.map(|cursor| cursor.palette));
                Picked::Chosen(console.chosen.clone())
            }
        }
    }

    /// Says false for Back with nothing left to take back.
    fn obey(&mut self, console: &mut Console, page: &Page, roster: &Roster) -> bool {
        let own = page.press.as_ref().and_then(|press| press.by).filter(|_| self.choosers == Choosers::Both);
        let begun = || self.slots().iter().copied().rfind(|&slot| self.cursors[slot].step > Step::Fighter);
        let Some(slot) = own.or_else(|| if page.backs() { begun() } else { self.waiting_for() }) else {
            return !page.backs();
        };
        let confirms = std::mem::take(&mut self.clicked) || page.confirms();
        let (other, count, columns) = (self.cursors[slot.other()], roster.len() + 1, columns(roster));
        let cursor = &mut self.cursors[slot];
        let palettes =
            |place: usize| roster.get(place).map_or(1, |fighter| fighter.art.palettes.len().max(1));
        match cursor.step {
            Step::Fighter if page.backs() => return false,
            Step::Fighter if confirms && !roster.is_empty() => {
                if cursor.place == roster.len() {
                    cursor.place = console.chance.usize(..roster.len());
                }
                cursor.step = if palettes(cursor.place) > 1 { Step::Palette } else { Step::Ready };
            }
            Step::Fighter if page.sideways() != 0 || page.downward() != 0 => {
                let row = cycled(cursor.place / columns, page.downward(), count.div_ceil(columns));
                let place = (row * columns + cursor.place % columns).min(count - 1);
                (cursor.place, cursor.palette) = (cycled(place, page.sideways(), count), 0);
                self.followed = slot;
            }
            Step::Palette | Step::Ready if page.backs() => cursor.step = Step::Fighter,
            Step::Palette if confirms => cursor.step = Step::Ready,
            Step::Palette => cursor.palette = cycled(cursor.palette, page.sideways(), palettes(cursor.place)),
            Step::Fighter | Step::Ready => {}
        }
        let is_taken =
            other.step == Step::Ready && (other.place, other.palette) == (cursor.place, cursor.palette);
        if is_taken && self.choosers != Choosers::One {
            cursor.palette = cycled(cursor.palette, page.sideways() | 1, palettes(cursor.place));
        }
        if let Some(next) = self.waiting_for().filter(|_| confirms || page.backs()) {
            self.followed = next;
        }
        true
    }

    /// In turn, the second cursor appears once the first is ready.
    fn is_shown(&self, slot: Slot) -> bool {
        slot == Slot::P1 || self.choosers == Choosers::Both || self.cursors[Slot::P1].step == Step::Ready
    }

    fn show_grid(&mut self, console: &mut Console, page: &Page, roster: &Roster) {
        let (count, columns) = (roster.len() + 1, columns(roster));
        let (pitch, rows) = ((GRID.width() / columns as f32).min(56.0), count.div_ceil(columns));
        let fit = ((GRID.height() / pitch) as usize).min(rows);
        self.first_row = scrolled(self.first_row, self.cursors[self.followed].place / columns, fit, rows);
        let panel = Rect::from_center_size(GRID.center(), vec2(columns as f32, fit as f32) * pitch);
        page.panel(panel.expand(5.0));
        paint_scroll_marks(page, panel.expand(5.0), self.first_row > 0, self.first_row + fit < rows);
        let first = self.first_row * columns;
        // One new image a frame, so that scrolling never stalls.
        let mut may_read = true;
        for place in first..count.min(first + fit * columns) {
            let corner = vec2((place % columns) as f32, ((place - first) / columns) as f32) * pitch;
            let cell = Rect::from_min_size(panel.min + corner, Vec2::splat(pitch)).shrink(2.5);
            page.fill(cell, page.skin.tone(Tone::Track));
            match roster.get(place) {
                None => _ = page.text(cell.center(), page.skin.lettering(pitch * 0.6, Tone::Faint), "?"),
                Some(fighter) => {
                    let known = portrait_image(fighter).is_some_and(|path| console.textures.knows(path));
                    if known || portrait_image(fighter).is_some() && std::mem::take(&mut may_read) {
                        let frame = page.rect(cell);
                        paint_portrait(
                            &page.painter,
                            &mut console.textures,
                            frame,
                            (fighter, 0),
                            Facing::Right,
                        );
                    }
                }
            }
            let on_it =
                self.slots().iter().filter(|&&slot| self.is_shown(slot) && self.cursors[slot].place == place);
            let on_it: Vec<Slot> = on_it.copied().collect();
            for (depth, &slot) in on_it.iter().enumerate() {
                page.outline(cell.shrink(1.5 * depth as f32), player_tone(slot));
            }
            let name = roster.get(place).map_or(page.say(Phrase::Random), |fighter| &fighter.name);
            if let Some(slot) = self.waiting_for().filter(|_| page.button(cell, name, !on_it.is_empty())) {
                let cursor = &mut self.cursors[slot];
                if cursor.place != place {
                    *cursor = Cursor { place, palette: 0, step: Step::Fighter };
                }
                self.clicked = true;
            }
        }
    }

    fn show_side(&self, console: &mut Console, page: &Page, roster: &Roster, slot: Slot) {
        let (cursor, skin) = (self.cursors[slot], &page.skin);
        if !self.is_shown(slot) {
            return;
        }
        let stand = Stand { side: slot, page };
        if self.choosers == Choosers::Both {
            stand.caption(&page.player_name(slot));
        }
        let Some(fighter) = roster.get(cursor.place) else { return stand.name(page.say(Phrase::Random)) };
        stand.paint(console, fighter, cursor.palette);
        let middle = stand.middle();
        match cursor.step {
            Step::Fighter if self.choosers == Choosers::Both => {
                let label = |input| console.controls.key_label(slot, input);
                let keys = [Input::UP, Input::LEFT, Input::DOWN, Input::RIGHT].map(label).join(" ");
                let text = skin
                    .fill(Phrase::PlayerKeys, &[("keys", &keys), ("confirm", &label(Input::of_buttons(1)))]);
                page.text(pos2(middle, 203.0), skin.lettering(6.5, Tone::Faint).wrapped(102.0), &text);
            }
            Step::Fighter => {}
            Step::Palette => {
                let name =
                    fighter.art.palettes.get(cursor.palette).map(|it| &it.name).filter(|it| !it.is_empty());
                let name = name.cloned().unwrap_or_else(|| skin.count(Phrase::Palette, cursor.palette + 1));
                page.text(pos2(middle, 211.0), skin.lettering(9.0, Tone::Accent).within(76.0), &name);
                for way in [Vec2::LEFT, Vec2::RIGHT] {
                    page.pointer(pos2(middle, 211.0) + way * 44.0, way, Tone::Accent);
                }
            }
            Step::Ready => stand.status(Tone::Good, page.say(Phrase::Ready)),
        }
    }
}
