//! What is remembered from one run to the next. eframe itself keeps the window's and the panels' sizes.

use super::{Editor, Selection};
use crate::panels::preview::Settings;
use eframe::{APP_KEY, Storage};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const MOST_RECENT: usize = 12;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Memory {
    /// The latest first.
    pub(super) recent: Vec<RecentGame>,
    preview_hidden: bool,
    problems_shown: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RecentGame {
    pub folder: PathBuf,
    pub name: String,
    selection: Selection,
    #[serde(default)]
    preview: Settings,
}

impl Memory {
    /// What a newer Kumite has stored stays as it is, and this one's goes beside it.
    fn key(storage: &dyn Storage) -> &'static str {
        let is_newer =
            storage.get_string(APP_KEY).is_some() && eframe::get_value::<Self>(storage, APP_KEY).is_none();
        if is_newer { "app, format 1" } else { APP_KEY }
    }

    pub fn load(storage: &dyn Storage) -> Self {
        eframe::get_value(storage, Self::key(storage)).unwrap_or_default()
    }

    pub(super) fn store(&self, storage: &mut dyn Storage) {
        let key = Self::key(storage);
        eframe::set_value(storage, key, self);
    }

    pub(super) fn note(&mut self, editor: &Editor) {
        let files = editor.document.loader().folder();
        let folder = files.root();
        // Also under the paths that the game had before it was renamed.
        self.recent.retain(|game| files.resolve_path(&game.folder) != folder);
        let (name, selection) = (editor.game_name(), editor.selection.clone());
        let preview = editor.panels.preview.settings.of_the_designer();
        self.recent.insert(0, RecentGame { folder: folder.into(), name, selection, preview });
        self.recent.truncate(MOST_RECENT);
        (self.preview_hidden, self.problems_shown) =
            (!editor.panels.preview_shown, editor.panels.problems_shown);
    }

    /// Puts an editor back as it was left.
    pub(super) fn recall(&self, editor: &mut Editor) {
        let folder = editor.document.loader().folder().root();
        if let Some(game) = self.recent.iter().find(|game| game.folder == folder) {
            (editor.selection, editor.panels.preview.settings) =
                (game.selection.clone(), game.preview.clone());
        }
        (editor.panels.preview_shown, editor.panels.problems_shown) =
            (!self.preview_hidden, self.problems_shown);
    }

    pub(super) fn forget(&mut self, folder: &Path) {
        self.recent.retain(|game| game.folder != folder);
    }
}
