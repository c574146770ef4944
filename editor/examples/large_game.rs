//! Writes a game ten times the starter's size, to be timed: `cargo run --release --example large_game DIR`.
//!
//! It has 40 fighters with art four times as tall, on sheets of 4096 by 4096, and 21 stages. `long.replay`
//! lasts ten minutes. `.art` has what there is to import: `sheet.png`, of that size too, and 1,000 `frames`.

use anyhow::{Context, Result, bail};
use image::{GrayImage, RgbaImage, imageops};
use kumite_engine::ai::{Level, cpu_match};
use kumite_engine::rules::{Cell, Fighter};
use kumite_engine::{Match, Mode, Setup};
use kumite_runtime::images::{self, Pixels};
use kumite_runtime::replay::Replay;
use kumite_runtime::{GameFolder, Loader};
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, InlineTable, Value, value};

const ENLARGEMENT: u32 = 4;
/// The sides of a sheet, and of a picture to import, before they are enlarged.
const PAGE: u32 = 4096 / ENLARGEMENT;
const CANVAS: u32 = PAGE / 8;
const FRAMES: usize = 1_000;

/// Each pixel becomes a square of them. `depth` is the bytes in one.
fn enlarged(pixels: &[u8], width: u32, depth: usize) -> Vec<u8> {
    let times = ENLARGEMENT as usize;
    let widened = |row: &[u8]| Vec::from_iter(row.chunks(depth).map(|it| it.repeat(times))).concat();
    Vec::from_iter(pixels.chunks(width as usize * depth).map(|row| widened(row).repeat(times))).concat()
}

fn numbers<const N: usize>(small: [u32; N]) -> Value {
    small.iter().map(|&number| i64::from(number * ENLARGEMENT)).collect()
}

/// Moves a fighter's strips, which have one palette, onto a few large sheets.
fn repack(game: &GameFolder, fighter: &Fighter) -> Result<()> {
    let folder = game.locate(&format!("characters/{}", *fighter.id))?;
    let mut file: DocumentMut = fs::read_to_string(folder.join("fighter.toml"))?.parse()?;
    let (mut pages, mut palette) = (Vec::<GrayImage>::new(), Vec::new());
    // Where the next cell goes, and where the row after its own begins.
    let (mut x, mut y, mut bottom) = (0, 0, PAGE);
    for (name, entry) in file["sheets"].as_table_like_mut().context("it has no sheets")?.iter_mut() {
        let sheet = &fighter.art.sheets[name.get()];
        let Pixels::Indexed { indices, colors } = images::load(game, &sheet.image)? else {
            bail!("`{}` is not indexed", sheet.image)
        };
        fs::remove_file(game.locate(&sheet.image)?)?;
        palette = colors.to_vec();
        let Cell { rect: [.., width, height], origin, .. } = sheet.cells.get(0);
        if bottom.max(y + height) + sheet.cells.count().div_ceil(PAGE / width) * height > PAGE {
            pages.push(GrayImage::new(PAGE, PAGE));
            (x, y, bottom) = (0, 0, 0);
        }
        let (page, mut rects) = (pages.len() - 1, InlineTable::new());
        for number in 0..sheet.cells.count() {
            let cell = imageops::crop_imm(&indices, sheet.cells.get(number).rect[0], 0, width, height);
            if x + width > PAGE {
                (x, y) = (0, bottom);
            }
            imageops::replace(&mut pages[page], &*cell, x.into(), y.into());
            let keys =
                [("rect", numbers([x, y, width, height])), ("origin", numbers(origin.map(|it| it as u32)))];
            rects.insert(number.to_string(), InlineTable::from_iter(keys).into());
            (x, bottom) = (x + width, bottom.max(y + height));
        }
        entry.as_table_like_mut().context("a sheet is not a table")?.clear();
        entry["image"] = value(format!("sprites/page_{page}.png"));
        entry["scale"] = value(1.0 / f64::from(ENLARGEMENT));
        entry["rects"] = value(rects);
    }
    for (number, page) in pages.iter().enumerate() {
        let out = fs::File::create(folder.join(format!("sprites/page_{number}.png")))?;
        let mut encoder = png::Encoder::new(out, PAGE * ENLARGEMENT, PAGE * ENLARGEMENT);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(Vec::from_iter(palette.iter().flat_map(|color| &color.0[..3]).copied()));
        encoder.set_trns(Vec::from_iter(palette.iter().map(|color| color[3])));
        encoder.write_header()?.write_image_data(&enlarged(page, PAGE, 1))?;
    }
    Ok(fs::write(folder.join("fighter.toml"), file.to_string())?)
}

/// The starter fighters' pictures as an artist would hand them over, in full colour.
fn write_art(starter: &Loader, folder: &Path) -> Result<()> {
    let save = |image: &RgbaImage, path: &str| {
        let (path, side) = (folder.join(path), image.width() * ENLARGEMENT);
        fs::create_dir_all(path.with_file_name(""))?;
        image::save_buffer(path, &enlarged(image, image.width(), 4), side, side, image::ColorType::Rgba8)
    };
    let mut frames = Vec::new();
    for fighter in starter.game().roster().chain([starter.game().fighter("common")?]) {
        for (name, sheet) in
            fighter.art.sheets.iter().filter(|it| it.1.placeholder == fighter.file.placeholder)
        {
            let pixels = images::load(starter.folder(), &sheet.image)?;
            for number in 0..sheet.cells.count() {
                let (cell, mut canvas) = (sheet.cells.get(number), RgbaImage::new(CANVAS, CANVAS));
                let [x, y] = [CANVAS / 2, CANVAS - 4].map(i64::from);
                let picture = pixels.cut(cell, None, &[]);
                imageops::replace(
                    &mut canvas,
                    &picture,
                    x - cell.origin[0] as i64,
                    y - cell.origin[1] as i64,
                );
                frames.push((format!("{} {name}/{number}.png", *fighter.id), canvas));
            }
        }
    }
    let mut sheet = RgbaImage::new(PAGE, PAGE);
    for ((_, canvas), place) in frames.iter().zip(0..64) {
        imageops::replace(&mut sheet, canvas, (place % 8 * CANVAS).into(), (place / 8 * CANVAS).into());
    }
    save(&sheet, "sheet.png")?;
    anyhow::ensure!(frames.len() >= FRAMES, "the starter game has only {} pictures", frames.len());
    Ok(frames[..FRAMES].iter().try_for_each(|(path, canvas)| save(canvas, &format!("frames/{path}")))?)
}

fn copy(game: &GameFolder, folder: &str, copies: u32) -> Result<()> {
    for path in game.files_below(folder) {
        for number in 2..=copies {
            let target = game.locate(&path.replacen(folder, &format!("{folder}{number}"), 1))?;
            fs::create_dir_all(target.parent().unwrap_or(&target))?;
            fs::copy(game.locate(&path)?, target)?;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("name a new folder")?);
    kumite::starter::write(&folder)?;
    let starter = Loader::open(&folder)?;
    write_art(&starter, &folder.join(".art"))?;
    for fighter in starter.game().roster() {
        repack(starter.folder(), fighter)?;
        copy(starter.folder(), &format!("characters/{}", *fighter.id), 10)?;
    }
    for stage in starter.game().stages.keys() {
        copy(starter.folder(), &format!("stages/{stage}"), 7)?;
    }
    let rules = Loader::open(&folder)?.game().versus(["kai", "mira"], None)?;
    let setup = Setup { mode: Mode::Practice { meter: 0 }, ..Setup::default() };
    let inputs = cpu_match(&rules, Match::new(&rules, setup), Level::Hard, 1, 36_000);
    Ok(fs::write(folder.join("long.replay"), Replay::record(&rules, setup, &inputs).to_text()?)?)
}
