//! Files that are cut short, lie or reach out are refused, by the real command and with little memory.

use crate::packing::{self, Sprite, Stored, sprite};
use crate::program::{Ran, capped};
use crate::scratch::starter;
use crate::tester::{self, Files, SPRITES, changed, reworded};
use std::path::Path;

/// Where the second version's table of sprites begins, in the files that the tests write.
const TABLE: usize = 576;

fn listing(game: &Path) -> Vec<(std::path::PathBuf, u64)> {
    let entries = walkdir::WalkDir::new(game).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|it| it.file_type().is_file())
        .map(|it| (it.path().into(), it.metadata().unwrap().len()))
        .collect()
}

fn assert_refused(source: &Path, wanted: &str) {
    let (game, _) = starter();
    let before = listing(game.path());
    let mut command = capped(1024, game.path());
    Ran::of(command.arg("import").arg(source).args(["--into", ".", "--as", "guest"])).assert(1, wanted);
    assert_eq!(listing(game.path()), before);
}

fn refused(files: Files, wanted: &str) {
    assert_refused(tester::folder(&files).path(), wanted);
}

fn patched(name: &str, at: usize, bytes: &[u8]) -> Files {
    changed(name, |file| file[at..at + bytes.len()].copy_from_slice(bytes))
}

fn version_1(change: impl FnOnce(&mut Vec<u8>)) -> Files {
    changed(SPRITES, |file| {
        *file =
            packing::sff1(&[sprite(0, 0, Stored::Raw), sprite(0, 1, Stored::Raw), sprite(0, 2, Stored::Raw)]);
        change(file);
    })
}

#[test]
fn files_that_are_cut_short() {
    refused(changed(SPRITES, |file| file.truncate(file.len() - 1)), "cut short");
    refused(changed(SPRITES, |file| file.truncate(30)), "cannot read `art/tester.sff`");
    refused(version_1(|file| file.truncate(file.len() - 1)), "sprite 0,2");
    refused(changed("tester.snd", |file| file.truncate(560)), "sound 1 of 2");
    refused(
        reworded("tester.air", "5031,20, 0,0, -1\n", "5031,20, 0"),
        "tester.air:46: this frame is cut short",
    );
    refused(
        [reworded("tester.def", "stcommon", "pal1 = a.act\n;"), vec![("a.act", vec![0; 700])]].concat(),
        "`a.act`",
    );
}

#[test]
fn files_that_lie_about_sizes() {
    refused(patched(SPRITES, 40, &[0xff; 4]), "claims 4294967295 sprites");
    refused(patched(SPRITES, TABLE + 4, &[0xff; 4]), "claims to be 65535 by 65535");
    refused(patched(SPRITES, TABLE + 20, &[0xff; 4]), "lie past the end");
    refused(
        patched(SPRITES, TABLE + 5 * 28 + 4, &[0, 16, 0, 16]),
        "sprite 5031,20: its data ends before its pixels do",
    );
    refused(patched(SPRITES, TABLE + 6 * 28 + 4, &[0, 1]), "its PNG is not the size");
    refused(version_1(|file| file[552..556].fill(0xfe)), "the limit is 4096 a side");
    refused(patched("tester.snd", 16, &[0xff; 4]), "claims 4294967295 sounds");
    refused(reworded("tester.def", "640, 480", "0, 0"), "`localcoord` is not a screen's size");
}

#[test]
fn small_files_that_stand_for_huge_ones() {
    let blank = Sprite { size: [4096, 4096], indices: vec![0; 1 << 24], ..sprite(0, 0, Stored::Rle5) };
    let links = (1..2000).map(|group| sprite(group, 0, Stored::Link(0)));
    refused(
        vec![("a.sff", packing::sff2(&Vec::from_iter([blank].into_iter().chain(links))))],
        "pixels, and the limit",
    );
    let empty: String = (0..3000).map(|number| format!("[Begin Action {number}]\n")).collect();
    refused(vec![("a.air", (empty + &"0,0,0,0,1\n".repeat(2000)).into())], "past the limit of 100000 frames");
    refused(changed("tester.cns", |file| file.extend(b"a\n".repeat(500_000))), "text is past the limit");
}

#[test]
fn links_that_go_in_circles() {
    let pair = [sprite(0, 0, Stored::Link(1)), sprite(0, 1, Stored::Link(0))];
    refused(vec![("a.sff", packing::sff2(&pair))], "does not come before it");
    refused(vec![("a.sff", packing::sff1(&pair))], "does not come before it");
    refused(version_1(|file| file[512..516].copy_from_slice(&512u32.to_le_bytes())), "turns back");
    refused(patched("tester.snd", 512, &512u32.to_le_bytes()), "turns back");
}

#[test]
fn paths_outside_the_folder() {
    for path in ["..\\other\\a.air", "/other/a.air", "C:\\other\\a.air", "art/../../a.air"] {
        refused(reworded("tester.def", "tester.air", path), &format!("tester.def:7: `{path}` is outside"));
    }
    refused(reworded("tester.def", "tester.air", "gone.air"), "tester.def:7: `gone.air` is missing");
    refused(vec![("stage.def", "[Info]\nname = \"A stage\"".into())], "is not a character");
}

#[cfg(unix)]
#[test]
fn links_to_files_outside_the_folder() {
    let (outside, source) = (tester::folder(&tester::files()), tester::folder(&tester::files()));
    std::fs::remove_file(source.path().join("tester.cns")).unwrap();
    std::os::unix::fs::symlink(outside.path().join("tester.cns"), source.path().join("tester.cns")).unwrap();
    assert_refused(&source.path().join("tester.def"), "leads outside the folder");
}
