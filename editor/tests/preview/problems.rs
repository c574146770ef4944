use crate::support::{Desk, HEAVY, HEAVY_PATH};
use egui::Key;
use kumite::app::Page;
use kumite::document::MoveRef;

#[test]
fn a_problem_has_its_place_cause_and_fix_and_opens_its_frame() {
    let mut desk = Desk::on("kai", "far_a");
    desk.change_on_disk(HEAVY_PATH, Some(&HEAVY.replace("hit = \"punch\"", "hit = \"punc\"")));
    desk.click("Cancels page");
    desk.ctrl(Key::M);
    assert!(desk.shows("did you mean `punch`?"));
    desk.click_on("Error at characters/probe/moves/heavy.toml:20:");
    let selection = &desk.editor().selection;
    assert_eq!(
        (selection.page, &selection.moved, selection.frame),
        (Page::Move, &MoveRef::new("probe", "heavy"), 1)
    );
    desk.change_on_disk(HEAVY_PATH, Some(HEAVY));
    assert!(!desk.shows("Error at"));
    desk.click("Hide problems");
    assert!(!desk.editor().panels.problems_shown);
}

#[test]
fn a_problem_opens_even_in_a_frame_that_the_last_good_move_lacks() {
    let mut desk = Desk::on("probe", "heavy");
    desk.change_on_disk(HEAVY_PATH, Some(&format!("{HEAVY}[[frames]]\nsprite = \"nothing\"\nticks = 1\n")));
    desk.ctrl(Key::M);
    desk.click_on("Error at");
    assert_eq!(desk.editor().selection.frame, 2);
}
