//! Images and sounds from anywhere on disk. One from outside the game is copied in, over nothing.

use super::Form;
use super::names::{Names, relative};
use crate::app::Request;
use crate::file_dialog::{self, FileDialog, Mode};
use anyhow::{Context, Result, ensure};
use egui::Response;
use kumite_engine::compile::{check_id, join_inside};
use kumite_engine::limits;
use kumite_runtime::Loader;
use kumite_runtime::atomic;
use std::path::{Path, PathBuf};

pub(super) const BROWSE: &str = "Browse…";
pub(super) const HINT: &str = "Search, or type a file's path";

/// A path as people type or paste it: perhaps in quotes, perhaps from `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.into(), |(rest, home)| home.join(rest))
}

fn extensions(names: Names) -> &'static [&'static str] {
    match names {
        Names::ImageFiles => &["png", "bmp"],
        Names::FontFiles => &["ttf", "otf", "ttc"],
        _ => &["wav", "ogg"],
    }
}

/// The game's path for a file, which is first copied into `folder` if it is outside the game.
fn copy_in(loader: &Loader, names: Names, file: &Path, folder: &str) -> Result<String> {
    let file = file.canonicalize().context("there is no such file")?;
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let known = extensions(names);
    ensure!(file.is_file() && known.contains(&&*extension), "it is not a .{} file", known.join(" or ."));
    if let Some(inside) = loader.folder().relative(&file) {
        return Ok(inside);
    }
    ensure!(file.metadata()?.len() <= limits::ASSET_BYTES, "it is over {} bytes", limits::ASSET_BYTES);
    let bytes = std::fs::read(&file)?;
    if names == Names::ImageFiles {
        kumite_runtime::images::decode(&bytes)?;
    }
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stem = if check_id(&stem).is_ok() { &stem } else { known[0] };
    for number in 1.. {
        let suffix = if number > 1 { format!("_{number}") } else { String::new() };
        let path = format!("{folder}/{stem}{suffix}.{extension}").trim_start_matches('/').to_owned();
        let path = loader.sources().spelling(&path).map_or(path.clone(), String::from);
        let target = loader.folder().locate(&path)?;
        if target.symlink_metadata().is_err() {
            atomic::stage_file(&target, &bytes)?.persist_noclobber(target)?;
            return Ok(path);
        } else if loader.folder().read(&path).is_ok_and(|there| there == bytes) {
            return Ok(path);
        }
    }
    unreachable!("the numbers do not run out")
}

impl Form<'_, '_> {
    /// What to write for a file that was picked or typed in the menu of `button`, or browsed for from that menu.
    pub(super) fn bring_in(
        &mut self,
        button: &Response,
        names: Names,
        chosen: Option<String>,
    ) -> Option<String> {
        let (loader, folder) = (self.workspace.document.loader(), self.folder());
        let is_in_game = |written: &str| {
            join_inside(&folder, written).is_some_and(|path| loader.sources().spelling(&path).is_some())
        };
        let file = match chosen.as_deref() {
            None => file_dialog::take_selection(&button.ctx, button.id)?,
            Some(BROWSE) => {
                let dialog =
                    FileDialog::new(Mode::OpenFile, "Choose a file").with_extensions(extensions(names));
                dialog.open(&button.ctx, button.id);
                return None;
            }
            Some(written) if is_in_game(written) => return chosen,
            Some(typed) => typed_path(typed),
        };
        let home = match (names, &self.subject) {
            (_, crate::document::Subject::Stage(_)) => folder.clone(),
            (Names::FontFiles, _) => "fonts".into(),
            (_, crate::document::Subject::Screens) => "screens".into(),
            (Names::ImageFiles, _) => format!("{folder}/sprites"),
            _ => format!("{folder}/sounds"),
        };
        match copy_in(loader, names, &file, &home) {
            Ok(path) => {
                let written = relative(&folder, &path);
                self.workspace.requests.push(Request::Reload(path));
                Some(written)
            }
            Err(error) => {
                self.workspace.complain(format!("Cannot use `{}`: {error:#}", file.display()));
                None
            }
        }
    }

    /// A menu of the game's images, which also takes one from elsewhere. Gives the path to write.
    pub fn pick_image(&mut self, button: &Response) -> Option<String> {
        let browse = super::Choice::new(BROWSE, "");
        let menu = super::Menu { any_text: Some(HINT), ..Default::default() };
        let chosen = menu.show(button, || [vec![browse], self.names(Names::ImageFiles)].concat());
        self.bring_in(button, Names::ImageFiles, chosen)
    }
}
