//! The editor's dialog, and following the artist's files while it runs.

use crate::again::{OWN, OWN_PATH};
use crate::art::*;
use crate::support::{Desk, Dropped, read, write};
use egui::{Key, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use image::{Rgba, RgbaImage};
use kumite::document::Edit;
use kumite::import::link::Links;
use kumite_runtime::Loader;
use kumite_runtime::draw::{Textures, film_move};
use std::path::Path;
use tempfile::TempDir;

const FIGHTER: &str = "characters/hero/fighter.toml";

fn shows(label: &str) -> impl Fn(&Desk) -> bool {
    move |desk| desk.harness.query_by_label(label).is_some_and(|it| !it.accesskit_node().is_disabled())
}

fn says(start: &str) -> impl Fn(&Desk) -> bool {
    move |desk| desk.editor().status().starts_with(start)
}

fn film(desk: &Desk, id: &str) -> Vec<RgbaImage> {
    let loader = desk.editor().document.loader();
    let hero = loader.game().fighter("hero").unwrap();
    let film = film_move(&mut Textures::new(loader.folder()), hero, hero.get(hero.find(id).unwrap()), false);
    film.unwrap().0.into_iter().map(|(image, _)| image).collect()
}

fn dropped_on(desk: &mut Desk, path: &Path) {
    desk.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.into())));
    desk.settle();
}

/// A fighter `hero` from a dropped folder, with an unsaved move and an unsaved comment.
fn imported() -> (Desk, TempDir) {
    let (mut desk, art) = (Desk::on("probe", "heavy"), tempfile::tempdir().unwrap());
    write(art.path(), "Hero/idle.png", strip(&figures(0..3)));
    write(art.path(), "Hero/attack.png", strip(&attack()));
    dropped_on(&mut desk, &art.path().join("Hero"));
    desk.wait_until(shows("Import"));
    desk.click("Import");
    desk.wait_until(says("Imported hero"));
    let commented = desk.text(FIGHTER).replace("format = 1", "format = 1 # unsaved");
    for (path, text) in [(OWN_PATH, OWN.into()), (FIGHTER, commented)] {
        desk.editor_mut().document.apply(&Edit::Text { path: path.into(), text: Some(text) }).unwrap();
    }
    (desk, art)
}

#[test]
fn a_typed_source_is_corrected_and_written_only_on_import() {
    let (mut desk, art) = (Desk::on("probe", "heavy"), tempfile::tempdir().unwrap());
    write(art.path(), "sheet.png", png(&grid(&[&figures(0..4), &figures(10..12), &attack()])));
    desk.ctrl(Key::I);
    desk.type_text(art.path().join("sheet.png").to_str().unwrap());
    desk.key(Key::Enter);
    desk.wait_until(shows("Import"));
    desk.fill("Name of sheet row 3", "Slash");
    desk.click("Role of sheet row 2");
    desk.click("walk");
    desk.fill("Art scale", "2");
    desk.fill("Fighter id", "probe");
    assert!(!shows("Import")(&desk));
    desk.fill("Fighter id", "hero");
    let view = desk.rect("Origin cross");
    let (cross, pixel) = (view.lerp_inside([0.42, 0.82]), 2.0 * view.height() / 190.0);
    desk.drag(cross, cross + vec2(6.0, -2.0) * pixel);
    assert!(!desk.game.path().join("characters/hero").exists());
    desk.click("Import");
    desk.wait_until(says("Imported hero"));
    let walk = "[sheets.walk]\nimage = \"sprites/walk.png\"\ncell = [48, 40]\norigin = [26, 33]\nscale = 2\n";
    crate::studio::assert_has(read(desk.game.path(), FIGHTER), walk);
    assert_same(&film(&desk, "slash"), &attack());
    assert_eq!(desk.editor().selection.moved.fighter, "hero");
}

#[test]
fn an_open_cell_is_asked_for_and_cancelling_writes_nothing() {
    let (mut desk, art) = (Desk::on("probe", "heavy"), tempfile::tempdir().unwrap());
    let tiles: Vec<_> = (0..4).map(|it| RgbaImage::from_pixel(24, 32, Rgba([it * 60, 90, 9, 255]))).collect();
    write(art.path(), "packed.png", strip(&tiles));
    dropped_on(&mut desk, &art.path().join("packed.png"));
    desk.wait_until(shows("24x32"));
    assert!(!shows("Import")(&desk));
    desk.click("24x32");
    desk.wait_until(shows("4 frames"));
    desk.click("Cancel");
    assert!(!shows("Cancel")(&desk) && !desk.game.path().join("characters/packed").exists());
}

#[test]
fn the_artists_save_shows_and_unsaved_work_survives_it() {
    let (mut desk, art) = imported();
    let frames = [&[reaching(7, 14)], &attack()[..]].concat();
    write(art.path(), "Hero/attack.png", &strip(&frames)[..60]);
    desk.wait_until(says("The art of hero was not updated"));
    write(art.path(), "Hero/attack.png", strip(&frames));
    desk.wait_until(|desk| film(desk, "attack").len() == 4);
    assert_same(&film(&desk, "attack"), &frames);
    crate::studio::assert_has(desk.editor().status(), "`attack:3` is new");
    assert_same(&film(&desk, "poke"), &attack()[1..]);
    assert!(
        desk.text(FIGHTER).contains("# unsaved") && !read(desk.game.path(), FIGHTER).contains("# unsaved")
    );
    // What is on disk works too, should the designer never save.
    assert_eq!(Loader::open(desk.game.path()).unwrap().game().errors().count(), 0);
    desk.editor_mut().document.save().unwrap();
    assert_eq!(read(desk.game.path(), OWN_PATH), OWN);
}

#[test]
fn the_designer_says_what_an_unclear_picture_has_become() {
    let (mut desk, art) = imported();
    let frames = [attack()[0].clone(), reaching(7, 14), reaching(8, 16), attack()[2].clone()];
    write(art.path(), "Hero/attack.png", strip(&frames));
    desk.wait_until(shows("This one: frame 2"));
    assert_same(&film(&desk, "attack"), &attack());
    desk.click("This one: frame 2");
    desk.wait_until(|desk| film(desk, "attack").len() == 4);
    assert_same(&film(&desk, "poke"), &frames[2..]);
}

#[test]
fn undo_after_art_update_keeps_new_cells() {
    for is_saved_first in [true, false] {
        let (mut desk, art) = imported();
        if is_saved_first {
            desk.ctrl(Key::S);
        }
        let frames = [&[reaching(7, 14)], &attack()[..]].concat();
        write(art.path(), "Hero/attack.png", strip(&frames));
        desk.wait_until(|desk| film(desk, "attack").len() == 4);
        let expected = desk.text(FIGHTER).replace(" # unsaved", "");
        desk.ctrl(Key::Z);
        desk.ctrl(Key::S);
        assert_eq!(read(desk.game.path(), FIGHTER), expected);
        assert_same(&film(&desk, "attack"), &frames);
    }
}

#[test]
fn source_is_followed_after_game_is_renamed() {
    let (desk, art) = imported();
    let renamed = tempfile::tempdir().unwrap();
    let Desk { harness, game, .. } = desk;
    drop(harness);
    std::fs::remove_dir(renamed.path()).unwrap();
    std::fs::rename(game.path(), renamed.path()).unwrap();
    write(art.path(), "Hero/attack.png", strip(&attack()[..2]));
    let mut desk = Desk::open(renamed);
    desk.wait_until(says("Updated the art of hero"));
    assert_same(&film(&desk, "attack"), &attack()[..2]);
}

#[test]
fn copy_of_game_has_no_link_until_designer_updates_it_in_dialog() {
    let (original, art) = imported();
    let copy = tempfile::tempdir().unwrap();
    // The tests keep the user's links inside the game, so this copies them too.
    crate::records::copy_directory(original.game.path(), copy.path());
    drop(original);
    let (game, links) = (copy.path().to_owned(), Links(Some(copy.path().join(".links"))));
    write(art.path(), "Hero/attack.png", strip(&attack()[..2]));
    let mut desk = Desk::open(copy);
    let loader = Loader::open(&game).unwrap();
    assert!(links.claim_links(loader.folder(), loader.sources()).is_empty());
    dropped_on(&mut desk, &art.path().join("Hero"));
    desk.wait_until(shows("Update hero"));
    desk.click("Update hero");
    desk.wait_until(says("Updated the art of hero"));
    assert_same(&film(&desk, "attack"), &attack()[..2]);
    write(art.path(), "Hero/attack.png", strip(&attack()));
    desk.wait_until(|desk| film(desk, "attack").len() == 3);
}
