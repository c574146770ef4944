//! Files that are cut short, lie, or point outside their folder.

use crate::art::*;
use crate::ase_file::*;
use crate::atlases::from_aseprite;
use crate::studio::*;
use image::ImageFormat;
use serde_json::json;

#[test]
fn a_file_that_is_cut_short_is_named_and_nothing_is_written() {
    let (image, atlas) = from_aseprite();
    let files = [
        ("run.png", strip(&figures(0..3))),
        ("run.bmp", encoded(&figure(1), ImageFormat::Bmp)),
        ("run.ase", animation(&figures(0..3), 100, &[])),
        ("run.json", atlas.to_string().into_bytes()),
    ];
    for (name, bytes) in files {
        let studio = Studio::new();
        studio.draw("idle.png", strip(&figures(5..8))).draw("a.png", &image);
        for length in [0, 20, bytes.len() / 2] {
            assert_has(studio.draw(name, &bytes[..length]).refusal("", &[]), name);
        }
    }
}

#[test]
fn an_image_that_lies_about_its_size_is_refused() {
    let studio = Studio::new();
    for side in [8_192_u32, 60_000, u32::MAX / 2] {
        let mut bmp = encoded(&figure(1), ImageFormat::Bmp);
        bmp[18..26].copy_from_slice(&[side.to_le_bytes(); 2].concat());
        assert_has(studio.draw("a.bmp", bmp).refusal("a.bmp", &[]), "a.bmp");
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, side, side);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0x78, 1, 3, 0, 0, 0, 0, 1]).unwrap();
        assert_has(studio.draw("a.png", png).refusal("a.png", &[]), "a.png");
    }
}

#[test]
fn an_aseprite_file_that_lies_is_refused() {
    let with = |size, chunk| file(size, 32, &[(100, vec![layer(VISIBLE, 0, 0), chunk])]);
    let mut linked = vec![(100, vec![layer(VISIBLE, 0, 0), Cel::on(0).raw([1024, 1024], &[255; 4 << 20])])];
    linked.resize(60_000, (100, vec![Cel::on(0).linked(0)]));
    let cases = [
        (with([65_535, 65_535], Cel::on(0).image(&figure(1))), "65535x65535"),
        (with(CELL, Cel::on(0).packed([65_535, 65_535], &[1; 16])), "a cel has more than"),
        (with(CELL, Cel::on(0).packed([4_000, 4_000], &[1; 16])), "the pixels that it says"),
        (with(CELL, Cel::on(0).packed([3, 3], &[1; 16])), "the pixels that it says"),
        (with(CELL, Cel::on(0).raw([3, 3], &[1; 16])), "the pixels that it says"),
        (with(CELL, Cel::on(1).image(&figure(1))), "no layer"),
        (with(CELL, Cel::on(0).linked(9)), "linked"),
        (with(CELL, Cel::on(0).tiles(&[1])), "tiles"),
        (animation(&attack(), 100, &[tags(&[("far", [1, 9], 0, 0)])]), "`far`"),
        (animation(&attack(), 100, &[tags(&[("long", [0, 2], 0, 65_535)])]), "`long`"),
        (animation(&attack(), 100, &[slice("hurt", &[[0, 0, 0, u32::MAX, 9]], None)]), "`hurt`"),
        (file([1024, 1024], 32, &linked), "pixels in all"),
    ];
    let studio = Studio::new();
    for (bytes, cause) in cases {
        assert_has(studio.draw("a.ase", bytes).refusal("a.ase", &[]), cause);
    }
}

#[test]
fn an_atlas_that_lies_or_points_outside_its_folder_is_refused() {
    let (studio, (image, atlas)) = (Studio::new(), from_aseprite());
    studio.draw("inner/a.png", &image).draw("outside.png", &image);
    let cases = [
        ("/meta/image", json!("../outside.png"), "outside its folder"),
        ("/meta/image", json!("..\\outside.png"), "outside its folder"),
        ("/meta/image", json!(studio.art("outside.png")), "outside its folder"),
        ("/meta/image", json!("gone.png"), "missing"),
        ("/meta/size/w", json!(9_000), "9000x40"),
        ("/frames/0/frame/x", json!(115), "outside the image"),
        ("/frames/0/frame/x", json!(-1), "outside the image"),
        ("/frames/0/frame/w", json!(u32::MAX), "pixels in all"),
        ("/frames/0/frame/w", json!(-3), "line 1"),
        ("/frames/0/sourceSize/w", json!(2_000_000_000), "sourceSize"),
        ("/frames/0/spriteSourceSize/x", json!(30_000), "sourceSize"),
        ("/meta/image", json!("\u{1b}[2J.png"), "` [2J.png`"),
        ("/meta/frameTags/0/to", json!(4), "`idle`"),
        ("/meta/frameTags/1/repeat", json!("4000000000"), "`poke`"),
    ];
    for (place, value, cause) in cases {
        let mut atlas = atlas.clone();
        *atlas.pointer_mut(place).unwrap() = value;
        assert_has(studio.draw("inner/a.json", atlas.to_string()).refusal("inner", &[]), cause);
    }
}

#[cfg(unix)]
#[test]
fn a_link_may_not_lead_outside_the_folder() {
    let (studio, (image, atlas)) = (Studio::new(), from_aseprite());
    studio.draw("other/a.png", image).draw("inner/a.json", atlas.to_string());
    for (target, link, source) in [
        ("other/a.png", "inner/a.png", "inner/a.json"),
        ("other/a.png", "inner/a.png", "inner"),
        ("other", "inner/more", "inner"),
    ] {
        std::os::unix::fs::symlink(studio.art(target), studio.art(link)).unwrap();
        assert_has(studio.refusal(source, &[]), "outside the folder");
        std::fs::remove_file(studio.art(link)).unwrap();
    }
}

#[test]
fn a_source_with_no_art_says_so() {
    let studio = Studio::new();
    assert_has(studio.refusal("", &[]), "has no art");
    assert_has(studio.refusal("gone", &[]), "cannot open");
    assert_has(studio.draw("blank.png", png(&image::RgbaImage::new(9, 9))).refusal("", &[]), "has no art");
}

#[test]
fn a_wrong_call_has_its_own_status() {
    let studio = Studio::new();
    studio.draw("idle.png", strip(&figures(0..2)));
    let calls: [&[&str]; 4] =
        [&["../up"], &["a", "--cell", "0x4"], &["a", "--scale", "nan"], &["a", "--role", "walk=idle"]];
    for call in calls {
        studio.run(&[&["import", "art", "--into", "game", "--as"], call].concat()).assert(2, "");
    }
}
