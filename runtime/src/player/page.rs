//! One drawn frame of a screen: where to draw, in which skin, and what has been pressed.

use super::Console;
use super::clicks::ClickFilter;
use crate::controls::{Action, Listening, Press};
use crate::draw::{Lettering, Skin};
use egui::{Color32, Painter, Pos2, Rect, Role, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, pos2, vec2};
use kumite_engine::Slot;
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::units::TICKS_PER_SECOND;
use std::fmt::Display;
use std::rc::Rc;

/// Screens are laid out in units, on a page of [`Self::SIZE`] whatever the window's.
pub struct Page<'a> {
    pub ui: &'a Ui,
    pub painter: Painter,
    pub skin: Skin,
    /// The part of the window that pictures fill.
    pub room: Rect,
    /// Points for each unit.
    pub unit: f32,
    /// One a frame, so that each is met by the screen that the one before led to.
    pub press: Option<Press>,
    click_filter: Rc<ClickFilter>,
    corner: Pos2,
    now: f64,
}

impl<'a> Page<'a> {
    pub const SIZE: Vec2 = vec2(426.0, 240.0);
    pub const MIDDLE: f32 = Self::SIZE.x / 2.0;

    pub fn new(ui: &'a Ui, console: &mut Console, listening: Listening) -> Self {
        let mut room = ui.max_rect();
        if let Some(rules) = console.title_scene().filter(|_| console.settings.whole_scaling) {
            let view = Vec2::from(rules.game.camera.view.0.map(f32::from)) / ui.pixels_per_point();
            let scale = (room.size() / view).min_elem();
            room = Rect::from_center_size(
                room.center(),
                view * if scale >= 1.0 { scale.floor() } else { scale },
            );
        }
        let unit = (room.size() / Self::SIZE).min_elem().max(0.01);
        ui.input(|input| console.click_filter.advance_time(input));
        Self {
            ui,
            painter: ui.painter_at(room),
            skin: console.textures.skin(ui.ctx(), &console.loader.game().screens),
            room,
            unit,
            press: console.controls.next_press(listening, console.now),
            click_filter: console.click_filter.clone(),
            corner: room.center() - Self::SIZE * unit / 2.0,
            now: console.now,
        }
    }

    /// The same page, as if nothing had been pressed.
    pub fn without_press(&self) -> Self {
        let (painter, skin, click_filter) =
            (self.painter.clone(), self.skin.clone(), self.click_filter.clone());
        Self { press: None, painter, skin, click_filter, ..*self }
    }

    pub fn action(&self) -> Option<Action> {
        self.press.as_ref()?.action
    }

    /// A pad's Start confirms too, in a menu that has no other use for it.
    pub fn confirms(&self) -> bool {
        matches!(self.action(), Some(Action::Confirm | Action::Pause))
    }

    pub fn backs(&self) -> bool {
        self.action() == Some(Action::Back)
    }

    /// -1 for left, 1 for right, or 0.
    pub fn sideways(&self) -> isize {
        isize::from(self.action() == Some(Action::Right)) - isize::from(self.action() == Some(Action::Left))
    }

    /// -1 for up, 1 for down, or 0.
    pub fn downward(&self) -> isize {
        isize::from(self.action() == Some(Action::Down)) - isize::from(self.action() == Some(Action::Up))
    }

    /// The ticks since launch, for what moves in a menu.
    pub fn ticks(&self) -> u32 {
        (self.now * f64::from(TICKS_PER_SECOND)) as u32
    }

    pub fn say(&self, phrase: Phrase) -> &str {
        self.skin.say(phrase)
    }

    pub fn player_name(&self, slot: Slot) -> String {
        self.skin.count(Phrase::Player, slot as u8 + 1)
    }

    pub fn at(&self, place: Pos2) -> Pos2 {
        self.corner + place.to_vec2() * self.unit
    }

    pub fn rect(&self, area: Rect) -> Rect {
        Rect::from_min_max(self.at(area.min), self.at(area.max))
    }

    /// Says where it went, in units.
    pub fn text(&self, place: Pos2, lettering: Lettering, text: &str) -> Rect {
        let rect = self.skin.write(&self.painter, self.at(place), lettering.scaled(self.unit), text);
        let id = self.ui.scope_id().with((text, place.x as i32, place.y as i32));
        self.ui
            .interact(rect, id, Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Label, true, text));
        Rect::from_min_size(((rect.min - self.corner) / self.unit).to_pos2(), rect.size() / self.unit)
    }

    /// Text on a panel of its own, to be read over anything.
    pub fn plated(&self, place: Pos2, lettering: Lettering, text: &str) -> Rect {
        let plate = self.painter.add(egui::Shape::Noop);
        let margin = if lettering.wraps { vec2(8.0, 4.0) } else { vec2(4.0, 1.0) };
        let area = self.text(place, lettering, text).expand2(margin);
        let color = self.skin.tone(Tone::Panel);
        self.painter.set(plate, egui::Shape::rect_filled(self.rect(area), 2.0 * self.unit, color));
        area
    }

    /// Makes an area a button for the mouse and for screen readers, and says whether it was clicked.
    /// A double click counts once.
    pub fn button(&self, area: Rect, name: &str, under_cursor: bool) -> bool {
        self.add_button(area, name, under_cursor, false)
    }

    /// The same, except that if `repeats` is true, every click that follows one on this button counts.
    pub fn add_button(&self, area: Rect, name: &str, under_cursor: bool, repeats: bool) -> bool {
        let id = self.ui.scope_id().with(("button", area.min.x as i32, area.min.y as i32));
        let response = self.ui.interact(self.rect(area), id, Sense::CLICK);
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, under_cursor, name));
        let position =
            response.interact_pointer_pos().filter(|_| response.clicked_by(egui::PointerButton::Primary));
        position.is_some_and(|position| self.click_filter.accept_click(position, repeats.then_some(id)))
    }

    pub fn shade(&self, alpha: u8) {
        self.painter.rect_filled(self.room, 0.0, Color32::from_black_alpha(alpha));
    }

    pub fn fill(&self, area: Rect, color: Color32) {
        self.painter.rect_filled(self.rect(area), 2.0 * self.unit, color);
    }

    pub fn panel(&self, area: Rect) {
        self.fill(area, self.skin.tone(Tone::Panel));
    }

    pub fn outline(&self, area: Rect, tone: Tone) {
        let stroke = Stroke::new(1.5 * self.unit, self.skin.tone(tone));
        self.painter.rect_stroke(self.rect(area), self.unit, stroke, StrokeKind::Outside);
    }

    /// A small triangle that points this way.
    pub fn pointer(&self, place: Pos2, way: Vec2, tone: Tone) {
        let corners = [way * 2.2, way.rot90() * 3.0 - way * 1.2, -way.rot90() * 3.0 - way * 1.2];
        let corners = corners.map(|corner| self.at(place + corner)).to_vec();
        self.painter.add(egui::Shape::convex_polygon(corners, self.skin.tone(tone), Stroke::NONE));
    }

    pub fn heading(&self, text: &str) {
        let lettering = self.skin.lettering(17.0, Tone::Accent).heading().within(400.0);
        self.text(pos2(Self::MIDDLE, 17.0), lettering, text);
    }

    /// A prompt at the foot of the page.
    pub fn hint(&self, console: &Console, phrase: Phrase, values: &[(&str, &dyn Display)]) {
        let lettering = self.skin.lettering(7.0, Tone::Faint).within(400.0);
        self.plated(pos2(Self::MIDDLE, 233.0), lettering, &self.prompt(console, phrase, values));
    }

    /// A phrase with the names of keys filled in for the device in use.
    pub fn prompt(&self, console: &Console, phrase: Phrase, values: &[(&str, &dyn Display)]) -> String {
        let actions = [
            ("confirm", Action::Confirm),
            ("back", Action::Back),
            ("pause", Action::Pause),
            ("reset", Action::Reset),
            ("step", Action::Step),
            ("step_back", Action::StepBack),
        ];
        let keys = actions.map(|(name, action)| (name, console.controls.hint(action)));
        let keys = keys.iter().map(|(name, key)| (*name, key as &dyn Display));
        self.skin.fill(phrase, &Vec::from_iter(keys.chain(values.iter().copied())))
    }
}

pub fn player_tone(slot: Slot) -> Tone {
    if slot == Slot::P1 { Tone::First } else { Tone::Second }
}

/// An area by its centre's x, its top, and its size.
pub fn area(middle: f32, top: f32, width: f32, height: f32) -> Rect {
    Rect::from_min_size(pos2(middle - width / 2.0, top), vec2(width, height))
}

/// A place in a ring of `count`, `by` further on.
pub fn cycled(place: usize, by: isize, count: usize) -> usize {
    (place as isize + by).rem_euclid(count.max(1) as isize) as usize
}
