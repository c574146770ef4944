//! What is seen and heard is what really happened, once.

use crate::games::{STARTER, edition};
use crate::party::{GUEST, HOST, Party, rough};
use kira::backend::mock::{MockBackend, MockBackendSettings};
use kumite_engine::data::Occasion;
use kumite_engine::sim::RoundPhase;
use kumite_engine::{Cue, CueKind, Cues, Fix, Input, Match, Setup, step};
use kumite_runtime::net::{Prediction, Soundtrack};
use kumite_runtime::sound::{Mixer, sound_of};
use std::collections::{BTreeMap, BTreeSet};

const JAB: Input = Input::of_buttons(1);

/// Two fighters within a jab of each other, and a listener.
struct Scene {
    prediction: Prediction,
    soundtrack: Soundtrack,
}

impl Scene {
    fn new(health: Option<i32>) -> Self {
        let rules = edition(&STARTER).game.versus(["kai"; 2], None).unwrap();
        let setup = Setup { distance: Some(Fix::from_num(40)), health: [None, health], ..Setup::default() };
        Self {
            prediction: Prediction::new(rules.clone(), Match::new(&rules, setup)),
            soundtrack: Soundtrack::default(),
        }
    }

    /// Plays the first eight ticks, again if need be, with a jab on one, and gives the sounds started and cut.
    fn play(&mut self, jab_on: u32, defence: Input) -> (Vec<CueKind>, Vec<CueKind>) {
        self.prediction.rewind(0);
        (1..=8)
            .for_each(|tick| self.prediction.play([if tick == jab_on { JAB } else { Input::NONE }, defence]));
        self.listen()
    }

    fn listen(&mut self) -> (Vec<CueKind>, Vec<CueKind>) {
        let shown = &self.prediction;
        let (start, stop) = self.soundtrack.changes(shown.rules(), shown.shown().tick, shown.shown_cues());
        (start.iter().map(|cue| cue.kind).collect(), stop.iter().map(|cue| cue.kind).collect())
    }

    fn shows(&self, kind: fn(&CueKind) -> bool) -> bool {
        self.prediction.shown_cues().iter().any(|cue| kind(&cue.kind))
    }
}

fn is_hit(kind: &CueKind) -> bool {
    matches!(kind, CueKind::Hit { .. })
}

fn is_ko(kind: &CueKind) -> bool {
    *kind == CueKind::Occasion(Occasion::Ko)
}

#[test]
fn a_sound_is_heard_once_from_whichever_tick_it_is_played_again() {
    let mut scene = Scene::new(None);
    assert!(scene.play(1, Input::NONE).0.iter().any(is_hit));
    for from in 0..8 {
        scene.prediction.rewind(from);
        (from + 1..=8)
            .for_each(|tick| scene.prediction.play([if tick == 1 { JAB } else { Input::NONE }, Input::NONE]));
        assert_eq!(scene.listen(), (vec![], vec![]));
    }
    assert_eq!(scene.play(2, Input::NONE), (vec![], vec![]), "a tick later, it is still the same blow");
}

#[test]
fn a_hit_that_was_really_blocked_loses_its_sound_and_its_spark() {
    let mut scene = Scene::new(None);
    scene.play(1, Input::NONE);
    assert!(scene.shows(is_hit));
    let (started, cut) = scene.play(1, Input::RIGHT);
    assert!(
        matches!((&started[..], &cut[..]), ([CueKind::Block { .. }], [CueKind::Hit { .. }])),
        "{started:?} {cut:?}"
    );
    assert!(!scene.shows(is_hit));
}

#[test]
fn the_mixer_really_cuts_such_a_sound_off() {
    let folder = kumite_runtime::GameFolder::open(&crate::games::repository()).unwrap();
    let backend_settings = MockBackendSettings { sample_rate: 8_000 };
    let manager = kira::AudioManager::<MockBackend>::new(kira::AudioManagerSettings {
        backend_settings,
        ..Default::default()
    });
    let (mut mixer, mut scene, mut soundtrack) =
        (Mixer::with_manager(&folder, manager.ok()), Scene::new(None), Soundtrack::default());
    let voices = [1, 99].map(|jab_on| {
        scene.play(jab_on, Input::NONE);
        let shown = &scene.prediction;
        soundtrack.follow(&mut mixer, shown.rules(), shown.shown(), shown.shown_cues());
        let manager = mixer.manager().unwrap();
        // Long enough for a cut, and far shorter than a sound.
        for _ in 0..2 {
            manager.backend_mut().on_start_processing();
            manager.backend_mut().process();
        }
        manager.backend_mut().on_start_processing();
        manager.main_track().num_sounds()
    });
    assert!(voices[0] > 0 && voices[1] == 0, "{voices:?}");
}

#[test]
fn a_knockout_is_shown_only_once_it_is_certain() {
    let mut scene = Scene::new(Some(1));
    let (started, _) = scene.play(1, Input::NONE);
    assert!(matches!(scene.prediction.latest().phase, RoundPhase::Finish { .. }));
    assert_eq!(scene.prediction.shown().phase, RoundPhase::Fight);
    assert!(!scene.shows(is_ko) && !started.iter().any(|kind| is_ko(kind) || is_hit(kind)));
    while scene.prediction.confirm(8).is_some() {}
    assert!(scene.shows(is_ko) && scene.prediction.shown().tick == 8);
    assert_eq!(scene.listen().0.iter().filter(|kind| is_ko(kind)).count(), 1);
}

#[test]
fn over_a_bad_link_a_whole_match_looks_and_sounds_as_it_does_offline() {
    let mut party = Party::of_two(&edition(&STARTER), rough(250), 7);
    party.peers[GUEST].online.settings().delay = Some(0);
    party.until(|party| party.peers[GUEST].progress().is_some());
    let rules = party.peers[GUEST].bout().prediction().rules().clone();
    let (mut soundtrack, mut heard, mut cut) = (Soundtrack::default(), BTreeMap::<&String, i32>::new(), 0);
    let (mut decisions, mut sparks) = (Vec::new(), Vec::<Cue>::new());
    party.until(|party| {
        let (bout, prediction) = (party.peers[GUEST].bout(), party.peers[GUEST].bout().prediction());
        let (start, stop) = soundtrack.changes(&rules, prediction.shown().tick, prediction.shown_cues());
        start.iter().for_each(|cue| *heard.entry(sound_of(&rules, cue).unwrap()).or_default() += 1);
        stop.iter().for_each(|cue| *heard.entry(sound_of(&rules, cue).unwrap()).or_default() -= 1);
        cut += stop.len();
        decisions.push(prediction.shown().phase);
        // Whatever is still on screen from ticks that have become certain.
        let certain = sparks.last().map_or(0, |cue| cue.tick) + 1..=bout.inputs().len() as u32;
        sparks.extend(prediction.shown_cues().iter().filter(|cue| certain.contains(&cue.tick)));
        !bout.is_live()
    });
    party.finish();

    let bout = party.peers[HOST].bout();
    let (mut state, mut cues) = (Match::new(&rules, bout.terms().setup()), Cues::default());
    let (mut true_cues, mut true_phases) = (Vec::new(), vec![state.phase]);
    for &held in bout.inputs() {
        step(&rules, &mut state, held, &mut cues);
        true_cues.extend(cues.iter().copied());
        true_phases.push(state.phase);
    }
    let mut true_sounds = BTreeMap::<&String, i32>::new();
    for (_, sound) in
        BTreeSet::from_iter(true_cues.iter().filter_map(|it| Some((it.tick, sound_of(&rules, it)?))))
    {
        *true_sounds.entry(sound).or_default() += 1;
    }
    heard.retain(|_, count| *count != 0);
    decisions.dedup();
    true_phases.dedup();
    assert!(cut > 0, "no guess was ever heard and taken back");
    assert_eq!((heard, decisions), (true_sounds, true_phases));
    assert!(sparks == true_cues);
}
