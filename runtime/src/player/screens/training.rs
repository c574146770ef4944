//! Practice against a dummy.

use super::move_list::MoveList;
use super::options::Options;
use super::selection::{Purpose, Selection};
use super::{Screen, Turn};
use crate::controls::{Action, Listening};
use crate::dummy::{Dummy, DummyGuard, DummyStance, Habits};
use crate::player::arena::Arena;
use crate::player::menu::{Menu, Rows, closes};
use crate::player::page::{Page, area};
use crate::player::{Console, Lineup, readouts};
use crate::review::Review;
use crate::session::{Place, Session};
use egui::pos2;
use kumite_engine::ai::Cpu;
use kumite_engine::compile::NoMatch;
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::{CueKind, Input, Match, Mode, Rules, Setup, Slot};

/// A recording stops by itself after twenty seconds.
const LONGEST_TAPE: u32 = 1_200;
const GUARDS: [(DummyGuard, Phrase); 4] = [
    (DummyGuard::Never, Phrase::Off),
    (DummyGuard::Always, Phrase::Always),
    (DummyGuard::AfterHit, Phrase::AfterHit),
    (DummyGuard::Random, Phrase::Random),
];
const PLACES: [(Place, Phrase); 3] = [
    (Place::Midscreen, Phrase::Midscreen),
    (Place::TheirCorner, Phrase::TheirCorner),
    (Place::OwnCorner, Phrase::OwnCorner),
];

/// Who works the other fighter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Partner {
    Dummy(DummyStance),
    Cpu,
    Player,
}

/// Where a reset puts things.
#[derive(Clone, Copy)]
struct Start {
    place: Place,
    swapped: bool,
    /// The stocks that meter returns to.
    stocks: u8,
}

impl Start {
    fn session(self, rules: Rules) -> Session {
        let left = if self.swapped { Slot::P2 } else { Slot::P1 };
        let meter = i32::from(self.stocks) * i32::from(rules.game.meter.stock);
        let centre = self.place.centre(&rules, left);
        Session::new(rules, Setup { mode: Mode::Practice { meter }, left, centre, ..Setup::default() })
    }
}

/// The damage of the last hit, of its combo, and of the best combo so far.
#[derive(Default)]
struct Damage {
    hit: i32,
    combo: i32,
    best: i32,
}

pub struct Training {
    arena: Arena,
    partner: Partner,
    dummy: Dummy,
    cpu: Cpu,
    start: Start,
    /// While the player works the dummy, the ticks recorded. They begin with the first thing pressed,
    /// and until then the old tape is kept.
    recording: Option<u32>,
    saved: Option<(Rules, Match)>,
    review: Review,
    /// Goes up with every new tick.
    revision: u64,
    damage: Damage,
    shows_meter: bool,
    shows_inputs: bool,
    menu: Menu,
    paused: bool,
}

impl Training {
    pub fn new(console: &mut Console, lineup: &Lineup) -> Result<Self, NoMatch> {
        let rules = lineup.rules(console.game())?;
        let start = Start { place: Place::Midscreen, swapped: false, stocks: rules.game.meter.stocks };
        Ok(Self {
            cpu: Cpu::new(&rules, Slot::P2, console.settings.level, console.chance.u64(..)),
            arena: Arena::new(console, start.session(rules.clone()), lineup.palettes(&rules)),
            partner: Partner::Dummy(DummyStance::Stand),
            dummy: Dummy::new(Slot::P2, Habits::default()),
            start,
            recording: None,
            saved: None,
            review: Review::default(),
            revision: 0,
            damage: Damage::default(),
            shows_meter: true,
            shows_inputs: true,
            menu: Menu::default(),
            paused: false,
        })
    }

    fn go_on_from(&mut self, session: Session) {
        self.arena.session = session;
        self.dummy.rewind();
        self.revision += 1;
    }

    fn reset(&mut self) {
        self.go_on_from(self.start.session(self.arena.session.latest_rules().clone()));
    }

    fn save_state(&mut self, console: &mut Console, page: &Page) {
        self.saved = Some((self.arena.rules().clone(), *self.arena.state()));
        console.notify(page.say(Phrase::StateSaved).into());
    }

    fn load_state(&mut self) {
        if let Some((rules, state)) = &self.saved {
            let latest = self.arena.session.latest_rules().clone();
            self.go_on_from(Session::starting_at(state.carried(rules, &latest), latest));
        }
    }

    fn stop_recording(&mut self) {
        self.recording = None;
        self.dummy.rewind();
        let stance = if self.dummy.has_tape() { DummyStance::Playback } else { DummyStance::Stand };
        self.partner = Partner::Dummy(stance);
    }

    fn inputs(&mut self, console: &mut Console) -> [Input; 2] {
        let (rules, state, controls) = (self.arena.rules(), self.arena.state(), &mut console.controls);
        match (&mut self.recording, self.partner) {
            (Some(ticks), _) => {
                let held = controls.sample_either();
                if *ticks > 0 || held != Input::NONE {
                    if *ticks == 0 {
                        self.dummy.erase_tape();
                    }
                    self.dummy.record(state, held);
                    *ticks += 1;
                }
                [Input::NONE, held]
            }
            (None, Partner::Player) => controls.sample(),
            (None, Partner::Cpu) => [controls.sample_either(), self.cpu.input(rules, state)],
            (None, Partner::Dummy(stance)) => {
                self.dummy.habits.stance = stance;
                [controls.sample_either(), self.dummy.input(rules, state)]
            }
        }
    }

    fn play(&mut self, console: &mut Console, page: &Page) {
        let mut due = self.arena.ticks_due(console, page);
        match page.action() {
            Some(Action::Pause) if self.recording.is_some() => self.stop_recording(),
            Some(Action::Pause) => self.paused = true,
            // An arcade stick has no sticks to click, so while stepping its Select steps.
            Some(Action::Reset) if self.arena.stepping => due = 1,
            Some(Action::Reset) if self.saved.is_some() => self.load_state(),
            Some(Action::Reset) => self.reset(),
            Some(Action::SaveState) => self.save_state(console, page),
            Some(Action::LoadState) => self.load_state(),
            _ => {}
        }
        for _ in 0..due {
            let inputs = self.inputs(console);
            self.arena.advance(console, inputs);
            self.revision += 1;
            self.note_damage();
            if self.recording.is_some_and(|ticks| ticks >= LONGEST_TAPE) {
                self.stop_recording();
            }
        }
    }

    fn note_damage(&mut self) {
        for cue in self.arena.session.latest_cues().iter().filter(|cue| cue.by == Some(Slot::P1)) {
            if let CueKind::Hit { damage } = cue.kind {
                let combo = self.arena.state().sides[Slot::P2].damage_taken;
                self.damage = Damage { hit: damage, combo, best: self.damage.best.max(combo) };
            }
        }
    }

    fn paint_readouts(&mut self, console: &Console, page: &Page) {
        let session = &self.arena.session;
        if self.shows_inputs {
            readouts::paint_inputs(page, session, if self.recording.is_some() { Slot::P2 } else { Slot::P1 });
        }
        if self.shows_meter {
            self.review.update(session, self.revision);
            readouts::paint_frame_meter(page, &self.review, session.state().tick);
        }
        if self.recording.is_some() {
            let lettering = page.skin.lettering(10.0, Tone::First).within(220.0);
            page.plated(pos2(Page::MIDDLE, 53.0), lettering, &page.prompt(console, Phrase::Recording, &[]));
            return readouts::paint_you(page, Slot::P2);
        }
        let Damage { hit, combo, best } = self.damage;
        let figures = [(Phrase::LastHit, hit), (Phrase::ComboTotal, combo), (Phrase::BestTotal, best)];
        let text = figures.map(|(phrase, damage)| page.skin.count(phrase, damage)).join("     ");
        page.plated(pos2(Page::MIDDLE, 38.0), page.skin.lettering(8.0, Tone::Text).within(200.0), &text);
        if !self.arena.hint_at_steps(console, page) {
            page.hint(console, Phrase::TrainingHint, &[]);
        }
    }

    fn show_pause(&mut self, console: &mut Console, page: &Page) -> Turn {
        let mut menu = std::mem::take(&mut self.menu);
        let (mut rows, mut turn) = (menu.rows(page), Turn::Stay);
        self.paused = !(rows.button(Phrase::Resume) || closes(page));
        if self.paused {
            self.dummy_rows(&mut rows, page);
            self.position_rows(&mut rows, console, page);
            rows.toggle(Phrase::FrameMeter, &mut self.shows_meter);
            rows.toggle(Phrase::InputHistory, &mut self.shows_inputs);
            rows.toggle(Phrase::Boxes, &mut self.arena.boxes);
            rows.toggle(Phrase::FrameStep, &mut self.arena.stepping);
            if rows.button(Phrase::MoveList) {
                turn = Turn::open(MoveList::new(self.arena.rules(), Slot::P1));
            }
            if rows.button(Phrase::Options) {
                turn = Turn::open(Options::default());
            }
            if rows.button(Phrase::ChangeFighters) {
                turn = Turn::replace(Selection::of_fighters(console, Purpose::Training));
            }
            if rows.button(Phrase::ToTitle) {
                turn = Turn::Title;
            }
            rows.show(area(Page::MIDDLE, 42.0, 230.0, 178.0));
        }
        self.menu = menu;
        turn
    }

    fn dummy_rows(&mut self, rows: &mut Rows, page: &Page) {
        let second = page.player_name(Slot::P2);
        let mut partners = vec![
            (Partner::Dummy(DummyStance::Stand), page.say(Phrase::Stand)),
            (Partner::Dummy(DummyStance::Crouch), page.say(Phrase::Crouch)),
            (Partner::Dummy(DummyStance::Jump), page.say(Phrase::Jump)),
            (Partner::Cpu, page.say(Phrase::Cpu)),
            (Partner::Player, &second),
        ];
        partners.extend(
            self.dummy
                .has_tape()
                .then(|| (Partner::Dummy(DummyStance::Playback), page.say(Phrase::Playback))),
        );
        rows.choice(Phrase::Dummy, &mut self.partner, &partners);
        let habits = &mut self.dummy.habits;
        rows.among(Phrase::Guard, &mut habits.guard, &GUARDS);
        rows.toggle(Phrase::Recovery, &mut habits.recovers);
        rows.toggle(Phrase::BreaksThrows, &mut habits.breaks_throws);
        let mut moves = Vec::from_iter(self.arena.rules().fighters[Slot::P2].moves.iter().filter(|it| {
            it.movement.is_none() && it.commands.iter().any(|command| command.buttons != 0 && !command.in_air)
        }));
        moves.sort_by_key(|it| std::cmp::Reverse(it.class));
        let reversals = moves.iter().map(|it| (Some(it.id.clone()), it.name()));
        let reversals = Vec::from_iter([(None, page.say(Phrase::Off))].into_iter().chain(reversals));
        rows.choice(Phrase::Reversal, &mut habits.reversal, &reversals);
        if rows.button(Phrase::Record) {
            (self.recording, self.paused) = (Some(0), false);
        }
    }

    fn position_rows(&mut self, rows: &mut Rows, console: &mut Console, page: &Page) {
        let stocks =
            Vec::from_iter((0..=self.arena.rules().game.meter.stocks).map(|it| (it, it.to_string())));
        let stocks = Vec::from_iter(stocks.iter().map(|(count, name)| (*count, name.as_str())));
        let changed = rows.choice(Phrase::Meter, &mut self.start.stocks, &stocks)
            | rows.among(Phrase::Position, &mut self.start.place, &PLACES)
            | rows.toggle(Phrase::SwapSides, &mut self.start.swapped);
        let resets = rows.button(Phrase::ResetPosition);
        if changed || resets {
            self.saved = None;
            self.reset();
        }
        let saves = rows.button(Phrase::SaveState);
        if saves {
            self.save_state(console, page);
        }
        let loads = self.saved.is_some() && rows.button(Phrase::LoadState);
        if loads {
            self.load_state();
        }
        self.paused &= !(resets || saves || loads);
    }
}

impl Screen for Training {
    fn name(&self) -> &'static str {
        if self.paused { "pause" } else { "training" }
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        if self.paused {
            self.arena.wait();
            self.arena.paint(console, page, true);
            return self.show_pause(console, page);
        }
        self.play(console, page);
        self.arena.paint(console, page, false);
        self.paint_readouts(console, page);
        Turn::Stay
    }

    fn listening(&self) -> Listening {
        if self.paused { Listening::Menu } else { Listening::Fight }
    }

    fn session(&self) -> Option<&Session> {
        Some(&self.arena.session)
    }

    fn reloaded(&mut self, console: &mut Console) {
        self.arena.reload(console);
        self.revision += 1;
    }
}
