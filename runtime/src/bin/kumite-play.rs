//! Plays a Kumite game.

#[path = "kumite-play/online.rs"]
mod online;

use anyhow::Result;
use clap::Parser;
use kumite_runtime::player::{Devices, Launch, Lineup, Player};
use kumite_runtime::replay::Replay;
use kumite_runtime::trace::Trace;
use kumite_runtime::{Loader, alert, pack, window};
use std::cell::{OnceCell, RefCell};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

/// Plays a Kumite game, reloading its files when they change.
#[derive(Parser)]
#[command(version, group = clap::ArgGroup::new("played").args(["replay", "host", "join"]))]
struct Arguments {
    /// The game's folder or pack. By default, the pack beside this program, or else the working folder.
    game: Option<PathBuf>,
    /// Skip the menus, for a match in which this is the first player's fighter.
    #[arg(long, value_name = "ID")]
    p1: Option<String>,
    /// The same, for the second player's.
    #[arg(long, value_name = "ID")]
    p2: Option<String>,
    /// The same, for the stage.
    #[arg(long, value_name = "ID")]
    stage: Option<String>,
    /// Watch this replay.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["p1", "p2", "stage"])]
    replay: Option<PathBuf>,
    /// Open no window. A replay prints its ticks and last checksum; an online match, its last checksum and rollbacks.
    #[arg(long, requires = "played")]
    headless: bool,
    #[command(flatten)]
    online: online::Flags,
    /// Print a line of JSON whenever the screen changes.
    #[arg(long)]
    trace: bool,
}

/// The window's application. The window's timer has a weak reference to the same player.
struct SharedPlayer(Rc<RefCell<Player>>);

impl eframe::App for SharedPlayer {
    fn logic(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        self.0.borrow_mut().logic(context, frame);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.borrow_mut().show(ui);
    }
}

fn print_ending(loader: &Loader, replay: &Replay) -> Result<()> {
    let rules = replay.rules(loader.game())?;
    println!("{}", replay.ending(&rules));
    Ok(replay.verify_playback(&rules).into_result()?)
}

fn play(Arguments { game, p1, p2, stage, replay, headless, online, trace }: Arguments) -> Result<()> {
    let loader = Loader::open(&game.map_or_else(pack::unnamed_game, Ok)?)?;
    loader.refuse_faulty_pack()?;
    let skips_menus = p1.is_some() || p2.is_some() || stage.is_some();
    let lineup = Lineup { fighters: [p1, p2], palettes: None, stage };
    // With errors in the files the window opens all the same, and the game starts once they are fixed.
    if loader.game().errors().inspect(|error| eprintln!("{error}\n")).count() == 0 {
        lineup.rules(loader.game())?;
    }
    if !online.desync.is_empty() {
        return online::explain_desync(loader.game(), &online.desync);
    }
    let launch = match replay.as_deref().map(Replay::read).transpose()? {
        Some(replay) if headless => return print_ending(&loader, &replay),
        Some(replay) => Launch::Replay(replay.into()),
        None if let Some((call, settings)) = online.call() => {
            let pick = (skips_menus || headless || settings.cpu)
                .then(|| online::pick(&loader, &call, &lineup))
                .transpose()?;
            match pick.filter(|_| headless) {
                Some(pick) => return online::play_headless(&loader, &call, settings, pick),
                None => Launch::Online(call, settings, pick),
            }
        }
        None if skips_menus => Launch::Versus(lineup),
        None => Launch::Title,
    };
    let viewport =
        egui::ViewportBuilder::default().with_title(loader.game().title()).with_inner_size([1278.0, 720.0]);
    let options = eframe::NativeOptions { viewport, persist_window: false, ..Default::default() };
    let timer_player = OnceCell::new();
    let create = |context: &eframe::CreationContext, keyboard| {
        let devices = Devices::of_system(&loader, keyboard);
        let trace = trace.then(|| Trace::new(|line| drop(writeln!(std::io::stdout(), "{line}"))));
        let player =
            Rc::new(RefCell::new(Player::new(&context.egui_ctx, loader, devices, launch).traced(trace)));
        timer_player.get_or_init(|| Rc::downgrade(&player));
        Box::new(SharedPlayer(player)) as _
    };
    let on_timer = || timer_player.get()?.upgrade()?.try_borrow_mut().ok()?.run_background_work();
    window::run_with_timer("kumite-play", options, create, on_timer)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // Only an exported game is started with a click.
    let may_be_unheard = arguments.game.is_none() && !arguments.headless;
    if may_be_unheard {
        alert::on_panic();
    }
    match play(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            if may_be_unheard {
                alert::unless_heard(&format!("{error:#}"));
            }
            ExitCode::FAILURE
        }
    }
}
