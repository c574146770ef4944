//! The screens, a module each.

mod fight;
mod ladder;
mod move_list;
mod online;
mod options;
mod rebinding;
mod replays;
mod results;
mod selection;
mod title;
mod training;
mod trials;
mod viewer;

pub use fight::Fight;
pub use online::Lobby;
pub use replays::Replays;
pub use title::Title;
pub use viewer::Viewer;

use super::Console;
use super::page::Page;
use crate::controls::Listening;
use crate::session::Session;
use kumite_engine::Rules;
use kumite_engine::ai::Level;
use kumite_engine::compile::NoMatch;
use kumite_engine::data::Phrase;
use std::time::Duration;

const LEVELS: [(Level, Phrase); 4] = [
    (Level::Easy, Phrase::Easy),
    (Level::Normal, Phrase::Normal),
    (Level::Hard, Phrase::Hard),
    (Level::Master, Phrase::Master),
];

pub trait Screen {
    fn name(&self) -> &'static str;

    /// Acts on the page's press and draws one frame.
    fn show(&mut self, console: &mut Console, page: &Page) -> Turn;

    /// Does the work that cannot wait for a frame, and returns the delay until it is next due.
    fn run_background_work(&mut self, _: &mut Console) -> Option<Duration> {
        None
    }

    fn listening(&self) -> Listening {
        Listening::Menu
    }

    fn session(&self) -> Option<&Session> {
        None
    }

    /// The match that it is playing. Its stage and music stay behind any screen that it opens.
    fn rules(&self) -> Option<&Rules> {
        self.session().map(Session::rules)
    }

    /// Whether changed files must wait until it is closed.
    fn holds_reloads(&self) -> bool {
        false
    }

    /// The game's files have changed.
    fn reloaded(&mut self, _: &mut Console) {}

    /// It is being closed, perhaps with the window.
    fn leave(&mut self, _: &mut Console) {}
}

/// Where a screen leads.
pub enum Turn {
    Stay,
    /// Over this screen, which Back returns to.
    Open(Box<dyn Screen>),
    Replace(Box<dyn Screen>),
    Back,
    Title,
    Quit,
}

impl Turn {
    pub fn open(screen: impl Screen + 'static) -> Self {
        Self::Open(Box::new(screen))
    }

    pub fn replace(screen: impl Screen + 'static) -> Self {
        Self::Replace(Box::new(screen))
    }

    /// To a match, unless the files no longer give it.
    fn start(console: &mut Console, screen: Result<impl Screen + 'static, NoMatch>) -> Self {
        screen.map(Self::replace).unwrap_or_else(|error| {
            console.notify(error.to_string());
            Self::Title
        })
    }

    /// Back if that was pressed, and otherwise this.
    fn or_back(self, page: &Page) -> Self {
        if page.backs() { Self::Back } else { self }
    }
}
