//! A move from its chain of files. It depends on no other move's contents, so it compiles alone.

use super::lineage::{Chain, Layer};
use super::parse::merge;
use super::reporter::{Key, Reporter};
use super::scope::Scope;
use super::sources::File;
use super::{Diagnostic, frames, hits, ineffective};
use crate::data::{BoxKind, CancelDef, CancelOn, FrameDef, Guard, MoveFile, Repeat, Stance};
use crate::input::{Command, Directions, NotationError};
use crate::limits;
use crate::rules::{Action, Cancel, Cosmetic, Ending, Frame, Move, Parry, Spawned};
use crate::units::Fix;
use std::sync::Arc;

pub(super) fn compile(scope: Scope, id: &str, chain: &Chain) -> (Arc<Move>, Vec<Diagnostic>) {
    let mut reporter = Reporter::new(chain.iter().map(|(layer, _)| layer.file));
    let file = merge::<MoveFile>(chain.iter().rev().map(|(layer, _)| layer.file))
        .map_err(|error| reporter.error(Key::top("extends"), error.message(), "restate the whole value here"))
        .ok();
    let Some(file) = file.filter(|file| is_within_limits(file, &mut reporter)) else {
        return (broken(scope, id, chain[0].0), reporter.found);
    };
    let placeholder =
        chain.iter().find(|(_, def)| !def.frames.is_empty()).is_some_and(|(layer, _)| layer.placeholder);
    let sources = Vec::from_iter(chain.iter().map(|(layer, _)| layer.file));
    let compiled = build(
        Scope { own: Some(&file), ..scope.with_salt(id) },
        id,
        &file,
        &sources,
        placeholder,
        &mut reporter,
    );
    ineffective::check_move(&compiled, scope.terms.meter.get_capacity(), &mut reporter);
    (Arc::new(compiled), reporter.found)
}

/// Stands in for a move that cannot be read, so that those which name it still work.
pub(super) fn broken(scope: Scope, id: &str, layer: Layer) -> Arc<Move> {
    let file = Arc::new(MoveFile {
        frames: vec![FrameDef { ticks: 1, ..FrameDef::default() }],
        ..MoveFile::default()
    });
    let scope = Scope { own: Some(&file), ..scope };
    Arc::new(Move { broken: true, ..build(scope, id, &file, &[layer.file], false, &mut Reporter::new([])) })
}

fn is_within_limits(file: &MoveFile, reporter: &mut Reporter) -> bool {
    let sizes = [
        ("frames", file.frames.len(), limits::FRAMES),
        ("hits", file.hits.len(), limits::HITS),
        ("cancels", file.cancels.len(), limits::CANCELS),
        ("variables", file.variables.len(), limits::MOVE_VARIABLES),
        ("input", file.input.len(), limits::BUTTONS),
    ];
    reporter.require(
        !file.frames.is_empty(),
        Key::Top,
        "a move needs a frame",
        "add a [[frames]] table with its `ticks`",
    ) && sizes.into_iter().all(|(what, count, limit)| reporter.at_most(Key::top(what), what, count, limit))
}

fn build(
    scope: Scope,
    id: &str,
    file: &Arc<MoveFile>,
    sources: &[&File],
    placeholder: bool,
    reporter: &mut Reporter,
) -> Move {
    let commands = commands(scope, file, reporter);
    let stance = file.stance.unwrap_or_else(|| commands.first().map_or(Stance::Stand, usual_stance));
    let class = file
        .class
        .as_ref()
        .and_then(|class| reporter.position(Key::top("class"), "class", class, scope.terms.classes));
    let mut frames = frames::compile(scope, file, stance, placeholder, reporter);
    let (list, table) = (Key::top("cancels"), Key::top("hits"));
    let cancels = file.cancels.iter().enumerate();
    let cancels = cancels
        .map(|(index, def)| cancel(scope, list.item(index), index, def, class, &mut frames, reporter))
        .collect();
    if let Some(armor) = &file.armor {
        let during =
            armor.during.as_ref().map(|it| scope.window(Key::top("armor").field("during"), it, reporter));
        let by_frames = during.as_ref().is_none_or(|(_, last)| last.is_none());
        reporter.require(
            by_frames,
            Key::top("armor").field("during"),
            "armor covers whole frames",
            "use phases or labels",
        );
        for (index, frame) in frames.iter_mut().enumerate() {
            frame.armored = during.as_ref().is_none_or(|(inside, _)| inside[index]);
        }
    }
    let on_enter = [
        file.velocity.as_ref().map(|it| Action::Velocity(scope.values(Key::top("velocity"), it, reporter))),
        file.gravity.as_ref().map(|it| Action::Gravity(scope.value(Key::top("gravity"), it, reporter))),
    ];
    for (name, action) in ["velocity", "gravity"].into_iter().zip(&on_enter) {
        action.iter().for_each(|action| ineffective::check_action(Key::top(name), action, reporter));
    }
    let spawns = frames.iter().flat_map(|frame| &frame.actions).filter_map(|action| match action {
        Action::Spawn { starts, .. } => Some(*starts),
        _ => None,
    });
    let held = !file.while_held || !file.input.is_empty();
    reporter.require(
        held,
        Key::top("while_held"),
        "there is no input to hold",
        "add `input`, or use a rule with `held`",
    );
    let pace = file.pace.map(|it| it.0).filter(|&pace| {
        reporter.require(
            pace > Fix::ZERO,
            Key::top("pace"),
            "a pace is above 0",
            "give the usual speed of the walk",
        )
    });
    Move {
        id: id.into(),
        file: Cosmetic(file.clone()),
        sources: Cosmetic(sources.iter().map(|source| source.path.to_string()).collect()),
        texts: Cosmetic(sources.iter().filter_map(|source| source.text().cloned()).collect()),
        broken: false,
        commands,
        class: class.map_or(0, |index| 1 << index),
        stance,
        requires: scope.condition(Key::top("requires"), &file.requires, reporter),
        cost: file.cost,
        gain: file.gain,
        movement: file.movement,
        free: file.free,
        while_held: file.while_held && held,
        keep_velocity: file.keep_velocity.unwrap_or(stance == Stance::Air),
        throw_immune: file.throw_immune,
        pace,
        ending: ending(scope, file, reporter),
        next: scope.optional_move(Key::top("next"), &file.next, reporter),
        land: scope.optional_move(Key::top("land"), &file.land, reporter),
        ticks: frames.iter().map(|frame| frame.ticks.to_num::<u32>()).sum(),
        on_enter: on_enter.into_iter().flatten().collect(),
        spawns: spawns.collect(),
        hits: file
            .hits
            .iter()
            .map(|(name, def)| hits::compile(scope, table.field(name), def, file, reporter))
            .collect(),
        strikes: frames.iter().any(|frame| frame.kinds & BoxKind::STRIKES != 0),
        cancels,
        armor_hits: file.armor.as_ref().map_or(0, |armor| armor.hits),
        parry: parry(scope, file, reporter),
        spawned: spawned(scope, file, reporter),
        variables: scope.variables(&file.variables, reporter),
        rules: scope.compile_rules(Key::top("rules"), &file.rules, reporter).into(),
        frames: frames.into(),
    }
}

fn commands(scope: Scope, file: &MoveFile, reporter: &mut Reporter) -> Vec<Command> {
    let parsed = file.input.iter().enumerate().filter_map(|(index, text)| {
        let refuse = |error| {
            let fix = match error {
                NotationError::UnknownButton(_) => {
                    format!("the buttons are {}", scope.terms.notation.buttons.join(", "))
                }
                _ => "write numpad notation, such as 5A, j.2C, 236A or [4]6A".into(),
            };
            reporter.error(Key::top("input").item(index), error.to_string(), fix);
        };
        scope.terms.notation.parse(text).map_err(refuse).ok()
    });
    parsed.collect()
}

fn usual_stance(command: &Command) -> Stance {
    let only_down = (4..=9).all(|direction| !command.direction.contains(direction));
    match command {
        Command { in_air: true, .. } => Stance::Air,
        Command { motion: None, direction, .. } if only_down && *direction != Directions::default() => {
            Stance::Crouch
        }
        _ => Stance::Stand,
    }
}

fn ending(scope: Scope, file: &MoveFile, reporter: &mut Reporter) -> Ending {
    let from = match &file.repeat {
        Some(Repeat::Whole(true)) => Some(0),
        Some(Repeat::From(label)) => scope.first_frame(Key::top("loop"), label, reporter),
        Some(Repeat::Whole(false)) | None => None,
    };
    let fix = "remove one, or set it to false";
    reporter.require(
        from.is_none() || !file.hold_last,
        Key::top("hold_last"),
        "a move either loops or holds its last frame",
        fix,
    );
    from.map_or(if file.hold_last { Ending::Hold } else { Ending::Finish }, Ending::LoopFrom)
}

fn cancel(
    scope: Scope,
    key: Key,
    index: usize,
    def: &CancelDef,
    class: Option<usize>,
    frames: &mut [Frame],
    reporter: &mut Reporter,
) -> Cancel {
    let all_classes = scope.terms.classes;
    let (mut classes, mut moves) = (0, Vec::new());
    for (place, name) in def.into.iter().flat_map(|names| names.iter().enumerate()) {
        match (all_classes.iter().position(|class| class == name), scope.find_move(name)) {
            (Some(class), _) => classes |= 1 << class,
            (None, Some(id)) => moves.push(id),
            (None, None) if scope.is_removed(name) => {}
            (None, None) => {
                let known = all_classes.iter().chain(scope.move_ids).map(String::as_str);
                reporter.unknown(key.field("into").item(place), "move or class", name, known);
            }
        }
    }
    if def.into.is_none() {
        classes = class.map_or(u32::MAX, |own| u32::MAX << own << 1);
    }
    moves.sort();
    moves.dedup();
    let during = def.during.as_ref().map(|window| scope.window(key.field("during"), window, reporter));
    for (place, frame) in frames.iter_mut().enumerate() {
        frame.cancels |= u32::from(during.as_ref().is_none_or(|(inside, _)| inside[place])) << index;
    }
    let on = match &def.on {
        None => CancelOn::bits([CancelOn::Hit, CancelOn::Block]),
        Some(on) if on.contains(&CancelOn::Always) => u32::MAX,
        Some(on) => CancelOn::bits(on.iter().copied()),
    };
    Cancel {
        classes,
        moves: moves.into(),
        on,
        last_ticks: during.and_then(|(_, last)| last),
        condition: scope.condition(key.field("if"), &def.condition, reporter),
    }
}

fn parry(scope: Scope, file: &MoveFile, reporter: &mut Reporter) -> Parry {
    let def = file.parry.clone().unwrap_or_default();
    Parry {
        goto: scope.optional_move(Key::top("parry").field("goto"), &def.goto, reporter),
        catches: def.catches.map_or(!Guard::Unblockable.bit(), |guards| Guard::bits(guards.0)),
        hitstop: def.hitstop,
        advantage: def.advantage,
    }
}

fn spawned(scope: Scope, file: &MoveFile, reporter: &mut Reporter) -> Option<Spawned> {
    let (def, key) = (file.spawned.as_ref()?, Key::top("spawned"));
    reporter.require(
        file.input.is_empty(),
        Key::top("input"),
        "a spawned move has no input",
        "put the input on the move that spawns it",
    );
    reporter.require(
        def.durability != Some(0),
        key.field("durability"),
        "it would be spent from the start",
        "write 1 or more",
    );
    Some(Spawned {
        durability: def.durability,
        lifetime: def.lifetime,
        limit: def.limit,
        spent: scope.optional_move(key.field("spent"), &def.spent, reporter),
        follow: def.follow,
        behind: Cosmetic(def.behind),
    })
}
