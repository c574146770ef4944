//! Files past the stated limits are refused by name, within a cap on memory.

use crate::support::program::{Ran, capped};
use crate::support::{HEAVY_PATH, scratch_game, write};
use kumite_engine::limits;

/// Far less than any of these files would take if it were believed.
const CAP_MIB: u32 = 600;

/// A PNG file that claims this size, and has almost no data.
fn claiming(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, side, side).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    bytes
}

/// A WAV file of this many samples, a byte each.
fn silence(samples: u32) -> Vec<u8> {
    let format = [16, 1 << 16 | 1, 8_000, 8_000, 8 << 16 | 1].map(u32::to_le_bytes).concat();
    let sizes = [samples + 36, samples].map(u32::to_le_bytes);
    [b"RIFF", &sizes[0][..], b"WAVEfmt ", &format, b"data", &sizes[1], &vec![128; samples as usize]].concat()
}

#[test]
fn each_limit_is_named_and_memory_stays_under_a_cap() {
    let frames = |count: usize, more: &str| {
        format!("frames = [{}]\n", format!("{{ ticks = 1{more} }},").repeat(count))
    };
    let boxes = format!(", hurt = [{}]", "[0, 0, 1, 1],".repeat(100_000));
    let deep = format!("requires = \"{}1{}\"\n{}", "(".repeat(200), ")".repeat(200), frames(1, ""));
    let heir = |at: usize| {
        (format!("characters/h{at}/fighter.toml"), format!("format = 1\nextends = \"h{}\"\n", at + 1).into())
    };
    let root = ("characters/h40/fighter.toml".into(), "format = 1\nextends = \"common\"\n".into());
    let one = |path: &str, bytes: Vec<u8>| vec![(path.to_owned(), bytes)];
    let cases = [
        (one(HEAVY_PATH, vec![b'#'; limits::TEXT_BYTES as usize + 1]), limits::TEXT_BYTES as usize >> 20),
        (one("characters/kai/sprites/portrait.png", claiming(60_000)), limits::IMAGE_SIDE as usize),
        (
            one("stages/dojo/music.ogg", silence(3 * limits::SOUND_SAMPLES as u32)),
            limits::SOUND_SAMPLES as usize,
        ),
        (one(HEAVY_PATH, frames(50_000, "").into()), limits::FRAMES),
        (one(HEAVY_PATH, frames(1, &boxes).into()), limits::BOXES),
        (one(HEAVY_PATH, deep.into()), limits::EXPRESSION_DEPTH),
        ((0..40).map(heir).chain([root]).collect(), limits::INHERITANCE_DEPTH - 1),
        (
            Vec::from_iter(
                (0..5_000).map(|at| (format!("characters/probe/moves/m{at}.toml"), frames(1, "").into())),
            ),
            limits::MOVES,
        ),
    ];
    for (files, limit) in cases {
        let game = scratch_game();
        files.iter().for_each(|(path, bytes)| write(game.path(), path, bytes));
        let Ran { status, messages, .. } = Ran::of(capped(CAP_MIB, game.path()).args(["check", "."]));
        let errors = Vec::from_iter(messages.lines().filter(|line| line.starts_with("error")));
        assert_eq!(status, 1, "{}: {errors:?}", files[0].0);
        assert!(errors.iter().any(|line| line.contains(&format!(" {limit}"))), "{limit}: {errors:?}");
    }
}
