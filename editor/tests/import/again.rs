//! Importing onto the same fighter again.

use crate::art::*;
use crate::ase_file::{animation, tags};
use crate::studio::*;
use crate::support::{read, write};
use image::RgbaImage;
use serde_json::json;

pub const OWN_PATH: &str = "characters/hero/moves/poke.toml";
pub const OWN: &str = r#"input = "5A"  # mine

[[frames]]
sprite = "attack:1"
ticks = 3
attack = [[20, 50, 60, 9]]

[[frames]]
sprite = "attack:2"
ticks = 11

[hits.main]
damage = 77
"#;

/// A fighter of strips, with a move that the designer has made from its attack.
pub fn worked_on() -> Studio {
    let studio = Studio::new();
    studio.draw("idle.png", strip(&figures(0..3))).draw("attack.png", strip(&attack())).import("", &[]);
    write(&studio.game(), OWN_PATH, OWN);
    studio
}

pub fn touched(mut picture: RgbaImage) -> RgbaImage {
    fill(&mut picture, [16, 9, 3, 3], [1, 2, 3, 255]);
    picture
}

#[test]
fn the_same_art_again_changes_nothing() {
    let studio = worked_on();
    let before = studio.files();
    assert_has(&studio.import("", &[])["said"], "already had");
    assert!(before == studio.files());
    let source = studio.art("").to_str().unwrap().to_owned();
    assert!(before.values().all(|bytes| !String::from_utf8_lossy(bytes).contains(&source)));
}

#[test]
fn the_designers_frames_stay_with_their_pictures() {
    let [a, b, c] = attack().try_into().unwrap();
    let (new, recoloured) = (reaching(7, 14), reaching(101 + 13, 20));
    // What the artist saves, and which of those frames the designer's move must then show.
    let cases = [
        (vec![new.clone(), a.clone(), b.clone(), c.clone()], [2, 3]),
        (vec![c.clone(), a.clone(), b.clone()], [2, 0]),
        (vec![b.clone(), c.clone()], [0, 1]),
        (vec![a.clone(), new.clone(), c.clone()], [1, 2]),
        (vec![a.clone(), new.clone(), touched(b.clone()), touched(c.clone())], [2, 3]),
        (vec![a.clone(), touched(c.clone()), recoloured], [2, 1]),
    ];
    for (frames, shown) in cases {
        let studio = worked_on();
        studio.draw("attack.png", strip(&frames)).import("", &[]);
        assert_same(&studio.render("hero", "poke"), &shown.map(|index| frames[index].clone()));
        assert_same(&studio.render("hero", "attack"), &frames);
        assert_eq!(read(&studio.game(), OWN_PATH), OWN);
        // And back again, from a sheet that is no longer a plain strip.
        studio.draw("attack.png", strip(&attack())).import("", &[]);
        assert_same(&studio.render("hero", "poke"), &attack()[1..]);
    }
}

#[test]
fn what_is_unclear_is_asked_and_not_guessed() {
    let frames = [attack()[0].clone(), reaching(7, 14), reaching(8, 16), attack()[2].clone()];
    for (answer, shown) in [("attack:1=2", frames[2].clone()), ("attack:1=old", attack()[1].clone())] {
        let studio = worked_on();
        let message = studio.draw("attack.png", strip(&frames)).refusal("", &[]);
        assert_has(message, "`attack:1` may be frame 1 or 2");
        studio.import("", &["--match", answer]);
        assert_same(&studio.render("hero", "poke"), &[shown, frames[3].clone()]);
        assert_same(&studio.render("hero", "attack"), &frames);
        assert_has(&studio.import("", &[])["said"], "already had");
    }
}

#[test]
fn a_picture_that_the_artist_removed_stays_for_the_move_that_shows_it() {
    let studio = worked_on();
    assert_has(
        &studio.draw("attack.png", strip(&attack()[..2])).import("", &[])["said"],
        "`attack:2` is no longer",
    );
    assert_same(&studio.render("hero", "poke"), &attack()[1..]);
    std::fs::remove_file(studio.art("attack.png")).unwrap();
    assert_has(&studio.import("", &[])["said"], "`attack` is no longer");
    assert_same(&studio.render("hero", "poke"), &attack()[1..]);
}

#[test]
fn edits_to_the_imported_files_survive() {
    let studio = worked_on();
    let edit = |path: &str, from: &str, to: &str| {
        let path = format!("characters/hero/{path}");
        write(&studio.game(), &path, read(&studio.game(), &path).replacen(from, to, 1));
    };
    edit("moves/attack.toml", "ticks = 5", "ticks = 9 # slow");
    edit("fighter.toml", "origin = [20, 35]\nscale = 4", "origin = [23, 35]\nscale = 3 # smaller");
    edit("fighter.toml", "format = 1", "format = 1\nhealth = 900 # frail");
    std::fs::remove_file(studio.game().join("characters/hero/moves/idle.toml")).unwrap();
    studio.draw("attack.png", strip(&[&[reaching(7, 14)], &attack()[..]].concat()));
    studio.draw("idle.png", strip(&figures([0, 9, 1, 2]))).draw("crouch.png", strip(&figures(30..32)));
    assert_has(&studio.import("", &[])["said"], "the move `attack` was edited");
    let (shown, text) = (studio.show("hero"), read(&studio.game(), "characters/hero/fighter.toml"));
    assert_eq!(each(&shown, "attack", "ticks"), json!([9, 5, 5]));
    assert_same(&studio.render("hero", "attack"), &attack());
    assert_same(&studio.render("hero", "stand"), &figures([0, 9, 1, 2]));
    assert_same(&studio.render("hero", "crouch"), &figures(30..32));
    assert!(shown["moves"]["idle"].is_null());
    ["scale = 3 # smaller", "health = 900 # frail", "[sheets.attack.rects]"]
        .into_iter()
        .for_each(|it| assert_has(&text, it));
    let rects = shown["sheets"]["attack"]["rects"].as_object().unwrap();
    assert!(
        rects.keys().eq(["3", "0", "1", "2"]) && rects.values().all(|it| it["origin"] == json!([23, 35]))
    );
}

#[test]
fn a_renamed_tag_keeps_its_sheet_and_takes_new_timing() {
    let studio = Studio::new();
    let save = |name, milliseconds| {
        let tags = tags(&[("idle", [0, 0], 0, 0), (name, [0, 2], 0, 0)]);
        studio.draw("a.ase", animation(&attack(), milliseconds, &[tags])).import("a.ase", &[])
    };
    save("attack", 100);
    assert_eq!(move_of(&save("big swing", 50), "big swing"), "attack");
    assert_eq!(each(&studio.show("hero"), "attack", "ticks"), json!([3, 3, 3]));
}

#[test]
fn an_idle_that_comes_later_replaces_the_still_one() {
    let studio = Studio::new();
    studio.draw("attack.png", strip(&attack())).import("", &[]);
    studio.draw("idle.png", strip(&figures(0..3))).import("", &[]);
    assert_same(&studio.render("hero", "stand"), &figures(0..3));
}

#[test]
fn work_that_would_be_lost_refuses_the_import() {
    let studio = worked_on();
    assert_has(studio.draw("other/run.png", strip(&figures(40..44))).refusal("other", &[]), "other art");
    write(&studio.game(), "characters/hero/sprites/idle.png", strip(&figures(50..53)));
    assert_has(studio.draw("idle.png", strip(&figures(0..4))).refusal("", &[]), "changed in the game");
    // A fighter with neither a record nor a link was not imported.
    std::fs::remove_file(studio.game().join("characters/hero/import.json")).unwrap();
    std::fs::remove_dir_all(studio.root.path().join("settings")).unwrap();
    assert_has(studio.refusal("", &[]), "already has `characters/hero`");
    std::fs::rename(studio.game().join("characters/hero"), studio.game().join("characters/HERO")).unwrap();
    assert_has(studio.refusal("", &[]), "already has `characters/HERO`");
}
