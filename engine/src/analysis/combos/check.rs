//! Combo tests: whether a route of `combos.toml` does what is expected of it.

use super::finding::Finding;
use super::follow::{Followed, Follower, Wanted};
use super::line::Line;
use super::repertoire::Role;
use super::take::{Bout, Plan, Start};
use crate::compile::{Combo, Diagnostic, Game, NoMatch, suggestion};
use crate::input::Join;
use crate::rules::Rules;
use crate::units::Fix;

/// The ticks that one route is given to find a timing, or to rule all out.
const CHECK_TICKS: u64 = 20_000_000;

/// How a combo test came out.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// What is wrong, if the test failed.
    pub failure: Option<Diagnostic>,
    /// The route as it was played, or as much of it as connects.
    pub played: Option<Finding>,
    /// Whether that is the whole route.
    pub connects: bool,
}

/// Plays routes of one fighter against one victim.
pub struct Checker {
    pub(super) bout: Bout,
}

/// What came of trying a route's timings.
pub(super) enum Tried {
    /// With the expected damage and hits, if `as_expected`; otherwise the most damaging timing.
    Connects {
        plan: Plan,
        as_expected: bool,
    },
    /// No timing gets past this many of the route's steps.
    Drops {
        steps: usize,
        plan: Plan,
    },
    /// The fighter has nothing for this step.
    Unknown(usize),
    Undecided,
}

impl Combo {
    /// The match that it is played in.
    pub fn rules(&self, game: &Game, fighter: &str) -> Result<Rules, NoMatch> {
        game.versus([fighter, self.def.against.as_deref().unwrap_or(fighter)], None)
    }
}

impl Checker {
    pub fn new(rules: &Rules) -> Self {
        Self { bout: Bout::new(rules) }
    }

    pub fn rules(&self) -> &Rules {
        &self.bout.rules
    }

    pub fn check(&self, combo: &Combo) -> Verdict {
        let (def, title) = (&combo.def, combo.def.title());
        let fails = |key, message: String, fix: &str| {
            Some(combo.error(key, format!("{title}: {message}"), fix.into()))
        };
        let (failure, played, connects) = match self.try_route(combo) {
            Tried::Connects { plan, as_expected } => {
                let tightest = self.bout.tightest(&plan, 0..plan.presses.len());
                let found = Finding { tightest, ..self.bout.finding(&plan) };
                let Finding { damage, hits, .. } = found;
                let failure = match def.damage.filter(|&it| i64::from(it) != i64::from(damage)) {
                    _ if !def.must_work() => {
                        let message = format!(
                            "it must not work, but combos for {damage} from {} apart",
                            found.distance
                        );
                        fails("route", message, "change the moves, or remove `works = false`")
                    }
                    _ if as_expected => None,
                    Some(expected) => {
                        let fix =
                            format!("change the moves, or write {damage}, as `kumite test --accept` does");
                        fails("damage", format!("it deals {damage}, not {expected}"), &fix)
                    }
                    None => {
                        let message = format!("it has {hits} hits, not {}", def.hits.unwrap_or(0));
                        fails("hits", message, &format!("change the moves, or write {hits}"))
                    }
                };
                (failure, Some(found), true)
            }
            Tried::Drops { steps, plan } => {
                let played = (!plan.presses.is_empty()).then(|| self.bout.finding(&plan));
                let (message, fix) = self.why_dropped(combo, steps);
                (fails("route", message, fix).filter(|_| def.must_work()), played, false)
            }
            Tried::Unknown(step) => {
                let (text, fighter) = (&combo.steps[step].text, &*self.bout.rules.fighters[0].name);
                let fix = suggestion(text, self.bout.moves.iter().map(|(_, it)| it.notation.as_str()));
                (fails("route", format!("{fighter} has no move with the input `{text}`"), &fix), None, false)
            }
            Tried::Undecided => {
                let message = format!("no timing was found, nor all ruled out, in {CHECK_TICKS} ticks");
                (fails("route", message, "give a `distance`, or shorten the route"), None, false)
            }
        };
        Verdict { failure, played, connects }
    }

    fn why_dropped(&self, combo: &Combo, connected: usize) -> (String, &'static str) {
        let place = connected.min(combo.steps.len() - 1);
        let step = &combo.steps[place];
        let costs = self.bout.moves.iter().filter(|(_, it)| it.answers_to(step)).map(|(_, it)| it.cost).min();
        let is_unpaid = costs.is_some_and(|cost| i64::from(cost) > i64::from(combo.def.meter.unwrap_or(0)));
        let fix = match step.join {
            _ if is_unpaid => "it costs meter: give the combo more `meter`",
            Join::Link => "change the moves or the route; `,` is only a link, and `>` can be a cancel",
            _ => "change the moves or the route",
        };
        let Some(before) = place.checked_sub(1).map(|it| &combo.steps[it].text) else {
            return (format!("`{}` does not land", step.text), fix);
        };
        let verb = match step.join {
            Join::Any => "combo after",
            Join::Link => "link after",
            Join::Cancel => "combo as a cancel of",
        };
        (format!("`{}` (step {}) does not {verb} `{before}`", step.text, place + 1), fix)
    }

    /// The route's steps, with the jumps that it implies, and for each how many of its own come before.
    fn wanted(&self, combo: &Combo) -> Result<(Vec<Wanted>, Vec<usize>), usize> {
        let moves = &self.bout.moves;
        let (mut wanted, mut written) = (Vec::new(), Vec::new());
        for (place, step) in combo.steps.iter().enumerate() {
            // Only a count of hits can say that an attack is meant to be interrupted.
            let techniques =
                moves.those(|it| it.answers_to(step) && (!it.is_interrupted || combo.def.hits.is_some()));
            if techniques.is_empty() {
                return Err(place);
            }
            let mut join = if place == 0 { Join::Any } else { step.join };
            let commands = || techniques.iter().map(|&id| &moves[id]).filter(|it| it.rule_input.is_none());
            if commands().next().is_some() && commands().all(|it| !it.is_from_ground()) {
                let jumps =
                    moves.those(|it| it.leaves_ground && it.role != Role::Attack && it.is_from_ground());
                // A jump that cancels the move before is what `xx j.A` means.
                let cancels =
                    if join == Join::Cancel { std::mem::replace(&mut join, Join::Any) } else { Join::Any };
                wanted.push(Wanted { techniques: jumps, join: cancels, optional: true });
                written.push(place);
            }
            wanted.push(Wanted { techniques, join, optional: false });
            written.push(place);
        }
        written.push(combo.steps.len());
        Ok((wanted, written))
    }

    pub(super) fn try_route(&self, combo: &Combo) -> Tried {
        let (bout, def) = (&self.bout, &combo.def);
        let (wanted, written) = match self.wanted(combo) {
            Ok(steps) => steps,
            Err(step) => return Tried::Unknown(step),
        };
        let mut best: Option<(i32, Plan)> = None;
        let mut accept = |line: &mut Line| {
            // A count of hits says for itself whether an attack is meant to whiff.
            if !lands_every_attack(line, def.hits.is_some()) {
                return false;
            }
            let end = line.end();
            let (damage, hits) = (bout.damage(end), end.hits);
            let is_expected = def.damage.is_none_or(|it| i64::from(it) == i64::from(damage))
                && def.hits.is_none_or(|it| it == hits);
            if best.as_ref().is_none_or(|(most, _)| damage > *most) {
                best = Some((damage, line.plan().clone()));
            }
            is_expected
        };
        let (mut line, mut follower) =
            (Line::new(bout, &Plan::default()), Follower::new(&wanted, Fix::DELTA));
        let mut followed = Followed::Impossible;
        for distance in def.distance.map_or_else(|| bout.distances(), |it| vec![it.into()]) {
            let (corner, crouching) = (i8::from(def.corner == Some(true)), def.crouching == Some(true));
            let start = Start {
                corner,
                distance,
                meter: def.meter.unwrap_or(0) as i32,
                crouching,
                ..Start::default()
            };
            line.set(&Plan { start, ..Plan::default() });
            followed = follower.follow(&mut line, bout.opening_tick(), CHECK_TICKS, &mut accept);
            if followed != Followed::Impossible {
                break;
            }
        }
        match (followed, best) {
            (Followed::Accepted, _) => Tried::Connects { plan: line.plan().clone(), as_expected: true },
            (_, Some((_, plan))) => Tried::Connects { plan, as_expected: false },
            (Followed::OutOfTicks, None) => Tried::Undecided,
            (Followed::Impossible, None) => {
                Tried::Drops { steps: written[follower.furthest.0], plan: follower.furthest.1 }
            }
        }
    }
}

/// Whether every attack of the plan hits, those whose projectiles were still on their way included.
fn lands_every_attack(line: &mut Line, may_whiff: bool) -> bool {
    let (bout, presses) = (line.bout, line.plan().presses.clone());
    let whiffs = presses.array_windows().any(|[press, next]| {
        let take = line.at(next.tick - 1);
        bout.moves[press.technique].role == Role::Attack
            && !take.landed
            && take.state.spawned().next().is_none()
    });
    let end = line.end();
    let (hits, last_contact) = (usize::from(end.hits), end.touched_at);
    let attacks =
        presses.iter().map(|press| &bout.moves[press.technique]).filter(|it| it.role == Role::Attack);
    let last_attack = presses.iter().rfind(|press| bout.moves[press.technique].role == Role::Attack);
    end.pressed == presses.len()
        && last_attack.is_some_and(|last| last_contact >= last.tick)
        && (may_whiff || hits >= attacks.count() && !whiffs)
}
