//! Watching a replay: seeking, stepping, and taking over.

use super::replays::duration;
use super::{Fight, Screen, Turn};
use crate::controls::Action;
use crate::player::arena::Arena;
use crate::player::menu::{Menu, Rows, closes};
use crate::player::page::{Page, area};
use crate::player::{Console, readouts};
use crate::replay::{Divergence, Replay, Verification};
use crate::review::Review;
use crate::session::Session;
use egui::{Sense, pos2};
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::{Rules, Slot};

const SPEEDS: [f64; 5] = [0.25, 0.5, 1.0, 2.0, 4.0];
const SEEK_TICKS: i32 = 120;

/// A replay, and its name if it is one of the player's own.
#[derive(Clone)]
struct Shelved {
    replay: Replay,
    name: Option<String>,
    /// False if later matches may displace it from the store.
    is_kept: bool,
    /// Whether Delete has been chosen once, and awaits a second time.
    doomed: bool,
}

impl Shelved {
    fn add_keep_row(&mut self, console: &mut Console, rows: &mut Rows) {
        let (Some(name), mut is_kept) = (&self.name, self.is_kept) else { return };
        if rows.toggle(Phrase::KeepReplay, &mut is_kept) {
            let saved = console.replays.set_kept(name, is_kept);
            self.is_kept = console.report_save(saved).map_or(self.is_kept, |()| is_kept);
        }
    }

    /// Says whether it has been deleted.
    fn delete_row(&mut self, console: &mut Console, page: &Page, rows: &mut Rows) -> bool {
        let Some(name) = &self.name else { return false };
        let chosen = rows.button(if self.doomed { Phrase::DeleteReally } else { Phrase::Delete });
        if chosen && self.doomed {
            let removed = console.replays.remove(name);
            return console.report_save(removed).is_some();
        }
        self.doomed = chosen || self.doomed && page.press.is_none();
        false
    }
}

pub struct Viewer {
    shelved: Shelved,
    arena: Arena,
    /// False when its inputs are being run on rules that they were not recorded under.
    faithful: bool,
    review: Review,
    shows_meter: bool,
    shows_inputs: bool,
    menu: Option<Menu>,
}

impl Viewer {
    /// The viewer, or first a warning if this would not be the fight that was recorded.
    pub fn open(console: &mut Console, replay: Replay, name: Option<String>) -> Box<dyn Screen> {
        let is_kept = name.as_ref().is_some_and(|name| !console.replays.list_automatic().contains(name));
        let (rules, shelved) =
            (replay.rules(console.game()), Shelved { replay, name, is_kept, doomed: false });
        let (phrase, detail) =
            match rules.as_ref().map(|rules| (rules, shelved.replay.verify_playback(rules))) {
                Ok((rules, Verification::Verified)) => {
                    return Box::new(Self::new(console, shelved, rules.clone(), true));
                }
                Ok((_, Verification::Diverged(divergence))) => describe_divergence(console, divergence),
                Err(missing) => (Phrase::ReplayUnplayable, missing.to_string()),
            };
        Box::new(Warning { shelved, rules: rules.ok(), phrase, detail, menu: Menu::default() })
    }

    fn new(console: &mut Console, shelved: Shelved, rules: Rules, faithful: bool) -> Self {
        let replay = &shelved.replay;
        let session = Session::of_recording(rules.clone(), replay.setup(), &replay.inputs(&rules));
        let arena = Arena::new(console, session, replay.palettes());
        Self {
            shelved,
            arena,
            faithful,
            review: Review::default(),
            shows_meter: false,
            shows_inputs: false,
            menu: None,
        }
    }

    fn play(&mut self, console: &mut Console, page: &Page) {
        let (end, arena) = (*self.arena.session.ticks().end(), &mut self.arena);
        if page.action() == Some(Action::Confirm) {
            arena.stepping = !arena.stepping;
            if arena.state().tick == end {
                arena.session.seek(0);
            }
        }
        if page.sideways() != 0 {
            let by = page.sideways() as i32 * if arena.stepping { 1 } else { SEEK_TICKS };
            arena.session.seek(arena.state().tick.saturating_add_signed(by));
        }
        let speed = SPEEDS.iter().position(|&speed| speed == arena.speed).unwrap_or(0);
        arena.speed = SPEEDS[speed.saturating_add_signed(-page.downward()).min(SPEEDS.len() - 1)];
        for _ in 0..arena.ticks_due(console, page) {
            match arena.session.step_forward() {
                Some(_) => arena.sound(console),
                None => arena.stepping = true,
            }
        }
        if closes(page) {
            self.menu = Some(Menu::default());
        }
    }

    fn show_bar(&mut self, console: &Console, page: &Page) {
        let (now, end, skin) = (self.arena.state().tick, *self.arena.session.ticks().end(), &page.skin);
        let top = if self.shows_meter { 177.0 } else { 213.0 };
        let bar = area(Page::MIDDLE, top, 200.0, 3.0);
        page.panel(area(Page::MIDDLE, top - 5.0, 290.0, 13.0));
        page.fill(bar, skin.tone(Tone::Track));
        page.fill(
            bar.with_max_x(bar.left() + bar.width() * now as f32 / end.max(1) as f32),
            skin.tone(Tone::Accent),
        );
        let speed = if self.arena.stepping { now.to_string() } else { format!("×{}", self.arena.speed) };
        for (x, text) in [(bar.left() - 22.0, duration(now)), (bar.right() + 22.0, speed)] {
            page.text(pos2(x, bar.center().y), skin.lettering(8.0, Tone::Text), &text);
        }
        let track = page.rect(bar.expand2(egui::vec2(0.0, 5.0)));
        let dragged = page.ui.interact(track, page.ui.scope_id().with("seek"), Sense::CLICK | Sense::DRAG);
        if let Some(at) = dragged.interact_pointer_pos() {
            self.arena.session.seek(((at.x - track.left()) / track.width() * end as f32) as u32);
        }
        let hint = if self.arena.stepping { Phrase::ReplayPausedHint } else { Phrase::ReplayHint };
        page.hint(console, hint, &[]);
    }

    fn show_menu(&mut self, console: &mut Console, page: &Page, mut menu: Menu) -> Turn {
        let (mut rows, mut turn) = (menu.rows(page), Turn::Stay);
        let resumes = rows.button(Phrase::Resume) || closes(page);
        let (rules, tick) = (self.arena.rules().clone(), self.arena.state().tick);
        for slot in Slot::BOTH.into_iter().filter(|_| !self.arena.state().is_over()) {
            let label = page.skin.fill(Phrase::TakeOver, &[("name", &*rules.fighters[slot].name)]);
            if rows.entry(&label, Some(page.player_name(slot))) && !resumes {
                turn =
                    Turn::open(Fight::taking_over(console, &self.shelved.replay, rules.clone(), tick, slot));
            }
        }
        if !resumes {
            rows.toggle(Phrase::FrameMeter, &mut self.shows_meter);
            rows.toggle(Phrase::InputHistory, &mut self.shows_inputs);
            rows.toggle(Phrase::Boxes, &mut self.arena.boxes);
            self.shelved.add_keep_row(console, &mut rows);
            #[cfg(not(target_arch = "wasm32"))]
            if let Some(mut editor) = self.editor(console).filter(|_| rows.button(Phrase::OpenInEditor)) {
                editor.spawn().map(drop).unwrap_or_else(|error| console.notify(error.to_string()));
            }
            #[cfg(target_arch = "wasm32")]
            if rows.button(Phrase::SaveFile) {
                let Shelved { replay, name, .. } = &self.shelved;
                let name = name.clone().unwrap_or_else(|| format!("match.{}", crate::replay::EXTENSION));
                console
                    .report_save(replay.to_text().and_then(|text| crate::web::files::download(&name, &text)));
            }
            if self.shelved.delete_row(console, page, &mut rows) | rows.button(Phrase::Back) {
                turn = Turn::Back;
            }
            rows.show(area(Page::MIDDLE, 52.0, 210.0, 170.0));
            self.menu = Some(menu);
        }
        turn
    }

    /// What opens it in the editor, where there is one beside this program and the game is a folder.
    #[cfg(not(target_arch = "wasm32"))]
    fn editor(&self, console: &Console) -> Option<std::process::Command> {
        let folder = Some(console.loader.folder()).filter(|folder| !folder.is_pack())?;
        let mut command = crate::programs::beside("kumite")?;
        command.arg(folder.root()).arg("--replay").arg(console.replays.path(self.shelved.name.as_ref()?)?);
        Some(command)
    }
}

impl Screen for Viewer {
    fn name(&self) -> &'static str {
        if self.menu.is_some() { "pause" } else { "replay" }
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        if let Some(menu) = self.menu.take() {
            self.arena.wait();
            self.arena.paint(console, page, true);
            return self.show_menu(console, page, menu);
        }
        self.play(console, page);
        self.arena.paint(console, page, false);
        let session = &self.arena.session;
        for slot in Slot::BOTH.into_iter().filter(|_| self.shows_inputs) {
            readouts::paint_inputs(page, session, slot);
        }
        if self.shows_meter {
            self.review.update(session, 0);
            readouts::paint_frame_meter(page, &self.review, session.state().tick);
        }
        if !self.faithful {
            let lettering = page.skin.lettering(8.0, Tone::First).within(300.0);
            page.plated(pos2(Page::MIDDLE, 46.0), lettering, page.say(Phrase::NewRules));
        }
        self.show_bar(console, page);
        page.ui.ctx().request_repaint();
        Turn::Stay
    }

    /// It keeps the rules that it was opened under, so a changed file never changes the fight on screen.
    fn session(&self) -> Option<&Session> {
        Some(&self.arena.session)
    }
}

/// The phrase and the detail of a [`Warning`].
fn describe_divergence(console: &Console, Divergence { ticks, changed }: Divergence) -> (Phrase, String) {
    let Some(&tick) = ticks.as_ref().map(|ticks| ticks.start()) else {
        return (Phrase::ReplayChanged, String::new());
    };
    let phrase = if changed.is_empty() { Phrase::ReplayAltered } else { Phrase::ReplayChanged };
    let start =
        console.game().screens.fill(Phrase::ReplayDiverges, &[("time", &duration(tick)), ("tick", &tick)]);
    (phrase, format!("{start}\n{}", changed.join(", ")))
}

/// Stands in for a replay that would not show the fight that was recorded.
struct Warning {
    shelved: Shelved,
    /// None if one of its fighters or its stage is gone.
    rules: Option<Rules>,
    phrase: Phrase,
    detail: String,
    menu: Menu,
}

impl Screen for Warning {
    fn name(&self) -> &'static str {
        "replay_warning"
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        console.paint_backdrop(page, 150);
        page.heading(page.say(Phrase::Replays));
        let said = page.text(
            pos2(Page::MIDDLE, 60.0),
            page.skin.lettering(10.0, Tone::Text).wrapped(320.0),
            page.say(self.phrase),
        );
        page.text(
            pos2(Page::MIDDLE, said.bottom() + 8.0),
            page.skin.lettering(8.0, Tone::Faint).wrapped(320.0),
            &self.detail,
        );
        let mut rows = self.menu.rows(page);
        let anyway = self.rules.clone().filter(|_| rows.button(Phrase::RunAnyway));
        self.shelved.add_keep_row(console, &mut rows);
        let leaves = self.shelved.delete_row(console, page, &mut rows) | rows.button(Phrase::Back);
        rows.show(area(Page::MIDDLE, 140.0, 200.0, 80.0));
        page.hint(console, Phrase::MenuHint, &[]);
        match anyway {
            Some(rules) => Turn::replace(Viewer::new(console, self.shelved.clone(), rules, false)),
            None if leaves => Turn::Back,
            None => Turn::Stay.or_back(page),
        }
    }
}
