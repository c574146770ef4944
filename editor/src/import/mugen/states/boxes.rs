//! A state's frames, with the boxes that its controllers give and take away.

use super::attributes::Attributes;
use super::draft::Draft;
use super::hits::Armed;
use crate::import::mugen::frames::durations;
use kumite_engine::data::{FrameDef, Guard, ParryDef, Several, Stance};
use kumite_engine::limits;

/// A change of invulnerability or width that is this near a frame's edge moves there, to save a frame.
const NEAR_TICKS: usize = 2;

/// What an element's Clsn1 boxes are for.
#[derive(Clone, Copy, Default, PartialEq)]
enum Reach {
    #[default]
    Nothing,
    /// The index of an [`Armed`].
    Hit(usize),
    Parry,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Shape {
    unstruck: bool,
    unthrown: bool,
    passes_through: bool,
    /// Added to the push box, in front and behind.
    wider: [f64; 2],
}

impl Draft<'_, '_> {
    /// Says whether the frames are exactly the action's, and none has lost its Clsn1.
    pub fn lay_out_frames(&mut self) -> bool {
        let (mut armed, mut reach) = (self.armed(), vec![None; self.ticks]);
        for (index, hit) in armed.iter().enumerate() {
            reach[hit.tick] = Some(Reach::Hit(index));
        }
        let mut shapes = vec![Shape::default(); self.ticks];
        for (index, controller) in self.state.controllers.iter().enumerate() {
            let result = match &*controller.kind {
                "reversaldef" => self.reversal(index, &mut reach),
                "nothitby" | "hitby" | "width" | "playerpush" => self.reshape(index, &mut shapes),
                _ => Ok(()),
            };
            if let Err(why) = result {
                controller.note_left_out(&why, &mut self.pass.notes);
            }
        }
        let mut current = Reach::Nothing;
        let settled = |change: Option<Reach>| {
            current = change.unwrap_or(current);
            current
        };
        let reach: Vec<Reach> = reach.into_iter().map(settled).collect();
        let pieces = self.pieces(&reach, &shapes);
        let plain = self.setting.animator.frames(self.timeline.elements);
        let mut whole = pieces.len() == plain.len() && self.timeline.skipped == 0;
        let ticks = durations(self.timeline.elements);
        for (index, &(element, start, reach, shape)) in pieces.iter().enumerate() {
            let next = pieces.get(index + 1).filter(|next| next.0 == element).map(|next| next.1);
            let end = next.unwrap_or(self.timeline.starts[element] + usize::from(ticks[element]));
            let until = plain[element].until.clone().filter(|_| next.is_none());
            let mut frame =
                FrameDef { ticks: end.saturating_sub(start).max(1) as u16, until, ..plain[element].clone() };
            whole &= self.arm(&mut frame, reach, &mut armed);
            self.shape(&mut frame, shape, pieces[..index].last().map_or(Shape::default(), |before| before.3));
            self.file.frames.push(frame);
            self.frame_starts.push(start);
        }
        self.follow_hits(&armed);
        whole && !self.part.helper
    }

    /// The elements, cut where their boxes change: each piece's element, first tick, reach and shape.
    fn pieces(&mut self, reach: &[Reach], shapes: &[Shape]) -> Vec<(usize, usize, Reach, Shape)> {
        let (mut pieces, mut moved) = (Vec::new(), false);
        let Self { timeline, .. } = &*self;
        let spare = limits::FRAMES - timeline.elements.len();
        for (index, element) in timeline.elements.iter().enumerate() {
            let (start, endless) = (timeline.starts[index], timeline.endless == Some(index));
            let end = if endless { self.ticks.max(start + 1) } else { timeline.starts[index + 1] };
            let look = |tick: usize| {
                let inner = match end - start {
                    length if length > 2 * NEAR_TICKS => tick.clamp(start + NEAR_TICKS, end - NEAR_TICKS - 1),
                    length => start + (length - 1) / 2,
                };
                let [tick, inner] = [tick, inner].map(|tick| tick.min(self.ticks - 1));
                (
                    if element.attack.is_empty() { Reach::Nothing } else { reach[tick] },
                    shapes[inner],
                    shapes[tick],
                )
            };
            for tick in start..end.min(self.ticks).max(start + 1) {
                let (reach, shape, exact) = look(tick);
                moved |= (shape.unstruck, shape.unthrown) != (exact.unstruck, exact.unthrown);
                let differs = pieces.last().is_none_or(|&(_, _, a, b)| (a, b) != (reach, shape));
                if tick == start || differs && pieces.len() - index <= spare {
                    pieces.push((index, tick, reach, shape));
                }
            }
        }
        if moved {
            self.note(format!(
                "invulnerability is moved by up to {NEAR_TICKS} ticks, to the edge of a frame"
            ));
        }
        pieces
    }

    /// Says whether the frame keeps its Clsn1.
    fn arm(&mut self, frame: &mut FrameDef, reach: Reach, armed: &mut [Armed]) -> bool {
        let Some(boxes) = frame.attack.take() else { return true };
        match reach {
            Reach::Parry => frame.parry = Some(boxes),
            Reach::Hit(index) if self.add_hit(&mut armed[index]) => {
                let hit = &armed[index];
                frame.hit.clone_from(&hit.name);
                frame.pursuit = hit.reaches_floor.then(|| boxes.clone());
                *if hit.throws { &mut frame.throw } else { &mut frame.attack } = Some(boxes);
            }
            _ => return false,
        }
        true
    }

    fn shape(&self, frame: &mut FrameDef, shape: Shape, before: Shape) {
        let (body, stance) = (self.setting.body, self.file.stance.unwrap_or(Stance::Stand));
        if shape.unstruck {
            frame.hurt = Some(Vec::new());
        }
        if shape.unthrown != before.unthrown && stance != Stance::Air {
            frame.throwable = Some(if shape.unthrown { Vec::new() } else { body.push(stance, [0.0; 2]) });
        }
        if (shape.passes_through, shape.wider) != (before.passes_through, before.wider) {
            frame.push = Some(if shape.passes_through { Vec::new() } else { body.push(stance, shape.wider) });
        }
    }

    fn reshape(&mut self, index: usize, shapes: &mut [Shape]) -> Result<(), String> {
        let controller = &self.state.controllers[index];
        let (parameters, section) = (&controller.parameters, controller.section());
        for tick in self.certain_ticks(index) {
            let numbers = |key| {
                let values = self.values(parameters, key, tick)?;
                values
                    .iter()
                    .map(|it| it.number())
                    .collect::<Option<Vec<_>>>()
                    .ok_or(format!("its `{key}` depends on the match"))
            };
            match &*controller.kind {
                "playerpush" => shapes[tick].passes_through = numbers("value")?.first() == Some(&0.0),
                "width" => {
                    let sides = numbers(if section.entry("value").is_some() { "value" } else { "player" })?;
                    shapes[tick].wider =
                        [0, 1].map(|side| sides.get(side).map_or(0.0, |it| it * self.setting.units().length));
                }
                _ => {
                    let listed = Attributes::parse(
                        section.text("value").or(section.text("value2")).unwrap_or_default(),
                    );
                    let barred = if controller.kind == "hitby" { listed.others() } else { listed };
                    let unstruck = barred.has_every_stance() || barred.has("na") && barred.has("sa");
                    let unthrown = barred.has_every_stance() || barred.has("nt");
                    let lasts = numbers("time")?
                        .first()
                        .map_or(1, |&ticks| if ticks < 0.0 { usize::MAX } else { ticks as usize });
                    if !unstruck && !unthrown {
                        return Err("a fighter can avoid all strikes or all throws, but not some".into());
                    }
                    for shape in shapes[tick..].iter_mut().take(lasts) {
                        (shape.unstruck, shape.unthrown) =
                            (shape.unstruck || unstruck, shape.unthrown || unthrown);
                    }
                }
            }
        }
        Ok(())
    }

    fn reversal(&mut self, index: usize, reach: &mut [Option<Reach>]) -> Result<(), String> {
        let controller = &self.state.controllers[index];
        let caught = Attributes::parse(&controller.section().word("reversal.attr"));
        let guards = [(Guard::Mid, "sc"), (Guard::Low, "c"), (Guard::Overhead, "a")];
        let guards = guards.into_iter().filter(|it| it.1.chars().any(|stance| caught.has_stance(stance)));
        let catches: Vec<Guard> = guards.map(|it| it.0).collect();
        let ticks = self.certain_ticks(index);
        for &tick in &ticks {
            reach[tick] = Some(if catches.is_empty() { Reach::Nothing } else { Reach::Parry });
        }
        if let (Some(&tick), false) = (ticks.first(), catches.is_empty()) {
            let pauses = self.values(&controller.parameters, "pausetime", tick)?;
            let [own, theirs] =
                [0, 1].map(|index| pauses.get(index).and_then(|it| it.number()).unwrap_or_default() as u16);
            let goto = controller
                .parameters
                .constant("p1stateno")
                .and_then(|state| self.next_move(state as i32, None));
            let (catches, advantage) = (Some(Several(catches)), theirs.saturating_sub(own));
            self.file.parry = Some(ParryDef { goto, catches, hitstop: Some(own), advantage });
        }
        Ok(())
    }
}
