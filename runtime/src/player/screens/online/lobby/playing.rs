//! The match, the menu over it, and its results.

use super::{Lobby, Step};
use crate::draw::{MatchView, Overlays, paint_match};
use crate::net::{Bout, Intent};
use crate::player::Console;
use crate::player::menu::closes;
use crate::player::page::{Page, area};
use crate::player::readouts::paint_you;
use crate::player::screens::fight::RESULTS_GRACE_SECONDS;
use crate::player::screens::online::words;
use crate::player::screens::results::{MENU_TOP, Tally};
use egui::pos2;
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::sim::RoundPhase;
use kumite_engine::{Cues, Match, Slot, step};

impl Lobby {
    pub(super) fn paint_bout(&self, console: &mut Console, page: &Page) {
        let online = &self.seated.online;
        let Some(bout) = online.bout() else { return };
        let (shown, under_menu) = (bout.prediction(), !matches!(self.step, Step::Fight));
        let view = MatchView {
            rules: shown.rules(),
            state: shown.shown(),
            cues: shown.shown_cues(),
            palettes: bout.terms().palettes.map(usize::from),
            screens: &console.loader.game().screens,
            overlays: Overlays { boxes: false, hud: true, announcements: !under_menu },
        };
        paint_match(&page.painter, page.room, &mut console.textures, view);
        if under_menu {
            page.shade(110);
        } else if let Some(own) = online.slot().filter(|_| shown.shown().phase == RoundPhase::Intro) {
            paint_you(page, own);
        }
        let lettering = page.skin.lettering(6.5, Tone::Text).within(196.0);
        page.text(pos2(Page::MIDDLE, 232.0), lettering, &words::of_link(&page.skin, online, true));
    }

    pub(super) fn show_fight_menu(&mut self, page: &Page) {
        page.text(
            pos2(Page::MIDDLE, 70.0),
            page.skin.lettering(12.0, Tone::Accent).within(400.0),
            page.say(Phrase::NoPause),
        );
        let mut rows = self.menu.rows(page);
        let [resumes, leaves] = [Phrase::Resume, Phrase::Leave].map(|it| rows.button(it));
        rows.show(area(Page::MIDDLE, 84.0, 130.0, 60.0));
        if leaves {
            self.depart();
        } else if resumes || closes(page) {
            self.go(Step::Fight);
        }
    }

    pub(super) fn show_results(&mut self, console: &mut Console, page: &Page, tally: Tally, since: f64) {
        let online = &self.seated.online;
        let Some(shown) = online.bout().map(Bout::prediction) else { return };
        tally.paint(page, shown.rules(), shown.confirmed());
        if console.now - since < RESULTS_GRACE_SECONDS {
            return;
        }
        let intent = |slot: Slot| online.seats()[slot].map(|seat| seat.intent);
        let (own, other) = (online.slot().and_then(intent), online.slot().map(Slot::other).and_then(intent));
        let news = match (own, other) {
            (_, Some(Intent::Choosing)) => Some(Phrase::OpponentChooses),
            (Some(Intent::Ready), _) => Some(Phrase::WaitingForOpponent),
            (_, Some(Intent::Ready)) => Some(Phrase::WantsRematch),
            _ => None,
        };
        if let Some(news) = news {
            let lettering = page.skin.lettering(9.0, Tone::Good).wrapped(320.0);
            page.plated(pos2(Page::MIDDLE, MENU_TOP + 64.0), lettering, page.say(news));
        }
        let mut rows = self.menu.rows(page);
        let [again, changes] =
            [Phrase::Rematch, Phrase::ChangeFighters].map(|it| own.is_some() && rows.button(it));
        let leaves = rows.button(Phrase::Leave);
        rows.show(area(Page::MIDDLE, MENU_TOP, 130.0, 60.0));
        match () {
            _ if again && other == Some(Intent::Choosing) => self.be_ready(),
            _ if again => self.choose(Intent::Ready),
            _ if changes => self.pick_fighter(console),
            _ if leaves => self.depart(),
            _ => {}
        }
    }
}

/// From the confirmed inputs, so that no guess is counted.
pub fn tally_of(bout: &Bout) -> Tally {
    let (rules, mut tally, mut cues) = (bout.prediction().rules(), Tally::default(), Cues::default());
    let mut state = Match::new(rules, bout.terms().setup());
    for &held in bout.inputs() {
        step(rules, &mut state, held, &mut cues);
        tally.note(&state);
    }
    tally
}
