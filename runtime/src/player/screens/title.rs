//! The first screen.

use super::online::OnlineMenu;
use super::options::Options;
use super::replays::Replays;
use super::selection::{Purpose, Selection};
use super::{Screen, Turn};
use crate::draw::{Figure, tallest_in, usual_palettes};
use crate::player::Console;
use crate::player::menu::Menu;
use crate::player::page::{Page, area};
use egui::pos2;
use kumite_engine::Facing;
use kumite_engine::data::{Phrase, Tone};

#[derive(Default)]
pub struct Title {
    menu: Menu,
}

impl Screen for Title {
    fn name(&self) -> &'static str {
        "title"
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        console.paint_backdrop(page, 40);
        paint_fighters(console, page);
        let banner = area(Page::MIDDLE, 6.0, 390.0, 62.0);
        match &page.skin.file.title.logo {
            Some(logo) => console.textures.fit(&page.painter, logo, page.rect(banner)),
            None => {
                let lettering = page.skin.lettering(46.0, Tone::Accent).heading().within(banner.width());
                page.text(banner.center(), lettering, console.game().title());
            }
        }
        let (mut rows, mut turn) = (self.menu.rows(page), Turn::Stay);
        for purpose in Purpose::ALL {
            if rows.button(purpose.phrase()) {
                turn = Turn::open(Selection::new(console, purpose));
            }
        }
        if OnlineMenu::is_offered(console) && rows.button(Phrase::Online) {
            turn = Turn::open(OnlineMenu::default());
        }
        if rows.button(Phrase::Replays) {
            turn = Turn::open(Replays::default());
        }
        if rows.button(Phrase::Options) {
            turn = Turn::open(Options::default());
        }
        // A page in a browser is closed like any other.
        if !cfg!(target_arch = "wasm32") && rows.button(Phrase::Quit) {
            turn = Turn::Quit;
        }
        rows.show(area(Page::MIDDLE, 74.0, 112.0, 150.0));
        page.hint(console, Phrase::MenuHint, &[]);
        turn
    }
}

/// The roster's first two, unless the game has a picture of its own.
fn paint_fighters(console: &mut Console, page: &Page) {
    let Some(rules) = console.title_scene().filter(|_| page.skin.file.title.background.is_none()).cloned()
    else {
        return;
    };
    let tallest = tallest_in(&rules);
    let places = [(82.0, Facing::Right), (344.0, Facing::Left)];
    for ((fighter, palette), (x, facing)) in rules.fighters.iter().zip(usual_palettes(&rules)).zip(places) {
        let figure = Figure::standing(fighter, palette, page.ticks(), facing);
        figure.paint(
            &page.painter,
            &mut console.textures,
            page.at(pos2(x, 222.0)),
            125.0 / tallest * page.unit,
        );
    }
}
