//! The live match beside the editor.

mod attempt;
mod bout;
mod history;
mod inputs;
mod lag;
mod meter;
mod opponent;
mod reasons;
mod screen;
mod settings;
mod transport;

pub use opponent::Fired;
pub use settings::Settings;

use crate::app::{Command, Workspace, theme};
use crate::document::{KeyPath, Subject};
use crate::lab::Playback;
use bout::{Bout, Motion};
use egui::{Key, Ui};
use kumite_engine::CueKind;
use kumite_engine::analysis::{Reason, why};
use kumite_engine::compile::NoMatch;
use kumite_runtime::Session;
use kumite_runtime::clock::Clock;
use kumite_runtime::keyboard::{KeyMap, Keyboard};
use kumite_runtime::review::Review;
use kumite_runtime::sound::Mixer;

pub struct Preview {
    pub(crate) settings: Settings,
    /// None until the files have given a match.
    bout: Option<Bout>,
    /// Whether its pictures and sounds are being kept ready.
    is_prepared: bool,
    review: Review,
    /// Why the review's presses and strikes came to what they did.
    reasons: Vec<Reason>,
    /// Why the files give no match now. The last one plays on.
    trouble: Option<NoMatch>,
    /// The opponent, while one of its boxes is open. Selecting it that way keeps the match.
    visited: Option<String>,
    /// Who was selected when the preview began to watch a result.
    selected_on_watching: Option<String>,
    keyboard: Keyboard,
    keys: KeyMap,
    has_keyboard: bool,
    clock: Clock,
    mixer: Mixer,
    link: lag::Link,
}

impl Preview {
    pub fn new(keyboard: Keyboard, mixer: Mixer) -> Self {
        Self {
            settings: Settings::default(),
            bout: None,
            is_prepared: false,
            review: Review::default(),
            reasons: Vec::new(),
            trouble: None,
            visited: None,
            selected_on_watching: None,
            keyboard,
            keys: KeyMap::default(),
            has_keyboard: false,
            clock: Clock::default(),
            mixer,
            link: lag::Link::default(),
        }
    }

    pub fn session(&self) -> Option<&Session> {
        self.bout.as_ref().map(Bout::session)
    }

    /// The CPU opponent's latest choice, as of the tick on screen.
    pub fn fired(&self) -> Option<&Fired> {
        self.bout.as_ref()?.fired()
    }

    /// Whether keys go to the players, and not to the editor's shortcuts.
    pub fn has_keyboard(&self) -> bool {
        self.has_keyboard
    }

    pub fn is_running(&self) -> bool {
        self.bout.as_ref().is_some_and(Bout::is_running)
    }

    /// Plays a recording in place of the designer's own match.
    pub fn watch(&mut self, playback: Playback) {
        self.leave_keyboard();
        self.settings.watched = Some(playback.into());
        (self.bout, self.visited, self.selected_on_watching) = (None, None, None);
    }

    pub fn forget_sound(&mut self, path: &str) {
        self.mixer.forget(path);
    }

    /// In place of [`Self::show`], for a drawn frame on which the preview is hidden.
    pub fn hide(&mut self, workspace: &mut Workspace) {
        if std::mem::take(&mut self.is_prepared) {
            workspace.textures.release();
        }
        self.leave_keyboard();
        self.clock.pause();
        self.mixer.set_music(None);
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let settings = self.settings.clone();
        self.settings.show(ui, workspace);
        self.follow(workspace);
        self.watch_for_leaving(ui);
        self.play_due_ticks(ui, workspace);
        if let Some(trouble) = &self.trouble {
            ui.colored_label(theme::ERROR, trouble.to_string());
        }
        self.show_match(ui, workspace);
        if let Some(bout) = &mut self.bout {
            transport::show(ui, workspace, bout, &mut self.settings, &mut self.link);
            if let Some(fired) = bout.fired() {
                show_fired(ui, workspace, fired);
            }
            let shown = (bout.now(), bout.motion());
            history::show(ui, workspace, bout);
            if self.review.update(bout.session(), bout.revision()) {
                self.reasons = why(&self.review.moments);
            }
            meter::show(ui, bout, &self.review);
            ui.separator();
            inputs::show(ui, bout);
            reasons::show(ui, bout, &self.reasons);
            if shown != (bout.now(), bout.motion()) {
                ui.ctx().request_repaint();
            }
        }
        ui.take_available_space();
        if self.is_running() || settings != self.settings {
            ui.ctx().request_repaint();
        }
    }

    /// Carries out a command, and says whether it was one of the preview's.
    pub fn run(&mut self, workspace: &mut Workspace, command: Command) -> bool {
        let carry_out: fn(&mut Self, &mut Workspace) = match command {
            Command::FocusPreview if self.has_keyboard => |this, _| this.leave_keyboard(),
            Command::FocusPreview => |this, _| this.take_keyboard(),
            Command::PausePreview => |this, _| this.bout.iter_mut().for_each(Bout::pause_or_resume),
            Command::StepBack => |this, _| this.bout.iter_mut().for_each(Bout::step_back),
            Command::StepForward => Self::step_forward,
            Command::ResetPreview => Self::reset,
            Command::FightCpu => |this, workspace| {
                this.settings.meet_own_cpu();
                this.reset(workspace);
                this.take_keyboard();
            },
            Command::TryMove => Self::try_move,
            Command::LoopExchange => {
                |this, _| this.bout.iter_mut().for_each(|bout| bout.set_looping(!bout.is_looping()))
            }
            Command::PinTick => |this, _| this.bout.iter_mut().for_each(Bout::toggle_pin),
            Command::SlowMotion => |this, _| this.settings.next_speed(),
            Command::MatchBoxes => |this, _| this.settings.boxes ^= true,
            _ => return false,
        };
        self.follow(workspace);
        carry_out(self, workspace);
        true
    }

    /// Brings the match up to date with the files, the selection and the settings.
    fn follow(&mut self, workspace: &mut Workspace) {
        let selected = &workspace.selection.moved.fighter;
        // Turning to a fighter who is not in the result is the end of watching it.
        let turned = self.selected_on_watching.get_or_insert_with(|| selected.clone()) != selected;
        self.settings.watched.take_if(|watched| turned && !watched.fighters.contains(selected));
        self.visited.take_if(|visited| visited != selected);
        let playing = self.session().map(|session| &*session.rules().fighters[0].id);
        let fighter = playing.filter(|_| self.visited.is_some()).unwrap_or(selected);
        let rules = self.settings.rules(workspace.game(), fighter, &workspace.selection.stage);
        self.trouble = None;
        let Ok(rules) = rules.map_err(|trouble| self.trouble = Some(trouble)) else { return };
        let changed = match &mut self.bout {
            Some(bout) if bout.is_between(&rules, &self.settings) => bout.follow(&rules, &self.settings),
            _ => {
                self.is_prepared = false;
                (self.bout, self.review) =
                    (Some(Bout::new(rules.clone(), &self.settings)), Review::default());
                true
            }
        };
        if !std::mem::replace(&mut self.is_prepared, true) {
            workspace.textures.prepare(&rules, &workspace.document.game().screens);
            self.mixer.prepare(&rules);
        }
        if changed {
            self.keys = KeyMap::of(&rules.game.file);
        }
    }

    fn take_keyboard(&mut self) {
        if let Some(bout) = &mut self.bout {
            self.has_keyboard = true;
            self.keyboard.forget_taps();
            bout.set_motion(Motion::Playing);
        }
    }

    /// The exchange plays out, and then the match waits, so that an edit still finds it.
    fn leave_keyboard(&mut self) {
        if std::mem::take(&mut self.has_keyboard)
            && let Some(bout) = self.bout.as_mut().filter(|bout| bout.is_running())
        {
            bout.set_motion(Motion::Settling);
        }
    }

    fn watch_for_leaving(&mut self, ui: &Ui) {
        let left = ui.input(|input| {
            let pressed = input.pointer.interact_pos().filter(|_| input.pointer.any_pressed());
            input.key_pressed(Key::Escape) || pressed.is_some_and(|at| !ui.clip_rect().contains(at))
        });
        if left || ui.ctx().text_edit_focused() || ui.memory(|memory| memory.top_modal_layer().is_some()) {
            self.leave_keyboard();
        }
    }

    fn play_due_ticks(&mut self, ui: &Ui, workspace: &mut Workspace) {
        // A match that has the keyboard stops only when it is told to.
        if let Some(bout) =
            self.bout.as_mut().filter(|bout| self.has_keyboard && bout.motion() == Motion::Resting)
        {
            bout.set_motion(Motion::Playing);
        }
        if self.is_running() {
            for _ in 0..self.clock.ticks_due(ui.input(|input| input.time), self.settings.speed) {
                if self.is_running() {
                    self.play_tick(workspace);
                }
            }
        } else {
            self.clock.pause();
            self.keyboard.forget_taps();
        }
        let heard = self.bout.as_ref().filter(|bout| self.settings.music && bout.is_running());
        self.mixer.set_music(heard.and_then(|bout| bout.session().rules().stage.scenery.music.as_deref()));
    }

    fn play_tick(&mut self, workspace: &mut Workspace) {
        let held = self.link.delayed(self.has_keyboard.then(|| self.keyboard.sample(&self.keys)));
        let Some(bout) = &mut self.bout else { return };
        let cues = bout.play_tick(held);
        if self.settings.sound {
            self.link.sound(&mut self.mixer, bout.session());
        }
        for cue in cues {
            if let CueKind::Limit(limit) = cue.kind {
                workspace.complain(format!("On tick {} of the preview, {limit}", cue.tick));
            }
        }
    }

    fn step_forward(&mut self, workspace: &mut Workspace) {
        self.bout.iter_mut().for_each(|bout| bout.set_motion(Motion::Paused));
        self.play_tick(workspace);
    }

    fn reset(&mut self, workspace: &mut Workspace) {
        // Without a match to put in its place, the last one stays.
        if self.trouble.is_none() {
            (self.bout, self.visited) = (None, None);
            self.follow(workspace);
        }
    }

    fn try_move(&mut self, workspace: &mut Workspace) {
        let looping = self.bout.as_ref().is_some_and(Bout::is_looping);
        self.settings.watched = None;
        self.reset(workspace);
        let Some(bout) = self.bout.as_mut().filter(|_| self.trouble.is_none()) else { return };
        let session = bout.session();
        let Some(id) = session.rules().fighters[0].find(&workspace.selection.moved.id) else { return };
        match attempt::plan(session, bout.dummy(), id, self.settings.distance.is_none()) {
            Ok(inputs) => {
                bout.perform(&inputs);
                bout.set_looping(looping);
            }
            Err(why) => workspace.complain(format!("Cannot try {}: {why}", workspace.selection.moved.id)),
        }
    }
}

fn show_fired(ui: &mut Ui, workspace: &mut Workspace, fired: &Fired) {
    let text = egui::RichText::new(format!("CPU row {}", fired.text())).color(theme::ACCENT);
    let line = ui.add(egui::Button::new(text).frame(false).truncate());
    if line.on_hover_text("The CPU's latest choice. Click to open its row.").clicked() {
        workspace.selection.open(Subject::Cpu(fired.fighter.clone()));
        workspace.selection.reveal = Some(KeyPath::of("rows").field(&fired.row).0);
    }
}
