//! Rules and their actions.

use super::reporter::{Key, Reporter};
use super::scope::{Scope, ZERO};
use super::{frames, ineffective};
use crate::data::{ActionDef, Event, HoldDef, RuleDef, Several, SpawnDef, Table, Value, Window};
use crate::limits;
use crate::rules::{Action, Binary, Cosmetic, Expr, Placement, Reading, Rule};

impl Scope<'_> {
    pub fn compile_rules(self, list: Key, rules: &[RuleDef], reporter: &mut Reporter) -> Vec<Rule> {
        reporter.at_most(list, "rules", rules.len(), limits::RULES);
        let rules = rules.iter().take(limits::RULES).enumerate();
        rules.map(|(index, rule)| self.rule(list.item(index), rule, reporter)).collect()
    }

    fn rule(self, key: Key, rule: &RuleDef, reporter: &mut Reporter) -> Rule {
        let list = key.field("do");
        reporter.at_most(list, "actions", rule.actions.len(), limits::RULES);
        let mut actions = Vec::new();
        for (index, action) in rule.actions.iter().take(limits::RULES).enumerate() {
            let jumps = matches!(action, ActionDef::Goto(_) | ActionDef::Seek(_) | ActionDef::End(true));
            if jumps && rule.on.contains(&Event::Exit) {
                reporter.error(
                    list.item(index),
                    "on `exit` the next move is already chosen",
                    "use `on = \"end\"`, or `next`",
                );
                continue;
            } else if jumps && index + 1 < rule.actions.len() {
                reporter.warn(
                    list.item(index + 1),
                    "nothing runs after a `goto`, `seek` or `end`",
                    "put this action before it",
                );
            }
            self.action(list.item(index), action, &mut actions, reporter);
        }
        let window = rule.during.as_ref().map(|window| self.window(key.field("during"), window, reporter));
        let (frames, last_ticks) = window.unzip();
        // A fighter's rule has no frames of its own; the error is reported, and it never runs.
        let runs = self.own.is_some() || rule.during.is_none();
        Rule {
            events: if runs { Event::bits(rule.on.iter().copied()) } else { 0 },
            frames: frames.map(Vec::into_boxed_slice),
            last_ticks: last_ticks.flatten(),
            condition: self.condition(key.field("if"), &rule.condition, reporter),
            actions: actions.into(),
        }
    }

    fn action(self, key: Key, action: &ActionDef, into: &mut Vec<Action>, reporter: &mut Reporter) {
        let compiled = match action {
            ActionDef::Goto(id) => self.move_id(key, id, reporter).map(Action::Goto),
            ActionDef::Seek(name) => self.first_frame(key, name, reporter).map(Action::Seek),
            ActionDef::End(wanted) => wanted.then_some(Action::End),
            ActionDef::Set(values) => {
                return self.assignments(key.field("set"), values, false, into, reporter);
            }
            ActionDef::Add(values) => {
                return self.assignments(key.field("add"), values, true, into, reporter);
            }
            ActionDef::Velocity(values) => Some(Action::Velocity(self.values(key, values, reporter))),
            ActionDef::Acceleration(values) => Some(Action::Acceleration(self.values(key, values, reporter))),
            ActionDef::Friction(value) => Some(Action::Friction(self.value(key, value, reporter))),
            ActionDef::Gravity(value) => Some(Action::Gravity(self.value(key, value, reporter))),
            ActionDef::Step(values) => Some(Action::Step(self.values(key, values, reporter))),
            ActionDef::Teleport(values) => Some(Action::Teleport(self.values(key, values, reporter))),
            ActionDef::Face(way) => Some(Action::Face(*way)),
            ActionDef::Spawn(spawn) => self.spawn(key.field("spawn"), spawn, reporter),
            ActionDef::Despawn(id) if id == "self" => {
                let spawned = self.own.is_some_and(|own| own.spawned.is_some());
                reporter
                    .require(
                        spawned,
                        key,
                        "a fighter cannot despawn itself",
                        "name the move that was spawned",
                    )
                    .then_some(Action::Despawn(None))
            }
            ActionDef::Despawn(id) => self.move_id(key, id, reporter).map(|id| Action::Despawn(Some(id))),
            ActionDef::Hold(hold) => Some(self.hold(key.field("hold"), hold, reporter)),
            ActionDef::Pummel(hit) => self.deal(key, hit, false, reporter),
            ActionDef::Release(hit) => self.deal(key, hit, true, reporter),
            ActionDef::Rearm(wanted) => wanted.then_some(Action::Rearm),
            ActionDef::Freeze(ticks) => Some(freeze(key, *ticks, reporter)),
            ActionDef::Cue(cue) => Some(Action::Cue(Cosmetic(self.staged(key.field("cue"), cue, reporter)))),
        };
        compiled.iter().for_each(|action| ineffective::check_action(key, action, reporter));
        into.extend(compiled);
    }

    fn assignments(
        self,
        key: Key,
        values: &Table<Value>,
        adds: bool,
        into: &mut Vec<Action>,
        reporter: &mut Reporter,
    ) {
        for (name, value) in values {
            let value = self.value(key.field(name), value, reporter);
            match self.store(name) {
                Some(store) if adds => {
                    self.check_fraction(key.field(name), name, &value, reporter);
                    let sum = Expr::Binary(Binary::Add, [Expr::Read(Reading::Stored(store)), value].into());
                    into.push(Action::Set(store, sum));
                }
                Some(store) => into.push(Action::Set(store, value)),
                None => {
                    let own = self.own.iter().flat_map(|own| own.variables.keys());
                    let known = own.chain(self.header.file.variables.keys()).map(String::as_str);
                    reporter.unknown(key.field(name), "variable", name, known.chain(["health", "meter"]));
                }
            }
        }
    }

    /// Warns if a constant fraction is added to a variable that drops fractions.
    fn check_fraction(self, key: Key, name: &str, value: &Expr, reporter: &mut Reporter) {
        let variable =
            self.own.and_then(|own| own.variables.get(name)).or(self.header.file.variables.get(name));
        if matches!(value, Expr::Constant(amount) if !amount.frac().is_zero())
            && variable.is_some_and(|variable| !variable.decimal)
        {
            let message = format!("`{name}` holds whole numbers, so the fraction of this sum is dropped");
            reporter.warn(key, message, format!("give `{name}` the key `decimal = true`"));
        }
    }

    pub fn spawn(self, key: Key, spawn: &SpawnDef, reporter: &mut Reporter) -> Option<Action> {
        let [at, velocity] = [("at", &spawn.at), ("velocity", &spawn.velocity)].map(|(name, values)| {
            values.as_ref().map_or([ZERO; 2], |values| self.values(key.field(name), values, reporter))
        });
        Some(Action::Spawn {
            starts: self.move_id(key.field("move"), &spawn.starts, reporter)?,
            at,
            velocity,
        })
    }

    pub fn hold(self, key: Key, hold: &HoldDef, reporter: &mut Reporter) -> Action {
        let pose = reporter.look_up(key.field("pose"), "pose", &hold.pose, &self.header.file.poses);
        Action::Hold(Placement { pose, at: hold.at.vec2(), turned: hold.turned, front: hold.front })
    }

    pub fn deal(self, key: Key, hit: &str, release: bool, reporter: &mut Reporter) -> Option<Action> {
        self.hit(key, hit, reporter).map(|hit| Action::Deal { hit, release })
    }

    /// The first frame with this label or phase.
    pub fn first_frame(self, key: Key, name: &str, reporter: &mut Reporter) -> Option<u16> {
        let (frames, _) = self.window(key, &Window::Named(Several(vec![name.into()])), reporter);
        frames.iter().position(|&inside| inside).map(|index| index as u16)
    }

    /// For each frame whether it is in the window, and how many last ticks the window is cut to.
    pub fn window(self, key: Key, window: &Window, reporter: &mut Reporter) -> (Vec<bool>, Option<u16>) {
        match self.own {
            Some(own) => frames::window(key, &own.frames, window, reporter),
            None => {
                reporter.error(
                    key,
                    "a fighter's own rule has no frames to point to",
                    "put the rule in a move",
                );
                (Vec::new(), None)
            }
        }
    }
}

pub(super) fn freeze(key: Key, ticks: u16, reporter: &mut Reporter) -> Action {
    reporter.at_most(key, "frozen ticks", ticks.into(), limits::FROZEN_TICKS.into());
    Action::Freeze(ticks.min(limits::FROZEN_TICKS))
}
