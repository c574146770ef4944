//! The flags for online play, and an online match with no window.

use anyhow::{Context, Result, bail, ensure};
use kumite_engine::sim::RoundPhase;
use kumite_engine::units::TICKS_PER_SECOND;
use kumite_engine::{Game, Input, Slot, limits};
use kumite_runtime::Loader;
use kumite_runtime::net::transport::RoomCode;
use kumite_runtime::net::{
    Bout, Call, Edition, Ending, Intent, MOST_DELAY, Pick, Place, Progress, Report, Role, SILENCE, Seated,
    Settings,
};
use kumite_runtime::player::Lineup;
use kumite_runtime::store::GameStores;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(next_help_heading = "Online")]
pub struct Flags {
    /// Waits for a player at a port, an address such as `[::1]:7460`, `room` for a new code, or `room:CODE`.
    #[arg(long, value_name = "ADDR", group = "call", value_parser = place_to_host)]
    host: Option<Place>,
    /// Joins the host at an address, or at `room:CODE`.
    #[arg(long, value_name = "ADDR", group = "call", value_parser = place)]
    join: Option<Place>,
    /// Joins to watch.
    #[arg(long, requires = "join", conflicts_with = "host")]
    spectate: bool,
    /// Ticks of input delay. Default: chosen from the ping.
    #[arg(long, value_name = "TICKS", requires = "call", value_parser = clap::value_parser!(u8).range(..=i64::from(MOST_DELAY)))]
    delay: Option<u8>,
    /// Lets the CPU play this side.
    #[arg(long, requires = "call")]
    cpu: bool,
    /// Ends at this confirmed tick, and not when the match is over.
    #[arg(long, value_name = "N", requires_all = ["headless", "call"], value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::RUN_TICKS)))]
    ticks: Option<u32>,
    /// The host's seed for the match and both CPUs. Default: any.
    #[arg(long, value_name = "N", requires = "call")]
    seed: Option<u32>,
    /// Finds the first tick of a desync from one player's report, or better from both.
    #[arg(long, value_name = "REPORT", num_args = 1..=2, conflicts_with = "played")]
    pub desync: Vec<PathBuf>,
}

fn place(written: &str) -> Result<Place> {
    let (scheme, code) = written.trim().split_once(':').unwrap_or((written.trim(), ""));
    let is_room = scheme.eq_ignore_ascii_case("room");
    Ok(if is_room { Place::Room(RoomCode::parse(code)?) } else { Place::Address(written.into()) })
}

fn place_to_host(written: &str) -> Result<Place> {
    if written.trim().eq_ignore_ascii_case("room") {
        Ok(Place::Room(RoomCode::random()))
    } else {
        place(written)
    }
}

impl Flags {
    pub fn call(&self) -> Option<(Call, Settings)> {
        let role = self.join.as_ref().map(|_| if self.spectate { Role::Spectator } else { Role::Player });
        let call = Call { place: self.host.clone().or(self.join.clone())?, role };
        Some((call, Settings { delay: self.delay, cpu: self.cpu, last_tick: self.ticks, seed: self.seed }))
    }
}

/// Each peer picks only its own fighter, whichever of `--p1` and `--p2` names it.
pub fn pick(loader: &Loader, call: &Call, lineup: &Lineup) -> Result<Pick> {
    let (game, slot) = (loader.game(), if call.role.is_none() { Slot::P1 } else { Slot::P2 });
    let mut lineup = lineup.clone();
    lineup.fighters[slot] = lineup.fighters[slot].take().or(lineup.fighters[slot.other()].take());
    let rules = lineup.rules(game)?;
    let (id, vote) = (&*rules.fighters[slot].id, lineup.stage.is_some().then_some(rules.stage.id.as_str()));
    let pick = Edition::new(game, loader.sources())?.pick(id, 0, vote);
    pick.with_context(|| format!("`{id}` is abstract, and cannot be picked"))
}

pub fn play_headless(loader: &Loader, call: &Call, settings: Settings, pick: Pick) -> Result<()> {
    ensure!(loader.game().errors().next().is_none(), "the game has errors");
    let edition = Edition::new(loader.game(), loader.sources())?;
    let (mut online, addresses) = call.open(edition, settings)?;
    online.choose(pick, Intent::Ready);
    addresses.iter().for_each(|address| eprintln!("listening on {address}"));
    let mut run = Run { seated: Seated::new(online), began: Instant::now() };
    let outcome = run.play(call);
    run.seated.online.leave();
    while !run.seated.online.is_closed() {
        run.wait_and_tick();
    }
    let store = GameStores::open(loader.game()).replays;
    match run.seated.online.save(&store) {
        Some(Ok(saved)) => {
            let names = [saved.replay].into_iter().chain(saved.desync);
            names.flat_map(|name| store.path(&name)).for_each(|path| eprintln!("saved {}", path.display()));
        }
        Some(Err(error)) => eprintln!("warning: the match was not saved: {error:#}"),
        None => {}
    }
    outcome?;
    let bout = run.seated.online.bout().context("no match was played")?;
    eprintln!("{}", summary(bout));
    let (checksum, rollbacks) = (format!("{:016x}", bout.digest()), bout.tally().rollbacks);
    println!("{}", serde_json::json!({ "checksum": checksum, "rollbacks": rollbacks }));
    Ok(())
}

fn summary(bout: &Bout) -> String {
    let (rules, ticks) = (bout.prediction().rules(), bout.inputs().len());
    match bout.prediction().confirmed().phase {
        RoundPhase::Over { winner: Some(slot) } => {
            format!("player {} ({}) won; {ticks} ticks", slot as u8 + 1, *rules.fighters[slot].name)
        }
        RoundPhase::Over { winner: None } => format!("a draw; {ticks} ticks"),
        _ => format!("stopped after {ticks} ticks"),
    }
}

struct Run {
    seated: Seated,
    began: Instant,
}

impl Run {
    fn wait_and_tick(&mut self) {
        std::thread::sleep(Duration::from_secs(1) / TICKS_PER_SECOND / 4);
        self.seated.keep_up(self.began.elapsed().as_secs_f64(), || Input::NONE);
    }

    fn play(&mut self, call: &Call) -> Result<()> {
        let mut unannounced =
            if let (Place::Room(code), None) = (&call.place, call.role) { Some(code) } else { None };
        let (mut told, mut counted, mut finished_at) = (false, None, None);
        while !self.seated.online.is_settled() && finished_at.is_none_or(|at: Instant| at.elapsed() < SILENCE)
        {
            self.wait_and_tick();
            if let Some(code) = unannounced.take_if(|_| self.seated.online.is_open()) {
                eprintln!("waiting in room:{}", code.as_str());
            }
            if let Some(bout) = self.seated.online.bout().filter(|_| !told) {
                let [first, second] = bout.prediction().rules().fighters.each_ref().map(|it| &*it.name);
                eprintln!("{first} against {second}, with an input delay of {}", bout.delay());
                told = true;
            }
            let seconds = self.seated.online.countdown();
            if let Some(seconds) = seconds.filter(|_| seconds != counted) {
                eprintln!("no word from the other side: giving up in {seconds}");
            }
            counted = seconds;
            match (self.seated.online.bout().map(Bout::progress), self.seated.online.take_ending()) {
                (Some(Progress::Finished), _) => _ = finished_at.get_or_insert_with(Instant::now),
                // A host whose guest goes before the match begins waits for another.
                (None, Some(Ending::Parted(_))) if !self.seated.online.is_closing() => {}
                (_, Some(ending)) => bail!(ending),
                (Some(Progress::Stopped(cause)), None) => bail!(cause),
                _ => {}
            }
        }
        Ok(())
    }
}

pub fn explain_desync(game: &Game, paths: &[PathBuf]) -> Result<()> {
    let reports = paths.iter().map(|path| Report::read(path)).collect::<Result<Vec<_>>>()?;
    if let [first, second] = &reports[..] {
        println!("the two games first differed on tick {}", first.first_tick_against(second)?);
    }
    for (path, report) in paths.iter().zip(&reports) {
        let whose = format!("{} (Kumite {}, {})", path.display(), report.version, report.platform);
        match report.first_tick_here(game) {
            Ok(Some(tick)) => println!("{whose} first differs from this machine on tick {tick}"),
            Ok(None) => println!("{whose} plays the same on this machine"),
            Err(error) if reports.len() > 1 => eprintln!("warning: {whose} cannot be played here: {error}"),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
