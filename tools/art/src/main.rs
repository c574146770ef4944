//! The command line of the tool that draws the starter fighters.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use clap::{Args, Parser};
use kumite_art::{Design, Sheet, contact_sheet, declarations, portrait};

const DESIGNS: &str = env!("CARGO_MANIFEST_DIR");

/// Draws the starter fighters from the rigs and poses in tools/art.
#[derive(Parser)]
enum Command {
    /// Write the sheets and portraits into characters/<id>/sprites
    Draw {
        /// Which figures; all of them by default
        ids: Vec<String>,
    },
    /// Print the [sheets] and [[palettes]] for fighter.toml
    Declare(Selection),
    /// Print where the head, body and limbs are in each cell, to help place boxes
    Extents(Selection),
    /// Write one picture of many cells
    Contact {
        #[command(flatten)]
        selection: Selection,
        #[arg(long)]
        out: PathBuf,
        /// The picture's width in pixels
        #[arg(long, default_value_t = 800)]
        width: u16,
    },
}

#[derive(Args)]
struct Selection {
    id: String,
    /// Which sheets; all of them by default
    sheets: Vec<String>,
}

impl Selection {
    fn draw(&self) -> Result<(Design, Vec<Sheet>)> {
        let design = Design::load(Path::new(DESIGNS), &self.id)?;
        let mut names: Vec<_> = self.sheets.iter().map(String::as_str).collect();
        if names.is_empty() {
            names.extend(design.sheet_names());
        }
        let draw = |name| Sheet::draw(&design, name).with_context(|| format!("in {}'s `{name}`", self.id));
        let sheets = names.into_iter().map(draw).collect::<Result<_>>()?;
        Ok((design, sheets))
    }
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Draw { mut ids } => {
            if ids.is_empty() {
                ids = Design::ids(Path::new(DESIGNS))?;
            }
            ids.into_iter().try_for_each(write_sprites)?;
        }
        Command::Declare(selection) => {
            let (design, sheets) = selection.draw()?;
            print!("{}", declarations(&design, &sheets)?);
        }
        Command::Extents(selection) => {
            for sheet in selection.draw()?.1 {
                print!("{}", sheet.extents());
            }
        }
        Command::Contact { selection, out, width } => {
            let (design, sheets) = selection.draw()?;
            fs::write(out, contact_sheet(&sheets, width.into()).png(&design)?)?;
        }
    }
    Ok(())
}

fn write_sprites(id: String) -> Result<()> {
    let folder = Path::new(DESIGNS).join(format!("../../characters/{id}/sprites"));
    let sheets = Vec::new();
    let (design, sheets) = Selection { id, sheets }.draw()?;
    fs::create_dir_all(&folder)?;
    for sheet in sheets {
        let path = folder.join(format!("{}.png", sheet.name()));
        fs::write(path, sheet.strip().png(&design)?)?;
    }
    if let Some(picture) = portrait(&design)? {
        fs::write(folder.join("portrait.png"), picture.png(&design)?)?;
    }
    Ok(())
}
