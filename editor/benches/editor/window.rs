//! The editor at 1920 by 1080, without a graphics card.

use egui::{Context, Event, FullOutput, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, pos2};
use kumite::app::{Command, Editor};
use kumite::document::Document;
use kumite_runtime::GameFolder;
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::sound::Mixer;
use std::hint::black_box;
use std::path::Path;
use tempfile::TempDir;

/// A copy of `KUMITE_GAME`, or the starter game, to be edited and saved.
pub fn chosen_game() -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    match std::env::var_os("KUMITE_GAME").map(|path| GameFolder::open(path.as_ref()).unwrap()) {
        Some(game) => game
            .files_below("")
            .for_each(|path| crate::support::write(copy.path(), &path, game.read(&path).unwrap())),
        None => kumite::starter::write(copy.path()).unwrap(),
    }
    copy
}

/// A figure of a process's memory in megabytes, such as `VmHWM`, where Linux's `/proc` has it.
pub fn megabytes(process: u32, figure: &str) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes: u64 = status.split_once(figure)?.1.split_whitespace().nth(1)?.parse().ok()?;
    Some(kibibytes * 1_024 / 1_000_000)
}

pub struct Window {
    pub context: Context,
    pub editor: Editor,
    /// For the next frame.
    events: Vec<Event>,
    time: f64,
}

impl Window {
    pub fn open(game: &Path) -> Self {
        let (context, document) = (Context::default(), Document::open(game).unwrap());
        let mixer = Mixer::silent(document.loader().folder());
        let editor = Editor::new(&context, document, Keyboard::default(), mixer);
        Self { context, editor, events: Vec::new(), time: 0.0 }
    }

    fn lay_out(&mut self) -> FullOutput {
        self.time += 1.0 / 60.0;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_max(Pos2::ZERO, pos2(1920.0, 1080.0))),
            max_texture_side: Some(16_384),
            time: Some(self.time),
            events: std::mem::take(&mut self.events),
            ..RawInput::default()
        };
        let mut output = self.context.run_ui(input, |ui| self.editor.show(ui));
        output.textures_delta.clear();
        output
    }

    /// All of a frame but the graphics card's part.
    pub fn draw(&mut self) {
        let output = self.lay_out();
        black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
    }

    pub fn run(&mut self, command: Command) {
        self.editor.run(&self.context, command);
    }

    /// Draws a frame, and gives the name and the place of each control in it, in reading order.
    pub fn controls(&mut self) -> Vec<(String, Pos2)> {
        self.context.enable_accesskit();
        let tree = self.lay_out().platform_output.accesskit_update.unwrap();
        self.context.disable_accesskit();
        let named = tree.nodes.iter().filter_map(|(_, node)| {
            let (name, corner) = (node.label().or(node.value())?, node.bounds().map(|it| it.origin())?);
            Some((name.to_owned(), pos2(corner.x as f32 + 4.0, corner.y as f32 + 4.0)))
        });
        let mut controls = Vec::from_iter(named);
        controls.sort_by_key(|(_, at)| (at.y as i32, at.x as i32));
        controls
    }

    /// The next frame takes the click.
    pub fn click(&mut self, pos: Pos2) {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.events.extend([true, false].map(|pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        }));
    }

    /// The next frame takes the letters.
    pub fn type_text(&mut self, text: &str) {
        self.events.push(Event::Text(text.into()));
    }

    /// The next frame takes the press.
    pub fn press(&mut self, key: Key) {
        let modifiers = Modifiers::NONE;
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.events.extend([true, false].map(event));
    }
}
