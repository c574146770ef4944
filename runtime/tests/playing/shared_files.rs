//! The player's files, when several windows or a person change them, and as replays accumulate.

use crate::window::{Window, home};
use crate::{quick_game, scratch_game, write};
use kumite_engine::ai::Level;
use kumite_engine::data::Socd;
use kumite_runtime::replay::Replay;
use kumite_runtime::settings::Settings;
use kumite_runtime::store::{RetentionLimits, Store};

fn change_settings(window: &mut Window, change: impl FnOnce(&mut Settings)) {
    change(&mut window.harness.state_mut().console().settings);
    window.harness.step();
}

fn clear_trial(settings: &mut Settings, name: &str) {
    settings.trials.entry("probe".into()).or_default().insert(name.into());
}

#[test]
fn second_window_preserves_the_first_ones_bindings_and_trials() {
    let game = scratch_game();
    let mut windows = [(); 2].map(|()| Window::title(game.path()));
    for (window, (control, key)) in windows.iter_mut().zip([("A", "KeyU"), ("B", "KeyO")]) {
        change_settings(window, |settings| {
            settings.players[0].keys.insert(control.into(), vec![key.into()]);
            clear_trial(settings, control);
        });
    }
    change_settings(&mut windows[0], |settings| _ = settings.players[0].keys.shift_remove("A"));
    change_settings(&mut windows[1], |settings| settings.volume.music = 10);
    let stored = Settings::load(&Store::at(&home(game.path()))).unwrap();
    assert_eq!(Vec::from_iter(stored.players[0].keys.keys()), ["B"]);
    assert_eq!(Vec::from_iter(&stored.trials["probe"]), ["A", "B"]);
    assert_eq!(stored.volume.music, 10);
}

#[test]
fn hand_edit_survives_a_save_and_applies_when_the_window_is_focused() {
    let game = scratch_game();
    let mut window = Window::title(game.path());
    let text = "# My stick\ndead_zone = 25 # worn\n\n[volume]\nall   = 50 # neighbours\nmusic = 1_0\n";
    write(&home(game.path()), "settings.toml", text);
    window.harness.event(egui::Event::WindowFocused(true));
    window.choose("Options");
    assert!(window.says("25%"));
    let text = text.replace("25", "35");
    write(&home(game.path()), "settings.toml", &text);
    window.keys("ArrowLeft");
    let stored_text = Store::at(&home(game.path())).read("settings.toml").unwrap().unwrap();
    assert_eq!(stored_text, text.replace("50", "40"));
}

#[test]
fn every_change_is_saved_into_any_layout_of_the_file() {
    for text in [
        "# comment",
        "volume.all = 70 # comment\nonline = { delay = 3 }\n",
        "players = [{ keys = { A = ['u'] } }, {}] # comment\ntrials = { kai = ['First'] }\n",
        "[trials]\nkai = []\n[[players]] # comment\npad.B = ['west']\n[[players]]\n[players.keys]\nA = ['u']\n[online]\n",
    ] {
        let directory = tempfile::tempdir().unwrap();
        write(directory.path(), "settings.toml", text);
        let store = Store::at(directory.path());
        let base = Settings::load(&store).unwrap();
        let mut expected = base.clone();
        (expected.level, expected.volume.music, expected.online.delay) = (Level::Master, 20, None);
        (expected.online.host, expected.players[1].opposites) = (Some("7000".into()), Some(Socd::Up));
        expected.players[0].keys.insert("B".into(), vec!["KeyO".into()]);
        expected.players[1].keys.clear();
        clear_trial(&mut expected, "Second");
        expected.save_changes(&base, &store).unwrap();
        let stored_text = store.read("settings.toml").unwrap().unwrap();
        assert_eq!(Settings::load(&store).unwrap(), expected, "{stored_text}");
        assert!(stored_text.contains("# comment"), "{stored_text}");
    }
}

/// Each thread opens the store separately, as a process would.
#[test]
fn concurrent_saves_lose_nothing() {
    const WRITER_COUNT: usize = 8;
    let (directory, barrier) = (tempfile::tempdir().unwrap(), std::sync::Barrier::new(WRITER_COUNT));
    let open_store = || Store::at(directory.path());
    std::thread::scope(|scope| {
        for text in (0..WRITER_COUNT).map(|index| index.to_string()) {
            let barrier = &barrier;
            scope.spawn(move || {
                barrier.wait();
                open_store().add("match", "replay", &text).unwrap();
                let mut settings = Settings::default();
                clear_trial(&mut settings, &text);
                settings.save_changes(&Settings::default(), &open_store()).unwrap();
            });
        }
    });
    let names = open_store().names().into_iter().filter(|name| name.ends_with(".replay"));
    let texts =
        std::collections::BTreeSet::from_iter(names.map(|name| open_store().read(&name).unwrap().unwrap()));
    assert_eq!(texts.len(), WRITER_COUNT);
    assert_eq!(Settings::load(&open_store()).unwrap().trials["probe"], texts);
}

#[test]
fn only_the_oldest_automatic_replays_are_deleted() {
    let directory = tempfile::tempdir().unwrap();
    let (store, limits) = (Store::at(directory.path()), RetentionLimits { max_count: 2, max_bytes: 10 });
    let add = |stem, text| store.add_automatic(stem, "replay", text, limits).unwrap();
    let list_stems =
        || Vec::from_iter(store.names().iter().map(|name| name.replace(".replay", ""))).join(" ");
    write(directory.path(), "0_released.replay", "saved before the limit existed");
    store.set_kept(&add("1_kept", "a"), true).unwrap();
    store.remove(&add("2_imported", "a")).unwrap();
    store.add_kept("2_imported", "replay", "a").unwrap();
    ["5", "4", "3"].into_iter().for_each(|stem| _ = add(stem, "a"));
    assert_eq!(list_stems(), "0_released 1_kept 2_imported 3 4");
    add("6", "longer than max_bytes");
    assert_eq!(list_stems(), "0_released 1_kept 2_imported 6");
}

#[test]
fn matches_beyond_the_limit_delete_replays_except_the_one_kept_from_its_menu() {
    let game = quick_game();
    let directory = home(game.path()).join("replays");
    let store = Store::at(&directory);
    let mut window = Window::versus(game.path());
    window.win();
    let kept_name = store.names().remove(0);
    assert_eq!(store.list_automatic(), [kept_name.as_str()]);
    window.choose("Watch the replay");
    window.keys("Escape");
    window.choose("Keep this replay: Off");
    assert!(window.says("Keep this replay: On"));
    let max_count = RetentionLimits::DEFAULT.max_count;
    (0..max_count).for_each(|index| write(&directory, &format!("{index}.replay"), ""));
    let index_lines = String::from_iter((0..max_count).map(|index| format!("0 {index}.replay\n")));
    write(&directory, ".automatic-1", store.read(".automatic-1").unwrap().unwrap() + &index_lines);
    Replay::read(&directory.join(&kept_name)).unwrap().save(&store).unwrap();
    let names = store.names();
    assert_eq!(names.len(), max_count + 1);
    assert!(names.contains(&kept_name) && !names.contains(&"0.replay".into()));
}
