//! The importer's part of the editor: its dialog, dropped files, and linked sources.

use super::again::Follower;
use super::dialog::{ImportDialog, Outcome};
use super::link::Links;
use super::{install, role::Role};
use crate::document::{Document, MoveRef};
use egui::Context;
use kumite_runtime::Loader;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub struct Importer {
    links: Links,
    dialog: Option<ImportDialog>,
    follower: Follower,
    /// The folder that was last written, and when.
    written: Option<(String, Instant)>,
}

/// What the editor has to act on.
pub enum News {
    /// Files below this folder of the game were written.
    Changed {
        folder: String,
        text: String,
        select: Option<MoveRef>,
    },
    Trouble(String),
}

/// Several files that are dropped together stand for the folder that they are in.
fn dropped(context: &Context) -> Option<PathBuf> {
    context.input(|input| match input.raw.dropped_files.as_slice() {
        [] => None,
        [only] => Some(only.path().into()),
        [first, ..] => first.path().parent().map(Path::to_path_buf),
    })
}

impl Importer {
    pub fn new(context: &Context, loader: &Loader, links: Links) -> Self {
        Self { follower: Follower::new(context, loader, links.clone()), links, dialog: None, written: None }
    }

    /// For after the game's directory has moved.
    pub fn watch_sources(&mut self, context: &Context, loader: &Loader) {
        self.follower.watch_sources(context, loader);
    }

    pub fn open(&mut self, source: Option<PathBuf>) {
        if !self.dialog.as_ref().is_some_and(ImportDialog::is_writing) {
            self.dialog = Some(ImportDialog::new(source).with_links(self.links.clone()));
        }
    }

    /// Whether a change on disk is only the echo of what was just written, and so no news.
    pub fn just_wrote(&self, path: &str) -> bool {
        let lately = self.written.as_ref().filter(|(_, when)| when.elapsed() < Duration::from_secs(2));
        lately.is_some_and(|(folder, _)| Path::new(path).starts_with(folder))
    }

    /// Called once for each drawn frame.
    pub fn show(&mut self, context: &Context, document: &mut Document) -> Option<News> {
        let news = self.news(context, document);
        if let Some(News::Changed { folder, .. }) = &news {
            self.written = Some((folder.clone(), Instant::now()));
        }
        news
    }

    fn news(&mut self, context: &Context, document: &mut Document) -> Option<News> {
        if let Some(source) = dropped(context) {
            self.open(Some(source));
        }
        let Some(outcome) = self.dialog.as_mut().and_then(|it| it.show(context, document.loader())) else {
            return self.follower.show(context, document);
        };
        self.dialog = None;
        let id = match outcome {
            Outcome::Imported(id) => id,
            Outcome::Update(request) => {
                self.follower.request_update(context, *request);
                return None;
            }
            Outcome::Cancelled => return None,
        };
        let link = self.links.get(document.loader().folder(), &id);
        let text = match link.as_ref().map(|link| self.follower.watch(context, &id, &link.source.path)) {
            Some(Ok(())) => format!("Imported {id}. Its pictures will follow the source when that is saved."),
            _ => format!("Imported {id}"),
        };
        let idle = link
            .and_then(|link| link.record.sheets.into_iter().find(|it| it.role == Some(Role::Idle))?.move_id);
        let select = Some(MoveRef::new(&id, &idle.unwrap_or_default()));
        Some(News::Changed { folder: install::folder_for(document.loader().sources(), &id), text, select })
    }
}
