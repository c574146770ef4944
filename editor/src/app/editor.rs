//! One open game: its panels, and carrying out what they ask for.

use super::bars::{self, Status};
use super::key_events::normalize_key_events;
use super::{Command, Page, Request, Selection, Workspace, theme};
use crate::document::{Document, Edit, KeyPath, Location, Subject};
use crate::file_dialog;
use crate::import::link::Links;
use crate::import::{Importer, News};
use crate::panels::{Outlines, Panels};
use egui::{Context, Modifiers, Ui};
use kumite_runtime::draw::Textures;
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::sound::Mixer;
use kumite_runtime::transaction;
use kumite_runtime::watch::Watcher;

pub struct Editor {
    pub document: Document,
    pub selection: Selection,
    pub panels: Panels,
    pub importer: Importer,
    textures: Textures,
    outlines: Outlines,
    watcher: Option<Watcher>,
    /// The directory that `watcher` was created for; `None` while the game's directory is missing.
    watched_location: Option<Location>,
    previous_modifiers: Modifiers,
    status: Status,
    /// Set by `Command::CloseGame`, for the shell to act on.
    pub(super) wants_closing: bool,
}

impl Editor {
    pub fn new(context: &Context, document: Document, keyboard: Keyboard, mixer: Mixer) -> Self {
        theme::install(context);
        let (folder, waker) = (document.loader().folder(), context.clone());
        let worker = move |work: Box<dyn FnOnce() + Send>| {
            let waker = waker.clone();
            std::thread::spawn(move || {
                work();
                waker.request_repaint();
            });
        };
        let mut editor = Self {
            selection: Selection::default(),
            panels: Panels::new(keyboard, mixer),
            importer: Importer::new(context, document.loader(), Links::of_user()),
            textures: Textures::for_editing(folder, Box::new(worker)),
            outlines: Outlines::default(),
            watcher: None,
            watched_location: None,
            previous_modifiers: Modifiers::NONE,
            status: Status::default(),
            wants_closing: false,
            document,
        };
        editor.start_watching(context);
        editor
    }

    /// The last thing said in the status bar.
    pub fn status(&self) -> &str {
        &self.status.text
    }

    pub(super) fn game_name(&self) -> String {
        let folder =
            || self.document.loader().folder().root().file_name().unwrap_or_default().display().to_string();
        self.document.game().rules.as_ref().map_or_else(folder, |rules| rules.file.name.clone())
    }

    fn say(&mut self, text: impl Into<String>) {
        self.status = Status { text: text.into(), is_complaint: false };
    }

    pub(super) fn complain(&mut self, text: String) {
        self.status = Status { text, is_complaint: true };
    }

    /// One drawn frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        file_dialog::show(&context);
        normalize_key_events(&context, &mut self.previous_modifiers);
        self.follow_directory(&context);
        self.take_in_changes();
        let in_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
        let (typing, mut requests) = (context.text_edit_focused(), Vec::new());
        if !in_dialog {
            let commands = Command::pressed(&context, typing, self.panels.preview.has_keyboard());
            requests.extend(commands.into_iter().map(Request::Command));
        }
        // A field must first take in the letters that came with the shortcut.
        if !typing {
            self.carry_out(&context, std::mem::take(&mut requests));
        }
        self.selection.fit(self.document.game());
        let Self { document, selection, textures, outlines, panels, status, .. } = self;
        let workspace = &mut Workspace { document, selection, textures, outlines, requests: &mut requests };
        egui::Panel::top("menus").show(ui, |ui| bars::menus(ui, workspace));
        let located = bars::show_missing_directory(ui, workspace);
        let settled = bars::conflicts(ui, workspace);
        egui::Panel::bottom("status").show(ui, |ui| bars::status(ui, workspace, status, panels.lab.alerts()));
        panels.show(ui, workspace, bars::page_tabs);
        match settled {
            Some((path, true)) => self.document.keep_mine(&path),
            Some((path, false)) => self.document.take_theirs(&path),
            None => {}
        }
        if let Some(Err(error)) = located.map(|path| self.document.set_directory(&path)) {
            self.complain(format!("{error:#}"));
        }
        let refused = self.finish_typing(&context, !requests.is_empty());
        self.carry_out(&context, requests);
        refused.into_iter().for_each(|why| self.complain(why));
        self.open_chosen_replay(&context);
        self.import(&context);
        self.outlines.end_frame(&context);
        self.textures.sweep(context.input(|input| input.time));
        if !context.input(|input| input.pointer.any_down()) {
            self.document.end_gesture();
        }
    }

    /// Makes the edits typed in fields that have been left, or with `all` in any. Gives why one was refused.
    pub(super) fn finish_typing(&mut self, context: &Context, all: bool) -> Option<String> {
        let mut refused = None;
        for typed in crate::form::take_typed(context, all) {
            context.request_repaint();
            self.document.end_gesture();
            refused = refused.or(typed.and_then(|edit| self.apply(context, &edit)).err());
            self.document.end_gesture();
        }
        refused
    }

    fn import(&mut self, context: &Context) {
        match self.importer.show(context, &mut self.document) {
            Some(News::Changed { folder, text, select }) => {
                self.reload(&[folder].into());
                select.into_iter().for_each(|moved| self.selection.select_move(moved));
                self.say(text);
                context.request_repaint();
            }
            Some(News::Trouble(text)) => self.complain(text),
            None => {}
        }
    }

    fn start_watching(&mut self, context: &Context) {
        let waker = context.clone();
        self.watched_location = Some(self.document.location().clone());
        self.watcher = Watcher::new(self.document.loader().folder(), move || waker.request_repaint())
            .map_err(|error| {
                self.complain(format!("changes made outside the editor will not be noticed: {error}"))
            })
            .ok();
    }

    /// Catches up with the game's directory after it was renamed, replaced or located.
    fn follow_directory(&mut self, context: &Context) {
        self.document.track_directory();
        if self.document.is_directory_missing() {
            self.watched_location = None;
        } else if self.watched_location.as_ref() != Some(self.document.location()) {
            self.start_watching(context);
            self.importer.watch_sources(context, self.document.loader());
            self.reload(&[String::new()].into());
            if self.watcher.is_some() {
                self.say(format!("The game is now in {}", self.document.location().path.display()));
            }
        }
    }

    fn take_in_changes(&mut self) {
        let paths = self.watcher.as_mut().map(Watcher::changed).unwrap_or_default();
        if !paths.is_empty() {
            self.reload(&paths);
        }
        // Another program is saving, or was killed while it did.
        if self.watcher.as_ref().is_some_and(Watcher::is_waiting_for_save)
            && let Err(error) = transaction::finish_interrupted(self.document.loader().folder())
        {
            self.complain(format!("{error:#}"));
        }
    }

    /// Reads what has changed on disk at or below these paths of the game.
    pub fn reload(&mut self, paths: &std::collections::BTreeSet<String>) {
        let changed = self.document.reload(paths);
        for path in &changed {
            self.textures.reload(path);
            self.outlines.forget(path);
            self.panels.preview.forget_sound(path);
        }
        match &changed[..] {
            all if all.iter().all(|path| self.importer.just_wrote(path)) => {}
            [path] => self.say(format!("Reloaded {path}")),
            _ => self.say(format!("Reloaded {} files", changed.len())),
        }
    }

    pub(super) fn carry_out(&mut self, context: &Context, requests: Vec<Request>) {
        let mut refused = None;
        for request in requests {
            context.request_repaint();
            refused = refused.or(self.grant(context, request).err());
            self.selection.fit(self.document.game());
        }
        // Last, so that what went well does not hide it.
        refused.into_iter().for_each(|why| self.complain(why));
    }

    fn grant(&mut self, context: &Context, request: Request) -> Result<(), String> {
        match request {
            Request::Edit(edit) => self.apply(context, &edit)?,
            Request::EditThen(edit, selection) => {
                self.apply(context, &edit)?;
                self.selection = selection;
            }
            Request::Command(command) => self.run(context, command),
            Request::Reload(path) => self.reload(&[path].into()),
            Request::Watch(playback) => self.panels.watch(playback),
            Request::Say(text) => self.say(text),
            Request::Complain(text) => return Err(text),
        }
        Ok(())
    }

    fn apply(&mut self, context: &Context, edit: &Edit) -> Result<(), String> {
        let dragging = context.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let result = if dragging { self.document.apply_in_gesture(edit) } else { self.document.apply(edit) };
        result.map(|()| self.say("")).map_err(|error| format!("Cannot {}: {error:#}", edit.label()))
    }

    pub fn run(&mut self, context: &Context, command: Command) {
        match command {
            Command::Save => self.save(),
            Command::Import => self.importer.open(None),
            Command::Undo | Command::Redo => self.travel(command),
            Command::Quit => context.send_viewport_cmd(egui::ViewportCommand::Close),
            Command::CloseGame => self.wants_closing = true,
            Command::MovePage => self.selection.page = Page::Move,
            Command::FrameDataPage => self.selection.page = Page::FrameData,
            Command::CancelsPage => self.selection.page = Page::Cancels,
            Command::FighterPage => self.selection.page = Page::Fighter,
            Command::StagePage => self.selection.page = Page::Stage,
            Command::GamePage => self.selection.page = Page::Game,
            Command::CpuPage => self.selection.page = Page::Cpu,
            Command::ScreensPage => self.selection.page = Page::Screens,
            Command::OpenReplay => self.browse_for_replay(context),
            Command::PlayGame => self.play_game(),
            Command::LabPage => self.selection.page = Page::Lab,
            _ => {
                let mut requests = Vec::new();
                let Self { document, selection, textures, outlines, panels, .. } = self;
                panels.run(
                    context,
                    &mut Workspace { document, selection, textures, outlines, requests: &mut requests },
                    command,
                );
                self.carry_out(context, requests);
            }
        }
    }

    fn play_game(&mut self) {
        let Some(mut player) = kumite_runtime::programs::beside("kumite-play") else {
            return self.complain("kumite-play is not beside the editor: install it with the editor".into());
        };
        match player.arg(self.document.loader().folder().root()).spawn() {
            Ok(_) if self.document.unsaved().len() > 0 => {
                self.say("The game plays what is saved, and reloads when you save")
            }
            Ok(_) => {}
            Err(error) => self.complain(format!("Cannot start kumite-play: {error}")),
        }
    }

    pub fn save(&mut self) {
        let files = self.document.unsaved().len();
        match self.document.save() {
            Ok(()) => self.say(format!("Saved {}", crate::plural::counted(files, "file"))),
            Err(error) => self.complain(format!("{error:#}")),
        }
    }

    /// Undoes or redoes, and shows the move that changed if it is not the one on screen.
    fn travel(&mut self, command: Command) {
        let undoing = command == Command::Undo;
        let label = if undoing { self.document.undo_label() } else { self.document.redo_label() };
        let Some(label) = label.map(String::from) else { return };
        let outcome = match if undoing { self.document.undo() } else { self.document.redo() } {
            Ok(outcome) => outcome,
            Err(error) => {
                return self
                    .complain(format!("Cannot {} {label}: {error:#}", command.label().to_lowercase()));
            }
        };
        let game = self.document.game();
        let changed: Vec<_> = (outcome.changed_paths.iter().filter_map(|path| Subject::of_file(path)))
            .filter_map(|subject| if let Subject::Move(moved) = subject { Some(moved) } else { None })
            .filter(|moved| moved.compiled(game).is_some())
            .collect();
        if let Some(moved) = changed.first().filter(|_| !changed.contains(&self.selection.moved)) {
            self.selection.select_move(moved.clone());
        }
        let verb = if undoing { "Undid" } else { "Redid" };
        match (describe_conflicts(&outcome.conflicts), outcome.changed_paths.is_empty()) {
            (None, _) => self.say(format!("{verb}: {label}")),
            (Some(conflicts), true) => self.complain(format!("Skipped {label}: {conflicts}")),
            (Some(conflicts), false) => self.complain(format!("{verb} part of {label}: {conflicts}")),
        }
    }
}

fn describe_conflicts(conflicts: &[(String, KeyPath)]) -> Option<String> {
    let names = Vec::from_iter(conflicts.iter().map(|(path, key)| match key.last_field() {
        Some(field) => format!("`{field}` in {path}"),
        None => path.clone(),
    }));
    (!names.is_empty())
        .then(|| format!("kept a later change from outside the editor to {}", names.join(", ")))
}
