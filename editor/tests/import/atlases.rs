//! The JSON of Aseprite and TexturePacker.

use crate::art::*;
use crate::studio::*;
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

/// Trims the frames, turns every other one a quarter clockwise, and packs them with no gaps.
pub fn pack(frames: &[RgbaImage], turn: bool) -> (Vec<u8>, Vec<Value>) {
    let (mut sheet, mut entries, mut x) = (RgbaImage::new(40 * frames.len() as u32, 40), Vec::new(), 0);
    for (index, frame) in frames.iter().enumerate() {
        let (art, [left, top, ..], rotated) = (trimmed(frame), art_box(frame), turn && index % 2 == 1);
        let stored = if rotated { imageops::rotate90(&art) } else { art.clone() };
        imageops::replace(&mut sheet, &stored, x.into(), 0);
        entries.push(json!({
            "frame": {"x": x, "y": 0, "w": art.width(), "h": art.height()},
            "rotated": rotated,
            "spriteSourceSize": {"x": left, "y": top, "w": art.width(), "h": art.height()},
            "sourceSize": {"w": frame.width(), "h": frame.height()},
        }));
        x += stored.width();
    }
    (png(&sheet), entries)
}

pub fn named(entries: &[Value], names: &[&str]) -> Value {
    names.iter().map(|name| name.to_string()).zip(entries.iter().cloned()).collect()
}

/// Aseprite's array form, in which the last frame shares the first's rectangle.
pub fn from_aseprite() -> (Vec<u8>, Value) {
    let (image, mut entries) = pack(&attack(), false);
    entries.push(entries[0].clone());
    entries.iter_mut().zip([50, 100, 150, 200]).for_each(|(entry, lasts)| entry["duration"] = json!(lasts));
    let key = json!({"frame": 0, "bounds": {"x": 15, "y": 10, "w": 10, "h": 25}, "pivot": {"x": 4, "y": 25}});
    let meta = json!({
        "image": "a.png",
        "size": {"w": 120, "h": 40},
        "frameTags": [
            {"name": "idle", "from": 0, "to": 2, "direction": "pingpong"},
            {"name": "poke", "from": 2, "to": 3, "direction": "reverse", "repeat": "2"},
        ],
        "slices": [{"name": "hurt", "keys": [key]}],
    });
    (image, json!({"frames": entries, "meta": meta}))
}

#[test]
fn aseprites_two_forms_give_the_same_fighter() {
    let (image, array) = from_aseprite();
    let mut hash = array.clone();
    hash["frames"] = named(array["frames"].as_array().unwrap(), &["z 9.ase", "z 10.ase", "b", "a"]);
    hash["meta"]["image"] = json!("C:\\Users\\artist\\A.PNG");
    let (entries, mut reordered) = (array["frames"].as_array().unwrap(), array.clone());
    reordered["frames"] = (0..4).rev().map(|at| (format!("hero2 {at}.ase"), entries[at].clone())).collect();
    for text in [array.to_string(), reordered.to_string(), format!("\u{feff}{hash:#}").replace('\n', "\r\n")]
    {
        let studio = Studio::new();
        studio.draw("a.png", &image).draw("a.json", text).import("a.json", &["--scale", "1"]);
        let played = |order: [usize; 4]| order.map(|index| attack()[index].clone());
        assert_same(&studio.render("hero", "idle"), &played([0, 1, 2, 1]));
        assert_same(&studio.render("hero", "poke"), &played([0, 2, 0, 2]));
        let shown = studio.show("hero");
        assert_eq!(each(&shown, "poke", "ticks"), json!([12, 9, 12, 9]));
        assert_eq!(each(&shown, "poke", "hurt")[3], json!([[-4, 0, 10, 25]]));
        assert_eq!(shown["sheets"]["idle"]["origin"], json!([19, 35]));
    }
}

#[test]
fn trimmed_and_turned_frames_are_restored_and_grouped_by_name() {
    let (image, mut entries) = pack(&figures([10, 2, 1, 20, 21]), true);
    let names = ["walk/10.png", "walk/2.png", "walk/1.png", "idle_01.png", "idle_02.png"];
    // The centre is TexturePacker's default, and says nothing about feet.
    for (pivot, origin) in [([0.5, 0.5], FEET), ([0.25, 1.0], [12, 40])] {
        entries.iter_mut().for_each(|entry| entry["pivot"] = json!({"x": pivot[0], "y": pivot[1]}));
        let atlas = json!({"frames": named(&entries, &names), "meta": {"image": "pages/a.png"}});
        let studio = Studio::new();
        let report = studio.draw("pages/a.png", &image).draw("a.json", atlas.to_string()).import("", &[]);
        assert_eq!(counts(&report), ["idle 2", "walk 3"]);
        assert_same(&studio.render("hero", move_of(&report, "walk")), &figures([1, 2, 10]));
        assert_same(&studio.render("hero", "idle"), &figures([20, 21]));
        assert_eq!(studio.show("hero")["sheets"]["idle"]["origin"], json!(origin));
    }
}

#[test]
fn listed_animations_may_span_several_images() {
    let studio = Studio::new();
    let page = |image: &str, seeds: [u8; 2], names: &[&str]| {
        let (bytes, entries) = pack(&figures(seeds), true);
        studio.draw(image, bytes);
        json!({"image": image, "frames": named(&entries, names)})
    };
    let pages = [page("0.png", [1, 2], &["a", "b"]), page("1.png", [3, 4], &["c", "d"])];
    let atlas = json!({"textures": pages, "animations": {"idle": ["d", "a", "b"]}});
    assert_eq!(counts(&studio.draw("a.json", atlas.to_string()).import("", &[])), ["c 1", "idle 3"]);
    assert_same(&studio.render("hero", "idle"), &figures([4, 1, 2]));
}

#[test]
fn an_atlass_image_stands_for_its_json() {
    let (studio, (image, atlas)) = (Studio::new(), from_aseprite());
    let report = studio.draw("a.png", image).draw("packed.json", atlas.to_string()).import("a.png", &[]);
    assert_eq!(counts(&report), ["idle 4", "poke 4"]);
}

#[test]
fn split_layers_are_stacked_under_their_tags() {
    let mut hat = RgbaImage::new(CELL[0], CELL[1]);
    fill(&mut hat, [14, 8, 12, 4], [9, 9, 9, 255]);
    let (image, entries) = pack(&[figure(1), figure(2), hat.clone(), hat.clone()], false);
    let frames = named(&entries, &["a (body) 0.ase", "a (body) 1.ase", "a (hat) 0.ase", "a (hat) 1.ase"]);
    let meta = json!({"layers": [{"name": "body"}, {"name": "hat"}], "frameTags": [{"name": "idle", "from": 0, "to": 1}]});
    let studio = Studio::new();
    studio
        .draw("a.png", image)
        .draw("a.json", json!({"frames": frames, "meta": meta}).to_string())
        .import("", &[]);
    let mut dressed = figures([1, 2]);
    dressed.iter_mut().for_each(|figure| imageops::overlay(figure, &hat, 0, 0));
    assert_same(&studio.render("hero", "idle"), &dressed);
}
