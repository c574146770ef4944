//! Making and deleting moves and fighters.

use super::draft::{Draft, MOVE_HEADER, blank, fit_sprites};
use super::{KeyPath, MoveRef, Subject, Template, cpu_table, names};
use anyhow::{Result, ensure};
use kumite_engine::compile::{KeyStep, check_id, fold};
use kumite_engine::rules::Move;
use kumite_engine::{Game, Sources};
use toml::{Table, Value};

/// Whether one of the fighter's ancestors has a move of this id.
pub fn is_inherited(sources: &Sources, game: &Game, moved: &MoveRef) -> bool {
    let lineage = game.fighters.get(&moved.fighter).into_iter().flat_map(|fighter| fighter.lineage.iter());
    lineage
        .filter(|id| **id != moved.fighter)
        .any(|id| sources.get(&Subject::Move(MoveRef::new(id, &moved.id)).path(sources)).is_some())
}

pub(super) fn check_unused(draft: &Draft, made: &MoveRef) -> Result<()> {
    check_id(&made.id)?;
    let moves = draft.game.fighter(&made.fighter)?.moves.iter().map(|it| &it.id);
    let classes = draft.game.rules.iter().flat_map(|rules| &rules.file.classes);
    let taken = moves.chain(classes).any(|id| fold(id) == fold(&made.id));
    let path = Subject::from(made).path(draft.sources);
    ensure!(
        !taken && draft.sources.get(&path).is_none(),
        "`{}` is already a move or a class: choose another id",
        made.id
    );
    Ok(())
}

pub(super) fn new_move(
    draft: &mut Draft,
    made: &MoveRef,
    template: Template,
    input: &str,
    cells: Option<&(Vec<String>, usize)>,
) -> Result<()> {
    let fighter = draft.game.fighter(&made.fighter)?;
    let rules = draft.game.rules.as_ref().ok_or(kumite_engine::compile::NoMatch::NoRules)?;
    if !input.is_empty() {
        rules.notation().parse(input)?;
    }
    for (id, text) in template.files(&made.id, input, cells, rules, fighter)? {
        let made = MoveRef::new(&made.fighter, &id);
        check_unused(draft, &made)?;
        draft.put(Subject::Move(made).path(draft.sources), Some(text));
    }
    Ok(())
}

pub(super) fn duplicate_move(draft: &mut Draft, from: &MoveRef, to: &MoveRef) -> Result<()> {
    check_unused(draft, to)?;
    let (original, path) = (Subject::from(from), Subject::from(to).path(draft.sources));
    let (mut layers, (fighter, compiled)) = (draft.layers(&original)?, draft.compiled(from)?);
    if layers.inherited.is_empty() {
        draft.put(path.clone(), draft.text(&original.path(draft.sources)));
    } else {
        layers.merged.remove("extends");
        if let Some(Value::Array(frames)) = layers.merged.get_mut("frames") {
            fit_sprites(fighter, compiled, frames);
        }
        draft.put(path.clone(), Some(format!("{MOVE_HEADER}name = \"\"\n")));
        draft.rewrite(&path, |text| {
            layers.merged.iter().try_for_each(|(key, value)| text.set(&KeyPath::of(key), value))
        })?;
    }
    draft.rewrite(&path, |text| text.set(&KeyPath::of("name"), &Template::title(&to.id).into()))
}

pub(super) fn revert_move(draft: &mut Draft, moved: &MoveRef) -> Result<()> {
    ensure!(
        is_inherited(draft.sources, draft.game, moved),
        "`{}` is not inherited, so there is nothing to go back to",
        moved.id
    );
    draft.put(Subject::from(moved).path(draft.sources), None);
    Ok(())
}

pub(super) fn delete_move(draft: &mut Draft, moved: &MoveRef) -> Result<()> {
    let (fighter, deleted) = draft.compiled(moved)?;
    let needed =
        fighter.roles.all().iter().chain(&fighter.reaction_moves).any(|&id| fighter.get(id).id == moved.id);
    ensure!(!needed, "game.toml needs every fighter to have a move `{}`", moved.id);
    draft.put(Subject::from(moved).path(draft.sources), None);
    if is_inherited(draft.sources, draft.game, moved) {
        let list = KeyPath::of("remove");
        draft.change(&Subject::Fighter(moved.fighter.clone()), None, |text| {
            text.insert(&list, usize::MAX, &moved.id.as_str().into())
        })?;
    }
    // Inherited cancel lists may name it too. Those are overridden, as the ancestor still has the move.
    let naming = |it: &&std::sync::Arc<Move>| {
        it.id != moved.id
            && it.file.cancels.iter().flat_map(|cancel| &cancel.into).any(|into| into.contains(&moved.id))
    };
    for inherited in fighter.moves.iter().filter(naming) {
        draft.change_list(
            &Subject::Move(MoveRef::new(&moved.fighter, &inherited.id)),
            &KeyPath::of("cancels"),
            |_| Ok(()),
        )?;
    }
    // An heir with a file of its own for the move still has it.
    let mut losers = names::family(draft, &moved.fighter);
    losers.retain(|heir| heir.find(&moved.id).is_none_or(|id| heir.get(id).sources[0] == deleted.sources[0]));
    let mut paths = names::files_of(draft, &losers, &moved.id);
    paths.extend(draft.paths().cloned());
    for path in paths {
        let Some(Ok(table)) = draft.text(&path).map(|text| text.parse::<Table>()) else { continue };
        cpu_table::drop_responses_with(draft, &path, &table, &moved.id)?;
        // These come last first, so that removing one does not shift the next.
        for (key, _) in KeyPath::texts(&table)
            .into_iter()
            .filter(|(key, id)| *id == moved.id && key.last_field() == Some("into"))
        {
            let [KeyStep::Field(top), KeyStep::Item(cancel), ..] = &key.0[..] else { continue };
            let into = KeyPath::of(top).item(*cancel).field("into");
            let (list, place) = match (key.0.last(), into.get(&table).and_then(Value::as_array)) {
                (Some(KeyStep::Item(place)), Some(names)) if names.len() > 1 => (into, *place),
                _ => (KeyPath::of(top), *cancel),
            };
            draft.rewrite(&path, |text| text.remove(&list, place))?;
        }
    }
    Ok(())
}

pub(super) fn new_fighter(draft: &mut Draft, id: &str, extends: &str) -> Result<()> {
    check_id(id)?;
    let path = Subject::Fighter(id.into()).path(draft.sources);
    ensure!(draft.sources.get(&path).is_none(), "there is already a fighter `{id}`: choose another id");
    let [name, extends] = [Template::title(id), draft.game.fighter(extends)?.id.0.clone()].map(Value::from);
    let text = format!("{}name = {name}\nextends = {extends}\n", blank("../../schemas", "fighter"));
    draft.put(path, Some(text));
    Ok(())
}
