//! The ways into states by command: what is pressed, from where, and at what cost.

use super::buttons::{Layout, holding};
use super::expression::{Expr, Op, Read};
use super::script::{COMMAND_STATE, Controller, Script, State};
use super::triggers::running_time;
use super::{Budget, Setting, guesses};
use crate::import::mugen::formats::command::{Command, Directions, Press};
use crate::import::mugen::formats::text::{Notes, Place};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};

/// The states of the shared run and back-step, which have inputs of their own.
const DASHES: [i32; 2] = [100, 105];
const LARGEST_SCRATCH_VALUE: usize = 400;

/// One `ChangeState` that a command sets off.
pub struct Entry {
    pub place: Place,
    pub label: Option<String>,
    pub target: i32,
    pub inputs: Vec<String>,
    /// Whether it can be used by a fighter who is doing nothing.
    pub free: bool,
    /// What such a fighter needs besides.
    pub requires: Expr,
    /// What any fighter needs, once the command is made.
    pub when: Expr,
    /// In points of meter.
    pub cost: f64,
}

pub struct Finder<'a> {
    pub setting: &'a Setting<'a>,
    pub script: &'a Script,
    pub layout: &'a Layout<'a>,
    pub budget: &'a Budget,
    pub notes: &'a mut Notes,
}

/// One input, with what remains of the trigger when it is made.
struct Way {
    input: String,
    /// What tells it from the entry's other inputs.
    sign: Expr,
    requires: Expr,
    when: Expr,
}

/// Whether a trigger waits for a press, so that it makes a cancel and not a rule.
pub fn waits_for_press(script: &Script, controller: &Controller) -> bool {
    let unpressed = controller.trigger.replaced(&|node| match node {
        Expr::Read(Read::Command(name)) if presses(script, name).next().is_some() => Some(Expr::FALSE),
        _ => None,
    });
    controller.changes_state() && unpressed.is_false() && !controller.trigger.is_false()
}

fn presses<'a>(script: &'a Script, name: &str) -> impl Iterator<Item = &'a Press> {
    script
        .definitions(name)
        .filter_map(|it| if let Command::Pressed(press) = it { Some(press) } else { None })
}

/// The variable that a `VarSet` or `VarAdd` changes, and the key that holds the value.
pub fn assignment(controller: &Controller) -> Option<(String, &str)> {
    let short = controller.section().entries.iter().find_map(|entry| {
        let (kind, index) = entry.key.strip_suffix(')')?.split_once('(')?;
        let index = index.parse().ok().filter(|_| kind == "var" || kind == "fvar")?;
        Some((super::triggers::variable(kind, index), &*entry.key))
    });
    let long =
        |(key, kind)| Some((super::triggers::variable(kind, controller.parameters.constant(key)?), "value"));
    short.or_else(|| [("v", "var"), ("fv", "fvar")].into_iter().find_map(long))
}

impl Finder<'_> {
    /// Every entry, and the controllers of the command state that are neither entries nor part of one.
    pub fn find(&mut self) -> Result<(Vec<Entry>, Vec<usize>)> {
        let (mut entries, mut others) = (Vec::new(), Vec::new());
        // A variable that is set afresh on every tick is only a name for a condition.
        let mut scratch = HashMap::<String, Expr>::new();
        let controllers = self.script.states.get(&COMMAND_STATE).map_or(&[][..], |state| &state.controllers);
        for (index, controller) in controllers.iter().enumerate() {
            self.budget.spend(controller.trigger.size() * LARGEST_SCRATCH_VALUE)?;
            let trigger = controller.trigger.replaced(&|node| match node {
                Expr::Read(Read::Variable(name)) => scratch.get(name).cloned(),
                _ => None,
            });
            if controller.changes_state() {
                controller.note_problems(self.notes);
                entries.extend(self.entries(controller, &trigger)?);
            } else if let Some((name, key)) = assignment(controller).filter(|_| controller.kind == "varset")
                && let Some(value) = controller.parameters.constant(key)
                && let Some(before) = scratch.get(&name).cloned().or(trigger.is_true().then_some(Expr::FALSE))
                && before.size() + trigger.size() < LARGEST_SCRATCH_VALUE
            {
                controller.note_problems(self.notes);
                scratch.insert(name, Expr::call("if", vec![trigger, value.into(), before]));
            } else {
                others.push(index);
            }
        }
        if controllers.is_empty() {
            entries = guesses::entries(self);
        }
        for state in self.script.states.keys().filter_map(|&number| self.script.own(number)) {
            let here = Read::InStates { previous: false, from: state.number, to: state.number };
            // What is thrown or hit into such a state is the opponent.
            let own = state.controllers.iter().filter(|_| state.letter("movetype", 'i') != 'h');
            let own: Vec<_> = own.filter(|it| waits_for_press(self.script, it)).collect();
            for (index, controller) in own.iter().enumerate() {
                // It runs only if those before it have not.
                let earlier = own[..index].iter().rev().take(4).map(|it| !it.trigger.clone());
                let trigger = Expr::all(
                    [Expr::Read(here.clone()), controller.trigger.clone()].into_iter().chain(earlier),
                );
                entries.extend(
                    self.entries(controller, &trigger)?.into_iter().map(|it| Entry { label: None, ..it }),
                );
            }
        }
        Ok((entries, others))
    }

    fn entries(&mut self, controller: &Controller, trigger: &Expr) -> Result<Vec<Entry>> {
        let value = controller.parameters.list("value").ok().and_then(|list| list.first()?.cases());
        let (mut entries, mut why) =
            (Vec::new(), value.is_none().then_some("its state is not a plain number".into()));
        for (case, target) in value.unwrap_or_default() {
            let Some(state) = self.script.own(target as i32) else {
                let shared = DASHES.contains(&(target as i32));
                why = why
                    .or((!shared)
                        .then(|| format!("state {target} is missing, or is one of the shared moves")));
                continue;
            };
            let trigger = Expr::all([case, trigger.clone()]);
            let asks_for_meter = trigger.nodes().any(|node| *node == Expr::name("meter"));
            let cost = if asks_for_meter { self.cost(state) } else { 0.0 };
            let mut ways = self.ways(&affordable(&trigger, cost))?;
            let free = ways.iter().any(|way| !way.requires.is_false());
            let when = Expr::any(ways.iter().map(|way| way.when.clone()));
            ways.retain(|way| !free || !way.requires.is_false());
            let Some(first) = ways.first() else {
                why = Some("no command that a player can make sets it off".into());
                continue;
            };
            let requires = match ways.iter().all(|way| way.requires == first.requires) {
                true => first.requires.clone(),
                false => {
                    Expr::any(ways.iter().map(|way| Expr::all([way.sign.clone(), way.requires.clone()])))
                }
            };
            let inputs = ways.into_iter().map(|way| way.input).collect();
            let (place, label) = (controller.place().clone(), controller.label().map(Into::into));
            entries.push(Entry { place, label, target: state.number, inputs, free, requires, when, cost });
        }
        why.inspect(|why| controller.note_left_out(why, self.notes));
        Ok(entries)
    }

    /// The meter that a state takes, by its header or its controllers.
    pub fn cost(&self, state: &State) -> f64 {
        let by_controllers = state.controllers.iter().filter_map(power_spent);
        let spent =
            by_controllers.chain(state.header.constant("poweradd").map(|added| -added)).fold(0.0, f64::max);
        (spent * self.setting.units().meter).round()
    }

    fn ways(&mut self, trigger: &Expr) -> Result<Vec<Way>> {
        let names: BTreeSet<&str> = (trigger.reads())
            .filter_map(|read| if let Read::Command(name) = read { Some(&**name) } else { None })
            .collect();
        let (script, mut ways) = (self.script, Vec::new());
        for definition in names.iter().filter_map(|&name| script.commands.get(name)).flatten() {
            if let Err(why) = &definition.command {
                self.notes.add(&definition.place, format!("this command is left out: {why}"));
            }
        }
        let all: Vec<_> =
            names.iter().flat_map(|&name| presses(script, name).map(move |it| (name, it))).collect();
        for &(name, press) in &all {
            self.add_ways(trigger, &[name], press, &mut ways)?;
        }
        // `command = "x" && command = "y"` is a chord.
        let plain =
            all.iter().filter(|(_, press)| ways.is_empty() && press.motion.is_empty() && press.presses == 1);
        let plain: Vec<_> = plain.take(8).collect();
        for (index, (first, one)) in plain.iter().enumerate() {
            for (second, other) in &plain[..index] {
                let chord = Press { buttons: one.buttons | other.buttons, ..(*one).clone() };
                self.add_ways(trigger, &[first, second], &chord, &mut ways)?;
            }
        }
        Ok(ways)
    }

    fn add_ways(&self, trigger: &Expr, made: &[&str], press: &Press, ways: &mut Vec<Way>) -> Result<()> {
        self.budget.spend(40 * trigger.size())?;
        let is_motion = press.motion.len() > 1;
        let directions = (1..=9).filter(|&digit| is_motion || press.directions.has(digit));
        let whens: Vec<(u8, Expr)> =
            directions.map(|digit| (digit, self.made(trigger, made, digit))).collect();
        let at_rest = |air: bool| {
            let remaining = |(digit, when): &(u8, Expr)| match (air, is_motion, digit) {
                (true, ..) => from_rest(when, "airborne"),
                (_, true, _) => Expr::any(["standing", "crouching"].map(|stance| from_rest(when, stance))),
                (_, _, 1..=3) => from_rest(when, "crouching"),
                _ => from_rest(when, "standing"),
            };
            whens.iter().map(|it| (it.0, remaining(it))).collect()
        };
        let mut offered: Vec<(Option<bool>, Vec<_>)> =
            [false, true].map(|air| (Some(air), at_rest(air))).into();
        if offered.iter().flat_map(|it| &it.1).all(|it| it.1.is_false()) {
            offered = vec![(None, whens.clone())];
        }
        for (air, remaining) in offered {
            let possible = remaining.iter().filter(|it| !it.1.is_false());
            let allowed = Directions(possible.fold(0, |bits, it| bits | 1 << it.0));
            for (digit, input) in self.inputs(press, allowed) {
                let at = |list: &[(u8, Expr)]| {
                    Expr::any(list.iter().filter(|it| is_motion || it.0 == digit).map(|it| it.1.clone()))
                };
                let held = if is_motion || digit == 5 { Directions::ANY } else { Directions(1 << digit) };
                ways.push(Way {
                    input: if air == Some(true) { format!("j.{input}") } else { input },
                    sign: holding(held),
                    requires: if air.is_some() { at(&remaining) } else { Expr::FALSE },
                    when: at(&whens),
                });
            }
        }
        Ok(())
    }

    /// What remains of a trigger when these commands have been made and this direction is held.
    fn made(&self, trigger: &Expr, made: &[&str], direction: u8) -> Expr {
        trigger.replaced(&|node| {
            let Expr::Read(Read::Command(name)) = node else { return None };
            let held = self.script.definitions(name).map(|command| match command {
                Command::Held { directions, buttons } if directions.has(direction) => {
                    self.layout.condition("held", *buttons)
                }
                _ => Expr::FALSE,
            });
            Some(if made.contains(&&**name) { Expr::TRUE } else { Expr::any(held) })
        })
    }

    /// The fewest inputs that make a press with the allowed directions, each with its direction.
    pub fn inputs(&self, press: &Press, allowed: Directions) -> Vec<(u8, String)> {
        let Some(buttons) = self.layout.notation(press) else { return Vec::new() };
        let mut digits = [5, 2, 8, 6, 4, 3, 1, 9, 7].into_iter().filter(|&digit| allowed.has(digit));
        let motions: Vec<(u8, String)> = match press.motion[..] {
            [] if allowed.has(5) => vec![(5, "5".into())],
            // `2A` and `8A` take in the diagonals beside them.
            [] => digits
                .filter(|digit| {
                    !matches!(digit, 1 | 3 if allowed.has(2)) && !matches!(digit, 7 | 9 if allowed.has(8))
                })
                .filter(|digit| !matches!(digit, 7 | 9) || !allowed.has(digit - 3))
                .map(|digit| (digit, digit.to_string()))
                .collect(),
            // A tap is a change of direction.
            [tapped] => Vec::from_iter(digits.next().map(|digit| {
                let before = if digit == tapped || tapped % 3 == 2 { 5 } else { (digit - 1) / 3 * 3 + 2 };
                (digit, format!("{before}{digit}"))
            })),
            [first, ref rest @ ..] => Vec::from_iter(digits.next().map(|digit| {
                let first = if press.charged { format!("[{first}]") } else { first.to_string() };
                (digit, rest.iter().fold(first, |text, step| text + &step.to_string()))
            })),
        };
        let inputs = motions.into_iter().map(|(digit, motion)| (digit, motion + &buttons));
        inputs.filter(|(_, input)| self.setting.game.notation().parse(input).is_ok()).collect()
    }
}

/// The power that a controller takes away by a plain number.
pub fn power_spent(controller: &Controller) -> Option<f64> {
    let key = match &*controller.kind {
        "superpause" => "poweradd",
        "poweradd" => "value",
        _ => return None,
    };
    controller.parameters.constant(key).filter(|&added| added < 0.0).map(|added| -added)
}

/// Without the demands for meter that a cost already makes.
fn affordable(trigger: &Expr, cost: f64) -> Expr {
    trigger.replaced(&|node| match node {
        Expr::Binary(Op::AtLeast | Op::Greater, both) if both[0] == Expr::name("meter") => {
            both[1].number().filter(|&needed| cost > 0.0 && needed.round() <= cost).map(|_| Expr::TRUE)
        }
        _ => None,
    })
}

/// What remains of a trigger for a fighter who is `standing`, `crouching` or `airborne`, and doing nothing.
fn from_rest(trigger: &Expr, stance: &str) -> Expr {
    let state = match stance {
        "standing" => 0,
        "crouching" => 11,
        _ => 50,
    };
    running_time(trigger).replaced(&|node| match node {
        Expr::Flag(name) => match &**name {
            "standing" | "crouching" | "airborne" | "floored" => Some((name == stance).into()),
            "free" | "hit" | "blocked" => Some((name == "free").into()),
            _ => None,
        },
        Expr::Read(Read::State { previous: false } | Read::Action) => Some(f64::from(state).into()),
        Expr::Read(Read::InStates { previous: false, from, to }) => {
            Some((from..=to).contains(&&state).into())
        }
        Expr::Read(Read::MoveType(letter)) => Some((*letter == 'i').into()),
        Expr::Read(Read::HitAttributes(_)) => Some(Expr::FALSE),
        _ => None,
    })
}
