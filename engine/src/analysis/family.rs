//! What a move does and leads to without another command, read from its data.

use crate::compile::links;
use crate::rules::{Action, Fighter, Frame, Move, MoveId};
use std::collections::HashSet;

/// The move `id` first, and then every move that it can turn into or spawn. A parry's counter is
/// left out, because only the opponent's attack starts it.
pub(super) fn collect_family(fighter: &Fighter, id: MoveId) -> Vec<MoveId> {
    let (mut family, mut visited) = (vec![id], HashSet::from([id]));
    let mut index = 0;
    while let Some(member) = family.get(index).map(|&id| fighter.get(id)) {
        let successors = links(member).map(|(id, _)| id).filter(|&id| Some(id) != member.parry.goto);
        family.extend(successors.filter(|&id| visited.insert(id)));
        index += 1;
    }
    family
}

/// The actions of a move's entry, frames and rules.
pub(super) fn iter_actions(subject: &Move) -> impl Iterator<Item = &Action> {
    let of_rules = subject.rules.rules.iter().flat_map(|rule| &rule.actions);
    subject.on_enter.iter().chain(subject.frames.iter().flat_map(|frame| &frame.actions)).chain(of_rules)
}

/// The actions of every move of `fighter`, and of its own rules.
pub(super) fn iter_fighter_actions(fighter: &Fighter) -> impl Iterator<Item = &Action> {
    let of_rules = fighter.rules.rules.iter().flat_map(|rule| &rule.actions);
    fighter.moves.iter().flat_map(|subject| iter_actions(subject)).chain(of_rules)
}

/// Whether `frame` of `subject` can hit or throw a fighter.
pub(super) fn is_harmful(subject: &Move, frame: &Frame) -> bool {
    frame.reaches_out && frame.hit.is_some_and(|hit| !subject.hit(hit).harmless)
}

/// Whether any move in the family of `id` can hit or throw a fighter.
pub(super) fn can_hit(fighter: &Fighter, id: MoveId) -> bool {
    let mut members = collect_family(fighter, id).into_iter().map(|id| fighter.get(id));
    members.any(|member| member.frames.iter().any(|frame| is_harmful(member, frame)))
}
