//! What was imported into a fighter. The record is a file of the game, so it moves and is versioned with the art.
//!
//! It names no source, because a game must not lead the editor to files outside it.

use super::artwork::Picture;
use super::plan::{Corrections, Plan};
use super::read::Reading;
use super::role::Role;
use super::write::{Cell, Sheet};
use anyhow::{Context, Result, ensure};
use kumite_engine::compile::check_id;
use kumite_runtime::GameFolder;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::ErrorKind;
use xxhash_rust::xxh3::xxh3_64;

/// In the fighter's directory.
pub const FILE_NAME: &str = "import.json";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(default)]
    pub reading: Reading,
    /// With the origin, scale and facing that were used, so that a repainted frame does not move them.
    pub corrections: Corrections,
    /// The size of the canvas that the origin is on.
    pub canvas: [u32; 2],
    pub sheets: Vec<SheetRecord>,
    /// A hash of each file as it was written, by its path from the fighter's folder. One that
    /// differs has the designer's work in it.
    pub written: BTreeMap<String, u64>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SheetRecord {
    /// Its name in the source; empty for a sheet that only stands in for `idle`.
    pub animation: String,
    pub name: String,
    pub role: Option<Role>,
    pub move_id: Option<String>,
    pub input: Option<String>,
    pub cells: Vec<CellRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellRecord {
    pub number: usize,
    pub name: Option<String>,
    pub hash: u64,
    /// From the top left of the visible pixels.
    pub origin: [i32; 2],
    /// The source no longer has it, and a move does.
    pub retired: bool,
}

/// Line ends do not count, since version control changes them.
pub fn hash_of_file(path: &str, bytes: &[u8]) -> u64 {
    match path.ends_with(".toml") {
        true => xxh3_64(String::from_utf8_lossy(bytes).replace("\r\n", "\n").as_bytes()),
        false => xxh3_64(bytes),
    }
}

pub fn from_art(picture: &Picture, [x, y]: [i32; 2]) -> [i32; 2] {
    [x - picture.bounds.left, y - picture.bounds.top]
}

impl Record {
    /// Reads the record of the fighter in `directory`, which is relative to the game.
    pub fn read(game: &GameFolder, directory: &str) -> Result<Option<Self>> {
        let path = format!("{directory}/{FILE_NAME}");
        let bytes = match game.read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.with_context(|| format!("cannot read `{path}`"))?,
        };
        let describe_damage =
            || format!("`{path}` is damaged, so restore it from version control or delete it");
        let Versioned { format, contents: () } =
            serde_json::from_slice(&bytes).with_context(describe_damage)?;
        ensure!(format <= FORMAT, "`{path}` is of format {format}: import with a newer Kumite");
        let record: Self = serde_json::from_slice(&bytes).with_context(describe_damage)?;
        record.validate().with_context(describe_damage)?;
        Ok(Some(record))
    }

    /// The record is untrusted: its names become file names, and its numbers are added to coordinates.
    fn validate(&self) -> Result<()> {
        const MAX_COORDINATE: u32 = 1 << 24;
        for sheet in &self.sheets {
            for name in [&sheet.name].into_iter().chain(&sheet.move_id) {
                check_id(name).with_context(|| format!("`{name}` is not a valid name"))?;
            }
            let is_in_range = |cell: &CellRecord| {
                cell.number <= MAX_COORDINATE as usize
                    && cell.origin.iter().all(|coordinate| coordinate.unsigned_abs() <= MAX_COORDINATE)
            };
            ensure!(sheet.cells.iter().all(is_in_range), "a cell of `{}` is out of range", sheet.name);
        }
        ensure!(self.reading.cell.is_none_or(|cell| !cell.contains(&0)), "`reading.cell` has a side of 0");
        Ok(())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let text = serde_json::to_string_pretty(&Versioned { format: FORMAT, contents: self })?;
        Ok((text + "\n").into_bytes())
    }
}

impl CellRecord {
    pub fn of(cell: &Cell, name: Option<String>) -> Self {
        let Cell { number, picture, origin } = cell;
        Self { number: *number, name, hash: picture.hash, origin: from_art(picture, *origin), retired: false }
    }
}

impl SheetRecord {
    pub fn of(sheet: &Sheet) -> Self {
        let cells = sheet.cells.iter().zip(&sheet.clip.frames);
        Self {
            animation: sheet.clip.name.clone(),
            name: sheet.name.clone(),
            role: sheet.plan.role,
            move_id: Some(sheet.move_id.clone()),
            input: sheet.input.clone(),
            cells: cells.map(|(cell, frame)| CellRecord::of(cell, frame.name.clone())).collect(),
        }
    }

    pub fn still_idle(cell: &Cell) -> Self {
        let (name, cells) = (Role::Idle.sheet().into(), vec![CellRecord::of(cell, None)]);
        Self { animation: String::new(), name, role: Some(Role::Idle), move_id: None, input: None, cells }
    }
}

impl Corrections {
    /// These, with what the plan proposed made firm.
    pub fn settled(&self, plan: &Plan) -> Self {
        Self {
            origin: Some(plan.origin),
            scale: Some(plan.scale),
            faces_left: Some(plan.faces_left),
            ..self.clone()
        }
    }
}
