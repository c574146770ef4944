//! Finding a sheet's cell from its pixels.
//!
//! A grid fits if its lines run between the art, its rows fill from the left, and the art of
//! neighbouring cells lies in much the same place, as it does in an animation and does not in the
//! pieces of one figure.

use crate::import::artwork::{Bounds, area};
use image::RgbaImage;

const SMALLEST_CELL: u32 = 4;
/// How much the art of neighbouring cells overlaps on average, at least.
const LEAST_LIKENESS: f32 = 0.15;
const MOST_CANDIDATES: usize = 6;

/// What an image's pixels say about its cells.
#[derive(Clone, Debug)]
pub struct Survey {
    pub size: [u32; 2],
    pub verdict: Verdict,
    /// Every grid that fits.
    fits: Vec<Fit>,
    axes: [Axis; 2],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    OnePicture,
    Cells([u32; 2]),
    /// The pixels leave it open. The likeliest cells come first.
    Open(Vec<[u32; 2]>),
}

#[derive(Clone, Copy, Debug)]
struct Fit {
    cell: [u32; 2],
    filled: usize,
    /// The overlap of each cell's art with its neighbour's, summed, and less for each gap.
    score: f32,
    /// Whether no art crosses its lines.
    clean: bool,
}

/// What is known of the ways to divide one side of an image.
#[derive(Clone, Debug, Default)]
struct Axis {
    /// Lengths of a cell whose lines art seldom crosses, each with whether it never does.
    clear: Vec<(u32, bool)>,
    /// Lengths of a cell along whose lines the colours change far more than elsewhere.
    seams: Vec<u32>,
    /// How many separate, sizeable stretches of art there are.
    islands: usize,
}

/// For each line of pixels across one axis, what it has and how it meets the one before.
#[derive(Clone, Copy, Default)]
struct Line {
    visible: u32,
    touching: u32,
    changes: u32,
}

impl Line {
    fn add(&mut self, pixel: [u8; 4], before: Option<&[u8; 4]>) {
        self.visible += 1;
        if let Some(before) = before.filter(|it| it[3] > 0) {
            self.touching += 1;
            self.changes += u32::from(u32::from_ne_bytes(*before) != u32::from_ne_bytes(pixel));
        }
    }
}

fn lengths(side: u32) -> impl Iterator<Item = u32> {
    (1..=side).filter(move |&length| side.is_multiple_of(length) && length >= SMALLEST_CELL.min(side))
}

impl Axis {
    fn of(lines: &[Line]) -> Self {
        let side = lines.len() as u32;
        let mut axis = Self::default();
        let changes: u64 = lines.iter().map(|line| u64::from(line.changes)).sum();
        let fullest = lines.iter().map(|line| line.visible).max().unwrap_or(0);
        for length in lengths(side) {
            let borders = || lines.iter().step_by(length as usize).skip(1);
            let crossed = borders().filter(|line| line.touching > 0).count();
            // A sword's tip may touch the next cell. A body does not lie across two.
            let grazed = borders().all(|line| line.touching * 4 <= fullest);
            if crossed == 0 || (grazed && crossed * 3 <= borders().count()) {
                axis.clear.push((length, crossed == 0));
            }
            let stands_out = |line: &Line| {
                line.changes * 2 > fullest && u64::from(line.changes) * u64::from(side) > 3 * changes
            };
            if length < side && borders().all(stands_out) {
                axis.seams.push(length);
            }
        }
        let weigh = |island: &[Line]| island.iter().map(|line| u64::from(line.visible)).sum::<u64>();
        let islands =
            lines.split(|line| line.visible == 0).filter(|it| it.len() >= 2 * SMALLEST_CELL as usize);
        let weights: Vec<u64> = islands.map(weigh).collect();
        let heaviest = weights.iter().copied().max().unwrap_or(0);
        axis.islands = weights.iter().filter(|&&weight| weight * 2 > heaviest).count();
        axis
    }
}

impl Survey {
    pub fn of(image: &RgbaImage) -> Self {
        let size @ [width, height] = image.dimensions().into();
        let pixels = image.as_chunks::<4>().0;
        let (mut columns, mut rows) = (vec![Line::default(); width as usize], Vec::new());
        let mut above: &[[u8; 4]] = &[];
        for row in pixels.chunks_exact(width as usize) {
            let mut line = Line::default();
            for (x, &pixel) in row.iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
                columns[x].add(pixel, row.get(x.wrapping_sub(1)));
                line.add(pixel, above.get(x));
            }
            rows.push(line);
            above = row;
        }
        let axes = [Axis::of(&columns), Axis::of(&rows)];
        let mut fits = Vec::new();
        for &(down, clean_down) in &axes[1].clear {
            if axes[0].clear.len() == 1 && down == height {
                continue;
            }
            let bands = column_extents(pixels, width as usize, down as usize);
            for &(across, clean_across) in &axes[0].clear {
                fits.extend(fit(&bands, [across, down], clean_across && clean_down));
            }
        }
        let mut survey = Self { size, verdict: Verdict::OnePicture, fits, axes };
        survey.verdict = survey.judge(&columns);
        survey
    }

    fn judge(&self, columns: &[Line]) -> Verdict {
        let beats = |finer: &Fit, other: &Fit| {
            let divides = (0..2).all(|axis| other.cell[axis].is_multiple_of(finer.cell[axis]));
            // Cells that each hold two figures look more alike than the figures do.
            (divides && finer.filled * 2 >= other.filled * 3 && finer.score >= other.score * 0.6)
                // The same art in more cells is only more emptiness.
                || (finer.filled == other.filled
                    && (finer.clean, area(finer.cell)) > (other.clean, area(other.cell))
                    && finer.score >= other.score * 0.8)
        };
        let mut standing: Vec<&Fit> =
            self.fits.iter().filter(|fit| !self.fits.iter().any(|other| beats(other, fit))).collect();
        standing.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best = standing.first().map_or(0.0, |it| it.score);
        standing.retain(|fit| fit.score >= best * 0.85);
        match standing.as_slice() {
            [] => self.without_a_fit(columns),
            [only] => Verdict::Cells(only.cell),
            rivals => Verdict::Open(rivals.iter().take(MOST_CANDIDATES).map(|fit| fit.cell).collect()),
        }
    }

    /// One picture, unless something suggests cells that touch, or that do not divide the image.
    fn without_a_fit(&self, columns: &[Line]) -> Verdict {
        let [width, height] = self.size;
        let [across, down] = &self.axes;
        let covered = columns.iter().filter(|line| line.visible * 2 >= height).count() as u32;
        let is_packed_strip = width >= 2 * height && covered * 3 >= width * 2;
        let is_packed_column = height >= 3 * width && columns.iter().any(|line| line.visible == height);
        let has_seams = [across, down].iter().any(|it| !it.seams.is_empty())
            && columns.iter().all(|line| line.visible == height);
        if !is_packed_strip && !is_packed_column && !has_seams && across.islands.max(down.islands) < 3 {
            return Verdict::OnePicture;
        }
        let likely = |axis: &Axis, side: u32| {
            let by_islands = (axis.islands > 1).then(|| side.div_ceil(axis.islands as u32));
            axis.seams.first().copied().or(by_islands).unwrap_or(side)
        };
        let mut cells = vec![[likely(across, width), likely(down, height)]];
        let (short, long) = (width.min(height), width.max(height));
        let mut sides: Vec<u32> = lengths(long).filter(|&length| length < long).collect();
        sides.sort_by_key(|&length| length.max(short) * 100 / length.min(short));
        cells.extend(sides.iter().map(|&it| if width >= height { [it, height] } else { [width, it] }));
        let mut candidates: Vec<[u32; 2]> = Vec::new();
        for cell in cells.into_iter().filter(|&cell| cell != self.size) {
            if !candidates.contains(&cell) && candidates.len() + 1 < MOST_CANDIDATES {
                candidates.push(cell);
            }
        }
        candidates.push(self.size);
        Verdict::Open(candidates)
    }

    /// Whether a cell that other sheets have is as good for this one as what it shows by itself.
    pub fn accepts(&self, cell: [u32; 2]) -> bool {
        let filled = |cell| self.fits.iter().find(|fit| fit.cell == cell).map(|fit| fit.filled);
        let divides = (0..2).all(|axis| self.size[axis].is_multiple_of(cell[axis]));
        let is_clear = (0..2).all(|axis| self.axes[axis].clear.iter().any(|it| it.0 == cell[axis]));
        match self.verdict {
            Verdict::Open(_) => divides,
            Verdict::OnePicture => is_clear,
            Verdict::Cells(own) => {
                let finer = (0..2).all(|axis| own[axis].is_multiple_of(cell[axis]));
                cell == self.size || filled(cell) >= filled(own) || (is_clear && finer)
            }
        }
    }
}

/// For each band of rows and each column, the first row with art and the one after the last.
fn column_extents(pixels: &[[u8; 4]], width: usize, down: usize) -> Vec<Vec<[u16; 2]>> {
    let band = |band: &[[u8; 4]]| {
        let mut extents = vec![[0, 0]; width];
        for (y, row) in band.chunks_exact(width).enumerate() {
            for (extent, _) in extents.iter_mut().zip(row).filter(|(_, pixel)| pixel[3] > 0) {
                *extent = [if extent[1] == 0 { y as u16 } else { extent[0] }, y as u16 + 1];
            }
        }
        extents
    };
    pixels.chunks_exact(width * down).map(band).collect()
}

fn fit(bands: &[Vec<[u16; 2]>], cell: [u32; 2], clean: bool) -> Option<Fit> {
    let art_of = |columns: &[[u16; 2]]| {
        let each = columns.iter().zip(0..).filter(|(extent, _)| extent[1] > 0);
        each.map(|(&[top, bottom], left)| Bounds::at([left, top.into()], [1, (bottom - top).into()]))
            .fold(Bounds::default(), Bounds::union)
    };
    let (mut filled, mut holes, mut empty_rows) = (0, 0, 0);
    // Side by side, and then from one row's first to the next's: a sum and a count for each.
    let mut likeness = [(0.0, 0.0); 2];
    let mut first_above = None;
    for band in bands {
        let row: Vec<Bounds> = band.chunks_exact(cell[0] as usize).map(art_of).collect();
        let Some(last) = row.iter().rposition(|art| !art.is_empty()) else {
            empty_rows += 1;
            continue;
        };
        let art: Vec<Bounds> = row.into_iter().filter(|art| !art.is_empty()).collect();
        filled += art.len();
        holes += last + 1 - art.len() + std::mem::take(&mut empty_rows) * art.len();
        let pairs = art.windows(2).map(|pair| (0, pair[0], pair[1]));
        for (axis, a, b) in pairs.chain(first_above.replace(art[0]).map(|above| (1, above, art[0]))) {
            likeness[axis] = (likeness[axis].0 + a.overlap(b), likeness[axis].1 + 1.0);
        }
    }
    let alike = likeness.iter().all(|&(sum, count)| sum >= LEAST_LIKENESS * count);
    let score = (likeness[0].0 + likeness[1].0) * filled as f32 / (filled + holes).max(1) as f32;
    // Two slivers, one above the other, are likelier parts of one picture than two frames.
    let is_slight = filled == 2 && likeness[0].1 == 0.0 && cell[1] < 4 * SMALLEST_CELL && cell[0] > cell[1];
    (filled >= 2 && !is_slight && holes * 3 <= filled * 2 && alike).then_some(Fit {
        cell,
        filled,
        score,
        clean,
    })
}
