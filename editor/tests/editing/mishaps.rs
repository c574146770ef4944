//! What happens to a running editor from outside: it is killed, or its files are switched under it.

use crate::flows::until;
use crate::support::{Desk, HEAVY, HEAVY_PATH, read, scratch_game, write};
use egui_kittest::Harness;
use kumite::document::{Document, Edit};
use kumite_engine::Game;
use kumite_runtime::Loader;
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::player::{Devices, Launch, Lineup, Player};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

const SAVED_GAME: &str = "KUMITE_TEST_SAVES_INTO";
const MOVES: &str = "characters/probe/moves";

/// The move files after a number of saves. As in a rename, one comes and one goes with each.
fn files_of(save: u64) -> [(String, Option<String>); 4] {
    let text = format!("name = \"{save}\"\n{}", "# padding\n".repeat(500));
    [("a", true), ("b", true), ("even", save.is_multiple_of(2)), ("odd", !save.is_multiple_of(2))]
        .map(|(id, exists)| (format!("{MOVES}/{id}.toml"), exists.then(|| text.clone())))
}

fn saves_in(game: &Path) -> u64 {
    read(game, &format!("{MOVES}/a.toml")).split('"').nth(1).unwrap().parse().unwrap()
}

#[track_caller]
fn assert_whole_save(loader: &Loader) {
    let get_text = |path: &str| loader.sources().text(path).map(|text| text.to_string());
    let save = get_text(&format!("{MOVES}/a.toml")).unwrap().split('"').nth(1).unwrap().parse().unwrap();
    for (path, expected) in files_of(save) {
        assert!(get_text(&path) == expected, "{path} is not of save {save}");
    }
}

fn apply_save(document: &mut Document, save: u64) {
    for (path, text) in files_of(save) {
        document.apply(&Edit::Text { path, text }).unwrap();
    }
}

#[test]
fn reader_sees_whole_saves_while_editor_saves() {
    let game = tempfile::tempdir().unwrap();
    write(game.path(), "game.toml", "format = 1\n");
    let mut document = Document::open(game.path()).unwrap();
    apply_save(&mut document, 0);
    document.save().unwrap();
    std::thread::scope(|scope| {
        let reader =
            scope.spawn(|| (0..300).for_each(|_| assert_whole_save(&Loader::open(game.path()).unwrap())));
        for save in (1..u64::MAX).take_while(|_| !reader.is_finished()) {
            apply_save(&mut document, save);
            document.save().unwrap();
        }
    });
}

/// The process that is killed: it saves for ever, and prints each save once it is done.
fn save_for_ever(game: &Path) {
    let mut document = Document::open(game).unwrap();
    for save in saves_in(game) + 1..1_000_000 {
        apply_save(&mut document, save);
        println!("saving {save}");
        document.save().unwrap();
    }
}

#[test]
fn killed_in_the_middle_of_200_saves_it_loses_nothing() {
    if let Some(game) = std::env::var_os(SAVED_GAME) {
        return save_for_ever(game.as_ref());
    }
    let (game, mut chance) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    write(game.path(), "game.toml", "format = 1\n");
    files_of(0)
        .into_iter()
        .for_each(|(path, text)| text.into_iter().for_each(|it| write(game.path(), &path, it)));
    let hidden = |folder: &Path| {
        let names = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        Vec::from_iter(names.filter(|path| path.file_name().unwrap().as_encoded_bytes().starts_with(b".")))
    };
    let (mut interrupted, mut tries) = (0, 0);
    while interrupted < 200 {
        tries += 1;
        assert!(tries < 20_000, "only {interrupted} kills fell within a save");
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["killed_in_the_middle", "--nocapture"]).env(SAVED_GAME, game.path());
        let mut editor = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(editor.stdout.take().unwrap()).lines();
        let mut begun = lines.filter_map(|line| line.ok()?.rsplit_once("saving ")?.1.parse::<u64>().ok());
        let first = begun.next().unwrap();
        // From a few microseconds to several milliseconds, for a disk of any speed.
        std::thread::sleep(Duration::from_micros(2f64.powf(4.0 + chance.f64() * 9.0) as u64));
        editor.kill().unwrap();
        editor.wait().unwrap();
        let last = begun.last().unwrap_or(first);
        let traces = || [hidden(game.path()), hidden(&game.path().join(MOVES))].concat();
        interrupted += usize::from(!traces().is_empty());

        match Loader::open(game.path()) {
            Ok(loader) => assert_whole_save(&loader),
            Err(error) => assert!(error.to_string().contains("was interrupted"), "{error}"),
        }
        Document::open(game.path()).unwrap();
        let saves = saves_in(game.path());
        assert!(
            saves == last || saves + 1 == last,
            "save {last} had begun, and the files are of save {saves}"
        );
        for (path, text) in files_of(saves) {
            assert_eq!(
                std::fs::read_to_string(game.path().join(&path)).ok(),
                text,
                "{path} after save {saves}"
            );
        }
        traces().into_iter().for_each(|trace| std::fs::remove_file(trace).unwrap());
    }
}

fn git(game: &Path, arguments: &str) {
    let identity =
        ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
    let output =
        Command::new("git").current_dir(game).args(identity).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "git {arguments}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Its fighters and stages, and what they play like.
fn contents(game: &Game) -> Vec<(String, Option<u64>)> {
    let fingerprint = |fighter: &str, stage| game.versus([fighter; 2], stage).ok().map(|it| it.fingerprint());
    let fighters = game.roster().map(|it| (it.id.0.clone(), fingerprint(&it.id, None)));
    fighters.chain(game.stages.keys().map(|id| (id.clone(), fingerprint("kai", Some(id))))).collect()
}

#[test]
fn an_editor_and_a_match_follow_a_switch_of_git_branches() {
    let (game, home) = (scratch_game(), tempfile::tempdir().unwrap());
    let folder = game.path().to_owned();
    ["init -b first", "add -A", "commit -m first", "switch -c second"]
        .into_iter()
        .for_each(|it| git(&folder, it));
    ["rm -rq characters/mira stages/dojo", "mv characters/suzu characters/yuki"]
        .into_iter()
        .for_each(|it| git(&folder, it));
    write(&folder, "game.toml", read(&folder, "game.toml").replace("stage = \"dojo\"", "stage = \"harbor\""));
    write(&folder, HEAVY_PATH, HEAVY.replace("damage = 80", "damage = 99"));
    // A branch with no game in it at all takes every watched folder away.
    ["commit -am second", "switch --orphan empty", "commit --allow-empty -m empty", "switch first"]
        .into_iter()
        .for_each(|it| git(&folder, it));

    let mut desk = Desk::open(game);
    let (unsaved, mine) =
        ("characters/kai/moves/mine.toml", "# not saved yet\nname = \"Mine\"\nframes = [{ ticks = 1 }]\n");
    desk.editor_mut().document.apply(&Edit::Text { path: unsaved.into(), text: Some(mine.into()) }).unwrap();
    let mut player = Harness::builder().with_step_dt(1.0 / 60.0).build_eframe(|context| {
        let loader = Loader::open(&folder).unwrap();
        let devices = Devices::apart(&loader, Keyboard::default(), home.path());
        let lineup = Lineup { fighters: [Some("probe".into()), Some("mira".into())], ..Lineup::default() };
        Player::new(&context.egui_ctx, loader, devices, Launch::Versus(lineup))
    });
    for branches in ["second", "first", "empty", "second", "empty first second first"] {
        for branch in branches.split(' ') {
            git(&folder, &format!("switch {branch}"));
            desk.harness.run_steps(2);
            player.run_steps(2);
        }
        let Ok(mut fresh) = Loader::open(&folder) else {
            until(&mut desk.harness, |it| it.state().document.game().errors().next().is_some());
            continue;
        };
        until(&mut player, |it| {
            contents(it.state().game()) == contents(fresh.game()) && it.state().game().errors().count() == 0
        });
        fresh.apply([kumite_runtime::loader::Change {
            path: unsaved.into(),
            source: Some(kumite_engine::Source::Text(mine.into())),
        }]);
        until(&mut desk.harness, |it| contents(it.state().document.game()) == contents(fresh.game()));
    }
    assert_eq!(desk.text(unsaved), mine);
    let tick = player.state().session().unwrap().state().tick;
    player.run_steps(5);
    assert_eq!(player.state().session().unwrap().state().tick, tick + 5, "the one match went on throughout");
}
