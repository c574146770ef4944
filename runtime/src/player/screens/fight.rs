//! A match in earnest: between two players or against the CPU, with its pause menu and its results.

use super::ladder::{Climb, Ladder};
use super::move_list::MoveList;
use super::options::Options;
use super::results::{self, Tally};
use super::selection::{Purpose, Selection};
use super::{Screen, Turn, Viewer};
use crate::controls::{Action, Listening};
use crate::player::arena::Arena;
use crate::player::menu::{Menu, closes};
use crate::player::page::{Page, area};
use crate::player::{Console, Lineup, readouts};
use crate::replay::Replay;
use crate::session::Session;
use egui::pos2;
use kumite_engine::ai::Cpu;
use kumite_engine::compile::NoMatch;
use kumite_engine::data::{Phrase, Tone};
use kumite_engine::sim::RoundPhase;
use kumite_engine::{Input, Rules, Setup, Slot, limits};

/// The results ignore presses for this long, since the loser is still mashing.
pub const RESULTS_GRACE_SECONDS: f64 = 0.4;
/// Taking over counts down from three, at this pace, so that the player can find the controls.
const COUNT_SECONDS: f64 = 0.5;

/// The side that no player has.
struct Rival {
    slot: Slot,
    cpu: Cpu,
    /// What it holds on each tick, for as long as a replay that was taken over lasts.
    script: Vec<Input>,
}

/// A match's inputs from its first tick.
struct Recording {
    rules: Rules,
    setup: Setup,
    inputs: Vec<[Input; 2]>,
}

/// Where a replay was taken over, and when the player began to count down to it.
struct Takeover {
    replay: Replay,
    tick: u32,
    since: f64,
}

enum Showing {
    Match,
    Pause { by: Slot, heading: Phrase },
    Results { since: f64 },
}

pub struct Fight {
    arena: Arena,
    rival: Option<Rival>,
    climb: Option<Climb>,
    takeover: Option<Takeover>,
    /// None once it has been saved.
    recording: Option<Recording>,
    saved: Option<(Replay, Option<String>)>,
    tally: Tally,
    showing: Showing,
    menu: Menu,
}

impl Fight {
    pub fn versus(console: &mut Console, lineup: &Lineup) -> Result<Self, NoMatch> {
        let rules = lineup.rules(console.game())?;
        let setup = Setup { intro: true, seed: console.chance.u32(..), ..Setup::default() };
        let palettes = lineup.palettes(&rules);
        Ok(Self::new(console, Recording { rules, setup, inputs: Vec::new() }, palettes))
    }

    pub fn against_cpu(
        console: &mut Console,
        lineup: &Lineup,
        climb: Option<Climb>,
    ) -> Result<Self, NoMatch> {
        let fight = Self { climb, ..Self::versus(console, lineup)? };
        Ok(fight.against(console, Slot::P2, Vec::new()))
    }

    /// Goes on from a tick of a replay with the player in `slot`. The other side does as it did, and
    /// when the replay has run out the CPU has it.
    pub fn taking_over(console: &mut Console, replay: &Replay, rules: Rules, tick: u32, slot: Slot) -> Self {
        let mut inputs = replay.inputs(&rules);
        let script = inputs.iter().map(|held| held[slot.other()]).collect();
        inputs.truncate(tick as usize);
        let recording = Recording { rules, setup: replay.setup(), inputs };
        let takeover = Some(Takeover { replay: replay.clone(), tick, since: console.now });
        Self { takeover, ..Self::new(console, recording, replay.palettes()) }.against(
            console,
            slot.other(),
            script,
        )
    }

    fn new(console: &mut Console, recording: Recording, palettes: [usize; 2]) -> Self {
        let (mut session, mut tally) =
            (Session::new(recording.rules.clone(), recording.setup), Tally::default());
        for &held in &recording.inputs {
            session.advance(held);
            tally.note(session.state());
        }
        Self {
            arena: Arena::new(console, session, palettes),
            rival: None,
            climb: None,
            takeover: None,
            recording: Some(recording),
            saved: None,
            tally,
            showing: Showing::Match,
            menu: Menu::default(),
        }
    }

    fn against(mut self, console: &mut Console, slot: Slot, script: Vec<Input>) -> Self {
        let cpu = Cpu::new(self.arena.rules(), slot, console.settings.level, console.chance.u64(..));
        self.rival = Some(Rival { slot, cpu, script });
        self
    }

    /// A replay that was taken over starts again from the same tick.
    fn again(&self, console: &mut Console) -> Turn {
        let lineup = self.arena.lineup();
        let fight = match (&self.rival, &self.takeover) {
            (Some(rival), Some(Takeover { replay, tick, .. })) => (lineup.rules(console.game()))
                .map(|rules| Self::taking_over(console, replay, rules, *tick, rival.slot.other())),
            (Some(_), None) => Self::against_cpu(console, &lineup, self.climb.clone()),
            (None, _) => Self::versus(console, &lineup),
        };
        Turn::start(console, fight)
    }

    /// What is left of the count before a takeover, and whose side it is.
    fn countdown(&self, console: &Console) -> Option<(u8, Slot)> {
        let count = 3u8.saturating_sub(((console.now - self.takeover.as_ref()?.since) / COUNT_SECONDS) as u8);
        (count > 0).then_some((count, self.rival.as_ref()?.slot.other()))
    }

    fn play_tick(&mut self, console: &mut Console) {
        let (rules, state) = (self.arena.rules(), self.arena.state());
        let tick = state.tick as usize;
        let inputs = match &mut self.rival {
            None => console.controls.sample(),
            Some(Rival { slot, cpu, script }) => {
                let (mut inputs, chosen) = ([console.controls.sample_either(); 2], cpu.input(rules, state));
                inputs[*slot] = script.get(tick).copied().unwrap_or(chosen);
                inputs
            }
        };
        if let Some(recording) = self.recording.as_mut().filter(|_| tick < limits::RUN_TICKS as usize) {
            // Stepping back and playing on drops the old future.
            recording.inputs.truncate(tick);
            recording.inputs.push(inputs);
        }
        self.arena.advance(console, inputs);
        self.tally.note(self.arena.state());
    }

    /// Ends the recording. One that never got past the intro, or the tick that was taken over, is not worth keeping.
    fn save(&mut self, console: &mut Console) {
        let taken_at = self.takeover.as_ref().map_or(0, |it| it.tick);
        let has_begun =
            |it: &Recording| it.inputs.len() as u32 > taken_at.max(it.rules.game.rounds.intro.into());
        let Some(Recording { rules, setup, inputs }) = self.recording.take().filter(has_begun) else {
            return;
        };
        let mut replay = Replay::record(&rules, setup, &inputs);
        for slot in Slot::BOTH {
            replay.players[slot].palette = self.arena.palettes[slot];
            replay.players[slot].human = self.rival.as_ref().is_none_or(|rival| rival.slot != slot);
        }
        let name = console.save_replay(&replay);
        self.saved = Some((replay, name));
    }

    fn show_menu(&mut self, showing: Showing) {
        (self.showing, self.menu) = (showing, Menu::default());
    }

    fn play(&mut self, console: &mut Console, page: &Page) -> Turn {
        if self.countdown(console).is_some() {
            self.arena.wait();
            console.controls.withhold();
        }
        for _ in 0..self.arena.ticks_due(console, page) {
            if !self.arena.state().is_over() {
                self.play_tick(console);
            }
        }
        let own = self.rival.as_ref().map(|rival| rival.slot.other());
        let by = own.or(page.press.as_ref().and_then(|press| press.by)).unwrap_or_default();
        let looked_away = page.ui.input(|input| input.events.contains(&egui::Event::WindowFocused(false)));
        if self.arena.state().is_over() {
            self.save(console);
            self.show_menu(Showing::Results { since: console.now });
        } else if console.controls.take_pad_lost() {
            self.show_menu(Showing::Pause { by, heading: Phrase::PadLost });
        } else if page.action() == Some(Action::Pause) || looked_away && self.rival.is_some() {
            self.show_menu(Showing::Pause { by, heading: Phrase::Paused });
        } else if page.press.as_ref().is_some_and(|press| press.code == "F4") {
            return self.again(console);
        }
        Turn::Stay
    }

    fn show_pause(&mut self, console: &mut Console, page: &Page, by: Slot, heading: Phrase) -> Turn {
        let lettering = page.skin.lettering(20.0, Tone::Accent).heading().within(400.0);
        page.text(pos2(Page::MIDDLE, 62.0), lettering, page.say(heading));
        let mut rows = self.menu.rows(page);
        let resumes = rows.button(Phrase::Resume);
        let [moves, options, restarts] =
            [Phrase::MoveList, Phrase::Options, Phrase::Restart].map(|it| rows.button(it));
        let changes = self.climb.is_none() && rows.button(Phrase::ChangeFighters);
        let leaves = rows.button(Phrase::ToTitle);
        rows.show(area(Page::MIDDLE, 80.0, 130.0, 140.0));
        match () {
            _ if resumes || closes(page) => {
                console.controls.take_pad_lost();
                (self.showing, self.arena.stepping) = (Showing::Match, false);
                Turn::Stay
            }
            _ if moves => Turn::open(MoveList::new(self.arena.rules(), by)),
            _ if options => Turn::open(Options::default()),
            _ if restarts => self.again(console),
            _ if changes => self.change_fighters(console),
            _ if leaves => Turn::Title,
            _ => Turn::Stay,
        }
    }

    fn change_fighters(&self, console: &Console) -> Turn {
        let purpose = if self.rival.is_some() { Purpose::VersusCpu } else { Purpose::Versus };
        Turn::replace(Selection::of_fighters(console, purpose))
    }

    fn show_results(&mut self, console: &mut Console, page: &Page, since: f64) -> Turn {
        self.tally.paint(page, self.arena.rules(), self.arena.state());
        if console.now - since < RESULTS_GRACE_SECONDS {
            return Turn::Stay;
        }
        let won = self.arena.state().phase == RoundPhase::Over { winner: Some(Slot::P1) };
        let mut rows = self.menu.rows(page);
        let goes_on = rows.button(match &self.climb {
            Some(_) if won => Phrase::NextFight,
            Some(_) => Phrase::TryAgain,
            None => Phrase::Rematch,
        });
        let changes = self.climb.is_none() && rows.button(Phrase::ChangeFighters);
        let watched = self.saved.as_ref().filter(|_| rows.button(Phrase::WatchReplay));
        let leaves = rows.button(Phrase::ToTitle);
        rows.show(area(Page::MIDDLE, results::MENU_TOP, 130.0, 90.0));
        match (&self.climb, watched) {
            (Some(climb), _) if goes_on => Turn::replace(Ladder::after(climb, won)),
            (None, _) if goes_on => self.again(console),
            (_, Some((replay, name))) => Turn::Open(Viewer::open(console, replay.clone(), name.clone())),
            _ if changes => self.change_fighters(console),
            _ if leaves => Turn::Title,
            _ => Turn::Stay,
        }
    }
}

impl Screen for Fight {
    fn name(&self) -> &'static str {
        match self.showing {
            Showing::Match => "fight",
            Showing::Pause { .. } => "pause",
            Showing::Results { .. } => "results",
        }
    }

    fn show(&mut self, console: &mut Console, page: &Page) -> Turn {
        match self.showing {
            Showing::Match => {
                let turn = self.play(console, page);
                let countdown = self.countdown(console);
                self.arena.paint(console, page, countdown.is_some());
                if let Some((count, own)) = countdown {
                    let lettering = page.skin.lettering(36.0, Tone::Accent).heading();
                    page.text(pos2(Page::MIDDLE, 70.0), lettering, &count.to_string());
                    readouts::paint_you(page, own);
                }
                self.arena.hint_at_steps(console, page);
                turn
            }
            Showing::Pause { by, heading } => {
                self.arena.wait();
                self.arena.paint(console, page, true);
                self.show_pause(console, page, by, heading)
            }
            Showing::Results { since } => {
                self.arena.paint(console, page, true);
                self.show_results(console, page, since)
            }
        }
    }

    fn listening(&self) -> Listening {
        if matches!(self.showing, Showing::Match) { Listening::Fight } else { Listening::Menu }
    }

    fn session(&self) -> Option<&Session> {
        Some(&self.arena.session)
    }

    /// A replay has one set of rules, and begins where a match does. So the recording starts anew under new
    /// rules if its inputs lead to this very state under them too, and otherwise it is saved as it stands.
    fn reloaded(&mut self, console: &mut Console) {
        self.arena.reload(console);
        let (rules, state) = (self.arena.rules().clone(), *self.arena.state());
        let Some(recording) =
            self.recording.as_mut().filter(|it| it.rules.fingerprint() != rules.fingerprint())
        else {
            return;
        };
        let mut anew = Session::of_recording(rules.clone(), recording.setup, &recording.inputs);
        anew.seek(state.tick);
        if *anew.state() == state {
            (recording.rules, self.arena.session) = (rules, anew);
        } else {
            self.save(console);
        }
    }

    fn leave(&mut self, console: &mut Console) {
        self.save(console);
    }
}
