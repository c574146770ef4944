//! What the players' window costs: layout and tessellation at 1920 by 1080, without the graphics card's part.

use criterion::{Criterion, criterion_group, criterion_main};
use egui::{Context, RawInput, Rect, pos2};
use kumite_engine::ai::random_match;
use kumite_engine::{Match, Mode, Setup};
use kumite_runtime::Loader;
use kumite_runtime::keyboard::Keyboard;
use kumite_runtime::player::{Devices, Launch, Lineup, Player};
use kumite_runtime::replay::Replay;
use std::path::Path;
use std::time::{Duration, Instant};

struct Window {
    context: Context,
    player: Player,
    keyboard: Keyboard,
    frames: u32,
}

impl Window {
    fn open(home: &Path) -> Self {
        let game =
            std::env::var_os("KUMITE_GAME").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/..").into());
        let (context, keyboard, loader) =
            (Context::default(), Keyboard::default(), Loader::open(game.as_ref()).unwrap());
        let devices = Devices::apart(&loader, keyboard.clone(), home);
        let player = Player::new(&context, loader, devices, Launch::Title);
        let mut window = Self { context, player, keyboard, frames: 0 };
        window.frame();
        window
    }

    /// A sixtieth of a second.
    fn frame(&mut self) -> usize {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1920.0, 1080.0)));
        let input =
            RawInput { time: Some(f64::from(self.frames) / 60.0), screen_rect, ..RawInput::default() };
        let mut output = self.context.run_ui(input, |ui| self.player.show(ui));
        output.textures_delta.clear();
        self.context.tessellate(output.shapes, output.pixels_per_point).len()
    }

    fn tap(&mut self, code: &str) {
        [true, false].into_iter().for_each(|down| self.keyboard.set(code, down));
        self.frame();
    }

    /// From the title screen, by way of this row of its menu.
    fn go(home: &Path, row: usize, screen: &str) -> Self {
        let mut window = Self::open(home);
        (0..row).for_each(|_| window.tap("ArrowDown"));
        window.confirm_until(screen);
        window
    }

    fn confirm_until(&mut self, screen: &str) {
        while self.player.screen() != screen {
            self.tap("Enter");
        }
    }

    /// The first player presses keys by chance.
    fn play(&mut self, chance: &mut fastrand::Rng) -> usize {
        if chance.u8(..6) == 0 {
            let code = ["KeyD", "KeyD", "KeyS", "KeyJ", "KeyK", "KeyL"][chance.usize(..6)];
            self.keyboard.set(code, chance.bool());
        }
        self.frame()
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

fn launching(criterion: &mut Criterion) {
    let home = tempfile::tempdir().unwrap();
    criterion.bench_function("player/from the files to the title screen", |bencher| {
        bencher.iter(|| Window::open(home.path()))
    });
}

fn playing(criterion: &mut Criterion) {
    for (name, row, screen) in
        [("a match against the CPU", 2, "fight"), ("training, with its readouts", 3, "training")]
    {
        let home = tempfile::tempdir().unwrap();
        let (mut window, mut chance) = (Window::go(home.path(), row, screen), fastrand::Rng::with_seed(1));
        criterion.bench_function(&format!("player/a frame of {name}"), |bencher| {
            bencher.iter(|| {
                window.confirm_until(screen);
                window.play(&mut chance)
            });
        });
    }
}

/// The frames that have pictures to decode, or sprites to cut.
fn first_uses(criterion: &mut Criterion) {
    let (home, mut group) = (tempfile::tempdir().unwrap(), criterion.benchmark_group("player"));
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);
    let mut in_new_windows = |name: &str, row: usize, screen: &str, time: fn(Window) -> Duration| {
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|runs| (0..runs).map(|_| time(Window::go(home.path(), row, screen))).sum());
        });
    };
    in_new_windows("the slowest frame of browsing the roster", 3, "fighters", |mut window| {
        (0..40).map(|_| timed(|| window.tap("ArrowRight"))).max().unwrap()
    });
    in_new_windows("loading a match", 0, "ladder", |mut window| timed(|| window.tap("Enter")));
    in_new_windows("the slowest frame of a match's first 20 seconds", 2, "fight", |mut window| {
        let mut chance = fastrand::Rng::with_seed(1);
        (0..1_200).map(|_| timed(|| window.play(&mut chance))).max().unwrap()
    });
}

/// Each is ten minutes of random presses.
fn replays(criterion: &mut Criterion) {
    let home = tempfile::tempdir().unwrap();
    let rules = Lineup::default().rules(Window::open(home.path()).player.game()).unwrap();
    let setup = Setup { mode: Mode::Practice { meter: 300 }, ..Setup::default() };
    let inputs = random_match(&rules, Match::new(&rules, setup), 1, 36_000);
    let text = Replay::record(&rules, setup, &inputs).to_text().unwrap();
    std::fs::create_dir(home.path().join("replays")).unwrap();
    for number in 0..500 {
        std::fs::write(home.path().join(format!("replays/{number}.replay")), &text).unwrap();
    }
    let mut window = Window::go(home.path(), 6, "replays");
    criterion.bench_function("replays/moving down a list of 500", |bencher| {
        bencher.iter(|| window.tap("ArrowDown"));
    });
    criterion.bench_function("replays/opening one, with its pictures", |bencher| {
        let open = |mut window: Window| timed(|| window.confirm_until("replay"));
        bencher.iter_custom(|runs| (0..runs).map(|_| open(Window::go(home.path(), 6, "replays"))).sum());
    });
    let mut window = Window::go(home.path(), 6, "replay");
    let mut there_and_back = [["ArrowRight"; 300], ["ArrowLeft"; 300]].concat().into_iter().cycle();
    criterion.bench_function("replays/a frame of seeking or rewinding", |bencher| {
        bencher.iter(|| window.tap(there_and_back.next().unwrap()));
    });
}

criterion_group!(benches, launching, playing, first_uses, replays);
criterion_main!(benches);
