use crate::support::{HEAVY, HEAVY_PATH, scratch_game, write};
use kumite_runtime::pack::{self, Pack, PackError};
use kumite_runtime::{GameFolder, Loader};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

const HEADER: usize = 28;

fn pack_of(game: &Path) -> Arc<Pack> {
    kumite::export::pack(&Loader::open(game).unwrap()).unwrap()
}

/// A pack with a true header, whatever follows it.
fn sealed(body: &[u8]) -> Vec<u8> {
    let (length, hash) = ((HEADER + body.len()) as u64, xxhash_rust::xxh3::xxh3_64(body));
    [b"KUMITE\r\n", &1u32.to_le_bytes()[..], &length.to_le_bytes(), &hash.to_le_bytes(), body].concat()
}

fn empty_file(path: &str) -> Vec<u8> {
    [&[path.len() as u8], path.as_bytes(), &[0]].concat()
}

fn refusal(bytes: &[u8]) -> String {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), pack::FILE_NAME, bytes);
    let message =
        Loader::open(&folder.path().join(pack::FILE_NAME)).err().expect("it was opened").to_string();
    assert!(message.contains(pack::FILE_NAME), "{message}");
    message
}

#[test]
fn a_pack_plays_the_same_game_as_its_folder() {
    let game = scratch_game();
    write(game.path(), "elsewhere.kumite", pack_of(game.path()).bytes());
    let [folder, packed] =
        ["", "elsewhere.kumite"].map(|path| Loader::open(&game.path().join(path)).unwrap());
    assert!(packed.folder().is_pack() && !folder.folder().is_pack());
    assert!(packed.check_assets().is_empty() && packed.game().errors().count() == 0);
    for id in folder.game().roster().map(|fighter| fighter.id.as_str()) {
        for stage in folder.game().stages.keys() {
            let [a, b] = [&folder, &packed].map(|it| it.game().versus([id; 2], Some(stage)).unwrap());
            assert_eq!(a.fingerprint(), b.fingerprint());
        }
    }
    assert!(packed.folder().locate("game.toml").is_err() && packed.folder().read("../game.toml").is_err());
    assert!(kumite::document::Document::open(packed.folder().root()).is_err());
}

#[test]
fn a_pack_is_the_same_whatever_the_order_times_line_ends_and_accents_on_disk() {
    let (game, other) = (scratch_game(), tempfile::tempdir().unwrap());
    write(game.path(), "characters/ren\u{e9}e/fighter.toml", "format = 1\nextends = \"kai\"\n");
    let folder = GameFolder::open(game.path()).unwrap();
    for path in folder.files_below("").collect::<BTreeSet<_>>().iter().rev() {
        let mut bytes = folder.read(path).unwrap();
        if path.ends_with(".toml") {
            bytes =
                format!("\u{feff}{}", String::from_utf8(bytes).unwrap().replace('\n', "\r\n")).into_bytes();
        }
        let path = path.replace('\u{e9}', "e\u{301}");
        write(other.path(), &path, bytes);
        File::options().write(true).open(other.path().join(path)).unwrap().set_modified(UNIX_EPOCH).unwrap();
    }
    assert!(pack_of(game.path()).bytes() == pack_of(other.path()).bytes());
    write(other.path(), HEAVY_PATH, HEAVY.replace("damage = 80", "damage = 81"));
    assert!(pack_of(game.path()).bytes() != pack_of(other.path()).bytes());
}

#[test]
fn a_pack_has_all_that_the_game_uses_and_nothing_else() {
    let game = scratch_game();
    let (clean, picture) =
        (pack_of(game.path()), fs::read(game.path().join("characters/common/sprites/walk.png")));
    // The starter game has no spare text, so a new kind of file that is left out shows here.
    for (path, _) in Loader::open(game.path()).unwrap().sources().iter() {
        assert!(clean.file(path).is_some() || path.ends_with(".png"), "{path} is left out");
    }
    write(game.path(), "characters/kai/sprites/sketch.png", picture.unwrap());
    for path in [
        "characters/kai/art.aseprite",
        "characters/kai/notes.toml",
        "characters/kai/old/jab.toml",
        "characters/unfinished/moves/jab.toml",
        "stages/dojo/stage copy.toml",
        "secrets.toml",
        ".git/config",
    ] {
        write(game.path(), path, HEAVY);
    }
    assert!(pack_of(game.path()).bytes() == clean.bytes());
}

#[test]
fn a_pack_has_the_font_that_the_game_names() {
    let (game, fonts) = (scratch_game(), egui::FontDefinitions::default().font_data);
    let font = fonts["Hack"].bytes();
    ["fonts/Title.ttf", "fonts/spare.ttf"].into_iter().for_each(|path| write(game.path(), path, font));
    write(game.path(), "screens.toml", "format = 1\nfont = 'fonts\\title.TTF'\n");
    let pack = pack_of(game.path());
    assert!(pack.file("fonts/Title.ttf") == Some(font) && pack.file("fonts/spare.ttf").is_none());
}

#[test]
fn each_kind_of_bad_pack_says_what_is_wrong() {
    let good = pack_of(scratch_game().path()).bytes().to_vec();
    let changed = |at: usize, to: u8| [&good[..at], &[to], &good[at + 1..]].concat();
    let huge_text =
        [&empty_file("game.toml")[..10], &[0x81, 0x80, 0x80, 2], &vec![b' '; (4 << 20) + 1]].concat();
    let crowd: Vec<u8> = (0..200_001).flat_map(|number| empty_file(&number.to_string())).collect();
    for (bytes, says) in [
        (Vec::new(), "cut short"),
        (good[..20].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..], b"!"].concat(), "damaged"),
        (changed(good.len() / 2, !good[good.len() / 2]), "damaged"),
        (changed(8, 2), "format 2"),
        (b"<html>Not found</html>".to_vec(), "not a game's pack"),
        // A file that claims to be an exabyte long.
        (sealed(&[&[1, b'a'][..], &[0xff; 8], &[0x0f]].concat()), "damaged"),
        (sealed(&empty_file("a.png").repeat(2)), "damaged"),
        (sealed(&huge_text), "limit of 4 MiB"),
        (sealed(&crowd), "more than 200000 files"),
    ] {
        let message = refusal(&bytes);
        assert!(message.contains(says), "{says}: {message}");
    }
    for path in ["../a.png", "a/../../b.png", "/etc/a.png", "C:/a.png", "..\\a.png", "a//b.png", ""] {
        assert!(refusal(&sealed(&empty_file(path))).contains("not a plain path"), "{path}");
    }
}

#[test]
fn an_oversized_pack_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "huge", sealed(&[]));
    File::options().write(true).open(folder.path().join("huge")).unwrap().set_len(1 << 36).unwrap();
    assert!(matches!(Pack::open(&folder.path().join("huge")), Err(PackError::TooLarge)));
}

#[test]
fn no_damage_goes_unnoticed_and_none_under_a_true_header_crashes() {
    let (whole, mut random) = (pack_of(scratch_game().path()), fastrand::Rng::with_seed(6));
    let few = whole.paths().filter(|path| !path.starts_with("characters/") && !path.ends_with(".ogg"));
    let few =
        few.filter_map(|path| Some((path.into(), whole.file(path).filter(|it| it.len() < 30_000)?.into())));
    let (good, mut opened) = (Pack::of(&few.collect()).unwrap().bytes().to_vec(), 0);
    let cases = std::env::var("KUMITE_FUZZ_CASES").map_or(300, |count| count.parse().unwrap());
    for _ in 0..cases {
        let mut bytes = good.clone();
        // Half of the time in the header or the first path, where a byte matters most.
        let end = if random.bool() { 48 } else { bytes.len() };
        let at = random.usize(..end);
        match random.u8(..4) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, random.u8(..)),
            2 => drop(bytes.remove(at)),
            _ => bytes[at] ^= random.u8(1..),
        }
        let resealed = sealed(bytes.get(HEADER..).unwrap_or_default());
        assert!(Pack::from_bytes(bytes).is_err());
        if let Ok(pack) = Pack::from_bytes(resealed) {
            Loader::of(GameFolder::of_pack("fuzz".as_ref(), pack)).unwrap().check_assets();
            opened += 1;
        }
    }
    assert!((cases / 10..cases * 9 / 10).contains(&opened), "{opened}");
}
