//! The boxes of each stance, fitted to the art.

use super::text::areas;
use super::{Sheet, Writer};
use crate::import::artwork::{Bounds, Frame};
use crate::import::role::Role;
use anyhow::{Result, ensure};
use kumite_engine::data::BoxKind;
use kumite_engine::limits;
use toml_edit::{Table, value};

/// How much lower a fighter with no crouching art is drawn, as in the shared sheets' fallbacks.
pub const SQUASH: f32 = 0.65;

/// Where most of a picture's weight is across, which leaves out a blade or a scarf.
fn trunk(frame: &Frame) -> Bounds {
    let body = frame.picture.body();
    let weights = frame.picture.column_weights(body.top);
    let tail = weights.iter().sum::<u64>() / 25;
    let trimmed = |columns: &mut dyn Iterator<Item = &u64>| {
        let sums = columns.scan(0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        sums.take_while(|&sum| sum < tail).count() as i32
    };
    let Bounds { left, right, .. } = frame.picture.bounds;
    let (left, right) = (left + trimmed(&mut weights.iter()), right - trimmed(&mut weights.iter().rev()));
    Bounds { left, right, ..body }
}

impl Writer<'_> {
    /// Pixels about an origin as a box of the game.
    pub(super) fn area(&self, bounds: Bounds, origin: [i32; 2]) -> [f32; 4] {
        let bounds = bounds.from(origin);
        let [width, height] = bounds.size().map(|side| side as f32);
        let back = if self.plan.faces_left { -bounds.right } else { bounds.left };
        [back as f32, -bounds.bottom as f32, width, height].map(|pixels| pixels * self.plan.scale)
    }

    pub(super) fn boxes(&self, sheet: &Sheet, frame: usize, kind: BoxKind) -> Vec<[f32; 4]> {
        let own = sheet.clip.frames[frame].boxes.iter().filter(|(own, _)| *own == kind);
        own.map(|&(_, bounds)| self.area(bounds, sheet.plan.origins[frame])).collect()
    }

    /// Refuses boxes that a game cannot hold, in the artist's terms and not the written file's.
    pub(super) fn check_boxes(&self) -> Result<()> {
        let is_near = |area: [f32; 4]| area.iter().all(|it| it.abs() <= (limits::DISTANCE / 2) as f32);
        let far = |what| {
            format!(
                "{what} is too far from its origin at a scale of {}: correct `--scale` or `--origin`",
                self.plan.scale
            )
        };
        let (standing, frame) = self.standing();
        let body = self.area(standing.clip.frames[frame].picture.bounds, standing.plan.origins[frame]);
        ensure!(is_near(body), far(format!("the art of `{}`", standing.clip.name)));
        for Sheet { clip, plan, .. } in &self.sheets {
            for (frame, &origin) in clip.frames.iter().zip(&plan.origins) {
                ensure!(
                    frame.boxes.len() <= limits::BOXES,
                    "a frame of `{}` has more than {} boxes",
                    clip.name,
                    limits::BOXES
                );
                let mut areas = frame.boxes.iter().map(|&(_, bounds)| self.area(bounds, origin));
                ensure!(areas.all(is_near), far(format!("a box of `{}`", clip.name)));
            }
        }
        Ok(())
    }

    pub(super) fn stances(&self) -> Table {
        let body_of = |sheet: &Sheet, frame: usize| {
            self.area(trunk(&sheet.clip.frames[frame]), sheet.plan.origins[frame]).map(f32::round)
        };
        let (standing, frame) = self.standing();
        let [back, bottom, width, height] = body_of(standing, frame);
        let (width, top) = (width.max(4.0), (bottom + height).max(height / 2.0).max(8.0));
        let crouched = self.with_role(Role::Crouch).map(|sheet| body_of(sheet, sheet.crouched()[0]));
        let low = crouched.map_or(top * SQUASH, |[_, bottom, _, height]| bottom + height).clamp(4.0, top);
        // The room that it takes is centred, or turning round would shove the opponent.
        let half = (width * 0.4).clamp(6.0, 24.0).round();
        let centred =
            |half: f32, bottom: f32, height: f32| vec![[-half, bottom, 2.0 * half, height].map(f32::round)];
        let body = |bottom: f32, top: f32| vec![[back, bottom, width, top - bottom].map(f32::round)];
        let drawn = |kind, fitted| {
            Some(self.boxes(standing, frame, kind)).filter(|it| !it.is_empty()).unwrap_or(fitted)
        };
        let (hurt, throwable, push) = (BoxKind::Hurt, BoxKind::Throwable, BoxKind::Push);
        let (upright, squat) = (centred(half, 0.0, top * 0.75), centred(half, 0.0, low * 0.85));
        let stand = vec![
            (hurt, drawn(hurt, body(0.0, top))),
            (throwable, drawn(throwable, upright.clone())),
            (push, drawn(push, upright)),
        ];
        // The shared moves show the last frame of a death for lying down.
        let floored = self.with_role(Role::Death).map(|sheet| body_of(sheet, sheet.cells.len() - 1));
        let floored = floored.filter(|&[back, _, length, _]| length >= top / 4.0 && back.abs() < 2.0 * top);
        let floored =
            floored.map(|[back, _, length, _]| vec![[back, 0.0, length.min(2.0 * top), (top / 4.0).round()]]);
        let lying = vec![
            (BoxKind::Juggle, floored.unwrap_or_else(|| centred((top * 0.45).round(), 0.0, top * 0.25))),
            (push, centred(half, 0.0, top * 0.2)),
        ];
        let stances = [
            ("stand", stand),
            ("crouch", vec![(hurt, body(0.0, low)), (throwable, squat.clone()), (push, squat)]),
            ("air", vec![(hurt, body(top * 0.12, top)), (push, centred(half - 2.0, top * 0.15, top * 0.55))]),
            ("lying", lying),
        ];
        let table = |kinds: Vec<(BoxKind, Vec<[f32; 4]>)>| {
            Table::from_iter(kinds.into_iter().map(|(kind, boxes)| (kind.word(), value(areas(boxes)))))
        };
        let mut all = Table::from_iter(stances.into_iter().map(|(stance, kinds)| (stance, table(kinds))));
        all.set_implicit(true);
        all
    }
}
