//! A tool's background work, its last result, and whether edits have overtaken that.

use crate::app::theme;
use crate::document::Document;
use crate::form::chrome;
use crate::job::Job;
use crate::progress::{Cancelled, Progress};
use anyhow::Result;
use egui::{Context, ProgressBar, Ui};
use kumite_engine::compile::{COMBOS_FILE, fold};

use kumite_engine::{Game, Source};
use std::cell::Cell;
use std::sync::Arc;

/// Whose files a result depends on, besides the game's rules and stages.
#[derive(Clone, Debug)]
pub enum Reads {
    Everyone,
    /// What decides a fight of these fighters and all that they inherit from: not their combo tests.
    Moves(Vec<String>),
}

impl Reads {
    fn files<'a>(&self, document: &'a Document) -> impl Iterator<Item = (&'a str, &'a Arc<str>)> {
        let folders = match self {
            Self::Everyone => None,
            Self::Moves(ids) => {
                let fighters = ids.iter().filter_map(|id| document.game().fighter(id).ok());
                let lineages = fighters.flat_map(|fighter| fighter.lineage.iter());
                Some(Vec::from_iter(lineages.map(|id| fold(&format!("characters/{id}/")))))
            }
        };
        let is_read = move |path: &str| {
            folders.as_ref().is_none_or(|folders| {
                let path = fold(path);
                !path.starts_with("characters/")
                    || folders.iter().any(|it| path.strip_prefix(it).is_some_and(|rest| rest != COMBOS_FILE))
            })
        };
        document.loader().sources().iter().filter_map(move |(path, source)| match source {
            Source::Text(text) if is_read(path) => Some((path, text)),
            _ => None,
        })
    }
}

/// The files as they were when some work began, so that undoing an edit makes its result current again.
struct Basis {
    reads: Reads,
    files: Vec<(String, Arc<str>)>,
    /// The document's revision when they were last compared, and whether they had changed.
    compared: Cell<(u64, bool)>,
}

impl Basis {
    fn new(reads: Reads, document: &Document) -> Self {
        let files = reads.files(document).map(|(path, text)| (path.into(), text.clone())).collect();
        Self { files, reads, compared: Cell::new((document.revision(), false)) }
    }

    fn has_changed(&self, document: &Document) -> bool {
        if self.compared.get().0 != document.revision() {
            let now = Vec::from_iter(self.reads.files(document));
            let is_same = now.len() == self.files.len()
                && now.iter().zip(&self.files).all(|(&(path, text), (old_path, old))| {
                    path == old_path && (Arc::ptr_eq(text, old) || text == old)
                });
            self.compared.set((document.revision(), !is_same));
        }
        self.compared.get().1
    }
}

/// The last result stays on show while a new run goes on, and if that is cancelled or fails.
pub struct Study<T> {
    job: Option<Job<T>>,
    begun_on: Option<Basis>,
    result: Option<(T, Basis)>,
    trouble: Option<String>,
}

impl<T> Default for Study<T> {
    fn default() -> Self {
        Self { job: None, begun_on: None, result: None, trouble: None }
    }
}

impl<T: Send + 'static> Study<T> {
    /// Starts work on the game as it is now, unsaved edits included, in place of any that is running.
    pub fn start(
        &mut self,
        context: &Context,
        document: &Document,
        reads: Reads,
        work: impl FnOnce(&Game, &Progress) -> Result<T> + Send + 'static,
    ) {
        let game = document.game().clone();
        self.job = Some(Job::start(context, move |progress| work(&game, progress)));
        (self.begun_on, self.trouble) = (Some(Basis::new(reads, document)), None);
    }

    /// Takes in the work's outcome if it has ended.
    pub fn poll(&mut self) {
        match Job::finish(&mut self.job) {
            Some(Ok(result)) => self.result = Some(result).zip(self.begun_on.take()),
            Some(Err(error)) if !error.is::<Cancelled>() => self.trouble = Some(format!("{error:#}")),
            _ => {}
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub fn result(&self) -> Option<&T> {
        self.result.as_ref().map(|(result, _)| result)
    }

    /// Whether a file that the result depends on has changed since its work began.
    pub fn is_out_of_date(&self, document: &Document) -> bool {
        self.result.as_ref().is_some_and(|(_, basis)| basis.has_changed(document))
    }

    /// For a tool that reruns by itself: whether the latest run, ended or not, began on other files.
    pub fn needs_rerun(&self, document: &Document) -> bool {
        let latest = self.begun_on.as_ref().or(self.result.as_ref().map(|(_, basis)| basis));
        latest.is_none_or(|basis| basis.has_changed(document))
    }

    /// Takes the result to be true of the files as they now are, as after the tool's own change to them.
    pub fn accept_edits(&mut self, document: &Document) {
        if let Some((_, basis)) = &mut self.result {
            *basis = Basis::new(basis.reads.clone(), document);
        }
    }

    /// Polls, and draws a button called `action`, or else progress and Cancel; then any error, or that
    /// the result is out of date. Says whether the button was clicked.
    pub fn controls(&mut self, ui: &mut Ui, document: &Document, action: &str) -> bool {
        self.poll();
        let clicked = ui.horizontal(|ui| {
            let Some(job) = &self.job else { return ui.button(action).clicked() };
            let progress = job.progress();
            if ui.add_enabled(progress.check().is_ok(), egui::Button::new("Cancel")).clicked() {
                progress.cancel();
            }
            let text = format!("{} {:.0}%", progress.stage(), progress.share() * 100.0);
            ui.add(ProgressBar::new(progress.share()).text(text.trim())).accessible_name("Progress");
            false
        });
        if let Some(trouble) = &self.trouble {
            chrome::note(ui, trouble, theme::ERROR);
        }
        if self.is_out_of_date(document) && !self.is_running() {
            chrome::note(ui, "Out of date: the game has been edited since this was run.", theme::WARNING);
        }
        clicked.inner
    }
}
