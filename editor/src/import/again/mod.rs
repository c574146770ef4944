//! Importing again after the artist has saved, without losing what the designer has done.

mod follow;
mod matching;
mod previous;
mod sheet;

pub use follow::{Follower, UpdateRequest};
pub use previous::PreviousImport;

use super::artwork::{Artwork, Clip, Picture};
use super::link::{Links, Source};
use super::plan::{Corrections, Plan};
use super::record::{self, Record, SheetRecord, hash_of_file};
use super::write::{Drawn, Writer, move_path};
use super::{Imported, Target, install};
use crate::document::{KeyPath, Subject, TomlText, encode_text};
use anyhow::{Context, Result, ensure};
use kumite_engine::compile::{KeyStep, fold};
use kumite_engine::data::SheetDef;
use kumite_engine::rules::Fighter;
use kumite_runtime::GameFolder;
use kumite_runtime::folder::decode_text;
use kumite_runtime::transaction::Transaction;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

const REPLACE_HINT: &str = "import with --replace (in the editor, Replace changed art)";

/// A picture that a move shows, and that could have become any of several frames or none.
#[derive(Clone, Debug)]
pub struct Question {
    pub sprite: String,
    pub animation: String,
    pub old: Arc<Picture>,
    /// Each with its place in the animation.
    pub frames: Vec<(usize, Arc<Picture>)>,
}

/// For a sprite, the frame that it has become; none to keep the old picture.
pub type Answers = BTreeMap<String, Option<usize>>;

#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "it is unclear what has become of pictures that moves show, so nothing was written{}",
    .0.iter().map(Question::to_string).collect::<String>()
)]
pub struct Unclear(pub Vec<Question>);

impl std::fmt::Display for Question {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { sprite, animation, frames, .. } = self;
        let frames: Vec<String> = frames.iter().take(12).map(|(place, _)| place.to_string()).collect();
        write!(out, "\n  `{sprite}` may be frame {} of `{animation}`: ", frames.join(" or "))?;
        write!(out, "say which with `--match {sprite}={}`, or keep it with `--match {sprite}=old`", frames[0])
    }
}

/// What the designer has asked of an update.
#[derive(Clone, Default)]
pub struct UpdateOptions {
    /// These overrule the recorded corrections.
    pub corrections: Corrections,
    pub answers: Answers,
    /// Whether to overwrite sheets that were changed in the game, and to accept art that shares no image with them.
    pub replace: bool,
}

/// Changes to a fighter that are ready to be written.
pub struct Update {
    /// From the game's folder.
    pub folder: String,
    /// Likewise, and spelled as on disk.
    fighter_path: String,
    /// Its files are images, and moves that the designer has not touched.
    pub imported: Imported,
    /// What to set or remove in `fighter.toml`.
    keys: Vec<(KeyPath, Option<toml::Value>)>,
    pub notes: Vec<String>,
    /// Whether a sheet differs from the source because it was changed in the game.
    pub has_modified_sheet: bool,
    pub fighter: String,
    source: Source,
    record: Record,
}

struct Updater<'a> {
    game: &'a Target,
    fighter: &'a Fighter,
    folder: String,
    record: &'a Record,
    options: &'a UpdateOptions,
    has_modified_sheet: bool,
    questions: Vec<Question>,
    notes: Vec<String>,
}

/// For each animation, what was made of it before: under its name, or under another with its pictures.
fn records<'a>(clips: &[Clip], record: &'a Record) -> Vec<Option<&'a SheetRecord>> {
    let mut left: BTreeMap<String, &SheetRecord> =
        record.sheets.iter().map(|it| (fold(&it.animation), it)).collect();
    let mut found: Vec<_> = clips.iter().map(|clip| left.remove(&fold(&clip.name))).collect();
    for (clip, found) in clips.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
        let hashes: HashSet<u64> = clip.visible().map(|frame| frame.picture.hash).collect();
        let is_mostly_here = |it: &SheetRecord| {
            it.move_id.is_some()
                && it.cells.iter().filter(|it| hashes.contains(&it.hash)).count() * 2 > it.cells.len()
        };
        *found = left.extract_if(.., |_, it| is_mostly_here(it)).next().map(|(_, record)| record);
    }
    found
}

impl Update {
    pub fn new(
        game: &Target,
        previous: &PreviousImport,
        source: Source,
        artwork: &Artwork,
        options: &UpdateOptions,
    ) -> Result<Self> {
        let (folder, record) = (previous.directory.clone(), &previous.record);
        let fighter = game.compiled.fighter(&previous.fighter)?;
        if let Some(error) = game.compiled.errors().find(|it| it.file.starts_with(&format!("{folder}/"))) {
            anyhow::bail!("`{}` has an error, which must be fixed first: {}", error.file, error.message);
        }
        let known: HashSet<u64> =
            record.sheets.iter().flat_map(|it| &it.cells).map(|cell| cell.hash).collect();
        let mut frames = artwork.clips.iter().flat_map(Clip::visible);
        ensure!(
            options.replace
                || previous.link.as_ref().is_some_and(|link| link.source.path == source.path)
                || frames.any(|frame| known.contains(&frame.picture.hash)),
            "`{folder}` came from other art, which shares no image with this, so nothing was written: \
             choose another id, or {REPLACE_HINT}"
        );
        let (questions, notes) = Default::default();
        let updater =
            Updater { game, fighter, folder, record, options, has_modified_sheet: false, questions, notes };
        updater.update(source, artwork)
    }

    /// A `fighter.toml` with its sheets brought up to date, and the rest as it was.
    pub fn fighter_text(&self, text: &str) -> Result<String> {
        let mut text = TomlText::parse(text)?;
        for (key, value) in &self.keys {
            match value {
                Some(value) => text.set(key, value)?,
                None => text.unset(key),
            }
        }
        let (text, mut file) = (text.text(), text.text().parse::<toml_edit::DocumentMut>()?);
        // Rectangles read best one to a line.
        for (key, _) in
            self.keys.iter().filter(|(key, value)| value.is_some() && key.last_field() == Some("rects"))
        {
            if let [_, KeyStep::Field(name), _] = key.0.as_slice()
                && let Some(sheet) = file["sheets"][name].as_table_mut().filter(|it| !it.is_dotted())
                && let Some(Ok(rects)) = sheet.remove("rects").map(toml_edit::Item::into_table)
            {
                sheet.insert("rects", rects.into());
            }
        }
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(file.to_string().replace("\r\n", "\n").replace('\n', line_end))
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.imported.files.is_empty()
    }

    /// Writes the images, the text that refers to them and the record in one transaction, and then the link.
    pub fn write(&self, game: &GameFolder, links: &Links) -> Result<()> {
        let mut transaction = Transaction::new(game);
        for (path, bytes) in &self.imported.files {
            transaction.stage_file(&format!("{}/{path}", self.folder), Some(bytes))?;
        }
        if !self.keys.is_empty() {
            let existing = game.read(&self.fighter_path)?;
            let text = decode_text(&existing).ok().context("`fighter.toml` is not text")?;
            transaction
                .stage_file(&self.fighter_path, Some(&encode_text(&self.fighter_text(&text)?, &existing)))?;
        }
        // Importing the same art again changes no file of the game.
        let is_current = |stored: Record| {
            self.is_empty()
                && Record { corrections: self.record.corrections.clone(), ..stored } == self.record
        };
        if !Record::read(game, &self.folder)?.is_some_and(is_current) {
            let path = format!("{}/{}", self.folder, record::FILE_NAME);
            transaction.stage_file(&path, Some(&self.record.to_bytes()?))?;
        }
        transaction.commit()?;
        // A source that holds the fighter itself would change with every update.
        if game.root().join(&self.folder).starts_with(&self.source.path) {
            return Ok(());
        }
        links.save(game, &self.fighter, &self.source, &self.record)
    }
}

impl<'a> Updater<'a> {
    /// Whether a file of the game is neither a shared move nor as the importer wrote it.
    fn is_designers(&self, path: &str) -> bool {
        let owner = path.split('/').nth(1).and_then(|id| self.game.compiled.fighters.get(id));
        let own = path.strip_prefix(&format!("{}/", self.folder));
        let hash = self.game.sources.text(path).map(|text| hash_of_file(path, text.as_bytes()));
        !owner.is_some_and(|it| it.file.placeholder)
            && own.and_then(|it| self.record.written.get(it)).copied() != hash
    }

    /// Animations keep their roles. A new one takes its own only where that sheet is to be had.
    fn plan(
        &self,
        artwork: &Artwork,
        asked: &Corrections,
        records: &mut [Option<&'a SheetRecord>],
    ) -> Result<(Corrections, Plan)> {
        let before = &self.record.corrections;
        let idle = self.fighter.file.sheets.get(super::role::Role::Idle.sheet());
        let mut corrections = Corrections {
            origin: asked.origin.or(before.origin),
            scale: asked.scale.or(idle.map(|it| it.scale.map_or(1.0, |it| it.to_f64() as f32))),
            faces_left: asked.faces_left.or(idle.map(|it| it.faces_left)),
            roles: before.roles.clone().into_iter().chain(asked.roles.clone()).collect(),
            names: before.names.clone().into_iter().chain(asked.names.clone()).collect(),
        };
        for (clip, record) in
            artwork.clips.iter().zip(&*records).filter_map(|(clip, it)| Some((clip, (*it)?)))
        {
            corrections.roles.retain(|name, _| fold(name) != fold(&clip.name));
            corrections.roles.insert(clip.name.clone(), record.role);
            ensure!(
                asked.roles.iter().all(|(name, role)| fold(name) != fold(&clip.name) || *role == record.role),
                "`{}` is already the sheet `{}`: rename that in the editor, or choose another id",
                clip.name,
                record.name
            );
        }
        let proposed = Plan::new(artwork, &corrections)?;
        for (index, (clip, plan)) in artwork.clips.iter().zip(&proposed.clips).enumerate() {
            let Some(role) = plan.role.filter(|_| records[index].is_none()) else { continue };
            let is_free = |old: &&SheetRecord| !records.iter().flatten().any(|it| it.name == old.name);
            records[index] = self.record.sheets.iter().filter(is_free).find(|it| it.role == Some(role));
            let exists = self.fighter.art.sheets.get(role.sheet()).is_some_and(|it| !it.placeholder);
            corrections
                .roles
                .insert(clip.name.clone(), (!exists || records[index].is_some()).then_some(role));
        }
        if artwork.clips[proposed.standing].first().picture.canvas != self.record.canvas {
            corrections.origin = asked.origin;
        }
        let plan = Plan::new(artwork, &corrections)?;
        Ok((corrections.settled(&plan), plan))
    }

    fn update(mut self, source: Source, artwork: &Artwork) -> Result<Update> {
        let (game, previous, asked) = (self.game, self.record, &self.options.corrections);
        let mut records = records(&artwork.clips, previous);
        let (corrections, plan) = self.plan(artwork, asked, &mut records)?;
        let restyle = asked.scale.is_some() || asked.faces_left.is_some();
        let mut writer = Writer::new(artwork, &plan, &game.compiled, Some(self.fighter))?;
        let (mut sheets, mut drawn, mut moves) = (Vec::new(), Vec::new(), Vec::new());
        for (index, record) in records.iter().enumerate() {
            let sheet = &mut writer.sheets[index];
            let (cells, retired) = match record {
                None => (Some(sheet.cells.clone()), Vec::new()),
                Some(record) => {
                    sheet.name.clone_from(&record.name);
                    record.move_id.iter().for_each(|id| sheet.move_id.clone_from(id));
                    sheet.input = record.input.clone().or(sheet.input.take()).filter(|_| sheet.hits());
                    if self.own_sheet(&record.name).is_none() {
                        self.notes.push(format!("the fighter no longer has the sheet `{}`", record.name));
                        sheet.is_absent = true;
                        continue;
                    }
                    let revised = self.revise(sheet, record, restyle);
                    match revised.with_context(|| format!("cannot update `{}`", sheet.clip.name))? {
                        Some(revised) => (Some(revised.cells), revised.retired),
                        None => (None, record.cells.iter().filter(|it| it.retired).cloned().collect()),
                    }
                }
            };
            let sheet = &writer.sheets[index];
            let mut made = SheetRecord::of(sheet);
            made.cells.extend(retired);
            sheets.push(made);
            drawn.extend(cells.map(|cells| writer.draw(&sheet.name, &cells)).transpose()?);
            moves.push((sheet.move_id.clone(), writer.kept_move(sheet)));
        }
        if !self.questions.is_empty() {
            return Err(Unclear(self.questions).into());
        }
        let unchanged = previous.sheets.iter().filter(|old| !sheets.iter().any(|it| it.name == old.name));
        let unchanged: Vec<SheetRecord> = unchanged.cloned().collect();
        let is_gone = |old: &&SheetRecord| {
            old.move_id.is_some() && !records.iter().flatten().any(|it| it.name == old.name)
        };
        let gone = unchanged.iter().filter(is_gone);
        self.notes
            .extend(gone.map(|it| format!("`{}` is no longer in the source, and is kept", it.animation)));
        sheets.extend(unchanged);
        let (mut imported, mut keys, mut written) = (writer.report(), Vec::new(), previous.written.clone());
        for Drawn { name, table, path, png } in drawn {
            let is_own = previous.sheets.iter().any(|it| it.name == name);
            let in_the_way = !is_own && game.sources.spelling(&format!("{}/{path}", self.folder)).is_some();
            ensure!(!in_the_way, "`{}/{path}` is in the way of a new sheet: rename it", self.folder);
            keys.extend(changed_keys(
                &name,
                self.fighter.file.sheets.get(&name).filter(|_| is_own),
                &table,
                restyle,
            )?);
            imported.files.push((path, png));
        }
        for (id, text) in moves.into_iter().chain(writer.shared_moves()?) {
            let path = move_path(&id);
            let whole = format!("{}/{path}", self.folder);
            let is_ours = match game.sources.spelling(&whole) {
                Some(spelled) => !self.is_designers(spelled),
                None => !written.contains_key(&path) && !self.fighter.file.remove.contains(&id),
            };
            if written.get(&path) != Some(&hash_of_file(&path, text.as_bytes())) {
                match is_ours {
                    true => imported.files.push((path, text.into_bytes())),
                    false => self.notes.push(format!("the move `{id}` was edited, and keeps its own frames")),
                }
            }
        }
        written.extend(imported.files.iter().map(|(path, bytes)| (path.clone(), hash_of_file(path, bytes))));
        let canvas = artwork.clips[plan.standing].first().picture.canvas;
        let record = Record { reading: source.reading, corrections, canvas, sheets, written };
        let fighter_path = Subject::Fighter(self.fighter.id.0.clone()).path(&game.sources);
        let Self { folder, notes, has_modified_sheet, .. } = self;
        let fighter = self.fighter.id.0.clone();
        let update = Update {
            folder,
            fighter_path,
            imported,
            keys,
            notes,
            has_modified_sheet,
            fighter,
            source,
            record,
        };
        if !update.is_empty() {
            let path = &update.fighter_path;
            let text =
                update.fighter_text(game.sources.text(path).context("`fighter.toml` cannot be read")?)?;
            let own = (path.rsplit('/').next().unwrap_or_default().to_string(), text.into_bytes());
            install::prove(&game.sources, &update.folder, update.imported.files.iter().chain([&own]))?;
        }
        Ok(update)
    }
}

/// What must be set or removed for a sheet to be cut as `table` says. The designer's other keys stay.
fn changed_keys(
    name: &str,
    present: Option<&SheetDef>,
    table: &toml_edit::Table,
    restyle: bool,
) -> Result<Vec<(KeyPath, Option<toml::Value>)>> {
    let wanted: toml::Table = toml_edit::DocumentMut::from(table.clone()).to_string().parse()?;
    let sheet = KeyPath::of("sheets").field(name);
    let Some(present) = present else { return Ok(vec![(sheet, Some(wanted.into()))]) };
    // Both as the loader reads them, so that spelling and fractions of a pixel are no change.
    let whole_pixels = |def: &SheetDef| {
        let origin = def.origin.map(|it| it.to_f32().map(f32::round));
        (def.cell, origin, def.rects.clone().into_iter().collect::<Vec<_>>())
    };
    let new: SheetDef = wanted.clone().try_into()?;
    let mut changed = Vec::new();
    if whole_pixels(present) != whole_pixels(&new) {
        // The order of the rectangles matters, and setting a table keeps the order that it had.
        changed.push((sheet.field("rects"), None));
        changed.extend(["cell", "origin", "rects"].map(|key| (sheet.field(key), wanted.get(key).cloned())));
    }
    if restyle {
        changed.extend(
            ["scale", "filter", "faces_left"].map(|key| (sheet.field(key), wanted.get(key).cloned())),
        );
    }
    Ok(changed)
}
