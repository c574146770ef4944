//! Balance: the roster played against itself by the CPU.

mod last_run;
mod report;

pub use last_run::compare_with_last_run;
pub use report::{CAVEAT, Change, FAIR, FighterReport, MatchUp, MoveReport, Report, Score};

use super::{Playback, spread};
use crate::progress::Progress;
use anyhow::{Result, ensure};
use kumite_engine::ai::{Cpu, Level, cpu_match, play_match};
use kumite_engine::analysis::{MoveCounter, MoveUse};
use kumite_engine::hash::hash_of;
use kumite_engine::sim::RoundPhase;
use kumite_engine::units::TICKS_PER_SECOND;
use kumite_engine::{Game, Match, Rules, Setup, Slot};

/// The most matches of one pairing.
pub const MOST_MATCHES: u32 = 1_000_000;
/// Half an hour. A match that goes on longer, as one without a clock can, counts as a draw.
const MATCH_TICKS: u32 = 30 * 60 * TICKS_PER_SECOND;
/// How many matches a core takes at a time, and how many such batches are held at once.
const BATCH: u32 = 10;
const BATCHES_AT_ONCE: usize = 256;
/// How long before a move its match is shown from.
const LEAD_IN_TICKS: u32 = 60;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// Of each pairing. None shares about 10,000 among them.
    pub matches: Option<u32>,
    pub level: Level,
    pub seed: u64,
    /// None is the whole roster.
    pub fighters: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { matches: None, level: Level::Master, seed: 1, fighters: Vec::new() }
    }
}

/// Which match of a run: two places in its list of fighters, and a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bout {
    pub fighters: [usize; 2],
    pub number: u32,
    /// What there is to see in it begins on this tick.
    pub tick: u32,
}

/// How a match begins, and its CPUs' seed. Neither depends on who else is in the roster.
fn start(rules: &Rules, seed: u64, number: u32) -> (Setup, u64) {
    let seed = hash_of(&(seed, &*rules.fighters[0].id, &*rules.fighters[1].id, number));
    (Setup { left: Slot::BOTH[number as usize % 2], seed: seed as u32, ..Setup::default() }, seed)
}

/// What came of some matches of one pairing.
struct Batch {
    /// The winner of each, in order; none for a draw.
    winners: Vec<Option<Slot>>,
    unfinished: u32,
    ticks: u64,
    moves: [Vec<Option<MoveUse>>; 2],
}

fn play(rules: &Rules, options: &Options, pairing: usize, numbers: std::ops::Range<u32>) -> Batch {
    let (mut counter, mut winners, mut unfinished, mut ticks) = (MoveCounter::new(rules), Vec::new(), 0, 0);
    for number in numbers {
        let (setup, seed) = start(rules, options.seed, number);
        let [mut first, mut second] = Slot::BOTH.map(|slot| Cpu::new(rules, slot, options.level, seed));
        counter.begin_match((pairing as u64) << 32 | u64::from(number));
        let watch = |_, state: &Match, cues: &_| counter.watch(rules, state, cues);
        let end = play_match(rules, Match::new(rules, setup), [&mut first, &mut second], MATCH_TICKS, watch);
        unfinished += u32::from(!end.is_over());
        winners.push(if let RoundPhase::Over { winner } = end.phase { winner } else { None });
        ticks += u64::from(end.tick);
    }
    Batch { winners, unfinished, ticks, moves: counter.totals }
}

/// Plays every pairing, mirrors included, with each fighter starting on the left in half of its matches.
pub fn balance(game: &Game, options: &Options, progress: &Progress) -> Result<Report> {
    let mut fighters = Vec::from_iter(game.roster().filter(|_| options.fighters.is_empty()));
    for id in &options.fighters {
        let named = game.fighter(id)?;
        if fighters.iter().all(|known| known.id != named.id) {
            fighters.push(named);
        }
    }
    ensure!(!fighters.is_empty(), "the game has no fighter that can be chosen");
    let count = fighters.len();
    let pairings = Vec::from_iter((0..count).flat_map(|a| (a..count).map(move |b| [a, b])));
    let usual = (10_000 / pairings.len() as u32).clamp(100, 1_000);
    let matches = options.matches.unwrap_or(usual).next_multiple_of(2);
    let batches = matches.div_ceil(BATCH) as usize;
    let tasks = pairings.len() * batches;
    progress.begin(format!("Playing {} matches", pairings.len() as u64 * u64::from(matches)), tasks);

    let mut moves = Vec::from_iter(fighters.iter().map(|fighter| vec![None::<MoveUse>; fighter.moves.len()]));
    let rules = pairings.iter().map(|places| game.versus(places.map(|place| &**fighters[place].id), None));
    let rules: Vec<Rules> = rules.collect::<Result<_, _>>()?;
    let mut match_ups =
        Vec::from_iter(rules.iter().zip(&pairings).map(|(it, &places)| MatchUp::new(it, places)));
    for first in (0..tasks).step_by(BATCHES_AT_ONCE) {
        let played = spread(progress, first..tasks.min(first + BATCHES_AT_ONCE), |task| {
            let (pairing, from) = (task / batches, (task % batches) as u32 * BATCH);
            (pairing, play(&rules[pairing], options, pairing, from..matches.min(from + BATCH)))
        })?;
        for (pairing, batch) in played {
            match_ups[pairing].count(&batch.winners, batch.unfinished, batch.ticks);
            for (place, used) in pairings[pairing].into_iter().zip(batch.moves) {
                for (total, used) in moves[place].iter_mut().zip(used) {
                    used.iter().for_each(|used| total.get_or_insert_default().add(used));
                }
            }
        }
    }
    let reports = fighters.iter().zip(moves).enumerate().map(|(place, (fighter, moves))| {
        FighterReport::new(fighter, place, &moves, &match_ups, |example| Bout {
            fighters: pairings[(example.game >> 32) as usize],
            number: example.game as u32,
            tick: example.tick,
        })
    });
    let fighters = reports.collect();
    Ok(Report { measures: CAVEAT, level: options.level, seed: options.seed, fighters, match_ups })
}

/// One of a report's matches, played again. `game` is the game that the report was made of.
pub fn playback(game: &Game, report: &Report, bout: Bout) -> Result<Playback> {
    let [first, second] = bout.fighters.map(|place| &report.fighters[place]);
    let rules = game.versus([&first.id, &second.id], None)?;
    let (setup, seed) = start(&rules, report.seed, bout.number);
    let inputs = cpu_match(&rules, Match::new(&rules, setup), report.level, seed, MATCH_TICKS);
    let title = format!("{} against {}, CPU match {}", first.name, second.name, bout.number + 1);
    Ok(Playback {
        from: bout.tick.saturating_sub(LEAD_IN_TICKS),
        ..Playback::new(title, &rules, setup, inputs)
    })
}
