//! Frame data, measured by playing each move against a copy of its fighter.

mod outcome;
mod scenario;

pub(super) use scenario::needs_hold;

use super::family::{can_hit, collect_family, iter_actions};
use crate::data::{BoxKind, Decimal, Guard, Phase};
use crate::input::Input;
use crate::rules::{Action, Ending, Move, MoveId, Rules};
use crate::sim::{At, Match};
use crate::units::Fix;
use outcome::{Outcome, play_outcome};
use scenario::{ATTACKER, Playback, Scenario, Subject, Victim};
use serde::{Serialize, Serializer};
use std::fmt;

/// Timeout for one use of a move, besides the lifetime of what it spawns.
const TIMEOUT_TICKS: u32 = 1_200;

/// The row of one move, for those of its inputs that measure the same. A value that does not apply, or
/// could not be measured, is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct FrameData {
    #[serde(rename = "move")]
    pub id: String,
    pub name: String,
    pub input: String,
    pub class: Option<String>,
    /// Counts the first active tick.
    pub startup: Option<u32>,
    pub active: Option<Active>,
    pub recovery: Option<u32>,
    pub total: Option<u32>,
    pub damage: Option<i32>,
    pub hits: u16,
    /// What it takes to block every hit: `mid`, `low`, `overhead`, `low+overhead`, `unblockable` or `throw`.
    pub guard: Option<&'static str>,
    pub on_hit: Option<i32>,
    pub on_block: Option<i32>,
    pub knockdown: bool,
    /// Any set-up other than the usual one, and anything that cut the measuring short.
    pub note: String,
    /// How far apart the fighters started, if the move made contact.
    pub distance: Option<Decimal>,
}

/// The lengths of the active stretches and of the gaps between them, in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Active(pub Vec<u32>);

impl fmt::Display for Active {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, ticks)| match index % 2 {
            0 => write!(formatter, "{ticks}"),
            _ => write!(formatter, "({ticks})"),
        })
    }
}

/// A number, or text such as `2(4)2` where there are gaps.
impl Serialize for Active {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0[..] {
            [ticks] => serializer.serialize_u32(ticks),
            _ => serializer.collect_str(self),
        }
    }
}

/// Whether a move belongs in a frame-data table.
pub fn has_frame_data(subject: &Move) -> bool {
    let is_attack = subject.class != 0
        || subject.frames.iter().any(|frame| frame.reaches_out)
        || iter_actions(subject).any(|action| matches!(action, Action::Spawn { .. }));
    subject.spawned.is_none() && (is_attack && !subject.commands.is_empty() || subject.strikes)
}

/// The rows of the first fighter of these rules, up the cancel ladder.
pub fn measure_all(rules: &Rules) -> Vec<FrameData> {
    let fighter = &rules.fighters[0];
    let mut ids: Vec<MoveId> = fighter.move_ids().filter(|&id| has_frame_data(fighter.get(id))).collect();
    ids.sort_by_key(|&id| fighter.get(id).class.trailing_zeros());
    ids.into_iter().flat_map(|id| measure_rows(rules, id)).collect()
}

/// The rows of one move of the first fighter: one, or more if its inputs measure differently.
pub fn measure_rows(rules: &Rules, id: MoveId) -> Vec<FrameData> {
    let (mut rows, mut inputs) = (Vec::<FrameData>::new(), Vec::<Vec<String>>::new());
    for index in 0..rules.fighters[0].get(id).commands.len().max(1) {
        let mut row = measure_input(rules, id, index);
        let input = std::mem::take(&mut row.input);
        match rows.iter().position(|other| *other == row) {
            Some(equal) => inputs[equal].push(input),
            None => {
                rows.push(row);
                inputs.push(vec![input]);
            }
        }
    }
    rows.into_iter().zip(inputs).map(|(row, inputs)| FrameData { input: inputs.join(" / "), ..row }).collect()
}

/// Measures one move of the first fighter, as its first input starts it.
pub fn measure(rules: &Rules, id: MoveId) -> FrameData {
    measure_input(rules, id, 0)
}

fn measure_input(rules: &Rules, id: MoveId, input_index: usize) -> FrameData {
    let fighter = &rules.fighters[0];
    let rules = &Rules { fighters: [fighter.clone(), fighter.clone()], ..rules.clone() };
    let measured = fighter.get(id);
    let subject = Subject { rules, id, command: measured.commands.get(input_index) };
    let mut row = FrameData {
        id: measured.id.clone(),
        name: measured.name().into(),
        input: measured.file.input.get(input_index).cloned().unwrap_or_default(),
        class: measured.file.class.clone(),
        ..FrameData::default()
    };
    let (min_gap, mut notes) = (subject.find_min_gap(), Vec::new());
    measure_whiff(subject, min_gap, &mut row, &mut notes);
    if measured.while_held {
        notes.push("held until its last frame".into());
    }
    if can_hit(fighter, id) || row.startup.is_some() {
        measure_contact(subject, min_gap, &mut row, &mut notes);
    }
    FrameData { note: notes.join("; "), ..row }
}

/// The greatest distance, to within a few units, from which a move of the first fighter lands on the
/// second, which stands or is in the air.
pub fn reach(rules: &Rules, id: MoveId, airborne: bool) -> Option<Fix> {
    let subject = Subject { rules, id, command: rules.fighters[0].get(id).commands.first() };
    let height = if subject.starts_in_air() { 50 } else { 0 };
    let victim = if airborne { Victim::Airborne } else { Victim::Standing };
    let half_view = rules.game.camera.view.0[0] / 2;
    let gaps = (0..half_view).step_by((usize::from(half_view) / 32).max(1));
    let mut scenarios = gaps.rev().map(|gap| Scenario { gap, height, victim });
    let scenario = scenarios.find(|&scenario| play_outcome(subject, scenario, Input::NONE).is_some())?;
    let [attacker, victim] =
        Playback::new(subject, scenario).state.sides.map(|side| side.fighter().position.x);
    Some(attacker.dist(victim))
}

/// The ticks that one use of the move is given.
fn compute_timeout(subject: Subject) -> u32 {
    let fighter = &subject.rules.fighters[0];
    let family = collect_family(fighter, subject.id);
    let lifetimes = family.into_iter().filter_map(|id| fighter.get(id).spawned?.lifetime);
    TIMEOUT_TICKS + u32::from(lifetimes.max().unwrap_or(0))
}

/// Whether a body has something out that could land, or failing any such in its move, is marked active.
fn is_active(rules: &Rules, state: &Match, at: At) -> bool {
    let (doing, frame) = (state.move_of(rules, at), state.frame_of(rules, at));
    let marked = || {
        frame.phase == Some(Phase::Active)
            && doing.spawns.is_empty()
            && !doing.frames.iter().any(|it| it.reaches_out)
    };

    state[at].time > 0 && (doing.counts_as_active(frame) || at.is_fighter() && marked())
}

/// Plays the move where nothing can touch, for its startup, active and recovery ticks.
fn measure_whiff(subject: Subject, gap: u16, row: &mut FrameData, notes: &mut Vec<String>) {
    let rules = &subject.rules.without_contacts();
    let (subject, measured) = (Subject { rules, ..subject }, subject.get_move());
    // From high enough that landing does not cut the move short, unless only landing ends it.
    let lands =
        measured.ending != Ending::Finish || measured.frames.iter().any(|frame| frame.until.is_some());
    let height = match subject.starts_in_air() {
        false => 0,
        true if lands => 70,
        true => crate::limits::DISTANCE as u16,
    };
    let mut playback = Playback::new(subject, Scenario { gap, height, ..Scenario::default() });
    let (mut active, mut spawned_active, mut ticks) = (Vec::new(), None, 0);
    let timeout = compute_timeout(subject);
    for _ in 0..timeout {
        let frozen = playback.state.freeze > 0;
        playback.advance(Input::NONE);
        let state = &playback.state;
        ticks += u32::from(!frozen);
        row.total = row.total.or(playback.is_move_over().then_some(ticks.saturating_sub(1)));
        if !frozen && row.total.is_none() {
            active.push(is_active(rules, state, ATTACKER));
        }
        let strikes =
            |at| is_active(rules, state, at) && state.frame_of(rules, at).kinds & BoxKind::HITTING != 0;
        spawned_active = spawned_active.or(state.spawned().any(strikes).then_some(ticks));
        if row.total.is_some() && (spawned_active.is_some() || state.spawned().next().is_none()) {
            break;
        }
    }
    if row.total.is_none() {
        notes.push(format!("has not ended after {timeout} ticks"));
    }
    let first_spawned = spawned_active.map(|tick| tick.saturating_sub(1) as usize);
    if let Some(index) = first_spawned.filter(|&index| !active.iter().take(index + 1).any(|&it| it)) {
        notes.push("spawned; its first active tick is counted".into());
        active.resize(active.len().max(index + 1), false);
        active[index] = true;
    }
    let Some((first, last)) = active.iter().position(|&it| it).zip(active.iter().rposition(|&it| it)) else {
        return;
    };
    let runs = active[first..=last].chunk_by(|a, b| a == b);
    row.active = Some(Active(runs.map(|run| run.len() as u32).collect()));
    row.startup = Some(first as u32 + 1);
    row.recovery = row.total.map(|total| total.saturating_sub(last as u32 + 1));
}

/// Plays the move on hit and on block, in the first scenario in which it makes contact.
fn measure_contact(subject: Subject, min_gap: u16, row: &mut FrameData, notes: &mut Vec<String>) {
    let mut scenarios = subject.iter_scenarios(min_gap);
    let Some((scenario, hit)) =
        scenarios.find_map(|scenario| Some((scenario, play_outcome(subject, scenario, Input::NONE)?)))
    else {
        return notes
            .extend(can_hit(&subject.rules.fighters[0], subject.id).then(|| "does not reach".into()));
    };
    let [standing, crouching] =
        [Input::GUARD, Input::GUARD | Input::DOWN].map(|input| play_outcome(subject, scenario, input));
    // A hit that only follows another hit never meets a blocking victim.
    let guards = [&standing, &crouching].into_iter().flatten().map(|it| it.guards).reduce(|a, b| a | b);
    let guards = guards.unwrap_or(hit.guards);
    (row.damage, row.hits, row.knockdown) = (Some(hit.damage), hit.hits, hit.knockdown);
    row.on_hit = hit.advantage;
    row.on_block = standing.filter(|it| it.starts_with_block).and_then(|it| it.advantage);
    row.guard = Some(describe_guard(&hit, guards));
    row.distance = Some(Decimal(subject.compute_distance(scenario.gap)));
    notes.extend(scenario.describe_differences(min_gap));
    notes.extend(describe_unused_guards(subject, guards));
    notes.extend(hit.is_truncated.then(|| format!("still hits after {} ticks", compute_timeout(subject))));
}

/// The value of [`FrameData::guard`] for strikes with these `guards`, as bits.
fn describe_guard(hit: &Outcome, guards: u32) -> &'static str {
    let has = |guard: Guard| guards & guard.bit() != 0;
    match (has(Guard::Low), has(Guard::Overhead)) {
        (false, false) if hit.starts_with_throw => "throw",
        _ if has(Guard::Unblockable) => Guard::Unblockable.word(),
        (true, true) => "low+overhead",
        (true, false) => Guard::Low.word(),
        (false, true) => Guard::Overhead.word(),
        (false, false) => Guard::Mid.word(),
    }
}

/// A note for each `instead` hit whose guard is not among the measured `guards`, as `low if meter < 100`.
fn describe_unused_guards(subject: Subject, guards: u32) -> Vec<String> {
    let fighter = &subject.rules.fighters[0];
    let mut notes = Vec::new();
    for member in collect_family(fighter, subject.id).into_iter().map(|id| fighter.get(id)) {
        for instead in member.file.hits.values().flat_map(|hit| &hit.instead) {
            let guard = member.file.hits.get(&instead.hit).map_or(Guard::Mid, |hit| hit.guard);
            if guard != Guard::Mid && guards & guard.bit() == 0 {
                notes.push(format!("{} if {}", guard.word(), instead.condition));
            }
        }
    }
    notes
}
