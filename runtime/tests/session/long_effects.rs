//! An effect is kept to its last cell, however long it is.

use kumite_engine::{Cue, Input, Match, Rules, Setup, Source};
use kumite_runtime::loader::Change;
use kumite_runtime::net::Prediction;
use kumite_runtime::{Loader, Session};
use std::path::Path;

/// `5A` shows an effect of 4 cells of 100 ticks.
fn load_rules() -> Rules {
    let mut loader = Loader::open(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))).unwrap();
    let fighter =
        "format = 1\nextends = 'common'\neffects.smoke = { image = 'smoke.png', cell = [8, 8], ticks = 100 }";
    let files = [
        ("smoke.png", Source::Image { width: 32, height: 8 }),
        ("fighter.toml", Source::Text(fighter.into())),
        (
            "moves/puff.toml",
            Source::Text("input = '5A'\nframes = [{ ticks = 5, cue.effect = 'smoke' }]".into()),
        ),
    ];
    loader.apply(
        files.map(|(name, source)| Change { path: format!("characters/probe/{name}"), source: Some(source) }),
    );
    loader.game().versus(["probe"; 2], None).unwrap()
}

fn get_inputs(tick: u32) -> [Input; 2] {
    [Input::of_buttons(u8::from(tick == 1)), Input::NONE]
}

fn has_effect(cues: &[Cue]) -> bool {
    cues.iter().any(|cue| cue.show.effect.is_some())
}

#[test]
fn effect_lasts_400_ticks_when_played_sought_and_predicted() {
    let rules = load_rules();
    let mut prediction = Prediction::new(rules.clone(), Match::new(&rules, Setup::default()));
    let mut session = Session::new(rules, Setup::default());
    for tick in 1..=450 {
        session.advance(get_inputs(tick));
        prediction.play(get_inputs(tick));
        prediction.confirm(tick);
        assert_eq!(
            [session.recent_cues(), prediction.shown_cues()].map(has_effect),
            [tick <= 400; 2],
            "{tick}"
        );
    }
    for tick in [401, 400, 200] {
        session.seek(tick);
        assert_eq!(has_effect(session.recent_cues()), tick <= 400, "{tick}");
    }
}
