//! Edits of frames. A sprite and the boxes that are reached carry on from frame to frame, so each
//! edit restates them wherever another frame would otherwise change.

use super::draft::{Draft, fit_sprites};
use super::{Document, KeyPath, MoveRef, Subject, names};
use anyhow::{Context, Result, ensure};
use kumite_engine::data::{Area, BoxKind, MoveFile};
use kumite_engine::rules::{Fighter, Move};
use std::ops::RangeInclusive;
use toml::{Table, Value};

const NEW_HIT_DAMAGE: i64 = 50;

/// The keys that carry on, as they stand before a move's first frame.
fn at_start(fighter: &Fighter, compiled: &Move) -> Result<Table> {
    let own = fighter.file.boxes.get(&compiled.stance).filter(|_| compiled.spawned.is_none());
    let mut carried = Table::try_from(own.cloned().unwrap_or_default())?;
    carried.insert(BoxKind::ProjectileHurt.word().into(), Value::Array(Vec::new()));
    let resting = fighter.art.sheets.keys().next().filter(|_| compiled.spawned.is_none());
    carried.insert("sprite".into(), resting.map_or("none", String::as_str).into());
    Ok(carried)
}

fn take_on(carried: &mut Table, frame: &Value) {
    for (key, value) in carried.iter_mut() {
        frame.get(key).into_iter().for_each(|stated| value.clone_from(stated));
    }
}

/// A move's frames as written, and for each the keys that carry on as it has them.
struct Written {
    start: Table,
    frames: Vec<Value>,
    carried: Vec<Table>,
}

impl Written {
    fn of(draft: &Draft, moved: &MoveRef) -> Result<Self> {
        let ((fighter, compiled), layers) = (draft.compiled(moved)?, draft.layers(&moved.into())?);
        let mut frames = layers.merged.get("frames").and_then(Value::as_array).cloned().unwrap_or_default();
        if !layers.own.contains_key("frames") {
            fit_sprites(fighter, compiled, &mut frames);
        }
        let start = at_start(fighter, compiled)?;
        let mut running = start.clone();
        let carried = frames.iter().map(|frame| {
            take_on(&mut running, frame);
            running.clone()
        });
        Ok(Self { carried: carried.collect(), start, frames })
    }

    fn has(&self, frames: &RangeInclusive<usize>) -> Result<()> {
        ensure!(!frames.is_empty() && *frames.end() < self.frames.len(), "that frame is no longer there");
        Ok(())
    }

    /// Writes whatever the move's frames now need in order to have what `carried` says.
    fn restate(self, draft: &mut Draft, moved: &MoveRef) -> Result<()> {
        let (now, mut running) = (Self::of(draft, moved)?, self.start);
        let mut missing = Vec::new();
        for (index, (frame, wanted)) in now.frames.iter().zip(self.carried).enumerate() {
            take_on(&mut running, frame);
            missing.extend(
                wanted
                    .iter()
                    .filter(|&(key, value)| running[key] != *value)
                    .map(|(key, value)| (KeyPath::frame(index, key), value.clone())),
            );
            running = wanted;
        }
        if missing.is_empty() {
            return Ok(());
        }
        draft.change_list(&moved.into(), &KeyPath::of("frames"), |text| {
            missing.iter().try_for_each(|(key, value)| text.set(key, value))
        })
    }
}

/// Frames with all that they inherit written in, ready to be inserted anywhere.
pub fn copy_frames(
    document: &Document,
    moved: &MoveRef,
    frames: RangeInclusive<usize>,
) -> Result<Vec<Table>> {
    let written = Written::of(&document.draft(), moved)?;
    written.has(&frames)?;
    let whole = frames.map(|index| {
        let mut frame = written.frames[index].as_table().cloned().unwrap_or_default();
        frame.extend(written.carried[index].clone());
        frame.remove("label");
        frame
    });
    Ok(whole.collect())
}

pub(super) fn set_sprite(draft: &mut Draft, moved: &MoveRef, frame: usize, sprite: &str) -> Result<()> {
    let mut written = Written::of(draft, moved)?;
    written.has(&(frame..=frame))?;
    written.carried[frame]["sprite"] = sprite.into();
    written.restate(draft, moved)
}

/// `each` has the boxes of one frame after another, from `first`.
pub(super) fn set_boxes(
    draft: &mut Draft,
    moved: &MoveRef,
    first: usize,
    kind: BoxKind,
    each: &[Vec<Area>],
) -> Result<()> {
    let (mut written, subject) = (Written::of(draft, moved)?, Subject::from(moved));
    written.has(&(first..=first + each.len().saturating_sub(1)))?;
    if !kind.reaches_out() {
        for (carried, boxes) in written.carried[first..].iter_mut().zip(each) {
            carried[kind.word()] = Value::try_from(boxes)?;
        }
        return written.restate(draft, moved);
    }
    let mut drawn = Vec::new();
    for (frame, boxes) in (first..).zip(each) {
        let key = KeyPath::frame(frame, kind.word());
        if boxes.is_empty() {
            draft.unset(&subject, &key)?;
        } else {
            draft.set(&subject, &key, boxes)?;
            drawn.push(frame);
        }
    }
    name_hits(draft, moved, drawn)
}

fn has_hitting_box(file: &MoveFile, frame: usize) -> bool {
    let hitting = BoxKind::ALL.iter().filter(|kind| kind.bit() & BoxKind::HITTING != 0);
    hitting.filter_map(|&kind| file.frames[frame].boxes(kind)).any(|boxes| !boxes.is_empty())
}

/// Makes sure that each of these frames whose boxes hit carries one of the move's hits: its neighbour's, or a new one.
fn name_hits(draft: &mut Draft, moved: &MoveRef, frames: impl IntoIterator<Item = usize>) -> Result<()> {
    let mut file = draft.move_file(moved)?;
    for frame in frames {
        let named = file.frames[frame].hit.as_ref();
        if named.is_some_and(|name| file.hits.contains_key(name))
            || named.is_none() && (file.hits.len() == 1 || !has_hitting_box(&file, frame))
        {
            continue;
        }
        let earlier = file.frames[..frame].iter().rev().find_map(|it| it.hit.as_ref());
        let name = earlier.or(file.hits.keys().next()).map_or("main".into(), String::clone);
        if !file.hits.contains_key(&name) {
            add_hit(draft, moved, &name)?;
            file = draft.move_file(moved)?;
        }
        draft.set(&moved.into(), &KeyPath::frame(frame, "hit"), &name)?;
        file.frames[frame].hit = Some(name);
    }
    Ok(())
}

pub(super) fn add_hit(draft: &mut Draft, moved: &MoveRef, name: &str) -> Result<()> {
    let (file, subject) = (draft.move_file(moved)?, Subject::from(moved));
    ensure!(!file.hits.contains_key(name), "the move already has a hit `{name}`");
    if let Some(only) = file.hits.keys().next().filter(|_| file.hits.len() == 1) {
        for frame in (0..file.frames.len())
            .filter(|&frame| file.frames[frame].hit.is_none() && has_hitting_box(&file, frame))
        {
            draft.set(&subject, &KeyPath::frame(frame, "hit"), only)?;
        }
    }
    draft.set(&subject, &KeyPath::of("hits").field(name).field("damage"), NEW_HIT_DAMAGE)
}

pub(super) fn insert(draft: &mut Draft, moved: &MoveRef, at: usize, frames: &[Table]) -> Result<()> {
    let (mut written, list) = (Written::of(draft, moved)?, KeyPath::of("frames"));
    let at = at.min(written.frames.len());
    for (index, frame) in (at..).zip(frames) {
        let mut carried =
            index.checked_sub(1).map_or(&written.start, |before| &written.carried[before]).clone();
        // A sprite is always named; boxes only where they differ from the frame before.
        let mut stated = frame.clone();
        stated.retain(|key, value| key == "sprite" || carried.get(key) != Some(value));
        let stated = Value::Table(stated);
        take_on(&mut carried, &stated);
        written.carried.insert(index, carried);
        draft.change_list(&moved.into(), &list, |text| text.insert(&list, index, &stated))?;
    }
    written.restate(draft, moved)?;
    name_hits(draft, moved, at..at + frames.len())
}

pub(super) fn delete(draft: &mut Draft, moved: &MoveRef, frames: RangeInclusive<usize>) -> Result<()> {
    let (mut written, list) = (Written::of(draft, moved)?, KeyPath::of("frames"));
    written.has(&frames)?;
    ensure!(frames.clone().count() < written.frames.len(), "a move needs at least one frame");
    let merged = draft.layers(&moved.into())?.merged;
    let mut labels = written.frames[frames.clone()].iter().filter_map(|frame| frame.get("label")?.as_str());
    if let Some(label) = labels.find(|label| !names::uses_of_label(&merged, label).is_empty()) {
        anyhow::bail!(
            "a cancel, loop or rule points to this frame's label `{label}`: point it elsewhere first"
        );
    }
    written.carried.drain(frames.clone());
    draft.change_list(&moved.into(), &list, |text| {
        frames.rev().try_for_each(|frame| text.remove(&list, frame))
    })?;
    written.restate(draft, moved)
}

pub(super) fn reorder(draft: &mut Draft, moved: &MoveRef, from: usize, to: usize) -> Result<()> {
    let (mut written, list) = (Written::of(draft, moved)?, KeyPath::of("frames"));
    written.has(&(from.min(to)..=from.max(to))).context("cannot reorder")?;
    let carried = written.carried.remove(from);
    written.carried.insert(to, carried);
    draft.change_list(&moved.into(), &list, |text| text.reorder(&list, from, to))?;
    written.restate(draft, moved)
}
