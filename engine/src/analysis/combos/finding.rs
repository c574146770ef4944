//! A plan written out, with the inputs that prove it.

use super::hands::Press;
use super::line::Line;
use super::repertoire::Role;
use super::take::{Aim, Bout, Plan};
use crate::data::ComboDef;
use crate::input::{Input, write_script};
use crate::sim::Setup;
use crate::units::{Facing, Slot};
use serde::Serialize;

/// A window is not measured beyond this many ticks either way.
const WIDEST_WINDOW: u32 = 30;

/// Something that was played. `kumite sim` with these inputs, `distance`, `position`, `meter` and
/// `health` plays it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub notation: String,
    /// The health that the second player loses.
    pub damage: i32,
    /// In a block string, the hits that are blocked.
    pub hits: u16,
    pub corner: bool,
    /// The press that leaves the least room for error.
    pub tightest: Option<Window>,
    pub distance: i32,
    pub position: i32,
    /// Both players start with it.
    pub meter: i32,
    /// What the players start with, as `kumite sim --health` takes it: `P1,P2`.
    pub health: String,
    pub p1_input: String,
    pub p2_input: String,
    #[serde(skip)]
    pub setup: Setup,
    #[serde(skip)]
    pub inputs: Vec<[Input; 2]>,
}

/// On how many ticks a press can come and leave the combo whole, the input buffer included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Window {
    pub ticks: u32,
    /// The press, in notation.
    pub input: String,
}

impl Finding {
    /// An entry of `combos.toml` that holds the fighter to this route.
    pub fn as_test(&self, against: Option<&String>) -> ComboDef {
        ComboDef {
            route: self.notation.clone(),
            damage: u32::try_from(self.damage).ok(),
            hits: Some(self.hits),
            meter: u32::try_from(self.meter).ok().filter(|&meter| meter > 0),
            corner: self.corner.then_some(true),
            distance: u16::try_from(self.distance).ok(),
            against: against.cloned(),
            ..ComboDef::default()
        }
    }
}

impl Bout {
    /// Plays a plan to its end.
    pub fn finding(&self, plan: &Plan) -> Finding {
        let mut line = Line::new(self, plan);
        let health = self.get_start_health(plan.start);
        let tally = |line: &mut Line| {
            let end = line.end();
            let damage = health[1] - end.state.sides[1].health;
            (damage, if self.aim == Aim::BlockString { end.blocked } else { end.hits }, end.pressed)
        };
        let expected = tally(&mut line);
        line.set(&self.without_wait(plan));
        // Data that reads the clock or draws random numbers can need the wait.
        if tally(&mut line) != expected {
            line.set(plan);
        }
        let ticks = line.end().tick() as usize;
        let power_up = self.get_power_up_inputs(plan.start).iter().map(|&input| [input, Input::NONE]);
        let inputs: Vec<[Input; 2]> =
            power_up.chain(line.played()[1..=ticks].iter().map(|take| take.inputs)).collect();
        let script = |slot: Slot, facing| {
            let own: Vec<Input> = inputs.iter().map(|both| both[slot]).collect();
            write_script(&own, &self.rules.game.file.buttons, facing)
        };
        Finding {
            notation: self.notation(plan, 0..plan.presses.len()),
            damage: expected.0,
            hits: expected.1,
            corner: plan.start.corner != 0,
            tightest: None,
            distance: plan.start.distance,
            position: plan.start.position(&self.rules),
            meter: plan.start.meter,
            health: format!("{},{}", health[0], health[1]),
            p1_input: script(Slot::P1, Facing::Right),
            p2_input: script(Slot::P2, Facing::Left),
            setup: plan.start.setup(&self.rules),
            inputs,
        }
    }

    /// The plan, begun as soon as its own motions and charges allow.
    fn without_wait(&self, plan: &Plan) -> Plan {
        let own = plan.presses.iter().map(|&press| self.moves.first_tick(press));
        let first = own.chain(plan.rival.iter().map(|&press| self.rival_moves.first_tick(press))).min();
        let mut sooner = plan.clone();
        for press in sooner.presses.iter_mut().chain(&mut sooner.rival) {
            press.tick -= first.unwrap_or(1) - 1;
        }
        sooner
    }

    /// Whether each press cuts the move before it short.
    pub fn cancels(&self, plan: &Plan) -> Vec<bool> {
        let mut line = Line::new(self, &Plan { presses: Vec::new(), ..plan.clone() });
        let cancels = |&press: &Press| {
            let free =
                [press.tick - 1, press.tick].map(|tick| line.at(tick).state.is_free(&self.rules, Slot::P1));
            line.push(press);
            free == [false; 2]
        };
        plan.presses.iter().map(cancels).collect()
    }

    /// Some of a plan's presses, as a route. The jump before a jump-in goes without saying.
    pub fn notation(&self, plan: &Plan, presses: std::ops::Range<usize>) -> String {
        let (cancels, mut text) = (self.cancels(plan), String::new());
        for place in presses.clone() {
            let technique = &self.moves[plan.presses[place].technique];
            let next = plan.presses[..presses.end].get(place + 1).map(|next| &self.moves[next.technique]);
            if place == 0
                && technique.leaves_ground
                && next.is_some_and(|it| !it.is_from_ground())
                && technique.role != Role::Attack
            {
                continue;
            }
            if !text.is_empty() {
                text += if cancels[place] { " > " } else { ", " };
            }
            text += &technique.notation;
        }
        text
    }

    /// The tightest window among some of a plan's presses. Movement has none: holding it early does.
    pub fn tightest(&self, plan: &Plan, presses: std::ops::Range<usize>) -> Option<Window> {
        let mut line = Line::new(self, plan);
        let end = line.end();
        let whole = (end.hits, end.blocked, end.resets);
        let mut tightest: Option<Window> = None;
        for place in presses.filter(|&place| place > 0 || matches!(self.aim, Aim::Punish { .. })) {
            let technique = &self.moves[plan.presses[place].technique];
            if technique.command().buttons == 0 {
                continue;
            }
            let enough = tightest.as_ref().map_or(u32::MAX, |it| it.ticks);
            let ticks = window(&mut line, plan, place, whole, enough);
            if ticks < enough {
                tightest = Some(Window { ticks, input: technique.notation.clone() });
            }
        }
        tightest
    }
}

/// Moves one press earlier and later until the plan breaks, or the window is known to be `enough`.
fn window(line: &mut Line, plan: &Plan, place: usize, whole: (u16, u16, u16), enough: u32) -> u32 {
    let (before, press) =
        (Plan { presses: plan.presses[..place].to_vec(), ..plan.clone() }, plan.presses[place]);
    line.set(&before);
    let Some(usual) = line.attempt(press) else { return 1 };
    let mut holds = |tick: u32| {
        line.set(&before);
        let moved = Press { tick, ..press };
        let grace = press.tick.saturating_sub(tick);
        let Some(landing) = line.attempt_within(moved, grace).filter(|it| it.hit == usual.hit) else {
            return false;
        };
        // The player times what follows from this hit, or else from something earlier.
        [landing.from, usual.from].into_iter().take(1 + usize::from(landing.from != usual.from)).any(|from| {
            let later =
                plan.presses[place + 1..].iter().map(|it| Press { tick: it.tick + from - usual.from, ..*it });
            let presses: Vec<Press> = before.presses.iter().copied().chain([moved]).chain(later).collect();
            presses.is_sorted_by(|a, b| a.tick < b.tick) && {
                line.set(&Plan { presses, ..before.clone() });
                let end = line.end();
                end.pressed == plan.presses.len() && (end.hits, end.blocked, end.resets) == whole
            }
        })
    };
    let earlier = (1..=WIDEST_WINDOW.min(enough).min(press.tick - 1)).take_while(|by| holds(press.tick - by));
    let earlier = earlier.count() as u32;
    let later =
        (1..=WIDEST_WINDOW.min(enough.saturating_sub(earlier))).take_while(|by| holds(press.tick + by));
    earlier + 1 + later.count() as u32
}
