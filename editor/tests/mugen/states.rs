//! What the tester's states do, once they are moves.

use crate::scratch::Guest;
use crate::tester;
use kumite_engine::Slot::{P1, P2};
use kumite_engine::data::{BoxKind, Guard};
use std::sync::LazyLock;

static TESTER: LazyLock<Guest> = LazyLock::new(|| Guest::import(tester::folder(&tester::files()).path()));
const CLOSE: i32 = 40;
const FAR: i32 = 250;

fn travel(path: &[[f64; 2]]) -> f64 {
    path[path.len() - 1][0] + f64::from(FAR) / 2.0
}

#[test]
fn life_size_and_speeds_are_scaled_by_localcoord() {
    let fighter = TESTER.fighter();
    assert_eq!((fighter.name.as_str(), fighter.health), ("Tester", 1200));
    assert_eq!(fighter.file.gravity.unwrap().to_f64(), 0.6);
    let push = TESTER.get("stand").frames[0].push.unwrap();
    assert_eq!([push.min.to_f32(), push.max.to_f32()], [[-15.0, 0.0], [17.0, 60.0]]);
    assert_eq!(travel(&TESTER.play(FAR, "6*10", "").path(P1)), 30.0);
    assert_eq!(TESTER.play(FAR, "8*10", "").path(P1).iter().map(|it| it[1]).find(|&y| y > 0.0), Some(9.0));
    assert!(!TESTER.shows_the_mannequin());
}

#[test]
fn defence_divides_damage() {
    let soft = Guest::import(tester::folder(&tester::reworded("tester.cns", "defence = 200", "")).path());
    let [hard, soft] = [&*TESTER, &soft].map(|guest| 1200 - guest.play(CLOSE, "5", "5C").health(P1));
    assert!(hard > 0 && hard == soft / 2, "{hard} and {soft}");
}

#[test]
fn every_kind_of_command_has_an_input() {
    for (input, id) in [
        ("5A", "jab"),
        ("2A", "low_jab"),
        ("6C", "grab"),
        ("2 3 6A", "ball"),
        ("2 3 6A+C", "drill"),
        ("4*50 6C", "rush"),
        ("6 2 3B", "rise"),
        ("5D 5 5D 5 5D", "flurry"),
        ("5B*40 2B 1B 4B 4", "vanish"),
    ] {
        let moves = TESTER.play(FAR, input, "").moves;
        assert!(moves.iter().any(|it| it.starts_with(id)), "`{input}` gives {moves:?}");
    }
}

#[test]
fn buttons_that_the_game_lacks_become_chords_that_nothing_else_has() {
    // x+y is A+C already, and A+B is the shared roll.
    for (input, id) in [("5B+D", "count"), ("5C+D", "odd"), ("5A+D", "rest")] {
        assert_eq!(TESTER.play(FAR, input, "").moves[0], id);
    }
}

#[test]
fn a_hit_has_its_damage_pauses_guard_and_sound() {
    let row = TESTER.measure(TESTER.get("jab"));
    assert_eq!((row.startup, row.total, row.on_hit), (Some(5), Some(20), Some(15)));
    let hit = &TESTER.get("jab").file.hits[0];
    assert_eq!((hit.hitstop, hit.sound.as_deref()), (Some(6), Some("sound_1_0")));
    assert_eq!(TESTER.play(CLOSE, "5A", "").hits, [(5, 30)]);
    assert_eq!(TESTER.play(CLOSE, "5A", "1*30").health(P2), TESTER.rules.fighters[1].health - 5);
    assert_eq!(TESTER.play_with_meter(0, FAR, "5A", "").meter(), 10);
    assert_eq!(TESTER.get("low_jab").file.hits[0].guard, Guard::Low);
}

#[test]
fn a_hit_that_is_set_in_the_middle_of_a_frame_waits_for_its_tick() {
    assert_eq!(TESTER.play(CLOSE, "2A", "").hits, [(7, 20)]);
    assert_eq!(TESTER.action(200).frames.len(), 3);
}

#[test]
fn variables_last_and_choose_damage() {
    assert_eq!(TESTER.play(CLOSE, "5B+D 5*40 5A", "").damage(), [30]);
    assert_eq!(TESTER.play(CLOSE, "5B+D 5*40 5B+D 5*40 5A", "").damage(), [90]);
}

#[test]
fn cancels_follow_the_triggers() {
    assert_eq!(TESTER.play(CLOSE, "5A 5*4 2 3 6A", "").moves, ["jab", "ball"]);
    assert_eq!(TESTER.play(CLOSE, "5A 5*4 2 3 6A", "1*30").moves, ["jab"]);
    assert_eq!(TESTER.play(CLOSE, "5A 5*6 5D", "1*30").moves, ["jab", "second_jab"]);
    assert_eq!(TESTER.play(FAR, "5A 5*6 5D 5*40 5D", "").moves, ["jab"]);
}

#[test]
fn control_comes_back_early() {
    assert_eq!(TESTER.play(FAR, "5B+D 5*3 5A", "").moves, ["count"]);
    assert_eq!(TESTER.play(CLOSE, "5B+D 5*9 5A", "").hits[0].0, 15);
    assert_eq!(TESTER.play(CLOSE, "5B+D 5*9 4*30", "5*10 5A").health(P1), 1200);
    assert!(TESTER.play(CLOSE, "5B+D 4*30", "5A").health(P1) < 1200);
}

#[test]
fn a_projectile_flies_hits_and_is_limited_by_numproj() {
    let played = TESTER.play(380, "2 3 6A 5*30 2 3 6A", "");
    assert_eq!((played.damage(), &played.moves[..]), (vec![60], &["ball", "jab"].map(String::from)[..]));
    assert!(played.hits[0].0 > 60);
    assert_eq!(TESTER.get("ball").file.class.as_deref(), Some("special"));
}

#[test]
fn a_super_costs_meter_freezes_and_hits_three_times() {
    let played = TESTER.play_with_meter(100, 150, "2 3 6A+C", "");
    assert_eq!(played.damage(), [50, 50, 45]);
    assert_eq!((played.states[2].freeze, played.states[2].sides[P1].meter), (20, 0));
    assert_eq!(TESTER.play_with_meter(99, 150, "2 3 6A+C", "").moves, ["ball"]);
}

#[test]
fn a_helper_that_attacks_is_spawned() {
    let played = TESTER.play(200, "2 1 4A", "");
    assert_eq!(played.damage(), [45]);
    assert_eq!(played.states[played.hits[0].0 as usize + 10].spawned().count(), 0);
}

#[test]
fn a_reversal_catches_a_strike_and_counters() {
    let played = TESTER.play(CLOSE, "5C", "5 5A");
    assert_eq!((played.health(P1), &played.moves[1][..10]), (1200, "second_jab"));
    assert_eq!(played.hits.len(), 1);
}

#[test]
fn a_throw_holds_pummels_and_releases() {
    let played = TESTER.play(CLOSE, "6C", "");
    assert_eq!(
        (played.damage(), &played.moves[..]),
        (vec![10, 100], &["grab", "slam"].map(String::from)[..])
    );
    let (thrower, victim, tick) = (played.path(P1), played.path(P2), played.hits[0].0 as usize);
    assert_eq!([victim[tick][0] - thrower[tick][0], victim[tick][1]], [10.0, 50.0]);
    assert!(victim[victim.len() - 1][0] > victim[tick][0] + 80.0);
}

#[test]
fn invulnerability_push_and_steps_last_as_written() {
    let has = |id, tick, kind: BoxKind| {
        let subject = TESTER.get(id);
        subject.frames[subject.frame_at(tick)].kinds & kind.bit() != 0
    };
    assert_eq!([14, 15].map(|tick| has("dodge", tick, BoxKind::Hurt)), [false, true]);
    assert_eq!([BoxKind::Hurt, BoxKind::Throwable].map(|kind| has("vanish", 0, kind)), [false, true]);
    assert_eq!(TESTER.get("vanish").frames[0].push.unwrap().max.x, 37);
    let played = TESTER.play(CLOSE, "5B", "");
    assert_eq!([played.path(P1)[25][0], played.path(P2)[25][0]], [60.0, 20.0]);
    assert_eq!([19, 20].map(|tick| played.states[tick].sides[P1].fighter().facing as i32), [1, -1]);
}

#[test]
fn speeds_follow_the_controllers_and_the_physics() {
    // 10 + 10 * 0.85 + 10 * 0.85^2 and so on, for thirty ticks.
    assert!((travel(&TESTER.play(FAR, "6 5 6", "").path(P1)) - 3.0 - 66.16).abs() < 0.1);
    let rush = TESTER.play(FAR, "1*50 6C", "").path(P1);
    assert_eq!([50, 51, 52].map(|tick| rush[tick][0] - rush[tick - 1][0]), [8.0, 4.0, 2.0]);
    let rise = TESTER.play(FAR, "6 2 3B", "");
    assert_eq!(rise.moves[1], "touch_down");
    assert!((rise.path(P1).iter().map(|it| it[1]).fold(0.0, f64::max) - 33.0).abs() < 0.01);
}

#[test]
fn change_anim_repeats_frames_or_goes_on_in_another_action() {
    assert_eq!(TESTER.play(CLOSE, "5D 5 5D 5 5D", "").hits.len(), 3);
    let rest = TESTER.play_with_meter(0, FAR, "5A+D", "");
    assert_eq!((rest.health(P1), &rest.moves[..]), (1175, &["rest", "rest_2"].map(String::from)[..]));
    assert_eq!(rest.meter(), 6);
}

#[test]
fn what_is_not_translated_is_listed_with_its_file_and_line() {
    let skipped = TESTER.skipped();
    for (file, text, above, reason) in [
        ("tester.cns", "type = AfterImage", 1, "AfterImage is left out"),
        ("tester.cns", "root, var(9)", 0, "the trigger `root` is not translated"),
        ("tester.cns", "sparkno", 0, "HitDef: not translated: `sparkno`"),
        ("tester.cns", "[Statedef 240]", 0, "no sure way out"),
        ("tester.cns", "[Statedef 820]", 0, "state 820 is left out"),
        ("tester.cmd", "\"link\"", 1, "this command is left out"),
    ] {
        let bytes = tester::files().into_iter().find(|it| it.0 == file).unwrap().1;
        let line =
            String::from_utf8(bytes).unwrap().lines().position(|it| it.contains(text)).unwrap() + 1 - above;
        let wanted = format!("{file}:{line}: {reason}");
        assert!(skipped.iter().any(|it| it.starts_with(&wanted)), "{wanted} is not in {skipped:#?}");
    }
    assert!(skipped.iter().any(|it| it.starts_with("tester.snd: sound 2,0 is left out")));
}

#[test]
fn a_value_that_is_not_the_plain_number_wanted_is_listed() {
    let files = tester::changed("tester.cns", |bytes| {
        let text = String::from_utf8_lossy(bytes).replace("life = 1200", "life = 1200 # tough");
        *bytes = text
            .replace("poweradd = 100", "poweradd = 100 + var(3)")
            .replace("; Jab", "; Pique\u{301}")
            .into();
    });
    let guest = Guest::import(tester::folder(&files).path());
    for wanted in ["[data]: not translated: `life`", "Statedef: not translated: `poweradd`"] {
        assert!(guest.skipped().iter().any(|it| it.ends_with(wanted)), "{wanted}");
    }
    assert_eq!(guest.state(200).name(), "Piqu\u{e9}");
}

#[test]
fn a_move_whose_only_way_in_is_left_out_goes_too() {
    let files = tester::reworded(
        "tester.cns",
        "type = Projectile\n",
        "type = Projectile\ntrigger1 = command = \"rise\"\n",
    );
    let guest = Guest::import(tester::folder(&files).path());
    assert!(TESTER.fighter().find("ball_projectile").is_some());
    assert!(guest.fighter().find("ball_projectile").is_none());
    assert!(guest.skipped().iter().any(|it| it.contains("Projectile is left out: the command \"rise\"")));
}

#[test]
fn text_as_people_save_it_gives_the_same_fighter() {
    let resaved = |encode: &dyn Fn(String) -> Vec<u8>| {
        let mut files = tester::files();
        for (_, bytes) in &mut files[..4] {
            *bytes = encode(
                String::from_utf8_lossy(bytes)
                    .replace('\n', "\r\n")
                    .replace("]\r", "] ;技の表\r")
                    .replace(" = ", "\t=  "),
            );
        }
        Guest::import(&tester::folder(&files).path().join("tester.def")).rules.fingerprint()
    };
    assert_eq!(resaved(&|text| format!("\u{feff}{text}").into()), TESTER.rules.fingerprint());
    assert_eq!(resaved(&|text| encoding_rs::SHIFT_JIS.encode(&text).0.into()), TESTER.rules.fingerprint());
}
