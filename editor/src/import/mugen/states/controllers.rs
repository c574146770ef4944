//! What each kind of controller does, as the engine's actions.

use super::draft::{Draft, Firings};
use super::entries::{assignment, power_spent, waits_for_press};
use super::expression::{Expr, Op, Read, rounded};
use super::pass::Pass;
use super::placing::{ends_move, grouped};
use super::script::Controller;
use super::timeline::is_timed;
use super::triggers::running_time;
use crate::import::mugen::formats::text::{self, Section};
use kumite_engine::data::{ActionDef, CueDef, Exactly, Face, Table, Value, Values, VariableDef};
use kumite_engine::limits;

const SUPER_PAUSE_TICKS: f64 = 30.0;
const USUAL_SHAKE: f64 = 4.0;

pub type Actions = Result<Vec<ActionDef>, String>;

pub fn number(value: f64) -> Value {
    Value::Number(rounded(value))
}

pub fn value(expr: &Expr) -> Result<Value, String> {
    expr.number().map_or_else(|| expr.written().map(Value::Expression), |it| Ok(number(it)))
}

/// `x, y` in the game's units, with `kept` for whichever is left out.
pub fn pair(given: [Option<&Expr>; 2], length: f64, kept: [Expr; 2]) -> Result<Values, String> {
    let [x, y] = [0, 1]
        .map(|axis| given[axis].map_or(kept[axis].clone(), |it| it.clone().times([length, -length][axis])));
    Ok(Exactly([value(&x)?, value(&y)?]))
}

pub fn speeds(list: &[Expr], length: f64) -> Result<Values, String> {
    pair([list.first(), list.get(1)], length, ["vx", "vy"].map(Expr::name))
}

pub fn offsets(list: &[Expr], length: f64) -> Result<Values, String> {
    pair([list.first(), list.get(1)], length, [Expr::FALSE; 2])
}

impl Pass<'_> {
    /// A sound's name. `own` says whether a number without an `S` or `F` is the character's.
    pub fn sound(&self, section: &Section, key: &str, own: bool) -> Result<Option<String>, String> {
        let word = section.word(key);
        let numbers: Vec<f64> =
            word.trim_start_matches(['s', 'f']).split(',').map_while(text::number).collect();
        match numbers[..] {
            _ if word.is_empty() || word.starts_with('f') || !own && !word.starts_with('s') => Ok(None),
            [group, item, ..] => {
                let name = self.source.setting.sounds.get(&(group as i32, item as i32));
                name.cloned().map(Some).ok_or(format!("there is no sound {group},{item}"))
            }
            _ => Err(format!("`{key}` is not two plain numbers")),
        }
    }

    /// The controllers that mean the same in any state. `settled` fills in what is known of a value.
    pub fn stateless_actions(&mut self, controller: &Controller, settled: &dyn Fn(&Expr) -> Expr) -> Actions {
        let (units, section) = (self.source.setting.units(), controller.section());
        let list = |key| {
            controller
                .parameters
                .list(key)
                .map(|it| Vec::from_iter(it.iter().map(|it| self.readable(&settled(it)))))
        };
        let first = |key| list(key).map(|list| list.into_iter().next());
        let needed = |key| first(key)?.ok_or(format!("it has no `{key}`"));
        let stored = |name: &str, expr: Expr| value(&expr).map(|it| Table::from([(name.to_owned(), it)]));
        let axes = || Ok::<_, String>([first("x")?, first("y")?]);
        let [vx, vy] = ["vx", "vy"].map(Expr::name);
        let action = match &*controller.kind {
            "velset" => {
                ActionDef::Velocity(pair(axes()?.each_ref().map(Option::as_ref), units.length, [vx, vy])?)
            }
            "veladd" | "velmul" => {
                let (op, scale) = if controller.kind == "velmul" {
                    (Op::Multiply, [1.0; 2])
                } else {
                    (Op::Add, [units.length, -units.length])
                };
                let changed = |speed: Expr, by: Option<Expr>, scale| {
                    value(&by.map_or(speed.clone(), |by| speed.with(op, by.times(scale))))
                };
                let [x, y] = axes()?;
                ActionDef::Velocity(Exactly([changed(vx, x, scale[0])?, changed(vy, y, scale[1])?]))
            }
            "gravity" => ActionDef::Velocity(Exactly([
                value(&vx)?,
                value(&vy.plus(-self.source.setting.body.gravity))?,
            ])),
            "posadd" => {
                ActionDef::Step(pair(axes()?.each_ref().map(Option::as_ref), units.length, [Expr::FALSE; 2])?)
            }
            "posset" => {
                let height =
                    first("y")?.ok_or("a place on the screen is not translated")?.times(-units.length);
                ActionDef::Step(Exactly([
                    number(0.0),
                    value(&height.with(Op::Add, Expr::name("y").times(-1.0)))?,
                ]))
            }
            "turn" => ActionDef::Face(Face::Around),
            "poweradd" => ActionDef::Add(stored("meter", needed("value")?.times(units.meter))?),
            "powerset" => ActionDef::Set(stored("meter", needed("value")?.times(units.meter))?),
            "lifeadd" => ActionDef::Add(stored("health", needed("value")?)?),
            "lifeset" => ActionDef::Set(stored("health", needed("value")?)?),
            "playsnd" => {
                let sound =
                    self.sound(section, "value", true)?.ok_or("it plays one of MUGEN's own sounds")?;
                ActionDef::Cue(CueDef { sound: Some(sound), ..CueDef::default() })
            }
            "envshake" => {
                ActionDef::Cue(CueDef { shake: shake(first("ampl")?, units.length), ..CueDef::default() })
            }
            "pause" | "superpause" => {
                let ticks = first("time")?.map_or(Some(SUPER_PAUSE_TICKS), |it| it.number());
                let ticks = (ticks.ok_or("its time changes")? as u16).min(limits::FROZEN_TICKS);
                let sound = self.sound(section, "sound", false).unwrap_or_default();
                let cue =
                    sound.map(|sound| ActionDef::Cue(CueDef { sound: Some(sound), ..CueDef::default() }));
                let power = first("poweradd")?.filter(|it| !it.is_false());
                let power =
                    power.map(|it| stored("meter", it.times(units.meter)).map(ActionDef::Add)).transpose()?;
                return Ok([ActionDef::Freeze(ticks)].into_iter().chain(cue).chain(power).collect());
            }
            "varset" | "varadd" | "varrandom" => {
                let (name, key) = assignment(controller).ok_or("its variable is not a plain number")?;
                let expr = match &list("range")?[..] {
                    _ if controller.kind != "varrandom" => needed(key)?,
                    [] => random(&Expr::FALSE, &1000.0.into()),
                    [most] => random(&Expr::FALSE, most),
                    [least, most, ..] => random(least, most),
                };
                // A variable that is only ever set to 0 need not exist.
                if expr.is_false() && self.readable(&Expr::Read(Read::Variable(name.clone()))).is_false() {
                    return Ok(Vec::new());
                }
                let table = stored(&name, expr)?;
                if !self.found.variables.contains(&name) && self.found.variables.len() == limits::VARIABLES {
                    return Err(format!("a fighter has at most {} variables", limits::VARIABLES));
                }
                self.found.variables.insert(name);
                if controller.kind == "varadd" { ActionDef::Add(table) } else { ActionDef::Set(table) }
            }
            _ => return Err("Kumite has nothing like it here".into()),
        };
        Ok(vec![action])
    }
}

fn random(least: &Expr, most: &Expr) -> Expr {
    let count = most.clone().with(Op::Add, least.clone().times(-1.0)).plus(1.0);
    Expr::call("random", vec![count]).with(Op::Add, least.clone())
}

pub fn shake(amplitude: Option<Expr>, length: f64) -> u8 {
    amplitude.and_then(|it| it.number()).map_or(USUAL_SHAKE, |it| it.abs() * length).round() as u8
}

impl Draft<'_, '_> {
    pub fn controller(&mut self, index: usize, trigger: &Expr) -> Result<(), String> {
        let controller = &self.state.controllers[index];
        let firings = self.firings(index, trigger);
        match &*controller.kind {
            // Part of the frames, or of the cancels.
            "hitdef" | "reversaldef" | "nothitby" | "hitby" | "width" | "playerpush" | "ctrlset" => Ok(()),
            _ if waits_for_press(self.pass.source.script, controller) => Ok(()),
            _ if firings.is_empty() && controller.problems.is_empty() => {
                Err("what it waits for never happens here".into())
            }
            "changestate" | "selfstate" => self.change_state(controller, firings),
            "changeanim" => self.change_animation(index, firings),
            "targetbind" => self.bind(controller, firings),
            "targetstate" | "targetlifeadd" | "targetfacing" => self.handle_victim(controller, firings),
            _ => {
                let (timed, once) = (controller.parameters.reads().any(is_timed), firings.len() == 1);
                let (mut acting, mut same) = (Vec::new(), None::<Vec<ActionDef>>);
                for (tick, holds) in firings {
                    let actions = match same.take().filter(|_| !timed) {
                        Some(actions) => actions,
                        None => self.actions(controller, tick, once)?,
                    };
                    acting.push((tick, (holds, actions.clone())));
                    same = Some(actions);
                }
                self.place_all(controller, acting)
            }
        }
    }

    /// Places what a controller does on each of its ticks, and only once if it says so.
    pub fn place_all(
        &mut self,
        controller: &Controller,
        acting: Vec<(usize, (Expr, Vec<ActionDef>))>,
    ) -> Result<(), String> {
        let repeats =
            acting.len() > 1 && acting.iter().any(|(_, (_, actions))| !actions.last().is_some_and(ends_move));
        let latch = format!("done_{}", self.file.variables.len() + 1);
        let latched = controller.parameters.constant("persistent") == Some(0.0) && repeats;
        if latched {
            if self.file.variables.len() == limits::MOVE_VARIABLES {
                return Err("the move has no variable left to remember that it ran".into());
            }
            let bounds = VariableDef { min: 0, max: 1, start: 0, decimal: false, keep: false };
            self.file.variables.insert(latch.clone(), bounds);
        }
        grouped(acting).into_iter().try_for_each(|(ticks, (mut holds, mut actions))| {
            if latched {
                holds = Expr::all([holds, !Expr::flag(&latch)]);
                actions.insert(0, ActionDef::Set(Table::from([(latch.clone(), number(1.0))])));
            }
            self.place(&ticks, holds, actions)
        })
    }

    fn actions(&mut self, controller: &Controller, tick: usize, once: bool) -> Actions {
        let paid = self.paid && power_spent(controller).is_some();
        match &*controller.kind {
            "projectile" => self.projectile(controller, tick),
            "helper" => self.helper(controller, tick),
            "destroyself" if self.part.helper => Ok(vec![ActionDef::Despawn("self".into())]),
            "varset" | "varadd" | "varrandom" if self.part.helper => {
                Err("a helper has no variables of its own".into())
            }
            "statetypeset" if controller.section().word("physics").starts_with('a') => {
                self.file.land = self.file.land.take().or(self
                    .pass
                    .shared(52)
                    .next()
                    .filter(|_| !self.part.helper)
                    .map(Into::into));
                Ok(vec![ActionDef::Gravity(number(self.setting.body.gravity))])
            }
            _ => {
                // Over several ticks, one rule that reads the time is better than a rule for each.
                let running = |it: &Expr| if once { it.clone() } else { running_time(it) };
                let values =
                    controller.parameters.all().map(|it| (it, self.at(&self.fixed(&running(it)), tick)));
                let values: Vec<(&Expr, Expr)> = values.collect();
                let settled = |expr: &Expr| {
                    values.iter().find(|it| it.0 == expr).map_or(expr.clone(), |it| it.1.clone())
                };
                let mut actions = self.pass.stateless_actions(controller, &settled)?;
                actions.retain(|action| !(paid && matches!(action, ActionDef::Add(_))));
                Ok(actions)
            }
        }
    }

    /// The ticks on which a controller is certain to run. One that only might is noted.
    pub fn certain_ticks(&mut self, index: usize) -> Vec<usize> {
        let controller = &self.state.controllers[index];
        let (certain, doubtful): (Firings, _) =
            self.firings(index, &controller.trigger).into_iter().partition(|it| it.1.is_true());
        if !doubtful.is_empty() {
            controller.note_left_out(
                "where its trigger depends on the match, boxes cannot follow it",
                &mut self.pass.notes,
            );
        }
        certain.into_iter().map(|it| it.0).filter(|&tick| tick < self.ticks).collect()
    }
}
