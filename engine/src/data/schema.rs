//! The JSON Schemas.

use super::{AiFile, CombosFile, FighterFile, GameFile, LearnedFile, MoveFile, ScreensFile, StageFile};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

pub(super) fn schema_of<T: JsonSchema>() -> Value {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>().to_value();
    drop_null(&mut schema);
    schema
}

/// TOML has no null: an optional key is simply left out.
fn drop_null(schema: &mut Value) {
    if let Value::Object(object) = schema {
        object.retain(|key, value| {
            key != "default" || value.is_boolean() || value.is_number() || value.is_string()
        });
        if let Some(Value::Array(types)) = object.get("type")
            && let [only, _null] = types.as_slice()
        {
            object["type"] = only.clone();
        }
        if let Some(Value::Array(choices)) = object.get("anyOf")
            && let [Value::Object(only), null] = choices.as_slice()
            && null["type"] == "null"
        {
            let only = only.clone();
            object.shift_remove("anyOf");
            object.extend(only);
        }
        object.values_mut().for_each(drop_null);
    } else if let Value::Array(items) = schema {
        items.iter_mut().for_each(drop_null);
    }
}

/// Each kind of file by its short name, as in `schemas/<name>.schema.json`.
pub fn schemas() -> [(&'static str, Value); 8] {
    [
        ("move", schema_of::<MoveFile>()),
        ("fighter", schema_of::<FighterFile>()),
        ("game", schema_of::<GameFile>()),
        ("stage", schema_of::<StageFile>()),
        ("ai", schema_of::<AiFile>()),
        ("screens", schema_of::<ScreensFile>()),
        ("combos", schema_of::<CombosFile>()),
        ("learned", schema_of::<LearnedFile>()),
    ]
}

/// The name of the definition that a schema refers to, if it does.
pub fn referenced(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str())?.rsplit('/').next()
}
