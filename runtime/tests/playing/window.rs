//! The players' window, worked by keys and pads.

use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use kumite_engine::Match;
use kumite_engine::sim::RoundPhase;
use kumite_runtime::Loader;
use kumite_runtime::controls::PadEvent;
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::player::{Devices, Launch, Lineup, Player};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Window {
    pub harness: Harness<'static, Player>,
    pub keyboard: Keyboard,
}

/// Where the player's own files go: inside the scratch game, where the game ignores them.
pub fn home(game: &Path) -> PathBuf {
    game.join(".home")
}

impl Window {
    pub fn launch(game: &Path, launch: Launch, frames_a_second: f32) -> Self {
        let keyboard = Keyboard::default();
        let harness = Harness::builder().with_step_dt(1.0 / frames_a_second).build_eframe(|context| {
            let loader = Loader::open(game).unwrap();
            let devices = Devices::apart(&loader, keyboard.clone(), &home(game));
            Player::new(&context.egui_ctx, loader, devices, launch)
        });
        Self { harness, keyboard }
    }

    pub fn title(game: &Path) -> Self {
        Self::launch(game, Launch::Title, 60.0)
    }

    pub fn versus(game: &Path) -> Self {
        Self::launch(game, Launch::Versus(Lineup::default()), 60.0)
    }

    pub fn state(&self) -> &Match {
        self.harness.state().session().unwrap().state()
    }

    pub fn screen(&self) -> &'static str {
        self.harness.state().screen()
    }

    /// Draws frames until something holds. The pauses are for the watcher's thread.
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        for _ in 0..6000 {
            if holds(self) {
                return;
            }
            self.harness.step();
            std::thread::sleep(Duration::from_micros(500));
        }
        panic!("it never happened; the screen is {}", self.screen());
    }

    pub fn says(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn until_it_says(&mut self, text: &str) {
        self.until(|window| window.says(text));
    }

    /// Taps keys, with spaces between their codes.
    pub fn keys(&mut self, codes: &str) {
        for code in codes.split(' ') {
            [true, false].into_iter().for_each(|down| self.keyboard.set(code, down));
            self.harness.run_steps(2);
        }
    }

    pub fn pad_event(&mut self, id: usize, event: PadEvent) {
        self.harness.state_mut().console().controls.pad_event(id, event);
    }

    pub fn plug(&mut self, id: usize) {
        self.pad_event(id, PadEvent::Plugged { name: "Stick".into(), is_known_pad: true });
    }

    /// Taps a pad's buttons.
    pub fn pad(&mut self, id: usize, names: &str) {
        for name in names.split(' ') {
            [true, false]
                .into_iter()
                .for_each(|down| self.pad_event(id, PadEvent::Button { name: name.into(), down }));
            self.harness.run_steps(2);
        }
    }

    fn is_on(&self, row: &str) -> bool {
        let mut buttons = self.harness.query_all_by_role(egui::accesskit::Role::Button);
        buttons.any(|button| {
            let node = button.accesskit_node();
            node.label().is_some_and(|label| label.starts_with(row))
                && (node.toggled() == Some(egui::accesskit::Toggled::True)
                    || node.is_selected() == Some(true))
        })
    }

    /// Moves a menu's cursor down to the row that begins with this.
    pub fn go_to(&mut self, row: &str) {
        self.harness.step();
        for _ in 0..40 {
            if self.is_on(row) {
                return;
            }
            self.keys("ArrowDown");
        }
        panic!("{} has no row `{row}`", self.screen());
    }

    pub fn choose(&mut self, row: &str) {
        self.go_to(row);
        self.keys("Enter");
    }

    /// Confirms whatever the cursor is on until this screen is reached.
    pub fn confirm_until(&mut self, screen: &str) {
        for _ in 0..12 {
            if self.screen() != screen {
                self.keys("Enter");
            }
        }
        assert_eq!(self.screen(), screen);
    }

    /// Presses a jab, and gives the health that it took from the other player.
    pub fn jab(&mut self, key: &str, victim: usize) -> i32 {
        self.until(|window| {
            window.harness.state().session().is_some_and(|it| it.state().phase == RoundPhase::Fight)
        });
        let before = self.state().sides[victim].health;
        self.keys(key);
        self.harness.run_steps(40);
        before - self.state().sides[victim].health
    }

    /// Mashes the first player's jab until the results take presses.
    pub fn win(&mut self) {
        for _ in 0..3000 {
            if self.screen() == "fight" {
                self.keys("KeyJ");
            }
        }
        self.until_it_says("Title screen");
    }
}
