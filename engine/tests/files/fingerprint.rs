//! The fingerprint follows what affects the fight, and nothing else.

use crate::game::*;
use kumite_engine::{Source, Sources};

const STAGE: &str = "stages/dojo/stage.toml";

fn plain() -> Files {
    files().with_move("jab", JAB)
}

fn jab_with(old: &str, new: &str) -> Files {
    plain().replacing(&move_path("jab"), old, new)
}

#[test]
fn comments_line_ends_and_the_order_of_files_leave_it_alone() {
    let (plain, mut rewritten) = (plain(), Sources::default());
    for (path, source) in Vec::from_iter(plain.0.iter()).into_iter().rev() {
        match source {
            Source::Text(text) => {
                rewritten.insert_text(path, format!("# 注\n\n{text}").replace('\n', "\r\n"))
            }
            other => rewritten.insert(path, other.clone()),
        }
    }
    assert_eq!(Files(rewritten).rules().fingerprint(), plain.rules().fingerprint());
}

#[test]
fn art_sound_names_and_keys_leave_it_alone() {
    let expected = plain().rules().fingerprint();
    let own_art = plain().with_image("characters/probe/idle.png", [64, 32]);
    for (index, changed) in [
        own_art.with_header(
            "name = 'X'\nportrait = 'idle.png'\nsheets.idle = { image = 'idle.png', cell = [32, 32] }",
        ),
        plain().with_header("palettes = [{ name = 'Red', colors = ['#ff0000'] }]"),
        jab_with(
            "ticks = 3",
            "ticks = 3\nsprite = 'hit:1'\nrotate = 9\nsound = 'block'\ncue.shake = 3\nlabel = 'x'",
        ),
        jab_with("damage = 30", "damage = 30\neffect = 'dust'"),
        jab_with("input = \"5A\"", "name = 'Jab'\ninput = '5a'"),
        jab_with("damage = 30", "damage = 30\n[[rules]]\non = 'hit'\ndo = [{ cue.sound = 'block' }]"),
        plain().replacing("game.toml", "\"Numpad1\"", "\"P\""),
        plain().replacing("game.toml", "rise = 48", "rise = 0"),
        plain().replacing("game.toml", "sound = \"hit_light\"", "sound = \"ko\""),
        plain().replacing(STAGE, "music = \"music.ogg\"", ""),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(changed.rules().fingerprint(), expected, "change {index}");
    }
}

#[test]
fn every_change_to_the_fight_moves_it() {
    let mut seen = vec![plain().rules().fingerprint()];
    for (index, changed) in [
        jab_with("damage = 30", "damage = 31"),
        jab_with("ticks = 3", "ticks = 4"),
        jab_with("50, 14", "50.001, 14"),
        jab_with("5A", "2A"),
        jab_with("input", "priority = 1\ninput"),
        jab_with("input", "within = 50\ninput"),
        jab_with("input", "requires = 'time > 1'\ninput"),
        jab_with(
            "damage = 30",
            "damage = 30\n[[rules]]\non = 'hit'\ndo = [{ cue.sound = 'block' }, { freeze = 2 }]",
        ),
        plain().with_header("health = 999"),
        plain().with_header("constants.walk_speed = 2.5"),
        plain().with_header("poses.standing.breakable = true"),
        plain().replacing("game.toml", "buffer = 5", "buffer = 6"),
        plain().replacing("game.toml", "66 = 8", "66 = 9"),
        plain().replacing("game.toml", "view = [426", "view = [400"),
        plain().replacing("game.toml", "stun = 11", "stun = 12"),
        plain().replacing("game.toml", "other = [\"hurt\", \"juggle\"]", "other = \"juggle\""),
        plain().replacing(STAGE, "width = 768", "width = 800"),
    ]
    .into_iter()
    .enumerate()
    {
        let fingerprint = changed.rules().fingerprint();
        assert!(!seen.contains(&fingerprint), "change {index}");
        seen.push(fingerprint);
    }
}
