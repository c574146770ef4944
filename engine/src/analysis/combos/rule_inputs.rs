//! Techniques for the inputs that expressions read, such as `pressed.A` in a rule, which no command has.

use super::repertoire::{Role, Technique, bracketed, summarize_hits};
use super::terms::{iter_hit_conditions, list_key_reads};
use crate::analysis::family::{collect_family, is_harmful, iter_actions};
use crate::data::{CancelOn, Stance};
use crate::input::{Input, write_script};
use crate::rules::{Action, Choice, Ending, Expr, Fighter, KeyState, Move, MoveId, RuleSet, Rules};
use crate::sim::Match;
use crate::units::{Facing, Fix, Slot};

/// Of a condition that reads more keys than this, each is tried only by itself.
const MAX_COMBINED_KEYS: usize = 4;

/// When an input that is no command has a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RuleInput {
    /// The move whose expression reads it. None is a rule of the fighter.
    pub reader: Option<MoveId>,
    /// Whether its rule goes to a move.
    pub starts_move: bool,
}

impl RuleInput {
    pub fn is_read_in(self, state: &Match) -> bool {
        let is_in_play = |id| state.bodies().any(|at| at.slot == Slot::P1 && state[at].move_id == id);
        self.reader.is_none_or(is_in_play)
    }
}

/// A condition that reads keys, and the actions that depend on it.
struct KeyCondition<'a> {
    reader: Option<MoveId>,
    reads: Vec<(KeyState, Input)>,
    actions: &'a [Action],
}

/// The techniques to add to those of a fighter's `commands`: taps and releases that its expressions read,
/// commands with a key kept held, and attacks that are interrupted before they make contact.
pub(super) fn derive_techniques(rules: &Rules, fighter: &Fighter, commands: &[Technique]) -> Vec<Technique> {
    let mut derived: Vec<Technique> = Vec::new();
    let conditions = list_key_conditions(fighter);
    for condition in &conditions {
        for tap in list_input_sequences(&condition.reads) {
            let Some(tap) = create_tap(rules, fighter, condition, tap) else { continue };
            let identify = |it: &Technique| (it.rule_input, it.starts(), it.role);
            if !derived.iter().any(|it| it.inputs == tap.inputs && identify(it) == identify(&tap)) {
                derived.push(tap);
            }
        }
    }
    for technique in commands {
        derived.extend(list_held_variants(fighter, technique));
        if technique.role == Role::Attack
            && can_branch_before_contact(fighter, technique.starts(), &conditions)
        {
            derived.push(Technique { role: Role::Approach, is_interrupted: true, ..technique.clone() });
        }
    }
    derived
}

fn list_key_conditions(fighter: &Fighter) -> Vec<KeyCondition<'_>> {
    let mut conditions = list_rule_conditions(None, &fighter.rules);
    for (id, subject) in fighter.move_ids().zip(&fighter.moves) {
        let own_buttons = subject.commands.iter().fold(0, |all, command| all | command.buttons);
        let mut found = list_rule_conditions(Some(id), &subject.rules);
        let create_condition = |reads| KeyCondition { reader: Some(id), reads, actions: &[] };
        found.extend(iter_hit_conditions(subject).map(list_key_reads).map(create_condition));
        for until in subject.frames.iter().filter_map(|frame| frame.until.as_deref()) {
            // Holding the move's own button is one of its held forms.
            let is_other = |&(state, key): &(KeyState, Input)| {
                state != KeyState::Held || key.buttons() & own_buttons == 0
            };
            found.push(create_condition(list_key_reads(until).into_iter().filter(is_other).collect()));
        }
        if subject.while_held && !subject.free {
            let held = subject.commands.iter().filter_map(|command| command.perform(Facing::Right).pop());
            found.extend(held.map(|input| create_condition(vec![(KeyState::Released, input)])));
        } else if !subject.commands.is_empty() && own_buttons == 0 {
            // The directions of a jump are its commands and their held forms.
            found.iter_mut().for_each(|condition| condition.reads.retain(|(_, key)| key.buttons() != 0));
        }
        conditions.extend(found);
    }
    conditions.retain(|condition| !condition.reads.is_empty());
    conditions
}

fn list_rule_conditions(reader: Option<MoveId>, set: &RuleSet) -> Vec<KeyCondition<'_>> {
    let conditions = set.rules.iter().map(|rule| {
        let assigned = rule.actions.iter().filter_map(|action| match action {
            Action::Set(_, value) => Some(value),
            _ => None,
        });
        let reads = rule.condition.iter().chain(assigned).flat_map(list_key_reads).collect();
        KeyCondition { reader, reads, actions: &rule.actions }
    });
    conditions.collect()
}

/// For each combination of `reads`, the inputs whose last tick makes them true.
fn list_input_sequences(reads: &[(KeyState, Input)]) -> Vec<Vec<Input>> {
    let subsets: Vec<Vec<(KeyState, Input)>> = match reads.len() {
        count @ ..=MAX_COMBINED_KEYS => (1..1 << count)
            .map(|bits| crate::input::members(bits).map(|index| reads[index]).collect())
            .collect(),
        _ => reads.iter().map(|&read| vec![read]).collect(),
    };
    let sequences = subsets.into_iter().map(|subset| {
        let combine = |is_release: bool| {
            let keys = subset.iter().filter(|(state, _)| (*state == KeyState::Released) == is_release);
            keys.fold(Input::NONE, |all, &(_, key)| all | key)
        };
        match [combine(true), combine(false)] {
            [Input::NONE, held] => vec![held],
            [released, held] => vec![released, held],
        }
    });
    sequences.collect()
}

/// None if notation cannot write `inputs`.
fn create_tap(
    rules: &Rules,
    fighter: &Fighter,
    condition: &KeyCondition,
    inputs: Vec<Input>,
) -> Option<Technique> {
    let reader = condition.reader.map(|id| fighter.get(id));
    let is_in_air = reader.is_some_and(|reader| reader.stance == Stance::Air);
    let write = |input: Input| write_script(&[input], &rules.game.file.buttons, Facing::Right);
    let text = match inputs[..] {
        [released, Input::NONE] if released.buttons() != 0 => {
            format!("]{}[", &write(Input::of_buttons(released.buttons()))[1..])
        }
        _ => write(*inputs.last()?),
    };
    let notation = if is_in_air { format!("j.{text}") } else { text };
    let command = rules.game.notation().parse(&notation).ok()?;
    let started = condition.actions.iter().find_map(Action::get_started_move);
    let starts = started.or(condition.reader).unwrap_or(fighter.roles.stand);
    let restarts = condition.actions.iter().any(|action| matches!(action, Action::Seek(_) | Action::Rearm));
    let (reaches, beats_guard) =
        if started.is_some() || restarts { summarize_hits(rules, fighter, starts) } else { (0, false) };
    let from = if is_in_air { Stance::Air.bit() } else { Stance::bits([Stance::Stand, Stance::Crouch]) };
    let choice = Choice {
        command,
        needs: Default::default(),
        starts,
        rank: 0,
        priority: 0,
        movement: None,
        from,
        class: 0,
        follow_up: reader.is_some_and(|reader| !reader.free),
        within: None,
    };
    let starts_move = condition.actions.iter().any(|action| matches!(action, Action::Goto(_)));
    Some(Technique {
        choice,
        notation,
        inputs,
        charge: None,
        hold: 0,
        held_into: None,
        role: if reaches == 0 { Role::Approach } else { Role::Attack },
        cost: 0,
        reaches,
        active: [0, u32::MAX],
        sweep: None,
        plain: false,
        cancels_on_whiff: true,
        beats_guard,
        leaves_ground: false,
        has_low_twin: false,
        retreat: Fix::ZERO,
        min_duration: 1,
        rule_input: Some(RuleInput { reader: condition.reader, starts_move }),
        is_interrupted: false,
    })
}

/// `technique` with a key held until the next press, for each key that it needs to start or to repeat.
fn list_held_variants(fighter: &Fighter, technique: &Technique) -> Vec<Technique> {
    if technique.held_into.is_some() || technique.command().buttons == 0 {
        return Vec::new();
    }
    let family =
        Vec::from_iter(collect_family(fighter, technique.starts()).into_iter().map(|id| fighter.get(id)));
    let mut conditions: Vec<&Expr> =
        family[0].requires.iter().chain(technique.iter_cancel_conditions(fighter)).collect();
    let entry_count = conditions.len();
    if can_repeat(fighter, technique.starts()) {
        for member in &family {
            conditions.extend(member.rules.rules.iter().filter_map(|rule| rule.condition.as_ref()));
        }
    }
    let last = technique.inputs[technique.inputs.len() - 1];
    let mut variants: Vec<Technique> = Vec::new();
    for (index, condition) in conditions.into_iter().enumerate() {
        for (_, key) in list_key_reads(condition).into_iter().filter(|(state, _)| *state == KeyState::Held) {
            let mut variant = Technique { hold: u32::MAX, ..technique.clone() };
            variant.inputs.pop();
            variant.inputs.push(last | key);
            if last.has(key) {
                if index < entry_count || technique.hold > 0 {
                    continue;
                }
                variant.held_into = Some(technique.starts());
                variant.notation = bracketed(&technique.notation, technique.command());
            }
            if variants.iter().all(|other| other.inputs != variant.inputs) {
                variants.push(variant);
            }
        }
    }
    variants
}

/// Whether the move `id` can play a frame again, or start again, without a command.
fn can_repeat(fighter: &Fighter, id: MoveId) -> bool {
    let family = collect_family(fighter, id);
    let goes_back = |(index, &member): (usize, &MoveId)| {
        let subject = fighter.get(member);
        let mut successors = iter_actions(subject).filter_map(Action::get_started_move).chain(subject.next);
        matches!(subject.ending, Ending::LoopFrom(_))
            || iter_actions(subject).any(|action| matches!(action, Action::Seek(_) | Action::Rearm))
            || successors.any(|successor| family[..=index].contains(&successor))
    };
    family.iter().enumerate().any(goes_back)
}

/// Whether a key or a cancel can change the attack `id` before it has made contact.
fn can_branch_before_contact(fighter: &Fighter, id: MoveId, conditions: &[KeyCondition]) -> bool {
    let subject: &Move = fighter.get(id);
    let first_harmful = subject.frames.iter().position(|frame| is_harmful(subject, frame));
    let startup = &subject.frames[..first_harmful.unwrap_or(0)];
    let whiff_cancels =
        subject.cancels.iter().enumerate().filter(|(_, it)| it.on & CancelOn::Whiff.bit() != 0);
    let entries = whiff_cancels.fold(0, |all, (index, _)| all | 1 << index);
    // An attack with no box of its own has not made contact when it goes on to another move.
    let readers = if first_harmful.is_some() { vec![id] } else { collect_family(fighter, id) };
    startup.iter().any(|frame| frame.cancels & entries != 0)
        || conditions.iter().any(|condition| condition.reader.is_none_or(|reader| readers.contains(&reader)))
}
