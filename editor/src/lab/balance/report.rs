//! What a balance run found. Its JSON is these types.

use super::Bout;
use kumite_engine::ai::Level;
use kumite_engine::analysis::{Example, MoveUse};
use kumite_engine::rules::Fighter;
use kumite_engine::units::TICKS_PER_SECOND;
use kumite_engine::{Rules, Slot};
use serde::Serialize;
use std::ops::RangeInclusive;

pub const CAVEAT: &str =
    "This measures CPU play, not people's: a fighter whose ai.toml plays it badly looks weak.";
/// The share of wins outside which a match-up is called lopsided.
pub const FAIR: RangeInclusive<f64> = 0.35..=0.65;
/// Past this many of a kind, warnings are only counted.
const MOST_WARNINGS: usize = 10;
/// Standard errors in a 95% interval.
const Z: f64 = 1.96;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub measures: &'static str,
    pub level: Level,
    pub seed: u64,
    pub fighters: Vec<FighterReport>,
    pub match_ups: Vec<MatchUp>,
}

/// A share of wins, with a draw as half, and its 95% Wilson interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Score {
    pub rate: f64,
    pub low: f64,
    pub high: f64,
}

/// How far a share of wins has moved since the last run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Change {
    pub by: f64,
    /// Whether chance alone would move it this far less than one time in twenty.
    pub beyond_chance: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MatchUp {
    pub fighters: [String; 2],
    pub matches: u32,
    pub wins: [u32; 2],
    /// These include the unfinished.
    pub draws: u32,
    pub unfinished: u32,
    pub ticks: u64,
    /// The first fighter's.
    #[serde(flatten)]
    pub score: Score,
    pub change: Option<Change>,
    #[serde(skip)]
    pub places: [usize; 2],
    /// The number of the first match that each won.
    #[serde(skip)]
    first_wins: [Option<u32>; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FighterReport {
    pub id: String,
    pub name: String,
    /// Whether the CPU played it from a table of its own, and not from its frame data.
    pub own_table: bool,
    /// Against all the others; none if there are none.
    pub overall: Option<Score>,
    /// The most used first.
    pub moves: Vec<MoveReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MoveReport {
    #[serde(rename = "move")]
    pub id: String,
    pub uses: u64,
    pub uses_per_match: f64,
    /// Shares of its uses.
    pub hit: f64,
    pub blocked: f64,
    /// Its share of all the damage that the fighter dealt.
    pub damage_share: f64,
    /// For each use: the damage of the combos that it began, that of the combos that punished it, and the difference.
    pub gained: f64,
    pub lost: f64,
    pub payoff: f64,
    /// Its most damaging combo.
    #[serde(skip)]
    pub best: Option<Bout>,
}

impl Score {
    pub fn of(wins: f64, matches: f64) -> Self {
        let (rate, spread) = (wins / matches, Z * Z / matches);
        let centre = (rate + spread / 2.0) / (1.0 + spread);
        let margin = (rate * (1.0 - rate) * spread + spread * spread / 4.0).sqrt() / (1.0 + spread);
        Self { rate, low: (centre - margin).max(0.0), high: (centre + margin).min(1.0) }
    }

    fn reversed(self) -> Self {
        Self { rate: 1.0 - self.rate, low: 1.0 - self.high, high: 1.0 - self.low }
    }

    /// As in `45-51`.
    pub fn interval(self) -> String {
        format!("{:.0}-{:.0}", self.low * 100.0, self.high * 100.0)
    }
}

impl Change {
    /// From one share of some matches to another.
    pub(super) fn between((old, old_matches): (f64, u32), (new, new_matches): (f64, u32)) -> Self {
        let [a, b] = [old_matches, new_matches].map(f64::from);
        let pooled = (old * a + new * b) / (a + b);
        let error = (pooled * (1.0 - pooled) * (1.0 / a + 1.0 / b)).sqrt();
        Self { by: new - old, beyond_chance: (new - old).abs() > Z * error }
    }

    /// In points, with a star if it is beyond chance.
    pub fn text(self) -> String {
        // Adding zero turns -0 into 0.
        format!("{:+.0}{}", (self.by * 100.0).round() + 0.0, if self.beyond_chance { "*" } else { "" })
    }
}

impl MatchUp {
    pub(super) fn new(rules: &Rules, places: [usize; 2]) -> Self {
        Self {
            fighters: rules.fighters.each_ref().map(|fighter| fighter.id.0.clone()),
            matches: 0,
            wins: [0; 2],
            draws: 0,
            unfinished: 0,
            ticks: 0,
            score: Score::default(),
            change: None,
            places,
            first_wins: [None; 2],
        }
    }

    pub(super) fn count(&mut self, winners: &[Option<Slot>], unfinished: u32, ticks: u64) {
        for &winner in winners {
            match winner {
                Some(slot) => {
                    self.wins[slot] += 1;
                    self.first_wins[slot].get_or_insert(self.matches);
                }
                None => self.draws += 1,
            }
            self.matches += 1;
        }
        (self.unfinished, self.ticks) = (self.unfinished + unfinished, self.ticks + ticks);
        self.score = Score::of(f64::from(self.wins[0]) + f64::from(self.draws) / 2.0, self.matches.into());
    }

    pub fn is_mirror(&self) -> bool {
        self.places[0] == self.places[1]
    }

    pub fn is_lopsided(&self) -> bool {
        !self.is_mirror() && !FAIR.contains(&self.score.rate)
    }

    pub fn mean_seconds(&self) -> f64 {
        self.ticks as f64 / f64::from(self.matches) / f64::from(TICKS_PER_SECOND)
    }

    /// The score and its change as the fighter in this place sees them, and a match that it won if it won any.
    pub fn seen_by(&self, place: usize) -> (Score, Option<Change>, Bout) {
        let side = usize::from(self.places[0] != place);
        let bout = Bout { fighters: self.places, number: self.first_wins[side].unwrap_or(0), tick: 0 };
        match side {
            0 => (self.score, self.change, bout),
            _ => (self.score.reversed(), self.change.map(|it| Change { by: -it.by, ..it }), bout),
        }
    }
}

impl FighterReport {
    pub(super) fn new(
        fighter: &Fighter,
        place: usize,
        moves: &[Option<MoveUse>],
        match_ups: &[MatchUp],
        bout: impl Fn(Example) -> Bout,
    ) -> Self {
        let own = || match_ups.iter().filter(|it| it.places.contains(&place));
        let played: f64 =
            own().map(|it| f64::from(it.matches) * if it.is_mirror() { 2.0 } else { 1.0 }).sum();
        let rivals =
            own().filter(|it| !it.is_mirror()).map(|it| (it.seen_by(place).0.rate, f64::from(it.matches)));
        let (won, contested) =
            rivals.fold((0.0, 0.0), |(won, all), (rate, count)| (won + rate * count, all + count));
        let dealt = moves.iter().flatten().map(|it| it.damage).sum::<u64>().max(1) as f64;
        let reports = fighter.moves.iter().zip(moves).filter_map(|(subject, used)| {
            let used = used.as_ref()?;
            let each = |total: u64| total as f64 / used.uses.max(1) as f64;
            Some(MoveReport {
                id: subject.id.clone(),
                uses: used.uses,
                uses_per_match: used.uses as f64 / played,
                hit: each(used.hits),
                blocked: each(used.blocked),
                damage_share: used.damage as f64 / dealt,
                gained: each(used.gained),
                lost: each(used.lost),
                payoff: each(used.gained) - each(used.lost),
                best: used.best.map(&bout),
            })
        });
        let mut moves = Vec::from_iter(reports);
        moves.sort_by_key(|it| std::cmp::Reverse(it.uses));
        Self {
            id: fighter.id.0.clone(),
            name: fighter.name.0.clone(),
            own_table: !fighter.cpu.rows.is_empty(),
            overall: (contested > 0.0).then(|| Score::of(won, contested)),
            moves,
        }
    }
}

impl MoveReport {
    pub const HEADINGS: [&str; 7] = ["per match", "hit", "blocked", "damage", "gained", "lost", "payoff"];

    /// The figures under [`Self::HEADINGS`].
    pub fn figures(&self) -> [String; 7] {
        let percent = |share: f64| format!("{:.0}%", share * 100.0);
        [
            format!("{:.1}", self.uses_per_match),
            percent(self.hit),
            percent(self.blocked),
            percent(self.damage_share),
            format!("{:.1}", self.gained),
            format!("{:.1}", self.lost),
            format!("{:+.1}", self.payoff),
        ]
    }
}

impl Report {
    /// The match-up of two places in [`Self::fighters`], in either order.
    pub fn between(&self, a: usize, b: usize) -> &MatchUp {
        let (first, second) = (a.min(b), a.max(b));
        &self.match_ups[first * self.fighters.len() - first * (first + 1) / 2 + second]
    }

    /// What was played, in a sentence.
    pub fn summary(&self) -> String {
        let matches: u64 = self.match_ups.iter().map(|it| u64::from(it.matches)).sum();
        let (each, level) = (self.match_ups[0].matches, self.level.word());
        format!(
            "{matches} matches, {each} of each pairing and half from each side; level {level}, seed {}.",
            self.seed
        )
    }

    /// What needs the designer's attention, a line each, and of each kind the worst first.
    pub fn warnings(&self) -> Vec<String> {
        let mut lopsided = Vec::from_iter(self.match_ups.iter().filter(|it| it.is_lopsided()));
        lopsided.sort_by(|a, b| (b.score.rate - 0.5).abs().total_cmp(&(a.score.rate - 0.5).abs()));
        let lopsided = lopsided.into_iter().map(|MatchUp { fighters: [first, second], score, .. }| {
            format!(
                "Lopsided: {first} wins {:.1}% ({}) against {second}.",
                score.rate * 100.0,
                score.interval()
            )
        });
        let mut endless = Vec::from_iter(self.match_ups.iter().filter(|it| it.unfinished > 0));
        endless.sort_by_key(|it| std::cmp::Reverse(it.unfinished));
        let endless = endless.into_iter().map(|MatchUp { fighters: [first, second], unfinished, .. }| {
            format!("{first} against {second}: {unfinished} ran past half an hour, and count as draws.")
        });
        let cut = |mut lines: Vec<String>| {
            let more = lines.drain(MOST_WARNINGS.min(lines.len())..).count();
            lines.into_iter().chain((more > 0).then(|| format!("And {more} more.")))
        };
        cut(lopsided.collect()).chain(cut(endless.collect())).collect()
    }

    pub fn verdict(&self) -> String {
        let (least, most) = (FAIR.start() * 100.0, FAIR.end() * 100.0);
        match self.match_ups.iter().filter(|it| it.is_lopsided()).count() {
            0 => format!("No match-up is outside {least:.0}-{most:.0}%."),
            count => format!("Outside {least:.0}-{most:.0}%: {}.", crate::plural::counted(count, "match-up")),
        }
    }
}
