//! A CPU's hands: from what it means to do, to the keys that a player would hold on each tick.

use super::{Intent, Sight};
use crate::data::{CancelOn, Stance};
use crate::input::{Command, Directions, Input, Trigger, members};
use crate::rules::{Choice, Ending, Fighter, Rules};
use crate::sim::{At, Match, Outlook, Playhead};
use crate::units::{Facing, Slot};

/// The most ticks that it waits for a chance to do something.
const PATIENCE: u16 = 90;
/// A wait that will end, though there is no telling when.
const LATER: u32 = u32::MAX;
/// How soon a fighter must be able to act for the CPU to choose now: time enough for a motion.
const LEAD_TICKS: u32 = 3;

/// How an [`Intent`] is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It is holding a direction or a guard, and will until it is told otherwise.
    Holding,
    /// A move or jump has yet to come out.
    Working,
    /// The move or jump has begun.
    Done,
    Failed,
}

/// Presses keys for one player. A move is timed to cancel the current one if it can, and otherwise to
/// come out as soon as the fighter is free. The hands know only their own fighter.
#[derive(Clone, Debug)]
pub struct Hands {
    slot: Slot,
    intent: Intent,
    progress: Progress,
    /// The ticks spent on the intent.
    ticks: u16,
    /// The inputs of the move still to be made, last first, once they have begun.
    motion: Option<Vec<Input>>,
    /// The unfrozen ticks since the move's last input.
    overdue: u8,
    /// The fighter's, on the last tick.
    before: Playhead,
    held: Input,
    /// How long left, right and down have been held.
    charges: [u16; 3],
}

impl Hands {
    pub fn new(slot: Slot) -> Self {
        Self {
            slot,
            intent: Intent::Wait,
            progress: Progress::Holding,
            ticks: 0,
            motion: None,
            overdue: 0,
            before: Playhead::default(),
            held: Input::NONE,
            charges: [0; 3],
        }
    }

    /// Every way to start one of a fighter's moves, but for holding a direction.
    pub fn repertoire(fighter: &Fighter) -> Vec<Intent> {
        let intents = fighter.move_ids().flat_map(|id| {
            (0..fighter.get(id).commands.len() as u8).map(move |command| Intent::Move { id, command })
        });
        let pressed =
            |choice: &Choice| choice.command.trigger != Trigger::Held || choice.command.buttons != 0;
        intents.filter(|&intent| choice_of(fighter, intent).is_some_and(pressed)).collect()
    }

    /// Whether a move's inputs have begun.
    pub fn is_pressing(&self) -> bool {
        self.motion.is_some()
    }

    /// Drops whatever it was doing for this.
    pub fn begin(&mut self, intent: Intent) {
        let takes_time = matches!(intent, Intent::Move { .. } | Intent::Jump { .. } | Intent::BreakThrow);
        self.progress = if takes_time { Progress::Working } else { Progress::Holding };
        (self.intent, self.ticks, self.motion, self.overdue) = (intent, 0, None, 0);
    }

    /// Notes what has come of the keys so far. Call it before choosing on each tick.
    #[inline]
    pub fn progress(&mut self, rules: &Rules, state: &Match) -> Progress {
        if self.progress == Progress::Working && self.ticks > 0 {
            self.progress = self.judge(rules, state);
        }
        self.progress
    }

    fn judge(&self, rules: &Rules, state: &Match) -> Progress {
        let (fighter, side) = (&rules.fighters[self.slot], &state.sides[self.slot]);
        let body = side.fighter();
        let began = body.has_begun_since(self.before) && side.stun.is_none();
        match self.intent {
            Intent::Jump { .. } if body.airborne() && side.stun.is_none() => Progress::Done,
            Intent::BreakThrow if self.held.buttons() != 0 && self.ticks > 1 => Progress::Done,
            Intent::Move { id, .. } if self.motion.as_ref().is_some_and(Vec::is_empty) => {
                let (got, wanted) = (fighter.get(body.move_id), fighter.moves.get(id.index()));
                // The same button gives a close or a far attack, and either will do.
                let is_twin = wanted.is_some_and(|wanted| got.class != 0 && got.class == wanted.class);
                match began {
                    true if body.move_id == id
                        || body.previous == id && got.commands.is_empty()
                        || is_twin =>
                    {
                        Progress::Done
                    }
                    true if got.class != 0 => Progress::Failed,
                    _ if self.overdue > rules.game.timing.buffer => Progress::Failed,
                    _ => Progress::Working,
                }
            }
            _ if self.ticks > PATIENCE && self.motion.is_none() => Progress::Failed,
            _ => Progress::Working,
        }
    }

    /// The keys for the next tick. Call it once on each tick, after [`Sight::look`].
    pub fn input(&mut self, rules: &Rules, state: &Match, sight: &Sight) -> Input {
        let toward = |numpad| Input::of_direction(numpad, sight.toward(state));
        let working = self.progress(rules, state) == Progress::Working;
        let input = match self.intent {
            Intent::Keep => self.held,
            Intent::Approach => toward(6),
            Intent::Retreat => toward(4),
            Intent::Duck => Input::DOWN,
            Intent::Block { low } => guard(rules, sight.toward(state), low),
            Intent::Jump { forward, hop } if working => {
                let rising = !state.is_free(rules, self.slot) && self.held.has(Input::UP);
                let let_go = hop && (rising || self.ticks > 0 && !self.is_ready(rules, state));
                toward(if let_go { 5 } else { (8 + forward.signum()) as u8 })
            }
            Intent::BreakThrow if working && self.held.buttons() == 0 => {
                self.ticks = self.ticks.max(1);
                Input::of_buttons(rules.game.throws.break_button())
            }
            Intent::Move { .. } if working => self.press(rules, state, sight).unwrap_or_else(|| {
                self.progress = Progress::Failed;
                Input::NONE
            }),
            _ => Input::NONE,
        };
        self.note(state, input);
        input
    }

    /// Keeps count of what is held on the next tick, be it by these hands or in a recording.
    #[inline]
    pub(super) fn note(&mut self, state: &Match, input: Input) {
        for (ticks, way) in self.charges.iter_mut().zip([Input::LEFT, Input::RIGHT, Input::DOWN]) {
            *ticks = if input.has(way) { ticks.saturating_add(1) } else { 0 };
        }
        (self.held, self.before) = (input, state.sides[self.slot].fighter().playhead());
        self.ticks = self.ticks.saturating_add(1);
    }

    /// None if the move can no longer be done.
    fn press(&mut self, rules: &Rules, state: &Match, sight: &Sight) -> Option<Input> {
        if self.motion.is_none() {
            let (fighter, side) = (&rules.fighters[self.slot], &state.sides[self.slot]);
            let choice = choice_of(fighter, self.intent)?;
            let facing = if side.stun.is_some() { sight.toward(state) } else { side.fighter().facing };
            let (wait, command) = (self.wait_for(rules, state, choice)?, &choice.command);
            if let Some(charge) = self.charge_needed(command, facing) {
                return Some(charge);
            }
            let steps = command.motion.as_ref().map_or(1, |it| it.steps.len() + 4 * usize::from(it.circles));
            let charged = command.motion.as_ref().is_some_and(|motion| motion.charge > 0);
            let length = steps - usize::from(charged);
            if wait as usize >= length || length == 1 && self.held.buttons() & command.buttons != 0 {
                // A stance may read the stick, so its follow-ups are awaited with none.
                let rests = side.fighter().airborne() || choice.follow_up && side.stun.is_none();
                return Some(if rests { Input::NONE } else { guard(rules, sight.toward(state), true) });
            }
            self.motion = Some(keys(fighter, command, facing));
        }
        let next = self.motion.as_mut()?.pop();
        let frozen = state.freeze > 0 || state.sides[self.slot].fighter().hitstop > 0;
        self.overdue = self.overdue.saturating_add(u8::from(next.is_none() && !frozen));
        // Up, kept held after a circle, would jump.
        let kept = if self.held.buttons() != 0 { Input(self.held.0 & !Input::UP.0) } else { self.held };
        Some(next.unwrap_or(kept))
    }

    /// What must be held for longer before this command is charged, if anything.
    fn charge_needed(&self, command: &Command, facing: Facing) -> Option<Input> {
        let motion = command.motion.as_ref().filter(|motion| motion.charge > 0)?;
        let (way, held) = [(4, 1), (2, 1), (6, 3)].into_iter().find(|it| motion.steps[0].contains(it.0))?;
        let way = Input::of_direction(way, facing);
        let place = [Input::LEFT, Input::RIGHT, Input::DOWN].iter().position(|&it| it == way)?;
        let held = if motion.steps[0].contains(held) { Input::of_direction(held, facing) } else { way };
        (self.charges[place] < motion.charge).then_some(held)
    }

    /// Whether the fighter is free, or so nearly that a motion begun now would not be early.
    #[inline]
    pub fn is_ready(&self, rules: &Rules, state: &Match) -> bool {
        self.ticks_until_free(rules, state) <= LEAD_TICKS
    }

    /// Whether this could begin about now, as far as the player can tell: the fighter is free or can
    /// cancel into it, and has the stance, charge, meter and range for it.
    pub(super) fn can_begin(
        &self,
        rules: &Rules,
        state: &Match,
        outlook: &mut Outlook,
        intent: Intent,
    ) -> bool {
        let body = state.sides[self.slot].fighter();
        match intent {
            Intent::Move { .. } => choice_of(&rules.fighters[self.slot], intent).is_some_and(|choice| {
                self.wait_for(rules, state, choice).is_some_and(|wait| wait <= LEAD_TICKS)
                    && self.charge_needed(&choice.command, body.facing).is_none()
                    && outlook.allows(choice)
            }),
            Intent::Jump { .. } => !body.airborne(),
            Intent::BreakThrow => state.is_held(self.slot),
            _ => true,
        }
    }

    /// Whether the move that the fighter is in can still be cancelled into this.
    pub fn can_cancel(&self, rules: &Rules, state: &Match, intent: Intent) -> bool {
        let choice = choice_of(&rules.fighters[self.slot], intent);
        choice.is_some_and(|choice| self.wait_for_cancel(rules, state, choice).is_some())
    }

    /// The ticks before a press would start this; none if it never would from here.
    fn wait_for(&self, rules: &Rules, state: &Match, choice: &Choice) -> Option<u32> {
        let at = At::fighter(self.slot);
        let (stance, free) = (state[at].stance(state.move_of(rules, at)), state.is_free(rules, self.slot));
        let fits = choice.from & stance.bit() != 0;
        match self.wait_for_cancel(rules, state, choice) {
            Some(wait) if fits => Some(wait),
            _ if choice.follow_up || state.is_held(self.slot) => None,
            _ if fits => Some(self.ticks_until_free(rules, state)),
            _ => (!free || stance == Stance::Air).then_some(LATER),
        }
    }

    fn wait_for_cancel(&self, rules: &Rules, state: &Match, choice: &Choice) -> Option<u32> {
        let at = At::fighter(self.slot);
        let (body, doing) = (&state[at], state.move_of(rules, at));
        let ahead = &doing.frames[usize::from(body.frame)..];
        let played = ahead[0].start + body.ticks_into_frame();
        let waits = doing.cancels.iter().enumerate().filter_map(|(index, cancel)| {
            cancel.lists(choice).then_some(())?;
            let opens = ahead.iter().find(|frame| frame.cancels >> index & 1 != 0)?.start;
            let opens =
                opens.max(cancel.last_ticks.map_or(0, |last| doing.ticks.saturating_sub(last.into())));
            // Even where it could be cancelled sooner, a strike is given its chance to land.
            if body.contact.is_none() && doing.strikes && ahead[0].attacking {
                return Some(LATER);
            }
            let allowed = cancel.on & body.contact.unwrap_or(CancelOn::Whiff).bit() != 0;
            let may_touch = body.contact.is_none() && ahead[0].attacking;
            allowed.then(|| opens.saturating_sub(played + 1)).or(may_touch.then_some(LATER))
        });
        waits.min()
    }

    #[inline]
    fn ticks_until_free(&self, rules: &Rules, state: &Match) -> u32 {
        let at = At::fighter(self.slot);
        let (body, doing) = (&state[at], state.move_of(rules, at));
        let left = match state.sides[self.slot].stun {
            _ if state.is_held(self.slot) => None,
            Some(stun) => {
                stun.left.filter(|_| rules.game.reaction(stun.reaction).then.is_none()).map(u32::from)
            }
            None if doing.free => return 0,
            None => {
                let frame = &doing.frames[usize::from(body.frame)];
                let played = frame.start + body.ticks_into_frame() + 1;
                let ends = doing.ending == Ending::Finish && frame.until.is_none();
                ends.then(|| doing.ticks.saturating_sub(played))
            }
        };
        left.map_or(LATER, |left| left + u32::from(body.hitstop) + u32::from(state.freeze))
    }
}

fn guard(rules: &Rules, toward: Facing, low: bool) -> Input {
    rules.game.guard.input(toward) | if low { Input::DOWN } else { Input::NONE }
}

fn choice_of(fighter: &Fighter, intent: Intent) -> Option<&Choice> {
    let Intent::Move { id, command } = intent else { return None };
    let command = fighter.moves.get(id.index())?.commands.get(usize::from(command))?;
    fighter.commands.beside(command).iter().find(|choice| choice.starts == id && choice.command == *command)
}

/// A command's inputs, last first, without the charge that the hands have already held.
fn keys(fighter: &Fighter, command: &Command, facing: Facing) -> Vec<Input> {
    let mut inputs = command.perform(facing);
    let charged = command.motion.as_ref().filter(|motion| !motion.steps[..].is_empty() && motion.charge > 0);
    if let Some(motion) = charged.filter(|motion| motion.steps[0] != Directions::around(8)) {
        inputs.drain(..usize::from(motion.charge).min(inputs.len() - 1));
    }
    // A player presses a crouching attack from down-back, which keeps a charge and is part of no motion.
    let tells_apart =
        |other: &Choice| other.command.direction.contains(1) && !other.command.direction.contains(2);
    let rivals = members(command.buttons.into()).flat_map(|button| &fighter.commands.by_button[button]);
    if command.direction == Directions::around(2) && !rivals.into_iter().any(tells_apart) {
        inputs.iter_mut().for_each(|input| *input |= Input::of_direction(4, facing));
    }
    inputs.reverse();
    inputs
}
