use crate::{VERSIONS, damage_taken, played, practice};
use kumite_engine::ai::random_match;
use kumite_engine::{Cue, Cues, Input, Match, step};
use kumite_runtime::Session;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[derive(Clone, Debug)]
enum Act {
    /// Some ticks of seeded random play.
    Play(u64, u32),
    /// To a share of the recording, as are pins.
    Seek(f32),
    Pin(Option<f32>),
    Reload(usize),
    Edit(usize),
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    let act = prop_oneof![
        3 => (any::<u64>(), 1..150u32).prop_map(|(seed, ticks)| Act::Play(seed, ticks)),
        3 => (0.0..=1f32).prop_map(Act::Seek),
        1 => proptest::option::of(0.0..=1f32).prop_map(Act::Pin),
        1 => (0..3usize).prop_map(Act::Reload),
        2 => (0..3usize).prop_map(Act::Edit),
    ];
    proptest::collection::vec(act, 1..14)
}

/// A session without keyframes: for each tick, what was held and the version that it ran under.
struct Model {
    ticks: Vec<([Input; 2], usize)>,
    latest: usize,
}

impl Model {
    fn change_rules(&mut self, from: u32, version: usize) {
        self.ticks[from as usize..].iter_mut().for_each(|(_, ran_under)| *ran_under = version);
        self.latest = version;
    }

    /// The state after each tick from 0, and that tick's cues.
    fn play(&self) -> Vec<(Match, Vec<Cue>)> {
        let (mut state, mut cues, mut before) = (Match::new(&VERSIONS[0], practice()), Cues::default(), 0);
        let mut states = vec![(state, Vec::new())];
        for &(inputs, version) in &self.ticks {
            if version != before {
                (state, before) = (state.carried(&VERSIONS[before], &VERSIONS[version]), version);
            }
            step(&VERSIONS[version], &mut state, inputs, &mut cues);
            states.push((state, cues.to_vec()));
        }
        states
    }
}

/// What two states that have been carried between rules a different number of times still share.
fn seen(state: &Match) -> impl PartialEq + std::fmt::Debug + use<> {
    let side = |side: kumite_engine::sim::Side| {
        let body = side.fighter();
        (side.health, side.meter, side.stun, side.input, body.position, body.move_id, body.frame, body.time)
    };
    (state.tick, state.sides.map(side))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn seeking_anywhere_equals_having_played_there(seed: u64, stops in proptest::collection::vec(0..500usize, 1..12)) {
        let mut session = Session::new(VERSIONS[1].clone(), practice());
        let snapshot = |session: &Session| (*session.state(), session.recent_cues().to_vec());
        let mut played = vec![snapshot(&session)];
        for inputs in random_match(&VERSIONS[1], *session.state(), seed, 500) {
            session.advance(inputs);
            played.push(snapshot(&session));
        }
        for tick in stops {
            session.seek(tick as u32);
            let (state, cues) = snapshot(&session);
            prop_assert_eq!(state, played[tick].0);
            // A spark is gone within a second, and the oldest cue that is kept may be just that old.
            let fresh = |cues: &[Cue]| Vec::from_iter(cues.iter().copied().filter(|cue| cue.tick + 60 > tick as u32));
            prop_assert_eq!(fresh(&cues), fresh(&played[tick].1));
        }
    }

    #[test]
    fn history_remembers_which_rules_each_stretch_ran_under(acts in acts()) {
        let (mut session, mut model) = (Session::new(VERSIONS[0].clone(), practice()), Model { ticks: Vec::new(), latest: 0 });
        for act in acts {
            let (now, length) = (session.state().tick, model.ticks.len() as f32);
            match act {
                Act::Play(seed, ticks) => {
                    model.ticks.truncate(now as usize);
                    for inputs in random_match(session.rules(), *session.state(), seed, ticks) {
                        session.advance(inputs);
                        model.ticks.push((inputs, model.latest));
                    }
                }
                Act::Seek(share) => session.seek((share * length) as u32),
                Act::Pin(share) => session.choose_pin(share.map(|share| (share * length) as u32)),
                Act::Reload(version) => {
                    model.change_rules(now, version);
                    session.reload(VERSIONS[version].clone());
                }
                Act::Edit(version) => {
                    model.change_rules(session.pin(), version);
                    session.revise_from_pin(VERSIONS[version].clone(), |_, _, _| {});
                    prop_assert_eq!(session.state().tick, now);
                }
            }
            prop_assert_eq!(session.ticks(), 0..=model.ticks.len() as u32);
            prop_assert!(session.latest_rules().is_same(&VERSIONS[model.latest]));
            prop_assert_eq!(seen(session.state()), seen(&model.play()[session.state().tick as usize].0));
        }
        let (expected, mut reviewed) = (model.play(), Vec::new());
        session.review(session.ticks(), &mut Cues::default(), |rules, state, cues| {
            reviewed.push((rules.clone(), *state, cues.to_vec()));
        });
        prop_assert_eq!(reviewed.len(), model.ticks.len());
        for (((rules, state, cues), (_, version)), wanted) in reviewed.iter().zip(&model.ticks).zip(&expected[1..]) {
            prop_assert!(rules.is_same(&VERSIONS[*version]));
            prop_assert_eq!((seen(state), cues), (seen(&wanted.0), &wanted.1));
        }
    }
}

#[test]
fn an_edit_turns_the_whiff_on_screen_into_a_hit_and_leaves_earlier_ones() {
    let mut session = played(0, "5C 5*99 5C 5*8");
    assert_eq!((session.pin(), damage_taken(&session)), (100, 0));
    session.revise_from_pin(VERSIONS[1].clone(), |_, _, _| {});
    assert_eq!((session.state().tick, damage_taken(&session)), (109, 80));
    session.revise_from_pin(VERSIONS[2].clone(), |_, _, _| {});
    assert_eq!(damage_taken(&session), 120);
    session.seek(9);
    assert_eq!(damage_taken(&session), 0);
}

#[test]
fn a_chosen_pin_replays_from_further_back() {
    let mut session = played(0, "5C 5*49 5C 5*8");
    session.choose_pin(Some(0));
    session.revise_from_pin(VERSIONS[1].clone(), |_, _, _| {});
    assert_eq!(damage_taken(&session), 160);
}

#[test]
fn a_short_lull_does_not_end_an_exchange() {
    assert_eq!(played(0, "5*9 5C 5*29 5C 5*99").exchange(), Some(10..=63));
    assert_eq!(played(0, "5*9 5C 5*59 5C 5*99").exchange(), Some(70..=93));
    assert_eq!(played(0, "6*30").exchange(), None);
}

#[test]
fn ten_minutes_can_be_rewound_and_no_more() {
    let mut session = played(1, "5*36500 5C 5*9");
    let (first, last) = session.ticks().into_inner();
    assert!((36_000..=36_060).contains(&(last - first)), "{first}..={last}");
    session.choose_pin(Some(3));
    assert_eq!(session.pin(), first);
    session.seek(0);
    assert_eq!(session.state().tick, first);
    session.seek(last);
    assert_eq!(damage_taken(&session), 80);
}
