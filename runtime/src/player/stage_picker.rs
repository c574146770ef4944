//! Choosing a stage, with the two fighters already standing on it.

use super::fighter_picker::Picked;
use super::menu::Menu;
use super::page::{Page, area};
use super::{Console, Lineup};
use crate::draw::{MatchView, Overlays, paint_match};
use kumite_engine::data::Phrase;
use kumite_engine::{Cues, Input, Match, Mode, Rules, Setup, step};

pub struct StagePicker {
    lineup: Lineup,
    menu: Menu,
    /// The stage under the cursor, and the fighters idling on it.
    shown: Option<(Rules, Match)>,
    ticks: u32,
}

impl StagePicker {
    pub fn new(console: &Console, mut lineup: Lineup) -> Self {
        let game = console.game();
        lineup.stage = lineup.stage.filter(|id| game.stages.contains_key(id));
        let usual = lineup.rules(game).ok();
        let mut menu = Menu::default();
        menu.cursor = usual.and_then(|it| game.stages.keys().position(|id| *id == *it.stage.id)).unwrap_or(0);
        Self { lineup, menu, shown: None, ticks: 0 }
    }

    /// It takes the whole page but for the heading and the hint, and draws its own backdrop.
    pub fn show(&mut self, console: &mut Console, page: &Page) -> Picked<Lineup> {
        let stages = console.game().stages.clone();
        if let Some(id) = stages.keys().nth(self.menu.cursor) {
            self.lineup.stage = Some(id.clone());
        }
        self.paint_stage(console, page);
        let (mut rows, mut chosen) = (self.menu.rows(page), None);
        for (id, stage) in &stages {
            if rows.entry(stage.scenery.name.as_deref().unwrap_or(id), None) {
                chosen = Some(id);
            }
        }
        if rows.button(Phrase::Random) {
            chosen = console.chance.choice(stages.keys());
        }
        rows.show(area(Page::MIDDLE, 36.0, 96.0, 190.0));
        match chosen {
            Some(id) => {
                console.chosen.stage = Some(id.clone());
                Picked::Chosen(Lineup { stage: Some(id.clone()), ..self.lineup.clone() })
            }
            None if page.backs() => {
                console.release();
                Picked::Cancelled
            }
            None => Picked::Choosing,
        }
    }

    fn paint_stage(&mut self, console: &mut Console, page: &Page) {
        let Ok(rules) = self.lineup.rules(console.game()) else { return console.paint_backdrop(page, 110) };
        self.shown.take_if(|(shown, _)| !shown.is_same(&rules));
        let (rules, state) = self.shown.get_or_insert_with(|| {
            console.prepare(&rules);
            let distance = Some(rules.game.half_view());
            let state =
                Match::new(&rules, Setup { mode: Mode::Practice { meter: 0 }, distance, ..Setup::default() });
            (rules, state)
        });
        for _ in 0..(page.ticks() - std::mem::replace(&mut self.ticks, page.ticks())).min(4) {
            step(rules, state, [Input::NONE; 2], &mut Cues::default());
        }
        let (screens, palettes) = (&console.loader.game().screens, self.lineup.palettes(rules));
        let shown = MatchView { rules, state, cues: &[], palettes, screens, overlays: Overlays::NONE };
        paint_match(&page.painter, page.room, &mut console.textures, shown);
    }
}
