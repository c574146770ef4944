//! Online play's menu: host, join or watch, by room code or by address.

mod lobby;
mod words;

pub use lobby::Lobby;

use super::{Screen, Turn};
use crate::controls::Listening;
use crate::net::transport::{PORT, RoomCode};
use crate::net::{Call, MOST_DELAY, Place, Role, Settings};
use crate::player::menu::{Menu, Rows};
use crate::player::page::{Page, area};
use crate::player::text_entry::Entered;
use crate::player::{Console, TextEntry};
use egui::pos2;
use kumite_engine::data::{Phrase, Tone};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Room,
    Address,
}

/// Each way, with the role of none for the host, its row and what that row needs.
const ENTRIES: [(Way, Option<Role>, Phrase, Phrase); 6] = [
    (Way::Room, None, Phrase::OpenRoom, Phrase::AboutRooms),
    (Way::Room, Some(Role::Player), Phrase::JoinRoom, Phrase::AboutRooms),
    (Way::Room, Some(Role::Spectator), Phrase::WatchRoom, Phrase::AboutRooms),
    (Way::Address, None, Phrase::HostAddress, Phrase::AboutAddresses),
    (Way::Address, Some(Role::Player), Phrase::JoinAddress, Phrase::AboutAddresses),
    (Way::Address, Some(Role::Spectator), Phrase::WatchAddress, Phrase::AboutAddresses),
];

struct Typing {
    way: Way,
    role: Option<Role>,
    entry: TextEntry,
}

#[derive(Default)]
pub struct OnlineMenu {
    menu: Menu,
    typing: Option<Typing>,
    /// The last that was typed, so that a slip can be mended.
    code: String,
}

impl Way {
    fn is_offered(self, console: &Console) -> bool {
        match self {
            Self::Room => {
                console.game().rules.as_ref().is_some_and(|rules| rules.file.online.server.is_some())
            }
            Self::Address => !cfg!(target_arch = "wasm32"),
        }
    }
}

impl OnlineMenu {
    /// In a browser, a game with no room server has no way to anyone.
    pub fn is_offered(console: &Console) -> bool {
        Way::Room.is_offered(console) || Way::Address.is_offered(console)
    }

    fn show_menu(&mut self, console: &mut Console, page: &Page) -> Turn {
        let entries = Vec::from_iter(ENTRIES.into_iter().filter(|(way, ..)| way.is_offered(console)));
        let about = entries.get(self.menu.cursor).map_or(Phrase::AboutDelay, |entry| entry.3);
        let mut rows = self.menu.rows(page);
        let chosen = entries.iter().filter(|entry| rows.button(entry.2)).last().copied();
        delay_row(&mut rows, page, &mut console.settings.online.delay, None);
        rows.show(area(Page::MIDDLE, 118.0 - 7.5 * (entries.len() + 3) as f32, 180.0, 140.0));
        page.text(
            pos2(Page::MIDDLE, 180.0),
            page.skin.lettering(8.0, Tone::Text).wrapped(300.0),
            page.say(about),
        );
        page.heading(page.say(Phrase::Online));
        page.hint(console, Phrase::MenuHint, &[]);
        let Some((way, role, ..)) = chosen else { return Turn::Stay.or_back(page) };
        let (kept, port) = (&console.settings.online, PORT.to_string());
        let text = match (way, role) {
            (Way::Room, None) => return call(console, Place::Room(RoomCode::random()), None),
            (Way::Room, Some(_)) => &self.code,
            (Way::Address, None) => kept.host.as_ref().unwrap_or(&port),
            (Way::Address, Some(_)) => &kept.join,
        };
        self.typing = Some(Typing { way, role, entry: TextEntry::new(text) });
        Turn::Stay
    }

    fn show_typing(&mut self, console: &mut Console, page: &Page, mut typing: Typing) -> Turn {
        page.heading(page.say(match (typing.way, typing.role) {
            (Way::Room, _) => Phrase::TypeCode,
            (Way::Address, None) => Phrase::TypePort,
            (Way::Address, Some(_)) => Phrase::TypeAddress,
        }));
        page.hint(console, Phrase::TypeHint, &[]);
        if typing.way == Way::Room {
            typing.entry.text.make_ascii_uppercase();
        }
        let (entered, text) = (typing.entry.show(page), typing.entry.text.clone());
        let turn = match (entered, typing.way, typing.role) {
            (Entered::Cancelled, ..) => return Turn::Stay,
            (Entered::Typing, ..) => Turn::Stay,
            (Entered::Done, Way::Room, role) => match RoomCode::parse(&text) {
                Ok(code) => {
                    self.code = text;
                    call(console, Place::Room(code), role)
                }
                Err(_) => {
                    console.notify(page.skin.count(Phrase::NotACode, RoomCode::LENGTH));
                    Turn::Stay
                }
            },
            (Entered::Done, Way::Address, role) => {
                let kept = &mut console.settings.online;
                *if role.is_some() { &mut kept.join } else { kept.host.get_or_insert_default() } =
                    text.clone();
                call(console, Place::Address(text), role)
            }
        };
        self.typing = matches!(turn, Turn::Stay).then_some(typing);
        turn
    }
}

fn call(console: &mut Console, place: Place, role: Option<Role>) -> Turn {
    Lobby::open(console, &Call { place, role }, Settings::default(), None).map_or(Turn::Stay, Turn::open)
}

/// `automatic` is what the ping gives now, if there is a ping.
fn delay_row(rows: &mut Rows, page: &Page, delay: &mut Option<u8>, automatic: Option<u8>) -> bool {
    let name = |delay: Option<u8>| match (delay, automatic) {
        (Some(ticks), _) => ticks.to_string(),
        (None, Some(ticks)) => page.skin.count(Phrase::DelayAutomaticNow, ticks),
        (None, None) => page.say(Phrase::DelayAutomatic).into(),
    };
    let named = Vec::from_iter([None].into_iter().chain((0..=MOST_DELAY).map(Some)).map(|it| (it, name(it))));
    rows.choice(
        Phrase::InputDelay,
        delay,
        &Vec::from_iter(named.iter().map(|(it, name)| (*it, name.as_str()))),
    )
}

impl Screen for OnlineMenu {
    fn name(&self) -> &'static str {
        if self.typing.is_some() { "online_typing" } else { "online" }
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        console.paint_backdrop(page, 110);
        match self.typing.take() {
            Some(typing) => self.show_typing(console, page, typing),
            None => self.show_menu(console, page),
        }
    }

    fn listening(&self) -> Listening {
        if self.typing.is_some() { Listening::Text } else { Listening::Menu }
    }
}
