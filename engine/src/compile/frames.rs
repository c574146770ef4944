//! A move's frames, with what each inherits from those before it filled in.

use super::reporter::{Key, Reporter};
use super::scope::Scope;
use super::{actions, art, ineffective};
use crate::data::{Area, BoxKind, CueDef, FrameDef, GrabKind, MoveFile, Phase, Stance, Window};
use crate::limits;
use crate::rules::{Action, Cosmetic, Frame, HitId, Picture};
use crate::units::{Fix, Rect, Vec2};

/// What a range throw reaches, as far as boxes can tell: further than two bodies can be apart.
const EVERYWHERE: Rect = {
    let (least, most) =
        (Fix::const_from_int(-5 * limits::DISTANCE), Fix::const_from_int(5 * limits::DISTANCE));
    Rect { min: Vec2 { x: least, y: least }, max: Vec2 { x: most, y: most } }
};

/// For each frame, whether it is in the window. A name that no frame has adds none.
pub fn frames_in(frames: &[FrameDef], during: &Window) -> Vec<bool> {
    window(Key::Top, frames, during, &mut Reporter::new([])).0
}

pub(super) fn window(
    key: Key,
    frames: &[FrameDef],
    window: &Window,
    reporter: &mut Reporter,
) -> (Vec<bool>, Option<u16>) {
    let mut named = |name: &str| {
        let has = |frame: &FrameDef| {
            frame.label.as_deref() == Some(name) || frame.phase.is_some_and(|it| it.word() == name)
        };
        let inside: Vec<bool> = frames.iter().map(has).collect();
        if inside.contains(&true) {
        } else if Phase::ALL.iter().any(|phase| phase.word() == name) {
            reporter.warn(
                key,
                format!("no frame is in the `{name}` phase"),
                format!("give one `phase = \"{name}\"`"),
            );
        } else {
            let labels = frames.iter().filter_map(|frame| frame.label.as_deref());
            reporter.unknown(
                key,
                "phase or label",
                name,
                labels.chain(Phase::ALL.iter().map(|it| it.word())),
            );
        }
        inside
    };
    match window {
        Window::Named(names) => {
            let mut inside = vec![false; frames.len()];
            for name in names.iter().take(limits::FRAMES) {
                inside.iter_mut().zip(named(name)).for_each(|(inside, has)| *inside |= has);
            }
            (inside, None)
        }
        Window::Span(span) => {
            let first = span.from.as_deref().map_or(Some(0), |name| named(name).iter().position(|&has| has));
            let last =
                span.to.as_deref().map_or(Some(usize::MAX), |name| named(name).iter().rposition(|&has| has));
            let run = first.zip(last).map(|(first, last)| first..=last);
            if run.as_ref().is_some_and(|run| run.is_empty()) {
                reporter.warn(key, "this window ends before it begins", "swap `from` and `to`");
            }
            (
                (0..frames.len()).map(|index| run.as_ref().is_some_and(|run| run.contains(&index))).collect(),
                span.last,
            )
        }
    }
}

pub(super) fn check_areas(key: Key, areas: &[Area], reporter: &mut Reporter) {
    reporter.at_most(key, "boxes", areas.len(), limits::BOXES);
    for (index, area) in areas.iter().enumerate() {
        let fix = "write [back edge, bottom edge, width, height], with the last two above 0";
        reporter.require(area.0[2].0 > 0 && area.0[3].0 > 0, key.item(index), "this box has no area", fix);
    }
}

pub(super) fn compile(
    scope: Scope,
    file: &MoveFile,
    stance: Stance,
    placeholder: bool,
    reporter: &mut Reporter,
) -> Vec<Frame> {
    let mut carried: [&[Area]; BoxKind::COUNT] = Default::default();
    if let Some(own) = scope.header.file.boxes.get(&stance).filter(|_| file.spawned.is_none()) {
        carried[BoxKind::Hurt as usize] = &own.hurt;
        carried[BoxKind::Throwable as usize] = &own.throwable;
        carried[BoxKind::Juggle as usize] = &own.juggle;
        carried[BoxKind::Push as usize] = &own.push;
    }
    let list = Key::top("frames");
    let (mut sprite, mut start) = (None, 0);
    let mut frames: Vec<Frame> = Vec::with_capacity(file.frames.len());
    for (index, def) in file.frames.iter().enumerate() {
        let key = list.item(index);
        check(key, def, &file.frames[..index], reporter);
        let mut boxes = Vec::new();
        for &kind in BoxKind::ALL {
            let stated =
                def.boxes(kind).inspect(|areas| check_areas(key.field(kind.word()), areas, reporter));
            let areas = stated.unwrap_or(if kind.reaches_out() { &[] } else { carried[kind as usize] });
            carried[kind as usize] = areas;
            let solid = areas.iter().take(limits::BOXES).filter(|area| area.0[2].0 > 0 && area.0[3].0 > 0);
            boxes.extend(solid.map(|area| (kind, area.rect())));
        }
        match &def.sprite {
            Some(name) => {
                sprite = scope.header.sprites.picture(key.field("sprite"), name, placeholder, reporter)
            }
            // There is no earlier frame, so "as it was" is how the fighter stands.
            None if index == 0 && file.spawned.is_none() => sprite = scope.header.sprites.resting(),
            None => {}
        }
        let kinds = BoxKind::bits(boxes.iter().map(|&(kind, _)| kind));
        let hit = carried_hit(scope, key, def, file, kinds, reporter);
        let ranged = hit
            .and_then(|hit| file.hits[hit.index()].grab.as_ref())
            .is_some_and(|it| it.kind == GrabKind::Range);
        let ticks = def.ticks.clamp(1, limits::FRAME_TICKS);
        let sound = def.sound.clone().map(|sound| (key, CueDef { sound: Some(sound), ..CueDef::default() }));
        let cues = sound.into_iter().chain(def.cue.clone().map(|cue| (key.field("cue"), cue)));
        let around = |wanted: u32| {
            boxes
                .iter()
                .filter(|(kind, _)| kind.bit() & wanted != 0)
                .map(|&(_, rect)| rect)
                .reduce(Rect::union)
        };
        frames.push(Frame {
            ticks: Fix::from_num(ticks),
            start,
            phase: def.phase,
            attacking: false,
            armored: false,
            kinds,
            cancels: 0,
            reaches_out: kinds & BoxKind::REACHING != 0 || ranged,
            hit,
            push: around(BoxKind::Push.bit()),
            extents: Cosmetic([
                if ranged { EVERYWHERE } else { around(BoxKind::REACHING).unwrap_or_default() },
                around(!BoxKind::REACHING).unwrap_or_default(),
            ]),
            boxes: boxes.into(),
            until: scope.condition(key.field("until"), &def.until, reporter).map(Box::new),
            actions: entry_actions(scope, key, def, reporter),
            picture: Cosmetic(sprite.map(|sprite| picture(sprite, def))),
            cues: Cosmetic(cues.map(|(key, cue)| scope.staged(key, &cue, reporter)).collect()),
        });
        start += u32::from(ticks);
    }
    let threatens = |frame: &Frame| frame.reaches_out && frame.hit.is_some();
    let spawns = file.frames.iter().any(|frame| frame.spawn.is_some());
    let last = frames.iter().rposition(threatens);
    for (index, frame) in frames.iter_mut().enumerate() {
        frame.attacking = match frame.phase {
            Some(phase) => phase != Phase::Recovery && (last.is_some() || spawns),
            None => Some(index) <= last,
        };
    }
    frames
}

fn check(key: Key, def: &FrameDef, earlier: &[FrameDef], reporter: &mut Reporter) {
    if !(1..=limits::FRAME_TICKS).contains(&def.ticks) {
        let message = format!("a frame lasts from 1 to {} ticks", limits::FRAME_TICKS);
        reporter.error(key.field("ticks"), message, "change the number, or remove the frame");
    }
    if let Some(label) = &def.label
        && (Phase::ALL.iter().any(|it| it.word() == label) || earlier.iter().any(|it| it.label == def.label))
    {
        reporter.error(
            key.field("label"),
            format!("`{label}` already names a phase or another frame"),
            "choose another label",
        );
    }
    let one_hit = def.pummel.is_none() || def.release.is_none();
    reporter.require(
        one_hit,
        key.field("pummel"),
        "a frame deals one hit to a held victim",
        "pummel on an earlier frame",
    );
    if let Some(phase) = def.phase.filter(|&phase| phase != Phase::Active)
        && let Some(kind) = BoxKind::ALL
            .iter()
            .find(|&&it| it.bit() & BoxKind::HITTING != 0 && def.boxes(it).is_some_and(|it| !it.is_empty()))
    {
        let message =
            format!("this {} box is on a {} frame, and hits all the same", kind.word(), phase.word());
        reporter.warn(key.field(kind.word()), message, "make the frame active, or move the box");
    }
}

fn carried_hit(
    scope: Scope,
    key: Key,
    def: &FrameDef,
    file: &MoveFile,
    kinds: u32,
    reporter: &mut Reporter,
) -> Option<HitId> {
    match (&def.hit, file.hits.len()) {
        (Some(name), _) => scope.hit(key.field("hit"), name, reporter),
        _ if kinds & BoxKind::HITTING == 0 => None,
        (None, 1) => Some(HitId(0)),
        (None, 0) => {
            reporter.error(
                key,
                "this frame has boxes that hit, but the move has no hit",
                "add a table such as [hits.main] with its `damage`",
            );
            None
        }
        (None, _) => {
            reporter.error(
                key,
                "the move has several hits, and this frame names none",
                "add `hit = \"...\"`",
            );
            None
        }
    }
}

fn picture(sprite: Picture, def: &FrameDef) -> Picture {
    Picture {
        blend: def.blend.unwrap_or_default(),
        opacity: def.opacity.map_or(1.0, |opacity| opacity.to_f32().clamp(0.0, 1.0)),
        ..art::transformed(sprite, def.offset, def.flip, def.rotate, def.scale)
    }
}

fn entry_actions(scope: Scope, key: Key, def: &FrameDef, reporter: &mut Reporter) -> Box<[Action]> {
    let actions = [
        def.step.as_ref().map(|it| Action::Step(scope.values(key.field("step"), it, reporter))),
        def.velocity.as_ref().map(|it| Action::Velocity(scope.values(key.field("velocity"), it, reporter))),
        def.acceleration
            .as_ref()
            .map(|it| Action::Acceleration(scope.values(key.field("acceleration"), it, reporter))),
        def.friction.as_ref().map(|it| Action::Friction(scope.value(key.field("friction"), it, reporter))),
        def.gravity.as_ref().map(|it| Action::Gravity(scope.value(key.field("gravity"), it, reporter))),
        def.spawn.as_ref().and_then(|it| scope.spawn(key.field("spawn"), it, reporter)),
        def.hold.as_ref().map(|it| scope.hold(key.field("hold"), it, reporter)),
        def.pummel.as_ref().and_then(|it| scope.deal(key.field("pummel"), it, false, reporter)),
        def.release.as_ref().and_then(|it| scope.deal(key.field("release"), it, true, reporter)),
        def.freeze.map(|ticks| actions::freeze(key.field("freeze"), ticks, reporter)),
    ];
    for (name, action) in
        ["step", "velocity", "acceleration", "friction", "gravity", "spawn"].into_iter().zip(&actions)
    {
        action.iter().for_each(|action| ineffective::check_action(key.field(name), action, reporter));
    }
    actions.into_iter().flatten().collect()
}
