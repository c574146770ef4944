//! Seeded runs of edits on hand-written, starter and inherited moves.

use crate::support::{HEAVY_PATH, scratch_game, write};
use fastrand::Rng;
use kumite::document::{Document, Edit, Figure, KeyPath, MoveEdit, MoveRef, Subject, Template, copy_frames};
use kumite_engine::data::{Area, BoxKind, Decimal, Exactly, Phase};
use kumite_engine::{Fix, Game};
use std::collections::BTreeMap;

const SEEDS: u64 = 6;
const EDITS: usize = 40;

/// All that a frame has, with ids turned back into names.
fn frames_of(game: &Game, moved: &MoveRef) -> Vec<String> {
    let (_, shown) = moved.compiled(game).unwrap();
    let described = shown.frames.iter().map(|frame| {
        let hit = frame.hit.map(|hit| shown.file.hits.keys()[hit.index()].clone());
        format!("{:?} {:?} {:?} {:?} {hit:?}", frame.ticks, frame.phase, *frame.picture, frame.boxes)
    });
    described.collect()
}

/// An edit, and for each frame afterwards the frame before that it must equal, where one must.
fn any_edit(chance: &mut Rng, document: &Document, moved: &MoveRef) -> (Edit, Vec<Option<usize>>) {
    let count = moved.compiled(document.game()).unwrap().1.frames.len();
    let (frame, other) = (chance.usize(..count), chance.usize(..count));
    let frames = frame.min(other)..=frame.max(other);
    let mut kept: Vec<Option<usize>> = (0..count).map(Some).collect();
    let mut area = || -> Area {
        Exactly(
            [chance.i32(-30..30), chance.i32(0..60), chance.i32(1..50), chance.i32(1..50)]
                .map(|it| Decimal(Fix::from_num(it))),
        )
    };
    let boxes = [area(), area()];
    let edit = match chance.u8(..11) {
        0..=2 => {
            kept[frames.clone()].fill(None);
            MoveEdit::Boxes {
                frames,
                kind: *chance.choice(BoxKind::ALL).unwrap(),
                boxes: boxes[..chance.usize(..=2)].into(),
            }
        }
        3 => {
            kept[frame] = None;
            MoveEdit::Sprite { frame, sprite: format!("walk:{}", chance.usize(..8)) }
        }
        4 => {
            kept[frames.clone()].fill(None);
            MoveEdit::Phase { frames, phase: Phase::ALL.get(chance.usize(..4)).copied() }
        }
        5 => {
            let at = chance.usize(..=count);
            kept.splice(at..at, frames.clone().map(Some));
            MoveEdit::InsertFrames { at, frames: copy_frames(document, moved, frames).unwrap() }
        }
        6 => {
            kept.drain(frames.clone());
            MoveEdit::DeleteFrames(frames)
        }
        7 => {
            let taken = kept.remove(frame);
            kept.insert(other, taken);
            MoveEdit::MoveFrame { from: frame, to: other }
        }
        8 => MoveEdit::AddHit(format!("hit_{}", chance.u8(..))),
        9 => MoveEdit::Label { frame, label: chance.bool().then(|| format!("label_{}", chance.u16(..))) },
        _ => {
            kept.fill(None);
            MoveEdit::Measure(
                *chance.choice(&[Figure::Startup, Figure::Recovery, Figure::OnBlock]).unwrap(),
                chance.i32(2..20),
            )
        }
    };
    (Edit::Move(moved.clone(), edit), kept)
}

fn any_wider_edit(chance: &mut Rng, moved: &MoveRef) -> Edit {
    let (subject, list, id) =
        (Subject::from(moved), KeyPath::of("cancels"), format!("made_{}", chance.u16(..)));
    match chance.u8(..6) {
        0 => Edit::Insert {
            subject,
            list,
            index: chance.usize(..3),
            value: toml::toml! { on = "always" }.into(),
        },
        1 => Edit::Remove { subject, list, index: chance.usize(..2) },
        2 => Edit::set(
            Subject::Fighter(moved.fighter.clone()),
            KeyPath::of("constants").field("walk_speed"),
            chance.f64() * 4.0,
        ),
        3 => Edit::DuplicateMove { from: moved.clone(), to: MoveRef::new(&moved.fighter, &id) },
        4 => Edit::Unset { subject, key: KeyPath::of("name") },
        _ => {
            let template = *chance.choice(&Template::ALL).unwrap();
            Edit::NewMove {
                made: MoveRef::new(&moved.fighter, &id),
                template,
                input: "2146A".into(),
                cells: None,
            }
        }
    }
}

fn files_on_disk(document: &Document) -> BTreeMap<String, Vec<u8>> {
    let folder = document.loader().folder();
    folder
        .files_below("")
        .filter(|path| path.ends_with(".toml"))
        .map(|path| (path.clone(), folder.read(&path).unwrap()))
        .collect()
}

#[test]
fn edits_spare_other_frames_reload_as_shown_and_undo_to_the_same_bytes() {
    let game = scratch_game();
    for unused in ["mira", "bruno", "suzu"] {
        std::fs::remove_dir_all(game.path().join("characters").join(unused)).unwrap();
    }
    let inline = "\u{feff}input = '6A'\r\nframes = [\r\n  { ticks = 2, hurt = [] }, # unseen\r\n  { ticks = 3, sprite = 'run:1' },\r\n  { ticks = 4 },\r\n]\r\n";
    write(game.path(), "characters/probe/moves/inline.toml", inline);
    let subjects = [
        ("probe", "heavy"),
        ("probe", "inline"),
        ("probe", "run"),
        ("kai", "uppercut"),
        ("kai", "hop_up"),
        ("kai", "fireball"),
    ];
    let mut made = 0;
    for seed in 0..SEEDS {
        let (mut chance, mut document) = (Rng::with_seed(seed), Document::open(game.path()).unwrap());
        let original = files_on_disk(&document);
        let (fighter, id) = subjects[seed as usize % subjects.len()];
        let moved = MoveRef::new(fighter, id);
        for _ in 0..EDITS {
            let before = frames_of(document.game(), &moved);
            let all = || (0..before.len()).map(Some).collect();
            let (edit, kept) = if chance.u8(..5) == 0 {
                (any_wider_edit(&mut chance, &moved), all())
            } else {
                any_edit(&mut chance, &document, &moved)
            };
            let kept = if document.apply(&edit).inspect(|()| made += 1).is_ok() { kept } else { all() };
            let expected: Vec<Option<&String>> =
                kept.iter().map(|index| index.map(|index| &before[index])).collect();
            let after = frames_of(document.game(), &moved);
            assert_eq!(after.len(), expected.len(), "seed {seed}: {edit:?}");
            assert!(
                after.iter().zip(expected).all(|(is, was)| was.is_none_or(|was| was == is)),
                "seed {seed}: {edit:?}\n{before:#?}\n{after:#?}"
            );
            assert_eq!(
                document.game().errors().next().map(ToString::to_string),
                None,
                "seed {seed}: {edit:?}"
            );
            document.save().unwrap();
            let reopened = Document::open(game.path()).unwrap();
            let fingerprint =
                |document: &Document| document.game().versus([fighter; 2], None).unwrap().fingerprint();
            assert_eq!(
                (fingerprint(&reopened), frames_of(reopened.game(), &moved)),
                (fingerprint(&document), after),
                "seed {seed}: {edit:?}"
            );
        }
        while !document.undo().unwrap().changed_paths.is_empty() {}
        document.save().unwrap();
        assert!(files_on_disk(&document) == original, "seed {seed}");
        assert!(original.contains_key(HEAVY_PATH));
    }
    assert!(made > SEEDS as usize * EDITS * 2 / 3, "only {made} edits were accepted");
}
