//! The list of saved replays.

use super::{Screen, Turn, Viewer};
use crate::player::Console;
use crate::player::menu::Menu;
use crate::player::page::{Page, area};
use crate::replay::{EXTENSION, Replay};
use crate::store::RetentionLimits;
use egui::pos2;
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::units::TICKS_PER_SECOND;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Replays {
    menu: Menu,
    /// Newest first. None when they must be listed again.
    names: Option<Vec<String>>,
    /// Those of `names` that later matches may displace.
    automatic_names: BTreeSet<String>,
    /// The one under the cursor. No other is read.
    read: Option<(String, Result<Replay, String>)>,
}

/// Ticks as minutes and seconds.
pub fn duration(ticks: u32) -> String {
    let seconds = ticks / TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

fn read(console: &Console, name: &str) -> Result<Replay, String> {
    let parsed = console.replays.read(name).and_then(|text| Replay::parse(name, &text.unwrap_or_default()));
    parsed.map_err(|error| format!("{error:#}"))
}

fn summary(console: &Console, replay: &Replay) -> String {
    let [first, second] = replay.players.each_ref().map(|side| {
        (console.game().fighter(&side.fighter).map_or(&side.fighter, |fighter| &fighter.name), side.wins)
    });
    format!("{}   {} - {}   {}        {}", first.0, first.1, second.1, second.0, duration(replay.ticks()))
}

impl Screen for Replays {
    fn name(&self) -> &'static str {
        "replays"
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        console.paint_backdrop(page, 110);
        page.heading(page.say(Phrase::Replays));
        let ending = format!(".{EXTENSION}");
        let names = self.names.get_or_insert_with(|| {
            self.automatic_names = console.replays.list_automatic().into_iter().collect();
            console.replays.names().into_iter().rev().filter(|name| name.ends_with(&ending)).collect()
        });
        let under_cursor = names.get(self.menu.cursor);
        if self.read.as_ref().map(|(name, _)| name) != under_cursor {
            self.read = under_cursor.map(|name| (name.clone(), read(console, name)));
        }
        let mut rows = self.menu.rows(page);
        let mut chosen = false;
        for name in names.iter() {
            let mark = (!self.automatic_names.contains(name)).then(|| page.say(Phrase::KeptMark).into());
            chosen |= rows.entry(name.trim_end_matches(&ending), mark);
        }
        #[cfg(target_arch = "wasm32")]
        if rows.button(Phrase::OpenFile) {
            crate::web::files::choose(EXTENSION).unwrap_or_else(|error| console.notify(error.to_string()));
        }
        let leaves = rows.button(Phrase::Back);
        rows.show(area(Page::MIDDLE, 34.0, 260.0, 150.0));
        let (text, tone) = match &self.read {
            Some((_, Ok(replay))) => (summary(console, replay), Tone::Text),
            Some((_, Err(problem))) => (problem.clone(), Tone::First),
            None if names.is_empty() => (page.say(Phrase::NoReplays).into(), Tone::Text),
            None => (console.replays.place(), Tone::Faint),
        };
        page.text(pos2(Page::MIDDLE, 190.0), page.skin.lettering(9.0, tone).wrapped(390.0), &text);
        if !self.automatic_names.is_empty() {
            let text = page.skin.count(Phrase::ReplayLimit, RetentionLimits::DEFAULT.max_count);
            page.text(pos2(Page::MIDDLE, 220.0), page.skin.lettering(7.0, Tone::Faint).within(390.0), &text);
        }
        page.hint(console, Phrase::MenuHint, &[]);
        match &self.read {
            Some((name, Ok(replay))) if chosen => {
                self.names = None;
                Turn::Open(Viewer::open(console, replay.clone(), Some(name.clone())))
            }
            _ if leaves => Turn::Back,
            _ => Turn::Stay.or_back(page),
        }
    }
}
