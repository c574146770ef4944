//! Plain images: strips, grids, and files of one frame each.

use super::grid::{Survey, Verdict};
use super::key::{Key, is_grey};
use super::{Reader, Rows};
use crate::import::artwork::{Bounds, Clip, Form, Frame, MOST_FRAMES, Picture, area, opaque_bounds};
use crate::import::{names, role};
use anyhow::{Context, Result, ensure};
use image::RgbaImage;
use indexmap::IndexMap;
use kumite_engine::compile::fold;
use kumite_engine::data::Color;
use rayon::prelude::*;
use std::sync::Arc;

/// Larger images are decoded one at a time, so that memory does not grow with the number of cores.
const SMALL_IMAGE: u64 = 1 << 21;

/// The pixels do not say how a sheet is cut.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "the pixels of `{file}` leave its cell size open: say which with `--cell`, such as {}",
    .candidates.iter().map(|[width, height]| format!("{width}x{height}")).collect::<Vec<_>>().join(", ")
)]
pub struct CellUnclear {
    pub file: String,
    pub candidates: Vec<[u32; 2]>,
}

struct Image<'a> {
    path: &'a str,
    survey: Survey,
    key: Option<Color>,
    /// Kept from the survey if it looked like one picture, so as not to decode it again.
    whole: Option<Arc<Picture>>,
    /// None while it is open.
    cell: Option<[u32; 2]>,
}

impl Image<'_> {
    fn is_sheet(&self) -> bool {
        self.cell.is_some_and(|cell| cell != self.survey.size)
    }
}

impl Reader<'_> {
    pub(super) fn images(&mut self, paths: &[&str]) -> Result<()> {
        let mut largest = 0;
        for path in paths {
            let size = self.files.image_size(path).with_context(|| format!("cannot read `{path}`"))?;
            largest = largest.max(area(size));
        }
        let at_once = if largest > SMALL_IMAGE { 1 } else { usize::MAX };
        let mut images = Vec::new();
        for paths in paths.chunks(at_once) {
            images.extend(paths.par_iter().map(|path| self.survey(path)).collect::<Result<Vec<_>>>()?);
        }
        self.artwork.key = self.artwork.key.or(images.iter().find_map(|image| image.key));
        self.choose_cells(&mut images);
        let groups = sequences(images);
        let mut in_folder: IndexMap<&str, usize> = IndexMap::new();
        for group in &groups {
            *in_folder.entry(names::folder(group[0].path)).or_default() += 1;
        }
        let mut unclear = Vec::new();
        for group in &groups {
            let alone = in_folder[names::folder(group[0].path)] == 1;
            match (group.as_slice(), &group[0].survey.verdict) {
                ([image], Verdict::Open(candidates)) if image.cell.is_none() => {
                    unclear.push(CellUnclear { file: image.path.into(), candidates: candidates.clone() });
                }
                ([image], _) if image.is_sheet() => {
                    self.sheet(image).with_context(|| format!("cannot cut `{}`", image.path))?;
                }
                _ => self.sequence(group, alone)?,
            }
        }
        for question in unclear {
            // A pack's cover or a packed copy is no reason to refuse the animations beside it.
            if self.artwork.clips.is_empty() || role::is_action(names::stem(&question.file)) {
                return Err(question.into());
            }
            self.skip(&question.file, "its pixels leave its cell size open: import it alone, with `--cell`");
        }
        Ok(())
    }

    fn decode(&self, path: &str, key: Key) -> Result<(RgbaImage, Option<Color>)> {
        let mut image = self.files.image(path).with_context(|| format!("cannot read `{path}`"))?;
        let key = key.clear(&mut image);
        Ok((image, key))
    }

    fn decode_again(&self, image: &Image) -> Result<RgbaImage> {
        Ok(self.decode(image.path, image.key.map_or(Key::None, Key::Color))?.0)
    }

    fn whole(&self, image: &RgbaImage) -> Result<Arc<Picture>> {
        Picture::of(image, [0, 0], image.dimensions().into(), &self.budget)
    }

    fn survey<'p>(&self, path: &'p str) -> Result<Image<'p>> {
        let (mut image, mut key) = self.decode(path, self.options.key)?;
        let survey = Survey::of(&image);
        // White or black behind a sheet or a run of frames is a key. In one picture it may be meant.
        let is_lone = self.files.paths.len() == 1 && survey.verdict == Verdict::OnePicture;
        if is_lone
            && self.options.key == Key::Found
            && self.options.cell.is_none()
            && key.is_some_and(is_grey)
        {
            (image, key) = self.decode(path, Key::None)?;
        }
        let is_whole = survey.verdict == Verdict::OnePicture && area(survey.size) <= SMALL_IMAGE;
        let whole = is_whole.then(|| self.whole(&image)).transpose()?;
        self.progress.advance(1)?;
        Ok(Image { path, survey, key, whole, cell: None })
    }

    /// Sheets that lie together mostly share a cell, so those that show it speak for those that do not.
    fn choose_cells(&self, images: &mut [Image]) {
        let mut votes: IndexMap<(&str, [u32; 2]), usize> = IndexMap::new();
        for image in images.iter() {
            let cell = match image.survey.verdict {
                Verdict::Cells(cell) => cell,
                Verdict::OnePicture => image.survey.size,
                Verdict::Open(_) => continue,
            };
            *votes.entry((names::folder(image.path), cell)).or_default() += 1;
        }
        votes.sort_by(|_, a, _, b| a.cmp(b));
        let usual: IndexMap<&str, [u32; 2]> = votes.into_keys().collect();
        let is_alone = images.len() == 1;
        for image in images {
            let Survey { size, verdict, .. } = &image.survey;
            let own = match verdict {
                Verdict::Cells(cell) => Some(*cell),
                Verdict::OnePicture => Some(*size),
                Verdict::Open(_) => None,
            };
            let divides = |cell: &[u32; 2]| (0..2).all(|axis| size[axis].is_multiple_of(cell[axis]));
            let suits = |cell: &[u32; 2]| {
                is_alone || divides(cell) || own.is_none() || role::is_action(names::stem(image.path))
            };
            let usual = usual.get(names::folder(image.path)).filter(|&&cell| image.survey.accepts(cell));
            image.cell = self.options.cell.filter(suits).or(usual.copied()).or(own);
        }
    }

    fn sequence(&mut self, group: &[Image], alone: bool) -> Result<()> {
        let frames = group.iter().map(|image| {
            let picture = image.whole.clone().map_or_else(|| self.whole(&self.decode_again(image)?), Ok)?;
            Ok(Frame { name: Some(names::stem(image.path).into()), ..picture.into() })
        });
        let frames = frames.collect::<Result<_>>()?;
        let (path, stem) = (group[0].path, names::stem(group[0].path));
        let own = names::unnumbered(stem).filter(|_| group.len() > 1 || alone).unwrap_or(stem.into());
        let folder = names::folder(path).rsplit('/').next().unwrap_or_default();
        let name = match folder {
            "" if own.is_empty() => self.files.name(),
            "" if alone && !role::is_action(&own) && role::is_action(&self.files.name()) => self.files.name(),
            "" if group.len() == 1 => stem.into(),
            "" => own,
            _ if own.is_empty() || (alone && (role::is_action(folder) || !role::is_action(&own))) => {
                folder.into()
            }
            _ => own,
        };
        self.add(Clip::new(&name, path, Form::Files, frames))
    }

    fn sheet(&mut self, about: &Image) -> Result<()> {
        let (image, path) = (self.decode_again(about)?, about.path);
        let ([width, height], cell) = (about.survey.size, about.cell.unwrap_or(about.survey.size));
        let count = |axis: usize| {
            let side = about.survey.size[axis];
            let last_line = |number: u32| match (number * cell[axis] - 1) as i32 {
                x if axis == 0 => Bounds::at([x, 0], [1, height]),
                y => Bounds::at([0, y], [width, 1]),
            };
            // Where cells have gaps between them, the last has none after it.
            let is_spaced = side % cell[axis] * 2 > cell[axis]
                && (1..=side / cell[axis]).all(|it| opaque_bounds(&image, last_line(it), 1).is_empty());
            side / cell[axis] + u32::from(is_spaced && side > cell[axis])
        };
        let [columns, rows] = [0, 1].map(count);
        let covered = Bounds::at([0, 0], [columns * cell[0], rows * cell[1]]);
        let art = opaque_bounds(&image, Bounds::at([0, 0], [width, height]), 1);
        ensure!(
            !covered.is_empty() && covered.union(art) == covered,
            "it is {width}x{height}, and cells of {}x{} would leave some of its art out: correct `--cell`",
            cell[0],
            cell[1]
        );
        ensure!(area([columns, rows]) <= MOST_FRAMES as u64, "it would have more than {MOST_FRAMES} cells");
        self.artwork.cell.get_or_insert(cell);
        let row = |y: u32| {
            let cells = (0..columns).map(|x| Bounds::at([(x * cell[0]) as i32, (y * cell[1]) as i32], cell));
            let cut =
                cells.map(|within| Ok(Picture::cut(&image, within, [0, 0], cell, &self.budget)?.into()));
            let mut frames: Vec<Frame> = cut.collect::<Result<_>>()?;
            frames
                .truncate(frames.iter().rposition(|it| !it.picture.bounds.is_empty()).map_or(0, |it| it + 1));
            Ok((y + 1, frames))
        };
        let mut rows: Vec<(u32, Vec<Frame>)> = (0..rows).map(row).collect::<Result<_>>()?;
        rows.retain(|(_, frames)| !frames.is_empty());
        let name = names::stem(path);
        let wraps = rows.iter().rev().skip(1).all(|(_, frames)| frames.len() == columns as usize);
        let joined = match self.options.rows {
            Some(rows) => rows == Rows::Joined,
            None => columns == 1 || (wraps && role::is_action(name)),
        };
        if joined || rows.len() <= 1 {
            let frames = rows.into_iter().flat_map(|(_, frames)| frames).collect();
            return self.add(Clip::new(name, path, Form::Sheet, frames));
        }
        rows.into_iter().try_for_each(|(number, frames)| {
            self.add(Clip::new(&format!("{name} row {number}"), path, Form::Row, frames))
        })
    }
}

/// Numbered files of one frame each go together. Numbered sheets, such as `Attack1`, do not.
fn sequences(images: Vec<Image>) -> Vec<Vec<Image>> {
    let mut sizes: IndexMap<[u32; 2], usize> = IndexMap::new();
    for cell in images.iter().filter(|image| !image.is_sheet()).filter_map(|image| image.cell) {
        *sizes.entry(cell).or_default() += 1;
    }
    // A flame in two halves looks like a strip, but not if most of the source is frames of its size.
    let canvas = sizes.into_iter().find(|&(_, count)| count * 2 > images.len()).map(|(size, _)| size);
    let mut alike: IndexMap<_, Vec<Image>> = IndexMap::new();
    for image in images {
        let name = names::unnumbered(names::stem(image.path)).map(|name| fold(&name)).ok_or(image.path);
        alike.entry((names::folder(image.path), name)).or_default().push(image);
    }
    let groups = alike.into_values().flat_map(|group| {
        let sheets = group.iter().filter(|image| image.is_sheet()).count();
        let open = group.iter().filter(|image| image.cell.is_none()).count();
        // Strips of one fighter have one height, and seldom one length.
        let [same_width, same_height] = [0, 1]
            .map(|axis| group.iter().all(|image| image.survey.size[axis] == group[0].survey.size[axis]));
        let doubts = if !same_height || same_width && group.len() > 2 { sheets } else { sheets + open };
        let is_frames = doubts * 2 < group.len() || group.iter().all(|it| Some(it.survey.size) == canvas);
        if is_frames { vec![group] } else { group.into_iter().map(|it| vec![it]).collect() }
    });
    groups.collect()
}
