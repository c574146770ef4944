//! Data at a stated limit loads, and data past it is refused.

use crate::game::*;
use kumite_engine::limits;

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn holds_exactly(limit: usize, files_with: impl Fn(usize) -> Files) {
    files_with(limit).rules();
    let game = files_with(limit + 1).compile();
    let errors = Vec::from_iter(game.errors().map(summary));
    assert!(errors.len() == 1 && errors[0].contains(&limit.to_string()), "{errors:?}");
}

#[test]
fn the_parts_of_a_move_are_limited() {
    let one_frame = |rest: String| files().with_move("big", &format!("frames = [{{ ticks = 1 }}]\n{rest}"));
    let frames = |frames: String| files().with_move("big", &format!("frames = [{frames}]"));
    holds_exactly(limits::FRAMES, |count| frames(list(count, |_| "{ ticks = 10000 }".into())));
    holds_exactly(limits::FRAME_TICKS.into(), |ticks| frames(format!("{{ ticks = {ticks} }}")));
    holds_exactly(limits::FROZEN_TICKS.into(), |ticks| frames(format!("{{ ticks = 1, freeze = {ticks} }}")));
    holds_exactly(limits::BOXES, |count| {
        frames(format!("{{ ticks = 1, hurt = [{}] }}", list(count, |_| "[0, 0, 1, 1]".into())))
    });
    holds_exactly(limits::HITS, |count| {
        one_frame(format!("hits = {{ {} }}", list(count, |it| format!("h{it} = {{}}"))))
    });
    holds_exactly(limits::CANCELS, |count| {
        one_frame(format!("cancels = [{}]", list(count, |_| "{}".into())))
    });
    holds_exactly(limits::RULES, |count| {
        one_frame(format!("rules = [{}]", list(count, |_| "{ on = 'tick', do = [] }".into())))
    });
    holds_exactly(limits::MOVE_VARIABLES, |count| {
        one_frame(format!("variables = {{ {} }}", list(count, |it| format!("v{it}.max = 1"))))
    });
    holds_exactly(limits::MOTION_STEPS, |count| {
        one_frame(format!("input = '{}A'", &"26".repeat(9)[..count]))
    });
}

#[test]
fn a_fighters_variables_and_a_games_buttons_and_classes_are_limited() {
    holds_exactly(limits::VARIABLES, |count| {
        files().with_header(&format!("variables = {{ {} }}", list(count, |it| format!("v{it}.max = 1"))))
    });
    let more = |start: &str, count| {
        files().replacing("game.toml", start, &format!("{start}{}, ", list(count, |it| format!("'x{it}'"))))
    };
    holds_exactly(limits::BUTTONS, |count| more("buttons = [", count - 4));
    holds_exactly(limits::CLASSES, |count| more("classes = [", count - 5));
}

#[test]
fn the_last_hit_and_the_last_cancel_of_a_full_move_work() {
    let hits = list(limits::HITS, |it| format!("h{it}.damage = {it}"));
    let cancels = list(limits::CANCELS, |it| {
        if it + 1 == limits::CANCELS { "{ into = 'roll' }" } else { "{ into = [] }" }.into()
    });
    let frames = "[{ ticks = 20, attack = [[10, 40, 50, 14]], hit = 'h31' }]";
    let rules = files()
        .with_move(
            "big",
            &format!("input = '5C'\nframes = {frames}\nhits = {{ {hits} }}\ncancels = [{cancels}]"),
        )
        .rules();
    let (state, _) = play(&rules, "5C 5*3 5A+B 5*5");
    assert_eq!(
        (state.sides[1].health, Some(state.sides[0].fighter().move_id)),
        (1000 - 31, rules.fighters[0].find("roll"))
    );
}

#[test]
fn a_fighters_moves_are_limited() {
    let many = (0..limits::MOVES).fold(files(), |files, index| files.with_move(&format!("m{index}"), ""));
    many.is_refused("probe/fighter.toml:1", "the limit is 4000");
}

#[test]
fn a_long_or_deep_expression_is_refused() {
    let requiring =
        |expression: String| files().with_move("jab", &format!("requires = '{expression}'\n{JAB}"));
    let longest = requiring("time + ".repeat(255) + "1").rules();
    assert_eq!(play(&longest, "5A").0.sides[1].health, 970);
    requiring("time + ".repeat(100_000) + "1").is_refused("jab.toml:1", "at most 512 parts");
    for opening in ["(", "-", "not ", "abs("] {
        requiring(opening.repeat(100) + "1").is_refused("jab.toml:1", "nests at most 32 deep");
    }
}

#[test]
fn deeply_nested_text_is_refused() {
    for opening in ["[", "{ a = "] {
        files()
            .with_move("deep", &format!("frames = {}", opening.repeat(100_000)))
            .is_refused("deep.toml:1", "");
    }
    files().with_move("deep", &format!("{}a = 1", "a.".repeat(100_000))).is_refused("deep.toml:1", "");
}

#[test]
fn a_flood_of_errors_in_one_file_is_cut_short() {
    let frames = list(limits::FRAMES, |it| format!("{{ ticks = 0, sound = 's{it}' }}"));
    assert_eq!(files().with_move("bad", &format!("frames = [{frames}]")).compile().errors().count(), 50);
}

#[test]
fn a_flood_of_sounds_does_not_hide_a_hit() {
    let noise = list(100, |_| "{ cue = { sound = 'block' } }".into());
    let (_, cues) = play(
        &files().with_move("jab", &format!("{JAB}[[rules]]\non = 'tick'\ndo = [{noise}]")).rules(),
        "5A",
    );
    assert_eq!(cues.len(), limits::CUES);
    assert!(cues.iter().any(|cue| cue.kind.word() == "hit"));
}
