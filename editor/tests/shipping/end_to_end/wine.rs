use super::display::{Display, OnDisplay};
use super::process::Running;
use super::script::{Seat, play_to_results};
use super::{NAME, Shipped, checksum_in, replay_below};
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A new Windows, whose processes end with it.
struct Wine<'a>(&'a Display);

impl<'a> Wine<'a> {
    fn start(display: &'a Display) -> Self {
        let wine = Self(display);
        assert!(
            wine.command("wine")
                .args(["wineboot", "--init"])
                .stderr(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
        // Rust's standard library needs this of Windows 10, and Wine 8 has it only under an older name.
        let library = wine.prefix().join("drive_c/windows/system32/bcryptprimitives.dll");
        if !library.exists() {
            let exports = library.with_extension("def");
            std::fs::write(&exports, "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n").unwrap();
            let mut compiler = Command::new("x86_64-w64-mingw32-gcc");
            assert!(compiler.arg("-shared").arg(exports).arg("-o").arg(library).status().unwrap().success());
        }
        wine
    }

    fn prefix(&self) -> PathBuf {
        self.0.home.path().join("wine")
    }

    fn command(&self, program: &str) -> Command {
        let mut command = self.0.command(program);
        // Without these, Wine offers to download a browser and .NET.
        command
            .env("WINEPREFIX", self.prefix())
            .env("WINEDLLOVERRIDES", "mscoree,mshtml=")
            .env("WINEDEBUG", "-all");
        command
    }
}

impl Drop for Wine<'_> {
    fn drop(&mut self) {
        let _ = self.command("wineserver").arg("-k").status();
    }
}

#[test]
#[ignore = "needs the Windows player and Wine: ./dev test-windows"]
fn the_game_is_played_to_its_results_ends_replays_alike_and_says_when_it_is_damaged() {
    let (game, display) = (Shipped::to("windows"), Display::start());
    let (wine, program) = (Wine::start(&display), game.folder.join(format!("{NAME}.exe")));
    let running = Running::start(wine.command("wine").arg(&program).arg("--trace"), b'\n');
    let mut seat = OnDisplay::new("windows", &display, running);
    seat.see("title");
    display.focus("Kumit");
    let results = play_to_results(&mut seat);
    game.check_saved_replay(&replay_below(&wine.prefix().join("drive_c/users")).unwrap(), &results);
    drop(seat);

    let (replay, checksum) = game.write_reference_replay();
    let output =
        wine.command("wine").arg(&program).arg("--replay").arg(replay).arg("--headless").output().unwrap();
    assert!(output.status.success() && checksum_in(&output.stdout) == checksum, "{output:?}");

    game.cut_pack_short();
    // As from Explorer, with no standard error at all.
    let running = Running::start(wine.command("wine").args(["start", "/wait", "/unix"]).arg(&program), b'\n');
    OnDisplay::new("windows", &display, running).close_alert();
}
