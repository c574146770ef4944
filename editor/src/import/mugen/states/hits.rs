//! `HitDef`s, as hits.

use super::attributes::Attributes;
use super::controllers::shake;
use super::draft::Draft;
use super::expression::Expr;
use super::script::Controller;
use crate::import::mugen::units::{decimal, point};
use kumite_engine::data::{ActionDef, Event, GrabDef, GrabKind, Guard, HitDef, InsteadDef, Table};
use kumite_engine::limits;
use std::collections::BTreeMap;

/// The share of its speed that a victim keeps on each tick of a slide.
const SLIDE: f64 = 0.85;

/// The `HitDef`s that become active on one tick.
pub struct Armed<'a> {
    pub tick: usize,
    /// Each with its condition. A later one replaces an earlier one.
    choices: Vec<(Expr, &'a Controller)>,
    /// Set once a frame carries it.
    pub name: Option<String>,
    pub throws: bool,
    pub reaches_floor: bool,
}

impl<'a> Draft<'a, '_> {
    /// A run of ticks on which a `HitDef` is set again and again makes one hit.
    fn arming_ticks(&self, index: usize) -> Vec<(usize, Expr)> {
        let controller = &self.state.controllers[index];
        // `!MoveContact` only keeps it from landing twice, as a hit never does.
        let untouched = controller.trigger.given(&[("hit", 0.0), ("blocked", 0.0)]);
        let firings =
            self.firings(index, if untouched.is_false() { &controller.trigger } else { &untouched });
        let runs = firings.chunk_by(|a, b| a.0 + 1 == b.0 && !self.starts_element(b.0, &controller.trigger));
        runs.map(|run| run[0].clone()).filter(|it| it.0 < self.ticks).collect()
    }

    /// Whether a trigger names the start of the element that begins on this tick.
    fn starts_element(&self, tick: usize, trigger: &Expr) -> bool {
        use super::expression::{Op, Read};
        let element = self.timeline.element(tick);
        let start =
            Expr::Read(Read::ElementTime(self.timeline.skipped + element + 1)).with(Op::Equal, Expr::FALSE);
        self.timeline.starts[element] == tick && trigger.nodes().any(|node| *node == start)
    }

    pub fn armed(&mut self) -> Vec<Armed<'a>> {
        let (states, mut by_tick) = (&self.pass.source.script.states, BTreeMap::<usize, Vec<_>>::new());
        self.last_hit = self.part.carried;
        by_tick.extend(
            self.part
                .carried
                .map(|(state, index)| (0, vec![(Expr::TRUE, &states[&state].controllers[index])])),
        );
        for (index, controller) in
            self.state.controllers.iter().enumerate().filter(|it| it.1.kind == "hitdef")
        {
            for (tick, holds) in self.arming_ticks(index) {
                let choices = by_tick.entry(tick).or_default();
                if holds.is_true() {
                    choices.clear();
                }
                choices.push((holds, controller));
                self.last_hit = Some((self.state.number, index));
            }
        }
        let armed = by_tick.into_iter().map(|(tick, choices)| {
            let section = choices[0].1.section();
            let throws = Attributes::parse(&section.word("attr")).has("at") && !self.part.helper;
            Armed {
                tick,
                choices,
                name: None,
                throws,
                reaches_floor: section.word("hitflag").contains('d') && !throws,
            }
        });
        armed.collect()
    }

    /// Gives the move the hit, if it does not have it yet, and says whether there was room.
    pub fn add_hit(&mut self, armed: &mut Armed) -> bool {
        if armed.name.is_some() {
            return true;
        }
        let (first, controller) = &armed.choices[0];
        if !first.is_true() && !armed.choices.iter().any(|other| other.0 == !first.clone()) {
            self.pass
                .notes
                .add(controller.place(), "this HitDef is active whether or not its condition holds");
        }
        let name = format!(
            "hit_{}",
            self.file.hits.keys().filter(|name| name.ends_with(char::is_numeric)).count() + 1
        );
        let mut hits = std::mem::take(&mut self.file.hits);
        if self.add_variants(&mut hits, &name, &armed.choices, armed.tick) {
            armed.name = Some(name);
        } else {
            controller
                .note_left_out(&format!("a move has at most {} hits", limits::HITS), &mut self.pass.notes);
        }
        self.file.hits = hits;
        armed.name.is_some()
    }

    /// The first choice gets `name`, and the others stand in for it while their conditions hold.
    pub fn add_variants(
        &mut self,
        hits: &mut Table<HitDef>,
        name: &str,
        choices: &[(Expr, &Controller)],
        tick: usize,
    ) -> bool {
        if hits.len() >= limits::HITS {
            return false;
        }
        let mut variants = Vec::new();
        for (holds, controller) in choices.iter().take(limits::HITS) {
            let damage = self.values(&controller.parameters, "damage", tick);
            let cases = damage.ok().and_then(|list| list.first().unwrap_or(&Expr::FALSE).cases());
            let cases = cases.unwrap_or_else(|| {
                let estimate = self.estimate(controller, tick);
                self.pass.notes.add(
                    controller.place(),
                    format!("its damage depends on the match, and is taken as {estimate}"),
                );
                vec![(Expr::TRUE, estimate)]
            });
            let hit = self.hit(controller, tick, false);
            // Half of a move's room for hits is kept for those that cannot be done without.
            let differs =
                controller.section().entry("air.velocity").is_some() && hits.len() < limits::HITS / 2;
            let aloft = differs.then(|| self.hit(controller, tick, true)).filter(|aloft| *aloft != hit);
            for (case, damage) in cases.into_iter().rev() {
                let (holds, damage) = (Expr::all([holds.clone(), case]), damage as u16);
                variants.push((holds.clone(), HitDef { damage, ..hit.clone() }));
                let holds = Expr::all([holds, Expr::flag("opponent.airborne")]);
                variants.extend(aloft.clone().map(|aloft| (holds, HitDef { damage, ..aloft })));
            }
        }
        let mut variants = variants.into_iter().take(limits::HITS - hits.len());
        let Some((_, main)) = variants.next() else { return false };
        hits.insert(name.into(), main);
        for ((holds, hit), letter) in variants.zip(('b'..='z').chain('A'..='Z')) {
            if let Ok(condition) = holds.written() {
                hits.insert(format!("{name}{letter}"), hit);
                hits[name].instead.insert(0, InsteadDef { condition, hit: format!("{name}{letter}") });
            }
        }
        true
    }

    /// The damage when everything that it reads is 0.
    fn estimate(&self, controller: &Controller, tick: usize) -> f64 {
        let zeroed = |node: &Expr| {
            matches!(node, Expr::Name(_) | Expr::Flag(_) | Expr::Read(_) | Expr::Call("random", _))
                .then_some(Expr::FALSE)
        };
        let values = self.values(&controller.parameters, "damage", tick).unwrap_or_default();
        values.first().and_then(|damage| damage.replaced(&zeroed).number()).unwrap_or_default()
    }

    /// Everything but the damage, for a victim on the floor or `aloft`.
    fn hit(&mut self, controller: &Controller, tick: usize, aloft: bool) -> HitDef {
        let (section, units) = (controller.section(), self.setting.units());
        let unsure = std::cell::RefCell::new(Vec::new());
        let at = |key: &'static str, index: usize| {
            let value =
                self.values(&controller.parameters, key, tick).map(|list| list.get(index).map(Expr::cases));
            let cases = value.unwrap_or(Some(None))?.unwrap_or_default();
            if cases.len() != 1 {
                unsure.borrow_mut().push(key);
            }
            cases.last().map(|case| case.1)
        };
        let number = |key, index| at(key, index).unwrap_or_default();
        let (own_pause, their_pause) = (number("pausetime", 0), number("pausetime", 1));
        // Both freeze alike here, so the difference goes into the stun and the advantage stays.
        let hitstop = if controller.kind == "projectile" { their_pause } else { own_pause };
        let stun = |ticks: f64| (ticks + their_pause - hitstop).max(1.0) as u16;
        let slide = |speed: f64, ticks: f64| {
            decimal((-speed * units.length * (1.0 - SLIDE.powf(ticks.max(0.0))) / (1.0 - SLIDE)).round())
        };
        let speed = [0, 1].map(|axis| number(if aloft { "air.velocity" } else { "ground.velocity" }, axis));
        let hit_time = number("ground.hittime", 0);
        let guard_slide = at("guard.slidetime", 0).or(at("guard.hittime", 0)).unwrap_or(hit_time);
        let falls_aloft = at("air.fall", 0).or(at("fall", 0)).unwrap_or_default() != 0.0;
        let falls = if aloft { falls_aloft } else { number("fall", 0) != 0.0 };
        let (look, lifts) = (section.word("animtype"), aloft || speed[1] < 0.0);
        let light = look.is_empty() || look.starts_with('l');
        let knockdown = if look.starts_with(['u', 'd']) { "launch_back" } else { "knockback_back" };
        let reaction = match (section.word("ground.type").chars().next(), light) {
            (Some('t'), _) => "trip",
            _ if falls => knockdown,
            _ if lifts => "knockback_feet",
            (Some('l'), true) => "light_body",
            (Some('l'), false) => "heavy_body",
            (_, true) => "light_high",
            (_, false) => "heavy_high",
        };
        let flies = falls || lifts;
        let flags = section.word("guardflag");
        let mut hit = HitDef {
            chip: Some(number("damage", 1) as u16),
            guard: match ['h', 'l'].map(|height| flags.contains([height, 'm'])) {
                [true, true] => Guard::Mid,
                [true, false] => Guard::Overhead,
                [false, true] => Guard::Low,
                [false, false] => Guard::Unblockable,
            },
            reaction: self.reaction(reaction),
            air_reaction: self.reaction(knockdown).filter(|_| !falls && falls_aloft),
            hitstop: Some((hitstop as u16).min(limits::FROZEN_TICKS)),
            hitstun: (!flies).then(|| stun(hit_time)),
            blockstun: Some(stun(at("guard.ctrltime", 0).unwrap_or(guard_slide))),
            pushback: (!flies).then(|| slide(speed[0], number("ground.slidetime", 0))),
            block_pushback: Some(slide(
                at("guard.velocity", 0).unwrap_or(number("ground.velocity", 0)),
                guard_slide,
            )),
            launch: lifts.then(|| self.launch(reaction, speed.map(|it| -it), at("yaccel", 0))),
            meter: at("getpower", 0).map(|power| (power * units.meter).round() as u16),
            shake: at("envshake.time", 0)
                .filter(|&ticks| ticks > 0.0)
                .map(|_| shake(at("envshake.ampl", 0).map(Expr::from), units.length)),
            ..HitDef::default()
        };
        if let Some(key) = unsure.take().first() {
            self.pass
                .notes
                .add(controller.place(), format!("its `{key}` depends on the match, and has one value here"));
        }
        hit.sound = self.pass.sound(section, "hitsound", false).unwrap_or_else(|why| {
            self.pass.notes.add(controller.place(), why);
            None
        });
        section.text("hitflag");
        match self.grab(controller) {
            Some(grab @ GrabDef { kind: GrabKind::Box, .. }) => {
                HitDef { grab: Some(grab), ..HitDef::default() }
            }
            grab => HitDef { grab, ..hit },
        }
    }

    /// One of the game's reactions, if it has that one.
    pub fn reaction(&self, name: &str) -> Option<String> {
        self.setting.game.file.reactions.contains_key(name).then(|| name.into())
    }

    /// Away and up, changed so that the victim flies as high and as far under the reaction's gravity.
    pub fn launch(&self, reaction: &str, speed: [f64; 2], pull: Option<f64>) -> kumite_engine::data::Point {
        let length = self.setting.units().length;
        let gravity = self.setting.game.file.reactions.get(reaction).and_then(|it| it.gravity);
        let ratio = gravity
            .zip(pull.filter(|&it| it > 0.0))
            .map_or(1.0, |(ours, theirs)| ours.to_f64() / (theirs * length));
        let fastest = f64::from(limits::SPEED);
        point(
            speed.map(|it| {
                ((it * length * ratio.abs().sqrt()).clamp(-fastest, fastest) * 100.0).round() / 100.0
            }),
        )
    }

    /// A hit takes hold if it sends its owner to a state that places the victim.
    fn grab(&mut self, controller: &Controller) -> Option<GrabDef> {
        let state =
            controller.parameters.constant("p1stateno").filter(|_| controller.kind == "hitdef")? as i32;
        if self.part.helper || !self.pass.source.script.own(state)?.has("targetbind") {
            return None;
        }
        let (section, goto) = (controller.section(), self.next_move(state, None));
        let attributes = Attributes::parse(&section.word("attr"));
        section.text("p2stateno");
        Some(GrabDef {
            kind: match attributes.has("at") {
                true => GrabKind::Box,
                false if section.word("guardflag").is_empty() => GrabKind::Hit,
                false => GrabKind::Blockable,
            },
            goto,
            range: None,
            breakable: attributes.has("st, ht").then_some(false),
            air: section.word("hitflag").contains('a') && !section.word("hitflag").contains(['h', 'l', 'm']),
        })
    }

    /// What the hits need once there are frames: a state to go to, or to land again as the frames loop.
    pub fn follow_hits(&mut self, armed: &[Armed]) {
        for hit in armed {
            let controller = hit.choices[0].1;
            let grabs = hit.name.as_ref().is_none_or(|name| self.file.hits[name].grab.is_some());
            let state = controller.parameters.constant("p1stateno").filter(|_| !grabs);
            if let Some(next) = state.and_then(|state| self.next_move(state as i32, None)) {
                let ticks =
                    (0..self.ticks).filter(|&tick| self.file.frames[self.frame_at(tick)].hit == hit.name);
                if let Ok((during, condition)) = self.window(&ticks.collect::<Vec<_>>(), Expr::TRUE) {
                    self.add_rule(Event::Hit, during, condition, vec![ActionDef::Goto(next)]);
                }
            }
        }
        let ticks: Vec<usize> = armed.iter().map(|hit| hit.tick).collect();
        if self.timeline.endless.is_none()
            && ticks.last().is_some_and(|&last| last >= self.timeline.total())
            && let Err(why) = self.place(&ticks, Expr::TRUE, vec![ActionDef::Rearm(true)])
        {
            self.note(format!("its hits land only on the first loop: {why}"));
        }
    }
}
