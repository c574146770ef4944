//! Real artists' files, against figures that were worked out from them by other means.

use crate::art::*;
use crate::sample_files::find_sample;
use crate::studio::*;
use image::{RgbaImage, imageops};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Each set with its cell and the number of frames in each of its animations as a folder.
const SHEETS: [(&str, [u32; 2], &[usize]); 7] = [
    ("strips-martial-hero", [200, 200], &[6, 6, 6, 2, 8, 2, 8, 4, 4]),
    ("strips-martial-hero-2", [200, 200], &[4, 4, 7, 2, 4, 2, 8, 3]),
    ("grid-fantasy-warrior", [162, 162], &[7, 7, 8, 7, 3, 10, 3, 8, 3]),
    ("grid-evil-wizard", [250, 250], &[8, 8, 7, 2, 8, 2, 8, 3]),
    ("frames-brawler-girl/Spritesheets/Brawler Girl", [96, 63], &[5, 2, 4, 3, 4, 3, 5, 3, 10]),
    ("magenta-goblin", [128, 128], &[48; 8]),
    ("footsies", [60, 50], &[5, 5, 8, 5, 7, 6, 4, 2, 4, 8, 6, 5, 2, 2, 8]),
];

fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let all =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|it| it.into_path());
    all.filter(|path| path.extension().is_some_and(|it| extensions.iter().any(|wanted| it == *wanted)))
        .collect()
}

fn open(path: &Path) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

/// The cells that have art, row by row.
fn cells(path: &Path, [width, height]: [u32; 2]) -> Vec<RgbaImage> {
    let mut sheet = open(path);
    sheet.pixels_mut().filter(|pixel| pixel.0 == [255, 0, 255, 255]).for_each(|pixel| pixel[3] = 0);
    let places = (0..sheet.height() / height).flat_map(|y| (0..sheet.width() / width).map(move |x| (x, y)));
    let cut =
        places.map(|(x, y)| imageops::crop_imm(&sheet, x * width, y * height, width, height).to_image());
    cut.filter(|cell| cell.pixels().any(|pixel| pixel[3] > 0)).collect()
}

fn lengths(report: &Value) -> Vec<usize> {
    report["animations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["frames"].as_u64().unwrap() as usize)
        .collect()
}

/// Imports a source into a game of its own, and renders every animation in turn.
fn rendered(source: &Path, options: &[&str]) -> (Studio, Value, Vec<RgbaImage>) {
    let studio = Studio::new();
    let report = studio.import_from(source, "hero", options);
    studio.check();
    let moves = report["animations"].as_array().unwrap().iter().map(|it| it["move"].as_str().unwrap());
    let frames = moves.flat_map(|id| studio.render("hero", id)).collect();
    (studio, report, frames)
}

/// The art box, the number of visible pixels, and the CRC-32 of the alphas.
fn figures_of(image: &RgbaImage) -> ([u32; 4], usize, u32) {
    let crc = image.pixels().fold(!0, |crc, pixel| {
        (0..8).fold(crc ^ u32::from(pixel[3]), |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1)))
    });
    (art_box(image), image.pixels().filter(|pixel| pixel[3] > 0).count(), !crc)
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn folders_of_sheets_have_their_cells_frames_and_facing() {
    for (set, [width, height], frames) in SHEETS {
        let folder = find_sample(set);
        let studio = Studio::new();
        let report = studio.import_from(&folder, "hero", &[]);
        studio.check();
        assert_eq!(lengths(&report), frames, "{set}");
        assert_has(&report["said"], &format!("--cell {width}x{height} "));
        assert_has(&report["said"], if set.ends_with("hero-2") { "--faces left" } else { "--faces right" });
    }
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn each_sheet_alone_renders_pixel_for_pixel() {
    for (set, cell, _) in SHEETS {
        let folder = find_sample(set);
        for path in files(&folder, &["png"]) {
            eprintln!("{}", path.display());
            let (_, report, frames) = rendered(&path, &["--faces", "right"]);
            assert_same(&frames, &cells(&path, cell));
            match path.file_stem().unwrap().to_str().unwrap() {
                "warrior" => assert_eq!(lengths(&report), [10, 8, 1, 7, 7, 3, 7]),
                "wizard" => assert_eq!(lengths(&report), [8, 8, 2, 8, 8, 3, 7]),
                "goblin" => assert_eq!(art_box(&frames[0]), [42, 68, 78, 100]),
                _ => assert_eq!(lengths(&report).len(), 1),
            }
        }
    }
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn the_brawler_is_the_same_in_each_of_her_forms() {
    let set = find_sample("frames-brawler-girl");
    for form in ["", "Sprites", "Spritesheets", "Aseprite/BarwlerGirl-1.ase"] {
        let studio = Studio::new();
        let report = studio.import_from(&set.join(form), "hero", &[]);
        studio.check();
        assert_eq!(lengths(&report).len(), 9, "{form}");
        for animation in report["animations"].as_array().unwrap() {
            let name = animation["name"].as_str().unwrap().to_lowercase().replace('-', "_");
            let strip = cells(&set.join(format!("Spritesheets/Brawler Girl/{name}.png")), [96, 63]);
            assert_same(&studio.render("hero", animation["move"].as_str().unwrap()), &strip);
        }
        if form.ends_with("ase") {
            assert_eq!(each(&studio.show("hero"), "dive_kick", "ticks"), json!([9, 3, 6, 3, 30]));
        }
    }
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn aseprite_files_match_their_reference_renderings() {
    let set = find_sample("aseprite-binary-asefile");
    let mut compared = 0;
    for path in files(&set, &["aseprite"]) {
        let (name, (studio, report, mut frames)) =
            (path.file_stem().unwrap().to_str().unwrap(), rendered(&path, &[]));
        match name {
            // Its tags are frames 0 to 1, 1 to 3, and 3.
            "layers_and_tags" => frames = [0, 1, 3, 4].map(|index| frames[index].clone()).into(),
            "slice" => assert_eq!(studio.show("hero")["sheets"]["idle"]["origin"], json!([7, 7])),
            "user_data" => assert_eq!(counts(&report), ["Tag 0 2", "Tag 1 2", "Tag 2 2"]),
            _ => {}
        }
        let numbered =
            frames.iter().zip(1..).map(|(frame, number)| (frame, format!("{name}_{number:02}.png")));
        for (frame, file) in numbered.chain([(&frames[0], format!("{name}.png"))]) {
            if set.join(&file).exists() {
                assert!(*frame == cleared(&open(&set.join(&file))), "{file}");
                compared += 1;
            }
        }
    }
    assert_eq!(compared, files(&set, &["png"]).len());
    for path in files(&set, &["png"]) {
        assert_same(&rendered(&path, &[]).2, &[open(&path)]);
    }
    rendered(&set, &[]);
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn atlases_restore_their_frames() {
    // A file, the lengths of its animations, and figures for frames by their places among them all.
    type Figures = (usize, [u32; 4], usize, u32);
    let cases: [(&str, &[usize], &[Figures]); 6] = [
        (
            "aseprite-json-deliveryman/16x16Deliveryman.json",
            &[2, 4],
            &[(0, [0, 0, 16, 16], 196, 0xa45c_f039)],
        ),
        ("aseprite-json-trimmed/bar_animated.json", &[12; 3], &[(0, [16, 16, 80, 32], 1024, 0xaeb9_03f4)]),
        ("aseprite-json-trimmed/people_slices.json", &[3, 3, 1], &[(0, [16, 1, 26, 16], 114, 0x6e0d_28a8)]),
        ("aseprite-json-trimmed-hash/player.json", &[3; 6], &[(0, [17, 8, 25, 19], 88, 0xff31_d28a)]),
        (
            "texturepacker-zombie/zombie-atlas.json",
            &[11, 8, 10, 7, 6],
            &[(0, [52, 113, 79, 144], 555, 0x1c7c_2577)],
        ),
        (
            "texturepacker-rotated/building1.json",
            &[4, 1],
            &[
                (0, [3, 3, 29, 30], 390, 0xb258_cc6e),
                (2, [2, 3, 30, 30], 389, 0x0bf2_5320),
                (3, [2, 4, 30, 29], 384, 0xa6ef_1298),
                (4, [0, 0, 95, 115], 6606, 0x66fb_db24),
            ],
        ),
    ];
    for (file, expected, figures) in cases {
        let path = find_sample(file);
        let (_, report, frames) = rendered(&path, &[]);
        assert_eq!(lengths(&report), expected, "{file}");
        for &(index, art, visible, crc) in figures {
            assert_eq!(figures_of(&frames[index]), (art, visible, crc), "{file}");
        }
        let studio = Studio::new();
        studio.import_from(path.parent().unwrap(), "folder", &[]);
        for (image, index) in files(path.parent().unwrap(), &["png"]).iter().zip(0..) {
            studio.import_from(image, &format!("image{index}"), &[]);
        }
        studio.check();
        if file.contains("Delivery") || file.contains("bar_") {
            assert_same(&rendered(&path.with_extension("aseprite"), &[]).2, &frames);
        }
    }
}
