//! From the title to a match: fighters, then a stage, then how good the CPU is.

use super::fight::Fight;
use super::ladder::Ladder;
use super::training::Training;
use super::trials::Trials;
use super::{LEVELS, Screen, Turn};
use crate::player::fighter_picker::{Choosers, FighterPicker, Picked};
use crate::player::menu::Menu;
use crate::player::page::{Page, area};
use crate::player::stage_picker::StagePicker;
use crate::player::{Console, Lineup};
use kumite_engine::Slot;
use kumite_engine::data::Phrase;

/// What the fighters are being chosen for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Arcade,
    Versus,
    VersusCpu,
    Training,
    Trials,
}

impl Purpose {
    pub const ALL: [Self; 5] = [Self::Arcade, Self::Versus, Self::VersusCpu, Self::Training, Self::Trials];

    pub fn phrase(self) -> Phrase {
        match self {
            Self::Arcade => Phrase::Arcade,
            Self::Versus => Phrase::Versus,
            Self::VersusCpu => Phrase::VersusCpu,
            Self::Training => Phrase::Training,
            Self::Trials => Phrase::Trials,
        }
    }

    fn choosers(self) -> Choosers {
        match self {
            Self::Arcade | Self::Trials => Choosers::One,
            Self::Versus => Choosers::Both,
            Self::VersusCpu | Self::Training => Choosers::InTurn,
        }
    }
}

enum Step {
    Level(Menu),
    Fighters,
    Stage(Box<StagePicker>),
}

pub struct Selection {
    purpose: Purpose,
    fighters: FighterPicker,
    step: Step,
}

impl Selection {
    pub fn new(console: &Console, purpose: Purpose) -> Self {
        let mut menu = Menu::default();
        menu.cursor = LEVELS.iter().position(|(level, _)| *level == console.settings.level).unwrap_or(0);
        let step = if matches!(purpose, Purpose::Arcade | Purpose::VersusCpu) {
            Step::Level(menu)
        } else {
            Step::Fighters
        };
        Self { purpose, fighters: FighterPicker::new(console, purpose.choosers()), step }
    }

    /// For after a match: the level stays as it was.
    pub fn of_fighters(console: &Console, purpose: Purpose) -> Self {
        Self { step: Step::Fighters, ..Self::new(console, purpose) }
    }

    fn begin(&self, console: &mut Console, lineup: &Lineup) -> Turn {
        match self.purpose {
            Purpose::Arcade => Turn::replace(Ladder::new(console, lineup)),
            Purpose::Trials => Turn::replace(Trials::new(console, lineup)),
            Purpose::Versus => {
                let fight = Fight::versus(console, lineup);
                Turn::start(console, fight)
            }
            Purpose::VersusCpu => {
                let fight = Fight::against_cpu(console, lineup, None);
                Turn::start(console, fight)
            }
            Purpose::Training => {
                let training = Training::new(console, lineup);
                Turn::start(console, training)
            }
        }
    }
}

impl Screen for Selection {
    fn name(&self) -> &'static str {
        match self.step {
            Step::Level(_) => "level",
            Step::Fighters => "fighters",
            Step::Stage(_) => "stages",
        }
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        let mut turn = Turn::Stay;
        let heading = match &mut self.step {
            Step::Level(menu) => {
                console.paint_backdrop(page, 110);
                let mut rows = menu.rows(page);
                let chosen = LEVELS.iter().filter(|(_, name)| rows.button(*name)).last();
                rows.show(area(Page::MIDDLE, 80.0, 112.0, 140.0));
                if let Some(&(level, _)) = chosen {
                    (console.settings.level, self.step) = (level, Step::Fighters);
                }
                turn = turn.or_back(page);
                Phrase::Level
            }
            Step::Fighters => {
                console.paint_backdrop(page, 110);
                let for_other = self.purpose.choosers() == Choosers::InTurn
                    && self.fighters.waiting_for() == Some(Slot::P2);
                match self.fighters.show(console, page) {
                    Picked::Choosing => {}
                    Picked::Cancelled => turn = Turn::Back,
                    Picked::Chosen(lineup) if self.purpose.choosers() == Choosers::One => {
                        turn = self.begin(console, &lineup)
                    }
                    Picked::Chosen(lineup) => {
                        self.step = Step::Stage(StagePicker::new(console, lineup).into())
                    }
                }
                if for_other { Phrase::ChooseOpponent } else { Phrase::ChooseFighter }
            }
            Step::Stage(picker) => {
                match picker.show(console, page) {
                    Picked::Choosing => {}
                    Picked::Cancelled => {
                        self.fighters.reopen();
                        self.step = Step::Fighters;
                    }
                    Picked::Chosen(lineup) => turn = self.begin(console, &lineup),
                }
                Phrase::ChooseStage
            }
        };
        page.heading(page.say(heading));
        page.hint(console, Phrase::MenuHint, &[]);
        turn
    }
}
