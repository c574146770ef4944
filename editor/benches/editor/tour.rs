//! Every page, panel and kind of edit. A stutter is one slow frame, so the slowest run is given beside the median.

use crate::window::{Window, chosen_game, megabytes};
use egui::{Key, Pos2};
use kumite::app::{Command, Page};
use kumite::document::{Edit, KeyPath, MoveRef, Subject};
use kumite::lab::Playback;
use kumite_engine::ai::{Level, cpu_match};
use kumite_engine::{Match, Mode, Setup};
use std::time::{Duration, Instant};

const RUNS: usize = 5;
const VISITS: usize = 3;
const STEADY_FRAMES: usize = 30;
const PAUSE: Duration = Duration::from_millis(150);

fn timed(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

fn print(name: &str, columns: impl IntoIterator<Item = Vec<Duration>>) {
    let figures = columns.into_iter().map(|mut times| {
        times.sort();
        let [median, slowest] = [times.len() / 2, times.len() - 1].map(|at| times[at].as_secs_f64() * 1e3);
        format!("{median:9.2}{slowest:9.2}")
    });
    println!("{name:<48}{}", String::from_iter(figures));
}

struct Tour {
    window: Window,
    roster: Vec<String>,
    visits: usize,
}

impl Tour {
    /// What is kept for one fighter does not flatter the next run.
    fn next_fighter(&mut self) {
        self.visits += 1;
        let selection = &mut self.window.editor.selection;
        selection
            .select_move(MoveRef::new(&self.roster[self.visits % self.roster.len()], &selection.moved.id));
    }

    fn frame(&mut self) -> Duration {
        timed(|| self.window.draw())
    }

    /// As between two clicks, so that large pictures have arrived and their drawing is timed too.
    fn pause(&mut self) {
        self.window.draw();
        std::thread::sleep(PAUSE);
        (0..2).for_each(|_| self.window.draw());
    }

    fn steady(&mut self) -> Vec<Duration> {
        Vec::from_iter((0..STEADY_FRAMES).map(|_| self.frame()))
    }

    fn find(&mut self, name: &str) -> Option<Pos2> {
        self.window.controls().into_iter().find(|(it, _)| it.starts_with(name)).map(|(_, at)| at)
    }

    fn wait_for_the_lab(&mut self) {
        self.window.draw();
        while self.find("Progress").is_some() {
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// The frame that `arrive` leads to, from another page and on a new fighter, and those after it.
    fn visit(&mut self, name: &str, arrive: impl Fn(&mut Window), leave: impl Fn(&mut Window)) {
        let mut first = Vec::new();
        for _ in 0..VISITS {
            leave(&mut self.window);
            self.next_fighter();
            self.pause();
            first.push(timed(|| {
                arrive(&mut self.window);
                self.window.draw();
            }));
        }
        print(name, [first, self.steady()]);
    }

    /// Runs the tab's tool, so that there is a result to draw.
    fn fill_lab_tab(&mut self) {
        // A match for each pairing, and the least training, draw as much as the usual numbers do.
        for field in ["usual", "Training matches"] {
            if let Some(at) = self.find(field) {
                self.window.click(at);
                (0..2).for_each(|_| self.window.draw());
                self.window.type_text("2");
                self.window.press(Key::Enter);
                self.window.draw();
            }
        }
        if let Some(at) = ["Search", "Play every pairing", "Train "].into_iter().find_map(|it| self.find(it))
        {
            self.window.click(at);
        }
        self.wait_for_the_lab();
    }

    fn pages(&mut self) {
        for (page, name) in Page::ALL {
            let elsewhere = if page == Page::Game { Page::Screens } else { Page::Game };
            let go_to = |page| move |window: &mut Window| window.editor.selection.page = page;
            go_to(page)(&mut self.window);
            self.window.draw();
            let mut tabs = self.window.controls();
            tabs.retain(|(name, _)| name.ends_with(" tab"));
            if tabs.is_empty() {
                self.visit(name, go_to(page), go_to(elsewhere));
            }
            for (tab, at) in &tabs {
                self.window.click(*at);
                self.window.draw();
                if page == Page::Lab {
                    self.fill_lab_tab();
                }
                self.visit(
                    &format!("{name}: {}", tab.trim_end_matches(" tab")),
                    go_to(page),
                    go_to(elsewhere),
                );
            }
            tabs.iter().take(1).for_each(|(_, first)| self.window.click(*first));
            self.window.draw();
        }
        self.window.editor.selection.page = Page::Move;
        let close = |window: &mut Window| {
            window.editor.panels.problems_shown = false;
            window.press(Key::Escape);
        };
        use Command::*;
        for command in [ToggleProblems, Palette, NewMove, RenameMove, ExportGif, Export, Import] {
            self.visit(command.label(), |window| window.run(command), close);
        }
        close(&mut self.window);
        self.window.draw();
    }

    /// With the frame that follows it.
    fn act(&mut self, name: &str, before: impl Fn(&mut Self, i64), action: impl Fn(&mut Self, i64)) {
        let run = |run| {
            before(self, run as i64);
            self.pause();
            timed(|| action(self, run as i64)) + self.frame()
        };
        print(name, [Vec::from_iter((1..=RUNS).map(run))]);
    }

    fn edit(&mut self, edit: Edit) {
        self.window.editor.document.apply(&edit).unwrap();
    }

    fn switches(&mut self) {
        self.act("switching fighter", |_, _| {}, |tour, _| tour.next_fighter());
        let arrival = |_| {
            self.next_fighter();
            self.window.draw();
            std::thread::sleep(PAUSE);
            self.frame()
        };
        print("    the frame on which large pictures arrive", [Vec::from_iter((0..RUNS).map(arrival))]);
        self.pause();
        let editor = &self.window.editor;
        let fighter = editor.document.game().fighters[&editor.selection.moved.fighter].clone();
        let each = fighter.moves.iter().map(|shown| {
            self.window.editor.selection.select_move(MoveRef::new(&fighter.id, &shown.id));
            (0..8).map(|_| self.frame()).max().unwrap()
        });
        print("switching to each move: its slowest frame", [each.collect()]);
        self.act("trying a move", |tour, _| tour.next_fighter(), |tour, _| tour.window.run(Command::TryMove));

        let rules = self.window.editor.document.game().versus([fighter.id.as_str(); 2], None).unwrap();
        let setup = Setup { mode: Mode::Practice { meter: 0 }, ..Setup::default() };
        let inputs = cpu_match(&rules, Match::new(&rules, setup), Level::Hard, 1, 36_000);
        let replay = Playback { from: 30_000, ..Playback::new("long", &rules, setup, inputs) };
        self.act(
            "opening a replay of ten minutes",
            |_, _| {},
            |tour, _| tour.window.editor.panels.watch(replay.clone()),
        );
        print("    a frame of it", [(0..10).flat_map(|_| self.steady()).collect()]);
    }

    fn edits(&mut self) {
        let own = self.window.editor.selection.moved.clone();
        let fighter = &self.window.editor.document.game().fighters[&own.fighter];
        let shared = MoveRef::new(&fighter.lineage[0], &fighter.get(fighter.roles.land).id);
        let numbers = [
            ("a move", Subject::from(&own), KeyPath::frame(0, "ticks")),
            ("a move that all inherit", Subject::from(&shared), KeyPath::frame(0, "ticks")),
            ("fighter.toml", Subject::Fighter(own.fighter.clone()), KeyPath::of("health")),
            ("game.toml", Subject::Game, KeyPath::of("rounds").field("intro")),
        ];
        for (name, subject, key) in &numbers {
            let set = |tour: &mut Self, number| tour.edit(Edit::set(subject.clone(), key.clone(), number));
            self.act(&format!("an edit of {name}"), |_, _| {}, |tour, run| set(tour, 20 + run));
            let undo = |tour: &mut Self, _| drop(tour.window.editor.document.undo());
            self.act("    undoing one", |_, _| {}, undo);
        }
        for (name, moved) in [("a move", &own), ("a move that all inherit", &shared)] {
            let rename = |run| Edit::RenameMove { moved: moved.clone(), to: format!("renamed_{run}") };
            let undo = |tour: &mut Self, _| drop(tour.window.editor.document.undo());
            self.act(&format!("renaming {name}"), undo, |tour, run| tour.edit(rename(run)));
            undo(self, 0);
        }
        let (_, subject, key) = &numbers[0];
        let change = |tour: &mut Self, run| tour.edit(Edit::set(subject.clone(), key.clone(), 20 + run));
        self.act("saving a move", change, |tour, _| tour.window.editor.save());
    }

    fn memory(&mut self) {
        for shown in [true, false] {
            self.window.editor.panels.preview_shown = shown;
            for (visited, count) in [("two fighters", 2), ("every fighter", self.roster.len())] {
                for _ in 0..count {
                    self.next_fighter();
                    self.pause();
                    self.steady();
                }
                // Until what is off the screen has had its three seconds.
                (0..200).for_each(|_| self.window.draw());
                let textures = self.window.context.tex_manager();
                let bytes: usize = textures.read().allocated().map(|(_, it)| it.bytes_used()).sum();
                let resident = megabytes(std::process::id(), "VmRSS").unwrap_or_default();
                let name = format!("after {visited}, preview {}", if shown { "shown" } else { "hidden" });
                println!("{name:<48}{:9}{resident:9}", bytes / 1_000_000);
            }
        }
    }
}

/// The parts whose names contain `filter`.
pub fn all(filter: &str) {
    let game = std::cell::LazyCell::new(chosen_game);
    let begins = |name: &str, heading: &str| {
        name.contains(filter).then(|| println!("\n{name:<14}{heading}")).is_some()
    };
    let open = || {
        let mut window = Window::open(game.path());
        window.draw();
        window
    };
    if begins("tour/opening", "median and slowest ms") {
        let _ = game.path();
        let times = (0..RUNS).map(|_| (Instant::now(), open())).map(|(began, _)| began.elapsed());
        print("until the first frame, without making the window", [times.collect()]);
    }
    type Part = (&'static str, &'static str, fn(&mut Tour));
    let parts: [Part; 4] = [
        ("tour/memory", "MB of textures, and of the whole process", Tour::memory),
        ("tour/switches", "median and slowest ms, with the frame that follows", Tour::switches),
        ("tour/edits", "median and slowest ms, with the frame that follows", Tour::edits),
        ("tour/pages", "median and slowest ms of the first frame, then of those after it", Tour::pages),
    ];
    for (_, _, part) in parts.into_iter().filter(|(name, heading, _)| begins(name, heading)) {
        let window = open();
        let roster = window.editor.document.game().roster().map(|it| it.id.0.clone()).collect();
        let mut tour = Tour { window, roster, visits: 0 };
        // The combo tests run once on opening.
        tour.window.run(Command::ComboTests);
        tour.wait_for_the_lab();
        tour.window.run(Command::ComboSearch);
        tour.window.run(Command::MovePage);
        part(&mut tour);
    }
}
