use crate::support::{Desk, read, scratch_game};
use egui::{Key, Modifiers, vec2};
use image::{Rgba, RgbaImage};
use kumite::document::{KeyPath, Subject};
use kumite_engine::data::Stance;
use std::path::Path;

const PROBE: &str = "characters/probe/fighter.toml";

fn on_page(subject: Subject) -> Desk {
    let mut desk = Desk::open(scratch_game());
    desk.editor_mut().selection.open(subject);
    desk.settle();
    desk
}

/// Four cells of 40 by 60, each with a figure whose feet are on row 55.
fn write_strip(path: &Path, shade: u8) {
    let is_figure = |x: u32, y| (12..28).contains(&(x % 40)) && (10..55).contains(&y);
    RgbaImage::from_fn(160, 60, |x, y| Rgba(if is_figure(x, y) { [shade, 90, 40, 255] } else { [0; 4] }))
        .save(path)
        .unwrap();
}

#[test]
fn a_constant_is_overridden_and_reverted() {
    let mut desk = on_page(Subject::Fighter("probe".into()));
    desk.click("Constants tab");
    desk.enter("walk_speed", "3,5");
    assert!(desk.text(PROBE).ends_with("[constants]\nwalk_speed = 3.5\n"), "{}", desk.text(PROBE));
    desk.click("revert walk_speed to inherited");
    assert!(!desk.text(PROBE).contains("walk_speed"));
}

#[test]
fn a_sheet_from_outside_is_copied_in_over_nothing_and_cut() {
    let (mut desk, outside) = (on_page(Subject::Fighter("probe".into())), tempfile::tempdir().unwrap());
    let (probe, source) = (Subject::Fighter("probe".into()), outside.path().join("High Kick.PNG"));
    desk.click("Sheets tab");
    for shade in [10, 200] {
        write_strip(&source, shade);
        desk.search("add sheet", &format!("\"{}\"", source.display()));
        desk.assert_no_errors();
    }
    let wanted: toml::Table =
        "image = 'sprites/High Kick.png'\ncell = [40, 60]\norigin = [20, 55]".parse().unwrap();
    assert_eq!(desk.own(&probe, &KeyPath::of("sheets").field("high_kick")), Some(wanted.into()));
    for (name, shade) in [("High Kick.png", 10), ("High Kick_2.png", 200)] {
        let copy = image::open(desk.game.path().join("characters/probe/sprites").join(name)).unwrap();
        assert_eq!(copy.into_rgba8().get_pixel(20, 20)[0], shade);
    }
    let picture = desk.rect("origin picture");
    desk.drag(picture.center(), picture.min + picture.size() * vec2(0.25, 0.5));
    assert_eq!(
        desk.own(&probe, &KeyPath::of("sheets").field("high_kick_2").field("origin")),
        Some(vec![10, 30].into())
    );
    desk.ctrl(Key::Z);
    assert_eq!(desk.editor().document.undo_label(), Some("set high kick 2"));
}

#[test]
fn a_file_that_is_no_image_is_not_copied() {
    let (mut desk, outside) = (on_page(Subject::Fighter("probe".into())), tempfile::tempdir().unwrap());
    std::fs::write(outside.path().join("notes.png"), "words").unwrap();
    desk.click("Sheets tab");
    for name in ["notes.png", "missing.png"] {
        desk.search("add sheet", &outside.path().join(name).display().to_string());
        assert!(desk.editor().status().starts_with("Cannot use") && desk.editor().status().contains(name));
    }
    assert!(!desk.game.path().join("characters/probe/sprites").exists());
}

#[test]
fn a_new_palette_starts_from_the_arts_own_colours() {
    let mut desk = on_page(Subject::Fighter("kai".into()));
    desk.click("Palettes tab");
    let count = desk.editor().document.game().fighters["kai"].art.palettes.len();
    desk.click("add palette");
    let kai = desk.editor().document.game().fighters["kai"].clone();
    let sheet = &kai.art.sheets["idle"];
    let pixels =
        kumite_runtime::images::load(desk.editor().document.loader().folder(), &sheet.image).unwrap();
    let colors = &kai.art.palettes[count].colors;
    assert!(colors.len() > 8);
    assert_eq!(pixels.cut(sheet.cells.get(0), None, colors), pixels.cut(sheet.cells.get(0), None, &[]));
    desk.click("pick colour 3");
    desk.enter("colour 3", "12AB34");
    assert_eq!(
        desk.editor().document.game().fighters["kai"].art.palettes[count].colors[3].0,
        [0x12, 0xab, 0x34, 255]
    );
    let strip = desk.rect("brightness");
    desk.drag(strip.center(), strip.left_center());
    assert_eq!(desk.editor().document.game().fighters["kai"].art.palettes[count].colors[3].0, [0, 0, 0, 255]);
}

#[test]
fn a_stage_is_made_and_given_a_layer() {
    let mut desk = on_page(Subject::Stage("dojo".into()));
    desk.search("New stage…", "DOJO");
    assert!(desk.editor().status().contains("already a stage"));
    desk.search("New stage…", "../cave");
    assert!(desk.editor().status().contains("cannot contain"));
    desk.search("New stage…", "cave");
    desk.click("add layer");
    desk.search("image", "dojo/sky");
    desk.enter("parallax", "0.25");
    desk.ctrl(Key::S);
    desk.assert_no_errors();
    let saved = read(desk.game.path(), "stages/cave/stage.toml");
    assert!(saved.ends_with("[[layers]]\nimage = \"../dojo/sky.png\"\nparallax = 0.25\n"), "{saved}");
}

#[test]
fn the_games_rules_and_keys_are_edited() {
    let mut desk = on_page(Subject::Game);
    desk.click("Rounds tab");
    desk.enter("wins", "3");
    desk.click("Keys tab");
    desk.search("add to up", "Space");
    desk.click("Reactions tab");
    desk.click("show heavy_high");
    desk.enter("hitstop", "17");
    desk.assert_no_errors();
    let file = &desk.editor().document.game().rules.as_ref().unwrap().file;
    assert_eq!((file.rounds.wins, file.reactions["heavy_high"].hitstop), (3, 17));
    assert_eq!(*file.keys[0]["up"], ["W", "Space"]);
}

#[test]
fn a_game_with_no_screens_file_gets_one_with_its_first_changed_word() {
    let game = crate::support::scratch_game();
    let _ = std::fs::remove_file(game.path().join("screens.toml"));
    let mut desk = Desk::open(game);
    desk.click("Screens page");
    desk.click("Text tab");
    desk.fill("arcade", "Story");
    desk.key(egui::Key::Enter);
    assert!(
        desk.text("screens.toml").ends_with("format = 1\n\n[text]\narcade = \"Story\"\n"),
        "{}",
        desk.text("screens.toml")
    );
    assert_eq!(desk.editor().document.game().screens.say(kumite_engine::data::Phrase::Arcade), "Story");
}

#[test]
fn a_stances_box_is_dragged_and_resized_on_its_picture_for_this_fighter_alone() {
    let mut desk = on_page(Subject::Fighter("probe".into()));
    desk.click("Boxes tab");
    let push = |desk: &Desk, fighter: &str| {
        desk.editor().document.game().fighters[fighter].file.boxes[&Stance::Stand].push[0]
            .0
            .map(|it| it.to_f32())
    };
    let (before, middle, blank) =
        (push(&desk, "probe"), desk.rect("stance picture").center(), desk.text(PROBE));
    desk.click_at(middle, Modifiers::NONE);
    assert!(desk.shows("push 1. Click again"));
    desk.drag(middle, middle + vec2(24.0, 0.0));
    let moved = push(&desk, "probe");
    assert!(moved[0] > before[0] && moved[1..] == before[1..], "{moved:?}");
    assert_eq!(push(&desk, "common"), before);
    desk.ctrl(Key::Z);
    assert_eq!(desk.text(PROBE), blank);
    let edge = middle + vec2(before[2] / 2.0 * 24.0 / (moved[0] - before[0]), 0.0);
    let on_edge = (-12..12).map(|x| edge + vec2(x as f32, 0.0)).find(|&at| {
        desk.harness.hover_at(at);
        desk.settle();
        desk.harness.output().platform_output.cursor_icon == egui::CursorIcon::ResizeHorizontal
    });
    desk.drag(on_edge.unwrap(), on_edge.unwrap() + vec2(24.0, 0.0));
    assert_eq!(push(&desk, "probe"), [before[0], before[1], before[2] + moved[0] - before[0], before[3]]);
}

#[test]
fn a_fighter_is_found_by_its_name_or_made_from_the_same_menu() {
    let mut desk = Desk::on("kai", "far_c");
    desk.search("Fighter to edit", "mannequin");
    assert_eq!(desk.editor().selection.moved.fighter, "common");
    desk.search("Fighter to edit", "new");
    desk.type_text("pupil");
    desk.click_as(egui::Role::ComboBox, "Extends");
    desk.type_text("suz");
    desk.key(Key::Enter);
    desk.click("Create");
    assert_eq!(*desk.editor().document.game().fighters["pupil"].lineage, ["common", "suzu", "pupil"]);
}

#[test]
fn a_sheet_is_not_shown_as_cut_like_the_stand_in_that_it_replaces() {
    let game = scratch_game();
    let own = "format = 1\nextends = 'common'\nsheets.idle.image = '../kai/sprites/portrait.png'\n";
    crate::support::write(game.path(), PROBE, own);
    let document = kumite::document::Document::open(game.path()).unwrap();
    let layers = document.layers(&Subject::Fighter("probe".into())).unwrap();
    let shown: kumite_engine::data::FighterFile = layers.merged.clone().try_into().unwrap();
    assert_eq!(shown.sheets, document.game().fighters["probe"].file.sheets);
}
