//! Making, renaming and deleting moves and fighters.

use crate::support::{Desk, HEAVY, HEAVY_PATH, scratch_game, write};
use crate::timeline::measured;
use egui::Key;
use egui_kittest::kittest::Queryable;
use kumite::document::{Document, Edit, KeyPath, MoveEdit, MoveRef, Subject, Template};
use kumite_engine::analysis::measure_all;

fn assert_clean(document: &Document) {
    let problems: Vec<String> = document.game().diagnostics.iter().map(ToString::to_string).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn every_template_makes_a_move_that_works_with_pictures_or_without() {
    let game = scratch_game();
    let mut document = Document::open(game.path()).unwrap();
    let sprites: Vec<String> = (0..6).map(|cell| format!("idle:{cell}")).collect();
    for template in Template::ALL {
        for cells in
            [None, Some((sprites.clone(), 0)), Some((sprites.clone(), 3)), Some((sprites.clone(), 5))]
        {
            let made = MoveRef::new("probe", "made");
            let input = template
                .usual_input(&document.game().rules.as_ref().unwrap().file.buttons)
                .replace("5C", "5D");
            document.apply(&Edit::NewMove { made, template, input, cells }).unwrap();
            assert_clean(&document);
            let rows = measure_all(&document.game().versus(["probe"; 2], None).unwrap());
            let lands = rows.iter().any(|row| row.id.starts_with("made") && row.damage > Some(0));
            assert_eq!(lands, template.name != "Blank", "{}: {rows:?}", template.name);
            document.undo().unwrap();
        }
    }
}

#[test]
fn a_new_move_takes_a_sheets_cells_and_opens_on_the_one_that_hits() {
    let mut desk = Desk::on("kai", "far_c");
    desk.ctrl(Key::N);
    desk.type_text("удар");
    desk.fill("Input", "4D");
    desk.click("Pictures");
    desk.click("blowback");
    desk.click("Create");
    assert_eq!(desk.editor().selection.moved, MoveRef::new("kai", "удар"));
    assert_eq!((measured(&desk).damage, desk.editor().selection.frame), (Some(70), 2));
    assert_clean(&desk.editor().document);
}

#[test]
fn a_blank_move_does_not_ask_which_cell_hits() {
    let mut desk = Desk::on("kai", "far_c");
    desk.ctrl(Key::N);
    desk.click("Pictures");
    desk.click("blowback");
    assert!(desk.shows("Hits on"));
    desk.click("Blank");
    assert!(!desk.shows("Hits on"));
}

#[test]
fn an_id_that_is_taken_or_cannot_be_a_file_is_refused_in_the_dialog() {
    let mut desk = Desk::on("probe", "heavy");
    desk.ctrl(Key::N);
    for id in ["HEAVY", "special", "a/b", "../x", "con"] {
        desk.fill("Id", id);
        desk.key(Key::Enter);
        assert_eq!(desk.editor().document.unsaved().len(), 0, "{id}");
    }
}

#[test]
fn renaming_any_move_of_the_starter_game_leaves_every_reference_whole() {
    let game = scratch_game();
    let mut document = Document::open(game.path()).unwrap();
    let named = [("suzu", 5), ("mira", 6), ("common", 9)].into_iter().flat_map(|(id, every)| {
        let own = document.game().fighters[id].moves.iter().filter(move |it| it.sources[0].contains(id));
        own.step_by(every).map(move |it| MoveRef::new(id, &it.id))
    });
    let named: Vec<MoveRef> =
        named.chain([MoveRef::new("common", "run"), MoveRef::new("common", "stand")]).collect();
    let before = measure_all(&document.game().versus(["suzu"; 2], None).unwrap());
    for moved in named.iter().collect::<std::collections::HashSet<_>>() {
        document.apply(&Edit::RenameMove { moved: moved.clone(), to: format!("{}_new", moved.id) }).unwrap();
        assert!(moved.compiled(document.game()).is_none());
        assert_clean(&document);
    }
    let after = measure_all(&document.game().versus(["suzu"; 2], None).unwrap());
    let figures = |rows: Vec<kumite_engine::analysis::FrameData>| {
        rows.into_iter()
            .map(|row| (row.name, row.startup, row.damage, row.on_block))
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(figures(before), figures(after));
}

#[test]
fn a_rename_is_saved_and_undone_across_files() {
    let mut desk = Desk::on("kai", "fireball");
    let spawned = desk
        .editor()
        .selection
        .moved
        .compiled(desk.editor().document.game())
        .map(|(kai, it)| kai.get(it.spawns[0]).id.clone())
        .unwrap();
    desk.editor_mut().selection.select_move(MoveRef::new("kai", &spawned));
    desk.key(Key::F2);
    desk.type_text("orb");
    desk.key(Key::Enter);
    desk.ctrl(Key::S);
    let exists =
        |desk: &Desk, id: &str| desk.game.path().join(format!("characters/kai/moves/{id}.toml")).exists();
    assert!(exists(&desk, "orb") && !exists(&desk, &spawned));
    assert_clean(&Document::open(desk.game.path()).unwrap());
    desk.ctrl(Key::Z);
    desk.ctrl(Key::S);
    assert!(!exists(&desk, "orb") && exists(&desk, &spawned));
    assert_clean(&Document::open(desk.game.path()).unwrap());
}

#[test]
fn renaming_a_hit_label_sheet_variable_or_reaction_follows_its_uses() {
    let game = scratch_game();
    let mut document = Document::open(game.path()).unwrap();
    let rename = |subject, table, from: &str| Edit::RenameKey {
        subject,
        table: KeyPath::of(table),
        from: from.into(),
        to: "renamed".into(),
    };
    let jump = MoveRef::new("common", "jump");
    let run = MoveRef::new("common", "run");
    let variable = document.game().fighters["suzu"].file.variables.keys()[0].clone();
    for edit in [
        rename(Subject::Move(MoveRef::new("probe", "heavy")), "hits", "punch"),
        rename(Subject::Move(jump), "variables", "aim"),
        rename(Subject::Fighter("suzu".into()), "variables", &variable),
        rename(Subject::Fighter("kai".into()), "sheets", "far_c"),
        rename(Subject::Fighter("common".into()), "constants", "jump_speed"),
        rename(Subject::Game, "reactions", "heavy_high"),
        rename(Subject::Game, "sounds", "hit_heavy"),
        Edit::Move(run, MoveEdit::Label { frame: 1, label: Some("renamed".into()) }),
    ] {
        document.apply(&edit).unwrap();
        assert!(document.unsaved().len() > 0);
        assert_clean(&document);
        document.undo().unwrap();
    }
    document.apply(&rename(Subject::Fighter("common".into()), "constants", "jump_speed")).unwrap();
    let overriding =
        document.game().fighters.values().filter(|it| it.file.constants.contains_key("jump_speed"));
    assert_eq!(overriding.count(), 0, "a child's override must follow, or it would stop applying");
}

#[test]
fn deleting_a_move_takes_it_out_of_cancel_lists() {
    let game = scratch_game();
    write(
        game.path(),
        "characters/probe/moves/jab.toml",
        HEAVY.replace("5C", "5A").replace("[\"special\", \"super\"]", "[\"heavy\", \"super\"]"),
    );
    write(
        game.path(),
        "characters/probe/moves/kick.toml",
        HEAVY.replace("5C", "5B").replace("[\"special\", \"super\"]", "\"heavy\""),
    );
    let mut document = Document::open(game.path()).unwrap();
    document.apply(&Edit::DeleteMove(MoveRef::new("probe", "heavy"))).unwrap();
    document.apply(&Edit::DeleteMove(MoveRef::new("probe", "guard_cancel_roll"))).unwrap();
    assert_clean(&document);
    let cancels = |id| {
        MoveRef::new("probe", id)
            .compiled(document.game())
            .unwrap()
            .1
            .file
            .cancels
            .iter()
            .map(|it| it.into.clone().unwrap().0)
            .collect::<Vec<_>>()
    };
    assert_eq!(cancels("jab"), [["super"]]);
    assert!(cancels("kick").is_empty());
    assert!(document.apply(&Edit::DeleteMove(MoveRef::new("probe", "stand"))).is_err());
}

#[test]
fn editing_an_inherited_move_overrides_it_for_that_fighter_alone() {
    let mut desk = Desk::on("probe", "roll");
    desk.key(Key::CloseBracket);
    let ticks = |desk: &Desk, fighter| {
        MoveRef::new(fighter, "roll").compiled(desk.editor().document.game()).unwrap().1.ticks
    };
    assert_eq!(ticks(&desk, "probe"), ticks(&desk, "common") + 1);
    assert!(desk.text("characters/probe/moves/roll.toml").contains("extends = \"roll\""));
    let menu = desk.harness.get_all_by_label("Move").next().unwrap().rect();
    desk.click_at(menu.center(), egui::Modifiers::NONE);
    desk.click("Revert move to inherited");
    assert_eq!(desk.editor().document.unsaved().len(), 0);
}

#[test]
fn a_new_fighter_is_playable_and_takes_a_copy_of_a_move() {
    let game = scratch_game();
    let mut document = Document::open(game.path()).unwrap();
    document.apply(&Edit::NewFighter { id: "小龙".into(), extends: "common".into() }).unwrap();
    document
        .apply(&Edit::DuplicateMove {
            from: MoveRef::new("probe", "heavy"),
            to: MoveRef::new("小龙", "重拳"),
        })
        .unwrap();
    document
        .apply(&Edit::DuplicateMove {
            from: MoveRef::new("小龙", "run"), to: MoveRef::new("小龙", "sprint")
        })
        .unwrap();
    document.save().unwrap();
    let reopened = Document::open(game.path()).unwrap();
    assert_eq!(measure_all(&reopened.game().versus(["小龙"; 2], None).unwrap())[0].on_hit, Some(3));
    assert_eq!(
        crate::support::read(game.path(), "characters/小龙/moves/重拳.toml"),
        HEAVY.replace("'Standing heavy'", "\"重拳\"")
    );
    assert_eq!(crate::support::read(game.path(), HEAVY_PATH), HEAVY);
}

#[test]
fn a_victim_and_a_spawn_point_are_dragged() {
    let mut desk = Desk::on("probe", "heavy");
    for (id, template) in [("toss", "Throw"), ("bolt", "Projectile")] {
        desk.ctrl(Key::N);
        desk.type_text(id);
        desk.click(template);
        desk.click("Create");
    }
    desk.click("Frame 2");
    desk.drag_on_canvas([40.0, 60.0], [52.0, 45.0]);
    assert!(desk.text("characters/probe/moves/bolt.toml").contains("at = [52, 45]"));
    desk.click("Move toss_hold");
    desk.click("Frame 2");
    desk.drag_on_canvas([36.0, 60.0], [26.0, 80.0]);
    let (_, hold) = desk.editor().selection.moved.compiled(desk.editor().document.game()).unwrap();
    let places: Vec<_> =
        hold.file.frames.iter().map(|frame| frame.hold.as_ref().unwrap().at.to_f32()).collect();
    assert_eq!(places, [[30.0, 0.0], [24.0, 46.0], [34.0, 26.0]]);
}

#[test]
fn a_menu_that_a_quick_tap_opens_lies_over_its_dialog() {
    let mut desk = Desk::on("kai", "far_c");
    desk.ctrl(Key::N);
    desk.type_text("shove");
    let (pos, button, modifiers) =
        (desk.rect("Pictures").center(), egui::PointerButton::Primary, egui::Modifiers::NONE);
    desk.harness.hover_at(pos);
    desk.settle();
    let tap = [true, false].map(|pressed| egui::Event::PointerButton { pos, button, pressed, modifiers });
    desk.harness.input_mut().events.extend(tap);
    desk.settle();
    desk.click("backstep");
    desk.click("Create");
    assert!(desk.text("characters/kai/moves/shove.toml").contains("backstep:1"));
}

#[test]
fn a_click_beside_the_new_move_dialog_keeps_what_was_typed() {
    let mut desk = Desk::on("kai", "far_c");
    desk.ctrl(Key::N);
    desk.type_text("shove");
    desk.fill("Input", "4D");
    desk.click_at(egui::pos2(20.0, 600.0), egui::Modifiers::NONE);
    desk.click("Create");
    assert_eq!(desk.editor().selection.moved, MoveRef::new("kai", "shove"));
    desk.ctrl(Key::N);
    desk.key(Key::Escape);
    assert!(!desk.shows("Create"));
}
