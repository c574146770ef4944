//! Where a player's fighter stands, at the side of a menu.

use super::Console;
use super::page::{Page, area, player_tone};
use crate::draw::{Figure, height_of};
use egui::pos2;
use kumite_engine::data::Tone;
use kumite_engine::rules::Fighter;
use kumite_engine::{Facing, Slot};

pub struct Stand<'a> {
    pub page: &'a Page<'a>,
    pub side: Slot,
}

impl Stand<'_> {
    pub fn middle(&self) -> f32 {
        [58.0, 368.0][self.side]
    }

    fn line(&self, y: f32, size: f32, tone: Tone, text: &str) {
        self.page.text(pos2(self.middle(), y), self.page.skin.lettering(size, tone).within(100.0), text);
    }

    /// Whose it is, above.
    pub fn caption(&self, text: &str) {
        self.line(40.0, 9.0, player_tone(self.side), text);
    }

    /// The plate that it stands on.
    pub fn name(&self, name: &str) {
        self.page.panel(area(self.middle(), 183.0, 106.0, 38.0));
        self.line(194.0, 14.0, player_tone(self.side), name);
    }

    /// Under the name.
    pub fn status(&self, tone: Tone, text: &str) {
        self.line(211.0, 9.0, tone, text);
    }

    /// Fighters are drawn to one scale, but for any that would be too tall at it.
    pub fn paint(&self, console: &mut Console, fighter: &Fighter, palette: usize) {
        self.name(&fighter.name);
        let usual = console.game().roster().next().map_or(fighter, |first| first);
        let scale = (124.0 / height_of(fighter)).min(110.0 / height_of(usual)) * self.page.unit;
        let figure =
            Figure::standing(fighter, palette, self.page.ticks(), [Facing::Right, Facing::Left][self.side]);
        figure.paint(
            &self.page.painter,
            &mut console.textures,
            self.page.at(pos2(self.middle(), 179.0)),
            scale,
        );
    }
}
