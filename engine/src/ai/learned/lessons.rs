//! From a recorded match to what one of its players chose, and when.

use super::actions::damage;
use super::mind::{Pace, Question, Situation};
use super::{Action, Brain, Design};
use crate::ai::{Hands, Level, Sight};
use crate::data::ReactionKind;
use crate::input::Input;
use crate::rules::{Fighter, MoveId, Rules};
use crate::sim::{At, Cues, Match, RoundPhase, Setup, step};
use crate::units::Slot;

/// How long after up is pressed a jump may take to leave the floor.
const TAKE_OFF_TICKS: usize = 12;

/// A match to learn from.
#[derive(Clone, Debug)]
pub struct Lesson {
    pub rules: Rules,
    pub setup: Setup,
    pub inputs: Vec<[Input; 2]>,
    /// The players to imitate.
    pub slots: Vec<Slot>,
}

/// What a player did at a moment of choice.
pub(super) struct Example {
    pub question: Question,
    /// It may be one that the hands would not have thought open.
    pub output: u16,
}

/// What a player did on one tick.
#[derive(Clone, Copy)]
struct Deed {
    /// What the keys alone amount to.
    holding: Action,
    /// A move of the repertoire that began, or the breaking of a throw.
    began: Option<Action>,
    /// Up was held while the fighter could jump.
    rising: bool,
    /// The way that it left the floor, and whether up had been let go.
    took_off: Option<Action>,
}

impl Lesson {
    /// Plays the match again, asking what the network would have been asked, through the same sight.
    pub(super) fn examples(&self, brain: &Brain, slot: Slot) -> Vec<Example> {
        let (rules, fighter) = (&self.rules, &*self.rules.fighters[slot]);
        let mut sight = Sight::new(rules, slot, fighter.cpu.skill(Level::Master).reaction);
        let (mut hands, mut pace) = (Hands::new(slot), Pace::default());
        let (mut state, mut cues) = (Match::new(rules, self.setup), Cues::default());
        let (repertoire, at) = (Action::all(fighter), At::fighter(slot));
        let (mut deeds, mut asked) = (Vec::new(), Vec::new());
        for &inputs in &self.inputs {
            sight.look(rules, &state);
            let (now, held) = (Situation::new(rules, &state, &sight, &hands), inputs[slot]);
            if state.phase == RoundPhase::Fight && pace.is_due(brain.design, &now) {
                asked.extend(now.question(brain).map(|question| (deeds.len(), question)));
            }
            let (before, free) = (state[at], state.is_free(rules, slot));
            let breaks = state.is_held(slot) && held.buttons() & rules.game.throws.break_buttons != 0;
            let holding = holding(&now, held);
            hands.note(&state, held);
            step(rules, &mut state, inputs, &mut cues);
            let (body, unhurt) = (&state[at], state.sides[slot].stun.is_none());
            let is_new = body.has_begun_since(before.playhead());
            let began = Some(Action::Move(body.move_id)).filter(|it| is_new && repertoire.contains(it));
            let forward = before.facing.apply(body.velocity.x).signum().to_num();
            deeds.push(Deed {
                holding,
                began: began.or(breaks.then_some(Action::BreakThrow)),
                rising: held.has(Input::UP) && free && !before.airborne(),
                took_off: (body.airborne() && !before.airborne() && unhurt)
                    .then_some(Action::Jump { forward, hop: !held.has(Input::UP) }),
            });
        }
        let ends = Vec::from_iter(asked.iter().skip(1).map(|&(tick, _)| tick).chain([deeds.len()]));
        let mut busy_until = 0;
        let examples = asked.into_iter().zip(ends).filter_map(|((from, question), to)| {
            (from >= busy_until).then_some(())?;
            let (action, done) = choice(&deeds[from..], to - from);
            busy_until = from + done;
            Some(Example { output: output_for(brain, fighter, action)?, question })
        });
        examples.collect()
    }
}

fn holding(now: &Situation, held: Input) -> Action {
    let (slot, guard_button) = (now.sight.slot(), now.rules.game.guard.button);
    let blocking = now.state.sides[slot].stun_kind() == Some(ReactionKind::Block);
    let ready = now.hands.is_ready(now.rules, now.state);
    let grounded = ready && !now.state.sides[slot].fighter().airborne();
    match held.direction(now.sight.toward(now.state)) {
        _ if held.buttons() & guard_button != 0 || held.has(Input::GUARD) => Action::Block,
        _ if held.buttons() != 0 && !ready => Action::Hold,
        1 if guard_button == 0 => Action::Block,
        4 if guard_button == 0 && (blocking || !grounded || now.view.danger.is_some()) => Action::Block,
        _ if !grounded => Action::Wait,
        4 => Action::Retreat,
        6 => Action::Approach,
        1..=3 => Action::Duck,
        _ => Action::Wait,
    }
}

/// What the next `ticks` amount to, and for how many ticks that keeps the hands busy.
fn choice(deeds: &[Deed], ticks: usize) -> (Action, usize) {
    for (tick, deed) in deeds[..ticks].iter().enumerate() {
        // Up may be the start of a jump, or part of a motion.
        let ahead = deeds[tick..].iter().take(if deed.rising { TAKE_OFF_TICKS } else { 1 });
        let outcome = |it: &Deed| it.began.or(it.took_off.filter(|_| deed.rising));
        if let Some(found) = ahead.enumerate().find_map(|(later, it)| Some((outcome(it)?, tick + later + 1)))
        {
            return found;
        }
    }
    let runs = deeds[..ticks].chunk_by(|a, b| a.holding == b.holding);
    (runs.max_by_key(|run| run.len()).map_or(Action::Wait, |run| run[0].holding), 0)
}

/// The baseline takes any attack for whichever of its two is nearer in damage, and has no word for the rest.
fn output_for(brain: &Brain, fighter: &Fighter, action: Action) -> Option<u16> {
    let outputs = (0..).zip(&brain.actions);
    match action {
        Action::Move(id) if brain.design != Design::Rich && fighter.get(id).strikes => {
            let gap = |other: MoveId| damage(fighter, other).abs_diff(damage(fighter, id));
            outputs
                .filter_map(|(output, it)| Some((gap(it.starts()?), output)))
                .min()
                .map(|(_, output)| output)
        }
        _ => outputs.into_iter().find(|(_, it)| **it == action).map(|(output, _)| output),
    }
}
