//! A designer's desk: the editor on a scratch copy of the starter game, with a mouse and keys.

// Each test program uses its own part of this.
#![allow(dead_code)]

pub mod program;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use kumite::app::Editor;
use kumite::document::{Document, MoveRef, Subject};
use kumite::import::Importer;
use kumite::import::link::Links;
use kumite_runtime::Session;
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::sound::Mixer;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The documented standing heavy, with comments wherever a person might put them.
pub const HEAVY: &str = r#"#:schema ../../../schemas/move.schema.json
# The bread and butter.
name  = 'Standing heavy'   # shown in the move list
input = "5C"
class = "normal"

# Wind-up
[[frames]]
sprite = "idle:0"
phase = "startup"
ticks = 7                  # slow on purpose
hurt = [[-14, 0, 28, 80]]  # a little thin

# The punch
[[frames]]
sprite = "idle:1"
phase = "active"
ticks = 3
attack = [ [10,  52, 48, 14] ]   # the fist
hit = "punch"

[[frames]]  # pull back
sprite = "idle:2"
phase = "recovery"
ticks = 14

[hits.punch]
damage = 80   # was 90
guard = "mid"
reaction = "heavy_high"
hitstop = 10
hitstun = 19
blockstun = 14

[[cancels]]
into = ["special", "super"]
on = ["hit", "block"]
during = "active"
# The end.
"#;
pub const HEAVY_PATH: &str = "characters/probe/moves/heavy.toml";

/// The starter game, with a fighter `probe` whose one attack is [`HEAVY`].
pub fn scratch_game() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    kumite::starter::write(folder.path()).unwrap();
    write(
        folder.path(),
        "characters/probe/fighter.toml",
        "format = 1\nname = \"Probe\"\nextends = \"common\"\n",
    );
    write(folder.path(), HEAVY_PATH, HEAVY);
    folder
}

pub fn write(game: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(game.join(path).parent().unwrap()).unwrap();
    std::fs::write(game.join(path), bytes).unwrap();
}

pub fn make_read_only(path: &Path) {
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
}

pub fn read(game: &Path, path: &str) -> String {
    std::fs::read_to_string(game.join(path)).unwrap()
}

/// A file or folder that is dropped on the window.
#[derive(Debug)]
pub struct Dropped(pub PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub struct Desk {
    pub harness: Harness<'static, Editor>,
    /// The physical keys that the preview's players hear.
    pub keyboard: Keyboard,
    pub game: TempDir,
}

impl Desk {
    /// On one move of [`scratch_game`].
    pub fn on(fighter: &str, id: &str) -> Self {
        let mut desk = Self::open(scratch_game());
        desk.editor_mut().selection.open(Subject::Move(MoveRef::new(fighter, id)));
        desk.settle();
        desk
    }

    /// At 1280 by 720. Each drawn frame is one tick long.
    pub fn open(game: TempDir) -> Self {
        let (keyboard, path) = (Keyboard::default(), game.path().to_owned());
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).with_step_dt(1.0 / 60.0);
        let harness = builder.build_eframe(|context| {
            let document = Document::open(&path).unwrap();
            let mixer = Mixer::silent(document.loader().folder());
            // Links to imported art go with the scratch game, and not into the user's own settings.
            let links = Links(Some(path.join(".links")));
            let importer = Importer::new(&context.egui_ctx, document.loader(), links);
            let mut editor = Editor::new(&context.egui_ctx, document, keyboard.clone(), mixer);
            editor.importer = importer;
            editor
        });
        let mut desk = Self { harness, keyboard, game };
        desk.settle();
        desk
    }

    pub fn editor(&self) -> &Editor {
        self.harness.state()
    }

    pub fn editor_mut(&mut self) -> &mut Editor {
        self.harness.state_mut()
    }

    /// A file's text in the editor, saved or not.
    pub fn text(&self, path: &str) -> String {
        self.editor()
            .document
            .loader()
            .sources()
            .text(path)
            .unwrap_or_else(|| panic!("no file {path}"))
            .to_string()
    }

    /// Draws enough frames for a menu to open or an edit to show.
    pub fn settle(&mut self) {
        self.harness.run_steps(3);
    }

    /// Draws frames until work on another thread has shown. Only a failure waits for long.
    #[track_caller]
    pub fn wait_until(&mut self, holds: impl Fn(&Self) -> bool) {
        let held = (0..15_000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.harness.step();
            holds(self)
        });
        assert!(held, "it never happened: {}", self.editor().status());
        self.settle();
    }

    #[track_caller]
    pub fn wait_for(&mut self, words: &str) {
        self.wait_until(|desk| desk.harness.query_all_by_label_contains(words).next().is_some());
    }

    pub fn session(&self) -> &Session {
        self.editor().panels.preview.session().unwrap()
    }

    pub fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    pub fn rect(&self, label: &str) -> Rect {
        self.harness.get_by_label(label).rect()
    }

    pub fn click(&mut self, label: &str) {
        self.click_at(self.rect(label).center(), Modifiers::NONE);
    }

    fn button(&mut self, pos: Pos2, pressed: bool, modifiers: Modifiers) {
        self.harness.event_modifiers(
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers },
            modifiers,
        );
    }

    pub fn click_at(&mut self, at: Pos2, modifiers: Modifiers) {
        self.harness.hover_at(at);
        self.button(at, true, modifiers);
        self.button(at, false, modifiers);
        self.settle();
    }

    /// Presses and moves, and leaves the button down.
    pub fn pull(&mut self, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.button(from, true, Modifiers::NONE);
        for part in 1..=4 {
            self.harness.hover_at(from.lerp(to, part as f32 / 4.0));
        }
        self.settle();
    }

    pub fn let_go(&mut self, at: Pos2) {
        self.button(at, false, Modifiers::NONE);
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.pull(from, to);
        self.let_go(to);
    }

    /// Where a point of the fighter's own space is on the canvas.
    pub fn on_canvas(&self, [x, y]: [f32; 2]) -> Pos2 {
        self.editor().panels.canvas.screen_position(egui::pos2(x, y)).unwrap()
    }

    pub fn drag_on_canvas(&mut self, from: [f32; 2], to: [f32; 2]) {
        self.drag(self.on_canvas(from), self.on_canvas(to));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    pub fn ctrl(&mut self, key: Key) {
        self.press(Modifiers::COMMAND, key);
    }

    pub fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    /// Clicks a field and types over what it had.
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.ctrl(Key::A);
        self.type_text(text);
    }

    /// Holds a player's key, such as `KeyL`, for some ticks.
    pub fn hold(&mut self, code: &str, ticks: usize) {
        self.keyboard.set(code, true);
        self.harness.run_steps(ticks);
        self.keyboard.set(code, false);
    }
}
