//! Whole jobs, from an artist's folder to a match, with the mouse and keys alone.

use crate::sample_files::find_sample;
use crate::support::{Desk, read, scratch_game, write};
use egui::Key;
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use kumite_engine::analysis::measure_all;
use kumite_engine::data::Occasion;
use kumite_engine::input::parse_script;
use kumite_engine::sim::{At, RoundPhase};
use kumite_engine::{CueKind, Cues, Facing, Fix, Match, Setup, Slot, step};
use kumite_runtime::Loader;
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::player::{Devices, Launch, Lineup, Player};
use std::path::Path;
use std::time::Duration;

const ATTACK_PATH: &str = "characters/hero/moves/attack1.toml";

/// Draws frames until something that another thread does has shown.
#[track_caller]
pub fn until<State>(harness: &mut Harness<'static, State>, holds: impl Fn(&Harness<'static, State>) -> bool) {
    for _ in 0..6000 {
        if holds(harness) {
            return;
        }
        harness.step();
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("it never happened");
}

fn imported(art: &Path) -> Desk {
    let mut desk = Desk::open(scratch_game());
    desk.ctrl(Key::I);
    desk.type_text(art.to_str().unwrap());
    desk.key(Key::Enter);
    let ready = |harness: &Harness<_>| {
        harness.query_by_label("Import").is_some_and(|it| !it.accesskit_node().is_disabled())
    };
    until(&mut desk.harness, ready);
    desk.settle();
    let id = desk.harness.get_by_role_and_label(egui::Role::TextInput, "Fighter id").rect();
    desk.click_at(id.center(), egui::Modifiers::NONE);
    desk.ctrl(Key::A);
    desk.type_text("hero");
    until(&mut desk.harness, ready);
    desk.click("Import");
    until(&mut desk.harness, |harness| harness.state().selection.moved.fighter == "hero");
    desk.settle();
    desk
}

/// Strips made of the starter game's own art, for where no artist's files are at hand.
fn own_strips() -> tempfile::TempDir {
    let (art, mannequin) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../characters/common/sprites"),
    );
    for (name, own) in [("Idle", "idle"), ("Attack1", "run"), ("Attack2", "roll"), ("Attack3", "walk")] {
        std::fs::copy(mannequin.join(format!("{own}.png")), art.path().join(format!("{name}.png"))).unwrap();
    }
    art
}

fn draw_a_move_and_land_it(art: &Path) {
    let mut desk = imported(art);
    desk.click("Move attack1");
    for phase in [Key::Q, Key::Q, Key::Q, Key::Q, Key::W, Key::E] {
        desk.key(phase);
        desk.key(Key::Period);
    }
    desk.click("Frame 5");
    desk.click("Draw attack box");
    desk.drag_on_canvas([30.0, 20.0], [60.0, 80.0]);
    desk.key(Key::H);
    desk.click("Move tab");
    desk.fill("input", "5C");
    desk.key(Key::Enter);
    desk.click("class");
    desk.type_text("normal");
    desk.key(Key::Enter);
    desk.click("Cancels tab");
    desk.click("add cancel");

    desk.click("Match");
    desk.hold("KeyD", 45);
    desk.hold("KeyL", 2);
    desk.harness.run_steps(45);
    let contact =
        desk.session().recent_cues().iter().find(|cue| cue.kind == CueKind::Hit { damage: 50 }).unwrap().tick;
    desk.key(Key::F5);
    for _ in contact..desk.session().state().tick {
        desk.harness.key_press(Key::F6);
    }
    desk.settle();
    let state = desk.session().state();
    assert_eq!((state.tick, state[At::fighter(Slot::P1)].frame, state.sides[1].health), (contact, 4, 950));
    desk.key(Key::F6);
    assert_eq!(desk.session().state().sides[1].health, 1000);
    desk.ctrl(Key::S);
    let saved = read(desk.game.path(), ATTACK_PATH);
    assert!(saved.contains("attack = [[30, 20, 30, 60]]") && saved.contains("[[cancels]]"), "{saved}");

    let (keyboard, home) = (Keyboard::default(), tempfile::tempdir().unwrap());
    let mut player = Harness::builder().with_step_dt(1.0 / 60.0).build_eframe(|context| {
        let loader = Loader::open(desk.game.path()).unwrap();
        let lineup = Lineup { fighters: [Some("hero".into()), Some("hero".into())], ..Lineup::default() };
        let devices = Devices::apart(&loader, keyboard.clone(), home.path());
        Player::new(&context.egui_ctx, loader, devices, Launch::Versus(lineup))
    });
    until(&mut player, |it| it.state().session().unwrap().state().phase == RoundPhase::Fight);
    write(desk.game.path(), ATTACK_PATH, saved.replace("damage = 50", "damage = 321"));
    until(&mut player, |it| it.query_by_label("Reloaded").is_some());
    for (code, ticks) in [("KeyD", 45), ("KeyL", 45)] {
        keyboard.set(code, true);
        player.run_steps(ticks);
        keyboard.set(code, false);
    }
    assert_eq!(player.state().session().unwrap().state().sides[1].health, 1000 - 321);
}

#[test]
fn a_move_is_drawn_landed_saved_and_then_played() {
    draw_a_move_and_land_it(own_strips().path());
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn a_move_is_drawn_on_samples() {
    draw_a_move_and_land_it(&find_sample("strips-martial-hero"));
}

fn build_a_whole_fighter(art: &Path) {
    let mut desk = imported(art);
    for (id, template, pictures) in [
        ("slash", "Far normal", "attack1"),
        ("sweep", "Crouching normal", "attack2"),
        ("dive", "Air normal", "attack3"),
        ("wave", "Projectile", "attack3"),
        ("toss", "Throw", "attack2"),
        ("deflect", "Parry", "attack1"),
    ] {
        desk.ctrl(Key::N);
        desk.type_text(id);
        desk.click(template);
        desk.click("Pictures");
        desk.click(pictures);
        desk.click("Create");
    }
    desk.click("Move slash");
    desk.click("Cancels tab");
    desk.click("add cancel");
    desk.fill("Type frame data", "startup 9, +1 on block");
    desk.key(Key::Enter);
    desk.ctrl(Key::S);

    let loader = Loader::open(desk.game.path()).unwrap();
    assert_eq!(loader.game().diagnostics.first().map(ToString::to_string), None);
    let rules = loader.game().versus(["hero"; 2], None).unwrap();
    let rows = measure_all(&rules);
    let row = |id| rows.iter().find(|row| row.id == id).unwrap();
    assert_eq!((row("slash").startup, row("slash").on_block), (Some(9), Some(1)));
    assert_eq!([row("sweep").guard, row("dive").guard], [Some("low"), Some("overhead")]);
    // What the first player does, and the longest combo that comes of it.
    let play = |scripts: [&str; 2]| {
        let [first, second] = [(scripts[0], Facing::Right), (scripts[1], Facing::Left)]
            .map(|(text, facing)| parse_script(text, &rules.game.file.buttons, facing).unwrap());
        let (mut state, mut cues) = (
            Match::new(&rules, Setup { distance: Some(Fix::from_num(30)), ..Setup::default() }),
            Cues::default(),
        );
        let (mut done, mut combo) = (Vec::new(), 0);
        for tick in 0..120 {
            step(
                &rules,
                &mut state,
                [&first, &second].map(|script| script.get(tick).copied().unwrap_or_default()),
                &mut cues,
            );
            done.extend(
                cues.iter()
                    .filter(|cue| cue.by == Some(Slot::P1) && cue.kind != CueKind::Show)
                    .map(|cue| cue.kind),
            );
            combo = combo.max(state.combo(Slot::P1));
        }
        (done, combo)
    };
    let hit = |damage| CueKind::Hit { damage };
    assert_eq!(play(["5C 5*9 2 3 6A", ""]), (vec![hit(70), hit(60)], 2));
    assert_eq!(play(["6D", ""]).0, [CueKind::Occasion(Occasion::Throw), hit(110)]);
    assert_eq!(play(["2 1 4B", "5*3 5C"]).0, [CueKind::Occasion(Occasion::Parry), hit(120)]);
}

#[test]
fn a_fighter_gets_normals_a_projectile_a_throw_and_a_parry() {
    build_a_whole_fighter(own_strips().path());
}

#[test]
#[ignore = "needs KUMITE_SAMPLES"]
fn a_whole_fighter_is_built_on_samples() {
    build_a_whole_fighter(&find_sample("grid-fantasy-warrior"));
}
