//! A problem is reported once, at its file and line, with what to do.

use crate::game::*;
use kumite_engine::{Severity, Source};

#[test]
fn the_plain_game_has_no_problems() {
    assert_eq!(
        Vec::from_iter(files().with_move("jab", JAB).compile().diagnostics.iter().map(summary)),
        [""; 0]
    );
}

#[test]
fn an_error_shows_its_line_and_the_fix() {
    let text = format!("{JAB}[[cancels]]\ninto = [\"special\", \"wlak\"]\n");
    let expected = "\
error: no move or class is called `wlak`
 --> characters/probe/moves/jab.toml:8:20
  |
8 | into = [\"special\", \"wlak\"]
  |                    ^^^^^^ did you mean `walk`?";
    assert_eq!(files().with_move("jab", &text).problem().to_string(), expected);
}

#[test]
fn a_wrong_line_in_a_move_is_named_with_its_cause() {
    for (old, new, line, words) in [
        ("damage = 30", "damgae = 30", 6, "did you mean `damage`?"),
        ("damage = 30", "damage = -1", 6, "a whole number from 0 to 65535"),
        ("damage = 30", "damage = \"30\"", 6, "a whole number"),
        ("damage = 30", "damage =", 6, ""),
        ("damage = 30", "damage = 30\ndamage = 31", 7, "given twice"),
        ("damage = 30", "guard = \"overhed\"", 6, "did you mean `overhead`?"),
        ("damage = 30", "reaction = \"heavy_hihg\"", 6, "did you mean `heavy_high`?"),
        ("damage = 30", "grab = { goto = \"rol\" }", 6, "did you mean `roll`?"),
        ("damage = 30", "pushback = nan", 6, "out of range"),
        ("damage = 30", "pushback = 1e9", 6, "out of range"),
        ("\"5A\"", "“5A”", 1, "curly quotes"),
        ("ticks = 3", "ticks =\u{a0}3", 3, "no-break or wide space"),
        ("ticks = 3", "```toml\nticks = 3", 3, "Markdown fence"),
        ("ticks = 3\n", "ticks = 3\r", 3, "lone carriage return"),
        ("\"5A\"", "\"236E\"", 1, "the buttons are A, B, C, D"),
        ("\"5A\"", "\"5AB\"", 1, "joined with `+`"),
        ("\"5A\"", "\"5A\"\nclass = \"specail\"", 2, "did you mean `special`?"),
        ("\"5A\"", "\"5A\"\nrequires = \"helth > 3\"", 2, "did you mean `health`?"),
        ("\"5A\"", "\"5A\"\nrequires = \"health = 3\"", 2, "write `==`"),
        ("\"5A\"", "\"5A\"\nvelocity = [inf, 0]", 2, "out of range"),
        ("ticks = 3", "ticks = 0", 3, "from 1 to 10000"),
        ("ticks = 3\n", "", 2, "the key `ticks` is missing"),
        ("ticks = 3", "ticks = 3\nsprite = \"idel:0\"", 4, "did you mean `idle`?"),
        ("ticks = 3", "ticks = 3\nsprite = \"idle:99\"", 4, "its cells are 0 to"),
        ("ticks = 3", "ticks = 3\nhit = \"mian\"", 4, "did you mean `main`?"),
        ("50, 14]", "50]", 4, "has 3 values"),
        ("50, 14]", "-50, 14]", 4, "no area"),
        ("ticks = 3", "<<<<<<< HEAD\nticks = 3\n=======\nticks = 4\n>>>>>>> other", 3, "merge conflict"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let text = JAB.replace(old, new).replace('\n', line_end);
            files().with_move("jab", &text).is_refused(&format!("probe/moves/jab.toml:{line}"), words);
        }
    }
}

#[test]
fn a_file_cut_off_anywhere_is_an_error_inside_it_or_none() {
    let whole = format!("name = \"正拳 é\"\n{JAB}");
    let mut compiler = kumite_engine::Compiler::default();
    for (end, _) in whole.char_indices() {
        for error in compiler.compile(&files().with_move("jab", &whole[..end]).0).errors() {
            assert!(error.line().unwrap() <= whole[..end].lines().count().max(1), "{error}");
            assert!(error.to_string().contains("jab.toml"));
        }
    }
}

#[test]
fn an_error_is_in_whichever_file_of_a_chain_gave_the_value() {
    let wrong_base = files().with_move("jab", &format!("{JAB}reaction = \"nope\""));
    wrong_base
        .with_move("kick", "extends = 'jab'\ninput = '5B'\nhits.main.damage = 9")
        .is_refused("jab.toml:7", "`nope`");
    let wrong_child = "extends = 'jab'\ninput = '5B'\n\nhits.main.reaction = 'nope'";
    files()
        .with_move("jab", &format!("{JAB}reaction = 'trip'"))
        .with_move("kick", wrong_child)
        .is_refused("kick.toml:4", "`nope`");
    let base = files().with_fighter("base", "extends = 'common'\nabstract = true\nportrait = 'gone.png'");
    base.with_fighter("probe", "extends = 'base'")
        .is_refused("base/fighter.toml:4", "characters/base/gone.png");
}

#[test]
fn an_error_in_a_shared_move_is_reported_once() {
    let files = files()
        .with_fighter("second", "extends = 'common'")
        .with("characters/common/moves/jab.toml", "frames = 3");
    files.is_refused("common/moves/jab.toml:1", "a list");
}

#[test]
fn a_newer_format_says_so_whatever_else_is_in_the_file() {
    for rest in ["", "a_key_from_the_future = 1\n"] {
        let newer = format!("format = 2\n{rest}");
        files().replacing(FIGHTER, "format = 1\n", &newer).is_refused("probe/fighter.toml:1", "newer Kumite");
        files().replacing("game.toml", "format = 1\n", &newer).is_refused("game.toml:2", "newer Kumite");
        let own = ["ai", "combos", "moves/jab"].map(|name| format!("characters/probe/{name}.toml"));
        for path in own.iter().map(String::as_str).chain(["screens.toml", "stages/yard/stage.toml"]) {
            files().with(path, &newer).is_refused(&format!("{path}:1"), "newer Kumite");
        }
    }
    files().with(FIGHTER, "extends = 'common'").is_refused("probe/fighter.toml:1", "`format = 1`");
}

#[test]
fn a_path_cannot_leave_the_game() {
    for path in [
        "../../../x.png",
        "..\\..\\..\\x.png",
        "/etc/x.png",
        "\\\\host\\x.png",
        "C:\\x.png",
        "a/../../../../x.png",
    ] {
        for key in ["sheets.x.image", "portrait", "sounds.x"] {
            files()
                .with_header(&format!("{key} = '{path}'"))
                .is_refused("probe/fighter.toml:3", "outside the game's folder");
        }
    }
    let music = files().replacing("stages/dojo/stage.toml", "music.ogg", "../../../music.ogg");
    assert!(music.problem().message.contains("outside the game's folder"));
}

#[test]
fn a_path_is_found_in_any_case_and_with_either_slash() {
    let files = files().with_image("characters/probe/Art/Ré.PNG", [8, 8]);
    let rules = files.with_header("portrait = '.\\art\\RE\u{301}.png'").rules();
    assert_eq!(rules.fighters[0].art.portrait.as_deref(), Some("characters/probe/Art/Ré.PNG"));
}

#[test]
fn the_games_stage_is_found_in_any_case() {
    let files = files().with("stages/alley/stage.toml", "width = 500\nfloor = 0\nstart = 50");
    assert_eq!(*files.replacing("game.toml", "\"dojo\"", "\"Dojo\"").rules().stage.id, "dojo");
}

#[test]
fn ids_that_collide_or_that_a_system_forbids_are_refused() {
    let idle = "frames = [{ ticks = 1 }]";
    files().with_move("Special", idle).is_refused("Special.toml", "also a class");
    files().with_move("Walk", idle).is_refused("Walk.toml", "common/moves/walk.toml");
    files().with_move("é", idle).with_move("e\u{301}", idle).is_refused(".toml", "on Windows and macOS");
    files().with_move("aux", idle).is_refused("aux.toml", "Windows reserves");
    files().with_move("a?b", idle).is_refused("a?b.toml", "cannot contain");
    files().with_fighter("Probe", "extends = 'common'").is_refused("fighter.toml", "on Windows and macOS");
}

#[test]
fn a_name_that_an_expression_already_has_is_refused() {
    for line in ["variables.time.max = 1", "constants.health = 1", "variables.walk_speed.max = 1"] {
        files().with_header(line).is_refused("probe/fighter.toml:3", "already means something");
    }
}

#[test]
fn a_file_that_is_not_text_is_named() {
    let mut files = files();
    files.0.insert(&move_path("jab"), Source::Unreadable("line 3 is not UTF-8".into()));
    files.is_refused("jab.toml", "line 3 is not UTF-8");
}

#[test]
fn a_spawned_move_and_a_fighters_move_cannot_stand_for_each_other() {
    let shot = files().with_move("shot", "frames = [{ ticks = 1 }]\nspawned = {}");
    shot.clone()
        .with_move("cast", "frames = [{ ticks = 1, spawn.move = 'walk' }]")
        .is_refused("cast.toml:1", "[spawned]");
    shot.clone()
        .with_move("cast", "frames = [{ ticks = 1 }]\nnext = 'shot'")
        .is_refused("cast.toml:2", "`spawn` it");
    let by_rule = "frames = [{ ticks = 1 }]\n\nrules = [{ on = 'tick', do = [{ goto = 'shot' }] }]";
    shot.clone().with_move("cast", by_rule).is_refused("cast.toml:3", "`spawn` it");
    shot.with_header("rules = [{ on = 'tick', do = [{ goto = 'shot' }] }]")
        .is_refused("fighter.toml:3", "`spawn` it");
}

#[test]
fn doubtful_designs_get_a_warning_and_still_play() {
    let unnamed = JAB.replace("input = \"5A\"", "");
    for (text, line, words) in [
        (unnamed.clone(), 1, "nothing starts this move"),
        (format!("\nfollow_up = true\n{JAB}"), 2, "no cancel list names this follow-up"),
        (format!("{JAB}[[cancels]]\ninto = 'land'"), 7, "has no input"),
        (format!("{JAB}[[cancels]]\nduring = 'recovery'"), 8, "no frame is in the `recovery` phase"),
        (JAB.replace("ticks = 3", "ticks = 3\nphase = 'startup'"), 5, "hits all the same"),
        (JAB.replace("5A", "5B"), 1, "`kick` has the same input, and always wins"),
        (
            format!("{JAB}[[rules]]\non = 'hit'\ndo = [{{ end = true }},\n{{ rearm = true }}]"),
            10,
            "nothing runs after",
        ),
    ] {
        let files = files().with_move("kick", &JAB.replace("5A", "5B")).with_move("poke", &text);
        let warning = files.problem();
        assert_eq!(
            (warning.severity, warning.place()),
            (Severity::Warning, format!("{}:{line}", move_path("poke"))),
            "{warning}"
        );
        assert!(warning.message.contains(words), "{warning}");
        assert!(!move_of(&files.rules(), "poke").broken);
    }
}

#[test]
fn a_key_that_both_players_have_gets_a_warning() {
    assert!(
        files().replacing("game.toml", "\"Numpad1\"", "\"J\"").problem().message.contains("both players")
    );
}

#[test]
fn a_missing_file_is_taken_only_for_a_near_one_of_its_kind() {
    let fix = |line: &str| files().with("screens.toml", &format!("format = 1\n{line}")).problem().fix;
    assert_eq!(fix("title.music = 'stages/dojo/musik.ogg'"), "did you mean `stages/dojo/music.ogg`?");
    assert_eq!(
        fix("font = 'stages/dojo/music.otf'"),
        "put a .ttf, .otf or .ttc file there, or correct the path"
    );
    assert_eq!(fix("title.logo = 'screens/logo.png'"), "put a PNG or BMP file there, or correct the path");
}
