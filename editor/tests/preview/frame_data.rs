use crate::support::{self, Desk, HEAVY, HEAVY_PATH};
use egui::Key;
use egui_kittest::kittest::Queryable;
use kumite::app::Page;
use kumite::document::{KeyPath, MoveRef};

fn table_of(fighter: &str, id: &str) -> Desk {
    let mut desk = Desk::on(fighter, id);
    desk.click("Frame data page");
    desk.wait_for_rest();
    desk
}

fn type_over(desk: &mut Desk, cell: &str, text: &str, last: Key) {
    desk.click(cell);
    desk.type_text(text);
    desk.key(last);
}

#[test]
fn a_figure_is_typed_in_place_and_marked_until_it_is_saved() {
    let mut desk = table_of("probe", "heavy");
    type_over(&mut desk, "heavy startup: 8", "6", Key::Enter);
    assert!(desk.text(HEAVY_PATH).contains("ticks = 5 "));
    assert!(desk.shows("heavy startup: 6, was 8") && desk.shows("heavy total: 22, was 24"));
    type_over(&mut desk, "heavy on block: -2", "+1", Key::Enter);
    assert!(desk.shows("heavy on block: +1, was -2") && !desk.shows("heavy on hit: +3, was"));
    desk.ctrl(Key::S);
    assert!(desk.shows("heavy startup: 6") && !desk.shows(", was"));
}

#[test]
fn escape_and_nonsense_change_nothing() {
    let mut desk = table_of("probe", "heavy");
    type_over(&mut desk, "heavy damage: 80", "5", Key::Escape);
    type_over(&mut desk, "heavy damage: 80", "lots", Key::Enter);
    assert!(desk.editor().status().contains("`lots` is not a whole number"));
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
}

#[test]
fn a_click_on_another_figure_makes_the_edit_unless_nothing_was_typed() {
    let mut desk = table_of("kai", "far_c");
    desk.click("far_c on hit: +2");
    desk.click("far_c damage: 80");
    assert_eq!(desk.editor().document.unsaved().len(), 0);
    desk.type_text("95");
    desk.click("far_c startup: 8");
    assert!(desk.shows("far_c damage: 95, was 80"));
}

#[test]
fn it_sorts_filters_and_opens_a_move() {
    let mut desk = table_of("kai", "far_a");
    let top = |desk: &Desk, name| desk.rect(name).top();
    let [jab, punch] = ["far_a move: Jab", "far_c move: Reverse punch"];
    desk.fill("Filter frame data", "FAR normal");
    assert!(!desk.shows("fireball move"));
    desk.click("Sort by damage");
    assert!(top(&desk, jab) < top(&desk, punch));
    desk.click("Sort by damage");
    assert!(top(&desk, jab) > top(&desk, punch));
    desk.set("kai", "far_c", KeyPath::frame(0, "ticks"), 9);
    desk.click("Only changed moves");
    assert!(!desk.shows(jab));
    desk.click(punch);
    let selection = &desk.editor().selection;
    assert_eq!((selection.page, &selection.moved), (Page::Move, &MoveRef::new("kai", "far_c")));
}

#[test]
fn only_what_an_edit_can_change_is_measured_again() {
    let mut desk = table_of("kai", "fireball");
    let mut measured_after = |id: &str, key: KeyPath, value: i64| {
        let before = desk.editor().panels.frame_table.measurements_made();
        desk.set("kai", id, key, value);
        desk.wait_for_rest();
        desk.editor().panels.frame_table.measurements_made() - before
    };
    assert_eq!(measured_after("far_c", KeyPath::frame(0, "ticks"), 9), 1);
    assert_eq!(measured_after("walk", KeyPath::frame(0, "ticks"), 9), 0);
    assert!(measured_after("land", KeyPath::frame(0, "ticks"), 9) > 20, "any move might land");
    assert_eq!(measured_after("fireball_shot", KeyPath::of("hits").field("shot").field("damage"), 7), 1);
}

#[test]
fn five_hundred_moves_are_measured_over_many_frames_and_only_those_in_sight_are_drawn() {
    let game = support::scratch_game();
    for number in 0..500 {
        let text =
            HEAVY.replace("input = \"5C\"\n", "").replace("damage = 80", &format!("damage = {number}"));
        support::write(game.path(), &format!("characters/probe/moves/m{number}.toml"), text);
    }
    let mut desk = Desk::open(game);
    desk.editor_mut().selection.select_move(MoveRef::new("probe", "heavy"));
    // One drawn frame: in the several that a click takes, a quick machine measures them all.
    desk.editor_mut().selection.page = kumite::app::Page::FrameData;
    desk.harness.step();
    assert!((1..500).contains(&desk.editor().panels.frame_table.measurements_made()));
    desk.wait_for_rest();
    assert!(desk.harness.query_all_by_label_contains(" startup: 8").count() < 50);
    desk.click("Sort by damage");
    desk.click("Sort by damage");
    assert!(desk.shows("m499 damage: 499"));
}

#[test]
fn a_figure_that_is_being_typed_is_taken_by_a_save_or_a_change_of_page() {
    let mut desk = table_of("probe", "heavy");
    desk.click("heavy damage: 80");
    desk.type_text("70");
    desk.ctrl(Key::S);
    assert_eq!(support::read(desk.game.path(), HEAVY_PATH), HEAVY.replace("= 80", "= 70"));
    desk.ctrl(Key::A);
    desk.type_text("60");
    desk.ctrl(Key::Num1);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace("= 80", "= 60"));
}

#[test]
fn inputs_that_measure_differently_have_rows_that_are_each_editable() {
    let mut desk = table_of("kai", "uppercut");
    desk.fill("Filter frame data", "uppercut");
    assert!(desk.shows("uppercut on block: -36") && desk.shows("uppercut 623A on block: -30"));
    type_over(&mut desk, "uppercut 623A on block: -30", "-28", Key::Enter);
    assert!(
        desk.shows("uppercut 623A on block: -28, was -30") && desk.shows("uppercut on block: -34, was -36")
    );
}
