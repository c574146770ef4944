//! Health bars, clock, meter, combo counter and announcements, where and as `screens.toml` has them.

use super::{Lettering, MatchView, Skin, Textures, paint_portrait};
use egui::{Color32, Painter, Pos2, Rect, Stroke, Vec2, pos2, vec2};
use kumite_engine::data::{Announcement, HudDef, HudPart, Occasion, Phrase, Tone};
use kumite_engine::sim::RoundPhase;
use kumite_engine::{CueKind, Facing, Fix, Mode, Slot};

/// The HUD is laid out on a screen this many units high, whatever the game's view.
const HEIGHT: f32 = 240.0;

/// One player's half of the screen.
struct Half<'a> {
    painter: &'a Painter,
    textures: &'a mut Textures,
    skin: &'a Skin,
    shown: &'a MatchView<'a>,
    screen: Rect,
    unit: f32,
    slot: Slot,
}

/// A part of the HUD on screen: from its start and top to its end and bottom.
#[derive(Clone, Copy)]
struct Placed<'a> {
    from: Pos2,
    to: Pos2,
    art: Option<&'a HudDef>,
}

impl Placed<'_> {
    fn rect(self) -> Rect {
        Rect::from_two_pos(self.from, self.to)
    }

    /// The part of it that is filled from its start.
    fn share(self, share: f32) -> Rect {
        Rect::from_two_pos(
            self.from,
            pos2(egui::lerp(self.from.x..=self.to.x, share.clamp(0.0, 1.0)), self.to.y),
        )
    }
}

impl<'a> Half<'a> {
    fn facing(&self) -> Facing {
        if self.slot == Slot::P1 { Facing::Right } else { Facing::Left }
    }

    /// None if it is hidden.
    fn place(&self, part: HudPart) -> Option<Placed<'a>> {
        let ([start, top, end, bottom], art) = self.skin.hud(part);
        let at = |inward: i16, down: i16| {
            let from = if inward < 0 { 0.0 } else { -self.screen.width() / 2.0 };
            let x = (from + f32::from(inward) * self.unit) * self.facing() as i32 as f32;
            self.screen.center_top() + vec2(x, f32::from(down) * self.unit)
        };
        (bottom > top).then(|| Placed { from: at(start, top), to: at(end, bottom), art })
    }

    /// Draws one of a part's images over `rect`, as far as `shown`, and says whether it has it.
    fn image(&mut self, path: Option<&String>, rect: Rect, shown: Rect) -> bool {
        let painter = self.painter.with_clip_rect(shown);
        path.map(|path| self.textures.stretch(&painter, path, rect, self.facing())).is_some()
    }

    fn trim(&mut self, placed: Placed, image: fn(&HudDef) -> &Option<String>) -> bool {
        let Some(art) = placed.art else { return false };
        let rect = placed.rect().expand(f32::from(art.border) * self.unit);
        self.image(image(art).as_ref(), rect, self.screen)
    }

    /// What is behind a part: its own image, or a plain track.
    fn track(&mut self, placed: Placed) {
        if !self.trim(placed, |art| &art.back) {
            self.painter.rect_filled(
                placed.rect().expand(self.unit),
                self.unit,
                self.skin.tone(Tone::Outline),
            );
            self.painter.rect_filled(placed.rect(), 0.0, self.skin.tone(Tone::Track));
        }
    }

    /// `behind` is a second share, drawn under the first in the colour of damage.
    fn bar(&mut self, part: HudPart, share: f32, tone: Tone, behind: f32) {
        let Some(placed) = self.place(part) else { return };
        self.track(placed);
        if behind > share {
            self.painter.rect_filled(placed.share(behind), 0.0, self.skin.tone(Tone::Damage));
        }
        let (filled, fill) = (placed.share(share), placed.art.and_then(|art| art.fill.as_ref()));
        if share > 0.0 && !self.image(fill, placed.rect(), filled) {
            self.painter.rect_filled(filled, 0.0, self.skin.tone(tone));
            let shine = filled.with_max_y(filled.top() + filled.height() * 0.35);
            self.painter.rect_filled(shine, 0.0, Color32::from_white_alpha(60));
        }
        self.trim(placed, |art| &art.frame);
    }

    /// Text from a part's start, in a `size` and `below` its middle by shares of its height.
    fn write(&self, placed: Placed, size: f32, below: f32, tone: Tone, text: &str) {
        let rect = placed.rect();
        let lettering = self.skin.lettering(rect.height() * size, tone).within(rect.width());
        let lettering = if placed.from.x < placed.to.x { lettering.left() } else { lettering.right() };
        let at = pos2(placed.from.x, rect.center().y + rect.height() * below);
        self.skin.write(self.painter, at, lettering, text);
    }

    fn label(&mut self, part: HudPart, tone: Tone, text: &str) {
        let Some(placed) = self.place(part) else { return };
        self.trim(placed, |art| &art.back);
        self.write(placed, 1.0, 0.0, tone, text);
        self.trim(placed, |art| &art.frame);
    }

    fn health(&mut self) {
        let MatchView { rules, state, .. } = *self.shown;
        let (side, fighter) = (&state.sides[self.slot], &rules.fighters[self.slot]);
        let share = |health: i32| health as f32 / fighter.health as f32;
        let tone = if share(side.health) < 0.25 { Tone::HealthLow } else { Tone::Health };
        let lost_in_combo = if side.health > 0 { side.damage_taken } else { 0 };
        self.bar(HudPart::Health, share(side.health), tone, share(side.health.saturating_add(lost_in_combo)));
        let gauges = [
            (HudPart::Guard, side.guard_gauge, rules.game.guard.gauge.size.0, Tone::Meter),
            (HudPart::Dizzy, side.dizzy_gauge, rules.game.dizzy.size.0, Tone::Damage),
        ];
        for (part, value, size, tone) in gauges.into_iter().filter(|gauge| gauge.2 > Fix::ZERO) {
            self.bar(part, value.to_num::<f32>() / size.to_num::<f32>(), tone, 0.0);
        }
        self.label(HudPart::Name, Tone::Text, &fighter.name);
    }

    fn rounds(&mut self) {
        let MatchView { rules, state, .. } = *self.shown;
        let Some(first) = self.place(HudPart::Rounds).filter(|_| state.mode == Mode::Versus) else { return };
        for round in 0..rules.game.rounds.wins.min(9) {
            let shift = vec2((first.to.x - first.from.x) * 1.35 * f32::from(round), 0.0);
            let mark = Placed { from: first.from + shift, to: first.to + shift, ..first };
            let (won, rect) = (round < state.sides[self.slot].wins, mark.rect());
            let backed = self.trim(mark, |art| &art.back);
            let fill = mark.art.and_then(|art| art.fill.as_ref());
            let drawn = if won { self.image(fill, rect, self.screen) } else { backed };
            if !drawn {
                let fill = self.skin.tone(if won { Tone::Accent } else { Tone::Track });
                let outline = Stroke::new(self.unit, self.skin.tone(Tone::Outline));
                self.painter.circle(rect.center(), rect.height() * 0.43, fill, outline);
            }
            self.trim(mark, |art| &art.frame);
        }
    }

    fn portrait(&mut self) {
        let Some(placed) = self.place(HudPart::Portrait) else { return };
        self.track(placed);
        let dressed = (&*self.shown.rules.fighters[self.slot], self.shown.palettes[self.slot]);
        paint_portrait(self.painter, self.textures, placed.rect(), dressed, self.facing());
        self.trim(placed, |art| &art.frame);
    }

    fn meter(&mut self) {
        let MatchView { rules, state, .. } = *self.shown;
        let (points, stock) = (state.sides[self.slot].meter, i32::from(rules.game.meter.stock));
        if rules.game.max_meter() > 0 {
            let full = points == rules.game.max_meter();
            let (share, tone) = if full {
                (1.0, Tone::Accent)
            } else {
                ((points % stock) as f32 / stock as f32, Tone::Meter)
            };
            self.bar(HudPart::Meter, share, tone, 0.0);
            let tone = if points >= stock { Tone::Accent } else { Tone::Faint };
            self.label(HudPart::Stocks, tone, &(points / stock).to_string());
        }
    }

    /// The combo counter, and a word for what this player has just done.
    fn feats(&mut self) {
        let Some(placed) = self.place(HudPart::Combo) else { return };
        let victim = &self.shown.state.sides[self.slot.other()];
        if victim.hits_taken > 1 {
            self.label(HudPart::Combo, Tone::Accent, &self.skin.count(Phrase::Hits, victim.hits_taken));
            self.write(placed, 0.45, 0.78, Tone::Text, &self.skin.count(Phrase::Damage, victim.damage_taken));
        }
        let is_recent = |cue: &&kumite_engine::Cue| {
            cue.tick + crate::cue_lifetime::MIN_CUE_TICKS >= self.shown.state.tick
        };
        let own = self.shown.cues.iter().rev().take_while(is_recent).filter(|cue| cue.by == Some(self.slot));
        let phrase = own.into_iter().find_map(|cue| match cue.kind {
            CueKind::Occasion(Occasion::Counter) => Some(Phrase::Counter),
            CueKind::Occasion(Occasion::Parry) => Some(Phrase::Parry),
            CueKind::Occasion(Occasion::ThrowBreak) => Some(Phrase::ThrowBreak),
            CueKind::Occasion(Occasion::GuardCrush) => Some(Phrase::GuardCrush),
            _ => None,
        });
        if let Some(phrase) = phrase {
            self.write(placed, 0.55, 1.55, Tone::Meter, self.skin.say(phrase));
        }
    }

    fn clock(&mut self) {
        let Some(half) = self.place(HudPart::Clock) else { return };
        let placed = Placed { to: pos2(2.0 * self.screen.center().x - half.from.x, half.to.y), ..half };
        let seconds = self.shown.state.seconds_left(self.shown.rules);
        let text = seconds.map_or(self.skin.say(Phrase::NoClock).into(), |seconds| seconds.to_string());
        self.trim(placed, |art| &art.back);
        let lettering = self.skin.lettering(placed.rect().height(), Tone::Text).within(placed.rect().width());
        self.skin.write(self.painter, placed.rect().center(), lettering.heading(), &text);
        self.trim(placed, |art| &art.frame);
    }

    fn announce(&mut self) {
        let Some((announcement, text, tone)) = announcement(self.shown, self.skin) else { return };
        let at = self.screen.center_top() + vec2(0.0, 100.0 * self.unit);
        match announcement.and_then(|it| self.skin.file.pictures.get(&it)) {
            Some(path) => {
                let room = Rect::from_center_size(at, self.screen.size() * Vec2::new(0.8, 0.4));
                self.textures.fit(self.painter, path, room);
            }
            None => {
                let lettering: Lettering = self.skin.lettering(36.0 * self.unit, tone).heading();
                self.skin.write(self.painter, at, lettering.within(self.screen.width() * 0.9), &text);
            }
        }
    }
}

pub(super) fn paint(painter: &Painter, screen: Rect, textures: &mut Textures, shown: &MatchView) {
    let skin = &textures.skin(painter.ctx(), shown.screens);
    let mut half =
        Half { painter, textures, skin, shown, screen, unit: screen.height() / HEIGHT, slot: Slot::P1 };
    half.clock();
    for slot in Slot::BOTH {
        half.slot = slot;
        half.health();
        half.rounds();
        half.portrait();
        half.meter();
        half.feats();
    }
    if shown.overlays.announcements {
        half.announce();
    }
}

fn announcement(shown: &MatchView, skin: &Skin) -> Option<(Option<Announcement>, String, Tone)> {
    let (state, rounds) = (shown.state, &shown.rules.game.rounds);
    let (announcement, phrase, tone) = match state.phase {
        RoundPhase::Fight => return None,
        RoundPhase::Intro if u32::from(state.phase_ticks) * 3 > u32::from(rounds.intro) * 2 => {
            (Announcement::Fight, Phrase::Fight, Tone::Accent)
        }
        RoundPhase::Intro if rounds.wins > 1 && state.sides.iter().all(|it| it.wins == rounds.wins - 1) => {
            (Announcement::FinalRound, Phrase::FinalRound, Tone::Text)
        }
        RoundPhase::Intro => return Some((None, skin.count(Phrase::Round, state.round), Tone::Text)),
        RoundPhase::Finish { knockout: false, .. } => (Announcement::TimeUp, Phrase::TimeUp, Tone::Text),
        RoundPhase::Finish { winner: None, .. } => {
            (Announcement::DoubleKnockout, Phrase::DoubleKnockout, Tone::Damage)
        }
        RoundPhase::Finish { .. } => (Announcement::Knockout, Phrase::Knockout, Tone::Damage),
        RoundPhase::Pose { winner: None } | RoundPhase::Over { winner: None } => {
            (Announcement::Draw, Phrase::Draw, Tone::Accent)
        }
        RoundPhase::Pose { winner: Some(slot) } | RoundPhase::Over { winner: Some(slot) } => {
            let name = &*shown.rules.fighters[slot].name;
            return Some((None, skin.fill(Phrase::Wins, &[("name", name)]), Tone::Accent));
        }
    };
    Some((Some(announcement), skin.say(phrase).into(), tone))
}
