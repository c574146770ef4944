//! `kumite show`.

use anyhow::Result;
use kumite_engine::data::{Area, BoxKind};
use kumite_engine::rules::{Fighter, Move};
use serde_json::{Map, Value, json, to_value};
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The game's folder.
    game: PathBuf,
    /// The fighter's id.
    fighter: String,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<()> {
    let (_, rules) = super::load_match(&arguments.game, [&arguments.fighter; 2].map(String::as_str), None)?;
    let fighter = &rules.fighters[0];
    let mut shown = to_value(&**fighter.file)?;
    shown["id"] = json!(*fighter.id);
    shown["name"] = json!(*fighter.name);
    let moves = fighter.moves.iter().map(|it| Ok((it.id.clone(), resolved(fighter, it)?)));
    shown["moves"] = moves.collect::<Result<Map<_, _>>>()?.into();
    drop_unset(&mut shown);
    super::print_json(out, &shown)
}

/// The move's file, with what each frame inherits written out.
fn resolved(fighter: &Fighter, subject: &Move) -> Result<Value> {
    let mut shown = to_value(&**subject.file)?;
    shown["name"] = json!(subject.name());
    shown["stance"] = json!(subject.stance);
    shown["files"] = json!(*subject.sources);
    for (index, frame) in subject.frames.iter().enumerate() {
        let shown = &mut shown["frames"][index];
        for &kind in BoxKind::ALL {
            shown[kind.word()] = to_value(frame.boxes_of(kind).map(Area::from).collect::<Vec<_>>())?;
        }
        shown["sprite"] =
            json!(frame.picture.map(|picture| fighter.art.sprite_name(picture.sheet, picture.cell)));
        shown["hit"] =
            json!(frame.hit.and_then(|hit| subject.file.hits.get_index(hit.index())).map(|(name, _)| name));
    }
    Ok(shown)
}

fn drop_unset(value: &mut Value) {
    match value {
        Value::Object(keys) => {
            keys.retain(|_, value| !value.is_null());
            keys.values_mut().for_each(drop_unset);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_unset),
        _ => {}
    }
}
