use crate::scratch_game;
use kira::backend::mock::MockBackend;
use kira::{AudioManager, AudioManagerSettings};
use kumite_engine::{Input, Setup};
use kumite_runtime::sound::Mixer;
use kumite_runtime::{Loader, Session};

#[test]
fn a_hit_is_heard_once_and_the_stage_has_music() {
    let game = scratch_game();
    let loader = Loader::open(game.path()).unwrap();
    let rules = loader.game().versus(["probe"; 2], None).unwrap();
    let mut mixer = Mixer::with_manager(
        loader.folder(),
        AudioManager::<MockBackend>::new(AudioManagerSettings::default()).ok(),
    );
    let voices = |mixer: &mut Mixer<MockBackend>| mixer.manager().unwrap().main_track().num_sounds();
    let mut session = Session::new(rules.clone(), Setup::default());
    mixer.play(&rules, 0.0, session.advance([Input::NONE; 2]));
    assert_eq!(voices(&mut mixer), 0);
    // A trade: two hits and a clash, of which the hits share a sound.
    mixer.play(&rules, 0.0, session.advance([Input::of_buttons(1); 2]));
    assert_eq!(voices(&mut mixer), 2);
    for _ in 0..2 {
        mixer.set_music(rules.stage.scenery.music.as_deref());
        assert_eq!(voices(&mut mixer), 3);
    }
}
