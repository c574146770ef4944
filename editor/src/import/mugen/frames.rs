//! An action's elements as a move's frames.

use super::formats::air::{Action, Element};
use super::formats::sff::Key;
use super::formats::text::{Notes, number};
use super::units::{Units, decimal, point};
use kumite_engine::data::{Blend, Flip, FrameDef, HitDef, MoveFile, Phase, Repeat};
use kumite_engine::limits;
use std::collections::HashMap;

pub struct Animator {
    pub units: Units,
    /// What a frame writes to show each sprite. None if the source has no pictures at all.
    pub sprites: Option<HashMap<Key, String>>,
}

/// How long each element lasts, up to and including the first that lasts for ever, as 1.
///
/// A frame cannot last no time, so such an element takes a tick from the next that can spare one.
pub fn durations(elements: &[Element]) -> Vec<u16> {
    let mut owed = 0;
    let ticks = |element: &Element| {
        let wanted = element.ticks.unwrap_or(1).min(limits::FRAME_TICKS.into());
        let given = wanted.saturating_sub(owed).max(1);
        owed = owed + given - wanted;
        given as u16
    };
    elements.iter().map(ticks).collect()
}

impl Animator {
    /// One frame for each element. Every frame states its hurt boxes, until [`finish`] prunes them.
    pub fn frames(&self, elements: &[Element]) -> Vec<FrameDef> {
        let timed = elements.iter().zip(durations(elements)).enumerate();
        let frame = |(index, (element, ticks)): (usize, (&Element, u16))| FrameDef {
            ticks,
            until: (element.ticks.is_none() && index + 1 < elements.len()).then(|| "false".into()),
            attack: Some(self.units.areas(&element.attack)).filter(|areas| !areas.is_empty()),
            hurt: Some(self.units.areas(&element.hurt)),
            ..self.picture(element)
        };
        timed.map(frame).collect()
    }

    fn picture(&self, element: &Element) -> FrameDef {
        let named = |all: &HashMap<Key, String>| element.sprite.and_then(|key| all.get(&key).cloned());
        let [across, up] = self.units.pixel;
        let [width, height] = element.scale.unwrap_or([1.0; 2]);
        let (blend, opacity) = mixing(&element.blend);
        FrameDef {
            sprite: self.sprites.as_ref().map(|all| named(all).unwrap_or("none".into())),
            offset: (element.offset != [0.0; 2]).then(|| self.units.offset(element.offset)),
            flip: match element.flip {
                [false, false] => None,
                [true, false] => Some(Flip::X),
                [false, true] => Some(Flip::Y),
                [true, true] => Some(Flip::Both),
            },
            rotate: (element.angle != 0.0).then(|| decimal(element.angle % 360.0)),
            scale: Some([width, height * up / across]).filter(|&scale| scale != [1.0; 2]).map(point),
            blend,
            opacity: (opacity < 1.0).then(|| decimal(opacity)),
            ..FrameDef::default()
        }
    }

    /// An action as it stands, with a hit that does no damage to carry any attack boxes.
    pub fn plain_move(&self, action: &Action) -> MoveFile {
        let mut file = MoveFile { frames: self.frames(&action.elements), ..MoveFile::default() };
        if file.frames.iter().any(|frame| frame.attack.is_some()) {
            file.hits.insert("main".into(), HitDef::default());
        }
        if action.elements.last().is_some_and(|last| last.ticks.is_none()) {
            file.hold_last = true;
        } else {
            repeat_from(&mut file, action.loop_start);
        }
        file
    }

    pub fn note_losses(&self, action: &Action, notes: &mut Notes) {
        for element in &action.elements {
            let mut note = |reason: String| notes.add(&action.place.at(element.line), reason);
            if let Some(((group, image), all)) = element.sprite.zip(self.sprites.as_ref())
                && !all.contains_key(&(group, image))
            {
                note(format!("there is no sprite {group},{image}, so the frame shows nothing"));
            }
            if [&element.attack, &element.hurt]
                .iter()
                .any(|boxes| self.units.areas(boxes).len() < boxes.len())
            {
                note("a box with no area is left out".into());
            }
            if element.blend == "s" {
                note("subtractive blending: the frame is drawn half clear instead".into());
            }
            match element.ticks {
                Some(0) => note("a time of 0: the frame lasts a tick, taken from a later frame".into()),
                Some(ticks) if ticks > u32::from(limits::FRAME_TICKS) => {
                    note(format!("a frame lasts at most {} ticks", limits::FRAME_TICKS));
                }
                _ => {}
            }
        }
    }
}

/// `as128d128` weighs the sprite and what is behind it, each out of 256.
fn mixing(blend: &str) -> (Option<Blend>, f64) {
    let weights = blend.strip_prefix("as").and_then(|rest| rest.split_once('d'));
    match weights.and_then(|(source, behind)| number(source).zip(number(behind))) {
        Some((source, behind)) => {
            ((source + behind > 256.0).then_some(Blend::Add), (source / 256.0).max(0.0))
        }
        None if blend.starts_with('a') => (Some(Blend::Add), 1.0),
        None => (None, if blend == "s" { 0.5 } else { 1.0 }),
    }
}

pub fn repeat_from(file: &mut MoveFile, frame: usize) {
    file.repeat = Some(match frame {
        0 => Repeat::Whole(true),
        _ => Repeat::From(file.frames[frame].label.get_or_insert("again".into()).clone()),
    });
}

/// Gives an attack its phases, and drops what a frame would carry on from the one before anyway.
pub fn finish(file: &mut MoveFile) {
    let reaches = |frame: &FrameDef| frame.attack.is_some() || frame.throw.is_some() || frame.spawn.is_some();
    if let Some(last) = file.frames.iter().rposition(reaches) {
        for (index, frame) in file.frames.iter_mut().enumerate() {
            frame.phase = Some(match reaches(frame) {
                true => Phase::Active,
                false if index < last => Phase::Startup,
                false => Phase::Recovery,
            });
        }
    }
    let mut carried = [const { None }; 4];
    for frame in &mut file.frames {
        let stated = [&mut frame.hurt, &mut frame.projectile_hurt, &mut frame.throwable, &mut frame.push];
        for (stated, carried) in stated.into_iter().zip(&mut carried) {
            if stated == carried {
                *stated = None;
            } else if stated.is_some() {
                carried.clone_from(stated);
            }
        }
        if file.hits.len() == 1 {
            frame.hit = None;
        }
    }
}

/// For a move of a projectile, whose boxes are of other kinds than a fighter's.
pub fn as_projectile(frames: &mut [FrameDef]) {
    for frame in frames {
        // An empty list says that the frame is harmless on purpose.
        frame.projectile = Some(frame.attack.take().unwrap_or_default());
        let hurt = frame.hurt.take().filter(|areas| !areas.is_empty());
        frame.projectile_hurt = Some(hurt.or(frame.projectile.clone()).unwrap_or_default());
        (frame.throwable, frame.push, frame.pursuit) = (None, None, None);
    }
}
