//! What the connection has to tell, in the game's own words.

use crate::net::{Cause, Ending, Online, Saved};
use crate::player::page::{Page, area};
use egui::pos2;
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::rules::Screens;

pub fn of_ending(screens: &Screens, ending: &Ending, watching: bool) -> String {
    match ending {
        Ending::Parted(Cause::Left) if watching => screens.say(Phrase::HostLeft).into(),
        Ending::Parted(Cause::Left) => screens.say(Phrase::OpponentLeft).into(),
        Ending::Parted(Cause::Silence) => screens.say(Phrase::ConnectionLost).into(),
        Ending::Parted(Cause::Desync) => screens.say(Phrase::Desync).into(),
        Ending::Version { own, theirs } => {
            screens.fill(Phrase::OtherVersion, &[("own", own), ("other", theirs)])
        }
        Ending::Rules(difference) => {
            let more = (difference.more > 0).then(|| screens.count(Phrase::MoreFiles, difference.more));
            let files = Vec::from_iter(difference.files.iter().cloned().chain(more));
            screens.fill(Phrase::OtherRules, &[("files", &files.join("\n"))])
        }
        Ending::Full => screens.say(Phrase::NoPlace).into(),
        Ending::NoAnswer => screens.say(Phrase::NoAnswer).into(),
        Ending::Trouble(reason) => screens.fill(Phrase::NetworkTrouble, &[("reason", reason)]),
    }
}

/// Where the report of a desync went, if there is one.
pub fn of_report(screens: &Screens, saved: &Saved, place: &str) -> Option<String> {
    let file = std::path::Path::new(place).join(saved.desync.as_ref()?);
    Some(screens.fill(Phrase::DesyncSaved, &[("file", &file.display())]))
}

/// The ping, and with `in_match` the delay and rollback too.
pub fn of_link(screens: &Screens, online: &Online, in_match: bool) -> String {
    let ping = online.ping().map(|ping| screens.count(Phrase::Ping, ping.as_millis()));
    let played = online.bout().filter(|_| in_match && online.slot().is_some()).map(|bout| {
        screens
            .fill(Phrase::DelayAndRollback, &[("delay", &bout.delay()), ("rollback", &bout.tally().recent())])
    });
    let watching = (online.spectators() > 0).then(|| screens.count(Phrase::Watching, online.spectators()));
    Vec::from_iter([ping, played, watching].into_iter().flatten()).join("  ·  ")
}

pub fn paint_countdown(page: &Page, online: &Online) {
    if let Some(seconds) = online.countdown() {
        page.fill(area(Page::MIDDLE, 92.0, 170.0, 52.0), page.skin.tone(Tone::Outline));
        page.text(
            pos2(Page::MIDDLE, 104.0),
            page.skin.lettering(9.0, Tone::Text).within(160.0),
            page.say(Phrase::Silence),
        );
        page.text(
            pos2(Page::MIDDLE, 126.0),
            page.skin.lettering(24.0, Tone::Accent).heading(),
            &seconds.to_string(),
        );
    }
}
