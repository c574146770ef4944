//! An X server of the test's own, with a keyboard.

use super::process::{Running, eventually};
use super::script::Seat;
use image::{Rgb, RgbImage};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub const SIZE: [u32; 2] = [1366, 768];

pub struct Display {
    name: String,
    _server: Running,
    /// Where the server keeps its picture, and programs their settings.
    pub home: TempDir,
}

impl Display {
    pub fn start() -> Self {
        let (home, screen) = (tempfile::tempdir().unwrap(), format!("{}x{}x24", SIZE[0], SIZE[1]));
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &screen, "-fbdir"]);
        let mut server = Running::start(command.arg(home.path()).stderr(Stdio::null()), b'\n');
        Self { name: format!(":{}", server.next_line().expect("Xvfb did not start")), _server: server, home }
    }

    /// A command that has this display and an empty home, and starts far from the game.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin").env("LANG", "C.UTF-8");
        command.env("DISPLAY", &self.name).env("HOME", self.home.path()).current_dir("/");
        command
    }

    fn xdotool(&self, arguments: &[&str]) -> Option<String> {
        let output = self.command("xdotool").args(arguments).output().expect("`./dev test` installs xdotool");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// Waits for a window with this in its title, and gives it the keys, as a window manager would.
    pub fn focus(&self, title: &str) {
        let search = ["search", "--onlyvisible", "--name", title, "windowfocus", "--sync"];
        eventually(&format!("a window called {title}"), || self.xdotool(&search));
    }

    fn key(&self, code: &str, downs: &[bool]) {
        let name = match code {
            "Enter" => "Return".into(),
            "Numpad1" => "KP_End".into(),
            code => {
                code.strip_prefix("Key").map_or(code.trim_start_matches("Arrow").into(), str::to_lowercase)
            }
        };
        let each =
            downs.iter().flat_map(|&down| [if down { "keydown" } else { "keyup" }, "--delay", "0", &name]);
        self.xdotool(&each.collect::<Vec<_>>()).unwrap();
    }

    pub fn picture(&self) -> RgbImage {
        // An XWD file, which ends with its pixels.
        let bytes = std::fs::read(self.home.path().join("Xvfb_screen0")).unwrap();
        let pixels = bytes[bytes.len() - (SIZE[0] * SIZE[1] * 4) as usize..].as_chunks().0;
        RgbImage::from_fn(SIZE[0], SIZE[1], |x, y| {
            let [blue, green, red, _] = pixels[(y * SIZE[0] + x) as usize];
            Rgb([red, green, blue])
        })
    }
}

/// A game in a window.
pub struct OnDisplay<'a> {
    target: &'static str,
    display: &'a Display,
    game: Running,
}

impl<'a> OnDisplay<'a> {
    pub fn new(target: &'static str, display: &'a Display, game: Running) -> Self {
        Self { target, display, game }
    }

    /// The game must be showing why it cannot start, and must fail once that is closed.
    pub fn close_alert(mut self) {
        self.display.focus("cannot start");
        self.photograph("damaged", 3);
        self.tap("Enter");
        assert_eq!(self.game.finish().code(), Some(1));
    }
}

impl Seat for OnDisplay<'_> {
    fn target(&self) -> &'static str {
        self.target
    }

    fn key(&mut self, code: &str, downs: &[bool]) {
        self.display.key(code, downs);
    }

    fn traced(&mut self) -> Option<String> {
        self.game.waiting_line()
    }

    fn picture(&mut self) -> RgbImage {
        self.display.picture()
    }
}
