//! The online screens, in windows that meet on loopback.

use crate::window::{Window, home};
use crate::{JAB, JAB_PATH, add_fighter, quick_game, write};
use egui_kittest::kittest::{NodeT, Queryable};
use kumite_engine::Input;
use kumite_runtime::Loader;
use kumite_runtime::net::transport::Udp;
use kumite_runtime::net::{Edition, Intent, Online, Pick, Role, Settings};
use kumite_runtime::replay::Replay;
use kumite_runtime::store::Store;
use tempfile::TempDir;

fn game() -> TempDir {
    let game = quick_game();
    add_fighter(game.path(), "victim");
    game
}

/// Chooses a row of the online menu, and types over whatever it offers.
fn call(window: &mut Window, row: &str, text: &str) {
    window.choose("Online");
    window.choose(row);
    for _ in 0..4 {
        window.harness.key_press(egui::Key::Backspace);
        window.harness.step();
    }
    window.harness.event(egui::Event::Paste(text.into()));
    window.harness.step();
    window.keys("Enter");
}

fn host(game: &TempDir) -> (Window, String) {
    let mut window = Window::title(game.path());
    call(&mut window, "Host by address", "127.0.0.1:0");
    let shown = window.harness.get_by_label_contains("127.0.0.1:").accesskit_node();
    let address = shown.label().or(shown.value()).unwrap();
    (window, address)
}

fn guest(game: &TempDir, row: &str, address: &str) -> Window {
    let mut window = Window::title(game.path());
    call(&mut window, row, address);
    window
}

#[track_caller]
fn until<const N: usize>(windows: &mut [Window; N], holds: impl Fn(&[Window; N]) -> bool) {
    for _ in 0..3_000 {
        if holds(windows) {
            return;
        }
        windows.iter_mut().for_each(|window| window.harness.step());
    }
    panic!("it never happened; the screens are {:?}", windows.each_ref().map(Window::screen));
}

#[track_caller]
fn until_screens<const N: usize>(windows: &mut [Window; N], screens: [&str; N]) {
    until(windows, |windows| windows.each_ref().map(Window::screen) == screens);
}

fn store(game: &TempDir) -> Store {
    Store::at(&home(game.path()).join("replays"))
}

fn replays(game: &TempDir) -> Vec<Replay> {
    let store = store(game);
    store.names().iter().map(|name| Replay::read(&store.path(name).unwrap()).unwrap()).collect()
}

#[test]
fn two_players_pick_fight_and_agree_on_a_rematch_while_a_third_watches() {
    let games = [game(), game(), game()];
    let (host, address) = host(&games[0]);
    let mut all =
        [host, guest(&games[1], "Join by address", &address), guest(&games[2], "Watch by address", &address)];
    until_screens(&mut all, ["online_fighters", "online_fighters", "online_ready"]);
    all[0].keys("ArrowRight");
    until(&mut all, |all| all[2].says("victim") || all[2].says("Victim"));
    all[0].confirm_until("online_ready");
    all[0].go_to("Input delay");
    all[0].keys("ArrowRight ArrowRight ArrowRight ArrowRight");
    // An edit while online changes nothing, or the two would go out of step.
    write(games[1].path(), JAB_PATH, JAB);
    until(&mut all, |all| all[1].says("Ready") && all[1].says("Ping "));
    all[1].confirm_until("online_ready");
    until_screens(&mut all, ["online_fight"; 3]);
    until(&mut all, |all| all[0].says("Delay 3  ·  Rollback") && all[0].says("1 watching"));
    // The guest plays on the right with the first player's keys.
    for frame in 0..3_000 {
        all[1].keyboard.set("KeyJ", frame % 8 < 4 && all[1].screen() == "online_fight");
        all.iter_mut().for_each(|window| window.harness.step());
        if all.iter().all(|window| window.says("Leave")) {
            break;
        }
    }
    until_screens(&mut all, ["online_results"; 3]);
    for game in &games {
        let [replay] = &replays(game)[..] else { panic!("one match is one replay") };
        assert_eq!(
            replay.players.each_ref().map(|it| (&*it.fighter, it.wins)),
            [("victim", 0), ("probe", 2)]
        );
    }
    all[1].choose("Rematch");
    until(&mut all, |all| all[0].says("wants a rematch") && all[1].says("Waiting for your opponent"));
    all[0].choose("Rematch");
    until_screens(&mut all, ["online_fight"; 3]);
    all[1].keys("Escape");
    all[1].choose("Leave");
    until_screens(&mut all, ["online_message", "online", "online_ready"]);
    assert!(all[0].says("Your opponent has left"));
    all[0].harness.run_steps(70);
    all[0].keys("Enter");
    assert!(all[0].says("Waiting for a player"));
}

#[test]
fn silence_is_counted_down_on_screen() {
    let games = [game(), game()];
    let (host, address) = host(&games[0]);
    let mut both = [host, guest(&games[1], "Join by address", &address)];
    until_screens(&mut both, ["online_fighters"; 2]);
    both.iter_mut().for_each(|window| window.confirm_until("online_ready"));
    until_screens(&mut both, ["online_fight"; 2]);
    let left_alone = &mut both[1];
    left_alone.until_it_says("Waiting for the connection");
    left_alone.until(|window| window.harness.query_by_label("2").is_some());
    left_alone.until_it_says("The connection was lost");
    left_alone.harness.run_steps(70);
    left_alone.keys("Enter");
    left_alone.until(|window| window.screen() == "online");
}

#[test]
fn both_screens_name_the_file_that_differs() {
    let games = [game(), game()];
    write(games[1].path(), JAB_PATH, JAB);
    let (host, address) = host(&games[0]);
    let mut both = [host, guest(&games[1], "Join by address", &address)];
    until(&mut both, |both| both.iter().all(|window| window.says(JAB_PATH)));
}

/// A hidden window gets no frames, only the timer's calls.
#[test]
fn hidden_host_answers_and_requests_a_call_for_every_tick() {
    let games = [game(), game()];
    let (mut host, address) = host(&games[0]);
    let mut guest = guest(&games[1], "Join by address", &address);
    std::thread::sleep(std::time::Duration::from_millis(30));
    for _ in 0..400 {
        let delay = host.harness.state_mut().run_background_work().unwrap();
        assert!(delay <= std::time::Duration::from_secs(1) / 60);
        guest.harness.step();
        if guest.screen() != "online_waiting" {
            break;
        }
        std::thread::sleep(delay);
    }
    assert_eq!(guest.screen(), "online_fighters");
    assert_eq!(Window::title(games[0].path()).harness.state_mut().run_background_work(), None);
}

#[test]
fn rooms_are_offered_only_with_a_server_and_a_bad_code_is_caught_before_any_call() {
    let game = game();
    let mut window = Window::title(game.path());
    window.choose("Online");
    assert!(window.says("Host by address") && !window.says("Open a room"));
    let rules = std::fs::read_to_string(game.path().join("game.toml")).unwrap();
    write(game.path(), "game.toml", rules + "\n[online]\nserver = 'ws://127.0.0.1:1'");
    let mut window = Window::title(game.path());
    call(&mut window, "Join a room", "abc");
    assert!(window.screen() == "online_typing" && window.says("6 letters and digits"));
}

#[test]
fn a_desync_is_told_on_screen_with_the_name_of_its_report() {
    let (own, other) = (game(), game());
    write(other.path(), "characters/probe/fighter.toml", "format = 1\nextends = 'common'\nhealth = 7");
    let loader = Loader::open(own.path()).unwrap();
    let mut edition = Edition::new(loader.game(), loader.sources()).unwrap();
    // It claims the same rules, and plays others.
    edition.game = Loader::open(other.path()).unwrap().game().clone();
    let (mut window, address) = host(&own);
    let mut peer = Online::join(Box::new(Udp::join(&address)), edition, Settings::default(), Role::Player);
    peer.choose(Pick::default(), Intent::Ready);
    for tick in (0..3_000).take_while(|_| store(&own).names().len() < 2) {
        peer.tick(std::time::Duration::from_millis(tick * 17), |_, _| Input::NONE);
        window.harness.step();
        if window.screen() == "online_fighters" {
            window.confirm_until("online_ready");
        }
    }
    let report = store(&own).names().into_iter().find(|name| name.ends_with(".desync")).unwrap();
    assert!(window.says("went out of step") && window.says(&report));
}
