//! The keys that play a game from its title to the results. Every wait is for something that the game says.

use super::process::eventually;
use image::RgbImage;
use serde_json::Value;
use std::collections::HashSet;
use std::path::Path;

/// A running game, as its player has it.
pub trait Seat {
    /// Names its pictures.
    fn target(&self) -> &'static str;

    /// Takes a physical key, such as `KeyJ`, down or up for each of `downs`.
    fn key(&mut self, code: &str, downs: &[bool]);

    /// The next line of the game's trace, if there is one yet.
    fn traced(&mut self) -> Option<String>;

    fn picture(&mut self) -> RgbImage;

    /// Physical keys, with spaces between them. Each release is sent with its press, so no menu repeats it.
    fn tap(&mut self, codes: &str) {
        codes.split(' ').for_each(|code| self.key(code, &[true, false]));
    }

    /// Waits for a screen, and gives the trace's line for it.
    fn reach(&mut self, screen: &str) -> Value {
        self.reach_where(screen, |line| line["screen"] == screen)
    }

    fn reach_where(&mut self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        eventually(what, || std::iter::from_fn(|| self.traced()?.parse().ok()).find(&holds))
    }

    /// Keeps a picture, once there is one with at least this many colours.
    fn photograph(&mut self, name: &str, colors: usize) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screens");
        std::fs::create_dir_all(&folder).unwrap();
        let is_drawn =
            |picture: &RgbImage| picture.pixels().step_by(7).collect::<HashSet<_>>().len() >= colors;
        let picture = eventually(&format!("a picture of {name}"), || Some(self.picture()).filter(is_drawn));
        picture.save(folder.join(format!("{}-{name}.png", self.target()))).unwrap();
    }

    fn see(&mut self, screen: &str) -> Value {
        let line = self.reach(screen);
        self.photograph(screen, 100);
        line
    }
}

/// From the title, which is on show. Gives the trace's line for the results.
pub fn play_to_results(seat: &mut impl Seat) -> Value {
    seat.tap("ArrowDown Enter");
    seat.see("fighters");
    // Each player takes a fighter, and then its colours.
    seat.tap("KeyJ KeyJ Numpad1 Numpad1");
    seat.see("stages");
    seat.tap("Enter");
    let start = seat.reach_where("the round to begin", |line| line["phase"] == "fight");
    seat.photograph("fight", 100);
    seat.tap("Escape");
    seat.see("pause");
    seat.tap("KeyS KeyJ");
    seat.see("moves");
    seat.tap("Escape Escape");
    seat.reach("fight");
    seat.key("KeyD", &[true]);
    eventually("the round to end", || {
        seat.tap("KeyI");
        seat.traced()
    });
    seat.key("KeyD", &[false]);
    let results = seat.see("results");
    assert_eq!([&results["health"][0], &results["health"][1]], [&start["health"][0], &0.into()]);
    results
}
