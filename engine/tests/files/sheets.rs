//! Which picture a frame shows, and which sheets a palette recolours.

use crate::game::*;
use kumite_engine::Rules;

/// A fighter whose own sheets are strips of these many cells.
fn drawn(sheets: &[(&str, u32)], more: &str) -> Files {
    let declared = sheets
        .iter()
        .map(|(name, _)| format!("sheets.{name} = {{ image = '{name}.png', cell = [10, 10] }}\n"));
    let files = files().with_header(&format!("{}{more}", declared.collect::<String>()));
    sheets.iter().fold(files, |files, (name, cells)| {
        files.with_image(&format!("characters/probe/{name}.png"), [10 * cells, 10])
    })
}

fn sprites(rules: &Rules, id: &str) -> Vec<String> {
    let name = |picture: kumite_engine::rules::Picture| {
        rules.fighters[0].art.sprite_name(picture.sheet, picture.cell)
    };
    move_of(rules, id).frames.iter().map(|frame| frame.picture.map_or("none".into(), name)).collect()
}

#[test]
fn a_shared_move_shows_the_childs_sheet_and_the_cell_as_far_along() {
    let rules = drawn(&[("idle", 3), ("walk", 16)], "").rules();
    assert_eq!(sprites(&rules, "stand"), [0, 0, 1, 1, 2, 2].map(|cell| format!("idle:{cell}")));
    assert_eq!(sprites(&rules, "walk"), [0, 2, 4, 6, 8, 10, 12, 14].map(|cell| format!("walk:{cell}")));
    assert_eq!(rules.fighters[0].art.sheets["idle"].image, "characters/probe/idle.png");
}

#[test]
fn a_sheet_of_the_childs_own_does_not_take_the_stand_ins_cell_or_origin() {
    let files = files()
        .with_image("characters/probe/idle.png", [40, 60])
        .with_header("sheets.idle.image = 'idle.png'");
    let cell = files.rules().fighters[0].art.sheets["idle"].cells.get(0);
    assert_eq!((cell.rect, cell.origin), ([0, 0, 40, 60], [20.0, 60.0]));
}

#[test]
fn a_pose_of_the_childs_own_is_not_turned_like_the_stand_ins() {
    let poses = "poses.turn_90.sprite = 'idle:0'\nposes.standing_breakable.sprite = 'idle:0'";
    let fighter = &drawn(&[("idle", 1)], poses).rules().fighters[0];
    assert_eq!(fighter.pose("turn_90").unwrap().picture.unwrap().rotate, 0.0);
    assert!(fighter.pose("standing_breakable").unwrap().breakable);
}

#[test]
fn a_missing_sheet_falls_back_to_the_first_that_the_fighter_has() {
    assert_eq!(sprites(&drawn(&[("idle", 1), ("run", 1)], "").rules(), "walk")[0], "run:0");
    assert_eq!(sprites(&drawn(&[("idle", 1)], "").rules(), "walk")[0], "idle:0");
    assert_eq!(sprites(&drawn(&[("idle", 1), ("death", 7)], "").rules(), "slam_back"), ["death:6"; 2]);
    let lying = move_of(&drawn(&[("idle", 1)], "").rules(), "slam_back");
    assert_eq!(lying.frames[0].picture.unwrap().rotate, 90.0);
}

#[test]
fn one_sheet_is_enough_never_to_show_the_mannequin() {
    let files = drawn(&[("idle", 4)], "");
    let fighter = &files.rules().fighters[0];
    for shown in &fighter.moves {
        assert!(
            shown.frames.iter().all(|frame| !fighter.art.sheet(frame.picture.unwrap().sheet).placeholder),
            "{}",
            shown.id
        );
    }
    assert_eq!(files.compile().diagnostics.len(), 0);
}

#[test]
fn a_reaction_that_would_show_the_mannequin_gets_a_warning() {
    let files = drawn(&[("idle", 1)], "sheets.dizzy.fallbacks = []");
    assert!(files.problem().message.contains("no picture of its own for the reactions `dizzy`"));
}

#[test]
fn a_frame_without_a_sprite_keeps_the_picture() {
    let frames = "frames = [{ ticks = 1 }, { ticks = 1, sprite = 'kick:1' }, { ticks = 1 }, { ticks = 1, sprite = 'none' }]";
    let rules = drawn(&[("idle", 1), ("kick", 2)], "").with_move("kick", frames).rules();
    assert_eq!(sprites(&rules, "kick"), ["idle:0", "kick:1", "kick:1", "none"]);
}

#[test]
fn named_rectangles_are_found_by_name_and_must_fit() {
    let sheet = |rect: &str| {
        let lines =
            format!("[sheets.atlas]\nimage = 'atlas.png'\nrects.fist = {{ origin = [0, 0], {rect} }}");
        let files = files().with_image("characters/probe/atlas.png", [30, 10]).with_header(&lines);
        files.with_move("jab", "frames = [{ ticks = 1, sprite = 'atlas:fist' }]")
    };
    assert_eq!(sprites(&sheet("rect = [0, 0, 10, 30], rotated = true").rules(), "jab"), ["atlas:fist"]);
    sheet("rect = [0, 0, 10, 30]").is_refused("fighter.toml:5", "the image is 30 by 10");
    sheet("rect = [4294967295, 0, 9, 9]").is_refused("fighter.toml:5", "outside its image");
}

#[test]
fn a_cell_that_does_not_fit_is_one_error() {
    for cell in ["[0, 10]", "[11, 10]"] {
        let files = drawn(&[("kick", 1)], "").replacing(FIGHTER, "[10, 10]", cell);
        files
            .with_move("kick", "frames = [{ ticks = 1, sprite = 'kick:0' }]")
            .is_refused("fighter.toml:3", "does not fit");
    }
}

#[test]
fn a_palette_recolours_only_the_art_that_it_was_made_for() {
    let files = drawn(
        &[("idle", 1), ("spark", 1)],
        "palettes = [{ name = 'Red', colors = ['#ff0000', '#00000080'] }]",
    );
    let files = files.replacing(FIGHTER, "spark = { ", "spark = { own_colors = true, ");
    let files = files.with_image("characters/heir/cape.png", [9, 9]);
    let game = files.with_fighter("heir", "extends = 'probe'\nsheets.cape.image = 'cape.png'").compile();
    let art = &game.fighters["heir"].art;
    assert_eq!(
        ["idle", "spark", "walk", "cape"].map(|name| art.sheets[name].takes_palette),
        [true, false, false, false]
    );
    assert_eq!(art.palettes[0].colors[1].0, [0, 0, 0, 128]);
}
