//! Following the artist's files while the editor runs.

use super::{Answers, PreviousImport, Question, Unclear, Update, UpdateOptions};
use crate::app::theme;
use crate::document::Document;
use crate::import::dialog::Pictures;
use crate::import::link::{Links, Source};
use crate::import::{News, Target, read};
use crate::job::Job;
use anyhow::Result;
use egui::{Button, Context, ScrollArea, Ui};
use kumite_runtime::Loader;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

/// A save is several writes, often to several files.
const QUIET: Duration = Duration::from_millis(80);

/// An update that the designer has asked for, from a source that need not be the linked one.
#[derive(Clone)]
pub struct UpdateRequest {
    pub fighter: String,
    pub source: Source,
    pub options: UpdateOptions,
}

pub struct Follower {
    links: Links,
    watchers: BTreeMap<String, RecommendedWatcher>,
    touched: (Sender<String>, Receiver<String>),
    /// The fighters whose sources may have changed.
    stale: BTreeSet<String>,
    /// By fighter, until each is concluded.
    requests: BTreeMap<String, UpdateRequest>,
    job: Option<Job<Option<Update>>>,
    /// The fighter that the job or the questions are about, and the document's revision when it began.
    subject: (String, u64),
    questions: Vec<Question>,
    answers: Answers,
    pictures: Pictures,
}

impl Follower {
    pub fn new(context: &Context, loader: &Loader, links: Links) -> Self {
        let (watchers, stale, requests, subject, questions, answers, pictures) = Default::default();
        let touched = mpsc::channel();
        let mut follower = Self {
            links,
            watchers,
            touched,
            stale,
            requests,
            job: None,
            subject,
            questions,
            answers,
            pictures,
        };
        follower.watch_sources(context, loader);
        follower
    }

    /// Watches the source of each linked fighter.
    pub fn watch_sources(&mut self, context: &Context, loader: &Loader) {
        for link in self.links.claim_links(loader.folder(), loader.sources()) {
            // A source on a drive that is not there today is no fault. The fighter has its own pictures.
            let _ = self.watch(context, &link.fighter, &link.source.path);
        }
    }

    pub fn request_update(&mut self, context: &Context, request: UpdateRequest) {
        context.request_repaint();
        // A running job may be for the same fighter, and would then conclude this request.
        self.stale.extend(self.job.take().map(|_| self.subject.0.clone()));
        self.stale.insert(request.fighter.clone());
        self.requests.insert(request.fighter.clone(), request);
    }

    pub fn watch(&mut self, context: &Context, fighter: &str, source: &Path) -> notify::Result<()> {
        let (sender, context, id) = (self.touched.0.clone(), context.clone(), fighter.to_owned());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|it| matches!(it.kind, EventKind::Access(_)))
                && sender.send(id.clone()).is_ok()
            {
                context.request_repaint();
            }
        })?;
        match source.parent().filter(|_| source.is_file()) {
            // A save often replaces the file, and a watch on it would go with the old one.
            Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive)?,
            None => watcher.watch(source, RecursiveMode::Recursive)?,
        }
        self.watchers.insert(fighter.into(), watcher);
        self.stale.insert(fighter.into());
        Ok(())
    }

    /// Called once for each drawn frame.
    pub fn show(&mut self, context: &Context, document: &mut Document) -> Option<News> {
        self.stale.extend(self.touched.1.try_iter());
        let news = Job::finish(&mut self.job).and_then(|result| self.conclude(context, result, document));
        if !self.questions.is_empty() {
            theme::dialog("changed art").show(context, |ui| self.ask(ui));
        }
        if self.job.is_none()
            && self.questions.is_empty()
            && !document.is_directory_missing()
            && let Some(fighter) = self.stale.pop_first()
        {
            self.begin(context, fighter, document);
        }
        news
    }

    fn begin(&mut self, context: &Context, fighter: String, document: &Document) {
        if fighter != self.subject.0 {
            self.answers.clear();
        }
        self.subject = (fighter.clone(), document.revision());
        let (game, links, answers) =
            (Target::of(document.loader()), self.links.clone(), self.answers.clone());
        let request = self.requests.get(&fighter).cloned();
        self.job = Some(Job::start(context, move |progress| {
            std::thread::sleep(QUIET);
            let (source, options) = match (request, links.get(&game.folder, &fighter)) {
                (Some(request), _) => (request.source, request.options),
                (None, Some(link)) if game.compiled.fighter(&fighter).is_ok() => {
                    if Source::now(&link.source.path, link.source.reading)? == link.source {
                        return Ok(None);
                    }
                    (link.source, UpdateOptions::default())
                }
                (None, _) => return Ok(None),
            };
            let previous = PreviousImport::load(&game.folder, &game.sources, &links, &fighter)?;
            let Some(previous) = previous else { return Ok(None) };
            let source = Source::now(&source.path, source.reading.or(previous.record.reading))?;
            let artwork = read::read(&source.path, source.reading, progress)?;
            Update::new(&game, &previous, source, &artwork, &UpdateOptions { answers, ..options }).map(Some)
        }));
    }

    fn conclude(
        &mut self,
        context: &Context,
        result: Result<Option<Update>>,
        document: &mut Document,
    ) -> Option<News> {
        let (fighter, revision) = self.subject.clone();
        // It was worked out for files that have changed since, the designer's or the artist's.
        let is_outdated = match &result {
            Ok(update) => update.is_some() && revision != document.revision(),
            Err(_) => self.stale.contains(&fighter),
        };
        if is_outdated {
            self.stale.insert(fighter);
            return None;
        }
        let applied = result.and_then(|update| update.map(|it| self.apply(&it, document)).transpose());
        match applied.map_err(anyhow::Error::downcast::<Unclear>) {
            Ok(news) => {
                self.answers.clear();
                if self.requests.remove(&fighter).is_some() {
                    self.watch_sources(context, document.loader());
                }
                news.flatten()
            }
            Err(Ok(Unclear(questions))) => {
                self.questions = questions;
                None
            }
            Err(Err(error)) => {
                self.answers.clear();
                self.requests.remove(&fighter);
                Some(News::Trouble(format!("The art of {fighter} was not updated: {error:#}")))
            }
        }
    }

    /// Changes both the saved `fighter.toml` and the one being edited, so that each fits the new images.
    fn apply(&self, update: &Update, document: &mut Document) -> Result<Option<News>> {
        let (game, path) = (document.loader().folder().clone(), update.fighter_path.clone());
        let edited = document.loader().sources().text(&path).filter(|_| document.is_unsaved(&path)).cloned();
        let edited = edited.map(|text| update.fighter_text(&text)).transpose()?;
        update.write(&game, &self.links)?;
        edited.into_iter().for_each(|text| document.rebase_unsaved(&path, &text));
        let summary = match (update.is_empty(), update.has_modified_sheet) {
            (false, _) => format!("Updated the art of {}", update.fighter),
            (true, _) if !self.requests.contains_key(&update.fighter) => return Ok(None),
            (true, true) => anyhow::bail!(update.notes.join("; ")),
            (true, false) => format!("The art of {} is up to date", update.fighter),
        };
        let text = [vec![summary], update.notes.clone()].concat().join("; ");
        Ok(Some(News::Changed { folder: update.folder.clone(), text, select: None }))
    }

    fn ask(&mut self, ui: &mut Ui) {
        let Some(question) = self.questions.first().cloned() else { return };
        ui.set_max_width(640.0);
        ui.heading(format!("The art of {} has changed", self.subject.0));
        ui.label(format!(
            "A move shows {}. Which frame of {} has it become?",
            question.sprite, question.animation
        ));
        let mut answer = None;
        ui.add(self.pictures.thumbnail(ui.ctx(), &question.old).alt_text("The old picture"));
        ui.separator();
        ScrollArea::horizontal().show(ui, |ui| {
            ui.horizontal(|ui| {
                let is_free = |place: &usize| {
                    let sheet = |sprite: &str| sprite.split(':').next().map(String::from);
                    !self
                        .answers
                        .iter()
                        .any(|(it, frame)| *frame == Some(*place) && sheet(it) == sheet(&question.sprite))
                };
                for (place, picture) in question.frames.iter().filter(|(place, _)| is_free(place)) {
                    let image = self.pictures.thumbnail(ui.ctx(), picture);
                    if ui.add(Button::image_and_text(image, format!("This one: frame {place}"))).clicked() {
                        answer = Some(Some(*place));
                    }
                }
            })
        });
        ui.separator();
        ui.horizontal(|ui| {
            if ui.button("None: keep the old picture").clicked() {
                answer = Some(None);
            }
            if ui.button("Not now").clicked() {
                self.questions.clear();
                self.requests.remove(&self.subject.0);
                self.answers.clear();
            }
            ui.colored_label(theme::FAINT, "Nothing changes until every question is answered.");
        });
        if let Some(answer) = answer {
            self.answers.insert(question.sprite, answer);
            self.questions.remove(0);
            self.stale.insert(self.subject.0.clone());
        }
        if self.questions.is_empty() {
            self.pictures = Pictures::default();
        }
    }
}
