//! The reference manual, which is made from the schemas.

use super::schema::{referenced, schema_of, schemas};
use super::{Announcement, HudPart, MenuSound, Occasion, Tone};
use crate::rules::{Figure, KeyState, Sense, Situation};
use crate::{compile, limits};
use serde_json::Value;
use std::fmt::Write;

fn heading(definition: &str) -> &str {
    definition.strip_suffix("Def").unwrap_or(definition)
}

fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn type_name(schema: &Value) -> String {
    if let Some(definition) = referenced(schema) {
        return format!("[{0}](#{1})", heading(definition), heading(definition).to_lowercase());
    }
    if let Some(choices) = schema["anyOf"].as_array() {
        return choices.iter().map(type_name).collect::<Vec<_>>().join(" or ");
    }
    let member = schema.get("additionalProperties").filter(|it| it.is_object());
    let member = member.or(schema["properties"].as_object().and_then(|all| all.values().next()));
    match (schema["type"].as_str().unwrap_or_default(), schema["minItems"].as_u64()) {
        ("array", Some(count)) => format!("{count} × {}", type_name(&schema["items"])),
        ("array", None) => format!("list of {}", type_name(&schema["items"])),
        ("object", _) => format!("table of {}", member.map(type_name).unwrap_or_default()),
        ("string", _) => "text".into(),
        (other, _) => other.into(),
    }
}

fn write_definition(page: &mut String, title: &str, schema: &Value) -> std::fmt::Result {
    writeln!(page, "{title}\n\n{}\n", description(schema))?;
    if let Some(keys) = schema["properties"].as_object() {
        writeln!(page, "| key | value | meaning |\n|---|---|---|")?;
        for (key, value) in keys {
            let required = schema["required"].as_array().is_some_and(|all| all.iter().any(|it| it == key));
            let (bold, default) = (if required { "**" } else { "" }, value["default"].as_str());
            let default = default.map(|word| format!(" Default: `{word}`.")).unwrap_or_default();
            writeln!(
                page,
                "| {bold}`{key}`{bold} | {} | {}{default} |",
                type_name(value),
                description(value)
            )?;
        }
    } else if let Some(choices) = schema["oneOf"].as_array() {
        writeln!(page, "| name | meaning |\n|---|---|")?;
        for choice in choices {
            let name = match choice["properties"].as_object().and_then(|keys| keys.iter().next()) {
                Some((key, value)) => format!("`{key}` = {}", type_name(value)),
                None => format!("`{}`", choice["const"].as_str().unwrap_or_default()),
            };
            writeln!(page, "| {name} | {} |", description(choice))?;
        }
    } else {
        writeln!(page, "Written as: {}.", type_name(schema))?;
    }
    writeln!(page)
}

/// `docs/reference.md`: every key, event, action, condition and limit.
pub fn page() -> Result<String, std::fmt::Error> {
    let mut page = String::from(
        "# Reference\n\nEvery key, event, action, condition and limit. `./dev generate` makes this page from the \
         engine's own types, and a test fails when it is stale. [The format](format.md) explains how the parts fit \
         together. Keys in **bold** are required; a flag or a number that is left out is false or 0 unless a default is given.\n\n",
    );
    let mut written = Vec::new();
    for (name, schema) in schemas() {
        write_definition(&mut page, &format!("## The {name} file"), &schema)?;
        for (definition, schema) in schema["definitions"].as_object().into_iter().flatten() {
            if !written.contains(definition) {
                write_definition(&mut page, &format!("### {}", heading(definition)), schema)?;
                written.push(definition.clone());
            }
        }
    }
    page += "## Keys of tables\n\nThe starter game's `screens.toml` has every key of `[text]`.\n\n";
    write_definition(&mut page, "### Occasion", &schema_of::<Occasion>())?;
    write_definition(&mut page, "### MenuSound", &schema_of::<MenuSound>())?;
    write_definition(&mut page, "### Tone", &schema_of::<Tone>())?;
    write_definition(&mut page, "### HudPart", &schema_of::<HudPart>())?;
    write_definition(&mut page, "### Announcement", &schema_of::<Announcement>())?;
    page += "## Expressions\n\nFrom loosest to tightest: `or`, `and`, `not`, `== != < <= > >=`, `+ -`, `* / %`. True is 1 and \
             false is 0. An expression can name the fighter's `constants` and `variables`, the move's `variables`, and the \
             following. Whatever is read of the `opponent` is as it was when the tick began.\n\n";
    write_definition(&mut page, "### Figures", &schema_of::<Figure>())?;
    write_definition(&mut page, "### Situation", &schema_of::<Situation>())?;
    write_definition(&mut page, "### Senses", &schema_of::<Sense>())?;
    write_definition(&mut page, "### Keys", &schema_of::<KeyState>())?;
    page += "Each is followed by a button or by `up`, `down`, `forward` or `back`, as in `held.C`.\n\n\
             ### Moves\n\n| name | meaning |\n|---|---|\n\
             | `move.ID` | The fighter is in this move. |\n\
             | `previous.ID` | This was the move before. |\n\
             | `count.ID` | How many of the player's projectiles or assists were spawned as this move. |\n\
             | `class.NAME` | The move is of this class. Also after `owner.` and `opponent.`. |\n\n\
             ### Functions\n\n| call | gives |\n|---|---|\n";
    for (call, meaning) in compile::FUNCTIONS {
        writeln!(page, "| `{call}` | {meaning} |")?;
    }
    page += "\n## Limits\n\nData past a limit is refused on load. A match that reaches one goes on with a bounded result, and \
             reports it.\n\n| what | at most |\n|---|---|\n";
    for (what, value) in limits::ALL {
        writeln!(page, "| {what} | {value} |")?;
    }
    Ok(page)
}
