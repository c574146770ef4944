//! `kumite export`.

use crate::export::{Faulty, InTheWay, Order, Players, Target, export};
use anyhow::{Error, Result, anyhow};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder.
    game: PathBuf,
    /// What players will play it on. Give several with commas.
    #[arg(long, required = true, value_delimiter = ',', ignore_case = true)]
    target: Vec<Target>,
    /// Where to put each target's folder and zip.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write over the files of an earlier export.
    #[arg(long)]
    replace: bool,
    /// Take the players from this folder, and not from the editor's own.
    #[arg(long, value_name = "DIR")]
    players: Option<PathBuf>,
}

pub fn run(Arguments { game, target, out, replace, players }: Arguments) -> Result<()> {
    let targets = Target::ALL.into_iter().filter(|it| target.contains(it)).collect();
    let players = players.map_or_else(Players::beside_editor, Players);
    let exported = match export(&Order { game, targets, out, players, replace }) {
        Ok(exported) => exported,
        Err(error) => {
            let faults = error.downcast_ref().into_iter().flat_map(|Faulty(errors)| errors);
            faults.for_each(|fault| eprintln!("{fault}\n"));
            return Err(suggest_replace(error));
        }
    };
    for it in exported {
        eprintln!("Wrote {} and {} ({}).", it.folder.display(), it.zip.display(), it.size());
    }
    Ok(())
}

/// Adds the fix to an error about existing files.
pub(super) fn suggest_replace(error: Error) -> Error {
    if error.is::<InTheWay>() { anyhow!("{error}: add --replace, or choose another --out") } else { error }
}
