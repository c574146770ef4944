//! A fighter's combo trials: the list of them, and trying one.

use super::move_list::{MoveList, paint_command};
use super::{Screen, Turn};
use crate::controls::{Action, Listening};
use crate::player::arena::Arena;
use crate::player::menu::{Menu, closes, scrolled};
use crate::player::page::{Page, area};
use crate::player::{Console, Lineup};
use crate::session::Session;
use egui::{Rect, pos2, vec2};
use kumite_engine::Slot;
use kumite_engine::analysis::{Tracker, Trial, trials};
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::input::Notation;

/// How long the end of a try stays on screen.
const LINGER_TICKS: u32 = 45;
const STEP_HEIGHT: f32 = 12.0;
const SHOWN_STEPS: usize = 9;

fn is_done(console: &Console, trial: &Trial) -> bool {
    console.settings.trials.get(&*trial.rules.fighters[0].id).is_some_and(|done| done.contains(&trial.name))
}

pub struct Trials {
    fighter: String,
    palette: usize,
    trials: Vec<Trial>,
    menu: Menu,
}

impl Trials {
    /// Those of the lineup's first fighter.
    pub fn new(console: &Console, lineup: &Lineup) -> Self {
        let (fighter, palette) =
            (lineup.fighters[0].clone().unwrap_or_default(), lineup.palettes.unwrap_or_default()[0]);
        Self { trials: trials(console.game(), &fighter), fighter, palette, menu: Menu::default() }
    }
}

impl Screen for Trials {
    fn name(&self) -> &'static str {
        "trials"
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        console.paint_backdrop(page, 110);
        page.heading(page.say(Phrase::Trials));
        let (mut rows, mut turn) = (self.menu.rows(page), Turn::Stay);
        for (place, trial) in self.trials.iter().enumerate() {
            let mark = if is_done(console, trial) { page.say(Phrase::Done) } else { "" };
            if rows.entry(&trial.name, Some(mark.into())) {
                turn = Turn::open(Attempt::new(console, self.trials[place..].into(), self.palette));
            }
        }
        if rows.button(Phrase::Back) {
            turn = Turn::Back;
        }
        rows.show(area(Page::MIDDLE, 42.0, 240.0, 150.0));
        let note = match self.trials.get(self.menu.cursor) {
            Some(trial) => &trial.notation,
            None if self.trials.is_empty() => page.say(Phrase::NoTrials),
            None => "",
        };
        page.text(pos2(Page::MIDDLE, 198.0), page.skin.lettering(9.0, Tone::Text).wrapped(380.0), note);
        page.hint(console, Phrase::MenuHint, &[]);
        turn.or_back(page)
    }

    fn reloaded(&mut self, console: &mut Console) {
        self.trials = trials(console.game(), &self.fighter);
    }
}

struct Attempt {
    /// This trial, and then those that follow it.
    trials: Vec<Trial>,
    arena: Arena,
    tracker: Tracker,
    demonstrating: bool,
    /// Whether the victim has been hit on this try, and for how long the combo has since been over.
    over_for: Option<u32>,
    menu: Option<Menu>,
}

impl Attempt {
    fn new(console: &mut Console, trials: Vec<Trial>, palette: usize) -> Self {
        let Trial { rules, setup, .. } = &trials[0];
        let palettes = Lineup { palettes: Some([palette, 0]), ..Lineup::default() }.palettes(rules);
        let arena = Arena::new(console, Session::new(rules.clone(), *setup), palettes);
        Self {
            tracker: Tracker::new(&trials[0]),
            trials,
            arena,
            demonstrating: false,
            over_for: None,
            menu: None,
        }
    }

    fn restart(&mut self, demonstrating: bool) {
        let trial = &self.trials[0];
        self.arena.session = Session::new(trial.rules.clone(), trial.setup);
        (self.tracker, self.over_for, self.menu) = (Tracker::new(trial), None, None);
        (self.demonstrating, self.arena.stepping) = (demonstrating, false);
    }

    fn has_succeeded(&self) -> bool {
        self.tracker.is_complete() && !self.demonstrating
    }

    fn play_tick(&mut self, console: &mut Console) {
        let (trial, state, held) = (&self.trials[0], self.arena.state(), console.controls.sample_either());
        let inputs = match self.demonstrating {
            true => trial.demonstration.get(state.tick as usize).copied().unwrap_or_default(),
            false => [held, trial.victim_input(state)],
        };
        self.arena.advance(console, inputs);
        self.tracker.watch(self.arena.state(), self.arena.session.latest_cues());
        if self.has_succeeded() {
            let done = console.settings.trials.entry(trial.rules.fighters[0].id.0.clone()).or_default();
            done.insert(trial.name.clone());
        }
        let in_combo = self.arena.state().combo(Slot::P1) > 0;
        self.over_for = if in_combo { Some(0) } else { self.over_for.map(|ticks| ticks + 1) };
        match self.over_for {
            Some(LINGER_TICKS..) if self.has_succeeded() => self.menu = Some(Menu::default()),
            Some(LINGER_TICKS..) => self.restart(false),
            _ => {}
        }
    }

    fn paint_steps(&self, page: &Page) {
        let (Trial { steps, rules, .. }, landed) = (&self.trials[0], self.tracker.landed());
        let (shown, game) = (steps.len().min(SHOWN_STEPS), &rules.game.file);
        let first = scrolled(0, (landed + 2).min(steps.len()), shown, steps.len());
        let panel = Rect::from_min_size(pos2(268.0, 44.0), vec2(154.0, shown as f32 * STEP_HEIGHT + 18.0));
        page.panel(panel);
        let title = page.skin.lettering(9.0, Tone::Accent).left().within(panel.width() - 10.0);
        page.text(panel.min + vec2(5.0, 8.0), title, &self.trials[0].name);
        for (place, step) in steps.iter().enumerate().skip(first).take(shown) {
            let at = panel.min + vec2(5.0, 21.0 + (place - first) as f32 * STEP_HEIGHT);
            let tone = if place < landed { Tone::Good } else { Tone::Text };
            if place == landed {
                page.pointer(at - vec2(4.0, 0.0), egui::Vec2::RIGHT, Tone::Accent);
            }
            page.text(at, page.skin.lettering(7.5, tone).left().within(58.0), &step.name);
            let written = Notation { buttons: &game.buttons, rules: &game.input }.parse(&step.notation).ok();
            if let Some(command) = written.as_ref().or(rules.fighters[0].get(step.move_id).commands.first()) {
                paint_command(page, at + vec2(61.0, 0.0), command, &game.buttons);
            }
        }
    }

    fn paint_success(&self, page: &Page, y: f32) {
        if self.has_succeeded() {
            let lettering = page.skin.lettering(26.0, Tone::Good).heading().within(240.0);
            page.text(pos2(Page::MIDDLE, y), lettering, page.say(Phrase::TrialDone));
        }
    }

    fn paint_notes(&self, console: &Console, page: &Page) {
        self.paint_success(page, 108.0);
        let note = if self.demonstrating {
            Some(page.say(Phrase::Demonstration))
        } else {
            self.trials[0].hint.as_deref()
        };
        if let Some(note) = note {
            page.plated(pos2(Page::MIDDLE, 220.0), page.skin.lettering(8.0, Tone::Text).within(380.0), note);
        }
        if !self.arena.hint_at_steps(console, page) {
            page.hint(console, Phrase::TrainingHint, &[]);
        }
    }

    fn show_menu(&mut self, console: &mut Console, page: &Page, mut menu: Menu) -> Turn {
        self.paint_success(page, 60.0);
        let mut rows = menu.rows(page);
        let goes_on = self.has_succeeded() && self.trials.len() > 1 && rows.button(Phrase::NextTrial);
        let tries = rows.button(Phrase::TryAgain) || closes(page);
        let [watches, moves, leaves] =
            [Phrase::Demonstration, Phrase::MoveList, Phrase::AllTrials].map(|it| rows.button(it));
        rows.show(area(Page::MIDDLE, 80.0, 130.0, 140.0));
        self.menu = Some(menu);
        match () {
            _ if goes_on => {
                return Turn::replace(Self::new(console, self.trials[1..].into(), self.arena.palettes[0]));
            }
            _ if tries || watches => self.restart(watches),
            _ if moves => return Turn::open(MoveList::new(self.arena.rules(), Slot::P1)),
            _ if leaves => return Turn::Back,
            _ => {}
        }
        Turn::Stay
    }
}

impl Screen for Attempt {
    fn name(&self) -> &'static str {
        if self.menu.is_some() { "pause" } else { "trial" }
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        if let Some(menu) = self.menu.take() {
            self.arena.wait();
            self.arena.paint(console, page, true);
            return self.show_menu(console, page, menu);
        }
        match page.action() {
            Some(Action::Pause) => self.menu = Some(Menu::default()),
            // The tracker only goes forward, so a step back is a new try.
            Some(Action::Reset | Action::StepBack) => self.restart(false),
            _ => (0..self.arena.ticks_due(console, page)).for_each(|_| self.play_tick(console)),
        }
        self.arena.paint(console, page, false);
        self.paint_steps(page);
        self.paint_notes(console, page);
        Turn::Stay
    }

    fn listening(&self) -> Listening {
        if self.menu.is_some() { Listening::Menu } else { Listening::Fight }
    }

    fn session(&self) -> Option<&Session> {
        Some(&self.arena.session)
    }

    /// A try goes on unless its own trial has changed. One that no longer works stays as it was until it is left.
    fn reloaded(&mut self, console: &mut Console) {
        let (old, mut fresh) = (&self.trials[0], trials(console.game(), &self.arena.rules().fighters[0].id));
        let Some(place) = fresh.iter().position(|trial| trial.name == old.name) else { return };
        let fresh = fresh.split_off(place);
        let new = &fresh[0];
        let asks_the_same =
            (&new.notation, new.setup, &new.demonstration) == (&old.notation, old.setup, &old.demonstration);
        if asks_the_same && new.rules.fingerprint() == old.rules.fingerprint() {
            self.arena.go_on_under(console, new.rules.clone());
            self.trials = fresh;
        } else {
            *self = Self::new(console, fresh, self.arena.palettes[0]);
        }
    }
}
