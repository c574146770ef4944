//! Aseprite's own files.

use crate::art::*;
use crate::ase_file::*;
use crate::studio::*;
use image::{Rgba, RgbaImage, imageops};
use serde_json::json;

#[test]
fn tags_play_in_their_directions_and_repeat() {
    let studio = Studio::new();
    let cases: [(&str, u8, u16, &[u8]); 7] = [
        ("on", 0, 0, &[1, 2, 3]),
        ("back", 1, 0, &[3, 2, 1]),
        ("pong", 2, 0, &[1, 2, 3, 2]),
        ("pong back", 3, 0, &[3, 2, 1, 2]),
        ("twice", 0, 2, &[1, 2, 3, 1, 2, 3]),
        ("one way", 2, 1, &[1, 2, 3]),
        ("three ways", 2, 3, &[1, 2, 3, 2, 1, 2, 3]),
    ];
    let tags = tags(&cases.map(|(name, direction, repeat, _)| (name, [1, 3], direction, repeat)));
    let report = studio.draw("a.ase", animation(&figures(0..4), 100, &[tags])).import("a.ase", &[]);
    for (name, .., seeds) in cases {
        assert_same(&studio.render("hero", move_of(&report, name)), &figures(seeds.iter().copied()));
    }
    assert_has(&report["skipped"], "frames in no tag: 1");
}

#[test]
fn durations_become_ticks_without_drift() {
    for (milliseconds, ticks) in
        [(25, json!([2, 1, 2, 1, 2, 1])), (70, json!([4, 4, 5, 4, 4, 4])), (1, json!([1, 1, 1, 1, 1, 1]))]
    {
        let studio = Studio::new();
        studio.draw("idle.aseprite", animation(&figures(0..6), milliseconds, &[])).import("", &[]);
        let shown = studio.show("hero");
        assert_eq!([each(&shown, "idle", "ticks"), each(&shown, "stand", "ticks")], [ticks.clone(), ticks]);
    }
}

#[test]
fn slices_become_boxes_and_pivots_origins() {
    let studio = Studio::new();
    let slices = [
        slice("Hit Box", &[[1, 25, 20, 20, 4], [2, 0, 0, 0, 0]], None),
        slice("hurtbox", &[[0, 15, 10, 10, 25], [2, 14, 10, 12, 25]], None),
        slice("origin", &[[0, 17, 30, 4, 4], [2, 19, 30, 4, 4]], Some([1, 5])),
        slice("hat", &[[0, 1, 1, 2, 2]], None),
    ];
    let report = studio.draw("jab.ase", animation(&attack(), 100, &slices)).import("", &["--scale", "2"]);
    let shown = studio.show("hero");
    assert_eq!(each(&shown, "jab", "attack"), json!([[], [[14, 22, 40, 8]], []]));
    assert_eq!(
        each(&shown, "jab", "hurt"),
        json!([[[-6, 0, 20, 50]], [[-6, 0, 20, 50]], [[-12, 0, 24, 50]]])
    );
    assert_eq!(each(&shown, "jab", "phase"), json!(["startup", "active", "recovery"]));
    assert_eq!(shown["moves"]["jab"]["input"], "5A");
    let lefts: Vec<u32> = studio.render("hero", "jab").iter().map(|it| art_box(it)[0]).collect();
    assert_eq!(lefts, [17, 17, 15]);
    assert_has(&report["skipped"], "`hat`");
}

#[test]
fn only_what_shows_in_aseprite_is_drawn_and_in_its_order() {
    let dot = |color| RgbaImage::from_pixel(2, 2, Rgba(color));
    let (red, blue, green) = (dot([255, 0, 0, 255]), dot([0, 0, 255, 255]), dot([0, 255, 0, 255]));
    let layers =
        [(VISIBLE, 0, 0), (VISIBLE, 0, 0), (0, GROUP, 0), (VISIBLE, 0, 1), (0, 0, 0), (VISIBLE | 64, 0, 0)];
    let mut first: Vec<_> = layers.iter().map(|&(flags, kind, level)| layer(flags, kind, level)).collect();
    // An RGB sprite's palette can be longer than an indexed one's.
    first.push(palette(&[[9; 4]; 300]));
    first.extend([Cel::on(0).image(&red), Cel::on(1).raw([2, 2], &blue)]);
    first.extend([3, 4, 5].map(|hidden| Cel::on(hidden).image(&green)));
    let frames = [
        (100, first),
        (100, vec![Cel { z: 1, ..Cel::on(0) }.image(&red), Cel::on(1).linked(0)]),
        (100, vec![Cel { opacity: 128, ..Cel::on(0) }.image(&red)]),
        (100, vec![Cel { at: [-1, 1], ..Cel::on(1) }.image(&green)]),
    ];
    let studio = Studio::new();
    studio.draw("dots.ase", file([2, 2], 32, &frames)).import("", &[]);
    let mut corner = RgbaImage::new(2, 2);
    corner.put_pixel(0, 1, Rgba([0, 255, 0, 255]));
    assert_same(&studio.render("hero", "dots"), &[blue, red, dot([255, 0, 0, 128]), corner]);
}

#[test]
fn every_blend_mode_gives_aseprites_colours() {
    let behind = [[200, 90, 40, 255], [0, 60, 255, 255], [30, 220, 140, 150]].concat();
    let ahead = [[20, 160, 230, 255], [255, 240, 0, 255], [180, 70, 100, 100]].concat();
    // In the order of their numbers. Worked out apart, by the arithmetic in Aseprite's source.
    let modes: [(&str, [u32; 3]); 19] = [
        ("normal", [0x14a0e6ff, 0xfff000ff, 0x6c8e78bf]),
        ("multiply", [0x103824ff, 0x003800ff, 0x348b68bf]),
        ("screen", [0xccc2eaff, 0xfff4ffff, 0x6fc795bf]),
        ("overlay", [0x9a7148ff, 0x0071ffff, 0x3bbe7dbf]),
        ("darken", [0x145a28ff, 0x003c00ff, 0x378e78bf]),
        ("lighten", [0xc8a0e6ff, 0xfff0ffff, 0x6cc386bf]),
        ("colour dodge", [0xd9f2ffff, 0x00ffffff, 0x50cfa5bf]),
        ("colour burn", [0x000011ff, 0x0030ffff, 0x2ca354bf]),
        ("hard light", [0x1f84d5ff, 0xffe800ff, 0x57a17bbf]),
        ("soft light", [0xa46a59ff, 0x0074ffff, 0x3fbf81bf]),
        ("difference", [0xb446beff, 0xffb4ffff, 0x61ab62bf]),
        ("exclusion", [0xbc8ac6ff, 0xffbcffff, 0x68b282bf]),
        ("hue", [0x248fc4ff, 0x4a4500ff, 0x879b87bf]),
        ("saturation", [0xe1510fff, 0x003cffff, 0x49ba87bf]),
        ("colour", [0x0b97ddff, 0x4a4500ff, 0x7d9f88bf]),
        ("luminosity", [0xd06230ff, 0xcdd9ffff, 0x2caf76bf]),
        ("addition", [0xdcfaffff, 0xffffffff, 0x77cfa9bf]),
        ("subtract", [0xb40000ff, 0x0000ffff, 0x2cab62bf]),
        ("divide", [0xff8f2cff, 0x0040ffff, 0x3bcfafbf]),
    ];
    let cels = |mode: u16| vec![Cel::on(0).raw([3, 1], &behind), Cel::on(mode + 1).raw([3, 1], &ahead)];
    let mut frames = Vec::from_iter((0..19).map(|mode| (100, cels(mode))));
    let layers = [0].into_iter().chain(0..19).map(|mode| blending_layer(VISIBLE, 0, 0, mode));
    frames[0].1.splice(..0, layers);
    let studio = Studio::new();
    studio.draw("mixed.ase", file([3, 1], 32, &frames)).import("", &[]);
    let shown = studio.render("hero", "mixed");
    let wrong = modes.iter().enumerate().filter(|&(mode, (_, colors))| {
        let wanted = colors.iter().flat_map(|color| color.to_be_bytes());
        wanted.zip(shown[mode].iter()).any(|(wanted, &shown)| wanted.abs_diff(shown) > 1)
    });
    assert_eq!(Vec::from_iter(wrong.map(|(_, (name, _))| *name)), [""; 0]);
}

#[test]
fn the_transparent_index_is_a_colour_on_a_background() {
    for (flags, first) in [(VISIBLE, [0; 4]), (VISIBLE | 8, [1, 2, 3, 255])] {
        let chunks = vec![
            palette(&[[1, 2, 3, 255], [7, 8, 9, 255]]),
            layer(flags, 0, 0),
            Cel::on(0).packed([2, 1], &[0, 1]),
        ];
        let studio = Studio::new();
        studio.draw("two.ase", file([2, 1], 8, &[(100, chunks)])).import("", &[]);
        assert_eq!(*studio.render("hero", "two")[0], [first, [7, 8, 9, 255]].concat());
    }
}

#[test]
fn a_tilemap_is_drawn_with_its_flips() {
    let tile = RgbaImage::from_fn(4, 4, |x, y| Rgba([x as u8 * 60, y as u8 * 60, 9, 255]));
    let blank = RgbaImage::new(4, 4);
    let chunks = vec![
        tileset(&[blank.clone(), tile.clone()]),
        layer(VISIBLE, 2, 0),
        Cel::on(0).tiles(&[1, 0, 1 | 1 << 31, 1 | 1 << 30]),
    ];
    let studio = Studio::new();
    studio.draw("map.ase", file([16, 4], 32, &[(100, chunks)])).import("", &[]);
    let row = [tile.clone(), blank, imageops::flip_horizontal(&tile), imageops::flip_vertical(&tile)];
    assert_same(&studio.render("hero", "map"), &[grid(&[&row])]);
}

#[test]
fn blank_frames_keep_their_timing_and_the_fighter_stays_the_mannequin() {
    let studio = Studio::new();
    studio
        .draw("idle.ase", animation(&[RgbaImage::new(8, 8), RgbaImage::new(8, 8)], 50, &[]))
        .import("", &[]);
    assert_eq!(each(&studio.show("hero"), "idle", "ticks"), json!([3, 3]));
    assert_same(&studio.render("hero", "stand"), &studio.render("common", "stand"));
}
