//! A match on a screen: its session, its clock, and the keys that step through it.

use super::page::Page;
use super::{Console, Lineup};
use crate::clock::Clock;
use crate::controls::Action;
use crate::draw::{MatchView, Overlays, paint_match};
use crate::session::Session;
use kumite_engine::data::Phrase;
use kumite_engine::{Input, Match, Rules};

pub struct Arena {
    pub session: Session,
    pub palettes: [usize; 2],
    pub boxes: bool,
    /// Whether time moves only a tick a press.
    pub stepping: bool,
    /// 1 is full speed.
    pub speed: f64,
    clock: Clock,
}

impl Arena {
    pub fn new(console: &mut Console, session: Session, palettes: [usize; 2]) -> Self {
        console.prepare(session.rules());
        console.controls.take_pad_lost();
        Self { session, palettes, boxes: false, stepping: false, speed: 1.0, clock: Clock::default() }
    }

    pub fn rules(&self) -> &Rules {
        self.session.rules()
    }

    pub fn state(&self) -> &Match {
        self.session.state()
    }

    pub fn lineup(&self) -> Lineup {
        Lineup::of(self.rules(), self.palettes)
    }

    /// Goes on under the game's files as they now are, unless one of its fighters has been deleted.
    pub fn reload(&mut self, console: &mut Console) {
        let rules =
            self.lineup().rules(console.game()).unwrap_or_else(|_| self.session.latest_rules().clone());
        self.go_on_under(console, rules);
    }

    pub fn go_on_under(&mut self, console: &mut Console, rules: Rules) {
        console.prepare(&rules);
        self.session.reload(rules);
    }

    /// Call it on a drawn frame on which the match stands still.
    pub fn wait(&mut self) {
        self.clock.pause();
    }

    /// How many ticks to play on this drawn frame.
    pub fn ticks_due(&mut self, console: &mut Console, page: &Page) -> u32 {
        match page.action() {
            Some(Action::Boxes) => self.boxes = !self.boxes,
            Some(Action::Step) => self.stepping = true,
            Some(Action::StepBack) => {
                self.stepping = true;
                self.session.seek(self.state().tick.saturating_sub(1));
            }
            _ => {}
        }
        if self.stepping {
            self.wait();
            return u32::from(page.action() == Some(Action::Step));
        }
        self.clock.ticks_due(console.now, self.speed)
    }

    /// Plays a new tick, and its sounds.
    pub fn advance(&mut self, console: &mut Console, inputs: [Input; 2]) {
        self.session.advance(inputs);
        self.sound(console);
    }

    /// Plays the sounds of the tick on screen.
    pub fn sound(&self, console: &mut Console) {
        console.mixer.play(self.rules(), self.state().camera.to_num(), self.session.latest_cues());
    }

    /// Under a menu, the HUD's announcements are left out.
    pub fn paint(&self, console: &mut Console, page: &Page, under_menu: bool) {
        let overlays = Overlays { boxes: self.boxes, hud: true, announcements: !under_menu };
        let shown = MatchView::of(&self.session, &console.loader.game().screens, overlays);
        paint_match(
            &page.painter,
            page.room,
            &mut console.textures,
            MatchView { palettes: self.palettes, ..shown },
        );
        if under_menu {
            page.shade(110);
        }
    }

    /// Says how to go on, if time is standing still.
    pub fn hint_at_steps(&self, console: &Console, page: &Page) -> bool {
        if self.stepping {
            page.hint(console, Phrase::Stepping, &[("number", &self.state().tick)]);
        }
        self.stepping
    }
}
