//! Ranking a fighter's commands, and filing them by what sets them off.

use crate::data::Stance;
use crate::input::{PressKind, Sequence, Span, Trigger, members};
use crate::rules::{Choice, Commands, Cosmetic, GameRules, Move, MoveId};
use std::cmp::Reverse;
use std::sync::Arc;

pub(super) fn index(game: &GameRules, moves: &[Arc<Move>]) -> Commands {
    let mut choices = Vec::new();
    for (index, started) in moves
        .iter()
        .enumerate()
        .filter(|(_, it)| it.spawned.is_none() && it.requires != Some(super::scope::ZERO))
    {
        let file = &started.file;
        choices.extend(started.commands.iter().map(|command| Choice {
            command: command.clone(),
            needs: Cosmetic(command.motion.as_ref().map(Sequence::needed_by).unwrap_or_default()),
            starts: MoveId::from(index),
            rank: 0,
            priority: file.priority,
            movement: file.movement,
            from: match (file.from.is_empty(), command.in_air) {
                (false, _) => Stance::bits(file.from.iter().copied()),
                (true, true) => Stance::Air.bit(),
                (true, false) => Stance::Stand.bit() | Stance::Crouch.bit(),
            },
            class: started.listed_class(),
            follow_up: file.follow_up,
            within: file.within.or(command.close.then_some(game.file.input.close)).map(|it| it.0),
        }));
    }
    // Of two equal commands, the one with more conditions goes first, or it could never come out.
    choices.sort_by_cached_key(|choice| {
        let started = &moves[choice.starts.index()];
        let held_rank = choice.movement.filter(|_| choice.command.trigger == Trigger::Held);
        let conditions =
            (choice.follow_up, started.cost, started.requires.is_some(), choice.within.map(Reverse));
        Reverse((choice.priority, held_rank, choice.command.complexity(), conditions, started.class))
    });
    let span = Span::of(choices.iter().filter_map(|choice| choice.command.motion.as_ref()));
    let mut commands = Commands { span: Cosmetic(span), ..Commands::default() };
    for (place, mut choice) in choices.into_iter().enumerate() {
        choice.rank = u16::MAX - place as u16;
        let (buttons, directions) = (choice.command.buttons, choice.command.direction);
        let directions = (1..=9).filter(|&direction| directions.contains(direction)).map(usize::from);
        match choice.command.trigger {
            Trigger::On(PressKind::Button) => {
                members(buttons.into()).for_each(|it| commands.by_button[it].push(choice.clone()))
            }
            Trigger::On(PressKind::Release) => commands.releases.push(choice),
            Trigger::On(PressKind::Direction) => {
                directions.for_each(|it| commands.taps[it].push(choice.clone()))
            }
            Trigger::Held => directions.for_each(|it| commands.held[it].push(choice.clone())),
        }
    }
    commands
}
