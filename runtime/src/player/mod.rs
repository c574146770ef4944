//! The game that players get: a stack of screens over one game's files, which reload when they change.

mod arena;
mod clicks;
mod console;
mod fighter_picker;
mod lineup;
mod menu;
mod page;
mod readouts;
mod screens;
mod stage_picker;
mod stand;
mod text_entry;

pub use console::{Console, Devices};
pub use lineup::Lineup;
pub use text_entry::TextEntry;

use crate::controls::{Action, Listening};
use crate::loader::Loader;
use crate::net;
use crate::replay::Replay;
use crate::session::Session;
use crate::trace::Trace;
use crate::watch::Watcher;
use egui::{Align2, Color32, Context, RichText, Ui, ViewportCommand, vec2};
use kumite_engine::data::{MenuSound, Phrase};
use kumite_engine::{Game, Rules};
use page::Page;
use screens::{Fight, Lobby, Replays, Screen, Title, Turn, Viewer};
use std::any::Any;
use std::time::Duration;

const SHOWN_ERRORS: usize = 3;

/// What the game opens on.
#[derive(Default)]
pub enum Launch {
    #[default]
    Title,
    /// A match between two players.
    Versus(Lineup),
    Replay(Box<Replay>),
    /// With a pick, the player is ready at once.
    Online(net::Call, net::Settings, Option<net::Pick>),
}

pub struct Player {
    console: Console,
    /// None for a pack, which never changes.
    watcher: Option<Result<Watcher, crate::watch::Error>>,
    /// The title screen is at the bottom. It is empty until the files give a match.
    screens: Vec<Box<dyn Screen>>,
    launch: Launch,
    /// What the window was last seen to be, so that a change made through the system is noticed.
    fullscreen: Option<bool>,
    trace: Option<Trace>,
    screensaver_inhibitor: Option<Box<dyn Any>>,
}

impl Player {
    pub fn new(context: &Context, loader: Loader, devices: Devices, launch: Launch) -> Self {
        context.set_theme(egui::Theme::Dark);
        let waker = context.clone();
        let watch = || Watcher::new(loader.folder(), move || waker.request_repaint());
        let watcher = (!loader.folder().is_pack()).then(watch);
        let console = Console::new(loader, devices);
        Self {
            console,
            watcher,
            screens: Vec::new(),
            launch,
            fullscreen: None,
            trace: None,
            screensaver_inhibitor: None,
        }
    }

    pub fn traced(mut self, trace: Option<Trace>) -> Self {
        self.trace = trace;
        self
    }

    /// Keeps a replay from a file that the player has chosen or dropped, and shows it unless that would end a match.
    pub fn take_in_replay(&mut self, file: &str, text: anyhow::Result<String>) {
        let text = text.map_err(|error| error.context(format!("cannot read `{file}`")));
        let replay = match text.and_then(|text| Replay::parse(file, &text)) {
            Ok(replay) => replay,
            Err(error) => return self.console.notify(format!("{error:#}")),
        };
        let kept = replay.save_once(&self.console.replays, file);
        let name = self.console.report_save(kept);
        if matches!(self.screen(), "title" | "replays") {
            self.close_screens(1);
            self.screens.push(Box::new(Replays::default()));
            self.screens.push(Viewer::open(&mut self.console, replay, name));
        } else if let Some(name) = name {
            self.console.notify(self.console.game().screens.fill(Phrase::ReplayKept, &[("name", &name)]));
        }
    }

    pub fn console(&mut self) -> &mut Console {
        &mut self.console
    }

    pub fn game(&self) -> &Game {
        self.console.game()
    }

    /// The name of the screen on show, such as `title`, `fight` or `results`.
    pub fn screen(&self) -> &'static str {
        self.screens.last().map_or("problems", |screen| screen.name())
    }

    /// The match on screen, or under the menu that is.
    pub fn session(&self) -> Option<&Session> {
        self.screens.iter().rev().find_map(|screen| screen.session())
    }

    fn open_first_screens(&mut self) {
        let first: Option<Box<dyn Screen>> = match &self.launch {
            _ if self.console.title_scene().is_none() => return,
            Launch::Title => None,
            Launch::Versus(lineup) => match Fight::versus(&mut self.console, lineup) {
                Ok(fight) => Some(Box::new(fight)),
                Err(_) => return,
            },
            Launch::Online(call, settings, pick) => {
                Lobby::open(&mut self.console, call, *settings, *pick).map(|lobby| Box::new(lobby) as _)
            }
            Launch::Replay(replay) => Some(Viewer::open(&mut self.console, Replay::clone(replay), None)),
        };
        self.screens.push(Box::new(Title::default()));
        self.screens.extend(first);
        self.launch = Launch::Title;
    }

    fn reload(&mut self) {
        if self.screens.iter().any(|screen| screen.holds_reloads()) {
            return;
        }
        let changed = self.watcher.iter_mut().flatten().next().map(Watcher::changed).unwrap_or_default();
        if !changed.is_empty() && self.console.reload(&changed) {
            self.screens.iter_mut().for_each(|screen| screen.reloaded(&mut self.console));
            // A broken file's last good text plays on, so to say this would be false.
            if !self.console.game().errors().any(|error| changed.contains(&*error.file)) {
                self.console.notify(self.console.game().screens.say(Phrase::Reloaded).into());
            }
        }
    }

    fn close_screens(&mut self, kept: usize) {
        for mut screen in self.screens.drain(kept.min(self.screens.len())..).rev() {
            screen.leave(&mut self.console);
        }
    }

    fn turn(&mut self, context: &Context, turn: Turn) {
        let below = self.screens.len().saturating_sub(1).max(1);
        match turn {
            Turn::Stay => {}
            Turn::Open(screen) => self.screens.push(screen),
            Turn::Replace(screen) => {
                self.close_screens(below);
                self.screens.push(screen);
            }
            Turn::Back => self.close_screens(below),
            Turn::Title => self.close_screens(1),
            Turn::Quit => context.send_viewport_cmd(ViewportCommand::Close),
        }
    }

    fn follow_fullscreen(&mut self, context: &Context, toggled: bool) {
        let (actual, wanted) =
            (context.input(|input| input.viewport().fullscreen), self.console.settings.fullscreen);
        let changed_outside = self.fullscreen.zip(actual).filter(|(before, now)| before != now);
        let fullscreen = changed_outside.map_or(wanted, |(_, now)| now) != toggled;
        self.fullscreen = actual;
        if fullscreen != wanted {
            self.console.settings.fullscreen = fullscreen;
        }
        if self.console.asked_for_fullscreen != fullscreen {
            self.console.asked_for_fullscreen = fullscreen;
            context.send_viewport_cmd(ViewportCommand::Fullscreen(fullscreen));
        }
    }

    /// Does the work that cannot wait for a frame, and returns the delay until it is next due.
    ///
    /// eframe runs a hidden window between one and ten times a second, so a timer of the platform's calls this.
    pub fn run_background_work(&mut self) -> Option<Duration> {
        self.screens.last_mut()?.run_background_work(&mut self.console)
    }

    /// Whether the display is being kept on.
    pub fn is_inhibiting_screensaver(&self) -> bool {
        self.screensaver_inhibitor.is_some()
    }

    fn update_screensaver_inhibitor(&mut self, is_visible: bool) {
        if !is_visible || !self.console.controls.is_pad_in_use(self.console.now) {
            self.screensaver_inhibitor = None;
        } else if self.screensaver_inhibitor.is_none() {
            self.screensaver_inhibitor = Some((self.console.inhibit_screensaver)(self.game().title()));
        }
    }

    /// One drawn frame.
    pub fn show(&mut self, ui: &mut Ui) {
        if let Some(mut trace) = self.trace.take() {
            trace.follow(self);
            self.trace = Some(trace);
        }
        self.console.now = ui.input(|input| input.time);
        self.console.controls.poll();
        self.reload();
        if self.screens.is_empty() {
            self.open_first_screens();
        }
        ui.painter().rect_filled(ui.max_rect(), 0.0, Color32::BLACK);
        let playing: Option<Rules> = self.screens.iter().rev().find_map(|screen| screen.rules()).cloned();
        self.console.set_scene(playing);
        if let Some(screen) = self.screens.last_mut() {
            let listening = screen.listening();
            let page = Page::new(ui, &mut self.console, listening);
            let turn = screen.show(&mut self.console, &page);
            self.console.show_notice(&page);
            if listening == Listening::Fight {
                ui.ctx().request_repaint();
            } else {
                self.console.controls.withhold();
                self.console.play(page.action().and_then(sound_of));
                ui.ctx().request_repaint_after(Duration::from_millis(16));
            }
            let toggled = page.action() == Some(Action::Fullscreen);
            self.turn(ui.ctx(), turn);
            self.follow_fullscreen(ui.ctx(), toggled);
            self.console.keep_settings();
            if ui.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
                self.console.reload_settings();
            }
        }
        self.console.textures.sweep(self.console.now);
        self.show_problems(ui);
    }

    /// For the designer: a game that has been exported has none.
    fn show_problems(&self, ui: &Ui) {
        let game = self.console.game();
        let mut problems: Vec<String> = game.errors().take(SHOWN_ERRORS).map(ToString::to_string).collect();
        if self.screens.is_empty() {
            let lineup = if let Launch::Versus(lineup) = &self.launch { lineup } else { &Lineup::default() };
            problems.extend(lineup.rules(game).err().map(|error| error.to_string()));
        }
        let unwatched = self.watcher.as_ref().and_then(|watcher| watcher.as_ref().err());
        problems.extend(unwatched.map(|error| format!("changed files will not be noticed: {error}")));
        if problems.is_empty() {
            return;
        }
        let text = RichText::new(problems.join("\n\n")).monospace().color(Color32::from_rgb(255, 150, 140));
        let area =
            egui::Area::new(egui::Id::unique("problems")).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -4.0));
        area.interactable(false).fade_in(false).show(ui.ctx(), |ui| {
            let frame = egui::Frame::NONE.fill(Color32::BLACK).corner_radius(4).inner_margin(6);
            frame.show(ui, |ui| ui.add(egui::Label::new(text).extend()));
        });
    }
}

fn sound_of(action: Action) -> Option<MenuSound> {
    match action {
        Action::Up | Action::Down | Action::Left | Action::Right => Some(MenuSound::Move),
        Action::Confirm => Some(MenuSound::Confirm),
        Action::Back => Some(MenuSound::Back),
        _ => None,
    }
}

/// Closing the window in the middle of a match still saves its replay.
impl Drop for Player {
    fn drop(&mut self) {
        self.close_screens(0);
    }
}

impl eframe::App for Player {
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        self.update_screensaver_inhibitor(context.input(|input| input.viewport().visible()) != Some(false));
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
