//! Edits of a fighter's `ai.toml` that go beyond one key.

use super::draft::Draft;
use super::{KeyPath, Subject};
use anyhow::Result;
use kumite_engine::compile::{KeyStep, steps_in};
use kumite_engine::data::AiFile;

use toml::Table;

/// Writes these rows into a fighter's own file, which keeps whatever else it has.
pub(super) fn write_out(draft: &mut Draft, fighter: &str, table: &AiFile) -> Result<()> {
    let (subject, rows) = (Subject::Cpu(fighter.into()), KeyPath::of("rows"));
    for (name, row) in &table.rows {
        draft.set(&subject, &rows.field(name), row)?;
        draft.change(&subject, None, |text| text.put_on_lines(&rows.field(name).field("responses")))?;
    }
    Ok(())
}

fn is_steps(key: &KeyPath) -> bool {
    matches!(&key.0[..], [KeyStep::Field(top), .., KeyStep::Field(last)] if top == "rows" && last == "do")
}

/// If this key holds a response's steps, and `rename` has another text for any: the new steps.
pub(super) fn resteps(key: &KeyPath, text: &str, rename: impl Fn(&str) -> Option<String>) -> Option<String> {
    let steps = if is_steps(key) { steps_in(text) } else { Vec::new() };
    let renamed = Vec::from_iter(steps.iter().map(|step| rename(step).unwrap_or(step.to_string())));
    (renamed != steps).then(|| renamed.join(", "))
}

/// Takes out each response of a file that has this move as a step.
pub(super) fn drop_responses_with(draft: &mut Draft, path: &str, table: &Table, id: &str) -> Result<()> {
    // These come last first, so that removing one does not shift the next.
    for (key, text) in KeyPath::texts(table) {
        if let [list @ .., KeyStep::Item(place), _] = &key.0[..]
            && is_steps(&key)
            && steps_in(text).contains(&id)
        {
            draft.rewrite(path, |text| text.remove(&KeyPath(list.to_vec()), *place))?;
        }
    }
    Ok(())
}
