use crate::support::{Desk, HEAVY, HEAVY_PATH};
use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase, vec2};
use kumite::document::MoveRef;
use kumite_engine::data::{Area, BoxKind};

pub fn boxes(desk: &Desk, frame: usize, kind: BoxKind) -> Vec<[f32; 4]> {
    let (_, shown) = desk.editor().selection.moved.compiled(desk.editor().document.game()).unwrap();
    shown.frames[frame].boxes_of(kind).map(|rect| Area::from(rect).0.map(|it| it.to_f32())).collect()
}

#[test]
fn dragging_a_box_changes_one_line_and_undoes_as_one() {
    let mut desk = Desk::on("probe", "heavy");
    desk.click("Frame 2");
    desk.drag_on_canvas([40.0, 59.0], [52.0, 54.0]);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace("[ [10,  52, 48, 14] ]", "[ [22,  47, 48, 14] ]"));
    desk.ctrl(Key::Z);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
    assert_eq!(desk.editor().document.unsaved().len(), 0);
}

#[test]
fn every_kind_of_box_is_drawn_moved_resized_and_deleted() {
    let mut desk = Desk::on("probe", "heavy");
    desk.click("Frame 2");
    for &kind in BoxKind::ALL {
        let (before, neighbours) = (boxes(&desk, 1, kind), [0, 2].map(|frame| boxes(&desk, frame, kind)));
        let with = |drawn| [&before[..], &[drawn]].concat();
        desk.click(&format!("Draw {} box", kind.word().replace('_', " ")));
        desk.drag_on_canvas([30.0, 10.0], [50.0, 30.0]);
        assert_eq!(boxes(&desk, 1, kind), with([30.0, 10.0, 20.0, 20.0]), "{kind:?}");
        desk.drag_on_canvas([40.0, 20.0], [45.0, 26.0]);
        assert_eq!(boxes(&desk, 1, kind), with([35.0, 16.0, 20.0, 20.0]), "{kind:?}");
        desk.drag_on_canvas([55.0, 36.0], [65.0, 40.0]);
        assert_eq!(boxes(&desk, 1, kind), with([35.0, 16.0, 30.0, 24.0]), "{kind:?}");
        assert_eq!([0, 2].map(|frame| boxes(&desk, frame, kind)), neighbours, "{kind:?}");
        desk.key(Key::Delete);
        assert_eq!(boxes(&desk, 1, kind), before, "{kind:?}");
    }
    assert_eq!(desk.editor().document.game().errors().count(), 0);
}

#[test]
fn with_carry_on_a_shared_box_is_still_one_line() {
    let mut desk = Desk::on("probe", "heavy");
    desk.click("Carry");
    desk.key(Key::Num2);
    desk.drag_on_canvas([0.0, 80.0], [0.0, 90.0]);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace("28, 80]]", "28, 90]]"));
}

#[test]
fn several_boxes_are_selected_and_nudged_together() {
    let mut desk = Desk::on("probe", "heavy");
    desk.click("Frame 2");
    desk.click_at(desk.on_canvas([40.0, 59.0]), Modifiers::NONE);
    desk.click_at(desk.on_canvas([0.0, 76.0]), Modifiers::SHIFT);
    desk.key(Key::ArrowRight);
    desk.press(Modifiers::SHIFT, Key::ArrowUp);
    assert_eq!(boxes(&desk, 1, BoxKind::Attack), [[11.0, 62.0, 48.0, 14.0]]);
    assert_eq!(boxes(&desk, 1, BoxKind::Hurt), [[-13.0, 10.0, 28.0, 80.0]]);
    desk.key(Key::Escape);
    desk.drag_on_canvas([68.0, 90.0], [40.0, 70.0]);
    assert_eq!(desk.editor().selection.boxes, [(BoxKind::Attack, 0)]);
}

#[test]
fn coordinates_can_be_typed() {
    let mut desk = Desk::on("probe", "heavy");
    desk.click("Frame 2");
    desk.click_at(desk.on_canvas([40.0, 59.0]), Modifiers::NONE);
    desk.fill("Box width", "60.5");
    desk.key(Key::Enter);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace("52, 48,", "52, 60.5,"));
}

#[test]
fn boxes_are_copied_to_another_fighter_and_applied_to_a_range() {
    let mut desk = Desk::on("probe", "heavy");
    desk.click("Frame 2");
    desk.click_at(desk.on_canvas([40.0, 59.0]), Modifiers::NONE);
    desk.ctrl(Key::C);
    desk.editor_mut().selection.select_move(MoveRef::new("kai", "win"));
    desk.ctrl(Key::V);
    desk.click_at(desk.rect("Frame 3").center(), Modifiers::SHIFT);
    desk.key(Key::R);
    let attacks = [0, 1, 2, 3].map(|frame| boxes(&desk, frame, BoxKind::Attack).len());
    assert_eq!(attacks, [1, 1, 1, 0]);
    assert_eq!(desk.editor().document.game().errors().count(), 0);
    assert_eq!(desk.editor().document.unsaved().collect::<Vec<_>>(), ["characters/kai/moves/win.toml"]);
}

#[test]
fn proposed_hurt_boxes_follow_an_outstretched_arm() {
    let mut desk = Desk::on("kai", "far_c");
    let (_, shown) = desk.editor().selection.moved.compiled(desk.editor().document.game()).unwrap();
    let active = shown.frames.iter().position(|frame| frame.reaches_out).unwrap();
    desk.click(&format!("Frame {}", active + 1));
    desk.key(Key::H);
    let proposed = boxes(&desk, active, BoxKind::Hurt);
    let (lowest, reach) = (proposed[0], |[x, _, width, _]: [f32; 4]| x + width);
    assert!((2..=3).contains(&proposed.len()) && lowest[1].abs() <= 2.0, "{proposed:?}");
    assert!(proposed.iter().any(|&above| reach(above) > reach(lowest) + 8.0), "{proposed:?}");
}

#[test]
fn a_sprite_is_shifted_on_one_frame() {
    let mut desk = Desk::on("probe", "heavy");
    desk.key(Key::S);
    desk.drag_on_canvas([0.0, 40.0], [12.0, 43.0]);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace("thin\n", "thin\noffset = [12, 3]\n"));
}

#[test]
fn a_cell_of_the_sheet_is_picked_or_added() {
    let mut desk = Desk::on("probe", "heavy");
    desk.click("Sprite idle:4");
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace("idle:0", "idle:4"));
    desk.click_at(desk.rect("Sprite idle:3").center(), Modifiers::SHIFT);
    let added = "thin\n\n[[frames]]\nsprite = \"idle:3\"\nphase = \"startup\"\nticks = 7\n";
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace("idle:0", "idle:4").replace("thin\n", added));
}

#[test]
fn the_wheel_zooms_about_the_pointer_other_buttons_and_space_pan_and_f_fits() {
    let mut desk = Desk::on("probe", "heavy");
    let view = |desk: &Desk| [[0.0, 40.0], [10.0, 40.0]].map(|point| desk.on_canvas(point));
    let fitted = view(&desk);
    desk.harness.hover_at(fitted[0]);
    let (unit, delta, modifiers) = (MouseWheelUnit::Point, vec2(0.0, 200.0), Modifiers::NONE);
    desk.harness.event(Event::MouseWheel {
        unit,
        delta,
        modifiers,
        phase: TouchPhase::Move,
        source: egui::MouseWheelSource::Wheel,
    });
    desk.harness.run_steps(60);
    let zoomed = view(&desk);
    assert!(zoomed[0].distance(fitted[0]) < 1.5, "{zoomed:?}");
    assert!(zoomed[1].x - zoomed[0].x > 2.0 * (fitted[1].x - fitted[0].x), "{zoomed:?}");
    for button in [PointerButton::Secondary, PointerButton::Middle, PointerButton::Primary] {
        let (before, pull) = (view(&desk), vec2(20.0, -12.0));
        let (key, pressed) = (Key::Space, button == PointerButton::Primary);
        desk.harness.event(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        desk.harness.event(Event::PointerButton { pos: before[0], button, pressed: true, modifiers });
        desk.harness.hover_at(before[0] + pull);
        desk.harness.event(Event::PointerButton { pos: before[0] + pull, button, pressed: false, modifiers });
        desk.settle();
        assert!(
            view(&desk).iter().zip(before).all(|(now, was)| now.distance(was + pull) < 0.1),
            "{button:?}"
        );
    }
    assert_eq!(desk.text(HEAVY_PATH), HEAVY, "a pan that starts on a box does not move it");
    desk.key(Key::F);
    assert_eq!(view(&desk), fitted);
}
