//! Sprites, packed into PNG sheets of named rectangles.

use super::formats::sff::{Key, Palette, Sff, Sprite};
use super::formats::text::{Notes, Place};
use super::units::{decimal, point};
use crate::import::write::{image_path, shelves};
use crate::progress::Progress;
use anyhow::{Result, ensure};
use kumite_engine::data::{Color, Exactly, Filter, PaletteDef, RectDef, SheetDef};
use kumite_engine::limits;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A group with more pixels than this goes on to another sheet.
const SHEET_PIXELS: usize = 4 << 20;
/// Links and shared data let a small file name any number of pixels. Real files are far below these.
const PIXELS_A_BYTE: usize = 200;
const PIXELS_OF_ANY_FILE: usize = 64 << 20;
const MOST_PNG_BYTES: usize = 300 << 20;
/// How many pixels are being packed at once, at most, however many cores there are.
const PIXELS_AT_ONCE: usize = 24 << 20;
const PALETTES_OF_A_GROUP: usize = 8;
const PORTRAITS: [Key; 2] = [(9000, 0), (9000, 1)];

/// A sprite in a sheet.
#[derive(Clone)]
pub struct Cell<'a> {
    pub name: String,
    pub sprite: Sprite<'a>,
    /// How far the picture is shifted from the axis, with y down.
    pub offset: [f64; 2],
    pub mirrored: bool,
}

pub struct Sheet<'a> {
    pub name: String,
    pub cells: Vec<Cell<'a>>,
}

pub struct Drawn {
    pub name: String,
    pub def: SheetDef,
    pub png: Vec<u8>,
}

/// A character's sprites, with the colours that it has by default.
pub struct Sprites<'a> {
    pub by_key: BTreeMap<Key, Sprite<'a>>,
    palettes: Vec<Palette>,
    body_palette: usize,
    /// What players can choose from, the default first.
    choices: Vec<(i32, Palette)>,
}

impl<'a> Cell<'a> {
    pub fn plain(name: impl ToString, sprite: Sprite<'a>) -> Self {
        Self { name: name.to_string(), sprite, offset: [0.0; 2], mirrored: false }
    }
}

impl Sheet<'_> {
    fn area(&self) -> usize {
        self.cells.iter().map(|cell| cell.sprite.area()).sum()
    }
}

impl<'a> Sprites<'a> {
    pub fn new(
        sff: Sff<'a>,
        file: &Place,
        acts: &BTreeMap<i32, Palette>,
        preferred: &[i32],
        notes: &mut Notes,
    ) -> Self {
        let Sff { sprites, mut palettes, body_palette, choices } = sff;
        let mut by_key = BTreeMap::new();
        for sprite in sprites.into_iter().filter(|sprite| sprite.area() > 0) {
            if *by_key.entry(sprite.key).or_insert(sprite) != sprite {
                notes.add(
                    file,
                    format!(
                        "there is more than one sprite {},{}, and the first is used",
                        sprite.key.0, sprite.key.1
                    ),
                );
            }
        }
        let mut all = acts.clone();
        all.extend(choices.into_iter().map(|(number, place)| (number, palettes[place])));
        let mut choices: Vec<_> = preferred.iter().filter_map(|number| all.remove_entry(number)).collect();
        choices.extend(all.into_iter().take(256));
        if let Some((body, first)) = palettes.get_mut(body_palette).zip(choices.first()) {
            *body = first.1;
        }
        Self { by_key, palettes, body_palette, choices }
    }

    /// A sheet for each group.
    pub fn groups(&self) -> Vec<Sheet<'a>> {
        let (mut sheets, mut last, mut area, mut page) = (Vec::<Sheet>::new(), None, 0, 0);
        let mut palettes = HashMap::<i32, HashSet<Option<usize>>>::new();
        for sprite in self.by_key.values() {
            palettes.entry(sprite.key.0).or_default().insert(sprite.palette);
        }
        // An indexed image has one palette. A group with very many keeps the body's, and the rest is true colour.
        let kind = |sprite: &Sprite| {
            let indexed = self.is_body(sprite) || palettes[&sprite.key.0].len() <= PALETTES_OF_A_GROUP;
            (sprite.key.0, !self.is_body(sprite), sprite.palette.filter(|_| indexed))
        };
        let mut sprites: Vec<&Sprite> = self.by_key.values().collect();
        sprites.sort_by_key(|sprite| kind(sprite));
        for &sprite in sprites {
            let (group, image) = sprite.key;
            let kind = Some(kind(&sprite));
            area += sprite.area();
            if kind != last || area > SHEET_PIXELS {
                page = if last.is_some_and(|last| last.0 == group) { page + 1 } else { 1 };
                let name = if page == 1 { format!("group_{group}") } else { format!("group_{group}_{page}") };
                sheets.push(Sheet { name, cells: Vec::new() });
                (last, area) = (kind, sprite.area());
            }
            sheets.last_mut().into_iter().for_each(|sheet| sheet.cells.push(Cell::plain(image, sprite)));
        }
        sheets
    }

    /// What a frame writes to show each sprite of these sheets.
    pub fn names(sheets: &[Sheet]) -> HashMap<Key, String> {
        let cells = sheets.iter().flat_map(|sheet| sheet.cells.iter().map(move |cell| (sheet, cell)));
        cells.map(|(sheet, cell)| (cell.sprite.key, format!("{}:{}", sheet.name, cell.name))).collect()
    }

    fn is_body(&self, sprite: &Sprite) -> bool {
        sprite.palette == Some(self.body_palette)
    }

    pub fn palettes(&self) -> Vec<PaletteDef> {
        // An SFF's palette of 32 colours is filled out with black.
        let used =
            |palette: &Palette| palette.iter().rposition(|&color| color != [0, 0, 0, 0xff]).unwrap_or(0) + 1;
        let count = self.choices.iter().map(|it| used(&it.1)).max().unwrap_or(0);
        let def = |(number, palette): &(i32, Palette)| PaletteDef {
            name: format!("Palette {number}"),
            colors: palette[..count].iter().map(|&color| Color(color)).collect(),
        };
        self.choices.iter().map(def).collect()
    }

    pub fn portrait(&self) -> Result<Option<Vec<u8>>> {
        let sprite = PORTRAITS.iter().find_map(|key| self.by_key.get(key));
        let sheet = sprite.map(|&sprite| Sheet { name: String::new(), cells: vec![Cell::plain(0, sprite)] });
        sheet.map(|sheet| Ok(self.draw(&sheet, 1.0)?.png)).transpose()
    }

    /// `file_bytes` is the size of the SFF file.
    pub fn draw_all(
        &self,
        sheets: &[Sheet],
        scale: f64,
        file_bytes: usize,
        progress: &Progress,
    ) -> Result<Vec<Drawn>> {
        let most = PIXELS_OF_ANY_FILE + PIXELS_A_BYTE.saturating_mul(file_bytes);
        let pixels = sheets.iter().map(Sheet::area).fold(0, usize::saturating_add);
        ensure!(
            pixels <= most,
            "its sprites claim {pixels} pixels, and the limit for a file of its size is {most}"
        );
        ensure!(
            sheets.len() < limits::TABLE_ENTRIES - 100,
            "its {} groups are past the limit of sheets",
            sheets.len()
        );
        progress.begin("Packing sprites", sheets.iter().map(|sheet| sheet.cells.len()).sum());
        let draw = |sheet: &Sheet| {
            progress.advance(sheet.cells.len())?;
            self.draw(sheet, scale)
        };
        let (mut drawn, mut bytes) = (Vec::<Drawn>::new(), 0);
        while drawn.len() < sheets.len() {
            let (rest, mut area) = (&sheets[drawn.len()..], 0);
            let fits = |sheet: &&Sheet| {
                area += sheet.area();
                area <= PIXELS_AT_ONCE
            };
            let batch = &rest[..rest.iter().take_while(fits).count().max(1)];
            let batch = batch.par_iter().map(draw).collect::<Result<Vec<_>>>()?;
            bytes += batch.iter().map(|it| it.png.len()).sum::<usize>();
            ensure!(
                bytes <= MOST_PNG_BYTES,
                "its sheets would be past the limit of {} MiB",
                MOST_PNG_BYTES >> 20
            );
            drawn.extend(batch);
        }
        Ok(drawn)
    }

    fn draw(&self, sheet: &Sheet, scale: f64) -> Result<Drawn> {
        let first = sheet.cells[0].sprite.palette;
        let shared = first.filter(|_| sheet.cells.iter().all(|cell| cell.sprite.palette == first));
        let depth = if shared.is_some() { 1 } else { 4 };
        let ([width, height], corners) =
            shelves(&Vec::from_iter(sheet.cells.iter().map(|it| it.sprite.size)))?;
        let (mut image, mut def) = (vec![0; width as usize * height as usize * depth], SheetDef::default());
        for (cell, [left, top]) in sheet.cells.iter().zip(corners) {
            let Sprite { size: [across, down], axis, .. } = cell.sprite;
            let mut pixels = cell.sprite.pixels()?;
            if let (None, Some(palette)) = (shared, cell.sprite.palette) {
                pixels =
                    pixels.into_iter().flat_map(|index| self.palettes[palette][usize::from(index)]).collect();
            }
            for (row, y) in pixels.chunks_exact_mut(across as usize * depth).zip(top as usize..) {
                if cell.mirrored {
                    row.reverse();
                    row.chunks_exact_mut(depth).for_each(<[u8]>::reverse);
                }
                image[(y * width as usize + left as usize) * depth..][..row.len()].copy_from_slice(row);
            }
            let x = if cell.mirrored { across as i32 - axis[0] } else { axis[0] };
            let origin = point([f64::from(x) - cell.offset[0], f64::from(axis[1]) - cell.offset[1]]);
            let rect = RectDef { rect: Exactly([left, top, across, down]), origin, rotated: false };
            def.rects.insert(cell.name.clone(), rect);
        }
        def.image = Some(image_path(&sheet.name));
        def.scale = (scale != 1.0).then(|| decimal(scale));
        def.filter = if scale < 1.0 { Filter::Linear } else { Filter::Nearest };
        def.own_colors = shared != Some(self.body_palette);
        let png = encode(&image, [width, height], shared.map(|palette| &self.palettes[palette]))?;
        Ok(Drawn { name: sheet.name.clone(), def, png })
    }
}

fn encode(pixels: &[u8], [width, height]: [u32; 2], palette: Option<&Palette>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(if palette.is_some() { png::ColorType::Indexed } else { png::ColorType::Rgba });
    encoder.set_compression(png::Compression::Fast);
    if let Some(palette) = palette {
        encoder.set_palette(Vec::from_iter(palette.iter().flat_map(|color| &color[..3]).copied()));
        encoder.set_trns(palette.map(|color| color[3]).to_vec());
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}
