//! What every tool shares: the tabs, background work, and watching a result.

use crate::support::Desk;
use egui::{Key, Ui};
use egui_kittest::kittest::Queryable;
use kumite::app::{Command, Page, Workspace};
use kumite::document::{Edit, KeyPath, MoveRef};
use kumite::lab::{Playback, spread};
use kumite::panels::lab::{Reads, Study, Tool};
use kumite::progress::{Cancelled, Progress};
use kumite_engine::input::parse_script;
use kumite_engine::{Facing, Fix, Setup};

/// Finds one punch, unless it is told to go on for ever or to fail.
#[derive(Default)]
struct Puncher(Study<Playback>);

impl Tool for Puncher {
    fn name(&self) -> &'static str {
        "Puncher"
    }

    fn command(&self) -> Command {
        Command::OnionSkin
    }

    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let (reads, document) = (Reads::Moves(vec!["probe".into()]), workspace.document);
        if self.0.controls(ui, document, "Find a punch") {
            self.0.start(ui.ctx(), document, reads, |game, _| {
                let rules = game.versus(["probe", "mira"], Some("harbor"))?;
                let punch = parse_script("5*10 5C 5*40", &rules.game.file.buttons, Facing::Right)?;
                let setup = Setup { distance: Some(Fix::from_num(50)), ..Setup::default() };
                Ok(Playback::new(
                    "a punch",
                    &rules,
                    setup,
                    punch.iter().map(|&it| [it, Default::default()]).collect(),
                ))
            });
        } else if ui.button("Never end").clicked() {
            self.0.start(ui.ctx(), document, reads, |_, progress| {
                loop {
                    progress.advance(1)?;
                    std::thread::sleep(std::time::Duration::from_millis(5));
                }
            });
        } else if ui.button("Break").clicked() {
            self.0.start(ui.ctx(), document, reads, |_, _| panic!("on purpose"));
        }
        if let Some(found) = self.0.result().filter(|_| ui.button("Watch the punch").clicked()) {
            workspace.watch(found.clone());
        }
    }
}

fn desk_with_a_punch() -> Desk {
    let mut desk = Desk::on("probe", "heavy");
    desk.editor_mut().panels.lab.add(Puncher::default());
    desk.ctrl(Key::L);
    assert_eq!(desk.editor().selection.page, Page::Lab);
    desk.click("Puncher tab");
    desk.click("Find a punch");
    desk.wait_for("Watch the punch");
    desk
}

fn rename(desk: &mut Desk, fighter: &str, id: &str) {
    let edit = Edit::set(&MoveRef::new(fighter, id), KeyPath::of("name"), "Renamed");
    desk.editor_mut().document.apply(&edit).unwrap();
    desk.settle();
}

#[test]
fn a_result_is_out_of_date_only_while_the_files_that_it_read_differ() {
    let mut desk = desk_with_a_punch();
    rename(&mut desk, "kai", "far_c");
    assert!(!desk.shows("Out of date"));
    rename(&mut desk, "common", "walk");
    assert!(desk.shows("Out of date"));
    desk.ctrl(Key::Z);
    assert!(!desk.shows("Out of date"));
}

#[test]
fn work_that_is_cancelled_or_breaks_leaves_the_last_result() {
    let mut desk = desk_with_a_punch();
    desk.click("Never end");
    assert!(desk.shows("Progress") && !desk.shows("Find a punch"));
    desk.click("Cancel");
    desk.wait_for("Find a punch");
    assert!(desk.shows("Watch the punch") && !desk.shows("cancelled"));
    desk.click("Break");
    desk.wait_for("a fault of the editor's own");
    assert!(desk.shows("Watch the punch"));
}

#[test]
fn a_result_plays_in_the_preview_until_it_is_closed() {
    let mut desk = desk_with_a_punch();
    let lost =
        |desk: &Desk| desk.session().rules().fighters[1].health - desk.session().state().sides[1].health;
    desk.editor_mut().panels.preview_shown = false;
    desk.click("Watch the punch");
    let rules = desk.session().rules();
    assert_eq!((rules.fighters[1].id.as_str(), rules.stage.id.as_str(), lost(&desk)), ("mira", "harbor", 0));
    desk.harness.run_steps(60);
    assert_eq!(lost(&desk), 80);

    let damage = KeyPath::of("hits").field("punch").field("damage");
    desk.editor_mut().document.apply(&Edit::set(&MoveRef::new("probe", "heavy"), damage, 50)).unwrap();
    desk.key(Key::F8);
    assert_eq!(lost(&desk), 0);
    desk.harness.run_steps(60);
    assert_eq!(lost(&desk), 50);

    desk.click("Stop watching");
    assert_eq!(*desk.session().rules().fighters[1].id, "probe");
}

#[test]
fn spread_work_keeps_its_order_and_stops_when_cancelled() {
    let progress = Progress::hidden();
    progress.begin("Squaring", 200);
    assert_eq!(spread(&progress, 0..100, |n: u32| n * n), Ok((0..100).map(|n| n * n).collect()));
    assert_eq!(progress.share(), 0.5);
    assert_eq!(spread(&progress, 0..100, |_: u32| progress.cancel()), Err(Cancelled));
}

#[test]
fn the_chart_of_a_large_roster_fits_the_page_and_tells_namesakes_apart() {
    let game = crate::support::scratch_game();
    for number in 0..6 {
        let twin = "format = 1\nname = 'Kai'\nextends = 'kai'\n";
        crate::support::write(game.path(), &format!("characters/twin{number}/fighter.toml"), twin);
    }
    let mut desk = Desk::open(game);
    desk.ctrl(Key::L);
    desk.click("Balance tab");
    desk.harness.get_by_role_and_label(egui::Role::SpinButton, "Matches each").focus();
    desk.settle();
    desk.type_text("2");
    desk.key(Key::Enter);
    desk.click("Play every pairing");
    desk.wait_for("Blue where the row wins");
    let corner = desk.harness.get_by_label_contains("matches, 2 of each").rect().left_bottom();
    let tile = |column: f32| corner + egui::vec2(90.0 + 36.0 * column, 90.0);
    desk.click_at(tile(10.0), egui::Modifiers::NONE);
    assert!(desk.shows("kai against twin5") && tile(11.0).x < desk.rect("Match").left());
    assert_eq!(desk.session().rules().fighters.each_ref().map(|it| it.id.as_str()), ["kai", "twin5"]);
}
