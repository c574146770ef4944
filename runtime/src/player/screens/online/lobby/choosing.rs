//! Between matches: choosing a fighter and a stage, and waiting for the other to.

use super::{Lobby, Step};
use crate::net::{Intent, Online};
use crate::player::fighter_picker::Picked;
use crate::player::page::{Page, area};
use crate::player::screens::online::delay_row;
use crate::player::stage_picker::StagePicker;
use crate::player::stand::Stand;
use crate::player::{Console, Lineup};
use kumite_engine::Slot;
use kumite_engine::data::{Phrase, Tone};

impl Lobby {
    /// The other player sees the cursor move.
    pub(super) fn show_picking(&mut self, console: &mut Console, page: &Page) {
        let online = &self.seated.online;
        let (own, edition) = (online.slot().unwrap_or_default(), online.edition());
        match &mut self.step {
            Step::Fighters(picker) => {
                let picked = picker.show(console, page);
                paint_seat(console, page, online, own.other(), Slot::P2);
                Stand { page, side: Slot::P1 }.caption(page.say(Phrase::You));
                page.heading(page.say(Phrase::ChooseFighter));
                let hovered =
                    picker.under_cursor(console).and_then(|(id, palette)| edition.pick(id, palette, None));
                self.pick = hovered.unwrap_or(self.pick);
                match picked {
                    Picked::Choosing => self.choose(Intent::Choosing),
                    Picked::Cancelled => self.go(Step::Ready),
                    Picked::Chosen(_) if edition.stages().len() == 1 => self.be_ready(),
                    Picked::Chosen(chosen) => {
                        let mut picks = online.seats().map(|seat| seat.map_or(self.pick, |seat| seat.pick));
                        picks[own] = self.pick;
                        let lineup = Lineup {
                            fighters: picks
                                .map(|it| edition.fighters().get(usize::from(it.fighter)).cloned()),
                            palettes: Some(picks.map(|it| it.palette.into())),
                            stage: chosen.stage,
                        };
                        self.choose(Intent::Choosing);
                        self.go(Step::Stage(StagePicker::new(console, lineup).into()));
                    }
                }
            }
            Step::Stage(picker) => {
                let picked = picker.show(console, page);
                page.heading(page.say(Phrase::VoteForStage));
                match picked {
                    Picked::Choosing => {}
                    Picked::Cancelled => self.pick_fighter(console),
                    Picked::Chosen(Lineup { stage, .. }) => {
                        self.pick.stage = stage.and_then(|id| edition.place_of_stage(&id));
                        self.be_ready();
                    }
                }
            }
            _ => {}
        }
    }

    pub(super) fn show_ready(&mut self, console: &mut Console, page: &Page) {
        let online = &mut self.seated.online;
        Slot::BOTH.into_iter().for_each(|slot| paint_seat(console, page, online, slot, slot));
        let intent = online.slot().and_then(|slot| online.seats()[slot]).map(|seat| seat.intent);
        page.heading(page.say(match intent {
            None => Phrase::WaitingForMatch,
            Some(Intent::Ready) => Phrase::WaitingForOpponent,
            Some(_) => Phrase::Online,
        }));
        let (automatic, mut rows) = (online.automatic_delay(), self.menu.rows(page));
        let picks = intent.is_some() && rows.button(Phrase::ChooseAgain);
        if intent.is_some() && delay_row(&mut rows, page, &mut online.settings().delay, automatic) {
            console.settings.online.delay = online.settings().delay;
        }
        let leaves = rows.button(Phrase::Leave);
        rows.show(area(Page::MIDDLE, 92.0, 170.0, 80.0));
        if picks || intent == Some(Intent::Ready) && page.backs() {
            self.pick_fighter(console);
        } else if leaves || page.backs() {
            self.depart();
        }
    }
}

/// Draws the player in `slot` at the side of the page where `side` belongs.
fn paint_seat(console: &mut Console, page: &Page, online: &Online, slot: Slot, side: Slot) {
    let (stand, edition) = (Stand { page, side }, online.edition());
    match online.slot() {
        Some(own) => stand.caption(page.say(if own == slot { Phrase::You } else { Phrase::Opponent })),
        None => stand.caption(&page.player_name(slot)),
    }
    let Some(seat) = online.seats()[slot] else {
        stand.name("");
        return stand.status(Tone::Faint, page.say(Phrase::EmptySeat));
    };
    let fighter = &edition.game.fighters[&edition.fighters()[usize::from(seat.pick.fighter)]];
    stand.paint(console, fighter, seat.pick.palette.into());
    let vote = seat.pick.stage.map(|place| &edition.stages()[usize::from(place)]);
    let vote = vote.map(|id| edition.game.stages[id].scenery.name.as_ref().unwrap_or(id));
    match (seat.intent, vote) {
        (Intent::Ready, Some(stage)) => {
            stand.status(Tone::Good, &page.skin.fill(Phrase::ReadyOn, &[("stage", stage)]))
        }
        (Intent::Ready, None) => stand.status(Tone::Good, page.say(Phrase::Ready)),
        (Intent::Choosing, _) => stand.status(Tone::Faint, page.say(Phrase::IsChoosing)),
        (Intent::Playing, _) => stand.status(Tone::Faint, page.say(Phrase::IsAtResults)),
    }
}
