//! Writes changed settings into the text of `settings.toml`, and keeps its comments, order and spelling.

use super::Settings;
use anyhow::Result;
use toml::Value;
use toml_edit::{DocumentMut, Item, TableLike};

/// `text`, which parses as `old`, with the values that differ in `new` replaced.
pub fn patch_text(text: &str, old: &Settings, new: &Settings) -> Result<String> {
    let (mut document, template) =
        (text.parse::<DocumentMut>()?, toml::to_string(new)?.parse::<DocumentMut>()?);
    patch_item(document.as_item_mut(), template.as_item(), &Value::try_from(old)?, &Value::try_from(new)?);
    Ok(document.to_string())
}

/// Changes `item` from `old` to `new`. `template` is `new` as the serializer lays it out.
fn patch_item(item: &mut Item, template: &Item, old: &Value, new: &Value) {
    match (old, new) {
        (Value::Table(old), Value::Table(new)) if let Some(table) = item.as_table_like_mut() => {
            patch_table(table, template, old, new);
        }
        // `players`, written either way.
        (Value::Array(old), Value::Array(new)) if new.first().is_some_and(Value::is_table) => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                if let Some(element) = item.get_mut(index) {
                    patch_item(element, &template[index], old, new);
                }
            }
        }
        _ => {
            let decor = item.as_value().map(|value| value.decor().clone());
            *item = template.clone();
            if let Some((value, decor)) = item.as_value_mut().zip(decor) {
                *value.decor_mut() = decor;
            }
        }
    }
}

fn patch_table(table: &mut dyn TableLike, template: &Item, old: &toml::Table, new: &toml::Table) {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        table.remove(key);
    }
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        match table.get_mut(key).zip(old.get(key)) {
            Some((item, old_value)) => patch_item(item, &template[key], old_value, value),
            None => _ = table.insert(key, clear_positions(template[key].clone())),
        }
    }
}

/// A table remembers its position in the template, which would put it among the other tables' sub-tables.
fn clear_positions(mut item: Item) -> Item {
    struct PositionClearer;
    impl toml_edit::visit_mut::VisitMut for PositionClearer {
        fn visit_table_mut(&mut self, table: &mut toml_edit::Table) {
            table.set_position(None);
            toml_edit::visit_mut::visit_table_mut(self, table);
        }
    }
    toml_edit::visit_mut::VisitMut::visit_item_mut(&mut PositionClearer, &mut item);
    item
}
