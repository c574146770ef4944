//! The editor's dialog: a source is read, shown and corrected, and only then written.

mod form;
mod preview;
mod translated;

pub use preview::Pictures;

use super::again::{PreviousImport, UpdateOptions, UpdateRequest};
use super::artwork::Artwork;
use super::link::{Links, Source};
use super::plan::{Corrections, Plan};
use super::read::{CellUnclear, Reading};
use super::{Decoded, Imported, Target, install, names};
use crate::app::theme;
use crate::file_dialog::{self, FileDialog, Mode};
use crate::form::typed_path;
use crate::job::Job;
use anyhow::Result;
use egui::{Align, Button, Context, Layout, ProgressBar, Ui, vec2};
use kumite_runtime::Loader;
use preview::Preview;
use std::path::PathBuf;
use std::sync::Arc;

pub enum Outcome {
    /// The new fighter's id. Its files are on disk.
    Imported(String),
    /// The id is that of a fighter that was imported before. Nothing has been written yet.
    Update(Box<UpdateRequest>),
    Cancelled,
}

pub struct ImportDialog {
    links: Links,
    source_text: String,
    /// The text that was last read from.
    source_read: String,
    id: String,
    /// Until the designer types an id, it follows the source's name.
    id_is_typed: bool,
    cell_text: String,
    key_text: String,
    reading: Reading,
    wants_reading: bool,
    wants_focus: bool,
    /// The id that was last looked up, and whether that fighter was imported from art.
    lookup: (String, bool),
    replace: bool,
    reader: Option<Job<Loaded>>,
    writer: Option<Job<String>>,
    loaded: Option<Loaded>,
    trouble: Option<anyhow::Error>,
    preview: Preview,
}

/// A source that has been read.
struct Loaded {
    source: Source,
    artwork: Arc<Artwork>,
    /// A fighter that needs no corrections. `artwork` is then only for show.
    ready: Option<Arc<Imported>>,
    corrections: Corrections,
    plan: Plan,
    /// The animation that is playing.
    shown: usize,
}

impl ImportDialog {
    pub fn new(source: Option<PathBuf>) -> Self {
        Self {
            links: Links::of_user(),
            wants_focus: source.is_none(),
            source_text: source.map(|path| path.display().to_string()).unwrap_or_default(),
            source_read: String::new(),
            id: String::new(),
            id_is_typed: false,
            cell_text: String::new(),
            key_text: String::new(),
            reading: Reading::default(),
            wants_reading: false,
            lookup: Default::default(),
            replace: false,
            reader: None,
            writer: None,
            loaded: None,
            trouble: None,
            preview: Preview::default(),
        }
    }

    /// Keeps the link to the source somewhere other than the user's settings.
    pub fn with_links(self, links: Links) -> Self {
        Self { links, ..self }
    }

    pub fn is_writing(&self) -> bool {
        self.writer.is_some()
    }

    /// Called once for each drawn frame, until it gives an outcome.
    pub fn show(&mut self, ctx: &Context, loader: &Loader) -> Option<Outcome> {
        match Job::finish(&mut self.writer) {
            Some(Ok(id)) => return Some(Outcome::Imported(id)),
            Some(Err(error)) => self.trouble = Some(error),
            None => {}
        }
        if let Some(result) = Job::finish(&mut self.reader) {
            self.preview.pictures = Pictures::default();
            (self.loaded, self.trouble) =
                result.map_or_else(|error| (None, Some(error)), |it| (Some(it), None));
        }
        let typing = ctx.text_edit_focused();
        let modal = theme::dialog("import").show(ctx, |ui| {
            ui.set_width(820.0);
            ui.add_enabled_ui(!self.is_writing(), |ui| self.contents(ui, loader)).inner
        });
        if std::mem::take(&mut self.wants_reading) {
            self.read(ctx, loader);
        }
        // A stray click beside the dialog must not throw away corrections.
        let escaped =
            !typing && !modal.any_popup_open && ctx.input(|input| input.key_pressed(egui::Key::Escape));
        modal.inner.or((escaped && !self.is_writing()).then_some(Outcome::Cancelled))
    }

    fn read(&mut self, context: &Context, loader: &Loader) {
        let is_same = self.source_read == self.source_text;
        self.source_read.clone_from(&self.source_text);
        let kept =
            self.loaded.as_ref().filter(|_| is_same).map(|it| it.corrections.clone()).unwrap_or_default();
        let (path, reading, game) = (typed_path(&self.source_text), self.reading, Target::of(loader));
        if path.as_os_str().is_empty() {
            (self.loaded, self.trouble, self.reader) = (None, None, None);
            return;
        }
        if !self.id_is_typed {
            let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
            let mut taken: names::Taken = loader.game().fighters.keys().collect();
            let id = names::slug(&name.unwrap_or_default().to_string_lossy());
            let is_linked_elsewhere = (self.links.get(loader.folder(), &id)).is_some_and(|link| {
                link.source.path.exists() && path.canonicalize().ok() != Some(link.source.path)
            });
            self.id = match !is_linked_elsewhere && self.is_imported(loader, &id) {
                true => id,
                false => taken.take_like(&id, |number| format!("{id}_{number}")),
            };
        }
        self.reader = Some(Job::start(context, move |progress| {
            let source = Source::now(&path, reading)?;
            let (artwork, corrections, ready) = match super::decode(&source, &game.compiled, progress)? {
                // Another cell puts the feet somewhere else.
                Decoded::Art(artwork) => (artwork, Corrections { origin: None, ..kept }, None),
                Decoded::Fighter(imported) => {
                    let (artwork, corrections) = translated::artwork(&game, &imported)?;
                    (artwork, corrections, Some(Arc::new(imported)))
                }
            };
            let plan = Plan::new(&artwork, &corrections)?;
            Ok(Loaded { source, artwork: Arc::new(artwork), ready, corrections, shown: plan.standing, plan })
        }));
    }

    /// A record that cannot be read counts, so that the update reports why.
    fn is_imported(&mut self, loader: &Loader, id: &str) -> bool {
        if self.lookup.0 != id {
            let previous = PreviousImport::load(loader.folder(), loader.sources(), &self.links, id);
            self.lookup = (id.into(), !matches!(previous, Ok(None)));
        }
        self.lookup.1
    }

    fn create_update_request(&self) -> Option<Outcome> {
        let Loaded { source, corrections, .. } = self.loaded.as_ref()?;
        let options =
            UpdateOptions { corrections: corrections.clone(), replace: self.replace, ..Default::default() };
        let request = UpdateRequest { fighter: self.id.trim().into(), source: source.clone(), options };
        Some(Outcome::Update(request.into()))
    }

    fn write(&mut self, context: &Context, loader: &Loader) {
        let Some(Loaded { source, artwork, ready, corrections, .. }) = &self.loaded else { return };
        let (source, artwork, ready, corrections) =
            (source.clone(), artwork.clone(), ready.clone(), corrections.clone());
        let (game, links, id) = (Target::of(loader), self.links.clone(), self.id.trim().to_string());
        self.trouble = None;
        self.writer = Some(Job::start(context, move |progress| {
            match ready {
                Some(imported) => drop(install::fighter(&game, &links, &id, &imported)?),
                None => drop(install::art(&game, &links, &id, source, &artwork, &corrections, progress)?),
            }
            Ok(id)
        }));
    }

    fn contents(&mut self, ui: &mut Ui, loader: &Loader) -> Option<Outcome> {
        ui.heading("Import art");
        self.source_fields(ui);
        if self.loaded.as_ref().is_none_or(|it| it.ready.is_none()) {
            self.reading_fields(ui);
        }
        ui.separator();
        let height = (ui.ctx().content_rect().height() - 330.0).clamp(180.0, 380.0);
        match &mut self.loaded {
            Some(loaded) => {
                if let Err(error) = loaded.show(ui, height, loader, &mut self.preview) {
                    self.trouble = Some(error);
                }
            }
            None => {
                let hint = "Drop a file or folder on the window, or type its path: strips, a grid, numbered frames, \
                    an Aseprite file, an atlas's JSON or a MUGEN character.";
                ui.colored_label(theme::FAINT, hint);
            }
        }
        if let Some(error) = self.trouble.as_ref().filter(|it| !it.is::<CellUnclear>()) {
            ui.colored_label(theme::ERROR, format!("{error:#}"));
        }
        ui.separator();
        ui.horizontal(|ui| self.buttons(ui, loader)).inner
    }

    fn source_fields(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.label("Source");
            let field = form::text_field(ui, "Source path", &mut self.source_text, "a file or folder", 520.0);
            if std::mem::take(&mut self.wants_focus) {
                field.request_focus();
            }
            let is_new = self.source_text != self.source_read;
            self.wants_reading |=
                !field.has_focus() && (is_new || field.lost_focus() && self.loaded.is_none());
            for (label, mode) in
                [("Browse for a folder…", Mode::Directory), ("Browse for a file…", Mode::OpenFile)]
            {
                let browsed = file_dialog::browse(&ui.button(label), || {
                    FileDialog::new(mode, "Choose the art to import")
                        .with_initial_path(&typed_path(&self.source_text))
                });
                browsed.into_iter().for_each(|path| self.source_text = path.display().to_string());
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, loader: &Loader) -> Option<Outcome> {
        ui.label("Import as");
        self.id_is_typed |= form::text_field(ui, "Fighter id", &mut self.id, "", 180.0).changed();
        let id = self.id.trim().to_owned();
        let is_update =
            self.loaded.as_ref().is_some_and(|it| it.ready.is_none()) && self.is_imported(loader, &id);
        if is_update {
            ui.checkbox(&mut self.replace, "Replace changed art").on_hover_text(
                "Overwrites sheets that were repainted in the game, or that came from other art.",
            );
        }
        let vacancy = if is_update { Ok(()) } else { install::check_vacant(loader.sources(), &id) };
        let share = self.reader.as_ref().map(Job::share).or(self.writer.as_ref().map(Job::share));
        let buttons = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_current = share.is_none() && !self.wants_reading && self.source_text == self.source_read;
            let button = Button::new(if is_update { format!("Update {id}") } else { "Import".into() });
            let mut outcome = None;
            if ui.add_enabled(self.loaded.is_some() && vacancy.is_ok() && is_current, button).clicked() {
                match is_update {
                    true => outcome = self.create_update_request(),
                    false => self.write(ui.ctx(), loader),
                }
            }
            if ui.button("Cancel").clicked() {
                outcome = Some(Outcome::Cancelled);
            }
            match (share, vacancy) {
                (Some(share), _) => {
                    drop(ui.add(ProgressBar::new(share).show_percentage()).accessible_name("Progress"))
                }
                (None, Err(error)) if self.loaded.is_some() => {
                    drop(ui.colored_label(theme::ERROR, format!("{error:#}")))
                }
                _ => {}
            }
            outcome
        });
        buttons.inner
    }
}

impl Loaded {
    fn show(&mut self, ui: &mut Ui, height: f32, loader: &Loader, preview: &mut Preview) -> Result<()> {
        let before = self.corrections.clone();
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(440.0);
                let clip = &self.artwork.clips[self.shown];
                let moved = preview.show(ui, vec2(440.0, height), loader, clip, &self.plan, self.shown);
                if self.ready.is_none() {
                    if let Some(moved) = moved {
                        self.corrections.origin =
                            Some([0, 1].map(|axis| self.plan.origin[axis] + moved[axis]));
                    }
                    self.fit_fields(ui);
                }
            });
            ui.vertical(|ui| self.animation_list(ui, height));
        });
        form::skipped(ui, &self.artwork.skipped);
        if self.corrections != before {
            self.plan =
                Plan::new(&self.artwork, &self.corrections).inspect_err(|_| self.corrections = before)?;
        }
        Ok(())
    }
}
