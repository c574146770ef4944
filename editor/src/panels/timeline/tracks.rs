//! What happens on which frames: hits, cancels, motion, sounds and rules.

use crate::document::KeyPath;
use egui::Color32;
use kumite_engine::compile::frames_in;
use kumite_engine::data::{FrameDef, Window};
use kumite_engine::rules::Move;
use std::ops::Range;

pub struct Track {
    pub name: &'static str,
    pub color: Color32,
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub ticks: Range<u32>,
    pub text: String,
    /// Where it is written.
    pub key: KeyPath,
}

/// The ticks of each run of frames that are alike and have something, with its first frame.
fn runs<T: PartialEq>(shown: &Move, of: impl Fn(usize) -> Option<T>) -> Vec<(Range<u32>, usize, T)> {
    let mut runs: Vec<(Range<u32>, usize, T)> = Vec::new();
    for (index, frame) in shown.frames.iter().enumerate() {
        let ticks = frame.start..frame.start + frame.ticks.to_num::<u32>();
        match (runs.last_mut(), of(index)) {
            (Some((run, _, same)), Some(value)) if run.end == ticks.start && *same == value => {
                run.end = ticks.end
            }
            (_, value) => runs.extend(value.map(|value| (ticks, index, value))),
        }
    }
    runs
}

fn window_marks(shown: &Move, during: Option<&Window>, text: &str, key: &KeyPath) -> Vec<Mark> {
    let inside = during.map(|window| frames_in(&shown.file.frames, window));
    let from = match during {
        Some(Window::Span(span)) => span.last.map_or(0, |last| shown.ticks.saturating_sub(last.into())),
        _ => 0,
    };
    let runs = runs(shown, |frame| inside.as_ref().is_none_or(|inside| inside[frame]).then_some(()));
    let marks = runs.into_iter().map(|(ticks, ..)| Mark {
        ticks: ticks.start.max(from)..ticks.end,
        text: text.into(),
        key: key.clone(),
    });
    marks.filter(|mark| !mark.ticks.is_empty()).collect()
}

/// A mark on each frame that has any of the keys that `stated` names.
fn key_marks(shown: &Move, stated: impl Fn(&FrameDef) -> Vec<(&'static str, Option<String>)>) -> Vec<Mark> {
    let of = |frame: usize| {
        let present: Vec<_> = stated(&shown.file.frames[frame])
            .into_iter()
            .filter_map(|(key, text)| Some((key, text?)))
            .collect();
        let text = present.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(", ");
        present.first().map(|(key, _)| (KeyPath::frame(frame, key), text))
    };
    runs(shown, of).into_iter().map(|(ticks, _, (key, text))| Mark { ticks, text, key }).collect()
}

pub fn of(shown: &Move) -> [Track; 5] {
    let file = &shown.file;
    let hits = runs(shown, |frame| shown.frames[frame].hit.filter(|_| shown.frames[frame].reaches_out))
        .into_iter()
        .map(|(ticks, _, hit)| {
            let name = &file.hits.keys()[hit.index()];
            Mark {
                ticks,
                text: format!("{name} {}", shown.hit(hit).damage),
                key: KeyPath::of("hits").field(name),
            }
        });
    let dealt = key_marks(shown, |frame| {
        vec![
            ("spawn", frame.spawn.as_ref().map(|it| it.starts.clone())),
            ("pummel", frame.pummel.clone()),
            ("release", frame.release.clone()),
        ]
    });
    let cancels = file.cancels.iter().enumerate().flat_map(|(index, cancel)| {
        let into = cancel.into.as_ref().map_or("up the ladder".into(), |into| into.join(", "));
        window_marks(shown, cancel.during.as_ref(), &into, &KeyPath::of("cancels").item(index))
    });
    let motion = key_marks(shown, |frame| {
        let stated = [
            ("velocity", frame.velocity.is_some()),
            ("step", frame.step.is_some()),
            ("acceleration", frame.acceleration.is_some()),
            ("friction", frame.friction.is_some()),
            ("gravity", frame.gravity.is_some()),
            ("hold", frame.hold.is_some()),
            ("until", frame.until.is_some()),
        ];
        stated.map(|(key, present)| (key, present.then(|| key.to_owned()))).into()
    });
    let sounds = key_marks(shown, |frame| {
        let cue =
            frame.cue.as_ref().map(|cue| cue.effect.clone().or(cue.sound.clone()).unwrap_or("shake".into()));
        vec![
            ("sound", frame.sound.clone()),
            ("cue", cue),
            ("freeze", frame.freeze.map(|ticks| format!("freeze {ticks}"))),
        ]
    });
    let rules = file.rules.iter().enumerate().flat_map(|(index, rule)| {
        let events: Vec<&str> = rule.on.iter().map(|event| event.word()).collect();
        window_marks(
            shown,
            rule.during.as_ref(),
            &format!("on {}", events.join(", ")),
            &KeyPath::of("rules").item(index),
        )
    });
    let armor = file
        .armor
        .iter()
        .flat_map(|armor| window_marks(shown, armor.during.as_ref(), "armor", &KeyPath::of("armor")));
    [
        Track { name: "hits", color: Color32::from_rgb(170, 62, 76), marks: hits.chain(dealt).collect() },
        Track { name: "cancels", color: Color32::from_rgb(160, 118, 44), marks: cancels.collect() },
        Track { name: "motion", color: Color32::from_rgb(48, 124, 132), marks: motion },
        Track { name: "sounds", color: Color32::from_rgb(112, 88, 160), marks: sounds },
        Track { name: "rules", color: Color32::from_rgb(92, 116, 72), marks: rules.chain(armor).collect() },
    ]
}
