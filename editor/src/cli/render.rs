//! `kumite render`.

use crate::export::output::{self, File};
use anyhow::Result;
use kumite_runtime::draw::{Textures, film_move};
use std::io::Cursor;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder.
    game: PathBuf,
    /// The fighter's id.
    fighter: String,
    /// The move's id.
    #[arg(value_name = "MOVE")]
    move_id: String,
    /// A .gif file, or else a folder for 0.png, 1.png, ...
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Draw the boxes too.
    #[arg(long)]
    boxes: bool,
    /// Write over files that are already there.
    #[arg(long)]
    replace: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (loader, rules) =
        super::load_match(&arguments.game, [&arguments.fighter; 2].map(String::as_str), None)?;
    let fighter = &rules.fighters[0];
    let id = super::find_move(fighter, &arguments.move_id)?;
    let film = film_move(&mut Textures::new(loader.folder()), fighter, fighter.get(id), arguments.boxes)?;
    let write_files = |directory: &Path, files: &[File]| {
        output::write(directory, files, arguments.replace).map_err(super::export::suggest_replace)
    };
    if arguments.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif")) {
        let mut bytes = Vec::new();
        film.write_gif(&mut bytes)?;
        let name = arguments.out.file_name().unwrap_or_default().to_string_lossy();
        return write_files(arguments.out.parent().unwrap_or(Path::new("")), &[File::plain(&name, bytes)]);
    }
    let mut files = Vec::new();
    for (index, (image, _)) in film.0.iter().enumerate() {
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::Png)?;
        files.push(File::plain(&format!("{index}.png"), bytes.into_inner()));
    }
    write_files(&arguments.out, &files)?;
    let leftover = arguments.out.join(format!("{}.png", film.0.len()));
    if leftover.exists() {
        eprintln!(
            "warning: `{}` and any after it were there before, and are not of this move",
            leftover.display()
        );
    }
    Ok(())
}
