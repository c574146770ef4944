//! The window around an editor: opening and leaving games without losing anything.

use super::recovery::Recovery;
use super::start::Start;
use super::{Editor, Memory, theme};
use crate::document::Document;
use crate::form::chrome;
use egui::{Context, Key, Ui, ViewportCommand};
use kumite_runtime::GameFolder;
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::sound::Mixer;
use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 8;

pub struct Shell {
    context: Context,
    game: Option<OpenGame>,
    start: Start,
    memory: Memory,
    /// The user's own data folder, if the system has one.
    home: Option<PathBuf>,
    keyboard: Keyboard,
    mixer: fn(&GameFolder) -> Mixer,
    title: String,
    /// Whether it has yet to say on standard output that it has been drawn.
    pub(super) traces: bool,
}

struct OpenGame {
    editor: Editor,
    recovery: Option<Recovery>,
    /// Where the designer is going, once unsaved edits are settled.
    leaving: Option<Destination>,
    /// Why saving on the way out failed.
    error: Option<String>,
}

enum Destination {
    Start,
    Game(PathBuf),
    Desktop,
}

impl Shell {
    /// On the start screen. Unsaved work is kept in `home`.
    pub fn new(
        context: &Context,
        memory: Memory,
        home: Option<PathBuf>,
        keyboard: Keyboard,
        mixer: fn(&GameFolder) -> Mixer,
    ) -> Self {
        theme::install(context);
        // A blinking cursor would wake an idle window twice a second.
        context.all_styles_mut(|style| style.visuals.text_cursor.blink = false);
        Self {
            context: context.clone(),
            game: None,
            start: Start::default(),
            memory,
            home,
            keyboard,
            mixer,
            title: String::new(),
            traces: false,
        }
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.game.as_ref().map(|game| &game.editor)
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub(super) fn edit(&mut self, context: &Context, document: Document) {
        let recent_games = Vec::from_iter(self.memory.recent.iter().map(|game| game.folder.as_path()));
        let recovery = self.home.as_ref().map(|home| Recovery::new(context, home, &document, &recent_games));
        let mixer = (self.mixer)(document.loader().folder());
        let mut editor = Editor::new(context, document, self.keyboard.clone(), mixer);
        self.memory.recall(&mut editor);
        self.game = Some(OpenGame { editor, recovery, leaving: None, error: None });
    }

    pub(super) fn open_replay(&mut self, context: &Context, path: &Path) {
        self.game.iter_mut().for_each(|game| game.editor.open_replay(context, path));
    }

    fn open(&mut self, context: &Context, folder: &Path) {
        match Document::open(folder) {
            Ok(document) => self.edit(context, document),
            Err(error) => self.start.error = Some(format!("{error:#}")),
        }
        context.request_repaint();
    }

    fn leave(&mut self, context: &Context) {
        let Some(OpenGame { editor, recovery, leaving, .. }) = self.game.take() else { return };
        self.memory.note(&editor);
        recovery.into_iter().for_each(Recovery::finish);
        match leaving {
            Some(Destination::Game(folder)) => self.open(context, &folder),
            Some(Destination::Desktop) => context.send_viewport_cmd(ViewportCommand::Close),
            Some(Destination::Start) | None => context.request_repaint(),
        }
    }

    /// A dropped game opens. Anything else is left to the editor, as art to import.
    fn take_dropped_game(&mut self, context: &Context) {
        let dropped =
            context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
        match (dropped, &mut self.game) {
            (Some(folder), None) => self.open(context, &folder),
            (Some(folder), Some(game)) if GameFolder::open(&folder).is_ok() => {
                game.leaving = Some(Destination::Game(folder))
            }
            _ => return,
        }
        context.input_mut(|input| input.raw.dropped_files.clear());
    }

    fn show_title(&mut self, context: &Context) {
        let title = self.editor().map_or("Kumite".into(), |editor| {
            let mark = if editor.document.unsaved().len() > 0 { "*" } else { "" };
            format!("{}{mark} - Kumite editor", editor.game_name())
        });
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for Shell {
    /// Here and not in `ui`, since a window can be closed while it is hidden.
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        let Some(game) = &mut self.game else { return };
        if context.input(|input| input.viewport().close_requested()) {
            let refused = game.editor.finish_typing(context, true);
            game.leaving = refused.is_none().then_some(Destination::Desktop);
            match refused {
                Some(why) => game.editor.complain(why),
                None if game.editor.document.unsaved().len() == 0 => return self.leave(context),
                None => {}
            }
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        if self.traces {
            self.traces = context.cumulative_frame_nr() == 0;
            if self.traces { context.request_repaint() } else { println!(r#"{{"screen":"editor"}}"#) }
        }
        self.take_dropped_game(&context);
        match &mut self.game {
            Some(game) => {
                if game.show(ui) {
                    self.leave(&context);
                }
            }
            None => {
                self.start
                    .show(ui, &mut self.memory)
                    .into_iter()
                    .for_each(|folder| self.open(&context, &folder));
            }
        }
        self.show_title(&context);
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        self.game.iter().for_each(|game| self.memory.note(&game.editor));
        self.memory.store(storage);
    }

    /// A game is still open if the system ended the editor without a close request, as macOS does at logout.
    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if let Some(OpenGame { mut editor, recovery: Some(recovery), .. }) = self.game.take() {
            editor.finish_typing(&self.context, true);
            recovery.flush(&editor.document);
        }
    }
}

impl OpenGame {
    /// Says whether it is time to leave.
    fn show(&mut self, ui: &mut Ui) -> bool {
        let context = ui.ctx().clone();
        // Enter answers the question about unsaved edits, and must not also confirm a dialog below it.
        let take_events = || context.input_mut(|input| std::mem::take(&mut input.events));
        let withheld_events = self.leaving.is_some().then(take_events);
        self.editor.show(ui);
        context.input_mut(|input| input.events.extend(withheld_events.into_iter().flatten()));
        if std::mem::take(&mut self.editor.wants_closing) {
            self.leaving = Some(Destination::Start);
        }
        let failure = self.recovery.as_mut().and_then(|it| it.follow(&context, &self.editor.document));
        failure.into_iter().for_each(|why| self.editor.complain(why));
        if self.leaving.is_none() {
            self.offer_orphan(&context);
            return false;
        }
        self.editor.finish_typing(&context, true);
        self.editor.document.unsaved().len() == 0 || self.ask_to_save(&context)
    }

    fn ask_to_save(&mut self, context: &Context) -> bool {
        let files: Vec<&str> = self.editor.document.unsaved().collect();
        let question =
            Question { title: "Save your edits?", detail: None, files: &files, error: self.error.as_deref() };
        match question.ask(context, ["Save and close", "Discard edits", "Cancel"]) {
            Some(Answer::Yes) => {
                self.error = self.editor.document.save().err().map(|error| format!("{error:#}"));
                return self.error.is_none();
            }
            Some(Answer::No) => return true,
            Some(Answer::Later) => (self.leaving, self.error) = (None, None),
            None => {}
        }
        false
    }

    fn offer_orphan(&mut self, context: &Context) {
        let Some(recovery) = &mut self.recovery else { return };
        let Some(orphan) = recovery.orphans.last() else { return };
        let files: Vec<&str> = orphan.files.iter().map(|file| file.path.as_str()).collect();
        let (title, detail) = ("The editor stopped with unsaved edits", orphan.describe_origin());
        let question = Question { title, detail: detail.as_deref(), files: &files, error: None };
        let answer = question.ask(context, ["Restore edits", "Discard edits", "Not now"]);
        match answer.and_then(|answer| Some((answer, recovery.orphans.pop()?))) {
            Some((Answer::Yes, orphan)) => recovery.restore(orphan, &mut self.editor.document),
            Some((Answer::No, orphan)) => orphan.discard(),
            Some((Answer::Later, _)) | None => {}
        }
    }
}

#[derive(Clone, Copy)]
enum Answer {
    Yes,
    No,
    Later,
}

/// A question about some unsaved files.
struct Question<'a> {
    title: &'a str,
    detail: Option<&'a str>,
    files: &'a [&'a str],
    error: Option<&'a str>,
}

impl Question<'_> {
    /// Enter is yes and Escape is later: only a click gives work up.
    fn ask(&self, context: &Context, buttons: [&str; 3]) -> Option<Answer> {
        let modal = theme::dialog(self.title).show(context, |ui| {
            ui.set_width(400.0);
            ui.heading(self.title);
            ui.add_space(4.0);
            self.detail.into_iter().for_each(|detail| drop(ui.label(detail)));
            self.files.iter().take(MOST_LISTED).for_each(|path| chrome::note(ui, *path, theme::FAINT));
            if self.files.len() > MOST_LISTED {
                chrome::note(ui, format!("and {} more", self.files.len() - MOST_LISTED), theme::FAINT);
            }
            self.error.into_iter().for_each(|error| chrome::note(ui, error, theme::ERROR));
            ui.add_space(8.0);
            let mut answer = None;
            ui.horizontal(|ui| {
                for (text, meaning) in buttons.into_iter().zip([Answer::Yes, Answer::No, Answer::Later]) {
                    answer = ui.button(text).clicked().then_some(meaning).or(answer);
                }
            });
            let entered = !ui.is_sizing_pass() && ui.input(|input| input.key_pressed(Key::Enter));
            answer.or(entered.then_some(Answer::Yes))
        });
        modal.inner.or(modal.should_close().then_some(Answer::Later)).inspect(|_| context.request_repaint())
    }
}
