//! One tick of a planned attack: who holds what, and whether the attack still stands.

use super::conditions::Conditions;
use super::defence::{crouching_guard, perfect_guard, struggle};
use super::glance::{Blows, Glance};
use super::hands::Press;
use super::power_ups::PowerUp;
use super::repertoire::Repertoire;
use crate::analysis::frame_data::needs_hold;
use crate::data::ReactionKind;
use crate::input::{Input, members};
use crate::limits;
use crate::rules::{GameRules, Rules};
use crate::sim::{At, CueKind, Cues, Match, Mode, RoundPhase, Setup, step};
use crate::units::{Fix, Slot};
use std::sync::Arc;

/// How many of the latest hits have their damage kept.
const KEPT_HITS: usize = 32;
/// How long after getting up a victim may be up before it counts as having got away.
const WAKING_TICKS: u32 = 20;

/// What the first player is trying to do to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    Combo,
    /// To keep it in block stun.
    BlockString,
    /// A combo that goes on through its getting up.
    WakeUp,
    /// To hit it before it recovers from its own attack, which the first player blocks or is hit by.
    Punish {
        blocking: bool,
    },
}

/// Where the two stand, and with what.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Start {
    /// Whose back is to the wall: 1 for the second player's, -1 for the first's, 0 for midscreen.
    pub corner: i8,
    /// In a corner, the distance from the first player to that wall. 0 puts them as near it as they go.
    pub wall_gap: i32,
    pub distance: i32,
    pub meter: i32,
    /// None is full health.
    pub health: [Option<i32>; 2],
    pub crouching: bool,
    /// The second player attacks first, and the first blocks until its own first press.
    pub is_under_attack: bool,
    /// Index into [`Bout::power_ups`] of what is played before the plan's first tick.
    pub power_up: Option<usize>,
}

impl Start {
    /// `kumite sim`'s `--position`.
    pub fn position(self, rules: &Rules) -> i32 {
        let (corner, wall) = (i32::from(self.corner), rules.stage.half_width - rules.game.camera.margin.0);
        match self.wall_gap {
            0 => corner * rules.stage.half_width.ceil().to_num::<i32>(),
            gap => corner * (wall.floor().to_num::<i32>() - gap - 1) + self.distance / 2,
        }
    }

    pub fn setup(self, rules: &Rules) -> Setup {
        Setup {
            distance: Some(Fix::saturating_from_num(self.distance)),
            centre: Fix::from_num(self.position(rules)),
            meter: [Some(self.meter); 2],
            health: self.health,
            ..Setup::default()
        }
    }
}

/// All that decides a match of the search.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Plan {
    pub start: Start,
    pub presses: Vec<Press>,
    /// The second player's: the attack that is punished, or a reversal.
    pub rival: Vec<Press>,
    /// How much longer than usual the plan is played after its last press, for a move that repeats itself.
    pub extra_ticks: u32,
}

/// The match after a tick, and the tally so far.
#[derive(Clone, Copy)]
pub(super) struct Take {
    pub state: Match,
    pub inputs: [Input; 2],
    /// How many of the presses have started their moves.
    pub pressed: usize,
    /// Whether the last of those has made contact.
    pub landed: bool,
    /// The [`Self::net_meter`] just before it.
    pub purse: i32,
    /// The meter that resource classes have added.
    granted_meter: i32,
    /// The ticks that a power-up took, which [`Self::tick`] leaves out.
    origin: u32,
    /// The values of the fighter's variables when the plan began.
    initial_variables: [Fix; limits::VARIABLES],
    /// The tick of the latest contact, or 0.
    pub touched_at: u32,
    pub hits: u16,
    pub blocked: u16,
    damages: [i32; KEPT_HITS],
    /// The tick of the second player's latest contact, or 0.
    pub struck_at: u32,
    /// The tick on which the victim could first act after a knockdown, until it is hit again.
    pub woke_at: Option<u32>,
    /// How many times it has been hit on getting up.
    pub resets: u16,
    /// The victim got away on this tick, or the plan went wrong. Nothing else of the tick counts.
    pub over: bool,
}

impl Take {
    pub fn tick(&self) -> u32 {
        self.state.tick - self.origin
    }

    /// The first player's meter, less what resource classes have added.
    pub fn net_meter(&self) -> i32 {
        self.state.sides[0].meter - self.granted_meter
    }

    /// Whether nothing more can count, the round's end included.
    pub fn is_last(&self) -> bool {
        self.over || self.state.phase != RoundPhase::Fight
    }

    /// The damage of each hit after the first `hits`.
    pub fn damages_after(&self, hits: u16) -> Box<[i32]> {
        (hits..self.hits).map(|hit| self.damages[usize::from(hit) % KEPT_HITS]).collect()
    }
}

/// Two fighters, what each can do, and what the first is trying for.
#[derive(Clone)]
pub(super) struct Bout {
    pub rules: Rules,
    pub moves: Arc<Repertoire>,
    pub rival_moves: Arc<Repertoire>,
    pub aim: Aim,
    /// Empty unless [`Self::for_search`] made it.
    pub conditions: Arc<Conditions>,
    pub power_ups: Arc<[PowerUp]>,
    is_endless: bool,
}

impl Bout {
    /// Under the game's own rules, as `kumite sim` plays them.
    pub fn new(rules: &Rules) -> Self {
        let moves = Arc::new(Repertoire::of(rules, Slot::P1));
        let is_mirror = Arc::ptr_eq(&rules.fighters[0], &rules.fighters[1]);
        let rival_moves = if is_mirror { moves.clone() } else { Arc::new(Repertoire::of(rules, Slot::P2)) };
        let (conditions, power_ups) = Default::default();
        Self {
            rules: rules.clone(),
            moves,
            rival_moves,
            aim: Aim::Combo,
            conditions,
            power_ups,
            is_endless: false,
        }
    }

    /// With what the fighters' data depends on, which [`Self::endless`] needs.
    pub fn for_search(rules: &Rules) -> Self {
        let bout = Self::new(rules);
        Self { conditions: Arc::new(Conditions::new(rules, &bout.moves)), ..bout }
    }

    pub fn aiming(&self, aim: Aim) -> Self {
        Self { aim, ..self.clone() }
    }

    pub fn swapped(&self) -> Self {
        let mut swapped = self.clone();
        swapped.rules.fighters.reverse();
        std::mem::swap(&mut swapped.moves, &mut swapped.rival_moves);
        swapped
    }

    /// With no knockout, clock, dizzy, guard crush, damage scaling or cap on meter, so that what can
    /// follow a situation does not depend on how long the combo has gone on. Each press sets the meter
    /// and health of its resource class, and a power-up never expires.
    pub fn endless(&self) -> Self {
        let mut game = GameRules::clone(&self.rules.game);
        (game.dizzy.size.0, game.guard.gauge.size.0) = (Fix::ZERO, Fix::ZERO);
        (game.hits.scaling, game.meter.stocks) = (Vec::new(), u8::MAX);
        let rules = Rules { game: Arc::new(game), ..self.rules.clone() };
        Self { rules, is_endless: true, ..self.clone() }
    }

    /// The tick of a plan's first press: late enough for any charge to come before it.
    pub fn opening_tick(&self) -> u32 {
        self.moves.lead.max(self.rival_moves.lead) + 1
    }

    pub fn begin(&self, start: Start) -> Take {
        let (mut state, mut cues) = (Match::new(&self.rules, start.setup(&self.rules)), Cues::default());
        for &input in self.get_power_up_inputs(start) {
            step(&self.rules, &mut state, [input, Input::NONE], &mut cues);
        }
        if self.is_endless {
            state.mode = Mode::Practice { meter: 0 };
        }
        Take {
            state,
            origin: state.tick,
            initial_variables: state.sides[0].variables,
            granted_meter: 0,
            inputs: [Input::NONE; 2],
            pressed: 0,
            landed: false,
            purse: start.meter,
            touched_at: 0,
            hits: 0,
            blocked: 0,
            damages: [0; KEPT_HITS],
            struck_at: 0,
            woke_at: None,
            resets: 0,
            over: false,
        }
    }

    /// What the first player holds before the plan's first tick.
    pub fn get_power_up_inputs(&self, start: Start) -> &[Input] {
        start.power_up.map_or(&[], |index| &self.power_ups[index].inputs)
    }

    /// Each fighter's health at `start`.
    pub fn get_start_health(&self, start: Start) -> [i32; 2] {
        Slot::BOTH.map(|slot| start.health[slot].unwrap_or(self.rules.fighters[slot].health))
    }

    /// The health that the second player has lost, if it began with all of it.
    pub fn damage(&self, take: &Take) -> i32 {
        self.rules.fighters[1].health - take.state.sides[1].health
    }

    /// Whether anything is spawned that can affect the fight.
    #[inline]
    pub fn has_relevant_spawn(&self, state: &Match) -> bool {
        state.spawned().any(|at| self.conditions.key_detail.is_relevant(state, at))
    }

    fn inputs(&self, plan: &Plan, take: &Take) -> [Input; 2] {
        let (rules, state, tick) = (&self.rules, &take.state, take.tick() + 1);
        // The way that the simulation will read a press.
        let turned = |slot: Slot, input: Input| match state.sides[slot].stun {
            Some(_) => input.facing(state.toward_opponent(slot)),
            None => input.facing(state.sides[slot].fighter().facing),
        };
        let own = self.moves.held(&plan.presses, tick).map(|input| turned(Slot::P1, input));
        let rest =
            || plan.presses[..take.pressed].last().map_or(Input::NONE, |last| self.moves.resting(last));
        let mut inputs = [own.unwrap_or_else(rest), Input::NONE];
        let planned =
            self.rival_moves.held(&plan.rival, tick).filter(|_| !self.has_rival_released(plan, take));
        let planned = planned.map(|input| turned(Slot::P2, input));
        let is_down = take.touched_at > 0 && (take.hits > 0 || self.aim != Aim::Combo);
        inputs[1] = match (planned, self.aim) {
            (Some(planned), _) => planned,
            (_, Aim::Punish { .. }) if take.hits == 0 && take.struck_at > 0 => {
                crouching_guard(rules, state, Slot::P2)
            }
            (_, Aim::BlockString) => struggle(rules, &self.rival_moves, state, Slot::P2),
            // The first hit is given: it is neither blocked nor, if it is a throw, broken.
            _ if is_down => struggle(rules, &self.rival_moves, state, Slot::P2),
            _ if plan.start.crouching => Input::DOWN,
            _ => Input::NONE,
        };
        let is_up =
            !matches!(state.sides[1].stun_kind(), Some(ReactionKind::Hit)) && !state.is_held(Slot::P2);
        let blocks_first = plan.start.is_under_attack || self.aim == Aim::Punish { blocking: true };
        if blocks_first && own.is_none() && take.pressed == 0 {
            inputs[0] = perfect_guard(rules, state, Slot::P1, inputs);
        }
        match self.aim {
            Aim::BlockString => inputs[1] = perfect_guard(rules, state, Slot::P2, inputs),
            Aim::WakeUp if is_down && is_up && planned.is_none() && is_rising(state) => {
                inputs[1] = perfect_guard(rules, state, Slot::P2, inputs);
            }
            _ => {}
        }
        inputs
    }

    /// Whether the second player's last press was of a `while_held` attack that has played its last frame.
    fn has_rival_released(&self, plan: &Plan, take: &Take) -> bool {
        plan.rival.last().filter(|press| press.tick <= take.tick()).is_some_and(|press| {
            let (id, body) = (self.rival_moves[press.technique].starts(), take.state.sides[1].fighter());
            let attack = self.rules.fighters[1].get(id);
            attack.while_held && !(body.move_id == id && needs_hold(attack, body.time))
        })
    }

    /// Plays one more tick of a plan.
    pub fn advance(&self, plan: &Plan, take: &mut Take, cues: &mut Cues) {
        take.inputs = self.inputs(plan, take);
        let (before, meter) = (Glance::of(&take.state, Slot::P1), take.net_meter());
        let due = plan.presses.get(take.pressed).filter(|press| press.tick <= take.tick() + 1);
        if self.is_endless {
            self.impose_conditions(plan.start, due, take);
        }
        let was_down = take.state.sides[1].stun.is_some_and(|stun| match stun.kind {
            ReactionKind::Floored | ReactionKind::Getup => {
                stun.left == Some(0) && self.rules.game.reaction(stun.reaction).then.is_none()
            }
            _ => false,
        });
        step(&self.rules, &mut take.state, take.inputs, cues);
        let tick = take.tick();
        if due.is_some_and(|&press| self.has_started(press, before, take)) {
            (take.pressed, take.landed, take.purse) = (take.pressed + 1, false, meter);
        }
        take.woke_at = take.woke_at.or(was_down.then_some(tick));
        let [own, rivals] = Slot::BOTH.map(|slot| Blows::by(slot, cues));
        let is_missed = plan.presses.get(take.pressed + 1).is_some_and(|next| next.tick <= tick);
        take.over |= is_missed || !self.stands(plan.start, take, before, own, rivals);
        if rivals.touched() {
            take.struck_at = tick;
        }
        if own.touched() && !take.over {
            take.resets += u16::from(take.woke_at.take().is_some());
            (take.touched_at, take.blocked) = (tick, take.blocked.saturating_add(own.blocked));
            take.landed |= before.is_own_contact(&take.state);
            for cue in cues.iter().filter(|cue| cue.by == Some(Slot::P1)) {
                if let CueKind::Hit { damage } = cue.kind {
                    take.damages[usize::from(take.hits) % KEPT_HITS] = damage;
                    take.hits = take.hits.saturating_add(1);
                }
            }
        }
    }

    /// Before a tick of an endless match: sets the resources of a press that is `due`, and stops timers.
    #[inline]
    fn impose_conditions(&self, start: Start, due: Option<&Press>, take: &mut Take) {
        if let Some(press) = due.filter(|press| press.tick == take.tick() + 1) {
            let meter = take.state.sides[0].meter;
            self.conditions.get_class(press.technique).apply(&mut take.state);
            take.granted_meter += take.state.sides[0].meter - meter;
        }
        for index in members(start.power_up.map_or(0, |index| self.power_ups[index].timers)) {
            take.state.sides[0].variables[index] = take.initial_variables[index];
        }
    }

    /// Whether `press` took effect on the tick from `before` to `take`.
    #[inline]
    fn has_started(&self, press: Press, before: Glance, take: &Take) -> bool {
        let (technique, mut begun) = (&self.moves[press.technique], before.begun(&take.state));
        if technique.rule_input.is_none() {
            return begun.any(|id| id == technique.starts());
        }
        // A command that has the same input is another technique.
        let is_other_command = |id| {
            let subject = self.rules.fighters[0].get(id);
            id != technique.starts() && !subject.commands.is_empty() && subject.movement.is_none()
        };
        press.tick == take.tick() && !begun.any(is_other_command)
    }

    /// Whether the aim still stands after a tick. The tally is still that of the tick before.
    fn stands(&self, start: Start, take: &Take, before: Glance, own: Blows, rivals: Blows) -> bool {
        let (state, victim) = (&take.state, At::fighter(Slot::P2));
        // A contact replaces the victim's move, so this says whether it could have acted on the tick.
        let was_free = || own.touched() && self.rules.fighters[1].get(state[victim].previous).free;
        let goes_on = || before.combo_goes_on(state, own.hits);
        match self.aim {
            Aim::Punish { blocking } if take.touched_at == 0 => {
                let as_planned = if blocking { !rivals.struck() } else { rivals.blocked == 0 };
                let recovered = take.struck_at > 0 && (state.is_free(&self.rules, Slot::P2) || was_free());
                as_planned && !recovered && own.blocked == 0 && !(take.pressed > 0 && rivals.struck())
            }
            _ if rivals.touched() => start.is_under_attack && take.touched_at == 0 && !own.touched(),
            Aim::BlockString if own.struck() => false,
            Aim::BlockString => {
                let blocking = state.sides[1].stun_kind() == Some(ReactionKind::Block);
                take.touched_at == 0 || blocking && !was_free()
            }
            _ if own.blocked > 0 => false,
            _ if take.touched_at == 0 => true,
            Aim::WakeUp => match take.woke_at {
                Some(woke) => take.tick() <= woke + WAKING_TICKS,
                None => goes_on() || state.sides[1].stun_kind() == Some(ReactionKind::Getup),
            },
            Aim::Combo | Aim::Punish { .. } => goes_on(),
        }
    }
}

/// Whether the second player might be able to block on the next tick.
fn is_rising(state: &Match) -> bool {
    state.sides[1].stun.is_none_or(|stun| stun.left == Some(0))
}
