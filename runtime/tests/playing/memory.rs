//! Only what is in use is in memory. A file that is deleted and can still be drawn or heard was in memory.

use crate::window::Window;
use crate::{quick_game, scratch_game, write};
use image::RgbaImage;
use kira::backend::mock::MockBackend;
use kira::{AudioManager, AudioManagerSettings};
use kumite_runtime::Loader;
use kumite_runtime::draw::Textures;
use kumite_runtime::sound::Mixer;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Adds fighters `z0`, `z1` and so on, each with a standing sheet and a sound of its own.
fn add_fighters(game: &Path, count: usize) {
    let starter = Loader::open(game).unwrap();
    let common = &starter.game().fighters["common"].art;
    let (sheet, sound) = (&common.sheets["idle"], common.media.sounds.values().flatten().next().unwrap());
    let [_, _, width, height] = sheet.cells.get(0).rect;
    let text = format!(
        "format = 1\nextends = 'probe'\nportrait = 'face.png'\nsounds.cry = 'cry.wav'\n\
         sheets.idle = {{ image = 'idle.png', cell = [{width}, {height}] }}"
    );
    for number in 0..count {
        let folder = game.join(format!("characters/z{number}"));
        write(&folder, "fighter.toml", &text);
        write(&folder, "idle.png", starter.folder().read(&sheet.image).unwrap());
        write(&folder, "cry.wav", starter.folder().read(sound).unwrap());
        RgbaImage::new(1, 1).save(folder.join("face.png")).unwrap();
    }
}

/// Which of those have a sprite in texture memory, after a few seconds more of this screen.
fn in_texture_memory(window: &mut Window) -> String {
    window.harness.run_steps(200);
    let textures = window.harness.ctx.tex_manager();
    let names = Vec::from_iter(textures.read().allocated().map(|(_, texture)| texture.name.clone()));
    let ids = names.iter().filter_map(|name| name.strip_prefix("characters/")?.strip_suffix("/idle.png"));
    Vec::from_iter(BTreeSet::from_iter(ids.filter(|id| id.starts_with('z')))).join(" ")
}

#[test]
fn a_fighter_leaves_texture_memory_when_the_cursor_or_the_match_has_left_it() {
    let game = quick_game();
    add_fighters(game.path(), 6);
    let mut window = Window::title(game.path());
    window.choose("Training");
    window.keys("ArrowRight ArrowRight ArrowRight ArrowRight ArrowRight");
    assert_eq!(in_texture_memory(&mut window), "z4");
    window.keys("Enter ArrowRight");
    window.confirm_until("training");
    window.keys("Escape");
    window.choose("Options");
    assert_eq!(in_texture_memory(&mut window), "z1 z4", "a match keeps its own, even under a menu");
    window.keys("Escape");
    window.choose("Title screen");
    assert_eq!(in_texture_memory(&mut window), "z0");
}

#[test]
fn a_match_has_all_its_pictures_and_sounds_at_hand_and_no_others() {
    let game = scratch_game();
    add_fighters(game.path(), 2);
    RgbaImage::new(1, 1).save(game.path().join("ko.png")).unwrap();
    write(game.path(), "screens.toml", "format = 1\npictures.knockout = 'ko.png'");
    let loader = Loader::open(game.path()).unwrap();
    let manager = AudioManager::<MockBackend>::new(AudioManagerSettings::default()).ok();
    let (mut textures, mut mixer) =
        (Textures::new(loader.folder()), Mixer::with_manager(loader.folder(), manager));
    for id in ["z0", "z1"] {
        let rules = loader.game().versus([id; 2], None).unwrap();
        textures.prepare(&rules, &loader.game().screens);
        mixer.prepare(&rules);
    }
    fs::remove_dir_all(game.path()).unwrap();
    [0.0, 60.0].into_iter().for_each(|now| textures.sweep(now));
    for (id, kept) in [("z0", false), ("z1", true)] {
        mixer.play_file(&format!("characters/{id}/cry.wav"), 0.0);
        assert_eq!(mixer.manager().unwrap().main_track().num_sounds(), usize::from(kept));
        assert_eq!(textures.pixels(&format!("characters/{id}/idle.png")).is_some(), kept);
    }
    assert!(textures.pixels("ko.png").is_some());
}

#[test]
fn large_sheets_outside_a_match_do_not_pile_up_however_fast_they_come() {
    let (game, names) = (scratch_game(), ["a.png", "b.png", "c.png"]);
    let mut png = Vec::new();
    RgbaImage::new(4096, 2048)
        .write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)
        .unwrap();
    let mut textures = Textures::new(Loader::open(game.path()).unwrap().folder());
    for name in names {
        write(game.path(), name, &png);
        assert!(textures.pixels(name).is_some());
        textures.sweep(0.0);
        fs::remove_file(game.path().join(name)).unwrap();
    }
    assert_eq!(names.map(|name| textures.pixels(name).is_some()), [false, true, true]);
}
