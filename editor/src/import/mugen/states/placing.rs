//! Putting actions on ticks: as a frame's keys where they can be, and otherwise as a rule.

use super::draft::Draft;
use super::expression::{Expr, Op};
use super::pass::condition;
use kumite_engine::data::{ActionDef, CueDef, Event, FrameDef, RuleDef, Several, Span, Window};
use std::collections::BTreeSet;

/// The order in which the engine does things within a tick. Controllers must keep theirs.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    #[default]
    Key,
    FrameRule,
    TickRule,
}

/// Whether the order of actions matters to speed, and to place.
fn affects(action: &ActionDef) -> [bool; 2] {
    match action {
        ActionDef::Velocity(_) => [true, false],
        ActionDef::Step(_) | ActionDef::Face(_) | ActionDef::Spawn(_) => [false, true],
        ActionDef::Set(values) | ActionDef::Add(values) => {
            [values.keys().any(|name| name.contains("var_")); 2]
        }
        _ => [false; 2],
    }
}

pub fn ends_move(action: &ActionDef) -> bool {
    matches!(action, ActionDef::Goto(_) | ActionDef::End(_))
}

/// Writes an action as a key, if there is one for it and the frame does not have it yet.
fn set_key(frame: &mut FrameDef, action: &ActionDef) -> bool {
    fn set<T: Clone>(key: &mut Option<T>, value: &T) -> bool {
        key.is_none() && key.replace(value.clone()).is_none()
    }
    match action {
        ActionDef::Step(by) => set(&mut frame.step, by),
        ActionDef::Velocity(speed) => set(&mut frame.velocity, speed),
        ActionDef::Spawn(spawn) => set(&mut frame.spawn, spawn),
        ActionDef::Hold(hold) => set(&mut frame.hold, hold),
        ActionDef::Pummel(hit) if frame.release.is_none() => set(&mut frame.pummel, hit),
        ActionDef::Release(hit) if frame.pummel.is_none() => set(&mut frame.release, hit),
        ActionDef::Freeze(ticks) => set(&mut frame.freeze, ticks),
        ActionDef::Cue(CueDef { sound: Some(sound), shake: 0, .. }) => set(&mut frame.sound, sound),
        ActionDef::Cue(cue) => set(&mut frame.cue, cue),
        _ => false,
    }
}

impl Draft<'_, '_> {
    /// The frame that shows on a tick.
    pub fn frame_at(&self, tick: usize) -> usize {
        let clock = self.timeline.clock(tick);
        let reachable = self.timeline.endless.map_or(self.frame_starts.len(), |_| {
            self.file
                .frames
                .iter()
                .position(|frame| frame.until.is_some())
                .map_or(usize::MAX, |last| last + 1)
        });
        self.frame_starts[..reachable.min(self.frame_starts.len())].partition_point(|&start| start <= clock)
            - 1
    }

    fn begins_frame(&self, tick: usize) -> bool {
        self.frame_starts[self.frame_at(tick)] == self.timeline.clock(tick)
    }

    pub fn label(&mut self, frame: usize) -> String {
        self.file.frames[frame].label.get_or_insert(format!("frame_{}", frame + 1)).clone()
    }

    /// The frames that these ticks are in, if they are just those of the frames' ticks that `counts` picks.
    fn frames_of(&self, ticks: &[usize], counts: impl Fn(usize) -> bool) -> Option<BTreeSet<usize>> {
        let frames: BTreeSet<usize> = ticks.iter().map(|&tick| self.frame_at(tick)).collect();
        let theirs = (0..self.ticks).filter(|&tick| frames.contains(&self.frame_at(tick)) && counts(tick));
        theirs.eq(ticks.iter().copied()).then_some(frames)
    }

    fn labelled(&mut self, frames: &BTreeSet<usize>) -> Window {
        match (frames.first(), frames.last()) {
            (Some(&first), Some(&last)) if frames.len() > 2 && frames.len() == last - first + 1 => {
                Window::Span(Span {
                    from: (first > 0).then(|| self.label(first)),
                    to: (last + 1 < self.file.frames.len()).then(|| self.label(last)),
                    last: None,
                })
            }
            _ => Window::Named(Several(frames.iter().map(|&frame| self.label(frame)).collect())),
        }
    }

    /// Some ticks, and a condition on them, as a `during` and an `if`.
    pub fn window(
        &mut self,
        ticks: &[usize],
        holds: Expr,
    ) -> Result<(Option<Window>, Option<String>), String> {
        if ticks.len() == self.ticks {
            return Ok((None, condition(&holds)?));
        }
        if let Some(frames) = self.frames_of(ticks, |_| true) {
            let condition = condition(&holds)?;
            return Ok((Some(self.labelled(&frames)), condition));
        }
        let time = |op, tick: usize| Expr::name("time").with(op, ((tick + 1) as f64).into());
        let runs = ticks.chunk_by(|a, b| a + 1 == *b).map(|run| match (run[0], run[run.len() - 1]) {
            (first, last) if last + 1 == self.ticks => time(Op::AtLeast, first),
            (first, last) if first == last => time(Op::Equal, first),
            (0, last) => time(Op::AtMost, last),
            (first, last) => Expr::all([time(Op::AtLeast, first), time(Op::AtMost, last)]),
        });
        Ok((None, condition(&Expr::all([Expr::any(runs), holds]))?))
    }

    pub fn add_rule(
        &mut self,
        on: Event,
        during: Option<Window>,
        condition: Option<String>,
        actions: Vec<ActionDef>,
    ) {
        self.file.rules.push(RuleDef { on: Several(vec![on]), during, condition, actions });
    }

    pub fn place(&mut self, ticks: &[usize], holds: Expr, actions: Vec<ActionDef>) -> Result<(), String> {
        let (Some((&last, earlier)), false) = (ticks.split_last(), actions.is_empty()) else { return Ok(()) };
        if self.is_end(last) {
            if earlier.last().is_none_or(|before| before + 1 < last) {
                match &actions[..] {
                    [ActionDef::Goto(next)] if holds.is_true() && self.file.next.is_none() => {
                        self.file.next = Some(next.clone());
                    }
                    [ActionDef::End(_)] if holds.is_true() => {}
                    _ => self.add_rule(Event::End, None, condition(&holds)?, actions.clone()),
                }
            }
            return self.place(earlier, holds, actions);
        }
        let mut channels = actions.iter().map(affects).fold([false; 2], |a, b| [a[0] || b[0], a[1] || b[1]]);
        let latest = |channel: usize| ticks.iter().map(|&tick| self.stages[tick][channel]).max();
        let mut stage = (0..2)
            .filter(|&it| channels[it] || !holds.is_true())
            .filter_map(latest)
            .max()
            .unwrap_or_default();
        if actions.iter().any(|action| ends_move(action) || matches!(action, ActionDef::Seek(_))) {
            (stage, channels) = (Stage::TickRule, [false; 2]);
        }
        // A move that a rule went to has no tick rules on its first tick, and one that rewinds has no fixed times.
        if ticks == [0] || self.rewinds {
            stage = stage.min(Stage::FrameRule);
        }
        match self.frames_of(ticks, |tick| self.begins_frame(tick)).filter(|_| stage < Stage::TickRule) {
            Some(frames) if stage == Stage::Key && holds.is_true() && self.set_keys(&frames, &actions) => {}
            _ if ticks == [0] && stage == Stage::Key => {
                self.add_rule(Event::Enter, None, condition(&holds)?, actions)
            }
            Some(frames) => {
                let (condition, during) = (condition(&holds)?, self.labelled(&frames));
                self.add_rule(Event::Frame, Some(during), condition, actions);
                stage = Stage::FrameRule;
            }
            None if ticks == [0] => self.add_rule(Event::Enter, None, condition(&holds)?, actions),
            None => {
                let (during, condition) = self.window(ticks, holds)?;
                self.add_rule(Event::Tick, during, condition, actions);
                stage = Stage::TickRule;
            }
        }
        for &tick in ticks {
            for channel in (0..2).filter(|&channel| channels[channel]) {
                self.stages[tick][channel] = self.stages[tick][channel].max(stage);
            }
        }
        Ok(())
    }

    /// All of them or none.
    fn set_keys(&mut self, frames: &BTreeSet<usize>, actions: &[ActionDef]) -> bool {
        let keyed = frames.iter().map(|&index| {
            let mut frame = self.file.frames[index].clone();
            actions.iter().all(|action| set_key(&mut frame, action)).then_some((index, frame))
        });
        let Some(keyed) = keyed.collect::<Option<Vec<_>>>() else { return false };
        for (index, frame) in keyed {
            self.file.frames[index] = frame;
        }
        true
    }
}

/// The ticks that share each condition, in the order that the conditions first appear.
pub fn grouped<T: PartialEq>(firings: impl IntoIterator<Item = (usize, T)>) -> Vec<(Vec<usize>, T)> {
    let mut groups = Vec::<(Vec<usize>, T)>::new();
    for (tick, what) in firings {
        match groups.iter_mut().rev().take(8).find(|group| group.1 == what) {
            Some(group) => group.0.push(tick),
            None => groups.push((vec![tick], what)),
        }
    }
    groups
}
