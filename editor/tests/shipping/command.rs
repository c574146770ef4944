use crate::support::program::Ran;
use crate::support::{HEAVY, HEAVY_PATH, read, scratch_game, write};
use crate::{set, stand_in_players};
use kumite::export::file_name;
use std::fs::{self, File};
use std::io::Read;
use std::path::PathBuf;
use tempfile::TempDir;

/// A game, and a folder with players in it that exports go into.
struct Bench {
    game: TempDir,
    home: TempDir,
}

impl Bench {
    /// The name is TOML.
    fn named(name: &str) -> Self {
        let bench = Self { game: scratch_game(), home: tempfile::tempdir().unwrap() };
        set(bench.game.path(), "name", name);
        stand_in_players(bench.home.path());
        bench
    }

    fn out(&self, path: &str) -> PathBuf {
        self.home.path().join("out").join(path)
    }

    fn export(&self, target: &str, more: &[&str]) -> Ran {
        let more = [more, &["--players", self.home.path().to_str().unwrap()]].concat();
        crate::export(self.game.path(), target, &self.out(""), &more)
    }

    /// The names and modes in a zip, whose files must be the same as those in `folder`.
    fn zipped(&self, zip: &str, folder: &str) -> Vec<String> {
        let mut zip = zip::ZipArchive::new(File::open(self.out(zip)).unwrap()).unwrap();
        let describe = |index| {
            let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut bytes).unwrap();
            let name = file.name().unwrap().to_string();
            assert!(bytes == fs::read(self.out(folder).join(&name)).unwrap());
            format!("{name} {:o}", file.unix_mode().unwrap() & 0o777)
        };
        (0..if folder.is_empty() { 3 } else { 5 }).map(describe).collect()
    }
}

#[test]
fn each_target_gets_a_folder_and_a_zip_named_for_the_game() {
    let bench = Bench::named("'拳: <b>\"&'");
    assert_eq!(bench.export("linux,Windows,web", &[]).status, 0);
    for (target, program) in [("linux", "拳 b &"), ("windows", "拳 b &.exe")] {
        let files = [&format!("{program} 755"), "game.kumite 644", "NOTICES.txt 644"];
        let zipped = bench.zipped(&format!("拳 b &-{target}.zip"), "");
        assert_eq!(zipped, files.map(|file| format!("拳 b &-{target}/{file}")));
    }
    assert!(bench.zipped("拳 b &-web.zip", "拳 b &-web").contains(&"index.html 644".into()));
    let page = read(&bench.out("拳 b &-web"), "index.html");
    assert!(
        page.contains("<title>拳: &lt;b&gt;&quot;&amp;</title>")
            && !page.contains("<b>")
            && !page.contains("{{")
    );
    assert_eq!(fs::read(bench.out("拳 b &-windows/拳 b &.exe")).unwrap()[64 + 92], 2, "it has a console");
}

#[test]
fn any_name_becomes_one_that_every_system_takes() {
    let long = "拳".repeat(100);
    for (title, name) in [
        ("Street  Brawl II: Turbo?", "Street Brawl II Turbo"),
        ("../../etc/passwd", "etc passwd"),
        ("C:\\Games\tx. ", "C Games x"),
        ("--help", "help"),
        ("aux", "Play aux"),
        ("Com1.5", "Play Com1.5"),
        ("Game.Kumite", "Play Game.Kumite"),
        ("photo\u{202e}gnp", "photo gnp"),
        ("Rene\u{301}e قتال", "Ren\u{e9}e قتال"),
        (" ?. ", "Game"),
        (&long, &long[..72]),
    ] {
        assert_eq!(file_name(title), name);
    }
}

#[test]
fn nothing_is_written_over_unasked_and_nothing_else_ever() {
    let bench = Bench::named("'Brawl'");
    assert_eq!(bench.export("linux", &[]).status, 0);
    let first = fs::read(bench.out("Brawl-linux.zip")).unwrap();
    // The same game gives the same bytes, so there is nothing to ask.
    assert_eq!(bench.export("linux", &[]).status, 0);
    write(&bench.out("Brawl-linux"), "manual.txt", "mine");
    write(bench.game.path(), HEAVY_PATH, HEAVY.replace("damage = 80", "damage = 81"));
    let Ran { status, messages: message, .. } = bench.export("linux,web", &[]);
    assert!(status == 1 && message.contains("game.kumite") && message.contains("--replace"), "{message}");
    assert!(fs::read(bench.out("Brawl-linux.zip")).unwrap() == first && !bench.out("Brawl-web").exists());
    assert_eq!(bench.export("linux", &["--replace"]).status, 0);
    assert!(fs::read(bench.out("Brawl-linux.zip")).unwrap() != first);
    assert_eq!(read(&bench.out("Brawl-linux"), "manual.txt"), "mine");
}

#[test]
fn a_game_with_an_error_in_its_text_or_its_art_is_not_exported() {
    let walk = "characters/common/sprites/walk.png";
    for (path, place) in [(HEAVY_PATH, "heavy.toml:"), (walk, walk)] {
        let bench = Bench::named("'Brawl'");
        let bytes = fs::read(bench.game.path().join(path)).unwrap();
        write(bench.game.path(), path, &bytes[..if path == walk { 1200 } else { 90 }]);
        let Ran { status, messages: message, .. } = bench.export("linux", &[]);
        assert!(status == 1 && message.contains(place) && !bench.out("").exists(), "{message}");
    }
}

#[test]
fn a_missing_or_stale_player_is_reported_with_the_command_that_makes_it() {
    let bench = Bench::named("'Brawl'");
    fs::remove_file(bench.home.path().join("players/web/kumite-play.js")).unwrap();
    write(bench.home.path(), "players/linux/kumite-play", b"\x7fELF this player is from Kumite 0.0.1:");
    write(
        bench.home.path(),
        "players/windows/kumite-play.exe",
        format!("MZ{}", kumite_runtime::pack::PLAYER_STAMP),
    );
    for target in ["web", "linux", "windows"] {
        let Ran { status, messages: message, .. } = bench.export(target, &[]);
        assert!(status == 1 && message.contains(&format!("./dev player {target} ")), "{message}");
    }
    assert_eq!(bench.export("macos", &[]).status, 2);
    assert!(!bench.out("").exists());
}

#[test]
fn the_notices_have_the_designers_own_for_whatever_ships() {
    let bench = Bench::named("'Brawl'");
    write(bench.game.path(), "CREDITS.md", "Art by me");
    write(bench.game.path(), "characters/kai/sprites/OFL.txt", "\u{feff}Terms of the art\r\n");
    write(bench.game.path(), "characters/kai/notes.txt", "A private note");
    write(bench.game.path(), "drafts/LICENSE", "Terms of a draft");
    assert_eq!(bench.export("web", &[]).status, 0);
    let notices = read(&bench.out("Brawl-web"), "NOTICES.txt");
    let has = ["Art by me", "\nTerms of the art\n", "Apache License", "A private note", "Terms of a draft"];
    assert_eq!(has.map(|text| notices.contains(text)), [true, true, true, false, false]);
}
