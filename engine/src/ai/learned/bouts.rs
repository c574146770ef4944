//! Matches between any two kinds of player, and what is counted in them.

use super::Brain;
use super::brawler::Brawler;
use super::mind::Decision;
use super::network::entropy;
use crate::ai::{Cpu, Level, RandomPlayer};
use crate::input::Input;
use crate::random::derive_player_seed;
use crate::rules::{Move, Rules};
use crate::sim::{At, CueKind, Cues, Match, Playhead, RoundPhase, Setup, step};
use crate::units::{Slot, TICKS_PER_SECOND};
use std::sync::Arc;

/// A match that has not ended after ten minutes is given up, and is not a win.
pub const MATCH_TICKS: u32 = 600 * TICKS_PER_SECOND;

/// A kind of player.
#[derive(Clone, Debug)]
pub enum Entrant {
    Random,
    /// Walks in and presses a few quick attacks without a pause.
    Brawler,
    /// The fighter's table, whichever player its `ai.toml` chooses.
    Table(Level),
    /// At the hardest level, and so with that level's reaction time.
    Learned(Arc<Brain>),
}

enum Seated {
    Random(RandomPlayer),
    Brawler(Box<Brawler>),
    Cpu(Box<Cpu>),
}

impl Entrant {
    fn seat(&self, rules: &Rules, slot: Slot, seed: u64) -> Seated {
        let (level, brain) = match self {
            Self::Random => return Seated::Random(RandomPlayer::new(slot, derive_player_seed(seed, slot))),
            Self::Brawler => return Seated::Brawler(Brawler::new(rules, slot, seed).into()),
            Self::Table(level) => (*level, None),
            Self::Learned(brain) => (Level::Master, Some(brain.clone())),
        };
        Seated::Cpu(Cpu::playing(rules, slot, level, seed, brain).into())
    }
}

/// One match, which always goes the same way. The player that is being measured is the first.
#[derive(Clone, Debug)]
pub struct Bout {
    pub rules: Rules,
    pub players: [Entrant; 2],
    pub setup: Setup,
    pub seed: u64,
}

/// One tick of a bout.
pub(super) struct Played<'a> {
    /// What the first player's network chose, if it did.
    pub decision: Option<Decision>,
    pub inputs: [Input; 2],
    pub state: &'a Match,
    pub cues: &'a Cues,
}

impl Bout {
    /// The seed also decides who starts on the left.
    pub fn new(rules: &Rules, players: [Entrant; 2], seed: u64) -> Self {
        let setup =
            Setup { left: Slot::BOTH[(seed >> 32) as usize % 2], seed: seed as u32, ..Setup::default() };
        Self { rules: rules.clone(), players, setup, seed }
    }

    pub(super) fn play(&self, mut watch: impl FnMut(Played)) -> Tally {
        let rules = &self.rules;
        let mut players = Slot::BOTH.map(|slot| self.players[slot].seat(rules, slot, self.seed));
        let (mut state, mut cues) = (Match::new(rules, self.setup), Cues::default());
        let mut counter = Counter::new(self);
        while state.tick < MATCH_TICKS && !state.is_over() {
            let inputs = players.each_mut().map(|player| match player {
                Seated::Random(player) => player.input(rules, &state),
                Seated::Brawler(player) => player.input(rules, &state),
                Seated::Cpu(player) => player.input(rules, &state),
            });
            step(rules, &mut state, inputs, &mut cues);
            let decision =
                if let Seated::Cpu(player) = &mut players[0] { player.take_decision() } else { None };
            let played = Played { decision, inputs, state: &state, cues: &cues };
            counter.count(rules, &played);
            watch(played);
        }
        let won = state.phase == RoundPhase::Over { winner: Some(Slot::P1) };
        let unfinished = !state.is_over();
        Tally { matches: 1, wins: won.into(), unfinished: unfinished.into(), ..counter.tally }
    }

    pub fn tally(&self) -> Tally {
        self.play(|_| {})
    }

    /// What both players hold on each tick.
    pub fn record(&self) -> Vec<[Input; 2]> {
        let mut inputs = Vec::new();
        self.play(|played| inputs.push(played.inputs));
        inputs
    }
}

/// What the first player did in some matches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub matches: u64,
    pub wins: u64,
    /// Those that reached [`MATCH_TICKS`].
    pub unfinished: u64,
    /// The attacks that it started, and those of them that were followed by a hit.
    pub attacks: u64,
    pub landed: u64,
    /// The blows that reached it. Every hit of a combo and every throw counts as one not blocked.
    pub blocked: u64,
    pub struck: u64,
    /// Those of the hits that only carried on a combo.
    pub follow_ups: u64,
    pub dealt: u64,
    pub taken: u64,
    /// The ticks of fighting, and those spent within twice the distance of a close attack.
    pub ticks: u64,
    pub close_ticks: u64,
    /// How often a network took each of its outputs.
    pub chosen: Vec<u64>,
}

fn rate(part: u64, whole: u64) -> f32 {
    part as f32 / whole.max(1) as f32
}

impl Tally {
    pub fn win_rate(&self) -> f32 {
        rate(self.wins, self.matches)
    }

    pub fn hit_rate(&self) -> f32 {
        rate(self.landed, self.attacks)
    }

    pub fn block_rate(&self) -> f32 {
        rate(self.blocked, self.blocked + self.struck)
    }

    pub fn close_share(&self) -> f32 {
        rate(self.close_ticks, self.ticks)
    }

    /// Its share of all the damage done.
    pub fn damage_share(&self) -> f32 {
        rate(self.dealt, self.dealt + self.taken)
    }

    /// The share of a network's choices that went to each output.
    pub fn action_shares(&self) -> impl Iterator<Item = f32> {
        let all = self.chosen.iter().sum();
        self.chosen.iter().map(move |&count| rate(count, all))
    }

    /// Of those shares, in bits: 0 for a player that does only one thing.
    pub fn action_entropy(&self) -> f32 {
        entropy(self.action_shares())
    }
}

impl<'a> std::iter::Sum<&'a Self> for Tally {
    fn sum<I: Iterator<Item = &'a Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |mut sum, it| {
            sum.chosen.resize(sum.chosen.len().max(it.chosen.len()), 0);
            sum.chosen.iter_mut().zip(&it.chosen).for_each(|(sum, count)| *sum += count);
            Self {
                matches: sum.matches + it.matches,
                wins: sum.wins + it.wins,
                unfinished: sum.unfinished + it.unfinished,
                attacks: sum.attacks + it.attacks,
                landed: sum.landed + it.landed,
                blocked: sum.blocked + it.blocked,
                struck: sum.struck + it.struck,
                follow_ups: sum.follow_ups + it.follow_ups,
                dealt: sum.dealt + it.dealt,
                taken: sum.taken + it.taken,
                ticks: sum.ticks + it.ticks,
                close_ticks: sum.close_ticks + it.close_ticks,
                chosen: sum.chosen,
            }
        })
    }
}

struct Counter {
    tally: Tally,
    /// Whether the latest attack has yet to hit.
    swinging: bool,
    before: Playhead,
}

impl Counter {
    fn new(bout: &Bout) -> Self {
        let outputs = if let Entrant::Learned(brain) = &bout.players[0] { brain.actions.len() } else { 0 };
        Self {
            tally: Tally { chosen: vec![0; outputs], ..Tally::default() },
            swinging: false,
            before: Default::default(),
        }
    }

    #[inline]
    fn count(&mut self, rules: &Rules, Played { decision, state, cues, .. }: &Played) {
        let (tally, at) = (&mut self.tally, At::fighter(Slot::P1));
        if let Some(Decision { question, taken, .. }) = decision {
            tally.chosen[usize::from(question.open[*taken])] += 1;
        }
        let (before, body) = (self.before, &state[at]);
        self.before = body.playhead();
        if body.has_begun_since(before) && is_attack(rules, state.move_of(rules, at)) {
            (tally.attacks, self.swinging) = (tally.attacks + 1, true);
        }
        for cue in cues.iter() {
            let (CueKind::Hit { damage } | CueKind::Block { damage }) = cue.kind else { continue };
            let (hit, damage) = (matches!(cue.kind, CueKind::Hit { .. }), u64::from(damage.unsigned_abs()));
            if cue.by == Some(Slot::P1) {
                tally.dealt += damage;
                tally.landed += u64::from(hit && std::mem::take(&mut self.swinging));
            } else {
                tally.taken += damage;
                tally.follow_ups += u64::from(hit && state.combo(Slot::P2) > 1);
                *(if hit { &mut tally.struck } else { &mut tally.blocked }) += 1;
            }
        }
        if state.phase == RoundPhase::Fight {
            let distance = body.position.x.dist(state.sides[Slot::P2].fighter().position.x);
            tally.ticks += 1;
            tally.close_ticks += u64::from(distance <= rules.game.file.input.close.0 * 2);
        }
    }
}

/// Whether it is a move that a player presses to do harm.
fn is_attack(rules: &Rules, begun: &Move) -> bool {
    let harms = |it: &Move| it.hits.iter().any(|hit| !hit.harmless);
    !begun.commands.is_empty()
        && (harms(begun) || begun.spawns.iter().any(|&id| harms(rules.fighters[0].get(id))))
}
