//! `kumite import`.

use super::{WrongCall, printable};
use crate::import::again::{PreviousImport, Update, UpdateOptions};
use crate::import::artwork::Artwork;
use crate::import::link::{Links, Source};
use crate::import::plan::{Corrections, Plan};
use crate::import::read::{Key, Reading, Rows, parse_cell, parse_pair};
use crate::import::role::Role;
use crate::import::{Decoded, Imported, Target, decode, install};
use crate::plural::counted;
use crate::progress::Progress;
use anyhow::{Result, ensure};
use kumite_engine::compile::{check_id, suggestion};
use kumite_runtime::{GameFolder, Loader, transaction};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of images, one sheet, an Aseprite file, an atlas's JSON, or a MUGEN character.
    source: PathBuf,
    /// The game's folder.
    #[arg(long, value_name = "GAME")]
    into: PathBuf,
    /// The fighter's id. One that was imported from this art before has its pictures updated.
    #[arg(long = "as", value_name = "ID", value_parser = id)]
    id: String,
    /// The size of a sheet's cells. Default: found from the pixels.
    #[arg(long, value_name = "WxH", value_parser = parse_cell)]
    cell: Option<[u32; 2]>,
    /// What a grid's rows are. Default: joined if the file is named for one action.
    #[arg(long)]
    rows: Option<Rows>,
    /// The colour that is transparent, such as ff00ff, or `none`. Default: an opaque image's background.
    #[arg(long, value_name = "COLOUR")]
    key: Option<Key>,
    /// The point between the feet, in pixels from the standing frame's top left.
    #[arg(long, value_name = "X,Y", value_parser = origin, allow_hyphen_values = true)]
    origin: Option<[i32; 2]>,
    /// World units for each pixel. Default: what makes the fighter about 100 tall.
    #[arg(long, value_parser = scale)]
    scale: Option<f32>,
    /// The way that the art faces. Default: the way that its attacks reach.
    #[arg(long)]
    faces: Option<Faces>,
    /// An animation's place, such as "hero row 2=walk", or `none`. Repeat it for each.
    #[arg(long, value_name = "ANIMATION=ROLE", value_parser = role)]
    role: Vec<(String, Option<Role>)>,
    /// Another name for an animation, such as "hero row 4=Slash". Repeat it for each.
    #[arg(long, value_name = "ANIMATION=NAME", value_parser = assignment)]
    name: Vec<(String, String)>,
    /// When updating, the frame that a picture has become, such as attack1:2=3, or `old` to keep it.
    #[arg(long = "match", value_name = "SPRITE=FRAME", value_parser = answer)]
    answers: Vec<(String, Option<usize>)>,
    /// When updating, overwrite sheets that were changed in the game, or that came from other art.
    #[arg(long)]
    replace: bool,
    /// Print the animations, and what was skipped, as JSON.
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Faces {
    Left,
    Right,
}

fn id(text: &str) -> Result<String, String> {
    check_id(text).map(|()| text.into()).map_err(|error| error.to_string())
}

fn origin(text: &str) -> Result<[i32; 2], &'static str> {
    parse_pair(text).ok_or("write two whole numbers, such as 48,60")
}

fn scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|it| (0.01..=100.0).contains(it)).ok_or("write a number from 0.01 to 100")
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (animation, value) = text.rsplit_once('=').ok_or("write the animation's name, `=` and the value")?;
    Ok((animation.trim().into(), value.trim().into()))
}

fn answer(text: &str) -> Result<(String, Option<usize>), &'static str> {
    let (sprite, frame) = assignment(text)?;
    let frame = (!frame.eq_ignore_ascii_case("old")).then(|| frame.parse()).transpose();
    Ok((sprite, frame.map_err(|_| "after `=`, write a frame's number or `old`")?))
}

fn role(text: &str) -> Result<(String, Option<Role>), String> {
    let (animation, name) = assignment(text)?;
    match Role::ALL.iter().find(|role| role.sheet().eq_ignore_ascii_case(&name)) {
        None if !name.eq_ignore_ascii_case("none") => Err(format!(
            "there is no role `{name}`: {}",
            suggestion(&name, Role::ALL.iter().map(|it| it.sheet()))
        )),
        role => Ok((animation, role.copied())),
    }
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    let game = GameFolder::open_folder_or_pack(&arguments.into)?;
    transaction::finish_interrupted(&game)?;
    let loader = Loader::of(game)?;
    let (imported, summary) = import(arguments, &loader, &Progress::on_stderr())?;
    if arguments.json {
        super::print_json(out, &imported)?;
    } else {
        for it in &imported.animations {
            eprintln!("{}: {}, kept as the move `{}`", it.name, counted(it.frames, "frame"), it.move_id);
        }
        imported.skipped.iter().for_each(|it| eprintln!("skipped {}", printable(&it.to_string())));
    }
    eprintln!("{}", printable(&summary));
    Ok(())
}

fn import(arguments: &Arguments, loader: &Loader, progress: &Progress) -> Result<(Imported, String)> {
    let (game, links, id) = (Target::of(loader), Links::of_user(), &arguments.id);
    links.claim_links(&game.folder, &game.sources);
    let previous = PreviousImport::load(&game.folder, &game.sources, &links, id)?;
    if previous.is_none() {
        install::check_vacant(&game.sources, id)?;
    }
    let reading =
        Reading { cell: arguments.cell, key: arguments.key.unwrap_or_default(), rows: arguments.rows }
            .or(previous.as_ref().map(|it| it.record.reading).unwrap_or_default());
    let corrections = Corrections {
        origin: arguments.origin,
        scale: arguments.scale,
        faces_left: arguments.faces.map(|faces| faces == Faces::Left),
        roles: arguments.role.iter().cloned().collect(),
        names: arguments.name.iter().cloned().collect(),
    };
    let source = Source::now(&arguments.source, reading)?;
    let decoded = decode(&source, &game.compiled, progress)?;
    let artwork = match decoded {
        Decoded::Art(artwork) => artwork,
        Decoded::Fighter(_) if reading != Reading::default() || corrections != Corrections::default() => {
            return Err(WrongCall(
                "this character has its own cells, origins and scale: leave out the options".into(),
            )
            .into());
        }
        Decoded::Fighter(imported) => {
            let folder = install::fighter(&game, &links, id, &imported)?;
            return Ok((imported, format!("Wrote `{folder}`.")));
        }
    };
    corrections.check_names(&artwork).map_err(|error| WrongCall(error.to_string()))?;
    let Some(previous) = previous else {
        let (imported, plan) = install::art(&game, &links, id, source, &artwork, &corrections, progress)?;
        let folder = install::folder_for(&game.sources, id);
        return Ok((imported, format!("Wrote `{folder}`, with{}.", as_options(&artwork, &plan))));
    };
    let answers = arguments.answers.iter().cloned().collect();
    let options = UpdateOptions { corrections, answers, replace: arguments.replace };
    let update = Update::new(&game, &previous, source, &artwork, &options)?;
    ensure!(
        !(update.is_empty() && update.has_modified_sheet),
        "`{}` differs from the source, and nothing was written: {}",
        update.folder,
        update.notes.join("; ")
    );
    update.write(&game.folder, &links)?;
    let notes: String = update.notes.iter().map(|note| format!("note: {note}\n")).collect();
    let state = if update.is_empty() { "already had these pictures" } else { "has the new pictures" };
    Ok((update.imported, format!("{notes}`{}` {state}.", update.folder)))
}

/// What was proposed, spelled as the options that would correct it.
fn as_options(artwork: &Artwork, plan: &Plan) -> String {
    let cell = artwork.cell.map(|[width, height]| format!(" --cell {width}x{height}")).unwrap_or_default();
    let key = artwork.key.map(|key| format!(" --key {}", &String::from(key)[1..])).unwrap_or_default();
    let ([x, y], faces) = (plan.origin, if plan.faces_left { "left" } else { "right" });
    format!("{cell}{key} --origin {x},{y} --scale {} --faces {faces}", plan.scale)
}
