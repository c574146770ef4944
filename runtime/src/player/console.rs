//! What every screen shares: the game, its pictures and sound, the controls, and the player's own files.

use super::Lineup;
use super::clicks::ClickFilter;
use super::page::Page;
use crate::controls::{Controls, Pads};
use crate::draw::{Textures, View, paint_stage};
use crate::keyboard::Keyboard;
use crate::loader::Loader;
use crate::replay::Replay;
use crate::screensaver::ScreensaverInhibitor;
use crate::settings::Settings;
use crate::sound::Mixer;
use crate::store::{GameStores, Store};
use egui::{Rect, Vec2, pos2, vec2};
use kumite_engine::data::{MenuSound, Phrase, Tone};
use kumite_engine::{Facing, Game, Rules};
use std::any::Any;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A notice stays up for this long, and for as long again as it takes to read.
const NOTICE_SECONDS: f64 = 1.2;
const SECONDS_A_LETTER: f64 = 0.05;

/// What the game uses of the machine.
pub struct Devices {
    pub keyboard: Keyboard,
    pub pads: Pads,
    pub mixer: Mixer,
    pub settings: Store,
    pub replays: Store,
    /// Given the game's title, keeps the display on until the returned value is dropped.
    pub inhibit_screensaver: fn(&str) -> Box<dyn Any>,
}

impl Devices {
    /// The real ones, and the user's own folders for this game.
    pub fn of_system(loader: &Loader, keyboard: Keyboard) -> Self {
        let (GameStores { settings, replays }, mixer) =
            (GameStores::open(loader.game()), Mixer::new(loader.folder()));
        let inhibit_screensaver = |title: &str| Box::new(ScreensaverInhibitor::new(title)) as _;
        Self { keyboard, pads: Pads::of_system(), mixer, settings, replays, inhibit_screensaver }
    }

    /// No pads and no sound, and the player's files in this folder.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn apart(loader: &Loader, keyboard: Keyboard, home: &std::path::Path) -> Self {
        let (settings, replays) = (Store::at(home), Store::at(&home.join("replays")));
        Self {
            keyboard,
            pads: Pads::default(),
            mixer: Mixer::silent(loader.folder()),
            settings,
            replays,
            inhibit_screensaver: |_| Box::new(()),
        }
    }
}

pub struct Console {
    pub controls: Controls,
    /// A change to them is applied and saved at the end of the drawn frame.
    pub settings: Settings,
    pub(super) loader: Loader,
    pub(super) textures: Textures,
    pub(super) mixer: Mixer,
    pub(super) replays: Store,
    pub(super) inhibit_screensaver: fn(&str) -> Box<dyn Any>,
    /// The seconds since launch.
    pub(super) now: f64,
    pub(super) chance: fastrand::Rng,
    /// What was chosen last, where the cursors start.
    pub(super) chosen: Lineup,
    pub(super) asked_for_fullscreen: bool,
    pub(super) click_filter: Rc<ClickFilter>,
    settings_store: Store,
    applied: Settings,
    /// What the store held when it was last read or written. Only differences from this are saved.
    stored: Settings,
    title_scene: Option<Rules>,
    /// The match that is going on, if one is.
    scene: Option<Rules>,
    notice: Option<(String, Option<f64>)>,
}

impl Console {
    pub(super) fn new(loader: Loader, devices: Devices) -> Self {
        let Devices { keyboard, pads, mixer, settings: settings_store, replays, inhibit_screensaver } =
            devices;
        let loaded = Settings::load(&settings_store);
        let settings = loaded.as_ref().cloned().unwrap_or_default();
        let mut console = Self {
            controls: Controls::new(keyboard, pads),
            applied: settings.clone(),
            stored: settings.clone(),
            textures: Textures::new(loader.folder()),
            now: 0.0,
            chance: fastrand::Rng::with_seed(jiff::Timestamp::now().as_nanosecond() as u64),
            chosen: Lineup::default(),
            asked_for_fullscreen: false,
            click_filter: Rc::default(),
            title_scene: None,
            scene: None,
            notice: None,
            settings,
            loader,
            mixer,
            replays,
            inhibit_screensaver,
            settings_store,
        };
        console.adopt_game();
        if let Err(error) = loaded {
            console.report_invalid_settings(&error);
        }
        console
    }

    pub fn game(&self) -> &Game {
        self.loader.game()
    }

    fn adopt_game(&mut self) {
        let game = self.loader.game();
        let named = Lineup { stage: game.screens.file.title.stage.clone(), ..Lineup::default() };
        let scene = named.rules(game).or_else(|_| Lineup::default().rules(game)).ok();
        self.title_scene = scene.or(self.title_scene.take());
        self.apply_settings();
    }

    fn apply_settings(&mut self) {
        if let Some(rules) = &self.loader.game().rules {
            self.controls.configure(&rules.file, &self.settings);
        }
        self.mixer.set_volumes(self.settings.volume);
    }

    pub(super) fn keep_settings(&mut self) {
        if self.settings != self.applied {
            self.applied = self.settings.clone();
            self.apply_settings();
            let saved = self.settings.save_changes(&self.stored, &self.settings_store);
            if let Some(stored) = self.report_save(saved) {
                self.stored = self.settings.clone();
                self.adopt_stored_settings(stored);
            }
        }
    }

    /// Takes in what a person or another window has changed in the store.
    pub(super) fn reload_settings(&mut self) {
        match Settings::load(&self.settings_store) {
            Ok(stored) => self.adopt_stored_settings(stored),
            Err(error) => self.report_invalid_settings(&error),
        }
    }

    /// Changes that could not be saved stay in force.
    fn adopt_stored_settings(&mut self, mut stored: Settings) {
        // One window going full screen must not take the others with it.
        stored.fullscreen = self.stored.fullscreen;
        self.applied = stored.clone();
        self.applied.apply_changes(&self.stored, &self.settings);
        (self.settings, self.stored) = (self.applied.clone(), stored);
        self.apply_settings();
    }

    fn report_invalid_settings(&mut self, error: &anyhow::Error) {
        self.notify(self.game().screens.fill(Phrase::SettingsUnread, &[("reason", &format!("{error:#}"))]));
    }

    /// Gives the name that it was saved under.
    pub(super) fn save_replay(&mut self, replay: &Replay) -> Option<String> {
        let saved = replay.save(&self.replays);
        self.report_save(saved)
    }

    pub(super) fn report_save<T>(&mut self, saved: anyhow::Result<T>) -> Option<T> {
        let phrase = |error| self.game().screens.fill(Phrase::NotSaved, &[("reason", &format!("{error:#}"))]);
        saved.map_err(phrase).map_err(|notice| self.notify(notice)).ok()
    }

    /// Says whether anything of the game's had changed.
    pub(super) fn reload(&mut self, paths: &BTreeSet<String>) -> bool {
        let changes = self.loader.read_changes(paths);
        if changes.is_empty() {
            return false;
        }
        for change in &changes {
            self.textures.reload(&change.path);
            self.mixer.forget(&change.path);
        }
        self.loader.apply(changes);
        self.adopt_game();
        true
    }

    /// Two fighters and the stage that is behind the menus. None until the files give a match.
    pub(super) fn title_scene(&self) -> Option<&Rules> {
        self.title_scene.as_ref()
    }

    /// Decodes a match's pictures and sounds. They are kept until it is over.
    pub(super) fn prepare(&mut self, rules: &Rules) {
        self.textures.prepare(rules, &self.loader.game().screens);
        self.mixer.prepare(rules);
    }

    pub(super) fn release(&mut self) {
        self.textures.release();
        self.mixer.release();
    }

    /// A match's stage and music stay behind any menu that is opened from it.
    pub(super) fn set_scene(&mut self, playing: Option<Rules>) {
        if self.scene.is_some() && playing.is_none() {
            self.release();
        }
        self.scene = playing;
        let of_title = self.loader.game().screens.file.title.music.as_ref().filter(|_| self.scene.is_none());
        let of_stage = || self.scene.as_ref().or(self.title_scene.as_ref())?.stage.scenery.music.as_ref();
        self.mixer.set_music(of_title.or_else(of_stage).map(String::as_str));
    }

    pub(super) fn play(&mut self, sound: Option<MenuSound>) {
        if let Some(path) = sound.and_then(|sound| self.loader.game().screens.file.sounds.get(&sound)) {
            self.mixer.play_file(path, 0.0);
        }
    }

    /// What is behind a menu, darkened by `shade` out of 255.
    pub(super) fn paint_backdrop(&mut self, page: &Page, shade: u8) {
        match page.skin.file.title.background.as_ref().filter(|_| self.scene.is_none()) {
            Some(path) => {
                let size =
                    self.textures.size(path).map_or(Vec2::ONE, |size| size.map(|side| side as f32).into());
                self.textures.stretch(&page.painter, path, covering(page.room, size), Facing::Right);
            }
            None => {
                if let Some(rules) = self.scene.clone().or(self.title_scene.clone()) {
                    self.paint_stage(page, &rules);
                }
            }
        }
        page.shade(shade);
    }

    /// A stage over the whole page, drifting slowly from side to side.
    pub(super) fn paint_stage(&mut self, page: &Page, rules: &Rules) {
        let reach = (rules.stage.half_width - rules.game.half_view()).to_num::<f32>();
        let camera = vec2((self.now * 0.08).sin() as f32 * reach * 0.6, 0.0);
        let room = covering(page.room, rules.game.camera.view.0.map(f32::from).into());
        let view = View::new(room, rules, camera, page.painter.pixels_per_point());
        for front in [false, true] {
            paint_stage(&page.painter, &view, &mut self.textures, &rules.stage.scenery, page.ticks(), front);
        }
    }

    /// Puts a line at the top of the screen for a moment.
    pub(super) fn notify(&mut self, text: String) {
        self.notice = Some((text, None));
    }

    pub(super) fn show_notice(&mut self, page: &Page) {
        let Some((text, until)) = &mut self.notice else { return };
        let until = *until.get_or_insert(self.now + NOTICE_SECONDS + SECONDS_A_LETTER * text.len() as f64);
        page.plated(pos2(Page::MIDDLE, 48.0), page.skin.lettering(8.0, Tone::Text).wrapped(380.0), text);
        self.notice.take_if(|_| self.now > until);
    }
}

/// The smallest rectangle of this shape that covers `room`.
fn covering(room: Rect, shape: Vec2) -> Rect {
    Rect::from_center_size(room.center(), shape * (room.size() / shape).max_elem())
}
