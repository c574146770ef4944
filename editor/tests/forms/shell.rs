use crate::support::{Dropped, HEAVY, HEAVY_PATH, read, scratch_game, write};
use eframe::{APP_KEY, App};
use egui::{Event, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use kumite::app::{Memory, Shell};
use kumite::document::MoveRef;
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::sound::Mixer;
use std::collections::HashMap;
use std::path::Path;
use tempfile::tempdir;

/// What eframe keeps from one run to the next.
#[derive(Default)]
struct Stored(HashMap<String, String>);

impl eframe::Storage for Stored {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.into(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

/// One run of the program. Dropping it is a crash.
pub struct Window(pub Harness<'static, Shell>);

impl Window {
    pub fn start(home: &Path, memory: Memory) -> Self {
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.1);
        let home = Some(home.to_owned());
        Self(
            builder.build_eframe(|it| {
                Shell::new(&it.egui_ctx, memory, home, Keyboard::default(), Mixer::silent)
            }),
        )
    }

    pub fn on(home: &Path, game: &Path) -> Self {
        let mut window = Self::start(home, Memory::default());
        window.type_in("game folder", &game.display().to_string());
        window.click("Open");
        window
    }

    pub fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.0.run_steps(3);
    }

    pub fn type_in(&mut self, label: &str, text: &str) {
        self.click(label);
        self.0.event(Event::Text(text.into()));
        self.0.run_steps(2);
    }

    pub fn command(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.type_in("command", text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Leaves the keyboard in the field.
    pub fn type_damage(&mut self) {
        self.command("probe heavy");
        self.click("Hits tab");
        self.type_in("damage", "99");
    }

    pub fn edit_and_wait(&mut self) {
        self.type_damage();
        self.press(Modifiers::NONE, Key::Enter);
        self.0.run_steps(8);
    }

    pub fn has(&self, label: &str) -> bool {
        self.0.query_all_by_label_contains(label).next().is_some()
    }

    /// Clicks the window's close button, and says whether that was refused.
    pub fn close_is_refused(&mut self) -> bool {
        self.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        self.0.step();
        let refused = self.0.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&ViewportCommand::CancelClose);
        self.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.clear();
        self.0.run_steps(3);
        refused
    }

    pub fn heavy(&self) -> String {
        self.0.state().editor().unwrap().document.loader().sources().text(HEAVY_PATH).unwrap().to_string()
    }
}

pub fn edited() -> String {
    HEAVY.replace("damage = 80", "damage = 99")
}

#[test]
fn a_game_is_made_closed_and_reopened_where_it_was_left() {
    let (home, parent) = (tempdir().unwrap(), tempdir().unwrap());
    let folder = parent.path().canonicalize().unwrap().join("my game");
    let mut window = Window::on(home.path(), &folder);
    assert!(window.has("cannot open"));
    window.click("New game");
    assert_eq!(window.0.state().title(), "Kumite - Kumite editor");
    window.command("mira vanish");
    for choice in ["Opponent", "bruno", "Set-up", "Full rounds"] {
        window.click(choice);
    }
    window.press(Modifiers::NONE, Key::Escape);
    window.press(Modifiers::COMMAND, Key::P);
    window.command("close game");
    window.click("New game");
    assert!(window.has("already has files"));
    let mut stored = Stored::default();
    window.0.state_mut().save(&mut stored);
    let mut next = Window::start(home.path(), Memory::load(&stored));
    next.click(&format!("open {}", folder.display()));
    let editor = next.0.state().editor().unwrap();
    assert_eq!(
        (&editor.selection.moved, editor.panels.preview_shown),
        (&MoveRef::new("mira", "vanish"), false)
    );
    next.press(Modifiers::COMMAND, Key::P);
    let session = next.0.state().editor().unwrap().panels.preview.session().unwrap();
    assert_eq!(
        (session.rules().fighters[1].id.as_str(), session.state().mode),
        ("bruno", kumite_engine::Mode::Versus)
    );
}

#[test]
fn what_a_newer_editor_remembers_is_left_for_it() {
    let (home, game) = (tempdir().unwrap(), scratch_game());
    for newer in
        ["(recent: [], docks: 3)", r#"(recent: [(folder: "a", name: "A", selection: (page: Story))])"#]
    {
        let mut stored = Stored([(APP_KEY.into(), newer.into())].into());
        Window::on(home.path(), game.path()).0.state_mut().save(&mut stored);
        assert_eq!(stored.0[APP_KEY], newer);
        assert!(Window::start(home.path(), Memory::load(&stored)).has("Recent"));
    }
}

#[test]
fn recent_games_list_renamed_game_once() {
    let (home, game, renamed) = (tempdir().unwrap(), scratch_game(), tempdir().unwrap());
    let label = |path: &Path| format!("open {}", path.canonicalize().unwrap().display());
    let [old_label, new_label] = [game.path(), renamed.path()].map(label);
    let mut window = Window::on(home.path(), game.path());
    window.0.state_mut().save(&mut Stored::default());
    std::fs::remove_dir(renamed.path()).unwrap();
    std::fs::rename(game.path(), renamed.path()).unwrap();
    window.command("close game");
    assert_eq!([window.has(&old_label), window.has(&new_label)], [false, true]);
}

#[test]
fn a_dropped_game_opens() {
    let (home, games) = (tempdir().unwrap(), [scratch_game(), scratch_game()]);
    let mut window = Window::start(home.path(), Memory::default());
    for game in &games {
        window.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(game.path().into())));
        window.0.run_steps(3);
        let root = window.0.state().editor().unwrap().document.loader().folder().root();
        assert_eq!(root, game.path().canonicalize().unwrap());
    }
}

#[test]
fn closing_asks_even_about_a_field_that_is_still_being_typed_in() {
    let (home, game) = (tempdir().unwrap(), scratch_game());
    assert!(!Window::on(home.path(), game.path()).close_is_refused());
    let mut window = Window::on(home.path(), game.path());
    window.type_damage();
    assert!(window.close_is_refused());
    window.click("Cancel");
    assert_eq!((window.heavy(), window.0.state().title()), (edited(), "Kumite* - Kumite editor"));
    assert!(window.close_is_refused());
    window.click("Save and close");
    assert_eq!(read(game.path(), HEAVY_PATH), edited());
    assert!(!window.close_is_refused());
}

#[test]
fn cmd_q_in_a_dialog_prompts_to_save_and_enter_answers_only_the_prompt() {
    let (home, game) = (tempdir().unwrap(), scratch_game());
    let mut window = Window::on(home.path(), game.path());
    window.edit_and_wait();
    window.command("gif");
    let modifiers = Modifiers::COMMAND | Modifiers::MAC_CMD;
    let event =
        Event::Key { key: Key::Q, physical_key: Some(Key::Q), pressed: true, repeat: false, modifiers };
    window.0.input_mut().events.push(event);
    window.0.step();
    assert!(window.0.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::Close));
    assert!(window.close_is_refused());
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(read(game.path(), HEAVY_PATH), edited());
    assert!(!game.path().join("probe_heavy.gif").exists());
}

#[test]
fn a_save_that_fails_does_not_close() {
    let (home, game) = (tempdir().unwrap(), scratch_game());
    let mut window = Window::on(home.path(), game.path());
    window.edit_and_wait();
    write(game.path(), HEAVY_PATH, HEAVY.replace("damage = 80", "damage = 60"));
    window.command("close game");
    window.click("Save and close");
    assert!(window.has("nothing was saved"));
    assert_eq!(window.heavy(), edited());
}

#[test]
fn unsaved_work_survives_crashes_until_it_is_saved() {
    let (home, game) = (tempdir().unwrap(), scratch_game());
    Window::on(home.path(), game.path()).edit_and_wait();
    Window::on(home.path(), game.path()).click("Not now");
    Window::on(home.path(), game.path()).click("Restore edits");
    let mut window = Window::on(home.path(), game.path());
    window.click("Restore edits");
    assert!(!window.has("Restore edits"));
    assert_eq!((window.heavy(), read(game.path(), HEAVY_PATH)), (edited(), HEAVY.into()));
    window.press(Modifiers::COMMAND, Key::S);
    drop(window);
    assert_eq!(read(game.path(), HEAVY_PATH), edited());
    assert!(walkdir::WalkDir::new(home.path()).into_iter().all(|entry| entry.unwrap().file_type().is_dir()));
}

#[test]
fn restored_work_never_overwrites_a_newer_file_unasked() {
    let (home, game, newer) =
        (tempdir().unwrap(), scratch_game(), HEAVY.replace("damage = 80", "damage = 60"));
    Window::on(home.path(), game.path()).edit_and_wait();
    write(game.path(), HEAVY_PATH, &newer);
    let mut window = Window::on(home.path(), game.path());
    window.click("Restore edits");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(read(game.path(), HEAVY_PATH), newer);
    window.click("Keep mine");
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!(read(game.path(), HEAVY_PATH), edited());
}

#[test]
fn neither_another_windows_work_nor_discarded_work_is_offered() {
    let (home, game) = (tempdir().unwrap(), scratch_game());
    let mut window = Window::on(home.path(), game.path());
    window.edit_and_wait();
    assert!(!Window::on(home.path(), game.path()).has("Restore edits"));
    window.command("close game");
    window.click("Discard edits");
    assert!(window.0.state().editor().is_none());
    assert!(!Window::on(home.path(), game.path()).has("Restore edits"));
    assert_eq!(read(game.path(), HEAVY_PATH), HEAVY);
}

#[test]
fn closing_stops_to_say_that_a_field_cannot_be_taken() {
    let (home, game) = (tempdir().unwrap(), scratch_game());
    let mut window = Window::on(home.path(), game.path());
    window.type_damage();
    window.0.event(Event::Text("x".into()));
    window.0.step();
    assert!(window.close_is_refused());
    assert!(window.has("`99x` is not a whole number"));
}

#[test]
fn a_newer_editors_unsaved_work_is_neither_offered_nor_deleted() {
    let (home, game) = (tempdir().unwrap(), scratch_game());
    Window::on(home.path(), game.path()).edit_and_wait();
    let mut files = walkdir::WalkDir::new(home.path()).into_iter().map(|entry| entry.unwrap().into_path());
    let stash = files.find(|path| path.extension().is_some_and(|it| it == "json")).unwrap();
    let newer = std::fs::read_to_string(&stash).unwrap().replace("\"text\":", "\"patch\":");
    std::fs::write(&stash, &newer).unwrap();
    let window = Window::on(home.path(), game.path());
    assert!(!window.has("Restore edits") && window.has("newer Kumite"));
    drop(window);
    assert_eq!(std::fs::read_to_string(&stash).unwrap(), newer);
}
