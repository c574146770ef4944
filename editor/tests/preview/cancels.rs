use crate::support::{Desk, HEAVY, HEAVY_PATH};
use egui::{Event, Key, vec2};

fn graph_of(fighter: &str, id: &str) -> Desk {
    let mut desk = Desk::on(fighter, id);
    desk.click("Cancels page");
    desk
}

fn connect(desk: &mut Desk, from: &str, to: &str) {
    desk.drag(desk.rect(&format!("Cancels of {from}")).center(), desk.rect(to).center());
}

#[test]
fn an_edge_is_drawn_into_a_class_or_a_move_and_removed_again() {
    let mut desk = graph_of("probe", "heavy");
    connect(&mut desk, "heavy", "Class command");
    connect(&mut desk, "heavy", "Cancels of roll");
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace(r#""super"]"#, r#""super", "command", "roll"]"#));
    connect(&mut desk, "heavy", "Class super");
    assert_eq!(desk.editor().status(), "heavy already cancels into super");
    desk.click("Remove the cancel of heavy into command");
    desk.click("Remove the cancel of heavy into roll");
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
}

#[test]
fn the_last_edge_takes_its_entry_with_it_and_the_first_makes_one() {
    let mut desk = graph_of("probe", "heavy");
    desk.click("Remove the cancel of heavy into special");
    desk.click("Remove the cancel of heavy into super");
    assert!(!desk.text(HEAVY_PATH).contains("cancels"));
    connect(&mut desk, "heavy", "Class special");
    assert!(desk.shows("Remove the cancel of heavy into special"));
    assert_eq!(desk.editor().document.game().errors().count(), 0);
}

#[test]
fn removing_one_edge_of_the_whole_ladder_keeps_the_others() {
    let mut desk = graph_of("probe", "heavy");
    desk.change_on_disk(HEAVY_PATH, Some(&HEAVY.replace("into = [\"special\", \"super\"]\n", "")));
    desk.click("Remove the cancel of heavy into special");
    assert!(desk.text(HEAVY_PATH).contains(r#"into = ["command", "super"]"#));
}

#[test]
fn an_inherited_move_is_overridden_for_this_fighter_alone() {
    let mut desk = graph_of("probe", "heavy");
    connect(&mut desk, "roll", "Cancels of heavy");
    assert_eq!(Vec::from_iter(desk.editor().document.unsaved()), ["characters/probe/moves/roll.toml"]);
    assert!(desk.shows("Remove the cancel of roll into heavy"));
}

#[test]
fn a_slip_within_a_move_or_a_drop_on_nothing_draws_no_edge() {
    let mut desk = graph_of("probe", "heavy");
    let node = desk.rect("Cancels of heavy").center();
    desk.drag(node, node + vec2(20.0, 0.0));
    desk.drag(node, desk.rect("Cancel graph").right_bottom() - vec2(3.0, 3.0));
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
}

#[test]
fn a_move_that_is_selected_out_of_sight_is_brought_into_it() {
    let mut desk = graph_of("kai", "far_c");
    desk.harness.hover_at(desk.rect("Cancel graph").min + vec2(3.0, 3.0));
    desk.harness.event(Event::Zoom(3.0));
    desk.settle();
    assert!(!desk.shows("Cancels of great_wave"));
    desk.editor_mut().selection.select_move(kumite::document::MoveRef::new("kai", "great_wave"));
    desk.settle();
    assert!(desk.shows("Cancels of great_wave"));
}

#[test]
fn it_pans_zooms_and_fits() {
    let mut desk = graph_of("kai", "far_c");
    let (fitted, corner) = (desk.rect("Cancels of far_c"), desk.rect("Cancel graph").min + vec2(3.0, 3.0));
    desk.drag(corner, corner + vec2(40.0, 0.0));
    assert!(desk.rect("Cancels of far_c").left() > fitted.left() + 25.0);
    desk.harness.event(Event::Zoom(0.5));
    desk.settle();
    assert!((desk.rect("Cancels of far_c").width() - fitted.width() / 2.0).abs() < 1.0);
    desk.key(Key::F);
    assert_eq!(desk.rect("Cancels of far_c"), fitted);
}
