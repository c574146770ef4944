use super::display::{Display, OnDisplay};
use super::process::Running;
use super::script::{Seat, play_to_results};
use super::{NAME, Shipped, checksum_in, replay_below};
use std::process::Stdio;

#[test]
fn the_game_is_played_to_its_results_ends_replays_alike_and_says_when_it_is_damaged() {
    let (game, display) = (Shipped::to("linux"), Display::start());
    let program = || display.command(game.folder.join(NAME));
    let mut seat = OnDisplay::new("linux", &display, Running::start(program().arg("--trace"), b'\n'));
    seat.see("title");
    display.focus("Kumit");
    let results = play_to_results(&mut seat);
    game.check_saved_replay(&replay_below(display.home.path()).unwrap(), &results);
    drop(seat);

    let (replay, checksum) = game.write_reference_replay();
    let output = program().arg("--replay").arg(replay).arg("--headless").output().unwrap();
    assert!(output.status.success() && checksum_in(&output.stdout) == checksum, "{output:?}");

    game.cut_pack_short();
    let output = program().output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cut short"));
    // As from a file manager, where nobody sees standard error.
    OnDisplay::new("linux", &display, Running::start(program().stderr(Stdio::null()), b'\n')).close_alert();

    std::fs::remove_file(game.pack()).unwrap();
    let output = program().output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("unzip the whole"), "{output:?}");
}
