//! Seeded mutations of good files. `KUMITE_FUZZ_SECONDS` makes each test run for that long instead,
//! and `KUMITE_FUZZ_SEED` starts it elsewhere.
//!
//! A file may be refused, but nothing may panic, and whatever is accepted must compile without a word.

use crate::packing::{self, Stored, sprite};
use crate::scratch::starter;
use crate::tester;
use fastrand::Rng;
use kumite::import::mugen::formats::{air, command, sff, snd, text};
use kumite::import::mugen::import;
use kumite::progress::Progress;
use kumite_engine::{Compiler, Source};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

const NUMBERS: [&str; 12] =
    ["0", "-1", "1", "2", "3", "200", "300", "1000", "65536", "2147483647", "-1e30", ".00001"];
const WORDS: &str = "( ) [ ] , = != && || ! - * / % \" ~ $ + ; time animtime animelem animelemtime(2) ctrl stateno \
    prevstateno movecontact var(3) random power ifelse( command=\"x\" vel pos y \u{e9} \r \n Loopstart Clsn1: persistent=0\n";

fn mutate_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    // Headers and tables are where a change does most.
    let at = rng.usize(..if rng.clone().bool() { bytes.len() } else { bytes.len().min(900) });
    match rng.u8(..12) {
        0 => bytes.truncate(at.max(1)),
        1 => bytes.insert(at, rng.u8(..)),
        2..5 => bytes[at..].iter_mut().take(rng.usize(1..5)).for_each(|byte| *byte = [0, 0xff][at % 2]),
        5..8 => bytes[at] ^= 1 << rng.u8(..8),
        _ => bytes[at] = rng.u8(..),
    }
}

fn mutate_text(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let mut lines: Vec<String> = String::from_utf8_lossy(bytes).split('\n').map(Into::into).collect();
    let (at, other) = (rng.usize(..lines.len()), lines[rng.usize(..lines.len())].clone());
    let line = lines[at].clone();
    let place = line.floor_char_boundary(rng.usize(..=line.len()));
    let (before, after) = line.split_at(place);
    let digits = |letter: char| letter.is_ascii_digit();
    lines[at] = match rng.u8(..10) {
        0 => String::new(),
        1 | 2 => format!("{other}\n{line}"),
        3 => format!("{}={}", line.split('=').next().unwrap(), other.split_once('=').unwrap_or_default().1),
        4 => format!("{before}{}{after}", rng.choice(Vec::from_iter(WORDS.split(' '))).unwrap()),
        5 => format!(
            "{line} {} {}",
            rng.choice(["&&", "||", "*", "%", "+"]).unwrap(),
            other.split_once('=').unwrap_or_default().1
        ),
        6 => return mutate_bytes(bytes, rng),
        _ => {
            let (before, after) = line.split_at(after.find(digits).map_or(line.len(), |found| place + found));
            format!("{before}{}{}", rng.choice(NUMBERS).unwrap(), after.trim_start_matches(digits))
        }
    };
    *bytes = (lines.join("\n") + " ").into();
}

/// `accepts` says whether the file was taken.
fn fuzz(
    name: &str,
    runs: u64,
    good: &[u8],
    mutate: fn(&mut Vec<u8>, &mut Rng),
    mut accepts: impl FnMut(&[u8]) -> bool,
) {
    let seconds =
        std::env::var("KUMITE_FUZZ_SECONDS").ok().map(|it| Duration::from_secs(it.parse().unwrap()));
    let mut slowest = Duration::ZERO;
    let (start, mut seed, mut accepted, mut failed) = (Instant::now(), 0, 0, Vec::new());
    let first: u64 = std::env::var("KUMITE_FUZZ_SEED").map_or(0, |it| it.parse().unwrap());
    assert!(accepts(good));
    while seconds.map_or(seed < runs, |seconds| start.elapsed() < seconds) && failed.len() < 5 {
        let (mut rng, mut bytes) = (Rng::with_seed(first + seed), good.to_vec());
        for _ in 0..1 << rng.u8(..5) {
            mutate(&mut bytes, &mut rng);
        }
        let began = Instant::now();
        match catch_unwind(AssertUnwindSafe(|| accepts(&bytes))) {
            Ok(taken) => accepted += u64::from(taken),
            Err(_) => failed.push(first + seed),
        }
        (seed, slowest) = (seed + 1, slowest.max(began.elapsed()));
    }
    println!("{name}: {seed} runs, {accepted} accepted, the slowest in {slowest:?}");
    assert!(failed.is_empty() && accepted > 0, "{name} fails with the seeds {failed:?}");
}

fn file(name: &str) -> Vec<u8> {
    tester::files().into_iter().find(|file| file.0 == name).unwrap().1
}

fn unpacks(bytes: &[u8]) -> bool {
    let whole = |sprite: &sff::Sprite| {
        let size = sprite.area() * if sprite.palette.is_some() { 1 } else { 4 };
        sprite.pixels().inspect(|pixels| assert_eq!(pixels.len(), size)).is_ok()
    };
    sff::parse(bytes).is_ok_and(|sff| sff.sprites.iter().filter(|it| whole(it)).count() == sff.sprites.len())
}

/// Imports the tester with one file mutated, and compiles the result beside the shared moves.
fn fuzz_character(name: &'static str, mutate: fn(&mut Vec<u8>, &mut Rng)) {
    let ((_game, loader), source, mut compiler) =
        (starter(), tester::folder(&tester::files()), Compiler::default());
    fuzz(name, 25, &file(name), mutate, |bytes| {
        std::fs::write(source.path().join(name), bytes).unwrap();
        let Ok(imported) = import(source.path(), loader.game(), &Progress::hidden()) else { return false };
        let mut sources = loader.sources().clone();
        for (path, bytes) in &imported.files {
            let source = match kumite_runtime::images::size(std::io::Cursor::new(bytes)) {
                Ok([width, height]) => Source::Image { width, height },
                Err(_) if path.ends_with(".wav") => Source::Sound,
                Err(_) => Source::Text(str::from_utf8(bytes).unwrap().into()),
            };
            sources.insert(&format!("characters/guest/{path}"), source);
        }
        let said: String = compiler.compile(&sources).diagnostics.iter().map(ToString::to_string).collect();
        assert!(said.is_empty(), "{said}");
        true
    });
}

#[test]
fn sff_version_1() {
    let sprites = [sprite(0, 0, Stored::Raw), sprite(0, 1, Stored::Link(0)), sprite(0, 2, Stored::Raw)];
    fuzz("sff 1", 500, &packing::sff1(&sprites), mutate_bytes, unpacks);
}

#[test]
fn sff_version_2() {
    let sprites = packing::ENCODINGS.into_iter().filter(|it| !matches!(it, Stored::Raw24 | Stored::Raw32));
    let sprites = Vec::from_iter(sprites.chain([Stored::Link(2)]).map(|stored| sprite(0, 0, stored)));
    fuzz("sff 2", 500, &packing::sff2(&sprites), mutate_bytes, unpacks);
}

#[test]
fn act() {
    fuzz("act", 200, &packing::act(0), mutate_bytes, |bytes| sff::parse_act(bytes).is_ok());
}

#[test]
fn sounds() {
    fuzz("snd", 500, &packing::snd(&vec![([1, 0], packing::wav()); 3]), mutate_bytes, |bytes| {
        snd::parse(bytes)
            .is_ok_and(|all| all.iter().all(|it| kumite_runtime::sound::decode(it.1.into()).is_ok()))
    });
}

#[test]
fn a_sound_that_claims_thousands_of_channels_is_refused() {
    let mut wav = packing::wav();
    (wav[23], wav[34]) = (0xff, 32);
    assert!(kumite_runtime::sound::decode(wav).is_err());
}

#[test]
fn actions_alone() {
    let parses = |bytes: &[u8]| air::parse("a.air", &text::decode(bytes), &mut Default::default()).is_ok();
    fuzz("air", 500, &file("tester.air"), mutate_text, parses);
}

#[test]
fn one_command() {
    let parses = |bytes: &[u8]| command::parse(&text::decode(bytes)).is_ok();
    fuzz("command", 2000, b"~30$B, /DF, >F, F, x+y, ~x+y", mutate_text, parses);
}

#[test]
fn whole_definition() {
    fuzz_character("tester.def", mutate_text);
}

#[test]
fn whole_actions() {
    fuzz_character("tester.air", mutate_text);
}

#[test]
fn whole_commands() {
    fuzz_character("tester.cmd", mutate_text);
}

#[test]
fn whole_sprites() {
    fuzz_character(tester::SPRITES, mutate_bytes);
}

#[test]
fn whole_states() {
    fuzz_character("tester.cns", mutate_text);
}
