//! A fighter's working routes as trials for players.

use super::check::{Checker, Tried};
use super::defence::struggle;
use super::glance::{Blows, Glance};
use super::line::Line;
use super::repertoire::Role;
use super::take::Bout;
use crate::compile::{Combo, Game};
use crate::input::Input;
use crate::rules::{MoveId, Rules};
use crate::sim::{Cue, Match, Mode, Setup};
use crate::units::Slot;

/// A combo for the first player to perform.
#[derive(Clone)]
pub struct Trial {
    pub name: String,
    pub hint: Option<String>,
    /// The route, as it is written.
    pub notation: String,
    pub steps: Vec<TrialStep>,
    pub damage: i32,
    /// The fighter, its victim and the stage.
    pub rules: Rules,
    /// A practice match, with the two in their places and the meter that the combo needs.
    pub setup: Setup,
    /// Both players' inputs from the first tick of that match, until the combo is over.
    pub demonstration: Vec<[Input; 2]>,
    crouching: bool,
    bout: Bout,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrialStep {
    pub notation: String,
    /// The move that the demonstration does, and its name.
    pub move_id: MoveId,
    pub name: String,
    /// Every move that the notation can mean.
    accepts: Vec<MoveId>,
    counts: Counts,
}

/// When a step has landed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Counts {
    Hit,
    /// A stance, or a projectile that hits only after the next step has begun.
    Start {
        attacks: bool,
    },
    /// Movement: one who gets there another way may leave it out.
    StartOrNever,
}

/// The routes of a fighter's `combos.toml` that work as the game now is, in the file's order.
pub fn trials(game: &Game, fighter: &str) -> Vec<Trial> {
    let combos =
        game.combos_of(fighter).iter().filter(|it| it.def.must_work() && it.def.trial != Some(false));
    let mut checker: Option<Checker> = None;
    let trial = |combo: &Combo| {
        let rules = combo.rules(game, fighter).ok()?;
        checker.take_if(|it| !it.rules().is_same(&rules));
        checker.get_or_insert_with(|| Checker::new(&rules)).trial(combo)
    };
    combos.filter_map(trial).collect()
}

impl Checker {
    fn trial(&self, combo: &Combo) -> Option<Trial> {
        let (bout, fighter) = (&self.bout, &self.bout.rules.fighters[0]);
        let Tried::Connects { plan, .. } = self.try_route(combo) else { return None };
        let (mut line, mut steps) = (Line::new(bout, &plan), Vec::new());
        for (place, press) in plan.presses.iter().enumerate() {
            let technique = &bout.moves[press.technique];
            // A jump that the route only implies is not a step.
            let Some(step) = combo.steps.get(steps.len()).filter(|step| technique.answers_to(step)) else {
                continue;
            };
            let in_time = plan.presses.get(place + 1).is_none_or(|next| line.at(next.tick - 1).landed);
            let accepts = bout.moves.iter().filter(|(_, it)| it.answers_to(step));
            let shown = technique.held_into.unwrap_or(technique.starts());
            steps.push(TrialStep {
                notation: step.text.clone(),
                move_id: shown,
                name: fighter.get(shown).name().into(),
                accepts: accepts.map(|(_, it)| it.starts()).collect(),
                counts: match technique.role {
                    // No move begins, so the tracker has nothing to see.
                    _ if technique.rule_input.is_some_and(|it| !it.starts_move) => Counts::StartOrNever,
                    Role::Attack if in_time => Counts::Hit,
                    _ if technique.choice.movement.is_some() => Counts::StartOrNever,
                    role => Counts::Start { attacks: role == Role::Attack },
                },
            });
        }
        let played = bout.finding(&plan);
        Some(Trial {
            name: combo.def.title().into(),
            hint: combo.def.hint.clone(),
            notation: combo.def.route.clone(),
            steps,
            damage: played.damage,
            rules: bout.rules.clone(),
            setup: Setup { mode: Mode::Practice { meter: played.meter }, ..played.setup },
            demonstration: played.inputs,
            crouching: plan.start.crouching,
            bout: bout.clone(),
        })
    }
}

impl Trial {
    /// What the victim holds on the next tick: it waits for the first hit, and then tries to get away.
    pub fn victim_input(&self, state: &Match) -> Input {
        match state.combo(Slot::P1) {
            0 if self.crouching => Input::DOWN,
            0 => Input::NONE,
            _ => struggle(&self.rules, &self.bout.rival_moves, state, Slot::P2),
        }
    }
}

/// Watches the first player's tries at a trial. A dropped combo or a wrong hit starts it over.
#[derive(Clone, Debug)]
pub struct Tracker {
    steps: Vec<TrialStep>,
    /// Every move of the fighter that has an input and can hit.
    attacks: Vec<MoveId>,
    before: Glance,
    in_combo: bool,
    landed: usize,
    /// The attack that was begun last, until it hits.
    awaited: Option<MoveId>,
    is_complete: bool,
}

impl Tracker {
    /// For a match that is on its first tick, or in which nothing is going on.
    pub fn new(trial: &Trial) -> Self {
        let attacks = trial.bout.moves.iter().filter(|(_, it)| it.role == Role::Attack);
        Self {
            steps: trial.steps.clone(),
            attacks: attacks.map(|(_, it)| it.starts()).collect(),
            before: Glance::of(&Match::new(&trial.rules, trial.setup), Slot::P1),
            in_combo: false,
            landed: 0,
            awaited: None,
            is_complete: false,
        }
    }

    /// How many steps the try that is going on has landed.
    pub fn landed(&self) -> usize {
        self.landed
    }

    /// Once true, it stays so.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Takes in one tick: the match after it, and its cues.
    pub fn watch(&mut self, state: &Match, cues: &[Cue]) {
        let before = std::mem::replace(&mut self.before, Glance::of(state, Slot::P1));
        if self.is_complete {
            return;
        };
        let blows = Blows::by(Slot::P1, cues);
        if self.in_combo && !before.combo_goes_on(state, blows.hits) || blows.blocked > 0 {
            (self.in_combo, self.landed) = (false, 0);
        }
        for id in before.begun(state) {
            if !self.advance(id, false) && self.attacks.contains(&id) {
                self.awaited = Some(id);
            }
        }
        self.in_combo |= blows.struck();
        if let Some(id) = self.awaited.take_if(|_| blows.struck() && before.is_own_contact(state))
            && !self.advance(id, true)
        {
            self.landed = 0;
            self.advance(id, true);
        }
        let attacks =
            |step: &&TrialStep| matches!(step.counts, Counts::Hit | Counts::Start { attacks: true });
        let needed = self.steps.iter().filter(attacks).count();
        self.is_complete = self.landed == self.steps.len() && usize::from(state.combo(Slot::P1)) >= needed;
    }

    /// Counts the next step if it is this move's start, or its hit, and says whether it was.
    fn advance(&mut self, id: MoveId, hit: bool) -> bool {
        for (place, step) in self.steps.iter().enumerate().skip(self.landed) {
            if step.accepts.contains(&id) && hit == (step.counts == Counts::Hit) {
                (self.landed, self.awaited) = (place + 1, None);
                return true;
            }
            if step.counts != Counts::StartOrNever {
                break;
            }
        }
        false
    }
}
