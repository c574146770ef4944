use crate::{JAB, JAB_PATH, scratch_game, write};
use kumite_runtime::Loader;
use std::path::Path;

fn fingerprint(game: &Path) -> u64 {
    let loader = Loader::open(game).unwrap();
    assert_eq!(loader.game().diagnostics.first().map(ToString::to_string), None);
    loader.game().versus(["probe"; 2], None).unwrap().fingerprint()
}

fn first_error(game: &Path) -> String {
    Loader::open(game).unwrap().game().errors().next().unwrap().to_string()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let game = scratch_game();
    let clean = fingerprint(game.path());
    let marked = format!("\u{feff}# 重拳\n{JAB}").replace('\n', "\r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for saved in [
        marked.clone().into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        JAB.replace("5A", " ５ａ ").into_bytes(),
    ] {
        write(game.path(), JAB_PATH, saved);
        assert_eq!(fingerprint(game.path()), clean);
    }
    std::fs::rename(game.path().join(JAB_PATH), game.path().join("characters/probe/moves/jab.TOML")).unwrap();
    std::fs::rename(game.path().join("characters"), game.path().join("Characters")).unwrap();
    write(game.path(), "Characters/probe/moves/._jab.toml", [0, 5, 22, 7, 0xff]);
    assert_eq!(fingerprint(game.path()), clean);
}

#[test]
fn a_legacy_encoding_is_refused_with_its_line() {
    let game = scratch_game();
    write(game.path(), JAB_PATH, [JAB.as_bytes(), b"# caf\xe9\n"].concat());
    let error = first_error(game.path());
    assert!(error.contains(JAB_PATH) && error.contains("line 9 is not UTF-8"), "{error}");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let game = scratch_game();
    std::fs::File::create(game.path().join(JAB_PATH)).unwrap().set_len(1 << 33).unwrap();
    assert!(first_error(game.path()).contains("limit of 4 MiB"));
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_out_of_the_game() {
    let (game, outside) = (scratch_game(), tempfile::tempdir().unwrap());
    write(outside.path(), "secret.toml", "password = 1");
    std::os::unix::fs::symlink(
        outside.path().join("secret.toml"),
        game.path().join("characters/probe/moves/link.toml"),
    )
    .unwrap();
    std::os::unix::fs::symlink(outside.path(), game.path().join("characters/elsewhere")).unwrap();
    let error = first_error(game.path());
    assert!(error.contains("outside the game's folder") && !error.contains("password"), "{error}");
    let loader = Loader::open(game.path()).unwrap();
    assert!(loader.folder().locate("characters/elsewhere/new.toml").is_err());
    assert!(loader.sources().iter().all(|(path, _)| !path.contains("secret")));
}

#[test]
fn an_image_that_is_cut_short_is_found_by_the_check() {
    let game = scratch_game();
    let path = "characters/common/sprites/walk.png";
    write(game.path(), path, &std::fs::read(game.path().join(path)).unwrap()[..1200]);
    let loader = Loader::open(game.path()).unwrap();
    let found: Vec<String> =
        loader.check_assets().iter().chain(loader.game().errors()).map(ToString::to_string).collect();
    assert!(found.len() == 1 && found[0].contains(path), "{found:?}");
}
