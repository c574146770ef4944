//! A move's cancel list, from every entry whose trigger can hold during it.

use super::draft::Draft;
use super::entries::Entry;
use super::expression::Expr;
use super::pass::{Part, StateMove};
use super::placing::grouped;
use super::timeline::is_timed;
use anyhow::Result;
use indexmap::IndexSet;
use kumite_engine::data::{ActionDef, CancelDef, CancelOn, Several, Stance};
use kumite_engine::limits;
use std::collections::{BTreeMap, HashSet};

/// Each outcome, with what `hit` and `blocked` then read.
const OUTCOMES: [(CancelOn, [(&str, f64); 3]); 3] = [
    (CancelOn::Whiff, [("hit", 0.0), ("blocked", 0.0), ("free", 0.0)]),
    (CancelOn::Hit, [("hit", 1.0), ("blocked", 0.0), ("free", 0.0)]),
    (CancelOn::Block, [("hit", 0.0), ("blocked", 1.0), ("free", 0.0)]),
];

struct Opening {
    ticks: Vec<usize>,
    holds: Expr,
    on: Vec<CancelOn>,
}

impl Opening {
    fn is_like(&self, other: &Self) -> bool {
        self.ticks == other.ticks && self.holds == other.holds
    }
}

impl Draft<'_, '_> {
    pub fn add_cancels(&mut self) -> Result<()> {
        let mut list = Vec::<(Opening, IndexSet<String>)>::new();
        for entry in
            self.pass.source.entries.iter().filter(|entry| !entry.free || !self.file.free).collect::<Vec<_>>()
        {
            for opening in self.openings(entry)? {
                let known = list.iter().position(|it| it.0.is_like(&opening) && it.0.on == opening.on);
                // One place is kept for the cancel that gives control back.
                if known.is_none() && list.len() + 1 == limits::CANCELS {
                    self.note(format!(
                        "a move has at most {} cancels: the later ones are left out",
                        limits::CANCELS
                    ));
                } else if let Err(why) = self.window(&opening.ticks, opening.holds.clone()) {
                    self.pass.notes.add(
                        &entry.place,
                        format!("a cancel out of state {} is left out: {why}", self.state.number),
                    );
                } else if let Some(id) = self.target(entry) {
                    match known {
                        Some(index) => drop(list[index].1.insert(id)),
                        None => list.push((opening, [id].into())),
                    }
                }
            }
        }
        for (Opening { ticks, holds, on }, ids) in list {
            let on = match on[..] {
                [_, _, _] => Some(Several(vec![CancelOn::Always])),
                _ => Some(Several(on)),
            };
            if let Ok((during, condition)) = self.window(&ticks, holds) {
                self.file.cancels.push(CancelDef {
                    into: Some(Several(ids.into_iter().collect())),
                    on,
                    during,
                    condition,
                });
            }
        }
        if let Err(why) = self.give_control() {
            self.note(format!("control is not given back early: {why}"));
        }
        Ok(())
    }

    /// The move that an entry cancels into: the state's usual one, unless the entry has other inputs.
    fn target(&mut self, entry: &Entry) -> Option<String> {
        let usual = self.pass.starts.get(&(entry.target, false));
        let follow_up = !entry.free
            && !usual.is_some_and(|start| entry.inputs.iter().all(|it| start.inputs.contains(it)));
        self.pass.starts.get(&(entry.target, follow_up))?;
        let grounded = self.file.stance != Some(Stance::Air);
        self.pass.want(Part { state: entry.target, follow_up, ..Part::default() }, grounded)
    }

    fn openings(&self, entry: &Entry) -> Result<Vec<Opening>> {
        let budget = self.pass.source.budget;
        budget.spend(entry.when.size() + self.ticks / 8)?;
        let (when, mut openings) = (self.fixed(&entry.when), Vec::<Opening>::new());
        let requires = self.pass.readable(&entry.requires);
        for (outcome, figures) in OUTCOMES.into_iter().filter(|_| !when.is_false()) {
            let when = when.given(&figures);
            let groups = if when.reads().any(is_timed) {
                budget.spend(when.size() * self.ticks)?;
                grouped((0..self.ticks).map(|tick| (tick, self.at(&when, tick))))
            } else {
                vec![((0..self.ticks).collect(), when)]
            };
            for (ticks, holds) in groups.into_iter().filter(|it| !it.1.is_false()).take(limits::CANCELS) {
                // The move's own `requires` is asked anyway.
                let holds = if holds == requires { Expr::TRUE } else { holds };
                let opening = Opening { ticks, holds, on: vec![outcome] };
                match openings.iter_mut().find(|known| known.is_like(&opening)) {
                    Some(known) => known.on.push(outcome),
                    None => openings.push(opening),
                }
            }
        }
        Ok(openings)
    }

    /// After `CtrlSet`, anything can start, and holding back against an attack ends the move so as to block.
    fn give_control(&mut self) -> Result<(), String> {
        let mut changes = BTreeMap::new();
        for (index, controller) in
            self.state.controllers.iter().enumerate().filter(|it| it.1.kind == "ctrlset")
        {
            let given =
                controller.parameters.constant("value").ok_or("a CtrlSet's value depends on the match")?
                    != 0.0;
            // Commands are read before a state's own controllers run, so it tells on the next tick.
            changes.extend(
                self.firings(index, &controller.trigger)
                    .into_iter()
                    .map(|(tick, holds)| (tick + 1, (holds, given))),
            );
        }
        let mut free = Expr::FALSE;
        let ticks = (0..self.ticks).map(|tick| {
            match changes.remove(&tick) {
                Some((holds, true)) if free.is_false() || holds.is_true() => free = holds,
                Some((holds, false)) if holds.is_true() => free = Expr::FALSE,
                _ => {}
            }
            (tick, free.clone())
        });
        let groups = grouped(ticks.collect::<Vec<_>>());
        let Some((ticks, holds)) = groups.into_iter().rfind(|it| !it.1.is_false() && !self.file.free) else {
            return Ok(());
        };
        let (during, condition) = self.window(&ticks, holds.clone())?;
        let is_movement = |id: &&std::sync::Arc<kumite_engine::rules::Move>| {
            id.movement.is_some_and(|rank| rank > 0) && id.requires.is_none()
        };
        let movement = self.setting.base.moves.iter().filter(is_movement).map(|it| it.id.clone());
        let starts = self
            .pass
            .wanted
            .iter()
            .filter(|(part, _)| **part == Part { state: part.state, ..Part::default() });
        let starts = starts
            .filter(|(part, _)| self.pass.starts.contains_key(&(part.state, false)))
            .map(|it| it.1.id.clone());
        let into = Some(Several(starts.chain(movement).collect::<IndexSet<_>>().into_iter().collect()));
        self.file.cancels.push(CancelDef {
            into,
            on: Some(Several(vec![CancelOn::Always])),
            during,
            condition,
        });
        let guards = Expr::all([holds, Expr::flag("held.back"), Expr::flag("opponent.attacking")]);
        self.place(&ticks, guards, vec![ActionDef::End(true)])
    }
}

/// A follow-up starts from wherever the moves that cancel into it may be.
pub fn place_follow_ups(moves: &mut [StateMove]) {
    let grounded =
        moves.iter().filter(|it| it.file.stance != Some(Stance::Air)).flat_map(|it| &it.file.cancels);
    let from_floor: HashSet<String> =
        grounded.flat_map(|cancel| &cancel.into).flat_map(|into| into.0.clone()).collect();
    for StateMove { id, file, .. } in moves.iter_mut().filter(|it| it.file.follow_up) {
        let floor = [Stance::Stand, Stance::Crouch].into_iter().filter(|_| from_floor.contains(id));
        file.from = Several(floor.chain([Stance::Air]).collect());
    }
}

/// Writes a class in place of its moves, wherever a cancel lists them all.
pub fn name_classes(moves: &mut [StateMove]) {
    let mut classes = BTreeMap::<String, IndexSet<String>>::new();
    for StateMove { id, file, .. } in moves.iter().filter(|it| !it.file.follow_up) {
        if let Some(class) = &file.class {
            classes.entry(class.clone()).or_default().insert(id.clone());
        }
    }
    for Several(into) in
        moves.iter_mut().flat_map(|it| &mut it.file.cancels).filter_map(|it| it.into.as_mut())
    {
        for (class, members) in classes.iter().rev().filter(|it| it.1.len() > 1) {
            if into.iter().filter(|&id| members.contains(id)).count() == members.len() {
                into.retain(|id| !members.contains(id));
                into.insert(0, class.clone());
            }
        }
    }
}
