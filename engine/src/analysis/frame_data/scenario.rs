//! Where a move is measured, and playing it there.

use crate::data::Stance;
use crate::input::{Command, Input};
use crate::limits;
use crate::rules::{Move, MoveId, Rules};
use crate::sim::{At, Cues, Match, Mode, Note, Setup, step};
use crate::units::{Facing, Fix, Slot, within};

pub(super) const ATTACKER: At = At::fighter(Slot::P1);
/// The distance between the gaps at which a move that misses is tried again.
const GAP_STEP: usize = 25;

/// A move of the first fighter, and the command that starts it if it has one.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub rules: &'a Rules,
    pub id: MoveId,
    pub command: Option<&'a Command>,
}

/// The positions in which a move is tried.
#[derive(Clone, Copy, Default)]
pub(super) struct Scenario {
    /// The distance beyond point-blank range.
    pub gap: u16,
    pub height: u16,
    pub victim: Victim,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Victim {
    #[default]
    Standing,
    Airborne,
    Floored,
}

impl Scenario {
    /// How it differs from the default scenario, whose gap is `min_gap`.
    pub fn describe_differences(self, min_gap: u16) -> impl Iterator<Item = String> {
        let victim = match self.victim {
            Victim::Standing => None,
            Victim::Airborne => Some("against an airborne opponent".into()),
            Victim::Floored => Some("against a floored opponent".into()),
        };
        let height = (self.height > 0).then(|| format!("falling from {} up", self.height));
        let gap = (self.gap > min_gap).then(|| format!("{} from point-blank", self.gap));
        [height, gap, victim].into_iter().flatten()
    }
}

impl<'a> Subject<'a> {
    pub fn get_move(self) -> &'a Move {
        self.rules.fighters[0].get(self.id)
    }

    pub fn starts_in_air(self) -> bool {
        match &self.get_move().file.from[..] {
            [] => self.command.map_or(self.get_move().stance == Stance::Air, |command| command.in_air),
            from => from == [Stance::Air],
        }
    }

    /// The distance between the fighters' origins at `gap`.
    pub fn compute_distance(self, gap: u16) -> Fix {
        let fighter = &self.rules.fighters[0];
        let push = fighter.get(fighter.roles.stand).frames[0].push;
        push.map_or(Fix::ONE, |push| push.max.x * 2) + Fix::from_num(gap)
    }

    fn compute_gap(self, distance: Fix) -> u16 {
        (distance - self.compute_distance(0)).saturating_to_num()
    }

    fn list_heights(self) -> &'static [u16] {
        if self.starts_in_air() { &[50, 70, 90, 30, 120] } else { &[0] }
    }

    /// The smallest gap at which the command starts this move, and not a close move on the same input.
    pub fn find_min_gap(self) -> u16 {
        let choices = self.command.map_or(&[][..], |command| self.rules.fighters[0].commands.beside(command));
        let ranges = choices.iter().filter_map(|choice| choice.within);
        let mut gaps: Vec<u16> = ranges.map(|range| self.compute_gap(range) + 1).chain([0]).collect();
        gaps.sort_unstable();
        gaps.dedup();
        let height = self.list_heights()[0];
        let is_started = |&gap: &u16| {
            Playback::new(self, Scenario { gap, height, ..Scenario::default() }).is_started_by_command
        };
        gaps.into_iter().find(is_started).unwrap_or(0)
    }

    /// The default scenario first, and then others for a move that misses in it.
    pub fn iter_scenarios(self, min_gap: u16) -> impl Iterator<Item = Scenario> {
        let choices = self.command.map_or(&[][..], |command| self.rules.fighters[0].commands.beside(command));
        let choice = choices.iter().find(|it| it.starts == self.id && Some(&it.command) == self.command);
        let widest = self.rules.game.widest_distance();
        let max_gap = self.compute_gap(choice.and_then(|it| it.within).unwrap_or(widest).min(widest));
        let heights = self.list_heights();
        [Victim::Standing, Victim::Floored, Victim::Airborne].into_iter().flat_map(move |victim| {
            (min_gap..=max_gap.max(min_gap))
                .step_by(GAP_STEP)
                .flat_map(move |gap| heights.iter().map(move |&height| Scenario { gap, height, victim }))
        })
    }

    fn create_match(self, scenario: Scenario) -> Match {
        let rules = self.rules;
        let mode = Mode::Practice { meter: rules.game.max_meter() };
        let distance = Some(self.compute_distance(scenario.gap));
        let mut state = Match::new(rules, Setup { mode, distance, ..Setup::default() });
        state[ATTACKER].position.y = Fix::from_num(scenario.height);
        match scenario.victim {
            Victim::Standing => {}
            Victim::Airborne => {
                let fighter = &rules.fighters[1];
                state.force_move(rules, Slot::P2, fighter.roles.fall);
                let victim = state.sides[1].fighter_mut();
                let rising = within(fighter.gravity.saturating_mul_int(8), Fix::from_num(limits::SPEED));
                (victim.position.y, victim.velocity.y) = (Fix::from_num(50), rising);
            }
            Victim::Floored => state.knock_down(rules, Slot::P2),
        }
        state
    }
}

/// One use of a move, tick by tick. Its button is tapped, unless the move lasts only while it is held.
pub(super) struct Playback<'a> {
    subject: Subject<'a>,
    pub state: Match,
    /// Those of the latest tick, with notes.
    pub cues: Cues,
    /// False if the move had to be forced, as a follow-up or one whose `requires` fails is.
    is_started_by_command: bool,
    /// What the attacker holds on the next tick.
    input: Input,
}

impl<'a> Playback<'a> {
    /// The next tick is the move's first.
    pub fn new(subject: Subject<'a>, scenario: Scenario) -> Self {
        let Subject { rules, id, command } = subject;
        let (mut state, mut cues) = (subject.create_match(scenario), Cues::explained());
        let mut motion = command.map_or(Vec::new(), |command| command.perform(Facing::Right));
        let input = motion.pop().unwrap_or_default();
        motion.into_iter().for_each(|input| record_input(rules, &mut state, input));
        step(rules, &mut { state }, [input, Input::NONE], &mut cues);
        let is_start =
            |note: &Note| matches!(*note, Note::Started { slot: Slot::P1, started, .. } if started == id);
        let is_started_by_command = cues.notes().iter().any(is_start);
        if !is_started_by_command {
            record_input(rules, &mut state, input);
            state.force_move(rules, Slot::P1, id);
            state[ATTACKER].began_with = command.map_or(0, |command| command.buttons);
        }
        Self { subject, state, cues, is_started_by_command, input }
    }

    pub fn advance(&mut self, victim_input: Input) {
        step(self.subject.rules, &mut self.state, [self.input, victim_input], &mut self.cues);
        let body = &self.state[ATTACKER];
        if body.move_id != self.subject.id || !needs_hold(self.subject.get_move(), body.time) {
            self.input = Input::NONE;
        }
    }

    /// Whether the attacker has left the move and can act.
    pub fn is_move_over(&self) -> bool {
        self.state.is_free(self.subject.rules, Slot::P1) && self.state[ATTACKER].move_id != self.subject.id
    }
}

/// Whether the input of `subject` must stay held, `time` ticks into it, for each frame to play once.
pub(in crate::analysis) fn needs_hold(subject: &Move, time: u16) -> bool {
    subject.while_held && u32::from(time) < subject.ticks
}

/// Adds one tick of `input` to the attacker's history without playing it, so a motion moves nobody.
fn record_input(rules: &Rules, state: &mut Match, input: Input) {
    state.tick += 1;
    let history = &mut state.sides[0].input;
    if history.is_change(input) {
        history.record(input, state.tick, Facing::Right, &rules.game.timing);
        history.consume(state.tick);
    }
}
