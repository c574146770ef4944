//! Cells laid out in strips, saved as indexed PNGs, and declared for `fighter.toml`.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use glam::IVec2;

use crate::{
    design::{Design, Grid},
    figure::{self, Cell},
    pose::Pose,
};

const PORTRAIT_SIZE: i32 = 64;
/// Cropped cells grow in steps, so that retouching a pose seldom changes its declaration.
const CELL_STEP: i32 = 8;

/// Palette indices, top row first.
pub struct Picture {
    size: IVec2,
    indices: Vec<u8>,
}

/// One animation.
pub struct Sheet {
    name: String,
    cells: Vec<Cell>,
    grid: Grid,
}

impl Picture {
    fn new(size: IVec2) -> Self {
        let indices = vec![0; size.element_product() as usize];
        Self { size, indices }
    }

    fn paste(&mut self, cell: &Cell, origin: IVec2) {
        for (at, color) in cell.canvas.painted() {
            let to = origin + IVec2::new(at.x, -1 - at.y);
            if to.cmpge(IVec2::ZERO).all() && to.cmplt(self.size).all() {
                self.indices[(to.y * self.size.x + to.x) as usize] = color.0;
            }
        }
    }

    /// An 8-bit indexed PNG in the design's first palette.
    pub fn png(&self, design: &Design) -> Result<Vec<u8>> {
        let tables = design.palettes.tables()?;
        let (_, colors) = tables.first().context("a figure needs a palette")?;
        let rgb = |color: &u32| color.to_be_bytes().into_iter().skip(1);
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x as u32, self.size.y as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(colors.iter().flat_map(rgb).collect::<Vec<_>>());
        encoder.set_trns(vec![0]);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.write_header()?.write_image_data(&self.indices)?;
        Ok(bytes)
    }
}

impl Sheet {
    /// Draws every pose of the sheet called `name`.
    pub fn draw(design: &Design, name: &str) -> Result<Self> {
        let lines = design.sheets.get(name);
        let lines = lines.with_context(|| format!("no sheet is called `{name}`"))?;
        let mut pose = Pose::default();
        let mut cells = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            pose = Pose::read(line, &pose, &design.poses)?;
            let phase = index as f32 / lines.len() as f32;
            cells.push(figure::draw(design, &pose, phase, false)?);
        }
        let (low, high) = bounds(&cells);
        let grid = design.grid.unwrap_or_else(|| {
            let low = low.div_euclid(IVec2::splat(CELL_STEP)) * CELL_STEP;
            let high = (high + CELL_STEP - 1) / CELL_STEP * CELL_STEP;
            Grid { cell: (high - low).into(), origin: [-low.x, high.y] }
        });
        let top_left = IVec2::from(grid.origin) + IVec2::new(low.x, -high.y);
        ensure!(
            top_left.min_element() >= 0 && (top_left + high - low).cmple(grid.cell.into()).all(),
            "`{name}` spans {low} to {high}, which does not fit the grid"
        );
        let name = name.to_owned();
        Ok(Self { name, cells, grid })
    }

    /// The sheet's name, which is also its file's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cells side by side.
    pub fn strip(&self) -> Picture {
        let cell = IVec2::from(self.grid.cell);
        let mut picture = Picture::new(cell * IVec2::new(self.cells.len() as i32, 1));
        for (column, drawn) in (0..).zip(&self.cells) {
            picture.paste(drawn, IVec2::from(self.grid.origin) + IVec2::X * cell * column);
        }
        picture
    }

    /// A line for each cell, giving each part of the body as a box is written in a move.
    pub fn extents(&self) -> String {
        let line = |(index, cell): (usize, &Cell)| {
            let part = |&(name, low, high): &(&str, IVec2, IVec2)| {
                let size = high - low;
                format!("{name} = [{}, {}, {}, {}]", low.x, low.y, size.x, size.y)
            };
            let parts: Vec<_> = cell.extents.iter().map(part).collect();
            format!("\"{}:{index}\" = {{ {} }}\n", self.name, parts.join(", "))
        };
        self.cells.iter().enumerate().map(line).collect()
    }
}

/// The corners of a rectangle around the origin and everything drawn.
fn bounds(cells: &[Cell]) -> (IVec2, IVec2) {
    let painted = cells.iter().flat_map(|cell| cell.canvas.painted());
    painted.fold((IVec2::ZERO, IVec2::ZERO), |(low, high), (at, _)| (low.min(at), high.max(at + 1)))
}

/// The head and shoulders, drawn larger and with the design's fine marks.
pub fn portrait(design: &Design) -> Result<Option<Picture>> {
    let Some(line) = design.poses.get("portrait") else {
        return Ok(None);
    };
    let pose = Pose::read(line, &Pose::default(), &design.poses)?;
    let mut picture = Picture::new(IVec2::splat(PORTRAIT_SIZE));
    let cell = figure::draw(design, &pose, 0.0, true)?;
    picture.paste(&cell, IVec2::splat(PORTRAIT_SIZE / 2));
    Ok(Some(picture))
}

/// The cells of all `sheets`, packed in rows `width` wide.
pub fn contact_sheet(sheets: &[Sheet], width: i32) -> Picture {
    let cells = || sheets.iter().flat_map(|sheet| &sheet.cells);
    let spans: Vec<_> = cells().map(|c| bounds(std::slice::from_ref(c))).collect();
    let above = spans.iter().map(|(_, high)| high.y).max().unwrap_or(0);
    let below = spans.iter().map(|(low, _)| -low.y).max().unwrap_or(0);
    let mut pen = IVec2::new(0, above);
    let mut origins = Vec::new();
    for (low, high) in spans {
        if pen.x + high.x - low.x > width {
            pen = IVec2::new(0, pen.y + above + below);
        }
        origins.push(pen - IVec2::X * low.x);
        pen.x += high.x - low.x + 3;
    }
    let mut picture = Picture::new(IVec2::new(width, pen.y + below + 1));
    for (cell, origin) in cells().zip(origins) {
        picture.paste(cell, origin);
    }
    picture
}

/// The `[sheets]` and `[[palettes]]` of the figure's `fighter.toml`.
pub fn declarations(design: &Design, sheets: &[Sheet]) -> Result<String> {
    let mut text = String::from("[sheets]\n");
    for Sheet { name, grid, .. } in sheets {
        let Grid { cell, origin } = grid;
        writeln!(
            text,
            "{name} = {{ image = \"sprites/{name}.png\", cell = {cell:?}, origin = {origin:?} }}"
        )?;
    }
    for (name, colors) in design.palettes.tables()? {
        writeln!(text, "\n[[palettes]]\nname = \"{name}\"\ncolors = [")?;
        writeln!(text, "    \"#00000000\", \"#{:06x}\",", colors[1])?;
        for ramp in colors[2..].chunks(4) {
            let ramp: Vec<_> = ramp.iter().map(|rgb| format!("\"#{rgb:06x}\",")).collect();
            writeln!(text, "    {}", ramp.join(" "))?;
        }
        writeln!(text, "]")?;
    }
    Ok(text)
}
