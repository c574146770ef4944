//! The starter fighters' trials: played, tracked and recorded.

use crate::probe::STARTER;
use kumite_engine::analysis::{Checker, Moment, NotRecorded, Tracker, Trial, record, trials};
use kumite_engine::compile::Combo;
use kumite_engine::input::parse_script;
use kumite_engine::{Cues, Facing, Input, Match, step};

fn all_trials() -> impl Iterator<Item = Trial> {
    STARTER.roster().flat_map(|fighter| trials(&STARTER, &fighter.id))
}

/// Each tick of a try, against the trial's own victim.
fn play(trial: &Trial, inputs: impl IntoIterator<Item = Input>) -> Vec<Moment> {
    let (mut state, mut cues) = (Match::new(&trial.rules, trial.setup), Cues::explained());
    let mut moments = vec![Moment::new(&trial.rules, &state, &cues)];
    for input in inputs {
        let victim = trial.victim_input(&state);
        step(&trial.rules, &mut state, [input, victim], &mut cues);
        moments.push(Moment::new(&trial.rules, &state, &cues));
    }
    moments
}

fn typed(trial: &Trial, text: &str) -> Vec<Moment> {
    play(trial, parse_script(text, &trial.rules.game.file.buttons, Facing::Right).unwrap())
}

/// Each count of landed steps in turn, and whether the trial was completed.
fn track(trial: &Trial, moments: &[Moment]) -> (Vec<usize>, bool) {
    let (mut tracker, mut counts) = (Tracker::new(trial), vec![0]);
    for moment in &moments[1..] {
        tracker.watch(&moment.state, &moment.cues);
        counts.push(tracker.landed());
    }
    counts.dedup();
    (counts, tracker.is_complete())
}

#[test]
fn every_starter_passes_its_combo_tests_and_has_five_trials() {
    for fighter in STARTER.roster() {
        for combo in STARTER.combos_of(&fighter.id) {
            let verdict = Checker::new(&combo.rules(&STARTER, &fighter.id).unwrap()).check(combo);
            assert!(verdict.failure.is_none(), "{}", verdict.failure.unwrap());
        }
        assert_eq!(trials(&STARTER, &fighter.id).len(), 5);
    }
}

#[test]
fn each_demonstration_lands_its_steps_one_by_one() {
    for trial in all_trials() {
        let moments = play(&trial, trial.demonstration.iter().map(|both| both[0]));
        assert_eq!(track(&trial, &moments), ((0..=trial.steps.len()).collect(), true), "{}", trial.name);
    }
}

#[test]
fn a_dropped_combo_or_a_wrong_hit_starts_the_trial_over() {
    let trial = &trials(&STARTER, "kai")[1];
    assert_eq!(trial.notation, "2B > 2A > 623C");
    let (whole, dropped) = ("2B 2*8 2A 2*8 6 2 3C 5*30", "2B 2*8 2A 5*60 ");
    assert_eq!(track(trial, &typed(trial, &format!("{dropped} 6 2 3C 5*30"))), (vec![0, 1, 2, 0], false));
    assert_eq!(track(trial, &typed(trial, "2B 2*8 2A 2*8 2 3 6B 5*60")), (vec![0, 1, 2, 0], false));
    assert_eq!(
        track(trial, &typed(trial, &format!("{dropped} 6*20 {whole}"))),
        (vec![0, 1, 2, 0, 1, 2, 3], true)
    );
}

#[test]
fn each_demonstration_is_recorded_as_a_route_that_passes() {
    for trial in all_trials() {
        let def = record(&play(&trial, trial.demonstration.iter().map(|both| both[0]))).unwrap();
        let attacks = |route: &str| {
            route
                .split([',', '>', '~'])
                .filter(|it| it.contains(char::is_alphabetic))
                .map(|it| it.trim().to_owned())
                .collect::<Vec<_>>()
        };
        assert_eq!((attacks(&def.route), def.damage), (attacks(&trial.notation), Some(trial.damage as u32)));
        let combo = Combo::of(&trial.rules.game, def).unwrap();
        assert!(Checker::new(&trial.rules).check(&combo).failure.is_none());
    }
}

#[test]
fn only_the_last_combo_is_recorded_and_a_motions_stray_steps_are_left_out() {
    let trial = &trials(&STARTER, "kai")[0];
    let def = record(&typed(trial, "5B 5*60 6*12 5 2A 2*6 6*2 2*2 3*2 3C*4 5*90 5A 5*30")).unwrap();
    assert_eq!((def.route.as_str(), def.hits, def.meter, def.corner), ("2A > 623C", Some(2), None, None));
    assert_eq!(record(&typed(trial, "4*60 5A 5*20")), Err(NotRecorded::NoHit));
}
