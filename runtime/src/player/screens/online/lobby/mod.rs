//! Everything from the first packet to the last. It is one screen, since the link must never go untended.
//! This tends the link and goes from step to step; the modules draw the steps.

mod choosing;
mod playing;
mod waiting;

use super::words;
use crate::controls::{Action, Listening};
use crate::net::{Bout, Call, Edition, Intent, Pick, Progress, Seated, Settings, Soundtrack};
use crate::player::Console;
use crate::player::fighter_picker::{Choosers, FighterPicker};
use crate::player::menu::Menu;
use crate::player::page::Page;
use crate::player::screens::results::Tally;
use crate::player::screens::{Screen, Turn};
use crate::player::stage_picker::StagePicker;
use egui::pos2;
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::{Input, Rules};
use waiting::Venue;
use web_time::{Duration, Instant};

/// With no frame for this long, ticks are played between frames. It is longer than a frame at 50 Hz.
const FRAME_TIMEOUT: Duration = Duration::from_millis(25);
/// How often the ticks that are due are then played: twice a tick, so that none is a whole tick late.
const BACKGROUND_INTERVAL: Duration = Duration::from_millis(8);
/// A message ignores presses for this long, since it may come in the middle of a combo.
const MESSAGE_GRACE_SECONDS: f64 = 1.0;
/// How long a spectator is left with a result once a player has gone on from it.
const WATCHED_RESULTS_SECONDS: f64 = 3.0;

enum Step {
    /// For a guest, or for the host to answer.
    Waiting,
    Fighters(FighterPicker),
    Stage(Box<StagePicker>),
    /// Both seats are shown until the match begins.
    Ready,
    Fight,
    /// The match goes on behind it.
    FightMenu,
    Results {
        tally: Tally,
        since: f64,
    },
    Message {
        text: String,
        since: f64,
    },
    Leaving,
}

pub struct Lobby {
    seated: Seated,
    venue: Venue,
    pick: Pick,
    /// Whether the command line has made the choice already.
    is_picked: bool,
    step: Step,
    menu: Menu,
    /// The number of the match that has been shown.
    number: u32,
    soundtrack: Soundtrack,
    /// The console's time at the last drawn frame, and the system's.
    drawn: (f64, Instant),
    /// The name of the step at the end of that frame.
    drawn_step_name: &'static str,
}

impl Lobby {
    /// Says why, if it cannot be opened.
    pub fn open(
        console: &mut Console,
        call: &Call,
        mut settings: Settings,
        pick: Option<Pick>,
    ) -> Option<Self> {
        settings.delay = settings.delay.or(console.settings.online.delay);
        let edition = Edition::new(console.game(), console.loader.sources()).map_err(anyhow::Error::from);
        let opened = edition.and_then(|edition| call.open(edition, settings));
        let trouble =
            |error| console.game().screens.fill(Phrase::NetworkTrouble, &[("reason", &format!("{error:#}"))]);
        let (online, addresses) = opened.map_err(trouble).map_err(|notice| console.notify(notice)).ok()?;
        Some(Self {
            seated: Seated::new(online),
            venue: Venue::new(&call.place, addresses.first()),
            pick: pick.unwrap_or_default(),
            is_picked: pick.is_some(),
            step: Step::Waiting,
            menu: Menu::default(),
            number: 0,
            soundtrack: Soundtrack::default(),
            drawn: (console.now, Instant::now()),
            drawn_step_name: "online_waiting",
        })
    }

    fn go(&mut self, step: Step) {
        (self.step, self.menu) = (step, Menu::default());
    }

    fn choose(&mut self, intent: Intent) {
        self.seated.online.choose(self.pick, intent);
    }

    fn pick_fighter(&mut self, console: &Console) {
        self.go(Step::Fighters(FighterPicker::new(console, Choosers::One)));
        self.choose(Intent::Choosing);
    }

    fn depart(&mut self) {
        self.seated.online.leave();
        self.go(Step::Leaving);
    }

    /// Plays the ticks that are due, and goes to whichever step they have led to.
    fn tend(&mut self, console: &mut Console, now: f64) {
        let plays = matches!(self.step, Step::Fight);
        self.seated.keep_up(now, || if plays { console.controls.sample_either() } else { Input::NONE });
        let saved = self.seated.online.save(&console.replays).and_then(|saved| console.report_save(saved));
        let online = &mut self.seated.online;
        if matches!(self.step, Step::Leaving) {
            return;
        }
        if let Some(ending) = online.take_ending() {
            let screens = &console.game().screens;
            let report = saved.and_then(|saved| words::of_report(screens, &saved, &console.replays.place()));
            let lines = [Some(words::of_ending(screens, &ending, online.slot().is_none())), report];
            self.choose(Intent::Choosing);
            let text = Vec::from_iter(lines.into_iter().flatten()).join("\n\n");
            return self.go(Step::Message { text, since: now });
        }
        let online = &self.seated.online;
        let (watching, progress) = (online.slot().is_none(), online.bout().map(Bout::progress));
        let someone_chooses =
            online.seats().iter().any(|seat| seat.is_none_or(|it| it.intent == Intent::Choosing));
        match (&self.step, online.bout()) {
            (Step::Message { .. }, _) => {}
            (_, Some(bout)) if bout.terms().number != self.number => {
                console.prepare(bout.prediction().rules());
                (self.number, self.soundtrack) = (bout.terms().number, Soundtrack::default());
                self.go(Step::Fight);
            }
            (Step::Fight | Step::FightMenu, Some(bout)) if progress == Some(Progress::Finished) => {
                self.go(Step::Results { tally: playing::tally_of(bout), since: now });
            }
            (Step::Fight | Step::FightMenu, Some(bout)) if !bout.is_live() => {
                console.notify(console.game().screens.say(Phrase::MatchBrokenOff).into());
                self.go(Step::Ready);
            }
            (Step::Results { since, .. }, _)
                if watching && someone_chooses && now - since > WATCHED_RESULTS_SECONDS =>
            {
                self.go(Step::Ready)
            }
            (Step::Waiting, _) if online.is_connected() && (watching || self.is_picked) => self.be_ready(),
            (Step::Waiting, _) if online.is_connected() => self.pick_fighter(console),
            _ => {}
        }
        if let Some(shown) = self.seated.online.bout().map(Bout::prediction) {
            self.soundtrack.follow(&mut console.mixer, shown.rules(), shown.shown(), shown.shown_cues());
        }
    }

    fn be_ready(&mut self) {
        self.choose(Intent::Ready);
        self.go(Step::Ready);
    }
}

impl Screen for Lobby {
    fn name(&self) -> &'static str {
        match self.step {
            Step::Waiting => "online_waiting",
            Step::Fighters(_) => "online_fighters",
            Step::Stage(_) => "online_stages",
            Step::Ready => "online_ready",
            Step::Fight => "online_fight",
            Step::FightMenu => "online_fight_menu",
            Step::Results { .. } => "online_results",
            Step::Message { .. } => "online_message",
            Step::Leaving => "online_leaving",
        }
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        self.drawn = (console.now, Instant::now());
        self.tend(console, console.now);
        // A press was meant for the step that the player saw.
        let unpressed = page.without_press();
        let page = if self.name() == self.drawn_step_name { page } else { &unpressed };
        match self.rules() {
            Some(_) => self.paint_bout(console, page),
            None => console.paint_backdrop(page, 110),
        }
        let in_menus = self.rules().is_none();
        match &self.step {
            Step::Waiting => self.show_waiting(console, page),
            Step::Fighters(_) | Step::Stage(_) => self.show_picking(console, page),
            Step::Ready => self.show_ready(console, page),
            Step::Fight if page.action() == Some(Action::Pause) => self.go(Step::FightMenu),
            Step::Fight => {}
            Step::FightMenu => self.show_fight_menu(page),
            &Step::Results { tally, since } => self.show_results(console, page, tally, since),
            Step::Message { text, since } if console.now - since < MESSAGE_GRACE_SECONDS => {
                self.show_message(&unpressed, &text.clone())
            }
            Step::Message { text, .. } => self.show_message(page, &text.clone()),
            Step::Leaving if self.seated.online.is_closed() => return Turn::Back,
            Step::Leaving => {}
        }
        if in_menus {
            let mut link = words::of_link(&page.skin, &self.seated.online, false);
            // Spectators may still want the code.
            if self.venue.is_room && !matches!(self.step, Step::Waiting) && !link.is_empty() {
                link = format!("{}  ·  {link}", self.venue.name);
            }
            page.text(pos2(Page::MIDDLE, 221.0), page.skin.lettering(7.0, Tone::Text).within(190.0), &link);
            page.hint(console, Phrase::MenuHint, &[]);
        }
        words::paint_countdown(page, &self.seated.online);
        self.drawn_step_name = self.name();
        Turn::Stay
    }

    /// The other peers need a packet on every tick, whether or not this window is visible.
    fn run_background_work(&mut self, console: &mut Console) -> Option<Duration> {
        let frame_age = self.drawn.1.elapsed();
        if frame_age < FRAME_TIMEOUT {
            return Some(FRAME_TIMEOUT - frame_age);
        }
        console.controls.poll();
        self.tend(console, self.drawn.0 + frame_age.as_secs_f64());
        Some(BACKGROUND_INTERVAL)
    }

    fn listening(&self) -> Listening {
        if matches!(self.step, Step::Fight) { Listening::Fight } else { Listening::Menu }
    }

    fn rules(&self) -> Option<&Rules> {
        let shows_match = matches!(self.step, Step::Fight | Step::FightMenu | Step::Results { .. });
        self.seated.online.bout().filter(|_| shows_match).map(|bout| bout.prediction().rules())
    }

    fn holds_reloads(&self) -> bool {
        true
    }

    fn leave(&mut self, console: &mut Console) {
        self.seated.online.leave();
        if let Some(saved) = self.seated.online.save(&console.replays) {
            console.report_save(saved);
        }
    }
}
