//! One sheet, brought up to date. A picture keeps its number, so no move has to change.

use super::matching::{Matching, Seen};
use super::{Question, REPLACE_HINT, Updater};
use crate::import::artwork::{Budget, Picture};
use crate::import::record::{CellRecord, SheetRecord, from_art, hash_of_file};
use crate::import::write::{Cell, Sheet, image_path};
use anyhow::{Context, Result, ensure};
use kumite_engine::compile::fold;
use kumite_engine::rules;
use kumite_runtime::images;
use std::collections::{BTreeMap, BTreeSet};

/// A sheet as it is to be.
pub(super) struct Revised {
    /// With any frames that only a move still has, and any origins that the designer has moved.
    pub cells: Vec<Cell>,
    pub retired: Vec<CellRecord>,
}

/// Returns `record` with the `actual` cells of the game, as though they had been imported.
fn describe_cells(actual: &BTreeMap<usize, Cell>, record: &SheetRecord, sheet: &Sheet) -> SheetRecord {
    let describe_cell = |cell: &Cell| {
        let recorded = record.cells.iter().find(|it| it.hash == cell.picture.hash);
        // On the artist's canvas the imported origin is known, so an origin that the designer moved stays moved.
        let frame = sheet.cells.get(cell.number).filter(|frame| frame.picture.canvas == cell.picture.canvas);
        let estimate = from_art(&cell.picture, frame.unwrap_or(cell).origin);
        CellRecord { origin: recorded.map_or(estimate, |it| it.origin), ..CellRecord::of(cell, None) }
    };
    SheetRecord { cells: actual.values().map(describe_cell).collect(), ..record.clone() }
}

impl Updater<'_> {
    /// The game's copy of a recorded sheet, unless the designer has removed it or given it another image.
    pub(super) fn own_sheet(&self, name: &str) -> Option<&rules::Sheet> {
        let path = format!("{}/{}", self.folder, image_path(name));
        self.fighter.art.sheets.get(name).filter(|sheet| fold(&sheet.image) == fold(&path))
    }

    /// The numbered cells that the game has now, each with the origin that it has now, and the hash of their image.
    fn read_cells(&self, name: &str, sheet: &rules::Sheet) -> Result<(BTreeMap<usize, Cell>, u64)> {
        let bytes = self.game.folder.read(&sheet.image)?;
        let (image, budget, mut cells) = (images::decode(&bytes)?, Budget::default(), BTreeMap::new());
        for index in 0..sheet.cells.count() {
            let Ok(number) = sheet.cells.name(index).parse() else { continue };
            let cell = sheet.cells.get(index);
            let picture =
                Picture::of(&image.cut(cell, None, &[]), [0, 0], [cell.rect[2], cell.rect[3]], &budget)?;
            cells.insert(number, Cell { number, picture, origin: cell.origin.map(|it| it.round() as i32) });
        }
        Ok((cells, hash_of_file(&image_path(name), &bytes)))
    }

    /// The numbers of a sheet's pictures that the designer's own moves and poses show.
    fn numbers_in_use(&self, sheet: &rules::Sheet) -> BTreeSet<usize> {
        let mut used = BTreeSet::new();
        for fighter in self.game.compiled.fighters.values() {
            let Some((index, name, own)) = (fighter.art.sheets.iter().enumerate())
                .find_map(|(index, (name, it))| (it.image == sheet.image).then_some((index, name, it)))
            else {
                continue;
            };
            let moves =
                fighter.moves.iter().filter(|it| it.sources.iter().any(|path| self.is_designers(path)));
            let pictures = moves.flat_map(|it| &it.frames).filter_map(|frame| *frame.picture);
            let shown = pictures.filter(|it| it.sheet.index() == index).map(|it| own.cells.name(it.cell));
            let poses = fighter.file.poses.values().filter_map(|pose| pose.sprite.as_ref()?.split_once(':'));
            let posed = poses.filter(|(it, _)| it == name).map(|(_, cell)| cell.to_string());
            used.extend(shown.chain(posed).filter_map(|cell| cell.parse::<usize>().ok()));
        }
        used
    }

    /// Numbers the sheet's frames as they were numbered before. Gives none if no picture has changed.
    pub(super) fn revise(
        &mut self,
        sheet: &mut Sheet,
        record: &SheetRecord,
        redraw: bool,
    ) -> Result<Option<Revised>> {
        let live = || record.cells.iter().filter(|cell| !cell.retired);
        let now = sheet.cells.iter().map(|cell| (cell.picture.hash, from_art(&cell.picture, cell.origin)));
        let is_source_unchanged = live().map(|cell| (cell.hash, cell.origin)).eq(now);
        let own = self.own_sheet(&record.name).context("its sheet is gone")?;
        let (actual, file_hash) = self.read_cells(&record.name, own)?;
        let has_recorded_cells = (record.cells.iter())
            .all(|cell| actual.get(&cell.number).is_some_and(|actual| actual.picture.hash == cell.hash));
        let changed = format!("`{}` or its cells were changed in the game", own.image);
        let used = self.numbers_in_use(own);
        if !redraw && is_source_unchanged && (has_recorded_cells || !self.options.replace) {
            sheet.cells.iter_mut().zip(live()).for_each(|(cell, old)| cell.number = old.number);
            self.has_modified_sheet |= !has_recorded_cells;
            self.notes.extend(
                (!has_recorded_cells).then(|| format!("{changed}: to overwrite them, {REPLACE_HINT}")),
            );
            return Ok(None);
        }
        let is_as_written =
            has_recorded_cells && self.record.written.get(&image_path(&record.name)) == Some(&file_hash);
        ensure!(
            is_as_written || self.options.replace,
            "{changed}, and would be lost: to overwrite them, {REPLACE_HINT}"
        );
        let record = if has_recorded_cells { record } else { &describe_cells(&actual, record, sheet) };
        let present = Vec::from_iter(record.cells.iter().map(|cell| actual[&cell.number].clone()));
        // How far the designer has moved each origin since it was imported.
        let nudge = |index: usize| {
            let (cell, recorded) = (&present[index], &record.cells[index]);
            let now = from_art(&cell.picture, cell.origin);
            (!cell.picture.bounds.is_empty()).then(|| [0, 1].map(|axis| now[axis] - recorded.origin[axis]))
        };
        let usual = (0..present.len()).find_map(nudge).unwrap_or_default();
        let sprite = |index: usize| format!("{}:{}", record.name, present[index].number);
        let candidates: Vec<usize> = (0..present.len())
            .filter(|&it| !record.cells[it].retired && self.options.answers.get(&sprite(it)) != Some(&None))
            .collect();
        let old = candidates.iter().map(|&index| {
            let (Cell { picture, .. }, CellRecord { name, origin, .. }) =
                (&present[index], &record.cells[index]);
            Seen {
                name: name.as_deref(),
                picture,
                origin: [picture.bounds.left + origin[0], picture.bounds.top + origin[1]],
            }
        });
        let new = sheet.clip.frames.iter().zip(&sheet.plan.origins);
        let new =
            new.map(|(frame, &origin)| Seen { name: frame.name.as_deref(), picture: &frame.picture, origin });
        let (old, new): (Vec<Seen>, Vec<Seen>) = (old.collect(), new.collect());
        let answer =
            |(place, &index): (usize, &usize)| Some((place, (*self.options.answers.get(&sprite(index))?)?));
        let known: Vec<(usize, usize)> = candidates.iter().enumerate().filter_map(answer).collect();
        ensure!(known.iter().all(|&(_, frame)| frame < new.len()), "it has frames 0 to {}", new.len() - 1);
        let matching = Matching::new(&old, &new, known.into_iter());
        let mut was = vec![None; new.len()];
        for (&index, frame) in candidates.iter().zip(&matching.became) {
            frame.iter().for_each(|&frame| was[frame] = Some(index));
        }
        let found: BTreeSet<usize> = was.iter().flatten().copied().collect();
        let mut lost: BTreeSet<usize> = (0..present.len()).filter(|index| !found.contains(index)).collect();
        // A picture that the artist removed, and has now put back.
        for frame in matching.fresh() {
            was[frame] =
                lost.extract_if(.., |&it| present[it].picture.hash == new[frame].picture.hash).next();
        }
        lost.retain(|&index| used.contains(&present[index].number));
        let fresh: Vec<usize> = (0..new.len()).filter(|&frame| was[frame].is_none()).collect();
        for &index in lost.iter().filter(|&&index| !record.cells[index].retired) {
            if !fresh.is_empty() && candidates.contains(&index) {
                self.questions.push(Question {
                    sprite: sprite(index),
                    animation: sheet.clip.name.clone(),
                    old: present[index].picture.clone(),
                    frames: fresh.iter().map(|&frame| (frame, sheet.cells[frame].picture.clone())).collect(),
                });
            }
            self.notes
                .push(format!("`{}` is no longer in the source, and is kept for its moves", sprite(index)));
        }
        let taken: BTreeSet<usize> =
            was.iter().flatten().chain(&lost).map(|&it| present[it].number).collect();
        let mut free = (0..).filter(|number| !taken.contains(number));
        let mut cells = Vec::new();
        for (cell, was) in sheet.cells.iter_mut().zip(&was) {
            cell.number = was.map(|index| present[index].number).or_else(|| free.next()).unwrap_or_default();
            let nudge = was.and_then(nudge).unwrap_or(usual);
            cells.push(Cell { origin: [0, 1].map(|axis| cell.origin[axis] + nudge[axis]), ..cell.clone() });
            if was.is_none() {
                self.notes.push(format!("`{}:{}` is new", record.name, cell.number));
            }
        }
        // The shared moves count on a sheet's first and last cells, so these go between.
        let between = cells.len().max(2) - 1;
        cells.splice(between..between, lost.iter().map(|&index| present[index].clone()));
        let retired = lost.iter().map(|&index| CellRecord { retired: true, ..record.cells[index].clone() });
        Ok(Some(Revised { cells, retired: retired.collect() }))
    }
}
