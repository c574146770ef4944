//! Putting a new fighter into a game: proved first, and then all at once.

use super::artwork::Artwork;
use super::link::{self, Links};
use super::plan::{Corrections, Plan};
use super::record::{self, Record, SheetRecord, hash_of_file};
use super::write::Writer;
use super::{Imported, Skipped, Target};
use crate::progress::Progress;
use anyhow::{Context, Result, bail};
use kumite_engine::compile::{check_id, fold};
use kumite_engine::{Compiler, Game, Source, Sources};
use kumite_runtime::atomic;
use kumite_runtime::images;
use std::io::Cursor;

/// A new fighter's folder from the game's, with `characters` as it is spelled on disk.
pub fn folder_for(sources: &Sources, id: &str) -> String {
    let mut folders = sources.iter().filter_map(|(path, _)| Some(path.split_once('/')?.0));
    format!("{}/{id}", folders.find(|folder| fold(folder) == "characters").unwrap_or("characters"))
}

/// The folder, from the game's, of the fighter that has this id in any letter case.
pub fn existing(sources: &Sources, id: &str) -> Option<String> {
    let wanted = fold(&format!("characters/{id}/"));
    let (path, _) = sources.iter().find(|(path, _)| fold(path).starts_with(&wanted))?;
    Some(path.split('/').take(2).collect::<Vec<_>>().join("/"))
}

/// Refuses an id that a new fighter cannot have.
pub fn check_vacant(sources: &Sources, id: &str) -> Result<()> {
    check_id(id).with_context(|| format!("`{id}` cannot be a fighter's id"))?;
    match existing(sources, id) {
        Some(folder) => bail!("the game already has `{folder}`, and nothing was written: choose another id"),
        None => Ok(()),
    }
}

/// Compiles the game as it would be with these files in a fighter's folder, and refuses any new error.
pub fn prove<'a>(
    sources: &Sources,
    folder: &str,
    files: impl IntoIterator<Item = &'a (String, Vec<u8>)>,
) -> Result<Game> {
    let mut changed = sources.clone();
    for (path, bytes) in files {
        let source = match path.rsplit('.').next() {
            Some("toml") if bytes.len() as u64 > kumite_engine::limits::TEXT_BYTES => {
                bail!("`{path}` would be larger than a game allows: import fewer frames")
            }
            Some("toml") => Source::Text(str::from_utf8(bytes)?.into()),
            Some("png" | "bmp") => {
                let [width, height] = images::size(Cursor::new(bytes))?;
                Source::Image { width, height }
            }
            Some("wav" | "ogg") => Source::Sound,
            _ => continue,
        };
        changed.insert(&format!("{folder}/{path}"), source);
    }
    let game = Compiler::default().compile(&changed);
    let before = game.errors().next().map(|_| Compiler::default().compile(sources)).unwrap_or_default();
    let is_new = |new: &&kumite_engine::Diagnostic| {
        !before.errors().any(|old| (&old.file, &old.message) == (&new.file, &new.message))
    };
    if let Some(error) = game.errors().find(is_new) {
        bail!("the fighter would not work, so nothing was written\n{error}");
    }
    Ok(game)
}

/// Writes a new fighter, and gives its folder from the game's. A failure leaves the game as it was.
pub fn fighter(game: &Target, links: &Links, id: &str, imported: &Imported) -> Result<String> {
    check_vacant(&game.sources, id)?;
    let folder = folder_for(&game.sources, id);
    prove(&game.sources, &folder, &imported.files)?;
    let path = game.folder.locate(&folder).with_context(|| format!("cannot write `{folder}`"))?;
    let mut files = Vec::from_iter(imported.files.iter().map(|(path, bytes)| (path, bytes)));
    files.sort_by_key(|(path, _)| *path != "fighter.toml");
    atomic::write_folder(&path, files)?;
    // It would be the link of a fighter that once had this id.
    links.forget(&game.folder, id);
    Ok(folder)
}

/// Makes a new fighter of art, writes it, and links it to its source.
pub fn art(
    game: &Target,
    links: &Links,
    id: &str,
    source: link::Source,
    artwork: &Artwork,
    corrections: &Corrections,
    progress: &Progress,
) -> Result<(Imported, Plan)> {
    let plan = Plan::new(artwork, corrections)?;
    let writer = Writer::new(artwork, &plan, &game.compiled, None)?;
    let mut imported = writer.fighter(progress)?;
    let still = writer.still_idle().map(|cell| SheetRecord::still_idle(&cell));
    let record = Record {
        reading: source.reading,
        corrections: corrections.settled(&plan),
        canvas: artwork.clips[plan.standing].first().picture.canvas,
        sheets: writer.sheets.iter().map(SheetRecord::of).chain(still).collect(),
        written: imported
            .files
            .iter()
            .map(|(path, bytes)| (path.clone(), hash_of_file(path, bytes)))
            .collect(),
    };
    imported.files.push((record::FILE_NAME.into(), record.to_bytes()?));
    let folder = fighter(game, links, id, &imported)?;
    // A source that holds the fighter itself would change with every update.
    if !game.folder.root().join(folder).starts_with(&source.path)
        && let Err(error) = links.save(&game.folder, id, &source, &record)
    {
        let (file, reason) = (source.path.display().to_string(), format!("its later changes: {error:#}"));
        imported.skipped.push(Skipped { file, line: None, reason });
    }
    Ok((imported, plan))
}
