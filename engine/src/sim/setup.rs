//! How a match and its rounds begin.

use super::{At, Cues, Match, RoundPhase, Side, Tick, reactions};
use crate::data::ReactionKind;
use crate::rules::{MoveId, Rules};
use crate::units::{Fix, Slot, TICKS_PER_SECOND, within};

/// What kind of match it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Rounds, a clock and knockouts.
    #[default]
    Versus,
    /// No clock and no knockout. After a second's calm, health refills and meter returns to this.
    Practice { meter: i32 },
}

/// How a match begins. The default is a versus match from its first free tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub mode: Mode,
    /// Whether the first round has its intro.
    pub intro: bool,
    /// Who starts each round on the left.
    pub left: Slot,
    /// How far apart the first round starts. Default: the stage's.
    pub distance: Option<Fix>,
    /// The x midway between the two. It is moved in as far as the walls need.
    pub centre: Fix,
    pub health: [Option<i32>; 2],
    pub meter: [Option<i32>; 2],
    /// What `random` in an expression starts from.
    pub seed: u32,
}

impl Match {
    pub fn new(rules: &Rules, setup: Setup) -> Self {
        let mut state = Self {
            tick: 0,
            sides: [Side::default(); 2],
            mode: setup.mode,
            phase: RoundPhase::Fight,
            phase_ticks: 0,
            round: 0,
            clock: 0,
            freeze: 0,
            camera: Fix::ZERO,
            left: setup.left,
            starts_left: setup.left,
            level: true,
            frozen_ticks: 0,
            thawing: false,
            seed: setup.seed,
        };
        state.begin_round(rules, setup.intro);
        state.place(rules, setup.centre, setup.distance.unwrap_or(rules.stage.start * 2));
        for slot in Slot::BOTH {
            let side = &mut state.sides[slot];
            let usual = match setup.mode {
                Mode::Versus => side.meter,
                Mode::Practice { meter } => meter,
            };
            side.health = setup.health[slot].map_or(side.health, |health| health.clamp(1, side.health));
            side.meter = setup.meter[slot].unwrap_or(usual).clamp(0, rules.game.max_meter());
        }
        state
    }

    /// Makes the next tick the first of this move, whatever its input, cost and conditions.
    pub fn force_move(&mut self, rules: &Rules, slot: Slot, id: MoveId) {
        self.sides[slot].stun = None;
        self[At::fighter(slot)].begin(&rules.fighters[slot], id, true);
    }

    /// Lays a fighter on the floor, in the game's first reaction of that kind.
    pub fn knock_down(&mut self, rules: &Rules, slot: Slot) {
        let floored = rules.game.reactions.iter().position(|it| it.kind == ReactionKind::Floored);
        if let Some(index) = floored {
            let (away, cues) = (-self.toward_opponent(slot), &mut Cues::default());
            let tick = &mut Tick { late: true, ..Tick::new(rules, self, cues) };
            reactions::begin(tick, slot, index.into(), away);
        }
    }

    pub(super) fn begin_round(&mut self, rules: &Rules, intro: bool) {
        let first = self.round == 0;
        for slot in Slot::BOTH {
            let (fighter, before) = (&rules.fighters[slot], self.sides[slot]);
            let meter = &rules.game.meter;
            let start = i32::from(meter.start).min(rules.game.max_meter());
            let mut side = Side {
                input: before.input,
                health: fighter.health,
                meter: if meter.keep && !first { before.meter } else { start },
                wins: before.wins,
                ..Side::default()
            };
            for (index, variable) in fighter.variables.iter().enumerate() {
                let kept = variable.keep && !first;
                side.variables[index] = if kept { before.variables[index] } else { variable.start.into() };
            }
            self.sides[slot] = side;
            self.force_move(rules, slot, if intro { fighter.roles.intro } else { fighter.roles.stand });
        }
        self.round = self.round.saturating_add(1);
        self.phase = if intro { RoundPhase::Intro } else { RoundPhase::Fight };
        self.phase_ticks = 0;
        self.clock = u32::from(rules.game.rounds.seconds) * TICKS_PER_SECOND;
        self.place(rules, Fix::ZERO, rules.stage.start * 2);
    }

    fn place(&mut self, rules: &Rules, centre: Fix, distance: Fix) {
        let margin = rules.game.camera.margin.0;
        let half = (distance / 2).clamp(Fix::ZERO, rules.game.half_view() - margin);
        let centre = within(centre, rules.stage.half_width - margin - half);
        self.left = self.starts_left;
        self.level = true;
        self.camera = within(centre, rules.stage.half_width - rules.game.half_view());
        for slot in Slot::BOTH {
            let facing = self.toward_opponent(slot);
            let body = self.sides[slot].fighter_mut();
            body.facing = facing;
            body.position.x = centre - facing.apply(half);
        }
    }
}
