//! Everything that a fighter can be asked to do, and what is known of each before it is tried.

use super::bounds::has_unbidden_moves;
use super::rule_inputs::{self, RuleInput};
use super::terms::{iter_hit_conditions, list_key_reads};
use crate::analysis::family::{collect_family, is_harmful, iter_actions};
use crate::data::{BoxKind, CancelOn, Event, GrabKind, Guard, Stance};
use crate::input::{Command, Directions, Input, RouteStep};
use crate::rules::{Action, Choice, Ending, Expr, Fighter, Frame, Move, MoveId, Rules};
use crate::sim::{At, Cues, Match, Mode, Setup, step};
use crate::units::{Facing, Fix, Rect, Slot, Vec2};

/// How long a move is watched by itself, and so the longest that its button is held.
const REHEARSAL_TICKS: u32 = 180;
const MAX_HELD_FORMS: usize = 16;

/// A place in [`Repertoire::techniques`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TechniqueId {
    index: u32,
    /// Index into the technique's resource classes. Only an endless match reads it.
    pub class: u8,
}

impl TechniqueId {
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    pub fn with_class(self, class: u8) -> Self {
        Self { class, ..self }
    }
}

/// What a technique can do for a combo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It can hit, by itself or through what it spawns.
    Attack,
    /// It hits nothing, but brings the fighter nearer, into the air or into a stance.
    Approach,
    /// It hits nothing, and moves away.
    Retreat,
    /// Neither, as a parry or a crouch.
    Idle,
}

/// One way to do one move.
#[derive(Clone, Debug)]
pub(super) struct Technique {
    pub choice: Choice,
    pub notation: String,
    /// The ticks of the command after any charge, for a player who faces right.
    pub inputs: Vec<Input>,
    /// The direction to charge, and for how long.
    pub charge: Option<(Input, u32)>,
    /// For how many more ticks its last input stays held.
    pub hold: u32,
    /// The move that holding it turns it into.
    pub held_into: Option<MoveId>,
    pub role: Role,
    pub cost: i32,
    /// The kinds of box that it could hit, as bits.
    pub reaches: u32,
    /// It cannot hit outside these ticks of the move, counted from 0.
    pub active: [u32; 2],
    /// Nor outside this, from where it began.
    pub sweep: Option<Rect>,
    /// Its frames are all that there is to it: no rules, spawns or moves that follow.
    pub plain: bool,
    pub cancels_on_whiff: bool,
    /// It might hit someone who blocks correctly.
    pub beats_guard: bool,
    pub leaves_ground: bool,
    /// With down held, its input is a crouching attack's.
    pub has_low_twin: bool,
    /// The farthest that it moves the fighter backward.
    pub retreat: Fix,
    /// Unless it makes contact, the next press comes at least this many ticks after it.
    pub min_duration: u32,
    /// Set if its input is read by an expression, and is no command.
    pub rule_input: Option<RuleInput>,
    /// It is an attack that the next press interrupts before it makes contact.
    pub is_interrupted: bool,
}

impl Technique {
    pub fn starts(&self) -> MoveId {
        self.choice.starts
    }

    pub fn command(&self) -> &Command {
        &self.choice.command
    }

    /// The ticks of input that come before the one which starts the move.
    pub fn lead(&self) -> u32 {
        self.inputs.len() as u32 - 1 + self.charge.map_or(0, |(_, ticks)| ticks)
    }

    pub fn is_from(&self, stance: Stance) -> bool {
        self.choice.from & stance.bit() != 0
    }

    pub fn is_from_ground(&self) -> bool {
        self.is_from(Stance::Stand) || self.is_from(Stance::Crouch)
    }

    /// Whether a fighter who is doing nothing can start it.
    pub fn is_direct(&self) -> bool {
        self.is_from_ground() && !self.choice.follow_up
    }

    /// The conditions of the cancels that list it.
    pub fn iter_cancel_conditions<'a>(&self, fighter: &'a Fighter) -> impl Iterator<Item = &'a Expr> {
        let cancels = fighter.moves.iter().flat_map(|subject| &subject.cancels);
        cancels.filter_map(|cancel| cancel.condition.as_ref().filter(|_| cancel.lists(&self.choice)))
    }

    /// Whether a step of a route names it.
    pub fn answers_to(&self, step: &RouteStep) -> bool {
        let own = self.command();
        let is = |written: &Option<Command>| {
            written.as_ref().is_some_and(|it| {
                let height = if it.in_air { self.is_from(Stance::Air) } else { !own.in_air };
                let range = if own.close { !step.far } else { !it.close };
                height && range && *own == Command { in_air: own.in_air, close: own.close, ..it.clone() }
            })
        };
        match self.held_into {
            None => is(&step.command),
            // Players write `9` for a hop and a jump alike.
            Some(_) => is(&step.kept_held) || own.buttons == 0 && is(&step.command),
        }
    }
}

pub(super) struct Repertoire {
    techniques: Vec<Technique>,
    /// The longest [`Technique::lead`].
    pub lead: u32,
    /// Each different [`Technique::charge`].
    pub charges: Vec<(Input, u32)>,
    /// For each move of the fighter, inputs that try every way out of it that costs nothing.
    escapes: Vec<Vec<Input>>,
}

impl std::ops::Index<TechniqueId> for Repertoire {
    type Output = Technique;

    #[inline]
    fn index(&self, id: TechniqueId) -> &Technique {
        &self.techniques[id.index()]
    }
}

impl Repertoire {
    pub fn of(rules: &Rules, slot: Slot) -> Self {
        let fighter = &rules.fighters[slot];
        let alone = Rules { fighters: [fighter.clone(), fighter.clone()], ..rules.without_contacts() };
        let choices = choices(fighter);
        let mut techniques = Vec::new();
        for &choice in &choices {
            let tapped = technique(rules, &alone, choice, &choices);
            let held = held_forms(&alone, &tapped);
            techniques.push(tapped);
            techniques.extend(held);
        }
        let command_count = techniques.len();
        techniques.extend(rule_inputs::derive_techniques(rules, fighter, &techniques));
        let mut escapes = vec![Vec::new(); fighter.moves.len()];
        for id in &fighter.reaction_moves {
            let ways = techniques[..command_count].iter().filter(|it| it.cost == 0 && it.hold == 0);
            let ways = ways.filter(|it| is_listed(fighter.get(*id), u32::MAX, u32::MAX, &it.choice));
            escapes[id.index()] = ways.flat_map(|it| [&it.inputs[..], &[Input::NONE]].concat()).collect();
        }
        let mut charges: Vec<_> = techniques.iter().filter_map(|it| it.charge).collect();
        charges.sort_unstable_by_key(|&(direction, ticks)| (direction.0, ticks));
        charges.dedup();
        Self { lead: techniques.iter().map(Technique::lead).max().unwrap_or(0), techniques, charges, escapes }
    }

    pub fn iter(&self) -> impl Iterator<Item = (TechniqueId, &Technique)> {
        (0..).map(|index| TechniqueId { index, class: 0 }).zip(&self.techniques)
    }

    pub fn those(&self, wanted: impl Fn(&Technique) -> bool) -> Vec<TechniqueId> {
        self.iter().filter(|(_, it)| wanted(it)).map(|(id, _)| id).collect()
    }

    pub fn escapes_from(&self, id: MoveId) -> &[Input] {
        &self.escapes[id.index()]
    }
}

/// Whether one of these entries of a move's cancel list takes the command, after these contacts.
pub(super) fn is_listed(doing: &Move, entries: u32, contacts: u32, choice: &Choice) -> bool {
    doing
        .cancels
        .iter()
        .enumerate()
        .any(|(index, cancel)| entries >> index & 1 != 0 && cancel.on & contacts != 0 && cancel.lists(choice))
}

/// Each command once, the simplest first.
fn choices(fighter: &Fighter) -> Vec<&Choice> {
    let filed = &fighter.commands;
    let lists = filed.by_button.iter().chain([&filed.releases]).chain(&filed.taps).chain(&filed.held);
    let mut choices: Vec<&Choice> = lists.flatten().collect();
    choices.sort_by_key(|choice| std::cmp::Reverse(choice.rank));
    choices.dedup_by_key(|choice| choice.rank);
    choices.sort_by_key(|choice| (choice.command.complexity(), choice.starts));
    choices
}

/// Whether an action does the same whenever it runs, and starts nothing.
fn is_fixed(action: &Action) -> bool {
    let constant = |value: &Expr| matches!(value, Expr::Constant(_));
    match action {
        Action::Velocity(both) | Action::Acceleration(both) | Action::Step(both) => both.iter().all(constant),
        Action::Friction(value) | Action::Gravity(value) => constant(value),
        Action::Freeze(_) | Action::Cue(_) | Action::Set(..) | Action::Rearm => true,
        _ => false,
    }
}

/// [`Technique::reaches`] and [`Technique::beats_guard`] for the move `id` and its family.
pub(super) fn summarize_hits(rules: &Rules, fighter: &Fighter, id: MoveId) -> (u32, bool) {
    let (mut reaches, mut beats_guard) = (0, false);
    for member in collect_family(fighter, id).into_iter().map(|id| fighter.get(id)) {
        for frame in member.frames.iter().filter(|frame| is_harmful(member, frame)) {
            let Some(hit) = frame.hit.map(|id| member.hit(id)) else { continue };
            let kinds = BoxKind::ALL.iter().filter(|kind| kind.bit() & frame.kinds & BoxKind::HITTING != 0);
            let ranged = hit.grab.is_some_and(|grab| grab.kind == GrabKind::Range);
            reaches |= kinds.fold(0, |all, &kind| all | rules.game.contacts.reaches(kind));
            reaches |= if ranged { u32::MAX } else { 0 };
            beats_guard |= match hit.grab {
                Some(grab) => !grab.breakable && grab.kind != GrabKind::Blockable,
                None if member.spawned.is_some() && hit.guard != Guard::Mid => true,
                None => {
                    hit.guard == Guard::Unblockable
                        || rules.game.reaction(hit.reaction).block.is_none()
                        || frame.kinds & BoxKind::Throw.bit() != 0
                }
            };
        }
    }
    (reaches, beats_guard)
}

fn technique(rules: &Rules, alone: &Rules, choice: &Choice, all: &[&Choice]) -> Technique {
    let (fighter, command) = (&alone.fighters[0], &choice.command);
    let doing = fighter.get(choice.starts);
    let mut inputs = command.perform(Facing::Right);
    let charge = command.motion.as_ref().filter(|motion| motion.charge > 0).map(|motion| {
        (inputs.drain(..usize::from(motion.charge)).next().unwrap_or_default(), u32::from(motion.charge))
    });
    let (reaches, beats_guard) = summarize_hits(rules, fighter, choice.starts);
    let steered = !doing.rules.rules.is_empty() || doing.pace.is_some() || doing.land.is_some();
    let plain = !steered
        && doing.next.is_none()
        && doing.ending == Ending::Finish
        && iter_actions(doing).all(is_fixed);
    let harmful = |frame: &&Frame| is_harmful(doing, frame);
    let eventful = |frame: &&Frame| harmful(frame) || !frame.actions.iter().all(is_fixed_or_motion);
    let first = doing.frames.iter().find(eventful).map_or(doing.ticks, |frame| frame.start);
    let is_untimed = doing.pace.is_some() || doing.land.is_some() || doing.while_held && doing.next.is_some();
    let first = if is_untimed || !doing.on_enter.iter().all(is_fixed_or_motion) { 0 } else { first };
    let first = first.min(find_first_branch(doing));
    let is_committed = !is_untimed && !doing.free && !doing.while_held && doing.cancels.is_empty();
    let min_duration = if is_committed && !has_unbidden_moves(fighter) { first } else { 1 };
    let timed = plain && doing.frames.iter().all(|frame| frame.until.is_none());
    let last = doing.frames.iter().rfind(harmful).filter(|_| timed);
    let last = last.map_or(u32::MAX, |frame| frame.start + frame.ticks.to_num::<u32>());
    let hold = if doing.while_held { u32::MAX } else { 0 };
    let seen = rehearse(alone, choice, inputs[inputs.len() - 1], hold);
    let mut sweep = seen.sweep;
    // A wall can stop the part of it that moves backward.
    sweep.iter_mut().for_each(|sweep| sweep.max.x += seen.retreat);
    let low = Command { direction: Directions::around(2), close: false, ..command.clone() };
    let is_low_twin = |other: &&Choice| {
        other.command == low
            && !other.follow_up
            && other.within.is_none()
            && !command.in_air
            && !choice.follow_up
    };
    let changes_things =
        iter_actions(doing).any(|it| !matches!(it, Action::Cue(_))) || !doing.cancels.is_empty();
    Technique {
        choice: choice.clone(),
        notation: notation(rules, doing, command, all),
        inputs,
        charge,
        hold,
        held_into: None,
        role: match reaches {
            0 if seen.travel < 0 => Role::Retreat,
            0 if changes_things => Role::Approach,
            0 => Role::Idle,
            _ => Role::Attack,
        },
        cost: doing.cost.into(),
        reaches,
        active: [first, last],
        sweep: sweep.filter(|_| timed && !doing.keep_velocity && reaches != u32::MAX && seen.ended),
        plain,
        cancels_on_whiff: doing.cancels.iter().any(|cancel| cancel.on & CancelOn::Whiff.bit() != 0),
        beats_guard,
        leaves_ground: seen.free_in_air,
        has_low_twin: command.direction == Directions::ANY && all.iter().any(is_low_twin),
        retreat: seen.retreat,
        min_duration: if doing.stance == Stance::Air { 1 } else { min_duration.max(1) },
        rule_input: None,
        is_interrupted: false,
    }
}

/// The earliest tick of `subject`, before any contact, on which a rule can change its course or spawn.
fn find_first_branch(subject: &Move) -> u32 {
    let after_contact = Event::bits([Event::Hit, Event::Blocked, Event::Grabbed]);
    let branching = subject.rules.rules.iter().filter(|rule| !rule.actions.iter().all(is_fixed_or_motion));
    let ticks = branching.filter(|rule| rule.events & !after_contact != 0).map(|rule| {
        let first_frame = rule.frames.as_ref().and_then(|frames| frames.iter().position(|&it| it));
        subject.frames[first_frame.unwrap_or(0)].start
    });
    ticks.min().unwrap_or(u32::MAX)
}

fn is_fixed_or_motion(action: &Action) -> bool {
    !matches!(action, Action::Goto(_) | Action::Seek(_) | Action::End | Action::Spawn { .. })
}

fn notation(rules: &Rules, doing: &Move, command: &Command, all: &[&Choice]) -> String {
    let is_it = |text: &&String| rules.game.notation().parse(text).is_ok_and(|parsed| parsed == *command);
    let written = doing.file.input.iter().find(is_it).unwrap_or(&doing.id).trim();
    let close_twin = Command { close: true, ..command.clone() };
    let has_twin = !command.close && all.iter().any(|other| other.command == close_twin);
    if has_twin && !written.contains('.') && !doing.file.follow_up {
        format!("f.{}", written.trim_start_matches('5'))
    } else {
        written.into()
    }
}

/// What a move does when nothing can touch it.
#[derive(Default)]
struct Rehearsal {
    /// The moves that it went through.
    moves: Vec<MoveId>,
    /// Whether each condition of a hit held, on the first tick of each frame that carries one.
    hit_conditions: Vec<bool>,
    travel: Fix,
    retreat: Fix,
    sweep: Option<Rect>,
    free_in_air: bool,
    ended: bool,
}

fn rehearse(alone: &Rules, choice: &Choice, last: Input, hold: u32) -> Rehearsal {
    let (at, mode) = (At::fighter(Slot::P1), Mode::Practice { meter: alone.game.max_meter() });
    let mut state = Match::new(alone, Setup { mode, ..Setup::default() });
    if choice.from == Stance::Air.bit() {
        state[at].position.y = alone.game.half_view() / 2;
    }
    let (origin, mut cues, mut seen) = (state[at].position, Cues::default(), Rehearsal::default());
    state.force_move(alone, Slot::P1, choice.starts);
    for tick in 0..REHEARSAL_TICKS {
        step(alone, &mut state, [if tick <= hold { last } else { Input::NONE }, Input::NONE], &mut cues);
        let (body, free) = (state[at], state.is_free(alone, Slot::P1));
        seen.ended = free && !body.airborne() && body.move_id != choice.starts;
        // Still held, the command would start the move over again.
        if seen.ended || body.time == 1 && tick > 0 && state.freeze == 0 && body.previous == body.move_id {
            break;
        }
        if seen.moves.last() != Some(&body.move_id) {
            seen.moves.push(body.move_id);
        }
        seen.free_in_air |= free && body.airborne();
        seen.travel = body.position.x - origin.x;
        seen.retreat = seen.retreat.max(-seen.travel);
        if state.frame_of(alone, at).hit.is_some() && body.ticks_into_frame() == 0 {
            let conditions = iter_hit_conditions(state.move_of(alone, at));
            seen.hit_conditions.extend(conditions.map(|it| !state.evaluate(alone, Slot::P1, it).is_zero()));
        }
        let from_origin = Vec2 { x: seen.travel, y: body.position.y - origin.y };
        let boxes = state.frame_of(alone, at).boxes.iter().filter(|it| it.0.bit() & BoxKind::HITTING != 0);
        let boxes = boxes.map(|(_, rect)| rect.placed(from_origin, body.facing));
        seen.sweep = boxes.chain(seen.sweep).reduce(Rect::union);
    }
    seen
}

/// The shortest hold for each other move or hit that holding leads to, as a full jump or a charged punch.
fn held_forms(alone: &Rules, tapped: &Technique) -> Vec<Technique> {
    let mut forms = Vec::new();
    let mut conditions = iter_hit_conditions(alone.fighters[0].get(tapped.starts()));
    let is_fixed = tapped.plain && conditions.all(|condition| list_key_reads(condition).is_empty());
    if tapped.hold > 0 || is_fixed || tapped.role == Role::Idle {
        return forms;
    }
    let held = |ticks| rehearse(alone, &tapped.choice, tapped.inputs[tapped.inputs.len() - 1], ticks);
    let (mut shorter, mut before, longest) = (0, held(0), held(REHEARSAL_TICKS));
    let is_same = |a: &Rehearsal, b: &Rehearsal| a.moves == b.moves && a.hit_conditions == b.hit_conditions;
    while !is_same(&before, &longest) && shorter < REHEARSAL_TICKS && forms.len() < MAX_HELD_FORMS {
        let holds: Vec<u32> = (shorter..REHEARSAL_TICKS).collect();
        shorter += holds.partition_point(|&ticks| is_same(&held(ticks), &before)).max(1) as u32;
        let seen = held(shorter);
        let other_move = seen.moves.iter().copied().find(|id| !before.moves.contains(id));
        if let Some(into) = other_move.or((seen.moves == before.moves).then_some(tapped.starts())) {
            let notation = bracketed(&tapped.notation, tapped.command());
            let leaves_ground = seen.free_in_air;
            forms.push(Technique {
                notation,
                hold: shorter,
                held_into: Some(into),
                leaves_ground,
                ..tapped.clone()
            });
        }
        before = seen;
    }
    forms
}

/// `214A` as `214[A]`, and `9` as `[9]`.
pub(super) fn bracketed(notation: &str, command: &Command) -> String {
    let prefix = notation.find('.').map_or(0, |dot| dot + 1);
    let is_motion = |c: char| command.buttons != 0 && (c.is_ascii_digit() || "[]".contains(c));
    let held = notation[prefix..].trim_start_matches(is_motion);
    format!("{}[{held}]", &notation[..notation.len() - held.len()])
}
