//! Players' replays, opened in the preview.

use super::{Editor, Request};
use crate::file_dialog::{self, FileDialog, Mode};
use crate::lab::Playback;
use anyhow::Result;
use egui::{Context, Id};
use kumite_runtime::replay::{EXTENSION, Replay};
use kumite_runtime::store::GameStores;
use std::path::{Path, PathBuf};

const DIALOG_TITLE: &str = "Open a replay";

impl Editor {
    /// Plays it under the game as it now is, and says so if that is not the fight that was recorded.
    pub fn open_replay(&mut self, context: &Context, path: &Path) {
        let requests =
            self.replay_requests(path).unwrap_or_else(|error| vec![Request::Complain(format!("{error:#}"))]);
        self.carry_out(context, requests);
    }

    fn replay_requests(&self, path: &Path) -> Result<Vec<Request>> {
        let replay = Replay::read(path)?;
        let rules = replay.rules(self.document.game())?;
        let (name, problem) = (
            path.file_stem().unwrap_or_default().display(),
            replay.verify_playback(&rules).into_result().err(),
        );
        let title =
            if problem.is_some() { format!("Old inputs on new rules: {name}") } else { name.to_string() };
        let watch = Request::Watch(Playback::new(title, &rules, replay.setup(), replay.inputs(&rules)));
        let complaint = problem.map(|why| Request::Complain(format!("Not the recorded fight: {why}")));
        Ok([watch].into_iter().chain(complaint).collect())
    }

    pub(super) fn browse_for_replay(&mut self, context: &Context) {
        let folder = GameStores::open(self.document.game()).replays.place();
        let dialog = FileDialog::new(Mode::OpenFile, DIALOG_TITLE).with_extensions(&[EXTENSION]);
        dialog.with_initial_path(folder.as_ref()).open(context, Id::unique(DIALOG_TITLE));
    }

    /// Opens a replay that was browsed for or dropped, before the importer takes a dropped one for art.
    pub(super) fn open_chosen_replay(&mut self, context: &Context) {
        let dropped: Option<PathBuf> = context.input_mut(|input| {
            let is_replay =
                |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION));
            input.raw.dropped_files.pop_if(|file| is_replay(file.path())).map(|file| file.path().into())
        });
        let browsed = file_dialog::take_selection(context, Id::unique(DIALOG_TITLE));
        dropped.into_iter().chain(browsed).for_each(|path| self.open_replay(context, &path));
    }
}
