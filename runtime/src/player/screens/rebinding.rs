//! One player's keys and pad buttons.

use super::{Screen, Turn};
use crate::controls::{Device, bound, label, rebind};
use crate::keyboard::controls_of;
use crate::player::Console;
use crate::player::menu::Menu;
use crate::player::page::{Page, area};
use crate::settings::Bindings;
use egui::pos2;
use kumite_engine::Slot;
use kumite_engine::data::{Phrase, Socd, Tone};

const OPPOSITES: [(Option<Socd>, Phrase); 5] = [
    (None, Phrase::GamesRule),
    (Some(Socd::Neutral), Phrase::Neutral),
    (Some(Socd::Last), Phrase::LastWins),
    (Some(Socd::First), Phrase::FirstWins),
    (Some(Socd::Up), Phrase::UpWins),
];
const DIRECTIONS: [Phrase; 4] = [Phrase::Up, Phrase::Down, Phrase::Left, Phrase::Right];

pub struct Rebinding {
    slot: Slot,
    menu: Menu,
    /// The control that the next press is for.
    awaited: Option<String>,
}

impl Rebinding {
    pub fn new(slot: Slot) -> Self {
        Self { slot, menu: Menu::default(), awaited: None }
    }
}

impl Screen for Rebinding {
    fn name(&self) -> &'static str {
        "controls"
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        let Some(rules) = console.game().rules.clone() else { return Turn::Back };
        console.paint_backdrop(page, 110);
        page.heading(&page.player_name(self.slot));
        let pad = console.controls.pad_name(self.slot).unwrap_or(page.say(Phrase::NoPad));
        page.text(pos2(Page::MIDDLE, 33.0), page.skin.lettering(8.0, Tone::Faint).within(300.0), pad);
        // A press that is being bound must not work the menu as well.
        let deaf = page.without_press();
        let was_waiting = self.awaited.is_some();
        if let Some(press) = page.press.as_ref().filter(|_| was_waiting) {
            let control = self.awaited.take().unwrap_or_default();
            rebind(&rules.file, &mut console.settings, (self.slot, &control), &press.code);
            console.controls.stop_repeating();
        }
        let page = if was_waiting { &deaf } else { page };
        let (mut rows, mut turn) = (self.menu.rows(page), Turn::Stay);
        let devices =
            [Device::Keys, Device::Pad].map(|it| bound(&rules.file, &console.settings, self.slot, it));
        for (place, (control, _)) in controls_of(&rules.file).enumerate() {
            let codes = devices.each_ref().map(|codes| codes.get(control).and_then(|it| it.first()));
            let value = match self.awaited.as_deref() == Some(control) {
                true => page.say(Phrase::PressNew).into(),
                false => {
                    let [key, button] = codes.map(|code| code.map_or("-".into(), |code| label(code)));
                    page.skin.fill(Phrase::Binding, &[("key", &key), ("button", &button)])
                }
            };
            if rows.entry(DIRECTIONS.get(place).map_or(control, |&name| page.say(name)), Some(value)) {
                self.awaited = Some(control.into());
            }
        }
        let own = &mut console.settings.players[self.slot];
        rows.among(Phrase::Opposites, &mut own.opposites, &OPPOSITES);
        if rows.button(Phrase::ResetControls) {
            // Both players', since a key may have gone from one to the other.
            console.settings.players[self.slot.other()].keys.retain(|_, codes| {
                let usual = crate::keyboard::usual_keys(&rules.file, self.slot);
                !usual.values().flatten().any(|code| codes.contains(code))
            });
            console.settings.players[self.slot] = Bindings::default();
        }
        if rows.button(Phrase::Back) {
            turn = Turn::Back;
        }
        rows.show(area(Page::MIDDLE, 42.0, 270.0, 182.0));
        page.hint(console, Phrase::MenuHint, &[]);
        turn.or_back(page)
    }
}
