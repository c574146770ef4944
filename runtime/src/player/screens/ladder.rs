//! The arcade ladder: who is next, between one fight and another, and the ending.

use super::fight::Fight;
use super::{Screen, Turn};
use crate::draw::{Figure, height_of, paint_portrait, tallest_in};
use crate::player::menu::Menu;
use crate::player::page::{Page, area, player_tone};
use crate::player::{Console, Lineup};
use egui::pos2;
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::rules::Fighter;
use kumite_engine::{Facing, Slot};

const USUAL_FIGHTS: u8 = 6;
/// How many of the opponents' portraits fit along the top.
const SHOWN_RUNGS: usize = 12;

/// How far a player has got.
#[derive(Clone)]
pub struct Climb {
    /// One for each fight.
    rungs: Vec<Lineup>,
    won: usize,
    lost: u32,
}

pub struct Ladder {
    climb: Climb,
    menu: Menu,
    opened: Option<u32>,
}

impl Ladder {
    /// Draws opponents and stages by lot for the lineup's first fighter.
    pub fn new(console: &mut Console, lineup: &Lineup) -> Self {
        let (game, own) = (console.loader.game(), &lineup.fighters[0]);
        let arcade = &game.screens.file.arcade;
        let last: Vec<&String> =
            arcade.last.iter().filter_map(|id| Some(&game.fighter(id).ok()?.id.0)).collect();
        let others = game.roster().map(|fighter| &fighter.id.0).filter(|id| !last.contains(id));
        let (mut opponents, mut stages) = (Vec::from_iter(others), Vec::from_iter(game.stages.keys()));
        console.chance.shuffle(&mut opponents);
        console.chance.shuffle(&mut stages);
        // A player meets their own double only when there is nobody else left.
        opponents.sort_by_key(|id| Some(*id) == own.as_ref());
        opponents.truncate(arcade.fights.unwrap_or(USUAL_FIGHTS).max(last.is_empty().into()).into());
        let rung = |(opponent, stage): (&String, &&String)| Lineup {
            fighters: [own.clone(), Some(opponent.clone())],
            palettes: Some([lineup.palettes.unwrap_or_default()[0], 0]),
            stage: Some(stage.to_string()),
        };
        let rungs = opponents.into_iter().chain(last).zip(stages.iter().cycle()).map(rung).collect();
        Self::at(Climb { rungs, won: 0, lost: 0 })
    }

    fn at(climb: Climb) -> Self {
        Self { climb, menu: Menu::default(), opened: None }
    }

    pub fn after(climb: &Climb, won: bool) -> Self {
        Self::at(Climb {
            won: climb.won + usize::from(won),
            lost: climb.lost + u32::from(!won),
            ..climb.clone()
        })
    }

    fn paint_rungs(&self, console: &mut Console, page: &Page) {
        let Climb { rungs, won, .. } = &self.climb;
        let first = won.saturating_sub(SHOWN_RUNGS / 2).min(rungs.len().saturating_sub(SHOWN_RUNGS));
        let shown = rungs.len().min(SHOWN_RUNGS);
        for (place, rung) in rungs.iter().enumerate().skip(first).take(shown) {
            let x = Page::MIDDLE + ((place - first) as f32 - (shown - 1) as f32 / 2.0) * 30.0;
            let cell = area(x, 34.0, 25.0, 25.0);
            page.fill(cell, page.skin.tone(Tone::Track));
            if let Ok(rules) = rung.rules(console.game()) {
                let dressed = (&*rules.fighters[1], rung.palettes(&rules)[1]);
                paint_portrait(&page.painter, &mut console.textures, page.rect(cell), dressed, Facing::Left);
            }
            if place < *won {
                page.panel(cell);
            } else if place == *won {
                page.outline(cell, Tone::Accent);
            }
        }
    }

    fn show_next(&mut self, console: &mut Console, page: &Page, next: &Lineup) -> Turn {
        let Ok(rules) = next.rules(console.game()) else {
            return Turn::replace(Self::after(&self.climb, true));
        };
        console.paint_stage(page, &rules);
        page.shade(110);
        let values: [(&str, &dyn std::fmt::Display); 2] =
            [("number", &(self.climb.won + 1)), ("total", &self.climb.rungs.len())];
        page.heading(&page.skin.fill(Phrase::LadderFight, &values));
        self.paint_rungs(console, page);
        let tallest = tallest_in(&rules);
        for (slot, x, facing) in [(Slot::P1, 90.0, Facing::Right), (Slot::P2, 336.0, Facing::Left)] {
            let (fighter, palette) = (&*rules.fighters[slot], next.palettes(&rules)[slot]);
            let figure = Figure::standing(fighter, palette, page.ticks(), facing);
            figure.paint(
                &page.painter,
                &mut console.textures,
                page.at(pos2(x, 196.0)),
                118.0 / tallest * page.unit,
            );
            page.text(
                pos2(x, 210.0),
                page.skin.lettering(16.0, player_tone(slot)).within(130.0),
                &fighter.name,
            );
        }
        let versus = page.skin.lettering(36.0, Tone::Accent).heading().within(110.0);
        page.text(pos2(Page::MIDDLE, 115.0), versus, page.say(Phrase::LadderVersus));
        let mut rows = self.menu.rows(page);
        let (fights, leaves) = (rows.button(Phrase::StartFight), rows.button(Phrase::ToTitle));
        rows.show(area(Page::MIDDLE, 160.0, 100.0, 50.0));
        if fights {
            let fight = Fight::against_cpu(console, next, Some(self.climb.clone()));
            return Turn::start(console, fight);
        }
        if leaves { Turn::Title } else { Turn::Stay }
    }

    fn show_ending(&mut self, console: &mut Console, page: &Page) -> Turn {
        let Some((rules, last)) =
            self.climb.rungs.last().and_then(|it| Some((it.rules(console.game()).ok()?, it)))
        else {
            return Turn::Title;
        };
        console.paint_backdrop(page, 70);
        let fighter: &Fighter = &rules.fighters[0];
        let ticks = page.ticks() - *self.opened.get_or_insert(page.ticks());
        let figure = Figure {
            fighter,
            palette: last.palettes(&rules)[0],
            doing: fighter.roles.win,
            ticks,
            facing: Facing::Right,
        };
        let feet = page.at(pos2(Page::MIDDLE, 190.0));
        figure.paint(&page.painter, &mut console.textures, feet, 110.0 / height_of(fighter) * page.unit);
        page.heading(&page.skin.fill(Phrase::Champion, &[("name", &*fighter.name)]));
        let retries = page.skin.count(Phrase::Retries, self.climb.lost);
        page.text(pos2(Page::MIDDLE, 36.0), page.skin.lettering(9.0, Tone::Text), &retries);
        let mut rows = self.menu.rows(page);
        let leaves = rows.button(Phrase::ToTitle);
        rows.show(area(Page::MIDDLE, 198.0, 100.0, 30.0));
        if leaves { Turn::Title } else { Turn::Stay }
    }
}

impl Screen for Ladder {
    fn name(&self) -> &'static str {
        if self.climb.won < self.climb.rungs.len() { "ladder" } else { "ending" }
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        let turn = match self.climb.rungs.get(self.climb.won).cloned() {
            Some(next) => self.show_next(console, page, &next),
            None => self.show_ending(console, page),
        };
        page.hint(console, Phrase::MenuHint, &[]);
        // Once a fight has been won, one stray press must not throw the climb away.
        if self.climb.won == 0 { turn.or_back(page) } else { turn }
    }
}
