//! Carrying a match over to changed rules, by names.

use super::actions::bounded;
use super::{At, Body, Match};
use crate::data::{Event, Table, VariableDef};
use crate::rules::{Fighter, MoveId, PoseId, ReactionId, Rules};
use crate::units::{Fix, Slot, within};

impl Match {
    /// This match under new rules. A fighter whose move is gone stands, and a projectile vanishes.
    pub fn carried(mut self, old: &Rules, new: &Rules) -> Self {
        for slot in Slot::BOTH {
            self.carry_side(slot, old, new);
        }
        for slot in Slot::BOTH {
            let (side, fighter) = (&self.sides[slot], &new.fighters[slot]);
            let holder_gone = |index: u8| match index {
                0 => fighter.get(side.fighter().move_id).free,
                _ => side.spawned >> index & 1 == 0,
            };
            if side.hold.is_some_and(|hold| holder_gone(hold.by)) {
                self.sides[slot].hold = None;
                self.sides[slot.other()].end_combo();
                self.force_move(new, slot.other(), new.fighters[slot.other()].roles.fall);
            }
        }
        self.camera = within(self.camera, new.stage.half_width - new.game.half_view());
        if old.game.rounds.seconds == 0 {
            self.clock = u32::from(new.game.rounds.seconds) * crate::units::TICKS_PER_SECOND;
        }
        self
    }

    fn carry_side(&mut self, slot: Slot, old_rules: &Rules, new_rules: &Rules) {
        let (old, new) = (&*old_rules.fighters[slot], &*new_rules.fighters[slot]);
        let bodies = self.bodies().filter(|at| at.slot == slot);
        let lost: Vec<At> = bodies.filter(|&at| self[at].carry(old, new).is_none()).collect();
        let side = &mut self.sides[slot];
        if side.chord_origin.migrate(old, new).is_none() {
            (side.chord_origin, side.fighter_mut().yields_to_chord) = Default::default();
        }
        // Full health stays full, so that a change to a fighter's health shows at once.
        side.health = if side.health == old.health { new.health } else { side.health.min(new.health) };
        side.meter = side.meter.min(new_rules.game.max_meter());
        carry_variables(&mut side.variables, &old.file.variables, &new.file.variables, &new.variables);
        if let Some(hold) = &mut side.hold {
            let name = hold.placement.pose.map(|pose| old.pose_name(pose));
            hold.placement.pose = name.and_then(|name| new.file.poses.get_index_of(name)).map(PoseId::from);
            hold.dealing = hold.dealing.and_then(|(source, hit, release)| {
                let (name, _) = old.get(source).file.hits.get_index(hit.index())?;
                let source = new.find(&old.get(source).id)?;
                Some((source, new.get(source).file.hits.get_index_of(name)?.into(), release))
            });
        }
        let mut stands = lost.contains(&At::fighter(slot));
        if let Some(stun) = &mut side.stun {
            match new_rules.game.file.reactions.get_index_of(old_rules.game.reaction_name(stun.reaction)) {
                Some(index) => {
                    stun.reaction = ReactionId::from(index);
                    stun.kind = new_rules.game.reaction(stun.reaction).kind;
                }
                None => stands = true,
            }
        }
        for at in lost.into_iter().filter(|at| !at.is_fighter()) {
            side.spawned &= !(1 << at.index);
            side.bodies[usize::from(at.index)] = Body::default();
        }
        if stands {
            let Body { position, facing, .. } = *side.fighter();
            let (move_id, airborne) = (new.roles.stand, side.fighter().airborne());
            *side.fighter_mut() = Body { position, facing, move_id, ..Body::default() };
            side.end_combo();
            self.force_move(new_rules, slot, if airborne { new.roles.fall } else { move_id });
        }
    }
}

impl Body {
    /// Gives none if its move is gone.
    fn carry(&mut self, old: &Fighter, new: &Fighter) -> Option<()> {
        let renumbered = |id: MoveId| new.find(&old.get(id).id);
        let id = renumbered(self.move_id)?;
        let (before, after) = (old.get(self.move_id), new.get(id));
        let played = before.frames[usize::from(self.frame)].start + self.progress.to_num::<u32>();
        if before.frames.len() != after.frames.len() {
            let played = played.min(after.ticks - 1);
            self.frame = after.frame_at(played) as u16;
            self.progress = Fix::from_num(played - after.frames[usize::from(self.frame)].start);
        }
        self.progress = self.progress.min(after.frames[usize::from(self.frame)].ticks - Fix::DELTA);
        // Until a move is entered, the values are still those of the move before.
        if self.due & Event::Enter.bit() == 0 {
            carry_variables(
                &mut self.variables,
                &before.file.variables,
                &after.file.variables,
                &after.variables,
            );
        }
        self.previous = renumbered(self.previous).unwrap_or(id);
        self.spawned_as = renumbered(self.spawned_as).unwrap_or(id);
        self.spawned_during = renumbered(self.spawned_during).unwrap_or(id);
        self.touched_in = (renumbered(self.touched_in.0).unwrap_or(id), self.touched_in.1);
        self.due &= Event::Enter.bit() | Event::Frame.bit();
        self.follow_with = None;
        self.move_id = id;
        Some(())
    }
}

/// The tables give the names. `bounds` is the new one as compiled, which is sound even if its file is not.
fn carry_variables(
    values: &mut [Fix],
    old: &Table<VariableDef>,
    new: &Table<VariableDef>,
    bounds: &[VariableDef],
) {
    let before = values.to_vec();
    for (value, (name, variable)) in values.iter_mut().zip(new.keys().zip(bounds)) {
        let kept = old.get_index_of(name).and_then(|index| before.get(index));
        *value = bounded(kept.map_or(variable.start.into(), |&kept| kept.into()), variable);
    }
}
