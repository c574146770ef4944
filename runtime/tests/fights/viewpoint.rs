//! One fight seen from the other slot, from the other side, or both.

use kumite_engine::sim::{At, RoundPhase};
use kumite_engine::{Cue, Cues, Facing, Input, Match, Rules, Setup, Slot, step};

#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    swapped: bool,
    mirror: Facing,
}

impl Viewpoint {
    const PLAIN: Self = Self { swapped: false, mirror: Facing::Right };
    pub const OTHERS: [Self; 3] = [
        Self { swapped: true, mirror: Facing::Right },
        Self { swapped: false, mirror: Facing::Left },
        Self { swapped: true, mirror: Facing::Left },
    ];

    fn slot(self, slot: Slot) -> Slot {
        if self.swapped { slot.other() } else { slot }
    }

    fn pair<T: Clone>(self, pair: &[T; 2]) -> [T; 2] {
        Slot::BOTH.map(|slot| pair[self.slot(slot)].clone())
    }

    fn left(self, left: Slot) -> Slot {
        self.slot(if self.mirror == Facing::Left { left.other() } else { left })
    }

    fn facing(self, facing: Facing) -> Facing {
        if self.mirror == Facing::Left { -facing } else { facing }
    }

    fn whole(self, state: &Match) -> impl PartialEq + std::fmt::Debug {
        let mut phase = state.phase;
        if let RoundPhase::Finish { winner, .. } | RoundPhase::Pose { winner } | RoundPhase::Over { winner } =
            &mut phase
        {
            *winner = winner.map(|slot| self.slot(slot));
        }
        let (camera, left) = (self.mirror.apply(state.camera), self.left(state.left));
        (phase, state.round, state.clock, state.freeze, camera, left, state.bodies().count())
    }

    fn player(self, state: &Match, slot: Slot) -> impl PartialEq + std::fmt::Debug {
        let side = &state.sides[self.slot(slot)];
        let gauges = (side.health, side.meter, side.guard_gauge, side.dizzy_gauge, side.wins);
        let stun = side.stun.map(|stun| (stun.reaction, stun.left));
        (gauges, stun, side.hold, side.hits_taken, side.throw_immunity, side.variables)
    }

    fn body(self, state: &Match, at: At) -> impl PartialEq + std::fmt::Debug {
        let body = &state[At { slot: self.slot(at.slot), ..at }];
        let motion = (body.position.facing(self.mirror), body.velocity.facing(self.mirror));
        let doing = (body.move_id, body.frame, body.time, body.hitstop, body.contact);
        (motion, self.facing(body.facing), doing, body.variables, body.durability, body.reflected)
    }

    fn cue(self, cue: &Cue) -> impl PartialEq {
        (cue.kind, cue.by.map(|slot| self.slot(slot)), cue.at.facing(self.mirror), cue.show)
    }
}

/// A match that is played alongside another, from a different viewpoint.
pub struct Twin {
    viewpoint: Viewpoint,
    rules: Rules,
    state: Match,
    cues: Cues,
}

impl Twin {
    pub fn new(viewpoint: Viewpoint, rules: &Rules, setup: Setup) -> Self {
        let rules = Rules { fighters: viewpoint.pair(&rules.fighters), ..rules.clone() };
        let setup = Setup {
            left: viewpoint.left(setup.left),
            centre: viewpoint.mirror.apply(setup.centre),
            health: viewpoint.pair(&setup.health),
            meter: viewpoint.pair(&setup.meter),
            ..setup
        };
        Self { viewpoint, state: Match::new(&rules, setup), rules, cues: Cues::default() }
    }

    /// Plays the tick that the other has just played, and demands the same outcome.
    pub fn follow(&mut self, inputs: [Input; 2], other: &Match, cues: &[Cue]) {
        let (view, plain, tick) = (self.viewpoint, Viewpoint::PLAIN, other.tick);
        let inputs = view.pair(&inputs).map(|input| input.facing(view.mirror));
        step(&self.rules, &mut self.state, inputs, &mut self.cues);
        assert_eq!(view.whole(&self.state), plain.whole(other), "{view:?} on tick {tick}");
        for slot in Slot::BOTH {
            assert_eq!(view.player(&self.state, slot), plain.player(other, slot), "{view:?} on tick {tick}");
        }
        for at in other.bodies() {
            assert_eq!(view.body(&self.state, at), plain.body(other, at), "{view:?}, {at:?} on tick {tick}");
        }
        let is_echoed = |cue| self.cues.iter().any(|own| view.cue(own) == plain.cue(cue));
        assert!(
            cues.len() == self.cues.len() && cues.iter().all(is_echoed),
            "{view:?} on tick {tick}: {cues:?} against {:?}",
            self.cues
        );
    }
}
