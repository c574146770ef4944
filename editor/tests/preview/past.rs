use crate::support::Desk;
use egui::{Key, Modifiers, Vec2, vec2};
use egui_kittest::kittest::Queryable;
use kumite::app::Page;
use kumite::document::{Edit, KeyPath, MoveEdit, MoveRef};
use kumite_engine::Slot;
use kumite_engine::data::BoxKind;
use kumite_engine::sim::At;
use kumite_runtime::draw::View;

/// Paused on the first active tick of a heavy that falls short.
fn on_a_whiff() -> Desk {
    let mut desk = Desk::on("probe", "heavy");
    desk.key(Key::F4);
    desk.hold("KeyD", 24);
    desk.hold("KeyL", 2);
    desk.key(Key::Escape);
    desk.wait_for_rest();
    desk.click_on("P1's Standing heavy whiffed: its attack box was");
    desk
}

fn click_box(desk: &mut Desk, slot: Slot, kind: BoxKind) {
    let (rules, state) = (desk.session().rules(), desk.session().state());
    let view = View::new(desk.rect("Match"), rules, vec2(state.camera.to_num(), 0.0), 1.0);
    let (_, rect) = state.boxes(rules, At::fighter(slot)).find(|(found, _)| *found == kind).unwrap();
    desk.click_at(view.screen_rect(rect).center(), Modifiers::NONE);
}

#[test]
fn dragging_the_box_of_a_whiff_turns_it_into_a_hit_before_the_button_is_let_go() {
    let mut desk = on_a_whiff();
    let paused_on = desk.tick();
    click_box(&mut desk, Slot::P1, BoxKind::Attack);
    let selection = &desk.editor().selection;
    assert_eq!((selection.frame, &selection.boxes[..]), (1, &[(BoxKind::Attack, 0)][..]));
    assert_eq!(desk.damage_dealt(), 0);
    let (from, to) = (desk.on_canvas([34.0, 59.0]), desk.on_canvas([74.0, 59.0]));
    desk.pull(from, to);
    assert_eq!((desk.tick(), desk.damage_dealt()), (paused_on, 80));
    assert!(desk.shows("met P2's hurt box") && desk.shows("+3 on hit") && !desk.shows("whiffed"));
    desk.let_go(to);
    desk.ctrl(Key::Z);
    assert_eq!((desk.tick(), desk.damage_dealt()), (paused_on, 0));
}

#[test]
fn an_edit_is_in_the_preview_on_the_next_drawn_frame() {
    let mut desk = Desk::on("probe", "heavy");
    desk.try_move();
    desk.set_heavy_damage(125);
    desk.harness.step();
    assert_eq!(desk.damage_dealt(), 125);
}

#[test]
fn opening_the_opponents_box_keeps_the_match() {
    let mut desk = Desk::on("probe", "heavy");
    desk.choose("Opponent", "bruno");
    desk.try_move();
    desk.click_on("P1's 5C started");
    let paused_on = desk.tick();
    desk.click("Cancels page");
    click_box(&mut desk, Slot::P2, BoxKind::Hurt);
    let selection = &desk.editor().selection;
    assert_eq!((selection.page, &selection.moved), (Page::Move, &MoveRef::new("bruno", "stand")));
    assert_eq!((desk.tick(), desk.session().rules().fighters[0].id.as_str()), (paused_on, "probe"));
}

#[test]
fn a_box_in_the_past_opens_even_if_its_frame_has_since_been_deleted() {
    let mut desk = on_a_whiff();
    desk.key(Key::F7);
    desk.click("Pin this tick");
    let edit = Edit::Move(MoveRef::new("probe", "heavy"), MoveEdit::DeleteFrames(1..=2));
    desk.editor_mut().document.apply(&edit).unwrap();
    desk.settle();
    desk.key(Key::F6);
    click_box(&mut desk, Slot::P1, BoxKind::Attack);
    assert_eq!(desk.editor().selection.frame, 0);
}

#[test]
fn the_scrub_bar_and_the_meter_go_to_a_tick() {
    let mut desk = Desk::on("probe", "heavy");
    desk.try_move();
    let (bar, last) = (desk.rect("History"), desk.tick());
    desk.drag(bar.center(), bar.left_center() + vec2(0.0, 4.0));
    assert_eq!(desk.tick(), 0);
    desk.click_at(bar.right_center() - vec2(1.0, -4.0), Modifiers::NONE);
    assert_eq!(desk.tick(), last);

    let meter = desk.harness.get_by_label_contains("P1 frame meter").rect();
    desk.click_at(meter.min + Vec2::splat(2.0), Modifiers::NONE);
    assert!(desk.shows("P1  Standing heavy, frame 1 of 3, startup"));
    assert_eq!(desk.session().state().sides[0].fighter().time, 1);
}

#[test]
fn the_pin_can_be_set_dragged_and_cleared() {
    let mut desk = on_a_whiff();
    desk.click("Pin this tick");
    assert_eq!(desk.session().chosen_pin(), Some(desk.tick()));
    desk.drag(desk.rect("The pin").center(), desk.rect("History").left_top());
    assert_eq!(desk.session().chosen_pin(), Some(0));
    desk.click("Pin this tick");
    assert_eq!(desk.session().chosen_pin(), None);
}

#[test]
fn a_loop_plays_the_exchange_again_and_again_with_each_edit() {
    let mut desk = Desk::on("probe", "heavy");
    desk.try_move();
    let recorded = desk.session().ticks();
    desk.click("Loop the exchange");
    let one_lap = |desk: &mut Desk| {
        let dealt = (0..70).map(|_| {
            desk.harness.step();
            desk.damage_dealt()
        });
        dealt.collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(one_lap(&mut desk), [0, 80].into());
    desk.set_heavy_damage(55);
    assert_eq!(one_lap(&mut desk), [0, 55].into());
    assert_eq!(desk.session().ticks(), recorded);
    desk.click("Loop the exchange");
    desk.wait_for_rest();
    assert_eq!(desk.session().chosen_pin(), None);
}

#[test]
fn an_exchange_from_before_an_edit_says_so_and_loops_under_the_new_rules() {
    let mut desk = on_a_whiff();
    let whiffed_on = desk.tick();
    desk.key(Key::F4);
    desk.harness.run_steps(70);
    desk.hold("KeyL", 9);
    desk.key(Key::F5);
    desk.key(Key::Escape);
    desk.set("probe", "heavy", KeyPath::frame(1, "attack"), vec![vec![10, 52, 148, 14]]);
    desk.settle();
    let bar = desk.rect("History");
    let share = (whiffed_on + 3) as f32 / (*desk.session().ticks().end()).max(120) as f32;
    desk.click_at(bar.left_bottom() + vec2(bar.width() * share, -4.0), Modifiers::NONE);
    assert!(desk.shows("played before the last edit") && desk.shows("whiffed"));
    desk.key(Key::L);
    assert!(desk.shows("+3 on hit") && !desk.shows("whiffed"));
}

#[test]
fn slow_motion_plays_fewer_ticks() {
    let mut desk = Desk::on("probe", "heavy");
    desk.choose("Speed", "50%");
    desk.key(Key::M);
    desk.click("Resume");
    let before = desk.tick();
    desk.harness.run_steps(40);
    assert_eq!(desk.tick() - before, 10);
}

#[test]
fn a_key_pressed_in_the_past_takes_over_from_there() {
    let mut desk = on_a_whiff();
    let old_end = *desk.session().ticks().end();
    desk.key(Key::F4);
    assert_eq!(*desk.session().ticks().end(), old_end);
    desk.hold("KeyS", 1);
    assert_eq!(*desk.session().ticks().end(), desk.tick());
    assert!(desk.tick() < old_end);
}
