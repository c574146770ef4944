//! The `kumite` command, run as a script would run it.

mod dev_script;
#[cfg(target_os = "linux")]
mod limits;
#[path = "../support/mod.rs"]
mod support;

use image::AnimationDecoder;
use serde_json::{Value, json};
use std::path::Path;
use support::program::kumite;
use support::{HEAVY, HEAVY_PATH, scratch_game, write};

fn sim(folder: &Path, more: &[&str]) -> Vec<Value> {
    kumite(folder, &[&["sim", ".", "--p1", "probe", "--p2", "probe"], more].concat()).json()
}

#[test]
fn new_writes_a_clean_game_and_never_over_anything() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(kumite(folder.path(), &["new", "我的 game"]).status, 0);
    let checked = kumite(folder.path(), &["check", "我的 game"]);
    assert!(
        checked.status == 0 && checked.messages.contains("0 warnings") && checked.out.is_empty(),
        "{}",
        checked.messages
    );
    write(folder.path(), "我的 game/game.toml", "mine");
    assert_eq!(kumite(folder.path(), &["new", "我的 game"]).status, 1);
    assert_eq!(support::read(folder.path(), "我的 game/game.toml"), "mine");
    write(folder.path(), "cloned/.git/HEAD", "kept");
    assert_eq!(kumite(&folder.path().join("cloned"), &["new", "."]).status, 0);
    assert_eq!(kumite(folder.path(), &["check", "cloned/game.toml"]).status, 0);
}

#[test]
fn check_names_the_file_the_line_the_cause_and_the_fix() {
    let game = scratch_game();
    write(game.path(), HEAVY_PATH, HEAVY.replace("\"super\"", "\"supr\""));
    let ran = kumite(game.path(), &["check", "."]);
    assert_eq!((ran.status, ran.out.as_str()), (1, ""));
    for part in ["no move or class is called `supr`", &format!("{HEAVY_PATH}:36:"), "did you mean `super`?"] {
        assert!(ran.messages.contains(part), "{}", ran.messages);
    }
}

#[test]
fn an_error_refuses_only_what_depends_on_it() {
    let game = scratch_game();
    write(game.path(), HEAVY_PATH, "frames = [");
    let refused = kumite(game.path(), &["frames", ".", "probe"]);
    assert!(refused.status == 1 && refused.out.is_empty() && refused.messages.contains(HEAVY_PATH));
    kumite(game.path(), &["frames", ".", "kai"]).assert(0, "");
    write(game.path(), HEAVY_PATH, support::HEAVY);
    write(game.path(), "characters/kai/learned.toml", "format = 2");
    let bench = || kumite(game.path(), &["bench", ".", "--p1", "kai", "--p2", "mira", "--repeat", "1"]);
    bench().assert(0, "");
    kumite(game.path(), &["check", "."]).assert(1, "this file is of format 2");
    kumite(game.path(), &["train", ".", "kai", "--resume"]).assert(1, "learned.toml:1");
    write(game.path(), "characters/kai/ai.toml", "format = 1\nplayer = 'learned'");
    kumite(game.path(), &["frames", ".", "kai"]).assert(0, "");
    bench().assert(1, "learned.toml");
}

#[test]
fn a_wrong_call_is_2_and_a_missing_thing_is_1() {
    let game = scratch_game();
    let sim = |input| ["sim", ".", "--p1", "kai", "--p2", "kai", "--p1-input", input];
    for call in [
        &["frames", "."][..],
        &["frames", ".", "kai", "--format", "xml"],
        &sim("236A"),
        &sim("5Z"),
        &sim("5*99999999999"),
    ] {
        let ran = kumite(game.path(), call);
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{call:?}");
    }
    let ran = kumite(game.path(), &["show", ".", "kia"]);
    assert!(ran.status == 1 && ran.messages.contains("`kai`"), "{}", ran.messages);
    assert_eq!(kumite(game.path(), &["check", "stages"]).status, 1);
}

#[test]
fn show_writes_out_what_each_frame_inherits() {
    let shown = kumite(scratch_game().path(), &["show", ".", "probe"]).json().remove(0);
    let frames = &shown["moves"]["heavy"]["frames"];
    assert_eq!((&frames[1]["ticks"], &frames[1]["attack"]), (&json!(3), &json!([[10, 52, 48, 14]])));
    assert_eq!((&frames[2]["hurt"], &frames[2]["attack"]), (&json!([[-14, 0, 28, 80]]), &json!([])));
    assert_eq!(shown["moves"]["walk"]["input"], "6");
}

#[test]
fn frames_gives_the_documented_figures_in_every_format() {
    let game = scratch_game();
    let row = kumite(game.path(), &["frames", ".", "probe", "--format", "json"]).json().remove(0)[0].take();
    let figures = ["move", "input", "startup", "active", "recovery", "total", "damage", "on_hit", "on_block"]
        .map(|key| row[key].clone());
    assert_eq!(json!(figures), json!(["heavy", "5C", 8, 3, 14, 24, 80, 3, -2]));
    write(game.path(), HEAVY_PATH, HEAVY.replace("'Standing heavy'", r#""=1+1, <b>|\u001b""#));
    let printed = |format| kumite(game.path(), &["frames", ".", "probe", "--format", format]).out;
    assert_eq!(
        printed("csv").lines().nth(1),
        Some("heavy,\"'=1+1, <b>| \",5C,normal,8,3,14,24,80,1,mid,3,-2,,")
    );
    assert!(printed("md").contains(r"=1+1, &lt;b&gt;\|") && printed("md").contains("| +3 "));
    assert!(!printed("table").contains('\u{1b}'));
}

#[test]
fn sim_keeps_the_timing_contract() {
    let lines = sim(scratch_game().path(), &["--p1-input", "5C 5*39", "--distance", "40"]);
    let first = |holds: &dyn Fn(&Value) -> bool| {
        lines.iter().skip(7).find(|line| holds(line)).unwrap()["tick"].clone()
    };
    assert_eq!(
        (lines.len(), &lines[0]["players"][0]["move"], &lines[0]["players"][1]["x"]),
        (40, &json!("heavy"), &json!(20))
    );
    assert_eq!(lines[7]["events"], json!([{"kind": "hit", "by": 0, "damage": 80}]));
    assert_eq!(
        (&lines[7]["players"][0]["combo"], &lines[7]["players"][1]["health"]),
        (&json!(1), &json!(920))
    );
    assert_eq!([0, 1].map(|slot| first(&|line| line["players"][slot]["free"] == true)), [35, 38]);
}

#[test]
fn sim_starts_where_and_as_it_is_told() {
    let options = [
        "--p2-input",
        "6*3",
        "--position",
        "-9999",
        "--distance",
        "100",
        "--meter",
        "120,5",
        "--health",
        "7",
        "--stage",
        "harbor",
    ];
    let players = sim(scratch_game().path(), &options).remove(2)["players"].take();
    let of_both = |key: &str| json!([players[0][key], players[1][key]]);
    assert_eq!(
        (of_both("meter"), of_both("health"), of_both("facing")),
        (json!([120, 5]), json!([7, 7]), json!([1, -1]))
    );
    assert_eq!(players[0]["x"], -360);
    assert!(players[1]["x"].as_f64().unwrap() < -266.0, "6 is forward for the second player too");
}

#[test]
fn bench_replays_the_same_match_for_a_seed() {
    let game = scratch_game();
    let bench = |seed| {
        let result = kumite(
            game.path(),
            &["bench", ".", "--p1", "kai", "--p2", "suzu", "--seed", seed, "--repeat", "2"],
        )
        .json()
        .remove(0);
        assert!(
            result["tick_ns"].as_f64() > Some(0.0)
                && result["state_bytes"].as_u64() <= Some(4096)
                && result["hits"].as_u64() > Some(5)
        );
        (result["ticks"].clone(), result["hits"].clone())
    };
    assert_eq!(bench("1"), bench("1"));
    assert_ne!(bench("1"), bench("2"));
}

#[test]
fn render_writes_a_png_a_frame_or_a_gif_at_the_moves_speed() {
    let game = scratch_game();
    let render = |more: &[&str]| {
        assert_eq!(
            kumite(game.path(), &[&["render", ".", "probe", "heavy", "--out"], more].concat()).status,
            0
        )
    };
    [&["plain"][..], &["boxed", "--boxes"], &["wiki/heavy.GIF"]].into_iter().for_each(render);
    let open = |path: &str| image::open(game.path().join(path)).unwrap().into_rgba8();
    let sheet = open("characters/common/sprites/idle.png");
    let cell = image::imageops::crop_imm(&sheet, 160, 0, 160, 144).to_image();
    assert!(
        open("plain/1.png")
            .pixels()
            .zip(cell.pixels())
            .all(|(is, was)| is == was || is[3] == 0 && was[3] == 0)
    );
    // The attack box's front edge is 58 forward of the origin, which is at (80, 128).
    assert_eq!(
        (open("plain/1.png")[(137, 70)].0, open("boxed/1.png")[(137, 70)].0),
        ([0; 4], [255, 70, 70, 255])
    );
    let gif = std::io::Cursor::new(std::fs::read(game.path().join("wiki/heavy.GIF")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(gif).unwrap().into_frames();
    assert_eq!(
        frames.map(|frame| frame.unwrap().delay().numer_denom_ms().0).collect::<Vec<_>>(),
        [120, 50, 230]
    );
}

#[test]
fn render_replaces_existing_files_only_when_asked() {
    let game = scratch_game();
    for (out, existing) in [("art", "art/1.png"), ("heavy.gif", "heavy.gif")] {
        let render = |flags: &[&str]| {
            kumite(game.path(), &[&["render", ".", "probe", "heavy", "--out", out], flags].concat())
        };
        write(game.path(), existing, "original");
        let has_original = || std::fs::read(game.path().join(existing)).unwrap() == b"original";
        render(&[]).assert(1, "add --replace");
        assert!(has_original() && (out != "art" || !game.path().join("art/0.png").exists()));
        render(&["--replace"]).assert(0, "");
        assert!(!has_original());
        // Identical output replaces nothing.
        render(&[]).assert(0, "");
    }
}
