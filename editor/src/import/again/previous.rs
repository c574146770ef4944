//! What is known of an earlier import of a fighter.

use crate::import::install;
use crate::import::link::{Link, Links};
use crate::import::record::{Record, hash_of_file};
use anyhow::Result;
use kumite_engine::Sources;
use kumite_runtime::GameFolder;

pub struct PreviousImport {
    pub fighter: String,
    /// The fighter's directory, relative to the game.
    pub directory: String,
    /// Describes the files that the game has now.
    pub record: Record,
    /// `None` if the art was imported on another machine, or into another copy of the game.
    pub link: Option<Link>,
}

impl PreviousImport {
    /// Returns `None` if `fighter` does not exist, or was not imported from art.
    pub fn load(game: &GameFolder, sources: &Sources, links: &Links, fighter: &str) -> Result<Option<Self>> {
        let Some(directory) = install::existing(sources, fighter) else { return Ok(None) };
        let link = links.get(game, fighter);
        let record = Record::read(game, &directory)?
            .or_else(|| Some(link.as_ref()?.record.clone()))
            .or_else(|| links.find_record(game, fighter, &directory));
        let Some(mut record) = record else { return Ok(None) };
        let get_hash = |path: &str| {
            let in_game = format!("{directory}/{path}");
            match sources.text(&in_game) {
                Some(text) => Some(hash_of_file(path, text.as_bytes())),
                None => Some(hash_of_file(path, &game.read(&in_game).ok()?)),
            }
        };
        link.iter().for_each(|link| link.correct_record(&mut record, get_hash));
        Ok(Some(Self { fighter: fighter.into(), directory, record, link }))
    }
}
