//! Makes the starter game's stages, hit effects, sounds and music.

mod audio;
mod canvas;
mod effects;
mod noise;
mod shape;
mod stages;

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use clap::Parser;

/// Makes the starter game's stages, hit effects, sounds and music, replacing the old files.
#[derive(Parser)]
struct Arguments {
    /// The game's folder.
    game: PathBuf,
}

fn main() -> Result<()> {
    let Arguments { game } = Arguments::parse();
    let folder = |path: &str| {
        let folder = game.join(path);
        fs::create_dir_all(&folder).with_context(|| folder.display().to_string()).map(|()| folder)
    };
    effects::save(&folder("characters/common/effects")?)?;
    audio::save_sounds(&folder("characters/common/sounds")?)?;
    for stage in stages::ALL {
        let folder = folder(&format!("stages/{}", stage.id))?;
        stage.save(&folder)?;
        audio::save_music(stage.tune, &folder.join("music.ogg"))
            .with_context(|| format!("music/{}.toml", stage.id))?;
    }
    Ok(())
}
