//! `kumite check`.

use crate::plural::counted;
use anyhow::{Result, ensure};
use kumite_runtime::Loader;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder.
    game: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let loader = Loader::open(&arguments.game)?;
    let (game, assets) = (loader.game(), loader.check_assets());
    for diagnostic in assets.iter().chain(&game.diagnostics) {
        eprintln!("{diagnostic}\n");
    }
    let errors = game.errors().count();
    let (errors, warnings) = (errors + assets.len(), counted(game.diagnostics.len() - errors, "warning"));
    ensure!(errors == 0, "the game has {} and {warnings}", counted(errors, "error"));
    eprintln!(
        "Checked {} and {}: no errors, {warnings}.",
        counted(game.roster().count(), "fighter"),
        counted(game.stages.len(), "stage")
    );
    Ok(())
}
