//! Files as a designer would type them: no defaults, and a table for each frame, hit and rule.

use crate::import::write::{FIGHTER_SCHEMA, MOVE_SCHEMA};
use anyhow::Result;
use kumite_engine::data::{FighterFile, MoveFile};
use serde::Serialize;
use toml_edit::{DocumentMut, Item, Table, Value};

/// The keys whose default is 0. Elsewhere a 0 says something.
const ZERO_BY_DEFAULT: [&str; 7] = ["cost", "gain", "priority", "advantage", "shake", "min", "start"];
/// The tables of tables, with the depth at which their entries go on one line.
const OPENED: [(&str, usize); 5] = [("hits", 2), ("boxes", 2), ("sheets", 3), ("spawned", 1), ("parry", 1)];

/// `boxes` says that an empty list stands for no boxes, as it does on a frame.
fn prune(value: &mut Value, boxes: bool) {
    match value {
        Value::Float(number) if number.value().fract() == 0.0 => *value = (*number.value() as i64).into(),
        Value::Array(list) => list.iter_mut().for_each(|item| prune(item, boxes)),
        Value::InlineTable(table) => table.retain(|key, value| {
            prune(value, boxes || key == "frames");
            match value {
                Value::Boolean(set) => *set.value() || key == "loop",
                Value::Integer(number) => *number.value() != 0 || !ZERO_BY_DEFAULT.contains(&key),
                Value::String(word) => (key, &**word.value()) != ("filter", "nearest"),
                Value::Array(list) => boxes || !list.is_empty(),
                Value::InlineTable(inner) => key == "spawned" || !inner.is_empty(),
                _ => true,
            }
        }),
        _ => {}
    }
}

/// Makes inline tables into ones with headers, this many levels down.
fn open(item: &mut Item, levels: usize) {
    let Some(inline) = item.as_inline_table_mut().filter(|_| levels > 0) else { return };
    let mut table: Table = std::mem::take(inline).into_table();
    table.iter_mut().for_each(|(_, inner)| open(inner, levels - 1));
    table.set_implicit(!table.is_empty());
    *item = table.into();
}

fn document(file: &impl Serialize) -> Result<DocumentMut> {
    let mut value = file.serialize(toml_edit::ser::ValueSerializer::new())?;
    prune(&mut value, false);
    let mut table = Item::from(value).into_table().unwrap_or_default();
    for (key, item) in table.iter_mut() {
        open(item, OPENED.iter().find(|it| it.0 == key.get()).map_or(1, |it| it.1));
        *item = std::mem::take(item).into_array_of_tables().map_or_else(|other| other, Item::from);
    }
    Ok(table.into())
}

/// `origin` says where it came from.
pub fn move_text(file: &MoveFile, origin: &str) -> Result<String> {
    let mut document = document(file)?;
    // The move that it extends may hold its last frame, and a move cannot do both.
    if file.extends.is_some() && file.repeat.is_some() {
        document["hold_last"] = toml_edit::value(file.hold_last);
    }
    Ok(format!("{MOVE_SCHEMA}# From MUGEN's {origin}.\n{document}"))
}

pub fn fighter_text(file: &FighterFile) -> Result<String> {
    Ok(format!("{FIGHTER_SCHEMA}{}", document(file)?))
}
