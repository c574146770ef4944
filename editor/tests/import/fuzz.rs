//! Seeded mutations of sound files. Each must be refused, or make a fighter that compiles.
//!
//! `KUMITE_FUZZ_SECONDS` makes each test run for that long, from a seed that it prints.

use crate::art::*;
use crate::ase_file::*;
use crate::atlases::{from_aseprite, named, pack};
use crate::studio::Studio;
use fastrand::Rng;
use image::{Rgba, RgbaImage};
use kumite::import::plan::Plan;
use kumite::import::write::Writer;
use kumite::import::{Target, install, read};
use kumite::progress::Progress;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

fn fuzz(studio: &Studio, file: &str, mutant: impl Fn(&mut Rng) -> Vec<u8>) {
    let seconds =
        std::env::var("KUMITE_FUZZ_SECONDS").ok().map(|it| Duration::from_secs(it.parse().unwrap()));
    let usual = if seconds.is_some() { fastrand::u64(..) } else { 1 };
    let seed = std::env::var("KUMITE_FUZZ_SEED").map_or(usual, |it| it.parse().unwrap());
    eprintln!("{file}: seed {seed}");
    let game = Target::of(&kumite_runtime::Loader::open(&studio.game()).unwrap());
    let (mut random, began, mut slowest) = (Rng::with_seed(seed), Instant::now(), Duration::ZERO);
    let (mut runs, mut accepted) = (0, 0);
    while seconds.map_or(runs < 400, |it| began.elapsed() < it) {
        runs += 1;
        let started = Instant::now();
        studio.draw(file, mutant(&mut random));
        let made =
            read::read(&studio.art(file), Default::default(), &Progress::hidden()).and_then(|artwork| {
                let plan = Plan::new(&artwork, &Default::default())?;
                Writer::new(&artwork, &plan, &game.compiled, None)?.fighter(&Progress::hidden())
            });
        accepted += usize::from(made.is_ok());
        // Compiling takes far longer than reading, so only some are.
        if let Some(imported) = made.ok().filter(|_| accepted % 16 == 0) {
            let proof = install::prove(&game.sources, "characters/hero", &imported.files);
            proof.unwrap_or_else(|error| panic!("run {runs}: {error:#}"));
        }
        slowest = slowest.max(started.elapsed());
    }
    eprintln!("{file}: {runs} runs, {accepted} accepted, the slowest in {slowest:?}");
    assert!(accepted > 0 && accepted < runs, "the mutations are too wild or too tame");
}

fn mutate_bytes(random: &mut Rng, sound: &[u8]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        match random.u8(..16) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, random.u8(..)),
            2..6 => bytes[at..].iter_mut().take(random.usize(1..5)).for_each(|byte| *byte = 255),
            6..10 => bytes[at] = random.u8(..20),
            10..13 => bytes[at] ^= 1 << random.u8(..8),
            _ => bytes[at] = random.u8(..),
        }
    }
    bytes
}

fn mutate_json(random: &mut Rng, value: &mut Value) {
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(keys) => keys.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = random.choice(children).filter(|_| random.u8(..20) > 0) {
        return mutate_json(random, child);
    }
    let numbers =
        [0, 1, 2, -1, -40, 4_000, 16_000, 32_767, -32_768, i32::MAX.into(), i32::MIN.into(), i64::MAX];
    let texts = [
        "",
        "idle",
        "attack",
        "hurt",
        "push",
        "origin",
        "../a.png",
        "9",
        "pingpong_reverse",
        "\"\n:é0",
        "con",
    ];
    *value = match (&*value, random.u8(..10)) {
        (_, 0) => random.choice([json!(null), json!([]), json!({}), json!(1e30), json!(0.3)]).unwrap(),
        (Value::Bool(on), _) => json!(!on),
        (Value::String(_), _) => json!(random.choice(texts)),
        (_, 1..5) => json!(random.u8(..50)),
        _ => json!(random.choice(numbers)),
    };
}

#[test]
fn aseprite_files() {
    let seeds = [(32, 4), (16, 2), (8, 1)].map(|(depth, size)| {
        let pixels: Vec<u8> =
            (0..6 * size).map(|byte: u8| if size == 1 { byte % 3 } else { byte * 11 }).collect();
        let mut first = vec![palette(&[[0; 4], [9, 9, 200, 255], [200, 9, 9, 128]])];
        first.extend([
            layer(VISIBLE, GROUP, 0),
            layer(VISIBLE, 0, 1),
            blending_layer(VISIBLE, 0, 1, 12),
            layer(VISIBLE, 2, 0),
        ]);
        if depth == 32 {
            first.extend([
                tileset(&[RgbaImage::from_pixel(2, 2, Rgba([9, 99, 9, 200]))]),
                Cel::on(3).tiles(&[0, 1 << 29]),
            ]);
        }
        first.extend([Cel::on(1).packed([2, 3], &pixels), Cel::on(2).raw([3, 2], &pixels)]);
        first.push(tags(&[("idle", [0, 1], 2, 0), ("jab", [1, 1], 1, 2)]));
        first.extend([
            slice("attack", &[[1, 0, 0, 2, 2]], None),
            slice("hurt", &[[0, 0, 0, 3, 3]], Some([1, 3])),
        ]);
        file([6, 6], depth, &[(100, first), (50, vec![Cel::on(1).linked(0)])])
    });
    fuzz(&Studio::new(), "a.ase", |random| {
        let sound = random.choice(&seeds).unwrap();
        mutate_bytes(random, sound)
    });
}

#[test]
fn atlases() {
    let (studio, (image, tagged)) = (Studio::new(), from_aseprite());
    let (turned, mut entries) = pack(&attack(), true);
    entries.iter_mut().for_each(|entry| entry["pivot"] = json!({"x": 0.4, "y": 0.9}));
    let frames = named(&entries, &["idle_1.png", "idle_2.png", "hit"]);
    let listed = json!({"frames": frames, "animations": {"run": ["hit"]}, "meta": {"image": "b.png"}});
    studio.draw("a.png", image).draw("b.png", turned);
    fuzz(&studio, "a.json", |random| {
        let mut atlas = random.choice([&tagged, &listed]).unwrap().clone();
        (0..random.u8(1..4)).for_each(|_| mutate_json(random, &mut atlas));
        let text = atlas.to_string().into_bytes();
        if random.u8(..10) == 0 { mutate_bytes(random, &text) } else { text }
    });
}

#[test]
fn sheets() {
    fuzz(&Studio::new(), "a.png", |random| {
        let [width, height] = [0; 2].map(|_| random.u32(1..20) * random.u32(1..7));
        let back = random.choice([[0; 4], [0; 4], [255, 0, 255, 255], [9, 9, 9, 255]]).unwrap();
        let mut image = RgbaImage::from_pixel(width, height, Rgba(back));
        for _ in 0..random.u8(..8) {
            let area = [random.u32(..width), random.u32(..height), random.u32(1..24), random.u32(1..24)];
            let (color, step) = ([random.u8(..), 9, 9, random.choice([1, 255]).unwrap()], random.u32(1..40));
            (0..random.u32(1..5))
                .for_each(|copy| fill(&mut image, [area[0] + copy * step, area[1], area[2], area[3]], color));
        }
        if random.u8(..10) == 0 { mutate_bytes(random, &png(&image)) } else { png(&image) }
    });
}
