//! Sound, picture and pads.

use super::rebinding::Rebinding;
use super::{Screen, Turn};
use crate::player::Console;
use crate::player::menu::Menu;
use crate::player::page::{Page, area};
use kumite_engine::Slot;
use kumite_engine::data::Phrase;

#[derive(Default)]
pub struct Options {
    menu: Menu,
}

impl Screen for Options {
    fn name(&self) -> &'static str {
        "options"
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        console.paint_backdrop(page, 110);
        page.heading(page.say(Phrase::Options));
        let (mut rows, mut turn, settings) = (self.menu.rows(page), Turn::Stay, &mut console.settings);
        rows.percent(Phrase::Volume, &mut settings.volume.all, 0..=100);
        rows.percent(Phrase::Music, &mut settings.volume.music, 0..=100);
        rows.percent(Phrase::Sounds, &mut settings.volume.sounds, 0..=100);
        rows.toggle(Phrase::Fullscreen, &mut settings.fullscreen);
        rows.toggle(Phrase::WholeScaling, &mut settings.whole_scaling);
        let names = Slot::BOTH.map(|slot| page.player_name(slot));
        for slot in Slot::BOTH {
            if rows.entry(page.say(Phrase::Controls), Some(names[slot].clone())) {
                turn = Turn::open(Rebinding::new(slot));
            }
        }
        rows.choice(Phrase::FirstPad, &mut settings.swap_pads, &[(false, &names[0]), (true, &names[1])]);
        rows.percent(Phrase::DeadZone, &mut settings.dead_zone, 10..=90);
        if rows.button(Phrase::Back) {
            turn = Turn::Back;
        }
        rows.show(area(Page::MIDDLE, 42.0, 240.0, 180.0));
        page.hint(console, Phrase::MenuHint, &[]);
        turn.or_back(page)
    }
}
