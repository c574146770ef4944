use crate::canvas::boxes;
use crate::support::{Desk, HEAVY, HEAVY_PATH};
use egui::{Key, Modifiers, vec2};
use kumite::document::Figure;
use kumite_engine::analysis::{FrameData, measure};
use kumite_engine::data::BoxKind;

pub fn measured(desk: &Desk) -> FrameData {
    let moved = &desk.editor().selection.moved;
    let rules = desk.editor().document.game().versus([&moved.fighter; 2].map(String::as_str), None).unwrap();
    measure(&rules, rules.fighters[0].find(&moved.id).unwrap())
}

fn drag_by_ticks(desk: &mut Desk, handle: &str, ticks: f32) {
    let (tick_width, from) = (desk.rect("Scrub the move").width() / 24.0, desk.rect(handle).center());
    desk.drag(from, from + vec2(ticks * tick_width, 0.0));
}

#[test]
fn scrubbing_shows_the_frame_under_the_pointer() {
    let mut desk = Desk::on("probe", "heavy");
    let ruler = desk.rect("Scrub the move");
    desk.pull(ruler.left_center() + vec2(5.0, 0.0), ruler.lerp_inside(vec2(8.5 / 24.0, 0.2)));
    assert_eq!(desk.editor().selection.frame, 1);
    desk.harness.hover_at(ruler.right_center() + vec2(100.0, 0.0));
    desk.settle();
    assert_eq!(desk.editor().selection.frame, 2);
}

#[test]
fn a_frames_edge_sets_its_length() {
    let mut desk = Desk::on("probe", "heavy");
    drag_by_ticks(&mut desk, "End of frame 1", -3.0);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY.replace("ticks = 7", "ticks = 4"));
}

#[test]
fn a_phase_border_trades_ticks_and_keeps_the_total() {
    let mut desk = Desk::on("probe", "heavy");
    drag_by_ticks(&mut desk, "Phase border after frame 2", 2.0);
    assert_eq!(
        desk.text(HEAVY_PATH),
        HEAVY.replace("ticks = 3", "ticks = 5").replace("ticks = 14", "ticks = 12")
    );
}

#[test]
fn a_reordered_frame_takes_its_comments_and_leaves_the_others_their_boxes() {
    let mut desk = Desk::on("probe", "heavy");
    desk.drag(desk.rect("Frame 1").center(), desk.rect("Frame 3").center());
    let text = desk.text(HEAVY_PATH);
    let order = ["# The punch", "# pull back", "# Wind-up\n[[frames]]\nsprite = \"idle:0\"", "[hits.punch]"]
        .map(|part| text.find(part));
    assert!(order.is_sorted() && order[0].is_some(), "{text}");
    assert!((0..3).all(|frame| boxes(&desk, frame, BoxKind::Hurt) == [[-14.0, 0.0, 28.0, 80.0]]), "{text}");
}

#[test]
fn typed_figures_are_what_the_move_then_measures() {
    let mut desk = Desk::on("kai", "far_c");
    desk.key(Key::Slash);
    desk.type_text("startup 6, Active: 5, recovery 21, +2 on block, -1 on hit, damage 99");
    desk.key(Key::Enter);
    let row = measured(&desk);
    assert_eq!((row.startup, row.active.unwrap().0, row.recovery), (Some(6), vec![5], Some(21)));
    assert_eq!((row.on_block, row.on_hit, row.damage), (Some(2), Some(-1), Some(99)));
    desk.fill("Measured startup", "11");
    desk.key(Key::Enter);
    assert_eq!(measured(&desk).startup, Some(11));
}

#[test]
fn a_projectiles_figures_can_be_typed_too() {
    let mut desk = Desk::on("kai", "fireball");
    desk.fill("Type frame data", "startup 15, -3 on block");
    desk.key(Key::Enter);
    assert_eq!((measured(&desk).startup, measured(&desk).on_block), (Some(15), Some(-3)));
}

#[test]
fn a_figure_that_cannot_be_had_is_refused_with_the_reason() {
    let mut desk = Desk::on("probe", "heavy");
    desk.fill("Type frame data", "startup 1");
    desk.key(Key::Enter);
    assert!(desk.editor().status().contains("needs a tick"), "{}", desk.editor().status());
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
    for (phrases, why) in
        [("fast, damage 9", "`fast` is not a figure"), ("2147483647 on block", "Cannot retime")]
    {
        desk.fill("Type frame data", phrases);
        desk.key(Key::Enter);
        assert!(desk.editor().status().contains(why), "{}", desk.editor().status());
    }
}

#[test]
fn enter_plays_the_move_in_real_time_round_and_round_until_it_is_pressed_again() {
    let mut desk = Desk::on("probe", "heavy");
    let shown_for = |desk: &mut Desk| {
        let mut ticks = [0_u32; 3];
        for _ in 0..48 {
            desk.harness.step();
            ticks[desk.editor().selection.frame] += 1;
        }
        ticks
    };
    desk.key(Key::Enter);
    let ticks = shown_for(&mut desk);
    // A drawn frame can fall on either side of the start of a tick.
    assert!(
        ticks.iter().zip([14, 6, 28]).all(|(shown, two_laps)| shown.abs_diff(two_laps) <= 2),
        "{ticks:?}"
    );
    desk.key(Key::Enter);
    assert!(shown_for(&mut desk).contains(&48));
    desk.ctrl(Key::Num2);
    desk.key(Key::Enter);
    desk.ctrl(Key::Num1);
    assert!(shown_for(&mut desk).contains(&48), "Enter on another page is not the timeline's");
}

#[test]
fn frames_are_duplicated_marked_and_deleted_from_the_keyboard() {
    let mut desk = Desk::on("probe", "heavy");
    desk.key(Key::Period);
    desk.ctrl(Key::D);
    desk.key(Key::CloseBracket);
    assert_eq!(measured(&desk).active.unwrap().0, [7]);
    desk.key(Key::E);
    assert!(desk.editor().document.game().diagnostics[0].message.contains("on a recovery frame"));
    desk.press(Modifiers::SHIFT, Key::Delete);
    assert_eq!(desk.text(HEAVY_PATH), HEAVY);
}

#[test]
fn a_guard_point_is_not_the_start_of_the_attack() {
    let mut desk = Desk::on("bruno", "lariat");
    let (_, lariat) = desk.editor().selection.moved.compiled(desk.editor().document.game()).unwrap();
    let first = |harmless| {
        lariat
            .frames
            .iter()
            .find(|it| it.hit.is_some_and(|hit| lariat.hit(hit).harmless == harmless))
            .unwrap()
            .start
    };
    assert!(first(true) < first(false));
    assert_eq!(measured(&desk).startup, Some(first(false) + 1));
    desk.fill("Type frame data", "startup 9, active 12");
    desk.key(Key::Enter);
    let row = measured(&desk);
    assert_eq!([Figure::Startup, Figure::Active].map(|figure| figure.of(&row)), [Some(9), Some(12)]);
}
