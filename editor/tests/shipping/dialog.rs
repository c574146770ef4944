use crate::support::{Desk, HEAVY, HEAVY_PATH, write};
use egui::Key;
use kumite_runtime::pack::Pack;

#[test]
fn the_button_exports_saves_first_asks_before_replacing_and_shows_errors() {
    let (mut desk, home) = (Desk::on("probe", "heavy"), tempfile::tempdir().unwrap());
    desk.editor_mut().panels.export.players = crate::stand_in_players(home.path());
    std::fs::remove_dir_all(home.path().join("players/windows")).unwrap();
    let name = kumite::export::file_name(&desk.editor().document.game().rules.as_ref().unwrap().file.name);
    let out = desk.game.path().join("export");
    let packed_heavy = || {
        let pack = Pack::open(&out.join(format!("{name}-web/game.kumite"))).unwrap();
        String::from_utf8(pack.file(HEAVY_PATH).unwrap().into()).unwrap()
    };
    desk.click("Export…");
    desk.wait_for("./dev player windows");
    desk.click("Linux");
    desk.click("Export");
    desk.wait_for("-web.zip");
    assert!(packed_heavy() == HEAVY && !out.join(format!("{name}-linux")).exists());
    desk.click("Close");

    desk.key(Key::CloseBracket);
    desk.ctrl(Key::E);
    desk.click("Save and export");
    desk.wait_for("This would replace");
    desk.key(Key::Enter);
    assert_eq!(packed_heavy(), HEAVY);
    // Longer than a double click, which does not confirm.
    desk.harness.run_steps(60);
    desk.click("Replace them");
    desk.wait_for("Wrote ");
    assert!(packed_heavy().contains("ticks = 8"));

    write(desk.game.path(), HEAVY_PATH, HEAVY.replace("damage", "damge"));
    desk.click("Export");
    desk.wait_for("nothing was exported");
}
