//! With nobody at the other end: before someone comes, and after they have gone.

use super::{Lobby, Step};
use crate::net::{Place, own_addresses};
use crate::player::Console;
use crate::player::page::{Page, area};
use egui::pos2;
use kumite_engine::Slot;
use kumite_engine::data::{Phrase, Tone};
use std::net::SocketAddr;

/// Where the players meet, as they are told it.
pub struct Venue {
    /// What a host gives out, or a guest has called.
    pub name: String,
    pub is_room: bool,
    /// For a host on every interface, where it can be called.
    own_addresses: String,
}

impl Venue {
    pub fn new(place: &Place, listening_at: Option<&SocketAddr>) -> Self {
        let (name, own) = match (place, listening_at) {
            (Place::Room(code), _) => (code.as_str().into(), Vec::new()),
            (_, Some(own)) if own.ip().is_unspecified() => (own.port().to_string(), own_addresses()),
            (_, Some(own)) => (own.to_string(), Vec::new()),
            (Place::Address(written), None) => (written.clone(), Vec::new()),
        };
        let own_addresses = Vec::from_iter(own.iter().map(ToString::to_string)).join("     ");
        Self { name, is_room: matches!(place, Place::Room(_)), own_addresses }
    }
}

impl Lobby {
    pub(super) fn show_waiting(&mut self, console: &mut Console, page: &Page) {
        let (online, Venue { name: place, is_room, own_addresses }) = (&mut self.seated.online, &self.venue);
        let gives_out = online.slot() == Some(Slot::P1) && online.is_open();
        let about = match (gives_out, is_room) {
            (false, _) => Phrase::Connecting,
            (true, true) => Phrase::GiveCode,
            (true, false) if place.contains(':') => Phrase::GiveAddress,
            (true, false) => Phrase::GivePort,
        };
        page.heading(page.say(if gives_out { Phrase::WaitingForPlayer } else { Phrase::Online }));
        page.panel(area(Page::MIDDLE, 62.0, 280.0, 76.0));
        page.text(
            pos2(Page::MIDDLE, 70.0),
            page.skin.lettering(8.0, Tone::Text).wrapped(264.0),
            page.say(about),
        );
        if gives_out {
            let lettering = page.skin.lettering(10.0, Tone::Accent).within(264.0);
            page.text(pos2(Page::MIDDLE, 91.0), lettering, own_addresses);
        }
        if gives_out || online.slot() != Some(Slot::P1) {
            page.text(
                pos2(Page::MIDDLE, 114.0),
                page.skin.lettering(26.0, Tone::Accent).within(264.0),
                place,
            );
        }
        let mut rows = self.menu.rows(page);
        if gives_out && *is_room && rows.button(Phrase::CopyCode) {
            page.ui.ctx().copy_text(place.clone());
            console.notify(page.say(Phrase::Copied).into());
        }
        let leaves = rows.button(Phrase::Leave);
        rows.show(area(Page::MIDDLE, 146.0, 130.0, 60.0));
        if leaves || page.backs() {
            self.depart();
        }
    }

    /// A host goes back to waiting.
    pub(super) fn show_message(&mut self, page: &Page, text: &str) {
        page.heading(page.say(Phrase::Online));
        let panel =
            page.plated(pos2(Page::MIDDLE, 66.0), page.skin.lettering(9.5, Tone::Text).wrapped(320.0), text);
        let mut rows = self.menu.rows(page);
        let goes_on = rows.button(Phrase::Back) || page.backs();
        rows.show(area(Page::MIDDLE, (panel.bottom() + 8.0).min(200.0), 130.0, 30.0));
        match goes_on {
            true if self.seated.online.is_closing() => self.depart(),
            true => self.go(Step::Waiting),
            false => {}
        }
    }
}
