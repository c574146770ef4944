//! `Projectile`, and a `Helper` that attacks, as spawned moves.

use super::controllers::{Actions, offsets, value};
use super::draft::Draft;
use super::expression::{Expr, Op};
use super::pass::{Part, StateMove};
use super::script::Controller;
use crate::import::mugen::frames;
use kumite_engine::data::{
    ActionDef, Event, Exactly, MoveFile, RuleDef, Several, SpawnDef, SpawnedDef, Value,
};

impl Draft<'_, '_> {
    fn spawn(&mut self, controller: &Controller, tick: usize, keys: [&str; 2], starts: String) -> Actions {
        let (parameters, length) = (&controller.parameters, self.setting.units().length);
        let mut place = self.values(parameters, keys[0], tick)?;
        place.resize(2, Expr::FALSE);
        match &*controller.section().word("postype") {
            "" | "p1" => {}
            "p2" => {
                place[0] = Expr::name("ahead").times(1.0 / length).with(Op::Add, place[0].clone().times(-1.0))
            }
            _ => self
                .pass
                .notes
                .add(controller.place(), "its place is taken from the fighter, not from the screen"),
        }
        let speed = self.values(parameters, "velocity", tick)?;
        let velocity = (!speed.is_empty()).then(|| offsets(&speed, length)).transpose()?;
        self.pass
            .found
            .projectiles
            .insert((parameters.constant(keys[1]).unwrap_or_default() as i32, starts.clone()));
        Ok(vec![ActionDef::Spawn(SpawnDef { starts, at: Some(offsets(&place, length)?), velocity })])
    }

    /// Helpers that only show something, or that watch the match, would fill the pool for nothing.
    pub fn helper(&mut self, controller: &Controller, tick: usize) -> Actions {
        let state =
            controller.parameters.constant("stateno").and_then(|it| self.pass.source.script.own(it as i32));
        let state =
            state.filter(|state| state.has("hitdef")).ok_or("only a helper that attacks is translated")?;
        let part = Part { state: state.number, helper: true, ..Part::default() };
        let id = self.pass.want(part, false).ok_or("the fighter has no room for more moves")?;
        self.spawn(controller, tick, ["pos", "id"], id)
    }

    pub fn projectile(&mut self, controller: &Controller, tick: usize) -> Actions {
        let (parameters, length) = (&controller.parameters, self.setting.units().length);
        let plain = |key| self.values(parameters, key, tick).ok()?.first()?.number();
        let action = |key| plain(key).and_then(|number| self.setting.actions.get(&(number as i32)));
        let flight = action("projanim").ok_or("its `projanim` is not an action that exists")?;
        let (burst, removed) =
            (action("projhitanim").or(action("projremanim")), plain("projremove") != Some(0.0));
        let mut life = SpawnedDef {
            durability: removed.then(|| (plain("projhits").unwrap_or(1.0) as u8).max(1)),
            lifetime: plain("projremovetime")
                .filter(|&ticks| ticks >= 0.0)
                .map(|ticks| (ticks as u16).max(1)),
            ..SpawnedDef::default()
        };
        let mut file = self.setting.animator.plain_move(flight);
        let [pull, factors] = ["accel", "velmul"].map(|key| self.values(parameters, key, tick));
        let (pull, factors) = (pull?, factors?);
        if !pull.is_empty() || !factors.is_empty() {
            let next = |axis: usize, scale: f64| {
                let speed = Expr::name(["vx", "vy"][axis])
                    .with(Op::Add, pull.get(axis).map_or(Expr::FALSE, |it| it.clone().times(scale)));
                value(&speed.with(Op::Multiply, factors.get(axis).cloned().unwrap_or(Expr::TRUE)))
            };
            let speeds: [Value; 2] = [next(0, length)?, next(1, -length)?];
            let actions = vec![ActionDef::Velocity(Exactly(speeds))];
            file.rules.push(RuleDef {
                on: Several(vec![Event::Tick]),
                during: None,
                condition: None,
                actions,
            });
        }
        if self.pass.is_full() {
            return Err("the fighter has no room for more moves".into());
        }
        if !std::mem::take(&mut file.hits).is_empty() {
            self.add_variants(&mut file.hits, "main", &[(Expr::TRUE, controller)], tick);
            file.frames
                .iter_mut()
                .filter(|it| it.attack.is_some())
                .for_each(|it| it.hit = Some("main".into()));
        }
        let name = format!("{}, projectile", self.file.name.as_deref().unwrap_or_default());
        let id = self.pass.new_id(&name, self.state.number);
        // Nothing is added until it is sure to be spawned, or it would be a move that nothing starts.
        let actions = self.spawn(controller, tick, ["offset", "projid"], id.clone())?;
        if let Some(burst) = burst {
            let mut frames = self.setting.animator.frames(&burst.elements);
            frames.iter_mut().for_each(|frame| (frame.attack, frame.hurt, frame.until) = (None, None, None));
            let (name, spawned) = (format!("{name} spent"), Some(SpawnedDef::default()));
            let id = self.pass.new_id(&name, self.state.number);
            life.spent = Some(id.clone());
            self.add_spawned(id, MoveFile { name: Some(name), frames, spawned, ..MoveFile::default() });
        }
        frames::as_projectile(&mut file.frames);
        self.add_spawned(id, MoveFile { name: Some(name), spawned: Some(life), ..file });
        Ok(actions)
    }

    fn add_spawned(&mut self, id: String, mut file: MoveFile) {
        frames::finish(&mut file);
        self.pass.moves.push(StateMove { id, state: self.state.number, file, keeps: None });
    }
}
