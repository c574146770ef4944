//! Small fighters in the starter game, and a replay that trusts nothing but a finding's text.

use kumite_engine::analysis::{Finding, Loop, OneByOne, Search, search};
use kumite_engine::input::parse_script;
use kumite_engine::{Compiler, CueKind, Cues, Fix, Game, Match, Rules, Setup, Slot, Sources, step};
use kumite_runtime::GameFolder;
use std::path::Path;
use std::sync::LazyLock;

/// Enough to search a fighter of a few moves.
pub const SMALL_BUDGET: u64 = 6_000_000;

pub fn scan(path: &str) -> Sources {
    GameFolder::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap().scan().unwrap()
}

pub static STARTER: LazyLock<Game> = LazyLock::new(|| compile(&scan("..")));

static WITHOUT_FIGHTERS: LazyLock<Sources> = LazyLock::new(|| {
    let mut sources = Sources::default();
    for (path, source) in scan("..").iter() {
        let is_kept =
            ["game.toml", "characters/common/", "stages/dojo/"].iter().any(|it| path.starts_with(it));
        if is_kept && !path.ends_with("/ai.toml") {
            sources.insert(path, source.clone());
        }
    }
    sources
});

pub fn compile(sources: &Sources) -> Game {
    let game = Compiler::default().compile(sources);
    let errors: Vec<String> = game.errors().map(ToString::to_string).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
    game
}

/// One attack. A probe's hurt box reaches 16 ahead, so `reach` 60 hits from less than 76 apart.
#[derive(Clone, Copy, Debug)]
pub struct Attack<'a> {
    pub input: &'a str,
    /// Startup, active and recovery, as frame data counts them.
    pub ticks: [u32; 3],
    pub reach: u32,
    pub height: u32,
    /// Keys of the move, and of its hit.
    pub keys: &'a str,
    pub hit: &'a str,
    /// What it cancels into on contact.
    pub cancels: &'a [&'a str],
}

pub const JAB: Attack = Attack {
    input: "5A",
    ticks: [4, 2, 8],
    reach: 60,
    height: 70,
    keys: "",
    hit: "damage = 20",
    cancels: &[],
};

impl Attack<'_> {
    pub fn text(self) -> String {
        let Self { input, ticks: [startup, active, recovery], reach, height, keys, hit, cancels } = self;
        let cancels = match cancels {
            [] => String::new(),
            _ => format!("[[cancels]]\ninto = {cancels:?}\non = [\"hit\", \"block\"]\nduring = \"active\"\n"),
        };
        format!(
            "input = \"{input}\"\nclass = \"normal\"\n{keys}\n\
             [[frames]]\nphase = \"startup\"\nticks = {}\n\
             [[frames]]\nphase = \"active\"\nticks = {active}\nattack = [[0, 10, {reach}, {height}]]\n\
             [[frames]]\nphase = \"recovery\"\nticks = {recovery}\n\
             [hits.blow]\n{}\n{cancels}",
            startup - 1,
            hit.replace("; ", "\n")
        )
    }
}

/// The starter game's rules and shared moves, with one fighter, `probe`.
#[derive(Clone)]
pub struct Probe(pub Sources);

impl Probe {
    pub fn with(attacks: &[(&str, Attack)]) -> Self {
        let probe = Self(WITHOUT_FIGHTERS.clone()).fighter("");
        attacks
            .iter()
            .fold(probe, |probe, (id, attack)| probe.file(&format!("moves/{id}.toml"), &attack.text()))
    }

    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.0.insert_text(&format!("characters/probe/{path}"), text);
        self
    }

    pub fn fighter(self, keys: &str) -> Self {
        self.file("fighter.toml", &format!("format = 1\nname = \"Probe\"\nextends = \"common\"\n{keys}"))
    }

    /// Adds `keys` to its `fighter.toml`.
    pub fn append_to_fighter(self, keys: &str) -> Self {
        let text = format!("{}\n{keys}", self.0.text("characters/probe/fighter.toml").unwrap());
        self.file("fighter.toml", &text)
    }

    /// Adds a move that every fighter inherits.
    pub fn add_shared_move(mut self, id: &str, text: &str) -> Self {
        self.0.insert_text(&format!("characters/common/moves/{id}.toml"), text);
        self
    }

    /// It cannot walk, run, jump or roll, but for those that it `keeps`.
    pub fn rooted(self, keeps: &[&str]) -> Self {
        let movement = ["walk", "walk_back", "run", "backstep", "jump", "roll", "roll_back"];
        let removed: Vec<_> = movement.into_iter().filter(|id| !keeps.contains(id)).collect();
        self.fighter(&format!("remove = {removed:?}"))
    }

    pub fn game_toml(mut self, from: &str, to: &str) -> Self {
        let text = self.0.text("game.toml").unwrap().to_string();
        assert!(text.contains(from));
        self.0.insert_text("game.toml", text.replace(from, to));
        self
    }

    pub fn rules(&self) -> Rules {
        compile(&self.0).versus(["probe"; 2], None).unwrap()
    }

    pub fn search(&self) -> Search {
        proved_search(&self.rules(), SMALL_BUDGET)
    }
}

/// What a finding's inputs come to.
#[derive(Debug, Default)]
pub struct Replay {
    pub lost: i32,
    pub longest_combo: u16,
    pub hits: u16,
    pub blocks: u16,
    /// The ticks on which the victim was free, from the first contact to the last.
    pub free_ticks: u32,
}

pub fn replay(rules: &Rules, finding: &Finding, victim: &str) -> Replay {
    let (own, victims) = finding.health.split_once(',').unwrap();
    let health = [own, victims].map(|text| text.parse::<i32>().unwrap());
    let setup = Setup {
        health: health.map(Some),
        distance: Some(Fix::from_num(finding.distance)),
        centre: Fix::from_num(finding.position),
        meter: [Some(finding.meter); 2],
        ..Setup::default()
    };
    let (mut state, mut cues) = (Match::new(rules, setup), Cues::default());
    let scripts = [(Slot::P1, finding.p1_input.as_str()), (Slot::P2, victim)].map(|(slot, text)| {
        parse_script(text, &rules.game.file.buttons, state.toward_opponent(slot)).unwrap()
    });
    let (mut seen, mut free_ticks) = (Replay::default(), 0);
    for tick in 0..scripts[0].len() {
        step(
            rules,
            &mut state,
            scripts.each_ref().map(|it| it.get(tick).copied().unwrap_or_default()),
            &mut cues,
        );
        free_ticks += u32::from(seen.hits + seen.blocks > 0 && state.is_free(rules, Slot::P2));
        for cue in cues.iter().filter(|cue| cue.by == Some(Slot::P1)) {
            match cue.kind {
                CueKind::Hit { .. } => seen.hits += 1,
                CueKind::Block { .. } => seen.blocks += 1,
                _ => continue,
            }
            seen.free_ticks = free_ticks;
        }
        seen.longest_combo = seen.longest_combo.max(state.combo(Slot::P1));
    }
    Replay { lost: health[1] - state.sides[1].health, ..seen }
}

#[track_caller]
pub fn assert_is_true_combo(rules: &Rules, finding: &Finding) {
    let seen = replay(rules, finding, &finding.p2_input);
    let got = (seen.lost, seen.longest_combo, seen.hits, seen.blocks, seen.free_ticks);
    assert_eq!(got, (finding.damage, finding.hits, finding.hits, 0, 0), "{}", finding.notation);
}

/// A search whose every finding has been replayed.
pub fn proved_search(rules: &Rules, budget: u64) -> Search {
    let found = search(rules, budget, &OneByOne).unwrap();
    found.best.iter().for_each(|route| assert_is_true_combo(rules, &route.finding));
    for Loop { finding, power_up, .. } in &found.infinites {
        // A power-up can land hits of its own before the combo.
        let seen = replay(rules, finding, &finding.p2_input);
        assert_eq!((seen.lost, seen.longest_combo), (finding.damage, finding.hits), "{finding:?}");
        if power_up.is_none() {
            assert_is_true_combo(rules, finding);
        }
    }
    for finding in found.block_strings.iter().map(|it| &it.finding) {
        let seen = replay(rules, finding, &finding.p2_input);
        assert_eq!(
            (seen.lost, seen.blocks, seen.hits, seen.free_ticks),
            (finding.damage, finding.hits, 0, 0)
        );
    }
    for finding in found.wake_up_loops.iter().map(|it| &it.finding) {
        let seen = replay(rules, finding, &finding.p2_input);
        assert_eq!((seen.lost, seen.hits, seen.blocks), (finding.damage, finding.hits, 0));
    }
    found
}

pub fn best<'a>(found: &'a Search, starter: &str, corner: bool, meter: i32) -> &'a Finding {
    let is_it = |it: &&Finding| (it.corner, it.meter) == (corner, meter);
    found.best.iter().filter(|it| it.starter == starter).map(|it| &it.finding).find(is_it).unwrap()
}
