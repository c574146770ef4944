//! `ChangeState` and `ChangeAnim`.

use super::draft::{Draft, Firings};
use super::entries::waits_for_press;
use super::expression::Expr;
use super::pass::{Part, Resumed, condition};
use super::script::Controller;
use kumite_engine::data::{ActionDef, Event, Stance};

/// A fighter who has just met the floor, and one who is about to.
const LANDED: [(&str, f64); 2] = [("y", 0.0), ("vy", -1e3)];
const FALLING: [(&str, f64); 2] = [("y", 0.01), ("vy", -1e3)];

impl Draft<'_, '_> {
    /// Whether a controller takes the fighter out of this move.
    pub fn leaves(&self, controller: &Controller) -> bool {
        let other_action =
            |it: &Expr| self.fixed(it).number().is_some_and(|it| it as i32 != self.timeline.action);
        match &*controller.kind {
            "changeanim" => {
                controller.parameters.list("value").is_ok_and(|list| list.first().is_some_and(other_action))
            }
            "destroyself" => self.part.helper,
            _ => controller.changes_state() && !waits_for_press(self.pass.source.script, controller),
        }
    }

    /// Whether a `ChangeAnim` can go back to an element that has been shown.
    pub fn can_rewind(&self) -> bool {
        let mut changes = self
            .state
            .controllers
            .iter()
            .enumerate()
            .filter(|it| it.1.kind == "changeanim" && !self.leaves(it.1));
        changes.any(|(index, controller)| {
            let element = controller.parameters.constant("elem").unwrap_or(1.0) as usize;
            let start = self.timeline.starts.get(element.saturating_sub(self.timeline.skipped + 1));
            self.firings(index, &controller.trigger).last().is_some_and(|last| Some(&last.0) > start)
        })
    }

    /// Whether the next move begins on the floor.
    fn stays_grounded(&self) -> bool {
        let lifts = |it: &Controller| it.kind.starts_with("vel") && it.section().entry("y").is_some();
        self.file.stance != Some(Stance::Air)
            && self.file.velocity.is_none()
            && !self.state.controllers.iter().any(lifts)
    }

    /// The id of the move for a state that this one leads to.
    pub fn next_move(&mut self, state: i32, carried: Option<(i32, usize)>) -> Option<String> {
        let part = Part { state, helper: self.part.helper, carried, ..Part::default() };
        let grounded = self.stays_grounded();
        self.pass.want(part, grounded)
    }

    /// The ways to go to a state, each with its condition.
    fn ways_to(&mut self, state: i32, controller: &Controller) -> Vec<(Expr, ActionDef)> {
        let target = self.pass.source.script.own(state);
        // A `HitDef` that carries on lands only if it has not yet, so there are two moves to go to.
        let carried = self
            .last_hit
            .filter(|_| target.is_some_and(|it| it.header.constant("hitdefpersist") == Some(1.0)));
        let Some(next) = self.next_move(state, carried) else {
            let shared =
                self.pass.shared(state).next().filter(|_| state > 11 && state != 50 && !self.part.helper);
            if shared.is_none() && !(0..=155).contains(&state) {
                let reason = format!("state {state} is not translated, so the move simply ends");
                self.pass.notes.add(controller.place(), reason);
            }
            return vec![(Expr::TRUE, shared.map_or(ActionDef::End(true), |id| ActionDef::Goto(id.into())))];
        };
        let spent = carried.and_then(|_| self.next_move(state, None));
        let spent = spent.map(|id| (Expr::any(["hit", "blocked"].map(Expr::flag)), ActionDef::Goto(id)));
        spent.into_iter().chain([(Expr::TRUE, ActionDef::Goto(next))]).collect()
    }

    pub fn change_state(&mut self, controller: &Controller, firings: Firings) -> Result<(), String> {
        let Some((tick, trigger)) = firings.last().cloned() else { return Ok(()) };
        firings.iter().try_for_each(|it| it.1.written().map(drop))?;
        // The shared moves have control anyway; another state has it only if its own header says so.
        if controller
            .parameters
            .constant("value")
            .is_some_and(|state| self.pass.source.script.own(state as i32).is_none())
        {
            controller.section().text("ctrl");
        }
        let cases = self.values(&controller.parameters, "value", tick)?.first().and_then(Expr::cases);
        let cases = cases.unwrap_or_else(|| {
            self.pass
                .notes
                .add(controller.place(), "its state is not a plain number, so the move simply ends");
            vec![(Expr::TRUE, 0.0)]
        });
        // The engine stops a fall at the floor before any rule can see it go through.
        let lands = trigger.nodes().any(|it| *it == Expr::name("y")) && !trigger.given(&LANDED).is_false();
        for (case, state) in cases {
            for (way, action) in self.ways_to(state as i32, controller) {
                let when = |holds: &Expr| Expr::all([holds.clone(), case.clone(), way.clone()]);
                if lands {
                    self.on_landing(when(&trigger.given(&LANDED)), action.clone())?;
                }
                if !lands || !trigger.given(&FALLING).is_false() {
                    let acting =
                        firings.iter().map(|(tick, holds)| (*tick, (when(holds), vec![action.clone()])));
                    self.place_all(controller, acting.collect())?;
                }
            }
        }
        Ok(())
    }

    fn on_landing(&mut self, holds: Expr, action: ActionDef) -> Result<(), String> {
        match action {
            ActionDef::Goto(id) if holds.is_true() && self.file.land.is_none() => self.file.land = Some(id),
            _ => self.add_rule(Event::Land, None, condition(&holds)?, vec![action]),
        }
        Ok(())
    }

    pub fn change_animation(&mut self, index: usize, mut firings: Firings) -> Result<(), String> {
        let controller = &self.state.controllers[index];
        let Some(&(tick, _)) = firings.first() else { return Ok(()) };
        firings.iter().try_for_each(|it| it.1.written().map(drop))?;
        let plain = |key, default| match self.values(&controller.parameters, key, tick)?.first() {
            Some(value) => value.number().ok_or(format!("its `{key}` depends on the match")),
            None => Ok(default),
        };
        let (action, element) =
            (plain("value", -1.0)? as i32, (plain("elem", 1.0)? as usize).saturating_sub(1));
        let actions = if action == self.timeline.action && element >= self.timeline.skipped {
            let starts = &self.timeline.starts[..self.timeline.elements.len()];
            let start =
                *starts.get(element - self.timeline.skipped).ok_or("the action has no such element")?;
            firings.retain(|it| it.0 != start || start > 0);
            let Some(last) = firings.last() else { return Ok(()) };
            let again = (last.0 > start && !self.file.hits.is_empty()).then_some(ActionDef::Rearm(true));
            let label = self
                .label(self.frame_starts.partition_point(|&it| it < start).min(self.file.frames.len() - 1));
            again.into_iter().chain([ActionDef::Seek(label)]).collect()
        } else if self.setting.actions.contains_key(&action) {
            let time = (self.timeline.time + tick).min(self.longest_wait() + 1);
            let resumed = Some(Resumed { action, element, time, after: index });
            let (part, grounded) = (Part { resumed, carried: None, ..self.part }, self.stays_grounded());
            vec![ActionDef::Goto(
                self.pass.want(part, grounded).ok_or("the state changes its action too often")?,
            )]
        } else {
            return Err(format!("there is no action {action}"));
        };
        self.place_all(
            controller,
            firings.into_iter().map(|(tick, holds)| (tick, (holds, actions.clone()))).collect(),
        )
    }
}
