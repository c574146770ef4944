//! One state on its way to being a move.

use super::attributes::Attributes;
use super::expression::{Expr, Read};
use super::pass::{Part, Pass, StateMove, condition};
use super::placing::{Stage, ends_move};
use super::script::{Controller, Parameters, State};
use super::timeline::{Timeline, is_timed};
use super::triggers::running_time;
use super::{Setting, controllers};
use crate::import::mugen::frames;
use anyhow::{Context, Result};
use kumite_engine::data::{ActionDef, Event, Exactly, MoveFile, Several, SpawnedDef, Stance, Table, Value};
use kumite_engine::limits;

/// Triggers are worked out for this many ticks at most.
const HORIZON: usize = 1200;
/// A helper whose way out was not translated must not stay for the whole round.
const HELPER_TICKS: u16 = 600;
/// The shared run's and back-step's rank among movement.
const DASH_RANK: u8 = 30;

pub struct Draft<'a, 'b> {
    pub pass: &'b mut Pass<'a>,
    pub setting: &'a Setting<'a>,
    pub state: &'a State,
    pub part: Part,
    pub timeline: Timeline<'a>,
    pub file: MoveFile,
    /// How many ticks are worked out. The last stands for all later ones.
    pub ticks: usize,
    /// Whether the move ends with its animation, on the tick after those.
    pub finishes: bool,
    /// For each frame, the tick of the animation on which it begins.
    pub frame_starts: Vec<usize>,
    /// For each tick, how late its changes to speed and to place have been put so far.
    pub stages: Vec<[Stage; 2]>,
    /// The `HitDef` that is active at the end: its state, and its place there.
    pub last_hit: Option<(i32, usize)>,
    /// Whether its `cost` stands for the power that its controllers take.
    pub paid: bool,
    /// Whether frames can be played again, so that they no longer tell the time.
    pub rewinds: bool,
}

/// The ticks on which a controller may run, each with what then remains of its trigger.
pub type Firings = Vec<(usize, Expr)>;

impl<'a, 'b> Draft<'a, 'b> {
    pub fn new(pass: &'b mut Pass<'a>, part: Part) -> Result<Self> {
        let (setting, state) = (pass.source.setting, &pass.source.script.states[&part.state]);
        let chosen = part.resumed.map(|it| it.action).or_else(|| first_action(pass, state));
        let (&number, action) = (chosen.and_then(|number| setting.actions.get_key_value(&number)))
            .or_else(|| {
                pass.notes
                    .add(state.place(), "this state names no action that exists, so it shows the first");
                setting.actions.first_key_value()
            })
            .context("the .air file has no actions")?;
        let (element, time) = part.resumed.map_or((0, 0), |it| (it.element, it.time));
        let timeline = Timeline::new(number, action, element, time);
        let (file, frame_starts, stages) = Default::default();
        let (ticks, finishes, last_hit, paid) = (0, false, None, false);
        let mut draft = Self {
            pass,
            setting,
            state,
            part,
            timeline,
            file,
            ticks,
            finishes,
            frame_starts,
            stages,
            last_hit,
            paid,
            rewinds: false,
        };
        draft.measure()?;
        Ok(draft)
    }

    /// The latest `Time` that any trigger can be waiting for.
    pub fn longest_wait(&self) -> usize {
        let triggers = self.state.controllers.iter().flat_map(|it| it.trigger.nodes());
        let waits = triggers.filter_map(|node| match node {
            Expr::Binary(_, both) if matches!(&both[0], Expr::Read(read) if is_timed(read)) => {
                both[1].number()
            }
            _ => None,
        });
        waits.fold(0.0, f64::max).min(HORIZON as f64) as usize
    }

    /// Finds the first tick on which it is certain to leave.
    fn measure(&mut self) -> Result<()> {
        let total = self.timeline.total();
        let mut ticks = (2 * total + self.longest_wait() + 2).min(HORIZON);
        let controllers = &self.state.controllers;
        let values =
            |it: &Controller| it.section().entries.len() + it.parameters.all().map(Expr::size).sum::<usize>();
        let weight: usize = controllers.iter().map(|it| it.trigger.size() + 10 + values(it) / 8).sum();
        // These look through the others of their state.
        let searching =
            controllers.iter().filter(|it| it.kind.starts_with("target") || it.kind == "changeanim");
        let weight = weight.saturating_mul(1 + searching.count() / 8);
        self.pass
            .source
            .budget
            .spend(weight.saturating_add(10 + self.timeline.elements.len()).saturating_mul(ticks))?;
        let mut ends_with_animation = false;
        for (index, controller) in self.state.controllers.iter().enumerate().filter(|it| self.leaves(it.1)) {
            let trigger = self.fixed(&controller.trigger);
            let certain = |tick: usize| self.timeline.at(&trigger, tick, tick == total).is_true();
            if let Some(tick) = (self.first_tick(index)..ticks).find(|&tick| certain(tick)) {
                ticks = tick + 1;
            }
            ends_with_animation |= self.timeline.endless.is_none() && certain(total);
        }
        self.finishes = ends_with_animation && ticks > total.min(HORIZON - 1);
        self.ticks = if self.finishes { total.min(HORIZON) } else { ticks };
        if total > HORIZON {
            self.note(format!("controllers are translated for the first {HORIZON} ticks only"));
        }
        self.stages = vec![Default::default(); self.ticks + 1];
        Ok(())
    }

    pub fn note(&mut self, reason: impl Into<String>) {
        self.pass.notes.add(self.state.place(), reason);
    }

    /// After a change of animation, the controllers before it have had their turn on that tick.
    fn first_tick(&self, controller: usize) -> usize {
        usize::from(self.part.resumed.is_some_and(|it| controller <= it.after))
    }

    /// With everything that is the same throughout the move filled in.
    pub fn fixed(&self, expr: &Expr) -> Expr {
        let state = self.state;
        self.pass.readable(&expr.replaced(&|node| {
            match node {
                Expr::Read(Read::State { previous: false }) => Some(f64::from(state.number).into()),
                Expr::Read(Read::InStates { previous: false, from, to }) => {
                    Some((from..=to).contains(&&state.number).into())
                }
                // After a change of animation, the move before is this state's own, which tells nothing.
                Expr::Read(Read::InStates { previous: true, .. }) if self.part.resumed.is_some() => {
                    Some(Expr::FALSE)
                }
                Expr::Read(Read::State { previous: true }) if self.part.resumed.is_some() => {
                    Some((-1.0).into())
                }
                Expr::Name(name) if name == "time" => Some(node.clone().plus(self.timeline.time as f64)),
                Expr::Read(Read::Action) => Some(f64::from(self.timeline.action).into()),
                Expr::Read(Read::MoveType(letter)) => Some((state.letter("movetype", 'i') == *letter).into()),
                Expr::Read(Read::HitAttributes(wanted)) => Some(
                    state
                        .of_kind("hitdef")
                        .any(|it| wanted.meets(Attributes::parse(&it.section().word("attr"))))
                        .into(),
                ),
                Expr::Flag(name) if ["standing", "crouching", "airborne", "floored"].contains(&&**name) => {
                    let letter = if name == "floored" { 'l' } else { name.chars().next()? };
                    (!state.has("statetypeset")).then(|| (state.letter("type", 's') == letter).into())
                }
                _ => None,
            }
        }))
    }

    /// Whether a tick is the one after the last frame.
    pub fn is_end(&self, tick: usize) -> bool {
        self.finishes && tick == self.ticks
    }

    pub fn at(&self, expr: &Expr, tick: usize) -> Expr {
        let ending = self.is_end(tick);
        self.timeline.at(expr, if ending { self.timeline.total() } else { tick }, ending)
    }

    /// A parameter's values on a tick.
    pub fn values(&self, parameters: &Parameters, key: &str, tick: usize) -> Result<Vec<Expr>, String> {
        Ok(parameters.list(key)?.iter().map(|value| self.at(&self.fixed(value), tick)).collect())
    }

    pub fn firings(&self, index: usize, trigger: &Expr) -> Firings {
        let trigger = self.fixed(trigger);
        let ticks = self.first_tick(index)..self.ticks + usize::from(self.finishes);
        let mut firings: Firings =
            ticks.map(|tick| (tick, self.at(&trigger, tick))).filter(|it| !it.1.is_false()).collect();
        if firings.iter().all(|it| it.1.is_true()) {
            match self.state.controllers[index].parameters.constant("persistent") {
                Some(0.0) => firings.truncate(1),
                Some(every @ 2.0..) => firings = firings.into_iter().step_by(every as usize).collect(),
                _ => {}
            }
        }
        firings
    }

    pub fn finish(mut self) -> Result<StateMove> {
        self.begin();
        let whole = self.lay_out_frames();
        self.rewinds = self.can_rewind();
        for (index, controller) in self.state.controllers.iter().enumerate().filter(|it| it.1.kind != "null")
        {
            let trigger = if self.rewinds { &running_time(&controller.trigger) } else { &controller.trigger };
            match self.controller(index, trigger) {
                Ok(()) => controller.section().note_unread(controller.name(), &mut self.pass.notes),
                Err(why) => controller.note_left_out(&why, &mut self.pass.notes),
            }
            controller.note_problems(&mut self.pass.notes);
        }
        self.add_friction();
        self.end();
        if !self.part.helper {
            self.add_cancels()?;
        }
        if self.file.rules.len() > limits::RULES {
            self.file.rules.truncate(limits::RULES);
            self.note(format!("a move has at most {} rules: the later ones are left out", limits::RULES));
        }
        self.state.header.section.note_unread("Statedef", &mut self.pass.notes);
        if self.part.helper {
            frames::as_projectile(&mut self.file.frames);
        }
        frames::finish(&mut self.file);
        let (id, keeps) = (self.pass.wanted[&self.part].id.clone(), whole.then_some(self.timeline.action));
        Ok(StateMove { id, state: self.state.number, file: self.file, keeps })
    }

    /// What the `Statedef` says, and the commands that start it.
    fn begin(&mut self) {
        let (state, part, header) = (self.state, self.part, &self.state.header);
        let (fresh, length) = (part.resumed.is_none(), self.setting.units().length);
        let velocity = if fresh { self.values(header, "velset", 0) } else { Ok(Vec::new()) };
        let lifts =
            velocity.iter().any(|list| list.get(1).is_some_and(|y| y.number().is_none_or(|y| y < 0.0)));
        let wanted = &self.pass.wanted[&part];
        // A move in the air stance would land at once, if it is on the floor for its first ticks.
        let stance = match state.letter("type", 's') {
            'c' => Stance::Crouch,
            'a' if lifts || !wanted.grounded => Stance::Air,
            _ => Stance::Stand,
        };
        self.file.name = Some(wanted.name.clone());
        let start = self.start();
        if part.helper {
            self.file.spawned = Some(SpawnedDef { lifetime: Some(HELPER_TICKS), ..SpawnedDef::default() });
        } else {
            self.file.stance = Some(stance);
            self.file.free = header.constant("ctrl") == Some(1.0);
        }
        match velocity.and_then(|list| controllers::speeds(&list, length).map(|speeds| (list.len(), speeds)))
        {
            Ok((0, _)) => self.file.keep_velocity = (!start && stance != Stance::Air).then_some(true),
            Ok((_, Exactly([Value::Number(0.0), Value::Number(0.0)]))) if stance != Stance::Air => {}
            Ok((count, speeds)) => {
                self.file.velocity = Some(speeds);
                self.file.keep_velocity = (count == 1 && stance != Stance::Air).then_some(true);
            }
            Err(why) => self.note(format!("`velset` is left out: {why}")),
        }
        match state.letter("physics", 'n') {
            'a' if part.helper => self.file.gravity = Some(controllers::number(self.setting.body.gravity)),
            'a' if stance != Stance::Air => self.file.land = self.pass.shared(52).next().map(Into::into),
            'n' if state.letter("type", 's') == 'a' && !part.helper => {
                self.file.gravity = Some(Value::Number(0.0))
            }
            _ => {}
        }
        let power = header.constant("poweradd").filter(|_| fresh).unwrap_or_default();
        let meter = (power * self.setting.units().meter).round();
        if start && meter > 0.0 {
            self.file.gain = meter as u16;
        } else if meter > 0.0 || meter < 0.0 && !self.paid {
            let actions = vec![ActionDef::Add(Table::from([("meter".into(), Value::Number(meter))]))];
            self.add_rule(Event::Enter, None, None, actions);
        }
        if header.constant("facep2") == Some(1.0) && fresh {
            let actions = vec![ActionDef::Face(kumite_engine::data::Face::Opponent)];
            self.add_rule(Event::Enter, None, None, actions);
        }
        for key in ["anim", "velset", "ctrl", "hitdefpersist", "movetype"] {
            header.section.text(key);
        }
    }

    /// Gives it its input, if a command starts it, and says whether one does.
    fn start(&mut self) -> bool {
        let Part { state, follow_up, .. } = self.part;
        let Some(start) = self.pass.starts.get(&(state, follow_up)) else { return false };
        self.paid = start.cost > 0.0;
        if self.part != (Part { state, follow_up, ..Part::default() }) {
            return false;
        }
        self.file.input =
            Several(start.inputs.iter().take(limits::BUTTONS).map(|&input| input.clone()).collect());
        self.file.cost = start.cost as u16;
        if follow_up {
            self.file.follow_up = true;
        } else {
            self.file.requires = condition(&Expr::any(start.requires.clone())).unwrap_or_default();
        }
        if !follow_up && self.pass.shared(state).next().is_some() {
            self.file.movement = Some(DASH_RANK);
        } else {
            self.file.class = self.pass.class(self.state, start);
        }
        if start.inputs.len() > limits::BUTTONS {
            self.note(format!("a move has at most {} inputs", limits::BUTTONS));
        }
        true
    }

    /// MUGEN keeps a share of the speed on each tick, where `friction` takes an amount.
    fn add_friction(&mut self) {
        let kept = match self.state.letter("physics", 'n') {
            's' => self.setting.body.friction[0],
            'c' => self.setting.body.friction[1],
            _ => return,
        };
        let moves = self.file.velocity.is_some() || self.file.keep_velocity == Some(true);
        if (moves || self.state.has("velset") || self.state.has("veladd"))
            && let Ok(lost) = controllers::value(&Expr::name("vx").times(1.0 - kept))
        {
            let actions = vec![ActionDef::Friction(lost)];
            self.add_rule(Event::Tick, None, None, actions);
        }
    }

    /// Loops or holds, unless the fighter could then be stuck in it.
    fn end(&mut self) {
        if self.finishes {
            return;
        }
        let falls = self.file.stance == Some(Stance::Air) && self.file.gravity.is_none();
        let leaves = self.file.land.is_some()
            || self.file.rules.iter().take(limits::RULES).flat_map(|rule| &rule.actions).any(ends_move);
        let lost = |it: &Controller| it.changes_state() && !it.problems.is_empty();
        if !(falls || self.part.helper || leaves && !self.state.controllers.iter().any(lost)) {
            self.file.frames.iter_mut().for_each(|frame| frame.until = None);
            self.note("no sure way out of this state was translated, so the move ends with its animation");
        } else if self.timeline.endless.is_some() {
            self.file.hold_last = true;
        } else {
            let frame = self.frame_at(self.timeline.starts[self.timeline.loop_start]);
            frames::repeat_from(&mut self.file, frame);
        }
    }
}

/// The header's action, or else the first that a controller can choose on the first tick.
fn first_action(pass: &mut Pass, state: &State) -> Option<i32> {
    let at_first = |expr: &Expr| {
        pass.readable(&expr.replaced(&|node| match node {
            Expr::Read(Read::Time) => Some(Expr::FALSE),
            Expr::Read(Read::State { previous: false }) => Some(f64::from(state.number).into()),
            _ => None,
        }))
    };
    let changes = state.of_kind("changeanim").filter(|it| !at_first(&it.trigger).is_false());
    let mut lists =
        [state.header.list("anim")].into_iter().chain(changes.map(|it| it.parameters.list("value")));
    let cases = lists.find_map(|list| at_first(list.ok()?.first()?).cases())?;
    if cases.len() > 1 {
        pass.notes.add(state.place(), "its action depends on the match, and only one is used");
    }
    cases.last().map(|case| case.1 as i32)
}
