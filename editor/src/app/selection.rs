//! What the designer is looking at.

use crate::document::{MoveRef, Subject};
use kumite_engine::compile::KeyStep;
use kumite_engine::data::BoxKind;
use kumite_engine::{Diagnostic, Game};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// What fills the middle of the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Page {
    #[default]
    Move,
    FrameData,
    Cancels,
    Fighter,
    Stage,
    Game,
    Cpu,
    Screens,
    Lab,
}

impl Page {
    /// Each with the name on its tab.
    pub const ALL: [(Self, &str); 9] = [
        (Self::Move, "Move"),
        (Self::FrameData, "Frame data"),
        (Self::Cancels, "Cancels"),
        (Self::Fighter, "Fighter"),
        (Self::Stage, "Stage"),
        (Self::Game, "Game"),
        (Self::Cpu, "CPU"),
        (Self::Screens, "Screens"),
        (Self::Lab, "Lab"),
    ];
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    pub page: Page,
    pub moved: MoveRef,
    pub stage: String,
    /// The frame on the canvas.
    pub frame: usize,
    /// The other end of a range of frames.
    pub anchor: Option<usize>,
    /// Each a kind, and a place among the frame's boxes of that kind.
    #[serde(skip)]
    pub boxes: Vec<(BoxKind, usize)>,
    /// A key that a form should open and scroll to. The form that does so takes it.
    #[serde(skip)]
    pub reveal: Option<Vec<KeyStep>>,
}

impl Selection {
    pub fn frames(&self) -> RangeInclusive<usize> {
        let anchor = self.anchor.unwrap_or(self.frame);
        anchor.min(self.frame)..=anchor.max(self.frame)
    }

    pub fn select_frame(&mut self, frame: usize) {
        if self.frame != frame {
            self.boxes.clear();
        }
        (self.frame, self.anchor) = (frame, None);
    }

    /// Chooses a move, and stays on the same page.
    pub fn select_move(&mut self, moved: MoveRef) {
        if self.moved != moved {
            self.boxes.clear();
            (self.moved, self.frame, self.anchor) = (moved, 0, None);
        }
    }

    /// Goes to the page of a subject.
    pub fn open(&mut self, subject: Subject) {
        self.page = match subject {
            Subject::Game => Page::Game,
            Subject::Screens => Page::Screens,
            Subject::Stage(id) => {
                self.stage = id;
                Page::Stage
            }
            Subject::Fighter(id) => {
                self.select_move(MoveRef::new(&id, &self.moved.id));
                Page::Fighter
            }
            Subject::Cpu(id) => {
                self.select_move(MoveRef::new(&id, &self.moved.id));
                Page::Cpu
            }
            Subject::Combos(id) => {
                self.select_move(MoveRef::new(&id, &self.moved.id));
                Page::Lab
            }
            Subject::Move(moved) => {
                self.select_move(moved);
                Page::Move
            }
        };
    }

    /// Goes to the cause of a problem.
    pub fn open_problem(&mut self, problem: &Diagnostic) {
        let Some(subject) = Subject::of_file(&problem.file) else { return };
        self.open(subject);
        if let [KeyStep::Field(list), KeyStep::Item(frame), ..] = &problem.key[..]
            && list == "frames"
        {
            self.select_frame(*frame);
        }
        self.reveal = Some(problem.key.clone());
    }

    /// Moves to something that exists, if what was selected no longer does.
    pub fn fit(&mut self, game: &Game) {
        // What an error has taken out stays selected on its own page, where that is fixed.
        let is_broken =
            |subject| game.errors().any(|error| Subject::of_file(&error.file).as_ref() == Some(&subject));
        let mending_stage = self.page == Page::Stage && is_broken(Subject::Stage(self.stage.clone()));
        if !game.stages.contains_key(&self.stage) && !mending_stage {
            let usual = game
                .rules
                .as_ref()
                .and_then(|rules| rules.file.stage.as_ref())
                .filter(|id| game.stages.contains_key(*id));
            self.stage = usual.or(game.stages.keys().next()).cloned().unwrap_or_default();
        }
        let mending = self.page == Page::Fighter && is_broken(Subject::Fighter(self.moved.fighter.clone()));
        let first = || game.roster().next().or(game.fighters.values().next()).filter(|_| !mending);
        let Some(fighter) = game.fighters.get(&self.moved.fighter).or_else(first) else { return };
        let id =
            fighter.find(&self.moved.id).filter(|_| *fighter.id == self.moved.fighter).unwrap_or_else(|| {
                let attacks = fighter
                    .move_ids()
                    .filter(|&id| fighter.get(id).strikes && !fighter.get(id).file.follow_up);
                attacks
                    .min_by_key(|&id| {
                        // A plain attack is the best first sight of a fighter.
                        let (attack, input) = (fighter.get(id), fighter.get(id).file.input.first());
                        (
                            input.is_none_or(|input| !input.starts_with('5')),
                            attack.cancels.is_empty(),
                            std::cmp::Reverse(attack.ticks),
                        )
                    })
                    .unwrap_or(fighter.roles.stand)
            });
        let shown = fighter.get(id);
        self.select_move(MoveRef::new(&fighter.id, &shown.id));
        let last = shown.frames.len() - 1;
        (self.frame, self.anchor) = (self.frame.min(last), self.anchor.map(|anchor| anchor.min(last)));
        self.boxes.retain(|&(kind, index)| index < shown.frames[self.frame].boxes_of(kind).count());
    }
}
