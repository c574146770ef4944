//! Who won a match, and by how much.

use crate::player::page::{Page, area, player_tone};
use egui::pos2;
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::sim::RoundPhase;
use kumite_engine::{Match, Rules, Slot};

/// Where a menu goes, under the results.
pub const MENU_TOP: f32 = 132.0;

/// What each player has done in a match.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    best_combo: [u16; 2],
    damage: [i32; 2],
    health: [i32; 2],
}

impl Tally {
    /// Adds a tick. Damage is the health that was lost, so a knockout counts no more than was left.
    pub fn note(&mut self, state: &Match) {
        for by in Slot::BOTH {
            let health = state.sides[by.other()].health;
            let lost = std::mem::replace(&mut self.health[by.other()], health).saturating_sub(health);
            self.damage[by] = self.damage[by].saturating_add(lost.max(0));
            self.best_combo[by] = self.best_combo[by].max(state.combo(by));
        }
    }

    pub fn paint(&self, page: &Page, rules: &Rules, state: &Match) {
        let skin = &page.skin;
        let heading = match state.phase {
            RoundPhase::Over { winner: Some(slot) } => {
                skin.fill(Phrase::Wins, &[("name", &*rules.fighters[slot].name)])
            }
            _ => skin.say(Phrase::Draw).into(),
        };
        page.text(
            pos2(Page::MIDDLE, 54.0),
            skin.lettering(24.0, Tone::Accent).heading().within(400.0),
            &heading,
        );
        page.panel(area(Page::MIDDLE, 72.0, 220.0, 56.0));
        let rows = [
            (Phrase::RoundsWon, state.sides.each_ref().map(|side| i32::from(side.wins))),
            (Phrase::BestCombo, self.best_combo.map(i32::from)),
            (Phrase::DamageDealt, self.damage),
        ];
        let column = |slot: Slot| Page::MIDDLE + [-72.0, 72.0][slot];
        for slot in Slot::BOTH {
            let lettering = skin.lettering(10.0, player_tone(slot)).within(70.0);
            page.text(pos2(column(slot), 82.0), lettering, &rules.fighters[slot].name);
        }
        for ((label, values), y) in rows.into_iter().zip([95.0, 107.0, 119.0]) {
            page.text(pos2(Page::MIDDLE, y), skin.lettering(8.0, Tone::Faint).within(90.0), skin.say(label));
            for slot in Slot::BOTH {
                page.text(pos2(column(slot), y), skin.lettering(9.0, Tone::Text), &values[slot].to_string());
            }
        }
    }
}
