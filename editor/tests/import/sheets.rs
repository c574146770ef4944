//! Strips, grids and numbered frames.

use crate::art::*;
use crate::studio::*;
use image::{ImageFormat, Rgba, RgbaImage, imageops};
use kumite::import::role::Role;
use kumite::progress::{Cancelled, Progress};
use serde_json::json;

#[test]
fn a_folder_of_strips_is_a_fighter_that_keeps_every_frame() {
    let studio = Studio::new();
    let strips = [
        ("Idle", figures(0..7)),
        ("Run", figures(10..13)),
        ("Take Hit", figures(20..22)),
        ("Attack1", attack()),
    ];
    for (name, frames) in &strips {
        studio.draw(&format!("{name}.png"), strip(frames));
    }
    let report = studio.import("", &[]);
    assert_eq!(counts(&report), ["Attack1 3", "Idle 7", "Run 3", "Take Hit 2"]);
    let shown = studio.show("hero");
    for (name, frames) in &strips {
        assert_same(&studio.render("hero", move_of(&report, name)), frames);
        assert_eq!(shown["moves"][move_of(&report, name)]["input"], json!([]));
    }
    assert_same(&studio.render("hero", "stand"), &strips[0].1);
    assert_same(&studio.render("hero", "walk"), &strips[1].1);
    assert_same(&studio.render("hero", "light_high"), &strips[2].1);
    let idle = &shown["sheets"]["idle"];
    assert_eq!((&idle["cell"], &idle["origin"], &idle["scale"]), (&json!(CELL), &json!(FEET), &json!(4)));
    assert_eq!(shown["boxes"]["stand"]["hurt"], json!([[-20, 0, 44, 100]]));
}

#[test]
fn no_move_shows_the_mannequin_whatever_the_one_animation_is() {
    for name in ["idle", "punch", "death", "run", "crouch", "block", "hurt", "jump"] {
        let studio = Studio::new();
        studio.draw(&format!("{name}.png"), strip(&figures(0..3))).import("", &[]);
        let shown = studio.show("hero");
        for id in shown["moves"].as_object().unwrap().keys() {
            for sprite in each(&shown, id, "sprite").as_array().unwrap() {
                let sheet = sprite.as_str().unwrap().split(':').next().unwrap();
                assert!([name, "idle", "hit"].contains(&sheet), "with only {name}, {id} shows {sprite}");
                assert!(studio.game().join(format!("characters/hero/sprites/{sheet}.png")).exists());
            }
        }
    }
}

#[test]
fn an_imported_fighter_walks() {
    let studio = Studio::new();
    studio.draw("idle.png", strip(&figures(0..2))).draw("walk.png", strip(&figures(5..9))).import("", &[]);
    let played =
        studio.run(&["sim", "game", "--p1", "hero", "--p2", "hero", "--p1-input", "6*12", "--p2-input", "5"]);
    let own = Vec::from_iter(played.json().iter().map(|tick| tick["players"][0].clone()));
    assert_eq!(own[11]["move"], "walk");
    assert!(own[11]["x"].as_f64().unwrap() > own[0]["x"].as_f64().unwrap() + 20.0);
}

#[test]
fn art_that_faces_left_on_a_keyed_background_is_turned_round() {
    for key in [[255, 0, 255], [0, 255, 0], [255, 255, 255]] {
        let studio = Studio::new();
        for (name, frames) in [("IDLE.BMP", figures(0..4)), ("attack.bmp", attack())] {
            let mirrored: Vec<_> = frames.iter().map(imageops::flip_horizontal).collect();
            studio.draw(name, encoded(&on_background(&grid(&[&mirrored]), key), ImageFormat::Bmp));
        }
        assert_has(&studio.import("", &[])["said"], "--faces left");
        assert_same(&studio.render("hero", "attack"), &attack());
    }
}

#[test]
fn proposals_can_be_corrected() {
    let studio = Studio::new();
    studio.draw("sheet.png", png(&grid(&[&figures(0..4), &figures(10..12), &figures(20..23)])));
    let options = ["--origin", "22,33", "--scale", "1.5", "--faces", "left", "--role", "Sheet row 3=idle"];
    let report = studio.import("", &[&options[..], &["--name", "sheet row 2=Jump"]].concat());
    assert_eq!(counts(&report), ["sheet row 1 4", "sheet row 2 2", "sheet row 3 3"]);
    let shown = studio.show("hero");
    let jump = &shown["sheets"]["jump"];
    assert_eq!(
        (&jump["origin"], &jump["scale"], &jump["faces_left"]),
        (&json!([22, 33]), &json!(1.5), &json!(true))
    );
    assert_eq!(each(&shown, "stand", "sprite"), json!(["idle:0", "idle:1", "idle:2"]));
}

#[test]
fn one_action_may_wrap_round_a_grid_and_keeps_a_blank_frame() {
    let studio = Studio::new();
    let mut frames = figures(0..8);
    frames[4] = RgbaImage::new(CELL[0], CELL[1]);
    studio.draw("hero_walk.png", png(&grid(&frames.chunks(3).collect::<Vec<_>>())));
    assert_eq!(counts(&studio.import("", &[])), ["hero_walk 8"]);
    assert_same(&studio.render("hero", "hero_walk"), &frames);
    let apart = studio.import_from(&studio.art(""), "apart", &["--rows", "separate"]);
    assert_eq!(counts(&apart), ["hero_walk row 1 3", "hero_walk row 2 3", "hero_walk row 3 2"]);
}

#[test]
fn the_cell_is_found_in_any_ragged_grid() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(7));
    for _ in 0..150 {
        let cell @ [width, height] = [random.u32(24..90), random.u32(24..90)];
        let (body, tall) = (random.u32(6..width / 3), random.u32(10..height - 6));
        let mut frame = |_| {
            let (mut image, left) =
                (RgbaImage::new(width, height), (width - body) / 2 + random.u32(0..3) - 1);
            let top = height - 2 - tall + random.u32(0..3);
            fill(&mut image, [left, top, body, height - 2 - top], [9, random.u8(..), 9, 255]);
            fill(&mut image, [left + body, top + 2, random.u32(1..width / 4), 2], [200, 9, 9, 255]);
            image
        };
        let lengths: Vec<usize> =
            (0..1 + width % 5).map(|row| 2 + ((height + row * 3) % 7) as usize).collect();
        let rows: Vec<Vec<_>> = lengths.iter().map(|&length| (0..length).map(&mut frame).collect()).collect();
        let path = folder.path().join("sheet.png");
        grid(&rows.iter().map(Vec::as_slice).collect::<Vec<_>>()).save(&path).unwrap();
        let artwork = kumite::import::read::read(&path, Default::default(), &Progress::hidden()).unwrap();
        let found: Vec<usize> = artwork.clips.iter().map(|clip| clip.frames.len()).collect();
        assert_eq!((artwork.cell, found), (Some(cell), lengths));
    }
}

#[test]
fn where_the_pixels_leave_the_cell_open_it_is_asked_for() {
    let studio = Studio::new();
    let tiles: Vec<_> = (0..4).map(|it| RgbaImage::from_pixel(24, 32, Rgba([it * 60, 90, 9, 255]))).collect();
    studio.draw("packed.png", strip(&tiles));
    let message = studio.refusal("", &[]);
    ["packed.png", "--cell", "24x32", "32x32"].into_iter().for_each(|part| assert_has(&message, part));
    assert_has(studio.refusal("", &["--cell", "25x32"]), "leave some of its art out");
    studio.import("", &["--cell", "24x32"]);
    assert_same(&studio.render("hero", "packed"), &tiles);
}

#[test]
fn numbered_frames_play_in_natural_order_however_they_are_filed() {
    let studio = Studio::new();
    for (number, frame) in (0..).zip(figures(0..12)) {
        studio.draw(&format!("walk{}.png", number + 1), png(&frame));
        studio.draw(&format!("Héros/Coup de pied/{number:02}.PNG"), png(&figure(number + 30)));
        studio.draw(&format!("Héros/待機/frame ({number}).png"), png(&figure(number + 60)));
    }
    let report = studio.draw("__MACOSX/._walk1.png", "not an image").import("", &[]);
    assert_eq!(counts(&report), ["Coup de pied 12", "walk 12", "待機 12"]);
    for (name, first) in [("walk", 0), ("Coup de pied", 30), ("待機", 60)] {
        assert_same(&studio.render("hero", move_of(&report, name)), &figures(first..first + 12));
    }
}

#[test]
fn frames_that_look_like_strips_stay_whole_among_others_of_their_size() {
    let (studio, mut aura) = (Studio::new(), figures(0..2));
    for (frame, top) in aura.iter_mut().zip([5, 7]) {
        *frame = RgbaImage::new(CELL[0], CELL[1]);
        [8, 34].into_iter().for_each(|left| fill(frame, [left, top, 6, 28], [250, 9, 99, 255]));
        studio.draw(&format!("aura/{top}.png"), png(frame));
    }
    for number in 0..4 {
        studio.draw(&format!("idle/{number}.png"), png(&figure(number)));
    }
    assert_eq!(counts(&studio.import("", &[])), ["aura 2", "idle 4"]);
    assert_same(&studio.render("hero", "aura"), &aura);
}

#[test]
fn reading_stops_when_it_is_no_longer_wanted() {
    let (studio, progress) = (Studio::new(), Progress::hidden());
    progress.cancel();
    let source = studio.draw("idle.png", strip(&figures(0..2))).art("");
    let read = kumite::import::read::read(&source, Default::default(), &progress);
    assert!(read.is_err_and(|error| error.is::<Cancelled>()));
}

#[test]
fn art_that_is_there_twice_is_imported_once_and_the_rest_is_listed() {
    let studio = Studio::new();
    studio.draw("idle.png", strip(&figures(0..4))).draw("jump.png", strip(&figures(5..7)));
    // The same pictures under another action's name are still that action.
    studio.draw("fall.png", strip(&figures(5..7)));
    studio.draw("all.png", png(&grid(&[&figures(0..4), &figures(5..7), &figures(8..11)])));
    let report = studio.draw("preview.gif", "GIF89a").draw("notes.json", "[1]").import("", &[]);
    assert_eq!(counts(&report), ["all row 3 3", "fall 2", "idle 4", "jump 2"]);
    let skipped: Vec<_> = report["skipped"].as_array().unwrap().iter().map(|it| it["file"].clone()).collect();
    assert_eq!(skipped, ["notes.json", "preview.gif", "all.png", "all.png"]);
}

#[test]
fn any_name_makes_an_id_of_its_own() {
    let studio = Studio::new();
    for (name, seed) in ["super", "roll", "nul!", "a b", "A-B", "held", "_'"].into_iter().zip(0..) {
        studio.draw(&format!("{name}.png"), strip(&figures([seed, seed + 50])));
    }
    let report = studio.import("", &[]);
    assert_eq!(counts(&report).len(), 7);
    assert_same(&studio.render("hero", move_of(&report, "A-B")), &figures([4, 54]));
    assert_same(&studio.render("hero", move_of(&report, "a b")), &figures([3, 53]));
}

#[test]
fn a_very_long_animation_is_packed_and_kept_in_parts() {
    let studio = Studio::new();
    let frames: Vec<_> = (0..2_100).map(|index| png(&figure((index % 251) as u8))).collect();
    for (index, frame) in frames.iter().enumerate() {
        studio.draw(&format!("dance{index}.png"), frame);
    }
    assert_eq!(counts(&studio.import("", &[])), ["dance (2) 100", "dance 2000"]);
    let shown = studio.render("hero", "dance");
    assert!((0..2_000).all(|index| trimmed(&shown[index]) == trimmed(&figure((index % 251) as u8))));
}

#[test]
fn artists_names_have_their_roles() {
    let names = [
        ("Take Hit", Some(Role::Hit)),
        ("HeroKnight_Idle_0", Some(Role::Idle)),
        ("_CrouchIdle", Some(Role::Crouch)),
        ("walk-back", Some(Role::WalkBack)),
        ("F00_BackwardDash", Some(Role::Backstep)),
        ("JumpFall", Some(Role::Fall)),
        ("DYING", Some(Role::Death)),
        ("Jump_kick", None),
        ("run attack 2", None),
        ("white", None),
    ];
    for (name, role) in names {
        assert_eq!(Role::called(name).map(|it| it.0), role, "{name}");
    }
}

#[test]
fn cells_with_gaps_between_them_are_cut_by_their_spacing() {
    let (studio, mut sheet) = (Studio::new(), RgbaImage::new(5 * 49 - 1, 40));
    (0..5).for_each(|index| imageops::replace(&mut sheet, &figure(index), i64::from(index) * 49, 0));
    assert_has(studio.draw("idle.png", png(&sheet)).refusal("", &[]), "49x40");
    studio.import("", &["--cell", "49x40"]);
    let shown = studio.render("hero", "idle");
    assert!(shown.iter().map(art_box).eq(figures(0..5).iter().map(art_box)));
}

#[test]
fn frames_that_were_cropped_one_by_one_stand_on_their_bottom_centres() {
    let studio = Studio::new();
    for (number, [width, height]) in [[10, 30], [30, 12], [40, 8]].into_iter().enumerate() {
        studio.draw(
            &format!("death_{number}.png"),
            png(&RgbaImage::from_pixel(width, height, Rgba([9, 99, 9, 255]))),
        );
    }
    studio.import("", &[]);
    let boxes: Vec<_> = studio.render("hero", "death").iter().map(art_box).collect();
    assert_eq!(boxes, [[15, 0, 25, 30], [5, 18, 35, 30], [0, 22, 40, 30]]);
}

#[test]
fn a_staff_held_high_is_no_part_of_a_fighters_height() {
    let (studio, mut wizard) = (Studio::new(), RgbaImage::new(48, 60));
    fill(&mut wizard, [15, 30, 10, 25], [9, 9, 99, 255]);
    fill(&mut wizard, [25, 5, 1, 40], [99, 9, 9, 255]);
    studio.draw("idle.png", strip(&[wizard.clone(), wizard])).import("", &[]);
    let shown = studio.show("hero");
    assert_eq!(
        (&shown["sheets"]["idle"]["scale"], &shown["boxes"]["stand"]["hurt"][0][3]),
        (&json!(4), &json!(100))
    );
}
